//! Everything that a contract remembers between steps.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::calendar::Day;
use crate::contract::{Contract, Domain, Due, JoinId, KindId, PlaceId, RegisterId, TimerId};
use crate::value::{Number, Value};
use crate::walk::Stored;

/// One entry of a place. Only pools and accounts have gross totals; for the others they stay zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub value: Value,
    pub inflow: Number,
    pub outflow: Number,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Entries {
    domain: Option<Domain>,
    /// The only entry of a place without a key, and what an untouched id has.
    plain: Cell,
    by_variant: Vec<Cell>,
    by_id: HashMap<Arc<str>, Cell>,
    /// The same ids by their dates, if a schedule is due on those.
    by_date: Option<BTreeSet<(Value, Arc<str>)>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Members {
    domain: Domain,
    values: HashSet<Value>,
}

/// The date, every entry, the registers, what the joins remember and how far the timers have come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    pub(super) now: Option<Day>,
    places: Vec<Entries>,
    registers: Vec<Members>,
    pub(super) memories: Vec<Vec<bool>>,
    pub(super) fired: Vec<u64>,
}

impl State {
    /// The state that the contract declares.
    pub fn first(contract: &Contract) -> Self {
        let places = contract.places.iter().map(|place| {
            let cell = |key| Cell {
                value: place.first.of_variant(key).clone(),
                inflow: Number::ZERO,
                outflow: Number::ZERO,
            };
            let by_variant = match place.key {
                Some(Domain::Enum(id)) => (0..contract[id].variants.len()).map(cell).collect(),
                _ => Vec::new(),
            };
            Entries {
                domain: place.key,
                plain: cell(0),
                by_variant,
                by_id: HashMap::default(),
                by_date: None,
            }
        });
        let mut places: Vec<Entries> = places.collect();
        for timer in &contract.timers {
            if let Due::ForEachId(dates) = timer.due {
                places[dates.0].by_date = Some(BTreeSet::new());
            }
        }
        let registers = contract.registers.iter();
        Self {
            now: contract.term.map(|term| term.first),
            places,
            registers: registers
                .map(|each| Members { domain: each.members, values: HashSet::default() })
                .collect(),
            memories: contract.joins.iter().map(|join| vec![false; join.events.len()]).collect(),
            fired: vec![0; contract.timers.len()],
        }
    }

    /// `None` without a term.
    pub fn now(&self) -> Option<Day> {
        self.now
    }

    /// For a place keyed by id, no key gives the entry of an untouched id.
    pub fn cell(&self, place: PlaceId, key: Option<&Value>) -> &Cell {
        let entries = &self.places[place.0];
        match key {
            Some(Value::Variant(position)) => entries.by_variant.get(*position).unwrap_or(&entries.plain),
            Some(Value::Id(id)) => entries.by_id.get(id).unwrap_or(&entries.plain),
            _ => &entries.plain,
        }
    }

    /// Whether the entry of this id was ever written.
    pub fn has_entry(&self, place: PlaceId, id: &str) -> bool {
        self.places[place.0].by_id.contains_key(id)
    }

    pub fn get(&self, place: PlaceId, key: Option<&Value>) -> &Value {
        &self.cell(place, key).value
    }

    pub fn inflow(&self, place: PlaceId, key: Option<&Value>) -> &Number {
        &self.cell(place, key).inflow
    }

    pub fn outflow(&self, place: PlaceId, key: Option<&Value>) -> &Number {
        &self.cell(place, key).outflow
    }

    /// The keys of a place's entries, in order: `None` alone, each variant, or each id that was written.
    pub fn keys(&self, place: PlaceId) -> Vec<Option<Value>> {
        let entries = &self.places[place.0];
        match entries.domain {
            None => vec![None],
            Some(Domain::Enum(_)) => {
                (0..entries.by_variant.len()).map(|key| Some(Value::Variant(key))).collect()
            }
            Some(Domain::Id(_)) => self.ids_in([Stored::Place(place)]).into_iter().map(Some).collect(),
        }
    }

    pub fn contains(&self, register: RegisterId, value: &Value) -> bool {
        self.registers[register.0].values.contains(value)
    }

    pub fn count(&self, register: RegisterId) -> usize {
        self.registers[register.0].values.len()
    }

    /// In ascending order.
    pub fn members(&self, register: RegisterId) -> Vec<Value> {
        let members: BTreeSet<&Value> = self.registers[register.0].values.iter().collect();
        members.into_iter().cloned().collect()
    }

    /// The id in a register that holds one.
    pub fn held(&self, register: RegisterId) -> Option<&Value> {
        self.registers[register.0].values.iter().next()
    }

    /// From this day on, the ids that a schedule on this variable is due for, each with its day.
    pub(super) fn deadlines_from(&self, dates: PlaceId, day: Day) -> impl Iterator<Item = (Day, &Arc<str>)> {
        let later = self.places[dates.0]
            .by_date
            .iter()
            .flat_map(move |ids| ids.range((Value::Number(day.into()), "".into())..));
        later.map_while(|(date, id)| Some((date.as_day()?, id)))
    }

    /// Whether the join has seen the event at this position in its list.
    pub fn remembers(&self, join: JoinId, position: usize) -> bool {
        self.memories[join.0][position]
    }

    /// How many anonymous rows it has of each kind of id.
    pub fn rows(&self, contract: &Contract) -> Vec<usize> {
        let rows = |kind| self.touched_ids(KindId(kind)).iter().filter(|id| id.as_row().is_some()).count();
        (0..contract.id_kinds.len()).map(rows).collect()
    }

