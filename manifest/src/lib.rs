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
//! It reads no files and prints nothing.

#![warn(missing_docs)]

#[cfg(feature = "prove")]
mod advice;
mod amendment;
mod contract;
mod diff;
mod error;
mod explanation;
mod export;
mod exposure;
mod facts;
mod format1;
mod later;
mod lint;
mod manifest;
mod openings;
mod options;
#[cfg(feature = "prove")]
mod prove;
mod replay;
mod report;
mod reuse;
mod scrutiny;
mod settings;
mod sign;
mod story;
mod summary;
mod truncation;

#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod text;

use proof_manifest_seal::{opening, verdict};

pub use contract::{Contract, Rejection};
pub use diff::{Change, ChangeKind, Diff, compare, diff};
pub use error::{Error, ErrorKind, Result};
pub use exposure::{End, Exposure};
pub use later::LaterEvidence;
pub use manifest::Manifest;
pub use openings::{CheckedOpening, OpeningFact};
pub use options::{Engine, Options};
pub use proof_manifest_readers::{DateOrder, DecimalMark, LogFault, LogFormat};
pub use proof_manifest_seal::verdict::{Method, Verdict};
#[cfg(feature = "prove")]
pub use prove::{exposure, prove};
pub use replay::{Replay, Violation, log_faults, replay};
pub use report::{Obligation, Report, Row};
pub use sign::{
    KeyTime, NAMESPACE as SIGNATURE_NAMESPACE, PublicKey, RevokedKeys, Signature, SignatureStatus, Signers,
    SigningKey,
};

/// What only the command line needs. No part of the stable interface.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "prove")]
    pub use crate::advice::advise;
    pub use crate::amendment::chains;
    pub use crate::contract::format;
    pub use crate::explanation::{Explanation, Fix, explain, in_plain_words};
    pub use crate::export::{exposure_model, horn_clauses, models, proof_steps};
    pub use crate::facts::facts;
    pub use crate::lint::{LINTS, lints};
    pub use crate::manifest::looks_like_a_manifest;
    pub use crate::openings::log_sha256;
    pub use crate::replay::{narrate, narrate_trace};
    pub use crate::reuse::{evidence_key, evidence_of, judge_again};
    pub use crate::story::{Breach, Delta, Happening};
}
