//! What can become of a line, and the limits at which a run halts.

use crate::calendar::Day;
use crate::contract::trace::MOST_REPEATS;
use crate::contract::{Expr, Field, SiteId, Statement};
use crate::goal::Goal;
use crate::value::Value;

/// The size of a numerator or denominator during a run: about 19,700 digits.
pub const MOST_BITS: usize = 1 << 16;

/// The timed steps and judged days between two lines.
pub const MOST_TIMED_STEPS: u64 = crate::source_limits::TIMED_STEPS;

/// The work of one step with the judging after it.
pub const MOST_STEP_WORK: u64 = 20_000_000;

/// What became of a line. With `repeat`, it is what became of the last repetition.
#[derive(Clone, Debug)]
pub enum Outcome<'c> {
    Accepted,
    Refused(Refusal<'c>),
    /// The event faulted. A fault in a timed step before it is only told to the observer.
    Faulted,
    /// The run cannot go on, and says nothing about the contract.
    Halted(Halt),
}

#[derive(Clone, Debug)]
pub enum Refusal<'c> {
    OutsideTerm,
    OutOfOrder {
        now: Day,
    },
    Sender,
    Argument {
        field: &'c Field,
        value: Value,
        fault: ArgumentFault,
    },
    Require {
        statement: &'c Statement,
        readings: Vec<Reading<'c>>,
    },
    /// The event would have ended with this promise broken.
    Enforced(Goal),
    /// No date under a term, or arguments of the wrong kind.
    Malformed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentFault {
    OutOfRange,
    FinerThanStep,
    ListTooLong,
    Pattern,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    #[error("a number has grown past the limit of {MOST_BITS} bits")]
    NumberSize,
    #[error("`repeat` is past the limit of {MOST_REPEATS}")]
    Repeats,
    #[error("more than the limit of {MOST_TIMED_STEPS} timed steps are due before this line")]
    TimedSteps,
    #[error("one step needs more than the limit of {MOST_STEP_WORK} operations")]
    StepWork,
    #[error("ids of the opening fall due on one day, and their order is known only with the private file")]
    UnknownOrder,
    #[error("the budget ran out")]
    Budget,
    #[error("a value has the wrong type, which is a fault in this tool and not in the contract")]
    IllTyped,
}

/// Why an amendment's opening step cannot be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misstep {
    Fault(SiteId),
    /// Conservation, or a promise about steps.
    Breaks(Goal),
    Halted(Halt),
}

/// A value that a refusing or faulting statement read.
#[derive(Clone, Debug)]
pub struct Reading<'c> {
    pub expression: &'c Expr,
    pub value: Value,
}
