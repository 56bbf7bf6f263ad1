//! The operations that no polynomial states. Each is a total function, and its result gets a variable of its own.

use std::cmp::Ordering;

use dashu_int::ops::{Abs, DivEuclid, DivRem};
use proof_manifest_kernel::{Inequality, Int, Polynomial, Var};

use crate::formula::Formula;
use proof_manifest_dsl::contract::Rounding;
use proof_manifest_kernel::calendar::{CYCLE_DAYS, CYCLE_MONTHS, first_day};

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
    /// A product that has a total over ids, which only a variable can have.
    Named(Polynomial),
    /// The first day of a month. Months count from January 1970.
    FirstDay(Polynomial),
    /// The month in which a day lies.
    MonthOf(Polynomial),
}

impl Definition {
    pub fn operands(&self) -> Vec<&Polynomial> {
        match self {
            Self::Indicator(formula) => formula.atoms().into_iter().map(Inequality::term).collect(),
            Self::Choice { condition, then, otherwise } => vec![condition.term(), then, otherwise],
            Self::Max(a, b) | Self::Min(a, b) | Self::Round { numerator: a, denominator: b, .. } => {
                vec![a, b]
            }
            Self::Named(only) | Self::FirstDay(only) | Self::MonthOf(only) => vec![only],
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
            Self::Named(term) => term.evaluate(value),
            Self::FirstDay(month) => first_day(&month.evaluate(value)),
            Self::MonthOf(day) => month_of(&day.evaluate(value)),
        }
    }
}

pub fn month_of(day: &Int) -> Int {
    // By the mean length of a month, this is at most two too late and never too early.
    let mut month: Int = (day * CYCLE_MONTHS).div_euclid(Int::from(CYCLE_DAYS)) + 1;
    while first_day(&month) > *day {
        month -= 1;
    }
    month
}

/// The denominator is positive.
pub fn rounded(mode: Rounding, numerator: &Int, denominator: &Int) -> Int {
    let (toward_zero, remainder) = numerator.div_rem(denominator);
    let against_half = ((&remainder).abs() * 2u8).cmp(denominator);
    let away = match mode {
        Rounding::Down => false,
        Rounding::Up => true,
        Rounding::Floor => remainder < Int::ZERO,
        Rounding::HalfUp => against_half != Ordering::Less,
        Rounding::HalfEven if against_half == Ordering::Equal => &toward_zero % 2i8 != 0,
        Rounding::HalfEven => against_half == Ordering::Greater,
    };
    if away { toward_zero + remainder.signum() } else { toward_zero }
}
