//! What the calendar says about the days on which monthly, quarterly and yearly timers are due.
//!
//! The model cannot count the days of each month, so it gets a few facts that are true of all turns.

use std::collections::BTreeSet;

use proof_manifest_kernel::Polynomial;

use crate::model::builder::Builder;
use crate::model::formula::Formula;
use crate::model::variable::Stored;
use proof_manifest_dsl::calendar::{CYCLE_MONTHS, Day, date_of};
use proof_manifest_dsl::contract::{Due, ExprKind, Period, Term, TimerId};
use proof_manifest_dsl::value::Value;

/// A contract's first dates, in order, get exact facts.
const MOST_LANDMARKS: usize = 32;
/// Each monthly timer is related to this many of those before it.
const MOST_NEIGHBOURS: usize = 8;

struct Monthly {
    id: TimerId,
    months: i64,
    turns: Polynomial,
    due: Polynomial,
    /// The month in which it is next due, counted from year 0.
    month: Polynomial,
    day_of_month: i64,
}

impl Builder<'_> {
    /// The days of the timer's turns, one past the term's end. One whole cycle of the calendar stands for all.
    fn days_of_turns(&self, id: TimerId) -> Vec<Day> {
        let (timer, cycle) = (&self.contract[id], CYCLE_MONTHS.unsigned_abs());
        let last = self.contract.term.and_then(|term| term.last);
        let turns = last.map_or(cycle, |last| timer.turns_until(last).min(cycle));
        (0..=turns + 1).filter_map(|turn| timer.due_day(turn)).collect()
    }

    /// The least and the most.
    pub(crate) fn days_between_turns(&self, id: TimerId) -> (i64, i64) {
        let days = self.days_of_turns(id);
        let gaps = || days.windows(2).map(|pair| pair[1] - pair[0]);
        (gaps().min().unwrap_or(0), gaps().max().unwrap_or(0))
    }

    pub(crate) fn lay_out_calendar(&mut self, term: Term, now: &Polynomial) {
        let monthly: Vec<Monthly> =
            (0..self.contract.timers.len()).filter_map(|timer| self.monthly(TimerId(timer))).collect();
        let landmarks = if monthly.is_empty() { Vec::new() } else { self.landmarks(term) };
        let mut facts = Vec::new();
        for (position, timer) in monthly.iter().enumerate() {
            facts.push(self.pace(timer));
            let declared = &self.contract[timer.id];
            let counts =
                landmarks.iter().flat_map(|day| [declared.turns_until(day - 1), declared.turns_until(*day)]);
            facts.extend(
                counts
                    .collect::<BTreeSet<u64>>()
                    .into_iter()
                    .map(|count| self.around_turn(timer, count, now)),
            );
            let neighbours = monthly[..position].iter().rev().take(MOST_NEIGHBOURS);
            facts.extend(neighbours.map(|earlier| self.order_of(earlier, timer)));
        }
        facts.iter().for_each(|fact| self.terms.assume(fact));
        self.clock.calendar = facts;
    }

    fn monthly(&self, id: TimerId) -> Option<Monthly> {
        let Due::Every { period: Period::Months(months), anchor, skipped, .. } = self.contract[id].due else {
            return None;
        };
        let (anchor, turns) = (date_of(anchor)?, Polynomial::from(self.layout.find(Stored::Turns(id))?));
        let month = turns
            .clone()
            .plus(skipped)
            .times(&months.into())
            .plus(i64::from(anchor.year()) * 12 + i64::from(anchor.month()));
        Some(Monthly {
            id,
            months,
            turns,
            due: self.clock.timers[id.0].due.clone(),
            month,
            day_of_month: anchor.day().into(),
        })
    }

    /// The days in the term that the contract names. Any number that could be one is taken for one.
    fn landmarks(&self, term: Term) -> Vec<Day> {
        let mut days = BTreeSet::new();
        let mut note = |value: &Value| {
            if let Value::Number(number) = value {
                days.extend(Day::try_from(number.floor()).ok());
            }
        };
        for owner in self.contract.owners() {
            self.contract.visit_expressions(owner, &mut |expression| {
                if let ExprKind::Literal(value) = &expression.kind {
                    note(value);
                }
            });
        }
        self.contract.places.iter().for_each(|place| note(place.first.at(None)));
        days.extend(
            self.contract
                .timers
                .iter()
                .filter(|timer| matches!(timer.due, Due::On(_)))
                .filter_map(|timer| timer.due_day(0)),
        );
        let in_term =
            days.into_iter().filter(|day| term.first <= *day && term.last.is_none_or(|last| *day <= last));
        in_term.take(MOST_LANDMARKS).chain([term.first]).chain(term.last).collect()
    }

    /// The days lie between two lines, whose slopes are the whole numbers around the mean period.
    fn pace(&self, timer: &Monthly) -> Formula {
        let slow = timer.months * proof_manifest_dsl::calendar::CYCLE_DAYS / CYCLE_MONTHS;
        let days = self.days_of_turns(timer.id);
        let offsets = |slope: i64| days.iter().zip(0..).map(move |(day, turn)| day - slope * turn);
        let line =
            |slope: i64, offset: Option<i64>| timer.turns.times(&slope.into()).plus(offset.unwrap_or(0));
        Formula::all([
            self.terms.at_most(&line(slow, offsets(slow).min()), &timer.due),
            self.terms.at_most(&timer.due, &line(slow + 1, offsets(slow + 1).max())),
        ])
    }

    /// The exact days on either side of having had `count` turns.
    fn around_turn(&self, timer: &Monthly, count: u64, now: &Polynomial) -> Formula {
        let day = |turn: Option<u64>| {
            turn.and_then(|turn| self.contract[timer.id].due_day(turn)).map(Polynomial::number)
        };
        let (terms, turns) = (&self.terms, Polynomial::number(count));
        let (at_least, at_most) = (terms.at_most(&turns, &timer.turns), terms.at_most(&timer.turns, &turns));
        let next = day(Some(count)).map(|next| {
            [
                at_least.implies(terms.at_most(&next, &timer.due)),
                at_most.implies(terms.at_most(&timer.due, &next)),
            ]
        });
        let latest = day(count.checked_sub(1)).map(|latest| {
            [
                at_least.implies(terms.at_most(&latest, now)),
                at_least.negated().implies(terms.at_most(&timer.due, &latest)),
            ]
        });
        Formula::all(next.into_iter().chain(latest).flatten())
    }

    /// An earlier month has earlier days, and in one month the days are as far apart as clamping leaves them.
    fn order_of(&self, a: &Monthly, b: &Monthly) -> Formula {
        let apart = |length: i64| b.day_of_month.min(length) - a.day_of_month.min(length);
        let (least, most) = (apart(28).min(apart(31)), apart(28).max(apart(31)));
        let (terms, distance) = (&self.terms, &b.due - &a.due);
        // From a day of one month to a day of the next, the least distance is over the end of February.
        let across = |from: &Monthly, to: &Monthly| {
            let least = 28 - from.day_of_month.min(28) + to.day_of_month.min(28);
            terms.less(&from.month, &to.month).implies(terms.at_most(&from.due.clone().plus(least), &to.due))
        };
        let within = [
            terms.at_most(&Polynomial::number(least), &distance),
            terms.at_most(&distance, &Polynomial::number(most)),
        ];
        Formula::all([
            across(a, b),
            across(b, a),
            terms.equal(&a.month, &b.month).implies(Formula::all(within)),
        ])
    }
}
