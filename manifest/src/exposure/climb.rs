//! Runs that take a balance far, by hill climbing over [`Plan`]s on the interpreter.
//!
//! Every run counts toward all ends at once, and each end keeps the plan that took it farthest as a parent of new
//! ones. Nothing here is trusted: a run is replayed again before it is reported.

use std::collections::BTreeMap;

use proof_manifest_dsl::contract::{Contract, Domain, PlaceId};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Machine, Observer, Outcome, State, StepEnd, Write};
use proof_manifest_dsl::trace::{Call, Line, Trace};
use proof_manifest_dsl::value::{Number, Value};

use super::plan::{Choice, Move, Plan, Planner};

const MOST_LINES: usize = 1_200;
/// A phase ends after this many rounds in which no balance gets farther than it has been.
const IDLE_ROUNDS: u32 = 2;
/// What trying a line costs, beside the expressions that it evaluates.
const WORK_OF_A_LINE: u64 = 40;

/// One end of one entry. All ids of a place share one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Aim {
    pub place: PlaceId,
    pub key: Option<Value>,
    pub is_most: bool,
}

impl Aim {
    /// The greater, the farther.
    pub fn height(&self, balance: &Number) -> Number {
        if self.is_most { balance.clone() } else { -balance }
    }
}

struct Record {
    height: Number,
    plan: Plan,
    run: Trace,
}

pub struct Climber<'c> {
    contract: &'c Contract,
    start: Machine<'c>,
    planner: Planner<'c>,
    records: BTreeMap<Aim, Record>,
}

impl<'c> Climber<'c> {
    pub fn new(contract: &'c Contract, start: State, figures: Vec<Number>) -> Self {
        let (start, planner) = (Machine::new(contract, start), Planner::new(contract, figures));
        Self { contract, start, planner, records: BTreeMap::new() }
    }

    /// The run that got farthest, if any run wrote the entry.
    pub fn best(&self, aim: &Aim) -> Option<&Trace> {
        self.records.get(aim).map(|record| &record.run)
    }

    /// Spends about `work`, on plans near the best ones for `aims`.
    pub fn climb(&mut self, aims: &[&Aim], mut work: u64) {
        let no_plan = Plan::new();
        work = work.saturating_sub(self.try_out(&no_plan, work));
        while work > 0 && !aims.is_empty() && !self.contract.events.is_empty() {
            let own = self.records.get(aims[self.planner.below(aims.len())]);
            let other = self.records.values().nth(self.planner.below(self.records.len() + 1));
            let [own, other] = [own, other].map(|record| record.map_or(&no_plan, |record| &record.plan));
            let plan = self.planner.varied(own, other);
            work = work.saturating_sub(self.try_out(&plan, work));
        }
    }

    /// Returns the work that it took.
    fn try_out(&mut self, plan: &Plan, most_work: u64) -> u64 {
        let machine = self.start.clone().with_budget(most_work);
        let mut run = Run {
            contract: self.contract,
            machine,
            lines: Trace::new(),
            peaks: BTreeMap::new(),
            rises: 0,
            tries: 0,
        };
        run.follow(plan);
        for (aim, (height, length)) in run.peaks {
            let is_as_good = |known: &Record| (&height, known.run.len()) >= (&known.height, length);
            if self.records.get(&aim).is_none_or(is_as_good) {
                self.records
                    .insert(aim, Record { height, plan: plan.clone(), run: run.lines[..length].to_vec() });
            }
        }
        run.machine.work() + (run.tries + 1) * WORK_OF_A_LINE - self.start.work()
    }
}

struct Run<'c> {
    contract: &'c Contract,
    machine: Machine<'c>,
    lines: Trace,
    /// The height of each aim, and how many lines led there.
    peaks: BTreeMap<Aim, (Number, usize)>,
    rises: u64,
    tries: u64,
}

