//! Why a manifest, its evidence or a signature was refused. Each cause holds its data.

mod chain;
mod signature;
mod unverified;
mod value;

use std::fmt;

pub use chain::BrokenChain;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::Halt;
use proof_manifest_dsl::text::excerpt;
pub use signature::{BadKey, BadRevocationList, BadSignature, BadSigners, BadSignersLine, Distrust};
pub use unverified::{BadEvidence, BadYaml, FalseClaim, Field, Quoted};
pub use value::{BadOpening, BadPrivateIds, Misread};

use crate::limits::{CERTIFICATE_BYTES, MANIFEST_BYTES, MANIFEST_LINES};

#[derive(Debug)]
pub struct Error {
    pub cause: Box<Cause>,
    /// The piece of evidence that it concerns.
    pub within: Option<Within>,
}

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub enum Cause {
    Yaml(#[from] BadYaml),
    Claim(#[from] FalseClaim),
    Evidence(#[from] BadEvidence),
    /// That says nothing about the contract.
    Limit(#[from] PastLimit),
    Internal(#[from] OwnFault),
}

#[derive(Debug)]
pub enum Within {
    Exposure,
    /// That of the obligations with these ids.
    Witness(Vec<String>),
}

#[derive(Debug, thiserror::Error)]
pub enum PastLimit {
    #[error("the manifest would be past the limit of {MANIFEST_BYTES} bytes")]
    ManifestBytes,
    #[error("it is past the limit of {MANIFEST_LINES} lines")]
    ManifestLines,
    #[error("its certificates are past the limit of {CERTIFICATE_BYTES} bytes")]
    CertificateBytes,
    #[error("the budget ran out in its certificate")]
    CertificateBudget,
    #[error("the budget ran out in its run")]
    RunBudget,
    #[error("the search for {id} needs more than the budget")]
    SearchBudget { id: String },
    #[error(transparent)]
    Halted(Halt),
}

impl PastLimit {
    /// Whether a larger budget gets further.
    pub fn is_budget(&self) -> bool {
        matches!(self, Self::CertificateBudget | Self::RunBudget | Self::SearchBudget { .. })
    }
}

/// A fault in this library.
#[derive(Debug, thiserror::Error)]
pub enum OwnFault {
    #[error("a second certificate was offered")]
    SecondCertificate,
    #[error("a run hits {0:?}, which a proof rules out")]
    Contradiction(Goal),
    #[error("{extreme} is finer than its step")]
    FinerThanStep { extreme: String },
    #[error("a run gets past the proven bound on {extreme}")]
    PastBound { extreme: String },
    #[error(transparent)]
    Unwritable(serde_yaml::Error),
}

impl Error {
    pub fn within(self, within: Within) -> Self {
        Self { within: Some(within), ..self }
    }
}

impl<T: Into<Cause>> From<T> for Error {
    fn from(cause: T) -> Self {
        Self { cause: Box::new(cause.into()), within: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.within {
            None => self.cause.fmt(out),
            Some(Within::Exposure) => write!(out, "in exposure: {}", self.cause),
            Some(Within::Witness(ids)) => {
                write!(out, "the witness of {}: {}", excerpt(&ids.join(", ")), self.cause)
            }
        }
    }
}

impl std::error::Error for Error {}

pub type Result<T, E = Error> = std::result::Result<T, E>;
