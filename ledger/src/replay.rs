//! Runs a log against a contract, line by line.

use std::collections::BTreeSet;

use foldhash::HashMap;
use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{PlaceId, PlaceKind};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Fault, Machine, Observer, Outcome, StepEnd, Totals, Turn};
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
    /// Where several files were merged, which file each line of the three lists is in.
    pub files: LineFiles,
    /// For each amendment that came into force, whether the lines before it are those whose SHA-256 its opening states.
    pub openings: Vec<bool>,
    /// Of a recorded log. It vouches for every line.
    pub last_hash: Option<String>,
    /// A last line that its writer never finished, and that is left out.
    pub unfinished_line: Option<u64>,
}

/// For each line in the list of the same name in [`Replay`], the position of its file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LineFiles {
    pub refused: Vec<usize>,
    pub unexpectedly_refused: Vec<usize>,
    pub unexpectedly_accepted: Vec<usize>,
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
    /// The position of the line's file.
    pub file: usize,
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
    /// Before the first state of each version of a chain, with its position.
    fn version(&mut self, _position: usize) {}
    /// Before each line, with the position of its file.
    fn file(&mut self, _position: usize) {}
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
    /// The file and the line that is running.
    at: (usize, u64),
    reached: foldhash::HashSet<Goal>,
    /// In the order of the run, with the count of the lines before.
    broken: BTreeSet<(u64, Goal, (usize, u64))>,
    lines: u64,
    is_in_event: bool,
    event_broke_something: bool,
    listener: Option<&'l mut dyn Listener>,
}

impl Observer for Watcher<'_> {
    fn hit(&mut self, goal: Goal) {
        if goal.is_reachability() {
            self.reached.insert(goal);
        } else {
            self.broken.insert((self.lines, goal, self.at));
            self.event_broke_something |= self.is_in_event;
        }
    }

    fn step(&mut self, end: &StepEnd) {
        self.is_in_event = matches!(end.turn, Turn::Event(_));
        self.listener.iter_mut().for_each(|listener| listener.step(end));
    }

    fn fault(&mut self, fault: &Fault) {
        self.is_in_event = matches!(fault.turn, Turn::Event(_));
        self.listener.iter_mut().for_each(|listener| listener.fault(fault));
    }

    fn wants_readings(&self) -> bool {
        self.listener.is_some()
    }
}

/// What became of a line's own event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Accepted,
    Refused,
    /// It faulted, or broke a promise.
    Harmful,
}

/// A replay in progress, under one version.
pub struct Replayer<'c, 'l> {
    outset: &'c Outset<'c>,
    machine: Machine<'c>,
    watcher: Watcher<'l>,
    replay: Replay,
}

impl<'c, 'l> Replayer<'c, 'l> {
    pub fn new(outset: &'c Outset<'c>, listener: Option<&'l mut dyn Listener>) -> Result<Self, RunError> {
        Self::resumed(outset, &Totals::default(), listener)
    }

    /// From an outset that leaves out ids, as [`Machine::resumed`] allows.
    pub fn resumed(
        outset: &'c Outset<'c>,
        totals: &Totals,
        listener: Option<&'l mut dyn Listener>,
    ) -> Result<Self, RunError> {
        let machine = Machine::resumed(outset.contract, outset.state.clone(), totals);
        let (at, reached, broken, lines, is_in_event, event_broke_something) = Default::default();
        let mut watcher =
            Watcher { at, reached, broken, lines, is_in_event, event_broke_something, listener };
        stop_if_halted(0, &machine.judge_first_state(&mut watcher))?;
        watcher.listener.iter_mut().for_each(|listener| listener.first_state(&machine));
        Ok(Self { outset, machine, watcher, replay: Replay::default() })
    }

    /// It adds to what the earlier versions of a chain gave.
    #[must_use]
    pub fn after(self, replay: Replay) -> Self {
        Self { replay: Replay { state: Vec::new(), ..replay }, ..self }
    }

    pub fn machine(&self) -> &Machine<'c> {
        &self.machine
    }

    pub fn take(&mut self, mut entry: LogEntry) -> Result<Fate, RunError> {
        self.outset.resolve_ids(&mut entry)?;
        let (Self { machine, watcher, replay, .. }, LogEntry { file, number, line, expects_refusal }) =
            (self, entry);
        replay.lines += 1;
        (watcher.at, watcher.lines, watcher.event_broke_something) = ((file, number), replay.lines, false);
        if let Some(listener) = &mut watcher.listener {
            listener.file(file);
            listener.begin(number);
        }
        let outcome = machine.run(&line, watcher);
        watcher.listener.iter_mut().for_each(|listener| listener.end(&line, &outcome));
        let is_refused = matches!(outcome, Outcome::Refused(_));
        for (is_listed, lines, files) in [
            (is_refused, &mut replay.refused, &mut replay.files.refused),
            (
                is_refused && !expects_refusal,
                &mut replay.unexpectedly_refused,
                &mut replay.files.unexpectedly_refused,
            ),
            (
                !is_refused && expects_refusal,
                &mut replay.unexpectedly_accepted,
                &mut replay.files.unexpectedly_accepted,
            ),
        ] {
            if is_listed {
                lines.push(number);
                files.push(file);
            }
        }
        stop_if_halted(number, &outcome)?;
        Ok(match (watcher.event_broke_something, is_refused) {
            (true, _) => Fate::Harmful,
            (_, true) => Fate::Refused,
            _ => Fate::Accepted,
        })
    }

    /// Runs what is due up to this day, or the term's last. That belongs to the last line.
    pub fn pass_time(&mut self, day: Day) -> Result<(), RunError> {
        let last = self.outset.contract.term.and_then(|term| term.last).unwrap_or(day);
        let outcome = self.machine.run(&Line { date: Some(day.min(last)), call: None }, &mut self.watcher);
        stop_if_halted(self.watcher.at.1, &outcome)
    }

    pub fn finish(self) -> Result<Replay, RunError> {
        let Self { outset: Outset { contract, .. }, machine, watcher, mut replay } = self;
        let owed = obligations(contract);
        let reached =
            owed.iter().filter(|each| each.goal.is_some_and(|goal| watcher.reached.contains(&goal)));
        replay.reached = reached.map(|each| each.id.clone()).collect();
        let by_goal: HashMap<Goal, _> = owed.iter().filter_map(|each| Some((each.goal?, each))).collect();
        for (_, goal, (file, line)) in watcher.broken {
            let each = by_goal.get(&goal).ok_or(RunError::NoObligation(goal))?;
            replay.violations.push(Violation {
                file,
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
