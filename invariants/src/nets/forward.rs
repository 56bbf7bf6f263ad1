//! A search from the start towards one marking, led by the state equation (Blondin, Haase and Offtermatt,
//! "Directed Reachability for Infinite-State Systems", 2021) and narrowed by stubborn sets (Valmari, 1989).
//!
//! It only ever finds runs, which are replayed, so nothing rests on the narrowing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::coverage::{Coverage, MOST_STORED};
use super::equation::{Equation, Estimate, surplus};
use crate::budget::{Budget, Budgeted};
use crate::net::{Marking, Net, Place, amount, covers, merged};

struct Node {
    marking: Arc<[(Place, i32)]>,
    /// The node before, and the transition from there.
    link: Option<(usize, usize)>,
    depth: u32,
}

pub struct Forward {
    pub demand: usize,
    wanted: Marking,
    /// Without the equation it is a plain search by depth, which is far cheaper for each marking.
    is_led: bool,
    nodes: Vec<Node>,
    seen: FxHashSet<Arc<[(Place, i32)]>>,
    stored: usize,
    /// By the length of the whole run, as far as it is known, and then the latest first.
    waiting: BinaryHeap<(Reverse<u32>, usize)>,
    /// By transition: the last node for which it was stubborn.
    marks: Vec<usize>,
}

/// What is left of the way counts this many times as much as what has been gone.
const GREED: u32 = 3;

impl Forward {
    pub fn new(net: &Net, demand: usize, wanted: Marking, is_led: bool) -> Self {
        let first = Node { marking: net.start.as_slice().into(), link: None, depth: 0 };
        let (seen, waiting) = ([first.marking.clone()].into_iter().collect(), [(Reverse(0), 0)].into());
        Self {
            demand,
            wanted,
            is_led,
            nodes: vec![first],
            seen,
            stored: 0,
            waiting,
            marks: vec![usize::MAX; net.transitions.len()],
        }
    }

    pub fn search(&mut self, net: &Net, equation: &mut Equation, budget: &Budget) -> Budgeted<Coverage> {
        while let Some(&(Reverse(guess), node)) =
            self.waiting.peek().filter(|_| self.stored < 4 * MOST_STORED)
        {
            budget.spend(2)?;
            let (marking, depth) = (self.nodes[node].marking.clone(), self.nodes[node].depth);
            if covers(&marking, &self.wanted) {
                let links =
                    std::iter::successors(self.nodes[node].link, |(before, _)| self.nodes[*before].link);
                let mut transitions: Vec<usize> = links.map(|(_, transition)| transition).collect();
                transitions.reverse();
                return Ok(Coverage::Covered { transitions, demand: self.demand });
            }
            let estimate = if self.is_led {
                equation.estimate(&surplus(&marking, &self.wanted), budget)?
            } else {
                Estimate::Unknown
            };
            self.waiting.pop();
            let (length, firings) = match estimate {
                Estimate::Never(_) => continue,
                Estimate::Unknown => (guess, Vec::new()),
                Estimate::Firings(left, firings) => {
                    (((left - 0.01).ceil() as u32).saturating_mul(GREED).saturating_add(depth), firings)
                }
            };
            if self.waiting.peek().is_some_and(|(Reverse(next), _)| length > guess.max(*next)) {
                self.waiting.push((Reverse(length), node));
                continue;
            }
            for transition in self.stubborn(net, node, budget) {
                let after: Arc<[(Place, i32)]> =
                    merged(&marking, &net.transitions[transition].adds, i32::saturating_add).into();
                budget.tick(50 + 3 * after.len());
                if self.seen.insert(after.clone()) {
                    let is_planned = firings.iter().any(|(fired, _)| *fired == transition);
                    let guess = length.saturating_add(1).saturating_sub(if is_planned { GREED } else { 0 });
                    self.waiting.push((Reverse(guess), self.nodes.len()));
                    self.stored += 12 + after.len();
                    self.nodes.push(Node {
                        marking: after,
                        link: Some((node, transition)),
                        depth: depth + 1,
                    });
                }
            }
        }
        Ok(Coverage::GivenUp)
    }

    /// Enabled transitions such that, if any run covers the wanted marking, one begins with one of them.
    fn stubborn(&mut self, net: &Net, node: usize, budget: &Budget) -> Vec<usize> {
        let marking = &self.nodes[node].marking;
        let missing = |needs: &[(Place, i32)]| {
            let short = needs.iter().filter(|(place, least)| amount(marking, *place) < *least);
            short.map(|(place, _)| *place).min_by_key(|place| net.changers[*place as usize].len())
        };
        let (mut enabled, mut open) = (Vec::new(), Vec::new());
        let (mut fed, mut drained) = (FxHashSet::default(), FxHashSet::default());
        open.extend(missing(&self.wanted).into_iter().flat_map(|place| net.producers(place)));
        while let Some(number) = open.pop() {
            budget.tick(1);
            if std::mem::replace(&mut self.marks[number], node) == node {
                continue;
            }
            let transition = &net.transitions[number];
            budget.tick(8 * transition.needs.len());
            if transition
                .needs
                .iter()
                .any(|(place, least)| fed.contains(place) && amount(marking, *place) < *least)
            {
                continue;
            }
            if let Some(place) = missing(&transition.needs) {
                fed.insert(place);
                open.extend(net.producers(place));
            } else {
                enabled.push(number);
                let taken = transition.adds.iter().filter(|(place, by)| *by < 0 && drained.insert(*place));
                open.extend(taken.flat_map(|(place, _)| &net.users[*place as usize]));
            }
        }
        enabled
    }
}
