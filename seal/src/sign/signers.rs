//! Who has signed a manifest, and whether the reader's own `allowed_signers` vouches for their keys.

use std::collections::BTreeSet;
use std::fmt;

use super::allowed::AllowedLine;
use super::public::SshPublicKey;
use super::revoked::RevocationList;
use crate::error::{BadSignature, BadSigners, BadSignersLine, Distrust};
use crate::format::NAMESPACE;
use crate::key_time::KeyTime;
use crate::limits;
use jiff::tz::TimeZone;
use proof_manifest_dsl::text;

const MOST_OBJECTIONS: usize = 3;

/// The keys that the reader trusts, each for the parties that it names. The default trusts nobody.
#[derive(Clone, Debug, Default)]
pub struct AllowedSigners {
    /// Each with its number.
    lines: Vec<(u64, AllowedLine)>,
    /// The number of each line that cannot be read, and why.
    skipped: Vec<(u64, BadSignersLine)>,
    pub revoked: Option<RevocationList>,
    /// When `valid-after` and `valid-before` are judged, if not now.
    pub as_of: Option<KeyTime>,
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
    objection: Objection,
}

/// Why a key is not trusted, where there is more to say than that it is not listed.
#[derive(Clone, Debug)]
enum Objection {
    Revoked,
    /// Each with its number.
    Lines(Vec<(u64, Distrust)>),
}

impl Objection {
    const NONE: Self = Self::Lines(Vec::new());
}

impl Signature {
    /// Whether its key was trusted for this party at an earlier time.
    pub fn has_expired(&self) -> bool {
        let Objection::Lines(lines) = &self.objection else { return false };
        lines.iter().any(|(_, cause)| matches!(cause, Distrust::Expired(_)))
    }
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
                let Objection::Lines(lines) = &self.objection else {
                    return out.write_str(": it is revoked");
                };
                lines.iter().enumerate().try_for_each(|(position, (number, cause))| {
                    let mark = if position == 0 { ':' } else { ';' };
                    write!(out, "{mark} line {number} of the signers {}", text::printable(&cause.to_string()))
                })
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

impl AllowedSigners {
    /// As in OpenSSH, a line that cannot be read counts for nobody. It is an error if there are only such lines.
    /// `local` is the zone of each time that has no `Z`.
    pub fn parse(bytes: &[u8], local: &TimeZone) -> Result<Self, BadSigners> {
        let mut signers = Self::default();
        // A comment may be in any encoding, and a lone CR ends no line.
        let text = String::from_utf8_lossy(bytes);
        if bytes.len() <= limits::SMALL_FILE_BYTES {
            for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').split('\n')) {
                if line.trim().contains('\r') {
                    signers.skipped.push((number, BadSignersLine::CarriageReturn));
                }
                match AllowedLine::read(line, local) {
                    Some(Ok(line)) => signers.lines.push((number, line)),
                    Some(Err(cause)) => signers.skipped.push((number, cause)),
                    None => {}
                }
            }
        }
        if signers.lines.is_empty() {
            text::decode(bytes, limits::SMALL_FILE_BYTES)?;
            if let Some((number, cause)) = signers.skipped.first() {
                return Err(BadSigners::Line { line: *number, cause: cause.clone() });
            }
        }
        Ok(signers)
    }

    /// Judges each party's signature of a manifest's text, with the keys that are trusted `now`, unless
    /// [`Self::as_of`] has another time.
    pub fn check<'p>(
        &self,
        manifest: &str,
        parties: impl Iterator<Item = &'p str>,
        now: KeyTime,
        mut signature_of: impl FnMut(&str) -> Option<Vec<u8>>,
    ) -> Vec<Signature> {
        let mut seen = BTreeSet::new();
        let keys: Vec<(&str, Option<Result<SshPublicKey, BadSignature>>)> = parties
            .filter(|party| seen.insert(*party))
            .map(|party| {
                (party, signature_of(party).map(|bytes| SshPublicKey::that_signed(manifest, &bytes)))
            })
            .collect();
        let valid = || keys.iter().filter_map(|(party, key)| Some((*party, key.as_ref()?.as_ref().ok()?)));
        let judged = keys.iter().map(|(party, key)| {
            let own = key.iter().flatten().next();
            let other = valid().find(|(other, key)| {
                other != party && own.is_some_and(|own| key.material() == own.material())
            });
            self.judged(party, key.as_ref(), other.map(|(other, _)| other), NAMESPACE, now)
        });
        judged.collect()
    }

    pub(super) fn judged(
        &self,
        party: &str,
        key: Option<&Result<SshPublicKey, BadSignature>>,
        shared_with: Option<&str>,
        namespace: &'static str,
        now: KeyTime,
    ) -> Signature {
        let (status, objection) = match (key, shared_with) {
            (None, _) => (SignatureStatus::Missing, Objection::NONE),
            (Some(Err(cause)), _) => (SignatureStatus::Invalid(cause.to_string()), Objection::NONE),
            (_, Some(other)) => (SignatureStatus::SharedWith(other.into()), Objection::NONE),
            (Some(Ok(own)), None) => self.judge(party, own, namespace, self.as_of.unwrap_or(now)),
        };
        Signature {
            party: party.into(),
            status,
            fingerprint: key.into_iter().flatten().next().map(SshPublicKey::fingerprint),
            as_of: self.as_of,
            was_checked_for_revocation: self.revoked.is_some(),
            objection,
        }
    }

    fn judge(
        &self,
        party: &str,
        key: &SshPublicKey,
        namespace: &'static str,
        time: KeyTime,
    ) -> (SignatureStatus, Objection) {
        if self.revoked.as_ref().is_some_and(|revoked| revoked.include(key)) {
            return (SignatureStatus::Untrusted, Objection::Revoked);
        }
        let mut objections = Vec::new();
        for (number, line) in self.lines.iter().filter(|(_, line)| line.key == *key) {
            let Some(cause) = line.objection(party, namespace, time) else {
                return (SignatureStatus::Trusted, Objection::NONE);
            };
            objections.push((*number, cause));
        }
        // Any line that cannot be read may be the one that was meant.
        let unread = self.skipped.iter().map(|(number, cause)| (*number, Distrust::Unread(cause.clone())));
        let lines = objections.into_iter().chain(unread).take(MOST_OBJECTIONS);
        (SignatureStatus::Untrusted, Objection::Lines(lines.collect()))
    }
}
