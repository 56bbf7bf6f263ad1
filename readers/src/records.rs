//! CSV's cells, with quotes as RFC 4180 has them. The `csv` crate reads on past a damaged quote, which loses rows.

use std::io::Read;

use proof_manifest_seal::limits::LOG_LINE_BYTES;

use crate::error::{LogFault, Unreadable};
use crate::lines::Lines;

pub const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

/// One row, which a quoted cell may spread over several lines.
#[derive(Default)]
pub struct CsvRecord {
    /// Of its first line.
    pub number: u64,
    text: String,
    ends: Vec<usize>,
}

impl CsvRecord {
    /// Each cell, without its quotes and the spaces around it.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, end)| self.text[start..*end].trim())
    }

    /// The lines after its first.
    pub fn further_lines(&self) -> impl Iterator<Item = &str> {
        self.cells().flat_map(|cell| cell.split('\n').skip(1))
    }

    /// Becomes the next row that is not blank, if there is one.
    pub fn read(&mut self, lines: &mut Lines<impl Read>, delimiter: char) -> Result<bool, LogFault> {
        self.text.clear();
        self.ends.clear();
        let Some((number, first)) = lines.next_filled()? else { return Ok(false) };
        self.number = number;
        let mut is_open = self.add(first, delimiter, false).map_err(|cause| LogFault::at(number, cause))?;
        while is_open {
            if self.text.len() > LOG_LINE_BYTES {
                lines.give_up();
                return Err(LogFault::at(number, Unreadable::LongRow));
            }
            let (last, line) = lines.next()?.ok_or_else(|| LogFault::at(number, Unreadable::OpenQuote))?;
            self.text.push('\n');
            is_open = self.add(line, delimiter, true).map_err(|cause| {
                LogFault::at(number, Unreadable::OpenQuoteUpTo { last, cause: cause.into() })
            })?;
        }
        Ok(true)
    }

    /// Adds a line's cells. Returns whether it ends inside quotes.
    fn add(&mut self, mut rest: &str, delimiter: char, mut is_quoted: bool) -> Result<bool, Unreadable> {
        loop {
            if !is_quoted && let Some(inner) = rest.trim_start_matches(' ').strip_prefix('"') {
                (rest, is_quoted) = (inner, true);
            }
            if is_quoted {
                let Some((inner, after)) = rest.split_once('"') else {
                    self.text.push_str(rest);
                    return Ok(true);
                };
                self.text.push_str(inner);
                rest = after;
                if let Some(after) = rest.strip_prefix('"') {
                    self.text.push('"');
                    rest = after;
                    continue;
                }
            }
            let (bare, after) =
                rest.split_once(delimiter).map_or((rest, None), |(bare, after)| (bare, Some(after)));
            if is_quoted && !bare.trim().is_empty() {
                return Err(Unreadable::AfterQuote(bare.into()));
            }
            self.text.push_str(bare);
            self.ends.push(self.text.len());
            let Some(after) = after else { return Ok(false) };
            (rest, is_quoted) = (after, false);
        }
    }
}
