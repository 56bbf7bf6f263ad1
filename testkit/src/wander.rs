//! Random runs of the interpreter. They go deeper than the oracle can, and cope with real amounts.

use fastrand::Rng;
use proof_manifest_dsl::contract::{Contract, EventId, Field, Numeric, PlaceId, Type};
use proof_manifest_dsl::interpret::{Machine, Outcome, State};
use proof_manifest_dsl::trace::{Call, Line, Trace};
use proof_manifest_dsl::value::{Number, Value};

/// How many ids of each kind a run uses.
pub const IDS: usize = 3;
const LONGEST_LIST: usize = 2;
/// Where a term or a range has no end, it is taken to be so many days or steps long.
const ENDLESS: i64 = 400;

pub fn id(number: usize) -> Value {
    Value::Id(format!("id-{number}").into())
}

/// Tries so many lines from `start`, and keeps those that the contract does not refuse.
pub fn wander(contract: &Contract, start: &State, seed: u64, tries: usize) -> Trace {
    let machine = Machine::new(contract, start.clone());
    let mut walker = Walker { contract, machine, random: Rng::with_seed(seed) };
    let mut trace = Trace::new();
    for left in (1..=tries).rev() {
        let today = walker.machine.state().now();
        let line = Line { date: today.map(|today| walker.next_day(today, left)), call: walker.call() };
        match walker.machine.run(&line, &mut ()) {
            Outcome::Accepted | Outcome::Faulted => trace.push(line),
            Outcome::Refused(_) if line.date.is_some() => trace.push(Line { call: None, ..line }),
            Outcome::Refused(_) => {}
            Outcome::Halted(_) => break,
        }
    }
    trace
}

struct Walker<'c> {
    contract: &'c Contract,
    machine: Machine<'c>,
    random: Rng,
}

impl Walker<'_> {
    /// Spreads the lines that are left over the rest of the term, about four on a day.
    fn next_day(&mut self, today: i64, lines_left: usize) -> i64 {
        let days_left =
            self.contract.term.and_then(|term| term.last).map_or(ENDLESS / 10, |last| last - today);
        let leap = self.random.i64(1..=1 + 8 * days_left / lines_left as i64);
        today + if self.random.u8(..4) == 0 { leap.min(days_left) } else { 0 }
    }

    fn call(&mut self) -> Option<Call> {
        let event = EventId(self.random.choice(0..self.contract.events.len())?);
        let declared = &self.contract[event];
        let sender = *self.random.choice(&declared.senders)?;
        Some(Call { event, sender, arguments: self.values(&declared.parameters), repeat: 1 })
    }

    fn values(&mut self, fields: &[Field]) -> Vec<Value> {
        fields.iter().map(|field| self.value(&field.ty)).collect()
    }

    fn value(&mut self, ty: &Type) -> Value {
        let contract = self.contract;
        match ty {
            Type::Bool => Value::Bool(self.random.bool()),
            Type::Enum(of) => Value::Variant(self.random.usize(..contract[*of].variants.len())),
            Type::Id(_) => id(self.random.usize(..IDS)),
            Type::Number(numeric) => Value::Number(self.number(numeric)),
            Type::Record(record) => Value::Record(self.values(&contract[*record].fields).into()),
            Type::List { record, max, .. } => {
                let length = self.random.usize(..=LONGEST_LIST.min(*max));
                Value::List((0..length).map(|_| self.value(&Type::Record(*record))).collect())
            }
        }
    }

    /// Faults lie at edges, so most numbers are within a step of an end, a balance or a constant.
    fn number(&mut self, numeric: &Numeric) -> Number {
        let (step, low) = (&numeric.step, numeric.low.clone().unwrap_or_default());
        let high = numeric.high.clone().unwrap_or_else(|| &low + Number::from(ENDLESS) * step);
        let near = match self.random.u8(..8) {
            0 => low.clone(),
            1 => high.clone(),
            2..=4 => self.landmark(),
            5 => self.landmark() - self.landmark(),
            _ => &low + (&high - &low) * Number::from(self.random.u16(..=1_000)) / Number::from(1_000),
        };
        (Number::from((near / step).floor() + self.random.i8(-1..=1)) * step).clamp(low, high)
    }

    fn landmark(&mut self) -> Number {
        let state = self.machine.state();
        let entries = |place| state.keys(place).into_iter().map(move |key| state.get(place, key.as_ref()));
        let stored = (0..self.contract.places.len()).map(PlaceId).flat_map(entries);
        let values = stored.chain(self.contract.constants.iter().map(|constant| &constant.value));
        let numbers =
            values.filter_map(|value| if let Value::Number(number) = value { Some(number) } else { None });
        self.random.choice(numbers.collect::<Vec<_>>()).cloned().unwrap_or_default()
    }
}
