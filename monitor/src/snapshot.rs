//! Where a log ends, kept id by id, so that one more event needs only the ids that it is about.
//!
//! It is a cache. Whoever keeps it must discard it when the log, the manifest or this program changes.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Range;

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{Contract, Domain, Due, JoinId, KindId, PlaceId, RegisterId};
use proof_manifest_dsl::interpret::{Cell, State, Totals};
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_readers::ids::likeness;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Texts by their names, in the order of those. A [`BTreeMap`] is one, and so is any table of a database.
pub trait Snapshot {
    /// The entries whose names lie in the range.
    fn within(&self, names: Range<&str>) -> io::Result<Vec<(String, String)>>;
    /// Makes all the changes, or none.
    fn apply(&mut self, changes: Changes) -> io::Result<()>;
}

/// An entry without a text is removed.
pub type Changes = BTreeMap<String, Option<String>>;

impl Snapshot for BTreeMap<String, String> {
    fn within(&self, names: Range<&str>) -> io::Result<Vec<(String, String)>> {
        Ok(self
            .range(names.start.to_owned()..names.end.to_owned())
            .map(|(name, text)| (name.clone(), text.clone()))
            .collect())
    }

    fn apply(&mut self, changes: Changes) -> io::Result<()> {
        for (name, text) in changes {
            match text {
                Some(text) => self.insert(name, text),
                None => self.remove(&name),
            };
        }
        Ok(())
    }
}

pub(crate) fn get<T: DeserializeOwned>(snapshot: &impl Snapshot, name: &str) -> io::Result<Option<T>> {
    let found = snapshot.within(name..&format!("{name}\0"))?;
    Ok(found.first().map(|(_, text)| serde_json::from_str(text)).transpose()?)
}

pub(crate) fn put(changes: &mut Changes, name: String, value: &impl Serialize) {
    changes.insert(name, serde_json::to_string(value).ok());
}

pub(crate) fn damaged() -> io::Error {
    io::Error::other("the snapshot is damaged")
}

/// A value, and for a pool or an account its gross totals.
#[derive(Serialize, Deserialize)]
struct KeptCell(String, String, String);

impl KeptCell {
    fn of(Cell { value, inflow, outflow }: &Cell) -> Self {
        let value = match value {
            Value::Number(number) => number.to_string(),
            Value::Variant(position) => format!("#{position}"),
            other => (*other == Value::Bool(true)).to_string(),
        };
        Self(value, inflow.to_string(), outflow.to_string())
    }

    fn read(&self) -> io::Result<Cell> {
        let number = |text: &str| text.parse::<Number>().map_err(|_| damaged());
        let value = match (self.0.parse(), self.0.strip_prefix('#')) {
            (Ok(truth), _) => Value::Bool(truth),
            (_, Some(position)) => Value::Variant(position.parse().map_err(|_| damaged())?),
            _ => Value::Number(number(&self.0)?),
        };
        Ok(Cell { value, inflow: number(&self.1)?, outflow: number(&self.2)? })
    }
}

fn places_of(contract: &Contract, kind: Option<KindId>) -> impl Iterator<Item = PlaceId> {
    let kind_of = |key| if let Some(Domain::Id(kind)) = key { Some(kind) } else { None };
    (0..contract.places.len()).map(PlaceId).filter(move |place| kind_of(contract[*place].key) == kind)
}

fn registers_of(contract: &Contract, kind: KindId) -> impl Iterator<Item = RegisterId> {
    (0..contract.registers.len())
        .map(RegisterId)
        .filter(move |register| contract[*register].members == Domain::Id(kind))
}

/// All of a state that belongs to no single id.
#[derive(Serialize, Deserialize)]
pub(crate) struct SharedState {
    /// `None` until the steps that are due on the first day have run.
    pub date: Option<Day>,
    cells: Vec<KeptCell>,
    /// The register and the variant.
    members: Vec<(usize, usize)>,
    memories: Vec<(usize, usize)>,
    /// The kind and the id that each variable holds.
    pub held: Vec<(usize, String)>,
    sums: Vec<String>,
    counts: Vec<usize>,
}

impl SharedState {
    pub fn of(contract: &Contract, state: &State, is_dated: bool, totals: Totals) -> Self {
        let cells = places_of(contract, None).flat_map(|place| {
            state.keys(place).into_iter().map(move |key| KeptCell::of(state.cell(place, key.as_ref())))
        });
        let (mut members, mut held) = (Vec::new(), Vec::new());
        for (id, register) in (0..).map(RegisterId).zip(&contract.registers) {
            match (register.members, state.held(id)) {
                (Domain::Id(kind), Some(Value::Id(text))) if register.holds_one => {
                    held.push((kind.0, text.to_string()))
                }
                (Domain::Enum(of), _) => members.extend(
                    (0..contract[of].variants.len())
                        .filter(|each| state.contains(id, &Value::Variant(*each)))
                        .map(|each| (id.0, each)),
                ),
                _ => {}
            }
        }
        let slots =
            contract.joins.iter().enumerate().flat_map(|(join, declared)| {
                (0..declared.events.len()).map(move |position| (join, position))
            });
        Self {
            date: state.now().filter(|_| is_dated),
            cells: cells.collect(),
            members,
            memories: slots.filter(|(join, position)| state.remembers(JoinId(*join), *position)).collect(),
            held,
            sums: totals.sums.iter().map(Number::to_string).collect(),
            counts: totals.counts,
        }
    }

