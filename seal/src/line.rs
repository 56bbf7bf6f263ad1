//! One line of a log as JSON.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;

use foldhash::HashMap;
use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{Contract, EnumId, EventId, Field, RecordId, Type};
use proof_manifest_dsl::rows::citing_rows;
use proof_manifest_dsl::show;
use proof_manifest_dsl::trace::{Call, Line};
use proof_manifest_dsl::value::Value;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::error::Misread;
use crate::limits::LOG_DIGITS;
use crate::opening::Opening;
use crate::spelling;
use proof_manifest_dsl::text::nfc;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "one JSON object on each line")]
struct RawLine<'a> {
    #[serde(borrow)]
    event: Option<Text<'a>>,
    #[serde(borrow)]
    by: Option<Text<'a>>,
    #[serde(borrow)]
    date: Option<&'a RawValue>,
    #[serde(borrow)]
    args: Option<Object<'a>>,
    #[serde(borrow)]
    repeat: Option<&'a RawValue>,
    refused: Option<bool>,
    #[serde(borrow)]
    key: Option<&'a RawValue>,
}

/// What a log says of a line, beside the line itself.
pub struct LineRemarks<'a> {
    pub expects_refusal: bool,
    /// As written, also where the contract has no term.
    pub date: Option<&'a str>,
    /// What tells the event from an equal one.
    pub key: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an id, or a row of the opening")]
struct CitedRow {
    row: u32,
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's members in their order, so that a repeated one shows. Numbers stay text, and so exact.
#[derive(Default)]
struct Object<'a>(Vec<(Text<'a>, &'a RawValue)>);

impl<'de: 'a, 'a> Deserialize<'de> for Object<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Members;
        impl<'de> Visitor<'de> for Members {
            type Value = Object<'de>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Object)
            }
        }
        deserializer.deserialize_map(Members)
    }
}

/// Reads the lines of one contract's logs.
pub struct JsonReader<'c> {
    contract: &'c Contract,
    events: HashMap<&'c str, EventId>,
    /// The last date and its text, which most lines repeat.
    last_date: RefCell<(String, Day)>,
}

impl<'c> JsonReader<'c> {
    pub fn new(contract: &'c Contract) -> Self {
        let events = contract.events.iter().map(|event| event.heading.name.as_str());
        Self { contract, events: events.zip((0..).map(EventId)).collect(), last_date: RefCell::default() }
    }

    pub fn line(&self, text: &str) -> Result<Line, Misread> {
        self.line_with_remarks(text, None).map(|(line, _)| line)
    }

    /// A line without a date has that of `today`, if that is given.
    pub fn line_with_remarks<'a>(
        &self,
        text: &'a str,
        today: Option<Day>,
    ) -> Result<(Line, LineRemarks<'a>), Misread> {
        if !text.trim_start().starts_with('{') {
            return Err(Misread::NoObject);
        }
        let raw: RawLine = parse(text)?;
        let remarks = LineRemarks {
            expects_refusal: raw.refused == Some(true),
            date: raw.date.map(RawValue::get),
            key: raw.key.map(scalar).transpose()?.map(Cow::into_owned),
        };
        Ok((self.line_of(raw, today)?, remarks))
    }

    fn line_of(&self, raw: RawLine, today: Option<Day>) -> Result<Line, Misread> {
        let date = match (self.contract.term, raw.date) {
            (None, _) => None,
            (Some(_), None) => Some(today.ok_or(Misread::MissingDate)?),
            (Some(_), Some(date)) => Some(self.date(date)?),
        };
        let Some(Text(event)) = raw.event else {
            let only_passes_time =
                raw.date.is_some() && raw.by.is_none() && raw.args.is_none() && raw.repeat.is_none();
            return if only_passes_time {
                Ok(Line { date, call: None })
            } else {
                Err(Misread::Missing("event".into()))
            };
        };
        let event = self.event(&event)?;
        let call = Call {
            event,
            sender: self.party(&raw.by.ok_or_else(|| Misread::Missing("by".into()))?.0)?,
            arguments: self.fields(&self.contract[event].parameters, raw.args.unwrap_or_default())?,
            repeat: raw.repeat.map_or(Ok(1), |repeat| repetitions(&scalar(repeat)?))?,
        };
        Ok(Line { date, call: Some(call) })
    }

    fn date(&self, raw: &RawValue) -> Result<Day, Misread> {
        let (text, day) = &mut *self.last_date.borrow_mut();
        if text != raw.get() {
            (*day, *text) = (spelling::iso_date(&scalar(raw)?)?, raw.get().into());
        }
        Ok(*day)
    }

    pub fn event(&self, name: &str) -> Result<EventId, Misread> {
        self.events.get(&*nfc(name)).copied().ok_or_else(|| Misread::UnknownEvent(name.into()))
    }

    pub fn party(&self, name: &str) -> Result<usize, Misread> {
        match spelling::value(self.contract, name, &Type::Enum(EnumId::PARTY), 0) {
            Ok(Value::Variant(position)) => Ok(position),
            _ => Err(Misread::UnknownParty(name.into())),
        }
    }

    fn fields(&self, fields: &[Field], Object(members): Object) -> Result<Vec<Value>, Misread> {
        if let Some((Text(name), _)) =
            members.iter().find(|(name, _)| fields.iter().all(|field| field.name != nfc(&name.0)))
        {
            return Err(Misread::UnknownField(name.to_string()));
        }
        let values = fields.iter().map(|field| {
            let mut given = members.iter().filter(|(name, _)| field.name == nfc(&name.0));
            match (given.next(), given.next()) {
                (Some((_, raw)), None) => self
                    .value(raw, &field.ty)
                    .map_err(|cause| Misread::InField { name: field.name.clone(), cause: cause.into() }),
                (None, _) => Err(Misread::Missing(field.name.clone())),
                _ => Err(Misread::Repeated(field.name.clone())),
            }
        });
        values.collect()
    }

    pub fn value(&self, raw: &RawValue, ty: &Type) -> Result<Value, Misread> {
        let record =
            |id: RecordId, object| Ok(Value::Record(self.fields(&self.contract[id].fields, object)?.into()));
        match ty {
            Type::Record(id) => record(*id, parse(raw.get())?),
            Type::List { record: id, .. } => {
                let items = parse::<Vec<Object>>(raw.get())?.into_iter();
                items.map(|item| record(*id, item)).collect::<Result<_, Misread>>().map(Value::List)
            }
            Type::Id(_) if raw.get().starts_with('{') => {
                parse(raw.get()).map(|CitedRow { row }| Value::row(row))
            }
            _ => spelling::value(self.contract, &scalar(raw)?, ty, LOG_DIGITS),
        }
    }
}

pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Misread> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).into();
        if error.is_data() {
            Misread::Shape(cause)
        } else {
            Misread::NoJson { column: error.column(), cause }
        }
    })
}

/// The text of a string, a number or a truth value.
fn scalar(raw: &RawValue) -> Result<Cow<'_, str>, Misread> {
    match raw.get().as_bytes() {
        [b'"', inner @ .., _] if !inner.contains(&b'\\') => Ok(raw.get()[1..=inner.len()].into()),
        [b'"', ..] => parse(raw.get()).map(|Text(text)| text),
        [b'{' | b'[' | b'n', ..] => Err(Misread::NoScalar(raw.get().into())),
        _ => Ok(raw.get().into()),
    }
}

pub fn repetitions(text: &str) -> Result<u64, Misread> {
    match spelling::decimal(text, LOG_DIGITS) {
        // The interpreter refuses a count that is past its limit.
        Ok(count) if count.is_int() && count >= 1.into() => {
            Ok(u64::try_from(count.numerator()).unwrap_or(u64::MAX))
        }
        _ => Err(Misread::NoCount(text.into())),
    }
}

/// A run from an opening or a first state, as JSON. From an opening with rows, it names no id.
pub fn write_run(contract: &Contract, opening: Option<&Opening>, run: &[Line]) -> Vec<String> {
    let rows = opening.map_or(&[][..], |opening| &opening.rows);
    citing_rows(contract, rows, run).iter().map(|line| write_line(contract, line)).collect()
}

/// The same, as JSON Lines.
pub fn write_log(contract: &Contract, opening: Option<&Opening>, run: &[Line]) -> String {
    write_run(contract, opening, run).into_iter().map(|line| line + "\n").collect()
}

/// The line as JSON. Manifests seal it, so its spelling is part of the format.
pub fn write_line(contract: &Contract, line: &Line) -> String {
    let mut members = Vec::new();
    if let Some(call) = &line.call {
        members.push(("event", quoted(&contract[call.event].heading.name)));
        members.push(("by", quoted(&contract.parties[call.sender].heading.name)));
    }
    members.extend(line.date.map(|date| ("date", quoted(&show::date(date)))));
    if let Some(call) = &line.call {
        if !call.arguments.is_empty() {
            members.push(("args", write_fields(contract, &contract[call.event].parameters, &call.arguments)));
        }
        members.extend((call.repeat > 1).then(|| ("repeat", call.repeat.to_string())));
    }
    object(members)
}

fn write_fields(contract: &Contract, fields: &[Field], values: &[Value]) -> String {
    object(
        fields
            .iter()
            .zip(values)
            .map(|(field, value)| (field.name.as_str(), write_value(contract, value, &field.ty))),
    )
}

fn write_value(contract: &Contract, value: &Value, ty: &Type) -> String {
    match (value, ty) {
        (Value::Bool(truth), _) => truth.to_string(),
        (Value::Record(values), Type::Record(record)) => {
            write_fields(contract, &contract[*record].fields, values)
        }
        (Value::List(items), Type::List { record, .. }) => {
            let items: Vec<String> =
                items.iter().map(|item| write_value(contract, item, &Type::Record(*record))).collect();
            format!("[{}]", items.join(", "))
        }
        _ if let Some(row) = value.as_row() => object([("row", row.to_string())]),
        _ => quoted(&show::logged_value(contract, value, ty)),
    }
}

fn object<'a>(members: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let members: Vec<String> =
        members.into_iter().map(|(name, value)| format!("{}: {value}", quoted(name))).collect();
    format!("{{{}}}", members.join(", "))
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
