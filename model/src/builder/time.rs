//! The date, and whose turn it is.
//!
//! A timer with fixed days keeps only the number of turns that it has had, so a term of thirty years costs no
//! more than one. Time may move to any day up to the next that is due.

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{Due, Measure, Numeric, Period, Term, TimerId, Type};
use proof_manifest_dsl::value::Number;
use proof_manifest_kernel::{Int, Polynomial};

use super::state::{Builder, NextTurn};
use crate::formula::Formula;
use crate::interval::Interval;
use crate::variable::{Column, Dependence, Key, Origin, StatePart};

impl Builder<'_> {
    pub(super) fn lay_out_time(&mut self) {
        let timers = &self.contract.timers;
        let Some(term) = self.contract.term.filter(|_| self.layout.reads_now || !timers.is_empty()) else {
            return;
        };
        let now = Polynomial::from(self.store(StatePart::Now, days_of(term)));
        self.clock.dates_matter =
            self.layout.reads_now || timers.iter().any(|timer| timer.due.variable().is_some());
        if timers.iter().skip(1).any(|timer| matches!(timer.due, Due::OnVariable(_))) {
            self.store(StatePart::TurnsToday, Interval::between(1, timers.len()));
        }
        self.clock.timers =
            (0..timers.len()).map(|timer| self.lay_out_timer(TimerId(timer), term, &now)).collect();
    }

    fn lay_out_timer(&mut self, id: TimerId, term: Term, now: &Polynomial) -> NextTurn {
        let timer = &self.contract[id];
        self.at = timer.heading.name_span;
        if let Due::ForEachId(dates) = timer.due {
            self.lay_out_deadlines(id, dates, now);
            return NextTurn { is_pending: Formula::FALSE, due: now.clone() };
        }
        if let Due::OnVariable(variable) = timer.due {
            let due = self.layout.find(StatePart::Cell(Column::Value(variable), Key::None));
            let due = due.map_or_else(|| self.ill_typed(Polynomial::default()), Polynomial::from);
            let comes_today = self.layout.find(StatePart::TurnsToday).map_or(Formula::FALSE, |turns| {
                let not_yet = self.terms.at_most(&turns.into(), &Polynomial::number(id.0));
                Formula::all([
                    not_yet,
                    self.terms.at_most(now, &due),
                    self.terms.less(&Polynomial::number(term.first), now),
                ])
            });
            return NextTurn { is_pending: Formula::any([self.terms.less(now, &due), comes_today]), due };
        }

        let ends = !matches!(timer.due, Due::Every { until: None, .. });
        let most = if ends { Some(Day::MAX) } else { term.last }.map(|last| timer.turns_until(last));
        let turns = Polynomial::from(
            self.store(StatePart::Turns(id), Interval { low: Some(Int::ZERO), high: most.map(Int::from) }),
        );
        let is_pending =
            most.map_or(Formula::TRUE, |most| self.terms.less(&turns, &Polynomial::number(most)));
        let has_run = self.terms.is_set(&turns);
        let (due, latest) = match timer.due {
            Due::Every { period: Period::Days(days), anchor, skipped, .. } => {
                let due = turns.plus(skipped).times(&days.into()).plus(anchor);
                (due.clone(), due.plus(-days))
            }
            Due::Every {
                period: period @ (Period::Months(months) | Period::MonthEnds(months)),
                anchor,
                skipped,
                ..
            } => {
                let back = i64::from(period == Period::MonthEnds(months));
                let day_of =
                    |periods: Polynomial| (Polynomial::number(anchor), periods.times(&months.into()));
                let days = [skipped, skipped - 1].map(|more| day_of(turns.clone().plus(more)));
                days.map(|(anchor, months)| self.terms.add_months(&anchor, &months).plus(-back)).into()
            }
            Due::On(day) => (Polynomial::number(day), Polynomial::number(day)),
            Due::Listed(ref days) => {
                [0, 1].map(|back| self.listed_day(days, &turns.clone().plus(-back))).into()
            }
            Due::OnVariable(_) | Due::ForEachId(_) => self.ill_typed(Default::default()),
        };
        // After its last turn in the term, a repeating timer is due on a later day still.
        let is_ahead = self.terms.at_most(now, &due);
        let is_ahead = if ends { is_pending.implies(is_ahead) } else { is_ahead };
        self.terms.assume(&Formula::all([is_ahead, has_run.implies(self.terms.at_most(&latest, now))]));
        NextTurn { is_pending, due }
    }

    /// The day at this position, or the nearest that there is.
    fn listed_day(&mut self, days: &[Day], position: &Polynomial) -> Polynomial {
        let gaps = Vec::from_iter(days.windows(2).map(|pair| Int::from(pair[1] - pair[0])));
        let passed = (1..days.len())
            .map(|later| self.terms.indicator(&self.terms.at_most(&Polynomial::number(later), position)));
        Polynomial::weighted_sum(gaps.iter().zip(&Vec::from_iter(passed))).plus(days[0])
    }

    /// Moves the date, and notes how many timers have had their turn on it.
    fn arrive(&mut self, date: &Polynomial, turns_today: usize) {
        for (stored, value) in
            [(StatePart::Now, date.clone()), (StatePart::TurnsToday, Polynomial::number(turns_today))]
        {
            self.step.values.extend(self.layout.find(stored).map(|variable| (variable, value)));
        }
    }

    /// Lets time pass to a day on which every timer has had its turn, and gives that day.
    pub(super) fn pass_time(&mut self, least_days: i64) -> Option<Polynomial> {
        let (now, term) = (Polynomial::from(self.layout.find(StatePart::Now)?), self.contract.term?);
        let mut date = now.clone();
        if self.clock.dates_matter {
            let ty = Type::Number(Numeric {
                measure: Measure::Date,
                step: Number::ONE,
                low: None,
                high: None,
                exact: false,
            });
            date = self
                .terms
                .choose(Origin::Input { name: "today".into(), ty }, days_of(term), Dependence::NONE)
                .into();
            self.terms.assume(&self.terms.at_most(&now.plus(least_days), &date));
        }
        for NextTurn { is_pending, due } in self.clock.timers.clone() {
            self.terms.assume(&is_pending.implies(self.terms.less(&date, &due)));
        }
        self.wait_for_followed_ids(&date, self.clock.timers.len());
        self.arrive(&date, self.clock.timers.len());
        Some(date)
    }

    /// Lets time pass to the timer's turn, which must be the next of all, and gives that day.
    /// If it is due for each id, this is the turn of the first received one.
    pub(super) fn take_turn(&mut self, id: TimerId) -> Polynomial {
        let NextTurn { is_pending, due } =
            self.turn_of_an_id(id).unwrap_or_else(|| self.clock.timers[id.0].clone());
        let last = self.contract.term.and_then(|term| term.last);
        let in_term = last.map_or(Formula::TRUE, |last| self.terms.at_most(&due, &Polynomial::number(last)));
        self.terms.assume(&Formula::all([is_pending, in_term]));
        for (position, other) in self.clock.timers.clone().into_iter().enumerate() {
            let waits = if position < id.0 {
                self.terms.less(&due, &other.due)
            } else {
                self.terms.at_most(&due, &other.due)
            };
            self.terms.assume(&other.is_pending.implies(waits));
        }
        self.wait_for_followed_ids(&due, id.0);
        self.arrive(&due, id.0 + 1);
        self.layout
            .find(StatePart::Turns(id))
            .into_iter()
            .for_each(|turns| self.add_to(turns, &Polynomial::number(1)));
        due
    }
}

fn days_of(term: Term) -> Interval {
    Interval { low: Some(term.first.into()), high: term.last.map(Int::from) }
}
