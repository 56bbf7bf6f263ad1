//! Why a manifest or its evidence was refused.

use std::fmt;

#[derive(Debug)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// It is not what it claims to be.
    Unverified,
    /// An amendment cannot take over the state.
    Amendment,
    /// It cannot be read.
    Malformed,
    /// A stated limit or the reader's budget was reached, which says nothing about the contract.
    Limit,
    /// A fault in this library.
    Internal,
}

impl ErrorKind {
    pub fn because(self, message: impl fmt::Display) -> Error {
        Error { kind: self, message: message.to_string() }
    }
}

impl Error {
    /// The same error, with what it concerns put first.
    pub fn within(self, context: impl fmt::Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
