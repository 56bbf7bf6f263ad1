//! From a solution in fractions to one in integers.
//!
//! Branching on a variable can take as many steps as its range has values. So every other split is on the term
//! behind a Gomory cut, which sees at once that `2q = 2r + 1` has no solution.

use super::rational::Rational;
use super::simplex::{Terms, merged};
use super::state::{Literal, Solver};
use crate::budget::Budget;

/// A value is nudged by at most this many steps.
const MOST_NUDGED: i64 = 8;
/// A term with heavier weights than this is no use as a split.
const MOST_WEIGHT: i64 = 1 << 24;

impl Solver {
    /// A literal to assume that excludes the present values, unless they are a solution.
    pub(super) fn make_whole(&mut self, inputs: usize, budget: &Budget) -> Option<Literal> {
        if self.is_relaxed {
            return None;
        }
        let mut has_moved = false;
        for position in 0..self.variables.len() {
            let column = self.variables[position].1;
            has_moved |= !self.simplex.value(column).is_whole() && self.nudge(column, budget);
        }
        budget.tick(4 * self.variables.len());
        let columns = self.variables.iter().map(|(_, column)| *column);
        let mut fractions: Vec<usize> =
            columns.filter(|column| !self.simplex.value(*column).is_whole()).collect();
        if fractions.is_empty() {
            return has_moved.then(|| self.repair(inputs, budget)).flatten();
        }
        self.search.splits += 1;
        let is_narrow = |column: &usize| match &self.simplex.columns[*column].bounds {
            [Some(low), Some(high)] => high - low <= Rational::from(MOST_NUDGED),
            _ => false,
        };
        if fractions.iter().any(is_narrow) {
            fractions.retain(is_narrow);
        }
        let basic = fractions[self.search.splits / 2 % fractions.len()];
        let cut = (self.search.splits.is_multiple_of(2) && !is_narrow(&basic))
            .then(|| self.cut_term(basic))
            .flatten();
        let term = cut.unwrap_or_else(|| vec![(basic, Rational::ONE)]);
        budget.tick(50 + 20 * term.len());

        let value = term
            .iter()
            .fold(Rational::ZERO, |sum, (column, weight)| &sum + &(weight * &self.simplex.value(*column)));
        let above = self.at_least(term, &value.floor() + &Rational::ONE);
        // Toward zero, which keeps the search from running off to ever larger values.
        Some(if value.is_positive() { above.negated() } else { above })
    }

    /// Tries to make a basic column whole by moving another a little, without spoiling anything else.
    fn nudge(&mut self, basic: usize, budget: &Budget) -> bool {
        let (simplex, value) = (&self.simplex, self.simplex.value(basic));
        let is_harmless = |column: usize, by: &Rational| {
            let stays_right = |other: &usize| {
                let before = simplex.value(*other);
                let after = &before + &(simplex.weight(*other, column) * by);
                simplex.broken_by(*other, &after).is_none() && (after.is_whole() || !before.is_whole())
            };
            simplex.broken_by(column, &(&simplex.value(column) + by)).is_none()
                && simplex.columns[column].rows.iter().all(stays_right)
        };
        let row = simplex.columns[basic].row.iter().flatten().filter(|(_, weight)| !weight.is_whole());
        let mut moves = row.flat_map(|(column, weight)| {
            budget.tick(200);
            let exact =
                [value.floor(), &value.floor() + &Rational::ONE].map(|whole| &(&whole - &value) / weight);
            let small = (1..=MOST_NUDGED).flat_map(|steps| [steps, -steps]).map(Rational::from);
            let works = |by: &Rational| by.is_whole() && (&value + &(&weight.clone() * by)).is_whole();
            exact.into_iter().chain(small).filter(works).take(3).map(|by| (*column, by)).collect::<Vec<_>>()
        });
        let Some((column, by)) = moves.find(|(column, by)| is_harmless(*column, by)) else { return false };
        self.simplex.shift(column, &by, budget);
        true
    }

    /// The basic column less the whole part of its row, over variables. Its value is a fraction too.
    fn cut_term(&self, basic: usize) -> Option<Terms> {
        let mut term = vec![(basic, Rational::ONE)];
        for (column, weight) in self.simplex.columns[basic].row.as_ref()? {
            let whole = -&(weight + &Rational::Small(1, 2)).floor();
            match &self.simplex.columns[*column].form {
                Some(form) => term.extend(form.iter().map(|(variable, factor)| (*variable, factor * &whole))),
                None => term.push((*column, whole)),
            }
        }
        let term = merged(term);
        let first = term.first()?.1.abs();
        let ratios: Vec<Rational> = term.iter().map(|(_, weight)| weight / &first).collect();
        let scale = Rational::common_denominator(&ratios);
        let lowest: Terms =
            term.iter().zip(&ratios).map(|((column, _), ratio)| (*column, ratio * &scale)).collect();
        lowest.iter().all(|(_, weight)| weight.abs() <= Rational::from(MOST_WEIGHT)).then_some(lowest)
    }
}
