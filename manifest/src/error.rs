//! Everything that can go wrong, in sentences for the person who ran it.

use std::fmt;

use proof_manifest_readers::LogFault;
use proof_manifest_seal::error as seal;

use crate::contract::Rejection;

/// Why a call gave no result.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    rejection: Option<Box<Rejection>>,
}

/// What sort of [`Error`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The contract breaks a static rule. [`Error::rejection`] has the diagnostics.
    Rejected,
    /// A verdict stands in the way of sealing, or of accepting a manifest.
    Blocked,
    /// A manifest, chain or signature is not what it claims to be.
    Unverified,
    /// An amendment has a regression that nobody accepted, or cannot take over the state.
    Amendment,
    /// An input cannot be read.
    Malformed,
    /// A stated limit or the caller's budget was reached. That says nothing about the contract.
    Limit,
    /// A fault in this library.
    Internal,
}

impl ErrorKind {
    /// Whether the error says something about the contract or manifest. Otherwise the work could not be done.
    pub fn is_finding(self) -> bool {
        matches!(self, Self::Rejected | Self::Blocked | Self::Unverified | Self::Amendment)
    }

    pub(crate) fn because(self, message: impl fmt::Display) -> Error {
        Error { kind: self, message: message.to_string(), rejection: None }
    }
}

impl Error {
    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The diagnostics of a contract that breaks a static rule.
    pub fn rejection(&self) -> Option<&Rejection> {
        self.rejection.as_deref()
    }
}

impl From<Rejection> for Error {
    fn from(rejection: Rejection) -> Self {
        Self {
            kind: ErrorKind::Rejected,
            message: rejection.to_string(),
            rejection: Some(Box::new(rejection)),
        }
    }
}

#[doc(hidden)]
impl From<seal::Error> for Error {
    fn from(error: seal::Error) -> Self {
        let kind = match error.kind {
            seal::ErrorKind::Unverified => ErrorKind::Unverified,
            seal::ErrorKind::Amendment => ErrorKind::Amendment,
            seal::ErrorKind::Malformed => ErrorKind::Malformed,
            seal::ErrorKind::Limit => ErrorKind::Limit,
            seal::ErrorKind::Internal => ErrorKind::Internal,
        };
        kind.because(error.message)
    }
}

impl From<LogFault> for Error {
    fn from(fault: LogFault) -> Self {
        if fault.is_limit { ErrorKind::Limit } else { ErrorKind::Malformed }.because(fault)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&crate::text::printable(&self.message))
    }
}

impl std::error::Error for Error {}

/// The result of every call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;
