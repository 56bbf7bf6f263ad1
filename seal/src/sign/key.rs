//! A party's private key.

use proof_manifest_dsl::text::decode;
use ssh_key::private::Ed25519Keypair;
use ssh_key::{HashAlg, LineEnding, PrivateKey};

use super::pasted::tidied;
use crate::error::BadKey;
use crate::format::NAMESPACE;
use crate::limits::SMALL_FILE_BYTES;

/// An Ed25519 private key, which is wiped when dropped.
pub struct SecretKey(PrivateKey);

impl SecretKey {
    pub fn from_seed(comment: &str, seed: &[u8; 32]) -> Self {
        let mut key = PrivateKey::from(Ed25519Keypair::from_seed(seed));
        key.set_comment(comment);
        Self(key)
    }

    /// `passphrase` is called only if the key has one.
    pub fn from_openssh(
        bytes: &[u8],
        passphrase: impl FnOnce() -> std::io::Result<String>,
    ) -> Result<Self, BadKey> {
        let text = decode(bytes, SMALL_FILE_BYTES)?;
        if text.starts_with("ssh-") {
            return Err(BadKey::Public);
        }
        let mut key = PrivateKey::from_openssh(tidied(&text)).map_err(BadKey::NoPrivateKey)?;
        if !key.algorithm().is_ed25519() {
            return Err(BadKey::OtherType(key.algorithm()));
        }
        if key.is_encrypted() {
            let passphrase =
                passphrase().map_err(|error| BadKey::NoPassphrase { cause: error.to_string() })?;
            key = key.decrypt(passphrase).map_err(|_| BadKey::WrongPassphrase)?;
        }
        Ok(Self(key))
    }

    /// Without a passphrase.
    pub fn to_openssh(&self) -> Result<impl AsRef<[u8]> + use<>, BadKey> {
        self.0.to_openssh(LineEnding::LF).map_err(BadKey::Damaged)
    }

    /// As `ssh-ed25519 AAAA…`.
    pub fn public_key(&self) -> Result<String, BadKey> {
        ssh_key::PublicKey::from(self.0.public_key().key_data().clone()).to_openssh().map_err(BadKey::Damaged)
    }

    pub fn fingerprint(&self) -> String {
        self.0.fingerprint(HashAlg::Sha256).to_string()
    }

    pub fn sign(&self, manifest: &str) -> Result<String, BadKey> {
        self.sign_in(NAMESPACE, manifest)
    }

    pub fn sign_in(&self, namespace: &str, text: &str) -> Result<String, BadKey> {
        let signature = self.0.sign(namespace, HashAlg::Sha512, text.as_bytes());
        signature.and_then(|signature| signature.to_pem(LineEnding::LF)).map_err(BadKey::Damaged)
    }
}
