//! A log as CSV: the columns `date`, `event`, `by` and `repeat`, and one for each parameter.

use std::io::{BufRead, Read};

use csv::{ReaderBuilder, StringRecord};
use proof_manifest_dsl::contract::{Contract, EnumId, Field, Measure, Type};
use proof_manifest_dsl::show;
use proof_manifest_dsl::trace::{Call, Line};
use proof_manifest_dsl::value::Value;
use proof_manifest_seal::limits::{LOG_DIGITS, LOG_LINE_BYTES, TITLE_LINES};

use super::format::{DateOrder, LogFormat};
use super::json::{self, JsonReader};
use super::lines::{Lines, NOT_UTF8, malformed, unreadable};
use super::spelling;
use super::typed::{self, Numbers};
use crate::error::{ErrorKind, Result};
use crate::text::{excerpt, nfc};

const OWN_COLUMNS: [&str; 4] = ["date", "event", "by", "repeat"];
/// A quoted cell can hold many lines. The margin is for what the reader buffers ahead.
const ROW_BYTES: u64 = LOG_LINE_BYTES as u64 + (1 << 16);

pub(super) fn read(
    contract: &Contract,
    mut lines: Lines<impl BufRead>,
    format: &LogFormat,
    mut each: impl FnMut(u64, Line) -> Result<()>,
) -> Result<()> {
    let (delimiter, headers) = find_header(&mut lines)?;
    let header_line = lines.number;
    let mut sheet =
        Sheet::new(contract, headers, format, delimiter).map_err(|cause| malformed(header_line, cause))?;
    // With a line end after every record, the reader always stands on the line after it.
    let mut reader = dialect(delimiter).from_reader(lines.input.chain(&b"\n"[..]).take(ROW_BYTES));
    let mut record = StringRecord::new();
    loop {
        let first_line = header_line + reader.position().line();
        reader.get_mut().set_limit(ROW_BYTES);
        let read = reader.read_record(&mut record);
        if reader.get_ref().limit() == 0 {
            let cause =
                format!("line {first_line} starts a row that is past the limit; is a quote left open?");
            return Err(ErrorKind::Limit.because(cause));
        }
        let last_line = header_line + reader.position().line() - 1;
        match read.as_ref().map_err(csv::Error::kind) {
            Ok(true) => {}
            Ok(false) => return Ok(()),
            Err(csv::ErrorKind::Io(error)) => return Err(unreadable(last_line + 1, error)),
            Err(_) => return Err(malformed(last_line, NOT_UTF8)),
        }
        let number = last_line - record.as_slice().matches('\n').count() as u64;
        let filled = sheet.filled(&record);
        if !filled.is_empty() {
            each(number, sheet.line(filled).map_err(|cause| malformed(number, cause))?)?;
        }
    }
}

fn dialect(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder
}

/// The header is the first line that has the cells `event` and `by`, under whichever delimiter gives them.
fn find_header(lines: &mut Lines<impl BufRead>) -> Result<(u8, Vec<String>)> {
    for _ in 0..=TITLE_LINES {
        for delimiter in *b",;\t|" {
            let Some(Ok(record)) =
                dialect(delimiter).from_reader(lines.text.as_bytes()).into_records().next()
            else {
                continue;
            };
            if ["event", "by"].iter().all(|wanted| record.iter().any(|cell| folded(cell) == *wanted)) {
                return Ok((delimiter, record.iter().map(|cell| trimmed(cell).to_owned()).collect()));
            }
        }
        if !lines.advance()? {
            break;
        }
    }
    Err(ErrorKind::Malformed.because(format!(
        "line 1: a log is JSON Lines, or CSV with the columns `event` and `by` in a header below at most {TITLE_LINES} other lines"
    )))
}

/// Without the spaces around it, and the quotes that a space after the delimiter keeps the reader from removing.
fn trimmed(cell: &str) -> &str {
    let inner = cell.trim();
    let unquoted = inner.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.filter(|_| cell.starts_with(' ')).unwrap_or(inner)
}

/// A name without its letter case, and without what stands between its words.
fn folded(name: &str) -> String {
    nfc(trimmed(name))
        .chars()
        .filter(|each| !each.is_whitespace() && !"_-".contains(*each))
        .flat_map(char::to_lowercase)
        .collect()
}

/// The name that `written` is, or else the only one that it looks like.
fn meant<'n>(written: &'n str, names: impl Iterator<Item = &'n str> + Clone) -> &'n str {
    if names.clone().any(|name| name == written) {
        return written;
    }
    let wanted = folded(written);
    let mut alike = names.filter(|name| folded(name) == wanted);
    alike.next().filter(|first| alike.all(|other| other == *first)).unwrap_or(written)
}

struct Sheet<'c> {
    contract: &'c Contract,
    json: JsonReader<'c>,
    /// Of each column: one of [`OWN_COLUMNS`], `args.` and a parameter's name, or nothing.
    columns: Vec<String>,
    ignored: Vec<usize>,
    numbers: Numbers,
    dates: Option<DateOrder>,
}

