//! Arguments and dates that are likely to matter: the contract's own figures, what its pools hold, and their
//! neighbours.

use dashu_int::ops::{Abs, BitTest, UnsignedAbs};
use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{
    Contract, Domain, EventId, ExprKind, Field, IdKind, KindId, Measure, Numeric, Owner, PlaceId, PlaceKind,
    Type,
};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::trace::{Call, Trace};
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_kernel::Int;

use crate::random::Rng;

/// Under a term with no end, time jumps by at most this many days.
const LONGEST_JUMP: Day = 800;

/// A walk takes up the ids and the amounts of so many of the lines before it.
const RECENT_LINES: usize = 12;

/// The id with this number among those that a search makes up. Where a pattern has few, they come again.
pub fn made_up_id(contract: &Contract, kind: KindId, number: u64) -> Value {
    let IdKind { heading, pattern } = &contract[kind];
    let text = pattern.as_ref().map_or_else(
        || format!("{}-{}", heading.name.to_lowercase(), number + 1),
        |pattern| pattern.nth(number),
    );
    Value::Id(text.into())
}

/// Which amounts are asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Appetite {
    Any,
    /// Something between the ends of each range.
    Modest,
    /// The top of each range.
    Everything,
    /// What some place holds, or has room for.
    WhatIsLeft,
}

pub struct Arguments<'c> {
    contract: &'c Contract,
    pub rng: Rng,
    figures: Vec<Number>,
    /// By event: the figures in its own text.
    own_figures: Vec<Vec<Number>>,
    /// By kind: some ids that the start has touched, and some that it has not.
    first_ids: Vec<Vec<Value>>,
    /// By kind: the ids of this run. The last is the one that it is busy with.
    ids: Vec<Vec<Value>>,
    fresh_ids: u64,
    appetite: Appetite,
    /// Whether the next id may be any of the run's.
    is_straying: bool,
    /// The numbers that this run has sent.
    sent: Vec<(Measure, Number)>,
}

impl<'c> Arguments<'c> {
    pub fn new(contract: &'c Contract, start: &State) -> Self {
        let number =
            |value: &Value| if let Value::Number(number) = value { Some(number.clone()) } else { None };
        let figures_of = |owner| {
            let mut figures = Vec::new();
            contract.visit_expressions(owner, &mut |each| {
                if let ExprKind::Literal(value) = &each.kind {
                    figures.extend(number(value));
                }
            });
            figures
        };
        let mut figures: Vec<Number> = contract.owners().flat_map(figures_of).collect();
        for place in &contract.places {
            figures.extend(place.first.all().iter().filter_map(number));
            if let PlaceKind::Pool { capacity: Some(capacity), .. } = &place.kind {
                figures.extend_from_slice(capacity.all());
            }
        }
        figures.sort();
        figures.dedup();
        let ids = (0..contract.id_kinds.len()).map(KindId).map(|kind| {
            let known = start.touched_ids(kind).into_iter().take(3);
            known.chain((0..2).map(|number| made_up_id(contract, kind, number))).collect()
        });
        Self {
            contract,
            rng: Rng::with_seed(1),
            figures,
            own_figures: (0..contract.events.len())
                .map(|event| figures_of(Owner::Event(EventId(event))))
                .collect(),
            first_ids: ids.collect(),
            ids: Vec::new(),
            fresh_ids: 3,
            appetite: Appetite::Any,
            is_straying: false,
            sent: Vec::new(),
        }
    }

    /// Begins a walk that goes on from this run.
    pub fn set_out(&mut self, trace: &Trace) {
        self.sent.clear();
        self.ids = self.first_ids.clone();
        self.ids.iter_mut().for_each(|ids| self.rng.shuffle(ids));
        for call in trace[trace.len().saturating_sub(RECENT_LINES)..].iter().flat_map(|line| &line.call) {
            for (value, field) in call.arguments.iter().zip(&self.contract[call.event].parameters) {
                match (value, &field.ty) {
                    (_, Type::Id(kind)) => {
                        self.ids[kind.0].retain(|known| known != value);
                        self.ids[kind.0].push(value.clone());
                    }
                    (Value::Number(number), Type::Number(numeric)) => {
                        self.sent.push((numeric.measure, number.clone()))
                    }
                    _ => {}
                }
            }
        }
    }

    pub fn turn_to_new_ids(&mut self) {
        for kind in 0..self.ids.len() {
            let id = self.fresh_id(KindId(kind));
            self.ids[kind].push(id);
        }
    }

    pub fn perhaps_turn_to_other_ids(&mut self) {
        if self.rng.u8(..16) == 0 {
            self.turn_to_new_ids();
        }
    }

