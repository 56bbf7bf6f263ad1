//! The key that `--key` names, wherever its secret is: in that file, in an agent or in a security key.

use std::io;
use std::path::{Path, PathBuf};

use proof_manifest::limits::SMALL_FILE_BYTES;
use proof_manifest::{
    LINE_NAMESPACE, Manifest, NewLine, PublicKey, SIGNATURE_NAMESPACE, SigningKey, line_signature,
};

use crate::desk::desk;
use crate::failure::{About, Done, Failure};
use crate::files::{self, Secrecy};
use crate::private_ids::CHECKED_IDS;
use crate::terminal;

pub struct Key {
    path: PathBuf,
    public: PublicKey,
    /// The file, if it is a private key that needs no other program. It is read once, since it may be a pipe.
    private: Option<Vec<u8>>,
}

impl Key {
    /// Asks for no passphrase and no touch until it signs.
    pub fn read(path: &Path) -> Done<Self> {
        let bytes = files::read(path, SMALL_FILE_BYTES)?;
        let public = PublicKey::from_openssh(&bytes).about(path)?;
        let is_private = String::from_utf8_lossy(&bytes).contains("PRIVATE KEY-----");
        Ok(Self { path: path.into(), private: (is_private && public.is_ed25519()).then_some(bytes), public })
    }

    /// Whether the party's signature beside the manifest at `path` is a good one, and made with this very key.
    pub fn has_signed(&self, manifest: &Manifest, path: &Path, party: &str) -> bool {
        files::existing_signature(manifest, path, party)
            .and_then(|path| files::read(&path, SMALL_FILE_BYTES).ok())
            .is_some_and(|signature| self.public.verify(manifest, &signature).is_ok())
    }

    /// The party's signature beside the manifest, if `sign` would replace it.
    pub fn outdated_signature(&self, manifest: &Manifest, path: &Path, party: &str) -> Option<PathBuf> {
        let present = files::existing_signature(manifest, path, party)?;
        let is_own = files::refuse_anothers_signature(&present, &self.public).is_ok();
        (is_own && !self.has_signed(manifest, path, party)).then_some(present)
    }

    /// A checked signature of the manifest at `path`. Nothing is written yet.
    pub fn sign(&self, manifest: &Manifest, path: &Path, party: &str) -> Done<Signed> {
        if files::is_stream(path) {
            return Err(Failure::at(path, "it is no file, so no signature can lie beside it"));
        }
        let present = files::existing_signature(manifest, path, party);
        let output = present.unwrap_or_else(|| files::signature_path(manifest, path, party));
        files::refuse_anothers_signature(&output, &self.public)?;
        // Some types of key never give the same signature twice.
        let needs_signature = !self.has_signed(manifest, path, party);
        let ids = manifest.private_ids().filter(|_| !self.has_checked_ids(manifest, path, party));
        let private = self.private.as_ref().filter(|_| needs_signature || ids.is_some());
        let key = private
            .map(|bytes| SigningKey::from_openssh(bytes, || self.passphrase()))
            .transpose()
            .about(&self.path)?;
        let signed =
            |text: &str, sign: fn(&SigningKey, &Manifest) -> proof_manifest::Result<String>| match &key {
                Some(key) => sign(key, manifest).map(String::into_bytes).about(&self.path),
                None => self.sign_with_openssh(SIGNATURE_NAMESPACE, text),
            };
        let signature = needs_signature.then(|| signed(manifest.text(), SigningKey::sign)).transpose()?;
        if let Some(signature) = &signature {
            self.public.verify(manifest, signature).map_err(|error| Failure::at(&self.path, error))?;
        }
        let of_ids = ids.map(|ids| signed(&ids, SigningKey::sign_private_ids)).transpose()?;
        Ok(Signed { output, party: party.into(), signature, of_ids })
    }

    /// Asks for its passphrase now, before any lock is held.
    pub fn for_lines(self) -> Done<LineKey> {
        let secret = self.private.as_ref().map(|bytes| SigningKey::from_openssh(bytes, || self.passphrase()));
        Ok(LineKey { secret: secret.transpose().about(&self.path)?, key: self })
    }

    fn has_checked_ids(&self, manifest: &Manifest, path: &Path, party: &str) -> bool {
        files::existing_signature(manifest, path, party)
            .and_then(|signature| files::read(&signature.with_extension(CHECKED_IDS), SMALL_FILE_BYTES).ok())
            .is_some_and(|signature| self.public.has_signed_private_ids(manifest, &signature))
    }

    /// The other side can send a file of ids that takes the place of the party's own, with two of them swapped.
    pub fn require_own_ids(&self, previous: &Manifest, path: &Path, party: &str) -> Done<()> {
        if previous.private_ids().is_none() || self.has_checked_ids(previous, path, party) {
            return Ok(());
        }
        let name = path.display();
        if self.has_signed(previous, path, party) {
            return Err(Failure::finding(format!(
                "{name}.ids: nothing shows that these are the ids which you checked; run `sign {name}` again, with your own --log"
            )));
        }
        terminal::note(format!(
            "{name}.ids: you have not checked which id is which row; `verify` does, with each --log of the chain"
        ));
        Ok(())
    }

    fn passphrase(&self) -> io::Result<String> {
        desk().passphrase(&proof_manifest_report::printable(&self.path.to_string_lossy()))
    }

    fn sign_with_openssh(&self, namespace: &str, text: &str) -> Done<Vec<u8>> {
        desk().sign_with_openssh(&self.path, namespace, text).about(&self.path)
    }
}

/// A key that is ready to sign the lines of a log.
pub struct LineKey {
    key: Key,
    secret: Option<SigningKey>,
}

impl LineKey {
    pub fn path(&self) -> &Path {
        &self.key.path
    }

    pub fn sign(&self, line: &NewLine) -> Done<String> {
        match &self.secret {
            Some(secret) => secret.sign_line(line),
            None => line_signature(line, &self.key.sign_with_openssh(LINE_NAMESPACE, line.hash())?),
        }
        .about(self.path())
    }
}

pub struct Signed {
    output: PathBuf,
    party: String,
    /// None if a good one is there already.
    signature: Option<Vec<u8>>,
    /// Likewise, of the manifest's private ids, if it has any.
    of_ids: Option<Vec<u8>>,
}

impl Signed {
    pub fn write(self) -> Done<()> {
        if let Some(signature) = &self.of_ids {
            // Whoever has it can test a guess at the ids.
            let file = self.output.with_extension(CHECKED_IDS);
            if files::is_file(&file) {
                files::replace(&file, signature).and_then(|_| files::keep_private(&file))?;
            } else {
                files::create(&file, signature, Secrecy::Private)?;
            }
        }
        let is_written =
            self.signature.map_or(Ok(false), |signature| files::write(&self.output, &signature, &[]))?;
        let verb = if is_written { "wrote" } else { "unchanged:" };
        terminal::say(format!("{verb} {}, signed as {}", self.output.display(), self.party));
        Ok(())
    }
}
