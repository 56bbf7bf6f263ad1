//! `manifest check`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use proof_manifest::authoring::{Contents, contents, example_of};
use proof_manifest::limits::MANIFEST_BYTES;
use proof_manifest::{Engine, Options, Report};

use crate::arguments::{Patience, Rigour, name};
use crate::desk::desk;
use crate::failure::{About, Done, Failure};
use crate::files::DistinctNames;
use crate::remedies::FLAGS;
use crate::status::Status;
use crate::subject::{Subject, check_clause};
use crate::{files, sarif, terminal};
use proof_manifest_report as view;
use proof_manifest_report::checked::Checked;
use proof_manifest_report::tally::{self, Row};

#[derive(Args)]
#[command(after_help = "Example:\n  manifest check lease.contract --only ceiling-safety")]
pub struct Check {
    /// Contracts, or folders of them, which are checked in parallel
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    rigour: Rigour,
    #[command(flatten)]
    patience: Patience,
    /// Check only the obligations whose ids start with this
    #[arg(long, value_name = "ID-PREFIX", value_parser = name)]
    only: Option<String>,
    /// Check this clause of the file alone, for every use of it
    #[arg(long, value_name = "NAME", value_parser = name, conflicts_with_all = ["engine", "traces", "examples"])]
    clause: Option<String>,
    /// Use one engine alone
    #[arg(long)]
    engine: Option<EngineName>,
    /// Save every counterexample and witness in this folder, as a log that `replay` takes
    #[arg(long, value_name = "DIR")]
    traces: Option<PathBuf>,
    /// Save every counterexample in this file, as a worked example to add to the contract
    #[arg(long, value_name = "FILE")]
    examples: Option<PathBuf>,
    /// How to print the result
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineName {
    Invariants,
    Search,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
}

impl Check {
    pub fn run(mut self) -> Done {
        let is_contract =
            |path: &Path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("contract"));
        let is_many = self.files.len() > 1 || files::is_folder(&self.files[0]);
        let found = files::with_folders_opened(&self.files, "file that ends in .contract", is_contract);
        let options = found
            .map(|found| self.files = found)
            .and_then(|()| self.rigour.options())
            .inspect_err(|failure| {
                if self.format == Format::Sarif {
                    let log = sarif::log(&[], std::slice::from_ref(&failure.message), &Options::default());
                    terminal::print(&view::json::line(&log));
                }
            })?;
        let mut options = self.patience.applied_to(options);
        if is_many {
            options.watch = options.watch.heard_by(|_| {});
        }
        options.only.clone_from(&self.only);
        options.engine = self.engine.map(|engine| match engine {
            EngineName::Invariants => Engine::Invariants,
            EngineName::Search => Engine::Search,
        });
        if let Some(path) = self.examples.as_ref().filter(|_| self.files.len() > 1) {
            return Err(Failure::at(path, "--examples takes the counterexamples of one contract"));
        }
        let (mut status, mut for_sarif, mut failures, mut rows) =
            (Status::AllIsWell, Vec::new(), Vec::new(), Vec::new());
        let mut take = |path: &Path, result: Done<Checked>| {
            let checked = match result {
                Ok(checked) => checked,
                Err(failure) => {
                    failures.push(failure.message.clone());
                    rows.push(Row::unread(path.display()));
                    status = status.max(failure.report());
                    return;
                }
            };
            status = status.max(Status::finding_if(checked.is_blocked(&options)));
            rows.push(Row::of_checked(&checked, &options));
            match self.format {
                Format::Text if is_many => terminal::print(&view::verdicts::brief(&checked, &options)),
                Format::Text => terminal::print(
                    &("\n".repeat(usize::from(rows.len() > 1)) + &view::verdicts::full(&checked, &options)),
                ),
                Format::Json => terminal::print(&view::json::line(&view::json::checked(&checked))),
                Format::Sarif => for_sarif.push(checked),
            }
        };
        let work = |path: &PathBuf| (path.clone(), self.check_all(path, &options));
        terminal::in_parallel("checking", &self.files, work, |(path, results)| {
            results.into_iter().for_each(|result| take(&path, result))
        });
        match self.format {
            Format::Text if is_many => terminal::print(&tally::table(rows)),
            Format::Sarif => terminal::print(&view::json::line(&sarif::log(&for_sarif, &failures, &options))),
            _ => {}
        }
        if options.watch.is_stopped() {
            terminal::note(
                "the work was stopped: what was not decided by then is UNKNOWN, and some lints and advice are left out",
            );
        }
        Ok(status)
    }

