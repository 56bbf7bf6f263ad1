//! The interpreter, which is the definition of the language: every analysis answers to it.
//!
//! A [`Machine`] runs one [`Line`] at a time and tells an [`Observer`] what happens. `evaluate` and `execute`
//! say what expressions and statements mean, `judge` what promises mean, and `machine` what time means.
//! `books` and `index` only keep a step's cost in proportion to what it touches.

mod admit;
mod books;
pub(crate) mod closed;
mod evaluate;
mod execute;
mod index;
mod judge;
mod machine;
mod observer;
mod outcome;
mod state;
mod time;

use std::collections::BTreeSet;

use crate::contract::Contract;
use crate::contract::trace::Line;
pub use crate::contract::trace::MOST_REPEATS;
use crate::goal::Goal;
pub use books::Totals;
pub use evaluate::round;
pub use index::{enforces_anything, is_enforced};
pub use machine::Machine;
pub use observer::{Fault, Observer, StepEnd, Turn, Write};
pub use outcome::{
    ArgumentFault, Halt, MOST_BITS, MOST_STEP_WORK, MOST_TIMED_STEPS, Misstep, Outcome, Reading, Refusal,
};
pub use state::{Cell, State};

/// The goals that a whole trace hits, the first state included. `None` if a line is refused or passes a limit.
///
/// For many traces from one state, [`Machine::trial`] is cheaper.
pub fn hits(contract: &Contract, start: &State, trace: &[Line]) -> Option<BTreeSet<Goal>> {
    Machine::new(contract, start.clone()).trial(trace).ok().flatten()
}
