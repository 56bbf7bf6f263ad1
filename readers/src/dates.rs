//! Dates as people and spreadsheets spell them.

use jiff::civil::{Date, Time};
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::{Offset, TimeZone, TimeZoneDatabase};
use proof_manifest_dsl::calendar::{Day, day_of};
use proof_manifest_dsl::contract::Term;
use proof_manifest_dsl::text::excerpt;
use proof_manifest_seal::spelling::iso_date;

use crate::error::{LogFault, Unreadable};
use crate::format::LogFormat;
use crate::marks::DateOrder::{self, DayMonthYear, MonthDayYear, YearMonthDay};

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
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

#[derive(Clone, Copy)]
pub struct DayAndTime {
    pub day: Day,
    /// It only tells which way a log is sorted.
    pub time: Option<Time>,
}

pub fn is_in(term: Term, day: Day) -> bool {
    term.first <= day && term.last.is_none_or(|last| day <= last)
}

/// Where a day begins.
enum Midnight {
    NotStated,
    AsWritten,
    In(TimeZone),
}

/// Reads the dates of one sheet.
pub struct Dates {
    term: Option<Term>,
    stated: Option<DateOrder>,
    midnight: Midnight,
    /// The first date whose digits allow only one order.
    shown: Option<(DateOrder, String)>,
}

impl Dates {
    pub fn new(term: Option<Term>, format: &LogFormat) -> Result<Self, LogFault> {
        let midnight = match format.time_zone.as_deref() {
            None => Midnight::NotStated,
            Some("as-written") => Midnight::AsWritten,
            Some(name) => Midnight::In(
                offset(name)
                    .map(TimeZone::fixed)
                    .or_else(|| TimeZoneDatabase::bundled().get(name).ok())
                    .ok_or_else(|| LogFault::at(0, Unreadable::UnknownZone(name.into())))?,
            ),
        };
        Ok(Self { term, stated: format.dates, midnight, shown: None })
    }

    pub fn moment(&mut self, cell: &str) -> Result<DayAndTime, Unreadable> {
        if let [_, _, _, _, b'-', _, _, b'-', _, _] = cell.as_bytes()
            && let Ok(day) = iso_date(cell)
        {
            return Ok(DayAndTime { day, time: None });
        }
        let shown = excerpt(cell);
        let (date, time, zone) = split_off_time(cell).ok_or_else(|| no_date(&shown))?;
        let date = self.date(date, &shown)?;
        let local = match (time, &self.midnight) {
            (Some(time), Midnight::In(wanted)) if !zone.is_empty() => {
                let offset = offset(zone).ok_or_else(|| Unreadable::NoOffset(shown.to_string()))?;
                wanted.to_datetime(offset.to_timestamp(date.to_datetime(time)).map_err(|_| no_date(&shown))?)
            }
            // Without a term no day counts.
            (_, Midnight::NotStated) if !zone.is_empty() && self.term.is_some() => {
                return Err(Unreadable::HasZone(shown.into()));
            }
            _ => return Ok(DayAndTime { day: day_of(date), time }),
        };
        Ok(DayAndTime { day: day_of(local.date()), time: Some(local.time()) })
    }

    fn date(&mut self, text: &str, shown: &str) -> Result<Date, Unreadable> {
        let mut parts = parts_of(text);
        let weekday = parts.first().and_then(|first| position_among(&WEEKDAYS, first));
        parts.drain(..usize::from(weekday.is_some()));
        let is_month = |part| position_among(&MONTHS, part).is_some();
        let date = match parts[..] {
            [digits] if digits.len() == 8 && digits.is_ascii() => {
                self.on([&digits[..4], &digits[4..6], &digits[6..]], YearMonthDay).pop()
            }
            [digits] | [digits, _] if digits.len() == 5 && digits.parse::<u32>().is_ok() => {
                return Err(Unreadable::DayNumber(shown.into()));
            }
            [year, month, day] if year.len() == 4 && !is_month(year) => {
                self.on([year, month, day], YearMonthDay).pop()
            }
            [month, day, year] if is_month(month) => only(self.on([month, day, year], MonthDayYear), shown)?,
            [first, month, third] if is_month(month) => {
                only(self.around_a_month([first, month, third]), shown)?
            }
            [first, second, third] => self.in_digits([first, second, third], text.contains('.'), shown)?,
            _ => None,
        };
        let date = date.ok_or_else(|| no_date(shown))?;
        if weekday.is_some_and(|weekday| weekday != date.weekday().to_monday_one_offset()) {
            return Err(Unreadable::OtherWeekday { text: shown.into(), date });
        }
        Ok(date)
    }

    /// `03-Apr-27`. The day usually comes first, but the other reading counts too if the contract could mean it.
    fn around_a_month(&self, parts: [&str; 3]) -> Vec<Date> {
        let (usual, mut other) = (self.on(parts, DayMonthYear), self.on(parts, YearMonthDay));
        match self.stated {
            Some(YearMonthDay) if parts[2].len() != 4 => other,
            Some(_) => usual,
            None => {
                other.retain(|date| self.term.is_some_and(|term| is_in(term, day_of(*date))));
                [usual, other].concat()
            }
        }
    }

