//! CSV's cells, with quotes as RFC 4180 has them. The `csv` crate reads on past a damaged quote, which loses rows.

use proof_manifest_seal::limits::LOG_LINE_BYTES;

use crate::error::{LogFault, Unreadable};
use crate::lines::Lines;
use crate::row::Row;

pub const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

impl Row {
    /// Becomes the next row that is not blank, if there is one.
    pub fn read(&mut self, lines: &mut Lines, delimiter: char) -> Result<bool, LogFault> {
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

    /// The cells of one line, as far as they can be made out.
    pub fn of_line(number: u64, line: &str, delimiter: char) -> Self {
        let mut row = Self::numbered(number);
        let _ = row.add(line, delimiter, false);
        row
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
