//! A bound for each end: first what is proven already allows, and then what new lemmas do.

use std::collections::BTreeSet;

use dashu_int::ops::{Abs, DivEuclid, SquareRoot, UnsignedAbs};
use proof_manifest_kernel::{Certificate, Clause, Inequality, Int, Polynomial};
use proof_manifest_model::PROBE;

use super::standing::is_near;
use crate::budget::{Budget, Budgeted};
use crate::guess::Level;
use crate::induction::Induction;
use crate::point::Point;
use crate::problem::Hint;
use crate::prover::Prover;
use crate::runs::Sights;

/// Where no bound is known, the figure to try is this many times the largest in sight.
const FARTHEST: u32 = 1_000_000;
/// One end gets at most so many new lemmas in a row.
const MOST_DESCENTS: usize = 4;

struct End<'p> {
    height: &'p Polynomial,
    /// Some run gets this far.
    reached: Int,
    /// With its proven target.
    bound: Option<(Int, usize)>,
    /// The level at which its next proof is tried, unless all have failed.
    level: Option<Level>,
    /// How many lemmas had been proven when its bound was last pushed down as far as they allow.
    pushed_after: Option<usize>,
}

impl End<'_> {
    fn past(&self, height: &Int) -> Inequality {
        Inequality::at_most(self.height, &Polynomial::number(height.clone())).negated()
    }

    fn is_open(&self) -> bool {
        self.bound.as_ref().is_none_or(|(bound, _)| *bound > self.reached)
    }
}

pub struct Bounds<'p> {
    prover: Prover<'p>,
    ends: Vec<End<'p>>,
    far: Int,
    /// How many proofs have added lemmas.
    proofs: usize,
    is_surveyed: bool,
}

impl<'p> Bounds<'p> {
    /// `largest` is the largest figure that the contract names, in steps.
    pub fn new(prover: Prover<'p>, heights: &'p [Polynomial], reached: &[Int], largest: &Int) -> Self {
        let ends = heights.iter().zip(reached).map(|(height, reached)| End {
            height,
            reached: reached.clone(),
            bound: None,
            level: Some(Level::Claims),
            pushed_after: None,
        });
        Self { prover, ends: ends.collect(), far: (largest + 1u8) * FARTHEST, proofs: 0, is_surveyed: false }
    }

