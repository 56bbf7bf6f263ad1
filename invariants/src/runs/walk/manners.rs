//! The ways to walk.
//!
//! A *routine* goes round its events in source order, with amounts as large as are accepted, since contracts are
//! written in the order of their use and their limits are met by those who ask for the most.

use proof_manifest_dsl::contract::EventId;
use proof_manifest_dsl::trace::{Call, Line};

use super::{MOST_IN_A_ROW, Walk, Walker};
use crate::budget::Budgeted;
use crate::runs::arguments::Appetite;

const MOST_SCATTERED: usize = 200;

impl Walk<'_, '_> {
    pub(super) fn ramble(&mut self, events: &[EventId]) -> Budgeted<()> {
        let (walks, rng) = (self.walker.walks, &mut self.walker.arguments.rng);
        let (pace, habit) = (rng.u8(..6), rng.u8(..6));
        let length = 2 + rng.usize(..=(4 + 2 * walks).min(if walks.is_multiple_of(16) { 200 } else { 24 }));
        let mut last: Vec<Option<Call>> = vec![None; events.len()];
        for _ in 0..length {
            self.budget.spend(2)?;
            let Walker { arguments, guards, .. } = &mut *self.walker;
            let first = arguments.rng.usize(..events.len().max(1));
            let mut order = (first..events.len()).chain(0..first).take(64);
            let choice =
                order.find(|choice| !guards[events[*choice].0].is_hopeless(&self.at.point, self.budget));
            if choice.is_none() || arguments.rng.u8(..12) < pace {
                let day = arguments.later_day(self.at.run.machine.state());
                if !self.wait_until(day) && choice.is_none() {
                    break;
                }
            }
            let Some(choice) = choice else { continue };
            let rng = &mut self.walker.arguments.rng;
            let (is_habit, is_burst) = (rng.u8(..12) < habit, rng.u8(..12) == 0);
            let appetite = [Appetite::Everything, Appetite::Any, Appetite::Any][rng.usize(..3)];
            let again = last[choice]
                .take()
                .filter(|call| is_habit && self.push(&Line { date: self.today(), call: Some(call.clone()) }));
            last[choice] = again.or_else(|| self.send(events[choice], appetite));
            if let Some(call) = last[choice].as_ref().filter(|_| is_burst) {
                self.burst(call);
            }
            self.walker.arguments.perhaps_turn_to_other_ids();
        }
        Ok(())
    }

    /// Sends arguments from anywhere in their ranges, and notes nothing, which is quick. A fault of rounding may show
    /// at only a few values, and no figure of the contract points to them.
    pub(super) fn scatter(&mut self, events: &[EventId]) -> Budgeted<()> {
        let mut refusals = 0;
        for event in events.iter().cycle().take(MOST_SCATTERED) {
            let call =
                self.walker.arguments.call(*event, self.at.run.machine.state(), Appetite::Modest, false);
            self.budget.spend(2 + 5 * call.arguments.len() as u64)?;
            let is_accepted =
                self.at.run.push(&Line { date: self.today(), call: Some(call) }, self.hits, self.budget);
            refusals += usize::from(!is_accepted);
            if refusals > 2 * events.len() {
                break;
            }
        }
        Ok(())
    }

    /// Goes round the events in source order, for as long as that gains something.
    pub(super) fn routine(&mut self, events: &[EventId]) -> Budgeted<()> {
        let (is_tour, rng) = (!self.walker.has_toured, &mut self.walker.arguments.rng);
        let persistence = if !is_tour && rng.u8(..3) == 0 { MOST_IN_A_ROW } else { 1 };
        let (has_new_ids, is_patient) = (rng.u8(..4) > 0, is_tour || rng.u8(..4) > 0);
        let mut appetite = |_| match rng.u8(..8) {
            _ if is_tour => Appetite::Modest,
            0 => Appetite::Modest,
            1 | 2 => Appetite::Any,
            _ => Appetite::Everything,
        };
        let appetites: Vec<Appetite> = events.iter().map(&mut appetite).collect();
        // A wait may come in the middle of each round, as between a fault and its repair.
        let guards = &self.walker.guards;
        let mut pause = |event: &EventId| {
            (!is_tour && guards[event.0].turns_on_the_date() && rng.u8(..3) == 0).then(|| rng.u8(..4))
        };
        let pauses: Vec<Option<u8>> = events.iter().map(&mut pause).collect();
        let (mut idle_rounds, most_idle_rounds) = (0, [1, 2, 2, 3, 6, 30][rng.usize(..6)]);
        for round in 0..if is_tour { 3 } else { usize::MAX } {
            let (before, gains) = (self.at.point.clone(), self.gains);
            for ((event, appetite), pause) in events.iter().zip(&appetites).zip(&pauses) {
                self.budget.spend(1)?;
                if let Some(kind) = pause
                    && !self.walker.guards[event.0].is_hopeless(&self.at.point, self.budget)
                {
                    self.pause(*kind);
                }
                let times = if self.walker.contract[*event].parameters.is_empty() { 1 } else { persistence };
                let appetite = if is_tour && round > 0 { Appetite::Everything } else { *appetite };
                (0..times).take_while(|_| self.send(*event, appetite).is_some()).count();
            }
            if is_patient || self.at.point == before {
                self.wait_for_a_landmark();
            }
            idle_rounds = if self.gains > gains { 0 } else { idle_rounds + 1 };
            if idle_rounds == most_idle_rounds || self.at.point == before {
                break;
            }
            if has_new_ids {
                self.walker.arguments.turn_to_new_ids();
            }
            self.budget.spend(1)?;
        }
        Ok(())
    }

