//! Calendars, and the formulas of business days. They number the business days, so that none has to search.

use super::analysis::DefinitionKind as Kind;
use super::checker::Checker;
use super::dates::{month_of, week_of};
use super::term::{Term, Writer};
use crate::calendar::Day;
use crate::contract::{Calendar, Comparison};
use crate::diagnostic::codes;
use crate::show;
use crate::source_limits::HOLIDAYS;
use crate::syntax::tree::{self, Name};

impl Checker<'_> {
    pub(super) fn calendar(&mut self, index: usize, written: &tree::Calendar) -> Option<()> {
        let name = self.contract.calendars[index].heading.name_span;
        self.is_later(name);
        let (first, last) = (written.first.map(|date| date.day), written.last.map(|date| date.day));
        let is_outside = |day| first.is_some_and(|first| day < first) || last.is_some_and(|last| last < day);
        let outside = written.holidays.iter().chain(&written.last).find(|date| is_outside(date.day));
        let error = if written.is_weekend == [true; 7] {
            codes::OUT_OF_RANGE.at(name, "this calendar has no business day")
        } else if written.holidays.len() > HOLIDAYS {
            codes::LIMIT.at(
                name,
                format!("this calendar has more than the limit of {} holidays", show::count(HOLIDAYS)),
            )
        } else if last.is_none() && !written.holidays.is_empty() {
            codes::OUT_OF_RANGE
                .at(name, "this calendar does not say how far its holidays reach")
                .help("add the last day that it covers: `until 2027-12-31`")
        } else if let Some(date) = outside {
            codes::OUT_OF_RANGE.at(date.span, "this date lies outside the days that the calendar covers")
        } else {
            let holidays =
                std::collections::BTreeSet::from_iter(written.holidays.iter().map(|date| date.day));
            let calendar = &mut self.contract.calendars[index];
            (calendar.is_weekend, calendar.holidays) = (written.is_weekend, holidays.into_iter().collect());
            (calendar.first, calendar.last) = (first, last);
            return Some(());
        };
        self.fail(error)
    }

    pub(super) fn named_calendar(&mut self, name: &Name) -> Option<usize> {
        let symbol = self.find(name, &[Kind::Calendar], "a calendar")?;
        self.ready(symbol, name).map(|()| symbol.index)
    }
}

/// The days of the week that are no weekend, counted from Monday as 0.
fn working_days(calendar: &Calendar) -> Vec<i64> {
    (0..).zip(calendar.is_weekend).filter(|(_, is_weekend)| !is_weekend).map(|(day, _)| day).collect()
}

/// The holidays that are not on a weekend.
fn closures(calendar: &Calendar) -> impl Iterator<Item = Day> {
    calendar.holidays.iter().copied().filter(|day| !calendar.is_weekend[(day + 3).rem_euclid(7) as usize])
}

fn covered(writer: &mut Writer, calendar: &Calendar, date: Term) -> Term {
    let date = writer.name(date);
    calendar.first.into_iter().for_each(|first| writer.require(date.at_least(first)));
    calendar.last.into_iter().for_each(|last| writer.require(date.at_most(last)));
    date
}

/// How many of the ascending `marks` are at most `value`.
fn passed(value: &Term, marks: &[i64]) -> Term {
    let counts = Vec::from_iter((0..=marks.len() as i64).map(Term::from));
    Term::search(&counts, 0, &|position| value.at_most(marks[position] - 1))
}

/// The number of the last business day that is not after the date.
fn number_of(writer: &mut Writer, calendar: &Calendar, date: &Term) -> Term {
    let ((weeks, day), working) = (week_of(writer, date), working_days(calendar));
    writer.name(
        weeks * working.len() as i64 + passed(&day, &working)
            - passed(date, &Vec::from_iter(closures(calendar))),
    )
}

/// The business day with that number.
fn numbered(writer: &mut Writer, calendar: &Calendar, number: Term) -> Term {
    let (number, working) = (writer.name(number), working_days(calendar));
    let each_week = working.len() as i64;
    let first_after = |(earlier, day): (i64, Day)| {
        let in_its_week = working.iter().filter(|working| **working <= (day + 3).rem_euclid(7)).count();
        (day + 3).div_euclid(7) * each_week + in_its_week as i64 - earlier
    };
    let skipped = passed(&number, &Vec::from_iter((0..).zip(closures(calendar)).map(first_after)));
    let working_day = writer.name(number + skipped - 1);
    let weeks = writer.name(working_day.whole(each_week));
    let position = writer.name(working_day - &weeks * each_week);
    let days = Vec::from_iter(working.into_iter().map(Term::from));
    writer.name(weeks * 7 - 3 + Term::search(&days, 0, &|each| position.at_most(each as i64)))
}

pub fn is_business_day(writer: &mut Writer, calendar: &Calendar, date: &Term) -> Term {
    let date = covered(writer, calendar, date.clone());
    let (_, day) = week_of(writer, &date);
    let weekend = (0..).zip(calendar.is_weekend).filter(|(_, is_weekend)| *is_weekend);
    let weekend = weekend.map(|(weekend, _): (i64, _)| day.compare(Comparison::NotEqual, weekend));
    Term::all(weekend.chain(closures(calendar).map(|holiday| date.compare(Comparison::NotEqual, holiday))))
}

/// Those after `start`, up to and including `end`.
pub fn business_days_between(writer: &mut Writer, calendar: &Calendar, start: &Term, end: &Term) -> Term {
    let (start, end) = (covered(writer, calendar, start.clone()), covered(writer, calendar, end.clone()));
    number_of(writer, calendar, &end) - number_of(writer, calendar, &start)
}

pub fn add_business_days(writer: &mut Writer, calendar: &Calendar, date: &Term, count: &Term) -> Term {
    let date = covered(writer, calendar, date.clone());
    let back = writer.name(count.at_least(0).choose(0, 1));
    let number = number_of(writer, calendar, &(&date - &back)) + back + count;
    let moved = numbered(writer, calendar, number);
    covered(writer, calendar, count.at_least(0).and(count.at_most(0)).choose(date, moved))
}

/// `None` if the rule is no shift.
pub fn shift(rule: &str, writer: &mut Writer, calendar: &Calendar, date: &Term) -> Option<Term> {
    let (is_forward, is_modified) = match rule {
        "following" => (true, false),
        "preceding" => (false, false),
        "modified_following" => (true, true),
        "modified_preceding" => (false, true),
        _ => return None,
    };
    let date = covered(writer, calendar, date.clone());
    let nearest = |writer: &mut Writer, is_forward: bool| {
        let number = number_of(writer, calendar, &(&date - i64::from(is_forward))) + i64::from(is_forward);
        numbered(writer, calendar, number)
    };
    let mut shifted = nearest(writer, is_forward);
    if is_modified {
        let stays = month_of(writer, &shifted).equals(month_of(writer, &date));
        shifted = stays.choose(shifted, nearest(writer, !is_forward));
    }
    Some(covered(writer, calendar, shifted))
}
