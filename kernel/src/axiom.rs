//! Clauses that need no proof: each is true of all integers, or of the calendar. One function is one rule.

use crate::calendar::{CYCLE_DAYS, CYCLE_MONTHS, first_day, least_days_in, least_drift};
use crate::certificate::Axiom;
use crate::clause::{Clause, Inequality};
use crate::model::{Model, Rule};
use crate::polynomial::{Int, Polynomial, Var};
use crate::rejection::Flaw;

impl Axiom {
    /// What it says where the rule starts.
    pub fn clause(&self, model: &Model, rule: &Rule) -> Result<Clause, Flaw> {
        let month = |day: &Var| model.months.get(day).or(rule.months.get(day)).ok_or(Flaw::NoFirstOfAMonth);
        let terms = match self {
            Self::Multiply(factors) => multiply(factors),
            Self::Vanish(zero, other) => vanish(zero, other),
            Self::Square(term) => vec![term * term],
            Self::MonthFrom(day, known) => month_against(*day, month(day)?, known, &Int::ONE),
            Self::MonthUntil(day, known) => month_against(*day, month(day)?, known, &Int::NEG_ONE),
            Self::MonthsApart(day, other, least) => {
                months_apart([*day, *other], [month(day)?, month(other)?], least)
            }
            Self::MonthNotEarly(day) => mean_month(*day, month(day)?, 1),
            Self::MonthNotLate(day) => mean_month(*day, month(day)?, -1),
        };
        Ok(terms.into_iter().map(Inequality::non_negative).collect())
    }
}

/// The term that is zero or more exactly where this one is not.
fn negative(term: &Polynomial) -> Polynomial {
    (-term).plus(-1)
}

/// Some factor is negative, or their product is not.
fn multiply(factors: &[Polynomial]) -> Vec<Polynomial> {
    let product = factors.iter().fold(Polynomial::number(1), |product, factor| &product * factor);
    factors.iter().map(negative).chain([product]).collect()
}

/// The first term is above or below zero, or its product with any other is not negative.
fn vanish(zero: &Polynomial, other: &Polynomial) -> Vec<Polynomial> {
    vec![negative(&-zero), negative(zero), zero * other]
}

/// With a sign of 1: a month from the known one on begins no earlier than that does. With -1, the reverse.
fn month_against(day: Var, month: &Polynomial, known: &Int, sign: &Int) -> Vec<Polynomial> {
    let (months_on, days_on) = (month.clone().plus(-known), Polynomial::from(day).plus(-first_day(known)));
    vec![negative(&months_on.times(sign)), days_on.times(sign)]
}

/// Months that are at least so far apart begin at least as far apart as any two such months do.
fn months_apart(days: [Var; 2], months: [&Polynomial; 2], least: &Int) -> Vec<Polynomial> {
    let distance = &Polynomial::from(days[0]) - &days[1].into();
    vec![negative(&(months[0] - months[1]).plus(-least)), distance.plus(-least_days_in(least))]
}

/// A month begins within a few days of where it would if all months had the mean length.
fn mean_month(day: Var, month: &Polynomial, sign: i32) -> Vec<Polynomial> {
    let drift = &Polynomial::from(day).times(&CYCLE_MONTHS.into()) - &month.times(&CYCLE_DAYS.into());
    vec![drift.times(&sign.into()).plus(-least_drift(sign))]
}
