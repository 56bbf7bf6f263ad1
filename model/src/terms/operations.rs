//! Choices, extremes, rounding and months on integer terms, each with the clauses that define it.

use dashu_int::ops::{Gcd, UnsignedAbs};
use proof_manifest_dsl::contract::Rounding;
use proof_manifest_kernel::calendar::first_day;
use proof_manifest_kernel::{Int, Polynomial, Var};

use super::store::{Terms, placeholder, starts_negative};
use crate::definition::{Definition, month_of, rounded};
use crate::formula::Formula;

impl Terms {
    pub fn choice(&mut self, condition: &Formula, then: &Polynomial, otherwise: &Polynomial) -> Polynomial {
        if !self.work.handle([then, otherwise]) {
            return placeholder();
        }
        if let Some(truth) = condition.as_constant() {
            return if truth { then } else { otherwise }.clone();
        }
        let difference = then - otherwise;
        match difference.as_number() {
            Some(step) if step.is_zero() => return then.clone(),
            Some(step) => return otherwise + &self.indicator(condition).times(step),
            None => {}
        }
        let (factor, then, otherwise) = without_common_factor(then, otherwise);
        let condition = self.literal(condition);
        let definition = Definition::Choice {
            condition: condition.clone(),
            then: then.clone(),
            otherwise: otherwise.clone(),
        };
        let chosen = self.define(definition, |terms, result| {
            let condition = Formula::Atom(condition);
            Formula::all([
                condition.negated().implies(terms.equal(result, &otherwise)),
                condition.implies(terms.equal(result, &then)),
            ])
        });
        chosen.times(&factor)
    }

    /// The term where the condition holds, and otherwise zero.
    pub fn only_if(&mut self, condition: &Formula, term: &Polynomial) -> Polynomial {
        // An amount and its negation share one variable, so that both legs of a move cancel.
        if starts_negative(term) {
            return -&self.only_if(condition, &-term);
        }
        self.choice(condition, term, &Polynomial::default())
    }

    pub fn max(&mut self, a: &Polynomial, b: &Polynomial) -> Polynomial {
        self.extreme(a, b, true)
    }

    pub fn min(&mut self, a: &Polynomial, b: &Polynomial) -> Polynomial {
        self.extreme(a, b, false)
    }

    fn extreme(&mut self, a: &Polynomial, b: &Polynomial, largest: bool) -> Polynomial {
        let short_of = move |terms: &Self, x: &Polynomial, y: &Polynomial| {
            if largest { terms.at_most(x, y) } else { terms.at_most(y, x) }
        };
        for (loser, winner) in [(a, b), (b, a)] {
            if short_of(self, loser, winner) == Formula::TRUE {
                return winner.clone();
            }
        }
        let (factor, a, b) = without_common_factor(a.max(b), a.min(b));
        let definition = if largest { Definition::Max } else { Definition::Min }(a.clone(), b.clone());
        let extreme = self.define(definition, |terms, result| {
            let is_one_of_them = Formula::any([short_of(terms, result, &a), short_of(terms, result, &b)]);
            Formula::all([short_of(terms, &a, result), short_of(terms, &b, result), is_one_of_them])
        });
        extreme.times(&factor)
    }

    /// The denominator must always be 1 or more.
    pub fn round(&mut self, mode: Rounding, numerator: &Polynomial, denominator: &Polynomial) -> Polynomial {
        if !self.work.spend(0) {
            return placeholder();
        }
        let (_, numerator, denominator) = without_common_factor(numerator, denominator);
        match (numerator.as_number(), denominator.as_number()) {
            (_, Some(by)) if by.is_one() => return numerator,
            (Some(number), Some(by)) => return Polynomial::number(rounded(mode, number, by)),
            _ => {}
        }
        let definition =
            Definition::Round { mode, numerator: numerator.clone(), denominator: denominator.clone() };
        self.define(definition, |terms, quotient| {
            let remainder = &numerator - &terms.product(&denominator, quotient);
            terms.rounding(mode, &numerator, &denominator, quotient, &remainder)
        })
    }

