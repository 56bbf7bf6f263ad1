//! A run on the interpreter, and the shortest run so far that hits each goal.

use std::collections::BTreeMap;

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Fault, Machine, Observer, Outcome, StepEnd, Turn};
use proof_manifest_dsl::trace::{Call, Line, Trace, append};

use crate::budget::Budget;

/// The interpreter does about this much of its own work for one unit of the budget.
const WORK_PER_UNIT: u64 = 2;

#[derive(Clone, Default)]
pub struct Hits(BTreeMap<Goal, Option<Trace>>, usize);

impl Hits {
    pub fn wanted(goals: impl IntoIterator<Item = Goal>) -> Self {
        Self(goals.into_iter().map(|goal| (goal, None)).collect(), 0)
    }

    /// How many of the goals have been hit.
    pub fn count(&self) -> usize {
        self.1
    }

    pub fn of(&self, goal: Goal) -> Option<&Trace> {
        self.0.get(&goal)?.as_ref()
    }

    /// `trace` is called only if a trace of this length would be the shortest so far.
    pub fn offer(&mut self, goal: Goal, length: usize, trace: impl FnOnce() -> Trace) {
        if let Some(known) =
            self.0.get_mut(&goal).filter(|known| known.as_ref().is_none_or(|known| length < known.len()))
        {
            self.1 += usize::from(known.replace(trace()).is_none());
        }
    }
}

#[derive(Clone)]
pub struct LiveRun<'c> {
    pub machine: Machine<'c>,
    pub trace: Trace,
    /// A halt can come between a timer's falling due and its turn, so the run must end there.
    has_halted: bool,
}

/// How far a line has come, and how far it had come at each hit.
#[derive(Default)]
struct Progress {
    events: u64,
    /// The day of the latest turn, unless that was the event's.
    timed: Option<Day>,
    has_faulted: bool,
    hits: Vec<(Goal, u64, Option<Day>)>,
}

impl Observer for Progress {
    fn hit(&mut self, goal: Goal) {
        if self.hits.iter().all(|(known, ..)| *known != goal) {
            self.hits.push((goal, self.events + u64::from(self.has_faulted), self.timed));
        }
    }

    fn step(&mut self, end: &StepEnd) {
        let is_event = matches!(end.turn, Turn::Event(_));
        self.events += u64::from(is_event);
        self.timed = end.state.now().filter(|_| !is_event);
    }

    fn fault(&mut self, fault: &Fault) {
        self.has_faulted = matches!(fault.turn, Turn::Event(_));
        self.timed = fault.date.filter(|_| !self.has_faulted);
    }
}

impl<'c> LiveRun<'c> {
    pub fn begin(machine: Machine<'c>, hits: &mut Hits) -> Self {
        machine.standing().for_each(|goal| hits.offer(goal, 0, Trace::new));
        Self { machine, trace: Trace::new(), has_halted: false }
    }

    /// Runs the line, keeps as much of it as took effect, and says whether all did.
    pub fn push(&mut self, line: &Line, hits: &mut Hits, budget: &Budget) -> bool {
        if self.has_halted {
            return false;
        }
        let (mut progress, work, day) =
            (Progress::default(), self.machine.work(), self.machine.state().now());
        self.machine.allow(budget.left().saturating_mul(WORK_PER_UNIT));
        let outcome = self.machine.run(line, &mut progress);
        self.has_halted = matches!(outcome, Outcome::Halted(_));
        let _ = budget.spend(4 + 4 * progress.events + (self.machine.work() - work) / WORK_PER_UNIT);
        let part = |repeat: u64, date: Option<Day>| Line {
            date,
            call: line.call.as_ref().filter(|_| repeat > 0).map(|call| Call { repeat, ..call.clone() }),
        };
        for (goal, events, timed) in progress.hits {
            let last = timed.map_or_else(|| part(events, line.date), |day| part(0, Some(day)));
            let length = self.trace.len() + 1
                - usize::from(self.trace.last().is_some_and(|known| known.absorbs(&last)));
            hits.offer(goal, length, || {
                let mut trace = self.trace.clone();
                append(&mut trace, last);
                trace
            });
        }
        let now = self.machine.state().now();
        if progress.events > 0 || now != day {
            append(&mut self.trace, part(progress.events, now));
        }
        matches!(outcome, Outcome::Accepted)
    }
}

#[cfg(test)]
mod tests {
    use proof_manifest_dsl::contract::PromiseId;
    use proof_manifest_dsl::interpret::State;

    use super::*;

    #[test]
    fn a_run_that_was_cut_short_does_not_go_on_without_its_timer() {
        let source = "contract c term 2027-01-01 .. 2027-01-09 party p var n: int = 0
            schedule count every day { set n = n + 1 } invariant counted: now == 2027-01-09 implies n == 8";
        let contract = proof_manifest_dsl::compile(source, 2).unwrap();
        let (goal, last_day) =
            (Goal::Holds(PromiseId(0)), Line { date: contract.term.unwrap().last, call: None });
        let mut hits = Hits::wanted([goal]);
        let mut run = LiveRun::begin(Machine::new(&contract, State::first(&contract)), &mut hits);
        assert!(!run.push(&last_day, &mut hits, &Budget::of(0)));
        run.push(&last_day, &mut hits, &Budget::of(1_000));
        assert_eq!(hits.of(goal), None);
    }
}
