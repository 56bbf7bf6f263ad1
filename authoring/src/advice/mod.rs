//! Advice on a violation, found by trying changed copies of the contract on the prover.

mod any_state;
mod conflict;
mod dead;
mod fix;
mod guard;
mod phrase;

use proof_manifest_dsl::contract::Span;
use proof_manifest_seal::finding::Finding;
use proof_manifest_seal::verdict::Verdict;

use crate::trial::Subject;
pub use conflict::Conflict;
pub use dead::{Deadness, Obstacle};
pub use fix::Fix;

/// What would help with an obligation that is VIOLATED.
#[derive(Clone, Debug)]
pub enum Advice {
    /// A change after which the prover has proven it.
    Fix(Fix),
    /// No state can keep it.
    Conflict(Conflict),
    /// Why no run gets there.
    Dead(Deadness),
}

/// `blamed` is where its counterexample goes wrong.
pub fn advise(subject: Subject, finding: &Finding, blamed: Span) -> Option<Advice> {
    let oracle = subject.oracle_for_copies().filter(|_| finding.verdict == Verdict::Violated)?;
    if finding.is_reachability() {
        return Some(Advice::Dead(dead::why(subject, oracle, finding)));
    }
    let conflict = conflict::find(subject, oracle, finding).map(Advice::Conflict);
    conflict.or_else(|| fix::find(subject, oracle, finding, blamed).map(Advice::Fix))
}
