//! `manifest replay`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use proof_manifest::{as_json_lines, replay};
use proof_manifest_report as view;
use proof_manifest_report::story::narrate;

use crate::failure::Done;
use crate::history::{History, Overlap};
use crate::output::Output;
use crate::status::Status;
use crate::terminal;

#[derive(Args)]
#[command(after_help = "Examples:
  manifest replay lease.manifest.yaml events.csv --dates dmy
  manifest replay lease.manifest.yaml lease.1.manifest.yaml ledger.xlsx invoices/*.xml --map lease.map.yaml")]
pub struct Replay {
    /// How to give the result; `jsonl` gives the log itself, as one file [default: text, or the ending of OUT]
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
    Xlsx,
    Jsonl,
}

/// Text is printed in pieces of about this size, so that a long log needs no more memory than a short one.
const PIECE_BYTES: usize = 1 << 16;

impl Replay {
    pub fn run(self) -> Done {
        let (history, output) =
            (&self.history, Output { path: self.output.as_ref(), inputs: self.history.inputs() });
        let (contract, files) = (history.versions(Overlap::Tell)?.contract, history.log_names());
        let versions = contract.versions();
        let result = match output.format(self.format, Format::Text) {
            Format::Json => {
                let result = history.run(|logs, format| replay(&contract, logs, format))?;
                output.text(&view::json::line(&view::json::replayed(&result, &files)))?;
                result
            }
            Format::Jsonl => {
                let (result, lines) = history.run(|logs, format| as_json_lines(&contract, logs, format))?;
                output.text(&view::json::without_deceptive_characters(&lines))?;
                terminal::print_aside(&view::steps::outcome(&result, &files));
                result
            }
            Format::Xlsx => {
                let mut steps = view::table::steps();
                let mut add = |step: view::story::Happening| {
                    view::table::add_step(&mut steps, versions[step.version], &step, &files)
                };
                let result = history.run(|logs, format| narrate(&contract, logs, format, &mut add))?;
                output.workbook(&[steps, view::table::balances(&result)])?;
                terminal::print_aside(&view::steps::outcome(&result, &files));
                result
            }
            Format::Text => {
                let mut piece = String::new();
                let mut add = |step: view::story::Happening| {
                    piece += &view::steps::happening(versions[step.version].checked(), &step, &files);
                    if piece.len() > PIECE_BYTES && self.output.is_none() {
                        terminal::print(&std::mem::take(&mut piece));
                    }
                };
                let result = history.run(|logs, format| narrate(&contract, logs, format, &mut add));
                if result.is_err() && self.output.is_none() {
                    terminal::print(&piece);
                }
                let result = result?;
                output.styled(&(piece + &view::steps::ending(&result, &files)))?;
                result
            }
        };
        history.note_what_was_checked(&result);
        Ok(Status::finding_if(!result.is_as_expected()))
    }
}
