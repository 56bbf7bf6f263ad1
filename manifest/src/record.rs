//! The run-time check: one more event for a log, or the reason why not.

use std::collections::BTreeMap;
use std::io::Read;

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::rows::replace_ids;
use proof_manifest_ledger::replay::Listener;
use proof_manifest_monitor::recorder::{Decision, Gate, NewLine, NotJudged, Rebuild};
use proof_manifest_monitor::snapshot::Snapshot;
use proof_manifest_readers::{LogFormat, ReadLine, Reader, Reading};
use proof_manifest_seal::sign::on_one_line;
use proof_manifest_seal::verdict::Verdict;

use crate::error::{Cause, Error, Result};
use crate::history;
use crate::manifest::Manifest;

/// One event, as someone has sent it.
#[derive(Clone, Debug)]
pub struct NewEvent {
    line: ReadLine,
    today: Day,
    sender: Option<String>,
    is_new_to_the_opening: bool,
}

impl NewEvent {
    /// Reads a log of one line, in any form. A line of JSON without a date is of `today`.
    pub fn parse(manifest: &Manifest, event: impl Read, format: &LogFormat, today: Day) -> Result<Self> {
        let contract = manifest.contract().checked();
        let reading = Reading::new(contract, &[], format)?;
        let mut reader = Reader::open(&reading, &State::first(contract), vec![Box::new(event)])
            .map_err(|(_, fault)| fault)?;
        let (Some(mut line), None) = (reader.next_written(Some(today))?, reader.next_written(Some(today))?)
        else {
            return Err(Cause::NotOneEvent.into());
        };
        let mut cites_a_row = false;
        replace_ids(contract, &mut line.entry.line, &mut |_, id| {
            cites_a_row |= id.as_row().is_some();
            id.clone()
        });
        if cites_a_row || line.entry.expects_refusal {
            return Err(Cause::NotOneEvent.into());
        }
        line.entry.number = 0;
        let sender =
            line.entry.line.call.as_ref().map(|call| contract.parties[call.sender].heading.name.clone());
        Ok(Self { line, today, sender, is_new_to_the_opening: format.from_opening })
    }

    /// A line that only lets time pass has none.
    pub fn sender(&self) -> Option<&str> {
        self.sender.as_deref()
    }
}

/// Knows where a log ends, and judges the next event with the interpreter that [`replay`](crate::replay) uses.
///
/// Append a [`NewLine`]'s text to the log, make that durable, and then [`commit`](Recorder::commit) it. Writers who
/// share a log must hold a lock from [`judge`](Recorder::judge) until then.
pub struct Recorder<'m, S = BTreeMap<String, String>> {
    gate: Gate<'m>,
    snapshot: S,
    unfinished_line: Option<u64>,
}

impl<'m> Recorder<'m> {
    /// Runs the whole log, which is JSON Lines and may be empty.
    pub fn after(manifest: &'m Manifest, log: impl Read) -> Result<Self> {
        let (contract, mut rebuild) = (manifest.contract(), Rebuild::default());
        let first = contract.versions()[0];
        if first.has_rows() && first.ids.is_none() {
            return Err(Cause::NeedsIds.into());
        }
        let mut format = LogFormat::default();
        format.from_opening = true;
        let ending =
            history::run(contract, log.into(), &format, None, |stage, lines| rebuild.run(stage, lines))?;
        let end = ending.end.ok_or(Cause::NoJsonLines)?;
        let snapshot = rebuild
            .finish(manifest.sha256(), &end, first.opening_with_a_past().is_some())
            .into_iter()
            .filter_map(|(name, text)| Some((name, text?)));
        Ok(Self { unfinished_line: end.unfinished_line, ..Self::resumed(manifest, snapshot.collect()) })
    }
}

impl<'m, S: Snapshot> Recorder<'m, S> {
    /// From the [`snapshot`](Recorder::into_snapshot) of a recorder of this release and manifest. It is trusted to be
    /// that of the log as it is now.
    pub fn resumed(manifest: &'m Manifest, snapshot: S) -> Self {
        let is_proven = |promise| {
            let mut all = manifest.report().obligations().iter();
            all.any(|each| {
                each.goal == Some(Goal::Holds(promise))
                    && each.verdict == Verdict::Proven
                    && each.assumptions.is_empty()
            })
        };
        Self {
            gate: Gate::new(manifest.contract().checked(), manifest.sha256(), is_proven),
            snapshot,
            unfinished_line: None,
        }
    }

    /// The log's last line, if its writer never finished it. Cut it off before you append.
    pub fn unfinished_line(&self) -> Option<u64> {
        self.unfinished_line
    }

    /// Changes nothing. The listener is told what the event moves, or why it is refused.
    pub fn judge(&self, event: &NewEvent, listener: Option<&mut dyn Listener>) -> Result<Decision> {
        self.gate
            .judge(&self.snapshot, event.line.clone(), event.today, event.is_new_to_the_opening, listener)
            .map_err(|cause| match cause {
                NotJudged::Id(fault) => Error::from(fault),
                NotJudged::Run(cause) => Error::from(cause),
                other => Cause::Snapshot(other.to_string()).into(),
            })
    }

    /// Takes note that the line is in the log.
    pub fn commit(&mut self, line: NewLine) -> Result<()> {
        self.unfinished_line = None;
        Ok(line.commit(&mut self.snapshot).map_err(|error| Cause::Snapshot(error.to_string()))?)
    }

    /// For [`Recorder::resumed`].
    pub fn into_snapshot(self) -> S {
        self.snapshot
    }
}

/// What [`NewLine::text`] takes, from OpenSSH's signature of the line's hash under [`LINE_NAMESPACE`](crate::LINE_NAMESPACE).
pub fn line_signature(line: &NewLine, armoured: &[u8]) -> Result<String> {
    Ok(on_one_line(line.hash(), armoured)?)
}
