//! `manifest render`.

use std::path::{Path, PathBuf};

use clap::Args;
use proof_manifest::{Manifest, Options, Signers, compare};

use crate::arguments::{Effort, LogSpelling};
use crate::failure::{About, Done};
use crate::history::{Chain, LazyFile, Overlap};
use crate::remedies::FLAGS;
use crate::status::Status;
use crate::subject::{Subject, exposure_if_possible, why_no_amendment};
use crate::trust::{Trust, signatures};
use crate::{files, terminal};
use proof_manifest_report as view;
use proof_manifest_report::html::{self, Version};

#[derive(Args)]
#[command(after_help = "Examples:
  manifest render lease.manifest.yaml --signers allowed_signers
  manifest render lease.manifest.yaml lease.1.manifest.yaml
  manifest render lease.manifest.yaml --log events.csv")]
pub struct Render {
    /// A contract or a manifest
    file: PathBuf,
    /// A later version, for a redline of what it changes
    #[arg(conflicts_with = "log")]
    new: Option<PathBuf>,
    /// A log, for a statement of account
    #[arg(long)]
    log: Option<PathBuf>,
    #[command(flatten)]
    trust: Trust,
    /// Where to write it [default: STEM.html, STEM.redline.html or STEM.statement.html]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    spelling: LogSpelling,
}

impl Render {
    pub fn run(self) -> Done {
        let options = self.effort.options()?;
        let signers = self.trust.signers()?;
        let reader = Viewer { options: &options, signers: signers.as_ref() };
        let first = reader.version(&self.file, None, self.log.is_none() && self.new.is_none())?;
        let (page, ending, is_finding) = match (&self.new, &self.log) {
            (Some(path), _) => {
                let second = reader.version(path, first.manifest.as_ref(), false)?;
                let stray = why_no_amendment(first.manifest.as_ref(), second.manifest.as_ref());
                stray.iter().for_each(terminal::say);
                let changes = compare(first.sealed_report(), second.sealed_report(), &options).about(path)?;
                let is_finding =
                    stray.is_some() || view::changes::has_finding(&changes) || second.has_finding(&options);
                (
                    html::redline::page(&first, &second, &changes, stray.as_deref()),
                    ".redline.html",
                    is_finding,
                )
            }
            (None, Some(log)) => {
                let contract = match &first.manifest {
                    Some(manifest) => Chain(vec![(manifest.clone(), self.file.clone())])
                        .under(&[log], &self.spelling, Overlap::Tell, &options)?
                        .linked()?
                        .contract()
                        .clone(),
                    None => first.report.contract().clone(),
                };
                let statement = html::statement::Statement::of(
                    &first,
                    &contract,
                    LazyFile::of(log),
                    &self.spelling.format()?,
                );
                let statement = self.spelling.about(statement, &[log])?;
                (statement.page(), ".statement.html", statement.has_finding())
            }
            (None, None) => (html::report::page(&first), ".html", first.has_finding(&options)),
        };
        let named = files::named_after(self.new.as_ref().unwrap_or(&self.file), "");
        let stem = if named.extension().is_some_and(|extension| extension == "manifest") {
            named.with_extension("")
        } else {
            named
        };
        let output = self.output.clone().unwrap_or_else(|| files::with_ending(&stem, ending));
        let inputs = [Some(&self.file), self.new.as_ref(), self.log.as_ref(), self.spelling.map.as_ref()];
        files::write(
            &output,
            page.as_bytes(),
            &inputs.into_iter().flatten().chain(self.trust.files()).map(PathBuf::as_path).collect::<Vec<_>>(),
        )?;
        terminal::say(format!(
            "wrote {}{}",
            output.display(),
            if is_finding { "; it shows a finding" } else { "" }
        ));
        Ok(Status::finding_if(is_finding))
    }
}

struct Viewer<'a> {
    options: &'a Options,
    signers: Option<&'a Signers>,
}

impl Viewer<'_> {
    fn version(&self, path: &Path, earlier: Option<&Manifest>, wants_exposure: bool) -> Done<Version> {
        let subject = Subject::read_quietly(path, self.options)?.about(path)?;
        subject.note_later_evidence(path);
        let manifest = subject.manifest().cloned();
        let previous =
            earlier.filter(|earlier| manifest.as_ref().is_some_and(|own| own.follows(earlier).is_ok()));
        let signed = self
            .signers
            .zip(manifest.as_ref())
            .map(|(signers, manifest)| signatures(signers, manifest, previous, path));
        if signed.is_none() {
            subject.note_unchecked_signatures(path);
        }
        let report = subject.later().map_or_else(
            || subject.report_if_possible(path, self.options),
            |later| Ok(later.report().clone()),
        )?;
        let exposure = wants_exposure.then(|| exposure_if_possible(&report, path, self.options));
        Ok(Version {
            report,
            later_evidence: view::later::sentences(subject.later()),
            signatures: signed.transpose()?,
            exposure: exposure.transpose()?.flatten(),
            controls: FLAGS,
            follows_the_earlier: previous.is_some(),
            manifest,
        })
    }
}
