//! Reading within a limit, and writing so that a file is whole or absent, and nothing precious is replaced.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use proof_manifest::limits::MANIFEST_BYTES;
use proof_manifest_dsl::show;
use tempfile::NamedTempFile;

use crate::failure::{About, Failure, Outcome};

pub fn read(path: &Path, most_bytes: usize) -> Outcome<Vec<u8>> {
    let file = File::open(path).about(path)?;
    let stated = file.metadata().about(path)?.len();
    let mut bytes = Vec::new();
    if stated <= most_bytes as u64 {
        bytes.reserve(stated as usize + 1);
        file.take(most_bytes as u64 + 1).read_to_end(&mut bytes).about(path)?;
    }
    if stated.max(bytes.len() as u64) > most_bytes as u64 {
        return Err(Failure::at(path, format!("it is past the limit of {} bytes", show::count(most_bytes))));
    }
    Ok(bytes)
}

/// `path` with `ending` after its whole name.
pub fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// The file's name without its folder and last extension, and with `ending`.
pub fn named_after(path: &Path, ending: &str) -> PathBuf {
    with_ending(Path::new(path.file_stem().unwrap_or_default()), ending)
}

pub fn evidence_path(manifest: &Path) -> PathBuf {
    with_ending(manifest, ".evidence")
}

pub fn signature_path(manifest: &Path, party: &str) -> PathBuf {
    with_ending(manifest, &format!(".{party}.sig"))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The files in the same folder, by name.
pub fn siblings(path: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder_of(path)).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| path.with_file_name(entry.file_name())).collect();
    paths.sort();
    paths
}

fn is_signature(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "sig")
}

fn is_signed(path: &Path) -> bool {
    let start = with_ending(path, ".");
    siblings(path).iter().any(|other| {
        is_signature(other)
            && other.as_os_str().as_encoded_bytes().starts_with(start.as_os_str().as_encoded_bytes())
    })
}

/// Writes a result, unless that would replace a key, a contract, a signature, a signed file or one of `inputs`.
///
/// Returns whether anything changed.
pub fn write(path: &Path, bytes: &[u8], inputs: &[&Path]) -> Outcome<bool> {
    // A device or a pipe has no content to protect, and must not be replaced by a file.
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return fs::write(path, bytes).about(path).map(|()| true);
    }
    let Ok(target) = fs::canonicalize(path) else {
        return match staged(path, bytes, Secrecy::Public)?.persist_noclobber(path) {
            // Another run got there first.
            Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists && path.exists() => {
                write(path, bytes, inputs)
            }
            persisted => persisted.map_err(|failed| Failure::at(path, failed.error)).map(|_| true),
        };
    };
    let present = read(path, MANIFEST_BYTES)?;
    let (text, refuse) = (String::from_utf8_lossy(&present), |what| {
        Failure::at(path, format!("it is {what}, and is never overwritten"))
    });
    if proof_manifest_dsl::normalise(&text).as_bytes() == bytes {
        return Ok(false);
    }
    if text
        .lines()
        .next()
        .is_some_and(|first| first.ends_with("PRIVATE KEY-----") || first.starts_with("ssh-"))
    {
        return Err(refuse("a key"));
    }
    if is_signature(&target) && !bytes.starts_with(b"-----BEGIN SSH SIGNATURE-----") {
        return Err(refuse("a signature"));
    }
    if is_signed(path) || is_signed(&target) {
        return Err(refuse("signed (a .sig file lies beside it)"));
    }
    if target.extension().is_some_and(|extension| extension == "contract") {
        return Err(refuse("a contract"));
    }
    if inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == target)) {
        return Err(refuse("an input of this command"));
    }
    replace(&target, bytes).map(|()| true)
}

/// Puts new content in place of a file's, all at once, and keeps its permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> Outcome<()> {
    let target = fs::canonicalize(path).about(path)?;
    let file = staged(&target, bytes, Secrecy::Private)?;
    file.as_file().set_permissions(fs::metadata(&target).about(path)?.permissions()).about(path)?;
    file.persist(&target).map(drop).map_err(|failed| Failure::at(path, failed.error))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Secrecy {
    Public,
    /// Only its owner may read it.
    Private,
}

/// Writes a file that must not exist yet.
pub fn create(path: &Path, bytes: &[u8], secrecy: Secrecy) -> Outcome<()> {
    staged(path, bytes, secrecy)?.persist_noclobber(path).map(drop).map_err(|failed| {
        match failed.error.kind() {
            ErrorKind::AlreadyExists => Failure::at(path, "it exists, and is never overwritten"),
            _ => Failure::at(path, failed.error),
        }
    })
}

/// The bytes, safely on disk beside `path`.
fn staged(path: &Path, bytes: &[u8], secrecy: Secrecy) -> Outcome<NamedTempFile> {
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if secrecy == Secrecy::Private { 0o600 } else { 0o666 },
    );
    let mut builder = tempfile::Builder::new();
    let mut file = builder
        .prefix(".manifest-")
        .suffix(".tmp")
        .make_in(folder_of(path), |staging| options.open(staging))
        .about(path)?;
    file.as_file_mut().write_all(bytes).and_then(|()| file.as_file().sync_data()).about(path)?;
    Ok(file)
}
