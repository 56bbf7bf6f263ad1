//! `manifest diff`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use proof_manifest::{compare, diff};
use serde_json::json;

use crate::arguments::Effort;
use crate::failure::{About, Done};
use crate::status::Status;
use crate::subject::{Subject, exposure_if_possible, why_no_amendment};
use crate::terminal;
use proof_manifest_report as view;
use proof_manifest_report::changes::Remarks;
use proof_manifest_report::exposure::{Shift, shifts};

#[derive(Args)]
#[command(after_help = "Example:\n  manifest diff lease.manifest.yaml lease.contract --format markdown")]
pub struct Compare {
    /// A manifest or a contract
    old: PathBuf,
    /// A manifest or a contract
    new: PathBuf,
    #[command(flatten)]
    effort: Effort,
    /// Do not compare what each account can pay and receive; the exit status is then 1 if that may have changed
    #[arg(long)]
    no_exposure: bool,
    /// How to print the result
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

impl Compare {
    pub fn run(self) -> Done {
        let options = self.effort.options()?;
        let (old, new) = (Subject::read(&self.old, &options)?, Subject::read(&self.new, &options)?);
        let stray = why_no_amendment(old.manifest(), new.manifest());
        let (old, new) =
            (old.report_if_possible(&self.old, &options)?, new.report_if_possible(&self.new, &options)?);
        let changes = if self.no_exposure {
            diff(&old, &new)
        } else {
            compare(&old, &new, &options).about(&self.new)?
        };
        let mut remarks = Remarks { stray, elapsed: Vec::new() };
        if !self.no_exposure && !changes.affects_money() && new.contract().has_opening() {
            let before = exposure_if_possible(&old, &self.old, &options)?;
            let after = exposure_if_possible(&new, &self.new, &options)?;
            remarks
                .elapsed
                .extend(before.zip(after).into_iter().flat_map(|(before, after)| shifts(&before, &after)));
        }
        terminal::print(&match self.format {
            Format::Text => view::changes::with_source(&changes, &remarks),
            Format::Json => {
                let moved = changes.exposures().map(|[before, after]| shifts(before, after));
                let moved = moved
                    .as_ref()
                    .or((!changes.affects_money() && !self.no_exposure).then_some(&remarks.elapsed));
                view::json::line(&json!({
                    "format": 1,
                    "does_not_follow": remarks.stray,
                    "changed_terms": changes.changed_terms(),
                    "changes": changes.changes(),
                    "exposure": moved.map(|moved| Vec::from_iter(moved.iter().map(Shift::json))),
                    "exposure_is_open": changes.leaves_exposure_open(),
                }))
            }
            Format::Markdown => view::changes::markdown(&changes, &remarks),
        });
        Ok(Status::finding_if(remarks.stray.is_some() || view::changes::has_finding(&changes)))
    }
}
