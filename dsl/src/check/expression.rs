//! The type of an expression. One whose parts are all constants becomes a literal.

use super::annotation::number_in;
use super::checker::{Checker, each};
use super::ty::{Dimension, Grain, Quantity, Ty, Typed, is_within_digits};
use crate::contract::{Arm, Comparison, Expr, ExprKind, Span, Type};
use crate::diagnostic::codes;
use crate::interpret::closed::NoValue;
use crate::source_limits::DIGITS;
use crate::syntax::tree::{self, Name, Operator};
use crate::value::{Number, Value};

fn number(value: Number, dimension: Dimension, span: Span) -> Typed {
    let ty = Ty::number(dimension, Grain::of(&value));
    Typed::new(ExprKind::Literal(Value::Number(value)), span, ty)
}

impl<'a> Checker<'a> {
    pub(super) fn expression(&mut self, written: &'a tree::Expr<'a>) -> Option<Typed> {
        self.nested(written.span, |checker| checker.unfolded(written).and_then(|typed| checker.folded(typed)))
    }

    pub(super) fn expression_of(&mut self, written: &'a tree::Expr<'a>, wanted: &Type) -> Option<Expr> {
        if let (tree::ExprKind::Text(text), Type::Id(_), true) =
            (&written.kind, wanted, self.frame.is_example)
        {
            return self.id_literal(text, written.span);
        }
        let found = self.expression(written)?;
        self.fit(found, wanted)
    }

    pub(super) fn condition(&mut self, written: &'a tree::Expr<'a>) -> Option<Expr> {
        self.expression_of(written, &Type::Bool)
    }

    pub(super) fn folded(&mut self, typed: Typed) -> Option<Typed> {
        use ExprKind::*;
        let is_literal = |part: &Expr| matches!(part.kind, Literal(_));
        let is_constant = match &typed.expr.kind {
            Negate(part) | Abs(part) | Not(part) | Round { value: part, .. } => is_literal(part),
            Add(parts) | Min(parts) | Max(parts) | And(parts) | Or(parts) => parts.iter().all(is_literal),
            Multiply(left, right)
            | Compare(_, left, right)
            | Implies(left, right)
            | AddMonths(left, right) => is_literal(left) && is_literal(right),
            Divide { .. } | If { .. } | Match { .. } => typed.expr.parts().into_iter().all(is_literal),
            _ => false,
        };
        if !is_constant {
            return Some(typed);
        }
        let (value, ty) = self.evaluated(&typed, 0)?;
        Some(Typed::new(Literal(value), typed.expr.span, ty))
    }

    fn evaluated(&mut self, typed: &Typed, locals: usize) -> Option<(Value, Ty)> {
        let span = typed.expr.span;
        match (self.evaluator.value(&self.contract, &typed.expr, locals), &typed.ty) {
            (Ok(Value::Number(number)), Ty::Number(quantity)) if is_within_digits(&number) => {
                let ty = Ty::Number(Quantity { grain: Grain::of(&number), ..quantity.clone() });
                Some((Value::Number(number), ty))
            }
            (Ok(Value::Number(_)), _) => self.fail(
                codes::LIMIT.at(span, format!("this constant has more than the limit of {DIGITS} digits")),
            ),
            (Ok(value), ty) => Some((value, ty.clone())),
            (Err(NoValue::Halt(halt)), _) => {
                self.fail(codes::LIMIT.at(span, format!("this constant has no value: {halt}")))
            }
            (Err(NoValue::Fault(site)), _) => {
                let error = codes::OUT_OF_RANGE.at(span, "this constant has no value: computing it faults");
                self.fail(error.label(self.contract[site].span, "here"))
            }
        }
    }

    /// The value of `what`, which has to be a constant. It may call functions that read no state.
    pub(super) fn constant(&mut self, written: &'a tree::Expr<'a>, what: &str) -> Option<(Value, Ty)> {
        let first_own = self.frame.locals.len();
        let constant = self.off_the_record(|checker| {
            let terms = checker.frame.written;
            let (typed, effects) = checker.apart(|checker| checker.expression(written));
            let terms = std::mem::replace(&mut checker.frame.written, terms) - terms;
            let typed = typed?;
            if let ExprKind::Literal(value) = typed.expr.kind {
                return Some((value, typed.ty));
            }
            if let Some(span) = effects.outside_read(first_own).or(effects.keyed_read) {
                let message =
                    format!("{what} is a constant, but {} is known only during a run", checker.quote(span));
                return checker.fail(codes::NOT_CONSTANT.at(span, message));
            }
            checker.expand(effects.size.saturating_sub(terms) + first_own, written.span)?;
            checker.evaluated(&typed, checker.frame.locals.len())
        });
        self.frame.locals.truncate(first_own);
        constant
    }

