//! Detached OpenSSH signatures with Ed25519, and whose keys the reader trusts.

mod key;
mod signers;

pub use key::SigningKey;
pub use signers::{Signature, SignatureStatus, Signers};

/// Keeps a signature that was made for something else from counting here.
const NAMESPACE: &str = "proof-manifest-v1";
