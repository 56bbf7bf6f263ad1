//! Logs of events: JSON Lines, and CSV as spreadsheets save it.

mod error;
mod sheet;
mod typed;

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::show;
use proof_manifest_dsl::trace::Line;

use proof_manifest_dsl::interpret::State;
use proof_manifest_seal::limits::LOG_LINE_BYTES;
use proof_manifest_seal::line::JsonReader;

pub use error::LogFault;

type Result<T, E = LogFault> = std::result::Result<T, E>;

/// One line of a log.
#[derive(Clone, Debug)]
pub struct Entry {
    /// As an editor shows it.
    pub number: u64,
    pub line: Line,
    /// Whether the log says that the contract refuses it.
    pub expects_refusal: bool,
}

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
}

/// The mark before a number's decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecimalMark {
    /// `1,234.5`.
    Point,
    /// `1.234,5`.
    Comma,
}

/// The order of a date's parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DateOrder {
    /// `31/01/2027`.
    DayMonthYear,
    /// `01/31/2027`.
    MonthDayYear,
    /// `27/01/31`.
    YearMonthDay,
}

/// Hands over each line as it is read. `start` is the state that the log runs from.
pub fn read<E: From<LogFault>>(
    contract: &Contract,
    _start: &State,
    log: impl Read,
    format: &LogFormat,
    mut each: impl FnMut(Entry) -> Result<(), E>,
) -> Result<(), E> {
    let encoding = format.encoding.as_ref().map(|label| {
        let unknown = || LogFault::at(0, format!("`{label}` is no encoding; try windows-1252 or utf-16le"));
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(unknown)
    });
    let decoded = DecodeReaderBytesBuilder::new()
        .encoding(encoding.transpose()?)
        .utf8_passthru(true)
        .strip_bom(true)
        .bom_override(true)
        .build(log);
    let plain = PlainLineEnds { inner: decoded, after_return: false, line_length: 0 };
    let mut lines = Lines { input: BufReader::with_capacity(1 << 16, plain), text: String::new(), number: 0 };
    if !lines.advance()? {
        return Ok(());
    }
    if !lines.text.trim_start().starts_with(['{', '[']) {
        return sheet::read(contract, lines, format, each);
    }
    let reader = JsonReader::new(contract);
    loop {
        let (line, remarks) =
            reader.line_with_remarks(&lines.text).map_err(|cause| malformed(lines.number, cause))?;
        each(Entry { number: lines.number, line, expects_refusal: remarks.expects_refusal })?;
        if !lines.advance()? {
            return Ok(());
        }
    }
}

fn malformed(line: u64, cause: impl std::fmt::Display) -> LogFault {
    LogFault::at(line, cause)
}

const NOT_UTF8: &str = "it is not UTF-8 text; name its encoding, as in --encoding windows-1252";

fn unreadable(line: u64, error: &io::Error) -> LogFault {
    match error.kind() {
        io::ErrorKind::InvalidData => malformed(line, NOT_UTF8),
        io::ErrorKind::FileTooLarge => {
            LogFault::limit(line, format!("is past the limit of {} bytes", show::count(LOG_LINE_BYTES)))
        }
        _ => malformed(line, error),
    }
}

struct Lines<R> {
    input: R,
    text: String,
    number: u64,
}

impl<R: BufRead> Lines<R> {
    /// Moves to the next line that is not blank, if there is one.
    fn advance(&mut self) -> Result<bool> {
        loop {
            self.text.clear();
            self.number += 1;
            match self.input.read_line(&mut self.text) {
                Ok(0) => return Ok(false),
                Ok(_) if self.text.trim_start().is_empty() => {}
                Ok(_) => return Ok(true),
                Err(error) => return Err(unreadable(self.number, &error)),
            }
        }
    }
}

/// Turns CRLF and CR into LF, and fails in a line that is too long.
struct PlainLineEnds<R> {
    inner: R,
    after_return: bool,
    line_length: usize,
}

impl<R: Read> Read for PlainLineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.inner.read(buffer)?;
            let mut kept = read;
            if self.after_return || buffer[..read].contains(&b'\r') {
                kept = 0;
                for position in 0..read {
                    let byte = buffer[position];
                    if !(self.after_return && byte == b'\n') {
                        buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                        kept += 1;
                    }
                    self.after_return = byte == b'\r';
                }
            }
            let mut lines = buffer[..kept].split(|byte| *byte == b'\n');
            self.line_length += lines.next().map_or(0, <[u8]>::len);
            if self.line_length > LOG_LINE_BYTES {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            self.line_length = lines.next_back().map_or(self.line_length, <[u8]>::len);
            if kept > 0 || read == 0 {
                return Ok(kept);
            }
        }
    }
}
