//! Backward coverability (Abdulla et al., 1996): the least markings from which a target can be covered. Those
//! that the state equation rules out are dropped, and the one that it puts nearest to the start is taken first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::coverage::{Coverage, MOST_STORED};
use super::separators::{Separators, Sighting};
use crate::budget::{Budget, Budgeted};
use crate::net::{Marking, Net, Place, covers};

/// Markings of which none covers an earlier one.
pub struct Basis {
    pub markings: Vec<Marking>,
    /// By place: some of the markings that hold it, each with a bit for each of its places. All stand in one list.
    lists: Vec<Vec<(u64, usize)>>,
}

fn bits(marking: &[(Place, i32)]) -> u64 {
    marking.iter().fold(0, |bits, (place, _)| bits | 1 << (place.wrapping_mul(0x9E37_79B1) >> 26))
}

impl Basis {
    pub fn new(net: &Net) -> Self {
        Self { markings: Vec::new(), lists: vec![Vec::new(); net.variables.len()] }
    }

    /// The members that the marking covers.
    pub fn below<'a>(
        &'a self,
        marking: &'a [(Place, i32)],
        budget: &'a Budget,
    ) -> impl Iterator<Item = usize> + 'a {
        let lists = marking.iter().map(|(place, _)| &self.lists[*place as usize]);
        let others = !bits(marking);
        let likely = lists
            .inspect(|list| budget.tick(2 + list.len() / 6))
            .flatten()
            .filter(move |(bits, _)| bits & others == 0);
        likely.map(|(_, member)| *member).filter(move |member| {
            budget.tick(8);
            covers(marking, &self.markings[*member])
        })
    }

    pub fn add(&mut self, marking: Marking) -> usize {
        let shortest =
            marking.iter().map(|(place, _)| *place as usize).min_by_key(|place| self.lists[*place].len());
        shortest.into_iter().for_each(|place| self.lists[place].push((bits(&marking), self.markings.len())));
        self.markings.push(marking);
        self.markings.len() - 1
    }
}

/// How a marking leads to the target.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    Demand(usize),
    Step { member: usize, transition: usize },
}

pub struct Backward {
    demands: Vec<Marking>,
    pub basis: Basis,
    links: Vec<Link>,
    /// By the distance from the start, as far as it is known, and then by size.
    waiting: BinaryHeap<Reverse<(u32, u32, Link)>>,
    /// The demand that is nearest to the start.
    pub nearest: Option<(u32, usize)>,
}

fn size(marking: &[(Place, i32)]) -> u32 {
    marking.iter().fold(0, |size, (_, amount)| size.saturating_add_signed(*amount))
}

impl Backward {
    pub fn new(net: &Net, demands: Vec<Marking>) -> Self {
        let waiting = demands
            .iter()
            .enumerate()
            .map(|(number, demand)| Reverse((0, size(demand), Link::Demand(number))))
            .collect();
        Self { demands, basis: Basis::new(net), links: Vec::new(), waiting, nearest: None }
    }

    pub fn search(&mut self, net: &Net, separators: &mut Separators, budget: &Budget) -> Budgeted<Coverage> {
        while let Some(&Reverse((guess, own_size, link))) = self.waiting.peek() {
            budget.spend(3)?;
            if self.waiting.len() + 8 * self.links.len() > MOST_STORED {
                return Ok(Coverage::GivenUp);
            }
            let marking = match link {
                Link::Demand(number) => self.demands[number].clone(),
                Link::Step { member, transition } => {
                    net.transitions[transition].before(&self.basis.markings[member])
                }
            };
            if covers(&net.start, &marking) {
                return Ok(self.run_from(link));
            }
            let sighting = match self.is_excluded(&marking, separators, budget) {
                true => None,
                false => Some(separators.sight(&marking, matches!(link, Link::Demand(_)), budget)?),
            };
            self.waiting.pop();
            let Some(Sighting::Open(distance, firings)) = sighting else { continue };
            let distance = (distance - 0.01).ceil() as u32;
            if let Link::Demand(number) = link {
                self.nearest = self.nearest.into_iter().chain([(distance, number)]).min();
            }
            if self.waiting.peek().is_some_and(|Reverse((next, ..))| distance > guess.max(*next)) {
                self.waiting.push(Reverse((distance, own_size, link)));
                continue;
            }
            let mut producers: Vec<usize> =
                marking.iter().flat_map(|(place, _)| net.producers(*place)).collect();
            producers.sort_unstable();
            producers.dedup();
            let member = self.basis.add(marking);
            self.links.push(link);
            for transition in producers {
                let before = net.transitions[transition].before(&self.basis.markings[member]);
                budget.tick(30 + 4 * before.len());
                if !self.is_excluded(&before, separators, budget) {
                    let is_planned = firings.iter().any(|(fired, _)| *fired == transition);
                    let guess = distance.saturating_sub(u32::from(is_planned));
                    self.waiting.push(Reverse((guess, size(&before), Link::Step { member, transition })));
                }
            }
        }
        Ok(Coverage::Never)
    }

    fn is_excluded(&self, marking: &[(Place, i32)], separators: &mut Separators, budget: &Budget) -> bool {
        budget.tick(marking.len() * marking.len());
        separators.concurrency.never(marking).next().is_some()
            || separators.known(marking, budget).is_some()
            || self.basis.below(marking, budget).next().is_some()
    }

    fn run_from(&self, mut link: Link) -> Coverage {
        let mut transitions = Vec::new();
        loop {
            match link {
                Link::Demand(demand) => return Coverage::Covered { transitions, demand },
                Link::Step { member, transition } => {
                    transitions.push(transition);
                    link = self.links[member];
                }
            }
        }
    }
}
