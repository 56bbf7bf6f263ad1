//! The variables and facts that have been made so far.

use proof_manifest_kernel::{Clause, Int, Polynomial, Var};
use rustc_hash::FxHashMap;

use crate::definition::Definition;
use crate::variable::Variable;
use crate::work::Work;

#[derive(Clone, Debug)]
pub struct Fact {
    pub clause: Clause,
    /// A definition only says what a new variable means, so it rules out no run.
    pub is_definition: bool,
}

#[derive(Default)]
pub struct Terms {
    pub variables: Vec<Variable>,
    /// In the order in which the step learns them.
    pub facts: Vec<Fact>,
    /// The step's own variables that the facts may speak of.
    pub live: Vec<Var>,
    pub(super) defined: FxHashMap<Definition, Var>,
    pub work: Work,
}

/// Of a term and its negation, this holds of exactly one, so the two can share a variable.
pub fn starts_negative(term: &Polynomial) -> bool {
    term.monomials().next().is_some_and(|(_, weight)| *weight < Int::ZERO)
}

/// Stands for a term once the work has run out. It is not zero, since it may become a denominator.
pub fn placeholder() -> Polynomial {
    Polynomial::number(1)
}
