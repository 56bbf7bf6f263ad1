//! Every name that a piece of source mentions, with the part that it plays there.

use super::tree::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Value,
    /// A place or a register that a statement changes.
    Changed,
    Called,
    Type,
    /// A unit, where the size of its step matters.
    Scale,
    /// An event that is awaited or sent.
    Event,
    /// An action.
    Run,
    /// Where a local is bound. Logs name the parameters of events, so those are fixed.
    Binder {
        is_fixed: bool,
    },
    /// A use of a local. Its name is so many bytes long, and a field may follow.
    Local(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Mention<'t> {
    pub name: &'t Name<'t>,
    pub role: Role,
}

/// In any order.
#[derive(Default)]
pub struct Mentions<'t> {
    pub found: Vec<Mention<'t>>,
    bound: Vec<&'t str>,
    counts: foldhash::HashMap<&'t str, usize>,
}

impl<'t> Mentions<'t> {
    pub fn in_expression(expression: &'t Expr<'t>) -> Vec<Mention<'t>> {
        let mut mentions = Self::default();
        mentions.expression(expression);
        mentions.found
    }

    pub fn in_type(ty: &'t Type<'t>) -> Vec<Mention<'t>> {
        let mut mentions = Self::default();
        mentions.ty(ty);
        mentions.found
    }

    /// A duty's deadline sees the parameters of the event that opens it, so the caller supplies those.
    pub fn in_declaration(declaration: &'t Declaration<'t>, seen: &'t [Parameter<'t>]) -> Vec<Mention<'t>> {
        let mut mentions = Self::default();
        mentions.declaration(&declaration.kind, seen);
        mentions.found
    }

    fn note(&mut self, role: Role, names: impl IntoIterator<Item = &'t Name<'t>>) {
        self.found.extend(names.into_iter().map(|name| Mention { name, role }));
    }

    /// A local, a local's field, or else what `role` says.
    fn local_or(&mut self, role: Role, name: &'t Name<'t>) {
        let mut ends = name.text.match_indices('.').map(|(dot, _)| dot).chain([name.text.len()]);
        let local = ends.find(|end| self.counts.get(&name.text[..*end]).is_some_and(|count| *count > 0));
        self.note(local.map_or(role, Role::Local), [name]);
    }

    fn bind(&mut self, name: &'t Name<'t>, is_fixed: bool) {
        self.note(Role::Binder { is_fixed }, [name]);
        self.see(name);
    }

    fn see(&mut self, name: &'t Name<'t>) {
        self.bound.push(&name.text);
        *self.counts.entry(&name.text).or_default() += 1;
    }

    fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = self.bound.len();
        inside(self);
        self.bound.drain(outer..).for_each(|name| *self.counts.entry(name).or_default() -= 1);
    }

    fn declaration(&mut self, kind: &'t DeclarationKind<'t>, seen: &'t [Parameter<'t>]) {
        use DeclarationKind::*;
        match kind {
            Term { .. } | Party { .. } | Unit { .. } | Id { .. } | Calendar(_) | Linking(_) => {}
            Enum { variants } => self.note(Role::Value, variants),
            Record { fields } => fields.iter().for_each(|field| self.ty(&field.ty)),
            Alias(ty) => self.ty(ty),
            Const { ty, value } => {
                ty.iter().for_each(|ty| self.ty(ty));
                self.expression(value);
            }
            Table { keys, rows } => {
                self.note(Role::Type, keys);
                self.expression(rows);
            }
            Place { keys, owner, kind } => {
                self.note(Role::Type, keys);
                let role = if owner.as_ref().is_some_and(|owner| owner.text == "Party") {
                    Role::Type
                } else {
                    Role::Value
                };
                self.note(role, owner.as_deref());
                self.place_kind(kind);
            }
            Register { members, capacity } => {
                self.note(Role::Type, [members]);
                self.expressions(capacity);
            }
            Promise { condition, .. } => self.expression(condition),
            Function { parameters, result, body } => {
                self.ty(result);
                self.body(parameters, false, body);
            }
            Action { parameters, body } => self.body(parameters, false, body),
            Event { parameters, senders, body } => {
                self.note(Role::Value, senders);
                self.body(parameters, true, body);
            }
            Join { events, body, .. } => {
                self.note(Role::Event, events);
                self.block(body);
            }
            Schedule { due, body } => {
                self.due(due);
                self.block(body);
            }
            Duty(duty) => {
                self.each(duty.each.as_ref(), true);
                self.note(Role::Event, duty.after.iter().chain([&duty.event]));
                self.note(Role::Value, [&duty.party]);
                self.block(&duty.consequence);
                seen.iter().for_each(|parameter| self.see(&parameter.name));
                self.expression(&duty.deadline);
            }
            Example(steps) => self.steps(steps),
            WayOut(way_out) => {
                self.each(way_out.each.as_ref(), false);
                self.expressions([&way_out.pool, &way_out.receiver].into_iter().chain(&way_out.condition));
                self.steps(&way_out.steps);
            }
            Opening { body, .. } => self.block(body),
        }
    }

    fn place_kind(&mut self, kind: &'t PlaceKind<'t>) {
        let (unit, values) = match kind {
            PlaceKind::Account { unit } => (unit, [None, None]),
            PlaceKind::Pool { unit, first, capacity } => (unit, [first.as_ref(), capacity.as_ref()]),
            PlaceKind::Bucket { unit, capacity, refill, .. } => (unit, [Some(capacity), Some(refill)]),
            PlaceKind::Window { unit, capacity, .. } => (unit, [Some(capacity), None]),
            PlaceKind::Variable { ty, first } => {
                self.ty(ty);
                return self.expression(first);
            }
        };
        self.note(Role::Type, [unit]);
        self.expressions(values.into_iter().flatten());
    }

    fn each(&mut self, each: Option<&'t Each<'t>>, is_fixed: bool) {
        if let Some(Each { binder, over }) = each {
            self.note(Role::Type, [over]);
            self.bind(binder, is_fixed);
        }
    }

    fn due(&mut self, due: &'t Due<'t>) {
        match due {
            Due::Every { from, until, .. } => self.expressions(from.iter().chain(until)),
            Due::On(_) => {}
            Due::OnVariable(name) => self.note(Role::Value, [name]),
            Due::ForEachId(each, dates) => {
                self.each(Some(each), false);
                self.place(Role::Value, dates);
            }
            Due::Shifted { due, calendar, .. } => {
                self.due(due);
                self.note(Role::Value, [calendar]);
            }
        }
    }

    fn steps(&mut self, steps: &'t [Step<'t>]) {
        for step in steps {
            match &step.kind {
                StepKind::Line { call: Some(call), .. } => {
                    self.note(Role::Event, [&call.event]);
                    self.expressions([&call.sender].into_iter().chain(&call.condition));
                    call.arguments.iter().for_each(|(_, given)| self.given(given));
                }
                StepKind::Line { call: None, .. } | StepKind::NoBreach => {}
                StepKind::Expect(condition) => self.expression(condition),
                StepKind::Wait { until, during } => self.expressions([until].into_iter().chain(during)),
            }
        }
    }

    fn given(&mut self, given: &'t Given<'t>) {
        match given {
            Given::Value(value) => self.expression(value),
            Given::Record(fields, _) => fields.iter().for_each(|(_, field)| self.given(field)),
            Given::List(items, _) => items.iter().for_each(|item| self.given(item)),
        }
    }

    fn ty(&mut self, ty: &'t Type<'t>) {
        match &ty.kind {
            TypeKind::List { record, .. } => self.note(Role::Type, [record]),
            TypeKind::Named { name, per, decimals, range, .. } => {
                let ends = || range.iter().flat_map(|range| range.low.iter().chain(&range.high));
                let has_scale = decimals.is_some() || ends().any(is_a_bare_number_but_zero);
                self.note(if has_scale { Role::Scale } else { Role::Type }, [name]);
                self.note(Role::Scale, per);
                self.expressions(ends());
            }
        }
    }

    fn body(&mut self, parameters: &'t [Parameter<'t>], are_fixed: bool, body: &'t Block<'t>) {
        for Parameter { name, ty } in parameters {
            self.ty(ty);
            self.bind(name, are_fixed);
        }
        self.block(body);
    }

    /// An `ensures` sees all the locals of its block, and so comes last.
    fn block(&mut self, block: &'t Block<'t>) {
        let (last, first): (Vec<_>, Vec<_>) =
            block.statements.iter().partition(|each| matches!(each.kind, StatementKind::Ensures(_)));
        self.scoped(|this| first.into_iter().chain(last).for_each(|each| this.statement(&each.kind)));
    }

    fn place(&mut self, role: Role, place: &'t Place<'t>) {
        if role == Role::Changed {
            self.note(role, [&place.name])
        } else {
            self.local_or(role, &place.name)
        }
        self.expressions(&place.keys);
    }

    fn over(&mut self, over: &'t Over<'t>) {
        match over {
            Over::Named(name) => self.local_or(Role::Type, name),
            Over::Range(ends) => self.expressions(&**ends),
        }
    }

    fn statement(&mut self, kind: &'t StatementKind<'t>) {
        use StatementKind::*;
        match kind {
            Require { condition: value, .. }
            | Assert(value)
            | Assume(value)
            | Ensures(value)
            | Return(value) => self.expression(value),
            Let { name, value } => {
                self.expression(value);
                self.bind(name, false);
            }
            Set { variable: place, value: amount }
            | Debit { amount, from: place }
            | Credit { amount, to: place }
            | Spend { amount, bucket: place } => {
                self.expression(amount);
                self.place(Role::Changed, place);
            }
            Append { value, register } => {
                self.expression(value);
                self.note(Role::Changed, [register]);
            }
            Move { amount, from, to } => {
                self.expression(amount);
                [from, to].into_iter().for_each(|place| self.place(Role::Changed, place));
            }
            Take { name, amount, from } => {
                self.expression(amount);
                self.place(Role::Changed, from);
                self.bind(name, false);
            }
            Split { part, rest, whole, at } => {
                self.local_or(Role::Value, whole);
                self.expression(at);
                [part, rest].into_iter().for_each(|name| self.bind(name, false));
            }
            Give { funds, to } => {
                self.local_or(Role::Value, funds);
                self.place(Role::Changed, to);
            }
            If { cases, otherwise } => {
                self.expressions(cases.iter().map(|case| &case.condition));
                cases.iter().map(|case| &case.then).chain(otherwise).for_each(|block| self.block(block));
            }
            Match { subject, arms } => {
                self.expression(subject);
                self.note(Role::Value, arms.iter().flat_map(|arm| &arm.variants));
                arms.iter().for_each(|arm| self.block(&arm.body));
            }
            For { binder, over, share, body } => self.scoped(|this| {
                this.over(over);
                this.expressions(share.iter().map(|share| &share.amount));
                this.bind(binder, false);
                this.expressions(share.iter().map(|share| &share.weight));
                share.iter().for_each(|share| this.bind(&share.part, false));
                this.block(body);
            }),
            Do { action, arguments } => {
                self.note(Role::Run, [action]);
                self.expressions(arguments);
            }
            Carry { .. } | Keep(_) | Drop(_) => {}
        }
    }

    fn expressions(&mut self, expressions: impl IntoIterator<Item = &'t Expr<'t>>) {
        expressions.into_iter().for_each(|expression| self.expression(expression));
    }

    fn arms(&mut self, arms: impl Iterator<Item = &'t Arm<'t, Expr<'t>>>) {
        for arm in arms {
            self.note(Role::Value, &arm.variants);
            self.expression(&arm.body);
        }
    }

    fn expression(&mut self, expression: &'t Expr<'t>) {
        use ExprKind::*;
        match &expression.kind {
            Percent(_) | Date(_) | Bool(_) | Text(_) => {}
            Number(digits, unit) => self.note(if *digits == "0" { Role::Type } else { Role::Scale }, unit),
            Price(price) => self.note(Role::Scale, [&price.unit, &price.per]),
            Place(place) => self.place(Role::Value, place),
            Parenthesised(inner) | Negate(inner) | Not(inner) => self.expression(inner),
            Chain(first, others) => {
                self.expressions([&**first].into_iter().chain(others.iter().map(|(_, operand)| operand)))
            }
            Implies(left, right) | Compare(_, left, right) => self.expressions([&**left, right]),
            Member { value, register, .. } => {
                self.expression(value);
                self.note(Role::Value, [register]);
            }
            Among { value, variants, .. } => {
                self.expression(value);
                self.note(Role::Value, variants);
            }
            If { cases, otherwise } => self.expressions(
                cases.iter().flat_map(|case| [&case.condition, &case.then]).chain([&**otherwise]),
            ),
            Match { subject, arms } => {
                self.expression(subject);
                self.arms(arms.iter());
            }
            Rows(rows) => {
                self.expressions(rows.iter().filter_map(|row| Some(&row.band.as_ref()?.1)));
                self.arms(rows.iter().map(|row| &row.arm));
            }
            Call { function, arguments } => {
                self.note(Role::Called, [function]);
                self.expressions(arguments);
            }
            Aggregate(aggregate) => self.scoped(|this| {
                this.note(Role::Called, [&aggregate.function]);
                this.over(&aggregate.over);
                this.bind(&aggregate.binder, false);
                this.expressions([&aggregate.body].into_iter().chain(&aggregate.filter));
            }),
        }
    }
}

fn is_a_bare_number_but_zero(end: &Expr) -> bool {
    match &end.without_parentheses().kind {
        ExprKind::Number(digits, None) => *digits != "0",
        ExprKind::Negate(inner) => is_a_bare_number_but_zero(inner),
        _ => false,
    }
}
