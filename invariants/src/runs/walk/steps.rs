//! One step of a walk, and what is noted after it.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::EventId;
use proof_manifest_dsl::trace::{Call, Line};

use super::{Walk, Walker};
use crate::guess::weights::effect_between;
use crate::point::Point;
use crate::runs::arguments::Appetite;
use crate::runs::guards::Fit;
use crate::runs::novelty::News;

const MOST_EFFECTS: usize = 300;
/// A run is looked at for so many ids at most.
const MOST_IDS_SEEN: usize = 3;
/// The states of one stretch hold at most about this many values.
const MOST_SEEN: usize = 150_000;
/// So many sets of arguments are tried before an event is passed over.
const TRIES: usize = 3;

impl Walk<'_, '_> {
    pub(super) fn today(&self) -> Option<Day> {
        self.at.run.machine.state().now()
    }

    /// Takes a line of another run, with other arguments if it must.
    pub(super) fn again(&mut self, line: &Line) {
        let line = Line { date: line.date.max(self.today()), call: line.call.clone() };
        if !self.push(&line)
            && let Some(call) = &line.call
        {
            self.send(call.event, Appetite::Everything);
        }
    }

    /// Waits until any later day, until the next landmark, or, for the other kinds, until its eve.
    pub(super) fn pause(&mut self, kind: u8) {
        let (arguments, state) = (&mut self.walker.arguments, self.at.run.machine.state());
        let day = match kind {
            0 => arguments.later_day(state),
            1 => arguments.next_landmark(state),
            _ => arguments.next_landmark(state).map(|day| day - 1),
        };
        self.wait_until(day);
    }

    pub(super) fn wait_for_a_landmark(&mut self) {
        let day = self.walker.arguments.next_landmark(self.at.run.machine.state());
        self.wait_until(day);
    }

    pub(super) fn wait_until(&mut self, day: Option<Day>) -> bool {
        day > self.today() && self.push(&Line { date: day, call: None })
    }

    /// Gives the call if one was accepted.
    pub(super) fn send(&mut self, event: EventId, appetite: Appetite) -> Option<Call> {
        let mut may_wait = true;
        for attempt in 0..TRIES {
            let Walker { contract, translation, arguments, guards, .. } = &mut *self.walker;
            let (state, guards) = (self.at.run.machine.state(), &guards[event.0]);
            if guards.is_hopeless(&self.at.point, self.budget) {
                return None;
            }
            let mut call = arguments.call(
                event,
                state,
                if attempt + 1 < TRIES { appetite } else { Appetite::WhatIsLeft },
                attempt > 0,
            );
            let _ = self.budget.spend(2 + 5 * call.arguments.len() as u64);
            let explores = appetite == Appetite::Any && attempt == 0 && arguments.rng.u8(..3) == 0;
            match guards.for_call(&call).fit(
                (contract, translation),
                (state, &self.at.point),
                &mut call,
                explores,
                &mut arguments.rng,
                self.budget,
            ) {
                Fit::Ready if self.push(&Line { date: self.today(), call: Some(call.clone()) }) => {
                    return Some(call);
                }
                Fit::NotBefore(day) if may_wait => {
                    may_wait = false;
                    self.wait_until(Some(day));
                    if explores && self.push(&Line { date: self.today(), call: Some(call.clone()) }) {
                        return Some(call);
                    }
                }
                Fit::Hopeless => return None,
                _ if call.arguments.is_empty() => return None,
                _ => {}
            }
        }
        None
    }

    pub(super) fn push(&mut self, line: &Line) -> bool {
        let (known, today) = (self.hits.count(), self.today());
        let is_accepted = self.at.run.push(line, self.hits, self.budget);
        if is_accepted || self.today() != today {
            self.look(self.hits.count() > known, line.call.as_ref());
        }
        is_accepted
    }

    /// Notes the state in which the run ends.
    pub(super) fn look(&mut self, has_reached_a_goal: bool, call: Option<&Call>) {
        let (walker, budget) = (&mut *self.walker, self.budget);
        let (Walker { contract, translation, .. }, state) = (&*walker, self.at.run.machine.state());
        let encoded = match &walker.crowd {
            Some(crowd) => crowd.encode(contract, translation, state, &self.at.run.trace),
            None => translation.encode(contract, state),
        };
        let Some((values, others)) = encoded else { return };
        let _ = budget
            .spend((4 + values.len() + others.len() * (4 + walker.translation.model.entries.len())) as u64);
        let before = std::mem::replace(&mut self.at.point, Point(values));
        if walker.effects_seen < MOST_EFFECTS && call.is_none_or(|call| call.repeat == 1) {
            let effect = effect_between(&before, &self.at.point, &walker.background.notable_products);
            budget.tick(100 + 30 * walker.background.notable_products.len());
            if walker.hashes.insert(FixedState::default().hash_one(&effect)) {
                walker.effects.push(effect);
                walker.effects_seen += 1;
            }
        }
        let mut views = vec![self.at.point.clone()];
        let skipped = walker.arguments.rng.usize(..=others.len().saturating_sub(MOST_IDS_SEEN));
        for changed in others.into_iter().skip(skipped).take(MOST_IDS_SEEN) {
            let mut view = self.at.point.clone();
            changed.into_iter().for_each(|(variable, value)| view.0[variable.0] = value);
            views.push(view);
        }
        let news: Vec<News> = views.iter().map(|view| walker.novelty.of(view, budget)).collect();
        let newest =
            if has_reached_a_goal { News::Single } else { news.iter().copied().min().unwrap_or(News::None) };
        self.gains += usize::from(walker.outposts.offer(&self.at, &views, newest, budget));
        // The nearest run may have used up its time, so one that is still behind it is worth going on with.
        if let Some((aim, least)) = &mut self.aim {
            let latest = walker.outposts.aims[*aim].latest;
            self.gains += usize::from(latest < *least);
            *least = latest.min(*least);
        }
        walker.seen.extend(
            news.into_iter()
                .zip(views)
                .filter(|(_, view)| walker.hashes.insert(FixedState::default().hash_one(view))),
        );
        let most = 64 + MOST_SEEN / (1 + before.0.len());
        if walker.seen.len() > 2 * most {
            walker.thin_out(most);
        }
    }
}
