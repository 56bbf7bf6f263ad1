//! Numbers, dates and values as text: as a contract writes them, and as a log does.

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};

use crate::calendar::{Day, date_of};
use crate::contract::{ByKey, Contract, Domain, Measure, Numeric, Per, Period, Place, PlaceId, Type};
use crate::value::{Number, Value};

/// `1200000.00`: with at least `decimals` decimals, and more if the number needs them. A number that no
/// decimal text holds exactly is written as a fraction, `1/3`.
pub fn decimal(number: &Number, decimals: usize) -> String {
    let Some(needed) = decimals_needed(&number.denominator()) else {
        return format!("{}/{}", number.numerator(), number.denominator());
    };
    let decimals = decimals.max(needed);
    let scaled = number.numerator().unsigned_abs() * UBig::from(10u8).pow(decimals) / number.denominator();
    let digits = scaled.to_string();
    let mut text = "0".repeat((decimals + 1).saturating_sub(digits.len())) + &digits;
    if decimals > 0 {
        text.insert(text.len() - decimals, '.');
    }
    if number.numerator() < IBig::ZERO {
        text.insert(0, '-');
    }
    text
}

fn decimals_needed(denominator: &UBig) -> Option<usize> {
    let twos = denominator.trailing_zeros()?;
    let mut rest = denominator >> twos;
    let fives = rest.remove(&UBig::from(5u8))?;
    rest.is_one().then_some(twos.max(fives))
}

/// Puts `separator` between the thousands of a decimal text.
pub fn with_thousands(decimal: &str, separator: char) -> String {
    let start = usize::from(decimal.starts_with('-'));
    let end = decimal.find(['.', '/']).unwrap_or(decimal.len());
    let mut text = String::with_capacity(decimal.len() * 2);
    for (position, character) in decimal.char_indices() {
        if start < position && position < end && (end - position).is_multiple_of(3) {
            text.push(separator);
        }
        text.push(character);
    }
    text
}

/// `1_200_000` or `0.50`: a whole number has no decimals, and any other at least `decimals`.
pub fn grouped(number: &Number, decimals: usize) -> String {
    with_thousands(&decimal(number, if number.is_int() { 0 } else { decimals }), '_')
}

/// `10_000`.
pub fn count(count: impl Into<UBig>) -> String {
    with_thousands(&count.into().to_string(), '_')
}

/// `2027-01-31`.
pub fn date(day: Day) -> String {
    date_of(day).map_or_else(|| format!("1970-01-01 + {day} days"), |date| date.to_string())
}

fn date_number(number: &Number) -> String {
    match Day::try_from(number.numerator()) {
        Ok(day) if number.is_int() => date(day),
        _ => format!("1970-01-01 + {} days", grouped(number, 0)),
    }
}

/// The decimals of a measure's step, in the unit that it is written in.
pub fn decimals_of(contract: &Contract, measure: Measure) -> usize {
    match measure {
        Measure::Unit(unit) | Measure::Price(unit, _) => contract[unit].decimals,
        Measure::Percent => 2,
        Measure::Int | Measure::Days | Measure::Date => 0,
    }
}

/// The type's name without a range: `SEK per hour`, `percent`.
pub fn measure(contract: &Contract, measure: Measure) -> String {
    let name = |unit: usize| contract.units[unit].heading.name.as_str();
    match measure {
        Measure::Int => "int".into(),
        Measure::Percent => "percent".into(),
        Measure::Days => "days".into(),
        Measure::Date => "date".into(),
        Measure::Unit(unit) => name(unit.0).into(),
        Measure::Price(unit, Per::Days) => format!("{} per days", name(unit.0)),
        Measure::Price(unit, Per::Unit(per)) => format!("{} per {}", name(unit.0), name(per.0)),
    }
}

/// As a contract writes it: `1_200_000 SEK`, `6.25%`, `30 days`, `2027-01-31`.
pub fn quantity(contract: &Contract, number: &Number, of: Measure) -> String {
    match of {
        Measure::Int => grouped(number, 0),
        Measure::Percent => format!("{}%", grouped(&(number * Number::from(100)), 0)),
        Measure::Date => date_number(number),
        _ => format!("{} {}", grouped(number, decimals_of(contract, of)), measure(contract, of)),
    }
}

/// As a log writes it: `1200000.00`, a percentage in points, `2027-01-31`.
pub fn logged_number(contract: &Contract, number: &Number, of: Measure) -> String {
    match of {
        Measure::Percent => decimal(&(number * Number::from(100)), 2),
        Measure::Date => date_number(number),
        _ => decimal(number, decimals_of(contract, of)),
    }
}

/// As a contract writes it. An id is written bare, and may hold any character.
pub fn value(contract: &Contract, value: &Value, ty: &Type) -> String {
    written(contract, value, ty, quantity)
}

