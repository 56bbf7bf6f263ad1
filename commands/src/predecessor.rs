//! The manifest that an amendment is compared with before it is signed. The drafter must not be able to choose it.

use std::path::{Path, PathBuf};

use proof_manifest::file_sha256;
use proof_manifest::limits::MANIFEST_BYTES;
use proof_manifest::{Manifest, Options, Signature, SignatureStatus, Signers};

use crate::failure::{Done, Failure};
use crate::files;
use crate::key::Key;
use crate::trust::signatures;

/// What `--allow` names to sign an amendment beside another version that the reader has signed.
const RIVAL: &str = "rival";

/// The party who is about to sign.
pub struct Signatory<'a> {
    pub party: &'a str,
    pub key: &'a Key,
    pub signers: Option<Signers>,
}

fn with_bytes(path: PathBuf) -> Option<(PathBuf, Vec<u8>)> {
    let bytes = files::is_file(&path).then(|| files::read(&path, MANIFEST_BYTES).ok())??;
    Some((path, bytes))
}

/// Of several copies, one that has signatures beside it.
pub fn find(sha256: &str, amendment: &Path) -> Done<PathBuf> {
    let yaml = files::siblings(amendment)
        .into_iter()
        .filter(|other| other.extension().is_some_and(|each| each == "yaml"));
    let mut candidates = files::signed_siblings(amendment).into_iter().chain(yaml).filter_map(with_bytes);
    candidates.find(|(_, bytes)| file_sha256(bytes) == sha256).map(|(path, _)| path).ok_or_else(|| {
        Failure::at(amendment, "it is an amendment; pass --previous with the manifest that it amends")
    })
}

impl Signatory<'_> {
    /// Each party's signature, and whether the reader's own is among them.
    fn signatures(&self, manifest: &Manifest, path: &Path) -> Done<(Vec<Signature>, bool)> {
        let all = signatures(self.signers.as_ref().unwrap_or(&Signers::default()), manifest, None, path)?;
        let is_trusted =
            all.iter().any(|each| each.party == self.party && each.status == SignatureStatus::Trusted);
        Ok((all, is_trusted || self.key.has_signed(manifest, path, self.party)))
    }

    /// The reader has signed it or, as a new party, trusts the keys of all who have.
    pub fn require_agreed(&self, previous: &Manifest, path: &Path) -> Done<()> {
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

    /// The terms that it is compared with may never have been in force for the reader, or be so no longer.
    pub fn require_no_rival(
        &self,
        [(manifest, path), (previous, previous_path)]: [(&Manifest, &Path); 2],
        options: &Options,
    ) -> Done<()> {
        if options.allow.contains(RIVAL) {
            return Ok(());
        }
        if let Some(signature) = self.key.outdated_signature(manifest, path, self.party) {
            return Err(Failure::finding(format!(
                "{}: it is no signature of this amendment, so you may have signed another under the same name. \
                 If that is in force, the next must amend it; to replace the signature, pass --allow {RIVAL}",
                signature.display()
            )));
        }
        let is_new = previous.contract().parties().all(|party| party != self.party);
        let names = [manifest, previous].map(|each| each.contract().name());
        let signed =
            [path, previous_path].into_iter().flat_map(files::signed_siblings).filter_map(with_bytes);
        for (path, bytes) in signed.filter(|(_, bytes)| file_sha256(bytes) != manifest.sha256()) {
            let text = String::from_utf8_lossy(&bytes);
            let may_be_one =
                text.contains(previous.sha256()) || is_new && names.iter().any(|name| text.contains(name));
            let Some(other) = may_be_one.then(|| Manifest::verify(&bytes, options).ok()).flatten() else {
                continue;
            };
            let what = match other.previous() == Some(previous.sha256()) {
                true => "amendment of the same version",
                false if is_new && names.contains(&other.contract().name()) => {
                    "version of the contract, though this amendment takes you for a new party"
                }
                false => continue,
            };
            let mut parties = other.contract().parties().chain([self.party]);
            if parties.any(|party| self.key.has_signed(&other, &path, party))
                || self.signatures(&other, &path)?.1
            {
                return Err(Failure::finding(format!(
                    "{}: you have signed this {what}. If it is in force, the next must amend it; to sign both, pass --allow {RIVAL}",
                    path.display()
                )));
            }
        }
        Ok(())
    }
}
