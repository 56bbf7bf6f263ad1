//! Reading within a limit, and writing so that a file is whole or absent, and nothing precious is replaced.

mod names;

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

pub use names::*;
use proof_manifest::PublicKey;
use proof_manifest::limits::{MANIFEST_BYTES, SMALL_FILE_BYTES};
use proof_manifest_report::count;

pub use crate::desk::Secrecy;
use crate::desk::{Entry, desk};
use crate::failure::{About, Done, Failure};

pub fn read(path: &Path, most_bytes: usize) -> Done<Vec<u8>> {
    let (file, stated) = desk().open(path).about(path)?;
    let mut bytes = Vec::new();
    if stated <= most_bytes as u64 {
        bytes.reserve(stated as usize + 1);
        file.take(most_bytes as u64 + 1).read_to_end(&mut bytes).about(path)?;
    }
    if stated.max(bytes.len() as u64) > most_bytes as u64 {
        return Err(Failure::at(path, format!("it is past the limit of {} bytes", count(most_bytes))));
    }
    Ok(bytes)
}

/// Nothing of a pipe, which could not be read again.
pub fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if is_file(path) {
        let _ = desk().open(path).and_then(|(file, _)| file.take(1_024).read_to_end(&mut start));
    }
    start
}

pub fn is_file(path: &Path) -> bool {
    desk().entry(path) == Entry::File
}

pub fn is_folder(path: &Path) -> bool {
    desk().entry(path) == Entry::Folder
}

pub fn is_stream(path: &Path) -> bool {
    desk().is_stream(path)
}

/// A link that leads nowhere takes a name too.
pub fn is_taken(path: &Path) -> bool {
    exists(path) || desk().is_link(path)
}

/// The paths, with each folder replaced by the wanted files in and below it. Hidden names and links to folders are passed over.
pub fn with_folders_opened(
    paths: &[PathBuf],
    what: &str,
    is_wanted: impl Fn(&Path) -> bool,
) -> Done<Vec<PathBuf>> {
    let mut all = Vec::new();
    for path in paths {
        let (before, mut unopened) = (all.len(), Vec::new());
        if is_folder(path) { &mut unopened } else { &mut all }.push(path.clone());
        while let Some(folder) = unopened.pop() {
            let names = desk().names_in(&folder).about(&folder)?.into_iter();
            for inner in
                names.filter(|name| !name.as_encoded_bytes().starts_with(b".")).map(|name| folder.join(name))
            {
                match desk().entry(&inner) {
                    Entry::Folder if !desk().is_link(&inner) => unopened.push(inner),
                    Entry::File | Entry::Absent if is_wanted(&inner) => all.push(inner),
                    _ => {}
                }
            }
        }
        if all.len() == before {
            return Err(Failure::at(path, format!("this folder holds no {what}")));
        }
        all[before..].sort();
    }
    Ok(all)
}

fn is_signature(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "sig")
}

fn is_signed(path: &Path) -> bool {
    has_a_signature_among(&siblings(path), path)
}

/// The files in the same folder that have a signature beside them, whatever they are called.
pub fn signed_siblings(path: &Path) -> Vec<PathBuf> {
    let all = siblings(path);
    all.iter().filter(|other| !is_signature(other) && has_a_signature_among(&all, other)).cloned().collect()
}

fn has_a_signature_among(sorted: &[PathBuf], path: &Path) -> bool {
    let start = with_ending(path, ".");
    let start = start.file_name().unwrap_or_default().as_encoded_bytes();
    let name = |other: &PathBuf| other.file_name().unwrap_or_default().as_encoded_bytes().to_owned();
    let later = &sorted[sorted.partition_point(|other| *name(other) < *start)..];
    later.iter().take_while(|other| name(other).starts_with(start)).any(|other| is_signature(other))
}

