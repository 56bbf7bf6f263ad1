//! A run told step by step in the contract's own names.

mod causes;
mod happening;
mod narrator;
mod reading;

pub use happening::{Breach, Delta, Happening};
use narrator::Narrator;
use proof_manifest::{
    Contract, Decision, LogFormat, Logs, NewEvent, Obligation, Recorder, Replay, Report, Result, Snapshot,
    replay_aloud,
};

/// Runs a log, and tells all that happens as it does.
pub fn narrate<'r>(
    contract: &Contract,
    log: impl Into<Logs<'r>>,
    format: &LogFormat,
    audience: &mut dyn FnMut(Happening),
) -> Result<Replay> {
    replay_aloud(contract, log, format, &mut Narrator::new(contract, audience))
}

/// Judges an event, and tells what it moves or why it is not accepted.
pub fn judge<S: Snapshot>(
    contract: &Contract,
    recorder: &Recorder<S>,
    event: &NewEvent,
) -> Result<(Decision, Vec<Happening>)> {
    let mut run = Vec::new();
    let decision =
        recorder.judge(event, Some(&mut Narrator::new(contract, &mut |happening| run.push(happening))))?;
    Ok((decision, run))
}

/// An obligation's counterexample, up to the step that breaks it. It is empty if there is none.
pub fn counterexample(report: &Report, obligation: &Obligation) -> Vec<Happening> {
    let mut run = Vec::new();
    let mut audience = |happening| run.push(happening);
    let is_told =
        report.replay_aloud(obligation, &mut Narrator::new(report.contract(), &mut audience)).is_ok();
    let last = run.iter().position(|step| is_told && step.breach_of(obligation).is_some());
    run.truncate(last.map_or(0, |last| last + 1));
    run
}
