//! One event from the rows or the invoice that a rule has matched.

use std::collections::BTreeMap;

use proof_manifest_dsl::contract::{Field, Measure, Type};
use proof_manifest_dsl::trace::{Call, Line};
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_seal::error::Misread;
use proof_manifest_seal::limits::LOG_DIGITS;
use proof_manifest_seal::spelling;

use super::file::{Conditions, Mapping, Origin, Quality, Rule, Scale, Short, Sign, Test};
use super::fit::origin_of;
use crate::error::{LogFault, Unreadable};
use crate::numbers::MINUS_SIGNS;
use crate::row::{Cell, Kind};
use crate::values::{Values, name_in, sound};
use crate::written::WrittenLine;

/// Rows of a sheet, or a part of an invoice.
pub trait Record: Sized {
    /// What its format says that a percentage counts.
    const SCALE: Option<Scale> = None;

    fn line(&self) -> u64;
    /// Its text is empty if the cell is.
    fn cell(&self, column: &str) -> Result<(String, Kind), Unreadable>;
    /// What makes a list: its rows, or the items of the group `each`.
    fn items(&self, each: Option<&str>) -> Result<Vec<Self>, Unreadable>;
}

fn is_same(one: &str, other: &str) -> bool {
    let words = |text: &str| Vec::from_iter(text.split_whitespace().map(str::to_lowercase));
    words(&proof_manifest_dsl::text::nfc(one)) == words(&proof_manifest_dsl::text::nfc(other))
}

impl Mapping {
    pub(super) fn holds(&self, conditions: &Conditions, record: &impl Record) -> Result<bool, Unreadable> {
        for (column, test) in conditions {
            let (text, kind) = record.cell(column)?;
            let text = sound(Cell { text: &text, kind: &kind })?;
            let holds = match test {
                Short::Texts(texts) => texts.iter().any(|each| is_same(each, text)),
                Short::Long(Test { is, contains }) => {
                    is.is_none_or(|quality| self.has(quality, text))
                        && contains
                            .as_ref()
                            .is_none_or(|part| text.to_lowercase().contains(&part.to_lowercase()))
                }
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn has(&self, quality: Quality, text: &str) -> bool {
        let (size, sign) = self.without_sign(text);
        let is_nonzero = size.contains(|each: char| ('1'..='9').contains(&each));
        // `1 200,-` is a whole amount, and no debt.
        let has_minus = size
            .match_indices(|each| MINUS_SIGNS.contains(&each) || each == '(')
            .any(|(at, _)| !size[..at].ends_with([',', '.', ':']));
        let is_negative = has_minus != (sign == Sign::Minus);
        match quality {
            Quality::Empty => text.is_empty(),
            Quality::Filled => !text.is_empty(),
            Quality::Positive => is_nonzero && !is_negative,
            Quality::Negative => is_nonzero && is_negative,
        }
    }

    /// Takes a mark such as `CR` off either end of an amount.
    fn without_sign<'t>(&self, text: &'t str) -> (&'t str, Sign) {
        let is_apart = |next: Option<char>| next.is_some_and(|next| !next.is_alphabetic());
        let marked = self.signs.iter().find_map(|(mark, sign)| {
            let after = text
                .split_at_checked(mark.len())
                .filter(|(front, rest)| is_same(front, mark) && is_apart(rest.chars().next()));
            let before = text.split_at_checked(text.len().checked_sub(mark.len())?);
            let before =
                before.filter(|(rest, back)| is_same(back, mark) && is_apart(rest.chars().next_back()));
            Some((after.map(|(_, rest)| rest).or(before.map(|(rest, _)| rest))?.trim(), *sign))
        });
        marked.unwrap_or((text, Sign::Plus))
    }
}

pub struct Mapper<'m, 'v, 'c> {
    pub mapping: &'m Mapping,
    pub values: &'v mut Values<'c>,
}

impl Mapper<'_, '_, '_> {
    pub fn line(
        &mut self,
        rule: &Rule,
        date: Option<&str>,
        record: &impl Record,
    ) -> Result<WrittenLine, LogFault> {
        let (contract, at) = (self.values.contract, |cause| LogFault::at(record.line(), cause));
        let (text, kind) =
            date.map_or(Ok((String::new(), Kind::Typed)), |column| record.cell(column)).map_err(at)?;
        let moment = self.values.moment_of_line(Cell { text: &text, kind: &kind }).map_err(at)?;
        let event = self.values.event(Cell::typed(&rule.event)).map_err(at)?;
        let (text, kind) = match &rule.by {
            Short::Texts(names) => (names.concat(), Kind::Typed),
            Short::Long(origin) => found(origin, record)
                .map(|each| (each.text, each.kind))
                .map_err(|cause| at(cause.in_field("by")))?,
        };
        let sender = self.values.party(Cell { text: &text, kind: &kind }).map_err(at)?;
        let arguments = self.fields(&rule.args, &contract[event].parameters, record)?;
        let key = rule.key.as_ref().map(|column| {
            let (text, kind) = filled(column, record)?;
            name_in(Cell { text: &text, kind: &kind }).map(String::from)
        });
        let line = Line {
            date: contract.term.and(moment).map(|moment| moment.day),
            call: Some(Call { event, sender, arguments, repeat: 1 }),
        };
        Ok(WrittenLine { key: key.transpose().map_err(at)?, ..WrittenLine::new(record.line(), line, moment) })
    }

