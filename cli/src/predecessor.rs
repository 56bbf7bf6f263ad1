//! The manifest that an amendment is compared with before it is signed. The drafter must not be able to choose it.

use std::path::{Path, PathBuf};

use proof_manifest::internal::log_sha256;
use proof_manifest::limits::MANIFEST_BYTES;
use proof_manifest::{Manifest, Options, Signature, SignatureStatus, Signers};

use crate::failure::{Failure, Outcome};
use crate::files;
use crate::key::Key;
use crate::trust::signatures;

/// What `--allow` names to sign a second amendment of one version.
const RIVAL: &str = "rival";

/// The party who is about to sign.
pub struct Reader<'a> {
    pub party: &'a str,
    pub key: &'a Key,
    pub signers: Option<Signers>,
}

/// The YAML files in the same folder, with their bytes.
fn neighbours(path: &Path) -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    let is_yaml = |other: &PathBuf| {
        other.is_file() && other.extension().is_some_and(|each| each == "yaml" || each == "yml")
    };
    let others = files::siblings(path).into_iter().filter(is_yaml);
    others.filter_map(|other| files::read(&other, MANIFEST_BYTES).ok().map(|bytes| (other, bytes)))
}

/// Of several copies, one that has signatures beside it.
pub fn find(sha256: &str, amendment: &Path) -> Outcome<PathBuf> {
    let copies =
        neighbours(amendment).filter(|(_, bytes)| log_sha256(bytes) == sha256).map(|(other, _)| other);
    copies.min_by_key(|other| !files::is_signed(other)).ok_or_else(|| {
        Failure::at(amendment, "it is an amendment; pass --previous with the manifest that it amends")
    })
}

impl Reader<'_> {
    /// Each party's signature, and whether the reader's own is among them.
    fn signatures(&self, manifest: &Manifest, path: &Path) -> Outcome<(Vec<Signature>, bool)> {
        let all = signatures(self.signers.as_ref().unwrap_or(&Signers::default()), manifest, None, path)?;
        let is_trusted =
            all.iter().any(|each| each.party == self.party && each.status == SignatureStatus::Trusted);
        Ok((all, is_trusted || self.key.has_signed(manifest, path, self.party)))
    }

    /// The reader has signed it or, as a new party, trusts the keys of all who have.
    pub fn require_agreed(&self, previous: &Manifest, path: &Path) -> Outcome<()> {
        let ((all, has_signed), party) = (self.signatures(previous, path)?, self.party);
        let cause = match all.iter().find(|each| each.status != SignatureStatus::Trusted) {
            _ if has_signed => return Ok(()),
            _ if previous.contract().parties().any(|each| each == party) => format!(
                "no signature of yours as {party} lies beside it, so it may not be the version that you agreed to; \
                 if you signed it with another key, pass --signers"
            ),
            None => return Ok(()),
            Some(_) if self.signers.is_none() => {
                format!(
                    "{party} is no party to it, so pass --signers with the keys that you trust for those who are"
                )
            }
            Some(signature) => signature.to_string(),
        };
        Err(Failure::finding(format!("{}: {cause}", path.display())))
    }

    /// The terms that it is compared with may no longer be in force, or the other side could choose between the two.
    pub fn require_no_rival(
        &self,
        manifest: &Manifest,
        folders_of: [&Path; 2],
        options: &Options,
    ) -> Outcome<()> {
        let Some(previous) = manifest.previous().filter(|_| !options.allow.contains(RIVAL)) else {
            return Ok(());
        };
        let others = folders_of.into_iter().flat_map(neighbours);
        let others = others.filter(|(path, bytes)| {
            String::from_utf8_lossy(bytes).contains(previous) && files::is_signed(path)
        });
        for (path, bytes) in others.filter(|(_, bytes)| log_sha256(bytes) != manifest.sha256()) {
            let Ok(rival) = Manifest::verify(bytes, options) else { continue };
            if rival.previous() == Some(previous) && self.signatures(&rival, &path)?.1 {
                return Err(Failure::finding(format!(
                    "{}: you have signed this amendment of the same version. If it is in force, the next must amend it; \
                     to sign both, of which the other side can complete either, pass --allow {RIVAL}",
                    path.display()
                )));
            }
        }
        Ok(())
    }
}
