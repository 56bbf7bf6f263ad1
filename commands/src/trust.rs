//! Whose keys the reader trusts. No manifest has a say in it.

use std::path::{Path, PathBuf};

use clap::Args;
use proof_manifest::limits::SMALL_FILE_BYTES;
use proof_manifest::{KeyTime, Logs, Manifest, Replay, RevokedKeys, Signature, Signers};

use crate::arguments::name;
use crate::desk::desk;
use crate::failure::{About, Done};
use crate::files;

#[derive(Args)]
pub struct Trust {
    /// Your own `allowed_signers`: the keys that you trust, by party
    #[arg(long, value_name = "FILE")]
    signers: Option<PathBuf>,
    /// Your own list of revoked keys: a KRL of `ssh-keygen -k`, or public keys
    #[arg(long, value_name = "FILE", requires = "signers")]
    revoked: Option<PathBuf>,
    /// Judge `valid-after` and `valid-before` as of YYYYMMDD[HHMM[SS]][Z], when you already held the signatures
    #[arg(long, value_name = "TIME", value_parser = key_time, requires = "signers")]
    #[allow(rustdoc::broken_intra_doc_links, reason = "the brackets are for the help text")]
    verify_time: Option<KeyTime>,
}

impl Trust {
    /// None without `--signers`.
    pub fn signers(&self) -> Done<Option<Signers>> {
        let Some(path) = &self.signers else { return Ok(None) };
        let mut signers = desk().signers(&files::read(path, SMALL_FILE_BYTES)?).about(path)?;
        if let Some(path) = &self.revoked {
            signers = signers.without(RevokedKeys::parse(files::read(path, SMALL_FILE_BYTES)?).about(path)?);
        }
        Ok(Some(self.verify_time.into_iter().fold(signers, Signers::as_of)))
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.signers.iter().chain(&self.revoked)
    }
}

/// What the reader demands of a recorded log, beside its chain of hashes.
#[derive(Args)]
pub struct LogTrust {
    /// A hash that `record` gave you, which a line of the log must have
    #[arg(long, value_name = "HASH", value_parser = hash)]
    pub last_hash: Option<String>,
    /// A party whose lines need no signature
    #[arg(long, value_name = "PARTY", requires = "signers", value_parser = name)]
    unsigned: Vec<String>,
}

impl LogTrust {
    pub fn demand<'r>(&self, logs: Logs<'r>, signers: Option<&Signers>) -> Logs<'r> {
        match signers {
            Some(signers) => signers.demand_of(logs, self.unsigned.iter().cloned()),
            None => logs,
        }
    }

    /// What was checked of a log, which has passed.
    pub fn remarks(&self, replay: &Replay, has_signers: bool) -> Vec<String> {
        let senders = match (has_signers, &self.unsigned[..]) {
            (false, _) => {
                replay.last_hash.as_ref().map(|_| "who sent its lines was not checked; pass --signers".into())
            }
            (true, []) => Some("each event is signed by its sender, with a trusted key".into()),
            (true, excused) => Some(format!(
                "each event is signed by its sender, with a trusted key, unless that is {}",
                excused.join(" or ")
            )),
        };
        let end = match &self.last_hash {
            None => replay
                .last_hash
                .as_ref()
                .map(|_| "only --last-hash shows that no line was dropped from its end"),
            held if *held == replay.last_hash => Some("it ends in the hash that you hold"),
            Some(_) => Some(
                "it has the hash that you hold, and goes on with lines that this hash does not vouch for",
            ),
        };
        senders.into_iter().chain(end.map(String::from)).collect()
    }
}

fn key_time(text: &str) -> proof_manifest::Result<KeyTime> {
    desk().key_time(text)
}

fn hash(text: &str) -> Result<String, &'static str> {
    let is_one = text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_one.then(|| text.to_ascii_lowercase()).ok_or("it needs all 64 hexadecimal digits")
}

/// Judges the signatures that lie beside the manifest.
pub fn signatures(
    signers: &Signers,
    manifest: &Manifest,
    previous: Option<&Manifest>,
    path: &Path,
) -> Done<Vec<Signature>> {
    let mut unreadable = None;
    let signatures = signers.check(manifest, previous, |party| {
        let path = files::existing_signature(manifest, path, party)?;
        files::read(&path, SMALL_FILE_BYTES).map_err(|failure| unreadable = Some(failure)).ok()
    });
    unreadable.map_or(Ok(signatures), Err)
}
