//! `manifest replay`.

use std::fs::File;
use std::path::PathBuf;

use clap::Args;
use proof_manifest::replay;
use proof_manifest_report::story::narrate;

use crate::arguments::{Effort, Format, LogSpelling};
use crate::failure::{About, Done};
use crate::status::Status;
use crate::subject::Subject;
use crate::terminal;
use proof_manifest_report as view;

/// Run a log of events against a contract or a manifest
#[derive(Args)]
#[command(after_help = "Example:\n  manifest replay lease.manifest.yaml events.csv --dates dmy")]
pub struct Replay {
    /// A contract, or a manifest, which runs from its opening
    file: PathBuf,
    /// JSON Lines or CSV
    log: PathBuf,
    #[command(flatten)]
    effort: Effort,
    /// How to print the result
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    spelling: LogSpelling,
}

/// Text is printed in pieces of about this size, so that a long log needs no more memory than a short one.
const PIECE_BYTES: usize = 1 << 16;

impl Replay {
    pub fn run(self) -> Done {
        let subject = Subject::read(&self.file, &self.effort.options()?)?;
        let (contract, log, format) = (
            &subject.contract_for_logs(&self.file)?,
            File::open(&self.log).about(&self.log)?,
            self.spelling.format(),
        );
        let result = if self.format == Format::Json {
            let result = replay(contract, log, &format).about(&self.log)?;
            terminal::print(&view::json::line(&view::json::replayed(&result)));
            result
        } else {
            let mut piece = String::new();
            let result = narrate(contract, log, &format, &mut |happening| {
                piece += &view::steps::happening(contract.checked(), &happening);
                if piece.len() > PIECE_BYTES {
                    terminal::print(&std::mem::take(&mut piece));
                }
            });
            terminal::print(&piece);
            let result = result.about(&self.log)?;
            terminal::print(&view::steps::ending(&result));
            result
        };
        Ok(Status::finding_if(!result.is_as_expected()))
    }
}
