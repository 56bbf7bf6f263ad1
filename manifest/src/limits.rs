//! How large a stranger's file may be. Each limit is far above real use, and `docs/limits.md` lists them.

pub use proof_manifest_seal::limits::*;

/// Of a profile, a key, a signature or a list of signers.
pub const SMALL_FILE_BYTES: usize = 1 << 20;
/// Of a log that an amendment opens from. `replay` takes a log of any length.
pub const OPENING_LOG_BYTES: usize = 512 << 20;
/// Of an export in SMT-LIB.
pub const SMT_BYTES: usize = 256 << 20;
