//! The one exact spelling of each value, as JSON logs and openings have it.

use dashu_int::{IBig, UBig};
use jiff::civil::Date;
use proof_manifest_dsl::calendar::{Day, day_of};
use proof_manifest_dsl::contract::{Contract, Measure, Type};
use proof_manifest_dsl::value::{Number, Value};

use proof_manifest_dsl::text::nfc;

use crate::error::Misread;

/// A value that is no record or list.
pub fn value(contract: &Contract, text: &str, ty: &Type, most_digits: usize) -> Result<Value, Misread> {
    match ty {
        Type::Bool => text.parse().map(Value::Bool).map_err(|_| Misread::NoTruth(text.into())),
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
                .ok_or_else(|| Misread::NoVariant { text: text.into(), variants: variants.clone() })
        }
        Type::Id(_) => Value::id(text).ok_or(Misread::NoId),
        Type::Record(_) => Err(Misread::NoRecord),
        Type::List { .. } => Err(Misread::NoList),
    }
}

/// A value of the state. A variable can hold dates that no log can name.
pub fn stored(contract: &Contract, text: &str, ty: &Type, most_digits: usize) -> Result<Value, Misread> {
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
pub fn iso_date(text: &str) -> Result<Day, Misread> {
    let has_the_form = matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _]);
    match text.parse::<Date>() {
        Ok(date) if has_the_form => Ok(day_of(date)),
        _ => Err(Misread::NoDate(text.into())),
    }
}

/// `-7.50`, or `75e-1` as JSON may write it.
pub fn decimal(text: &str, most_digits: usize) -> Result<Number, Misread> {
    let no_number = || Misread::NoNumber(text.into());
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
        return Err(Misread::TooManyDigits { text: text.into(), limit: most_digits });
    }
    if count < 19 && exponent == 0 {
        let size = digits.fold(0, |size, digit| size * 10 + i64::from(digit - b'0'));
        return Ok(Number::ratio(
            if mantissa.starts_with('-') { -size } else { size }.into(),
            10_i64.pow(fraction.len() as u32).into(),
        ));
    }
    let size: IBig = [whole, fraction].concat().parse().map_err(|_| no_number())?;
    let signed = if mantissa.starts_with('-') { -size } else { size };
    let shift = i64::from(exponent) - fraction.len() as i64;
    let power = UBig::from(10u8).pow(shift.unsigned_abs() as usize);
    Ok(if shift < 0 { Number::from_parts(signed, power) } else { (signed * power).into() })
}
