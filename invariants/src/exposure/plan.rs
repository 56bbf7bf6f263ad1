//! A recipe for a run, such as "order as much as is accepted, wait a week and invoice, for as long as that helps".
//!
//! A plan is short however long its run is, so a small random change to it is often a useful one.

use proof_manifest_dsl::contract::{
    Contract, EventId, ExprKind, Field, KindId, Measure, Numeric, PlaceId, Type,
};
use proof_manifest_dsl::trace::Line;
use proof_manifest_dsl::value::{Number, Value};

use crate::random::Rng;

/// A plan may grow to this many phases, and one that was made longer stays so.
const MOST_PHASES: usize = 8;
/// So many lines of an example become phases.
const MOST_FOLLOWED: usize = 40;
const MOST_SENDERS: usize = 500;
const MOST_MOVES: usize = 8;
const ROUNDS: [u32; 7] = [1, 1, 2, 3, 10, u32::MAX, u32::MAX];
const CALENDAR_WAITS: [i64; 6] = [1, 7, 31, 92, 366, 36_600];

pub type Plan = Vec<Phase>;

/// Moves that are made in turn, again and again. One that the contract refuses is skipped.
#[derive(Clone)]
pub struct Phase {
    pub moves: Vec<Move>,
    pub rounds: u32,
}

#[derive(Clone)]
pub struct Move {
    pub days_before: i64,
    pub event: EventId,
    pub sender: usize,
    pub arguments: Vec<Choice>,
}

#[derive(Clone)]
pub enum Choice {
    Fixed(Value),
    /// An id that the run has not used yet.
    NewId(KindId),
    /// The number of the round, so that the moves of one round are about one id.
    RoundId(KindId),
    /// The most that the contract accepts, from `low` upward in steps.
    Most {
        low: Number,
        high: Number,
        step: Number,
    },
    Record(Vec<Choice>),
    List(Vec<Choice>),
}

pub struct Planner<'c> {
    contract: &'c Contract,
    /// The contract's own numbers, where its behaviour is likely to change.
    figures: &'c [Number],
    /// Each event in source order, with its largest amounts.
    tour: Vec<Move>,
    rng: Rng,
}

impl<'c> Planner<'c> {
    pub fn new(contract: &'c Contract, figures: &'c [Number], seed: u64) -> Self {
        let (mut planner, mut reads_sender) =
            (Self { contract, figures, tour: Vec::new(), rng: Rng::with_seed(seed) }, false);
        for owner in contract.owners() {
            contract
                .visit_expressions(owner, &mut |each| reads_sender |= matches!(each.kind, ExprKind::Sender));
        }
        for (event, declared) in (0..).map(EventId).zip(&contract.events) {
            let arguments = planner.choices(&declared.parameters).into_iter().zip(&declared.parameters);
            let arguments =
                Vec::from_iter(arguments.map(|(choice, field)| most_of(&field.ty).unwrap_or(choice)));
            let senders = declared.senders.iter().take(if reads_sender { MOST_SENDERS } else { 1 });
            planner.tour.extend(senders.map(|&sender| Move {
                days_before: 0,
                event,
                sender,
                arguments: arguments.clone(),
            }));
        }
        planner
    }

    /// The same on any machine, which a random `usize` is not.
    pub fn below(&mut self, end: usize) -> usize {
        self.rng.u64(..end as u64) as usize
    }

    fn one_of<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// All events in source order with the largest amounts: round after round, and each for as long as it helps.
    pub fn tours(&self) -> [Plan; 3] {
        let moves = self.tour.clone();
        let in_turn = |moves: &[Move]| {
            Vec::from_iter(moves.iter().map(|each| Phase { moves: vec![each.clone()], rounds: u32::MAX }))
        };
        let round = |moves: Vec<Move>| {
            Vec::from_iter((!moves.is_empty()).then_some(Phase { moves, rounds: u32::MAX }))
        };
        let mut monthly = moves.clone();
        monthly.iter_mut().take(1).for_each(|first| first.days_before = 31);
        [in_turn(&moves), round(moves), round(monthly)]
    }

