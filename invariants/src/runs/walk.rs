//! Seeded random runs on the interpreter. They find most witnesses, many violations, and the examples that
//! candidates have to allow.
//!
//! Each walk keeps to a few of the events, since a violation often needs some event *not* to happen (Groce et al.,
//! "Swarm Testing", 2012), and sets out from an outpost. A *routine* goes round its events in source order, with
//! amounts as large as are accepted, since contracts are written in the order of their use and their limits are met
//! by those who ask for the most.

use std::hash::BuildHasher;

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{Contract, EventId, Owner, Type};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::reach::Reaches;
use proof_manifest_dsl::trace::{Call, Line};
use proof_manifest_dsl::walk::Stored;
use proof_manifest_model::Lowered;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::arguments::{Appetite, Arguments};
use super::compass::Compass;
use super::guards::{Fit, Guards};
use super::novelty::{News, Novelty};
use super::outposts::{Outpost, Outposts};
use super::run::{Hits, Run};
use crate::Problem;
use crate::background::Background;
use crate::budget::{Budget, Budgeted};
use crate::guess::weights::{Effect, effect_between};
use crate::point::Point;

const ROUTINE_WORK: u64 = 4_000;
const MOST_IN_A_ROW: usize = 12;
const MOST_EFFECTS: usize = 300;
/// A run is looked at for so many ids at most.
const MOST_IDS_SEEN: usize = 3;
/// The states of one stretch hold at most about this many values.
const MOST_SEEN: usize = 150_000;
/// So many sets of arguments are tried before an event is passed over.
const TRIES: usize = 3;

/// What a stretch of walking has seen.
#[derive(Default)]
pub struct Sights {
    /// Those that showed something new come first.
    pub points: Vec<Point>,
    pub effects: Vec<Effect>,
}

pub struct Walker<'c> {
    contract: &'c Contract,
    lowered: &'c Lowered,
    background: &'c Background<'c>,
    arguments: Arguments<'c>,
    /// By event.
    guards: Vec<Guards<'c>>,
    /// By event: whether it sets a stage or a flag of the whole contract, which may shut out other events for good.
    is_a_turning_point: Vec<bool>,
    pub outposts: Outposts<'c>,
    novelty: Novelty<'c>,
    walks: usize,
    /// Whether some routine has gone once round all the events.
    has_toured: bool,
    /// The states and the effects of this stretch, and the hashes of all so far.
    seen: Vec<(News, Point)>,
    effects: Vec<Effect>,
    hashes: FxHashSet<u64>,
    effects_seen: usize,
}

/// One walk in progress.
struct Walk<'w, 'c> {
    walker: &'w mut Walker<'c>,
    at: Outpost<'c>,
    hits: &'w mut Hits,
    budget: &'w Budget,
}

impl<'c> Walker<'c> {
    pub fn new(Problem { contract, lowered, background, .. }: &'c Problem<'c>, first: Run<'c>) -> Self {
        let (model, mut reaches) = (&lowered.model, Reaches::new(contract));
        let starts = model.other_starts.iter().take(64).map(|changed| {
            let mut start = model.start.clone();
            changed.iter().for_each(|(variable, value)| start[variable.0] = value.clone());
            start
        });
        let is_a_stage = |written: &Stored| matches!(written, Stored::Place(place) if contract[*place].key.is_none() && !matches!(contract[*place].ty, Type::Number(_)));
        let events = (0..contract.events.len()).map(|event| Owner::Event(EventId(event)));
        Self {
            contract,
            lowered,
            background,
            arguments: Arguments::new(contract, first.machine.state()),
            guards: Guards::of_events(contract, lowered),
            is_a_turning_point: events.map(|event| reaches.of(event).writes.iter().any(is_a_stage)).collect(),
            outposts: Outposts::from(Outpost { run: first, point: Point(model.start.clone()) }),
            novelty: Novelty::new(&model.start, &background.usual.0),
            walks: 0,
            has_toured: false,
            seen: [model.start.clone()]
                .into_iter()
                .chain(starts)
                .map(|start| (News::Single, Point(start)))
                .collect(),
            effects: Vec::new(),
            hashes: FxHashSet::default(),
            effects_seen: 0,
        }
    }

