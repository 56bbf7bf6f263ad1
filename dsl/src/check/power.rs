//! Whole powers and annuities. An exponent that is not constant chooses among the values that it can have.

use super::checker::Checker;
use super::scope::{Bounds, Meaning};
use super::term::{Term, Writer};
use super::ty::{Dimension, Grain, Quantity, Ty, Typed, bits_of};
use crate::contract::{Expr, ExprKind, Measure, SiteKind, Span, Type};
use crate::diagnostic::codes;
use crate::interpret::MOST_BITS;
use crate::show;
use crate::source_limits::PERIODS;
use crate::syntax::tree;
use crate::value::{Number, Value};

/// An exponent, and the values that it can have.
struct Exponent {
    value: Expr,
    low: i64,
    high: i64,
}

impl Exponent {
    /// For each of its values there is one of `choices`.
    fn select(&self, writer: &mut Writer, count: &Term, choices: &[Term]) -> Term {
        writer.require(count.at_least(self.low).and(count.at_most(self.high)));
        Term::search(choices, 0, &|position| count.at_most(self.low + position as i64))
    }

    fn powers(&self, writer: &mut Writer, base: &Term) -> Vec<Term> {
        let nearest = 0.clamp(self.low, self.high).unsigned_abs();
        let mut sizes = vec![power(writer, base, nearest)];
        for _ in nearest..self.low.unsigned_abs().max(self.high.unsigned_abs()) {
            let next = writer.times(&sizes[sizes.len() - 1], base);
            sizes.push(writer.name(next));
        }
        let each = (self.low..=self.high).map(|exponent| {
            let size = &sizes[(exponent.unsigned_abs() - nearest) as usize];
            if exponent < 0 { writer.over(&1.into(), size) } else { size.clone() }
        });
        each.collect()
    }
}

fn power(writer: &mut Writer, base: &Term, exponent: u64) -> Term {
    if exponent <= 1 {
        return if exponent == 0 { 1.into() } else { base.clone() };
    }
    let half = power(writer, base, exponent / 2);
    let square = writer.times(&half, &half);
    let whole = if exponent.is_multiple_of(2) { square } else { writer.times(&square, base) };
    writer.name(whole)
}

impl<'a> Checker<'a> {
    /// A number without a unit.
    pub(super) fn plain(&mut self, written: &'a tree::Expr<'a>) -> Option<(Expr, Grain)> {
        let (value, quantity) = self.magnitude(written)?;
        if quantity.dimension.shared_with(&Dimension::Plain).is_none() {
            return self.mismatch(&value, &Ty::of(&self.numeric(Measure::Int)));
        }
        Some((value.expr, quantity.grain))
    }

    /// What the declared ranges say of a number. It decides only how far a power is written out.
    pub(super) fn bounds(&self, value: &Expr) -> Bounds {
        let of_type = |ty: &Type| match ty {
            Type::Number(numeric) => (numeric.low.clone(), numeric.high.clone()),
            _ => (None, None),
        };
        let ends =
            |parts: &[Expr]| -> (Vec<_>, Vec<_>) { parts.iter().map(|part| self.bounds(part)).unzip() };
        let known =
            |ends: Vec<Option<Number>>| ends.into_iter().collect::<Option<Vec<_>>>().into_iter().flatten();
        match &value.kind {
            ExprKind::Literal(Value::Number(number)) => (Some(number.clone()), Some(number.clone())),
            ExprKind::Local(local) => self.frame.bounds.get(local).cloned().unwrap_or_default(),
            ExprKind::Read(entry) => of_type(&self.contract[entry.place].ty),
            ExprKind::Call { function, .. } => of_type(&self.contract[*function].result_type),
            ExprKind::Field(local, field) => {
                let record = self
                    .frame
                    .bindings
                    .get(&*self.frame.locals[local.0].name)
                    .map(|binding| &binding.meaning);
                let Some(Meaning::Value(Ty::Record(record))) = record else { return (None, None) };
                of_type(&self.contract[*record].fields[*field].ty)
            }
            ExprKind::Negate(inner) => {
                let (low, high) = self.bounds(inner);
                (high.map(|high| -high), low.map(|low| -low))
            }
            ExprKind::Add(parts) => {
                let (lows, highs) = ends(parts);
                (known(lows).reduce(|sum, low| sum + low), known(highs).reduce(|sum, high| sum + high))
            }
            ExprKind::Min(parts) => {
                let (lows, highs) = ends(parts);
                (known(lows).min(), highs.into_iter().flatten().min())
            }
            ExprKind::Max(parts) => {
                let (lows, highs) = ends(parts);
                (lows.into_iter().flatten().max(), known(highs).max())
            }
            _ => (None, None),
        }
    }

