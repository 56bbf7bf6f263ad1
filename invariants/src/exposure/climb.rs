//! Runs that take a balance far, by hill climbing over [`Plan`]s.
//!
//! Every run counts toward all aims at once, and each aim keeps the plan that took it farthest as a parent of new ones.

use std::sync::Arc;

use proof_manifest_dsl::trace::{Line, Trace};
use proof_manifest_kernel::Int;

use super::attempt::{Course, MOST_LINES};
use super::plan::{Plan, Planner};

/// So many of the new records of one round become examples for the prover.
const MOST_NEWS: usize = 24;
const SPRINTED_EVENTS: usize = 2;

#[derive(Clone)]
pub struct Record {
    pub height: Int,
    found: Arc<(Plan, Trace)>,
    length: usize,
    is_news: bool,
}

impl Record {
    pub fn run(&self) -> &[Line] {
        &self.found.1[..self.length]
    }

    /// Whether its run was still rising when it had to stop.
    pub fn seems_endless(&self) -> bool {
        2 * self.length > MOST_LINES
    }

    /// A tie goes to the newcomer, so that plans drift.
    fn gives_way_to(&self, height: &Int, length: usize) -> bool {
        (height, self.length) >= (&self.height, length)
    }
}

pub struct Climber<'c> {
    course: &'c Course<'c>,
    planner: Planner<'c>,
    /// By aim.
    pub records: Vec<Record>,
    /// The plans that it set out with.
    seeds: Vec<Arc<Plan>>,
    /// The first run that broke a promise.
    pub breach: Option<Trace>,
}

impl<'c> Climber<'c> {
    pub fn new(course: &'c Course<'c>, seed: u64) -> Self {
        let first = |height: &Int| Record {
            height: height.clone(),
            found: Arc::default(),
            length: 0,
            is_news: false,
        };
        let (planner, records) =
            (Planner::new(course.contract, &course.figures, seed), course.first.iter().map(first).collect());
        Self { course, planner, records, seeds: Vec::new(), breach: None }
    }

    pub fn heights(&self) -> Vec<Int> {
        self.records.iter().map(|record| record.height.clone()).collect()
    }

    pub fn learn_from(&mut self, other: &Self) {
        for (own, theirs) in self.records.iter_mut().zip(&other.records) {
            if !theirs.gives_way_to(&own.height, own.length) {
                *own = Record { is_news: own.is_news || theirs.height > own.height, ..theirs.clone() };
            }
        }
        if self.seeds.is_empty() {
            self.seeds.clone_from(&other.seeds);
        }
        self.breach = self.breach.take().or_else(|| other.breach.clone());
    }

    /// The runs that have set records since this was last called.
    pub fn take_news(&mut self) -> Vec<Trace> {
        let mut news = Vec::new();
        for record in &mut self.records {
            if std::mem::take(&mut record.is_news)
                && news.len() < MOST_NEWS
                && !news.contains(&record.run().to_vec())
            {
                news.push(record.run().to_vec());
            }
        }
        news
    }

    /// Tries the plans that most contracts reward: all events in source order, and the witnesses, which get deep.
    pub fn set_out(&mut self, witnesses: &[&[Line]], mut work: u64) {
        let mut witnesses = witnesses.to_vec();
        witnesses.sort_by_key(|run| std::cmp::Reverse(run.len()));
        let tours = self.planner.tours();
        let mut plans = [Plan::new()].into_iter().chain(tours).collect::<Vec<_>>();
        plans.extend(witnesses.iter().flat_map(|run| self.planner.after_the_example_of(run)));
        for plan in plans {
            if work > 0 {
                work = work.saturating_sub(self.try_out(plan.clone(), &[], work.div_ceil(2)));
            }
            self.seeds.push(Arc::new(plan));
        }
    }

    /// For each of the aims, repeats an event that writes it for as long as that aim alone rises. Where there are many,
    /// a tour spends what they share before it gets to most of them.
    pub fn sprint(&mut self, aims: &[usize], mut work: u64) {
        let mut is_beside = vec![true; self.records.len()];
        for (rank, aim) in aims.iter().enumerate() {
            is_beside[*aim] = false;
            let plan = self.planner.each_in_turn(self.course.writers[*aim].iter().take(SPRINTED_EVENTS));
            work =
                work.saturating_sub(self.try_out(plan, &is_beside, work / (aims.len() - rank).min(4) as u64));
            is_beside[*aim] = true;
        }
    }

    /// Spends about `work`, on plans near the best ones for `aims`.
    pub fn climb(&mut self, aims: &[usize], is_endless: &[bool], mut work: u64) {
        while work > 0
            && !aims.is_empty()
            && !self.seeds.is_empty()
            && !self.course.contract.events.is_empty()
        {
            let own = &self.records[aims[self.planner.below(aims.len())]].found.0;
            let other = &self.records[self.planner.below(self.records.len())].found.0;
            let seed = &self.seeds[self.planner.below(self.seeds.len())];
            let plan = match self.planner.below(8) {
                0 => self.planner.varied(seed, own),
                1 => self.planner.varied(own, seed),
                _ => self.planner.varied(own, other),
            };
            work = work.saturating_sub(self.try_out(plan, is_endless, work));
        }
    }

    /// Returns the work that it took.
    fn try_out(&mut self, plan: Plan, is_endless: &[bool], most_work: u64) -> u64 {
        let mut attempt = self.course.attempt(most_work);
        attempt.is_endless = is_endless;
        attempt.follow(&plan);
        let work = attempt.work() + plan.iter().map(|phase| 2 * phase.moves.len() as u64).sum::<u64>();
        if self.breach.is_none() {
            self.breach = attempt.breach.map(|length| attempt.lines[..length].to_vec());
        }
        let found = Arc::new((plan, attempt.lines));
        for (aim, (height, length)) in attempt.peaks {
            let record = &mut self.records[aim];
            if record.gives_way_to(&height, length) {
                let is_news = record.is_news || height > record.height;
                *record = Record { height, found: found.clone(), length, is_news };
            }
        }
        work
    }
}
