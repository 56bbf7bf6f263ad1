//! `manifest diff`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use proof_manifest::diff;
use serde_json::json;

use crate::arguments::Effort;
use crate::failure::{Outcome, Status};
use crate::subject::{Subject, exposure_if_possible};
use crate::view::exposure::Shift;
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
    /// Do not show how the exposure moves, which has to be worked out for what is not sealed in format 2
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
    pub fn run(self) -> Outcome {
        let options = self.effort.options()?;
        let report = |path: &Path| Subject::read(path, &options)?.report_if_possible(path, &options);
        let (old, new) = (report(&self.old)?, report(&self.new)?);
        let changes = diff(&old, &new);
        // Exposure follows from the meaning and the start, and costs far more than comparing those.
        let may_move =
            !changes.changes().is_empty() || old.contract().has_opening() || new.contract().has_opening();
        let shifts = if may_move && !self.no_exposure {
            let before = exposure_if_possible(&old, &self.old, &options)?;
            let after = exposure_if_possible(&new, &self.new, &options)?;
            before.zip(after).map(|(before, after)| view::exposure::shifts(&before, &after))
        } else {
            None
        };
        let sentences: Vec<String> = shifts.iter().flatten().map(|shift| shift.sentence('_')).collect();
        terminal::print(&match self.format {
            Format::Text => view::changes::with_source(&changes, &sentences),
            Format::Json => {
                let exposure: Option<Vec<_>> = shifts.map(|shifts| shifts.iter().map(Shift::json).collect());
                terminal::json(&json!({"format": 1, "changes": changes.changes(), "exposure": exposure}))
            }
            Format::Markdown => view::changes::markdown(&changes, &sentences),
        });
        Ok(Status::finding_if(changes.regressions().next().is_some()))
    }
}
