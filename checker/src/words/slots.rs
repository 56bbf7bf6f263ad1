//! Which register holds each part of a state.

use proof_manifest_dsl::contract::{Contract, Domain, JoinId, PlaceId, PlaceKind, RegisterId, Type};
use proof_manifest_dsl::value::{Number, Value};

use super::builder::Builder;
use super::program::Register;
use crate::space::Space;

/// A part of the state that has a slot for each key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Column {
    Value(PlaceId),
    Inflow(PlaceId),
    Outflow(PlaceId),
    Members(RegisterId),
}

#[derive(Default)]
pub struct Slots {
    /// For each place, the first slot of its value, inflow and outflow, where they are kept.
    places: Vec<[Option<Register>; 3]>,
    registers: Vec<Register>,
    pub memories: Vec<Register>,
    pub now: Option<Register>,
}

pub fn step_of(ty: &Type) -> Number {
    if let Type::Number(numeric) = ty { numeric.step.clone() } else { Number::ONE }
}

pub fn in_steps(number: &Number, step: &Number) -> Option<i64> {
    let steps = if step.is_one() { number.clone() } else { number / step };
    steps.is_int().then(|| steps.numerator().try_into().ok()).flatten()
}

/// `None` for a kind of id.
fn key_count(contract: &Contract, domain: Option<Domain>) -> Option<usize> {
    match domain {
        None => Some(1),
        Some(Domain::Enum(id)) => Some(contract[id].variants.len()),
        Some(Domain::Id(_)) => None,
    }
}

impl Slots {
    /// Allocates the builder's first registers, which then hold the root.
    pub fn new(space: &Space, builder: &mut Builder) -> Option<Self> {
        let (contract, root, mut slots) = (space.contract, &space.root, Self::default());
        for (id, place) in (0..).map(PlaceId).zip(&contract.places) {
            let (step, keys) = (step_of(&place.ty), key_count(contract, place.key)?);
            let cells =
                || (0..keys).map(|key| root.cell(id, place.key.map(|_| Value::Variant(key)).as_ref()));
            let mut column = |is_kept: bool, values: &mut dyn Iterator<Item = Option<i64>>| {
                Some(if is_kept { Some(builder.allocate(values.collect::<Option<Vec<_>>>()?)) } else { None })
            };
            let mut values = cells().map(|cell| match &cell.value {
                Value::Number(number) => in_steps(number, &step),
                Value::Variant(position) => (*position).try_into().ok(),
                other => Some((*other == Value::Bool(true)).into()),
            });
            slots.places.push([
                column(space.keeps_value[id.0], &mut values)?,
                column(place.inflow_is_read, &mut cells().map(|cell| in_steps(&cell.inflow, &step)))?,
                column(place.outflow_is_read, &mut cells().map(|cell| in_steps(&cell.outflow, &step)))?,
            ]);
        }
        for (id, register) in (0..).map(RegisterId).zip(&contract.registers) {
            let keys = 0..key_count(contract, Some(register.members))?;
            slots
                .registers
                .push(builder.allocate(keys.map(|key| root.contains(id, &Value::Variant(key)).into())));
        }
        for (id, join) in (0..).map(JoinId).zip(&contract.joins) {
            slots.memories.push(
                builder.allocate((0..join.events.len()).map(|position| root.remembers(id, position).into())),
            );
        }
        slots.now = root.now().map(|now| builder.allocate([now]));
        builder.slots = builder.registers.len();
        Some(slots)
    }

    pub fn of_accounts(&self, contract: &Contract) -> Vec<std::ops::Range<usize>> {
        let accounts = (0..contract.places.len())
            .map(PlaceId)
            .filter(|id| matches!(contract[*id].kind, PlaceKind::Account));
        let slots = |column: Column| {
            self.first(column).map(|first| first as usize..(first + column.keys(contract)) as usize)
        };
        accounts.map(Column::Value).filter_map(slots).collect()
    }

    /// `None` if the state leaves it out.
    pub fn first(&self, column: Column) -> Option<Register> {
        match column {
            Column::Value(place) => self.places[place.0][0],
            Column::Inflow(place) => self.places[place.0][1],
            Column::Outflow(place) => self.places[place.0][2],
            Column::Members(register) => Some(self.registers[register.0]),
        }
    }
}

impl Column {
    pub fn keys(self, contract: &Contract) -> u32 {
        let domain = match self {
            Self::Value(place) | Self::Inflow(place) | Self::Outflow(place) => contract[place].key,
            Self::Members(register) => Some(contract[register].members),
        };
        key_count(contract, domain).unwrap_or(0) as u32
    }
}