    /// Each of these events with the largest amounts, for as long as it helps.
    pub fn each_in_turn<'e>(&self, events: impl Iterator<Item = &'e EventId>) -> Plan {
        let moves =
            events.filter_map(|event| self.tour.get(self.tour.partition_point(|each| each.event < *event)));
        moves.map(|each| Phase { moves: vec![each.clone()], rounds: u32::MAX }).collect()
    }

    /// The run as it is, and with the largest amounts and each of its events for as long as it helps.
    pub fn after_the_example_of(&self, run: &[Line]) -> [Plan; 2] {
        let (mut exact, mut greedy, mut today) =
            (Plan::new(), Plan::new(), self.contract.term.map(|term| term.first));
        for (date, call) in
            run.iter().filter_map(|line| Some((line.date, line.call.as_ref()?))).take(MOST_FOLLOWED)
        {
            let days_before = date.zip(today).map_or(0, |(date, today)| date - today);
            today = date;
            let planned =
                |arguments| vec![Move { days_before, event: call.event, sender: call.sender, arguments }];
            let fixed = call.arguments.iter().cloned().map(Choice::Fixed);
            let most = fixed
                .clone()
                .zip(&self.contract[call.event].parameters)
                .map(|(fixed, field)| most_of(&field.ty).unwrap_or(fixed));
            let rounds = if days_before == 0 { u32::try_from(call.repeat).unwrap_or(u32::MAX) } else { 1 };
            greedy.push(Phase {
                moves: planned(most.collect()),
                rounds: if days_before == 0 { u32::MAX } else { 1 },
            });
            exact.push(Phase { moves: planned(fixed.collect()), rounds });
        }
        [greedy, exact]
    }

    /// A plan near `parent`, which may borrow from `other`. The contract must have an event.
    pub fn varied(&mut self, parent: &Plan, other: &Plan) -> Plan {
        let mut plan = if self.below(6) == 0 { Plan::new() } else { parent.clone() };
        loop {
            let position = self.below(plan.len() + 1);
            match self.below(8) {
                _ if plan.is_empty() => plan.push(self.phase()),
                0 => plan.insert(position, self.phase()),
                1 => drop(plan.splice(position..position, other.iter().cloned())),
                2 if plan.len() > 1 => drop(plan.remove(position % plan.len())),
                _ => {
                    let phases = plan.len();
                    self.vary(&mut plan[position % phases]);
                    plan.retain(|phase| !phase.moves.is_empty());
                }
            }
            if self.rng.bool() {
                plan.truncate(MOST_PHASES.max(parent.len() + 1).min(MOST_FOLLOWED));
                return plan;
            }
        }
    }

    fn vary(&mut self, phase: &mut Phase) {
        let (position, length) = (self.below(phase.moves.len()), phase.moves.len());
        match self.below(8) {
            0 => phase.rounds = self.one_of(&ROUNDS),
            1 | 2 if length < MOST_MOVES => phase.moves.insert(self.below(length + 1), self.any_move()),
            3 if length > 1 => drop(phase.moves.remove(position)),
            5 if length > 3 => phase.moves.retain(|_| self.rng.u8(..4) > 0),
            4 => phase.moves[position].days_before = self.wait(),
            _ => {
                let own = &mut phase.moves[position];
                let mut fresh = self.move_of(own.event);
                match self.below(own.arguments.len() + 1) {
                    0 => own.sender = fresh.sender,
                    number => own.arguments[number - 1] = fresh.arguments.swap_remove(number - 1),
                }
            }
        }
    }

    fn phase(&mut self) -> Phase {
        // Contracts are written in the order of their use, but some events end what the others could go on with.
        if self.tour.len() > 2 && self.rng.bool() {
            let (share, days_before) =
                (self.one_of(&[2, 4, 6]), if self.rng.bool() { self.wait() } else { 0 });
            let mut moves = Vec::from_iter(self.tour.iter().filter(|_| self.rng.u8(..8) < share).cloned());
            if let Some(first) = moves.first_mut() {
                first.days_before = days_before;
                return Phase { moves, rounds: u32::MAX };
            }
        }
        let length = 1 + self.below(MOST_MOVES.min(self.contract.events.len() + 1));
        Phase { moves: (0..length).map(|_| self.any_move()).collect(), rounds: self.one_of(&ROUNDS) }
    }

    fn any_move(&mut self) -> Move {
        let event = EventId(self.below(self.contract.events.len()));
        self.move_of(event)
    }

    fn move_of(&mut self, event: EventId) -> Move {
        let declared = &self.contract[event];
        let days_before = if self.below(3) == 0 { self.wait() } else { 0 };
        Move {
            days_before,
            event,
            sender: self.one_of(&declared.senders),
            arguments: self.choices(&declared.parameters),
        }
    }

    fn wait(&mut self) -> i64 {
        let own =
            self.figure().and_then(|figure| i64::try_from(figure.floor()).ok()).filter(|days| *days < 2_000);
        match (self.below(4), own) {
            (0, _) => 0,
            (1, Some(days)) => days + self.rng.i64(0..=1),
            _ => self.one_of(&CALENDAR_WAITS),
        }
    }

    fn figure(&mut self) -> Option<Number> {
        let position = self.below(self.figures.len().max(1));
        self.figures.get(position).cloned()
    }

    fn choices(&mut self, fields: &[Field]) -> Vec<Choice> {
        fields.iter().map(|field| self.choice(&field.ty)).collect()
    }

    fn choice(&mut self, ty: &Type) -> Choice {
        let contract = self.contract;
        match ty {
            Type::Bool => Choice::Fixed(Value::Bool(self.rng.bool())),
            Type::Enum(id) => Choice::Fixed(Value::Variant(self.below(contract[*id].variants.len()))),
            &Type::Id(kind) if self.rng.bool() => {
                self.one_of(&[Choice::NewId(kind), Choice::RoundId(kind), Choice::RoundId(kind)])
            }
            Type::Id(kind) => {
                let number = self.one_of(&[1, 1, 2]);
                let pattern = contract[*kind].pattern.as_ref();
                Choice::Fixed(Value::Id(
                    pattern.map_or_else(|| number.to_string(), |pattern| pattern.nth(number)).into(),
                ))
            }
            Type::Record(id) => Choice::Record(self.choices(&contract[*id].fields)),
            Type::List { record, max, .. } => {
                let length = self.one_of(&[0, 1, 1, 1, 2]).min(*max);
                Choice::List((0..length).map(|_| self.choice(&Type::Record(*record))).collect())
            }
            Type::Number(numeric) => self.number(numeric),
        }
    }

    fn number(&mut self, Numeric { low, high, step, .. }: &Numeric) -> Choice {
        // Only a date under a term without an end has no high end.
        let low = low.clone().unwrap_or_default();
        let high = high.clone().unwrap_or_else(|| &low + Number::from(36_600));
        let in_range = |number: Number| {
            (Number::from((number / step).floor()) * step).max(low.clone()).min(high.clone())
        };
        let (least_positive, figure) = (in_range(step.clone()), in_range(self.figure().unwrap_or_default()));
        let share = in_range(&high / Number::from(self.one_of(&[2, 4, 10, 100])));
        let high = match self.below(10) {
            0 => return Choice::Fixed(Value::Number(in_range(low.clone()))),
            1 => return Choice::Fixed(Value::Number(figure)),
            2 => share,
            _ => in_range(high.clone()),
        };
        Choice::Most { low: least_positive, high, step: step.clone() }
    }
}

/// What asks most of a contract: for an amount the most that is accepted, and another id in each round.
fn most_of(ty: &Type) -> Option<Choice> {
    if let Type::Id(kind) = ty {
        return Some(Choice::RoundId(*kind));
    }
    let Type::Number(Numeric { low: Some(low), high: Some(high), step, measure, .. }) = ty else {
        return None;
    };
    let low = step.clone().max(low.clone()).min(high.clone());
    (*measure != Measure::Date).then(|| Choice::Most { low, high: high.clone(), step: step.clone() })
}

/// One end of one entry. All ids of a place share one. Its *heights* count its unit's steps, and are signed so that
/// farther is always greater.
pub struct Aim {
    pub place: PlaceId,
    pub key: Option<Value>,
    pub is_most: bool,
}
