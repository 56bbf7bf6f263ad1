//! The formulas of the date functions. A date is its day since 1970-01-01, and a month its count since then.

use super::term::{Term, Writer};
use crate::contract::ExprKind;

pub fn month_of(writer: &mut Writer, date: &Term) -> Term {
    writer.name(Term::of(ExprKind::MonthOf(date.0.clone().into())))
}

fn first_day_of(month: impl Into<Term>) -> Term {
    Term::from(0).months_later(month)
}

/// The whole weeks since Monday 1969-12-29, and the days since the last Monday.
pub fn week_of(writer: &mut Writer, date: &Term) -> (Term, Term) {
    let weeks = writer.name((date + 3).whole(7));
    (weeks.clone(), writer.name(date + 3 - weeks * 7))
}

/// The functions of one date that give a whole number.
pub fn part(function: &str, writer: &mut Writer, date: &Term) -> Term {
    if function == "weekday" {
        return week_of(writer, date).1 + 1;
    }
    let month = month_of(writer, date);
    match function {
        "year" => month.whole(12) + 1970,
        "month" => &month - month.whole(12) * 12 + 1,
        _ => date - first_day_of(month) + 1,
    }
}

/// The functions of one date that give a date.
pub fn boundary(function: &str, writer: &mut Writer, date: &Term) -> Term {
    let month = month_of(writer, date);
    match function {
        "start_of_month" => first_day_of(month),
        "end_of_month" => first_day_of(month + 1) - 1,
        "end_of_quarter" => first_day_of(month.whole(3) * 3 + 3) - 1,
        _ => first_day_of(month.whole(12) * 12 + 12) - 1,
    }
}

/// The most periods that can be added to `start` without passing `end`.
pub fn periods(function: &str, writer: &mut Writer, start: &Term, end: &Term) -> Term {
    if function == "weeks_between" {
        return (end - start).whole(7);
    }
    let apart = month_of(writer, end) - month_of(writer, start);
    let months = &apart - start.months_later(&apart).at_most(end).choose(0, 1);
    match function {
        "months_between" => months,
        "quarters_between" => months.whole(3),
        _ => months.whole(12),
    }
}

/// The years from `start` to `end` by a day count, and a number that makes them whole.
pub fn years(function: &str, writer: &mut Writer, start: &Term, end: &Term) -> (Term, i64) {
    let mut apart = |scale: fn(&mut Writer, &Term) -> Term| scale(writer, end) - scale(writer, start);
    match function {
        "years_actual_360" => ((end - start).fraction(360), 360),
        "years_actual_365" => ((end - start).fraction(365), 365),
        "years_30e_360" => (apart(in_months_of_30).fraction(360), 360),
        _ => (apart(in_calendar_years), 365 * 366),
    }
}

fn in_months_of_30(writer: &mut Writer, date: &Term) -> Term {
    let month = month_of(writer, date);
    writer.name(&month * 30 + (date - first_day_of(&month)).min(29))
}

/// Each day is its share of the year that it lies in.
fn in_calendar_years(writer: &mut Writer, date: &Term) -> Term {
    let years = month_of(writer, date).whole(12);
    let years = writer.name(years);
    let new_year = writer.name(first_day_of(&years * 12));
    let (is_leap, days) = ((first_day_of(&years * 12 + 12) - &new_year).at_least(366), date - new_year);
    writer.name(years + is_leap.choose(days.fraction(366), days.fraction(365)))
}
