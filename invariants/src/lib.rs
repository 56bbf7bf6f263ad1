//! The prover. It finds invariants with their refutations, and runs that hit goals.
//!
//! **No verdict trusts it**: a certificate counts once the kernel has checked it, and a trace once the interpreter
//! has replayed it.
//!
//! | Module | Job |
//! |---|---|
//! | `solver` | integer arithmetic, with refutations |
//! | `background` | what the kernel's rules add to a model: congruences, the calendar, sums over lists |
//! | `guess` | candidates for lemmas, place invariants among them |
//! | `induction` | which candidates hold, and the certificate |
//! | `runs` | counterexamples and witnesses |
//! | `nets` | both, for models that are Petri nets |
//! | `agenda`, `inquiry` | what is open, and who works on it when |
//! | `parts` | the same for each part of a large contract, as hints for the whole |
//! | `exposure` | bounds on each balance, and the runs that come nearest |
//!
//! It must never know manifests, files, or the search of states.

mod agenda;
mod background;
mod bits;
mod budget;
mod calls;
pub mod exposure;
mod guess;
mod induction;
mod inquiry;
mod net;
mod nets;
pub mod parts;
mod point;
mod problem;
mod prover;
mod random;
mod ranges;
mod runs;
#[cfg(test)]
mod simulation;
mod solver;
mod turn_view;

pub use problem::{Doubt, Hint, Onlooker, Problem};
pub use prover::{Discoveries, Prover};
