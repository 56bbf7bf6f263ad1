//! All that a command needs from outside. A front end installs one desk, which then serves its whole process.

use std::any::Any;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use proof_manifest::{Day, KeyTime, Signers, SigningKey};
use proof_manifest_report::table::Table;

pub trait Desk: Disk + Terminal + System + Sync {}

impl<T: Disk + Terminal + System + Sync> Desk for T {}

/// What a path leads to, after any links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Absent,
    File,
    Folder,
    /// A pipe or a device.
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Secrecy {
    Public,
    /// Only its owner may read it.
    Private,
}

pub type NewFile<'f> = (&'f Path, &'f [u8], Secrecy);

/// It does as it is told. What may be overwritten is decided in [`files`](crate::files).
pub trait Disk {
    /// With the length that it states, which for a pipe is 0.
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read>, u64)>;
    fn entry(&self, path: &Path) -> Entry;
    fn is_link(&self, path: &Path) -> bool;
    /// Whether what is written there is added to something that is no file of its own.
    fn is_stream(&self, path: &Path) -> bool;
    fn canonical(&self, path: &Path) -> io::Result<PathBuf>;
    fn names_in(&self, folder: &Path) -> io::Result<Vec<OsString>>;
    /// Writes files that must not exist yet, in order: all of them, or none. An error comes with its file.
    fn create<'f>(&self, files: &[NewFile<'f>]) -> Result<(), (&'f Path, io::Error)>;
    fn create_folder(&self, path: &Path) -> io::Result<()>;
    /// All at once, and keeps the file's owner and permissions.
    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;
    fn append_to_stream(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;
    fn keep_private(&self, path: &Path) -> io::Result<()>;
    /// Keeps other runs from replacing a file in the same folder until the result is dropped.
    fn lock_folder_of(&self, path: &Path) -> Box<dyn Any>;
}

/// The person who gave the command. Text may hold a terminal's colours.
pub trait Terminal {
    fn print(&self, text: &str);
    fn print_aside(&self, text: &str);
    /// Says what long work is at, in place of what it said before.
    fn show_progress(&self, words: &str);
    /// With nobody there, the answer is no.
    fn confirms(&self, question: &str) -> bool;
    fn passphrase(&self, key_name: &str) -> io::Result<String>;
    fn standard_input(&self) -> Box<dyn Read>;
    /// A flag that is set when the person says to stop, or when the time is up.
    fn stop_flag(&self, timeout: Option<Duration>) -> Arc<AtomicBool>;
}

/// The clock, randomness, and what only some front ends can do.
pub trait System {
    fn today(&self) -> Day;
    fn key_time(&self, text: &str) -> proof_manifest::Result<KeyTime>;
    fn signers(&self, allowed_signers: &[u8]) -> proof_manifest::Result<Signers>;
    fn new_key(&self, party: &str) -> proof_manifest::Result<SigningKey>;
    /// For a key whose secret is in an agent or a security key, or of another type than Ed25519.
    fn sign_with_openssh(&self, key: &Path, namespace: &str, text: &str) -> io::Result<Vec<u8>>;
    fn workbook(&self, tables: &[Table]) -> io::Result<Vec<u8>>;
}

static INSTALLED: OnceLock<&'static dyn Desk> = OnceLock::new();

/// A front end calls this before any command. The first desk stays.
pub fn install(desk: &'static dyn Desk) {
    INSTALLED.get_or_init(|| desk);
}

#[expect(clippy::expect_used, reason = "no input can bring this about, and no command can go on without one")]
pub fn desk() -> &'static dyn Desk {
    *INSTALLED.get().expect("the front end has installed no desk")
}
