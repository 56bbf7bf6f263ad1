//! Seeded random runs on the interpreter. They find most witnesses, many violations, and the examples that
//! candidates have to allow.
//!
//! Each walk keeps to a few of the events, since a violation often needs some event *not* to happen (Groce et al.,
//! "Swarm Testing", 2012), and sets out from some state that was new when it was first seen.

use std::hash::{Hash, Hasher};

use proof_manifest_dsl::contract::{Contract, EventId};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::trace::{Call, Line};
use proof_manifest_kernel::{Inequality, Int, Polynomial, Var};
use proof_manifest_model::Lowered;
use rustc_hash::{FxHashSet, FxHasher};

use super::arguments::{Appetite, Arguments};
use super::compass::Compass;
use super::routine::send_most;
use super::run::{Hits, Run};
use crate::budget::{Budget, Budgeted};
use crate::guess::weights::Effect;
use crate::point::Point;

/// The outposts together hold at most about this many values and lines.
const MOST_KEPT: usize = 200_000;
const MOST_OUTPOSTS: usize = 400;
const MOST_AIMS: usize = 6;
const ROUTINE_WORK: u64 = 2_000;
const MOST_IN_A_ROW: usize = 12;
/// A run is looked at for so many ids at most.
const MOST_IDS_SEEN: usize = 3;

/// What a stretch of walking has seen.
#[derive(Default)]
pub struct Sights {
    pub points: Vec<Point>,
    pub effects: Vec<Effect>,
}

/// A goal that walks are steered towards.
struct Aim<'c> {
    goal: Goal,
    compass: Compass<'c>,
    /// The outpost that is nearest to it, and how far that is.
    nearest: usize,
    distance: u64,
    has_own_outpost: bool,
}

pub struct Walker<'c> {
    contract: &'c Contract,
    lowered: &'c Lowered,
    arguments: Arguments<'c>,
    /// Runs that end in a state of a new shape. The first is empty.
    pub outposts: Vec<(Run<'c>, Point)>,
    kept: usize,
    aims: Vec<Aim<'c>>,
    shapes: FxHashSet<u64>,
    effects: FxHashSet<Effect>,
    walks: usize,
    /// Whether some routine has gone once round all the events.
    has_toured: bool,
    /// Every state that was seen in this stretch, with whether its shape was new.
    seen: Vec<(Point, bool)>,
}

impl<'c> Walker<'c> {
    pub fn new(contract: &'c Contract, lowered: &'c Lowered, first: Run<'c>) -> Self {
        let model = &lowered.model;
        let starts = model.other_starts.iter().take(64).map(|changed| {
            let mut start = model.start.clone();
            changed.iter().for_each(|(variable, value)| start[variable.0] = value.clone());
            start
        });
        Self {
            contract,
            lowered,
            arguments: Arguments::new(contract, first.machine.state()),
            outposts: vec![(first, Point(model.start.clone()))],
            kept: 0,
            aims: Vec::new(),
            shapes: FxHashSet::default(),
            effects: FxHashSet::default(),
            walks: 0,
            has_toured: false,
            seen: [model.start.clone()].into_iter().chain(starts).map(|start| (Point(start), true)).collect(),
        }
    }

    /// Walks until the budget is spent or the goals are hit, and gives about `wanted` of the states that it saw.
    pub fn explore(&mut self, goals: &[Goal], wanted: usize, hits: &mut Hits, budget: &Budget) -> Sights {
        let mut sights = Sights::default();
        let mut open = goals.iter().peekable();
        self.take_aim(goals, budget);
        while open.peek().is_some() && self.walk(&mut sights, hits, budget).is_ok() {
            while open.next_if(|goal| hits.of(**goal).is_some()).is_some() {}
            self.aims.retain(|aim| hits.of(aim.goal).is_none());
            if self.seen.len() > 4 * wanted {
                self.thin_out(2 * wanted);
            }
        }
        self.thin_out(wanted);
        sights.points = self.seen.drain(..).map(|(point, _)| point).collect();
        sights.effects.truncate(wanted);
        sights
    }

    /// At first most goals are promises that hold, and no walk will get to those.
    fn take_aim(&mut self, goals: &[Goal], budget: &Budget) {
        self.aims.retain(|aim| goals.contains(&aim.goal));
        let is_new = |goal: &&Goal| self.aims.iter().all(|aim| aim.goal != **goal);
        let mut new: Vec<Goal> = goals.iter().filter(is_new).copied().collect();
        new.retain(|goal| self.walks > 0 || matches!(goal, Goal::Possible(_)));
        for goal in new.into_iter().take(MOST_AIMS - self.aims.len()) {
            let Some(target) = self.lowered.goals.iter().position(|each| *each == goal) else { continue };
            let compass = Compass::new(self.lowered, target);
            budget.tick(40 * (self.lowered.model.rules.len() + self.outposts.len()));
            let each = self.outposts.iter().map(|(_, point)| compass.distance(point)).zip(0..);
            let (distance, nearest) = each.min().unwrap_or_default();
            self.aims.push(Aim { goal, compass, nearest, distance, has_own_outpost: false });
        }
    }

