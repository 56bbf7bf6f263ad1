//! Chooses where to unroll from and how far, and replays what the solver finds.

use std::collections::BTreeMap;

use proof_manifest_dsl::contract::{Contract, KindId};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::trace::{Line, Trace};
use proof_manifest_dsl::value::Value;
use proof_manifest_kernel::{Int, Polynomial};
use proof_manifest_model::{PROBE, Translation, TurnKind};

use super::arguments::made_up_id;
use super::distance::GoalDistance;
use super::narrow;
use super::outposts::Outposts;
use super::run::Hits;
use super::strides::{Stride, strides};
use super::unroll::Unrolling;
use super::walk::Walker;
use crate::budget::{Budget, Budgeted};
use crate::calls::Calls;
use crate::ranges::Ranges;

/// From a state that a walk has reached, so many moves are solved for.
const MOVES_FROM_AN_OUTPOST: usize = 2;
/// And so many, from at least so many states, where only some events are tried.
const NARROW_MOVES: usize = 4;
const NARROW_SEARCHES: u64 = 8;
/// Ids that are used once are numbered from here, clear of those that walks make up.
const FIRST_PASSING_ID: u64 = 1 << 40;

pub struct Symbolic<'c> {
    contract: &'c Contract,
    translation: &'c Translation,
    enforcement: bool,
    replays: Budget,
    passing_ids: u64,
    searched: BTreeMap<Goal, usize>,
    /// How many outposts have been set out from.
    outposts_tried: usize,
}

/// A model for searching, and the goals that are its targets.
struct NarrowModel<'a> {
    translation: Translation,
    usual: Ranges,
    goals: &'a [Goal],
    breadth: usize,
    /// Those that a run may take.
    rules: Vec<usize>,
}

impl<'c> Symbolic<'c> {
    pub fn new(
        contract: &'c Contract,
        translation: &'c Translation,
        enforcement: bool,
        replay_work: u64,
    ) -> Self {
        let (replays, searched) = (Budget::of(replay_work), BTreeMap::new());
        Self {
            contract,
            translation,
            enforcement,
            replays,
            passing_ids: FIRST_PASSING_ID,
            searched,
            outposts_tried: 0,
        }
    }

    pub fn moves_searched(&self, goal: Goal) -> usize {
        self.searched.get(&goal).copied().unwrap_or(0)
    }