    /// What a check gives, as a literal if it reads nothing, does not fault and is short enough to write.
    pub(super) fn settled(
        &mut self,
        span: Span,
        check: impl FnOnce(&mut Self) -> Option<Typed>,
    ) -> Option<Typed> {
        let (record, first_own, written) = (self.record(), self.frame.locals.len(), self.frame.written);
        let (typed, effects) = self.apart(check);
        let typed = typed?;
        if !matches!(typed.expr.kind, ExprKind::Literal(_))
            && effects.outside_read(first_own).or(effects.keyed_read).is_none()
        {
            self.expand(effects.size.saturating_sub(self.frame.written - written) + first_own / 8, span)?;
            let constant =
                match (self.evaluator.value(&self.contract, &typed.expr, self.frame.locals.len()), &typed.ty)
                {
                    (Ok(Value::Number(number)), Ty::Number(quantity)) => {
                        is_within_digits(&number).then(|| {
                            (
                                Ty::Number(Quantity { grain: Grain::of(&number), ..quantity.clone() }),
                                Value::Number(number),
                            )
                        })
                    }
                    (value, ty) => value.ok().map(|value| (ty.clone(), value)),
                };
            if let Some((ty, value)) = constant {
                self.strike(record);
                self.frame.locals.truncate(first_own);
                self.frame.written = written;
                return Some(Typed::new(ExprKind::Literal(value), typed.expr.span, ty));
            }
        }
        self.frame.effects.absorb(effects);
        Some(typed)
    }

    fn unfolded(&mut self, written: &'a tree::Expr<'a>) -> Option<Typed> {
        use tree::ExprKind::*;
        let span = written.span;
        match &written.kind {
            Number(..) | Percent(_) | Price(_) | Date(_) | Bool(_) => self.literal(written),
            Place(place) => self.named_value(place, span),
            Parenthesised(inner) => {
                self.expression(inner).map(|inner| Typed::new(inner.expr.kind, span, inner.ty))
            }
            Negate(inner) => self.negation(inner, span),
            Not(inner) => {
                self.condition(inner).map(|inner| Typed::new(ExprKind::Not(inner.into()), span, Ty::Bool))
            }
            Chain(first, others) => match others.first()?.0 {
                Operator::And => self.connective(ExprKind::And, first, others, span),
                Operator::Or => self.connective(ExprKind::Or, first, others, span),
                Operator::Plus | Operator::Minus => self.sum(first, others, span),
                Operator::Times | Operator::Over => self.product(first, others),
            },
            Implies(premise, conclusion) => self.implication(premise, conclusion, span),
            Compare(comparison, left, right) => self.comparison(*comparison, left, right, span),
            Member { value, register, negated } => self.membership(value, register, *negated, span),
            Among { value, variants, negated } => self.among(value, variants, *negated, span),
            If { cases, otherwise } => self.choice(cases, otherwise, span),
            Rows(_) => {
                self.fail(codes::WRONG_KIND.at(span, "expected one value: rows need a key that is an enum"))
            }
            Text(_) => {
                let message =
                    "an id in quotes stands only in an example: as an argument or a key, or before `in`";
                self.fail(codes::TYPE_MISMATCH.at(span, message))
            }
            Match { subject, arms } => self.cases(subject, arms, span),
            Call { function, arguments } => self.call(function, arguments, span),
            Aggregate(aggregate) => self.aggregate(aggregate, span),
        }
    }

    fn literal(&mut self, written: &tree::Expr) -> Option<Typed> {
        use tree::ExprKind as Written;
        let span = written.span;
        Some(match &written.kind {
            Written::Number(digits, None) => {
                let value = number_in(digits);
                let dimension = if value.is_zero() { Dimension::Any } else { Dimension::Plain };
                number(value, dimension, span)
            }
            Written::Number(digits, Some(unit)) => {
                number(number_in(digits), Dimension::of(self.measure(unit, None)?), span)
            }
            Written::Price(price) => number(
                number_in(price.digits),
                Dimension::of(self.measure(&price.unit, Some(&price.per))?),
                span,
            ),
            Written::Percent(digits) => {
                let value = number_in(digits) / Number::from(100);
                let ty = Ty::Number(Quantity {
                    dimension: Dimension::Plain,
                    grain: Grain::of(&value),
                    is_percent: true,
                });
                Typed::new(ExprKind::Literal(Value::Number(value)), span, ty)
            }
            Written::Date(day) => number((*day).into(), Dimension::Date, span),
            other => Typed::new(
                ExprKind::Literal(Value::Bool(matches!(other, Written::Bool(true)))),
                span,
                Ty::Bool,
            ),
        })
    }