    /// Without a lower end of its own, it starts at 0.
    fn exponent(&mut self, written: &'a tree::Expr<'a>, base: Option<&Expr>) -> Option<Exponent> {
        let value = self.expression_of(written, &self.numeric(Measure::Int))?;
        let (low, high) = self.bounds(&value);
        let small =
            |end: Number| i64::try_from(end.floor()).ok().filter(|end| end.unsigned_abs() <= PERIODS as u64);
        let Some((low, high)) = low.map_or(Some(0), small).zip(high.and_then(small)) else {
            let message = format!("an exponent needs a range within the limit of {}", show::count(PERIODS));
            let help = "give its parameter or variable one, such as `int[0 .. 30]`, or write `min(…, 30)`";
            return self.fail(codes::LIMIT.at(written.span, message).help(help));
        };
        if let ExprKind::Literal(Value::Number(base)) = &base?.kind
            && (bits_of(base) + 1) * low.abs().max(high.abs()) as usize > MOST_BITS
        {
            return self.fail(
                codes::LIMIT.at(written.span, format!("this power grows past the limit of {MOST_BITS} bits")),
            );
        }
        Some(Exponent { value, low: low.min(high), high })
    }

    pub(super) fn power(
        &mut self,
        base: &'a tree::Expr<'a>,
        exponent: &'a tree::Expr<'a>,
        span: Span,
    ) -> Option<Typed> {
        let base = self.plain(base);
        let exponent = self.exponent(exponent, base.as_ref().map(|(base, _)| base));
        let ((base, grain), exponent, mut writer) = (base?, exponent?, self.writer(span));
        let (base, count) = (writer.argument(base), writer.argument(exponent.value.clone()));
        let powers = exponent.powers(&mut writer, &base);
        let value = exponent.select(&mut writer, &count, &powers);
        let whole = Grain(Some(Number::ONE));
        let grain = (0..exponent.high).fold(whole.clone(), |power, _| power.times(&grain.common(&whole)));
        let grain = if exponent.low < 0 { Grain(None) } else { grain };
        self.written_out(writer, value, SiteKind::Domain, Ty::number(Dimension::Plain, grain))
    }

    /// The level payment at the end of each period that repays the amount with its interest.
    pub(super) fn annuity(
        &mut self,
        amount: &'a tree::Expr<'a>,
        rate: &'a tree::Expr<'a>,
        periods: &'a tree::Expr<'a>,
        span: Span,
    ) -> Option<Typed> {
        let (amount, rate) = (self.magnitude(amount), self.plain(rate).map(|(rate, _)| rate));
        let periods = self.exponent(periods, rate.as_ref())?;
        let periods = Exponent { low: periods.low.max(1), high: periods.high.max(1), ..periods };
        let ((amount, quantity), mut writer) = (amount?, self.writer(span));
        let (amount, rate, count) =
            (writer.argument(amount.expr), writer.argument(rate?), writer.argument(periods.value.clone()));
        writer.require(!rate.at_most(-1));
        let (powers, is_free) =
            (periods.powers(&mut writer, &(&rate + 1)), rate.at_least(0).and(rate.at_most(0)));
        let payment = |writer: &mut Writer, growth: &Term, count: &Term| {
            let (grown, even) = (writer.times(&rate, growth), writer.over(&amount, count));
            if is_free.truth() == Some(true) {
                return even;
            }
            let factor = writer.over(&grown, &(growth - 1));
            is_free.choose(even, writer.times(&amount, &factor))
        };
        let value = if rate.number().is_some() {
            let payments = Vec::from_iter(
                (periods.low..)
                    .zip(&powers)
                    .map(|(count, growth)| payment(&mut writer, growth, &count.into())),
            );
            periods.select(&mut writer, &count, &payments)
        } else {
            let growth = periods.select(&mut writer, &count, &powers);
            let growth = writer.name(growth);
            payment(&mut writer, &growth, &count)
        };
        self.written_out(
            writer,
            value,
            SiteKind::Domain,
            Ty::Number(Quantity { grain: Grain(None), ..quantity }),
        )
    }
}