    /// The state without any id.
    pub fn read(&self, contract: &Contract) -> io::Result<(State, Totals)> {
        let (mut state, mut cells) = (State::first(contract), self.cells.iter());
        self.date.into_iter().for_each(|day| state.open_on(contract, day));
        for place in places_of(contract, None) {
            for key in state.keys(place) {
                state.put(place, key.as_ref(), cells.next().ok_or_else(damaged)?.read()?);
            }
        }
        for &(register, variant) in &self.members {
            contract.registers.get(register).ok_or_else(damaged)?;
            state.append(RegisterId(register), Value::Variant(variant));
        }
        for &(join, position) in &self.memories {
            contract.joins.get(join).and_then(|join| join.events.get(position)).ok_or_else(damaged)?;
            state.remember(JoinId(join), position);
        }
        let sums =
            self.sums.iter().map(|sum| sum.parse().map_err(|_| damaged())).collect::<io::Result<_>>()?;
        Ok((state, Totals { sums, counts: self.counts.clone() }))
    }
}

/// An id, with its entry in each place that has one, and whether it is in each register.
#[derive(Serialize, Deserialize)]
struct KeptId(String, Vec<Option<KeptCell>>, Vec<bool>);

/// Some of the ids that the log has named. Those that look alike share an entry.
#[derive(Default)]
pub(crate) struct LoadedIds {
    pub ids: BTreeMap<String, BTreeSet<(KindId, Value)>>,
    /// The entries that say when they fell due.
    were_due: Vec<String>,
}

fn name_of(kind: KindId, id: &str) -> String {
    format!("id {} {}", kind.0, likeness(id))
}

/// Ordered by day.
fn due_name(day: Day, entry: &str) -> String {
    format!("due {:020} {entry}", day.cast_unsigned() ^ (1 << 63))
}

fn due_names(contract: &Contract, state: &State, entry: &str, (kind, id): &(KindId, Value)) -> Vec<String> {
    let dates = contract
        .timers
        .iter()
        .filter_map(|timer| if let Due::ForEachId(dates) = timer.due { Some(dates) } else { None });
    let days = dates
        .filter(|dates| contract[*dates].key == Some(Domain::Id(*kind)))
        .filter_map(|dates| state.get(dates, Some(id)).as_day());
    days.filter(|day| Some(*day) > state.now()).map(|day| due_name(day, entry)).collect()
}

impl LoadedIds {
    /// Notes an id whose entries are in the state already.
    pub fn add(&mut self, kind: KindId, id: &Value) {
        if let Value::Id(text) = id {
            self.ids.entry(name_of(kind, text)).or_default().insert((kind, id.clone()));
        }
    }

    pub fn save(&self, contract: &Contract, state: &State, changes: &mut Changes) {
        changes.extend(self.were_due.iter().map(|name| (name.clone(), None)));
        for (entry, ids) in self.ids.iter().filter(|(_, ids)| !ids.is_empty()) {
            let kept = ids.iter().filter_map(|(kind, id)| {
                let Value::Id(text) = id else { return None };
                let cells = places_of(contract, Some(*kind)).map(|place| {
                    state.has_entry(place, text).then(|| KeptCell::of(state.cell(place, Some(id))))
                });
                Some(KeptId(
                    text.to_string(),
                    cells.collect(),
                    registers_of(contract, *kind).map(|register| state.contains(register, id)).collect(),
                ))
            });
            put(changes, entry.clone(), &Vec::from_iter(kept));
            changes.extend(
                ids.iter()
                    .flat_map(|id| due_names(contract, state, entry, id))
                    .map(|name| (name, Some(entry.clone()))),
            );
        }
    }
}

/// Puts ids from a snapshot into a state.
pub(crate) struct Loader<'a, S> {
    pub snapshot: &'a S,
    pub contract: &'a Contract,
    pub state: State,
    pub loaded: LoadedIds,
}

impl<S: Snapshot> Loader<'_, S> {
    /// Also those that look like it.
    pub fn id(&mut self, kind: KindId, id: &str) -> io::Result<()> {
        self.entry(&name_of(kind, id))
    }

    pub fn all(&mut self, kind: KindId) -> io::Result<()> {
        let found = self.snapshot.within(&format!("id {} ", kind.0)..&format!("id {}!", kind.0))?;
        found.iter().try_for_each(|(entry, text)| self.put(entry, text))
    }

    /// Those that fall due up to this day.
    pub fn due_until(&mut self, day: Day) -> io::Result<()> {
        self.snapshot
            .within("due "..&due_name(day + 1, ""))?
            .iter()
            .try_for_each(|(_, entry)| self.entry(entry))
    }

    fn entry(&mut self, entry: &str) -> io::Result<()> {
        self.snapshot
            .within(entry..&format!("{entry}\0"))?
            .iter()
            .try_for_each(|(entry, text)| self.put(entry, text))
    }

    fn put(&mut self, entry: &str, text: &str) -> io::Result<()> {
        if self.loaded.ids.contains_key(entry) {
            return Ok(());
        }
        let (contract, kind) =
            (self.contract, entry.split(' ').nth(1).and_then(|kind| kind.parse().ok()).map(KindId));
        let kind = kind.filter(|kind| kind.0 < contract.id_kinds.len()).ok_or_else(damaged)?;
        for KeptId(id, cells, memberships) in serde_json::from_str::<Vec<KeptId>>(text)? {
            let id = (kind, Value::Id(id.into()));
            for (place, cell) in
                places_of(contract, Some(kind)).zip(cells).filter_map(|(place, cell)| Some((place, cell?)))
            {
                self.state.put(place, Some(&id.1), cell.read()?);
            }
            let registers = registers_of(contract, kind).zip(memberships).filter(|(_, is_member)| *is_member);
            registers.for_each(|(register, _)| self.state.append(register, id.1.clone()));
            self.loaded.were_due.extend(due_names(contract, &self.state, entry, &id));
            self.loaded.ids.entry(entry.into()).or_default().insert(id);
        }
        Ok(())
    }
}
