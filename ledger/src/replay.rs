//! Runs a log against a contract, line by line.

use std::collections::BTreeSet;

use foldhash::HashMap;
use proof_manifest_dsl::contract::{PlaceId, PlaceKind};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Fault, Machine, Observer, Outcome, StepEnd};
use proof_manifest_dsl::obligation::obligations;
use proof_manifest_dsl::show;
use proof_manifest_dsl::trace::{Line, LogEntry};

use crate::error::{RunError, stop_if_halted};
use crate::start::Outset;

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

/// Is told all that happens while a log runs.
pub trait Listener {
    /// Before the first line.
    fn first_state(&mut self, machine: &Machine);
    /// Before the line with this number.
    fn begin(&mut self, line: u64);
    /// After each step that takes effect, and each day that is judged.
    fn step(&mut self, end: &StepEnd);
    /// After a step that faults.
    fn fault(&mut self, fault: &Fault);
    /// After the line, with what became of it.
    fn end(&mut self, line: &Line, outcome: &Outcome);
}

struct Watcher<'l> {
    line: u64,
    reached: foldhash::HashSet<Goal>,
    /// With the line that broke them.
    broken: BTreeSet<(u64, Goal)>,
    listener: Option<&'l mut dyn Listener>,
}

impl Observer for Watcher<'_> {
    fn hit(&mut self, goal: Goal) {
        if goal.is_reachability() {
            self.reached.insert(goal);
        } else {
            self.broken.insert((self.line, goal));
        }
    }

    fn step(&mut self, end: &StepEnd) {
        self.listener.iter_mut().for_each(|listener| listener.step(end));
    }

    fn fault(&mut self, fault: &Fault) {
        self.listener.iter_mut().for_each(|listener| listener.fault(fault));
    }

    fn wants_readings(&self) -> bool {
        self.listener.is_some()
    }
}

/// A replay in progress.
pub struct Replayer<'c, 'l> {
    outset: &'c Outset<'c>,
    machine: Machine<'c>,
    watcher: Watcher<'l>,
    replay: Replay,
}

impl<'c, 'l> Replayer<'c, 'l> {
    pub fn new(outset: &'c Outset<'c>, listener: Option<&'l mut dyn Listener>) -> Result<Self, RunError> {
        let machine = Machine::new(outset.contract, outset.state.clone());
        let mut watcher = Watcher { line: 0, reached: Default::default(), broken: BTreeSet::new(), listener };
        stop_if_halted(0, &machine.judge_first_state(&mut watcher))?;
        watcher.listener.iter_mut().for_each(|listener| listener.first_state(&machine));
        Ok(Self { outset, machine, watcher, replay: Replay::default() })
    }

    pub fn take(&mut self, mut entry: LogEntry) -> Result<(), RunError> {
        self.outset.resolve_ids(&mut entry)?;
        let (Self { machine, watcher, replay, .. }, LogEntry { number, line, expects_refusal }) =
            (self, entry);
        watcher.line = number;
        watcher.listener.iter_mut().for_each(|listener| listener.begin(number));
        let outcome = machine.run(&line, watcher);
        watcher.listener.iter_mut().for_each(|listener| listener.end(&line, &outcome));
        replay.lines += 1;
        let is_refused = matches!(outcome, Outcome::Refused(_));
        replay.refused.extend(is_refused.then_some(number));
        replay.unexpectedly_refused.extend((is_refused && !expects_refusal).then_some(number));
        replay.unexpectedly_accepted.extend((!is_refused && expects_refusal).then_some(number));
        stop_if_halted(number, &outcome)
    }

    pub fn finish(self) -> Result<Replay, RunError> {
        let Self { outset: Outset { contract, .. }, machine, watcher, mut replay } = self;
        let owed = obligations(contract);
        let reached =
            owed.iter().filter(|each| each.goal.is_some_and(|goal| watcher.reached.contains(&goal)));
        replay.reached = reached.map(|each| each.id.clone()).collect();
        let by_goal: HashMap<Goal, _> = owed.iter().filter_map(|each| Some((each.goal?, each))).collect();
        for (line, goal) in watcher.broken {
            let each = by_goal.get(&goal).ok_or(RunError::NoObligation(goal))?;
            replay.violations.push(Violation {
                line,
                id: each.id.clone(),
                property: each.property.name(),
                subject: each.subject.clone(),
            });
        }
        for (id, place) in (0..)
            .map(PlaceId)
            .zip(&contract.places)
            .filter(|(_, place)| !matches!(place.kind, PlaceKind::Variable))
        {
            for key in machine.state().keys(id) {
                let balance = show::logged_value(contract, machine.state().get(id, key.as_ref()), &place.ty);
                replay.state.push((show::entry(contract, id, key.as_ref()), balance));
            }
        }
        Ok(replay)
    }
}
