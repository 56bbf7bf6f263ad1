//! The date, and whose turn it is.
//!
//! A timer with fixed days keeps only the number of turns that it has had, so a term of thirty years costs no
//! more than one. Time may move to any day up to the next that is due.

use proof_manifest_dsl::contract::{Due, Measure, Numeric, Period, Term, TimerId, Type};
use proof_manifest_dsl::value::Number;
use proof_manifest_kernel::{Int, Polynomial};

use crate::model::builder::{Builder, NextTurn, Values};
use crate::model::formula::Formula;
use crate::model::interval::Interval;
use crate::model::variable::{Column, Dependence, Key, Origin, Stored};

impl Builder<'_> {
    pub(crate) fn lay_out_time(&mut self) {
        let timers = &self.contract.timers;
        let Some(term) = self.contract.term.filter(|_| self.layout.reads_now || !timers.is_empty()) else {
            return;
        };
        let now = Polynomial::from(self.store(Stored::Now, days_of(term)));
        let is_on_variable =
            |timer: &proof_manifest_dsl::contract::Timer| matches!(timer.due, Due::OnVariable(_));
        self.clock.dates_matter = self.layout.reads_now || timers.iter().any(is_on_variable);
        if timers.iter().skip(1).any(is_on_variable) {
            self.store(Stored::TurnsToday, Interval::between(1, timers.len()));
        }
        self.clock.timers =
            (0..timers.len()).map(|timer| self.lay_out_timer(TimerId(timer), term, &now)).collect();
        self.lay_out_calendar(term, &now);
    }

    fn lay_out_timer(&mut self, id: TimerId, term: Term, now: &Polynomial) -> NextTurn {
        let timer = &self.contract[id];
        self.at = timer.heading.name_span;
        if let Due::OnVariable(variable) = timer.due {
            let due = self.layout.find(Stored::Cell(Column::Value(variable), Key::None));
            let due = due.map_or_else(|| self.ill_typed(Polynomial::default()), Polynomial::from);
            let comes_today = self.layout.find(Stored::TurnsToday).map_or(Formula::FALSE, |turns| {
                let not_yet = self.terms.at_most(&turns.into(), &Polynomial::number(id.0));
                Formula::all([
                    not_yet,
                    self.terms.at_most(now, &due),
                    self.terms.less(&Polynomial::number(term.first), now),
                ])
            });
            return NextTurn { is_pending: Formula::any([self.terms.less(now, &due), comes_today]), due };
        }

        let most = match timer.due {
            Due::On(_) => Some(1),
            _ => term.last.map(|last| timer.turns_until(last)),
        };
        let turns = Polynomial::from(
            self.store(Stored::Turns(id), Interval { low: Some(Int::ZERO), high: most.map(Int::from) }),
        );
        let is_pending =
            most.map_or(Formula::TRUE, |most| self.terms.less(&turns, &Polynomial::number(most)));
        let has_run = self.terms.is_set(&turns);
        let (due, latest) = match timer.due {
            Due::Every { period: Period::Days(days), anchor, skipped, .. } => {
                let due = turns.plus(skipped).times(&days.into()).plus(anchor);
                (due.clone(), due.plus(-days))
            }
            Due::Every { period: Period::Months(months), anchor, skipped, .. } => {
                let due = self
                    .terms
                    .add_months(&Polynomial::number(anchor), &turns.plus(skipped).times(&months.into()));
                (due.clone(), due.plus(-self.days_between_turns(id).1))
            }
            Due::On(day) => (Polynomial::number(day), Polynomial::number(day)),
            _ => self.ill_typed(Default::default()),
        };
        // After its last turn in the term, a repeating timer is due on a later day still.
        let is_ahead = self.terms.at_most(now, &due);
        let is_ahead = if matches!(timer.due, Due::On(_)) { is_pending.implies(is_ahead) } else { is_ahead };
        self.terms.assume(&Formula::all([is_ahead, has_run.implies(self.terms.at_most(&latest, now))]));
        NextTurn { is_pending, due }
    }

    /// Moves the date, and notes how many timers have had their turn on it.
    fn arrive(&mut self, date: &Polynomial, turns_today: usize) {
        for (stored, value) in
            [(Stored::Now, date.clone()), (Stored::TurnsToday, Polynomial::number(turns_today))]
        {
            self.run.values.extend(self.layout.find(stored).map(|variable| (variable, value)));
        }
    }

    /// Lets time pass to a day on which every timer has had its turn, and gives that day.
    pub(crate) fn pass_time(&mut self, least_days: i64) -> Option<Polynomial> {
        let (now, term) = (Polynomial::from(self.layout.find(Stored::Now)?), self.contract.term?);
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
        self.arrive(&date, self.clock.timers.len());
        Some(date)
    }

    /// Lets time pass to the timer's turn, which must be the next of all, and gives that day.
    pub(crate) fn take_turn(&mut self, id: TimerId) -> Polynomial {
        let NextTurn { is_pending, due } = self.clock.timers[id.0].clone();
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
        self.arrive(&due, id.0 + 1);
        self.layout
            .find(Stored::Turns(id))
            .into_iter()
            .for_each(|turns| self.add_to(turns, &Polynomial::number(1)));
        due
    }

    /// A monthly timer's next day is a new variable, of which the calendar says all that it said of the last.
    pub(crate) fn look_up_next_turn(&mut self, id: TimerId, after: &Values) {
        if let Due::Every { period: Period::Months(_), .. } = self.contract[id].due {
            let due = self.clock.timers[id.0].due.clone();
            let wait = &due.substitute(|variable| after.get(&variable)) - &due;
            let (least, most) = self.days_between_turns(id);
            let within = [
                self.terms.at_most(&Polynomial::number(least), &wait),
                self.terms.at_most(&wait, &Polynomial::number(most)),
            ];
            self.terms.assume(&Formula::all(within));
            for fact in self.clock.calendar.clone() {
                if fact
                    .atoms()
                    .iter()
                    .any(|atom| due.variables().any(|day| atom.term().coefficient(day).is_some()))
                {
                    self.terms.assume(&self.terms.substitute(&fact, &|variable| after.get(&variable)));
                }
            }
        }
    }
}

fn days_of(term: Term) -> Interval {
    Interval { low: Some(term.first.into()), high: term.last.map(Int::from) }
}