    fn connective(
        &mut self,
        join: fn(Vec<Expr>) -> ExprKind,
        first: &'a tree::Expr<'a>,
        others: &'a [(Operator, tree::Expr<'a>)],
        span: Span,
    ) -> Option<Typed> {
        let operands = [first].into_iter().chain(others.iter().map(|(_, operand)| operand));
        Some(Typed::new(join(each(operands.map(|operand| self.condition(operand)))?), span, Ty::Bool))
    }

    fn implication(
        &mut self,
        premise: &'a tree::Expr<'a>,
        conclusion: &'a tree::Expr<'a>,
        span: Span,
    ) -> Option<Typed> {
        let (premise, conclusion) = (self.condition(premise), self.condition(conclusion));
        Some(Typed::new(ExprKind::Implies(premise?.into(), conclusion?.into()), span, Ty::Bool))
    }

    fn comparison(
        &mut self,
        comparison: Comparison,
        left: &'a tree::Expr<'a>,
        right: &'a tree::Expr<'a>,
        span: Span,
    ) -> Option<Typed> {
        if matches!(comparison, Comparison::Equal | Comparison::NotEqual)
            && let Some((holder, other)) =
                [(right, left), (left, right)].into_iter().find(|(side, _)| self.is_holder(side.name()))
        {
            return self.holds(holder.name()?, other, comparison == Comparison::NotEqual, span);
        }
        self.compared(comparison, left, right, span).map(|(truth, _)| truth)
    }

    /// A comparison, and the type of its sides.
    pub(super) fn compared(
        &mut self,
        comparison: Comparison,
        left: &'a tree::Expr<'a>,
        right: &'a tree::Expr<'a>,
        span: Span,
    ) -> Option<(Typed, Ty)> {
        let (left, right) = (self.expression(left), self.expression(right));
        let (left, right) = (left?, right?);
        let ty = self.agreeing(&left.ty, left.expr.span, &right, "compare")?;
        if !matches!(ty, Ty::Number(_)) && !matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            let message = format!("`{}` has no order: only `==` and `!=` compare it", self.type_name(&ty));
            return self.fail(codes::TYPE_MISMATCH.at(span, message));
        }
        Some((
            Typed::new(ExprKind::Compare(comparison, left.expr.into(), right.expr.into()), span, Ty::Bool),
            ty,
        ))
    }

    /// The type that `right` shares with what stands at `left_span`.
    pub(super) fn agreeing(&mut self, left: &Ty, left_span: Span, right: &Typed, verb: &str) -> Option<Ty> {
        let shared = left.shared_with(&right.ty).filter(|ty| !matches!(ty, Ty::Record(_)));
        shared.or_else(|| {
            let (left_name, right_name) = (self.type_name(left), self.type_name(&right.ty));
            let error = codes::TYPE_MISMATCH
                .at(right.expr.span, format!("cannot {verb} `{left_name}` and `{right_name}`"));
            let error = error.label(left_span, format!("this is `{left_name}`"));
            let hint = self.conversion_hint(right, left);
            self.fail(hint.into_iter().fold(error, |error, hint| error.help(hint)))
        })
    }

    fn membership(
        &mut self,
        value: &'a tree::Expr<'a>,
        register: &Name,
        negated: bool,
        span: Span,
    ) -> Option<Typed> {
        let register = self.read_register(register)?;
        let members = self.contract[register].members;
        self.note_read(Some(members), span);
        let member = ExprKind::Member { value: self.expression_of(value, &members.ty())?.into(), register };
        let kind =
            if negated { ExprKind::Not(Expr { kind: member, span, of_enum: None }.into()) } else { member };
        Some(Typed::new(kind, span, Ty::Bool))
    }

    fn cases(
        &mut self,
        subject: &'a tree::Expr<'a>,
        arms: &'a [tree::Arm<'a, tree::Expr<'a>>],
        span: Span,
    ) -> Option<Typed> {
        let patterns = self.patterns(subject, arms, span);
        let bodies = each(arms.iter().map(|arm| self.expression(&arm.body)))?;
        let ((subject, patterns), first) = (patterns?, bodies.first()?);
        let ty = bodies.iter().try_fold(first.ty.clone(), |ty, body| {
            self.agreeing(&ty, first.expr.span, body, "choose between")
        })?;
        let arms = patterns
            .into_iter()
            .zip(bodies)
            .map(|(variants, body)| Arm { variants, body: body.expr })
            .collect();
        Some(Typed::new(ExprKind::Match { subject: subject.into(), arms }, span, ty))
    }
}