    /// The ids that have a written entry or stand in a register, in ascending order.
    pub fn touched_ids(&self, kind: KindId) -> Vec<Value> {
        let domain = Domain::Id(kind);
        let places = (0..self.places.len()).filter(|place| self.places[*place].domain == Some(domain));
        let registers =
            (0..self.registers.len()).filter(|register| self.registers[*register].domain == domain);
        let places = places.map(|place| Stored::Place(PlaceId(place)));
        self.ids_in(places.chain(registers.map(|register| Stored::Register(RegisterId(register)))))
    }

    pub(super) fn has_rows(&self) -> bool {
        let keys = self.places.iter().flat_map(|entries| entries.by_id.keys().cloned().map(Value::Id));
        keys.chain(self.registers.iter().flat_map(|members| members.values.iter().cloned()))
            .any(|id| id.as_row().is_some())
    }

    pub(super) fn ids_in(&self, stores: impl IntoIterator<Item = Stored>) -> Vec<Value> {
        let mut ids = Vec::new();
        for stored in stores {
            match stored {
                Stored::Place(place) => ids.extend(self.places[place.0].by_id.keys().cloned().map(Value::Id)),
                Stored::Register(register) => ids.extend(self.registers[register.0].values.iter().cloned()),
            }
        }
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// The turns that a timer with fixed days has taken, faulted ones too. Zero for one on a variable.
    pub fn fired(&self, timer: TimerId) -> u64 {
        self.fired[timer.0]
    }

    /// Sets the date, and counts every step due up to and including that day as run.
    pub fn open_on(&mut self, contract: &Contract, day: Day) {
        self.now = Some(day);
        for (timer, fired) in contract.timers.iter().zip(&mut self.fired) {
            *fired = timer.turns_until(day);
        }
    }

    pub fn put(&mut self, place: PlaceId, key: Option<&Value>, cell: Cell) {
        self.swap_cell(place, key, &mut Some(cell));
    }

    pub fn append(&mut self, register: RegisterId, value: Value) {
        self.registers[register.0].values.insert(value);
    }

    pub fn remember(&mut self, join: JoinId, position: usize) {
        self.memories[join.0][position] = true;
    }

    /// The same state with each id replaced or left out, and without the entries that an untouched id has too.
    #[must_use]
    pub fn with_ids(&self, other: impl Fn(KindId, &Value) -> Option<Value>) -> Self {
        let mut state = self.clone();
        for Entries { domain, plain, by_id, by_date, .. } in &mut state.places {
            let Some(Domain::Id(kind)) = *domain else { continue };
            for (id, cell) in std::mem::take(by_id).into_iter().filter(|(_, cell)| cell != plain) {
                if let Some(Value::Id(id)) = other(kind, &Value::Id(id)) {
                    by_id.insert(id, cell);
                }
            }
            if let Some(by_date) = by_date {
                *by_date = by_id.iter().map(|(id, cell)| (cell.value.clone(), id.clone())).collect();
            }
        }
        for Members { domain, values } in &mut state.registers {
            if let Domain::Id(kind) = *domain {
                *values = values.iter().filter_map(|id| other(kind, id)).collect();
            }
        }
        state
    }

    /// Zeroes the gross totals that no expression reads, so that states which differ only there are equal.
    pub fn forget_unread_totals(&mut self, contract: &Contract) {
        for (place, entries) in contract.places.iter().zip(&mut self.places) {
            let keyed = entries.by_variant.iter_mut().chain(entries.by_id.values_mut());
            for cell in keyed.chain([&mut entries.plain]) {
                if !place.inflow_is_read {
                    cell.inflow = Number::ZERO;
                }
                if !place.outflow_is_read {
                    cell.outflow = Number::ZERO;
                }
            }
        }
    }

    /// Exchanges an entry with `other`, where `None` is the entry of an id that was never written.
    pub(super) fn swap_cell(&mut self, place: PlaceId, key: Option<&Value>, other: &mut Option<Cell>) {
        let entries = &mut self.places[place.0];
        if let (Some(by_date), Some(Value::Id(id))) = (&mut entries.by_date, key) {
            entries.by_id.get(id).inspect(|cell| _ = by_date.remove(&(cell.value.clone(), id.clone())));
            by_date.extend(other.iter().map(|cell| (cell.value.clone(), id.clone())));
        }
        *other = match (key, other.take()) {
            (Some(Value::Id(id)), Some(cell)) => entries.by_id.insert(id.clone(), cell),
            (Some(Value::Id(id)), None) => entries.by_id.remove(id),
            (Some(Value::Variant(position)), Some(cell)) => {
                Some(std::mem::replace(&mut entries.by_variant[*position], cell))
            }
            (_, cell) => cell.map(|cell| std::mem::replace(&mut entries.plain, cell)),
        };
    }

    pub(super) fn toggle_member(&mut self, register: RegisterId, value: &Value) {
        let values = &mut self.registers[register.0].values;
        if !values.remove(value) {
            values.insert(value.clone());
        }
    }
}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        /// A hash that the order of a set's members does not change.
        fn unordered(members: impl Iterator<Item = impl Hash>) -> u64 {
            members.fold(0, |sum, member| {
                sum.wrapping_add(foldhash::quality::FixedState::default().hash_one(member))
            })
        }
        (self.now, &self.memories, &self.fired).hash(hasher);
        for entries in &self.places {
            (&entries.plain, &entries.by_variant, unordered(entries.by_id.iter())).hash(hasher);
        }
        self.registers.iter().for_each(|members| unordered(members.values.iter()).hash(hasher));
    }
}
