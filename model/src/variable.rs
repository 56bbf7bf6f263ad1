//! What each variable of a model stands for.

use std::collections::BTreeMap;

use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_kernel::{Int, Monomial, Var};

use crate::definition::Definition;
use crate::interval::Interval;
use proof_manifest_dsl::contract::{JoinId, KindId, PlaceId, RegisterId, TimerId, Type};

#[derive(Clone, Debug)]
pub struct Variable {
    pub origin: Origin,
    /// The range that its type declares. A defined variable has none.
    pub range: Interval,
    pub(crate) depends: Dependence,
}

#[derive(Clone, Debug)]
pub enum Origin {
    Stored(StatePart),
    Defined(Definition),
    /// A parameter, a field of a list's element, a list's length, the sender or the date.
    Input {
        name: String,
        ty: Type,
    },
    /// Which id an input is. The ids that the model follows are 0, 1, …
    Identity {
        name: String,
    },
    /// An entry of a received id, shaped `like` that of the fixed id.
    ReceivedEntry {
        like: Var,
        identity: Var,
    },
    /// The value of a variable at the head of a loop.
    Carried(Var),
    /// The sum of a monomial over a list's elements, or over those that a loop has yet to visit.
    ListSum {
        of: Monomial,
        list: String,
        unvisited: bool,
    },
}

/// A part of the contract's state. Numbers are in their own steps, and truth is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StatePart {
    Cell(Column, Key),
    /// The sum, over all ids of the kind, of what this variable would be less its first value.
    Total(Var, KindId),
    Remembers(JoinId, usize),
    Now,
    /// How many turns a timer with fixed dates has had.
    Turns(TimerId),
    /// How many of the timers have had their turn today.
    TurnsToday,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Column {
    Value(PlaceId),
    Inflow(PlaceId),
    Outflow(PlaceId),
    Member(RegisterId),
    /// Whether an id is due today on this timer, and has yet to have its turn. It has no total.
    Waiting(TimerId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    None,
    Variant(usize),
    /// One of the ids that the model follows. The first is the fixed id, and certificates know no other.
    Id(KindId, usize),
}

/// What a value changes with, as a set of bits: the fixed id, and the sample element of each list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dependence(u128);

impl Dependence {
    pub const NONE: Self = Self(0);
    pub const FIXED_ID: Self = Self(1);

    /// The bit after this one, if there is room.
    pub fn next(self) -> Option<Self> {
        self.0.checked_mul(2).map(Self)
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn touches(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// The state variables that depend on which id is the fixed one, each with that id's kind.
pub(crate) fn kinds_of_entries(state: &[Variable]) -> BTreeMap<Var, KindId> {
    let mut kinds = BTreeMap::new();
    for (position, variable) in state.iter().enumerate() {
        let kind = match &variable.origin {
            Origin::Stored(StatePart::Cell(_, Key::Id(kind, 0))) => Some(*kind),
            Origin::Defined(definition) => definition.variables().find_map(|read| kinds.get(&read).copied()),
            _ => None,
        };
        kinds.extend(kind.map(|kind| (Var(position), kind)));
    }
    kinds
}

/// `None` if the value is no whole number of the type's steps.
pub fn in_steps(value: &Value, ty: &Type) -> Option<Int> {
    match (value, ty) {
        (Value::Number(number), Type::Number(numeric)) => {
            Some(number / &numeric.step).filter(Number::is_int).map(|steps| steps.floor())
        }
        (Value::Bool(truth), _) => Some((*truth).into()),
        (Value::Variant(position), _) => Some((*position).into()),
        _ => None,
    }
}
