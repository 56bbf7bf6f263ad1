//! `manifest diff`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use proof_manifest::diff;
use serde_json::json;

use crate::arguments::Effort;
use crate::failure::{Outcome, Status};
use crate::subject::Subject;
use crate::{terminal, view};

/// Show what a counterparty must notice in a new version
#[derive(Args)]
#[command(after_help = "Example:\n  manifest diff lease.manifest.yaml lease.contract --format markdown")]
pub struct Compare {
    /// A manifest or a contract
    old: PathBuf,
    /// A manifest or a contract
    new: PathBuf,
    #[command(flatten)]
    effort: Effort,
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
    pub fn run(self) -> Outcome {
        let options = self.effort.options()?;
        let report = |path: &Path| Subject::read(path, &options)?.report_if_possible(path, &options);
        let (old, new) = (report(&self.old)?, report(&self.new)?);
        let changes = diff(&old, &new);
        terminal::print(&match self.format {
            Format::Text => view::changes::with_source(&changes),
            Format::Json => terminal::json(&json!({"format": 1, "changes": changes.changes()})),
            Format::Markdown => view::changes::markdown(&changes),
        });
        Ok(Status::finding_if(changes.regressions().next().is_some()))
    }
}
