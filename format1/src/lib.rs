//! Verifies manifests of format 1, exactly as the release that wrote them did.
//!
//! **Trusted for format 1, and frozen.** It must never know `model/` or the provers. A manifest of format 1 is verified by writing it again byte for byte, so each sentence,
//! each constant and each clause of the model here is a part of what people have signed. That includes how the log
//! of an opening is read, since the opening pins those bytes. Nothing here finds a proof or writes a file, and only
//! `manifest/src/format1.rs` may call it.

mod document;
mod error;
mod evidence;
mod findings;
mod judge;
mod log;
mod model;
mod opening;
mod proof;
mod regressions;
mod summary;
mod text;
mod verify;
mod yaml;

pub use document::SealedOptions;
pub use error::{Error, ErrorKind, Unsettled};
pub use log::{DateOrder, DecimalMark, LogFormat};
pub use model::MODEL_VERSION;
pub use opening::Opening;
pub use proof::{Names, Proof};
pub use regressions::{Version, regressions};
pub use text::model_text;
pub use verify::{Verified, verify};
