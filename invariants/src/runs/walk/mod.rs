//! Seeded random runs on the interpreter. They find most witnesses, many violations, and the examples that
//! candidates have to allow.
//!
//! Each walk keeps to a few of the events, since a violation often needs some event *not* to happen (Groce et al.,
//! "Swarm Testing", 2012), and sets out from an outpost.

mod manners;
mod steps;

use proof_manifest_dsl::contract::{Contract, EventId, Owner, Type};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::reach::Reaches;
use proof_manifest_dsl::trace::Line;
use proof_manifest_dsl::walk::Stored;
use proof_manifest_model::Translation;
use rustc_hash::FxHashSet;

use super::arguments::Arguments;
use super::crowd::Crowd;
use super::distance::GoalDistance;
use super::guards::Guards;
use super::novelty::{News, Novelty};
use super::outposts::{Outpost, Outposts};
use super::run::{Hits, LiveRun};
use crate::background::Background;
use crate::budget::{Budget, Budgeted};
use crate::guess::weights::Effect;
use crate::point::Point;
use crate::problem::Problem;

const LEAST_WALK_WORK: u64 = 8_000;
const MOST_IN_A_ROW: usize = 12;

/// What a stretch of walking has seen.
#[derive(Default)]
pub struct Sights {
    /// Those that showed something new come first.
    pub points: Vec<Point>,
    pub effects: Vec<Effect>,
}

pub struct Walker<'c> {
    contract: &'c Contract,
    translation: &'c Translation,
    background: &'c Background<'c>,
    arguments: Arguments<'c>,
    crowd: Option<Crowd>,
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
    /// How many of its states were new, or nearer to a goal.
    gains: usize,
    /// The aim that it has in view, and its own least distance from that.
    aim: Option<(usize, u64)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Manner {
    Ramble,
    Routine,
    Variation,
    Encore,
    Scatter,
}

impl<'c> Walker<'c> {
    pub fn new(
        Problem { contract, translation, background, .. }: &'c Problem<'c>,
        first: LiveRun<'c>,
    ) -> Self {
        let (model, mut reaches) = (&translation.model, Reaches::new(contract));
        let starts = model.other_starts.iter().take(64).map(|changed| {
            let mut start = model.start.clone();
            changed.iter().for_each(|(variable, value)| start[variable.0] = value.clone());
            start
        });
        let is_a_stage = |written: &Stored| matches!(written, Stored::Place(place) if contract[*place].key.is_none() && !matches!(contract[*place].ty, Type::Number(_)));
        let events = (0..contract.events.len()).map(|event| Owner::Event(EventId(event)));
        Self {
            contract,
            translation,
            background,
            arguments: Arguments::new(contract, first.machine.state()),
            crowd: Crowd::of(contract, translation, first.machine.state()),
            guards: Guards::of_events(contract, translation),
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
            && let Some(target) = self.translation.goals.iter().position(|each| *each == goal)
        {
            budget.tick(60 * self.translation.model.rules.len());
            self.outposts.aim_at(goal, GoalDistance::new(self.translation, target), budget);
        }
    }

    /// All outposts, and first the latest of those at which fewest of the events are shut out.
    pub fn outposts_open_to(&self, events: &[EventId], budget: &Budget) -> Vec<usize> {
        let mut outposts: Vec<usize> = (0..self.outposts.all.len()).rev().collect();
        outposts.sort_by_cached_key(|outpost| {
            let point = &self.outposts.all[*outpost].point;
            events.iter().filter(|event| self.guards[event.0].is_hopeless(point, budget)).count()
        });
        outposts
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
        let mut walk = Walk { walker: self, at, hits, budget, gains: 0, aim: None };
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
        let aims = self.outposts.aims.len();
        let aim = Some(rng.usize(..aims.max(1))).filter(|aim| *aim < aims && rng.bool());
        let outpost = match aim {
            _ if !self.has_toured || rng.u8(..8) == 0 => 0,
            Some(aim) => self.outposts.choose_for(aim, &self.guards, rng, budget),
            None => self.outposts.choose(rng),
        };
        // From a new place, it first sees where the usual order of events leads.
        let is_new = self.outposts.wear(outpost) == 0;
        let manner = match rng.u8(..8) {
            _ if is_new => Manner::Routine,
            0 | 1 => Manner::Routine,
            2 | 3 if outpost == 0 => Manner::Routine,
            2 | 3 => Manner::Variation,
            4 | 5 if outpost > 0 => Manner::Encore,
            6 if rng.bool() => Manner::Scatter,
            _ => Manner::Ramble,
        };
        let known = self.outposts.all[outpost].run.trace.clone();
        let at = self.outposts.all[if manner == Manner::Variation { 0 } else { outpost }].clone();
        budget.spend((10 + at.point.0.len() + 3 * known.len()) as u64)?;

        // In eighths: how likely an event is to be used, and a turning point.
        let (share, boldness) =
            if is_new { (8, 6) } else { ([3, 4, 6, 8][rng.usize(..4)], [0, 2, 4, 8][rng.usize(..4)]) };
        let is_narrow = !is_new && rng.u8(..3) == 0;
        let is_used = |event: &EventId| {
            let share = match aim.map(|aim| &self.outposts.aims[aim].goal_distance.events) {
                Some(events) if events.binary_search(event).is_ok() => share.max(7),
                Some(_) if is_narrow => 0,
                _ => share,
            };
            !self.has_toured
                || (rng.u8(..8) < share && (!self.is_a_turning_point[event.0] || rng.u8(..8) < boldness))
        };
        let events: Vec<EventId> = (0..self.contract.events.len()).map(EventId).filter(is_used).collect();
        // Most walks are short, and a few are long.
        let work = LEAST_WALK_WORK.max(budget.left() >> if self.has_toured { rng.u8(2..7) } else { 1 });
        self.arguments.set_out(&at.run.trace);
        let mut walk = Walk { walker: self, at, hits, budget, gains: 0, aim: aim.map(|aim| (aim, u64::MAX)) };
        let _ = budget.at_most(work, || match manner {
            Manner::Ramble => walk.ramble(&events),
            Manner::Routine => walk.routine(&events),
            Manner::Variation => walk.vary(&known, &events),
            Manner::Encore => walk.encore(&known),
            Manner::Scatter => walk.scatter(&events),
        });
        self.has_toured = true;
        budget.check()
    }
}
