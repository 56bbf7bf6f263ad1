//! A log as CSV: the columns `date`, `event`, `by`, `repeat` and `refused`, and one for each parameter.

use std::io::Read;

use proof_manifest_dsl::contract::{Contract, EnumId, EventId, Field, Measure, Type};
use proof_manifest_dsl::trace::{Call, Line};
use proof_manifest_dsl::value::Value;
use proof_manifest_seal::error::Misread;
use proof_manifest_seal::limits::LOG_DIGITS;
use proof_manifest_seal::line::{self as json, JsonReader};
use proof_manifest_seal::spelling;

use crate::dates::{Dates, DayAndTime};
use crate::error::{LogFault, Unreadable};
use crate::format::LogFormat;
use crate::header::{DataRows, Header};
use crate::lines::Lines;
use crate::names::{folded, meant, truth};
use crate::numbers::Numbers;
use crate::records::CsvRecord;

const OWN_COLUMNS: [&str; 5] = ["date", "event", "by", "repeat", "refused"];

/// A line as it is written, before it is held against the lines before it.
pub struct WrittenLine {
    pub number: u64,
    pub line: Line,
    pub expects_refusal: bool,
    /// Also where the contract has no term, if it can be read.
    pub moment: Option<DayAndTime>,
}

#[derive(PartialEq)]
enum Column {
    Own(&'static str),
    Parameter(String),
    Ignored,
    WithoutHeader,
}

pub struct Sheet<'c> {
    contract: &'c Contract,
    json: JsonReader<'c>,
    columns: Vec<Column>,
    delimiter: char,
    data_rows: DataRows,
    numbers: Numbers<'c>,
    dates: Dates,
}

/// A row's cells. Each is emptied as it is used.
struct Cells<'r>(Vec<&'r str>);

impl<'r> Cells<'r> {
    fn take(&mut self, columns: &[Column], is_wanted: impl Fn(&Column) -> bool) -> Option<&'r str> {
        let cell = self.0.get_mut(columns.iter().position(is_wanted)?)?;
        Some(std::mem::take(cell)).filter(|cell| !cell.is_empty())
    }

    fn take_own(&mut self, columns: &[Column], name: &'static str) -> Option<&'r str> {
        self.take(columns, |column| *column == Column::Own(name))
    }
}

impl<'c> Sheet<'c> {
    pub fn new(
        contract: &'c Contract,
        header: Header,
        dates: Dates,
        format: &LogFormat,
    ) -> Result<Self, LogFault> {
        let columns = columns(contract, &header.record, format)
            .map_err(|cause| LogFault::at(header.record.number, cause))?;
        Ok(Self {
            contract,
            json: JsonReader::new(contract),
            columns,
            delimiter: header.delimiter,
            data_rows: DataRows::new(contract, &header),
            numbers: Numbers::new(contract, format.decimal, header.delimiter),
            dates,
        })
    }

