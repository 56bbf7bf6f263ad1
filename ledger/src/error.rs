//! Why a log was not run to its end, or gives no opening.

use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Halt, Outcome};
use proof_manifest_dsl::show;
use proof_manifest_dsl::text::listed;

/// No message names more lines than this.
const MOST_NAMED: usize = 20;

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// Line 0 stands in no log: it is an event to record, or only a date.
    #[error("{}{halt}", if *.line == 0 { String::new() } else { format!("line {}: ", .line) })]
    Halted { line: u64, halt: Halt },
    #[error(
        "line {line}: it names an id, which needs the private file that says which id is which row of the opening"
    )]
    NeedsIds { line: u64 },
    #[error("line {line}: it cites a row, and the log of an opening names each id")]
    CitesARow { line: u64 },
    #[error("line {} should be refused, but is not", some_of(.lines))]
    NotRefused { lines: Vec<u64> },
    #[error("the previous version refuses line {}, so the opening would leave that out", some_of(.lines))]
    UnnamedRefusals { lines: Vec<u64> },
    #[error("the contract refuses line {}, and the log does not mark that with `refused`", some_of(.lines))]
    Refused { lines: Vec<u64> },
    /// A fault in this library.
    #[error("{0:?} is no obligation")]
    NoObligation(Goal),
}

pub(crate) fn stop_if_halted(line: u64, outcome: &Outcome) -> Result<(), RunError> {
    if let Outcome::Halted(halt) = *outcome { Err(RunError::Halted { line, halt }) } else { Ok(()) }
}

fn some_of(lines: &[u64]) -> String {
    let more = lines
        .len()
        .checked_sub(MOST_NAMED)
        .filter(|more| *more > 0)
        .map(|more| format!("{} more", show::count(more)));
    listed(lines.iter().take(MOST_NAMED).map(ToString::to_string).chain(more))
}
