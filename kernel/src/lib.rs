//! Checks that no run of a [`Model`] hits a target, given a [`Certificate`].
//!
//! Whatever found the certificate is not trusted. The kernel works out from the model which refutations are
//! owed, and checks each in exact integer arithmetic. Read the modules in this order:
//!
//! 1. `polynomial`, `clause`: terms, inequalities and clauses.
//! 2. `model`: the state machine, and what a run of it is.
//! 3. `certificate`: the shape of a proof.
//! 4. `premise`: what a refutation may assume, with the rules in `axiom`, `calendar`, `congruence` and `sum`.
//! 5. `refutation`: the check of one refutation.
//! 6. `induction`: which refutations are owed, and [`check`].
//!
//! `meter` only stops a check that costs too much.
//! `text` only spells a model or a certificate: a certificate that it misreads is just a wrong certificate.
//!
//! **Trusted.** It must never know floats, solvers, or any other crate of `proof-manifest`.

mod axiom;
pub mod calendar;
mod certificate;
mod clause;
pub mod congruence;
mod induction;
mod meter;
mod model;
mod polynomial;
mod premise;
mod refutation;
mod rejection;
mod sum;
pub mod text;

pub use certificate::{Axiom, Certificate, Each, Lemma, Node, Premise, Refutation, Truth};
pub use clause::{Clause, Inequality, denial, variables_of};
pub use induction::{Checked, Support, Writers, check, check_within};
pub use meter::{Starts, expansion, size_of};
pub use model::{Entry, Hit, List, ListPart, Loop, Model, ReceivedId, Rule, Target, Total};
pub use polynomial::{Int, Monomial, Polynomial, Var};
pub use premise::{for_received_id, for_the_rest};
pub use rejection::{Flaw, Part, Unproven};
pub use sum::summed;
