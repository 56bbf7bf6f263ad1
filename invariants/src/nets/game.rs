//! The token game: a marking, what it enables, and the run that led to it. A step may fire many times at once.

use rustc_hash::FxHashMap;

use super::condition::Atom;
use crate::budget::Budget;
use crate::net::{Net, amount};
use crate::random::Rng;

/// The interpreter takes each firing of a run by itself, and could not replay many more.
const MOST_FIRINGS: u64 = 2_000_000;

/// Each transition, and how often it fires in a row.
pub type Firings = Vec<(usize, u64)>;

/// What does not change in a game.
pub struct Board<'n> {
    pub net: &'n Net,
    pub atoms: &'n [Atom],
    /// By place: the transitions that need it, with how much.
    users: Vec<Vec<(usize, i64)>>,
    /// By transition: the atoms that it changes, with how much.
    pub effects: Vec<Vec<(usize, i64)>>,
}

impl<'n> Board<'n> {
    pub fn new(net: &'n Net, atoms: &'n [Atom], budget: &Budget) -> Self {
        let users = (0..).zip(&net.users).map(|(place, users)| {
            users.iter().map(|user| (*user, amount(&net.transitions[*user].needs, place).into())).collect()
        });
        let mut effects = vec![Vec::new(); net.transitions.len()];
        for (position, atom) in atoms.iter().enumerate() {
            let gains = net.gains(&atom.weights);
            budget.tick(20 + 20 * gains.len());
            gains.into_iter().for_each(|(transition, gain)| effects[transition].push((position, gain)));
        }
        Self { net, atoms, users: users.collect(), effects }
    }
}

#[derive(Clone)]
pub struct Game<'b> {
    pub board: &'b Board<'b>,
    pub marking: Vec<i64>,
    /// Of each atom.
    pub values: Vec<i64>,
    pub enabled: Vec<usize>,
    /// By transition: how many places it lacks, and where it stands among the enabled if that is none.
    standing: Vec<(u32, u32)>,
    pub run: Firings,
    firings: u64,
}

impl<'b> Game<'b> {
    pub fn new(board: &'b Board<'b>) -> Self {
        let mut marking = vec![0; board.users.len()];
        board.net.start.iter().for_each(|(place, amount)| marking[*place as usize] = i64::from(*amount));
        let (mut enabled, mut standing) = (Vec::new(), Vec::new());
        for (number, transition) in board.net.transitions.iter().enumerate() {
            let lacking = transition
                .needs
                .iter()
                .filter(|(place, least)| marking[*place as usize] < i64::from(*least))
                .count();
            standing.push((lacking as u32, enabled.len() as u32));
            enabled.extend((lacking == 0).then_some(number));
        }
        let values = board.atoms.iter().map(|atom| atom.value(&marking)).collect();
        Self { board, marking, values, enabled, standing, run: Firings::new(), firings: 0 }
    }

    pub fn copy(&self, budget: &Budget) -> Self {
        budget.tick(
            40 + (self.marking.len() + self.values.len() + self.standing.len() + 2 * self.run.len()) / 16,
        );
        self.clone()
    }

    /// How often it can fire in a row from here.
    pub fn most(&self, transition: usize) -> u64 {
        if self.standing[transition].0 > 0 {
            return 0;
        }
        let own = &self.board.net.transitions[transition];
        let taken = own.adds.iter().filter(|(_, by)| *by < 0);
        let times = taken.map(|(place, by)| {
            (self.marking[*place as usize] - i64::from(amount(&own.needs, *place))) / -i64::from(*by) + 1
        });
        times.fold(MOST_FIRINGS - self.firings, |most, times| most.min(times.unsigned_abs()))
    }

    /// At most [`Game::most`] times. Says whether some atom has become true.
    pub fn fire(&mut self, transition: usize, times: u64, budget: &Budget) -> bool {
        let (board, mut work) = (self.board, 4);
        for (place, by) in &board.net.transitions[transition].adds {
            let before = self.marking[*place as usize];
            let after = before + i64::from(*by) * times.cast_signed();
            self.marking[*place as usize] = after;
            work += 1 + board.users[*place as usize].len();
            for &(user, least) in
                board.users[*place as usize].iter().filter(|(_, least)| (before < *least) != (after < *least))
            {
                self.set_lack(user, after < least);
            }
        }
        let mut has_gained = false;
        for (atom, gain) in &board.effects[transition] {
            let before = self.values[*atom];
            self.values[*atom] = before.saturating_add(gain.saturating_mul(times.cast_signed()));
            has_gained |= before < 0 && self.values[*atom] >= 0;
        }
        budget.tick((work + board.effects[transition].len()) / 2);
        self.firings += times;
        match self.run.last_mut() {
            Some((last, count)) if *last == transition => *count += times,
            _ => self.run.push((transition, times)),
        }
        has_gained
    }

    fn set_lack(&mut self, transition: usize, lacks: bool) {
        let (lacking, slot) = self.standing[transition];
        self.standing[transition].0 = if lacks { lacking + 1 } else { lacking - 1 };
        if lacks && lacking == 0 {
            self.enabled.swap_remove(slot as usize);
            if let Some(moved) = self.enabled.get(slot as usize) {
                self.standing[*moved].1 = slot;
            }
        } else if !lacks && lacking == 1 {
            self.standing[transition].1 = self.enabled.len() as u32;
            self.enabled.push(transition);
        }
    }

    /// Its run without each stretch that ends in the marking at which it began.
    pub fn run_without_circles(&self, budget: &Budget) -> Firings {
        let (net, mut random) = (self.board.net, Rng::with_seed(0));
        let keys = Vec::from_iter(self.marking.iter().map(|_| random.u64(..)));
        let shift = |(transition, times): &(usize, u64)| {
            let adds = net.transitions[*transition].adds.iter();
            adds.fold(0_u64, |sum, (place, by)| {
                sum.wrapping_add(keys[*place as usize].wrapping_mul(i64::from(*by).cast_unsigned()))
            })
            .wrapping_mul(*times)
        };
        let (mut kept, mut seen, mut key) = (Firings::new(), FxHashMap::from_iter([(0, 0)]), 0_u64);
        budget.tick(12 * self.run.len() + keys.len());
        for step in &self.run {
            kept.push(*step);
            key = key.wrapping_add(shift(step));
            let (length, mut undone) = (*seen.entry(key).or_insert(kept.len()), key);
            for step in kept.drain(length..).rev() {
                seen.remove(&undone);
                undone = undone.wrapping_sub(shift(&step));
            }
            seen.insert(key, length);
        }
        kept
    }
}
