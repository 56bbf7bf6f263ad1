//! Numbers as people and spreadsheets spell them.

use foldhash::HashMap;
use proof_manifest_dsl::contract::{Contract, Measure, Numeric};
use proof_manifest_dsl::show;
use proof_manifest_dsl::value::Number;

use crate::currency::{is_currency, marks_of, simplified};
use crate::error::Unreadable;
use crate::marks::DecimalMark;

/// Marks that only ever stand between thousands.
const SPACERS: [char; 7] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’', '_'];
pub const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];
/// Formats for scripts that run from right to left put these around a number.
const DIRECTION_MARKS: [char; 3] = ['\u{200e}', '\u{200f}', '\u{61c}'];

/// Reads the numbers of one sheet.
pub struct Numbers<'c> {
    contract: &'c Contract,
    marks: HashMap<Measure, Vec<String>>,
    stated: Option<DecimalMark>,
    /// In a file with commas between its cells, `1.500` is the log format's own spelling of a unit with three decimals.
    point_is_usual: bool,
    /// The first number that was read so, which a later decimal comma puts in doubt.
    read_as_usual: Option<String>,
}

impl<'c> Numbers<'c> {
    pub fn new(contract: &'c Contract, stated: Option<DecimalMark>, delimiter: Option<char>) -> Self {
        Self {
            contract,
            marks: HashMap::default(),
            stated,
            point_is_usual: delimiter == Some(','),
            read_as_usual: None,
        }
    }

    pub fn turn_to(&mut self, contract: &'c Contract) {
        self.contract = contract;
        self.marks.clear();
    }

    /// Only a unit that is named as a currency is held to one.
    pub fn refuse_another_currency(&mut self, mark: &str, measure: Measure) -> Result<(), Unreadable> {
        let (Measure::Unit(unit) | Measure::Price(unit, _)) = measure else { return Ok(()) };
        let unit = &self.contract[unit].heading.name;
        if is_currency(unit) && !self.marks_of(measure).contains(&simplified(mark)) {
            return Err(Unreadable::OtherCurrency { mark: mark.into(), unit: unit.clone() });
        }
        Ok(())
    }

    /// The number in the log format's own spelling. Without a type it is a count.
    pub fn plain(&mut self, cell: &str, ty: Option<&Numeric>) -> Result<String, Unreadable> {
        let no_number = || Unreadable::NoNumber(cell.into());
        let (sign, size) = self.sign_and_size(cell, ty).ok_or_else(no_number)?;
        let plain = match (self.stated, (read_with(size, '.', ','), read_with(size, ',', '.'))) {
            (Some(DecimalMark::Point), (Some(plain), _)) | (Some(DecimalMark::Comma), (_, Some(plain))) => {
                plain
            }
            (_, (None, None))
                if size.contains(['e', 'E']) && size.replace(',', ".").parse::<f64>().is_ok() =>
            {
                return Err(Unreadable::Exponent(cell.into()));
            }
            (_, (None, None)) => return Err(no_number()),
            (Some(_), _) => {
                return Err(Unreadable::OtherMark(cell.into()));
            }
            (None, (Some(point), Some(comma))) if point != comma => {
                if !(self.point_is_usual && size.contains('.') && ty.is_some_and(has_thousandths)) {
                    return Err(Unreadable::TwoNumbers(cell.into()));
                }
                self.read_as_usual.get_or_insert_with(|| cell.to_owned());
                point
            }
            (None, (Some(plain), _)) => plain,
            (None, (None, Some(plain))) => {
                self.point_is_usual = false;
                if let Some(earlier) = self.read_as_usual.take() {
                    return Err(Unreadable::LaterComma { text: cell.into(), earlier });
                }
                plain
            }
        };
        Ok(format!("{sign}{plain}"))
    }

    /// Whether it is zero, or the dash that an accounting format shows for zero.
    pub fn is_zero(&mut self, cell: &str, ty: Option<&Numeric>) -> bool {
        if cell.contains(MINUS_SIGNS) && !cell.contains(|each: char| each.is_ascii_digit()) {
            return self.sign_and_size(&format!("{cell}0"), ty).is_some()
                || self.sign_and_size(&format!("0{cell}"), ty).is_some();
        }
        self.sign_and_size(cell, ty).is_some_and(|(_, size)| {
            let (whole, fraction) = size.split_once(['.', ',']).unwrap_or((size, ""));
            // `000` is the end of a number that the delimiter has cut.
            matches!(whole, "0" | "") && fraction.bytes().all(|digit| digit == b'0')
        })
    }

    /// Takes off what stands around the digits: one sign or a pair of brackets, and marks of the number's own unit.
    fn sign_and_size<'t>(&mut self, cell: &'t str, ty: Option<&Numeric>) -> Option<(&'static str, &'t str)> {
        let is_digit = |each: char| each.is_ascii_digit();
        let (mut start, end) = (cell.find(is_digit)?, cell.rfind(is_digit)? + 1);
        if let Some(front) = cell[..start].strip_suffix(['.', ',']) {
            // In `kr.50` the point may end the sign or start the decimals. In `Rs.500` it cannot be the latter.
            if !front.ends_with(char::is_alphabetic) && !front.ends_with('/') {
                start -= 1;
            } else if !cell[start..end].contains(['.', ','])
                && (end - start <= 2 || ty.is_some_and(has_thousandths))
            {
                return None;
            }
        }
        let (front, size, back) = (&cell[..start], &cell[start..end], &cell[end..]);
        if front.is_empty() && back.is_empty() {
            return Some(("", size));
        }
        // `1 200,-` is a whole amount, and no debt.
        let back = back
            .strip_prefix(['.', ',', ':'])
            .and_then(|rest| rest.strip_prefix(MINUS_SIGNS))
            .unwrap_or(back);
        let is_sign = |each: char| MINUS_SIGNS.contains(&each) || "+()".contains(each);
        let sign = match [front, back]
            .map(|side| side.replace(MINUS_SIGNS, "-").replace(|each| !is_sign(each), ""))
            .each_ref()
            .map(String::as_str)
        {
            ["" | "+", ""] | ["", "+"] => "",
            ["-", ""] | ["", "-"] | ["(", ")"] => "-",
            _ => return None,
        };
        let marks = self.marks_of(ty.map_or(Measure::Int, |ty| ty.measure));
        let is_own = |side: &str| {
            let mark = side.replace(|each| is_sign(each) || DIRECTION_MARKS.contains(&each), "");
            mark.trim().is_empty() || marks.contains(&simplified(&mark))
        };
        (is_own(front) && is_own(back)).then_some((sign, size))
    }

    fn marks_of(&mut self, measure: Measure) -> &[String] {
        let contract = self.contract;
        self.marks.entry(measure).or_insert_with(|| match measure {
            Measure::Percent => vec!["%".into()],
            Measure::Price(unit, _) => {
                [marks_of(&contract[unit].heading.name), marks_of(&show::measure(contract, measure))].concat()
            }
            _ => marks_of(&show::measure(contract, measure)),
        })
    }
}

fn has_thousandths(ty: &Numeric) -> bool {
    let written_for_one = if ty.measure == Measure::Percent { 100 } else { 1 };
    &ty.step * Number::from(written_for_one * 100) < Number::ONE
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
