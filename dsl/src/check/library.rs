//! The built-in functions that are written out in core forms: their arguments, and their types.

use super::checker::{Checker, each};
use super::term::{Term, Writer};
use super::ty::{Dimension, Grain, Ty, Typed};
use super::{business_days, dates};
use crate::contract::{Measure, SiteKind, Span};
use crate::diagnostic::codes;
use crate::syntax::tree::{self, Name};
use crate::value::Number;

impl<'a> Checker<'a> {
    pub(super) fn library(
        &mut self,
        name: &Name,
        arguments: &'a [tree::Expr<'a>],
        span: Span,
    ) -> Option<Typed> {
        use Measure::{Date, Int};
        let function = &*name.text;
        let (writer, value, ty) = match (function, arguments) {
            ("year" | "month" | "day" | "weekday", [_]) => {
                let (mut writer, [date]) = self.arguments(arguments, [Date], span)?;
                let value = dates::part(function, &mut writer, &date);
                (writer, value, self.ty_of(Int))
            }
            ("start_of_month" | "end_of_month" | "end_of_quarter" | "end_of_year", [_]) => {
                let (mut writer, [date]) = self.arguments(arguments, [Date], span)?;
                let value = dates::boundary(function, &mut writer, &date);
                (writer, value, self.ty_of(Date))
            }
            ("weeks_between" | "months_between" | "quarters_between" | "years_between", [_, _]) => {
                let (mut writer, [start, end]) = self.arguments(arguments, [Date, Date], span)?;
                let value = dates::periods(function, &mut writer, &start, &end);
                (writer, value, self.ty_of(Int))
            }
            ("years_actual_360" | "years_actual_365" | "years_actual_actual" | "years_30e_360", [_, _]) => {
                let (mut writer, [start, end]) = self.arguments(arguments, [Date, Date], span)?;
                let (value, parts) = dates::years(function, &mut writer, &start, &end);
                (writer, value, Ty::number(Dimension::Plain, Grain::of(&(Number::ONE / Number::from(parts)))))
            }
            (
                "is_business_day" | "following" | "preceding" | "modified_following" | "modified_preceding",
                [_, calendar],
            )
            | ("add_business_days" | "business_days_between", [_, _, calendar]) => {
                self.on_calendar(function, arguments, calendar, span)?
            }
            ("pow", [base, exponent]) => return self.power(base, exponent, span),
            ("annuity", [amount, rate, periods]) => return self.annuity(amount, rate, periods, span),
            ("graduated", [value, table]) => return self.graduated(value, table, span),
            _ => return self.misused(name, span),
        };
        self.written_out(writer, value, SiteKind::Calendar, ty)
    }

    fn ty_of(&self, measure: Measure) -> Ty {
        Ty::of(&self.numeric(measure))
    }

    /// The first arguments, bound in a new writer.
    fn arguments<const N: usize>(
        &mut self,
        written: &'a [tree::Expr<'a>],
        wanted: [Measure; N],
        span: Span,
    ) -> Option<(Writer, [Term; N])> {
        let values = each(
            written
                .iter()
                .zip(wanted)
                .map(|(value, measure)| self.expression_of(value, &self.numeric(measure))),
        )?;
        let mut writer = self.writer(span);
        let terms = Vec::from_iter(values.into_iter().map(|value| writer.argument(value)));
        Some((writer, terms.try_into().ok()?))
    }

    fn on_calendar(
        &mut self,
        function: &str,
        arguments: &'a [tree::Expr<'a>],
        calendar: &tree::Expr,
        span: Span,
    ) -> Option<(Writer, Term, Ty)> {
        use Measure::{Date, Int};
        let Some(name) = calendar.name() else {
            return self.fail(codes::WRONG_KIND.at(calendar.span, "expected the name of a calendar"));
        };
        let calendar = self.named_calendar(name).map(|index| self.contract.calendars[index].clone())?;
        if arguments.len() == 2 {
            let (mut writer, [date]) = self.arguments(arguments, [Date], span)?;
            let (value, ty) = match business_days::shift(function, &mut writer, &calendar, &date) {
                Some(shifted) => (shifted, self.ty_of(Date)),
                None => (business_days::is_business_day(&mut writer, &calendar, &date), Ty::Bool),
            };
            return Some((writer, value, ty));
        }
        let adds = function == "add_business_days";
        let (mut writer, [date, second]) =
            self.arguments(arguments, [Date, if adds { Int } else { Date }], span)?;
        let formula =
            if adds { business_days::add_business_days } else { business_days::business_days_between };
        let value = formula(&mut writer, &calendar, &date, &second);
        Some((writer, value, self.ty_of(if adds { Date } else { Int })))
    }
}