    /// Takes a known run again, with one change among its last lines: a wait or some events more, or a line less.
    pub(super) fn vary(&mut self, known: &[Line], events: &[EventId]) -> Budgeted<()> {
        let back = self.walker.arguments.rng.usize(1..=MOST_IN_A_ROW);
        let (kept, rest) = known.split_at(known.len().saturating_sub(back));
        for line in kept {
            self.at.run.push(line, self.hits, self.budget);
        }
        self.budget.check()?;
        self.look(false, None);
        self.walker.arguments.set_out(&self.at.run.trace);
        let change = self.walker.arguments.rng.u8(..5);
        if change == 0 {
            self.wait_for_a_landmark();
            let day = self.walker.arguments.later_day(self.at.run.machine.state());
            self.wait_until(day);
        }
        for _ in 2..=change {
            if let Some(event) = self.walker.arguments.rng.choice(events) {
                (0..change).take_while(|_| self.send(*event, Appetite::Everything).is_some()).count();
            }
        }
        for line in rest.iter().skip(usize::from(change == 1)) {
            self.budget.spend(1)?;
            self.again(line);
        }
        for event in events {
            self.send(*event, Appetite::Everything);
        }
        Ok(())
    }

    /// Does the last lines of the run again, at the same pace, for as long as that gains something.
    pub(super) fn encore(&mut self, known: &[Line]) -> Budgeted<()> {
        let rng = &mut self.walker.arguments.rng;
        let back = 1 + (rng.usize(..2 * MOST_IN_A_ROW) >> rng.u8(..3));
        let (earlier, last) = known.split_at(known.len().saturating_sub(back));
        let first_day =
            earlier.last().map_or(self.walker.contract.term.map(|term| term.first), |line| line.date);
        let (has_new_ids, mut idle_rounds) = (rng.u8(..4) > 0, 0);
        while idle_rounds < 3 {
            let (gains, mut renamed) = (self.gains, Vec::new());
            let shift = self.today().zip(first_day).map_or(0, |(today, first)| today - first);
            for line in last {
                self.budget.spend(4)?;
                let mut call = line.call.clone();
                if let Some(call) = call.as_mut().filter(|_| has_new_ids) {
                    self.walker.arguments.rename_ids(call, &mut renamed);
                }
                self.again(&Line { date: line.date.map(|day| day + shift), call });
            }
            idle_rounds = if self.gains > gains { 0 } else { idle_rounds + 1 };
        }
        Ok(())
    }

    /// Sends the call again and again: at once, for other ids, or after each timed step.
    fn burst(&mut self, call: &Call) {
        let (arguments, run) = (&mut self.walker.arguments, &mut self.at.run);
        let times = 1 + (arguments.rng.u64(..4 + self.walker.walks.min(400) as u64) >> arguments.rng.u8(..4));
        let is_timed = arguments.rng.bool() && arguments.next_due(run.machine.state()).is_some();
        let is_spreading = !self.walker.contract.id_kinds.is_empty() && arguments.rng.u8(..3) == 0;
        if !is_spreading && !is_timed {
            let date = run.machine.state().now();
            run.push(
                &Line { date, call: Some(Call { repeat: times, ..call.clone() }) },
                self.hits,
                self.budget,
            );
        }
        for _ in (0..times).filter(|_| is_spreading || is_timed) {
            let state = run.machine.state();
            let date = arguments.next_due(state).filter(|_| is_timed).or(state.now());
            let call = if is_spreading { arguments.for_others(call) } else { call.clone() };
            if !run.push(&Line { date, call: Some(call) }, self.hits, self.budget) {
                break;
            }
        }
        self.look(false, None);
    }
}
