//! The dimension and grain of sums and products.

use super::checker::{Checker, each};
use super::ty::{Base, Dimension, Grain, Quantity, Ty, Typed};
use crate::contract::{ExitKind, Expr, ExprKind, SiteKind, Span};
use crate::diagnostic::codes;
use crate::source_limits::UNIT_POWER;
use crate::syntax::tree::{self, Operator};
use crate::value::Number;

type Operands<'a> = &'a [(Operator, tree::Expr<'a>)];

impl<'a> Checker<'a> {
    /// A number or a date.
    pub(super) fn ordered(&mut self, written: &'a tree::Expr<'a>) -> Option<(Typed, Quantity)> {
        let typed = self.expression(written)?;
        match typed.ty.clone() {
            Ty::Number(quantity) => Some((typed, quantity)),
            other => {
                let message = format!(
                    "expected a number, but {} is `{}`",
                    self.quote(written.span),
                    self.type_name(&other)
                );
                self.fail(codes::TYPE_MISMATCH.at(written.span, message))
            }
        }
    }

    /// A number that is no date.
    pub(super) fn magnitude(&mut self, written: &'a tree::Expr<'a>) -> Option<(Typed, Quantity)> {
        let (typed, quantity) = self.ordered(written)?;
        if quantity.dimension == Dimension::Date {
            let error = codes::TYPE_MISMATCH
                .at(written.span, format!("expected a number, but {} is a date", self.quote(written.span)));
            return self.fail(error.help("subtract another date from it, to get `days`"));
        }
        Some((typed, quantity))
    }

    pub(super) fn negation(&mut self, inner: &'a tree::Expr<'a>, span: Span) -> Option<Typed> {
        let (inner, _) = self.magnitude(inner)?;
        Some(Typed::new(ExprKind::Negate(inner.expr.into()), span, inner.ty))
    }

    pub(super) fn sum(
        &mut self,
        first: &'a tree::Expr<'a>,
        others: Operands<'a>,
        span: Span,
    ) -> Option<Typed> {
        let first = self.ordered(first);
        let others = each(others.iter().map(|(operator, operand)| Some((*operator, self.ordered(operand)?))));
        let ((first, mut total), others) = (first?, others?);
        let is_literal = |term: &Typed| matches!(term.expr.kind, ExprKind::Literal(_));
        let is_constant = is_literal(&first) && others.iter().all(|(_, (term, _))| is_literal(term));
        let (mut so_far, mut terms) = (first.expr.span, vec![first.expr]);
        for (operator, (term, quantity)) in others {
            total = self.added(total, so_far, operator, &term, quantity)?;
            so_far = so_far.to(term.expr.span);
            terms.push(match operator {
                Operator::Minus => {
                    let span = term.expr.span;
                    let negated = Typed::new(ExprKind::Negate(term.expr.into()), span, term.ty);
                    // Folded alone, the `fee` of `amount - fee` would show in messages with the wrong sign.
                    if is_constant { self.folded(negated)?.expr } else { negated.expr }
                }
                _ => term.expr,
            });
        }
        Some(Typed::new(ExprKind::Add(terms), span, Ty::Number(total)))
    }

    fn added(
        &mut self,
        left: Quantity,
        left_span: Span,
        operator: Operator,
        term: &Typed,
        right: Quantity,
    ) -> Option<Quantity> {
        use Dimension::{Any, Date, Single};
        const DAYS: Dimension = Single(Base::Days);
        let grain = left.grain.common(&right.grain);
        let dimension = match (&left.dimension, operator, &right.dimension) {
            (Date, Operator::Minus, Date) => DAYS,
            (Date, _, Any | Single(Base::Days)) | (Single(Base::Days), Operator::Plus, Date) => Date,
            (Date, _, _) | (_, _, Date) => {
                let (left_name, right_name) = (self.type_name(&Ty::Number(left)), self.type_name(&term.ty));
                let message = match operator {
                    Operator::Plus => format!("cannot add `{left_name}` and `{right_name}`"),
                    _ => format!("cannot subtract `{right_name}` from `{left_name}`"),
                };
                let error = codes::TYPE_MISMATCH.at(term.expr.span, message);
                return self
                    .fail(error.help("a date moves by days, as in `now + 30 days`, or with `add_months`"));
            }
            _ => {
                let verb = if operator == Operator::Plus { "add" } else { "take the difference of" };
                let Ty::Number(total) = self.agreeing(&Ty::Number(left), left_span, term, verb)? else {
                    return None;
                };
                return Some(total);
            }
        };
        Some(Quantity { dimension, grain, is_percent: false })
    }

    pub(super) fn product(&mut self, first: &'a tree::Expr<'a>, others: Operands<'a>) -> Option<Typed> {
        // Each factor puts those before it one level deeper.
        self.reach_depth(others.len(), first.span)?;
        self.frame.depth += others.len() - 1;
        let first = self.magnitude(first);
        let factors =
            each(others.iter().map(|(operator, operand)| Some((*operator, self.magnitude(operand)?))));
        self.frame.depth -= others.len() - 1;
        factors?.into_iter().try_fold(first?.0, |left, (operator, (right, _))| {
            let product = self.multiplied(left, operator, right)?;
            self.folded(product)
        })
    }

    fn multiplied(&mut self, left: Typed, operator: Operator, right: Typed) -> Option<Typed> {
        let (Ty::Number(first), Ty::Number(second)) = (&left.ty, &right.ty) else { return None };
        let span = left.expr.span.to(right.expr.span);
        let Some(dimension) =
            first.dimension.times(&second.dimension, if operator == Operator::Over { -1 } else { 1 })
        else {
            return self.fail(
                codes::LIMIT.at(span, format!("this product has more than the limit of {UNIT_POWER} units")),
            );
        };
        let scales = |percentage: &Quantity, by: &Typed, factor: &Quantity| {
            percentage.is_percent
                && !factor.is_percent
                && (operator == Operator::Over || by.constant_number().is_some())
        };
        let is_percent = dimension == Dimension::Plain
            && (scales(first, &right, second) || operator == Operator::Times && scales(second, &left, first));
        let mut site = None;
        let grain = match (operator, right.constant_number()) {
            (Operator::Over, Some(divisor)) if divisor.is_zero() => {
                return self.fail(codes::DIVISION_BY_ZERO.at(right.expr.span, "this divisor is always zero"));
            }
            (Operator::Over, Some(divisor)) => first.grain.times(&Grain::of(&(Number::ONE / divisor))),
            (Operator::Over, None) => {
                self.exit_here(ExitKind::Quotient, span);
                site = Some(self.site(SiteKind::Division, span));
                Grain(None)
            }
            (_, factor) => {
                if factor.is_none() && left.constant_number().is_none() {
                    self.exit_here(ExitKind::Product, span);
                }
                first.grain.times(&second.grain)
            }
        };
        let (left, right): (Box<Expr>, Box<Expr>) = (left.expr.into(), right.expr.into());
        let kind = match operator {
            Operator::Over => ExprKind::Divide { dividend: left, divisor: right, site },
            _ => ExprKind::Multiply(left, right),
        };
        Some(Typed::new(kind, span, Ty::Number(Quantity { dimension, grain, is_percent })))
    }
}
