//! The system that runs the interpreter, on numbers of any size and on any number of ids.
//!
//! A variable that holds an id is a register, so an id is nothing but its own entries and memberships. A row lists those of the
//! touched ids in sorted order, without names: states that differ only in what their ids are called are one.

use std::sync::Arc;

use dashu_int::{IBig, UBig};
use proof_manifest_dsl::contract::{Domain, IdKind, JoinId, KindId, PlaceId, RegisterId, Type};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Machine, Observer, Outcome, State};
use proof_manifest_dsl::trace::{Line, Trace, append};
use proof_manifest_dsl::value::{Number, Value};

use crate::choices::Choices;
use crate::space::Space;
use crate::store::hash;
use crate::system::{EFFORT_PER_WORK, Pass, Sink, System, TICK, Trouble, Visit, Wanted};

pub struct Exact<'s> {
    space: &'s Space<'s>,
    choices: &'s Choices,
    wanted: &'s Wanted,
    /// The part of a state that belongs to no id.
    shared: Vec<(Part, Option<Value>)>,
    /// For each kind of id, what each id has.
    of_ids: Vec<Vec<Part>>,
    /// What the contract declares, which every state is built on.
    first: State,
}

#[derive(Clone, Copy)]
enum Part {
    Value(PlaceId),
    Inflow(PlaceId),
    Outflow(PlaceId),
    Member(RegisterId),
    Memory(JoinId, usize),
}

/// For each kind, the touched ids in the order of their rows.
type Ids = Vec<Vec<Value>>;

impl<'s> Exact<'s> {
    pub fn new(space: &'s Space<'s>, choices: &'s Choices, wanted: &'s Wanted) -> Self {
        let contract = space.contract;
        let (mut shared, mut of_ids) = (Vec::new(), vec![Vec::new(); contract.id_kinds.len()]);
        let mut add = |part, domain| match domain {
            None => shared.push((part, None)),
            Some(Domain::Enum(id)) => {
                shared.extend((0..contract[id].variants.len()).map(|key| (part, Some(Value::Variant(key)))))
            }
            Some(Domain::Id(KindId(kind))) => of_ids[kind].push(part),
        };
        for (id, place) in (0..).map(PlaceId).zip(&contract.places) {
            let parts = [
                (Part::Value(id), space.keeps_value[id.0]),
                (Part::Inflow(id), place.inflow_is_read),
                (Part::Outflow(id), place.outflow_is_read),
            ];
            parts.into_iter().filter(|(_, is_kept)| *is_kept).for_each(|(part, _)| add(part, place.key));
        }
        (0..)
            .map(RegisterId)
            .zip(&contract.registers)
            .for_each(|(id, register)| add(Part::Member(id), Some(register.members)));
        for (id, join) in (0..).map(JoinId).zip(&contract.joins) {
            (0..join.events.len()).for_each(|position| add(Part::Memory(id, position), None));
        }
        Self { space, choices, wanted, shared, of_ids, first: State::first(contract) }
    }

    /// The number of ids of each kind, the date, the shared parts, and then each id's.
    fn row_of(&self, state: &State) -> (Vec<u64>, Ids) {
        let mut row = vec![0; self.of_ids.len()];
        row.extend(state.now().map(i64::cast_unsigned));
        self.shared.iter().for_each(|(part, key)| self.write(state, *part, key.as_ref(), &mut row));
        let ids = self.of_ids.iter().enumerate().map(|(kind, parts)| {
            let own_row = |id: Option<&Value>| {
                let mut own = Vec::new();
                parts.iter().for_each(|part| self.write(state, *part, id, &mut own));
                own
            };
            let untouched = own_row(None);
            let touched = state.touched_ids(KindId(kind)).into_iter().map(|id| (own_row(Some(&id)), id));
            let mut touched: Vec<_> = touched.filter(|(own, _)| *own != untouched).collect();
            touched.sort_unstable();
            row[kind] = touched.len() as u64;
            row.extend(touched.iter().flat_map(|(own, _)| own));
            touched.into_iter().map(|(_, id)| id).collect()
        });
        let ids = ids.collect();
        (row, ids)
    }

    fn step_of(&self, place: PlaceId) -> &Number {
        static ONE: Number = Number::ONE;
        if let Type::Number(numeric) = &self.space.contract[place].ty { &numeric.step } else { &ONE }
    }

