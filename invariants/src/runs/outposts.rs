//! The runs from whose ends walks set out: those that showed something new, and the nearest to each goal.

use proof_manifest_dsl::goal::Goal;

use super::distance::GoalDistance;
use super::guards::Guards;
use super::novelty::News;
use super::run::LiveRun;
use crate::budget::Budget;
use crate::point::Point;
use crate::random::Rng;

/// Together they hold at most about this many values and lines.
const MOST_KEPT: usize = 400_000;
const MOST_AIMS: usize = 16;
/// After so many walks from the nearest outpost that got no nearer, it is chosen half the time.
const TRUST_IN_THE_NEAREST: u32 = 12;

#[derive(Clone)]
pub struct Outpost<'c> {
    pub run: LiveRun<'c>,
    /// Where it ends, with an untouched id as the fixed one.
    pub point: Point,
}

/// A goal that walks are steered towards.
pub struct Aim {
    pub goal: Goal,
    pub goal_distance: GoalDistance,
    /// The outpost that is nearest to it, and how far that is.
    pub nearest: usize,
    distance: u64,
    /// The distance of the state that was offered last.
    pub latest: u64,
    has_own_outpost: bool,
}

pub struct Outposts<'c> {
    /// The first is the empty run.
    pub all: Vec<Outpost<'c>>,
    /// By outpost: what has been made of it so far. One that showed less starts higher.
    wear: Vec<u32>,
    /// Those that reached a goal, or had a variable stand in a new way.
    pub frontier: Vec<usize>,
    pub aims: Vec<Aim>,
    kept: usize,
}

impl<'c> Outposts<'c> {
    pub fn from(first: Outpost<'c>) -> Self {
        Self { all: vec![first], wear: vec![0], frontier: vec![0], aims: Vec::new(), kept: 0 }
    }

    pub fn has_room_for_an_aim(&self) -> bool {
        self.aims.len() < MOST_AIMS
    }

    pub fn aim_at(&mut self, goal: Goal, goal_distance: GoalDistance, budget: &Budget) {
        budget.tick(goal_distance.cost() * self.all.len());
        let each = self.all.iter().map(|outpost| goal_distance.distance(&outpost.point)).zip(0..);
        let (distance, nearest) = each.min().unwrap_or_default();
        self.aims.push(Aim {
            goal,
            goal_distance,
            nearest,
            distance,
            latest: distance,
            has_own_outpost: false,
        });
    }

    /// Keeps the end of the run if it is worth it, and says whether it was. `views` are its state for each of some ids.
    pub fn offer(&mut self, at: &Outpost<'c>, views: &[Point], news: News, budget: &Budget) -> bool {
        let mut is_nearer = false;
        let size = 10 + at.point.0.len() + 2 * at.run.trace.len();
        for aim in &mut self.aims {
            budget.tick(aim.goal_distance.cost() * views.len());
            let distance =
                views.iter().map(|view| aim.goal_distance.distance(view)).min().unwrap_or(u64::MAX);
            aim.latest = distance;
            let is_shorter = || at.run.trace.len() < self.all[aim.nearest].run.trace.len();
            if distance < aim.distance || (distance == aim.distance && aim.has_own_outpost && is_shorter()) {
                budget.tick(16 * size);
                // A climb has many steps, and only the last of them is worth keeping.
                is_nearer |= distance < std::mem::replace(&mut aim.distance, distance);
                if std::mem::replace(&mut aim.has_own_outpost, true) {
                    (self.all[aim.nearest], self.wear[aim.nearest]) = (at.clone(), 1);
                } else {
                    aim.nearest = self.all.len();
                    self.all.push(at.clone());
                    self.wear.push(1);
                }
            }
        }
        let room = if news == News::Single { 2 * MOST_KEPT } else { MOST_KEPT };
        if news != News::None && self.kept < room {
            budget.tick(16 * size);
            self.kept += size;
            self.frontier.extend((news == News::Single).then_some(self.all.len()));
            self.all.push(at.clone());
            self.wear.push(u32::from(news != News::Single));
        }
        is_nearer || news != News::None
    }

    /// How much has been made of the outpost. A walk is about to set out from it.
    pub fn wear(&mut self, outpost: usize) -> u32 {
        self.wear[outpost] += 1;
        self.wear[outpost] - 1
    }

    /// The nearest to this aim. Since that may be a dead end, else a near one, or one where few of the events that
    /// bear on it are shut out.
    pub fn choose_for(&self, aim: usize, guards: &[Guards], rng: &mut Rng, budget: &Budget) -> usize {
        let Aim { goal_distance, nearest, .. } = &self.aims[aim];
        if rng.u32(..TRUST_IN_THE_NEAREST + self.wear[*nearest]) < TRUST_IN_THE_NEAREST {
            return *nearest;
        }
        let (count, goes_by_distance) = (4 << rng.u8(..3), rng.bool());
        let drawback = |outpost: &usize| {
            let point = &self.all[*outpost].point;
            budget.tick(goal_distance.cost());
            let shut_out = || {
                goal_distance
                    .events
                    .iter()
                    .take(16)
                    .filter(|event| guards[event.0].is_hopeless(point, budget))
                    .count()
            };
            (
                if goes_by_distance { goal_distance.distance(point) } else { shut_out() as u64 },
                self.wear[*outpost],
            )
        };
        (0..count).map(|_| rng.usize(..self.all.len())).min_by_key(drawback).unwrap_or(0)
    }

    /// One of which little has been made, and of those a late one.
    pub fn choose(&self, rng: &mut Rng) -> usize {
        let is_frontier = rng.bool();
        let mut any = || {
            if is_frontier {
                self.frontier[rng.usize(..self.frontier.len())]
            } else {
                rng.usize(..self.all.len())
            }
        };
        let some = [any(), any(), any(), any()];
        some.into_iter().min_by_key(|outpost| (self.wear[*outpost], usize::MAX - outpost)).unwrap_or(0)
    }
}
