//! The one exact spelling of each value, as JSON logs and openings have it.

use dashu_int::{IBig, UBig};
use jiff::civil::Date;
use proof_manifest_dsl::calendar::{Day, day_of};
use proof_manifest_dsl::contract::{Contract, Measure, Type};
use proof_manifest_dsl::value::{Number, Value};

use crate::text::{excerpt, nfc};

/// A value that is no record or list.
pub fn value(contract: &Contract, text: &str, ty: &Type, most_digits: usize) -> Result<Value, String> {
    match ty {
        Type::Bool => text
            .parse()
            .map(Value::Bool)
            .map_err(|_| format!("`{}` is neither true nor false", excerpt(text))),
        Type::Number(numeric) => Ok(Value::Number(match numeric.measure {
            Measure::Date => iso_date(text)?.into(),
            Measure::Percent => decimal(text, most_digits)? / Number::from(100),
            _ => decimal(text, most_digits)?,
        })),
        Type::Enum(id) => {
            let (variants, name) = (&contract[*id].variants, nfc(text));
            let position = variants.iter().position(|variant| *variant == name);
            position
                .map(Value::Variant)
                .ok_or_else(|| format!("`{}` is none of {}", excerpt(text), excerpt(&variants.join(", "))))
        }
        Type::Id(_) => Value::id(text).ok_or_else(|| "an id cannot start with U+0000".into()),
        Type::Record(_) => Err("it needs an object".into()),
        Type::List { .. } => Err("it needs an array of objects".into()),
    }
}

/// A value of the state. A variable can hold dates that no log can name.
pub fn stored(contract: &Contract, text: &str, ty: &Type, most_digits: usize) -> Result<Value, String> {
    if !matches!(ty, Type::Number(numeric) if numeric.measure == Measure::Date) {
        return value(contract, text, ty, most_digits);
    }
    Ok(Value::Number(match text.strip_prefix("1970-01-01 + ").and_then(|rest| rest.strip_suffix(" days")) {
        Some(days) => decimal(&days.replace('_', ""), most_digits)?,
        None if text.starts_with('-') => text.parse().map(day_of).or_else(|_| iso_date(text))?.into(),
        None => iso_date(text)?.into(),
    }))
}

/// `2027-01-31`.
pub fn iso_date(text: &str) -> Result<Day, String> {
    let has_the_form = matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _]);
    match text.parse::<Date>() {
        Ok(date) if has_the_form => Ok(day_of(date)),
        _ => Err(format!("`{}` is no date of the form 2027-01-31", excerpt(text))),
    }
}

/// `-7.50`, or `75e-1` as JSON may write it.
pub fn decimal(text: &str, most_digits: usize) -> Result<Number, String> {
    let no_number = || format!("`{}` is no decimal number, such as 1200.50", excerpt(text));
    let (mantissa, exponent) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i32>().map_err(|_| no_number())?),
        None => (text, 0),
    };
    let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = whole.bytes().chain(fraction.bytes());
    if whole.is_empty() || unsigned.ends_with('.') || !digits.clone().all(|digit| digit.is_ascii_digit()) {
        return Err(no_number());
    }
    let count = whole.len() + fraction.len();
    if count + exponent.unsigned_abs() as usize > most_digits {
        return Err(format!("`{}` is past the limit of {most_digits} digits", excerpt(text)));
    }
    let size: IBig = if count < 20 {
        digits.fold(0, |size, digit| size * 10 + u64::from(digit - b'0')).into()
    } else {
        [whole, fraction].concat().parse().map_err(|_| no_number())?
    };
    let signed = if mantissa.starts_with('-') { -size } else { size };
    let shift = i64::from(exponent) - fraction.len() as i64;
    let power = UBig::from(10u8).pow(shift.unsigned_abs() as usize);
    Ok(if shift < 0 { Number::from_parts(signed, power) } else { (signed * power).into() })
}
