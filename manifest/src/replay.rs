//! Runs a log against a contract.

use std::collections::BTreeSet;
use std::io::Read;

use foldhash::HashMap;
use proof_manifest_dsl::contract::{PlaceId, PlaceKind};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Fault, Machine, Observer, Outcome, StepEnd};
use proof_manifest_dsl::obligation::obligations;
use proof_manifest_dsl::rows::citing_rows;
use proof_manifest_dsl::show;
use proof_manifest_readers::{self as readers, LogEntry, LogFault, LogFormat};
use proof_manifest_seal::finding::Start;

use crate::contract::Contract;
use crate::error::{ErrorKind, Result};
use crate::report::{Obligation, Report};
use crate::story::{Happening, Narrator};

/// What became of a log.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Replay {
    /// How many lines it has, blank ones aside.
    pub lines: u64,
    /// The numbers of the lines that the contract refused.
    pub refused: Vec<u64>,
    /// Those of them that the log does not mark as `refused`.
    pub unexpectedly_refused: Vec<u64>,
    /// The numbers of the lines that the log marks as `refused`, and that were not.
    pub unexpectedly_accepted: Vec<u64>,
    /// The ids of the reachability obligations that it witnesses.
    pub reached: Vec<String>,
    /// Each fault, and each promise where it became broken.
    pub violations: Vec<Violation>,
    /// Each entry of every pool, account and bucket at the end, with its balance as decimal text.
    pub state: Vec<(String, String)>,
}

impl Replay {
    /// Whether nothing was broken, and the lines that were refused are just those that the log marks so.
    pub fn is_as_expected(&self) -> bool {
        self.violations.is_empty()
            && self.unexpectedly_refused.is_empty()
            && self.unexpectedly_accepted.is_empty()
    }
}

/// An obligation that a log breaks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Violation {
    /// The line's number, or 0 for the first state.
    pub line: u64,
    /// The obligation's id.
    pub id: String,
    /// Its property.
    pub property: &'static str,
    /// The name that it is about.
    pub subject: String,
}

/// Runs a log, in JSON Lines or CSV, from the contract's opening or first state. The log is read as it runs.
pub fn replay(contract: &Contract, log: impl Read, format: &LogFormat) -> Result<Replay> {
    run(contract, None, |each| read(contract, log, format, each))
}

/// Like [`replay`], and tells all that happens as it does.
pub fn narrate(
    contract: &Contract,
    log: impl Read,
    format: &LogFormat,
    listener: &mut dyn FnMut(Happening),
) -> Result<Replay> {
    let narrator = Narrator::new(contract.checked(), listener);
    run(contract, Some(narrator), |each| read(contract, log, format, each))
}

fn read(
    contract: &Contract,
    log: impl Read,
    format: &LogFormat,
    each: &mut dyn FnMut(LogEntry) -> Result<()>,
) -> Result<()> {
    readers::read(contract.checked(), &contract.start_with_ids(), log, format, |mut entry| {
        contract.resolve_ids(entry.number, &mut entry.line)?;
        each(entry)
    })
}

/// The lines of a log that [`replay`] would not read, each with its cause. It runs nothing.
pub fn log_faults(contract: &Contract, log: impl Read, format: &LogFormat) -> Vec<LogFault> {
    readers::faults(contract.checked(), &contract.start_with_ids(), log, format)
}

/// Tells a run from the state that `obligation` is judged from: its counterexample, or its witness.
pub fn narrate_trace(report: &Report, obligation: &Obligation) -> Result<Vec<Happening>> {
    let mut contract = report.contract().clone();
    contract.opening.take_if(|_| report.start_of(obligation) == Start::First);
    contract.ids = None;
    let rows = contract.opening.as_ref().map_or(&[][..], |opening| &opening.rows);
    let mut story = Vec::new();
    let mut listener = |happening| story.push(happening);
    let mut lines =
        (1..).zip(citing_rows(contract.checked(), rows, obligation.trace.as_deref().unwrap_or_default()));
    run(&contract, Some(Narrator::new(contract.checked(), &mut listener)), |each| {
        lines.try_for_each(|(number, line)| each(LogEntry { number, line, expects_refusal: false }))
    })?;
    Ok(story)
}

