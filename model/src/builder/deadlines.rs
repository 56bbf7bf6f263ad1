//! Timers that are due for each id. An id's turn is pending if its day lies ahead, or if it is *waiting*: its day is
//! today, and it has not had its turn. The ids of one day take their turns in any order.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{Domain, KindId, Owner, PlaceId, TimerId, Type};
use proof_manifest_kernel::{Polynomial, Var};

use super::state::{Builder, NextTurn};
use super::symbol::Holder;
use crate::formula::Formula;
use crate::interval::Interval;
use crate::variable::{Column, Dependence, Key, StatePart};

type Deadlines = (TimerId, PlaceId, KindId);

impl Builder<'_> {
    pub(super) fn lay_out_deadlines(&mut self, timer: TimerId, dates: PlaceId, now: &Polynomial) {
        let Some(Domain::Id(kind)) = self.contract[dates].key else { return self.ill_typed(()) };
        self.clock.for_each_id.push((timer, dates, kind));
        for id in 0..self.followed_ids {
            let waiting = self
                .store(StatePart::Cell(Column::Waiting(timer), Key::Id(kind, id)), Interval::between(0, 1));
            self.layout.kinds[kind.0].stored.extend((id == 0).then_some((waiting, Column::Waiting(timer))));
            let (due, _) = self.deadline_of(Holder::Followed(id), (timer, dates, kind));
            self.terms
                .assume(&self.terms.is_set(&waiting.into()).implies(self.terms.equal(&due.into(), now)));
        }
    }

    /// The variables of an id's day, and of whether it is waiting.
    fn deadline_of(&mut self, id: Holder, (timer, dates, kind): Deadlines) -> (Var, Var) {
        let both = self.entry_of(id, Column::Value(dates), kind).zip(self.entry_of(
            id,
            Column::Waiting(timer),
            kind,
        ));
        both.unwrap_or_else(|| self.ill_typed((Var(0), Var(0))))
    }

    /// As the step begins.
    fn next_turn_of(&mut self, id: Holder, deadlines: Deadlines) -> NextTurn {
        let (due, waiting) = self.deadline_of(id, deadlines);
        let now = self.layout.find(StatePart::Now).unwrap_or_else(|| self.ill_typed(due));
        let is_pending =
            Formula::any([self.terms.less(&now.into(), &due.into()), self.terms.is_set(&waiting.into())]);
        NextTurn { is_pending, due: due.into() }
    }

    /// Receives the id whose turn it is, if the timer is due for each.
    pub(super) fn turn_of_an_id(&mut self, timer: TimerId) -> Option<NextTurn> {
        let deadlines @ (.., kind) = *self.clock.for_each_id.iter().find(|(each, ..)| *each == timer)?;
        let name = self.contract.body_of(Owner::Schedule(timer)).map_or("day", |body| &body.locals[0].name);
        let identity = self.input(name.into(), &Type::Id(kind), Dependence::NONE);
        let id = Holder::Received(self.receive(kind, identity));
        Some(self.next_turn_of(id, deadlines))
    }

    /// The step comes on `date`, after all that day's turns of the first `timers`. No id's pending turn comes before it.
    pub(super) fn wait_for_followed_ids(&mut self, date: &Polynomial, timers: usize) {
        self.step.arrival = Some((date.clone(), timers));
        let kinds = BTreeSet::from_iter(self.clock.for_each_id.iter().map(|(.., kind)| *kind));
        for kind in kinds {
            self.holders(kind).into_iter().for_each(|id| self.wait_for(id, kind));
        }
    }

    pub(super) fn wait_for(&mut self, id: Holder, kind: KindId) {
        let Some((date, timers)) = self.step.arrival.clone() else { return };
        for deadlines @ (timer, ..) in
            self.clock.for_each_id.clone().into_iter().filter(|(.., each)| *each == kind)
        {
            let NextTurn { is_pending, due } = self.next_turn_of(id, deadlines);
            let is_later = self.terms.at_most(&date.clone().plus(i64::from(timer.0 < timers)), &due);
            self.terms.assume(&is_pending.implies(is_later));
        }
    }

    /// Writes which ids are waiting after the step, as its values now stand.
    pub(super) fn note_who_waits(&mut self) {
        let Some(((date, timers), term)) = self.step.arrival.clone().zip(self.contract.term) else { return };
        for deadlines @ (timer, ..) in self.clock.for_each_id.clone() {
            for id in (0..self.followed_ids).map(Holder::Followed) {
                let (due, waiting) = self.deadline_of(id, deadlines);
                let has_yet_to_come = match timer.0.cmp(&timers) {
                    Ordering::Less => Formula::FALSE,
                    Ordering::Equal => {
                        let is_its_turn = self.is_same(&self.identity(Holder::Received(0)), id);
                        Formula::all([self.next_turn_of(id, deadlines).is_pending, is_its_turn.negated()])
                    }
                    Ordering::Greater => self.terms.less(&Polynomial::number(term.first), &date),
                };
                let waits = Formula::all([has_yet_to_come, self.terms.equal(&self.current(due), &date)]);
                self.step.values.insert(waiting, self.terms.indicator(&waits));
            }
        }
    }
}
