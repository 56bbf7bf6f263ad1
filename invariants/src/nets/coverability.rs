//! Targets that only ask that pools hold enough. A backward search proves, and a forward one finds runs.

use std::collections::BTreeMap;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::trace::{Call, Line, Trace, append};
use proof_manifest_dsl::value::Value;
use proof_manifest_model::{PROBE, Translation};

use super::backward::Backward;
use super::coverage::Coverage;
use super::equation::Equation;
use super::forward::Forward;
use super::game::Firings;
use super::proof::Writer;
use super::separators::Separators;
use crate::budget::Budget;
use crate::calls::Calls;
use crate::induction::{Induction, Proof};
use crate::net::{Marking, Net, Role};

/// So many targets are searched for at a time.
const MOST_SEARCHES: usize = 4;
/// How long the two searches work before they compare notes.
const TURN: u64 = 200_000;

pub enum Settlement {
    Hit(Trace),
    Proven(Proof),
}

struct CoverSearch {
    /// The target's hits that need only places which can be marked, each with what it needs.
    demands: Vec<(usize, Marking)>,
    backward: Backward,
    forward: Vec<Forward>,
}

pub struct Coverability<'c> {
    contract: &'c Contract,
    translation: &'c Translation,
    net: &'c Net,
    pub(super) separators: Separators<'c>,
    pub(super) forward_equation: Equation<'c>,
    searches: BTreeMap<usize, CoverSearch>,
}

impl<'c> Coverability<'c> {
    pub fn new(contract: &'c Contract, translation: &'c Translation, net: &'c Net) -> Self {
        Self {
            contract,
            translation,
            net,
            separators: Separators::new(net),
            forward_equation: Equation::new(net),
            searches: BTreeMap::new(),
        }
    }

    /// Whether the target only asks that pools hold enough.
    pub fn can_decide(&self, target: usize) -> bool {
        let model = &self.translation.model;
        model.targets[target].hits.iter().all(|hit| self.net.demands(model, hit).is_some())
    }

    fn begin(&self, target: usize) -> CoverSearch {
        let (net, model) = (self.net, &self.translation.model);
        let demands = model.targets[target].hits.iter().enumerate().filter_map(|(number, hit)| {
            let demand = net.demands(model, hit)?;
            demand
                .iter()
                .all(|(variable, _)| net.roles[variable.0] != Role::NeverMarked)
                .then(|| (number, net.on_places(&demand)))
        });
        let demands: Vec<(usize, Marking)> = demands.collect();
        let backward = Backward::new(net, demands.iter().map(|(_, demand)| demand.clone()).collect());
        CoverSearch { demands, backward, forward: Vec::new() }
    }

    /// Goes on with a target that it can decide, for as long as the budget lasts.
    pub fn work(&mut self, target: usize, induction: &Induction, budget: &Budget) -> Option<Settlement> {
        let net = self.net;
        // Separators make shorter proofs, so pairs wait until a search has stalled. Then searches begin again.
        if self.searches.contains_key(&target)
            && budget.at_most(budget.left() / 2, || self.separators.concurrency.settle(net, budget))
                == Ok(true)
        {
            self.searches.clear();
        }
        let mut search = self.searches.remove(&target).unwrap_or_else(|| self.begin(target));
        let _ = budget.spend((search.demands.len() + net.variables.len() / 16) as u64);
        let mut outcome = None;
        // Short turns, since neither side can stop the other without making the result a matter of timing.
        while outcome.is_none() && budget.check().is_ok() {
            let turn = budget.left().min(TURN);
            let [own, for_forward] = [turn; 2].map(|turn| budget.apart(turn));
            let (separators, equation, CoverSearch { demands, backward, forward }) =
                (&mut self.separators, &mut self.forward_equation, &mut search);
            let ((back, spent), forth) = rayon::join(
                {
                    let backward = &mut *backward;
                    move || (backward.search(net, separators, &own), own.spent())
                },
                {
                    let forward = &mut *forward;
                    move || {
                        let count = forward.len() as u64;
                        let mut each = forward
                            .iter_mut()
                            .map(|each| each.search(net, equation, &for_forward.apart(turn / count)));
                        each.find(|outcome| matches!(outcome, Ok(Coverage::Covered { .. })))
                    }
                },
            );
            let _ = budget.spend(if forward.is_empty() { spent } else { turn }.max(1));
            outcome = [Some(back), forth]
                .into_iter()
                .flatten()
                .flatten()
                .find(|each| !matches!(each, Coverage::GivenUp));
            if let Some((_, nearest)) = backward
                .nearest
                .filter(|(_, nearest)| forward.first().is_none_or(|each| each.demand != *nearest))
            {
                *forward = [true, false]
                    .map(|is_led| Forward::new(net, nearest, demands[nearest].1.clone(), is_led))
                    .into();
            }
        }
        log::debug!(
            "{} markings in the basis, {} separators",
            search.backward.basis.markings.len(),
            self.separators.all.len()
        );
        match outcome {
            Some(Coverage::Covered { transitions, demand }) => self
                .trace(
                    transitions.into_iter().map(|each| (each, 1)).collect(),
                    target,
                    search.demands[demand].0,
                )
                .map(Settlement::Hit),
            Some(_) => {
                let (model, basis) = (&self.translation.model, &search.backward.basis);
                let proof =
                    Writer { model, net, separators: &mut self.separators, basis, facts: &[], budget }
                        .proof(target, induction);
                if proof.is_none() {
                    self.dismiss_pairs();
                }
                proof.map(Settlement::Proven)
            }
            None => {
                self.searches.extend((self.searches.len() < MOST_SEARCHES).then_some((target, search)));
                None
            }
        }
    }

    pub(super) fn dismiss_pairs(&mut self) {
        if self.separators.concurrency.dismiss() {
            self.searches.clear();
        }
    }

    /// The run, and then the event of that hit of the target, if it has one.
    pub(super) fn trace(&self, run: Firings, target: usize, hit: usize) -> Option<Trace> {
        let (last, mut trace) = (self.translation.model.targets[target].hits[hit].rule, Trace::new());
        let rules = run.into_iter().map(|(transition, times)| (self.net.transitions[transition].rule, times));
        for (rule, times) in rules.chain((last != PROBE).then_some((last, 1))).filter(|(_, times)| *times > 0)
        {
            append(&mut trace, self.line(rule, times)?);
        }
        Some(trace)
    }

    fn line(&self, rule: usize, repeat: u64) -> Option<Line> {
        // These events have no arguments, so no value is read and no id is named.
        let Self { contract, translation, .. } = *self;
        let call = Calls { contract, translation, breadth: 0 }.of(
            translation.turn_of_rule[rule],
            &|variable| &translation.model.start[variable.0],
            &mut |_, _| Value::Bool(false),
        );
        Some(Line { date: None, call: Some(Call { repeat, ..call? }) })
    }
}
