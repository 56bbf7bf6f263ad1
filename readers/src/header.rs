//! Whether a log is a sheet, and where its header is.

use std::io::Read;

use foldhash::HashSet;
use proof_manifest_dsl::contract::Contract;
use proof_manifest_seal::limits::TITLE_LINES;

use crate::error::{LogFault, Unreadable};
use crate::lines::Lines;
use crate::names::folded;
use crate::records::{CsvRecord, DELIMITERS};

pub struct Header {
    pub record: CsvRecord,
    pub delimiter: char,
}

/// Reads up to the end of the first row that has the cells `event` and `by`, under whichever delimiter gives them.
/// A log in JSON Lines has none, and is left unread.
pub fn find(contract: &Contract, lines: &mut Lines<impl Read>) -> Result<Option<Header>, LogFault> {
    let (mut titles, mut record) = (Vec::<(u64, String)>::new(), CsvRecord::default());
    while titles.len() <= TITLE_LINES {
        lines.mark();
        let line = lines.next_filled()?.map(|(number, text)| (number, text.to_owned()));
        if titles.is_empty() && line.as_ref().is_none_or(|(_, text)| starts_like_json(text)) {
            lines.rewind();
            lines.unmark();
            return Ok(None);
        }
        let Some(line) = line else { break };
        for delimiter in DELIMITERS {
            lines.rewind();
            let has = |record: &CsvRecord, wanted| record.cells().any(|cell| folded(cell) == wanted);
            match record.read(lines, delimiter) {
                Ok(_) if has(&record, "event") && has(&record, "by") => {
                    lines.unmark();
                    let header = Header { record, delimiter };
                    return refuse_lost_rows(contract, &titles, &header).map(|()| Some(header));
                }
                Err(fault) if fault.is_limit() || (has(&record, "event") && has(&record, "by")) => {
                    return Err(fault);
                }
                _ => {}
            }
        }
        lines.rewind();
        lines.next_filled()?;
        titles.push(line);
    }
    let (number, first) = titles.first().map_or((1, ""), |(number, text)| (*number, text.trim_start()));
    let cause = if first.starts_with('{') { Unreadable::AlmostJson } else { Unreadable::NoHeader };
    Err(LogFault::at(number, cause))
}

/// A title may start with a bracket too.
fn starts_like_json(line: &str) -> bool {
    let mut marks = line.chars().filter(|each| !each.is_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some('{'), None | Some('"' | '}')) | (Some('['), None | Some('{' | '[' | ']' | '"'))
    )
}

fn refuse_lost_rows(contract: &Contract, titles: &[(u64, String)], header: &Header) -> Result<(), LogFault> {
    let data = DataRows::new(contract, header);
    data.refuse_inside(&header.record).map_err(|cause| LogFault::at(header.record.number, cause))?;
    let Some((number, _)) = titles.iter().find(|(_, text)| data.include(text)) else { return Ok(()) };
    let cause = Unreadable::AboveHeader { header: header.record.number };
    Err(LogFault::at(*number, cause))
}

/// Knows a row of the log where none should be: among the titles, or inside a quote.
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
            delimiter: header.delimiter,
            columns: ["event", "by", "date"]
                .map(|name| header.record.cells().position(|cell| folded(cell) == name)),
        }
    }

    /// A later stray quote closes an open one, and the rows between them would be a remark.
    pub fn refuse_inside(&self, record: &CsvRecord) -> Result<(), Unreadable> {
        let is_json = |line: &str| line.contains("\":");
        if record.further_lines().any(|line| !is_json(line) && self.include(line)) {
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
