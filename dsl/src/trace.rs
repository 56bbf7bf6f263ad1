//! Runs, as a log records them and an analysis reports them.

use crate::calendar::Day;
use crate::contract::EventId;
use crate::value::Value;

pub type Trace = Vec<Line>;

/// One line of a log. Under a term it has a date; without a call, it only lets time pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub date: Option<Day>,
    pub call: Option<Call>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub event: EventId,
    /// A position among the parties.
    pub sender: usize,
    /// One of the right kind for each parameter. The interpreter refuses those out of range or too fine.
    pub arguments: Vec<Value>,
    /// At least 1.
    pub repeat: u64,
}
