//! Numbers and dates as people and spreadsheets spell them. What could mean two things is an error, never a guess.

use jiff::civil::Date;
use proof_manifest_dsl::calendar::{Day, day_of};

use super::format::{DateOrder, DecimalMark};
use crate::text::excerpt;

/// Marks that only ever stand between thousands.
const SPACERS: [char; 7] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’', '_'];

/// What a cell that is formatted as currency shows in place of the unit's name.
const SIGNS: [(&str, &[&str]); 5] = [
    ("$", &["USD", "CAD", "AUD", "NZD"]),
    ("€", &["EUR"]),
    ("£", &["GBP"]),
    ("¥", &["JPY", "CNY"]),
    ("kr", &["SEK", "NOK", "DKK", "ISK"]),
];

/// Without the name or sign of its own unit. That of another unit stays, and is no number.
pub fn without_unit<'c>(cell: &'c str, unit: &str) -> &'c str {
    let signs = SIGNS.iter().filter(|(_, units)| units.contains(&unit)).map(|(sign, _)| *sign);
    // In `kr.50`, the point may end the sign or start the decimals.
    let after = |mark: &str| cell.strip_prefix(mark).filter(|rest| !rest.starts_with('.'));
    let mut marks = [unit].into_iter().chain(signs);
    marks.find_map(|mark| cell.strip_suffix(mark).or_else(|| after(mark))).unwrap_or(cell).trim()
}

/// Reads the numbers of one sheet.
pub struct Numbers {
    stated: Option<DecimalMark>,
    /// In a file with commas between its cells, `1.500` is the log format's own spelling of one and a half.
    point_is_usual: bool,
    /// The first number that was read so, which a later decimal comma puts in doubt.
    read_as_usual: Option<String>,
}

impl Numbers {
    pub fn new(stated: Option<DecimalMark>, delimiter: u8) -> Self {
        Self { stated, point_is_usual: delimiter == b',', read_as_usual: None }
    }

    /// The number in the log format's own spelling.
    pub fn plain(&mut self, text: &str) -> Result<String, String> {
        let negative = text.strip_prefix(['-', '−']).or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
        let (sign, size) = negative.map_or(("", text.strip_prefix('+').unwrap_or(text)), |size| ("-", size));
        let readings = (read_with(size, '.', ','), read_with(size, ',', '.'));
        let ambiguous = |text: &str| format!("`{text}` has either decimals or thousands");
        let plain = match (self.stated, readings) {
            (Some(DecimalMark::Point), (Some(plain), _)) | (Some(DecimalMark::Comma), (_, Some(plain))) => {
                plain
            }
            (_, (None, None))
                if size.contains(['e', 'E']) && size.replace(',', ".").parse::<f64>().is_ok() =>
            {
                return Err(format!(
                    "`{}` has an exponent, so a spreadsheet may have dropped digits; write it out",
                    excerpt(text)
                ));
            }
            (_, (None, None)) => return Err(format!("`{}` is no number", excerpt(text))),
            (Some(_), _) => {
                return Err(format!("`{}` does not have the decimal mark that was named", excerpt(text)));
            }
            (None, (Some(point), Some(comma))) if point != comma => {
                if !(self.point_is_usual && size.contains('.')) {
                    return Err(ambiguous(text));
                }
                self.read_as_usual.get_or_insert_with(|| text.to_owned());
                point
            }
            (None, (Some(plain), _)) => plain,
            (None, (None, Some(plain))) => {
                self.point_is_usual = false;
                if let Some(earlier) = &self.read_as_usual {
                    return Err(format!(
                        "`{}` has a decimal comma, so the earlier {}",
                        excerpt(text),
                        ambiguous(earlier)
                    ));
                }
                plain
            }
        };
        Ok(format!("{sign}{plain}"))
    }
}

/// The digits with a decimal point, if `text` is a well-formed number under these marks.
fn read_with(text: &str, decimal: char, thousands: char) -> Option<String> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, fraction) =
        text.split_once(decimal).map_or((text, None), |(whole, fraction)| (whole, Some(fraction)));
    let whole = if whole.is_empty() && fraction.is_some() { "0" } else { whole };
    let spacer = whole.chars().find(|each| *each == thousands || SPACERS.contains(each));
    let groups: Vec<&str> = whole.split(spacer.unwrap_or(thousands)).collect();
    let is_grouped = match groups[..] {
        [_] => true,
        // India has groups of two before the last three digits.
        [first, ref middle @ .., last] => {
            let all_have = |length| middle.iter().all(|group| group.len() == length);
            !first.starts_with('0')
                && last.len() == 3
                && ((first.len() <= 3 && all_have(3)) || (first.len() <= 2 && all_have(2)))
        }
        [] => false,
    };
    let is_number = is_grouped && groups.iter().copied().chain(fraction).all(is_digits);
    is_number.then(|| groups.concat() + &fraction.map(|fraction| format!(".{fraction}")).unwrap_or_default())
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// A time of day after the date is ignored.
pub fn date(text: &str, order: Option<DateOrder>) -> Result<Day, String> {
    let no_date = || format!("`{}` is no date; write it as 2027-01-31", excerpt(text));
    let day = text
        .split_once(':')
        .and_then(|(front, _)| front.rsplit_once([' ', 'T']))
        .map_or(text, |(day, _)| day);
    let parts: Vec<&str> =
        day.split(['-', '/', '.', ',', ' ', '\u{a0}']).filter(|part| !part.is_empty()).collect();
    let named = |part: &str| {
        let name = part.to_ascii_lowercase();
        MONTHS
            .iter()
            .position(|month| name.len() >= 3 && month.starts_with(&name))
            .map(|position| position as i8 + 1)
    };
    let on = |year: &str, month: &str, day: &str| {
        let century = [(2, 2000), (4, 0)].into_iter().find(|(digits, _)| *digits == year.len())?.1;
        let day = ["st", "nd", "rd", "th"].iter().find_map(|ending| day.strip_suffix(ending)).unwrap_or(day);
        let month = named(month).or_else(|| month.parse().ok())?;
        Date::new(century + year.parse::<i16>().ok()?, month, day.parse().ok()?).ok().map(day_of)
    };
    let readings = match parts[..] {
        [digits] if digits.len() == 8 && digits.is_ascii() => {
            vec![on(&digits[..4], &digits[4..6], &digits[6..])]
        }
        [digits] if digits.len() == 5 && digits.parse::<u32>().is_ok() => {
            return Err(format!(
                "`{digits}` looks like a spreadsheet's day number; format the column as dates and save it again"
            ));
        }
        [year, month, day] if year.len() == 4 && year.parse::<i16>().is_ok() => vec![on(year, month, day)],
        [month, day, year] if named(month).is_some() => vec![on(year, month, day)],
        [first, second, third] => match order {
            Some(DateOrder::YearMonthDay) => vec![on(first, second, third)],
            _ if named(second).is_some() => vec![on(third, second, first)],
            Some(DateOrder::DayMonthYear) => vec![on(third, second, first)],
            Some(DateOrder::MonthDayYear) => vec![on(third, first, second)],
            // Wherever dates have points, the day comes before the month.
            None if day.contains('.') && third.len() == 4 => vec![on(third, second, first)],
            None => vec![on(third, second, first), on(third, first, second), on(first, second, third)],
        },
        _ => Vec::new(),
    };
    let mut readings = readings.into_iter().flatten();
    let first = readings.next().ok_or_else(no_date)?;
    if readings.any(|other| other != first) {
        return Err(format!("`{text}` can be read as more than one date"));
    }
    Ok(first)
}
