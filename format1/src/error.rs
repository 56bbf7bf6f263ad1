//! Why a manifest of format 1, or the log of its opening, is refused, in the words of its release.

use std::fmt;

#[derive(Debug)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Unverified,
    Amendment,
    Malformed,
    Limit,
    Internal,
}

/// What the caller could set, to get past an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsettled {
    Budget,
    Encoding,
    DecimalMark,
    DateOrder,
    IgnoredColumn,
}

impl ErrorKind {
    pub(crate) fn because(self, message: impl fmt::Display) -> Error {
        Error { kind: self, message: message.to_string() }
    }
}

impl Error {
    pub(crate) fn within(self, context: impl fmt::Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    pub fn unsettled(&self) -> Option<Unsettled> {
        let endings = [
            ("the budget ran out in its certificate", Unsettled::Budget),
            ("the budget ran out in its run", Unsettled::Budget),
            ("needs more than the budget", Unsettled::Budget),
            ("it is not UTF-8 text", Unsettled::Encoding),
            ("has either decimals or thousands", Unsettled::DecimalMark),
            ("can be read as more than one date", Unsettled::DateOrder),
            ("which that event does not take", Unsettled::IgnoredColumn),
        ];
        endings.into_iter().find(|(ending, _)| self.message.ends_with(ending)).map(|(_, setting)| setting)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

pub type Result<T, E = Error> = std::result::Result<T, E>;
