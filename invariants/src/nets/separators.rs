//! Linear invariants that keep runs away from some markings: the Farkas vectors of the state equation, with traps
//! (Esparza et al., "An SMT-Based Approach to Coverability Analysis", 2014).

use std::collections::BTreeSet;

use super::concurrency::Concurrency;
use super::equation::{Equation, Estimate, surplus};
use crate::budget::{Budget, Budgeted};
use crate::net::{Net, Place, amount, merged};

const MOST_TRAPS: usize = 16;

/// The places, with their weights, and the traps, with theirs, never hold more in all than at the start. As each
/// trap holds something, the places alone hold at most `most`.
pub struct Separator {
    pub places: Vec<(Place, i64)>,
    pub traps: Vec<(usize, i64)>,
    pub most: i128,
}

pub enum Sighting {
    /// No run covers the marking, by a separator that is now known.
    Separated,
    /// As in [`Estimate::Firings`].
    Open(f64, Vec<(usize, f64)>),
}

pub struct Separators<'n> {
    net: &'n Net,
    equation: Equation<'n>,
    pub concurrency: Concurrency,
    pub all: Vec<Separator>,
    /// Sets of places that hold something at the start, and that no transition takes from without putting back.
    pub traps: Vec<Vec<Place>>,
    /// By place: the separators that weigh it.
    weighing: Vec<Vec<(usize, i64)>>,
    sums: Vec<i128>,
    /// What each trap holds at the start beyond the least that it can hold.
    trap_surplus: Vec<(Place, i64)>,
}

impl<'n> Separators<'n> {
    pub fn new(net: &'n Net) -> Self {
        let (all, traps, sums, trap_surplus) = Default::default();
        Self {
            net,
            equation: Equation::new(net),
            concurrency: Concurrency::unsettled(),
            all,
            traps,
            weighing: vec![Vec::new(); net.variables.len()],
            sums,
            trap_surplus,
        }
    }

    /// A separator found earlier that keeps runs from covering the marking.
    pub fn known(&mut self, marking: &[(Place, i32)], budget: &Budget) -> Option<usize> {
        let mut found: Option<usize> = None;
        for (place, amount) in marking {
            budget.tick(2 * self.weighing[*place as usize].len());
            for (separator, weight) in &self.weighing[*place as usize] {
                self.sums[*separator] += i128::from(weight * i64::from(*amount));
                // A small separator makes a small refutation.
                let size = |separator: usize| self.all[separator].places.len();
                if self.sums[*separator] > self.all[*separator].most
                    && found.is_none_or(|found| size(*separator) < size(found))
                {
                    found = Some(*separator);
                }
            }
        }
        marking
            .iter()
            .flat_map(|(place, _)| &self.weighing[*place as usize])
            .for_each(|(separator, _)| self.sums[*separator] = 0);
        found
    }

    pub fn sight(
        &mut self,
        marking: &[(Place, i32)],
        seeks_traps: bool,
        budget: &Budget,
    ) -> Budgeted<Sighting> {
        loop {
            let surplus = [surplus(&self.net.start, marking), self.trap_surplus.clone()].concat();
            match self.equation.estimate(&surplus, budget)? {
                Estimate::Never(weights) => {
                    self.add(weights, &surplus, marking);
                    return Ok(Sighting::Separated);
                }
                Estimate::Unknown => return Ok(Sighting::Open(f64::from(u16::MAX), Vec::new())),
                Estimate::Firings(total, firings) => {
                    let may_add = seeks_traps && self.traps.len() < MOST_TRAPS;
                    let Some(trap) = may_add.then(|| emptied_trap(self.net, &firings, budget)).flatten()
                    else {
                        return Ok(Sighting::Open(total, firings));
                    };
                    let held: i64 = trap.iter().map(|place| i64::from(amount(&self.net.start, *place))).sum();
                    self.trap_surplus
                        .push(((self.net.variables.len() + self.traps.len()) as Place, held - 1));
                    self.equation.add_sum(&trap);
                    self.traps.push(trap);
                }
            }
        }
    }

    fn add(&mut self, mut places: Vec<(Place, i64)>, surplus: &[(Place, i64)], marking: &[(Place, i32)]) {
        let weight = |row: Place| {
            places.binary_search_by_key(&row, |(own, _)| *own).map_or(0, |at| i128::from(places[at].1))
        };
        let weighed = surplus.iter().map(|(row, amount)| weight(*row) * i128::from(*amount));
        let most =
            weighed.chain(marking.iter().map(|(place, amount)| weight(*place) * i128::from(*amount))).sum();
        let count = self.net.variables.len();
        let traps = places.split_off(places.partition_point(|(row, _)| (*row as usize) < count));
        places
            .iter()
            .for_each(|(place, weight)| self.weighing[*place as usize].push((self.all.len(), *weight)));
        self.all.push(Separator {
            places,
            traps: traps.into_iter().map(|(row, weight)| (row as usize - count, weight)).collect(),
            most,
        });
        self.sums.push(0);
    }
}

/// The largest trap that these firings would leave empty, if the start marks it.
pub fn emptied_trap(net: &Net, firings: &[(usize, f64)], budget: &Budget) -> Option<Vec<Place>> {
    let mut is_in = Vec::from_iter(net.after(firings).iter().map(|held| *held < 1e-6));
    let mut has_shrunk = true;
    while std::mem::take(&mut has_shrunk) {
        budget.tick(10 * net.transitions.len());
        for transition in &net.transitions {
            let leaves = |(place, _): &(Place, i32)| {
                is_in[*place as usize]
                    && amount(&transition.needs, *place) > -amount(&transition.adds, *place)
            };
            if !transition.needs.iter().chain(&transition.adds).any(leaves) {
                transition
                    .needs
                    .iter()
                    .for_each(|(place, _)| has_shrunk |= std::mem::take(&mut is_in[*place as usize]));
            }
        }
    }
    let trap: Vec<Place> =
        (0..is_in.len()).filter(|place| is_in[*place]).map(|place| place as Place).collect();
    net.start.iter().any(|(place, _)| is_in[*place as usize]).then_some(trap)
}

/// A trap that the start marks too. The fewer places it has, the more it says.
pub fn small_trap_within(net: &Net, largest: &[Place]) -> BTreeSet<Place> {
    let is_allowed = |place: &Place| largest.binary_search(place).is_ok();
    let mut waiting = Vec::from_iter(net.start.iter().map(|(place, _)| *place).find(is_allowed));
    let mut trap = BTreeSet::from_iter(waiting.clone());
    while let Some(place) = waiting.pop() {
        for transition in net.users[place as usize].iter().map(|user| &net.transitions[*user]) {
            let left = merged(&transition.needs, &transition.adds, i32::saturating_add);
            if left.iter().all(|(place, _)| !trap.contains(place)) {
                waiting.extend(
                    left.iter().map(|(place, _)| *place).find(is_allowed).filter(|place| trap.insert(*place)),
                );
            }
        }
    }
    trap
}
