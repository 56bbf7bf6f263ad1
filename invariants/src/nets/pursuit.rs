//! Turns a solution of the state equation into a run. Where the plan is stuck, it plans a detour to what one of its
//! transitions lacks (after Wimmel and Wolf, "Applying CEGAR to the Petri Net State Equation", 2012).

use rustc_hash::FxHashMap;

use super::condition::Atom;
use super::equation::{Equation, Estimate};
use super::game::{Firings, Game};
use crate::budget::{Budget, Budgeted};
use crate::random::Rng;

const MOST_PLANS: usize = 4;
const MOST_NESTED_DETOURS: usize = 5;

pub struct Pursuit<'p, 'n> {
    /// With no rows but those of the places.
    equation: &'p mut Equation<'n>,
    random: &'p mut Rng,
    budget: &'p Budget,
    /// A step fires at most this part of what it could, which leaves something for others that need the same.
    caution: u64,
    /// By transition: the plan that last enabled it.
    detours: FxHashMap<usize, Firings>,
    /// The transitions that it found no way to enable.
    pub blocked: Vec<usize>,
}

/// What each place holds, and then what each atom is worth.
pub fn surplus_of<'a>(marking: &[i64], atoms: impl IntoIterator<Item = &'a Atom>) -> Vec<(u32, i64)> {
    (0..)
        .zip(marking.iter().copied().chain(atoms.into_iter().map(|atom| atom.value(marking))))
        .filter(|(_, value)| *value != 0)
        .collect()
}

impl<'p, 'n> Pursuit<'p, 'n> {
    pub fn new(equation: &'p mut Equation<'n>, random: &'p mut Rng, budget: &'p Budget) -> Self {
        let caution = [1, 1, 2, 8][random.usize(..4)];
        Self { equation, random, budget, caution, detours: FxHashMap::default(), blocked: Vec::new() }
    }

    /// Whether it gets the game to where all the atoms hold.
    pub fn reach(&mut self, game: &mut Game, atoms: &[Atom]) -> Budgeted<bool> {
        let mut equation =
            Equation::with_sums(game.board.net, atoms.iter().map(|atom| &atom.weights[..]), self.budget);
        let is_there = |game: &Game| atoms.iter().all(|atom| atom.value(&game.marking) >= 0);
        for _ in 0..MOST_PLANS {
            let estimate = equation.estimate(&surplus_of(&game.marking, atoms), self.budget)?;
            let Some(plan) = self.plan(estimate) else { break };
            if self.carry_out(game, plan, &is_there, MOST_NESTED_DETOURS)? {
                return Ok(true);
            }
        }
        Ok(is_there(game))
    }

    fn plan(&mut self, estimate: Estimate) -> Option<Firings> {
        let Estimate::Firings(_, firings) = estimate else { return None };
        let mut plan = Vec::from_iter(
            firings.into_iter().map(|(transition, times)| (transition, (times - 1e-4).ceil() as u64)),
        );
        self.random.shuffle(&mut plan);
        Some(plan)
    }

    fn carry_out(
        &mut self,
        game: &mut Game,
        mut plan: Firings,
        is_there: &dyn Fn(&Game) -> bool,
        detours: usize,
    ) -> Budgeted<bool> {
        loop {
            let mut has_moved = false;
            self.budget.tick(10 + plan.len());
            self.budget.check()?;
            for (transition, left) in &mut plan {
                if let times @ 1.. = game.most(*transition).div_ceil(self.caution).min(*left) {
                    game.fire(*transition, times, self.budget);
                    (*left, has_moved) = (*left - times, true);
                    if is_there(game) {
                        return Ok(true);
                    }
                }
            }
            plan.retain(|(_, left)| *left > 0);
            if has_moved {
                continue;
            }
            let Some(stuck) = random_nearest(game, &plan, self.random).filter(|_| detours > 0) else {
                return Ok(is_there(game));
            };
            if !self.enable(game, plan[stuck].0, detours - 1)? {
                self.blocked.push(plan[stuck].0);
                return Ok(false);
            }
            plan.swap(0, stuck);
        }
    }

    fn enable(&mut self, game: &mut Game, transition: usize, detours: usize) -> Budgeted<bool> {
        let is_enabled = |game: &Game| game.most(transition) > 0;
        if let Some(plan) = self.detours.get(&transition).cloned()
            && self.carry_out(game, plan, &is_enabled, 0)?
        {
            return Ok(true);
        }
        let needs = game.board.net.transitions[transition]
            .needs
            .iter()
            .map(|(place, least)| (*place, -i64::from(*least)));
        self.budget.tick(game.marking.len() / 4);
        let estimate = self
            .equation
            .estimate(&[surplus_of(&game.marking, []), needs.collect()].concat(), self.budget)?;
        let Some(plan) = self.plan(estimate) else { return Ok(false) };
        self.detours.insert(transition, plan.clone());
        self.carry_out(game, plan, &is_enabled, detours)
    }
}

/// Mostly a planned transition that lacks only what the plan does not bring, since the others wait for such a one.
fn random_nearest(game: &Game, plan: &Firings, random: &mut Rng) -> Option<usize> {
    let net = game.board.net;
    let is_brought = |place: u32| {
        net.producers(place).any(|producer| plan.iter().any(|(planned, _)| *planned == producer))
    };
    let waits = |position: &usize| {
        net.transitions[plan[*position].0]
            .needs
            .iter()
            .any(|(place, least)| game.marking[*place as usize] < i64::from(*least) && is_brought(*place))
    };
    let tries = Vec::from_iter((0..8).filter_map(|_| random.choice(0..plan.len())));
    tries.iter().copied().find(|position| !waits(position)).or(tries.first().copied())
}
