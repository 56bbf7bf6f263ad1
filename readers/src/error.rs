//! Why a log, or one of its lines, is not read.

use std::fmt;

/// What is wrong with a log, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogFault {
    /// The line's number as an editor shows it, or 0 if the fault is in how the log was to be read.
    pub line: u64,
    /// What is wrong, and what mends it.
    pub cause: String,
    /// Whether it is only past a stated limit.
    pub is_limit: bool,
}

impl LogFault {
    pub(crate) fn at(line: u64, cause: impl fmt::Display) -> Self {
        Self { line, cause: cause.to_string(), is_limit: false }
    }

    /// `cause` goes on from the words `line 3`.
    pub(crate) fn limit(line: u64, cause: impl fmt::Display) -> Self {
        Self { is_limit: true, ..Self::at(line, cause) }
    }
}

impl fmt::Display for LogFault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            0 => out.write_str(&self.cause),
            line if self.is_limit => write!(out, "line {line} {}", self.cause),
            line => write!(out, "line {line}: {}", self.cause),
        }
    }
}

impl std::error::Error for LogFault {}