    /// Walks until the budget is spent or the goals are hit.
    pub fn explore(&mut self, goals: &[Goal], hits: &mut Hits, budget: &Budget) {
        let mut open = goals.iter().peekable();
        self.outposts.aims.retain(|aim| goals.contains(&aim.goal) && hits.of(aim.goal).is_none());
        let mut waiting = goals.iter();
        while open.peek().is_some() {
            // At first most goals are promises that hold, or are met by any walk.
            while self.has_toured
                && self.outposts.has_room_for_an_aim()
                && let Some(goal) = waiting.next()
            {
                self.aim_at(*goal, hits, budget);
            }
            if self.walk(hits, budget).is_err() {
                break;
            }
            while open.next_if(|goal| hits.of(**goal).is_some()).is_some() {}
            self.outposts.aims.retain(|aim| hits.of(aim.goal).is_none());
        }
    }

    fn aim_at(&mut self, goal: Goal, hits: &Hits, budget: &Budget) {
        if hits.of(goal).is_none()
            && self.outposts.aims.iter().all(|aim| aim.goal != goal)
            && let Some(target) = self.lowered.goals.iter().position(|each| *each == goal)
        {
            budget.tick(60 * self.lowered.model.rules.len());
            self.outposts.aim_at(goal, Compass::new(self.lowered, target), budget);
        }
    }

    /// What it has seen since it was last asked.
    pub fn sights(&mut self) -> Sights {
        self.thin_out(usize::MAX);
        Sights {
            points: self.seen.drain(..).map(|(_, point)| point).collect(),
            effects: std::mem::take(&mut self.effects),
        }
    }

    fn thin_out(&mut self, wanted: usize) {
        let later = self.seen.len().min(1);
        self.arguments.rng.shuffle(&mut self.seen[later..]);
        self.seen.sort_by_key(|(news, _)| *news);
        self.seen.truncate(wanted);
    }

    /// Follows lines that were found in another way, so that walks can go on from where they lead.
    pub fn follow(&mut self, at: Outpost<'c>, lines: &[Line], hits: &mut Hits, budget: &Budget) {
        let mut walk = Walk { walker: self, at, hits, budget };
        for (position, line) in lines.iter().enumerate() {
            let line = Line { date: line.date.max(walk.today()), call: line.call.clone() };
            if position + MOST_IN_A_ROW < lines.len() {
                walk.at.run.push(&line, walk.hits, budget);
            } else {
                walk.push(&line);
            }
        }
    }

    fn walk(&mut self, hits: &mut Hits, budget: &Budget) -> Budgeted<()> {
        self.walks += 1;
        let rng = &mut self.arguments.rng;
        let aims = &self.outposts.aims;
        let aim = Some(rng.usize(..aims.len().max(1))).filter(|aim| *aim < aims.len() && rng.bool());
        let (is_tour, is_routine) = (!self.has_toured, !self.has_toured || self.walks.is_multiple_of(3));
        let outpost = match aim {
            _ if is_tour || rng.u8(..8) < if is_routine { 2 } else { 1 } => 0,
            Some(aim) if rng.u8(..3) > 0 => aims[aim].nearest,
            _ => self.outposts.choose(rng),
        };
        let at = self.outposts.all[outpost].clone();
        budget.spend((10 + at.point.0.len() + 2 * at.run.trace.len()) as u64)?;

        // In eighths: how likely an event is to be used, and a turning point.
        let (share, boldness) = ([3, 4, 6, 8][rng.usize(..4)], [0, 2, 4, 8][rng.usize(..4)]);
        let is_used = |event: &EventId| {
            let share = match aim.map(|aim| &self.outposts.aims[aim].compass.events) {
                Some(events) if events.binary_search(event).is_ok() => 6,
                Some(_) => share - 2,
                None => share,
            };
            is_tour || (rng.u8(..8) < share && (!self.is_a_turning_point[event.0] || rng.u8(..8) < boldness))
        };
        let events: Vec<EventId> = (0..self.contract.events.len()).map(EventId).filter(is_used).collect();
        self.arguments.set_out(&at.run.trace);
        let work = ROUTINE_WORK.max(budget.left() / if is_tour { 2 } else { 24 });
        let mut walk = Walk { walker: self, at, hits, budget };
        let _ =
            if is_routine { budget.at_most(work, || walk.routine(&events)) } else { walk.ramble(&events) };
        self.has_toured = true;
        budget.check()
    }
}

impl Walk<'_, '_> {
    fn today(&self) -> Option<Day> {
        self.at.run.machine.state().now()
    }