    fn thin_out(&mut self, wanted: usize) {
        let mut distinct = FxHashSet::default();
        self.seen.retain(|(point, _)| distinct.insert(hash_of(point)));
        let later = self.seen.len().min(1);
        self.arguments.rng.shuffle(&mut self.seen[later..]);
        self.seen.sort_by_key(|(_, is_new)| !is_new);
        self.seen.truncate(wanted);
    }

    fn walk(&mut self, sights: &mut Sights, hits: &mut Hits, budget: &Budget) -> Budgeted<()> {
        self.walks += 1;
        let rng = &mut self.arguments.rng;
        let aim = self.aims.get(rng.usize(..=2 * self.aims.len()) / 2).filter(|_| rng.bool());
        let is_routine = self.walks % 3 == 2;
        let is_tour = is_routine && !self.has_toured;
        let outpost = match aim {
            _ if is_tour => 0,
            _ if is_routine && (self.walks < 12 || rng.bool()) => 0,
            Some(aim) if rng.u8(..3) > 0 => aim.nearest,
            _ if rng.u8(..3) == 0 => 0,
            _ => rng.usize(..self.outposts.len()).max(rng.usize(..self.outposts.len())),
        };
        let (mut run, mut point) = self.outposts[outpost].clone();
        budget.spend((10 + 2 * point.0.len() + 2 * run.trace.len()) as u64)?;
        let is_everything = rng.u8(..3) == 0;
        let is_used = |event: &EventId| match aim {
            _ if is_routine => is_tour || rng.u8(..8) < if is_everything { 4 } else { 6 },
            Some(aim) => rng.u8(..8) < if aim.compass.events.binary_search(event).is_ok() { 6 } else { 2 },
            None => is_everything || rng.bool(),
        };
        let events: Vec<EventId> = (0..self.contract.events.len()).map(EventId).filter(is_used).collect();
        let (pace, habit) = (rng.u8(..8), rng.u8(..8));
        let length =
            2 + rng.usize(..=(4 + 2 * self.walks).min(if self.walks.is_multiple_of(16) { 400 } else { 40 }));
        self.arguments.is_spreading = rng.u8(..4) == 0;
        self.arguments.sent.clear();
        if is_routine {
            let work = ROUTINE_WORK.max(budget.left() / if is_tour && self.walks > 2 { 2 } else { 12 });
            let _ = budget.at_most(work, || self.routine(&events, run, point, sights, hits, budget));
            return budget.check();
        }

        let mut last: Vec<Option<Call>> = vec![None; events.len()];
        let mut refusals = 0;
        for _ in 0..length {
            let state = run.machine.state();
            let is_later = events.is_empty() || self.arguments.rng.u8(..10) < pace + refusals / 4;
            let date = if is_later { self.arguments.later_day(state) } else { state.now() };
            let choice =
                self.arguments.rng.usize(..=events.len().saturating_sub(usize::from(date == state.now())));
            let mut line = Line { date, call: None };
            let mut is_accepted = false;
            for attempt in 0..3 {
                let is_habit = attempt == 0 && self.arguments.rng.u8(..8) < habit;
                let known = last.get(choice).filter(|_| is_habit).cloned().flatten();
                line.call = known.or_else(|| {
                    Some(self.arguments.call(*events.get(choice)?, run.machine.state(), Appetite::Any))
                });
                budget.spend(6)?;
                is_accepted = run.push(&line, hits, budget);
                if is_accepted || line.call.as_ref().is_none_or(|call| call.arguments.is_empty()) {
                    break;
                }
            }
            refusals = if is_accepted { 0 } else { refusals + 1 };
            if refusals > 8 + events.len().min(100) as u8 {
                break;
            }
            if is_accepted {
                point = self.look(&run, &point, sights, budget)?;
                if let Some(call) = line.call {
                    if self.arguments.rng.u8(..8) == 0 {
                        self.burst(&mut run, &call, hits, budget);
                        point = self.look(&run, &point, sights, budget)?;
                    }
                    last[choice] = Some(call);
                }
            }
        }
        budget.check()
    }

