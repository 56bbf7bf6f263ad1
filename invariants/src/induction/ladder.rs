//! A bound for each value of a counter, where a term grows only as that counts: `turns <= 3 implies rent <= 32_782`.
//!
//! No one inequality follows a rent that rises by a percentage, but a few rungs do, and exactly.

use proof_manifest_kernel::{Inequality, Int, Polynomial, Var};

use super::Question;
use super::state::Induction;
use crate::budget::{Budget, Budgeted};
use crate::guess::Guesser;
use crate::ranges::width;

const MOST_RUNGS: usize = 130;
const QUESTIONS_FOR_A_RUNG: usize = 60;

impl Induction<'_> {
    /// Proposes rungs for the term, if they keep it at or below zero. Says whether any is new.
    pub(super) fn ladder(
        &mut self,
        term: &Polynomial,
        guesser: &mut Guesser,
        budget: &Budget,
    ) -> Budgeted<bool> {
        let model = &self.translation.model;
        let mut raising = Vec::new();
        for number in self.rules_owing(&vec![Inequality::non_negative(-term)]) {
            let (rule, question) =
                (&model.rules[number], Question { rule: number, prefix: None, assumed: Vec::new() });
            if self
                .maximum(&question, (&rule.change_in(term), &Int::ONE), 1, guesser, budget)?
                .reached
                .is_some()
            {
                raising.push(number);
            }
        }
        let Some(first) = raising.first() else { return Ok(false) };
        let is_a_counter = |variable: &Var| {
            model.is_state(*variable)
                && width(&self.translation.state[variable.0].range)
                    .is_some_and(|width| (1..=MOST_RUNGS).contains(&width))
                && raising.iter().all(|rule| model.rules[*rule].changes.contains_key(variable))
                && model
                    .rules
                    .iter()
                    .filter_map(|rule| rule.changes.get(variable))
                    .all(|by| by.coefficient(*variable).is_none())
        };
        let Some(counter) = model.rules[*first].changes.keys().copied().find(is_a_counter) else {
            return Ok(false);
        };

        let (mut count, mut height) =
            (model.start[counter.0].clone(), term.evaluate(|read| &model.start[read.0]));
        let mut rungs = Vec::new();
        while height <= Int::ZERO {
            let within = [(-&Polynomial::from(counter)).plus(count.clone()), (-term).plus(height.clone())]
                .map(Inequality::non_negative);
            rungs.push(vec![within[0].negated(), within[1].clone()]);
            if self.translation.state[counter.0].range.high.as_ref() == Some(&count) {
                let new = rungs.into_iter().filter(|rung| guesser.can_be_a_lemma(None, rung));
                return Ok(new.filter_map(|rung| self.lemmas.propose(None, rung, None)).count() > 0);
            }
            for rule in &raising {
                let question = Question {
                    rule: *rule,
                    prefix: None,
                    assumed: within.clone().map(|each| vec![each]).into(),
                };
                let (after, least) = (term + &model.rules[*rule].change_in(term), &height + 1u8);
                let Some(beyond) =
                    self.maximum(&question, (&after, &least), QUESTIONS_FOR_A_RUNG, guesser, budget)?.beyond
                else {
                    return Ok(false);
                };
                height = beyond - 1u8;
            }
            count += 1u8;
        }
        Ok(false)
    }
}
