//! `manifest clauses`.

use clap::Args;
use clap::builder::PossibleValuesParser;
use proof_manifest::STANDARD_LIBRARY;
use proof_manifest_report::clauses::catalogue;

use crate::failure::Done;
use crate::status::Status;
use crate::terminal;

#[derive(Args)]
#[command(after_help = "Example:\n  manifest clauses retention")]
pub struct Clauses {
    /// The clause to print
    #[arg(value_parser = PossibleValuesParser::new(STANDARD_LIBRARY.iter().map(|(name, _)| *name)))]
    name: Option<String>,
}

impl Clauses {
    pub fn run(self) -> Done {
        match STANDARD_LIBRARY.iter().find(|(name, _)| Some(*name) == self.name.as_deref()) {
            Some((_, text)) => terminal::print(text),
            None => terminal::print(&catalogue(STANDARD_LIBRARY)),
        }
        Ok(Status::AllIsWell)
    }
}
