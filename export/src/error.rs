//! Why something was not exported.

/// Of an export in SMT-LIB.
pub const SMT_BYTES: usize = 256 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("in SMT-LIB it is past the limit of {} MiB", SMT_BYTES >> 20)]
    TooLong,
    #[error("it has no model: {cause}")]
    NoModel { cause: String },
    #[error("no obligation about runs has an id that starts with `{prefix}`")]
    NoObligation { prefix: String },
    /// A fault in this library, since the kernel has accepted the premise.
    #[error("the premise {premise} does not apply")]
    Unusable { premise: String },
}

pub type Result<T> = std::result::Result<T, ExportError>;
