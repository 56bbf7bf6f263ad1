//! Whether the lines of a log are signed by their senders.

use foldhash::HashMap;

use super::public::{SshPublicKey, read_signature};
use super::signers::{AllowedSigners, Signature, SignatureStatus};
use crate::error::BadSignature;
use crate::key_time::KeyTime;

/// What a line's hash is signed under, so that no such signature passes for that of a manifest.
pub const LINE_NAMESPACE: &str = "proof-manifest-log";

const ARMOUR: [&str; 2] = ["-----BEGIN SSH SIGNATURE-----", "-----END SSH SIGNATURE-----"];
/// As `ssh-keygen` writes it.
const ARMOUR_WIDTH: usize = 70;

/// A signature of this hash as a log holds it: without its armour and line ends.
pub fn on_one_line(hash: &str, armoured: &[u8]) -> Result<String, BadSignature> {
    SshPublicKey::that_made(&read_signature(armoured)?, LINE_NAMESPACE, hash)?;
    let text = String::from_utf8_lossy(armoured);
    Ok(text.lines().map(str::trim).filter(|line| !line.contains("-----")).collect())
}

fn key_that_signed(hash: &str, bare: &str) -> Result<SshPublicKey, BadSignature> {
    let rows = [ARMOUR[0].as_bytes()].into_iter().chain(bare.as_bytes().chunks(ARMOUR_WIDTH));
    let armoured = Vec::from_iter(rows.chain([ARMOUR[1].as_bytes()])).join(&b'\n');
    SshPublicKey::that_made(&read_signature(&armoured)?, LINE_NAMESPACE, hash)
}

/// Judges the signatures of one log.
#[derive(Clone, Debug)]
pub struct LineSigners {
    allowed: AllowedSigners,
    now: KeyTime,
    /// The party that each key has signed for.
    parties: HashMap<Vec<u8>, String>,
}

impl LineSigners {
    pub fn new(allowed: AllowedSigners, now: KeyTime) -> Self {
        Self { allowed, now, parties: HashMap::default() }
    }

    /// Fails unless a key that is trusted for the sender, and has signed for nobody else, has signed this hash.
    pub fn check(&mut self, sender: &str, hash: &str, signature: &str) -> Result<(), Box<Signature>> {
        let key = key_that_signed(hash, signature);
        let first = key
            .as_ref()
            .ok()
            .map(|key| &**self.parties.entry(key.material().into()).or_insert_with(|| sender.into()));
        let judged = self.allowed.judged(
            sender,
            Some(&key),
            first.filter(|first| *first != sender),
            LINE_NAMESPACE,
            self.now,
        );
        if judged.status == SignatureStatus::Trusted { Ok(()) } else { Err(judged.into()) }
    }
}
