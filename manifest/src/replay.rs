//! Reads a log, and runs it against a contract.

use std::io::Read;

use proof_manifest_dsl::contract::Contract as Checked;
use proof_manifest_dsl::rows::citing_rows;
use proof_manifest_dsl::trace::LogEntry;
use proof_manifest_ledger::replay::{Listener, Replay, Replayer};
use proof_manifest_ledger::start::{Outset, Stage};
use proof_manifest_readers::{LogFault, LogFormat, ReadLine, Reader, Reading, Unreadable};
use proof_manifest_seal::finding::Start;

use crate::contract::Contract;
use crate::error::{Error, Result};
use crate::history::{self, Ending, Logs, reading_ahead};
use crate::report::{Obligation, Report};

/// Runs a log from the contract's opening or first state. Under one version, text is read as it runs.
pub fn replay<'r>(contract: &Contract, log: impl Into<Logs<'r>>, format: &LogFormat) -> Result<Replay> {
    run(contract, log.into(), format, None, |_, _| {})
}

/// Like [`replay`], and tells all that happens as it does.
pub fn replay_aloud<'r>(
    contract: &Contract,
    log: impl Into<Logs<'r>>,
    format: &LogFormat,
    listener: &mut dyn Listener,
) -> Result<Replay> {
    run(contract, log.into(), format, Some(listener), |_, _| {})
}

/// Like [`replay`], and gives the log as one file of JSON Lines, with its keys and without hashes or signatures.
pub fn as_json_lines<'r>(
    contract: &Contract,
    log: impl Into<Logs<'r>>,
    format: &LogFormat,
) -> Result<(Replay, String)> {
    let mut text = String::new();
    let replay =
        run(contract, log.into(), format, None, |version, line| text += &(line.as_json(version) + "\n"))?;
    Ok((replay, text))
}

fn run(
    contract: &Contract,
    logs: Logs,
    format: &LogFormat,
    mut listener: Option<&mut dyn Listener>,
    mut note: impl FnMut(&Checked, &ReadLine),
) -> Result<Replay> {
    let mut replay = Replay::default();
    let ending = history::run(contract, logs, format, None, |stage, lines| {
        let before = std::mem::take(&mut replay);
        let entries =
            lines.map(|line| line.inspect(|line| note(stage.outset.contract, line)).map(|line| line.entry));
        replay = match &mut listener {
            Some(listener) => {
                listener.version(stage.position);
                run_version(stage, before, entries, Some(&mut **listener))
            }
            None => reading_ahead(entries, |entries| run_version(stage, before, entries, None)),
        }?;
        Ok(())
    })?;
    Ok(with_ending(replay, ending))
}

fn run_version(
    stage: &Stage,
    before: Replay,
    entries: impl Iterator<Item = Result<LogEntry>>,
    listener: Option<&mut dyn Listener>,
) -> Result<Replay> {
    let mut replayer = Replayer::new(stage.outset, listener)?.after(before);
    for entry in entries {
        let entry = entry?;
        let file = entry.file;
        replayer.take(entry).map_err(|error| Error::from(error).in_log(file))?;
    }
    stage.ends_on.map_or(Ok(()), |day| replayer.pass_time(day))?;
    Ok(replayer.finish()?)
}

pub(crate) fn with_ending(mut replay: Replay, Ending { end, openings, .. }: Ending) -> Replay {
    replay.unfinished_line = end.as_ref().and_then(|end| end.unfinished_line);
    (replay.last_hash, replay.openings) =
        (end.filter(|end| end.manifest.is_some()).map(|end| end.hash), openings);
    replay
}

/// The lines of a log that [`replay`] would not read, each with its cause. It runs nothing, and goes on after a bad
/// line, unless that leaves the rest without a meaning.
///
/// The release of format 1 counted each spelling of an id by itself, so a second spelling is listed too.
pub fn log_faults(contract: &Contract, log: impl Read, format: &LogFormat) -> Vec<LogFault> {
    let reading = Reading::new(contract.checked(), &[], format)
        .map_err(|cause| LogFault::at(0, Unreadable::Input(cause.to_string())));
    let opened = reading.and_then(|reading| {
        Reader::open(&reading, &contract.outset().state, vec![Box::new(log)]).map_err(|(_, fault)| fault)
    });
    let mut reader = match opened {
        Ok(reader) => reader,
        Err(fault) => return vec![fault],
    };
    reader.refuse_second_spellings();
    let mut faults =
        Vec::from_iter(std::iter::from_fn(|| reader.next_line().transpose()).filter_map(Result::err));
    faults.extend(reader.finish().err());
    faults.sort_by_key(|fault| fault.line);
    faults
}

impl Report {
    /// Tells an obligation's counterexample or witness, from the state that it is judged from.
    pub fn replay_aloud(&self, obligation: &Obligation, listener: &mut dyn Listener) -> Result<Replay> {
        let contract = match self.findings.start_of(&obligation.finding, self.contract.has_opening()) {
            Start::Opening => self.contract.clone(),
            Start::First => self.contract.unopened(),
        };
        let outset = Outset::new(contract.checked(), contract.start(), false, None);
        let mut replayer = Replayer::new(&outset, Some(listener))?;
        let run = obligation.finding.run.as_deref().unwrap_or_default();
        for (number, line) in (1..).zip(citing_rows(contract.checked(), contract.rows(), run)) {
            replayer.take(LogEntry { file: 0, number, line, expects_refusal: false })?;
        }
        Ok(replayer.finish()?)
    }
}
