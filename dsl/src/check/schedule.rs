//! When a schedule is due.

use super::analysis::DefinitionKind as Kind;
use super::business_days::shift;
use super::checker::Checker;
use super::scope::Meaning;
use super::symbols::Space;
use super::ty::Ty;
use crate::calendar::{self, Day};
use crate::contract::*;
use crate::diagnostic::codes;
use crate::obligation::owners_reached;
use crate::show;
use crate::source_limits::{PERIODS, TIMED_STEPS};
use crate::syntax::tree::{self, Each, Name};
use crate::value::Value;

impl<'a> Checker<'a> {
    pub(super) fn due(&mut self, due: &'a tree::Due<'a>, name: Span) -> Option<Due> {
        let whole_term = self.term_for("a schedule", name)?;
        let term = self.own_term()?;
        Some(match due {
            tree::Due::On(date) => Due::On(self.in_term(date.day, date.span)?),
            tree::Due::Every { period, from, month_ends, until } => {
                let (first, last) = (self.day_in_term(from.as_ref()), self.day_in_term(until.as_ref()));
                let (first, last) = (first?, last?);
                if let Some(until) = until {
                    self.is_later(until.span);
                }
                let (anchor, skipped) = (first.unwrap_or(term.first), i64::from(first.is_none()));
                match (self.period(*period, name), month_ends) {
                    (period, None) => Due::Every { period, anchor, skipped, until: last },
                    (Period::Days(_), Some(span)) => {
                        return self.fail(
                            codes::WRONG_KIND
                                .at(*span, "a schedule on month ends counts in months, quarters or years"),
                        );
                    }
                    (Period::Months(months) | Period::MonthEnds(months), Some(span)) => {
                        self.is_later(*span);
                        let month = calendar::month_of(&anchor.into()) + (1 - skipped);
                        let anchor = calendar::add_months(&0.into(), &month).try_into().ok()?;
                        Due::Every { period: Period::MonthEnds(months), anchor, skipped, until: last }
                    }
                }
            }
            tree::Due::OnVariable(name) => match self.date_constant(name) {
                Some(day) => Due::On(self.in_term(day, name.span)?),
                None => Due::OnVariable(self.date_variable(name, None)?),
            },
            tree::Due::ForEachId(each, dates) => self.for_each_id(each, dates, whole_term)?,
            tree::Due::Shifted { due, shift, calendar } => {
                let due = self.due(due, name)?;
                if due.variable().is_some() {
                    let error = codes::WRONG_KIND.at(shift.span, "only constant dates are shifted here");
                    return self.fail(error.help("shift the date where the variable is set"));
                }
                self.shifted(due, shift, calendar, term)?
            }
        })
    }

    /// The term, which `what` needs for its timer.
    pub(super) fn term_for(&mut self, what: &str, name: Span) -> Option<Term> {
        let term = self.need_term(what, name)?;
        if term.last.is_none() {
            let subject = crate::syntax::tokens_of(self.source, name);
            self.contract.exits.push(Exit { kind: ExitKind::EndlessTerm, subject, span: name });
        }
        Some(term)
    }

    pub(super) fn period(&mut self, period: Period, name: Span) -> Period {
        if !matches!(period, Period::Days(1 | 7) | Period::Months(1 | 3 | 12)) {
            self.is_later(name);
        }
        period
    }

    pub(super) fn in_term(&mut self, day: Day, span: Span) -> Option<Day> {
        let term = self.own_term()?;
        if day < term.first || term.last.is_some_and(|last| last < day) {
            return self.fail(
                codes::OUT_OF_RANGE.at(span, "this date lies outside the term").label(term.span, "the term"),
            );
        }
        Some(day)
    }

    fn day_in_term(&mut self, written: Option<&'a tree::Expr<'a>>) -> Option<Option<Day>> {
        let Some(written) = written else { return Some(None) };
        if !matches!(written.kind, tree::ExprKind::Date(_)) {
            self.is_later(written.span);
        }
        let day = self.constant_of(written, &self.numeric(Measure::Date), "a schedule's date")?;
        self.in_term(day.as_day().unwrap_or(Day::MIN), written.span).map(Some)
    }

    fn date_constant(&mut self, name: &Name) -> Option<Day> {
        let symbol = self.names.get(Space::Values, &name.text)?;
        let constant = self.contract.constants.get(symbol.index).filter(|_| symbol.kind == Kind::Constant)?;
        let is_date = matches!(&constant.ty, Some(Type::Number(numeric)) if numeric.measure == Measure::Date);
        let day = constant.value.as_day().filter(|_| is_date)?;
        self.refer(name.span, symbol.span);
        self.is_later(name.span);
        Some(day)
    }

    fn date_variable(&mut self, name: &Name, key: Option<KindId>) -> Option<PlaceId> {
        let wanted = if key.is_some() {
            "a date variable that is keyed by that id"
        } else {
            "a date variable without a key"
        };
        let symbol = self.find(name, &[Kind::Variable], wanted)?;
        self.ready(symbol, name)?;
        let (id, variable) = (PlaceId(symbol.index), &self.contract.places[symbol.index]);
        if variable.key != key.map(Domain::Id)
            || self.names.families.contains_key(&id)
            || !matches!(&variable.ty, Type::Number(numeric) if numeric.measure == Measure::Date)
        {
            let error =
                codes::WRONG_KIND.at(name.span, format!("expected {wanted}, and `{}` is none", name.text));
            return self.fail(error.label(symbol.span, "declared here"));
        }
        Some(id)
    }

