//! The file system.

use std::any::Any;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use proof_manifest_commands::desk::{Disk, Entry, NewFile};

use super::progress::Machine;
use super::{atomic, stream};

impl Disk for Machine {
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read>, u64)> {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        Ok((Box::new(file), length))
    }

    fn entry(&self, path: &Path) -> Entry {
        match fs::metadata(path) {
            Err(_) => Entry::Absent,
            Ok(found) if found.is_file() => Entry::File,
            Ok(found) if found.is_dir() => Entry::Folder,
            Ok(_) => Entry::Other,
        }
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn is_stream(&self, path: &Path) -> bool {
        stream::is_stream(path)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect()
    }

    fn create<'f>(&self, files: &[NewFile<'f>]) -> Result<(), (&'f Path, io::Error)> {
        atomic::create(files)
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        atomic::replace(path, bytes)
    }

    fn append_to_stream(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.without_progress(|| stream::append(path, bytes))
    }

    fn keep_private(&self, path: &Path) -> io::Result<()> {
        #[cfg(unix)]
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        Ok(())
    }

    fn lock_folder_of(&self, path: &Path) -> Box<dyn Any> {
        Box::new(atomic::lock_folder_of(path))
    }
}
