//! Keys and signatures, in OpenSSH's formats.

use std::fmt;

use jiff::tz::{Offset, TimeZone};
use proof_manifest_monitor::recorder::NewLine;
use proof_manifest_seal::key_time::KeyTime;
use proof_manifest_seal::sign::{
    AllowedSigners, LINE_NAMESPACE, LineSigners, RevocationList, SecretKey, Signature, SshPublicKey,
};

use crate::error::{Cause, FalseHistory, Result};
use crate::history::{Logs, Senders};
use crate::manifest::Manifest;
use crate::record::line_signature;

/// An Ed25519 private key. It shows only its fingerprint, and is wiped when dropped.
pub struct SigningKey(SecretKey);

impl SigningKey {
    /// The key that these secret, random bytes give, with the party's name as its comment.
    pub fn from_seed(party: &str, seed: &[u8; 32]) -> Self {
        Self(SecretKey::from_seed(party, seed))
    }

    /// Reads an OpenSSH private key. `passphrase` is called only if the key has one.
    pub fn from_openssh(
        bytes: impl AsRef<[u8]>,
        passphrase: impl FnOnce() -> std::io::Result<String>,
    ) -> Result<Self> {
        Ok(Self(SecretKey::from_openssh(bytes.as_ref(), passphrase)?))
    }

    /// The private key as OpenSSH stores it, without a passphrase.
    pub fn to_openssh(&self) -> Result<impl AsRef<[u8]>> {
        Ok(self.0.to_openssh()?)
    }

    /// The public key as `ssh-ed25519 AAAA…`. With a party's name before it, that is a line of `allowed_signers`.
    pub fn public_key(&self) -> Result<String> {
        Ok(self.0.public_key()?)
    }

    /// The public key's fingerprint, as `ssh-keygen -l` shows it.
    pub fn fingerprint(&self) -> String {
        self.0.fingerprint()
    }

    /// The detached signature of a manifest. The same key and manifest always give the same text.
    pub fn sign(&self, manifest: &Manifest) -> Result<String> {
        Ok(self.0.sign(manifest.text())?)
    }

    /// The signature that [`NewLine::text`] takes.
    pub fn sign_line(&self, line: &NewLine) -> Result<String> {
        line_signature(line, self.0.sign_in(LINE_NAMESPACE, line.hash())?.as_bytes())
    }

    /// A signature of [`Manifest::private_ids`], by which a party later knows them for those that it has checked.
    pub fn sign_private_ids(&self, manifest: &Manifest) -> Result<String> {
        Ok(self.0.sign(&manifest.private_ids().unwrap_or_default())?)
    }
}

impl fmt::Debug for SigningKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("SigningKey").field(&self.fingerprint()).finish()
    }
}

/// The public half of an OpenSSH key of any type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicKey(SshPublicKey);

impl PublicKey {
    /// Reads a `.pub` file, or the public half of a private key, which needs no passphrase.
    pub fn from_openssh(bytes: impl AsRef<[u8]>) -> Result<Self> {
        Ok(Self(SshPublicKey::from_openssh(bytes.as_ref())?))
    }

    /// The key that a signature names, whatever it is a signature of.
    pub fn named_by(signature: &[u8]) -> Option<Self> {
        SshPublicKey::named_by(signature).map(Self)
    }

    /// Checks that this very key made the signature, of this manifest, and that such a signature can count.
    pub fn verify(&self, manifest: &Manifest, signature: &[u8]) -> Result<()> {
        Ok(self.0.verify(manifest.text(), signature)?)
    }

    /// Whether this key made the signature with [`SigningKey::sign_private_ids`], of the ids that the manifest has now.
    pub fn has_signed_private_ids(&self, manifest: &Manifest, signature: &[u8]) -> bool {
        manifest.private_ids().is_some_and(|ids| self.0.verify(&ids, signature).is_ok())
    }

    /// As `ssh-keygen -l` shows it.
    pub fn fingerprint(&self) -> String {
        self.0.fingerprint()
    }

    /// Whether it is a plain Ed25519 key, the one type of [`SigningKey`].
    pub fn is_ed25519(&self) -> bool {
        self.0.is_ed25519()
    }
}

/// Keys that count for nobody, at any time.
#[derive(Clone, Debug, Default)]
pub struct RevokedKeys(RevocationList);

