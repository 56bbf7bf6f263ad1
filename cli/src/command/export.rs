//! `manifest export`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use proof_manifest::internal::facts;
use proof_manifest_dsl::lower::effect_matrix;
use serde_json::{Value, json};

use crate::arguments::Effort;
use crate::failure::{Outcome, Status};
use crate::subject::Subject;
use crate::{files, terminal};

/// Write a contract or its proofs in a form that other tools read
#[derive(Args)]
#[command(after_help = "Example:\n  manifest export lease.manifest.yaml --to smtlib | z3 -in")]
pub struct Export {
    /// A contract or a manifest
    file: PathBuf,
    /// What to write
    #[arg(long, value_name = "FORM")]
    to: Form,
    /// Where to write it [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    effort: Effort,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    /// The effect matrix, as JSON
    Matrix,
    /// A JSON graph of declarations, obligations, results and evidence
    Facts,
}

impl Export {
    pub fn run(self) -> Outcome {
        let options = self.effort.options()?;
        let subject = Subject::read(&self.file, &options)?;
        let text = match self.to {
            Form::Matrix => terminal::json(&matrix(&subject)),
            Form::Facts => terminal::json(&facts(&subject.report(&self.file, &options)?)),
        };
        match &self.output {
            Some(output) => drop(files::write(output, text.as_bytes(), &[&self.file])?),
            None => terminal::print(&text),
        }
        Ok(Status::AllIsWell)
    }
}

fn matrix(subject: &Subject) -> Value {
    let matrix = effect_matrix(subject.contract().checked());
    let columns = matrix.columns.iter().map(|flow| {
        let effects: Value = flow.effects.iter().map(|(row, by)| (matrix.rows[*row].clone(), *by)).collect();
        json!({"flow": flow.name, "effects": effects})
    });
    json!({"format": 1, "contract": subject.contract().name(), "rows": matrix.rows, "columns": columns.collect::<Value>()})
}
