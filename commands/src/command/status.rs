//! `manifest status`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use proof_manifest::{Day, Report, status};
use proof_manifest_report as view;
use proof_manifest_report::html::{self, Version};

use crate::arguments::day;
use crate::desk::desk;
use crate::failure::Done;
use crate::history::{History, Overlap};
use crate::output::Output;
use crate::remedies::FLAGS;
use crate::status::Status;

#[derive(Args)]
#[command(after_help = "Examples:
  manifest status lease.manifest.yaml events.jsonl --on 2027-06-30
  manifest status lease.manifest.yaml events.jsonl -o deadlines.ics")]
pub struct Standing {
    /// The day at whose end to look [default: today]
    #[arg(long, value_name = "DATE", value_parser = day)]
    on: Option<Day>,
    /// How to give the result; `ics` gives the deadlines as a calendar [default: text, or the ending of OUT]
    #[arg(long)]
    format: Option<Format>,
    /// A file for the result
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    history: History,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Html,
    Ics,
    Xlsx,
}

impl Standing {
    pub fn run(self) -> Done {
        let (history, output) =
            (&self.history, Output { path: self.output.as_ref(), inputs: self.history.inputs() });
        let (versions, files) = (history.versions(Overlap::Refuse)?, history.log_names());
        let contract = &versions.contract;
        let found = history
            .run(|logs, format| status(contract, logs, format, self.on.unwrap_or_else(|| desk().today())))?;
        match output.format(self.format, Format::Text) {
            Format::Text => output.styled(&view::status::text(contract, &found, &files)),
            Format::Json => output.text(&view::json::line(&view::status::json(contract, &found, &files))),
            Format::Ics => output.text(&view::calendar::deadlines(contract, &found)),
            Format::Xlsx => output.workbook(&view::status::tables(contract, &found, &files)),
            Format::Html => {
                let version = versions.manifests.get(found.version).map_or_else(
                    || Version::of_draft(Report::unchecked(contract), FLAGS),
                    |manifest| Version::of(manifest, FLAGS),
                );
                output.text(&html::status::page(contract, &version, &found, &files))
            }
        }?;
        history.note_what_was_checked(&found.replay);
        Ok(Status::finding_if(found.has_finding()))
    }
}
