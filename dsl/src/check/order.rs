//! The order in which declarations are checked: each after those that it uses, and otherwise as written.

use super::checker::Checker;
use super::symbols::Space;
use crate::syntax::tree::{
    Block, Declaration, DeclarationKind, Expr, ExprKind, Name, Over, Parameter, Place, PlaceKind, Statement,
    StatementKind, Type, TypeKind,
};

impl Checker<'_> {
    /// A search with its own stack, since a chain of constants may be as long as the source.
    pub(super) fn checking_order(&self) -> Vec<usize> {
        let declarations = &self.file.declarations;
        let (mut order, mut seen) = (Vec::with_capacity(declarations.len()), vec![false; declarations.len()]);
        let (last, first): (Vec<usize>, Vec<usize>) =
            (0..declarations.len()).partition(|position| is_never_used(&declarations[*position]));
        let mut stack = vec![(None, first.into_iter())];
        while let Some((user, used)) = stack.last_mut() {
            match used.find(|position| !seen[*position]) {
                Some(position) => {
                    seen[position] = true;
                    let mut uses = Uses { checker: self, found: Vec::new() };
                    uses.declaration(&declarations[position]);
                    stack.push((Some(position), uses.found.into_iter()));
                }
                None => {
                    order.extend(*user);
                    stack.pop();
                }
            }
        }
        order.extend(last);
        order
    }
}

/// Whether nothing needs more of the declaration than its name.
fn is_never_used(declaration: &Declaration) -> bool {
    use DeclarationKind::*;
    matches!(declaration.kind, Event { .. } | Join { .. } | Schedule { .. } | Promise { .. } | Opening { .. })
        || matches!(declaration.kind, Example(_) | WayOut(_))
}

/// Collects the declarations that a piece of source names.
struct Uses<'c, 'a> {
    checker: &'c Checker<'a>,
    found: Vec<usize>,
}

impl Uses<'_, '_> {
    fn name(&mut self, space: Space, name: &Name) {
        let symbol = self.checker.names.get(space, &name.text).map(|symbol| symbol.declaration);
        self.found
            .extend(symbol.filter(|position| !is_never_used(&self.checker.file.declarations[*position])));
    }

