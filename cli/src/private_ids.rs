//! The private file beside an amendment, which says which id is which row of its opening.

use std::path::{Path, PathBuf};

use proof_manifest::Manifest;
use proof_manifest::limits::OPENING_LOG_BYTES;

use crate::failure::{About, Failure, Outcome};
use crate::files::{self, Secrecy};
use crate::terminal;

fn beside(manifest: &Path) -> PathBuf {
    files::with_ending(manifest, ".ids")
}

/// The manifest with the ids that lie beside it, if any do.
pub fn attached(manifest: &Manifest, path: &Path) -> Outcome<Manifest> {
    let file = beside(path);
    if !manifest.contract().has_rows() || !file.exists() {
        return Ok(manifest.clone());
    }
    manifest.with_private_ids(files::read(&file, OPENING_LOG_BYTES)?).about(&file)
}

/// A file that came with the manifest must agree with the reader's own log. A damaged one is just written again.
pub fn require_agreement(checked: &Manifest, path: &Path) -> Outcome<()> {
    let (own, received) =
        (checked.private_ids(), attached(checked, path).ok().and_then(|each| each.private_ids()));
    if own.zip(received).is_some_and(|(own, received)| own != received) {
        let cause = "it has other ids in its rows than your log gives; find out why, and delete it to sign by your log";
        return Err(Failure::finding(format!("{}: {cause}", beside(path).display())));
    }
    Ok(())
}

pub fn write(manifest: &Manifest, path: &Path) -> Outcome<()> {
    let Some(text) = manifest.private_ids().filter(|_| !files::is_stream(path)) else {
        if manifest.contract().has_rows() {
            terminal::note(
                "the private file of its ids was not written; `sign --log` writes it beside the manifest",
            );
        }
        return Ok(());
    };
    let file = beside(path);
    if !file.exists() {
        files::create(&file, text.as_bytes(), Secrecy::Private)?;
    } else if files::read(&file, OPENING_LOG_BYTES)? != text.as_bytes() {
        files::replace(&file, text.as_bytes())?;
    }
    terminal::say(format!("{} says which id is which row; keep it from third parties", file.display()));
    Ok(())
}