    fn model<'a>(
        &self,
        goals: &'a [Goal],
        start: &State,
        breadth: usize,
        budget: &Budget,
    ) -> Option<NarrowModel<'a>> {
        let rules = &self.translation.model.rules;
        let cost = 20 * rules.iter().map(|rule| 2 + rule.clauses.len() as u64).sum::<u64>();
        budget.spend(Some(cost).filter(|cost| *cost < budget.left())?).ok()?;

        let translation = narrow::translate(self.contract, start, goals, breadth)?;
        Some(NarrowModel {
            usual: Ranges::of_the_state(self.contract, &translation),
            rules: (0..translation.model.rules.len()).filter(|rule| *rule != PROBE).collect(),
            translation,
            goals,
            breadth,
        })
    }

    /// Some that the state has touched, and at least one that it has not.
    fn ids_to_follow(&self, state: &State, count: usize) -> Vec<Vec<Value>> {
        let each = (0..self.contract.id_kinds.len()).map(KindId).map(|kind| {
            let touched = state.touched_ids(kind);
            let made_up =
                (0..(touched.len() + count) as u64).map(|number| made_up_id(self.contract, kind, number));
            let untouched = made_up.clone().filter(|id| touched.binary_search(id).is_err());
            touched.iter().take(count - 1).cloned().chain(untouched).chain(made_up).take(count).collect()
        });
        each.collect()
    }

    pub fn search(
        &mut self,
        goals: &[Goal],
        round: usize,
        walker: &mut Walker<'c>,
        hits: &mut Hits,
        budget: &Budget,
    ) {
        let first = &walker.outposts.all[0].run;
        let Some(search) = self.model(goals, first.machine.state(), (2 + round / 2).min(4), budget) else {
            return;
        };
        let is_done = |hits: &Hits| goals.iter().all(|goal| hits.of(*goal).is_some());
        let share = budget.left() / 4;
        let _ = budget.at_most(share, || self.deepen(&search, (walker, 0), &[], usize::MAX, hits, budget));
        if is_done(hits) {
            return;
        }
        let strides = budget
            .at_most(share / 2, || strides(&search.translation, &search.usual, &aims(&search, hits), budget));
        if !strides.is_empty() {
            let _ = budget
                .at_most(share, || self.deepen(&search, (walker, 0), &strides, usize::MAX, hits, budget));
        }
        for outpost in most_promising(goals, &walker.outposts) {
            if is_done(hits) || budget.check().is_err() {
                break;
            }
            self.outposts_tried += 1;
            let strides = if self.outposts_tried.is_multiple_of(2) { &strides[..] } else { &[] };
            let moves = MOVES_FROM_AN_OUTPOST + round / 3;
            let _ = budget
                .at_most(share / 4, || self.deepen(&search, (walker, outpost), strides, moves, hits, budget));
        }
    }

    /// Solves for more moves, of only the events that bear on the goal, from where fewest of those are shut out.
    pub fn search_narrowly(&mut self, goal: Goal, walker: &mut Walker<'c>, hits: &mut Hits, budget: &Budget) {
        let goals = [goal];
        let Some(mut search) = self.model(&goals, walker.outposts.all[0].run.machine.state(), 2, budget)
        else {
            return;
        };
        let translation = &search.translation;
        let events = GoalDistance::new(translation, 0).events;
        search.rules.retain(|rule| match &translation.turns[translation.turn_of_rule[*rule]].kind {
            TurnKind::Event { event, .. } => events.contains(event),
            _ => false,
        });
        let share = budget.left() / NARROW_SEARCHES;
        for outpost in walker.outposts_open_to(&events, budget).into_iter().filter(|outpost| *outpost > 0) {
            if hits.of(goal).is_some() || budget.check().is_err() {
                break;
            }
            let _ = budget
                .at_most(share, || self.deepen(&search, (walker, outpost), &[], NARROW_MOVES, hits, budget));
        }
    }

    pub fn search_shorter(
        &mut self,
        goal: Goal,
        known: &Trace,
        walker: &mut Walker<'c>,
        hits: &mut Hits,
        budget: &Budget,
    ) {
        let goals = [goal];
        if let Some(search) = self.model(&goals, walker.outposts.all[0].run.machine.state(), 2, budget) {
            let moves = known.len() - 1;
            let _ = budget
                .at_most(budget.left() / 2, || self.deepen(&search, (walker, 0), &[], moves, hits, budget));
            if hits.of(goal).is_none() {
                let strides = budget.at_most(budget.left() / 3, || {
                    strides(&search.translation, &search.usual, &aims(&search, hits), budget)
                });
                let _ = self.deepen(&search, (walker, 0), &strides, moves, hits, budget);
            }
        }
    }

    /// Tries for each open goal with no move after the run, then with one, and so on.
    fn deepen(
        &mut self,
        search: &NarrowModel,
        (walker, outpost): (&mut Walker<'c>, usize),
        strides: &[Stride],
        most_moves: usize,
        hits: &mut Hits,
        budget: &Budget,
    ) -> Budgeted<()> {
        let at = walker.outposts.all[outpost].clone();
        let (contract, run, state) = (self.contract, &at.run, at.run.machine.state());
        let (ids, translation) = (self.ids_to_follow(state, search.breadth), &search.translation);
        let Some((values, _)) =
            translation.encode_following(&ids, &|kind| state.touched_ids(kind), contract, state)
        else {
            return Ok(());
        };
        let calls = Calls { contract, translation, breadth: search.breadth };
        let mut unrolling = Unrolling::from(translation, values, self.enforcement);
        let mut open: Vec<usize> = (0..search.goals.len()).collect();
        for moves in 0..=most_moves {
            open.retain(|target| hits.of(search.goals[*target]).is_none());
            if open.is_empty() {
                break;
            }
            if moves > 0 {
                unrolling.extend(search.rules.iter().copied(), strides, budget)?;
            }
            let mut still_open = Vec::new();
            for (position, target) in open.iter().copied().enumerate() {
                let goal = search.goals[target];
                // A goal that is hard to decide must leave something for the others.
                let share = budget.left() / (open.len() - position).min(3) as u64;
                let outcome = budget.at_most(share, || {
                    for hit in &translation.model.targets[target].hits {
                        if hits.of(goal).is_some() {
                            break;
                        }
                        let mut name = |kind: KindId, followed: Option<usize>| {
                            self.passing_ids += 1;
                            followed.map_or_else(
                                || made_up_id(contract, kind, self.passing_ids),
                                |at| ids[kind.0][at].clone(),
                            )
                        };
                        if let Some(lines) = unrolling.reach(&calls, hit, &mut name, budget)? {
                            self.replays.at_most(self.replays.left() / 2, || {
                                walker.follow(at.clone(), &lines, hits, &self.replays)
                            });
                        }
                    }
                    budget.check()
                });
                if outcome.is_ok() {
                    still_open.push(target);
                    if run.trace.is_empty() {
                        self.searched
                            .entry(goal)
                            .and_modify(|known| *known = moves.max(*known))
                            .or_insert(moves);
                    }
                }
            }
            open = still_open;
        }
        Ok(())
    }

    pub fn replay(&self, outpost: usize, lines: &[Line], walker: &mut Walker<'c>, hits: &mut Hits) {
        let at = walker.outposts.all[outpost].clone();
        // One run that leads nowhere must not use up what later ones need.
        self.replays.at_most(self.replays.left() / 2, || walker.follow(at, lines, hits, &self.replays));
    }
}

/// The outposts nearest to each goal, and then by turns the latest on the frontier and the latest of all.
fn most_promising(goals: &[Goal], outposts: &Outposts) -> Vec<usize> {
    let nearest = outposts.aims.iter().filter(|aim| goals.contains(&aim.goal)).map(|aim| aim.nearest);
    let latest = outposts
        .frontier
        .iter()
        .rev()
        .zip((1..outposts.all.len()).rev())
        .flat_map(|(first, second)| [*first, second]);
    let mut is_listed = vec![false; outposts.all.len()];
    nearest
        .chain(latest)
        .filter(|outpost| *outpost > 0 && !std::mem::replace(&mut is_listed[*outpost], true))
        .collect()
}

/// The terms over the state that have to grow for an open goal to be hit.
fn aims(search: &NarrowModel, hits: &Hits) -> Vec<Polynomial> {
    let model = &search.translation.model;
    let open = model.targets.iter().zip(search.goals).filter(|(_, goal)| hits.of(**goal).is_none());
    let literals = open.flat_map(|(target, _)| &target.hits).flat_map(|hit| hit.condition.iter().flatten());
    let mut aims = Vec::new();
    for literal in literals.take(32) {
        let about_the_state = literal.term().terms().iter().filter(|(variable, _)| model.is_state(*variable));
        let aim = Polynomial::new(about_the_state.cloned().collect(), Int::ZERO);
        if !aims.contains(&aim) {
            aims.push(aim);
        }
    }
    aims
}
