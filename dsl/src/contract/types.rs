//! The types of stored and passed values.

use super::position::{EnumId, KindId, RecordId, UnitId};
use super::position::{Heading, Span};
use crate::value::Number;

#[derive(Clone, Debug)]
pub struct Unit {
    pub heading: Heading,
    pub decimals: usize,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub heading: Heading,
    pub variants: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub heading: Heading,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub struct Alias {
    pub heading: Heading,
    pub ty: Type,
}

/// A parameter, or a record's field.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Bool,
    Number(Numeric),
    Enum(EnumId),
    Id(KindId),
    /// A parameter only. A record's fields are never records or lists.
    Record(RecordId),
    /// An event's parameter only. Without `max`, that is the profile's cap.
    List {
        record: RecordId,
        max: usize,
        has_max: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numeric {
    pub measure: Measure,
    /// Every value is a whole multiple of this, unless the type is `exact`.
    pub step: Number,
    /// The range's ends, both included. Those of an event's date parameter or field lie in the term.
    pub low: Option<Number>,
    pub high: Option<Number>,
    pub exact: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    Int,
    Percent,
    Days,
    Date,
    Unit(UnitId),
    /// So much of the unit for each whole day, or each whole of another unit.
    Price(UnitId, Per),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Per {
    Days,
    Unit(UnitId),
}