    pub fn next_row(&mut self, lines: &mut Lines<impl Read>) -> Result<Option<WrittenLine>, LogFault> {
        let mut record = CsvRecord::default();
        while record.read(lines, self.delimiter)? {
            if let Some(row) = self.row(&record).map_err(|cause| LogFault::at(record.number, cause))? {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// None if it says nothing.
    fn row(&mut self, record: &CsvRecord) -> Result<Option<WrittenLine>, Unreadable> {
        self.data_rows.refuse_inside(record)?;
        let mut cells = Cells(record.cells().collect());
        self.refuse_a_cut_number(&cells.0)?;
        for (cell, _) in
            cells.0.iter_mut().zip(&self.columns).filter(|(_, column)| **column == Column::Ignored)
        {
            *cell = "";
        }
        if cells.0.iter().all(|cell| cell.is_empty()) {
            return Ok(None);
        }
        let moment = match (self.contract.term, cells.take_own(&self.columns, "date")) {
            (None, date) => date.and_then(|date| self.dates.moment(date).ok()),
            (Some(_), None) => return Err(Misread::MissingDate.into()),
            (Some(_), Some(date)) => Some(self.dates.moment(date)?),
        };
        let expects_refusal = cells.take_own(&self.columns, "refused").map_or(Ok(false), |cell| {
            truth(cell).ok_or_else(|| Unreadable::from(Misread::NoTruth(cell.into())).in_field("refused"))
        })?;
        let call = match cells.take_own(&self.columns, "event") {
            Some(event) => Some(self.call(event, cells)?),
            None if self.first_unused(&cells).is_some() => {
                return Err(Misread::Missing("event".into()).into());
            }
            None => None,
        };
        let line = Line { date: self.contract.term.and(moment).map(|moment| moment.day), call };
        Ok(Some(WrittenLine { number: record.number, line, expects_refusal, moment }))
    }

    /// `1,250.00` without quotes is two cells, and the second may fall into a column that nothing reads.
    fn refuse_a_cut_number(&self, cells: &[&str]) -> Result<(), Unreadable> {
        let is_digit = |each: char| each.is_ascii_digit();
        let cut = self.columns.windows(2).zip(cells.windows(2)).find(|(columns, cells)| {
            matches!(columns, [Column::Parameter(_), Column::Ignored])
                && cells[0].ends_with(is_digit)
                && cells[1].starts_with(is_digit)
        });
        match cut.filter(|_| self.delimiter == ',' && cells.len() > self.columns.len()) {
            Some((_, cells)) => Err(Unreadable::CutNumber(cells.join(","))),
            None => Ok(()),
        }
    }

    fn call(&mut self, event: &str, mut cells: Cells) -> Result<Call, Unreadable> {
        let contract = self.contract;
        let event = self.json.event(event).or_else(|_| {
            self.json.event(meant(event, contract.events.iter().map(|each| &*each.heading.name)))
        })?;
        let sender = cells.take_own(&self.columns, "by").ok_or_else(|| Misread::Missing("by".into()))?;
        let sender =
            self.json.party(meant(sender, contract[EnumId::PARTY].variants.iter().map(String::as_str)))?;
        let repeat = cells.take_own(&self.columns, "repeat").map_or(Ok(1), |count| {
            json::repetitions(&self.numbers.plain(count, None)?).map_err(Unreadable::from)
        })?;
        let given: Vec<(&Field, Option<&str>)> = (contract[event].parameters.iter())
            .map(|field| {
                let is_own =
                    |column: &Column| matches!(column, Column::Parameter(name) if *name == field.name);
                (field, cells.take(&self.columns, is_own))
            })
            .collect();
        self.refuse_unused(&cells, event)?;
        let arguments = given.into_iter().map(|(field, cell)| {
            let (front, name) = (if OWN_COLUMNS.contains(&&*field.name) { "args." } else { "" }, &field.name);
            let cell = cell.ok_or_else(|| Misread::Missing(format!("{front}{name}")))?;
            self.value(cell, &field.ty).map_err(|cause| cause.in_field(format!("{front}{name}")))
        });
        Ok(Call { event, sender, arguments: arguments.collect::<Result<_, _>>()?, repeat })
    }

    fn refuse_unused(&mut self, cells: &Cells, event: EventId) -> Result<(), Unreadable> {
        let Some(position) = self.first_unused(cells) else { return Ok(()) };
        let (cell, event) = (cells.0[position].into(), self.contract[event].heading.name.clone());
        Err(match self.columns.get(position) {
            Some(Column::Parameter(name)) => Unreadable::UnusedColumn { event, column: name.clone(), cell },
            _ => Unreadable::WithoutHeader(cell),
        })
    }

    /// The first cell that is left and says something. A zero or an unticked box of another event does not.
    fn first_unused(&mut self, cells: &Cells) -> Option<usize> {
        (0..cells.0.len()).filter(|position| !cells.0[*position].is_empty()).find(|position| {
            let (cell, Some(Column::Parameter(name))) = (cells.0[*position], self.columns.get(*position))
            else {
                return true;
            };
            let says_nothing = self.numbers.is_zero(cell, None)
                || parameters(self.contract).filter(|field| field.name == *name).any(|field| {
                    match &field.ty {
                        Type::Number(numeric) => self.numbers.is_zero(cell, Some(numeric)),
                        Type::Bool => truth(cell) == Some(false),
                        _ => false,
                    }
                });
            !says_nothing
        })
    }

    fn value(&mut self, cell: &str, ty: &Type) -> Result<Value, Unreadable> {
        let contract = self.contract;
        let plain = match ty {
            Type::Record(_) | Type::List { .. } => return Ok(self.json.value(json::parse(cell)?, ty)?),
            Type::Number(numeric) if numeric.measure == Measure::Date => {
                return Ok(Value::Number(self.dates.moment(cell)?.day.into()));
            }
            Type::Number(numeric) => self.numbers.plain(cell, Some(numeric))?,
            Type::Bool => truth(cell).map_or(cell.into(), |truth| truth.to_string()),
            Type::Enum(id) => meant(cell, contract[*id].variants.iter().map(String::as_str)).into(),
            Type::Id(_) => cell.into(),
        };
        Ok(spelling::value(contract, &plain, ty, LOG_DIGITS)?)
    }
}

fn parameters(contract: &Contract) -> impl Iterator<Item = &Field> + Clone {
    contract.events.iter().flat_map(|event| &event.parameters)
}

fn columns(contract: &Contract, header: &CsvRecord, format: &LogFormat) -> Result<Vec<Column>, Unreadable> {
    let names = parameters(contract).map(|parameter| parameter.name.as_str());
    // Logs gave such a parameter this column before they could expect a refusal.
    let refused_is_a_parameter = names.clone().any(|name| folded(name) == "refused")
        && !header.cells().any(|cell| folded(cell) == "args.refused");
    let mut columns = Vec::new();
    for cell in header.cells() {
        let simple = folded(cell);
        let own = OWN_COLUMNS
            .into_iter()
            .find(|own| *own == simple && !(*own == "refused" && refused_is_a_parameter));
        let name =
            cell.split_once('.').filter(|(front, _)| folded(front) == "args").map_or(cell, |(_, name)| name);
        let column = match own {
            _ if format.ignored_columns.iter().any(|ignored| folded(ignored) == simple) => Column::Ignored,
            _ if simple.is_empty() => Column::WithoutHeader,
            Some(own) => Column::Own(own),
            None => Column::Parameter(meant(name, names.clone()).into()),
        };
        if matches!(column, Column::Own(_) | Column::Parameter(_)) && columns.contains(&column) {
            return Err(Unreadable::RepeatedColumn(cell.into()));
        }
        columns.push(column);
    }
    Ok(columns)
}
