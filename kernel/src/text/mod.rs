//! The spelling of models and certificates, which `docs/certificates.md` defines.

mod read;
mod write;

pub use read::{MAX_DEGREE, MAX_DIGITS, Misspelt, read};
pub use write::write;
