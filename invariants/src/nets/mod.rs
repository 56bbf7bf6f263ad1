//! Decides targets of models that are Petri nets, which stay tractable at thousands of pools and events.
//!
//! `coverability` is complete for targets that only ask that pools hold enough. `reachability` tries any linear
//! condition. In each, two searches work side by side on budgets of their own, so the result does not depend on the
//! number of threads.

mod backward;
mod cases;
mod concurrency;
mod condition;
mod coverability;
mod coverage;
mod equation;
mod forward;
mod game;
mod proof;
mod pursuit;
mod reachability;
mod separators;
#[cfg(test)]
mod tests;
mod walks;

pub use coverability::{Coverability, Settlement};
pub use reachability::Reachability;