    /// Where it `strays`, ids need not be those that the run is busy with.
    pub fn call(&mut self, event: EventId, state: &State, appetite: Appetite, strays: bool) -> Call {
        (self.appetite, self.is_straying) =
            (appetite, strays || (appetite == Appetite::Any && self.rng.u8(..6) == 0));
        let declared = &self.contract[event];
        let sender = self.rng.choice(&declared.senders).copied().unwrap_or(0);
        Call { event, sender, arguments: self.fields(&declared.parameters, event, state), repeat: 1 }
    }

    /// The same call with new ids, if it has any ids.
    pub fn for_others(&mut self, call: &Call) -> Call {
        let mut call = call.clone();
        self.rename_ids(&mut call, &mut Vec::new());
        call
    }

    /// Gives the call new ids. `renamed` holds each old id so far, with the one that took its place.
    pub fn rename_ids(&mut self, call: &mut Call, renamed: &mut Vec<(Value, Value)>) {
        for (value, field) in call.arguments.iter_mut().zip(&self.contract[call.event].parameters) {
            let Type::Id(kind) = field.ty else { continue };
            let position = renamed.iter().position(|(old, _)| old == value).unwrap_or_else(|| {
                let new = self.fresh_id(kind);
                self.ids[kind.0].push(new.clone());
                renamed.push((value.clone(), new));
                renamed.len() - 1
            });
            *value = renamed[position].1.clone();
        }
    }

    fn fresh_id(&mut self, kind: KindId) -> Value {
        self.fresh_ids += 1;
        made_up_id(self.contract, kind, self.fresh_ids)
    }

    fn fields(&mut self, fields: &[Field], event: EventId, state: &State) -> Vec<Value> {
        fields.iter().map(|field| self.value(&field.ty, event, state)).collect()
    }

    fn value(&mut self, ty: &Type, event: EventId, state: &State) -> Value {
        let contract = self.contract;
        match ty {
            Type::Bool => Value::Bool(self.rng.bool()),
            Type::Enum(id) => Value::Variant(self.rng.usize(..contract[*id].variants.len().max(1))),
            Type::Id(kind) => {
                // A second id in one call is mostly another.
                let is_straying = std::mem::replace(&mut self.is_straying, true);
                let count = self.ids[kind.0].len();
                match self.rng.usize(..=count.min(5)).checked_sub(1) {
                    _ if !is_straying => self.ids[kind.0][count - 1].clone(),
                    Some(back) => self.ids[kind.0][count - 1 - back].clone(),
                    None => {
                        let id = self.fresh_id(*kind);
                        self.ids[kind.0].push(id.clone());
                        id
                    }
                }
            }
            Type::Number(numeric) => {
                let number = self.number(numeric, event, state);
                self.sent.push((numeric.measure, number.clone()));
                Value::Number(number)
            }
            Type::Record(record) => {
                Value::Record(self.fields(&contract[*record].fields, event, state).into())
            }
            Type::List { record, max, .. } => {
                let length = if self.rng.u8(..24) == 0 { 40 } else { self.rng.usize(..4) };
                let first = self.value(&Type::Record(*record), event, state);
                let is_uniform = self.rng.bool();
                let element = |_| {
                    if is_uniform { first.clone() } else { self.value(&Type::Record(*record), event, state) }
                };
                Value::List((0..length.min(*max)).map(element).collect())
            }
        }
    }

    fn number(&mut self, numeric: &Numeric, event: EventId, state: &State) -> Number {
        let low = numeric.low.as_ref().map(|low| (low / &numeric.step).ceil());
        let high = numeric.high.as_ref().map(|high| (high / &numeric.step).floor());
        if let (Some(low), Some(high)) = (&low, &high)
            && numeric.measure != Measure::Date
            && (self.appetite == Appetite::Modest
                || (self.appetite == Appetite::Any && self.rng.u8(..4) == 0))
        {
            let steps = low + (((high - low + 1u8) * self.rng.u32(..)) >> 32);
            return Number::from(steps) * &numeric.step;
        }
        let mut steps = Int::ZERO;
        for _ in 0..4 {
            let landmark = self.landmark(numeric, event, state).unwrap_or_default();
            steps = (landmark / &numeric.step).floor();
            steps = match self.rng.u8(..16) {
                _ if self.appetite != Appetite::Any => steps,
                0 => steps + 1,
                1 => steps - 1,
                _ if numeric.measure == Measure::Date => steps,
                2 | 3 => steps / [2, 3, 4, 10][self.rng.usize(..4)],
                4 | 5 => self.some_part_of(&steps),
                6 => self.rng.i8(-1..=3).into(),
                7 => self.some_part_of(&(&steps / 4u8)) * [1i8, -1][self.rng.usize(..2)] + steps,
                _ => steps,
            };
            if low.as_ref().is_none_or(|low| *low <= steps) && high.as_ref().is_none_or(|high| steps <= *high)
            {
                break;
            }
        }
        let steps = low.into_iter().fold(high.into_iter().fold(steps, Int::min), Int::max);
        Number::from(steps) * &numeric.step
    }