    fn write(&self, state: &State, part: Part, key: Option<&Value>, row: &mut Vec<u64>) {
        let (place, number) = match part {
            Part::Value(place) => match state.get(place, key) {
                Value::Number(number) => (place, number),
                Value::Variant(position) => return row.push(*position as u64),
                other => return row.push(u64::from(*other == Value::Bool(true))),
            },
            Part::Inflow(place) => (place, state.inflow(place, key)),
            Part::Outflow(place) => (place, state.outflow(place, key)),
            Part::Member(register) => {
                return row.push(key.is_some_and(|key| state.contains(register, key)).into());
            }
            Part::Memory(join, position) => return row.push(state.remembers(join, position).into()),
        };
        write_integer(&(number / self.step_of(place)).floor(), row);
    }

    /// Each id is named by its position.
    fn state_of(&self, row: &[u64]) -> State {
        let (counts, rest) = row.split_at(self.of_ids.len());
        let (mut state, mut words) = (self.first.clone(), rest.iter().copied());
        if state.now().is_some() {
            state.open_on(self.space.contract, words.next().unwrap_or(0).cast_signed());
        }
        self.shared.iter().for_each(|(part, key)| self.read(&mut state, *part, key.as_ref(), &mut words));
        let ids: Ids = counts
            .iter()
            .map(|count| (0..*count).map(|number| Value::Id(number.to_string().into())).collect())
            .collect();
        for (parts, ids) in self.of_ids.iter().zip(&ids) {
            ids.iter().for_each(|id| {
                parts.iter().for_each(|part| self.read(&mut state, *part, Some(id), &mut words))
            });
        }
        state
    }

    fn read(
        &self,
        state: &mut State,
        part: Part,
        key: Option<&Value>,
        words: &mut impl Iterator<Item = u64>,
    ) {
        let word = words.next().unwrap_or(0);
        let place = match (part, key) {
            (Part::Value(place) | Part::Inflow(place) | Part::Outflow(place), _) => place,
            (Part::Member(register), Some(key)) if word == 1 => return state.append(register, key.clone()),
            (Part::Memory(join, position), _) if word == 1 => return state.remember(join, position),
            _ => return,
        };
        let mut number = || read_integer(word, words) * self.step_of(place);
        let mut cell = state.cell(place, key).clone();
        match (part, &mut cell.value) {
            (Part::Inflow(_), _) => cell.inflow = number(),
            (Part::Outflow(_), _) => cell.outflow = number(),
            (_, Value::Number(value)) => *value = number(),
            (_, Value::Variant(position)) => *position = word as usize,
            (_, value) => *value = Value::Bool(word == 1),
        }
        state.put(place, key, cell);
    }

    fn machine(&self, state: State) -> Machine<'s> {
        let machine = Machine::new(self.space.contract, state).without_patterns();
        if self.space.enforcement { machine } else { machine.without_enforcement() }
    }

    /// The log that makes these moves from the root. Moves count ids in the order of their rows, and a log names them.
    /// There is none if a pattern admits fewer ids than the moves need.
    pub fn trace_of(&self, path: &[u64]) -> Option<Trace> {
        let contract = self.space.contract;
        let mut machine = (!contract.id_kinds.is_empty()).then(|| self.machine(self.space.root.clone()));
        let (mut trace, mut date, mut digits) = (Trace::new(), self.space.root.now(), Vec::new());
        let has_ids_enough = std::cell::Cell::new(true);
        let mut numbered = (None, Vec::new());
        for by in path {
            let call = if *by == TICK {
                date = Some(self.space.clock.tick_after(date?)?.day);
                None
            } else {
                let state = machine.as_ref().map(Machine::state);
                let ids = state.map_or_else(Vec::new, |state| self.row_of(state).1);
                let counts: Vec<u64> = ids.iter().map(|ids| ids.len() as u64).collect();
                if numbered.0.as_ref() != Some(&counts) {
                    numbered = (Some(counts.clone()), self.choices.numbered(&counts).collect());
                }
                let (event, moves) =
                    numbered.1.get(numbered.1.partition_point(|(_, moves)| moves.end <= *by))?.clone();
                self.choices.events[event.0].digits(by - moves.start, &counts, &mut digits);
                Some(self.choices.events[event.0].call(event, &digits, |kind, digit| {
                    match ids[kind.0].get(digit) {
                        Some(Value::Id(id)) => id.clone(),
                        _ => {
                            let used = state.map_or_else(Vec::new, |state| state.touched_ids(kind));
                            let IdKind { heading, pattern } = &contract[kind];
                            let names = (0..=(used.len() + digit) as u64).map(|number| match pattern {
                                Some(pattern) => Arc::<str>::from(pattern.nth(number)),
                                None => format!("{}-{}", heading.name, number + 1).into(),
                            });
                            let mut seen = std::collections::BTreeSet::new();
                            let mut unused = names.filter(|name| {
                                used.binary_search(&Value::Id(name.clone())).is_err()
                                    && seen.insert(name.clone())
                            });
                            let id = unused.nth(digit - ids[kind.0].len());
                            has_ids_enough.set(has_ids_enough.get() && id.is_some());
                            id.unwrap_or_default()
                        }
                    }
                }))
            };
            let line = Line { date, call };
            machine.iter_mut().for_each(|machine| drop(machine.run(&line, &mut ())));
            append(&mut trace, line);
        }
        has_ids_enough.get().then_some(trace)
    }
}

