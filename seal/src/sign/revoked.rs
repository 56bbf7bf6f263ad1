//! The keys that the reader has revoked, as `ssh-keygen -Y verify -r` takes them.

use std::collections::BTreeSet;

use sha1::{Digest, Sha1};
use ssh_key::HashAlg;
use ssh_key::public::KeyData;

use super::public::SshPublicKey;
use crate::error::BadRevocationList;
use crate::limits;
use proof_manifest_dsl::text;

/// OpenSSH's `PROTOCOL.krl` defines these.
const KRL_MAGIC: &[u8] = b"SSHKRL\n\0";
const CERTIFICATES: u8 = 1;
const EXPLICIT_KEYS: u8 = 2;
const SHA1_FINGERPRINTS: u8 = 3;
const SIGNATURE: u8 = 4;
const SHA256_FINGERPRINTS: u8 = 5;
const EXTENSION: u8 = 255;

/// Keys that count for nobody, at any time.
#[derive(Clone, Debug, Default)]
pub struct RevocationList {
    /// Each key's encoding, or a hash of that.
    entries: BTreeSet<Vec<u8>>,
}

impl RevocationList {
    /// Reads a key revocation list of `ssh-keygen -k`, or public keys, one on each line.
    ///
    /// Any damage is an error, since the damaged part could name any key.
    pub fn parse(bytes: &[u8]) -> Result<Self, BadRevocationList> {
        let entries = match bytes.strip_prefix(KRL_MAGIC) {
            Some(body) => Krl(body).entries()?,
            None => listed_keys(&text::decode(bytes, limits::SMALL_FILE_BYTES)?)?,
        };
        Ok(Self { entries })
    }

    pub(super) fn include(&self, key: &SshPublicKey) -> bool {
        let encoded = encoded(&key.0);
        let spellings = [&encoded[..], &Sha1::digest(&encoded), &HashAlg::Sha256.digest(&encoded)];
        spellings.iter().any(|spelling| self.entries.contains(*spelling))
    }
}

/// A certificate stands for its key.
fn encoded(key: &KeyData) -> Vec<u8> {
    let plain = key.certificate().map_or(key, |certificate| certificate.public_key());
    ssh_key::PublicKey::from(plain.clone()).to_bytes().unwrap_or_default()
}

fn listed_keys(text: &str) -> Result<BTreeSet<Vec<u8>>, BadRevocationList> {
    let lines =
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let keys = lines.map(|(number, line)| {
        SshPublicKey::starting(line)
            .map(|key| encoded(&key.0))
            .map_err(|cause| BadRevocationList::NoKey { line: number, cause })
    });
    keys.collect()
}

/// What is left to read of a binary list.
struct Krl<'b>(&'b [u8]);

impl<'b> Krl<'b> {
    fn entries(mut self) -> Result<BTreeSet<Vec<u8>>, BadRevocationList> {
        if self.number()? != 1 {
            return Err(BadRevocationList::Version);
        }
        // Its own version, date and flags; then a reserved field and a comment.
        self.take(24)?;
        self.string()?;
        self.string()?;
        let mut entries = BTreeSet::new();
        while !self.0.is_empty() {
            let (kind, mut section) = (self.take(1)?[0], Self(self.string()?));
            match kind {
                EXPLICIT_KEYS | SHA1_FINGERPRINTS | SHA256_FINGERPRINTS => {
                    while !section.0.is_empty() {
                        match (kind, section.string()?) {
                            (SHA1_FINGERPRINTS, hash) if hash.len() != 20 => {
                                return Err(BadRevocationList::Hash);
                            }
                            (SHA256_FINGERPRINTS, hash) if hash.len() != 32 => {
                                return Err(BadRevocationList::Hash);
                            }
                            (_, entry) => entries.insert(entry.to_vec()),
                        };
                    }
                }
                // No certificate counts, whether it is revoked or not.
                CERTIFICATES => {}
                SIGNATURE => _ = self.string()?,
                EXTENSION => {
                    section.string()?;
                    if section.take(1)? != [0] {
                        return Err(BadRevocationList::Extension);
                    }
                }
                _ => return Err(BadRevocationList::Section),
            }
        }
        Ok(entries)
    }

    fn take(&mut self, count: usize) -> Result<&'b [u8], BadRevocationList> {
        self.0.split_off(..count).ok_or(BadRevocationList::CutShort)
    }

    fn number(&mut self) -> Result<usize, BadRevocationList> {
        Ok(self.take(4)?.iter().fold(0, |number, byte| number << 8 | usize::from(*byte)))
    }

    fn string(&mut self) -> Result<&'b [u8], BadRevocationList> {
        let length = self.number()?;
        self.take(length)
    }
}
