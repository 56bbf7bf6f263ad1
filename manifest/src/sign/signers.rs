//! Who has signed a manifest, and whether the reader's own `allowed_signers` vouches for their keys.

use std::collections::BTreeSet;
use std::fmt;

use ed25519_dalek::VerifyingKey;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use ssh_key::public::KeyData;
use ssh_key::{HashAlg, PublicKey, SshSig};

use super::{NAMESPACE, tidied};
use crate::error::{ErrorKind, Result};
use crate::manifest::Manifest;
use crate::{limits, text};

/// The keys that the reader trusts, each for the parties that it names. The default trusts nobody.
#[derive(Clone, Debug, Default)]
pub struct Signers {
    trusted: Vec<(String, KeyData)>,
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
}

/// Whether a signature counts, and if not, why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SignatureStatus {
    /// It is valid, and made with a key that the reader trusts for this party.
    Trusted,
    /// It is valid, but the reader does not list its key for this party.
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
            SignatureStatus::Untrusted => write!(out, "the key {key} is not trusted for {party}"),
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
    /// A line for a certificate authority, for other namespaces or outside its dates of validity counts for nobody.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self> {
        let mut trusted = Vec::new();
        for (number, line) in (1..).zip(text::decode(bytes.as_ref(), limits::SMALL_FILE_BYTES)?.lines()) {
            let line = line.trim();
            if !line.is_empty() && !line.starts_with('#') {
                trusted.extend(
                    read_line(line)
                        .map_err(|cause| ErrorKind::Malformed.because(format!("line {number} {cause}")))?,
                );
            }
        }
        Ok(Self { trusted })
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
        let keys: Vec<(&str, Option<Result<KeyData, String>>)> = parties
            .filter(|party| seen.insert(*party))
            .map(|party| (party, signature_of(party).map(|bytes| signer(manifest, &bytes))))
            .collect();
        let judged = keys.iter().map(|(party, key)| {
            let status = match key {
                None => SignatureStatus::Missing,
                Some(Err(cause)) => SignatureStatus::Invalid(cause.clone()),
                Some(Ok(own)) => {
                    match keys.iter().find(|(other, others_key)| other != party && others_key == key) {
                        Some((other, _)) => SignatureStatus::SharedWith((*other).into()),
                        None if self.trusted.iter().any(|(name, key)| name == party && key == own) => {
                            SignatureStatus::Trusted
                        }
                        None => SignatureStatus::Untrusted,
                    }
                }
            };
            let fingerprint =
                key.iter().flatten().next().map(|key| key.fingerprint(HashAlg::Sha256).to_string());
            Signature { party: (*party).into(), status, fingerprint }
        });
        judged.collect()
    }
}

/// The key that signed the manifest. `ssh-key`'s own check would accept a weak key.
fn signer(manifest: &Manifest, signature: &[u8]) -> Result<KeyData, String> {
    let unreadable = |error: &dyn fmt::Display| format!("cannot be read ({error})");
    let text = text::decode(signature, limits::SMALL_FILE_BYTES).map_err(|error| unreadable(&error))?;
    let signature = SshSig::from_pem(tidied(&text)).map_err(|error| unreadable(&error))?;
    if signature.namespace() != NAMESPACE {
        return Err(format!(
            "was made for the namespace `{}`, not `{NAMESPACE}`",
            text::excerpt(signature.namespace())
        ));
    }
    let key = signature
        .public_key()
        .ed25519()
        .filter(|_| signature.algorithm().is_ed25519())
        .ok_or("was not made with an Ed25519 key")?;
    let key = VerifyingKey::from_bytes(&key.0)
        .ok()
        .filter(|key| !key.is_weak())
        .ok_or("was made with a weak key")?;
    let signed = SshSig::signed_data(NAMESPACE, signature.hash_alg(), manifest.text().as_bytes())
        .map_err(|error| unreadable(&error))?;
    let proof = ed25519_dalek::Signature::from_slice(signature.signature_bytes())
        .map_err(|error| unreadable(&error))?;
    key.verify_strict(&signed, &proof).map_err(|_| "does not fit this manifest: one of them has changed")?;
    Ok(signature.public_key().clone())
}

/// `PRINCIPALS [OPTIONS] KEYTYPE KEY [COMMENT]`.
fn read_line(line: &str) -> Result<Vec<(String, KeyData)>, String> {
    let fields = split_outside_quotes(line, char::is_whitespace);
    let is_key_type = |field: &str| ["ssh-", "sk-", "ecdsa-"].iter().any(|start| field.starts_with(start));
    let (principals, options, key_type, key) = match fields[..] {
        [principals, key_type, key, ..] if is_key_type(key_type) => (principals, "", key_type, key),
        [principals, options, key_type, key, ..] if is_key_type(key_type) => {
            (principals, options, key_type, key)
        }
        _ => {
            return Err(
                "should be a party's name, `ssh-ed25519` and a key, as `manifest keygen` prints it".into()
            );
        }
    };
    if [principals, options].concat().contains(['“', '”', '‘', '’']) {
        return Err("has a curly quote; use a straight one".into());
    }
    if key_type != "ssh-ed25519" {
        return Ok(Vec::new());
    }
    let key = PublicKey::from_openssh(&format!("{key_type} {key}"))
        .map_err(|error| format!("has a damaged key ({error})"))?;
    for option in split_outside_quotes(options, |each| each == ',') {
        if !option_permits(option)? {
            return Ok(Vec::new());
        }
    }
    let principals: Vec<&str> = principals.trim_matches('"').split(',').collect();
    let is_excluded = |name: &str| {
        principals.iter().any(|each| each.strip_prefix('!').is_some_and(|pattern| fits(pattern, name)))
    };
    let named = principals.iter().filter(|name| !is_excluded(name));
    Ok(named.map(|name| (text::nfc(name).into(), key.key_data().clone())).collect())
}

fn option_permits(option: &str) -> Result<bool, String> {
    let (name, value) =
        option.split_once('=').map_or((option, ""), |(name, value)| (name, value.trim_matches('"')));
    let time = || {
        let digits = format!("{:0<14}", value.trim_end_matches(['Z', 'z']));
        let time =
            DateTime::strptime("%Y%m%d%H%M%S", digits).and_then(|time| TimeZone::UTC.to_timestamp(time));
        time.map_err(|_| format!("has `{name}` with no time of the form YYYYMMDD[HHMM[SS]]"))
    };
    match name.to_ascii_lowercase().as_str() {
        "cert-authority" => Ok(false),
        "namespaces" => {
            let is_excluded = value
                .split(',')
                .any(|each| each.strip_prefix('!').is_some_and(|pattern| fits(pattern, NAMESPACE)));
            Ok(!is_excluded && value.split(',').any(|pattern| fits(pattern, NAMESPACE)))
        }
        "valid-after" => Ok(time()? <= Timestamp::now()),
        "valid-before" => Ok(Timestamp::now() <= time()?),
        _ => Err(format!("has the unknown option `{}`", text::excerpt(name))),
    }
}

/// OpenSSH's patterns, with `*` and `?`.
fn fits(pattern: &str, name: &str) -> bool {
    wildmatch::WildMatch::new(pattern).matches(name)
}

fn split_outside_quotes(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut is_quoted = false;
    let fields = text.split(move |each| {
        is_quoted ^= each == '"';
        !is_quoted && is_separator(each)
    });
    fields.filter(|field| !field.is_empty()).collect()
}
