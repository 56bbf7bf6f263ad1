//! `if`, with its chain of `else if`. Each link lies inside the one before, unless the contract is then too deep:
//! there the chain becomes a `match` on the position of the first condition that holds.

use super::checker::{Checker, each};
use super::ownership::Paths;
use super::term::Term;
use super::ty::{Ty, Typed};
use crate::contract::{Arm, Block, BranchKind, Expr, ExprKind, SiteKind, Span, Statement, StatementKind};
use crate::syntax::tree::{self, Case};
use crate::value::Value;

fn arms<T>(bodies: impl IntoIterator<Item = T>) -> Vec<Arm<T>> {
    bodies.into_iter().enumerate().map(|(position, body)| Arm { variants: vec![position], body }).collect()
}

impl<'a> Checker<'a> {
    pub(super) fn conditional(
        &mut self,
        cases: &'a [Case<'a, tree::Block<'a>>],
        otherwise: Option<&'a tree::Block<'a>>,
        span: Span,
    ) -> Option<StatementKind> {
        let ((case, others), mut paths) = (cases.split_first()?, Paths::default());
        let test = case.condition.span;
        if self.flattens && !others.is_empty() {
            let subject = self.first_that_holds(cases, span);
            let blocks = each(cases.iter().map(|case| {
                self.path(&mut paths, |checker| {
                    checker.branch(BranchKind::Then, case.condition.span, &case.then)
                })
            }));
            let last =
                self.path(&mut paths, |checker| checker.otherwise(others.last()?.condition.span, otherwise));
            self.merge(paths, test);
            return Some(StatementKind::Match {
                subject: subject?,
                arms: arms(blocks?.into_iter().chain([last?])),
            });
        }
        let condition = self.condition(&case.condition);
        let then = self.path(&mut paths, |checker| checker.branch(BranchKind::Then, test, &case.then));
        let otherwise = self.path(&mut paths, |checker| {
            let Some(span) = others.first().map(|next| next.keyword.to(span)) else {
                return checker.otherwise(test, otherwise);
            };
            let kind = checker.nested(span, |checker| checker.conditional(others, otherwise, span))?;
            Some(Block { branch: None, statements: vec![Statement { kind, span }] })
        });
        self.merge(paths, test);
        Some(StatementKind::If { condition: condition?, then: then?, otherwise: otherwise? })
    }

    fn otherwise(&mut self, test: Span, block: Option<&'a tree::Block<'a>>) -> Option<Block> {
        block.map_or(Some(Block::default()), |block| self.branch(BranchKind::Else, test, block))
    }

    pub(super) fn choice(
        &mut self,
        cases: &'a [Case<'a, tree::Expr<'a>>],
        otherwise: &'a tree::Expr<'a>,
        span: Span,
    ) -> Option<Typed> {
        let (case, others) = cases.split_first()?;
        if self.flattens && !others.is_empty() {
            return self.settled(span, |checker| {
                let subject = checker.first_that_holds(cases, span);
                let values = each(
                    cases
                        .iter()
                        .map(|case| &case.then)
                        .chain([otherwise])
                        .map(|value| checker.expression(value)),
                )?;
                let first = values.first()?;
                let ty = values.iter().try_fold(first.ty.clone(), |ty, value| {
                    checker.agreeing(&ty, first.expr.span, value, "choose between")
                })?;
                let arms = arms(values.into_iter().map(|value| value.expr));
                Some(Typed::new(ExprKind::Match { subject: subject?.into(), arms }, span, ty))
            });
        }
        let (condition, then) = (self.condition(&case.condition), self.expression(&case.then));
        let otherwise = match others.first().map(|next| next.keyword.to(span)) {
            Some(span) => self.nested(span, |checker| {
                checker.choice(others, otherwise, span).and_then(|typed| checker.folded(typed))
            }),
            None => self.expression(otherwise),
        };
        let (condition, then, otherwise) = (condition?.into(), then?, otherwise?);
        let ty = self.agreeing(&then.ty, then.expr.span, &otherwise, "choose between")?;
        Some(Typed::new(
            ExprKind::If { condition, then: then.expr.into(), otherwise: otherwise.expr.into() },
            span,
            ty,
        ))
    }

    /// A variant of no enum. No condition after that one is evaluated.
    fn first_that_holds<T>(&mut self, cases: &'a [Case<'a, T>], span: Span) -> Option<Expr> {
        let conditions = each(cases.iter().map(|case| self.condition(&case.condition)))?;
        let (mut writer, mut none_yet) = (self.writer(span), Vec::<Term>::new());
        for condition in conditions {
            condition.visit(&mut |_| writer.counts_already(1));
            let fails = none_yet.last().unwrap_or(&true.into()).and(!Term(condition));
            none_yet.push(writer.name(fails));
        }
        let positions =
            Vec::from_iter((0..=cases.len()).map(|position| Term::from(Value::Variant(position))));
        let position = Term::search(&positions, 0, &|position| !none_yet[position].clone());
        self.written_out(writer, position, SiteKind::Domain, Ty::Bool).map(|position| position.expr)
    }
}