struct Witness<'c, 'l> {
    line: u64,
    reached: foldhash::HashSet<Goal>,
    /// With the line that broke them.
    broken: BTreeSet<(u64, Goal)>,
    narrator: Option<Narrator<'c, 'l>>,
}

impl Observer for Witness<'_, '_> {
    fn hit(&mut self, goal: Goal) {
        if goal.is_reachability() {
            self.reached.insert(goal);
        } else {
            self.broken.insert((self.line, goal));
        }
    }

    fn step(&mut self, end: &StepEnd) {
        self.narrator.iter_mut().for_each(|narrator| narrator.step(end));
    }

    fn fault(&mut self, fault: &Fault) {
        self.narrator.iter_mut().for_each(|narrator| narrator.fault(fault));
    }

    fn wants_readings(&self) -> bool {
        self.narrator.is_some()
    }
}

fn run(
    contract: &Contract,
    narrator: Option<Narrator>,
    for_each_line: impl FnOnce(&mut dyn FnMut(LogEntry) -> Result<()>) -> Result<()>,
) -> Result<Replay> {
    let checked = contract.checked();
    let mut machine = Machine::new(checked, contract.start_with_ids());
    let mut witness = Witness { line: 0, reached: Default::default(), broken: BTreeSet::new(), narrator };
    let mut replay = Replay::default();
    stop_if_halted(0, &machine.judge_first_state(&mut witness))?;
    witness.narrator.iter_mut().for_each(|narrator| narrator.first_state(&machine));
    for_each_line(&mut |LogEntry { number, line, expects_refusal }| {
        witness.line = number;
        witness.narrator.iter_mut().for_each(|narrator| narrator.begin(number));
        let outcome = machine.run(&line, &mut witness);
        witness.narrator.iter_mut().for_each(|narrator| narrator.end(&line, &outcome));
        replay.lines += 1;
        let is_refused = matches!(outcome, Outcome::Refused(_));
        replay.refused.extend(is_refused.then_some(number));
        replay.unexpectedly_refused.extend((is_refused && !expects_refusal).then_some(number));
        replay.unexpectedly_accepted.extend((!is_refused && expects_refusal).then_some(number));
        stop_if_halted(number, &outcome)
    })?;

    let owed = obligations(checked);
    let reached = owed.iter().filter(|each| each.goal.is_some_and(|goal| witness.reached.contains(&goal)));
    replay.reached = reached.map(|each| each.id.clone()).collect();
    let by_goal: HashMap<Goal, _> = owed.iter().filter_map(|each| Some((each.goal?, each))).collect();
    for (line, goal) in witness.broken {
        let each = by_goal
            .get(&goal)
            .ok_or_else(|| ErrorKind::Internal.because(format!("{goal:?} is no obligation")))?;
        replay.violations.push(Violation {
            line,
            id: each.id.clone(),
            property: each.property.name(),
            subject: each.subject.clone(),
        });
    }
    for (id, place) in (0..)
        .map(PlaceId)
        .zip(&checked.places)
        .filter(|(_, place)| !matches!(place.kind, PlaceKind::Variable))
    {
        for key in machine.state().keys(id) {
            let balance = show::logged_value(checked, machine.state().get(id, key.as_ref()), &place.ty);
            replay.state.push((show::entry(checked, id, key.as_ref()), balance));
        }
    }
    Ok(replay)
}

pub(crate) fn stop_if_halted(line: u64, outcome: &Outcome) -> Result<()> {
    match outcome {
        Outcome::Halted(halt) => Err(ErrorKind::Limit.because(format!("line {line}: {halt}"))),
        _ => Ok(()),
    }
}
