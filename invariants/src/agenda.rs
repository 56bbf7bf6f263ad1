//! The goals that are still open, and how far the search for a proof of each has come.

use std::collections::BTreeSet;

use proof_manifest_dsl::goal::Goal;
use proof_manifest_model::Translation;

use crate::budget::Budget;
use crate::guess::Level;
use crate::induction::Induction;
use crate::problem::{Hint, Problem};

/// What the contract's author expects to be found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hope {
    Proof,
    Run,
}

impl Hope {
    fn of(goal: Goal) -> Self {
        if goal.is_reachability() { Self::Run } else { Self::Proof }
    }
}

pub struct Agenda<'c> {
    translation: &'c Translation,
    pub induction: Induction<'c>,
    /// Each target that is still open, with the level at which its next proof is tried.
    pub open: Vec<(usize, Level)>,
    pub rounds: usize,
    /// How many surveys have come to their end. The second is more thorough than the first.
    surveys: usize,
}

impl<'c> Agenda<'c> {
    pub fn new(problem: &'c Problem<'c>, enforcement: bool) -> Self {
        let translation = problem.translation;
        Self {
            translation,
            induction: Induction::new(problem, enforcement),
            open: (0..translation.goals.len()).map(|target| (target, Level::Claims)).collect(),
            rounds: 0,
            surveys: 0,
        }
    }

    pub fn goals(&self) -> Vec<Goal> {
        self.open.iter().map(|(target, _)| self.translation.goals[*target]).collect()
    }

    pub fn hoped_for(&self, hope: Hope) -> Vec<Goal> {
        self.goals().into_iter().filter(|goal| Hope::of(*goal) == hope).collect()
    }

    /// Strikes out the goals that are proven, and those that are settled in another way.
    pub fn strike_out(&mut self, is_settled: impl Fn(Goal) -> bool) {
        let Self { translation, induction, open, .. } = self;
        open.retain(|(target, _)| !induction.has_proven(*target) && !is_settled(translation.goals[*target]));
    }

    pub fn report(&self, after: impl std::fmt::Debug, budget: &Budget) {
        log::debug!("round {}, {after:?}: {} spent, open {:?}", self.rounds, budget.spent(), self.goals());
    }

    pub fn follow(&mut self, hints: Vec<Hint>, goals: &BTreeSet<Goal>, for_each: &dyn Fn() -> Budget) {
        let mut guesser = self.induction.begin(Level::Claims, &for_each());
        hints.into_iter().for_each(|hint| self.induction.suppose(hint, &guesser));
        for (target, _) in
            self.open.iter().filter(|(target, _)| goals.contains(&self.translation.goals[*target]))
        {
            let _ = self.induction.prove(*target, &mut guesser, &for_each());
        }
        self.strike_out(|_| false);
    }

    /// Goes on with the survey that is due, if that is the thorough one or not as asked.
    pub fn survey(&mut self, is_thorough: bool, work: u64, budget: &Budget) {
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

    /// Tries the goals that have come to this level. One that runs out of work tries later levels too.
    pub fn prove(&mut self, hope: Hope, level: Level, work: u64, budget: &Budget) {
        let is_due = |(target, own): (usize, Level)| {
            Hope::of(self.translation.goals[target]) == hope
                && (own..=own.after(1 + self.rounds)).contains(&level)
        };
        let due: Vec<usize> = (0..self.open.len()).filter(|position| is_due(self.open[*position])).collect();
        if due.is_empty() {
            return;
        }
        // The first level asks little of each goal and rule, so there a large contract gets work in proportion.
        let size = due.len().max(self.translation.model.rules.len() / 4) as u64;
        let work = if level == Level::Claims { work.saturating_mul(1 + size / 16) } else { work };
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
        self.strike_out(|_| false);
        self.report(level, budget);
        // Those that came last got least.
        if !self.open.is_empty() {
            self.open.rotate_right(1);
        }
    }
}
