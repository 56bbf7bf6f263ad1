//! What the reader says of a log, where the log itself leaves it open.

use std::collections::BTreeSet;

use crate::mapping::file::Mapping;
use crate::marks::{DateOrder, DecimalMark};

/// What settles the parts of a log that could be read in two ways. The default guesses nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LogFormat {
    /// A label such as `windows-1252`. Without it the log is UTF-8, or what its BOM says.
    pub encoding: Option<String>,
    /// What `1,234` means in CSV.
    pub decimal: Option<DecimalMark>,
    /// What `03/04/2027` means in CSV.
    pub dates: Option<DateOrder>,
    /// The headers of CSV columns that are no part of the log, such as remarks.
    pub ignored_columns: Vec<String>,
    /// The zone in which a day begins, for the times in CSV that state a zone: `UTC`, `+01:00` or `Europe/Paris`.
    /// `as-written` takes the day of each as it stands.
    pub time_zone: Option<String>,
    /// The numbers of the lines that the contract is expected to refuse, beside those that say so themselves.
    pub refused_lines: BTreeSet<u64>,
    /// For files in other columns, and for e-invoices. What the other fields leave open, it may settle.
    pub mapping: Option<Mapping>,
    /// The sheet of a workbook that has several.
    pub sheet: Option<String>,
    /// A hash that the reader holds, which some line of a recorded log must have.
    pub last_hash: Option<String>,
    /// That a log under an amendment repeats no event that the opening holds, whatever its first lines and its keys.
    pub from_opening: bool,
}
