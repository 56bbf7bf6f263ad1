//! Works back from a failed duty: the states in which it fails must not be reached, and that is a lemma whose own
//! duties may fail in turn (Bradley and Manna, "Checking Safety by Inductive Generalization of Counterexamples to
//! Induction", 2007).
//!
//! Each region is widened for as long as it holds no known state. If that went too far, the chain ends in a known
//! state, and the steps from there become known states that narrow the next try.

use dashu_int::ops::{BitTest, UnsignedAbs};
use proof_manifest_kernel::{Clause, Inequality, Int, Polynomial, Var};

use super::Question;
use super::questions::Reply;
use super::state::Induction;
use crate::budget::{Budget, Budgeted};
use crate::guess::Guesser;
use crate::guess::preimage::{project, widen};
use crate::point::Point;

/// A region is searched for a real failure from so many of the known states in it.
const MOST_STATES_TRIED: usize = 3;
/// Farther back than this, conditions are mostly the same ones with other figures, and swamp the vocabulary.
const LEARNED_DEPTHS: usize = 2;

impl Induction<'_> {
    /// Proposes that the region around the point is never reached. Failing that, gives the point to take for
    /// reachable.
    pub(super) fn rule_out_cause(
        &mut self,
        question: &Question,
        point: Point,
        depth: usize,
        guesser: &mut Guesser,
        budget: &Budget,
    ) -> Budgeted<Option<Point>> {
        let model = &self.translation.model;
        let known = || self.experience.points().chain(&self.consequences);
        // Harm that the totals tell of is best said of them, and of no id.
        let mut of_totals = self.harm_in_totals(question, &point, guesser, budget);
        of_totals.take_if(|region| {
            known().any(|state| region.iter().all(|each| state.value(each.term()) >= Int::ZERO))
        });
        let is_state = |variable| model.is_state(variable);
        let region =
            of_totals.unwrap_or_else(|| project(self.conditions(question).iter(), &point, is_state, budget));
        let mut region = self.in_order(region, question, &point, budget);
        let is_apart = |literal: &Inequality| {
            budget.tick(400);
            known().all(|state| state.value(literal.term()) < Int::ZERO)
        };
        // Only a second step back shows that the rule may be a countdown.
        let limits = if depth > 0 { self.countdowns(question, &point, &region) } else { Vec::new() };
        if let Some(limit) = limits.into_iter().find(is_apart) {
            region = vec![limit];
        }
        match widen(&mut region, known(), budget) {
            Ok(()) => {
                let clause: Clause = region.iter().map(Inequality::negated).collect();
                if depth >= self.most_depth || !guesser.can_be_a_lemma(None, &clause) {
                    return Ok(Some(point));
                }
                if depth < LEARNED_DEPTHS {
                    region.iter().for_each(|literal| self.experience.learn_cause(literal));
                }
                let Some(lemma) = self.lemmas.propose(None, clause, Some(depth + 1)) else {
                    return Ok(Some(point));
                };
                log::trace!("{} spent, at depth {depth}: {}", budget.spent(), self.shown(lemma));
                Ok(None)
            }
            Err(inside) => {
                for state in inside.into_iter().rev().take(MOST_STATES_TRIED).cloned().collect::<Vec<_>>() {
                    if let Some(failure) = self.failure_from(&state, question, budget)? {
                        return Ok(Some(failure));
                    }
                }
                Ok(Some(point))
            }
        }
    }

    /// Where each turn of the rule comes nearer to the harm and uses up some allowance: that the allowance lasts
    /// until the harm comes. This stands for all the regions that working back turn by turn would meet.
    fn countdowns(&self, question: &Question, point: &Point, region: &[Inequality]) -> Vec<Inequality> {
        let model = &self.translation.model;
        let rule = &model.rules[question.rule];
        let givens = model.givens.iter().filter(|given| given.len() == 1).flatten();
        let paces = |each: &Inequality| (each.term().clone(), point.value(&rule.change_in(each.term())));
        let rising: Vec<_> = region.iter().map(paces).filter(|(_, pace)| *pace > Int::ZERO).collect();
        let falling: Vec<_> =
            region.iter().chain(givens).map(paces).filter(|(_, pace)| *pace < Int::ZERO).collect();
        let mut limits = Vec::new();
        for (harm, gain) in &rising {
            for (allowance, loss) in &falling {
                limits.push(Inequality::non_negative(Polynomial::weighted_sum([
                    (&-loss, harm),
                    (gain, allowance),
                ])));
            }
        }
        limits.retain(|limit| limit.term().as_number().is_none() && !self.reads_a_due_day(limit));
        limits
    }

    /// What is likeliest to be beside the point comes first.
    fn in_order(
        &self,
        mut region: Vec<Inequality>,
        question: &Question,
        point: &Point,
        budget: &Budget,
    ) -> Vec<Inequality> {
        let is_state = |variable| self.translation.model.is_state(variable);
        let enabling = project(self.guards(question).into_iter(), point, is_state, budget);
        region.sort_by_cached_key(|literal| {
            let terms = Vec::from_iter(literal.term().monomials());
            let weight = terms.iter().map(|(_, weight)| weight.unsigned_abs().bit_len()).max();
            let is_harm = !enabling.contains(literal);
            // The harm is best said of all that takes part in it, and a guard of as little as may be.
            (
                !self.reads_a_due_day(literal),
                is_harm,
                std::cmp::Reverse(weight),
                if is_harm { terms.len() } else { usize::MAX - terms.len() },
            )
        });
        region
    }

    fn failure_from(
        &mut self,
        state: &Point,
        question: &Question,
        budget: &Budget,
    ) -> Budgeted<Option<Point>> {
        let mut assumed = question.assumed.clone();
        for (variable, value) in state.0.iter().enumerate() {
            let excess = Polynomial::from(Var(variable)).plus(Int::ZERO - value);
            assumed.extend([-&excess, excess].map(|half| vec![Inequality::non_negative(half)]));
        }
        Ok(match self.questions.ask(&self.lemmas, question.rule, question.prefix, &assumed, budget)? {
            Reply::At(point) => Some(point),
            Reply::Never(_) => None,
        })
    }
}
