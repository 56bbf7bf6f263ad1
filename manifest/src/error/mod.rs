//! Everything that can go wrong, as data.

mod cause;
mod cut_short;
mod rejection;
mod remedy;

use std::fmt;

pub use cause::{BadProfile, Blocked, Cause, FalseHistory, FalseOpening, NoAmendment, Unsealable};
pub use cut_short::CutShort;
use proof_manifest_dsl::text::{Undecodable, printable};
use proof_manifest_export::ExportError;
use proof_manifest_format1 as frozen;
use proof_manifest_ledger::error::RunError;
use proof_manifest_readers::handwritten::BadYaml;
use proof_manifest_seal::error as seal;
pub use rejection::Rejection;
pub use remedy::Remedy;

/// Why a call gave no result. It displays as its cause, and [`Error::remedy`] says what the caller could do.
#[derive(Debug)]
pub struct Error(Box<Cause>, Option<usize>);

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

    fn of(cause: &Cause) -> Self {
        match cause {
            Cause::Rejected(_) => Self::Rejected,
            Cause::Blocked(_) => Self::Blocked,
            Cause::Seal(error) => match *error.cause {
                seal::Cause::Yaml(_) | seal::Cause::Claim(_) | seal::Cause::Evidence(_) => Self::Unverified,
                seal::Cause::Limit(_) => Self::Limit,
                seal::Cause::Internal(_) => Self::Internal,
            },
            Cause::Format1(error) => match error.kind {
                frozen::ErrorKind::Unverified => Self::Unverified,
                frozen::ErrorKind::Amendment => Self::Amendment,
                frozen::ErrorKind::Malformed => Self::Malformed,
                frozen::ErrorKind::Limit => Self::Limit,
                frozen::ErrorKind::Internal => Self::Internal,
            },
            Cause::CutShort { cause, .. } => Self::of(cause),
            Cause::UnknownFormat(_) | Cause::Chain(_) | Cause::Opening { .. } | Cause::Signature(_) => {
                Self::Unverified
            }
            Cause::Amendment(_)
            | Cause::Run(RunError::NotRefused { .. } | RunError::UnnamedRefusals { .. }) => Self::Amendment,
            Cause::History(FalseHistory::TwoCuts { .. } | FalseHistory::InTheOpening { .. }) => {
                Self::Malformed
            }
            Cause::History(_) | Cause::Run(RunError::Refused { .. }) => Self::Unverified,
            Cause::Log(fault) if fault.cause.is_tampering() => Self::Unverified,
            Cause::Log(fault) if fault.is_limit() => Self::Limit,
            Cause::Text(Undecodable::TooLong { .. })
            | Cause::Key(seal::BadKey::Text(Undecodable::TooLong { .. }))
            | Cause::Signers(seal::BadSigners::Text(Undecodable::TooLong { .. }))
            | Cause::RevocationList(seal::BadRevocationList::Text(Undecodable::TooLong { .. }))
            | Cause::Profile(BadProfile::Yaml(BadYaml::Brackets))
            | Cause::LongHistory
            | Cause::Run(RunError::Halted { .. })
            | Cause::Export(ExportError::TooLong | ExportError::NoModel { .. })
            | Cause::NoProver
            | Cause::Stopped
            | Cause::ExposedEntries
            | Cause::LongChain => Self::Limit,
            Cause::Run(RunError::NoObligation(_))
            | Cause::Export(ExportError::Unusable { .. })
            | Cause::NoRandomness(_) => Self::Internal,
            Cause::Text(_)
            | Cause::Profile(_)
            | Cause::NoObligation { .. }
            | Cause::Unsealable(_)
            | Cause::NoManifest
            | Cause::KeptEvidence(_)
            | Cause::Mapping(_)
            | Cause::NoDay(_)
            | Cause::BeforeTheOpening { .. }
            | Cause::NotOneEvent
            | Cause::NoJsonLines
            | Cause::Snapshot(_)
            | Cause::Log(_)
            | Cause::Run(RunError::NeedsIds { .. } | RunError::CitesARow { .. })
            | Cause::NeedsIds
            | Cause::PrivateIds(_)
            | Cause::Key(_)
            | Cause::Signers(_)
            | Cause::RevocationList(_)
            | Cause::NoTime
            | Cause::Export(ExportError::NoObligation { .. }) => Self::Malformed,
        }
    }
}

impl Error {
    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        ErrorKind::of(&self.0)
    }

    /// What went wrong, with its data.
    pub fn cause(&self) -> &Cause {
        &self.0
    }

    /// What the caller could set or supply, to get past it.
    pub fn remedy(&self) -> Option<Remedy> {
        Remedy::of(&self.0)
    }

    /// If it is about a log of several files, the position of the one.
    pub fn log(&self) -> usize {
        self.1.unwrap_or(0)
    }

    /// Unless it names one already.
    pub(crate) fn in_log(self, position: usize) -> Self {
        Self(self.0, self.1.or(Some(position)))
    }

    /// The diagnostics of a contract that breaks a static rule.
    pub fn rejection(&self) -> Option<&Rejection> {
        if let Cause::Rejected(rejection) = &*self.0 { Some(rejection) } else { None }
    }

    /// This is why `manifest` does not verify. Says so if that is because its end is lost.
    pub(crate) fn in_manifest(self, manifest: &str) -> Self {
        let is_about_the_text = !matches!(self.kind(), ErrorKind::Limit | ErrorKind::Internal);
        match CutShort::of(manifest, self.0.suspicion()).filter(|_| is_about_the_text) {
            Some(how) => Cause::CutShort { how, cause: self.0 }.into(),
            None => self,
        }
    }
}

impl<T: Into<Cause>> From<T> for Error {
    fn from(cause: T) -> Self {
        Self(Box::new(cause.into()), None)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&printable(&self.0.to_string()))
    }
}

impl std::error::Error for Error {}

/// The result of every call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;