impl RevokedKeys {
    /// Reads a key revocation list of `ssh-keygen -k`, or public keys, one on each line.
    ///
    /// Any damage is an error, since the damaged part could name any key.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self> {
        Ok(Self(RevocationList::parse(bytes.as_ref())?))
    }
}

/// The keys that the reader trusts, each for the parties that it names. The default trusts nobody.
#[derive(Clone, Debug)]
pub struct Signers {
    pub(crate) allowed: AllowedSigners,
    pub(crate) clock: Clock,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Clock {
    Stopped(KeyTime),
    #[cfg(any(feature = "system", not(target_family = "wasm")))]
    Running(fn() -> KeyTime),
}

impl Default for Signers {
    fn default() -> Self {
        Self { allowed: AllowedSigners::default(), clock: Clock::Stopped(KeyTime::from_unix_seconds(0)) }
    }
}

impl Signers {
    /// Reads OpenSSH's `allowed_signers` without asking the system: it is `now`, and local time is so many seconds
    /// ahead of UTC.
    pub fn parse_at(bytes: impl AsRef<[u8]>, now: KeyTime, utc_offset: i32) -> Result<Self> {
        Ok(Self {
            allowed: AllowedSigners::parse(bytes.as_ref(), &zone(utc_offset)?)?,
            clock: Clock::Stopped(now),
        })
    }

    /// The same list, in which these keys count for nobody.
    pub fn without(mut self, revoked: RevokedKeys) -> Self {
        self.allowed.revoked = Some(revoked.0);
        self
    }

    /// The same list, with `valid-after` and `valid-before` judged at this time and not now.
    ///
    /// A signature has no date of its own, so this should be a time at which the reader already held it.
    pub fn as_of(mut self, time: KeyTime) -> Self {
        self.allowed.as_of = Some(time);
        self
    }

    /// Judges the signature of each party of the manifest and, for an amendment, of the previous version.
    ///
    /// `signature_of` gives a party's detached signature. The manifest is signed if all are
    /// [`SignatureStatus::Trusted`](crate::SignatureStatus::Trusted).
    pub fn check(
        &self,
        manifest: &Manifest,
        previous: Option<&Manifest>,
        signature_of: impl FnMut(&str) -> Option<Vec<u8>>,
    ) -> Vec<Signature> {
        let parties = [manifest].into_iter().chain(previous).flat_map(|version| version.contract().parties());
        self.allowed.check(manifest.text(), parties, self.now(), signature_of)
    }

    /// The same log, of which each event must now be signed by a key that is trusted for its sender. The parties who
    /// are `excused` may leave their lines unsigned.
    pub fn demand_of<'r>(
        &self,
        log: impl Into<Logs<'r>>,
        excused: impl IntoIterator<Item = String>,
    ) -> Logs<'r> {
        let (mut logs, signers) = (log.into(), LineSigners::new(self.allowed.clone(), self.now()));
        logs.senders = Some(Senders {
            signers,
            excused: excused.into_iter().collect(),
            trusts_openings: false,
            bare_date: None,
        });
        logs
    }

    /// Fails unless the key that made this signature of the line is trusted for its sender.
    pub fn check_line(&self, line: &NewLine, signature: &str) -> Result<()> {
        let checked = LineSigners::new(self.allowed.clone(), self.now()).check(
            line.sender().unwrap_or_default(),
            line.hash(),
            signature,
        );
        Ok(checked.map_err(FalseHistory::NewSignature)?)
    }

    fn now(&self) -> KeyTime {
        match self.clock {
            Clock::Stopped(now) => now,
            #[cfg(any(feature = "system", not(target_family = "wasm")))]
            Clock::Running(now) => now(),
        }
    }
}

fn zone(utc_offset: i32) -> Result<TimeZone> {
    Ok(TimeZone::fixed(Offset::from_seconds(utc_offset).map_err(|_| Cause::NoTime)?))
}

/// Reads `YYYYMMDD[HHMM[SS]][Z]` where local time is so many seconds ahead of UTC.
pub fn key_time_at(text: &str, utc_offset: i32) -> Result<KeyTime> {
    Ok(KeyTime::read(text, &zone(utc_offset)?).ok_or(Cause::NoTime)?)
}