    fn ramble(&mut self, events: &[EventId]) -> Budgeted<()> {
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

    /// Goes round the events until the budget is spent or rounds change nothing but the date.
    fn routine(&mut self, events: &[EventId]) -> Budgeted<()> {
        let (is_tour, rng) = (!self.walker.has_toured, &mut self.walker.arguments.rng);
        let persistence = if !is_tour && rng.u8(..3) == 0 { MOST_IN_A_ROW } else { 1 };
        let (has_new_ids, is_patient) = (rng.u8(..4) > 0, is_tour || rng.u8(..4) > 0);
        let mut appetite = |_| {
            if rng.u8(..8) < if is_tour { 8 } else { 2 } { Appetite::Modest } else { Appetite::Everything }
        };
        let appetites: Vec<Appetite> = events.iter().map(&mut appetite).collect();
        // One wait may come in the middle of each round, as between a fault and its repair.
        let pause = Some(rng.usize(..=3 * events.len())).filter(|_| !is_tour);
        let mut idle_rounds = 0;
        for round in 0..if is_tour { 3 } else { usize::MAX } {
            let before = self.at.point.clone();
            for (position, (event, appetite)) in events.iter().zip(&appetites).enumerate() {
                self.budget.spend(1)?;
                if pause == Some(position) {
                    self.wait_for_a_landmark();
                }
                let times = if self.walker.contract[*event].parameters.is_empty() { 1 } else { persistence };
                let appetite = if is_tour && round > 0 { Appetite::Everything } else { *appetite };
                (0..times).take_while(|_| self.send(*event, appetite).is_some()).count();
            }
            let changes =
                self.at.point.0.iter().zip(&before.0).filter(|(after, before)| after != before).count();
            let before = self.at.point.clone();
            if is_patient || changes == 0 {
                self.wait_for_a_landmark();
            }
            let timed =
                self.at.point.0.iter().zip(&before.0).filter(|(after, before)| after != before).count();
            idle_rounds = if changes > 0 || timed > 1 { 0 } else { idle_rounds + 1 };
            if idle_rounds == 2 {
                break;
            }
            if has_new_ids {
                self.walker.arguments.turn_to_new_ids();
            }
            self.budget.spend(1)?;
        }
        Ok(())
    }

    fn wait_for_a_landmark(&mut self) {
        let day = self.walker.arguments.next_landmark(self.at.run.machine.state());
        self.wait_until(day);
    }

    fn wait_until(&mut self, day: Option<Day>) -> bool {
        day > self.today() && self.push(&Line { date: day, call: None })
    }

    /// Gives the call if one was accepted.
    fn send(&mut self, event: EventId, appetite: Appetite) -> Option<Call> {
        let mut may_wait = true;
        for attempt in 0..TRIES {
            let Walker { contract, lowered, arguments, guards, .. } = &mut *self.walker;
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
            match guards.fit(
                (contract, lowered),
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

    fn push(&mut self, line: &Line) -> bool {
        let (known, today) = (self.hits.count(), self.today());
        let is_accepted = self.at.run.push(line, self.hits, self.budget);
        if is_accepted || self.today() != today {
            self.look(self.hits.count() > known, line.call.as_ref());
        }
        is_accepted
    }

    /// Notes the state in which the run ends.
    fn look(&mut self, has_reached_a_goal: bool, call: Option<&Call>) {
        let (walker, budget) = (&mut *self.walker, self.budget);
        let Some((values, others)) = walker.lowered.encode(walker.contract, self.at.run.machine.state())
        else {
            return;
        };
        let _ =
            budget.spend((4 + values.len() + others.len() * (4 + walker.lowered.model.entries.len())) as u64);
        let before = std::mem::replace(&mut self.at.point, Point(values));
        if walker.effects_seen < MOST_EFFECTS && call.is_none_or(|call| call.repeat == 1) {
            let effect = effect_between(&before, &self.at.point, &walker.background.notable_products);
            budget.tick(100 + 30 * walker.background.notable_products.len());
            if walker.hashes.insert(FxBuildHasher.hash_one(&effect)) {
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
        walker.outposts.offer(&self.at, &views, newest, budget);
        walker.seen.extend(
            news.into_iter()
                .zip(views)
                .filter(|(_, view)| walker.hashes.insert(FxBuildHasher.hash_one(view))),
        );
        let most = 64 + MOST_SEEN / (1 + before.0.len());
        if walker.seen.len() > 2 * most {
            walker.thin_out(most);
        }
    }
}
