//! The parts of statements and expressions, for whatever makes a changed copy of a checked contract.
//!
//! Such a copy is a question to put to a prover. No manifest is about one, since a manifest holds only a source.

use crate::contract::{
    Block, Body, Collection, Entry, Expr, ExprKind, LocalId, Span, Statement, StatementKind,
};
use crate::value::Value;

impl Expr {
    /// Of any type but an enum.
    pub fn new(kind: ExprKind, span: Span) -> Self {
        Self { kind, span, of_enum: None }
    }

    pub fn literal(value: Value, span: Span) -> Self {
        Self::new(ExprKind::Literal(value), span)
    }

    /// Edits all that is inside this expression, and then the expression itself.
    pub fn edit(&mut self, editor: &mut impl FnMut(&mut Self)) {
        use ExprKind::*;
        let parts: Vec<&mut Self> = match &mut self.kind {
            Literal(_) | Local(_) | Field(..) | Now | Sender | CountRegister(_) | CountList(_) => Vec::new(),
            Held { .. } | Today(_) | IsTimed => Vec::new(),
            Read(entry) | Inflow(entry) | Outflow(entry) => entry.key.as_deref_mut().into_iter().collect(),
            Old(value) | Negate(value) | Abs(value) | Not(value) | MonthOf(value) => vec![value],
            Round { value, .. } | Member { value, .. } => vec![value],
            Add(parts) | Min(parts) | Max(parts) | And(parts) | Or(parts) => parts.iter_mut().collect(),
            Multiply(left, right)
            | Compare(_, left, right)
            | Implies(left, right)
            | AddMonths(left, right) => vec![left, right],
            Divide { dividend, divisor, .. } => vec![dividend, divisor],
            If { condition, then, otherwise } => vec![condition, then, otherwise],
            Match { subject, arms } => {
                [&mut **subject].into_iter().chain(arms.iter_mut().map(|arm| &mut arm.body)).collect()
            }
            Aggregate(aggregate) => [&mut aggregate.body].into_iter().chain(&mut aggregate.filter).collect(),
            Expansion(expansion) => {
                let bound = expansion.bindings.iter_mut().map(|(_, value)| value);
                bound
                    .chain(expansion.check.iter_mut().map(|check| &mut check.condition))
                    .chain([&mut expansion.value])
                    .collect()
            }
            Trial(trial) => {
                [&mut trial.sender].into_iter().chain(&mut trial.arguments).chain([&mut trial.then]).collect()
            }
            Call { arguments, .. } => arguments.iter_mut().map(|argument| &mut argument.value).collect(),
        };
        parts.into_iter().for_each(|part| part.edit(editor));
        editor(self);
    }

    /// Gives each local that is read or bound inside it another position.
    pub fn renumber_locals(&mut self, other: &impl Fn(LocalId) -> LocalId) {
        self.edit(&mut |part| match &mut part.kind {
            ExprKind::Local(local) | ExprKind::Field(local, _) | ExprKind::CountList(local) => {
                *local = other(*local)
            }
            ExprKind::Aggregate(aggregate) => {
                aggregate.binder = other(aggregate.binder);
                aggregate.over.renumber_locals(other);
            }
            ExprKind::Expansion(expansion) => {
                expansion.bindings.iter_mut().for_each(|(local, _)| *local = other(*local))
            }
            _ => {}
        });
    }
}

impl Statement {
    pub fn only_if(condition: Expr, statements: Vec<Self>, span: Span) -> Self {
        let (then, otherwise) = (Block { branch: None, statements }, Block::default());
        Self { kind: StatementKind::If { condition, then, otherwise }, span }
    }

    /// One statement that runs them in order.
    pub fn sequence(statements: Vec<Self>, span: Span) -> Self {
        Self::only_if(Expr::literal(Value::Bool(true), span), statements, span)
    }

