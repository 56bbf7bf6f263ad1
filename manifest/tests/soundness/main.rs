//! Tests that try to get a false verdict out of `prove`. The interpreter is the truth.
//!
//! For a longer run, which prints the share of each verdict:
//!
//! ```text
//! SEEDS=0..100000 cargo test --release -p proof-manifest --test soundness -- --nocapture
//! ```
//!
//! `random::` alone has five kinds of contract for each seed.

#![cfg(feature = "prove")]
#![cfg(test)]

mod certificates;
mod edges;
mod exports;
mod large;
mod linking;
mod mutants;
mod nets;
mod random;
mod tally;
mod truth;

use proof_manifest::{Engine, Options};

/// A fiftieth of the default. A smaller budget leaves more undecided, and excuses no false verdict.
const BUDGET: u64 = 1_000_000;

fn options(engine: Option<Engine>) -> Options {
    let mut options = Options::default();
    (options.engine, options.budget) = (engine, BUDGET);
    options
}
