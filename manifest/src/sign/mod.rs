//! Detached OpenSSH signatures with Ed25519, and whose keys the reader trusts.

mod key;
mod signers;

pub use key::SigningKey;
pub use signers::{Signature, SignatureStatus, Signers};

/// Keeps a signature that was made for something else from counting here.
const NAMESPACE: &str = "proof-manifest-v1";

/// A key or signature without the spaces and empty lines that it gains when it is pasted into a mail.
fn tidied(pem: &str) -> String {
    pem.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