/// Writes a result, unless that would replace a key, a contract, a signature, a signed file or one of `inputs`.
///
/// Returns whether anything changed.
pub fn write(path: &Path, bytes: &[u8], inputs: &[&Path]) -> Done<bool> {
    if is_stream(path) {
        return desk().append_to_stream(path, bytes).about(path).map(|()| true);
    }
    let Ok(target) = desk().canonical(path) else {
        return match desk().create(&[(path, bytes, Secrecy::Public)]) {
            // Another run got there first.
            Err((_, error)) if error.kind() == ErrorKind::AlreadyExists && exists(path) => {
                write(path, bytes, inputs)
            }
            created => created.map_err(|(_, error)| Failure::at(path, error)).map(|()| true),
        };
    };
    // What is replaced must be what was judged.
    let _lock = desk().lock_folder_of(&target);
    let present = read(path, MANIFEST_BYTES)?;
    let (text, refuse) = (String::from_utf8_lossy(&present), |what| {
        Failure::at(path, format!("it is {what}, and is never overwritten"))
    });
    if proof_manifest::text::normalise(&text).as_bytes() == bytes {
        return Ok(false);
    }
    if text
        .lines()
        .next()
        .is_some_and(|first| first.ends_with("PRIVATE KEY-----") || first.starts_with("ssh-"))
        || PublicKey::from_openssh(&present).is_ok()
    {
        return Err(refuse("a key"));
    }
    if is_signature(path) || is_signature(&target) || PublicKey::named_by(&present).is_some() {
        refuse_anothers_signature(path, &PublicKey::named_by(bytes).ok_or_else(|| refuse("a signature"))?)?;
    }
    if is_signed(path) || is_signed(&target) {
        return Err(refuse("signed (a .sig file lies beside it)"));
    }
    if proof_manifest::first_manifest(&present).is_some() {
        return Err(refuse("a recorded log"));
    }
    if target.extension().is_some_and(|extension| extension == "contract") {
        return Err(refuse("a contract"));
    }
    if inputs.iter().any(|input| desk().canonical(input).is_ok_and(|input| input == target)) {
        return Err(refuse("an input of this command"));
    }
    replace(&target, bytes).map(|()| true)
}

/// Only an empty file, or a signature by the same key, may give way to a signature.
pub fn refuse_anothers_signature(path: &Path, key: &PublicKey) -> Done<()> {
    if desk().is_link(path)
        && !PublicKey::named_by(&read(path, SMALL_FILE_BYTES)?).is_some_and(|other| other == *key)
    {
        return Err(Failure::at(
            path,
            "it is a link to another file, and is never overwritten; move it away",
        ));
    }
    let present = if is_file(path) { read(path, SMALL_FILE_BYTES)? } else { Vec::new() };
    let what = match PublicKey::named_by(&present) {
        None if present.trim_ascii().is_empty() => return Ok(()),
        None => "no signature by this key".into(),
        Some(other) if other == *key => return Ok(()),
        Some(other) => format!("a signature by another key, {}", other.fingerprint()),
    };
    Err(Failure::at(path, format!("it is {what}, and is never overwritten; if it is wrong, move it away")))
}

/// Puts new content in place of a file's, all at once, and keeps its owner and permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> Done<()> {
    desk().replace(path, bytes).about(path)
}

/// Lets only its owner read a file.
pub fn keep_private(path: &Path) -> Done<()> {
    desk().keep_private(path).about(path)
}

/// Writes a file that must not exist yet.
pub fn create(path: &Path, bytes: &[u8], secrecy: Secrecy) -> Done<()> {
    create_all(&[(path, bytes, secrecy)])
}

/// Like [`create`], for files that belong together: all are written, in order, or none.
pub fn create_all(files: &[(&Path, &[u8], Secrecy)]) -> Done<()> {
    desk().create(files).map_err(|(path, error)| match error.kind() {
        ErrorKind::AlreadyExists => Failure::at(path, "it exists, and is never overwritten"),
        _ => Failure::at(path, error),
    })
}
