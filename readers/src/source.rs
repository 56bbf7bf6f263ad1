//! One file of a log, in whichever form its first bytes show.

use std::io::{Cursor, Read};

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{Contract, Term};
use proof_manifest_seal::limits::DOCUMENT_BYTES;
use proof_manifest_seal::line::JsonReader;

use crate::csv::DELIMITERS;
use crate::dates::DayAndTime;
use crate::error::{Excess, LogFault, Unreadable};
use crate::format::LogFormat;
use crate::header::{self, Rows, Top};
use crate::invoice::Invoice;
use crate::json::JsonLog;
use crate::lines::Lines;
use crate::mapping::{MappedInvoice, MappedSheet, Mapping, proposal};
use crate::row::Row;
use crate::sheet::{self, Sheet};
use crate::values::Values;
use crate::workbook;
use crate::written::WrittenLine;

/// Enough for an XML declaration and the root's namespaces, after a licence in a comment.
const TELLING_BYTES: u64 = 8_192;

pub enum Source<'c, 'r> {
    Json(Box<JsonLog<'r>>),
    Sheet(Box<Sheet<'c, 'r>>),
    MappedSheet(Box<MappedSheet<'c, 'r>>),
    Invoice(Box<MappedInvoice<'c>>),
}

/// What every file of a log is read with.
pub struct Setting<'c> {
    pub contract: &'c Contract,
    /// It covers the terms of all versions.
    pub term: Option<Term>,
    /// With what the mapping adds.
    pub format: LogFormat,
    pub mapping: Option<&'c Mapping>,
}

impl<'c> Setting<'c> {
    /// Also says whether the file is text, and not packed or XML.
    pub fn open<'r>(&self, mut file: Box<dyn Read + 'r>) -> Result<(Source<'c, 'r>, bool), LogFault> {
        let mut bytes = Vec::new();
        let mut read = |bytes: &mut Vec<u8>, most| {
            file.by_ref()
                .take(most)
                .read_to_end(bytes)
                .map_err(|error| LogFault::at(0, Unreadable::Input(error.to_string())))
        };
        read(&mut bytes, TELLING_BYTES)?;
        let is_zip = match &bytes[..] {
            [b'P', b'K', 3, 4, ..] => true,
            [0xd0, 0xcf, 0x11, 0xe0, ..] => return Err(LogFault::at(0, Unreadable::OldOrLockedWorkbook)),
            [b'%', b'P', b'D', b'F', b'-', ..] => return Err(LogFault::at(0, Unreadable::Pdf)),
            start if is_xml(start) => false,
            _ => return Ok((self.text(Box::new(Cursor::new(bytes).chain(file)))?, true)),
        };
        read(&mut bytes, DOCUMENT_BYTES as u64)?;
        if bytes.len() > DOCUMENT_BYTES {
            return Err(LogFault::at(0, Excess::Document));
        }
        if is_zip {
            let mut rows = workbook::rows(&bytes, self.format.sheet.as_deref())?.into_iter();
            let top = header::of_workbook(&mut rows, |row| self.is_header(row));
            return Ok((self.sheet(top, |_| Rows::Workbook(rows), &['\t'])?, false));
        }
        let invoice = Invoice::parse(&bytes)?;
        let needs_one = || {
            LogFault::at(0, Unreadable::UnmappedInvoice { proposal: proposal::for_invoices(self.contract) })
        };
        let mapping = self.mapping.filter(|mapping| mapping.reads_invoices()).ok_or_else(needs_one)?;
        Ok((Source::Invoice(MappedInvoice::new(invoice, mapping, self.values(None)?)?.into()), false))
    }

