//! Sharing an amount pro rata. After each round, what is left is the exact share of the later rounds, rounded down.
//! So each part is within one step of its exact share, and the parts add up to the amount.

use super::analysis::DefinitionKind as Kind;
use super::checker::Checker;
use super::scope::Meaning;
use super::term::Term;
use super::ty::{Grain, Quantity, Ty, Typed};
use crate::contract::*;
use crate::diagnostic::codes;
use crate::obligation::owners_reached;
use crate::show;
use crate::syntax::tree::{self, Name, Over, Share};
use crate::value::Number;
use crate::walk::Stored;

/// What every round needs.
struct Sharing {
    amount: Term,
    step: Number,
    binder: LocalId,
    weight: Expr,
    weight_grain: Grain,
    part: LocalId,
    site: SiteId,
    span: Span,
}

impl Sharing {
    fn statement(&self, kind: StatementKind) -> Statement {
        Statement { kind, span: self.span }
    }

    fn bind(&self, local: LocalId, value: Term) -> Statement {
        self.statement(StatementKind::Let { local, value: value.at(self.span) })
    }

    fn check(&self, none_negative: Term, total: &Term) -> Statement {
        let condition = Term::all([self.amount.at_least(0), none_negative, !total.at_most(0)]).at(self.span);
        self.statement(StatementKind::Assert(Check { condition, site: self.site }))
    }

    /// The clamp changes nothing. It shows that no part is negative without any reasoning about products.
    fn left_after(&self, left: &Term, weight_left: &Term, total: &Term) -> Term {
        let exact = match weight_left.number().zip(total.number().filter(|total| !total.is_zero())) {
            Some((weight_left, total)) => &self.amount * (weight_left / total),
            None => {
                let (dividend, divisor) = ((&self.amount * weight_left).0.into(), total.0.clone().into());
                Term::of(ExprKind::Divide { dividend, divisor, site: Some(self.site) })
            }
        };
        exact.floor_to(self.step.clone()).max(0).min(left)
    }
}

impl<'a> Checker<'a> {
    pub(super) fn share(
        &mut self,
        binder: &'a Name<'a>,
        over: &Over,
        share: &'a Share<'a>,
        body: &'a tree::Block<'a>,
    ) -> Option<StatementKind> {
        let span = share.span;
        self.is_later(span);
        let Over::Named(name) = over else {
            return self.fail(codes::WRONG_KIND.at(span, "an amount is shared among an enum or a list"));
        };
        let (over, element) = self.finite_collection(name)?;
        let (amount, step, ty) = self.shared_amount(&share.amount)?;
        let mut statements = Vec::new();
        let amount = self.named_once(Term(amount), &mut statements, span);
        let ((sharing, is_fixed, body), effects) = self.apart(|checker| {
            checker.in_scope(|checker| {
                let binder = checker.bind(binder, Kind::Local, Meaning::Value(element));
                let (weight, effects) = checker.apart(|checker| checker.magnitude(&share.weight));
                checker.frame.effects.absorb(effects);
                let is_fixed =
                    effects.outside_read(binder.0).or(effects.keyed_read).or(effects.fault).is_none();
                let (part, site) = (
                    checker.bind(&share.part, Kind::Local, Meaning::Value(ty)),
                    checker.site(SiteKind::Domain, span),
                );
                let sharing = weight.map(|(weight, quantity)| Sharing {
                    amount,
                    step,
                    binder,
                    weight: weight.expr,
                    weight_grain: quantity.grain,
                    part,
                    site,
                    span,
                });
                checker.frame.effects.size += 32;
                (sharing, is_fixed, checker.in_loop(|checker| checker.statements(body)))
            })
        });
        self.write_out(effects, self.rounds_of(over), span)?;
        let (sharing, body) = (sharing?, body?);
        match over {
            Collection::Enum(id) => {
                self.contract.written_out_in_order.insert(id);
                self.among_variants(&sharing, id, is_fixed, &body, &mut statements)
            }
            _ => self.among_elements(&sharing, over, body, &mut statements)?,
        }
        Some(Statement::sequence(statements, span).kind)
    }

    fn shared_amount(&mut self, written: &'a tree::Expr<'a>) -> Option<(Expr, Number, Ty)> {
        let (amount, quantity) = self.magnitude(written)?;
        let Some(Type::Number(numeric)) = self.type_to_show(&amount.ty) else {
            return self.fail(
                codes::TYPE_MISMATCH
                    .at(written.span, format!("`{}` has no step to share in", self.type_name(&amount.ty))),
            );
        };
        let ty = Ty::Number(Quantity { grain: Grain::of(&numeric.step), ..quantity });
        let step = numeric.step.clone();
        Some((self.fit(amount, &Type::Number(Numeric { exact: false, ..numeric }))?, step, ty))
    }

    fn named_once(&mut self, value: Term, statements: &mut Vec<Statement>, span: Span) -> Term {
        if value.number().is_some() {
            return value;
        }
        let local = self.new_local("", span);
        statements.push(Statement { kind: StatementKind::Let { local, value: value.at(span) }, span });
        Term::local(local)
    }

