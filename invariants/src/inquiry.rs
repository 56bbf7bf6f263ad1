//! Shares the work among the searches for proofs and for runs, in rounds that grow, so that a slow search never
//! starves a quick one.

use std::collections::BTreeSet;

use proof_manifest_dsl::goal::Goal;
use proof_manifest_model::Lowered;

use crate::budget::Budget;
use crate::guess::Level;
use crate::induction::Induction;
use crate::nets::{Coverability, Verdict};
use crate::runs::Runs;
use crate::{Hint, Problem};

/// What the first round's walks cost. All else is measured by it.
const FIRST_SHARE: u64 = 10_000;
const GROWTH: u64 = 4;
/// A contract of real size needs so many first shares to go once through its events.
const MOST_FIRST_SHARES: u64 = 6;

/// What the contract's author expects to be found.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hope {
    Proof,
    Run,
}

impl Hope {
    fn of(goal: Goal) -> Self {
        if goal.is_reachability() { Self::Run } else { Self::Proof }
    }
}

/// The search for verdicts on some goals, with or without the run time's refusals.
pub struct Inquiry<'c> {
    lowered: &'c Lowered,
    pub induction: Induction<'c>,
    pub runs: Runs<'c>,
    /// Present if the model is a Petri net.
    pub coverability: Option<Coverability<'c>>,
    /// Each target that is still open, with the level at which its next proof is tried.
    pub open: Vec<(usize, Level)>,
    rounds: usize,
    first_share: u64,
    /// How many surveys have come to their end. The second is more thorough than the first.
    surveys: usize,
}

impl<'c> Inquiry<'c> {
    pub fn new(problem: &'c Problem<'c>, enforcement: bool, replay_work: u64) -> Self {
        let lowered = problem.lowered;
        Self {
            lowered,
            induction: Induction::new(problem, enforcement),
            runs: Runs::new(problem, enforcement, replay_work),
            coverability: None,
            open: (0..lowered.goals.len()).map(|target| (target, Level::Claims)).collect(),
            rounds: 0,
            first_share: first_share(lowered),
            surveys: 0,
        }
    }

    pub fn goals(&self) -> Vec<Goal> {
        self.open.iter().map(|(target, _)| self.lowered.goals[*target]).collect()
    }

    fn forget_what_is_settled(&mut self) {
        let is_settled = |target: usize| {
            self.runs.has_hit(self.lowered.goals[target]) || self.induction.has_proven(target)
        };
        self.open.retain(|(target, _)| !is_settled(*target));
    }

    fn report(&self, after: impl std::fmt::Debug, budget: &Budget) {
        log::debug!("round {}, {after:?}: {} spent, open {:?}", self.rounds, budget.spent(), self.goals());
    }

    pub fn follow(&mut self, hints: Vec<Hint>, goals: &BTreeSet<Goal>, work: u64) {
        let mut guesser = self.induction.begin(Level::Claims, &Budget::of(work));
        hints.into_iter().for_each(|hint| self.induction.suppose(hint, &guesser));
        for (target, _) in self.open.iter().filter(|(target, _)| goals.contains(&self.lowered.goals[*target]))
        {
            let _ = self.induction.prove(*target, &mut guesser, &Budget::of(work));
        }
        self.forget_what_is_settled();
    }

    pub fn round(&mut self, budget: &Budget) {
        let share = self
            .first_share
            .saturating_mul(GROWTH.saturating_pow(self.rounds as u32))
            .min(budget.left() / 16);
        let share = share / self.cover(16 * share, budget);
        if self.open.is_empty() {
            return;
        }
        self.walk(&self.goals(), share, budget);

        // A promise is likely to hold, and what should be possible is likely to be. So each gets most of the
        // search that would bear that out, and gets it first.
        let proving = if share <= FIRST_SHARE { 10 * share } else { 4 * share };
        for level in Level::ALL {
            // By now the easy goals are gone, so walks can aim at those that are left.
            if level == Level::Bounds && (self.rounds > 0 || self.first_share > FIRST_SHARE) {
                self.walk(&self.hoped_for(Hope::Run), 3 * share, budget);
                self.survey(false, 24 * share, budget);
            } else if level == Level::Pairs && self.rounds > 0 {
                self.survey(true, 8 * share, budget);
            } else if level == Level::Weights && self.rounds == 0 {
                self.walk(&self.hoped_for(Hope::Run), 2 * share, budget);
            }
            self.prove(Hope::Proof, level, proving, budget);
        }
        self.solve_for(Hope::Run, 3 * share, budget);
        self.solve_for(Hope::Proof, 2 * share, budget);
        let levels = Level::ALL.into_iter().take(if self.rounds == 0 { 4 } else { usize::MAX });
        levels.for_each(|level| self.prove(Hope::Run, level, FIRST_SHARE.max(share / 3), budget));
        self.rounds += 1;
    }