impl<'c> Sheet<'c> {
    fn new(
        contract: &'c Contract,
        headers: Vec<String>,
        format: &LogFormat,
        delimiter: u8,
    ) -> Result<Self, String> {
        let parameters = contract
            .events
            .iter()
            .flat_map(|event| &event.parameters)
            .map(|parameter| parameter.name.as_str());
        let (mut columns, mut ignored) = (Vec::<String>::new(), Vec::new());
        for header in &headers {
            if format.ignored_columns.iter().any(|name| folded(name) == folded(header)) {
                ignored.push(columns.len());
                columns.push(String::new());
                continue;
            }
            let name = header
                .split_once('.')
                .filter(|(front, _)| folded(front) == "args")
                .map_or(&**header, |(_, name)| name);
            let column = match folded(header) {
                own if own.is_empty() || OWN_COLUMNS.contains(&&*own) => own,
                _ => format!("args.{}", meant(name, parameters.clone())),
            };
            if !column.is_empty() && columns.contains(&column) {
                return Err(format!("two columns are called `{}`", excerpt(header)));
            }
            columns.push(column);
        }
        let numbers = Numbers::new(format.decimal, delimiter);
        Ok(Self { contract, json: JsonReader::new(contract), columns, ignored, numbers, dates: format.dates })
    }

    /// The cells that say something, each with its column.
    fn filled<'r>(&self, record: &'r StringRecord) -> Vec<(usize, &'r str)> {
        let cells = record.iter().map(trimmed).enumerate();
        cells.filter(|(column, cell)| !cell.is_empty() && !self.ignored.contains(column)).collect()
    }

    fn line(&mut self, mut filled: Vec<(usize, &str)>) -> Result<Line, String> {
        let contract = self.contract;
        let mut take = |columns: &[String], name: &str| {
            let position =
                filled.iter().position(|(column, _)| columns.get(*column).is_some_and(|own| own == name))?;
            Some(filled.remove(position).1)
        };
        let date = match (contract.term, take(&self.columns, "date")) {
            (None, _) => None,
            (Some(_), None) => return Err("`date` is missing, and the contract has a term".into()),
            (Some(_), Some(date)) => Some(typed::date(date, self.dates)?),
        };
        let Some(event) = take(&self.columns, "event") else {
            return if filled.is_empty() {
                Ok(Line { date, call: None })
            } else {
                Err("`event` is missing".into())
            };
        };
        let event = self.json.event(event).or_else(|_| {
            self.json.event(meant(event, contract.events.iter().map(|each| &*each.heading.name)))
        })?;
        let sender = take(&self.columns, "by").ok_or("`by` is missing")?;
        let sender =
            self.json.party(meant(sender, contract[EnumId::PARTY].variants.iter().map(String::as_str)))?;
        let repeat = take(&self.columns, "repeat")
            .map_or(Ok(1), |count| json::repetitions(&self.numbers.plain(count)?))?;
        let cells: Vec<(&Field, Option<&str>)> = contract[event]
            .parameters
            .iter()
            .map(|field| (field, take(&self.columns, &format!("args.{}", field.name))))
            .collect();
        if let Some((column, cell)) = filled.first() {
            let (cell, event) = (excerpt(cell), &contract[event].heading.name);
            return Err(match self.columns.get(*column).and_then(|name| name.strip_prefix("args.")) {
                Some(name) => {
                    format!(
                        "`{event}` has no field `{}`, but that column holds `{cell}`, which that event does not take",
                        excerpt(name)
                    )
                }
                None => format!(
                    "`{cell}` stands in a column without a header; a cell that holds the delimiter needs quotes"
                ),
            });
        }
        let arguments = cells.into_iter().map(|(field, cell)| {
            let column = if OWN_COLUMNS.contains(&&*field.name) {
                format!("args.{}", field.name)
            } else {
                field.name.clone()
            };
            let cell = cell.ok_or_else(|| format!("`{column}` is missing"))?;
            self.value(cell, &field.ty).map_err(|cause| format!("`{column}`: {cause}"))
        });
        Ok(Line {
            date,
            call: Some(Call { event, sender, arguments: arguments.collect::<Result<_, _>>()?, repeat }),
        })
    }

    fn value(&mut self, cell: &str, ty: &Type) -> Result<Value, String> {
        let contract = self.contract;
        let plain = match ty {
            Type::Record(_) | Type::List { .. } => return self.json.value(json::parse(cell)?, ty),
            Type::Number(numeric) if numeric.measure == Measure::Date => {
                return Ok(Value::Number(typed::date(cell, self.dates)?.into()));
            }
            Type::Number(numeric) => {
                let unit = if numeric.measure == Measure::Percent {
                    "%".into()
                } else {
                    show::measure(contract, numeric.measure)
                };
                self.numbers.plain(typed::without_unit(cell, &unit))?
            }
            Type::Bool => match &*folded(cell) {
                "true" | "yes" | "1" => "true".into(),
                "false" | "no" | "0" => "false".into(),
                _ => cell.into(),
            },
            Type::Enum(id) => meant(cell, contract[*id].variants.iter().map(String::as_str)).into(),
            Type::Id(_) => cell.into(),
        };
        spelling::value(contract, &plain, ty, LOG_DIGITS)
    }
}