    fn text<'r>(&self, file: Box<dyn Read + 'r>) -> Result<Source<'c, 'r>, LogFault> {
        let mut lines = Lines::new(file, &self.format)?;
        // A wrong zone is an error for every form of log.
        self.values(None)?;
        match header::of_text(&mut lines, |row| self.is_header(row))? {
            None => Ok(Source::Json(JsonLog::new(lines, self.format.last_hash.clone()).into())),
            Some(top) => self.sheet(top, |delimiter| Rows::Csv(lines, delimiter), &DELIMITERS),
        }
    }

    fn is_header(&self, row: &Row) -> bool {
        self.mapping.is_some_and(|mapping| mapping.is_header(row)) || sheet::is_header(row)
    }

    fn values(&self, delimiter: Option<char>) -> Result<Values<'c>, LogFault> {
        Values::new(self.contract, self.term, &self.format, delimiter)
    }

    fn sheet<'r>(
        &self,
        top: Top,
        rows: impl FnOnce(char) -> Rows<'r>,
        delimiters: &[char],
    ) -> Result<Source<'c, 'r>, LogFault> {
        let Top { titles, header: Some(header) } = top else {
            return Err(self.without_header(&top.titles, delimiters));
        };
        let (rows, values) = (rows(header.delimiter.unwrap_or_default()), self.values(header.delimiter)?);
        Ok(match self.mapping.filter(|mapping| mapping.is_header(&header.row)) {
            Some(mapping) => {
                Source::MappedSheet(MappedSheet::new(&titles, header, rows, values, mapping)?.into())
            }
            None => {
                Source::Sheet(Sheet::new(&titles, header, rows, values, &self.format.ignored_columns)?.into())
            }
        })
    }

    fn without_header(&self, titles: &[(u64, String)], delimiters: &[char]) -> LogFault {
        let (number, first) = titles.first().map_or((1, ""), |(number, text)| (*number, text.trim_start()));
        let lines_with =
            |delimiter: &&char| titles.iter().filter(|(_, text)| text.contains(**delimiter)).count();
        let delimiter = delimiters.iter().max_by_key(lines_with).copied().unwrap_or_default();
        let rows = Vec::from_iter(titles.iter().map(|(number, text)| Row::of_line(*number, text, delimiter)));
        match self.mapping.and_then(|mapping| mapping.lacking(&rows)) {
            _ if first.starts_with('{') => LogFault::at(number, Unreadable::AlmostJson),
            Some(columns) if !columns.is_empty() => LogFault::at(0, Unreadable::NoColumn(columns)),
            _ => LogFault::at(
                number,
                Unreadable::NoHeader { proposal: proposal::for_sheet(self.contract, &rows) },
            ),
        }
    }
}

/// The title of a sheet may start with `<` too.
fn is_xml(start: &[u8]) -> bool {
    let (text, ..) = encoding_rs::UTF_8.decode(start);
    let text = text.trim_start();
    text.starts_with('<')
        && (text.starts_with("<?xml")
            || text.starts_with("<!DOCTYPE")
            || text.contains(" xmlns")
            || text.contains("\nxmlns")
            || text.contains("\txmlns"))
}

impl<'c> Source<'c, '_> {
    pub fn turn_to(&mut self, contract: &'c Contract) -> Result<(), LogFault> {
        match self {
            Self::Json(_) => {}
            Self::Sheet(sheet) => sheet.turn_to(contract)?,
            Self::MappedSheet(sheet) => sheet.turn_to(contract),
            Self::Invoice(invoice) => invoice.turn_to(contract),
        }
        Ok(())
    }

    /// Reads up to its next line, and says whether there is one.
    pub fn fill(&mut self) -> Result<bool, LogFault> {
        match self {
            Self::Json(log) => log.fill(),
            Self::Sheet(sheet) => sheet.fill(),
            Self::MappedSheet(sheet) => sheet.fill(),
            Self::Invoice(invoice) => Ok(invoice.is_left()),
        }
    }

    /// That of the line which [`Self::fill`] has read, if it can be made out.
    pub fn next_moment(&mut self) -> Option<DayAndTime> {
        match self {
            Self::Json(log) => log.next_moment(),
            Self::Sheet(sheet) => sheet.next_moment(),
            Self::MappedSheet(sheet) => sheet.next_moment(),
            Self::Invoice(invoice) => invoice.next_moment(),
        }
    }

    /// A line of JSON without a date has that of `today`.
    pub fn take(&mut self, json: &JsonReader, today: Option<Day>) -> Result<Option<WrittenLine>, LogFault> {
        match self {
            Self::Json(log) => log.take(json, today),
            Self::Sheet(sheet) => sheet.take(),
            Self::MappedSheet(sheet) => sheet.take(),
            Self::Invoice(invoice) => invoice.take(),
        }
    }
}
