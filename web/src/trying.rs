//! A run that a person makes up, one line at a time.

use std::path::Path;

use proof_manifest::authoring::example_of_log;
use proof_manifest::{Contract, LogFormat, Options, as_json_lines, replay};
use proof_manifest_commands::failure::{About, Done};
use proof_manifest_commands::history::{Overlap, Versions};
use proof_manifest_report::{form, html};
use serde_json::{Value, json};

fn contract_of(file: &Path) -> Done<Contract> {
    Ok(Versions::read(file, &[], (&[], &Default::default()), Overlap::Tell, &Options::default())?.contract)
}

pub fn form(file: &Path) -> Done<Value> {
    Ok(form::of(&contract_of(file)?))
}

/// The log that it gives back expects each line to be refused that was.
pub fn run(file: &Path, log: &str) -> Done<Value> {
    let (contract, mut format, place) = (contract_of(file)?, LogFormat::default(), Path::new("this run"));
    format.refused_lines.extend(replay(&contract, log.as_bytes(), &format).about(place)?.refused);
    let (_, log) = as_json_lines(&contract, log.as_bytes(), &format).about(place)?;
    let trial = html::trial::Trial::of(&contract, log.as_bytes()).about(place)?;
    let is_taken = |name: &String| contract.source().contains(name);
    let name = (1..).map(|number| format!("tried_{number}")).find(|name| !is_taken(name)).unwrap_or_default();
    let example = (!contract.has_opening())
        .then(|| example_of_log(&contract, log.as_bytes(), &name))
        .transpose()
        .about(place)?;
    Ok(
        json!({"log": log, "example": example, "date": trial.date(), "latest": trial.latest(), "html": trial.all()}),
    )
}