impl Run<'_> {
    fn follow(&mut self, plan: &Plan) {
        for phase in plan {
            let (mut rounds, mut idle) = (0, 0);
            while rounds < phase.rounds && idle < IDLE_ROUNDS && self.lines.len() < MOST_LINES {
                let before = self.rises;
                phase.moves.iter().for_each(|each| self.make(each));
                (rounds, idle) = (rounds + 1, if self.rises == before { idle + 1 } else { 0 });
            }
        }
        // Schedules go on without any event.
        for days in [1, 31, 366, 3_660].into_iter().filter(|_| !self.contract.timers.is_empty()) {
            self.wait(days);
        }
    }

    fn wait(&mut self, days: i64) {
        let Some((term, now)) = self.contract.term.zip(self.machine.state().now()) else { return };
        let date = term.last.map_or(now + days.min(366), |last| last.min(now + days));
        if date > now {
            self.send(Line { date: Some(date), call: None });
        }
    }

    /// Tries all amounts at their most. Failing that, it raises one after another as far as is accepted.
    fn make(&mut self, planned: &Move) {
        self.wait(planned.days_before);
        let mut ranges = Vec::new();
        planned.arguments.iter().for_each(|choice| open_ranges(choice, &mut ranges));
        let (date, new_id) = (self.machine.state().now(), Value::Id(self.lines.len().to_string().into()));
        let line = |amounts: &[Number]| {
            let mut amounts = amounts.iter();
            let arguments =
                planned.arguments.iter().map(|choice| value(choice, &mut amounts, &new_id)).collect();
            Line {
                date,
                call: Some(Call { event: planned.event, sender: planned.sender, arguments, repeat: 1 }),
            }
        };
        let [mut amounts, highs] =
            [0, 1].map(|end| ranges.iter().map(|range| range[end].clone()).collect::<Vec<_>>());
        if self.send(line(&highs)) || amounts == highs || !self.accepts(line(&amounts)) {
            return;
        }
        for (position, [_, high, step]) in ranges.into_iter().enumerate() {
            let (mut accepted, mut refused) = (amounts[position].clone(), high + step);
            while &refused - &accepted > *step {
                let steps = ((&refused - &accepted) / step).floor() / 2u8;
                amounts[position] = &accepted + Number::from(steps) * step;
                *if self.accepts(line(&amounts)) { &mut accepted } else { &mut refused } =
                    amounts[position].clone();
            }
            amounts[position] = accepted;
        }
        self.send(line(&amounts));
    }

    fn accepts(&mut self, line: Line) -> bool {
        self.tries += 1;
        let hits = self.machine.trial(&[line]).ok().flatten();
        hits.is_some_and(|hits| !hits.iter().any(|goal| matches!(goal, Goal::NoFault(..))))
    }

    fn send(&mut self, line: Line) -> bool {
        self.tries += 1;
        let mut written = Written::default();
        if !matches!(self.machine.run(&line, &mut written), Outcome::Accepted) {
            return false;
        }
        self.lines.push(line);
        for (place, key) in written.0.into_iter().filter(|(place, _)| self.contract[*place].holds_value()) {
            let Value::Number(balance) = self.machine.state().get(place, key.as_ref()) else { continue };
            let key = key.filter(|_| !matches!(self.contract[place].key, Some(Domain::Id(_))));
            for aim in [false, true].map(|is_most| Aim { place, key: key.clone(), is_most }) {
                let height = aim.height(balance);
                if self.peaks.get(&aim).is_none_or(|(peak, _)| height > *peak) {
                    self.peaks.insert(aim, (height, self.lines.len()));
                    self.rises += 1;
                }
            }
        }
        true
    }
}

/// The low end, high end and step of each [`Choice::Most`].
fn open_ranges<'p>(choice: &'p Choice, ranges: &mut Vec<[&'p Number; 3]>) {
    match choice {
        Choice::Most { low, high, step } => ranges.push([low, high, step]),
        Choice::Record(parts) | Choice::List(parts) => {
            parts.iter().for_each(|part| open_ranges(part, ranges))
        }
        Choice::Fixed(_) | Choice::NewId => {}
    }
}

fn value(choice: &Choice, amounts: &mut std::slice::Iter<Number>, new_id: &Value) -> Value {
    match choice {
        Choice::Fixed(value) => value.clone(),
        Choice::NewId => new_id.clone(),
        Choice::Most { low, .. } => Value::Number(amounts.next().unwrap_or(low).clone()),
        Choice::Record(parts) => {
            Value::Record(parts.iter().map(|part| value(part, amounts, new_id)).collect())
        }
        Choice::List(parts) => Value::List(parts.iter().map(|part| value(part, amounts, new_id)).collect()),
    }
}

/// The entries that a line writes.
#[derive(Default)]
struct Written(std::collections::BTreeSet<(PlaceId, Option<Value>)>);

impl Observer for Written {
    fn hit(&mut self, _: Goal) {}

    fn step(&mut self, end: &StepEnd) {
        for write in end.writes() {
            if let Write::Entry { place, key, .. } = write {
                self.0.insert((place, key.cloned()));
            }
        }
    }
}
