//! The runs from whose ends walks set out: those that showed something new, and the nearest to each goal.

use fastrand::Rng;
use proof_manifest_dsl::goal::Goal;

use super::compass::Compass;
use super::novelty::News;
use super::run::Run;
use crate::budget::Budget;
use crate::point::Point;

/// Together they hold at most about this many values and lines.
const MOST_KEPT: usize = 400_000;
const MOST_AIMS: usize = 16;

#[derive(Clone)]
pub struct Outpost<'c> {
    pub run: Run<'c>,
    /// Where it ends, with an untouched id as the fixed one.
    pub point: Point,
}

/// A goal that walks are steered towards.
pub struct Aim {
    pub goal: Goal,
    pub compass: Compass,
    /// The outpost that is nearest to it, and how far that is.
    pub nearest: usize,
    distance: u64,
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

    pub fn aim_at(&mut self, goal: Goal, compass: Compass, budget: &Budget) {
        budget.tick(compass.cost() * self.all.len());
        let each = self.all.iter().map(|outpost| compass.distance(&outpost.point)).zip(0..);
        let (distance, nearest) = each.min().unwrap_or_default();
        self.aims.push(Aim { goal, compass, nearest, distance, has_own_outpost: false });
    }

    /// Keeps the end of the run if it is worth it. `views` are its state for each of some ids.
    pub fn offer(&mut self, at: &Outpost<'c>, views: &[Point], news: News, budget: &Budget) {
        let size = 10 + at.point.0.len() + 2 * at.run.trace.len();
        for aim in &mut self.aims {
            budget.tick(aim.compass.cost() * views.len());
            let distance = views.iter().map(|view| aim.compass.distance(view)).min().unwrap_or(u64::MAX);
            let is_shorter = || at.run.trace.len() < self.all[aim.nearest].run.trace.len();
            if distance < aim.distance || (distance == aim.distance && aim.has_own_outpost && is_shorter()) {
                budget.tick(16 * size);
                // A climb has many steps, and only the last of them is worth keeping.
                aim.distance = distance;
                if std::mem::replace(&mut aim.has_own_outpost, true) {
                    self.all[aim.nearest] = at.clone();
                } else {
                    aim.nearest = self.all.len();
                    self.all.push(at.clone());
                    self.wear.push(0);
                }
            }
        }
        let room = if news == News::Single { 2 * MOST_KEPT } else { MOST_KEPT };
        if news != News::None && self.kept < room {
            budget.tick(16 * size);
            self.kept += size;
            self.frontier.extend((news == News::Single).then_some(self.all.len()));
            self.all.push(at.clone());
            self.wear.push(0);
        }
    }

    /// One of which little has been made, and of those a late one.
    pub fn choose(&mut self, rng: &mut Rng) -> usize {
        let is_frontier = rng.bool();
        let mut any = || {
            if is_frontier {
                self.frontier[rng.usize(..self.frontier.len())]
            } else {
                rng.usize(..self.all.len())
            }
        };
        let some = [any(), any(), any(), any()];
        let chosen =
            some.into_iter().min_by_key(|outpost| (self.wear[*outpost], usize::MAX - outpost)).unwrap_or(0);
        self.wear[chosen] += 1;
        chosen
    }
}
