//! A workbook's cells as they were typed, row by row.

use calamine::Data;
use jiff::civil::DateTime;
use proof_manifest_dsl::show;
use proof_manifest_dsl::value::Number;
use proof_manifest_seal::limits::{CELLS, LOG_DIGITS, UNPACKED_BYTES};
use proof_manifest_seal::spelling;

use crate::error::{Excess, Unreadable};
use crate::names::meant;
use crate::row::{Kind, Row};
use crate::values::SPREADSHEET_DIGITS;

/// The day number of 9999-12-31.
const LAST_DAY: f64 = 2_958_465.0;

/// What a cell's format says of its number.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Shown {
    #[default]
    Plain,
    Percentage,
    Currency(Box<str>),
    /// With zeros before it, up to this width.
    Padded(usize),
}

#[derive(Default)]
pub struct Grid {
    pub rows: Vec<Row>,
    cells: usize,
    bytes: usize,
}

impl Grid {
    /// Positions count from 0, and ascend.
    pub fn add(&mut self, at: (u32, u32), data: &Data, shown: &Shown) -> Result<(), Unreadable> {
        let (text, kind) = match data {
            Data::Empty => return Ok(()),
            Data::String(text) if text.trim().is_empty() => return Ok(()),
            Data::String(text) | Data::DurationIso(text) => (text.clone(), Kind::Typed),
            Data::Bool(truth) => (truth.to_string(), Kind::Typed),
            Data::Int(whole) => number(*whole as f64, shown),
            Data::Float(float) => number(*float, shown),
            Data::DateTimeIso(text) => (text.trim_end_matches("T00:00:00").into(), Kind::Date),
            Data::DateTime(moment) if moment.is_datetime() && (1.0..=LAST_DAY).contains(&moment.as_f64()) => {
                let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
                let [month, day, hour, minute, second] =
                    [month, day, hour, minute, second].map(u8::cast_signed);
                match DateTime::new(year.cast_signed(), month, day, hour, minute, second, 0) {
                    Ok(moment) => (moment.to_string().trim_end_matches("T00:00:00").into(), Kind::Date),
                    Err(_) => ("a date that does not exist".into(), Kind::Error),
                }
            }
            Data::DateTime(_) => ("a time without a date".into(), Kind::Error),
            Data::Error(error) => (error.to_string(), Kind::Error),
        };
        self.put(at, &text, kind)
    }

    pub fn add_uncomputed(&mut self, at: (u32, u32)) -> Result<(), Unreadable> {
        self.put(at, &address(at), Kind::Uncomputed)
    }

    fn put(&mut self, at: (u32, u32), text: &str, kind: Kind) -> Result<(), Unreadable> {
        let (number, column) = (u64::from(at.0) + 1, at.1 as usize);
        if self.rows.last().is_none_or(|last| last.number < number) {
            self.rows.push(Row::numbered(number));
        }
        let row = self.rows.last_mut().filter(|row| row.number == number && row.len() <= column);
        let row =
            row.ok_or_else(|| Unreadable::no_workbook(format!("the cell {} is out of order", address(at))))?;
        (self.cells, self.bytes) =
            (self.cells.saturating_add(column - row.len()).saturating_add(1), self.bytes + text.len());
        if self.cells > CELLS {
            return Err(Excess::Cells.into());
        }
        if self.bytes > UNPACKED_BYTES {
            return Err(Excess::Unpacked.into());
        }
        (row.len()..column).for_each(|_| row.push("", Kind::Typed));
        row.push(text, kind);
        Ok(())
    }
}

/// The decimal that a spreadsheet shows: what was typed, and for a formula its result without the noise of binary fractions.
fn number(float: f64, shown: &Shown) -> (String, Kind) {
    let Ok(exact) = spelling::decimal(&format!("{float:.*e}", SPREADSHEET_DIGITS - 1), LOG_DIGITS) else {
        return (float.to_string(), Kind::Error);
    };
    let text = show::decimal(&exact, 0);
    match shown {
        Shown::Percentage => (show::decimal(&(exact * Number::from(100)), 0), Kind::Percentage),
        Shown::Currency(mark) => (text, Kind::Number { currency: Some(mark.clone()) }),
        Shown::Padded(width) if !text.contains(['-', '.']) => {
            (format!("{text:0>width$}"), Kind::Number { currency: None })
        }
        _ => (text, Kind::Number { currency: None }),
    }
}

/// `C7`.
fn address((row, column): (u32, u32)) -> String {
    let places = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
    let letters = Vec::from_iter(places.map(|rest| char::from(b'A' + (rest % 26) as u8)));
    format!("{}{}", String::from_iter(letters.iter().rev()), u64::from(row) + 1)
}

/// The position of the sheet to read.
pub fn chosen(
    names: &[String],
    wanted: Option<&str>,
    mut is_filled: impl FnMut(usize) -> Result<bool, Unreadable>,
) -> Result<usize, Unreadable> {
    if let Some(wanted) = wanted {
        let name = meant(wanted, names.iter().map(String::as_str));
        let unknown = || Unreadable::UnknownSheet { wanted: wanted.into(), sheets: names.into() };
        return names.iter().position(|each| each == name).ok_or_else(unknown);
    }
    let mut filled = Vec::new();
    for position in 0..names.len() {
        filled.extend((names.len() == 1 || is_filled(position)?).then_some(position));
        if filled.len() > 1 {
            return Err(Unreadable::SeveralSheets(names.into()));
        }
    }
    filled.pop().or(names.first().map(|_| 0)).ok_or_else(|| Unreadable::no_workbook("it has no sheet"))
}
