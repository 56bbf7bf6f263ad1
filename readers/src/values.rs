//! A cell as a value of the contract's.

use proof_manifest_dsl::contract::{Contract, EnumId, EventId, Measure, Numeric, Term, Type};
use proof_manifest_dsl::value::Value;
use proof_manifest_seal::error::Misread;
use proof_manifest_seal::limits::LOG_DIGITS;
use proof_manifest_seal::line::{self as json, JsonReader};
use proof_manifest_seal::spelling;

use crate::dates::{Dates, DayAndTime};
use crate::error::{LogFault, Unreadable};
use crate::format::LogFormat;
use crate::names::{meant, truth};
use crate::numbers::Numbers;
use crate::row::{Cell, Kind};

/// A spreadsheet keeps no more of a number.
pub const SPREADSHEET_DIGITS: usize = 15;

/// Reads the cells of one file.
pub struct Values<'c> {
    pub contract: &'c Contract,
    json: JsonReader<'c>,
    pub numbers: Numbers<'c>,
    dates: Dates,
}

impl<'c> Values<'c> {
    /// `term` covers all versions. A workbook has no `delimiter`.
    pub fn new(
        contract: &'c Contract,
        term: Option<Term>,
        format: &LogFormat,
        delimiter: Option<char>,
    ) -> Result<Self, LogFault> {
        let numbers = Numbers::new(contract, format.decimal, delimiter);
        Ok(Self { contract, json: JsonReader::new(contract), numbers, dates: Dates::new(term, format)? })
    }

    pub fn turn_to(&mut self, contract: &'c Contract) {
        (self.contract, self.json) = (contract, JsonReader::new(contract));
        self.numbers.turn_to(contract);
    }

    pub fn moment(&mut self, cell: Cell) -> Result<DayAndTime, Unreadable> {
        self.dates.moment(sound(cell)?)
    }

    /// That of a line, which only a contract with a term needs.
    pub fn moment_of_line(&mut self, cell: Cell) -> Result<Option<DayAndTime>, Unreadable> {
        match (self.contract.term, cell.is_empty()) {
            (Some(_), true) => Err(Misread::MissingDate.into()),
            (Some(_), false) => self.moment(cell).map(Some),
            (None, _) => Ok(self.moment(cell).ok()),
        }
    }

    pub fn event(&self, cell: Cell) -> Result<EventId, Unreadable> {
        let (name, names) = (sound(cell)?, self.contract.events.iter().map(|each| &*each.heading.name));
        Ok(self.json.event(name).or_else(|_| self.json.event(meant(name, names)))?)
    }

    pub fn party(&self, cell: Cell) -> Result<usize, Unreadable> {
        Ok(self
            .json
            .party(meant(sound(cell)?, self.contract[EnumId::PARTY].variants.iter().map(String::as_str)))?)
    }

    /// In the log format's own spelling. Without a type it is a count.
    pub fn plain_number(&mut self, cell: Cell, ty: Option<&Numeric>) -> Result<String, Unreadable> {
        let (text, measure) = (sound(cell)?, ty.map_or(Measure::Int, |ty| ty.measure));
        match cell.kind {
            Kind::Number { currency: Some(mark) } => {
                self.numbers.refuse_another_currency(mark, measure).map(|()| text.into())
            }
            Kind::Number { currency: None } => Ok(text.into()),
            Kind::Percentage if measure == Measure::Percent => Ok(text.into()),
            Kind::Percentage => Err(Unreadable::NoNumber(format!("{text}%"))),
            _ => self.numbers.plain(text, ty),
        }
    }

    pub fn value(&mut self, cell: Cell, ty: &Type) -> Result<Value, Unreadable> {
        let (contract, text) = (self.contract, sound(cell)?);
        let plain = match ty {
            Type::Record(_) | Type::List { .. } => return Ok(self.json.value(json::parse(text)?, ty)?),
            Type::Number(numeric) if numeric.measure == Measure::Date => {
                return Ok(Value::Number(self.moment(cell)?.day.into()));
            }
            Type::Number(numeric) => self.plain_number(cell, Some(numeric))?,
            Type::Bool => truth(text).map_or(text.into(), |truth| truth.to_string()),
            Type::Enum(id) => meant(text, contract[*id].variants.iter().map(String::as_str)).into(),
            Type::Id(_) => name_in(cell)?.into(),
        };
        Ok(spelling::value(contract, &plain, ty, LOG_DIGITS)?)
    }
}

/// Its text, unless the spreadsheet has no value for it.
pub fn sound(cell: Cell<'_>) -> Result<&str, Unreadable> {
    match cell.kind {
        Kind::Error => Err(Unreadable::ErrorInCell(cell.text.into())),
        Kind::Uncomputed => Err(Unreadable::Uncomputed(cell.text.into())),
        _ => Ok(cell.text),
    }
}

/// The text of an id or a key, unless the spreadsheet has taken that for something else.
pub fn name_in(cell: Cell<'_>) -> Result<&str, Unreadable> {
    match cell.kind {
        Kind::Number { .. } if cell.text.len() > SPREADSHEET_DIGITS => {
            Err(Unreadable::RoundedId(cell.text.into()))
        }
        Kind::Date | Kind::Percentage => Err(Unreadable::ConvertedId(cell.text.into())),
        _ => sound(cell),
    }
}