    /// Binds the id that a timer is due for, as the first local.
    pub(super) fn bind_id(&mut self, each: &'a Each<'a>) -> Option<KindId> {
        let kind = self.find(&each.over, &[Kind::Id], "a kind of id").map(|symbol| KindId(symbol.index));
        self.bind(
            &each.binder,
            Kind::Parameter,
            kind.map_or(Meaning::Broken, |kind| Meaning::Value(Ty::Id(kind))),
        );
        kind
    }

    fn for_each_id(&mut self, each: &'a Each<'a>, written: &tree::Place, term: Term) -> Option<Due> {
        self.is_later(each.binder.span);
        let kind = self.bind_id(each)?;
        let (name, dates) = (&written.name, self.date_variable(&written.name, Some(kind))?);
        match &written.keys[..] {
            [key] if key.name().is_some_and(|key| key.text == each.binder.text) => {
                self.refer(key.span, each.binder.span)
            }
            _ => {
                let message = format!("each id has its own day: write `{}[{}]`", name.text, each.binder.text);
                return self.fail(codes::WRONG_KIND.at(name.span, message));
            }
        }
        if *self.contract[dates].first.at(None) > Value::Number(term.first.into()) {
            let message =
                format!("every id that there is would fall due on the first value of `{}`", name.text);
            return self.fail(
                codes::EVERY_ID
                    .at(name.span, message)
                    .help("start it at the term's first day, on which no variable is due"),
            );
        }
        Some(Due::ForEachId(dates))
    }

    fn shifted(&mut self, due: Due, rule: &Name, calendar: &Name, term: Term) -> Option<Due> {
        let (calendar, span) = (self.named_calendar(calendar)?, rule.span.to(calendar.span));
        let timer = Timer { heading: Heading::default(), due, work: TimedWork::Schedule(Body::default()) };
        let days = (0..=PERIODS as u64).map_while(|turn| timer.due_day(turn));
        let days = Vec::from_iter(days.take_while(|day| term.last.is_none_or(|last| *day <= last)));
        if days.is_empty() || days.len() > PERIODS {
            let message =
                format!("a shifted schedule has from 1 date to the limit of {}", show::count(PERIODS));
            return self.fail(codes::LIMIT.at(span, message).help("say when it ends, with `until`"));
        }
        let mut shifted = Vec::new();
        for day in days {
            let mut writer = self.writer(span);
            let Some(value) = shift(&rule.text, &mut writer, &self.contract.calendars[calendar], &day.into())
            else {
                let message =
                    "a shift is `following`, `preceding`, `modified_following` or `modified_preceding`";
                return self.fail(codes::UNKNOWN_NAME.at(rule.span, message));
            };
            let ty = Ty::of(&self.numeric(Measure::Date));
            let moved =
                self.settled(span, |checker| checker.written_out(writer, value, SiteKind::Calendar, ty))?;
            let flaw = match moved.constant_number().and_then(|day| Day::try_from(day.floor()).ok()) {
                None => "is not covered by the calendar",
                Some(day) if day < term.first || term.last.is_some_and(|last| last < day) => {
                    "is shifted out of the term"
                }
                Some(day) if shifted.last().is_some_and(|last| day <= *last) => {
                    "is shifted onto the date before it"
                }
                Some(day) => {
                    shifted.push(day);
                    continue;
                }
            };
            return self.fail(codes::OUT_OF_RANGE.at(span, format!("the date {} {flaw}", show::date(day))));
        }
        Some(Due::Listed(shifted))
    }

    /// The ids that are due on a day are known when their schedule's turn comes, so none may move another's day.
    pub(super) fn check_deadlines_of_ids(&mut self) {
        for timer in (0..self.contract.timers.len()).map(TimerId) {
            let Due::ForEachId(dates) = self.contract[timer].due else { continue };
            let (owner, mut writes) = (Owner::Schedule(timer), false);
            let Some(held) = self.effects_of.get(&owner).and_then(|effects| effects.implicit_id) else {
                continue;
            };
            let mut holds = false;
            for owner in owners_reached(&self.contract, owner) {
                self.contract.visit_statements(owner, &mut |each| {
                    writes |= each.written().any(|entry| entry.place == dates)
                });
                self.contract.visit_expressions(owner, &mut |each| {
                    holds |= matches!(each.kind, ExprKind::Held { .. })
                });
            }
            if writes && holds {
                let message =
                    "a schedule for each id cannot both set their days and use the id in a variable";
                self.report(codes::EVERY_ID.at(held, message));
            }
        }
    }

    pub(super) fn check_timed_steps(&mut self) {
        let Some(Term { first, last: Some(last), span }) = self.contract.term else { return };
        let judges_days = self.contract.promises.iter().any(|promise| promise.reads_now);
        let mut steps = if judges_days { last.abs_diff(first) } else { 0 };
        for timer in &self.contract.timers {
            steps +=
                if let Due::Every { .. } | Due::Listed(_) = timer.due { timer.turns_until(last) } else { 1 };
            if steps > TIMED_STEPS {
                break;
            }
        }
        if steps > TIMED_STEPS {
            let message =
                format!("this term holds more than the limit of {} timed steps", show::count(TIMED_STEPS));
            self.report(codes::LIMIT.at(span, message).help("shorten it, or leave out its end"));
        }
    }
}
