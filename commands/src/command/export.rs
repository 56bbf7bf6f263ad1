//! `manifest export`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use proof_manifest::export::{exposure_model, facts, horn_clauses, matrix, models, proof_steps};
use proof_manifest_report::json;

use crate::arguments::{Effort, name};
use crate::failure::{About, Done, Failure};
use crate::status::Status;
use crate::subject::{Subject, prove_for_sealing};
use crate::{files, terminal};

#[derive(Args)]
#[command(after_help = "Example:\n  manifest export lease.manifest.yaml --to smtlib | z3 -in")]
pub struct Export {
    /// A contract or a manifest
    file: PathBuf,
    /// What to write
    #[arg(long, value_name = "FORM")]
    to: Form,
    /// For `horn`: ask whether a run hits an obligation whose id starts so
    #[arg(long, value_name = "ID-PREFIX", value_parser = name)]
    only: Option<String>,
    /// Where to write it [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    effort: Effort,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Form {
    /// Each proof step, as a query that an SMT solver must answer `unsat`
    Smtlib,
    /// The model, as Horn clauses that are `sat` if no run of it breaks a promise
    Horn,
    /// The model that the certificate is about, for a second checker
    Model,
    /// The same for the certificate of the exposure
    ExposureModel,
    /// The effect matrix, as JSON
    Matrix,
    /// A JSON graph of declarations, obligations, results and evidence
    Facts,
}

impl Export {
    pub fn run(self) -> Done {
        if self.only.is_some() && self.to != Form::Horn {
            return Err(Failure::at(&self.file, "--only goes with --to horn alone"));
        }
        let options = self.effort.options()?;
        let subject = Subject::read(&self.file, &options)?;
        let as_sealed = || match subject.manifest() {
            Some(manifest) => Ok(manifest.report().clone()),
            None => prove_for_sealing(subject.contract(), &self.file, &options),
        };
        let text = match self.to {
            Form::Smtlib => proof_steps(&as_sealed()?).about(&self.file)?,
            Form::Horn => horn_clauses(subject.contract(), self.only.as_deref()).about(&self.file)?,
            Form::Model => models(&subject.report(&self.file, &options)?),
            Form::ExposureModel => exposure_model(&as_sealed()?),
            Form::Matrix => json::line(&matrix(subject.contract())),
            Form::Facts => json::line(&facts(&subject.report(&self.file, &options)?)),
        };
        match &self.output {
            Some(output) => drop(files::write(output, text.as_bytes(), &[&self.file])?),
            None => terminal::print(&text),
        }
        Ok(Status::AllIsWell)
    }
}
