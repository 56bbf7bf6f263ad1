//! The versions of a contract and the files of a log, as a command is given them.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use proof_manifest::{Contract, LogFormat, Logs, Manifest, Options, first_manifest, looks_like_a_manifest};

use crate::arguments::{Effort, LogSpelling};
use crate::desk::desk;
use crate::failure::{About, Done, Failure};
use crate::files::start_of;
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

    /// Adds the earlier versions from the same folder, where the log is recorded from one of them on.
    pub fn reaching_back_to(mut self, log: &Path, options: &Options) -> Done<Self> {
        let start = start_of(log);
        let Some(wanted) = first_manifest(&start) else { return Ok(self) };
        let mut longer = self.0.clone();
        while longer.iter().all(|(manifest, _)| manifest.sha256() != wanted) {
            let (first, path) = &longer[0];
            let Some(found) = first.previous().and_then(|sha256| predecessor::find(sha256, path).ok()) else {
                return Ok(self);
            };
            longer.insert(0, (read_manifest(&found, options)?, found));
        }
        self.0 = longer;
        Ok(self)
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
    pub fn read(file: &Path, further: &[PathBuf], log: &Path, options: &Options) -> Done<Self> {
        let subject = Subject::read(file, options)?;
        let Some(manifest) = subject.manifest() else {
            if !further.is_empty() {
                return Err(Failure::at(file, "it is not sealed, so it cannot be a part of a chain"));
            }
            return Ok(Self { contract: subject.contract().clone(), manifests: Vec::new() });
        };
        let chain =
            Chain::of((manifest.clone(), file.into()), further, options)?.reaching_back_to(log, options)?;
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

    pub fn versions(&self) -> Done<Versions> {
        let (further, logs) = manifests_and_logs(&self.rest);
        Versions::read(&self.file, further, &logs[0], &self.effort.options()?)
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