    fn induction(&mut self) -> &mut Induction<'p> {
        &mut self.prover.inquiry.agenda.induction
    }

    pub fn heights(&self) -> Vec<Option<Int>> {
        self.ends.iter().map(|end| end.bound.as_ref().map(|(bound, _)| bound.clone())).collect()
    }

    pub fn has_work_left(&self) -> bool {
        self.ends.iter().any(|end| end.is_open() && end.level.is_some())
    }

    pub fn certificate(mut self) -> Certificate {
        let targets =
            Vec::from_iter(self.ends.iter().map(|end| end.bound.as_ref().map(|(_, target)| *target)));
        self.induction().certificate_of(&targets)
    }

    /// Takes in how far runs have got, and the states in which they end.
    pub fn observe(&mut self, reached: &[Int], points: Vec<Point>) {
        for (end, reached) in
            self.ends.iter_mut().zip(reached).filter(|(end, reached)| end.reached < **reached)
        {
            // The new figure may be the very bound.
            (end.reached, end.level) = (reached.clone(), Some(Level::Claims));
        }
        self.induction().observe(Sights { points, effects: Vec::new() });
    }

    /// Later rounds try harder shapes of lemmas sooner.
    pub fn round(&mut self, number: usize, work: u64) {
        self.walk(work / 8);
        self.strengthen(number / 2, &Budget::of(work));
        if number > 0 && self.ends.iter().any(|end| end.bound.is_none()) {
            self.survey(&Budget::of(work / 2));
            self.push_down(&Budget::of(work / 4));
        }
    }

    /// Takes in the states and effects of random runs.
    fn walk(&mut self, work: u64) {
        let (goals, inquiry) = (&self.prover.translation.goals, &mut self.prover.inquiry);
        let promises = Vec::from_iter(goals.iter().copied().filter(|goal| !goal.is_reachability()));
        inquiry.runs.walk(&promises, &Budget::of(work));
        inquiry.agenda.induction.observe(inquiry.runs.sights());
    }

    /// Gives each end the bound that a given or a promise states of it alone. That costs so little that it is always done.
    pub fn take_stated(&mut self, work_for_each: u64) {
        let model = &self.prover.translation.model;
        let hits = model.targets.iter().flat_map(|target| &target.hits).filter(|hit| hit.rule == PROBE);
        let harms = hits.filter_map(|hit| if let [only] = &hit.condition[..] { Some(only) } else { None });
        let alone = |clause: &Clause| if let [only] = &clause[..] { Some(only.clone()) } else { None };
        let claims =
            model.givens.iter().filter_map(alone).chain(harms.filter_map(alone).map(|harm| harm.negated()));
        let mut stated = rustc_hash::FxHashMap::<Polynomial, BTreeSet<Int>>::default();
        for claim in claims {
            let bound = claim.term().constant();
            stated.entry((-claim.term()).plus(bound.clone())).or_default().insert(bound.clone());
        }
        for at in 0..self.ends.len() {
            let mut bounds = stated.get(self.ends[at].height).into_iter().flatten();
            bounds.any(|bound| self.try_proven(at, bound.clone(), &Budget::of(work_for_each)) == Ok(None));
        }
    }

    /// Pushes each bound as low as the proven lemmas allow, those ends first that have none.
    pub fn push_down(&mut self, budget: &Budget) {
        let mut due = Vec::from_iter((0..self.ends.len()).filter(|at| self.ends[*at].is_open()));
        due.sort_by_key(|at| self.ends[*at].bound.is_some());
        for (rank, at) in due.iter().enumerate() {
            let share = budget.left() / (due.len() - rank).min(4) as u64;
            let _ = budget.at_most(share, || self.push_one_down(*at, budget));
        }
    }

    /// `Some` with a greater height if the proven lemmas allow that, and else the bound is the end's now.
    fn try_proven(&mut self, at: usize, bound: Int, budget: &Budget) -> Budgeted<Option<Int>> {
        budget.check()?;
        let harm = self.ends[at].past(&bound);
        Ok(match self.induction().rule_out(harm, budget)? {
            Ok(target) => {
                self.ends[at].bound = Some((bound, target));
                None
            }
            Err(point) => Some(point.value(self.ends[at].height).max(bound + 1u8)),
        })
    }

    fn push_one_down(&mut self, at: usize, budget: &Budget) -> Budgeted<()> {
        if self.ends[at].pushed_after == Some(self.proofs) || !self.ends[at].is_open() {
            return Ok(());
        }
        // Most ends are exact, or have a bound that cannot be lowered at all.
        let mut low = self.ends[at].reached.clone();
        if let Some(allowed) = self.try_proven(at, low.clone(), budget)? {
            low = allowed;
        }
        if self.ends[at].bound.is_none() {
            self.try_proven(at, self.far(at), budget)?;
        }
        let mut tries_just_under = true;
        while let Some((high, _)) = self.ends[at].bound.clone().filter(|(high, _)| low < *high) {
            let figure = if tries_just_under { high - 1u8 } else { roundest_between(&low, &high) };
            let allowed = self.try_proven(at, figure, budget)?;
            tries_just_under = !tries_just_under && allowed.is_none();
            low = allowed.unwrap_or(low);
        }
        self.ends[at].pushed_after = Some(self.proofs);
        Ok(())
    }

    fn far(&self, at: usize) -> Int {
        self.far.clone().max((&self.ends[at].reached).abs() * FARTHEST)
    }

    /// Proves the plain facts of the model all at once, unless that is done.
    fn survey(&mut self, budget: &Budget) {
        if !self.is_surveyed {
            let mut guesser = self.induction().begin(Level::Survey, budget);
            self.is_surveyed = self.induction().survey(false, &mut guesser, budget).is_ok();
            self.proofs += 1;
        }
    }

    /// Looks for lemmas that give lower bounds. An end that runs out of work at one level tries so many later ones
    /// too, and takes that level up again in the next call.
    pub fn strengthen(&mut self, later_levels: usize, budget: &Budget) {
        for level in Level::ALL {
            let is_due = |end: &End| {
                end.is_open() && end.level.is_some_and(|own| (own..=own.after(later_levels)).contains(&level))
            };
            let mut due = Vec::from_iter((0..self.ends.len()).filter(|at| is_due(&self.ends[*at])));
            due.sort_by_key(|at| {
                self.ends[*at].bound.as_ref().map(|(bound, _)| is_near(&self.ends[*at].reached, bound))
            });
            // The first level asks little of each end, and often settles it.
            let work = budget.left() / if level == Level::Claims { 1 } else { 2 };
            budget.at_most(work, || {
                for (rank, at) in due.iter().enumerate() {
                    let share = budget.left() / (due.len() - rank).min(3) as u64;
                    let result = budget.at_most(share, || self.strengthen_one(*at, level, budget));
                    let end = &mut self.ends[*at];
                    log::trace!("end {at}, {level:?}: {result:?}, {} to {:?}", end.reached, end.bound);
                    if result.is_ok() && end.level == Some(level) {
                        end.level = Some(level.after(1)).filter(|next| *next != level);
                    }
                }
            });
        }
    }

    fn strengthen_one(&mut self, at: usize, level: Level, budget: &Budget) -> Budgeted<()> {
        self.push_one_down(at, budget)?;
        if !self.ends[at].is_open() {
            return Ok(());
        }
        let (reached, work) =
            (self.ends[at].reached.clone(), budget.left() / if level == Level::Claims { 1 } else { 2 });
        let exact = budget.at_most(work, || self.prove(at, reached, level, budget));
        if exact == Ok(true) {
            return Ok(());
        }
        // Any lemma that rules out a loose figure may give a tight one.
        for _ in (0..MOST_DESCENTS).filter(|_| level > Level::Claims) {
            let End { reached, bound, .. } = &self.ends[at];
            let figure = match bound {
                None => self.far(at),
                Some((bound, _)) if is_near(reached, bound) => break,
                Some((bound, _)) => bound - ((bound - reached) / 16u8).max(Int::ONE),
            };
            if !self.prove(at, figure, level, budget)? {
                break;
            }
            self.push_one_down(at, budget)?;
        }
        exact.map(drop)
    }

    fn prove(&mut self, at: usize, bound: Int, level: Level, budget: &Budget) -> Budgeted<bool> {
        budget.check()?;
        let (harm, is_reached) = (self.ends[at].past(&bound), bound == self.ends[at].reached);
        let induction = self.induction();
        let mut guesser = induction.begin(level, budget);
        if is_reached {
            induction.suppose(Hint { within: None, clause: vec![harm.negated()] }, &guesser);
        }
        let target = induction.add_target(harm);
        let is_proven = induction.prove(target, &mut guesser, budget)?;
        if is_proven {
            (self.ends[at].bound, self.proofs) = (Some((bound, target)), self.proofs + 1);
        }
        Ok(is_proven)
    }
}

/// At least `low` and under `high`, about half way, and with many zeros, as the figures of contracts have. Between
/// figures of very different sizes, it halves the number of digits.
fn roundest_between(low: &Int, high: &Int) -> Int {
    let size = low.clone().abs().max(Int::ONE);
    if *high > &size * 100u8 {
        return (size * high).unsigned_abs().sqrt().into();
    }
    let margin = (high - low) / 8u8;
    let (from, to) = (low + &margin, high - margin - 1u8);
    let (mut best, mut power) = (low + (high - low) / 2u8, Int::from(10));
    let middle = best.clone();
    while power <= high - low + high.abs() {
        let nearest = (&middle + &power / 2u8).div_euclid(&power) * &power;
        if nearest < from || nearest > to {
            break;
        }
        (best, power) = (nearest, power * 10u8);
    }
    best
}
