//! A log that several writers append to, any of which may be killed at any moment.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crate::machine::atomic::sync_folder_of;
use crate::machine::interrupt::uninterrupted;

/// It holds the log's lock until it is dropped. The system frees that of a writer that is killed.
pub struct Journal<'p> {
    path: &'p Path,
    file: File,
}

impl<'p> Journal<'p> {
    /// Waits for the lock. A log that does not exist is made.
    pub fn open(path: &'p Path) -> io::Result<Self> {
        if proof_manifest_commands::files::is_stream(path) {
            return Err(io::Error::other("it is no file, so nothing can be recorded in it"));
        }
        let file = File::options().read(true).append(true).create(true).open(path)?;
        file.lock()?;
        Ok(Self { path, file })
    }

    pub fn reader(&self) -> io::Result<impl Read> {
        (&self.file).rewind().map(|()| &self.file)
    }

    pub fn metadata(&self) -> io::Result<Metadata> {
        self.file.metadata()
    }

    /// It changes with any write to the log, and when another file takes its place.
    pub fn fingerprint(&self) -> io::Result<String> {
        let found = self.metadata()?;
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            (found.ino(), found.ctime(), found.ctime_nsec())
        };
        #[cfg(not(unix))]
        let identity = found.created().ok();
        Ok(format!("{} {:?} {identity:?}", found.len(), found.modified()?))
    }

    /// The bytes after the last line end.
    fn tail(&self) -> io::Result<Vec<u8>> {
        let (length, mut span) = (self.metadata()?.len(), 1 << 10);
        loop {
            let mut tail = Vec::new();
            (&self.file).seek(SeekFrom::Start(length.saturating_sub(span)))?;
            (&self.file).read_to_end(&mut tail)?;
            match tail.iter().rposition(|byte| b"\n\r".contains(byte)) {
                Some(end) => return Ok(tail.split_off(end + 1)),
                None if span >= length => return Ok(tail),
                None => span *= 16,
            }
        }
    }

    /// Cuts off a line that was never finished, and returns it.
    pub fn cut_tail(&self) -> io::Result<Vec<u8>> {
        let tail = self.tail()?;
        // On Windows, a file that is open for appending cannot be shortened.
        File::options().write(true).open(self.path)?.set_len(self.metadata()?.len() - tail.len() as u64)?;
        Ok(tail)
    }

    /// The lines are on disk when it returns.
    pub fn append(&self, lines: &str) -> io::Result<()> {
        let (length, front) = (self.metadata()?.len(), if self.tail()?.is_empty() { "" } else { "\n" });
        uninterrupted(|| {
            let written = (&self.file)
                .write_all([front, lines].concat().as_bytes())
                .and_then(|()| self.file.sync_data());
            // A writer who is told of a failure will try again.
            written.inspect_err(|_| _ = self.file.set_len(length))?;
            if length == 0 { sync_folder_of(self.path) } else { Ok(()) }
        })
    }
}
