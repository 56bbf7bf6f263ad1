//! The versions of a contract and the files of a log, as a command is given them.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use proof_manifest::{
    Cause, Contract, Error, FalseHistory, LogFormat, Logs, Manifest, Options, first_manifest,
    looks_like_a_manifest,
};

use crate::arguments::{Effort, LogSpelling};
use crate::desk::desk;
use crate::failure::{About, Done, Failure};
use crate::files::{self, start_of};
use crate::subject::{Subject, read_manifest};
use crate::trust::{LogTrust, Trust};
use crate::{predecessor, private_ids, terminal};

pub fn is_recorded(log: &Path) -> bool {
    first_manifest(&start_of(log)).is_some()
}

/// Splits the files after the first into further manifests, which come first, and at least one log.
pub fn manifests_and_logs(paths: &[PathBuf]) -> (&[PathBuf], &[PathBuf]) {
    let manifests = paths
        .iter()
        .take(paths.len().saturating_sub(1))
        .take_while(|path| looks_like_a_manifest(&start_of(path)));
    paths.split_at(manifests.count())
}

/// What to do where a log's first lines may be those that an opening holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Overlap {
    Refuse,
    /// For a command that shows each line that it runs, and on whose result nothing rests.
    Tell,
}

/// Manifests of one chain, oldest first.
pub struct Chain(pub Vec<(Manifest, PathBuf)>);

impl Chain {
    pub fn of(first: (Manifest, PathBuf), others: &[PathBuf], options: &Options) -> Done<Self> {
        let mut all = vec![first];
        for path in others {
            all.push((read_manifest(path, options)?, path.clone()));
        }
        all.sort_by_key(|(manifest, _)| manifest.sequence());
        Ok(Self(all))
    }

    pub fn read(first: &Path, others: &[PathBuf], options: &Options) -> Done<Self> {
        Self::of((read_manifest(first, options)?, first.into()), others, options)
    }

    pub fn latest(&self) -> &(Manifest, PathBuf) {
        &self.0[self.0.len() - 1]
    }

    /// The versions before its first that are in the same folder, the latest first.
    fn earlier(&self, options: &Options) -> impl Iterator<Item = Done<(Manifest, PathBuf)>> {
        let mut later = Some(self.0[0].clone());
        std::iter::from_fn(move || {
            let (manifest, path) = later.take()?;
            let found = predecessor::find(manifest.previous()?, &path).ok()?;
            Some(read_manifest(&found, options).map(|previous| later.insert((previous, found)).clone()))
        })
    }

    /// Adds the earlier versions from the same folder, where the log is recorded from one of them on.
    fn reaching_back_to(self, wanted: &str, options: &Options) -> Done<Self> {
        let (mut longer, mut earlier) = (self.0.clone(), self.earlier(options));
        while longer.iter().all(|(manifest, _)| manifest.sha256() != wanted) {
            let Some(previous) = earlier.next() else { return Ok(Self(self.0.clone())) };
            longer.insert(0, previous?);
        }
        Ok(Self(longer))
    }

    /// The chain that these files run under.
    pub fn under(
        self,
        logs: &[impl AsRef<Path>],
        spelling: &LogSpelling,
        overlap: Overlap,
        options: &Options,
    ) -> Done<Self> {
        let paths = || logs.iter().map(AsRef::as_ref);
        if let Some(wanted) = paths().next().map(start_of).as_deref().and_then(first_manifest) {
            return self.reaching_back_to(wanted, options);
        }
        // A pipe cannot be read twice.
        if !logs.is_empty() && paths().all(files::is_file) {
            self.require_own(|| Logs::merged(paths().map(LazyFile::of)), logs, spelling, overlap, options)?;
        }
        Ok(self)
    }

    /// Likewise for a log that has been read.
    pub fn under_bytes(
        self,
        log: &Path,
        bytes: &[u8],
        spelling: &LogSpelling,
        options: &Options,
    ) -> Done<Self> {
        match first_manifest(bytes) {
            Some(wanted) => self.reaching_back_to(wanted, options),
            None => {
                self.require_own(|| bytes.into(), &[log], spelling, Overlap::Refuse, options).map(|()| self)
            }
        }
    }

