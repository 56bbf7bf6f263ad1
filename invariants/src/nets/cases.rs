//! Takes a condition case by case, and asks the state equation of each. A case that it rules out gives a lemma, and
//! one that it allows gives a plan for a run. Where that fails, traps, dead transitions and markings that no run
//! covers narrow the equation (Esparza and Melzer, 2000; Thierry-Mieg, "Structural Reductions Revisited", 2020).

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::backward::{Backward, Basis};
use super::concurrency::pair;
use super::condition::{Atom, Condition};
use super::coverage::Coverage;
use super::equation::{Equation, Estimate};
use super::game::{Firings, Game};
use super::proof::Claim;
use super::pursuit::{Pursuit, surplus_of};
use super::separators::{Separator, Separators, emptied_trap, small_trap_within};
use crate::budget::{Budget, Budgeted};
use crate::net::{Marking, Net, Place};
use crate::random::Rng;

const MOST_ASSERTED: usize = 400;
/// In one branch. Splitting need never end where no run comes near.
const MOST_SPLITS: usize = 8;
const MOST_TRAPS: usize = 400;
/// One try at a run, or at a marking that no run covers, may take this part of the work that is left.
const SHARE_OF_A_TRY: u64 = 6;

/// What holds of every run, and so serves every target.
pub struct Knowledge {
    /// Each is true of every marking of a run: a trap holds something, or a sum never grows.
    pub facts: Vec<Atom>,
    traps: Vec<usize>,
    dead: BTreeSet<usize>,
    pub uncovered: Basis,
    /// Markings that were not shown to be among those, with the work that was allowed.
    tried: FxHashSet<(Marking, u32)>,
}

impl Knowledge {
    pub fn new(net: &Net) -> Self {
        let (facts, traps, dead, tried) = Default::default();
        Self { facts, traps, dead, uncovered: Basis::new(net), tried }
    }

    /// It may lean on the table of pairs.
    pub fn forget_what_is_uncovered(&mut self, net: &Net) {
        (self.dead, self.uncovered, self.tried) = (BTreeSet::new(), Basis::new(net), FxHashSet::default());
    }
}

pub enum Finding {
    Run(Firings),
    /// By the claims, and by the asserted atoms at these positions.
    Never(BTreeSet<usize>),
    Open,
}

pub struct Cases<'c, 'n> {
    pub first: &'c Game<'c>,
    pub knowledge: &'c mut Knowledge,
    pub separators: &'c mut Separators<'n>,
    pub plain_equation: &'c mut Equation<'n>,
    pub random: &'c mut Rng,
    pub budget: &'c Budget,
    /// What the cases that are ruled out so far lean on.
    pub claims: BTreeSet<Claim>,
}

/// What is assumed in one branch.
#[derive(Clone, Default)]
struct Case<'c> {
    asserted: Vec<Atom>,
    /// One of the alternatives in each holds.
    undecided: Vec<&'c [Condition]>,
    splits: usize,
    was_pursued: bool,
}

impl<'c> Case<'c> {
    fn assume(&mut self, condition: &'c Condition, atoms: &[Atom]) {
        match condition {
            Condition::Atom(atom) => self.asserted.push(atoms[*atom].clone()),
            Condition::Any(parts) if parts.len() != 1 => self.undecided.push(parts),
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().for_each(|part| self.assume(part, atoms))
            }
        }
    }

    fn with(&self, atom: Atom) -> Self {
        let mut case = self.clone();
        case.asserted.push(atom);
        case
    }
}

