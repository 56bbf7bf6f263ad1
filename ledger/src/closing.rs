//! Where a log leaves the version that it ran under.

use std::collections::BTreeSet;

use proof_manifest_dsl::interpret::{Machine, Outcome};
use proof_manifest_dsl::moment::Moment;
use proof_manifest_dsl::rows::{Numbering, replace_ids};
use proof_manifest_dsl::trace::{Line, LogEntry};

use crate::error::{RunError, stop_if_halted};
use crate::start::Outset;

pub struct Closing {
    /// Every step that is due up to the log's last day has run.
    pub moment: Moment,
    /// Whether nothing has happened, under this version or an earlier one.
    pub is_first_state: bool,
    pub names_an_id: bool,
    /// Each line that took no effect, and whether the log expects that.
    pub refused: Vec<(u64, bool)>,
    /// The lines that took effect, though the log expects them to be refused.
    taken_against_the_log: Vec<u64>,
}

/// A closing in progress.
pub struct Closer<'c> {
    outset: &'c Outset<'c>,
    machine: Machine<'c>,
    numbering: Numbering,
    has_lines: bool,
    names_an_id: bool,
    refused: Vec<(u64, bool)>,
    taken_against_the_log: Vec<u64>,
}

impl<'c> Closer<'c> {
    pub fn new(outset: &'c Outset<'c>) -> Self {
        let (numbering, has_lines, names_an_id, refused, taken_against_the_log) = Default::default();
        let machine = Machine::new(outset.contract, outset.state.clone());
        Self { outset, machine, numbering, has_lines, names_an_id, refused, taken_against_the_log }
    }

    /// Runs the line, and gives it with a row for each id.
    pub fn take(&mut self, mut entry: LogEntry) -> Result<Line, RunError> {
        let (mut anonymous, mut cites_a_row, number) = (entry.line.clone(), false, entry.number);
        replace_ids(self.outset.contract, &mut anonymous, &mut |kind, id| {
            (self.names_an_id, cites_a_row) = (true, cites_a_row || id.as_row().is_some());
            self.numbering.row_of(kind, id)
        });
        if cites_a_row {
            return Err(RunError::CitesARow { line: number });
        }
        self.outset.resolve_ids(&mut entry)?;
        self.has_lines = true;
        let outcome = self.machine.run(&entry.line, &mut ());
        match outcome {
            Outcome::Refused(_) | Outcome::Faulted => self.refused.push((number, entry.expects_refusal)),
            _ => self.taken_against_the_log.extend(entry.expects_refusal.then_some(number)),
        }
        stop_if_halted(number, &outcome).map(|()| anonymous)
    }

    pub(crate) fn machine(&self) -> &Machine<'c> {
        &self.machine
    }

    pub(crate) fn has_lines(&self) -> bool {
        self.has_lines
    }

    pub fn refusals(&self) -> usize {
        self.refused.len()
    }

    /// `was_dated` says whether the steps that were due up to the outset had run.
    pub fn finish(self, was_dated: bool) -> Result<Closing, RunError> {
        let Self { outset, mut machine, has_lines, names_an_id, refused, taken_against_the_log, .. } = self;
        if has_lines {
            stop_if_halted(0, &machine.run(&Line { date: machine.state().now(), call: None }, &mut ()))?;
        }
        let is_dated = if has_lines { outset.contract.term.is_some() } else { was_dated };
        let moment = Moment { state: machine.state().clone(), is_dated };
        let is_first_state = !has_lines && moment == Moment::first(outset.contract);
        Ok(Closing { moment, is_first_state, names_an_id, refused, taken_against_the_log })
    }
}

impl Closing {
    pub fn refused_lines(&self) -> Vec<u64> {
        self.refused.iter().map(|(line, _)| *line).collect()
    }

    /// Fails unless the refused lines are just those that the log marks so, or that are `named`.
    pub fn require_named_refusals(&self, named: &BTreeSet<u64>) -> Result<(), RunError> {
        let unnamed = self.refused.iter().filter(|(_, is_expected)| !is_expected);
        let lines = Vec::from_iter(unnamed.map(|(line, _)| *line));
        if !lines.is_empty() {
            return Err(RunError::UnnamedRefusals { lines });
        }
        let is_refused = |line: &u64| self.refused.binary_search_by_key(line, |(line, _)| *line).is_ok();
        let mut lines = Vec::from_iter(named.iter().copied().filter(|line| !is_refused(line)));
        lines.extend(self.taken_against_the_log.iter().filter(|line| !named.contains(line)));
        if lines.is_empty() { Ok(()) } else { Err(RunError::NotRefused { lines }) }
    }
}
