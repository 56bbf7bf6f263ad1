//! Guesses the guards that would keep one statement from breaking a goal.

use proof_manifest_dsl::contract::Comparison::{AtLeast, AtMost, Less, NotEqual};
use proof_manifest_dsl::contract::{
    ByKey, Contract, Entry, Expr, ExprKind, Local, LocalId, Measure, Owner, PlaceKind, PromiseId, SiteId,
    SiteKind, Statement, StatementKind, Type,
};
use proof_manifest_dsl::goal::Goal;

use super::phrase::Phrase;

pub struct GuardGuesser<'c> {
    pub contract: &'c Contract,
    /// Those of the body that the statement stands in.
    pub locals: &'c [Local],
    pub statement: &'c Statement,
}

impl GuardGuesser<'_> {
    fn quoted(&self, expression: &Expr) -> Phrase {
        Phrase::quoted(self.contract, expression)
    }

    fn amount_of(&self, funds: LocalId) -> Phrase {
        Phrase::new(ExprKind::Local(funds), format!("amount_of({})", self.locals[funds.0].name))
    }

    /// Each entry that the statement moves value to or from, with the amount, and whether the entry loses it.
    fn legs(&self) -> Vec<(&Entry, Phrase, bool)> {
        use StatementKind::*;
        match &self.statement.kind {
            Move { amount, from, to, .. } => {
                vec![(from, self.quoted(amount), true), (to, self.quoted(amount), false)]
            }
            Debit { amount, from, .. } | Take { amount, from, .. } | Spend { amount, bucket: from, .. } => {
                vec![(from, self.quoted(amount), true)]
            }
            Credit { amount, to, .. } => vec![(to, self.quoted(amount), false)],
            Give { funds, to } => vec![(to, self.amount_of(*funds), false)],
            _ => Vec::new(),
        }
    }

    pub fn against_breach(&self, goal: Goal) -> Vec<Phrase> {
        let contract = self.contract;
        let of_leg =
            |(entry, amount, is_loss): (&Entry, Phrase, bool)| {
                let (place, balance) = (&contract[entry.place], Phrase::entry(contract, entry));
                match (&place.kind, &place.ty) {
                    _ if is_loss => (goal == Goal::Floor(entry.place))
                        .then(|| amount.into_a_summand().is(AtMost, balance)),
                    (
                        PlaceKind::Pool { capacity: Some(ByKey::Same(capacity)), .. },
                        Type::Number(numeric),
                    ) if goal == Goal::Capacity(entry.place) => Some(
                        balance
                            .plus(amount, false)
                            .is(AtMost, Phrase::quantity(contract, capacity, numeric.measure)),
                    ),
                    _ => None,
                }
            };
        match (goal, &self.statement.kind) {
            (Goal::RegisterCapacity(register), _) => {
                Vec::from_iter(contract[register].capacity.iter().map(|capacity| {
                    let count = Phrase::new(
                        ExprKind::CountRegister(register),
                        format!("count({})", contract[register].heading.name),
                    );
                    count.is(Less, Phrase::quantity(contract, &capacity.clone().into(), Measure::Int))
                }))
            }
            // With a literal in the variable's place, a guard would read `true implies …`.
            (Goal::Holds(_), StatementKind::Set { value: Expr { kind: ExprKind::Literal(_), .. }, .. }) => {
                Vec::new()
            }
            (Goal::Holds(promise), _) => Vec::from_iter(self.as_after_the_statement(promise)),
            _ => self.legs().into_iter().filter_map(of_leg).collect(),
        }
    }

    /// The promise, with each entry that the statement writes replaced by its next value.
    fn as_after_the_statement(&self, promise: PromiseId) -> Option<Phrase> {
        let (contract, entry) = (self.contract, |entry| Phrase::entry(self.contract, entry));
        let legs = self.legs().into_iter();
        let mut next = Vec::from_iter(
            legs.map(|(own, amount, is_loss)| (entry(own).text, entry(own).plus(amount, is_loss))),
        );
        if let StatementKind::Set { variable, value, .. } = &self.statement.kind {
            next.push((entry(variable).text, self.quoted(value)));
        }
        Phrase::transplanted(
            contract,
            &contract[promise].condition,
            [&contract[promise].locals, self.locals],
            |part| {
                let ExprKind::Read(read) = &part.kind else { return None };
                let read = Phrase::entry(contract, read).text;
                next.iter().find(|(written, _)| *written == read).map(|(_, value)| value.clone())
            },
        )
    }

    fn within(&self, value: &Expr, ty: &Type) -> Vec<Phrase> {
        let Type::Number(numeric) = ty else { return Vec::new() };
        let bounds =
            [(AtMost, &numeric.high), (AtLeast, &numeric.low)].into_iter().filter_map(|(comparison, end)| {
                Some(
                    self.quoted(value)
                        .is(comparison, Phrase::quantity(self.contract, end.as_ref()?, numeric.measure)),
                )
            });
        let mut guards = Vec::from_iter(bounds);
        if let [high, low] = &guards[..] {
            guards.push(high.clone().and(low.clone()));
        }
        guards
    }

    pub fn against_fault(&self, site: SiteId) -> Vec<Phrase> {
        let (contract, own) = (self.contract, self.statement.expressions());
        let summand = |expression| self.quoted(expression).into_a_summand();
        let mut guards = match (contract[site].kind, &self.statement.kind, own.first()) {
            (SiteKind::NegativeAmount, _, Some(amount)) => vec![match &amount.kind {
                ExprKind::Add(terms)
                    if let [first, Expr { kind: ExprKind::Negate(second), .. }] = &terms[..] =>
                {
                    self.quoted(first).is(AtLeast, self.quoted(second))
                }
                _ => summand(amount).is(AtLeast, Phrase::zero()),
            }],
            (SiteKind::Split, StatementKind::Split { whole, at, .. }, _) => {
                vec![summand(at).is(AtMost, self.amount_of(*whole)), summand(at).is(AtLeast, Phrase::zero())]
            }
            (SiteKind::VariableRange, StatementKind::Set { variable, value, .. }, _) => {
                self.within(value, &contract[variable.place].ty)
            }
            _ => Vec::new(),
        };
        let (mut calls, mut aggregates) = (Vec::new(), Vec::new());
        if let StatementKind::Do { action, arguments } = &self.statement.kind {
            calls.push((Owner::Action(*action), &contract[*action].parameters, arguments));
        }
        for expression in own {
            expression.visit(&mut |part| match &part.kind {
                // What stands inside may read its element, which a guard cannot.
                _ if aggregates.iter().any(|outer: &&Expr| outer.span.contains(part.span)) => {}
                ExprKind::Aggregate(_) => aggregates.push(part),
                ExprKind::Divide { divisor, site: Some(own), .. } if *own == site => {
                    guards.push(summand(divisor).is(NotEqual, Phrase::zero()))
                }
                ExprKind::Call { function, arguments } => {
                    calls.push((Owner::Function(*function), &contract[*function].parameters, arguments))
                }
                _ => {}
            });
        }
        for (callee, parameters, arguments) in calls {
            for (parameter, argument) in
                parameters.iter().zip(arguments).filter(|(_, each)| each.site == Some(site))
            {
                guards.extend(self.within(&argument.value, &parameter.ty));
            }
            let locals = [contract.body_of(callee).map_or(&[][..], |body| &body.locals), self.locals];
            contract.visit_statements(callee, &mut |inner| match &inner.kind {
                StatementKind::Assert(check) if check.site == site => {
                    guards.extend(Phrase::transplanted(contract, &check.condition, locals, |part| {
                        let ExprKind::Local(local) = part.kind else { return None };
                        Some(self.quoted(&arguments.get(local.0)?.value))
                    }))
                }
                _ => {}
            });
        }
        guards
    }
}