    /// Goes round the events until the budget is spent or rounds change nothing but the date.
    fn routine(
        &mut self,
        events: &[EventId],
        mut run: Run<'c>,
        mut point: Point,
        sights: &mut Sights,
        hits: &mut Hits,
        budget: &Budget,
    ) -> Budgeted<()> {
        let persistence = if self.has_toured && self.arguments.rng.bool() { MOST_IN_A_ROW } else { 1 };
        let mut idle_rounds = 0;
        while idle_rounds < 2 {
            let before = point.clone();
            for event in events {
                let times = if self.contract[*event].parameters.is_empty() { 1 } else { persistence };
                let sent =
                    (0..times).take_while(|_| send_most(*event, &mut self.arguments, &mut run, hits, budget));
                if sent.count() > 0 {
                    point = self.look(&run, &point, sights, budget)?;
                }
            }
            self.has_toured |= events.len() == self.contract.events.len();
            let date = self.arguments.next_landmark(run.machine.state());
            if date.is_some() && run.push(&Line { date, call: None }, hits, budget) {
                point = self.look(&run, &point, sights, budget)?;
            }
            let changes = point.0.iter().zip(&before.0).filter(|(after, before)| after != before).count();
            idle_rounds = if changes > usize::from(date.is_some()) { 0 } else { idle_rounds + 1 };
        }
        Ok(())
    }

    /// Sends the call again and again: at once, for other ids, or after each timed step.
    fn burst(&mut self, run: &mut Run<'c>, call: &Call, hits: &mut Hits, budget: &Budget) {
        let rng = &mut self.arguments.rng;
        let (times, is_timed) = (1 + (rng.u64(..4 + self.walks as u64) >> rng.u8(..3)), rng.bool());
        let now = run.machine.state().now();
        let is_timed = is_timed && self.arguments.next_due(run.machine.state()).is_some();
        if !self.arguments.is_spreading && !is_timed {
            run.push(&Line { date: now, call: Some(Call { repeat: times, ..call.clone() }) }, hits, budget);
            return;
        }
        for _ in 0..times.min(400) {
            let state = run.machine.state();
            let date = self.arguments.next_due(state).filter(|_| is_timed).or(state.now());
            let call =
                if self.arguments.is_spreading { self.arguments.for_others(call) } else { call.clone() };
            if !run.push(&Line { date, call: Some(call) }, hits, budget) {
                break;
            }
        }
    }

    /// Notes the state in which the run ends, and gives it.
    fn look(
        &mut self,
        run: &Run<'c>,
        before: &Point,
        sights: &mut Sights,
        budget: &Budget,
    ) -> Budgeted<Point> {
        let Some((values, others)) = self.lowered.encode(self.contract, run.machine.state()) else {
            return Ok(before.clone());
        };
        let ids = if self.lowered.model.entries.is_empty() { 0 } else { run.trace.len() };
        budget.spend((4 + 2 * values.len() + 3 * ids) as u64)?;
        let point = Point(values);
        let changes =
            point.0.iter().zip(&before.0).enumerate().map(|(at, (after, before))| (Var(at), after - before));
        let effect = Inequality::non_negative(Polynomial::new(changes.collect(), Int::ZERO)).term().clone();
        if self.effects.len() < MOST_OUTPOSTS && self.effects.insert(effect.clone()) {
            sights.effects.push(effect);
        }

        let mut views = vec![point.clone()];
        for changed in others.into_iter().take(MOST_IDS_SEEN) {
            let mut view = point.clone();
            changed.into_iter().for_each(|(variable, value)| view.0[variable.0] = value);
            views.push(view);
        }
        let mut is_new = false;
        for view in views {
            let is_own_new = self.shapes.insert(self.shape_of(&view));
            is_new |= is_own_new;
            self.seen.push((view, is_own_new));
        }
        budget.tick(40 * self.aims.len());
        for aim in &mut self.aims {
            let distance = aim.compass.distance(&point);
            if distance < aim.distance {
                budget.spend((10 + point.0.len() + run.trace.len()) as u64)?;
                // A climb has many steps, and only the last of them is worth keeping.
                aim.distance = distance;
                if std::mem::replace(&mut aim.has_own_outpost, true) {
                    self.outposts[aim.nearest] = (run.clone(), point.clone());
                } else {
                    aim.nearest = self.outposts.len();
                    self.outposts.push((run.clone(), point.clone()));
                }
            }
        }
        if is_new && self.outposts.len() < MOST_OUTPOSTS && self.kept < MOST_KEPT {
            self.kept += 4 * (point.0.len() + run.trace.len());
            budget.spend((10 + 2 * point.0.len() + 2 * run.trace.len()) as u64)?;
            self.outposts.push((run.clone(), point.clone()));
        }
        Ok(point)
    }

    /// The stages and flags, and for other variables how they stand to zero, their first values and their ends.
    fn shape_of(&self, point: &Point) -> u64 {
        let mut hasher = FxHasher::default();
        for ((value, first), variable) in
            point.0.iter().zip(&self.lowered.model.start).zip(&self.lowered.state)
        {
            if variable.bounds.width().is_some_and(|width| width < 8) {
                value.hash(&mut hasher);
            } else {
                (value.cmp(first), value.cmp(&Int::ZERO), variable.usual.high.as_ref() == Some(value))
                    .hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}

fn hash_of(point: &Point) -> u64 {
    let mut hasher = FxHasher::default();
    point.hash(&mut hasher);
    hasher.finish()
}