/// A small integer is one word, with a low bit of 0. Any other is its sign and length, and then its digits.
fn write_integer(integer: &IBig, row: &mut Vec<u64>) {
    if let Some(doubled) = i64::try_from(integer).ok().and_then(|small| small.checked_mul(2)) {
        return row.push(doubled.cast_unsigned());
    }
    let bytes = integer.clone().into_parts().1.to_le_bytes();
    row.push((bytes.len().div_ceil(8) as u64) << 2 | u64::from(*integer < IBig::ZERO) << 1 | 1);
    row.extend(bytes.chunks(8).map(|chunk| chunk.iter().rfold(0, |word, byte| word << 8 | u64::from(*byte))));
}

fn read_integer(first: u64, words: &mut impl Iterator<Item = u64>) -> IBig {
    if first & 1 == 0 {
        return (first.cast_signed() >> 1).into();
    }
    let bytes: Vec<u8> = words.take((first >> 2) as usize).flat_map(u64::to_le_bytes).collect();
    let magnitude = IBig::from(UBig::from_le_bytes(&bytes));
    if first & 2 == 0 { magnitude } else { -magnitude }
}

struct Hits<'h, S> {
    wanted: &'h Wanted,
    by: u64,
    sink: &'h mut S,
}

impl<S: Sink> Observer for Hits<'_, S> {
    fn hit(&mut self, goal: Goal) {
        self.wanted.position(goal).into_iter().for_each(|goal| self.sink.hit(Some(self.by), goal));
    }
}

impl System for Exact<'_> {
    type Worker = ();

    fn worker(&self) {}

    fn root(&self) -> (Vec<u64>, u64) {
        let (row, _) = self.row_of(&self.space.root);
        let spread = hash(&row);
        (row, !spread)
    }

    fn width(&self) -> Option<usize> {
        None
    }

    fn moves(&self, row: &[u64]) -> u64 {
        self.choices.count(&row[..self.of_ids.len()]).saturating_add(1)
    }

    fn moves_per_task(&self) -> u64 {
        128
    }

    /// The interpreter judges promises as it moves, so no state needs judging by itself.
    fn expand(
        &self,
        (): &mut (),
        Visit { row, pass, moves, .. }: Visit,
        sink: &mut impl Sink,
    ) -> Result<(), Trouble> {
        let (contract, counts) = (self.space.contract, &row[..self.of_ids.len()]);
        let now = contract.term.map(|_| row[counts.len()].cast_signed());
        let tick = now.and_then(|now| self.space.clock.tick_after(now));
        let tick = tick.filter(|tick| moves.contains(&TICK) && tick.is_free == (pass == Pass::Settle));
        if pass == Pass::Settle && tick.is_none() {
            return sink.spend(EFFORT_PER_WORK);
        }
        let start = self.machine(self.state_of(row));
        let size = (row.len() + contract.places.len()) as u64;
        let building =
            start.work() + 4 * size + 50 * contract.timers.len() as u64 + contract.events.len() as u64;
        sink.spend(EFFORT_PER_WORK * building)?;
        let mut machine = start.clone();
        let mut take = |by: u64, line: Line| {
            let before = machine.work();
            let outcome = machine.run(&line, &mut Hits { wanted: self.wanted, by, sink });
            let mut work = 3 + machine.work() - before;
            match outcome {
                Outcome::Halted(halt) => return Err(Trouble::Halt(halt)),
                Outcome::Refused(_) | Outcome::Faulted => {}
                Outcome::Accepted => {
                    let (row, _) = self.row_of(machine.state());
                    sink.successor(by, &row, !hash(&row));
                    machine.clone_from(&start);
                    work += 10 + 2 * size;
                }
            }
            sink.spend(EFFORT_PER_WORK * work)
        };
        if let Some(tick) = tick {
            take(TICK, Line { date: Some(tick.day), call: None })?;
        }
        let mut digits = Vec::new();
        for (event, own) in self.choices.numbered(counts).filter(|_| pass == Pass::Advance) {
            for by in own.start.max(moves.start)..own.end.min(moves.end) {
                let choices = &self.choices.events[event.0];
                choices.digits(by - own.start, counts, &mut digits);
                take(
                    by,
                    Line {
                        date: now,
                        call: Some(choices.call(event, &digits, |_, digit| digit.to_string().into())),
                    },
                )?;
            }
        }
        Ok(())
    }
}