    fn require_own<'r>(
        &self,
        open_log: impl Fn() -> Logs<'r>,
        names: &[impl AsRef<Path>],
        spelling: &LogSpelling,
        overlap: Overlap,
        options: &Options,
    ) -> Done<()> {
        if !self.0[0].0.contract().has_opening() {
            return Ok(());
        }
        let with_ids = |(manifest, path): &(Manifest, PathBuf)| private_ids::attached(manifest, path);
        let earlier = self.earlier(options).map_while(|each| with_ids(&each.ok()?).ok());
        let first = with_ids(&self.0[0])?;
        let found = first.require_log_from_opening(open_log, &spelling.format()?, earlier);
        let overlaps =
            |error: &Error| matches!(error.cause(), Cause::History(FalseHistory::InTheOpening { .. }));
        let is_only_told = overlap == Overlap::Tell && found.as_ref().is_err_and(overlaps);
        match spelling.about(found, names) {
            Err(failure) if is_only_told => {
                terminal::note(failure.message);
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// The latest, whose logs begin where those of the first do.
    pub fn linked(&self) -> Done<Manifest> {
        let (first, path) = &self.0[0];
        self.0[1..].iter().try_fold(private_ids::attached(first, path)?, |previous, (next, path)| {
            private_ids::attached(next, path)?.with_earlier(&previous).about(path)
        })
    }
}

/// What a log runs on.
pub struct Versions {
    pub contract: Contract,
    /// A draft has none.
    pub manifests: Vec<Manifest>,
}

impl Versions {
    pub fn read(
        file: &Path,
        further: &[PathBuf],
        (logs, spelling): (&[PathBuf], &LogSpelling),
        overlap: Overlap,
        options: &Options,
    ) -> Done<Self> {
        let subject = Subject::read(file, options)?;
        let Some(manifest) = subject.manifest() else {
            if !further.is_empty() {
                return Err(Failure::at(file, "it is not sealed, so it cannot be a part of a chain"));
            }
            return Ok(Self { contract: subject.contract().clone(), manifests: Vec::new() });
        };
        let chain = Chain::of((manifest.clone(), file.into()), further, options)?
            .under(logs, spelling, overlap, options)?;
        for (_, path) in chain.0.iter().filter(|(_, path)| path != file) {
            terminal::note(format!("{}: its proofs check; its signatures were not checked", path.display()));
        }
        Ok(Self {
            contract: chain.linked()?.contract().clone(),
            manifests: chain.0.into_iter().map(|(manifest, _)| manifest).collect(),
        })
    }
}

/// A file that is opened when it is first read, since thousands of invoices could not all be open at once.
pub struct LazyFile<'p> {
    path: &'p Path,
    /// With its length.
    file: Option<(Box<dyn Read>, u64)>,
    taken: u64,
}

impl<'p> LazyFile<'p> {
    pub fn of(path: &'p Path) -> Self {
        Self { path, file: None, taken: 0 }
    }
}

impl Read for LazyFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (file, length) = match &mut self.file {
            Some(opened) => opened,
            None => self.file.insert(desk().open(self.path)?),
        };
        let count = file.read(buffer)?;
        let before = self.taken;
        self.taken += count as u64;
        let percent = |taken: u64| (100 * taken).checked_div(*length);
        if let Some(now) = percent(self.taken).filter(|now| Some(*now) != percent(before)) {
            terminal::progress(format_args!("reading {}: {now}%", self.path.display()));
        }
        Ok(count)
    }
}

pub fn open_logs(paths: &[PathBuf]) -> Logs<'_> {
    Logs::merged(paths.iter().map(|path| LazyFile::of(path)))
}

/// The arguments of a command that runs a log.
#[derive(Args)]
pub struct History {
    /// A contract or a manifest
    file: PathBuf,
    /// Any further manifests of its chain, and then the log: JSON Lines, CSV, .xlsx, .ods or e-invoices, merged by date
    #[arg(required = true, value_name = "LOG")]
    rest: Vec<PathBuf>,
    #[command(flatten)]
    trust: Trust,
    #[command(flatten)]
    log_trust: LogTrust,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    spelling: LogSpelling,
}

impl History {
    fn logs(&self) -> &[PathBuf] {
        manifests_and_logs(&self.rest).1
    }

    pub fn log_names(&self) -> Vec<String> {
        self.logs().iter().map(|path| path.display().to_string()).collect()
    }

    pub fn inputs(&self) -> Vec<&Path> {
        [&self.file]
            .into_iter()
            .chain(&self.rest)
            .chain(&self.spelling.map)
            .chain(self.trust.files())
            .map(PathBuf::as_path)
            .collect()
    }

    pub fn versions(&self, overlap: Overlap) -> Done<Versions> {
        let (further, logs) = manifests_and_logs(&self.rest);
        Versions::read(&self.file, further, (logs, &self.spelling), overlap, &self.effort.options()?)
    }

    pub fn run<T>(&self, work: impl FnOnce(Logs, &LogFormat) -> proof_manifest::Result<T>) -> Done<T> {
        let mut format = self.spelling.format()?;
        format.last_hash.clone_from(&self.log_trust.last_hash);
        let logs = self.log_trust.demand(open_logs(self.logs()), self.trust.signers()?.as_ref());
        self.spelling.about(work(logs, &format), self.logs())
    }

    pub fn note_what_was_checked(&self, replay: &proof_manifest::Replay) {
        self.log_trust.remarks(replay, self.trust.files().next().is_some()).iter().for_each(terminal::note);
    }
}
