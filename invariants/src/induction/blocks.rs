//! Where each of many goals follows from one long sum and the bounds of all its other variables, the certificate would
//! grow with the square of their number. So neighbouring bounds are added up once, as a lemma.

use dashu_int::ops::Gcd;
use proof_manifest_kernel::{Inequality, Int, Node, Polynomial, Premise, Truth, variables_of};

use super::FEW_RULES;
use super::lemmas::{Argument, Status};
use super::state::Induction;
use crate::guess::Guesser;

const BLOCK: usize = 32;
const LEAST_BLOCKS: usize = 4;

impl Induction<'_> {
    /// The same argument with fewer premises, if it adds up a long sum and proven bounds.
    pub(super) fn in_blocks(&mut self, argument: &Argument, guesser: &Guesser) -> Option<Argument> {
        let [Node::Farkas(weighted)] = &argument.refutation[..] else { return None };
        let ([harm, sum @ (Premise::Truth(long), _)], bounds) = weighted.split_first_chunk()? else {
            return None;
        };
        if bounds.len() < LEAST_BLOCKS * BLOCK {
            return None;
        }
        let order = Vec::from_iter(variables_of(self.lemmas.clause(*long)));
        let block_of = |(premise, _): &(Premise, Int)| {
            let (variable, _) = self.proven_bound(premise)?.terms().first()?;
            Some(order.binary_search(variable).ok()? / BLOCK)
        };
        let groups = Vec::from_iter(bounds.chunk_by(|a, b| block_of(a) == block_of(b)));
        let mut shorter = vec![harm.clone(), sum.clone()];
        for group in groups {
            match self.as_a_lemma(group, guesser) {
                Some(block) => shorter.push(block),
                None => shorter.extend_from_slice(group),
            }
        }
        Some(Argument::new(vec![Node::Farkas(shorter)]))
    }

    fn proven_bound(&self, premise: &Premise) -> Option<&Polynomial> {
        let Premise::Truth(truth) = premise else { return None };
        let [bound] = &self.lemmas.clause(*truth)[..] else { return None };
        let is_single = bound.term().variables().count() == 1;
        (is_single && self.lemmas.status(*truth) == Status::Proven).then(|| bound.term())
    }

    /// Unless it would cost more to show that the rules keep it than it saves.
    fn as_a_lemma(&mut self, group: &[(Premise, Int)], guesser: &Guesser) -> Option<(Premise, Int)> {
        let parts = group.iter().map(|(premise, weight)| Some((weight, self.proven_bound(premise)?)));
        let sum =
            Polynomial::weighted_sum(parts.collect::<Option<Vec<_>>>().filter(|all| all.len() == BLOCK)?);
        let weight = group.iter().fold(group[0].1.clone(), |common, (_, own)| common.gcd(own).into());
        let clause = vec![Inequality::non_negative(sum)];
        let is_cheap = || {
            let owing = self.rules_owing(&clause);
            let writes = |rule: &usize| self.translation.model.rules[*rule].changes.len();
            owing.len() <= FEW_RULES && owing.iter().all(|rule| writes(rule) < BLOCK)
        };
        let is_worth_it =
            self.lemmas.is_proven(&clause) || (guesser.can_be_a_lemma(None, &clause) && is_cheap());
        is_worth_it.then(|| (Premise::Truth(Truth::Lemma(self.lemmas.revive(None, clause).0)), weight))
    }
}
