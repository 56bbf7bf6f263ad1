//! The parts of statements and expressions, for whatever has to visit them all.

use std::collections::BTreeSet;

use crate::contract::{
    Body, Contract, Entry, EventId, Expr, ExprKind, JoinId, Owner, PlaceId, RegisterId, Statement,
    StatementKind, TimedWork,
};

impl Expr {
    /// The expressions directly inside this one, in source order.
    pub fn parts(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Literal(_) | Local(_) | Field(..) | Now | Sender | CountRegister(_) | CountList(_) => Vec::new(),
            Held { .. } | Today(_) | IsTimed => Vec::new(),
            Read(entry) | Inflow(entry) | Outflow(entry) => entry.key.as_deref().into_iter().collect(),
            Old(value) | Negate(value) | Abs(value) | Not(value) | MonthOf(value) => vec![value],
            Round { value, .. } | Member { value, .. } => vec![value],
            Add(parts) | Min(parts) | Max(parts) | And(parts) | Or(parts) => parts.iter().collect(),
            Multiply(left, right)
            | Compare(_, left, right)
            | Implies(left, right)
            | AddMonths(left, right) => vec![left, right],
            Divide { dividend, divisor, .. } => vec![dividend, divisor],
            If { condition, then, otherwise } => vec![condition, then, otherwise],
            Match { subject, arms } => {
                [&**subject].into_iter().chain(arms.iter().map(|arm| &arm.body)).collect()
            }
            Aggregate(aggregate) => [&aggregate.body].into_iter().chain(&aggregate.filter).collect(),
            Expansion(expansion) => {
                let bound = expansion.bindings.iter().map(|(_, value)| value);
                bound
                    .chain(expansion.check.iter().map(|check| &check.condition))
                    .chain([&expansion.value])
                    .collect()
            }
            Trial(trial) => {
                [&trial.sender].into_iter().chain(&trial.arguments).chain([&trial.then]).collect()
            }
            Call { arguments, .. } => arguments.iter().map(|argument| &argument.value).collect(),
        }
    }

    /// Visits this expression and all inside it, but not the functions that they call.
    pub fn visit<'c>(&'c self, visitor: &mut impl FnMut(&'c Expr)) {
        visitor(self);
        self.parts().into_iter().for_each(|part| part.visit(visitor));
    }
}

impl Statement {
    /// The statement's own expressions in source order, without those of its blocks.
    pub fn expressions(&self) -> Vec<&Expr> {
        use StatementKind::*;
        let key = |entry| Entry::key_expression(entry);
        let parts = match &self.kind {
            Require { condition, .. } | If { condition, .. } => [Some(condition), None, None],
            Assert(check) => [Some(&check.condition), None, None],
            Let { value, .. } | Append { value, .. } | Split { at: value, .. } => [Some(value), None, None],
            Match { subject, .. } => [Some(subject), None, None],
            Set { variable, value, .. } => [key(variable), Some(value), None],
            Move { amount, from, to, .. } => [Some(amount), key(from), key(to)],
            Debit { amount, from: entry, .. }
            | Take { amount, from: entry, .. }
            | Credit { amount, to: entry, .. }
            | Spend { amount, bucket: entry, .. } => [Some(amount), key(entry), None],
            Give { to, .. } => [key(to), None, None],
            For { .. } | Clear(_) => [None; 3],
            Do { arguments, .. } => return arguments.iter().map(|argument| &argument.value).collect(),
        };
        parts.into_iter().flatten().collect()
    }

    /// The entries that the statement itself writes.
    pub fn written(&self) -> impl Iterator<Item = &Entry> {
        use StatementKind::*;
        let entries = match &self.kind {
            Move { from, to, .. } => [Some(from), Some(to)],
            Set { variable: entry, .. } | Spend { bucket: entry, .. } => [Some(entry), None],
            Debit { from, .. } | Take { from, .. } => [Some(from), None],
            Credit { to, .. } | Give { to, .. } => [Some(to), None],
            _ => [None, None],
        };
        entries.into_iter().flatten()
    }

    /// The blocks directly inside this statement.
    pub fn blocks(&self) -> Vec<&[Statement]> {
        match &self.kind {
            StatementKind::If { then, otherwise, .. } => vec![&then.statements, &otherwise.statements],
            StatementKind::Match { arms, .. } => arms.iter().map(|arm| &arm.body.statements[..]).collect(),
            StatementKind::For { body, .. } => vec![body],
            _ => Vec::new(),
        }
    }

    /// Visits this statement and those in its blocks, but not the actions that they run.
    pub fn visit<'c>(&'c self, visitor: &mut impl FnMut(&'c Statement)) {
        visitor(self);
        self.blocks().into_iter().flatten().for_each(|inner| inner.visit(visitor));
    }
}

impl Entry {
    fn key_expression(&self) -> Option<&Expr> {
        self.key.as_deref()
    }
}

impl Contract {
    /// Every declaration that holds statements or expressions.
    pub fn owners(&self) -> impl Iterator<Item = Owner> {
        use crate::contract::{ActionId, FunctionId, PromiseId, TimerId};
        let schedules = (0..self.timers.len()).map(|index| Owner::Schedule(TimerId(index)));
        (0..self.events.len())
            .map(|index| Owner::Event(EventId(index)))
            .chain((0..self.joins.len()).map(|index| Owner::Join(JoinId(index))))
            .chain(schedules.filter(|owner| self.body_of(*owner).is_some()))
            .chain((0..self.actions.len()).map(|index| Owner::Action(ActionId(index))))
            .chain((0..self.functions.len()).map(|index| Owner::Function(FunctionId(index))))
            .chain((0..self.promises.len()).map(|index| Owner::Promise(PromiseId(index))))
    }

