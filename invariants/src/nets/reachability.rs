//! Targets that are any linear condition on the marking. Walks seek runs on one core, while the state equation is
//! asked case by case on another.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::trace::Trace;
use proof_manifest_model::Translation;

use super::cases::{Cases, Finding, Knowledge};
use super::condition::{Atoms, Condition};
use super::coverability::Coverability;
use super::game::{Board, Firings, Game};
use super::proof::{Claim, Writer};
use super::walks::walk;
use crate::budget::Budget;
use crate::induction::Induction;
use crate::net::{Net, Role};
use crate::random::Rng;

pub struct Reachability<'c> {
    translation: &'c Translation,
    net: &'c Net,
    knowledge: Knowledge,
    /// The lemmas that rule these out are adopted. What is left is to put the refutation together.
    ruled_out: BTreeSet<usize>,
    /// For the walks, and for the cases.
    randoms: [Rng; 2],
    stints: usize,
}

impl<'c> Reachability<'c> {
    pub fn new(translation: &'c Translation, net: &'c Net) -> Self {
        Self {
            translation,
            net,
            knowledge: Knowledge::new(net),
            ruled_out: BTreeSet::new(),
            randoms: [1, 2].map(Rng::with_seed),
            stints: 0,
        }
    }

    pub fn can_try(&self, target: usize) -> bool {
        Atoms::default().ways_to_hit(self.translation, self.net, target).is_some()
    }

    /// Gives the runs that it finds. What it proves, the induction knows.
    pub fn work(
        &mut self,
        targets: &[usize],
        cover: &mut Coverability<'c>,
        induction: &mut Induction,
        budget: &Budget,
    ) -> Vec<(usize, Trace)> {
        let (mut atoms, net) = (Atoms::default(), self.net);
        let open = targets.iter().filter(|target| !self.ruled_out.contains(target));
        let (open, conditions): (Vec<usize>, Vec<_>) = open
            .filter_map(|target| {
                Some((*target, Condition::Any(atoms.ways_to_hit(self.translation, net, *target)?)))
            })
            .unzip();
        let board = Board::new(net, &atoms.all, budget);
        let (first, conditions) = (Game::new(&board), Vec::from_iter(&conditions));
        self.stints += 1;
        if self.stints > 2 && open.iter().any(|target| !cover.can_decide(*target)) {
            let _ = budget.at_most(budget.left() / 4, || cover.separators.concurrency.settle(net, budget));
        }

        let (Self { knowledge, randoms: [of_walks, of_cases], .. }, work) =
            (&mut *self, budget.left() / 5 * 4);
        // Most runs are met at once, and the cases should not be spent on those.
        let mut runs =
            BTreeMap::from_iter(budget.at_most(work / 8, || walk(&first, &conditions, of_walks, budget)));
        let rest = Vec::from_iter((0..open.len()).filter(|position| !runs.contains_key(position)));
        let ([for_walks, for_cases], first) = ([work; 2].map(|work| budget.apart(work)), &first);
        let (own, unmet) = (&mut *cover, Vec::from_iter(rest.iter().map(|position| conditions[*position])));
        let unmet = &unmet;
        let ((walked, spent), (decided, also_spent)) = rayon::join(
            move || (walk(first, unmet, of_walks, &for_walks), for_walks.spent()),
            move || {
                let (budget, Coverability { separators, forward_equation, .. }) = (&for_cases, own);
                let mut cases = Cases {
                    first,
                    knowledge,
                    separators,
                    plain_equation: forward_equation,
                    random: of_cases,
                    budget,
                    claims: BTreeSet::new(),
                };
                let each = unmet.iter().enumerate().map(|(rank, condition)| {
                    let finding = budget
                        .at_most(budget.left() / (unmet.len() - rank) as u64, || cases.decide(condition));
                    (finding.unwrap_or(Finding::Open), std::mem::take(&mut cases.claims))
                });
                (Vec::from_iter(each), budget.spent())
            },
        );
        let _ = budget.spend(spent.max(also_spent));
        runs.extend(walked.into_iter().map(|(rank, run)| (rest[rank], run)));
        for (position, (finding, claims)) in rest.into_iter().zip(decided) {
            match finding {
                Finding::Run(run) if runs.get(&position).is_none_or(|other| cost(&run) < cost(other)) => {
                    _ = runs.insert(position, run)
                }
                Finding::Never(_) if self.adopt(claims, cover, induction, budget) => {
                    _ = self.ruled_out.insert(open[position])
                }
                _ => {}
            }
        }
        for target in targets.iter().filter(|target| self.ruled_out.contains(target)) {
            let own = budget.apart(work / 2);
            let _ = induction.refute(*target, &own);
            let _ = budget.spend(own.spent());
        }
        let traces = runs.into_iter().filter_map(|(position, run)| {
            let (mut game, Condition::Any(ways)) = (first.copy(budget), conditions[position]) else {
                return None;
            };
            run.iter().for_each(|(transition, times)| _ = game.fire(*transition, *times, budget));
            let hit = ways.iter().position(|way| way.holds(&|atom| game.values[atom] >= 0))?;
            Some((open[position], cover.trace(run, open[position], hit)?))
        });
        traces.collect()
    }

    fn adopt(
        &mut self,
        claims: BTreeSet<Claim>,
        cover: &mut Coverability<'c>,
        induction: &mut Induction,
        budget: &Budget,
    ) -> bool {
        let (model, Self { net, knowledge, .. }) = (&self.translation.model, &*self);
        let of_places = (0..)
            .map(proof_manifest_kernel::Var)
            .zip(&net.roles)
            .filter(|_| self.ruled_out.is_empty())
            .flat_map(|(variable, role)| match role {
                Role::Place(_) => vec![Claim::NotNegative(variable)],
                Role::NeverMarked => vec![Claim::NotNegative(variable), Claim::NeverMarked(variable)],
                Role::Ignored => Vec::new(),
            });
        // What was claimed before the knowledge was given up is gone with it.
        let is_kept = |claim: &Claim| !matches!(claim, Claim::Member(member) if *member >= knowledge.uncovered.markings.len());
        let mut writer = Writer {
            model,
            net,
            separators: &mut cover.separators,
            basis: &knowledge.uncovered,
            facts: &knowledge.facts,
            budget,
        };
        let lemmas =
            claims.iter().all(is_kept).then(|| writer.lemmas(of_places.chain(claims), induction)).flatten();
        let is_written = lemmas.map(|lemmas| induction.adopt_lemmas(lemmas)).is_some();
        if !is_written {
            cover.dismiss_pairs();
            self.knowledge.forget_what_is_uncovered(self.net);
        }
        is_written
    }
}

fn cost(run: &Firings) -> u64 {
    run.iter().map(|(_, times)| 4 + times).sum()
}
