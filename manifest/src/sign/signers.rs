//! Who has signed a manifest, and whether the reader's own `allowed_signers` vouches for their keys.

use std::collections::BTreeSet;
use std::fmt;

use super::allowed::AllowedLine;
use super::public::PublicKey;
use super::revoked::RevokedKeys;
use super::time::KeyTime;
use crate::error::{ErrorKind, Result};
use crate::manifest::Manifest;
use crate::{limits, text};

const MOST_OBJECTIONS: usize = 3;

/// The keys that the reader trusts, each for the parties that it names. The default trusts nobody.
#[derive(Clone, Debug, Default)]
pub struct Signers {
    /// Each with its number.
    lines: Vec<(u64, AllowedLine)>,
    /// The number of each line that cannot be read, and why.
    skipped: Vec<(u64, String)>,
    revoked: Option<RevokedKeys>,
    as_of: Option<KeyTime>,
}

/// One party's signature of one manifest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Signature {
    /// The party's name in the contract.
    pub party: String,
    /// Whether it counts.
    pub status: SignatureStatus,
    /// The fingerprint of the key that made it, if it is valid.
    pub fingerprint: Option<String>,
    /// The time that its key was judged at, if the reader gave one.
    pub as_of: Option<KeyTime>,
    /// Whether the reader gave a list of revoked keys.
    pub was_checked_for_revocation: bool,
    /// Why its key is not trusted, where there is more to say than that it is not listed.
    objection: Option<String>,
}

/// Whether a signature counts, and if not, why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SignatureStatus {
    /// It is valid, and made with a key that the reader trusts for this party.
    Trusted,
    /// It is valid, but the reader does not trust its key for this party.
    Untrusted,
    /// It is valid, but this other party signed with the same key.
    SharedWith(String),
    /// It is no signature of this manifest, for this reason.
    Invalid(String),
    /// There is none.
    Missing,
}

impl SignatureStatus {
    /// Whether it is a valid signature of the manifest, whoever holds the key.
    pub fn is_valid(&self) -> bool {
        !matches!(self, Self::Invalid(_) | Self::Missing)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (party, key) = (&self.party, self.fingerprint.as_deref().unwrap_or_default());
        match &self.status {
            SignatureStatus::Trusted => write!(out, "{party} signed with the trusted key {key}"),
            SignatureStatus::Untrusted => {
                write!(out, "the key {key} is not trusted for {party}")?;
                self.objection.iter().try_for_each(|cause| write!(out, ": {}", text::printable(cause)))
            }
            SignatureStatus::SharedWith(other) => write!(
                out,
                "{party} signed with the same key as {other}, and one key never counts for two parties"
            ),
            SignatureStatus::Invalid(cause) => {
                write!(out, "the signature of {party} {}", text::printable(cause))
            }
            SignatureStatus::Missing => write!(out, "the signature of {party} is missing"),
        }
    }
}

impl Signers {
    /// Reads OpenSSH's `allowed_signers`. Its principals are party names, matched exactly.
    ///
    /// As in OpenSSH, a line that cannot be read counts for nobody. It is an error if there are only such lines.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self> {
        let (bytes, mut signers) = (bytes.as_ref(), Self::default());
        // A comment may be in any encoding, and a lone CR ends no line.
        let text = String::from_utf8_lossy(bytes);
        if bytes.len() <= limits::SMALL_FILE_BYTES {
            for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').split('\n')) {
                if line.trim().contains('\r') {
                    signers
                        .skipped
                        .push((number, "goes on after a CR; save the file with LF line ends".into()));
                }
                match AllowedLine::read(line) {
                    Some(Ok(line)) => signers.lines.push((number, line)),
                    Some(Err(cause)) => signers.skipped.push((number, cause)),
                    None => {}
                }
            }
        }
        if signers.lines.is_empty() {
            text::decode(bytes, limits::SMALL_FILE_BYTES)?;
            if let Some((number, cause)) = signers.skipped.first() {
                return Err(ErrorKind::Malformed.because(format!("line {number} {cause}")));
            }
        }
        Ok(signers)
    }

    /// The same list, in which these keys count for nobody.
    pub fn without(self, revoked: RevokedKeys) -> Self {
        Self { revoked: Some(revoked), ..self }
    }

    /// The same list, with `valid-after` and `valid-before` judged at this time and not now.
    ///
    /// A signature has no date of its own, so this should be a time at which the reader already held it.
    pub fn as_of(self, time: KeyTime) -> Self {
        Self { as_of: Some(time), ..self }
    }

    /// Judges the signature of each party of the manifest and, for an amendment, of the previous version.
    ///
    /// `signature_of` gives a party's detached signature. The manifest is signed if all are [`SignatureStatus::Trusted`].
    pub fn check(
        &self,
        manifest: &Manifest,
        previous: Option<&Manifest>,
        mut signature_of: impl FnMut(&str) -> Option<Vec<u8>>,
    ) -> Vec<Signature> {
        let mut seen = BTreeSet::new();
        let parties = [manifest].into_iter().chain(previous).flat_map(|each| each.contract().parties());
        let keys: Vec<(&str, Option<Result<PublicKey, String>>)> = parties
            .filter(|party| seen.insert(*party))
            .map(|party| (party, signature_of(party).map(|bytes| PublicKey::that_signed(manifest, &bytes))))
            .collect();
        let valid = || keys.iter().filter_map(|(party, key)| Some((*party, key.as_ref()?.as_ref().ok()?)));
        let judged = keys.iter().map(|(party, key)| {
            let (status, objection) = match key {
                None => (SignatureStatus::Missing, None),
                Some(Err(cause)) => (SignatureStatus::Invalid(cause.clone()), None),
                Some(Ok(own)) => {
                    match valid().find(|(other, key)| other != party && key.material() == own.material()) {
                        Some((other, _)) => (SignatureStatus::SharedWith(other.into()), None),
                        None => self.judge(party, own),
                    }
                }
            };
            Signature {
                party: (*party).into(),
                status,
                fingerprint: key.iter().flatten().next().map(PublicKey::fingerprint),
                as_of: self.as_of,
                was_checked_for_revocation: self.revoked.is_some(),
                objection,
            }
        });
        judged.collect()
    }

    fn judge(&self, party: &str, key: &PublicKey) -> (SignatureStatus, Option<String>) {
        if self.revoked.as_ref().is_some_and(|revoked| revoked.include(key)) {
            return (SignatureStatus::Untrusted, Some("it is revoked".into()));
        }
        let (time, mut objections) = (self.as_of.unwrap_or_else(KeyTime::now), Vec::new());
        for (number, line) in self.lines.iter().filter(|(_, line)| line.key == *key) {
            let Some(cause) = line.objection(party, time) else { return (SignatureStatus::Trusted, None) };
            objections.push((*number, cause));
        }
        // Any line that cannot be read may be the one that was meant.
        let causes = objections.iter().chain(&self.skipped).take(MOST_OBJECTIONS);
        let causes: Vec<String> =
            causes.map(|(number, cause)| format!("line {number} of the signers {cause}")).collect();
        (SignatureStatus::Untrusted, Some(causes.join("; ")).filter(|all| !all.is_empty()))
    }
}
