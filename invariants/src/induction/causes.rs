//! Works back from a failed duty: the states in which it fails must not be reached, and that is a lemma whose own
//! duties may fail in turn (Bradley and Manna, "Checking Safety by Inductive Generalization of Counterexamples to
//! Induction", 2007).
//!
//! Each region is widened for as long as it holds no known state. If that went too far, the chain ends in a known
//! state, and the steps from there become known states that narrow the next try.

use dashu_int::ops::{BitTest, UnsignedAbs};
use proof_manifest_kernel::{Clause, Inequality, Int, Linear, Var};

use super::questions::Reply;
use super::{Induction, Question};
use crate::budget::{Budget, Budgeted};
use crate::guess::Guesser;
use crate::guess::preimage::{project, widen};
use crate::point::Point;

/// A region is searched for a real failure from so many of the known states in it.
const MOST_STATES_TRIED: usize = 3;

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
        let mut region = self.region(question, &point, budget);
        let known = || self.experience.points().chain(&self.consequences);
        match widen(&mut region, known(), budget) {
            Ok(()) => {
                let clause: Clause = region.iter().map(Inequality::negated).collect();
                if depth >= self.most_depth || !guesser.can_be_a_lemma(None, &clause) {
                    return Ok(Some(point));
                }
                region.iter().for_each(|literal| self.experience.learn(literal));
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

    /// States from which the question has an answer. What is likeliest to be beside the point comes first.
    fn region(&self, question: &Question, point: &Point, budget: &Budget) -> Vec<Inequality> {
        let (model, guards) = (&self.lowered.model, self.guards(question));
        let is_state = |variable| model.is_state(variable);
        let enabling = project(guards.iter().copied(), point, is_state, budget);
        let mut region = project(guards.into_iter().chain(&question.assumed), point, is_state, budget);
        region.sort_by_cached_key(|literal| {
            let terms = literal.term().terms();
            let weight = terms.iter().map(|(_, weight)| weight.unsigned_abs().bit_len()).max();
            let is_harm = !enabling.contains(literal);
            // The harm is best said of all that takes part in it, and a guard of as little as may be.
            (is_harm, std::cmp::Reverse(weight), if is_harm { terms.len() } else { usize::MAX - terms.len() })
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
            let excess = Linear::from(Var(variable)).plus(Int::ZERO - value);
            assumed.extend([-&excess, excess].map(|half| vec![Inequality::non_negative(half)]));
        }
        Ok(match self.questions.ask(&self.lemmas, question.rule, question.prefix, &assumed, budget)? {
            Reply::At(point) => Some(point),
            Reply::Never(_) => None,
        })
    }
}
