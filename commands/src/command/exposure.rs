//! `manifest exposure`.

use std::path::PathBuf;

use clap::Args;
use proof_manifest::Report;

use crate::arguments::{Effort, Format};
use crate::failure::{About, Done};
use crate::status::Status;
use crate::subject::Subject;
use crate::terminal;
use proof_manifest_report as view;

#[derive(Args)]
#[command(after_help = "Example:\n  manifest exposure lease.contract")]
pub struct Exposure {
    /// A contract, or a manifest, whose sealed figures are checked and shown
    file: PathBuf,
    #[command(flatten)]
    effort: Effort,
    /// How to print the result
    #[arg(long, default_value = "text")]
    format: Format,
}

impl Exposure {
    pub fn run(self) -> Done {
        let options = self.effort.options()?;
        let subject = Subject::read(&self.file, &options)?;
        let report = subject
            .manifest()
            .map_or_else(|| Report::unchecked(subject.contract()), |manifest| manifest.report().clone());
        let places = report.find_exposure(&options).about(&self.file)?;
        terminal::print(&match self.format {
            Format::Text => view::exposure::text(report.contract(), &places),
            Format::Json => view::json::line(&view::exposure::json(report.contract(), &places)),
        });
        Ok(Status::AllIsWell)
    }
}
