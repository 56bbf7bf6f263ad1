//! `manifest init`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use proof_manifest::{Contract, Options, TEMPLATES};

use crate::failure::Done;
use crate::files::{self, Secrecy};
use crate::status::Status;
use crate::terminal;

pub const STARTER: &str = include_str!("starter.contract");

#[derive(Args)]
#[command(after_help = "Example:\n  manifest init lease")]
pub struct Init {
    /// The file to write; `.contract` is added if it is missing
    #[arg(default_value = "starter")]
    name: PathBuf,
    /// Start from a contract of real size that is built on the standard library
    #[arg(long, value_name = "TEMPLATE", value_parser = PossibleValuesParser::new(TEMPLATES.iter().map(|(name, _)| *name)))]
    from: Option<String>,
}

impl Init {
    pub fn run(self) -> Done {
        let path = match self.name.extension() {
            _ if files::is_folder(&self.name) => self.name.join("starter.contract"),
            Some(extension) if extension == "contract" => self.name,
            _ => files::with_ending(&self.name, ".contract"),
        };
        let name = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .replace(|each: char| !each.is_alphanumeric(), "_");
        let template = TEMPLATES.iter().find(|(name, _)| Some(*name) == self.from.as_deref());
        let (old_name, text) = template.copied().unwrap_or(("starter", STARTER));
        let named = text.replacen(&format!("\ncontract {old_name}\n"), &format!("\ncontract {name}\n"), 1);
        // A file's name need not be one that a contract can have.
        let source = if Contract::parse(&named, &Options::default()).is_ok() { &named } else { text };
        files::create(&path, source.as_bytes(), Secrecy::Public)?;
        terminal::say(format!("wrote {0}; next, run: manifest check {0}", path.display()));
        Ok(Status::AllIsWell)
    }
}
