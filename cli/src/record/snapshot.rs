//! The snapshot beside a recorded log, in a database file. To delete it only costs time.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use proof_manifest::{Manifest, Snapshot, SnapshotChanges, sha256};
use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition};

use super::journal::Journal;
use proof_manifest_commands::files;

const ENTRIES: TableDefinition<&str, &str> = TableDefinition::new("entries");
/// The entry that says what the snapshot is of. The library has no such name.
const STAMP: &str = "~stamp";
const CHECK_DIGITS: usize = 8;
/// Without it, the database keeps up to 1 GiB of a new snapshot in memory.
const CACHE_BYTES: usize = 64 << 20;

pub struct SnapshotFile<'j> {
    database: Database,
    journal: &'j Journal<'j>,
    manifest: String,
}

pub fn beside(log: &Path) -> PathBuf {
    files::with_ending(log, ".snapshot")
}

/// The database trusts its file, and may panic on a damaged one.
fn guarded<T>(work: impl FnOnce() -> Result<T, redb::Error>) -> io::Result<T> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    panic::set_hook(hook);
    result.map_err(|_| io::Error::other("it is damaged"))?.map_err(io::Error::other)
}

fn check_digits(name: &str, text: &str) -> String {
    sha256([name, text].join("\n"))[..CHECK_DIGITS].into()
}

impl<'j> SnapshotFile<'j> {
    /// `None` unless it is that of this very log and manifest.
    pub fn open(path: &Path, journal: &'j Journal<'j>, manifest: &Manifest) -> Option<Self> {
        is_ours(path).then_some(())?;
        // One whose writer was killed is stale anyway.
        let database =
            guarded(|| Ok(Database::builder().set_repair_callback(|repair| repair.abort()).open(path)?))
                .ok()?;
        let snapshot = Self { database, journal, manifest: manifest.sha256().into() };
        let stamp = snapshot.within(STAMP..&format!("{STAMP}\0")).ok()?.pop()?.1;
        (stamp == snapshot.stamp().ok()?).then_some(snapshot)
    }

    /// Replaces an earlier snapshot, and no other file. It is as private as the log.
    pub fn save(
        path: &Path,
        journal: &'j Journal<'j>,
        manifest: &Manifest,
        entries: BTreeMap<String, String>,
    ) -> io::Result<()> {
        if path.symlink_metadata().is_ok() {
            if !is_ours(path) {
                return Err(io::Error::other("it is no snapshot, and is never overwritten"));
            }
            fs::remove_file(path)?;
        }
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options
            .write(true)
            .create_new(true)
            .open(path)?
            .set_permissions(journal.metadata()?.permissions())?;
        let mut snapshot = Self {
            database: guarded(|| Ok(Database::builder().set_cache_size(CACHE_BYTES).create(path)?))?,
            journal,
            manifest: manifest.sha256().into(),
        };
        snapshot.apply(entries.into_iter().map(|(name, text)| (name, Some(text))).collect())
    }

    fn stamp(&self) -> io::Result<String> {
        Ok(format!("{} {} {}", env!("CARGO_PKG_VERSION"), self.manifest, self.journal.fingerprint()?))
    }
}

/// A new database has its first bytes written last.
fn is_ours(path: &Path) -> bool {
    let mut start = Vec::new();
    path.symlink_metadata().is_ok_and(|found| found.is_file())
        && File::open(path).and_then(|file| file.take(4).read_to_end(&mut start)).is_ok()
        && (start == b"redb" || start.iter().all(|byte| *byte == 0))
}

impl Snapshot for SnapshotFile<'_> {
    fn within(&self, names: Range<&str>) -> io::Result<Vec<(String, String)>> {
        let kept: Vec<(String, String)> = guarded(|| {
            let table = self.database.begin_read()?.open_table(ENTRIES)?;
            table
                .range(names)?
                .map(|entry| Ok(entry.map(|(name, text)| (name.value().into(), text.value().into()))?))
                .collect()
        })?;
        let checked = kept.into_iter().map(|(name, kept)| {
            let (_, text) = kept
                .split_at_checked(CHECK_DIGITS)
                .filter(|(digits, text)| *digits == check_digits(&name, text))?;
            Some((name, text.into()))
        });
        checked.collect::<Option<_>>().ok_or_else(|| io::Error::other("it is damaged"))
    }

    /// From then on it is the snapshot of the log as that is now.
    fn apply(&mut self, mut changes: SnapshotChanges) -> io::Result<()> {
        changes.insert(STAMP.into(), Some(self.stamp()?));
        guarded(|| {
            let transaction = self.database.begin_write()?;
            let mut table = transaction.open_table(ENTRIES)?;
            for (name, text) in changes {
                match text {
                    Some(text) => table.insert(&*name, &*(check_digits(&name, &text) + &text))?,
                    None => table.remove(&*name)?,
                };
            }
            drop(table);
            Ok(transaction.commit()?)
        })
    }
}
