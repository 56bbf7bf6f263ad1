//! The private file beside an amendment, which says which id is which row of its opening.

use std::path::{Path, PathBuf};

use proof_manifest::limits::{OPENING_LOG_BYTES, SMALL_FILE_BYTES};
use proof_manifest::{Manifest, PublicKey};

use crate::desk::desk;
use crate::failure::{About, Done, Failure};
use crate::files::{self, Secrecy};
use crate::terminal;

/// In place of `sig`, for a party's signature of the private ids that it has checked.
pub const CHECKED_IDS: &str = "checked-ids";

/// How each such file starts.
const START: &[u8] = b"{\n  \"private_ids\"";

fn beside(manifest: &Path) -> PathBuf {
    files::with_ending(manifest, ".ids")
}

fn read(manifest: &Manifest, file: &Path) -> Done<Manifest> {
    manifest.with_private_ids(files::read(file, OPENING_LOG_BYTES)?).about(file)
}

/// The manifest with the ids that lie beside it, if any do.
pub fn attached(manifest: &Manifest, path: &Path) -> Done<Manifest> {
    let file = beside(path);
    if !manifest.contract().has_rows() || !files::exists(&file) {
        return Ok(manifest.clone());
    }
    let known = read(manifest, &file)?;
    require_agreement(&known, path, &file.display().to_string())?;
    require_checked(&known, path).map(|()| known)
}

/// A file that was sent later may have taken the place of the one that a party signed for itself.
fn require_checked(known: &Manifest, path: &Path) -> Done<()> {
    for party in known.contract().parties() {
        let Some(signature) = files::existing_signature(known, path, party) else { continue };
        let of_ids = signature.with_extension(CHECKED_IDS);
        let signature = files::read(&signature, SMALL_FILE_BYTES).unwrap_or_default();
        let signer = PublicKey::named_by(&signature).filter(|key| key.verify(known, &signature).is_ok());
        if let Some(signer) = signer.filter(|_| files::is_file(&of_ids))
            && !signer.has_signed_private_ids(known, &files::read(&of_ids, SMALL_FILE_BYTES)?)
        {
            let (file, path) = (beside(path), path.display());
            return Err(Failure::finding(format!(
                "{}: these are not the ids that {party} checked; delete it, and run `sign {path}` again, with your own --log",
                file.display()
            )));
        }
    }
    Ok(())
}

/// Anyone can send such a file, under any name. So each in the folder that is for this manifest must have the same ids.
pub fn require_agreement(known: &Manifest, path: &Path, origin: &str) -> Done<()> {
    let Some(own) = known.private_ids() else { return Ok(()) };
    let mut others = files::siblings(path)
        .into_iter()
        .filter(|other| files::is_file(other) && other.extension().is_some_and(|each| each == "ids"));
    match others
        .find(|other| read(known, other).is_ok_and(|other| other.private_ids().as_ref() != Some(&own)))
    {
        None => Ok(()),
        Some(other) => Err(Failure::finding(format!(
            "{}: it has other ids in its rows than {origin}; only your own log of the previous version is to be trusted",
            other.display()
        ))),
    }
}

pub fn write(manifest: &Manifest, path: &Path) -> Done<()> {
    let Some(text) = manifest.private_ids().filter(|_| !files::is_stream(path)) else {
        if manifest.contract().has_rows() {
            terminal::note(
                "the private file of its ids was not written; `sign --log` writes it beside the manifest",
            );
        }
        return Ok(());
    };
    let file = beside(path);
    if files::is_taken(&file) {
        let is_plain = files::is_file(&file) && !desk().is_link(&file);
        let present = is_plain.then(|| files::read(&file, OPENING_LOG_BYTES)).transpose()?;
        // One that is cut short is written again too.
        let Some(present) =
            present.filter(|present| present.starts_with(START) || START.starts_with(present))
        else {
            return Err(Failure::at(
                &file,
                "it is no private file of ids, and is never overwritten; move it away",
            ));
        };
        if present != text.as_bytes() {
            files::replace(&file, text.as_bytes())?;
        }
        files::keep_private(&file)?;
    } else {
        files::create(&file, text.as_bytes(), Secrecy::Private)?;
    }
    terminal::say(format!("{} says which id is which row; keep it from third parties", file.display()));
    Ok(())
}
