//! The values of the model's variables in a state of the interpreter.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_kernel::{Entry, Int, Total, Var};

use crate::definition::Definition;
use crate::translation::Translation;
use crate::variable::{Column, Key, Origin, StatePart, in_steps, kinds_of_entries};
use crate::work::{Work, bits, cost_of_bits};
use proof_manifest_dsl::contract::{Contract, KindId};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::value::Value;

/// Each derived term can square the one before it, and each id has its own.
const MOST_WORK: usize = 100_000_000;

/// The entries of one id. `None` is an untouched one.
type OwnEntries = (Option<Value>, BTreeMap<Var, Int>);

/// The state with an untouched id as the fixed one, and how it differs for each other choice.
pub type Encoded = (Vec<Int>, Vec<BTreeMap<Var, Int>>);

impl Translation {
    /// `None` if the state holds a value that is no whole number of its steps, or is too large to work out.
    pub fn encode(&self, contract: &Contract, state: &State) -> Option<Encoded> {
        self.encode_following(&[], &|kind| state.touched_ids(kind), contract, state)
    }

    /// The same, where the model follows these ids of each kind, and counts only those that `among` gives.
    pub fn encode_following(
        &self,
        followed: &[Vec<Value>],
        among: &dyn Fn(KindId) -> Vec<Value>,
        contract: &Contract,
        state: &State,
    ) -> Option<Encoded> {
        let kinds = kinds_of_entries(&self.state);
        let ids = |kind| [None].into_iter().chain(among(KindId(kind)).into_iter().map(Some));
        let mut each_id: Vec<Vec<OwnEntries>> = (0..contract.id_kinds.len())
            .map(|kind| ids(kind).map(|id| (id, BTreeMap::new())).collect())
            .collect();

        let (mut values, work) = (Vec::<Int>::with_capacity(self.state.len()), Work::of(MOST_WORK));
        for (position, variable) in self.state.iter().enumerate() {
            let value_for = |id: Option<&Value>, own: &BTreeMap<Var, Int>| match &variable.origin {
                _ if !work.spend(4) => None,
                Origin::Defined(definition) => {
                    evaluate(definition, &|read| own.get(&read).unwrap_or(&values[read.0]), &work)
                }
                Origin::Stored(StatePart::Cell(column, Key::Id(..))) => cell(contract, state, *column, id),
                Origin::Stored(stored) => plain(contract, state, *stored),
                _ => None,
            };
            if let Some(kind) = kinds.get(&Var(position)) {
                for (id, own) in &mut each_id[kind.0] {
                    let value = value_for(id.as_ref(), own)?;
                    own.insert(Var(position), value);
                }
            }
            let value = match variable.origin {
                Origin::Stored(StatePart::Total(entry, kind)) => {
                    let first = each_id[kind.0][0].1.get(&entry)?;
                    each_id[kind.0].iter().map(|(_, own)| &own[&entry] - first).sum()
                }
                Origin::Stored(StatePart::Cell(_, Key::Id(kind, id))) => {
                    value_for(followed.get(kind.0).map(|ids| &ids[id]), &BTreeMap::new())?
                }
                _ => value_for(None, &BTreeMap::new())?,
            };
            values.push(value);
        }
        let differences = each_id.into_iter().flatten().map(|(_, mut own)| {
            own.retain(|variable, value| *value != values[variable.0]);
            own
        });
        let distinct: BTreeSet<_> = differences.filter(|own| !own.is_empty()).collect();
        Some((values, distinct.into_iter().collect()))
    }

    /// Tells the kernel which variables follow the fixed id. In `start`, that id is untouched.
    pub(crate) fn list_entries(&mut self) {
        let entries = kinds_of_entries(&self.state).into_iter();
        self.model.entries =
            entries.map(|(variable, kind)| (variable, Entry { kind: kind.0, total: None })).collect();
        for (position, variable) in self.state.iter().enumerate() {
            if let Origin::Stored(StatePart::Total(of, _)) = variable.origin
                && let Some(entry) = self.model.entries.get_mut(&of)
            {
                entry.total = Some(Total { variable: Var(position), first: self.model.start[of.0].clone() });
            }
        }
    }
}

fn evaluate<'a>(definition: &Definition, value: &impl Fn(Var) -> &'a Int, work: &Work) -> Option<Int> {
    let mut summands = definition.operands().into_iter().flat_map(|operand| operand.summands());
    let is_affordable = summands.all(|(factors, weight)| {
        let length = factors.iter().map(|factor| value(*factor)).chain([weight]).map(bits).sum();
        work.spend(cost_of_bits(length).saturating_add(1))
    });
    is_affordable.then(|| definition.evaluate(value))
}

fn plain(contract: &Contract, state: &State, stored: StatePart) -> Option<Int> {
    match stored {
        StatePart::Cell(column, Key::Variant(position)) => {
            cell(contract, state, column, Some(&Value::Variant(position)))
        }
        StatePart::Cell(column, _) => cell(contract, state, column, None),
        StatePart::Remembers(join, position) => Some(state.remembers(join, position).into()),
        StatePart::Now => state.now().map(Int::from),
        StatePart::Turns(timer) => Some(state.fired(timer).into()),
        StatePart::TurnsToday => Some(contract.timers.len().into()),
        StatePart::Total(..) => None,
    }
}

/// An entry, in its steps. Without a key, that of an untouched id.
pub fn cell(contract: &Contract, state: &State, column: Column, key: Option<&Value>) -> Option<Int> {
    match column {
        Column::Value(place) => in_steps(state.get(place, key), &contract[place].ty),
        Column::Inflow(place) => {
            in_steps(&Value::Number(state.inflow(place, key).clone()), &contract[place].ty)
        }
        Column::Outflow(place) => {
            in_steps(&Value::Number(state.outflow(place, key).clone()), &contract[place].ty)
        }
        Column::Member(register) => Some(key.is_some_and(|key| state.contains(register, key)).into()),
        Column::Waiting(_) => Some(Int::ZERO),
    }
}
