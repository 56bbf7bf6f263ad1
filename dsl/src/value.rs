//! The values that a contract computes with.

use std::sync::Arc;

pub use crate::number::Number;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Bool(bool),
    Number(Number),
    /// A position in an enum's variants, or among the parties.
    Variant(usize),
    Id(Arc<str>),
    /// The fields in the order of their declaration.
    Record(Arc<[Value]>),
    /// Records.
    List(Arc<[Value]>),
}

/// No id in a log starts with it.
const ROW_MARK: char = '\0';

impl Value {
    /// An id that is known only as a row of an opening, counted from 1. Rows are ordered by number.
    pub fn row(number: u32) -> Self {
        Self::Id(format!("{ROW_MARK}{number:010}").into())
    }

    pub fn as_row(&self) -> Option<u32> {
        let Self::Id(id) = self else { return None };
        id.strip_prefix(ROW_MARK)?.parse().ok()
    }

    pub fn as_day(&self) -> Option<crate::calendar::Day> {
        if let Self::Number(number) = self { number.floor().try_into().ok() } else { None }
    }

    /// The id with this text, unless that could be taken for a row.
    pub fn id(text: &str) -> Option<Self> {
        (!text.starts_with(ROW_MARK)).then(|| Self::Id(text.into()))
    }
}