    fn types<'n>(&mut self, names: impl IntoIterator<Item = &'n Name<'n>>) {
        names.into_iter().for_each(|name| self.name(Space::Types, name));
    }

    fn expressions<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr<'e>>) {
        expressions.into_iter().for_each(|expression| self.expression(expression));
    }

    fn declaration(&mut self, declaration: &Declaration) {
        match &declaration.kind {
            DeclarationKind::Record { fields } => self.parameters(fields),
            DeclarationKind::Alias(ty) => self.ty(ty),
            DeclarationKind::Const { ty, value } => {
                ty.iter().for_each(|ty| self.ty(ty));
                self.expression(value);
            }
            DeclarationKind::Table { keys, rows } => {
                self.types(keys);
                self.expression(rows);
            }
            DeclarationKind::Duty(duty) if duty.after.is_none() => self.expression(&duty.deadline),
            DeclarationKind::Place { keys, kind, .. } => {
                self.types(keys);
                match &**kind {
                    PlaceKind::Account { unit } => self.types([unit]),
                    PlaceKind::Pool { unit, first, capacity } => {
                        self.types([unit]);
                        self.expressions(first.iter().chain(capacity));
                    }
                    PlaceKind::Bucket { unit, capacity, refill, .. } => {
                        self.types([unit]);
                        self.expressions([capacity, refill]);
                    }
                    PlaceKind::Window { unit, capacity, .. } => {
                        self.types([unit]);
                        self.expression(capacity);
                    }
                    PlaceKind::Variable { ty, first } => {
                        self.ty(ty);
                        self.expression(first);
                    }
                }
            }
            DeclarationKind::Register { members, capacity } => {
                self.types([members]);
                self.expressions(capacity);
            }
            DeclarationKind::Function { parameters, result, body } => {
                self.parameters(parameters);
                self.ty(result);
                self.block(body);
            }
            DeclarationKind::Action { parameters, body } => {
                self.parameters(parameters);
                self.block(body);
            }
            _ => {}
        }
    }

    fn parameters(&mut self, parameters: &[Parameter]) {
        parameters.iter().for_each(|parameter| self.ty(&parameter.ty));
    }

    fn ty(&mut self, ty: &Type) {
        match &ty.kind {
            TypeKind::List { record, .. } => self.types([record]),
            TypeKind::Named { name, per, range, .. } => {
                self.types([name].into_iter().chain(per));
                self.expressions(range.iter().flat_map(|range| range.low.iter().chain(&range.high)));
            }
        }
    }

    fn block(&mut self, block: &Block) {
        block.statements.iter().for_each(|statement| self.statement(statement));
    }

    fn place(&mut self, place: &Place) {
        self.name(Space::Values, &place.name);
        self.expressions(&place.keys);
    }

    fn over(&mut self, over: &Over) {
        match over {
            Over::Named(name) => self.types([name]),
            Over::Range(ends) => self.expressions(&**ends),
        }
    }

    fn statement(&mut self, statement: &Statement) {
        use StatementKind::*;
        match &statement.kind {
            Require { condition: value, .. }
            | Assert(value)
            | Assume(value)
            | Ensures(value)
            | Return(value)
            | Let { value, .. } => {
                self.expression(value);
            }
            Split { at, .. } => self.expression(at),
            Set { variable: place, value: amount }
            | Debit { amount, from: place }
            | Credit { amount, to: place }
            | Take { amount, from: place, .. }
            | Spend { amount, bucket: place } => {
                self.expression(amount);
                self.place(place);
            }
            Move { amount, from, to } => {
                self.expression(amount);
                self.place(from);
                self.place(to);
            }
            Give { to, .. } => self.place(to),
            Append { value, register } => {
                self.expression(value);
                self.name(Space::Values, register);
            }
            If { cases, otherwise } => {
                for case in cases {
                    self.expression(&case.condition);
                    self.block(&case.then);
                }
                otherwise.iter().for_each(|block| self.block(block));
            }
            Match { subject, arms } => {
                self.expression(subject);
                arms.iter().for_each(|arm| self.block(&arm.body));
            }
            For { over, share, body, .. } => {
                self.over(over);
                self.expressions(share.iter().flat_map(|share| [&share.amount, &share.weight]));
                self.block(body);
            }
            Do { action, arguments } => {
                self.name(Space::Clauses, action);
                self.expressions(arguments);
            }
            Carry { .. } | Keep(_) | Drop(_) => {}
        }
    }

    fn expression(&mut self, expression: &Expr) {
        use ExprKind::*;
        match &expression.kind {
            Percent(_) | Date(_) | Bool(_) | Text(_) => {}
            Among { value, .. } => self.expression(value),
            Rows(rows) => self.expressions(
                rows.iter().flat_map(|row| row.band.iter().map(|(_, end)| end).chain([&row.arm.body])),
            ),
            Number(_, unit) => self.types(unit),
            Price(price) => self.types([&price.unit, &price.per]),
            Place(place) => self.place(place),
            Parenthesised(inner) | Negate(inner) | Not(inner) => self.expression(inner),
            Chain(first, others) => {
                self.expression(first);
                self.expressions(others.iter().map(|(_, operand)| operand));
            }
            Implies(left, right) | Compare(_, left, right) => self.expressions([&**left, right]),
            Member { value, register, .. } => {
                self.expression(value);
                self.name(Space::Values, register);
            }
            If { cases, otherwise } => {
                self.expressions(
                    cases.iter().flat_map(|case| [&case.condition, &case.then]).chain([&**otherwise]),
                );
            }
            Match { subject, arms } => {
                self.expression(subject);
                self.expressions(arms.iter().map(|arm| &arm.body));
            }
            Call { function, arguments } => {
                let symbol = self.checker.names.get(Space::Values, &function.text);
                if symbol.is_some_and(|symbol| symbol.kind == super::DefinitionKind::Function) {
                    self.name(Space::Values, function);
                }
                self.expressions(arguments);
            }
            Aggregate(aggregate) => {
                self.over(&aggregate.over);
                self.expressions([&aggregate.body].into_iter().chain(&aggregate.filter));
            }
        }
    }
}
