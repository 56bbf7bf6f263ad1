//! Detached OpenSSH signatures, and whose keys the reader trusts.

mod allowed;
mod key;
mod public;
mod revoked;
mod signers;
mod time;

pub use key::SigningKey;
pub use public::PublicKey;
pub use revoked::RevokedKeys;
pub use signers::{Signature, SignatureStatus, Signers};
pub use time::KeyTime;

/// Keeps a signature that was made for something else from counting here.
pub const NAMESPACE: &str = "proof-manifest-v1";

/// A key or signature without the spaces and empty lines that it gains when it is pasted into a mail.
fn tidied(pem: &str) -> String {
    pem.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
