//! Knows a row of the log where none should be: among the titles, or inside a quote.

use foldhash::HashSet;
use proof_manifest_dsl::contract::Contract;

use crate::csv::DELIMITERS;
use crate::error::{LogFault, Unreadable};
use crate::header::{Header, starts_like_json};
use crate::names::folded;
use crate::row::Row;

pub struct DataRows {
    events: HashSet<String>,
    parties: HashSet<String>,
    delimiter: char,
    /// The positions of `event`, `by` and `date`.
    columns: [Option<usize>; 3],
}

impl DataRows {
    pub fn new(contract: &Contract, header: &Header) -> Self {
        Self {
            events: contract.events.iter().map(|event| folded(&event.heading.name)).collect(),
            parties: contract.parties.iter().map(|party| folded(&party.heading.name)).collect(),
            delimiter: header.delimiter.unwrap_or('\t'),
            columns: ["event", "by", "date"]
                .map(|name| header.row.texts().position(|cell| folded(cell) == name)),
        }
    }

    pub fn refuse_above(&self, titles: &[(u64, String)], header: &Row) -> Result<(), LogFault> {
        self.refuse_inside(header).map_err(|cause| LogFault::at(header.number, cause))?;
        let Some((number, _)) = titles.iter().find(|(_, text)| self.include(text)) else { return Ok(()) };
        Err(LogFault::at(*number, Unreadable::AboveHeader { header: header.number }))
    }

    /// A later stray quote closes an open one, and the rows between them would be a remark.
    pub fn refuse_inside(&self, row: &Row) -> Result<(), Unreadable> {
        let is_json = |line: &str| line.contains("\":");
        if row.further_lines().any(|line| !is_json(line) && self.include(line)) {
            return Err(Unreadable::RowsInACell);
        }
        Ok(())
    }

    /// A row names an event and a party. With a slip in one of them, the other and a date stand in their columns.
    fn include(&self, line: &str) -> bool {
        let bare = |cell: &str| folded(&cell.replace('"', ""));
        let names_one_of =
            |names: &HashSet<String>| line.split(DELIMITERS).any(|cell| names.contains(&bare(cell)));
        let [event, sender, date] =
            self.columns.map(|column| line.split(self.delimiter).nth(column?).map(bare));
        let is_dated = date.is_some_and(|date| date.starts_with(|first: char| first.is_ascii_digit()));
        let is_in_its_column = event.is_some_and(|name| self.events.contains(&name))
            || sender.is_some_and(|name| self.parties.contains(&name));
        (names_one_of(&self.events) && names_one_of(&self.parties))
            || (is_dated && is_in_its_column)
            || (starts_like_json(line) && line.contains("\"event\""))
    }
}
