//! Reads a log, and runs it against a contract.

use std::io::Read;

use proof_manifest_dsl::rows::citing_rows;
use proof_manifest_dsl::trace::LogEntry;
use proof_manifest_ledger::replay::{Listener, Replay, Replayer};
use proof_manifest_ledger::start::Outset;
use proof_manifest_readers::{self as readers, LogFault, LogFormat};
use proof_manifest_seal::finding::Start;

use crate::contract::Contract;
use crate::error::{Error, Result};
use crate::report::{Obligation, Report};

/// Runs a log, in JSON Lines or CSV, from the contract's opening or first state. The log is read as it runs.
pub fn replay(contract: &Contract, log: impl Read, format: &LogFormat) -> Result<Replay> {
    run(contract, log, format, None)
}

/// Like [`replay`], and tells all that happens as it does.
pub fn replay_aloud(
    contract: &Contract,
    log: impl Read,
    format: &LogFormat,
    listener: &mut dyn Listener,
) -> Result<Replay> {
    run(contract, log, format, Some(listener))
}

fn run(
    contract: &Contract,
    log: impl Read,
    format: &LogFormat,
    listener: Option<&mut dyn Listener>,
) -> Result<Replay> {
    let outset = contract.outset();
    let mut replayer = Replayer::new(&outset, listener)?;
    readers::read(contract.checked(), &outset.state, log, format, |entry| {
        replayer.take(entry).map_err(Error::from)
    })?;
    Ok(replayer.finish()?)
}

/// The lines of a log that [`replay`] would not read, each with its cause. It runs nothing.
pub fn log_faults(contract: &Contract, log: impl Read, format: &LogFormat) -> Vec<LogFault> {
    readers::faults(contract.checked(), &contract.outset().state, log, format)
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
            replayer.take(LogEntry { number, line, expects_refusal: false })?;
        }
        Ok(replayer.finish()?)
    }
}
