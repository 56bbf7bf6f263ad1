//! The values that a contract computes with.

use std::sync::Arc;

/// An exact number in whole units: 7.5 hours is 15/2, 10% is 1/10, and a date is its [`Day`] number.
///
/// [`Day`]: crate::calendar::Day
pub type Number = dashu_ratio::RBig;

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
