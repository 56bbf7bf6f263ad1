//! The ways in which a number or a date may be spelt.

use serde::Deserialize;

/// The mark before a number's decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DecimalMark {
    /// `1,234.5`.
    Point,
    /// `1.234,5`.
    Comma,
}

/// The order of a date's parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum DateOrder {
    /// `31/01/2027`.
    #[serde(rename = "dmy")]
    DayMonthYear,
    /// `01/31/2027`.
    #[serde(rename = "mdy")]
    MonthDayYear,
    /// `27/01/31`.
    #[serde(rename = "ymd")]
    YearMonthDay,
}