    /// Of a library, each clause alone, and then the contract that shows them in use.
    fn check_all(&self, path: &Path, options: &Options) -> Vec<Done<Checked>> {
        let bytes = match files::read(path, MANIFEST_BYTES) {
            Ok(bytes) => bytes,
            Err(failure) => return vec![Err(failure)],
        };
        let may_be_a_library = str::from_utf8(&bytes).is_ok_and(|text| text.contains("library"));
        let (clauses, has_contract) = match (&self.clause, may_be_a_library.then(|| contents(&bytes))) {
            (Some(name), _) => (vec![name.clone()], false),
            (None, Some(Ok(Contents { is_library: true, clauses, has_contract }))) if !clauses.is_empty() => {
                (clauses, has_contract)
            }
            _ => (Vec::new(), true),
        };
        let alone = clauses.iter().map(|name| check_clause(&bytes, name, Some(path), options));
        alone.chain(has_contract.then(|| self.check(&bytes, path, options))).collect()
    }

    fn check(&self, bytes: &[u8], path: &Path, options: &Options) -> Done<Checked> {
        let subject = Subject::of_bytes(bytes, path, options)?;
        if let Some(rejection) = subject.as_ref().err().and_then(|error| error.rejection()) {
            return Ok(Checked::rejected(path.display(), rejection));
        }
        let subject = subject.about(path)?;
        if subject.manifest().is_some() && (self.only.is_some() || self.engine.is_some()) {
            return Err(Failure::at(
                path,
                "a manifest's verdicts are sealed, so --only and --engine need a contract",
            ));
        }
        subject.note_unchecked_signatures(path);
        subject.note_later_evidence(path);
        if subject.manifest().is_none() && subject.contract().has_opening_step() {
            let rest = "these verdicts are from the declared first state; `amend` takes its `opening` and proves from there";
            terminal::note(format!("{}: {rest}", path.display()));
        }
        let report = subject
            .later()
            .map_or_else(|| subject.report(path, options), |later| Ok(later.report().clone()))?;
        let mut checked = Checked::of(path.display(), report, options, &FLAGS);
        if let Some(manifest) = subject.manifest() {
            checked = checked.of_manifest(manifest, subject.later());
        }
        if let Some(folder) = &self.traces {
            let mut names = DistinctNames::default();
            let mut stems = self
                .files
                .iter()
                .map(|file| (file, names.like(&files::named_after(file, "").to_string_lossy())));
            let stem = stems.find(|(file, _)| *file == path).map(|(_, stem)| stem).unwrap_or_default();
            save_traces(&checked, &folder.join(stem))?;
        }
        if let Some((output, report)) = self.examples.as_ref().zip(checked.report.as_ref()) {
            save_examples(report, output, path)?;
        }
        // Advice is an edit of the source, and a manifest cannot be edited.
        Ok(if self.format == Format::Json || subject.manifest().is_some() {
            checked
        } else {
            checked.with_advice(&FLAGS)
        })
    }
}

fn save_examples(report: &Report, output: &Path, input: &Path) -> Done<()> {
    let taken =
        BTreeSet::from_iter(report.contract().checked().examples.iter().map(|each| &*each.heading.name));
    let names =
        (1..).map(|number| format!("counterexample_{number}")).filter(|name| !taken.contains(&**name));
    let broken = report.obligations().iter().filter(|each| each.has_counterexample());
    let examples =
        Vec::from_iter(broken.zip(names).filter_map(|(each, name)| example_of(report, each, &name)));
    if examples.is_empty() {
        terminal::note(format!(
            "{}: not written, as no counterexample runs from the declared first state",
            output.display()
        ));
        return Ok(());
    }
    if files::exists(output) {
        return Err(Failure::at(output, "it exists already, and examples are never written over a file"));
    }
    files::write(output, examples.join("\n").as_bytes(), &[input]).map(drop)
}

fn save_traces(checked: &Checked, stem: &Path) -> Done<()> {
    let (Some(report), Some(folder)) = (&checked.report, stem.parent()) else { return Ok(()) };
    desk().create_folder(folder).about(folder)?;
    let mut names = DistinctNames::default();
    for obligation in report.obligations() {
        let name = names.like(&obligation.id.replace('/', "+"));
        if let Some(log) = report.log_of(obligation) {
            let path = files::with_ending(stem, &format!(".{name}.jsonl"));
            files::write(&path, log.as_bytes(), &[])?;
        }
    }
    Ok(())
}
