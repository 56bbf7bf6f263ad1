//! One party's log as a book: each line, and what it moved.

use std::collections::BTreeMap;

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{Contract, Measure, PlaceKind, Type};
use proof_manifest_dsl::interpret::{Fault, Machine, Outcome, State, StepEnd, Turn, Write};
use proof_manifest_dsl::show;
use proof_manifest_dsl::trace::Line;
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_ledger::error::RunError;
use proof_manifest_ledger::replay::{Listener, Replayer};
use proof_manifest_ledger::start::{Outset, Stage};
use proof_manifest_readers::ReadLine;

use crate::Lines;

/// What each balance gains, by its name.
pub(crate) type Gains = BTreeMap<String, Number>;

pub(crate) fn add(gains: &mut Gains, name: &str, amount: Number) {
    let sum = gains.remove(name).unwrap_or_default() + amount;
    gains.extend((!sum.is_zero()).then(|| (name.into(), sum)));
}

/// A line with an event.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Booking {
    pub file: usize,
    pub line: u64,
    pub day: Option<Day>,
    pub event: String,
    pub sender: String,
    /// Each with its value, as a contract writes it.
    pub arguments: Vec<(String, String)>,
    pub key: Option<String>,
    pub times: u64,
    /// Whether the contract refused it, or it faulted.
    pub is_refused: bool,
    /// Its arguments in full, and its ids alone.
    pub(crate) content: String,
    pub(crate) ids: Vec<String>,
    pub(crate) gains: Gains,
}

#[derive(Default)]
pub struct Book {
    pub(crate) bookings: Vec<Booking>,
    /// What the timed steps moved on each day.
    pub(crate) timed: BTreeMap<Day, Gains>,
    /// The unit of each balance: its name and decimals.
    pub(crate) units: BTreeMap<String, (String, usize)>,
    pub(crate) closing: Option<State>,
}

struct Clerk<'c, 'b> {
    contract: &'c Contract,
    book: &'b mut Book,
    /// For each line that has an event, what it moved and whether it was refused.
    outcomes: Vec<(Gains, bool)>,
    gains: Gains,
}

impl Book {
    pub fn run<E: From<RunError>>(&mut self, stage: &Stage, lines: Lines<E>) -> Result<(), E> {
        let (contract, mut bookings) = (stage.outset.contract, Vec::new());
        let mut clerk = Clerk { contract, book: self, outcomes: Vec::new(), gains: Gains::new() };
        let mut replayer = Replayer::new(stage.outset, Some(&mut clerk))?;
        for line in lines {
            let line = line?;
            bookings.extend(booking(contract, &line));
            replayer.take(line.entry)?;
        }
        stage.ends_on.map_or(Ok(()), |day| replayer.pass_time(day))?;
        let closing = replayer.machine().state().clone();
        let outcomes = bookings.into_iter().zip(clerk.outcomes);
        self.bookings.extend(outcomes.map(|(booking, (gains, is_refused))| Booking {
            gains,
            is_refused,
            ..booking
        }));
        self.closing = Some(closing);
        Ok(())
    }

    /// Lets time pass under the last version.
    pub(crate) fn pass_time(&mut self, contract: &Contract, day: Day) -> Result<(), RunError> {
        let Some(state) = self.closing.take() else { return Ok(()) };
        let outset = Outset::new(contract, state, false, None);
        let mut clerk = Clerk { contract, book: self, outcomes: Vec::new(), gains: Gains::new() };
        let mut replayer = Replayer::new(&outset, Some(&mut clerk))?;
        replayer.pass_time(day)?;
        self.closing = Some(replayer.machine().state().clone());
        Ok(())
    }
}

fn booking(contract: &Contract, line: &ReadLine) -> Option<Booking> {
    let call = line.entry.line.call.as_ref()?;
    let arguments = || contract[call.event].parameters.iter().zip(&call.arguments);
    let mut once = line.clone();
    once.entry.line.call.iter_mut().for_each(|call| call.repeat = 1);
    Some(Booking {
        file: line.entry.file,
        line: line.entry.number,
        day: line.day,
        event: contract[call.event].heading.name.clone(),
        sender: contract.parties[call.sender].heading.name.clone(),
        arguments: arguments()
            .map(|(field, value)| (field.name.clone(), show::value(contract, value, &field.ty)))
            .collect(),
        key: line.key.clone(),
        times: call.repeat,
        is_refused: false,
        content: once.content(contract),
        ids: arguments()
            .filter(|(field, _)| matches!(field.ty, Type::Id(_)))
            .map(|(field, id)| show::value(contract, id, &field.ty))
            .collect(),
        gains: Gains::new(),
    })
}

impl Listener for Clerk<'_, '_> {
    fn step(&mut self, end: &StepEnd) {
        let (contract, mut first_writes) = (self.contract, BTreeMap::new());
        for write in end.writes() {
            if let Write::Entry { place, key, before, .. } = write {
                first_writes.entry((place, key)).or_insert(before);
            }
        }
        for ((id, key), before) in first_writes {
            let (place, after) = (&contract[id], end.state.get(id, key));
            let (Value::Number(before), Value::Number(after), Type::Number(numeric)) =
                (before, after, &place.ty)
            else {
                continue;
            };
            let (Measure::Unit(unit), false) = (numeric.measure, matches!(place.kind, PlaceKind::Variable))
            else {
                continue;
            };
            let gains = match (end.turn, end.state.now()) {
                (Turn::Timed(..), Some(day)) => self.book.timed.entry(day).or_default(),
                _ => &mut self.gains,
            };
            let name = show::entry(contract, id, key);
            add(gains, &name, after - before);
            self.book
                .units
                .entry(name)
                .or_insert_with(|| (contract[unit].heading.name.clone(), contract[unit].decimals));
        }
    }

    fn end(&mut self, line: &Line, outcome: &Outcome) {
        if line.call.is_some() {
            self.outcomes.push((std::mem::take(&mut self.gains), !matches!(outcome, Outcome::Accepted)));
        }
    }

    fn first_state(&mut self, _: &Machine) {}
    fn begin(&mut self, _: u64) {}
    fn fault(&mut self, _: &Fault) {}
}