    /// The weights are all taken first. They are constants if they depend on the variant alone.
    fn among_variants(
        &mut self,
        sharing: &Sharing,
        id: EnumId,
        is_fixed: bool,
        body: &[Statement],
        statements: &mut Vec<Statement>,
    ) {
        let (span, mut weights) = (sharing.span, Vec::new());
        for position in 0..self.contract[id].variants.len() {
            let bindings = vec![(sharing.binder, Term::variant(id, position).at(span))];
            let weight = Expansion { bindings, check: None, value: sharing.weight.clone(), ty: None };
            let weight = Typed::new(ExprKind::Expansion(weight.into()), sharing.weight.span, Ty::Bool).expr;
            let fixed = is_fixed
                .then(|| self.evaluator.value(&self.contract, &weight, self.frame.locals.len()).ok())
                .flatten();
            weights.push(self.named_once(fixed.map_or(Term(weight), Term::from), statements, span));
        }
        let total = self.named_once(Term::sum(weights.iter().cloned()), statements, span);
        if total.number().is_none() {
            self.exit_here(ExitKind::Quotient, span);
        }
        statements.push(sharing.check(Term::all(weights.iter().map(|weight| weight.at_least(0))), &total));
        let (mut left, mut weight_left) = (sharing.amount.clone(), total.clone());
        for (position, weight) in weights.iter().enumerate() {
            weight_left = self.named_once(weight_left - weight, statements, span);
            let after = if position + 1 == weights.len() {
                0.into()
            } else {
                sharing.left_after(&left, &weight_left, &total)
            };
            let after = self.named_once(after, statements, span);
            statements.extend([
                sharing.bind(sharing.part, left - &after),
                sharing.bind(sharing.binder, Term::variant(id, position)),
            ]);
            statements.extend_from_slice(body);
            left = after;
        }
    }

    fn among_elements(
        &mut self,
        sharing: &Sharing,
        over: Collection,
        body: Vec<Statement>,
        statements: &mut Vec<Statement>,
    ) -> Option<()> {
        let (&Sharing { binder, span, .. }, Collection::List(list)) = (sharing, over) else { return None };
        self.refuse_changed_weight(&sharing.weight, &body)?;
        let Grain(Some(weight_step)) = sharing.weight_grain.common(&Grain::of(&Number::ONE)) else {
            return self.fail(
                codes::NEEDS_ROUNDING.at(sharing.weight.span, "a weight in a list needs a step: round it"),
            );
        };
        self.exit_here(ExitKind::Quotient, span);
        let weight = Term(sharing.weight.clone());
        let folded = |fold, body: Term| {
            Term::of(ExprKind::Aggregate(Aggregate { fold, binder, over, filter: None, body: body.0 }.into()))
        };
        let total = self.named_once(folded(Fold::Sum, weight.clone()), statements, span);
        statements.push(sharing.check(folded(Fold::All, weight.at_least(0)), &total));
        let carried @ [left, weight_left, rounds_left] =
            ["amount left", "weight left", "rounds left"].map(|name| self.new_local(name, span));
        let starts = [sharing.amount.clone(), total.clone(), Term::of(ExprKind::CountList(list))];
        statements.extend(carried.into_iter().zip(starts).map(|(local, start)| sharing.bind(local, start)));
        let after = sharing.left_after(&Term::local(left), &Term::local(weight_left), &total);
        let round = [
            sharing.bind(weight_left, Term::local(weight_left) - weight),
            sharing.bind(rounds_left, Term::local(rounds_left) - 1),
            sharing
                .bind(sharing.part, Term::local(left) - Term::local(rounds_left).at_most(0).choose(0, after)),
            sharing.bind(left, Term::local(left) - Term::local(sharing.part)),
        ];
        let body = round.into_iter().chain(body).collect();
        let carried = carried.into_iter().zip([sharing.step.clone(), weight_step, Number::ONE]).collect();
        statements.push(sharing.statement(StatementKind::For { binder, over, body, carried }));
        Some(())
    }

    /// A list's weights are taken again in each round, so no round may change them.
    fn refuse_changed_weight(&mut self, weight: &Expr, body: &[Statement]) -> Option<()> {
        let (contract, mut written) = (&self.contract, std::collections::BTreeSet::new());
        body.iter().for_each(|statement| {
            statement.visit(&mut |each| {
                written.extend(Stored::written_by(each));
                if let StatementKind::Do { action, .. } = each.kind {
                    for owner in owners_reached(contract, Owner::Action(action)) {
                        contract
                            .visit_statements(owner, &mut |each| written.extend(Stored::written_by(each)));
                    }
                }
            });
        });
        let name = match contract.reads_of(weight).intersection(&written).next() {
            None => return Some(()),
            Some(Stored::Place(place)) => show::entry(contract, *place, None),
            Some(Stored::Register(register)) => contract[*register].heading.name.clone(),
        };
        self.fail(
            codes::NOT_CONSTANT
                .at(weight.span, format!("this weight reads `{name}`, which the loop changes")),
        )
    }
}
