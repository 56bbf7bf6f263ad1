//! The operations that are not linear. Each is a total function, and its result gets a variable of its own.

use std::cmp::Ordering;

use dashu_int::ops::{Abs, DivRem};
use proof_manifest_kernel::{Inequality, Int, Polynomial, Var};

use crate::model::formula::Formula;
use crate::model::interval::Interval;
use crate::model::months;
use proof_manifest_dsl::calendar::add_months;
use proof_manifest_dsl::contract::Rounding;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Definition {
    /// 1 where the formula holds, and otherwise 0.
    Indicator(Formula),
    Choice {
        condition: Inequality,
        then: Polynomial,
        otherwise: Polynomial,
    },
    Max(Polynomial, Polynomial),
    Min(Polynomial, Polynomial),
    /// The denominator is always 1 or more.
    Round {
        mode: Rounding,
        numerator: Polynomial,
        denominator: Polynomial,
    },
    /// The model knows only some facts about this and the next, so it allows more than the interpreter does.
    Product(Polynomial, Polynomial),
    AddMonths {
        day: Polynomial,
        months: Polynomial,
    },
}

impl Definition {
    pub fn operands(&self) -> Vec<&Polynomial> {
        match self {
            Self::Indicator(formula) => formula.atoms().into_iter().map(Inequality::term).collect(),
            Self::Choice { condition, then, otherwise } => vec![condition.term(), then, otherwise],
            Self::Max(a, b)
            | Self::Min(a, b)
            | Self::Product(a, b)
            | Self::Round { numerator: a, denominator: b, .. }
            | Self::AddMonths { day: a, months: b } => vec![a, b],
        }
    }

    pub fn variables(&self) -> impl Iterator<Item = Var> {
        self.operands().into_iter().flat_map(Polynomial::variables)
    }

    pub fn evaluate<'a>(&self, value: &impl Fn(Var) -> &'a Int) -> Int {
        match self {
            Self::Indicator(formula) => formula.holds(value).into(),
            Self::Choice { condition, then, otherwise } => {
                if condition.holds(value) { then } else { otherwise }.evaluate(value)
            }
            Self::Max(a, b) => a.evaluate(value).max(b.evaluate(value)),
            Self::Min(a, b) => a.evaluate(value).min(b.evaluate(value)),
            Self::Round { mode, numerator, denominator } => {
                rounded(*mode, &numerator.evaluate(value), &denominator.evaluate(value).max(Int::ONE))
            }
            Self::Product(a, b) => a.evaluate(value) * b.evaluate(value),
            Self::AddMonths { day, months } => add_months(&day.evaluate(value), &months.evaluate(value)),
        }
    }

    pub(crate) fn interval(&self, of: impl Fn(&Polynomial) -> Interval) -> Interval {
        match self {
            Self::Indicator(_) => Interval::between(0, 1),
            Self::Choice { then, otherwise, .. } => of(then).either(of(otherwise)),
            Self::Max(a, b) => of(a).max(of(b)),
            Self::Min(a, b) => of(a).negated().max(of(b).negated()).negated(),
            Self::Round { mode, numerator, denominator } => {
                let Interval { low, high } = of(numerator);
                match denominator.as_number() {
                    Some(by) => {
                        let round = |end: Int| rounded(*mode, &end, by);
                        Interval { low: low.map(round), high: high.map(round) }
                    }
                    None => Interval { low, high }.either(Interval::between(0, 0)),
                }
            }
            Self::Product(a, b) => of(a).times(&of(b)),
            Self::AddMonths { day, months } => {
                let (Interval { low, high }, Some(months)) = (of(day), months.as_number()) else {
                    return Interval::default();
                };
                let (least, most) = months::days_in(months);
                Interval { low: low.map(|end| end + least), high: high.map(|end| end + most) }
            }
        }
    }
}

/// The denominator is positive.
pub(crate) fn rounded(mode: Rounding, numerator: &Int, denominator: &Int) -> Int {
    let (toward_zero, remainder) = numerator.div_rem(denominator);
    let against_half = ((&remainder).abs() * 2u8).cmp(denominator);
    let away = match mode {
        Rounding::Down | Rounding::Floor => false,
        Rounding::Up => true,
        Rounding::HalfUp => against_half != Ordering::Less,
        Rounding::HalfEven if against_half == Ordering::Equal => &toward_zero % 2i8 != 0,
        Rounding::HalfEven => against_half == Ordering::Greater,
    };
    if away { toward_zero + remainder.signum() } else { toward_zero }
}
