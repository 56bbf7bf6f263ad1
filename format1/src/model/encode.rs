//! The values of the model's variables in a state of the interpreter.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::{Contract, KindId};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::value::Value;
use proof_manifest_kernel::{Entry, Int, Total, Var};

use crate::model::layout::kinds_of_entries;
use crate::model::lowered::Lowered;
use crate::model::symbol::in_steps;
use crate::model::variable::{Column, Key, Origin, Stored};

/// The entries of one id. `None` is an untouched one.
type OwnEntries = (Option<Value>, BTreeMap<Var, Int>);

/// The state with an untouched id as the fixed one, and how it differs for each other choice.
pub type Encoded = (Vec<Int>, Vec<BTreeMap<Var, Int>>);

impl Lowered {
    /// `None` if the state holds a value that is no whole number of its steps.
    pub fn encode(&self, contract: &Contract, state: &State) -> Option<Encoded> {
        let kinds = kinds_of_entries(&self.state);
        let ids = |kind| [None].into_iter().chain(state.touched_ids(KindId(kind)).into_iter().map(Some));
        let mut each_id: Vec<Vec<OwnEntries>> = (0..contract.id_kinds.len())
            .map(|kind| ids(kind).map(|id| (id, BTreeMap::new())).collect())
            .collect();

        let mut values: Vec<Int> = Vec::with_capacity(self.state.len());
        for (position, variable) in self.state.iter().enumerate() {
            let value_for = |id: Option<&Value>, own: &BTreeMap<Var, Int>| match &variable.origin {
                Origin::Defined(definition) => {
                    Some(definition.evaluate(&|read| own.get(&read).unwrap_or(&values[read.0])))
                }
                Origin::Stored(Stored::Cell(column, Key::Id(..))) => cell(contract, state, *column, id),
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
                Origin::Stored(Stored::Total(entry, kind)) => {
                    let first = each_id[kind.0][0].1.get(&entry)?;
                    each_id[kind.0].iter().map(|(_, own)| &own[&entry] - first).sum()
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
            if let Origin::Stored(Stored::Total(of, _)) = variable.origin
                && let Some(entry) = self.model.entries.get_mut(&of)
            {
                entry.total = Some(Total { variable: Var(position), first: self.model.start[of.0].clone() });
            }
        }
    }
}

fn plain(contract: &Contract, state: &State, stored: Stored) -> Option<Int> {
    match stored {
        Stored::Cell(column, Key::Variant(position)) => {
            cell(contract, state, column, Some(&Value::Variant(position)))
        }
        Stored::Cell(column, _) => cell(contract, state, column, None),
        Stored::Remembers(join, position) => Some(state.remembers(join, position).into()),
        Stored::Now => state.now().map(Int::from),
        Stored::Turns(timer) => Some(state.fired(timer).into()),
        Stored::TurnsToday => Some(contract.timers.len().into()),
        Stored::Total(..) => None,
    }
}

fn cell(contract: &Contract, state: &State, column: Column, key: Option<&Value>) -> Option<Int> {
    match column {
        Column::Value(place) => in_steps(state.get(place, key), &contract[place].ty),
        Column::Inflow(place) => {
            in_steps(&Value::Number(state.inflow(place, key).clone()), &contract[place].ty)
        }
        Column::Outflow(place) => {
            in_steps(&Value::Number(state.outflow(place, key).clone()), &contract[place].ty)
        }
        Column::Member(register) => Some(key.is_some_and(|key| state.contains(register, key)).into()),
    }
}
