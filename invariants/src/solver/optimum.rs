//! How far a term can grow from a solution, without leaving the case of each clause that the solution is in.

use proof_manifest_kernel::{Inequality, Polynomial};

use super::rational::Rational;
use super::simplex::Side;
use super::state::{Reason, Solver};
use crate::budget::{Budget, Budgeted};

impl Solver {
    /// Moves the last solution to where the term is greatest, in fractions and with products as variables, and
    /// gives that value. `None` if it grows without end.
    pub fn climb(&mut self, term: &Polynomial, budget: &Budget) -> Budgeted<Option<Rational>> {
        let loose = self
            .active_clauses()
            .chain(&self.search.own_clauses)
            .filter(|clause| !clause.iter().any(|literal| self.is_true(literal)));
        let cases: Vec<_> =
            loose.filter_map(|clause| clause.iter().find(|literal| self.holds(literal)).cloned()).collect();
        budget.tick(10 * self.clauses.len());
        for literal in cases {
            if !self.is_true(&literal) {
                self.assert(literal, Reason::Decision);
            }
        }
        let rising = self.literal(&Inequality::non_negative(term.clone()));
        let direction = if rising.side == Side::Lower { Side::Upper } else { Side::Lower };
        if self.simplex.check(budget)?.is_err() || !self.simplex.push(rising.column, direction, budget)? {
            return Ok(None);
        }
        Ok(Some(self.value_with(term, |monomial| self.value_of(monomial))))
    }
}
