//! A run told step by step in the contract's own names.

mod causes;
mod happening;
mod narrator;
mod reading;

use std::io::Read;

pub use happening::{Breach, Delta, Happening};
use narrator::Narrator;
use proof_manifest::{Contract, LogFormat, Obligation, Replay, Report, Result, replay_aloud};

/// Runs a log, and tells all that happens as it does.
pub fn narrate(
    contract: &Contract,
    log: impl Read,
    format: &LogFormat,
    audience: &mut dyn FnMut(Happening),
) -> Result<Replay> {
    replay_aloud(contract, log, format, &mut Narrator::new(contract.checked(), audience))
}

/// An obligation's counterexample, up to the step that breaks it. It is empty if there is none.
pub fn counterexample(report: &Report, obligation: &Obligation) -> Vec<Happening> {
    let mut run = Vec::new();
    let mut audience = |happening| run.push(happening);
    let is_told = report
        .replay_aloud(obligation, &mut Narrator::new(report.contract().checked(), &mut audience))
        .is_ok();
    let last = run.iter().position(|step| is_told && step.breach_of(obligation).is_some());
    run.truncate(last.map_or(0, |last| last + 1));
    run
}
