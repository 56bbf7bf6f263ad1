//! Choices, extremes, rounding and products on integer terms, each with the clauses that define it.

use std::collections::BTreeSet;

use dashu_int::ops::{Gcd, UnsignedAbs};
use proof_manifest_kernel::{Inequality, Int, Polynomial, Var};

use crate::model::definition::{Definition, rounded};
use crate::model::formula::Formula;
use crate::model::interval::Interval;
use crate::model::months;
use crate::model::terms::Terms;
use crate::model::variable::Origin;
use proof_manifest_dsl::calendar::add_months;
use proof_manifest_dsl::contract::Rounding;

/// Past this many pairs of variables, a product is not multiplied out.
const MOST_MONOMIALS: usize = 16;
/// A factor with at most this many values gets one exact case for each.
const MOST_CASES: usize = 12;

impl Terms {
    pub fn choice(&mut self, condition: &Formula, then: &Polynomial, otherwise: &Polynomial) -> Polynomial {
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
            // Where one side is never the smaller, the result lies between them whichever is chosen.
            let side = |condition: Inequality, side: &Polynomial, other: &Polynomial| {
                let unless = Formula::Atom(condition.negated());
                let holds_anyway = |order: Formula| Formula::constant(order == Formula::TRUE);
                let excused = |order: Formula| Formula::all([unless.clone(), holds_anyway(order).negated()]);
                Formula::all([
                    Formula::any([excused(terms.at_most(other, side)), terms.at_most(result, side)]),
                    Formula::any([excused(terms.at_most(side, other)), terms.at_most(side, result)]),
                ])
            };
            Formula::all([side(condition.negated(), &otherwise, &then), side(condition, &then, &otherwise)])
        });
        chosen.times(&factor)
    }

    /// The term where the condition holds, and otherwise zero.
    pub fn only_if(&mut self, condition: &Formula, term: &Polynomial) -> Polynomial {
        // An amount and its negation share one variable, so that both legs of a move cancel.
        if term.terms().first().is_some_and(|(_, weight)| *weight < Int::ZERO) {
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
            Rounding::Down | Rounding::Floor => {
                (under_one, [positive.implies(above), negative.implies(below)])
            }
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

    /// Multiplies out, so that `(n + 1)·(n + 1)` is `n·n + 2n + 1` with the variable that `n·n` already has.
    pub fn product(&mut self, a: &Polynomial, b: &Polynomial) -> Polynomial {
        for (one, other) in [(a, b), (b, a)] {
            if let Some(number) = one.as_number() {
                return other.times(number);
            }
        }
        let result = if a.terms().len() * b.terms().len() > MOST_MONOMIALS {
            self.opaque_product(a, b)
        } else {
            let mut sum =
                (&a.times(b.constant()) + &b.times(a.constant())).plus(-(a.constant() * b.constant()));
            for (x, x_weight) in a.terms() {
                for (y, y_weight) in b.terms() {
                    sum = &sum + &self.monomial(*x, *y).times(&(x_weight * y_weight));
                }
            }
            sum
        };
        let facts = self.product_facts(a, b, &result);
        self.add(&facts, true);
        result
    }

    fn monomial(&mut self, x: Var, y: Var) -> Polynomial {
        for (flag, other) in [(x, y), (y, x)] {
            if self.variables[flag.0].bounds == Interval::between(0, 1) {
                return self.only_if(&self.is_set(&flag.into()), &other.into());
            }
        }
        self.opaque_product(&x.into(), &y.into())
    }

    fn opaque_product(&mut self, a: &Polynomial, b: &Polynomial) -> Polynomial {
        self.define(Definition::Product(a.min(b).clone(), a.max(b).clone()), |_, _| Formula::TRUE)
    }

    /// True whatever the factors are: two terms that are zero or more have such a product.
    fn product_facts(&self, a: &Polynomial, b: &Polynomial, product: &Polynomial) -> Formula {
        for (few, other) in [(a, b), (b, a)] {
            if let Some(values) = self.few_values(few, MOST_CASES) {
                return Formula::all(values.into_iter().map(|value| {
                    self.equal(few, &Polynomial::number(value.clone()))
                        .implies(self.equal(product, &other.times(&value)))
                }));
            }
        }
        let mut facts = Vec::new();
        for (a_sign, a_offset) in self.pivots(a) {
            for (b_sign, b_offset) in self.pivots(b) {
                let a_holds = self.non_negative(a.times(&a_sign).plus(a_offset.clone()));
                let b_holds = self.non_negative(b.times(&b_sign).plus(b_offset.clone()));
                let weights = [&a_sign * &b_sign, &a_sign * &b_offset, &b_sign * &a_offset];
                let both =
                    Polynomial::weighted_sum(weights.iter().zip([product, a, b])).plus(&a_offset * &b_offset);
                facts.push(Formula::all([a_holds, b_holds]).implies(self.non_negative(both)));
            }
        }
        Formula::all(facts)
    }

    /// What the term can come to, if its range is narrow or it is a choice among figures, as a table of rates is.
    fn few_values(&self, term: &Polynomial, most: usize) -> Option<BTreeSet<Int>> {
        let bounds = self.bounds(term);
        let by_choice = || {
            let [(variable, weight)] = term.terms() else { return None };
            let values: BTreeSet<Int> = match &self.variables[variable.0].origin {
                Origin::Defined(Definition::Choice { then, otherwise, .. }) => {
                    let then = self.few_values(then, most / 2)?;
                    &then | &self.few_values(otherwise, most.checked_sub(then.len())?)?
                }
                Origin::Defined(Definition::Indicator(_)) => [Int::ZERO, Int::ONE].into(),
                _ => return None,
            };
            Some(values.into_iter().map(|value| value * weight + term.constant()).collect())
        };
        (most > 1).then(by_choice).flatten().or_else(|| {
            let (low, width) = bounds.low.as_ref().zip(bounds.width()).filter(|(_, width)| *width < most)?;
            Some((0..=width).map(|offset| low + offset).collect())
        })
    }

    /// Each `(sign, offset)` stands for `sign·factor + offset`: how far the factor is from zero or a usual end.
    fn pivots(&self, factor: &Polynomial) -> Vec<(Int, Int)> {
        let Interval { low, high } = self.usual(factor);
        let mut pivots = vec![(Int::ONE, Int::ZERO), (Int::NEG_ONE, Int::ZERO)];
        pivots
            .extend(low.map(|low| (Int::ONE, -low)).into_iter().chain(high.map(|high| (Int::NEG_ONE, high))));
        pivots.sort();
        pivots.dedup();
        pivots
    }

    pub fn add_months(&mut self, day: &Polynomial, months: &Polynomial) -> Polynomial {
        if let (Some(day), Some(months)) = (day.as_number(), months.as_number()) {
            return Polynomial::number(add_months(day, months));
        }
        self.define(Definition::AddMonths { day: day.clone(), months: months.clone() }, |terms, result| {
            let Some((least, most)) = months.as_number().map(months::days_in) else { return Formula::TRUE };
            Formula::all([
                terms.at_most(&day.clone().plus(least), result),
                terms.at_most(result, &day.clone().plus(most)),
            ])
        })
    }

    /// The same operation on other operands.
    pub fn redefine<'a>(
        &mut self,
        definition: &Definition,
        replacement: &impl Fn(Var) -> Option<&'a Polynomial>,
    ) -> Polynomial {
        let new = |term: &Polynomial| term.substitute(replacement);
        match definition {
            Definition::Indicator(formula) => self.indicator(&self.substitute(formula, replacement)),
            Definition::Choice { condition, then, otherwise } => {
                self.choice(&self.non_negative(new(condition.term())), &new(then), &new(otherwise))
            }
            Definition::Max(a, b) => self.max(&new(a), &new(b)),
            Definition::Min(a, b) => self.min(&new(a), &new(b)),
            Definition::Round { mode, numerator, denominator } => {
                self.round(*mode, &new(numerator), &new(denominator))
            }
            Definition::Product(a, b) => self.product(&new(a), &new(b)),
            Definition::AddMonths { day, months } => self.add_months(&new(day), &new(months)),
        }
    }

    pub fn substitute<'a>(
        &self,
        formula: &Formula,
        replacement: &impl Fn(Var) -> Option<&'a Polynomial>,
    ) -> Formula {
        formula.map_atoms(&|atom| self.non_negative(atom.term().substitute(replacement)))
    }
}

/// A positive factor, and both terms divided by it.
pub fn without_common_factor(a: &Polynomial, b: &Polynomial) -> (Int, Polynomial, Polynomial) {
    let parts = [a.common_divisor(), b.common_divisor(), a.constant().clone(), b.constant().clone()];
    let parts = parts.iter().filter(|part| !part.is_zero()).map(UnsignedAbs::unsigned_abs);
    let factor = parts.reduce(Gcd::gcd).map_or(Int::ONE, Int::from);
    let divided = |term: &Polynomial| {
        let terms = term.terms().iter().map(|(variable, weight)| (*variable, weight / &factor));
        Polynomial::new(terms.collect(), term.constant() / &factor)
    };
    let (a, b) = (divided(a), divided(b));
    (factor, a, b)
}
