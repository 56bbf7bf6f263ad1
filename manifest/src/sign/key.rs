//! A party's private key.

use std::fmt;

use ssh_key::private::Ed25519Keypair;
use ssh_key::{HashAlg, LineEnding, PrivateKey};

use super::{NAMESPACE, tidied};
use crate::error::{Error, ErrorKind, Result};
use crate::manifest::Manifest;
use crate::{limits, text};

/// An Ed25519 private key. It shows only its fingerprint, and is wiped when dropped.
pub struct SigningKey(PrivateKey);

fn own_fault(error: ssh_key::Error) -> Error {
    ErrorKind::Internal.because(error)
}

impl SigningKey {
    /// A new key from the operating system's randomness, with the party's name as its comment.
    pub fn generate(party: &str) -> Result<Self> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed)
            .map_err(|error| ErrorKind::Internal.because(format!("there is no randomness: {error}")))?;
        let mut key = PrivateKey::from(Ed25519Keypair::from_seed(&seed));
        key.set_comment(party);
        Ok(Self(key))
    }

    /// Reads an OpenSSH private key. `passphrase` is called only if the key has one.
    pub fn from_openssh(
        bytes: impl AsRef<[u8]>,
        passphrase: impl FnOnce() -> std::io::Result<String>,
    ) -> Result<Self> {
        let malformed = |cause: String| ErrorKind::Malformed.because(cause);
        let text = text::decode(bytes.as_ref(), limits::SMALL_FILE_BYTES)?;
        if text.starts_with("ssh-") {
            return Err(malformed("it is a public key; signing needs the private one".into()));
        }
        let mut key = PrivateKey::from_openssh(tidied(&text))
            .map_err(|error| malformed(format!("it is no OpenSSH private key ({error})")))?;
        if !key.algorithm().is_ed25519() {
            return Err(malformed(format!(
                "it is an {} key, and only Ed25519 keys sign manifests",
                key.algorithm()
            )));
        }
        if key.is_encrypted() {
            let passphrase =
                passphrase().map_err(|error| malformed(format!("it needs a passphrase: {error}")))?;
            key = key.decrypt(passphrase).map_err(|_| malformed("the passphrase is wrong".into()))?;
        }
        Ok(Self(key))
    }

    /// The private key as OpenSSH stores it, without a passphrase.
    pub fn to_openssh(&self) -> Result<impl AsRef<[u8]>> {
        self.0.to_openssh(LineEnding::LF).map_err(own_fault)
    }

    /// The public key as `ssh-ed25519 AAAA…`. With a party's name before it, that is a line of `allowed_signers`.
    pub fn public_key(&self) -> Result<String> {
        ssh_key::PublicKey::from(self.0.public_key().key_data().clone()).to_openssh().map_err(own_fault)
    }

    /// The public key's fingerprint, as `ssh-keygen -l` shows it.
    pub fn fingerprint(&self) -> String {
        self.0.fingerprint(HashAlg::Sha256).to_string()
    }

    /// The detached signature of a manifest. The same key and manifest always give the same text.
    pub fn sign(&self, manifest: &Manifest) -> Result<String> {
        let signature = self.0.sign(NAMESPACE, HashAlg::Sha512, manifest.text().as_bytes());
        signature.and_then(|signature| signature.to_pem(LineEnding::LF)).map_err(own_fault)
    }
}

impl fmt::Debug for SigningKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "SigningKey({})", self.fingerprint())
    }
}
