//! Inequalities and clauses over integer variables.

use crate::polynomial::{Int, Polynomial, Var};

/// `term >= 0`, in lowest terms.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Inequality(Polynomial);

impl Inequality {
    /// Divides by the coefficients' common divisor and rounds the constant down. The integer solutions stay
    /// the same: `2x - 1 >= 0` is `x - 1 >= 0`.
    pub fn non_negative(term: Polynomial) -> Self {
        let divisor = term.common_divisor();
        Self(if divisor > Int::ONE { term.divided_by(&divisor) } else { term })
    }

    pub fn at_most(left: &Polynomial, right: &Polynomial) -> Self {
        Self::non_negative(right - left)
    }

    pub fn term(&self) -> &Polynomial {
        &self.0
    }

    /// Among integers, `t >= 0` is false exactly where `-t - 1 >= 0`.
    pub fn negated(&self) -> Self {
        Self((-&self.0).plus(-1))
    }

    pub fn substitute<'a>(&self, replacement: impl Fn(Var) -> Option<&'a Polynomial>) -> Self {
        Self::non_negative(self.0.substitute(replacement))
    }

    pub fn holds<'a>(&self, value: impl Fn(Var) -> &'a Int) -> bool {
        self.0.evaluate(value) >= Int::ZERO
    }
}

/// At least one of the inequalities holds. So the empty clause is false.
pub type Clause = Vec<Inequality>;

pub fn variables_of(clause: &Clause) -> impl Iterator<Item = Var> {
    clause.iter().flat_map(|literal| literal.term().variables())
}

/// The clause is false: so is each of its inequalities.
pub fn denial(clause: &Clause) -> Vec<Clause> {
    clause.iter().map(|literal| vec![literal.negated()]).collect()
}
