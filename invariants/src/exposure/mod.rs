//! Closes in on the least and the most of each balance from both sides: `climb` finds runs that get far, and
//! `bounds` finds proofs that none gets farther.
//!
//! They work side by side in rounds of counted work, and hear of each other only between rounds. So the result does
//! not depend on the number of threads.

mod attempt;
mod bounds;
mod climb;
mod plan;
mod select;
mod standing;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::trace::{Line, Trace};
use proof_manifest_kernel::{Certificate, Int, Polynomial};
use proof_manifest_model::Translation;
use rayon::prelude::*;

use crate::budget::Budget;
use crate::point::Point;
use crate::problem::{Hint, Problem};
use crate::prover::Prover;
use attempt::Course;
use bounds::Bounds;
use climb::Climber;
pub use plan::Aim;
use standing::Standing;

/// Each has a seed of its own. Their number is fixed, since it changes the result.
const CLIMBERS: u64 = 2;
/// Each gets twice as much as the last.
const ROUNDS: u64 = 7;
/// From so many aims on, a random change to a plan seldom helps the one that it is meant for.
const MANY: usize = 32;
/// From so many aims on, a last round helps too few of them to be worth its time. Each doubling drops one more.
const CROWD: usize = 128;
/// Each side stops after so many rounds in a row in which it gets no nearer, or after one if all is near.
const IDLE_CLIMBS: u32 = 4;
const IDLE_PROOFS: u32 = 2;
/// The search for new lemmas gets this part of the work. Its walks and surveys take about as much again.
const PROVING_SHARE: u64 = 3;
/// Proving a bound that a given states may cost this much for each end, beside the budget.
const STATED_WORK: u64 = 20_000;

/// What the proofs of the promises have left.
pub struct Known<'a> {
    /// Their model, with their lemmas among its givens.
    pub translation: &'a Translation,
    /// For each aim, its height as a term.
    pub heights: &'a [Polynomial],
    /// The lemmas that are not given, and the goals that they prove by a refusal.
    pub hints: Vec<Hint>,
    pub enforced: Vec<Goal>,
}

/// None of it has been checked.
pub struct Found {
    /// For each aim, a height that no run passes.
    pub bounds: Vec<Option<Int>>,
    /// Its target `i` is that aim `i` is past its bound.
    pub certificate: Option<Certificate>,
    pub runs: Vec<Trace>,
}

/// `aims` come in pairs, a least and its most. `witnesses` are runs to set out from. `work` is the most for each side.
pub fn find(
    contract: &Contract,
    start: &State,
    aims: &[Aim],
    known: Option<Known>,
    witnesses: &[&[Line]],
    work: u64,
) -> Found {
    let course = Course::new(contract, start, aims);
    let mut climbers = Vec::from_iter((0..CLIMBERS).map(|seed| Climber::new(&course, seed)));
    climbers[0].set_out(witnesses, work / 16);
    share_records(&mut climbers);

    let problem = known.as_ref().map(|known| Problem::new(contract, start, known.translation));
    let translation = known.as_ref().map(|known| known.translation);
    let mut bounds = known.zip(problem.as_ref()).map(|(known, problem)| {
        let mut prover = Prover::new(problem, work);
        prover.follow(known.hints, &known.enforced, work / 16);
        let mut bounds = Bounds::new(prover, known.heights, &climbers[0].heights(), &course.largest_figure());
        bounds.take_stated(STATED_WORK);
        bounds.push_down(&Budget::of(work / 4));
        bounds
    });
    let limits_of =
        |bounds: &Option<Bounds>| bounds.as_ref().map_or_else(|| vec![None; aims.len()], Bounds::heights);

    if aims.len() >= MANY {
        let mut open = Standing::of(&climbers[0], limits_of(&bounds)).worth_climbing();
        open.dedup();
        climbers[0].sprint(&open, work / 8);
        share_records(&mut climbers);
        bounds.iter_mut().for_each(|bounds| bounds.observe(&climbers[0].heights(), Vec::new()));
    }
    let (mut idle_climbs, mut idle_proofs) = (0, 0);
    let mut standing = Standing::of(&climbers[0], limits_of(&bounds));
    let crowding =
        u64::from((aims.len() / CROWD).checked_ilog2().map_or(0, |doublings| doublings + 1)).min(ROUNDS);
    for round in 0..ROUNDS - crowding {
        let (share, chosen) = (work >> (ROUNDS - round), standing.worth_climbing());
        let patience =
            |rounds: u32| if standing.lacks_a_bound() || standing.has_a_wide_gap() { rounds } else { 1 };
        let climbs = !chosen.is_empty() && idle_climbs < patience(IDLE_CLIMBS);
        let proves = standing.lacks_a_bound() || idle_proofs < patience(IDLE_PROOFS);
        let prover = bounds.as_mut().filter(|bounds| proves && bounds.has_work_left());
        if !climbs && prover.is_none() {
            break;
        }
        let points = translation
            .filter(|_| prover.is_some())
            .map(|translation| points_at(translation, &course, &mut climbers[0]));
        let climb = |climber: &mut Climber| climber.climb(&chosen, &standing.is_endless, share / CLIMBERS);
        // The prover cannot leave its thread.
        rayon::in_place_scope(|scope| {
            if climbs {
                scope.spawn(|_| climbers.par_iter_mut().for_each(climb));
            }
            if let Some(bounds) = prover {
                bounds.observe(&standing.reached, points.unwrap_or_default());
                bounds.round(round as usize, share / PROVING_SHARE);
            }
        });
        share_records(&mut climbers);

        let before = std::mem::replace(&mut standing, Standing::of(&climbers[0], limits_of(&bounds)));
        let (has_risen, has_fallen) = (standing.has_risen_since(&before), standing.has_fallen_since(&before));
        log::debug!(
            "exposure, round {round}: a run has risen: {has_risen}, a bound has fallen: {has_fallen}"
        );
        idle_climbs = if has_risen { 0 } else { idle_climbs + 1 };
        idle_proofs = if has_risen || has_fallen { 0 } else { idle_proofs + 1 };
    }
    if let Some(bounds) = &mut bounds {
        // The last runs may have ended at the very bounds.
        bounds.observe(&standing.reached, Vec::new());
        bounds.push_down(&Budget::of(work / 32));
        bounds.strengthen(0, &Budget::of(work / 32));
    }

    let limits = limits_of(&bounds);
    let runs = select::runs(&course, &climbers[0], &limits, work / 8);
    let certificate = bounds.filter(|_| limits.iter().any(Option::is_some)).map(Bounds::certificate);
    Found { bounds: limits, certificate, runs }
}

fn share_records(climbers: &mut [Climber]) {
    let Some((first, others)) = climbers.split_first_mut() else { return };
    others.iter().for_each(|other| first.learn_from(other));
    others.iter_mut().for_each(|other| other.learn_from(first));
}

/// The states in which the new records were set, for each id that they touch.
fn points_at(translation: &Translation, course: &Course, climber: &mut Climber) -> Vec<Point> {
    let mut points = Vec::new();
    for (values, others) in climber
        .take_news()
        .iter()
        .filter_map(|run| translation.encode(course.contract, &course.state_after(run)))
    {
        for changed in others.into_iter().take(2) {
            let mut view = values.clone();
            changed.into_iter().for_each(|(variable, value)| view[variable.0] = value);
            points.push(Point(view));
        }
        points.push(Point(values));
    }
    points
}
