//! One run on the interpreter, and how high it takes each aim.

use std::collections::BTreeSet;

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{Contract, EventId, ExprKind, KindId, Owner, PlaceId, PlaceKind, Type};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Machine, Observer, Outcome, State, StepEnd, Write};
use proof_manifest_dsl::reach::Reaches;
use proof_manifest_dsl::trace::{Call, Line, Trace};
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_dsl::walk::Stored;
use proof_manifest_kernel::Int;
use rustc_hash::FxHashMap;

use super::plan::{Aim, Choice, Move, Plan};

pub const MOST_LINES: usize = 1_200;
/// A phase ends after this many rounds in which no balance gets farther than it has been.
const IDLE_ROUNDS: u32 = 2;
/// What trying a line costs, beside the expressions that it evaluates.
const WORK_OF_A_LINE: u64 = 10;

/// What all attempts share.
pub struct Course<'c> {
    pub contract: &'c Contract,
    start: Machine<'c>,
    /// For each entry, the position of its least among the aims, and its unit's step.
    entries: FxHashMap<(PlaceId, Option<Value>), (usize, &'c Number)>,
    /// The height of each aim at the start.
    pub first: Vec<Int>,
    /// For each aim, the events that write its place. They ascend.
    pub writers: Vec<Vec<EventId>>,
    /// The size of every number that the contract names.
    pub figures: Vec<Number>,
}

impl<'c> Course<'c> {
    pub fn new(contract: &'c Contract, start: &State, aims: &[Aim]) -> Self {
        let entries = aims.iter().enumerate().filter_map(|(at, aim)| match &contract[aim.place].ty {
            Type::Number(numeric) if !aim.is_most => {
                Some(((aim.place, aim.key.clone()), (at, &numeric.step)))
            }
            _ => None,
        });
        let (machine, figures) =
            (Machine::new(contract, start.clone()), figures(contract).into_iter().collect());
        let (mut reaches, mut writers_of) =
            (Reaches::new(contract), FxHashMap::<Stored, Vec<EventId>>::default());
        for event in (0..contract.events.len()).map(EventId) {
            reaches
                .of(Owner::Event(event))
                .writes
                .iter()
                .for_each(|written| writers_of.entry(*written).or_default().push(event));
        }
        let writers = aims
            .iter()
            .map(|aim| writers_of.get(&Stored::Place(aim.place)).cloned().unwrap_or_default())
            .collect();
        let mut course = Self {
            contract,
            start: machine,
            entries: entries.collect(),
            first: Vec::new(),
            writers,
            figures,
        };
        let first = aims.iter().map(|aim| {
            let ids = if aim.key.is_none() { start.keys(aim.place) } else { Vec::new() };
            let heights =
                ids.iter().chain([&aim.key]).filter_map(|key| course.heights(start, aim.place, key));
            heights
                .map(|[(_, least), (_, most)]| if aim.is_most { most } else { least })
                .max()
                .unwrap_or_default()
        });
        course.first = first.collect();
        course
    }

    /// The entry's two aims, each with its height.
    fn heights(&self, state: &State, place: PlaceId, key: &Option<Value>) -> Option<[(usize, Int); 2]> {
        let (least, step) =
            self.entries.get(&(place, key.clone().filter(|key| matches!(key, Value::Variant(_)))))?;
        let Value::Number(balance) = state.get(place, key.as_ref()) else { return None };
        let steps = (balance / *step).floor();
        Some([(*least, -&steps), (least + 1, steps)])
    }

    /// In the finest step of any aim.
    pub fn largest_figure(&self) -> Int {
        let finest = self.entries.values().map(|(_, step)| *step).min();
        self.figures.last().zip(finest).map_or(Int::ZERO, |(figure, step)| (figure / step).ceil())
    }

    pub fn today(&self) -> Option<Day> {
        self.start.state().now()
    }

    pub fn state_after(&self, run: &[Line]) -> State {
        let mut machine = self.start.clone();
        run.iter().for_each(|line| drop(machine.run(line, &mut ())));
        machine.state().clone()
    }

    pub fn attempt(&self, most_work: u64) -> Attempt<'_> {
        let (lines, peaks, rises, tries, breach, is_endless) = Default::default();
        Attempt {
            course: self,
            machine: self.start.clone().with_budget(most_work),
            most_work,
            lines,
            peaks,
            rises,
            tries,
            breach,
            is_endless,
        }
    }
}

pub struct Attempt<'c> {
    course: &'c Course<'c>,
    machine: Machine<'c>,
    most_work: u64,
    pub lines: Trace,
    /// For each aim that has got past its first height: how high, and after how many lines.
    pub peaks: FxHashMap<usize, (Int, usize)>,
    /// After how many lines it first broke a promise.
    pub breach: Option<usize>,
    /// By aim: whether a rise is no reason to go on.
    pub is_endless: &'c [bool],
    rises: u64,
    tries: u64,
}