    fn fields(
        &mut self,
        origins: &BTreeMap<String, Short<Origin>>,
        fields: &[Field],
        record: &impl Record,
    ) -> Result<Vec<Value>, LogFault> {
        let values = fields.iter().map(|field| {
            let origin = origin_of(origins, field)
                .ok_or_else(|| LogFault::at(record.line(), Misread::Missing(field.name.clone())))?;
            self.value(origin, &field.ty, record)
                .map_err(|fault| LogFault::at(fault.line, fault.cause.in_field(&field.name)))
        });
        values.collect()
    }

    fn value(&mut self, origin: &Short<Origin>, ty: &Type, record: &impl Record) -> Result<Value, LogFault> {
        let (contract, at) = (self.values.contract, |cause| LogFault::at(record.line(), cause));
        match (origin, ty) {
            (Short::Long(Origin { fields: Some(origins), .. }), Type::Record(id)) => {
                Ok(Value::Record(self.fields(origins, &contract[*id].fields, record)?.into()))
            }
            (Short::Long(Origin { fields: Some(origins), each, .. }), Type::List { record: id, .. }) => {
                let items = record.items(each.as_deref()).map_err(at)?;
                let items = items
                    .iter()
                    .map(|item| Ok(Value::Record(self.fields(origins, &contract[*id].fields, item)?.into())));
                items.collect::<Result<_, _>>().map(Value::List)
            }
            (Short::Long(origin), _) => self.single(origin, ty, record).map_err(at),
            (Short::Texts(names), _) => self
                .single(&Origin { column: names.first().cloned(), ..Origin::default() }, ty, record)
                .map_err(at),
        }
    }

    fn single<R: Record>(&mut self, origin: &Origin, ty: &Type, record: &R) -> Result<Value, Unreadable> {
        let Found { text, kind, is_from_the_cell } = found(origin, record)?;
        if !matches!(ty, Type::Number(numeric) if numeric.measure != Measure::Date) {
            return self.values.value(Cell { text: &text, kind: &kind }, ty);
        }
        let (size, own) = self.mapping.without_sign(&text);
        let apart = origin.sign.as_ref().map(|column| {
            let mark = filled(column, record)?.0;
            let sign = self.mapping.signs.iter().find(|(each, _)| is_same(each, &mark));
            sign.map(|(_, sign)| *sign).ok_or(Unreadable::UnknownSign(mark))
        });
        let is_negated = origin.negate ^ (own == Sign::Minus) ^ (apart.transpose()? == Some(Sign::Minus));
        let scale = if is_from_the_cell { origin.percent.or(R::SCALE) } else { Some(Scale::Points) };
        Ok(match self.scaled(Cell { text: size, kind: &kind }, ty, scale)? {
            Value::Number(number) if is_negated => Value::Number(-number),
            value => value,
        })
    }

    /// A spreadsheet keeps 21% as 0.21, and an export may drop the sign.
    fn scaled(&mut self, cell: Cell, ty: &Type, scale: Option<Scale>) -> Result<Value, Unreadable> {
        let is_bare = !matches!(cell.kind, Kind::Percentage) && !cell.text.contains('%');
        let numeric = match ty {
            Type::Number(numeric) if numeric.measure == Measure::Percent && is_bare => numeric,
            _ => return self.values.value(cell, ty),
        };
        let plain = self.values.plain_number(cell, Some(numeric))?;
        let number = spelling::decimal(&plain, LOG_DIGITS)?;
        match scale {
            Some(Scale::Fraction) => Ok(Value::Number(number)),
            None if Number::ZERO < number && number < Number::ONE => Err(Unreadable::TwoPercentages(plain)),
            _ => Ok(Value::Number(number / Number::from(100))),
        }
    }
}

fn filled(column: &str, record: &impl Record) -> Result<(String, Kind), Unreadable> {
    Some(record.cell(column)?)
        .filter(|(text, _)| !text.is_empty())
        .ok_or_else(|| Unreadable::EmptyCell(column.into()))
}

struct Found {
    text: String,
    kind: Kind,
    is_from_the_cell: bool,
}

/// The cell, or the mapping's own text that takes its place. That spells a number as a log does.
fn found(origin: &Origin, record: &impl Record) -> Result<Found, Unreadable> {
    let own = |text: &String| {
        let is_plain = text.parse::<f64>().is_ok() && text.len() <= crate::values::SPREADSHEET_DIGITS;
        let kind = if is_plain { Kind::Number { currency: None } } else { Kind::Typed };
        Found { text: text.clone(), kind, is_from_the_cell: false }
    };
    let Some(column) = &origin.column else {
        return origin.value.as_ref().map(own).ok_or(Unreadable::EmptyCell("value".into()));
    };
    let (text, kind) = match (filled(column, record), &origin.default) {
        (Err(Unreadable::EmptyCell(_)), Some(default)) => return Ok(own(default)),
        (cell, _) => cell?,
    };
    sound(Cell { text: &text, kind: &kind })?;
    match origin.values.iter().find(|(each, _)| is_same(each, &text)) {
        Some((_, value)) => Ok(own(value)),
        None if origin.values.is_empty() => Ok(Found { text, kind, is_from_the_cell: true }),
        None => Err(Unreadable::UnmappedValue { column: column.clone(), text }),
    }
}
