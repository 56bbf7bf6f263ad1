//! State variables that move only in whole steps of some size, as a sum of fixed fees does.
//!
//! No inequality can say that. Where fees come in steps of 40, it turns `fees > 920` into `fees >= 960`.

use std::collections::BTreeMap;

use dashu_int::ops::{Gcd, RemEuclid};

use crate::clause::{Clause, Inequality};
use crate::meter::{Meter, cost_of_residue};
use crate::model::Model;
use crate::polynomial::{Int, Polynomial, Var};
use crate::rejection::{Flaw, Part, Unproven};

/// For some state variables, a number that divides the distance from the first value. Zero if it never moves.
pub type Moduli = BTreeMap<Var, Int>;

/// Zero counts as a multiple of every number.
pub fn common_divisor(a: Int, b: Int) -> Int {
    if a.is_zero() && b.is_zero() { a } else { a.gcd(b).into() }
}

fn divides(modulus: &Int, number: &Int) -> bool {
    if modulus.is_zero() { number.is_zero() } else { (number % modulus).is_zero() }
}

/// A modulus and a value, such that the term always differs from the value by a multiple of the modulus.
pub fn residue(model: &Model, moduli: &Moduli, term: &Polynomial) -> (Int, Int) {
    let (mut modulus, mut value) = (Int::ZERO, term.constant().clone());
    for (monomial, weight) in term.monomials() {
        let own = if let [variable] = monomial {
            moduli.get(variable).zip(model.start.get(variable.0))
        } else {
            None
        };
        modulus = common_divisor(modulus, own.map_or(weight.clone(), |(step, _)| weight * step));
        value += own.map_or(Int::ZERO, |(_, first)| weight * first);
    }
    (modulus, value)
}

/// The term is negative, or it is at least the first value from zero up that it can take.
pub fn congruent(model: &Model, moduli: &Moduli, term: &Polynomial) -> Clause {
    let (modulus, value) = residue(model, moduli, term);
    let gap = if modulus.is_zero() { Int::ZERO } else { value.rem_euclid(modulus).into() };
    vec![Inequality::non_negative(term.clone()).negated(), Inequality::non_negative(term.clone().plus(-gap))]
}

/// Each modulus holds in every start, and divides whatever a rule adds where all of them held before.
pub(crate) fn are_kept(model: &Model, moduli: &Moduli, work: &mut Meter) -> Result<(), Unproven> {
    let rejected = |variable: &Var, flaw| Err(Unproven { part: Part::Modulus(variable.0), flaw });
    if let Some(variable) = moduli.keys().find(|variable| !model.is_state(**variable)) {
        return rejected(variable, Flaw::VariableOutOfScope);
    }
    for (variable, first) in model.other_starts.iter().flatten() {
        if moduli.get(variable).is_some_and(|own| !divides(own, &(first - &model.start[variable.0]))) {
            return rejected(variable, Flaw::FalseAtTheStart);
        }
    }
    for (variable, change) in model.rules.iter().flat_map(|rule| &rule.changes) {
        let Some(own) = moduli.get(variable) else { continue };
        work.spend(cost_of_residue(model, moduli, change), Flaw::OutOfWork)
            .or_else(|flaw| rejected(variable, flaw))?;
        let (modulus, value) = residue(model, moduli, change);
        if !divides(own, &modulus) || !divides(own, &value) {
            return rejected(variable, Flaw::ChangeIsNoMultiple);
        }
    }
    Ok(())
}
