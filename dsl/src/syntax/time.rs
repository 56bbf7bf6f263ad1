//! The grammar of periods, of when a schedule is due, and of calendars.

use nom::Parser;
use nom::combinator::opt;

use super::expression::{each, expression, place};
use super::parse::{Parsed, Tokens, after, date, name, token, word};
use super::token::Kind;
use super::tree::{Calendar, Due, Expr, ExprKind};
use crate::calendar::WEEKDAYS;
use crate::contract::Period;
use crate::diagnostic::codes;

pub fn period(input: Tokens<'_>) -> Parsed<'_, Period> {
    let (count, unit) = match (input.kind(), input.text().replace('_', "").parse::<u16>()) {
        (Kind::Number, Ok(count @ 1..)) => (i64::from(count), input.advanced()),
        (Kind::Number, _) => {
            return input
                .refuse(codes::OUT_OF_RANGE.at(input.span(), "a period is a whole number from 1 to 65_535"));
        }
        _ => (1, input),
    };
    let singular = unit.text().strip_suffix('s').filter(|_| input.kind() == Kind::Number);
    let period = match singular.unwrap_or(unit.text()) {
        "day" => Period::Days(count),
        "week" => Period::Days(7 * count),
        "month" => Period::Months(count),
        "quarter" => Period::Months(3 * count),
        "year" => Period::Months(12 * count),
        _ => return unit.expected("`day`, `week`, `month`, `quarter` or `year`"),
    };
    Ok((unit.advanced(), period))
}

/// A date, or a constant that begins with a name.
fn day(input: Tokens<'_>) -> Parsed<'_, Expr<'_>> {
    if input.kind() == Kind::Name {
        return expression(input);
    }
    date.map(|date| Expr { kind: ExprKind::Date(date.day), span: date.span }).parse(input)
}

pub fn due(input: Tokens<'_>) -> Parsed<'_, Due<'_>> {
    if let (input, Some(each)) = each(input)? {
        let (rest, (_, dates)) = (word("`on`"), place).parse(input)?;
        return Ok((rest, Due::ForEachId(each, dates)));
    }
    let next = input.advanced();
    let (input, due) = match (input.text(), next.kind()) {
        ("every", _) => {
            let month_ends =
                after(word("`on`"), (word("`month`"), word("`ends`")).map(|(first, last)| first.to(last)));
            (period, after(token(Kind::From), day), month_ends, after(word("`until`"), day))
                .map(|(period, from, month_ends, until)| Due::Every { period, from, month_ends, until })
                .parse(next)?
        }
        ("on", Kind::Name) => name.map(Due::OnVariable).parse(next)?,
        ("on", _) => date.map(Due::On).parse(next)?,
        _ => return input.expected("`every` or `on`"),
    };
    Ok(match after(word("`shifted`"), (name, token(Kind::In), name)).parse(input)? {
        (rest, Some((shift, _, calendar))) => (rest, Due::Shifted { due: due.into(), shift, calendar }),
        (rest, None) => (rest, due),
    })
}

pub fn calendar(start: Tokens<'_>) -> Parsed<'_, Calendar> {
    let ((mut input, _), mut calendar) = (token(Kind::OpenBrace)(start)?, Calendar::default());
    let mut list = "";
    while input.kind() != Kind::CloseBrace {
        let weekday = WEEKDAYS.iter().position(|day| *day == input.text());
        let (rest, ()) = match (input.text(), list, weekday) {
            ("weekend" | "holidays", ..) => {
                list = input.text();
                (input.advanced(), ())
            }
            ("from", ..) if calendar.first.is_none() => {
                date.map(|date| calendar.first = Some(date)).parse(input.advanced())?
            }
            ("until", ..) if calendar.last.is_none() => {
                date.map(|date| calendar.last = Some(date)).parse(input.advanced())?
            }
            (_, "weekend", Some(day)) => (input.advanced(), calendar.is_weekend[day] = true),
            (_, "weekend", None) => {
                return input.expected("a day such as `saturday`, `holidays`, `from`, `until` or `}`");
            }
            (_, "holidays", _) => date.map(|date| calendar.holidays.push(date)).parse(input)?,
            _ => return input.expected("`weekend`, `holidays`, `from` or `until`"),
        };
        (input, _) = opt(token(Kind::Comma)).parse(rest)?;
    }
    Ok((input.advanced(), calendar))
}
