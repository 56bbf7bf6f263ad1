//! The positions in a contract's tables that each of its items refers to.

use proof_manifest_dsl::contract::{
    Argument, Body, Collection, Contract, Domain, Due, Entry, Expr, ExprKind, Field, Local, Measure, Owner,
    Per, SiteId, Statement, StatementKind, TimedWork, Type,
};
use proof_manifest_dsl::goal::{Goal, Step};

/// One of a contract's tables.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Table {
    Units,
    IdKinds,
    Enums,
    Records,
    Places,
    Registers,
    Promises,
    Functions,
    Actions,
    Events,
    Joins,
    Timers,
    Sites,
    Branches,
}

/// Is shown each position in a table that some item holds, and may change it.
pub struct References<'v>(pub &'v mut dyn FnMut(Table, &mut usize));

impl References<'_> {
    fn at(&mut self, table: Table, position: &mut usize) {
        (self.0)(table, position);
    }

    /// Adds a copy of an item to the same table of `part`, and shows all that it refers to.
    pub fn copy(&mut self, whole: &Contract, table: Table, at: usize, part: &mut Contract) {
        match table {
            Table::Units => part.units.push(whole.units[at].clone()),
            Table::IdKinds => part.id_kinds.push(whole.id_kinds[at].clone()),
            Table::Enums => part.enums.push(whole.enums[at].clone()),
            Table::Records => self.fields(&mut part.records.push_mut(whole.records[at].clone()).fields),
            Table::Places => {
                let place = part.places.push_mut(whole.places[at].clone());
                self.ty(&mut place.ty);
                place.key.iter_mut().for_each(|key| self.domain(key));
            }
            Table::Registers => {
                self.domain(&mut part.registers.push_mut(whole.registers[at].clone()).members)
            }
            Table::Promises => {
                let promise = part.promises.push_mut(whole.promises[at].clone());
                self.locals(&mut promise.locals);
                promise.condition.edit(&mut |part| self.expression(part));
            }
            Table::Functions => {
                let function = part.functions.push_mut(whole.functions[at].clone());
                self.fields(&mut function.parameters);
                self.body(&mut function.body);
                self.ty(&mut function.result_type);
                self.site(function.result_site.as_mut());
                function.returns.edit(&mut |part| self.expression(part));
            }
            Table::Actions => {
                let action = part.actions.push_mut(whole.actions[at].clone());
                self.fields(&mut action.parameters);
                self.body(&mut action.body);
            }
            Table::Events => {
                let event = part.events.push_mut(whole.events[at].clone());
                self.fields(&mut event.parameters);
                self.body(&mut event.body);
            }
            Table::Joins => {
                let join = part.joins.push_mut(whole.joins[at].clone());
                join.events.iter_mut().for_each(|event| self.at(Table::Events, &mut event.0));
                self.body(&mut join.body);
            }
            Table::Timers => {
                let timer = part.timers.push_mut(whole.timers[at].clone());
                if let Due::OnVariable(date) | Due::ForEachId(date) = &mut timer.due {
                    self.at(Table::Places, &mut date.0);
                }
                match &mut timer.work {
                    TimedWork::Schedule(body) => self.body(body),
                    TimedWork::Refill(bucket) => self.at(Table::Places, &mut bucket.0),
                    TimedWork::Restore { bucket, spent } => spent
                        .iter_mut()
                        .chain([bucket])
                        .for_each(|place| self.at(Table::Places, &mut place.0)),
                }
            }
            Table::Sites => self.owner(&mut part.sites.push_mut(whole.sites[at].clone()).owner),
            Table::Branches => self.owner(&mut part.branches.push_mut(whole.branches[at].clone()).owner),
        }
    }

    pub fn owner(&mut self, owner: &mut Owner) {
        match owner {
            Owner::Event(id) => self.at(Table::Events, &mut id.0),
            Owner::Join(id) => self.at(Table::Joins, &mut id.0),
            Owner::Schedule(id) => self.at(Table::Timers, &mut id.0),
            Owner::Action(id) => self.at(Table::Actions, &mut id.0),
            Owner::Function(id) => self.at(Table::Functions, &mut id.0),
            Owner::Promise(id) => self.at(Table::Promises, &mut id.0),
        }
    }

    fn step(&mut self, step: &mut Step) {
        match step {
            Step::Event(id) => self.at(Table::Events, &mut id.0),
            Step::Join(id) => self.at(Table::Joins, &mut id.0),
            Step::Schedule(id) => self.at(Table::Timers, &mut id.0),
        }
    }

    pub fn goal(&mut self, goal: &mut Goal) {
        match goal {
            Goal::Conservation(unit) => self.at(Table::Units, &mut unit.0),
            Goal::Floor(place) | Goal::Capacity(place) => self.at(Table::Places, &mut place.0),
            Goal::RegisterCapacity(register) => self.at(Table::Registers, &mut register.0),
            Goal::Holds(promise) | Goal::Possible(promise) => self.at(Table::Promises, &mut promise.0),
            Goal::NoFault(step, site) => {
                self.step(step);
                self.site(Some(site));
            }
            Goal::Taken(step) => self.step(step),
            Goal::ActionTaken(action) => self.at(Table::Actions, &mut action.0),
            Goal::BranchTaken(branch) => self.at(Table::Branches, &mut branch.0),
        }
    }

    fn site(&mut self, site: Option<&mut SiteId>) {
        site.into_iter().for_each(|site| self.at(Table::Sites, &mut site.0));
    }

    fn domain(&mut self, domain: &mut Domain) {
        match domain {
            Domain::Enum(id) => self.at(Table::Enums, &mut id.0),
            Domain::Id(kind) => self.at(Table::IdKinds, &mut kind.0),
        }
    }

    fn ty(&mut self, ty: &mut Type) {
        match ty {
            Type::Bool => {}
            Type::Enum(id) => self.at(Table::Enums, &mut id.0),
            Type::Id(kind) => self.at(Table::IdKinds, &mut kind.0),
            Type::Record(record) | Type::List { record, .. } => self.at(Table::Records, &mut record.0),
            Type::Number(numeric) => match &mut numeric.measure {
                Measure::Int | Measure::Percent | Measure::Days | Measure::Date => {}
                Measure::Unit(unit) | Measure::Price(unit, Per::Days) => self.at(Table::Units, &mut unit.0),
                Measure::Price(unit, Per::Unit(per)) => {
                    [unit, per].into_iter().for_each(|unit| self.at(Table::Units, &mut unit.0))
                }
            },
        }
    }

    fn fields(&mut self, fields: &mut [Field]) {
        fields.iter_mut().for_each(|field| self.ty(&mut field.ty));
    }

    fn locals(&mut self, locals: &mut [Local]) {
        locals.iter_mut().flat_map(|local| &mut local.ty).for_each(|ty| self.ty(ty));
    }

    fn collection(&mut self, collection: &mut Collection) {
        match collection {
            Collection::List(_) => {}
            Collection::Enum(id) => self.at(Table::Enums, &mut id.0),
            Collection::Ids(kind) => self.at(Table::IdKinds, &mut kind.0),
        }
    }

    fn entry(&mut self, entry: &mut Entry) {
        self.at(Table::Places, &mut entry.place.0);
    }

    fn arguments(&mut self, arguments: &mut [Argument]) {
        arguments.iter_mut().for_each(|argument| self.site(argument.site.as_mut()));
    }

    fn body(&mut self, body: &mut Body) {
        self.locals(&mut body.locals);
        body.ensures.iter_mut().for_each(|check| self.site(Some(&mut check.site)));
        body.edit_statements(&mut |statement| self.statement(statement));
        body.edit_expressions(&mut |expression| self.expression(expression));
    }

    /// Apart from its expressions, and the statements in its blocks.
    fn statement(&mut self, statement: &mut Statement) {
        use StatementKind::*;
        match &mut statement.kind {
            Require { .. } | Let { .. } => {}
            Assert(check) => self.site(Some(&mut check.site)),
            Split { site, .. } => self.site(Some(site)),
            Append { register, .. } | Clear(register) => self.at(Table::Registers, &mut register.0),
            Give { to, .. } => self.entry(to),
            Set { variable, site, .. } => {
                self.entry(variable);
                self.site(site.as_mut());
            }
            Move { from, to, site, .. } => {
                [from, to].into_iter().for_each(|entry| self.entry(entry));
                self.site(Some(site));
            }
            Debit { from: entry, site, .. }
            | Credit { to: entry, site, .. }
            | Take { from: entry, site, .. }
            | Spend { bucket: entry, site, .. } => {
                self.entry(entry);
                self.site(Some(site));
            }
            If { then, otherwise, .. } => {
                let branches = [then, otherwise].into_iter().flat_map(|block| &mut block.branch);
                branches.for_each(|branch| self.at(Table::Branches, &mut branch.0));
            }
            Match { arms, .. } => {
                let branches = arms.iter_mut().flat_map(|arm| &mut arm.body.branch);
                branches.for_each(|branch| self.at(Table::Branches, &mut branch.0));
            }
            For { over, .. } => self.collection(over),
            Do { action, arguments } => {
                self.at(Table::Actions, &mut action.0);
                self.arguments(arguments);
            }
        }
    }

    /// Apart from the expressions inside it.
    fn expression(&mut self, expression: &mut Expr) {
        use ExprKind::*;
        expression.of_enum.iter_mut().for_each(|id| self.at(Table::Enums, &mut id.0));
        match &mut expression.kind {
            Read(entry) | Inflow(entry) | Outflow(entry) => self.entry(entry),
            Member { register, .. } | CountRegister(register) => self.at(Table::Registers, &mut register.0),
            Held { register, site } => {
                self.at(Table::Registers, &mut register.0);
                self.site(Some(site));
            }
            Expansion(expansion) => {
                self.site(expansion.check.as_mut().map(|check| &mut check.site));
                expansion.ty.iter_mut().for_each(|ty| self.ty(ty));
            }
            Today(kind) => self.at(Table::IdKinds, &mut kind.0),
            Trial(trial) => self.at(Table::Events, &mut trial.event.0),
            Divide { site, .. } => self.site(site.as_mut()),
            Aggregate(aggregate) => self.collection(&mut aggregate.over),
            Call { function, arguments } => {
                self.at(Table::Functions, &mut function.0);
                self.arguments(arguments);
            }
            Literal(_)
            | Local(_)
            | Field(..)
            | CountList(_)
            | Now
            | Sender
            | Old(_)
            | Negate(_)
            | Add(_)
            | Multiply(..)
            | Abs(_)
            | Min(_)
            | Max(_)
            | Round { .. }
            | AddMonths(..)
            | MonthOf(_)
            | IsTimed
            | Compare(..)
            | Not(_)
            | And(_)
            | Or(_)
            | Implies(..)
            | If { .. }
            | Match { .. } => {}
        }
    }
}