impl<'c> Cases<'c, '_> {
    pub fn decide(&mut self, condition: &'c Condition) -> Budgeted<Finding> {
        let mut case = Case::default();
        case.assume(condition, self.first.board.atoms);
        self.search(case)
    }

    fn search(&mut self, mut case: Case<'c>) -> Budgeted<Finding> {
        let (net, atoms) = (self.first.board.net, self.first.board.atoms);
        while case.asserted.len() < MOST_ASSERTED {
            let firings = match self.solve(&case.asserted)? {
                Ok(firings) => firings,
                Err(finding) => return Ok(finding),
            };
            let marking = net.after(&firings);
            let is_true = |atom: usize| atoms[atom].nearly_holds(&marking);
            let unmet = (0..case.undecided.len())
                .filter(|each| !case.undecided[*each].iter().any(|part| part.holds(&is_true)));
            if let Some(position) = unmet.min_by_key(|each| case.undecided[*each].len()) {
                let mut parts = Vec::from_iter(case.undecided.swap_remove(position));
                self.random.shuffle(&mut parts);
                let branch = |part| {
                    let mut branch = Case { was_pursued: false, ..case.clone() };
                    branch.assume(part, atoms);
                    branch
                };
                return self.each_of(&case, &mut parts.into_iter().map(branch));
            }
            if self.learns_a_trap(&firings) {
                continue;
            }
            let mut grounds = Vec::new();
            case.undecided
                .iter()
                .filter_map(|parts| parts.iter().find(|part| part.holds(&is_true)))
                .for_each(|part| part.grounds(&is_true, &mut grounds));
            let wanted =
                Vec::from_iter(case.asserted.iter().chain(grounds.iter().map(|atom| &atoms[*atom])).cloned());
            let mut blocked = Vec::new();
            if !std::mem::replace(&mut case.was_pursued, true)
                && let Some(run) = self.pursue(self.first.copy(self.budget), &wanted, &mut blocked)
            {
                return Ok(Finding::Run(run));
            }
            let whole = Marking::from_iter(
                (0..)
                    .zip(&marking)
                    .map(|(place, held)| (place, (held + 1e-5) as i32))
                    .filter(|(_, held)| *held > 0),
            );
            if let Some((claims, alternatives)) = self.objection_to(&whole) {
                self.claims.extend(claims);
                case.was_pursued = false;
                return self.each_of(&case, &mut alternatives.into_iter().map(|atom| case.with(atom)));
            }
            if self
                .learns_of_dead(blocked.into_iter().chain(firings.iter().map(|(transition, _)| *transition)))
            {
                case.was_pursued = false;
                continue;
            }
            let demand = least_for(&wanted, &whole);
            match self.cover(&demand) {
                Coverage::Never if self.objection_to(&whole).is_some() => continue,
                Coverage::Covered { transitions, .. } if !transitions.is_empty() => {
                    let mut game = self.first.copy(self.budget);
                    transitions.into_iter().for_each(|transition| {
                        _ = game.fire(transition, game.most(transition).min(1), self.budget)
                    });
                    if let Some(run) = self.pursue(game, &wanted, &mut Vec::new()) {
                        return Ok(Finding::Run(run));
                    }
                }
                _ => {}
            }
            let fraction = (0..)
                .zip(&marking)
                .find(|(_, held)| (*held - held.round()).abs() > 1e-4)
                .filter(|_| case.splits < MOST_SPLITS);
            let Some((place, held)) = fraction else { break };
            case.splits += 1;
            let halves = [Atom::at_most(place, *held as i64), Atom::at_least(place, *held as i64 + 1)];
            return self.each_of(&case, &mut halves.into_iter().map(|atom| case.with(atom)));
        }
        Ok(Finding::Open)
    }

    /// The branches share so many atoms. One that is ruled out by those alone rules out all.
    fn each_of(
        &mut self,
        parent: &Case<'c>,
        branches: &mut dyn Iterator<Item = Case<'c>>,
    ) -> Budgeted<Finding> {
        let (shared, mut used) = (parent.asserted.len(), Some(BTreeSet::new()));
        for branch in branches {
            let adds_only_atoms = branch.undecided.len() == parent.undecided.len();
            match self.search(branch)? {
                Finding::Run(run) => return Ok(Finding::Run(run)),
                Finding::Never(own) if adds_only_atoms && own.last().is_none_or(|last| *last < shared) => {
                    return Ok(Finding::Never(own));
                }
                Finding::Never(own) => used.iter_mut().for_each(|used| used.extend(own.range(..shared))),
                Finding::Open => used = None,
            }
        }
        Ok(used.map_or(Finding::Open, Finding::Never))
    }

    /// The fewest firings to where the atoms hold, or else what follows for the case.
    fn solve(&mut self, asserted: &[Atom]) -> Budgeted<Result<Vec<(usize, f64)>, Finding>> {
        let (net, Knowledge { facts, traps, dead, .. }) = (self.first.board.net, &mut *self.knowledge);
        let rows = Vec::from_iter(asserted.iter().chain(traps.iter().map(|trap| &facts[*trap])));
        let mut equation = Equation::with_sums(net, rows.iter().map(|atom| &atom.weights[..]), self.budget);
        equation.forbid(dead.iter().copied());
        let weights =
            match equation.estimate(&surplus_of(&self.first.marking, rows.iter().copied()), self.budget)? {
                Estimate::Firings(_, firings) => return Ok(Ok(firings)),
                Estimate::Unknown => return Ok(Err(Finding::Open)),
                Estimate::Never(weights) => weights,
            };
        // The weighted rows never grow, so their negation never falls below its first value.
        let (mut sum, mut used) = (vec![0_i64; net.variables.len()], BTreeSet::new());
        for (row, weight) in weights {
            match (row as usize).checked_sub(sum.len()) {
                None => sum[row as usize] = sum[row as usize].saturating_sub(weight),
                Some(own) if own < rows.len() => {
                    rows[own].weights.iter().for_each(|(place, factor)| {
                        sum[*place as usize] = sum[*place as usize].saturating_sub(weight * factor)
                    });
                    match own.checked_sub(asserted.len()) {
                        Some(trap) => {
                            self.claims.insert(Claim::Fact { position: traps[trap], is_trap: true })
                        }
                        None => used.insert(own),
                    };
                }
                Some(_) => {}
            }
        }
        let mut fact =
            Atom { weights: (0..).zip(sum).filter(|(_, weight)| *weight != 0).collect(), constant: 0 };
        fact.constant = fact.value(&self.first.marking).saturating_neg();
        if !fact.weights.is_empty() {
            self.claims.insert(Claim::Fact { position: facts.len(), is_trap: false });
            facts.push(fact);
        }
        Ok(Err(Finding::Never(used)))
    }

    fn learns_a_trap(&mut self, firings: &[(usize, f64)]) -> bool {
        let (net, Knowledge { facts, traps, .. }) = (self.first.board.net, &mut *self.knowledge);
        let Some(largest) = emptied_trap(net, firings, self.budget).filter(|_| traps.len() < MOST_TRAPS)
        else {
            return false;
        };
        traps.push(facts.len());
        facts.push(Atom {
            weights: small_trap_within(net, &largest).into_iter().map(|place| (place, 1)).collect(),
            constant: -1,
        });
        true
    }

    fn pursue(&mut self, mut game: Game, wanted: &[Atom], blocked: &mut Vec<usize>) -> Option<Firings> {
        let (budget, mut pursuit) =
            (self.budget, Pursuit::new(self.plain_equation, self.random, self.budget));
        let is_there = budget.at_most(budget.left() / 2, || pursuit.reach(&mut game, wanted)) == Ok(true);
        *blocked = pursuit.blocked;
        is_there.then(|| game.run_without_circles(budget))
    }

    /// If it is known that no run covers the marking: by which claims, and atoms that it breaks of which one always holds.
    fn objection_to(&mut self, marking: &Marking) -> Option<(Vec<Claim>, Vec<Atom>)> {
        self.budget.tick(marking.len() * marking.len());
        let basis = &self.knowledge.uncovered;
        let apart = self.separators.concurrency.never(marking).next().map(|(first, second)| match second {
            Some(second) => (Claim::Apart(first, second), pair(first, second)),
            None => (Claim::NeverMarked(self.first.board.net.variables[first as usize]), vec![(first, 1)]),
        });
        let member = || {
            basis
                .below(marking, self.budget)
                .next()
                .map(|member| (Claim::Member(member), basis.markings[member].clone()))
        };
        if let Some((claim, uncovered)) = apart.or_else(member) {
            return Some((
                vec![claim],
                uncovered.iter().map(|(place, least)| Atom::at_most(*place, i64::from(*least) - 1)).collect(),
            ));
        }
        let number = self.separators.known(marking, self.budget)?;
        let Separator { places, traps, most } = &self.separators.all[number];
        let atom = Atom {
            weights: places.iter().map(|(place, weight)| (*place, -weight)).collect(),
            constant: (*most).try_into().ok()?,
        };
        let is_light = places.iter().all(|(_, weight)| i16::try_from(*weight).is_ok());
        is_light.then(|| {
            (
                traps.iter().map(|(trap, _)| Claim::Trap(*trap)).chain([Claim::Separator(number)]).collect(),
                vec![atom],
            )
        })
    }

    fn learns_of_dead(&mut self, suspects: impl Iterator<Item = usize>) -> bool {
        let (net, before) = (self.first.board.net, self.knowledge.dead.len());
        let (budget, limit) = (self.budget, self.budget.left() / SHARE_OF_A_TRY);
        budget.at_most(limit, || {
            for transition in suspects {
                let needs = &net.transitions[transition].needs;
                if self.objection_to(needs).is_some() || matches!(self.cover(needs), Coverage::Never) {
                    self.knowledge.dead.insert(transition);
                }
            }
        });
        self.knowledge.dead.len() > before
    }

    /// It gives up at once on a marking that it has tried with about as much work.
    fn cover(&mut self, demand: &Marking) -> Coverage {
        let (net, work) = (self.first.board.net, self.budget.left() / SHARE_OF_A_TRY);
        if !self.knowledge.tried.insert((demand.clone(), work.max(1).ilog2() / 2)) {
            return Coverage::GivenUp;
        }
        let mut backward = Backward::new(net, vec![demand.clone()]);
        self.budget.tick(net.variables.len());
        let coverage = self
            .budget
            .at_most(work, || backward.search(net, self.separators, self.budget))
            .unwrap_or(Coverage::GivenUp);
        if matches!(coverage, Coverage::Never) {
            backward.basis.markings.into_iter().for_each(|marking| _ = self.knowledge.uncovered.add(marking));
        }
        coverage
    }
}

/// A small part of the marking with which the atoms could hold if all other places were empty.
fn least_for(atoms: &[Atom], marking: &Marking) -> Marking {
    let mut least = std::collections::BTreeMap::<Place, i32>::new();
    for atom in atoms {
        let mut lacking = -atom.constant;
        for (place, weight) in atom.weights.iter().filter(|(_, weight)| *weight > 0) {
            let needed = lacking.max(0).unsigned_abs().div_ceil(weight.unsigned_abs());
            let taken = crate::net::amount(marking, *place).min(needed.try_into().unwrap_or(i32::MAX));
            lacking -= weight * i64::from(taken);
            least.entry(*place).and_modify(|own| *own = taken.max(*own)).or_insert(taken);
        }
    }
    least.into_iter().filter(|(_, amount)| *amount > 0).collect()
}
