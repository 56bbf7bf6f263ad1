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
mod state;
mod time;

use std::collections::BTreeSet;

pub use evaluate::round;
pub use index::{enforces_anything, is_enforced};
pub use machine::Machine;
pub use state::{Cell, State};

use crate::calendar::Day;
use crate::contract::{Contract, Expr, Field, PlaceId, RegisterId, SiteId, Span, Statement, TimerId};
use crate::goal::{Goal, Step};
use crate::trace::{Call, Line};
use crate::value::Value;
use books::Change;

/// The size of a numerator or denominator during a run: about 19,700 digits.
pub const MOST_BITS: usize = 1 << 16;
/// A line's `repeat`.
pub const MOST_REPEATS: u64 = 10_000_000;
/// The timed steps and judged days between two lines.
pub const MOST_TIMED_STEPS: u64 = 1_000_000;
/// The work of one step with the judging after it.
pub const MOST_STEP_WORK: u64 = 20_000_000;

/// The goals that a whole trace hits, the first state included. `None` if a line is refused or passes a limit.
///
/// For many traces from one state, [`Machine::trial`] is cheaper.
pub fn hits(contract: &Contract, start: &State, trace: &[Line]) -> Option<BTreeSet<Goal>> {
    Machine::new(contract, start.clone()).trial(trace).ok().flatten()
}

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

/// What the machine is doing.
#[derive(Clone, Copy, Debug)]
pub enum Turn<'a> {
    Event(&'a Call),
    Timed(TimerId),
    /// Judging the promises that read `now`, on a day whose timed steps have not had them judged.
    Day,
}

#[derive(Debug)]
pub struct Fault<'a> {
    pub turn: Turn<'a>,
    pub date: Option<Day>,
    pub step: Step,
    pub site: SiteId,
    /// The call in the step's own body, if the site lies in a function or action.
    pub call: Option<Span>,
    pub readings: Vec<Reading<'a>>,
}

/// A turn that took effect.
#[derive(Debug)]
pub struct StepEnd<'a> {
    pub turn: Turn<'a>,
    pub state: &'a State,
    /// The promises that it broke and the `possible` claims that it made true, each with the key to blame.
    pub newly_hit: &'a [(Goal, Option<Value>)],
    journal: &'a [Change],
}

/// One write of a step.
#[derive(Debug)]
pub enum Write<'a> {
    Entry { place: PlaceId, key: Option<&'a Value>, before: &'a Value, statement: Span },
    Member { register: RegisterId, value: &'a Value, statement: Span },
}

impl<'a> StepEnd<'a> {
    /// In the order in which they were made.
    pub fn writes(&self) -> impl Iterator<Item = Write<'a>> {
        self.journal.iter().filter_map(|change| match change {
            Change::Cell { place, key, other, statement } => {
                let before = other.as_ref().map_or_else(|| self.state.get(*place, None), |cell| &cell.value);
                Some(Write::Entry { place: *place, key: key.as_ref(), before, statement: *statement })
            }
            Change::Member { register, value, statement } => {
                Some(Write::Member { register: *register, value, statement: *statement })
            }
            _ => None,
        })
    }
}

pub trait Observer {
    /// A goal is hit. A promise is hit when it becomes broken, and not again for as long as it stays so; likewise
    /// a `possible` claim. [`Machine::standing`] lists those that stay.
    fn hit(&mut self, goal: Goal);

    /// Comes before the hits of that turn.
    fn step(&mut self, _end: &StepEnd) {}

    /// Comes before the hit of that fault.
    fn fault(&mut self, _fault: &Fault) {}

    /// Whether refusals and faults should carry their [`Reading`]s.
    fn wants_readings(&self) -> bool {
        false
    }
}

impl Observer for BTreeSet<Goal> {
    fn hit(&mut self, goal: Goal) {
        self.insert(goal);
    }
}

impl Observer for () {
    fn hit(&mut self, _: Goal) {}
}