    pub fn heading_of(&self, owner: Owner) -> &crate::contract::Heading {
        match owner {
            Owner::Event(id) => &self[id].heading,
            Owner::Join(id) => &self[id].heading,
            Owner::Schedule(id) => &self[id].heading,
            Owner::Action(id) => &self[id].heading,
            Owner::Function(id) => &self[id].heading,
            Owner::Promise(id) => &self[id].heading,
        }
    }

    /// `None` for a promise or a refill.
    pub fn body_of(&self, owner: Owner) -> Option<&Body> {
        match owner {
            Owner::Event(id) => Some(&self[id].body),
            Owner::Join(id) => Some(&self[id].body),
            Owner::Schedule(id) => match &self[id].work {
                TimedWork::Schedule(body) => Some(body),
                TimedWork::Refill(_) | TimedWork::Restore { .. } => None,
            },
            Owner::Action(id) => Some(&self[id].body),
            Owner::Function(id) => Some(&self[id].body),
            Owner::Promise(_) => None,
        }
    }

    /// Visits every statement in the declaration's own text.
    pub fn visit_statements<'c>(&'c self, owner: Owner, visitor: &mut impl FnMut(&'c Statement)) {
        self.body_of(owner).iter().flat_map(|body| &body.statements).for_each(|each| each.visit(visitor));
    }

    /// Visits every expression in the declaration's own text.
    pub fn visit_expressions<'c>(&'c self, owner: Owner, visitor: &mut impl FnMut(&'c Expr)) {
        self.visit_statements(owner, &mut |each| {
            each.expressions().iter().for_each(|part| part.visit(visitor))
        });
        match owner {
            Owner::Function(id) => self[id].returns.visit(visitor),
            Owner::Promise(id) => self[id].condition.visit(visitor),
            _ => {}
        }
        self.body_of(owner)
            .iter()
            .flat_map(|body| &body.ensures)
            .for_each(|check| check.condition.visit(visitor));
    }

    /// The actions and functions that the declaration's own text calls, once for each call.
    pub fn called_by(&self, owner: Owner) -> Vec<Owner> {
        let mut called = Vec::new();
        self.visit_statements(owner, &mut |statement| {
            if let StatementKind::Do { action, .. } = statement.kind {
                called.push(Owner::Action(action));
            }
        });
        self.visit_expressions(owner, &mut |expression| {
            if let ExprKind::Call { function, .. } = expression.kind {
                called.push(Owner::Function(function));
            }
        });
        called
    }

    /// An event, and the joins that wait for it.
    pub fn run_by(&self, event: EventId) -> impl Iterator<Item = Owner> {
        let joins = (0..).map(JoinId).zip(&self.joins).filter(move |(_, join)| join.events.contains(&event));
        [Owner::Event(event)].into_iter().chain(joins.map(|(id, _)| Owner::Join(id)))
    }

    /// Visits the expression, all inside it, and once each the declarations that it runs, however indirectly.
    pub fn visit_through_calls<'c>(&'c self, expression: &'c Expr, visitor: &mut impl FnMut(&'c Expr)) {
        let (mut seen, mut waiting) = (foldhash::HashSet::default(), Vec::new());
        expression.visit(&mut |part| {
            match &part.kind {
                ExprKind::Call { function, .. } => waiting.push(Owner::Function(*function)),
                ExprKind::Trial(trial) => waiting.extend(self.run_by(trial.event)),
                _ => {}
            }
            visitor(part);
        });
        while let Some(owner) = waiting.pop() {
            if seen.insert(owner) {
                self.visit_expressions(owner, visitor);
                waiting.extend(self.called_by(owner));
            }
        }
    }

    /// The state that an expression reads, also through functions.
    pub fn reads_of(&self, expression: &Expr) -> BTreeSet<Stored> {
        let mut reads = BTreeSet::new();
        self.visit_through_calls(expression, &mut |part| reads.extend(Stored::read_by(part)));
        reads
    }
}

/// A declaration that holds state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stored {
    Place(PlaceId),
    Register(RegisterId),
}

impl Stored {
    /// What this statement writes itself, apart from its blocks and actions.
    pub fn written_by(statement: &Statement) -> impl Iterator<Item = Self> {
        let register = match statement.kind {
            StatementKind::Append { register, .. } | StatementKind::Clear(register) => {
                Some(Self::Register(register))
            }
            _ => None,
        };
        statement.written().map(|entry| Self::Place(entry.place)).chain(register)
    }

    /// What this expression reads itself, apart from its parts.
    pub fn read_by(expression: &Expr) -> Option<Self> {
        match &expression.kind {
            ExprKind::Read(entry) | ExprKind::Inflow(entry) | ExprKind::Outflow(entry) => {
                Some(Self::Place(entry.place))
            }
            ExprKind::Member { register, .. }
            | ExprKind::CountRegister(register)
            | ExprKind::Held { register, .. } => Some(Self::Register(*register)),
            _ => None,
        }
    }
}
