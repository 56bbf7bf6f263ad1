//! Output that is no file of its own: a device, a pipe, or a descriptor that the shell has opened.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use proof_manifest_commands::files::folder_of;

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

pub fn is_stream(path: &Path) -> bool {
    descriptor(path).is_some() || fs::metadata(path).is_ok_and(|found| !found.is_file())
}

/// Adds to whatever it holds.
pub fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let descriptor = descriptor(path);
    // Opened anew, these two would have a position of their own, and the next message would overwrite the bytes.
    match descriptor.as_deref().and_then(Path::file_name).and_then(|number| number.to_str()) {
        Some("1") => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        Some("2") => io::stderr().write_all(bytes),
        _ if descriptor.as_ref().is_some_and(|link| {
            link.symlink_metadata().is_ok_and(|found| found.permissions().readonly())
        }) =>
        {
            Err(io::Error::other("it is open for reading only"))
        }
        _ => File::options().append(true).open(path)?.write_all(bytes),
    }
}

/// The `/dev/fd/N` that a path such as `/dev/stdout` leads to.
fn descriptor(path: &Path) -> Option<PathBuf> {
    let links = std::iter::successors(Some(path.to_owned()), |link| {
        Some(folder_of(link).join(link.read_link().ok()?))
    });
    links.take(MOST_LINKS).find(|link| {
        fs::canonicalize(folder_of(link)).is_ok_and(|folder| {
            folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
        })
    })
}
