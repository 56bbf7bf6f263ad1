//! Proves that no run of a money contract can mint money, overdraw a pool or pass a ceiling, and seals the proofs
//! in a manifest that the parties sign and anyone can verify.
//!
//! ```
//! # #[cfg(feature = "prove")]
//! # fn main() -> Result<(), proof_manifest::Error> {
//! use proof_manifest::{Contract, Manifest, Options, SignatureStatus, Signers, SigningKey, diff, prove};
//!
//! let source = "
//!     contract allowance
//!     party parent
//!     unit EUR
//!     account child: EUR
//!     pool savings: EUR = 100 EUR capacity 100 EUR
//!     ceiling total: child <= 100 EUR
//!     event pay(amount: EUR[1 .. 20]) by parent {
//!       require amount <= savings
//!       move amount from savings to child
//!     }";
//! let options = Options::default();
//!
//! // The drafter proves, seals and signs.
//! let manifest = Manifest::seal(prove(&Contract::parse(source, &options)?, &options)?)?;
//! let key = SigningKey::generate("parent")?;
//! let signature = key.sign(&manifest)?;
//!
//! // A reader checks the proofs, their strength and the signatures: three questions apart.
//! let received = Manifest::verify(manifest.text(), &options)?;
//! received.meets(&options)?;
//! let signers = Signers::parse(format!("parent {}", key.public_key()?))?;
//! let signatures = signers.check(&received, None, |_party| Some(signature.clone().into_bytes()));
//! assert!(signatures.iter().all(|each| each.status == SignatureStatus::Trusted));
//!
//! // Both versions are proven, but the second promises less.
//! let raised = Contract::parse(source.replace("child <= 100", "child <= 500"), &options)?;
//! let changes = diff(received.report(), &prove(&raised, &options)?);
//! assert_eq!(changes.regressions().map(|change| &change.id).collect::<Vec<_>>(), ["ceiling-safety/total"]);
//! # Ok(())
//! # }
//! # #[cfg(not(feature = "prove"))]
//! # fn main() {}
//! ```
//!
//! Without the default feature `prove`, the library has no solver, and still verifies, signs, compares and replays.
//!
//! This crate is the library's face: its names, and the order in which the other crates are called. **No verdict
//! trusts it**, since `seal` judges all evidence. It must never know files, terminals, or the names of flags.

#![warn(missing_docs)]

// Each module uses only those above it.
mod error;

mod options;

mod contract;

mod format1;

mod report;

mod finders;

mod prove;

mod compare;

mod manifest;

mod history;

mod replay;

mod monitor;

mod record;

mod openings;

mod amendment;

mod later;

mod scrutiny;
mod sources;

mod sign;

#[cfg(any(feature = "system", not(target_family = "wasm")))]
mod system;

pub mod authoring;
pub mod export;

pub use amendment::{Proposal, chains, unrelated_chains};
pub use compare::{compare, diff};
pub use contract::Contract;
pub use error::{
    BadProfile, Blocked, Cause, CutShort, Error, ErrorKind, FalseHistory, FalseOpening, NoAmendment,
    Rejection, Remedy, Result, Unsealable,
};
pub use history::Logs;
pub use later::LaterEvidence;
pub use manifest::Manifest;
pub use monitor::{book, day, reconcile, status};
pub use openings::CheckedOpening;
pub use options::{Engine, Options, Progress, Watch};
pub use proof_manifest_diff::parties::{Figure, PartyExposure};
pub use proof_manifest_diff::{Change, ChangeKind, Diff};
pub use proof_manifest_dsl::calendar::Day;
pub use proof_manifest_dsl::contract::Span;
pub use proof_manifest_dsl::diagnostic::{Diagnostic, Severity};
pub use proof_manifest_ledger::facts::OpeningFact;
pub use proof_manifest_ledger::replay::{LineFiles, Listener, Replay, Violation};
pub use proof_manifest_monitor::book::{Book, Booking};
pub use proof_manifest_monitor::deadlines::{Deadline, DeadlineKind};
pub use proof_manifest_monitor::figure::Quantity;
pub use proof_manifest_monitor::reconcile::{Difference, Reconciliation, Worth};
pub use proof_manifest_monitor::recorder::{Decision, NewLine};
pub use proof_manifest_monitor::room::{LimitKind, Outlook, Room};
pub use proof_manifest_monitor::snapshot::{Changes as SnapshotChanges, Snapshot};
pub use proof_manifest_monitor::status::{Holding, Status};
pub use proof_manifest_readers::chain::first_manifest;
pub use proof_manifest_readers::{BadMapping, DateOrder, DecimalMark, LogFault, LogFormat, Mapping};
pub use proof_manifest_seal::exposure::{End, Exposure};
pub use proof_manifest_seal::format::{Margin, NAMESPACE as SIGNATURE_NAMESPACE, looks_like_a_manifest};
pub use proof_manifest_seal::hash::{file_sha256, sha256};
pub use proof_manifest_seal::key_time::KeyTime;
pub use proof_manifest_seal::sign::{LINE_NAMESPACE, Signature, SignatureStatus};
pub use proof_manifest_seal::verdict::{Method, Verdict};
pub use prove::{HAS_PROVER, exposure, prove};
pub use record::{NewEvent, Recorder, line_signature};
pub use replay::{as_json_lines, log_faults, replay, replay_aloud};
pub use report::{Lead, Obligation, Report, Row, StuckStep};
pub use sign::{PublicKey, RevokedKeys, Signers, SigningKey, key_time_at};
#[cfg(any(feature = "system", not(target_family = "wasm")))]
pub use system::{key_time, today};

/// How large an input may be, so that a caller need read no more of a file.
pub mod limits {
    pub use proof_manifest_dsl::source_limits::SOURCE_BYTES;
    pub use proof_manifest_seal::limits::{
        DOCUMENT_BYTES, MANIFEST_BYTES, OPENING_LOG_BYTES, SMALL_FILE_BYTES,
    };
}

/// Text as a contract holds it.
pub mod text {
    pub use proof_manifest_dsl::text::{nfc, normalise};
}
pub use sources::{Files, NoFiles, STANDARD_LIBRARY, TEMPLATES};
