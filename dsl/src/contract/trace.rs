//! Runs, as a log records them and an analysis reports them.

use super::position::EventId;
use crate::calendar::Day;
use crate::value::Value;

/// A line's `repeat`.
pub const MOST_REPEATS: u64 = 10_000_000;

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

/// A line, with what its log says of it.
#[derive(Clone, Debug)]
pub struct LogEntry {
    /// The position of its file, where several are merged.
    pub file: usize,
    /// As an editor shows it.
    pub number: u64,
    pub line: Line,
    /// Whether the log says that the contract refuses it.
    pub expects_refusal: bool,
}

impl Line {
    /// Whether this line and the next can be one: a dated line lets time pass by itself, and equal calls repeat.
    pub fn absorbs(&self, next: &Self) -> bool {
        match (&self.call, &next.call) {
            (None, _) => true,
            (Some(own), Some(other)) => {
                (self.date, own.event, own.sender, &own.arguments)
                    == (next.date, other.event, other.sender, &other.arguments)
                    && own.repeat + other.repeat <= MOST_REPEATS
            }
            (Some(_), None) => false,
        }
    }
}

/// Adds a line, as a part of the last one where that means the same.
pub fn append(trace: &mut Trace, mut line: Line) {
    if let Some(last) = trace.pop_if(|last| last.absorbs(&line))
        && let (Some(earlier), Some(later)) = (last.call, &mut line.call)
    {
        later.repeat += earlier.repeat;
    }
    trace.push(line);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_lines_merge_only_while_they_can_be_replayed() {
        let mut trace = Trace::new();
        for repeat in [MOST_REPEATS - 1, 1, 1] {
            let call = Call { event: EventId(0), sender: 0, arguments: Vec::new(), repeat };
            append(&mut trace, Line { date: None, call: Some(call) });
        }
        assert_eq!(
            Vec::from_iter(trace.iter().flat_map(|line| &line.call).map(|call| call.repeat)),
            [MOST_REPEATS, 1]
        );
    }
}