    /// Between zero and the whole, with every size as likely as any other.
    fn some_part_of(&mut self, whole: &Int) -> Int {
        let size = self.rng.usize(..=whole.unsigned_abs().bit_len());
        (whole.abs() >> size) * self.rng.u8(128..) / 255u8
    }

    fn landmark(&mut self, numeric: &Numeric, event: EventId, state: &State) -> Option<Number> {
        let measure = numeric.measure;
        let kind = match self.appetite {
            Appetite::Any => self.rng.u8(..10),
            Appetite::Modest | Appetite::Everything => 2,
            Appetite::WhatIsLeft => [3, 5, 5, 5, 7, 7, 8][self.rng.usize(..7)],
        };
        match kind {
            0..=3 if measure == Measure::Date => Some(Number::from(self.later_day(state)?)),
            0 => numeric.low.clone(),
            1 | 2 => numeric.high.clone().or_else(|| self.held(measure, state)),
            3 => self.rng.choice(&self.own_figures[event.0]).cloned(),
            4 => self.rng.choice(&self.figures).cloned(),
            5 | 6 => {
                self.held(measure, state).or_else(|| self.rng.choice(&self.own_figures[event.0]).cloned())
            }
            7 => Some((self.rng.choice(&self.figures)?.clone() - self.held(measure, state)?).abs()),
            8 => Some((self.held(measure, state)? - self.held(measure, state)?).abs()),
            _ => self
                .sent
                .iter()
                .rev()
                .filter(|(own, _)| *own == measure)
                .nth(self.rng.usize(..3))
                .map(|(_, sent)| sent.clone()),
        }
    }

    /// What some place of this measure holds.
    fn held(&mut self, measure: Measure, state: &State) -> Option<Number> {
        let (places, offset) = (&self.contract.places, self.rng.usize(..self.contract.places.len().max(1)));
        let fits = |place: &usize| matches!(&places[*place].ty, Type::Number(own) if own.measure == measure);
        let place = (offset..places.len()).chain(0..offset).take(64).find(fits)?;
        let key = match places[place].key {
            None => None,
            Some(Domain::Enum(id)) => {
                Some(Value::Variant(self.rng.usize(..self.contract[id].variants.len().max(1))))
            }
            Some(Domain::Id(kind)) => self.ids[kind.0].last().cloned(),
        };
        if let Value::Number(number) = state.get(PlaceId(place), key.as_ref()) {
            Some(number.clone())
        } else {
            None
        }
    }

    /// The next day on which a timer with fixed days is due.
    pub fn next_due(&self, state: &State) -> Option<Day> {
        let timers = (0..).map(proof_manifest_dsl::contract::TimerId).zip(&self.contract.timers);
        let last = self.contract.term?.last.unwrap_or(Day::MAX);
        timers.filter_map(|(id, timer)| timer.due_day(state.fired(id))).min().filter(|due| *due <= last)
    }

    /// The next day on which a timed step is due, or that a variable names.
    pub fn next_landmark(&mut self, state: &State) -> Option<Day> {
        let (now, last) = (state.now()?, self.contract.term?.last.unwrap_or(Day::MAX));
        let named = self.held(Measure::Date, state).and_then(|day| Day::try_from(day.floor()).ok());
        let next = named.into_iter().filter(|day| (now + 1..=last).contains(day)).chain(self.next_due(state));
        next.min().or_else(|| self.later_day(state))
    }

    /// A day of the term, today or later.
    pub fn later_day(&mut self, state: &State) -> Option<Day> {
        let now = state.now()?;
        let last = self.contract.term?.last.unwrap_or(now + LONGEST_JUMP);
        let day = |number: Number| Day::try_from(number.floor()).ok();
        let figure = self.rng.choice(&self.figures).cloned().and_then(day);
        let landmark = match self.rng.u8(..16) {
            0..=2 => Some(now + 1),
            3..=7 => self.next_due(state).or(figure.map(|days| now.saturating_add(days))),
            8 | 9 => self.held(Measure::Date, state).and_then(day),
            10 => self
                .held(Measure::Date, state)
                .and_then(day)
                .zip(figure)
                .map(|(day, days)| day.saturating_add(days)),
            11 | 12 => figure.map(|figure| if figure < now { now.saturating_add(figure) } else { figure }),
            13 => (self.rng.u8(..4) == 0).then_some(last),
            _ => None,
        };
        let near = landmark.map(|day| day.saturating_add([0, 0, 0, 1, -1][self.rng.usize(..5)]));
        let anywhere = now + (self.rng.i64(0..=(last - now).clamp(0, LONGEST_JUMP)) >> self.rng.u8(..6));
        Some(near.filter(|day| (now..=last).contains(day)).unwrap_or(anywhere))
    }
}