    /// The entries that the statement itself writes, in source order.
    pub fn written_mut(&mut self) -> Vec<&mut Entry> {
        use StatementKind::*;
        match &mut self.kind {
            Move { from, to, .. } => vec![from, to],
            Set { variable: entry, .. } | Spend { bucket: entry, .. } => vec![entry],
            Debit { from: entry, .. } | Take { from: entry, .. } => vec![entry],
            Credit { to, .. } | Give { to, .. } => vec![to],
            _ => Vec::new(),
        }
    }
}

impl Collection {
    fn renumber_locals(&mut self, other: &impl Fn(LocalId) -> LocalId) {
        if let Self::List(list) = self {
            *list = other(*list);
        }
    }
}

impl Statement {
    /// Edits the statements in its blocks, and then the statement itself.
    pub fn edit(&mut self, editor: &mut impl FnMut(&mut Self)) {
        self.blocks_mut().into_iter().flatten().for_each(|inner| inner.edit(editor));
        editor(self);
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Vec<Self>> {
        match &mut self.kind {
            StatementKind::If { then, otherwise, .. } => {
                vec![&mut then.statements, &mut otherwise.statements]
            }
            StatementKind::Match { arms, .. } => {
                arms.iter_mut().map(|arm| &mut arm.body.statements).collect()
            }
            StatementKind::For { body, .. } => vec![body],
            _ => Vec::new(),
        }
    }

    /// Its own expressions, keys among them, without those of its blocks.
    pub fn expressions_mut(&mut self) -> Vec<&mut Expr> {
        use StatementKind::*;
        fn key(entry: &mut Entry) -> Option<&mut Expr> {
            entry.key.as_deref_mut()
        }
        let parts = match &mut self.kind {
            Require { condition, .. } | If { condition, .. } => [Some(condition), None, None],
            Assert(check) => [Some(&mut check.condition), None, None],
            Let { value, .. } | Append { value, .. } | Split { at: value, .. } => [Some(value), None, None],
            Match { subject, .. } => [Some(subject), None, None],
            Set { variable, value, .. } => [key(variable), Some(value), None],
            Move { amount, from, to, .. } => [Some(amount), key(from), key(to)],
            Debit { amount, from: entry, .. }
            | Take { amount, from: entry, .. }
            | Credit { amount, to: entry, .. }
            | Spend { amount, bucket: entry, .. } => [Some(amount), key(entry), None],
            Give { to, .. } => [key(to), None, None],
            For { .. } | Clear(_) => [None, None, None],
            Do { arguments, .. } => {
                return arguments.iter_mut().map(|argument| &mut argument.value).collect();
            }
        };
        parts.into_iter().flatten().collect()
    }

    /// Gives each local that is read or bound inside it another position.
    pub fn renumber_locals(&mut self, other: &impl Fn(LocalId) -> LocalId) {
        self.edit(&mut |statement| {
            statement.expressions_mut().into_iter().for_each(|each| each.renumber_locals(other));
            let locals = match &mut statement.kind {
                StatementKind::Let { local, .. } | StatementKind::Take { local, .. } => vec![local],
                StatementKind::Give { funds, .. } => vec![funds],
                StatementKind::Split { whole, part, rest, .. } => vec![whole, part, rest],
                StatementKind::For { binder, over, carried, .. } => {
                    over.renumber_locals(other);
                    carried.iter_mut().map(|(local, _)| local).chain([binder]).collect()
                }
                _ => Vec::new(),
            };
            locals.into_iter().for_each(|local| *local = other(*local));
        });
    }
}

impl Body {
    pub fn edit_statements(&mut self, editor: &mut impl FnMut(&mut Statement)) {
        self.statements.iter_mut().for_each(|statement| statement.edit(editor));
    }

    /// Those of its `ensures` too.
    pub fn edit_expressions(&mut self, editor: &mut impl FnMut(&mut Expr)) {
        self.edit_statements(&mut |statement| {
            statement.expressions_mut().into_iter().for_each(|each| each.edit(editor))
        });
        self.ensures.iter_mut().for_each(|check| check.condition.edit(editor));
    }
}
