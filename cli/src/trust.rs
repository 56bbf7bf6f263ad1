//! Whose keys the reader trusts. No manifest has a say in it.

use std::path::{Path, PathBuf};

use clap::Args;
use proof_manifest::limits::SMALL_FILE_BYTES;
use proof_manifest::{KeyTime, Manifest, RevokedKeys, Signature, Signers, key_time};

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
        let mut signers = Signers::parse(files::read(path, SMALL_FILE_BYTES)?).about(path)?;
        if let Some(path) = &self.revoked {
            signers = signers.without(RevokedKeys::parse(files::read(path, SMALL_FILE_BYTES)?).about(path)?);
        }
        Ok(Some(self.verify_time.into_iter().fold(signers, Signers::as_of)))
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.signers.iter().chain(&self.revoked)
    }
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
