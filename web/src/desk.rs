//! A desk in memory. It is laid out afresh for each request, and keeps what a command prints and writes.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::time::Duration;

use proof_manifest::{Day, KeyTime, Signers, SigningKey, key_time_at};
use proof_manifest_commands::desk::{Disk, Entry, NewFile, System, Terminal, install};
use proof_manifest_report::table::Table;
use serde::{Deserialize, Serialize};

use crate::outside::tell;

const SECONDS_A_DAY: i64 = 86_400;

/// What the page knows of its person and its machine.
#[derive(Default, Deserialize)]
pub struct Setting {
    unix_seconds: i64,
    utc_offset: i32,
    /// From the browser's source of randomness.
    seed: [u8; 32],
    passphrase: Option<String>,
    /// The questions to which the person has said yes, word for word.
    confirmed: BTreeSet<String>,
}

#[derive(Default, Serialize)]
pub struct Transcript {
    output: String,
    errors: String,
    /// Both, in the order in which they came.
    all: String,
    /// The first that the person has yet to answer.
    question: Option<String>,
    written: BTreeMap<String, String>,
}

#[derive(Default)]
struct Contents {
    files: BTreeMap<PathBuf, Arc<[u8]>>,
    setting: Setting,
    transcript: Transcript,
}

#[derive(Default)]
struct Page(Mutex<Contents>);

static PAGE: LazyLock<Page> = LazyLock::new(Page::default);

pub fn lay_out(files: Vec<(String, Arc<[u8]>)>, setting: Setting) {
    install(&*PAGE);
    let files = files.into_iter().map(|(name, bytes)| (rooted(Path::new(&name)), bytes)).collect();
    *PAGE.contents() = Contents { files, setting, transcript: Transcript::default() };
}

/// Clears the desk.
pub fn transcript() -> Transcript {
    std::mem::take(&mut *PAGE.contents()).transcript
}

pub fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

fn rooted(path: &Path) -> PathBuf {
    let mut whole = PathBuf::from("/");
    for part in path.components() {
        match part {
            Component::Normal(name) => whole.push(name),
            Component::ParentDir => _ = whole.pop(),
            _ => {}
        }
    }
    whole
}

fn not_here<T>(what: &str) -> io::Result<T> {
    Err(io::Error::other(format!("a browser cannot {what}; the `manifest` command can")))
}

fn absent() -> io::Error {
    io::Error::new(ErrorKind::NotFound, "it is not among your files; add it")
}

impl Page {
    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}

impl Disk for Page {
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read>, u64)> {
        let bytes = self.contents().files.get(&rooted(path)).cloned().ok_or_else(absent)?;
        let length = bytes.len() as u64;
        Ok((Box::new(Cursor::new(bytes)), length))
    }

    fn entry(&self, path: &Path) -> Entry {
        let path = rooted(path);
        match self.contents().files.range(path.clone()..).next() {
            Some((first, _)) if *first == path => Entry::File,
            Some((first, _)) if first.starts_with(&path) => Entry::Folder,
            _ => Entry::Absent,
        }
    }

    fn is_link(&self, _: &Path) -> bool {
        false
    }

    fn is_stream(&self, _: &Path) -> bool {
        false
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        if self.entry(path) == Entry::Absent { Err(absent()) } else { Ok(rooted(path)) }
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let (folder, contents) = (rooted(folder), self.contents());
        let names = contents
            .files
            .keys()
            .filter_map(|path| Some(path.strip_prefix(&folder).ok()?.iter().next()?.into()));
        Ok(BTreeSet::from_iter(names).into_iter().collect())
    }

    fn create<'f>(&self, files: &[NewFile<'f>]) -> Result<(), (&'f Path, io::Error)> {
        if let Some((taken, ..)) = files.iter().find(|(path, ..)| self.entry(path) != Entry::Absent) {
            return Err((taken, ErrorKind::AlreadyExists.into()));
        }
        files
            .iter()
            .try_for_each(|(path, bytes, _)| self.replace(path, bytes).map_err(|error| (*path, error)))
    }

    fn create_folder(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let (path, text, mut contents) =
            (rooted(path), str::from_utf8(bytes).map_err(io::Error::other)?, self.contents());
        contents.transcript.written.insert(path.to_string_lossy()[1..].into(), text.into());
        contents.files.insert(path, bytes.into());
        Ok(())
    }

    fn append_to_stream(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        not_here("write to a stream")
    }

    fn keep_private(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    fn lock_folder_of(&self, _: &Path) -> Box<dyn Any> {
        Box::new(())
    }
}

impl Terminal for Page {
    fn print(&self, text: &str) {
        let (text, transcript) = (plain(text), &mut self.contents().transcript);
        transcript.output += &text;
        transcript.all += &text;
    }

    fn print_aside(&self, text: &str) {
        let (text, transcript) = (plain(text), &mut self.contents().transcript);
        transcript.errors += &text;
        transcript.all += &text;
    }

    fn show_progress(&self, words: &str) {
        tell("progress", words);
    }

    fn confirms(&self, question: &str) -> bool {
        let mut contents = self.contents();
        let is_confirmed = contents.setting.confirmed.contains(question);
        if !is_confirmed {
            contents.transcript.question.get_or_insert(question.into());
        }
        is_confirmed
    }

    fn passphrase(&self, _: &str) -> io::Result<String> {
        self.contents().setting.passphrase.clone().ok_or_else(|| io::Error::other("type it beside the key"))
    }

    fn standard_input(&self) -> Box<dyn Read> {
        Box::new(io::empty())
    }

    /// The page stops work by ending the worker.
    fn stop_flag(&self, _: Option<Duration>) -> Arc<AtomicBool> {
        Arc::default()
    }
}

impl System for Page {
    fn today(&self) -> Day {
        let setting = &self.contents().setting;
        (setting.unix_seconds + i64::from(setting.utc_offset)).div_euclid(SECONDS_A_DAY)
    }

    fn key_time(&self, text: &str) -> proof_manifest::Result<KeyTime> {
        key_time_at(text, self.contents().setting.utc_offset)
    }

    fn signers(&self, allowed_signers: &[u8]) -> proof_manifest::Result<Signers> {
        let setting = &self.contents().setting;
        Signers::parse_at(
            allowed_signers,
            KeyTime::from_unix_seconds(setting.unix_seconds),
            setting.utc_offset,
        )
    }

    fn new_key(&self, party: &str) -> proof_manifest::Result<SigningKey> {
        Ok(SigningKey::from_seed(party, &self.contents().setting.seed))
    }

    fn sign_with_openssh(&self, _: &Path, _: &str, _: &str) -> io::Result<Vec<u8>> {
        not_here("sign with any key but a private Ed25519 key")
    }

    fn workbook(&self, _: &[Table]) -> io::Result<Vec<u8>> {
        not_here("write a workbook")
    }
}
