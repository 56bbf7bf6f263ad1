//! Turns a log into events: JSON Lines, and CSV as spreadsheets save it. `docs/logs.md` has the rules.
//!
//! **Trusted for an opening**, and for no proof. It must never know what an event does, or touch a file.
//!
//! A log is read right or not at all: what could mean two things is a [`LogFault`], never a guess. Each form of log
//! is a variant of `LogKind`, which gives lines as they are written; [`read`] then holds them against each other.

mod currency;
mod dates;
mod error;
mod format;
mod header;
mod ids;
mod lines;
mod names;
mod numbers;
mod order;
mod records;
mod sheet;

use std::collections::BTreeSet;
use std::io::Read;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::trace::LogEntry;
use proof_manifest_seal::line::JsonReader;
use proof_manifest_seal::spelling;

use dates::{Dates, DayAndTime};
pub use error::{LogFault, Unreadable};
pub use format::{DateOrder, DecimalMark, LogFormat};
use ids::IdSpellings;
use lines::Lines;
use order::Order;
use sheet::{Sheet, WrittenLine};

/// Hands over each line as it is read. `start` is the state that the log runs from, whose ids it may name again.
///
/// Some faults show only at the end, so nothing that was handed over counts unless the result is `Ok`.
pub fn read<E: From<LogFault>>(
    contract: &Contract,
    start: &State,
    log: impl Read,
    format: &LogFormat,
    mut each: impl FnMut(LogEntry) -> Result<(), E>,
) -> Result<(), E> {
    let mut reader = Reader::new(contract, start, log, format)?;
    while let Some(entry) = reader.next_entry()? {
        each(entry)?;
    }
    Ok(reader.order.judge()?)
}

/// Every fault of a log, by line. It goes on after a bad line, unless that leaves the rest without a meaning.
///
/// The release of format 1 counted each spelling of an id by itself, so a second spelling is listed too.
pub fn faults(contract: &Contract, start: &State, log: impl Read, format: &LogFormat) -> Vec<LogFault> {
    let mut reader = match Reader::new(contract, start, log, format) {
        Ok(reader) => reader,
        Err(fault) => return vec![fault],
    };
    reader.ids.refuse_second_spellings();
    let results = std::iter::from_fn(|| reader.next_entry().transpose());
    let mut faults: Vec<LogFault> = results.filter_map(Result::err).collect();
    faults.extend(reader.order.judge().err());
    faults.sort_by_key(|fault| fault.line);
    faults
}

struct Reader<'c, R> {
    lines: Lines<R>,
    form: LogKind<'c>,
    ids: IdSpellings<'c>,
    order: Order,
    refused_lines: BTreeSet<u64>,
}

enum LogKind<'c> {
    Json(JsonReader<'c>),
    Sheet(Box<Sheet<'c>>),
}

impl<'c, R: Read> Reader<'c, R> {
    fn new(contract: &'c Contract, start: &State, log: R, format: &LogFormat) -> Result<Self, LogFault> {
        let (mut lines, dates) = (Lines::new(log, format)?, Dates::new(contract.term, format)?);
        let form = match header::find(contract, &mut lines)? {
            Some(header) => LogKind::Sheet(Box::new(Sheet::new(contract, header, dates, format)?)),
            None => LogKind::Json(JsonReader::new(contract)),
        };
        Ok(Self {
            lines,
            form,
            ids: IdSpellings::new(contract, start),
            order: Order::new(contract.term),
            refused_lines: format.refused_lines.clone(),
        })
    }

    fn next_entry(&mut self) -> Result<Option<LogEntry>, LogFault> {
        let row = match &mut self.form {
            LogKind::Json(json) => next_json_row(json, &mut self.lines)?,
            LogKind::Sheet(sheet) => sheet.next_row(&mut self.lines)?,
        };
        let Some(WrittenLine { number, mut line, expects_refusal, moment }) = row else { return Ok(None) };
        let expects_refusal = expects_refusal || self.refused_lines.contains(&number);
        self.order.note(number, moment, expects_refusal);
        if let Some(call) = &mut line.call {
            self.ids.settle(call).map_err(|cause| LogFault::at(number, cause))?;
        }
        Ok(Some(LogEntry { number, line, expects_refusal }))
    }
}

fn next_json_row(json: &JsonReader, lines: &mut Lines<impl Read>) -> Result<Option<WrittenLine>, LogFault> {
    let Some((number, text)) = lines.next_filled()? else { return Ok(None) };
    let (line, remarks) = json.line_with_remarks(text).map_err(|cause| LogFault::at(number, cause))?;
    let day = line.date.or_else(|| spelling::iso_date(remarks.date?.trim_matches('"')).ok());
    let moment = day.map(|day| DayAndTime { day, time: None });
    Ok(Some(WrittenLine { number, line, expects_refusal: remarks.expects_refusal, moment }))
}
