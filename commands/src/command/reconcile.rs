//! `manifest reconcile`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use proof_manifest::{book, reconcile};
use proof_manifest_report as view;

use crate::arguments::{Effort, LogSpelling};
use crate::failure::{About, Done, Failure};
use crate::history::{Overlap, Versions, manifests_and_logs, open_logs};
use crate::output::Output;
use crate::status::Status;

#[derive(Args)]
#[command(override_usage = "manifest reconcile [OPTIONS] <FILE> [MANIFEST]... <OURS> <THEIRS>")]
#[command(
    after_help = "Example:\n  manifest reconcile lease.manifest.yaml events.jsonl theirs.xlsx --their-map theirs.map.yaml"
)]
pub struct Reconcile {
    /// A contract or a manifest
    file: PathBuf,
    /// Any further manifests of its chain, then our log, then theirs
    #[arg(required = true, value_name = "LOG")]
    rest: Vec<PathBuf>,
    /// The mapping for their log, which the options for reading a log then leave alone
    #[arg(long, value_name = "FILE")]
    their_map: Option<PathBuf>,
    /// How to give the result [default: text, or the ending of OUT]
    #[arg(long)]
    format: Option<Format>,
    /// A file for the result
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    spelling: LogSpelling,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Xlsx,
}

impl Reconcile {
    pub fn run(self) -> Done {
        let (further, [ours, theirs]) = manifests_and_logs(&self.rest) else {
            return Err(Failure::new(
                "name one log of ours and one of theirs; `manifest replay --format jsonl` makes one of several files",
            ));
        };
        let contract = Versions::read(
            &self.file,
            further,
            (std::slice::from_ref(ours), &self.spelling),
            Overlap::Refuse,
            &self.effort.options()?,
        )?
        .contract;
        let read = |path: &PathBuf, spelling: &LogSpelling| {
            let path = std::slice::from_ref(path);
            spelling.about(book(&contract, open_logs(path), &spelling.format()?), path)
        };
        let their_spelling =
            self.their_map.clone().map_or_else(|| self.spelling.clone(), LogSpelling::of_mapping);
        let found = reconcile(&contract, read(ours, &self.spelling)?, read(theirs, &their_spelling)?)
            .about(&self.file)?;
        let inputs =
            [&self.file].into_iter().chain(&self.rest).chain(&self.spelling.map).chain(&self.their_map);
        let output = Output { path: self.output.as_ref(), inputs: inputs.map(PathBuf::as_path).collect() };
        match output.format(self.format, Format::Text) {
            Format::Text => output.styled(&view::reconciliation::text(&found)),
            Format::Json => output.text(&view::json::line(&view::reconciliation::json(&found))),
            Format::Xlsx => output.workbook(&view::reconciliation::tables(&found)),
        }?;
        Ok(Status::finding_if(!found.agrees()))
    }
}