    /// What each mode allows of `remainder = numerator - denominator·quotient`.
    fn rounding(
        &mut self,
        mode: Rounding,
        numerator: &Polynomial,
        denominator: &Polynomial,
        quotient: &Polynomial,
        remainder: &Polynomial,
    ) -> Formula {
        let (positive, negative) = (self.non_negative(numerator.clone()), self.non_negative(-numerator));
        let (above, below) = (remainder.clone(), -remainder);
        let (twice_above, twice_below) = (above.times(&2.into()), below.times(&2.into()));
        let under_one = [self.less(&above, denominator), self.less(&below, denominator)];
        let up_to_half = [self.at_most(&twice_above, denominator), self.at_most(&twice_below, denominator)];
        let (no_tie_above, no_tie_below) =
            (self.less(&twice_above, denominator), self.less(&twice_below, denominator));
        let (above, below) = (self.non_negative(above), self.non_negative(below));
        let (size, side) = match mode {
            Rounding::Floor => return Formula::all([self.less(remainder, denominator), above]),
            Rounding::Down => (under_one, [positive.implies(above), negative.implies(below)]),
            Rounding::Up => (under_one, [positive.implies(below), negative.implies(above)]),
            Rounding::HalfUp => {
                (up_to_half, [positive.implies(no_tie_above), negative.implies(no_tie_below)])
            }
            Rounding::HalfEven => {
                let half = self.round(Rounding::Down, quotient, &Polynomial::number(2));
                let even = self.equal(quotient, &half.times(&2.into()));
                (up_to_half, [Formula::any([no_tie_above, even.clone()]), Formula::any([no_tie_below, even])])
            }
        };
        Formula::all(size.into_iter().chain(side))
    }

    pub fn name(&mut self, term: Polynomial) -> Polynomial {
        self.define(Definition::Named(term.clone()), |terms, result| terms.equal(result, &term))
    }

    /// It needs no clauses, since the kernel knows the calendar.
    fn first_day(&mut self, month: Polynomial) -> Polynomial {
        match month.as_number() {
            Some(month) => Polynomial::number(first_day(month)),
            None => self.define(Definition::FirstDay(month), |_, _| Formula::TRUE),
        }
    }

    pub fn month_of(&mut self, day: &Polynomial) -> Polynomial {
        if let Some(day) = day.as_number() {
            return Polynomial::number(month_of(day));
        }
        self.define(Definition::MonthOf(day.clone()), |terms, month| {
            let [first, next] = [0, 1].map(|months| terms.first_day(month.clone().plus(months)));
            Formula::all([terms.at_most(&first, day), terms.less(day, &next)])
        })
    }

    pub fn add_months(&mut self, day: &Polynomial, months: &Polynomial) -> Polynomial {
        let month = self.month_of(day);
        let (days_in, later) = (day - &self.first_day(month.clone()), &month + months);
        let same_day = &self.first_day(later.clone()) + &days_in;
        // Every month has a 28th.
        if days_in.as_number().is_some_and(|days| *days < Int::from(28)) {
            return same_day;
        }
        let last_day = self.first_day(later.plus(1)).plus(-1);
        self.min(&same_day, &last_day)
    }

    /// The same operation on other operands.
    pub fn redefine<'a>(
        &mut self,
        definition: &Definition,
        replacement: &impl Fn(Var) -> Option<&'a Polynomial>,
    ) -> Polynomial {
        let new: Vec<Polynomial> =
            definition.operands().iter().map(|term| self.replaced(term, replacement)).collect();
        match definition {
            Definition::Indicator(formula) => self.indicator(&self.substitute(formula, replacement)),
            Definition::Choice { .. } => self.choice(&self.non_negative(new[0].clone()), &new[1], &new[2]),
            Definition::Max(..) => self.max(&new[0], &new[1]),
            Definition::Min(..) => self.min(&new[0], &new[1]),
            Definition::Round { mode, .. } => self.round(*mode, &new[0], &new[1]),
            Definition::Named(_) => new[0].clone(),
            Definition::FirstDay(_) => self.first_day(new[0].clone()),
            Definition::MonthOf(_) => self.month_of(&new[0]),
        }
    }

    pub fn substitute<'a>(
        &self,
        formula: &Formula,
        replacement: &impl Fn(Var) -> Option<&'a Polynomial>,
    ) -> Formula {
        formula.map_atoms(&|atom| self.non_negative(self.replaced(atom.term(), replacement)))
    }
}

/// A positive factor, and both terms divided by it.
pub fn without_common_factor(a: &Polynomial, b: &Polynomial) -> (Int, Polynomial, Polynomial) {
    let parts = [a.common_divisor(), b.common_divisor(), a.constant().clone(), b.constant().clone()];
    let parts = parts.iter().filter(|part| !part.is_zero()).map(UnsignedAbs::unsigned_abs);
    let factor = parts.reduce(Gcd::gcd).map_or(Int::ONE, Int::from);
    let (a, b) = (a.clone().divided_by(&factor), b.clone().divided_by(&factor));
    (factor, a, b)
}
