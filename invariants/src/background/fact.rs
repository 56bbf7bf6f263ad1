//! A clause, with the premise that gives it.

use proof_manifest_kernel::{Axiom, Clause, Model, Premise, Rule};

/// A clause, and the premise by which a refutation names it.
pub type Fact = (Premise, Clause);

pub(super) fn fact(model: &Model, rule: &Rule, axiom: Axiom) -> Option<Fact> {
    let clause = axiom.clause(model, rule).ok()?;
    Some((Premise::Axiom(Box::new(axiom)), clause))
}
