//! Seeded walks through a net, with repeated steps. Each has likings of its own, which drive it to extremes that an
//! even choice never gets to (Groce et al., "Swarm Testing", 2012), and some climb toward one condition.

use super::condition::Condition;
use super::game::{Firings, Game};
use crate::budget::Budget;
use crate::random::Rng;

/// A walk goes on from the nearest so far only while that is this short.
const MOST_CONTINUED_LINES: usize = 50_000;

struct Manner {
    lines: u64,
    /// It takes the best of so many enabled transitions.
    samples: usize,
    climbs: bool,
    /// In quarters, how often a step repeats.
    repeats: u8,
    /// Gives each transition its liking.
    taste: u64,
}

impl Manner {
    fn any(random: &mut Rng, longest: u64) -> Self {
        Self {
            lines: 1 << random.u32(4..=longest.max(16).ilog2()),
            samples: [1, 2, 3, 6, 24][random.usize(..5)],
            climbs: random.bool(),
            repeats: [0, 2, 3, 4][random.usize(..4)],
            taste: random.u64(..) | 1,
        }
    }

    fn liking(&self, transition: usize) -> u64 {
        let mixed = (transition as u64 + 1).wrapping_mul(self.taste);
        (mixed ^ mixed >> 32).wrapping_mul(self.taste) >> 62
    }

    fn choose(
        &self,
        game: &mut Game,
        aim: &Condition,
        size: usize,
        random: &mut Rng,
        budget: &Budget,
    ) -> Option<usize> {
        let (board, mut best) = (game.board, None);
        let here = if self.climbs { aim.distance(&game.values) } else { 0 };
        budget.tick(if self.climbs { size / 2 } else { 0 } + 2 * self.samples);
        for _ in 0..self.samples {
            let transition = *random.choice(&game.enabled)?;
            let (effects, mut distance) = (&board.effects[transition], here);
            if self.climbs && !effects.is_empty() {
                effects
                    .iter()
                    .for_each(|(atom, gain)| game.values[*atom] = game.values[*atom].wrapping_add(*gain));
                distance = aim.distance(&game.values);
                effects
                    .iter()
                    .for_each(|(atom, gain)| game.values[*atom] = game.values[*atom].wrapping_sub(*gain));
                budget.tick(size / 2 + effects.len());
            }
            let rank = (distance, self.liking(transition));
            best = best.filter(|(known, _)| *known <= rank).or(Some((rank, transition)));
        }
        best.map(|(_, transition)| transition)
    }

    /// As often as it can, or some of that, or just often enough to turn an atom.
    fn times(&self, game: &Game, transition: usize, random: &mut Rng) -> u64 {
        if random.u8(..4) >= self.repeats {
            return game.most(transition).min(1);
        }
        let takes = game.board.net.transitions[transition].adds.iter().any(|(_, by)| *by < 0);
        let most = game.most(transition).min(if takes { u64::MAX } else { 1 << random.u32(..12) });
        let turning = |(atom, gain): &(usize, i64)| {
            (game.values[*atom] < 0 && *gain > 0)
                .then(|| game.values[*atom].unsigned_abs().div_ceil(gain.unsigned_abs()))
        };
        match random.u8(..8) {
            _ if most <= 1 => most,
            0 => random.u64(1..=most),
            1 => random
                .choice(&game.board.effects[transition])
                .and_then(turning)
                .map_or(most - 1, |times| times.min(most)),
            _ => most,
        }
    }
}

/// Gives a run for each of the conditions that it meets, by its position.
pub fn walk(
    first: &Game,
    conditions: &[&Condition],
    random: &mut Rng,
    budget: &Budget,
) -> Vec<(usize, Firings)> {
    let (mut open, mut found) = (Vec::from_iter(0..conditions.len()), Vec::new());
    let sizes = Vec::from_iter(conditions.iter().map(|condition| condition.size()));
    let mut nearest =
        Vec::from_iter(conditions.iter().map(|condition| (condition.distance(&first.values), None::<Game>)));
    let longest = (budget.left() / 16).min(1 << 20);
    while let Some(&aim) = random.choice(&open).filter(|_| budget.check().is_ok()) {
        let manner = Manner::any(random, longest);
        let mut game = nearest[aim].1.as_ref().filter(|_| random.bool()).unwrap_or(first).copy(budget);
        let (mut has_gained, mut best) = (true, (nearest[aim].0, 0));
        for line in 0..manner.lines {
            if has_gained {
                budget.tick(open.iter().map(|each| sizes[*each]).sum::<usize>() / 4);
                let met = open.extract_if(.., |each| conditions[*each].holds(&|atom| game.values[atom] >= 0));
                found.extend(met.map(|each| (each, game.run_without_circles(budget))));
            }
            let is_over = line % 64 == 63 && (budget.check().is_err() || !open.contains(&aim));
            let Some(transition) =
                manner.choose(&mut game, conditions[aim], sizes[aim], random, budget).filter(|_| !is_over)
            else {
                break;
            };
            let times @ 1.. = manner.times(&game, transition, random) else { break };
            has_gained = game.fire(transition, times, budget);
            if manner.climbs && !game.board.effects[transition].is_empty() {
                let distance = conditions[aim].distance(&game.values);
                if distance < best.0 {
                    best = (distance, game.run.len());
                }
            }
        }
        if best.0 < nearest[aim].0 && best.1 < MOST_CONTINUED_LINES {
            let mut again = first.copy(budget);
            game.run[..best.1]
                .iter()
                .for_each(|(transition, times)| _ = again.fire(*transition, *times, budget));
            nearest[aim] = (conditions[aim].distance(&again.values), Some(again));
        }
    }
    found
}
