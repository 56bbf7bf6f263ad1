//! Writing so that a file is whole or absent, after Ctrl-C or a loss of power too.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use proof_manifest_commands::desk::Secrecy;
use tempfile::NamedTempFile;

use super::interrupt::uninterrupted;
use proof_manifest_commands::files::folder_of;

/// Writes files that must not exist yet, in order: all of them, or none. An error comes with its file.
pub fn create<'p>(files: &[(&'p Path, &[u8], Secrecy)]) -> Result<(), (&'p Path, io::Error)> {
    uninterrupted(|| {
        for (count, (path, bytes, secrecy)) in files.iter().enumerate() {
            if let Err(error) =
                staged(path, bytes, *secrecy).and_then(|file| Ok(file.persist_noclobber(path)?))
            {
                files[..count].iter().for_each(|(made, ..)| _ = fs::remove_file(made));
                return Err((*path, error));
            }
            sync_folder_of(path).map_err(|error| (*path, error))?;
        }
        Ok(())
    })
}

/// Puts new content in place of a file's, all at once, and keeps its owner and permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = fs::canonicalize(path)?;
    let old = fs::metadata(&target)?;
    // A rename asks only the folder for leave.
    if old.permissions().readonly() {
        return Err(io::Error::other("it is read-only, and is left alone"));
    }
    File::options().write(true).open(&target)?;
    uninterrupted(|| {
        let file = staged(&target, bytes, Secrecy::Private)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let new = file.as_file().metadata()?;
            if (new.uid(), new.gid()) != (old.uid(), old.gid()) {
                fchown(file.as_file(), Some(old.uid()), Some(old.gid())).map_err(|error| {
                    io::Error::other(format!("it would lose its owner or group, and is left alone: {error}"))
                })?;
            }
        }
        file.as_file().set_permissions(old.permissions())?;
        file.persist(&target)?;
        sync_folder_of(&target)
    })
}

/// Keeps other runs from replacing a file in the same folder until it is dropped, where the system can do that.
pub fn lock_folder_of(path: &Path) -> Option<File> {
    File::open(folder_of(path)).ok().filter(|folder| folder.lock().is_ok())
}

/// The bytes, safely on disk beside `path`.
fn staged(path: &Path, bytes: &[u8], secrecy: Secrecy) -> io::Result<NamedTempFile> {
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
        .make_in(folder_of(path), |staging| options.open(staging))?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_data()?;
    Ok(file)
}

/// A new name is on disk only once its folder is. Not every folder can be opened, nor every file system sync one.
pub fn sync_folder_of(path: &Path) -> io::Result<()> {
    match File::open(folder_of(path)).and_then(|folder| folder.sync_all()) {
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::PermissionDenied | ErrorKind::InvalidInput | ErrorKind::Unsupported
            ) =>
        {
            Ok(())
        }
        result => result,
    }
}