    /// `03/04/2027`, or with a year of two digits.
    fn in_digits(
        &mut self,
        parts: [&str; 3],
        has_points: bool,
        shown: &str,
    ) -> Result<Option<Date>, Unreadable> {
        let mut orders = vec![DayMonthYear, MonthDayYear, YearMonthDay];
        orders.retain(|order| !self.on(parts, *order).is_empty());
        if let Some(stated) = self.stated {
            if !orders.is_empty() && !orders.contains(&stated) {
                return Err(Unreadable::NotInNamedOrder(shown.into()));
            }
            return only(self.on(parts, stated), shown);
        }
        let readings =
            |orders: &[DateOrder]| orders.iter().flat_map(|order| self.on(parts, *order)).collect();
        // Wherever dates have points, the day comes before the month.
        if has_points && parts[2].len() == 4 && only(readings(&orders), shown).is_err() {
            orders.truncate(1);
        }
        let date = only(readings(&orders), shown)?;
        if let [order] = orders[..] {
            let (earlier_order, earlier) = self.shown.get_or_insert_with(|| (order, shown.into()));
            if *earlier_order != order {
                return Err(Unreadable::TwoOrders { text: shown.into(), earlier: earlier.clone() });
            }
        }
        Ok(date)
    }

    /// What the parts can mean in one order. A year of two digits is in each century that the term allows.
    fn on(&self, [first, second, third]: [&str; 3], order: DateOrder) -> Vec<Date> {
        let (year, month, day) = match order {
            DayMonthYear => (third, second, first),
            MonthDayYear => (third, first, second),
            YearMonthDay => (first, second, third),
        };
        let day = ["st", "nd", "rd", "th"].iter().find_map(|ending| day.strip_suffix(ending)).unwrap_or(day);
        let in_century = |century: i16| {
            let month = position_among(&MONTHS, month).or_else(|| month.parse().ok())?;
            Date::new(century + year.parse::<i16>().ok()?, month, day.parse().ok()?).ok()
        };
        match (year.len(), self.term) {
            (2, Some(term)) => {
                // A term with no end does not make every date mean the next century too.
                let centuries = if term.last.is_some() { &[1900, 2000, 2100][..] } else { &[1900, 2000] };
                let dates = centuries.iter().filter_map(|century| in_century(*century));
                let within: Vec<Date> = dates.filter(|date| is_in(term, day_of(*date))).collect();
                if within.is_empty() { Vec::from_iter(in_century(2000)) } else { within }
            }
            (2, None) => Vec::from_iter(in_century(2000)),
            (4, _) => Vec::from_iter(in_century(0)),
            _ => Vec::new(),
        }
    }
}

fn no_date(shown: &str) -> Unreadable {
    Unreadable::NoDate(shown.into())
}

fn only(readings: Vec<Date>, shown: &str) -> Result<Option<Date>, Unreadable> {
    let Some(first) = readings.first() else { return Ok(None) };
    let Some(other) = readings.iter().find(|other| *other != first) else { return Ok(Some(*first)) };
    let is_century = (first.month(), first.day()) == (other.month(), other.day());
    let (text, dates) = (shown.into(), [*first, *other]);
    Err(if is_century {
        Unreadable::TwoCenturies { text, dates }
    } else {
        Unreadable::TwoDates { text, dates }
    })
}

/// Counts from 1. Three letters of a name are enough.
fn position_among(names: &[&str], part: &str) -> Option<i8> {
    let starts = |name: &str| name.get(..part.len()).is_some_and(|start| start.eq_ignore_ascii_case(part));
    (1..).zip(names).find(|(_, name)| part.len() >= 3 && starts(name)).map(|(position, _)| position)
}

/// The runs of digits and of letters, as in `17Aug2027`. An ordinal such as `3rd` stays whole.
fn parts_of(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for mut word in text.split(|each: char| "-/.,".contains(each) || each.is_whitespace()) {
        while let Some(first) = word.chars().next() {
            let end = word.find(|each: char| each.is_ascii_digit() != first.is_ascii_digit());
            let end = end.filter(|end| !["st", "nd", "rd", "th"].contains(&&word[*end..]));
            let (part, rest) = word.split_at(end.unwrap_or(word.len()));
            parts.push(part);
            word = rest;
        }
    }
    parts
}

/// The date, the time of day, and whatever follows that, which can only be a zone.
fn split_off_time(text: &str) -> Option<(&str, Option<Time>, &str)> {
    let Some((front, _)) = text.split_once(':') else { return Some((text, None, "")) };
    let date = front.trim_end_matches(|each: char| each.is_ascii_digit());
    let rest = &text[date.len()..];
    let date = date.strip_suffix(|each: char| each == 'T' || each.is_whitespace())?;
    let (clock, rest) = rest.split_at(
        rest.find(|each: char| !each.is_ascii_digit() && !":.,".contains(each)).unwrap_or(rest.len()),
    );
    let mut numbers = clock.split([':', '.', ',']).map(|part| part.parse::<i8>().ok());
    let (mut hour, minute, second) = (numbers.next()??, numbers.next()??, numbers.next().unwrap_or(Some(0))?);
    let mut zone = rest.trim();
    for (half, hours) in [("am", 0), ("pm", 12), ("a.m.", 0), ("p.m.", 12)] {
        if let Some((start, after)) = zone.split_at_checked(half.len())
            && start.eq_ignore_ascii_case(half)
            && !after.starts_with(char::is_alphabetic)
        {
            (hour, zone) = (hour % 12 + hours, after.trim());
        }
    }
    Some((date, Some(Time::new(hour, minute, second.min(59), 0).ok()?), zone))
}

/// `Z`, `UTC`, `+01:00` or `GMT-0500`. An abbreviation such as `CST` has several meanings.
fn offset(zone: &str) -> Option<Offset> {
    let number = ["Z", "z", "UTC", "GMT"].iter().find_map(|name| zone.strip_prefix(name)).unwrap_or(zone);
    if number.is_empty() {
        return (!zone.is_empty()).then_some(Offset::UTC);
    }
    let signed = Some(number).filter(|number| number.starts_with(['+', '-']))?;
    DateTimeParser::new().parse_time_zone(signed).ok()?.to_fixed_offset().ok()
}
