//! Looks for runs that hit goals: by random walks, and by solving for the amounts of a few moves.
//!
//! Every run is taken on the interpreter, so nothing here depends on the model being exact.

mod arguments;
mod crowd;
mod distance;
mod guards;
mod instance;
mod narrow;
mod novelty;
mod outposts;
mod run;
mod shrink;
mod strides;
mod symbolic;
mod unroll;
mod walk;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::Machine;
use proof_manifest_dsl::trace::Trace;

pub use walk::Sights;

use crate::budget::Budget;
use crate::problem::Problem;
use run::{Hits, LiveRun};
use shrink::Shrinking;
use symbolic::Symbolic;
use walk::Walker;

/// What making one witness plain may cost, and one counterexample, which people will study.
const SHRINKING_WORK: [u64; 2] = [2_000, 400_000];
/// Under a small budget, it may cost only this part of the work for replaying.
const SHRINKING_SHARE: u64 = 100;

pub struct Runs<'c> {
    contract: &'c Contract,
    first: LiveRun<'c>,
    hits: Hits,
    walker: Walker<'c>,
    symbolic: Symbolic<'c>,
    most_shrinking_work: u64,
}

impl<'c> Runs<'c> {
    /// Replaying the runs that are solved for may cost `replay_work` in all.
    pub fn new(problem: &'c Problem<'c>, enforcement: bool, replay_work: u64) -> Self {
        let &Problem { contract, start, translation, .. } = problem;
        let machine = Machine::new(contract, start.clone());
        let mut hits = Hits::wanted(translation.goals.iter().copied());
        let first =
            LiveRun::begin(if enforcement { machine } else { machine.without_enforcement() }, &mut hits);
        let walker = Walker::new(problem, first.clone());
        Self {
            contract,
            first,
            hits,
            walker,
            symbolic: Symbolic::new(contract, translation, enforcement, replay_work),
            most_shrinking_work: replay_work / SHRINKING_SHARE,
        }
    }

    pub fn has_hit(&self, goal: Goal) -> bool {
        self.hits.of(goal).is_some()
    }

    /// Spends the whole budget, unless all the goals are hit.
    pub fn walk(&mut self, goals: &[Goal], budget: &Budget) {
        self.walker.explore(goals, &mut self.hits, budget)
    }

    /// What runs have shown since it was last asked.
    pub fn sights(&mut self) -> Sights {
        self.walker.sights()
    }

    /// `round` counts the calls so far: later ones look at more ids and longer lists.
    pub fn solve_for(&mut self, goals: &[Goal], round: usize, budget: &Budget) {
        if !goals.is_empty() {
            self.symbolic.search(goals, round, &mut self.walker, &mut self.hits, budget);
        }
    }

    pub fn solve_narrowly_for(&mut self, goals: &[Goal], budget: &Budget) {
        for (rank, goal) in goals.iter().enumerate() {
            budget.at_most(budget.left() / (goals.len() - rank) as u64, || {
                self.symbolic.search_narrowly(*goal, &mut self.walker, &mut self.hits, budget)
            });
        }
    }

    /// Up to how many moves from the start no run was found.
    pub fn moves_searched(&self, goal: Goal) -> usize {
        self.symbolic.moves_searched(goal)
    }

    /// Takes a run that was found in another way.
    pub fn replay(&mut self, trace: &Trace) {
        self.symbolic.replay(0, trace, &mut self.walker, &mut self.hits);
    }

    /// Likewise, for a run that is known to hit the goal, and may be too long to take more often than need be.
    pub fn accept(&mut self, goal: Goal, trace: Trace) {
        self.hits.offer(goal, trace.len(), || trace);
    }

    /// The plainest run found that hits the goal.
    pub fn trace(&mut self, goal: Goal, outer: &Budget) -> Option<Trace> {
        let work = SHRINKING_WORK[usize::from(!goal.is_reachability())].min(self.most_shrinking_work);
        let shrunk = |trace: &Trace| {
            Shrinking { contract: self.contract, first: &self.first, goal, trace: trace.clone() }
                .shrink(&outer.apart(work))
        };
        let trace = shrunk(self.hits.of(goal)?);
        if goal.is_reachability() || trace.len() < 2 {
            return Some(trace);
        }
        let mut shorter = Hits::wanted([goal]);
        self.symbolic.search_shorter(goal, &trace, &mut self.walker, &mut shorter, &outer.apart(work / 4));
        Some(shorter.of(goal).map(shrunk).filter(|other| size(other) < size(&trace)).unwrap_or(trace))
    }
}

fn size(trace: &Trace) -> (usize, u64) {
    (trace.len(), trace.iter().flat_map(|line| &line.call).map(|call| call.repeat).sum())
}
