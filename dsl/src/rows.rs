//! Ids as anonymous rows. A row's number follows from what it holds, so it says nothing of the id behind it.

use crate::contract::trace::Line;
use crate::contract::{Contract, Domain, KindId, PlaceId, RegisterId, Type};
use crate::interpret::State;
use crate::value::Value;
use foldhash::HashMap;

/// For each kind of id, the id behind each row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ids(pub Vec<Vec<Value>>);

/// The state with a row for each id that differs from an untouched one. Rows ascend by what they hold.
pub fn anonymise(contract: &Contract, state: &State) -> (State, Ids) {
    let ids =
        Ids((0..contract.id_kinds.len()).map(|kind| in_row_order(contract, state, KindId(kind))).collect());
    let rows = ids.0.iter().map(|ids| ids.iter().zip((1..).map(Value::row)).collect());
    let rows: Vec<HashMap<&Value, Value>> = rows.collect();
    (state.with_ids(|kind, id| rows[kind.0].get(id).cloned()), ids)
}

fn in_row_order(contract: &Contract, state: &State, kind: KindId) -> Vec<Value> {
    let domain = Domain::Id(kind);
    let places = (0..contract.places.len()).map(PlaceId).filter(|place| contract[*place].key == Some(domain));
    let registers =
        (0..contract.registers.len()).map(RegisterId).filter(|each| contract[*each].members == domain);
    let (places, registers) = (Vec::from_iter(places), Vec::from_iter(registers));
    let holdings = |id: Option<&Value>| {
        let cells = places.iter().map(|place| state.cell(*place, id));
        let memberships = registers.iter().map(|each| id.is_some_and(|id| state.contains(*each, id)));
        (
            Vec::from_iter(cells.map(|cell| (&cell.value, &cell.inflow, &cell.outflow))),
            Vec::from_iter(memberships),
        )
    };
    let untouched = holdings(None);
    let mut rows = Vec::from_iter(state.touched_ids(kind).into_iter().map(|id| (holdings(Some(&id)), id)));
    rows.retain(|(held, _)| *held != untouched);
    rows.sort_unstable();
    rows.into_iter().map(|(_, id)| id).collect()
}

impl Ids {
    /// The id behind a row. Any other value is itself.
    pub fn behind(&self, kind: KindId, value: &Value) -> Value {
        let known = value.as_row().and_then(|row| self.0[kind.0].get((row as usize).checked_sub(1)?));
        known.unwrap_or(value).clone()
    }
}

/// Gives each id the next row of its kind when it is first seen.
#[derive(Default)]
pub struct Numbering {
    last: HashMap<KindId, u32>,
    rows: HashMap<(KindId, Value), Value>,
}

impl Numbering {
    pub fn row_of(&mut self, kind: KindId, id: &Value) -> Value {
        let next = || {
            let last = self.last.entry(kind).or_default();
            *last = last.saturating_add(1);
            Value::row(*last)
        };
        self.rows.entry((kind, id.clone())).or_insert_with(next).clone()
    }
}

/// The same run, with a row after the opening's last for each new id, so that it replays without the private file.
pub fn citing_rows(contract: &Contract, opening_rows: &[usize], run: &[Line]) -> Vec<Line> {
    let (mut run, mut numbering) = (run.to_vec(), Numbering::default());
    if opening_rows.iter().all(|rows| *rows == 0) {
        return run;
    }
    numbering.last.extend((0..).map(KindId).zip(opening_rows.iter().map(|rows| *rows as u32)));
    for line in &mut run {
        replace_ids(contract, line, &mut |kind, id| match id.as_row() {
            Some(row) if (1..=opening_rows[kind.0]).contains(&(row as usize)) => id.clone(),
            _ => numbering.row_of(kind, id),
        });
    }
    run
}

/// Replaces each id among a line's arguments, in their order.
pub fn replace_ids(contract: &Contract, line: &mut Line, other: &mut impl FnMut(KindId, &Value) -> Value) {
    let Some(call) = line.call.as_mut().filter(|_| !contract.id_kinds.is_empty()) else { return };
    for (argument, parameter) in call.arguments.iter_mut().zip(&contract[call.event].parameters) {
        if matches!(parameter.ty, Type::Id(_) | Type::Record(_) | Type::List { .. }) {
            *argument = replaced(contract, argument, &parameter.ty, other);
        }
    }
}

fn replaced(
    contract: &Contract,
    value: &Value,
    ty: &Type,
    other: &mut impl FnMut(KindId, &Value) -> Value,
) -> Value {
    match (value, ty) {
        (_, Type::Id(kind)) => other(*kind, value),
        (Value::Record(values), Type::Record(record)) => {
            let fields = values.iter().zip(&contract[*record].fields);
            Value::Record(fields.map(|(value, field)| replaced(contract, value, &field.ty, other)).collect())
        }
        (Value::List(items), Type::List { record, .. }) => Value::List(
            items.iter().map(|item| replaced(contract, item, &Type::Record(*record), other)).collect(),
        ),
        _ => value.clone(),
    }
}
