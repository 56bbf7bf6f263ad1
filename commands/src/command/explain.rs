//! `manifest explain`.

use clap::Args;

use crate::failure::{Done, Failure};
use crate::status::Status;
use crate::terminal;
use proof_manifest_report::codes::explanations;

#[derive(Args)]
#[command(after_help = "Example:\n  manifest explain E0302")]
pub struct Explain {
    /// A code, or a lint's name [default: list them all]
    code: Option<String>,
}

impl Explain {
    pub fn run(self) -> Done {
        let Some(asked) = self.code else {
            terminal::print(&explanations().map(|each| each.heading()).collect::<String>());
            return Ok(Status::AllIsWell);
        };
        let found = explanations()
            .find(|each| each.code.eq_ignore_ascii_case(&asked) || each.lint_name() == Some(&asked))
            .ok_or_else(|| {
                Failure::new(format!("`{asked}` is no code or lint; `manifest explain` lists them"))
            })?;
        terminal::print(&found.in_full());
        Ok(Status::AllIsWell)
    }
}
