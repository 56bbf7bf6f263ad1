//! Detached OpenSSH signatures, and whose keys the reader trusts.

mod allowed;
mod key;
mod lines;
mod pasted;
mod public;
mod revoked;
mod signers;

pub use key::SecretKey;
pub use lines::{LINE_NAMESPACE, LineSigners, on_one_line};
pub use public::SshPublicKey;
pub use revoked::RevocationList;
pub use signers::{AllowedSigners, Signature, SignatureStatus};