/// As a log writes it, if it is no record or list.
pub fn logged_value(contract: &Contract, value: &Value, ty: &Type) -> String {
    written(contract, value, ty, logged_number)
}

fn written(
    contract: &Contract,
    value: &Value,
    ty: &Type,
    number: fn(&Contract, &Number, Measure) -> String,
) -> String {
    match (value, ty) {
        (Value::Bool(truth), _) => truth.to_string(),
        (Value::Number(amount), Type::Number(numeric)) => number(contract, amount, numeric.measure),
        (Value::Number(amount), _) => number(contract, amount, Measure::Int),
        (Value::Variant(position), Type::Enum(id)) if *position < contract[*id].variants.len() => {
            contract[*id].variants[*position].clone()
        }
        (Value::Variant(position), _) => format!("variant {position}"),
        (Value::Id(id), _) => value.as_row().map_or_else(|| id.to_string(), |row| format!("row {row}")),
        (Value::Record(values), Type::Record(record)) => {
            let fields = contract[*record].fields.iter().zip(values.iter());
            let fields: Vec<String> = fields
                .map(|(field, value)| {
                    format!("{}: {}", field.name, written(contract, value, &field.ty, number))
                })
                .collect();
            format!("{{{}}}", fields.join(", "))
        }
        (Value::List(items), Type::List { record, .. }) if items.len() <= 3 => {
            let items: Vec<String> =
                items.iter().map(|item| written(contract, item, &Type::Record(*record), number)).collect();
            format!("[{}]", items.join(", "))
        }
        (Value::List(items) | Value::Record(items), _) => format!("[{} items]", count(items.len())),
    }
}

/// A type without its range: `SEK`, `Stage`, `list[Line]`.
pub fn type_name(contract: &Contract, ty: &Type) -> String {
    match ty {
        Type::Bool => "bool".into(),
        Type::Number(numeric) => measure(contract, numeric.measure),
        Type::Enum(id) => contract[*id].heading.name.clone(),
        Type::Id(kind) => contract[*kind].heading.name.clone(),
        Type::Record(record) => contract[*record].heading.name.clone(),
        Type::List { record, .. } => format!("list[{}]", contract[*record].heading.name),
    }
}

impl Domain {
    /// The type of the domain's members.
    pub fn ty(self) -> Type {
        match self {
            Self::Enum(id) => Type::Enum(id),
            Self::Id(kind) => Type::Id(kind),
        }
    }
}

/// `budget`, `committed[hardware]` or `pledged[B-17]`.
pub fn entry(contract: &Contract, place: PlaceId, key: Option<&Value>) -> String {
    let place = &contract[place];
    match key.zip(place.key) {
        Some((key, domain)) => format!("{}[{}]", place.heading.name, value(contract, key, &domain.ty())),
        None => place.heading.name.clone(),
    }
}

/// The one text, or a table of them: `{ hardware => 900 EUR, software => 400 EUR }`.
pub fn by_key(contract: &Contract, place: &Place, texts: &ByKey<String>) -> String {
    let (ByKey::Each(texts), Some(Domain::Enum(id))) = (texts, place.key) else {
        return texts.at(None).clone();
    };
    let rows = contract[id].variants.iter().zip(texts).map(|(key, text)| format!("{key} => {text}"));
    format!("{{ {} }}", Vec::from_iter(rows).join(", "))
}

/// `36 months`.
pub fn period(period: Period) -> String {
    match period {
        Period::Days(days) => counted(days as usize, "day"),
        Period::Months(months) | Period::MonthEnds(months) => counted(months as usize, "month"),
    }
}

/// What a rounding needs after its value to come to the type's step: nothing, or as in `, 0.01%`.
pub fn rounding_step(contract: &Contract, Numeric { measure, step, .. }: &Numeric) -> String {
    let own = Number::from_parts(IBig::ONE, UBig::from(10u8).pow(decimals_of(contract, *measure)));
    if *measure != Measure::Percent && *step == own {
        String::new()
    } else {
        format!(", {}", quantity(contract, step, *measure))
    }
}

/// `1 pool`, `3 pools`, `2 branches`.
pub fn counted(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    let ending = match number {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", count(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_exactly() {
        for (numerator, denominator, logged, written) in [
            (1_200_000, 1u32, "1200000.00", "1_200_000"),
            (-1, 2, "-0.50", "-0.50"),
            (-123_456_789, 1000, "-123456.789", "-123_456.789"),
            (0, 1, "0.00", "0"),
            (1000, 3, "1000/3", "1_000/3"),
        ] {
            let number = Number::from_parts(numerator.into(), denominator.into());
            assert_eq!((decimal(&number, 2), grouped(&number, 2)), (logged.into(), written.into()));
        }
    }
}