impl Attempt<'_> {
    pub fn work(&self) -> u64 {
        let copying = self.course.contract.places.len() as u64;
        self.machine.work() - self.course.start.work() + (self.tries + 1) * WORK_OF_A_LINE + copying
    }

    pub fn follow(&mut self, plan: &Plan) {
        for phase in plan {
            let (mut rounds, mut idle) = (0, 0);
            while rounds < phase.rounds
                && idle < IDLE_ROUNDS
                && self.lines.len() < MOST_LINES
                && self.work() < self.most_work
            {
                let before = self.rises;
                phase.moves.iter().for_each(|each| self.make(each, rounds + 1));
                (rounds, idle) = (rounds + 1, if self.rises == before { idle + 1 } else { 0 });
            }
        }
        // Schedules go on without any event.
        for days in [1, 31, 366, 3_660].into_iter().filter(|_| !self.course.contract.timers.is_empty()) {
            self.wait(days);
        }
    }

    fn wait(&mut self, days: i64) {
        let Some((term, now)) = self.course.contract.term.zip(self.machine.state().now()) else { return };
        let date = term.last.map_or(now + days.min(366), |last| last.min(now + days));
        if date > now {
            self.send(Line { date: Some(date), call: None });
        }
    }

    /// Tries all amounts at their most. Failing that, it raises one after another as far as is accepted.
    fn make(&mut self, planned: &Move, round: u32) {
        self.wait(planned.days_before);
        let mut ranges = Vec::new();
        planned.arguments.iter().for_each(|choice| open_ranges(choice, &mut ranges));
        let date = self.machine.state().now();
        let (contract, numbers) =
            (self.course.contract, [FIRST_NEW_ID + self.lines.len() as u64, round.into()]);
        let ids = |kind: KindId, is_new: bool| match (&contract[kind].pattern, is_new) {
            (Some(pattern), _) => Value::Id(pattern.nth(numbers[usize::from(!is_new)]).into()),
            (None, true) => Value::Id(format!("n{}", numbers[0] - FIRST_NEW_ID).into()),
            (None, false) => Value::Id(round.to_string().into()),
        };
        let line = |amounts: &[Number]| {
            let mut amounts = amounts.iter();
            let arguments =
                planned.arguments.iter().map(|choice| value(choice, &mut amounts, &ids)).collect();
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

    /// A line that the contract does not accept is left out.
    pub fn send(&mut self, line: Line) -> bool {
        // Time passes even for an event that is refused, so it passes in a line of its own.
        if line.call.is_some() && line.date > self.machine.state().now() {
            self.send(Line { date: line.date, call: None });
        }
        self.tries += line.call.as_ref().map_or(1, |call| call.repeat);
        let mut seen = Seen::default();
        if !matches!(self.machine.run(&line, &mut seen), Outcome::Accepted) {
            return false;
        }
        self.lines.push(line);
        self.breach = self.breach.or(seen.has_broken.then_some(self.lines.len()));
        let heights = seen
            .written
            .iter()
            .filter_map(|(place, key)| self.course.heights(self.machine.state(), *place, key));
        for (aim, height) in heights.flatten() {
            if height > *self.peaks.get(&aim).map_or(&self.course.first[aim], |(peak, _)| peak) {
                self.peaks.insert(aim, (height, self.lines.len()));
                self.rises += u64::from(self.is_endless.get(aim) != Some(&true));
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
        Choice::Fixed(_) | Choice::NewId(_) | Choice::RoundId(_) => {}
    }
}

/// `ids` gives a new one, or that of the round.
fn value(
    choice: &Choice,
    amounts: &mut std::slice::Iter<Number>,
    ids: &impl Fn(KindId, bool) -> Value,
) -> Value {
    match choice {
        Choice::Fixed(value) => value.clone(),
        Choice::NewId(kind) => ids(*kind, true),
        Choice::RoundId(kind) => ids(*kind, false),
        Choice::Most { low, .. } => Value::Number(amounts.next().unwrap_or(low).clone()),
        Choice::Record(parts) => Value::Record(parts.iter().map(|part| value(part, amounts, ids)).collect()),
        Choice::List(parts) => Value::List(parts.iter().map(|part| value(part, amounts, ids)).collect()),
    }
}

/// Among the ids that match a pattern, new ones are numbered from here, clear of those of rounds.
const FIRST_NEW_ID: u64 = 500;

#[derive(Default)]
struct Seen {
    written: Vec<(PlaceId, Option<Value>)>,
    has_broken: bool,
}

impl Observer for Seen {
    fn hit(&mut self, goal: Goal) {
        self.has_broken |= !goal.is_reachability();
    }

    fn step(&mut self, end: &StepEnd) {
        for write in end.writes() {
            if let Write::Entry { place, key, .. } = write {
                self.written.push((place, key.cloned()));
            }
        }
    }
}

fn figures(contract: &Contract) -> BTreeSet<Number> {
    let mut values: Vec<Value> = contract.constants.iter().map(|constant| constant.value.clone()).collect();
    for place in &contract.places {
        values.extend_from_slice(place.first.all());
        if let PlaceKind::Pool { capacity: Some(capacity), .. } = &place.kind {
            values.extend(capacity.all().iter().cloned().map(Value::Number));
        }
    }
    for owner in contract.owners() {
        contract.visit_expressions(owner, &mut |each| {
            if let ExprKind::Literal(value) = &each.kind {
                values.push(value.clone());
            }
        });
    }
    values
        .into_iter()
        .filter_map(|value| if let Value::Number(number) = value { Some(number.abs()) } else { None })
        .collect()
}
