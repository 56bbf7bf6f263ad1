//! What settles a log that could be read in two ways.

/// What settles the parts of a log that could be read in two ways. The default guesses nothing.
#[derive(Clone, Debug, Default)]
pub struct LogFormat {
    /// A label such as `windows-1252`. Without it the log is UTF-8, or what its BOM says.
    pub encoding: Option<String>,
    /// What `1,234` means in CSV.
    pub decimal: Option<DecimalMark>,
    /// What `03/04/2027` means in CSV.
    pub dates: Option<DateOrder>,
    /// The headers of CSV columns that are no part of the log, such as remarks.
    pub ignored_columns: Vec<String>,
}

/// The mark before a number's decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1,234.5`.
    Point,
    /// `1.234,5`.
    Comma,
}

/// The order of a date's parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// `31/01/2027`.
    DayMonthYear,
    /// `01/31/2027`.
    MonthDayYear,
    /// `27/01/31`.
    YearMonthDay,
}