    fn hoped_for(&self, hope: Hope) -> Vec<Goal> {
        self.goals().into_iter().filter(|goal| Hope::of(*goal) == hope).collect()
    }

    fn survey(&mut self, is_thorough: bool, work: u64, budget: &Budget) {
        if self.surveys == usize::from(is_thorough) && !self.hoped_for(Hope::Proof).is_empty() {
            let has_ended = budget.at_most(work, || {
                let mut guesser = self.induction.begin(Level::Survey, budget);
                self.induction.survey(is_thorough, &mut guesser, budget).is_ok()
            });
            self.surveys += usize::from(has_ended);
            self.report(("the survey", has_ended), budget);
            // What failed for want of these facts may hold now.
            self.open.iter_mut().for_each(|(_, level)| *level = Level::Claims);
            self.prove(Hope::Proof, Level::Claims, work / 3, budget);
        }
    }

    fn walk(&mut self, goals: &[Goal], work: u64, budget: &Budget) {
        if goals.is_empty() {
            return;
        }
        budget.at_most(work, || self.runs.walk(goals, budget));
        self.induction.observe(self.runs.sights());
        self.forget_what_is_settled();
        self.report("walks", budget);
    }

    fn solve_for(&mut self, hope: Hope, work: u64, budget: &Budget) {
        let goals = self.hoped_for(hope);
        if !goals.is_empty() {
            budget.at_most(work, || self.runs.solve_for(&goals, self.rounds, budget));
            self.forget_what_is_settled();
            self.report("solving for runs", budget);
        }
    }

    /// Works on the targets that are questions of coverability. Gives by how much the other searches should
    /// hold back: where no other target is open, they seldom add anything.
    fn cover(&mut self, work: u64, budget: &Budget) -> u64 {
        let Some(coverability) = &mut self.coverability else { return 1 };
        let targets = self.open.iter().map(|(target, _)| *target);
        let due: Vec<usize> = targets.filter(|target| coverability.can_decide(*target)).collect();
        budget.at_most(work, || {
            for (rank, target) in due.iter().enumerate() {
                if budget.check().is_err() || self.runs.has_hit(self.lowered.goals[*target]) {
                    continue;
                }
                let share = budget.left() / (due.len() - rank).min(2) as u64;
                match budget.at_most(share, || coverability.work(*target, &self.induction, budget)) {
                    Some(Verdict::Hit(trace)) => self.runs.replay(&trace),
                    Some(Verdict::Proven(proof)) => self.induction.adopt(*target, proof),
                    None => {}
                }
            }
        });
        let is_all = due.len() == self.open.len();
        self.forget_what_is_settled();
        self.report("coverability", budget);
        if is_all { 16 } else { 1 }
    }

    /// Tries the goals that have come to this level. One that runs out of work tries later levels too.
    fn prove(&mut self, hope: Hope, level: Level, work: u64, budget: &Budget) {
        let is_due = |(target, own): (usize, Level)| {
            Hope::of(self.lowered.goals[target]) == hope
                && (own..=own.after(1 + self.rounds)).contains(&level)
        };
        let due: Vec<usize> = (0..self.open.len()).filter(|position| is_due(self.open[*position])).collect();
        if due.is_empty() {
            return;
        }
        // The first level asks little of each goal, so there a large contract gets work in proportion.
        let work = if level == Level::Claims { work.saturating_mul(1 + due.len() as u64 / 16) } else { work };
        budget.at_most(work, || {
            let mut guesser = self.induction.begin(level, budget);
            for (rank, position) in due.iter().enumerate() {
                let (target, own) = &mut self.open[*position];
                let share = budget.left() / (due.len() - rank).min(3) as u64;
                if budget.at_most(share, || self.induction.prove(*target, &mut guesser, budget)) == Ok(false)
                {
                    *own = if *own == level { level.after(1) } else { *own };
                }
            }
        });
        self.forget_what_is_settled();
        self.report(level, budget);
        // Those that came last got least.
        if !self.open.is_empty() {
            self.open.rotate_right(1);
        }
    }
}

fn first_share(lowered: &Lowered) -> u64 {
    let size = lowered.model.rules.iter().map(|rule| rule.clauses.len()).sum::<usize>() * lowered.state.len();
    FIRST_SHARE * (size as u64 / 4_000).clamp(1, MOST_FIRST_SHARES)
}
