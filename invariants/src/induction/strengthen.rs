//! Property-directed strengthening: candidates made for one failed duty, from the region in which it fails.

use proof_manifest_kernel::{Clause, Inequality, Int, Linear, Var};

use super::questions::Reply;
use super::{Induction, Question};
use crate::budget::{Budget, Budgeted};
use crate::guess::preimage::project;
use crate::guess::weights::weigh;
use crate::guess::{Guesser, Level, effect_of, state_changes};
use crate::point::Point;

/// One duty gets at most this many candidates of its own.
const MOST_TRIES: usize = 6;
/// The search for one set of weights adds at most this many columns to the effect matrix.
const MOST_NEW_EFFECTS: usize = 24;

impl Induction<'_> {
    /// Whether something was added that may rule out the point.
    pub(super) fn strengthen(
        &mut self,
        question: &Question,
        point: &Point,
        tries: usize,
        guesser: &mut Guesser,
        budget: &Budget,
    ) -> Budgeted<bool> {
        if guesser.level < Level::Weights || tries > MOST_TRIES {
            return Ok(false);
        }
        let model = &self.lowered.model;
        let rule = &model.rules[question.rule];
        let clauses =
            || rule.clauses[..question.prefix.unwrap_or(rule.clauses.len())].iter().chain(&question.assumed);
        let harm = project(clauses(), point, |variable| model.is_state(variable), budget);

        if let Some(bound) = self.place_invariant(&harm, point, guesser, budget)? {
            self.experience.learn(&bound);
            guesser.learn(None, &bound, budget);
            guesser.forget_loops();
            if self.lemmas.propose(None, vec![bound], false).is_some() {
                return Ok(true);
            }
        }
        if let Some(head) = rule.from {
            let is_held = |variable| model.is_state(variable) || model.loops[head].frame.contains(&variable);
            project(clauses(), point, is_held, budget)
                .iter()
                .for_each(|each| guesser.learn(rule.from, each, budget));
        }
        if guesser.level < Level::Pairs {
            return Ok(false);
        }
        for inequality in &harm {
            self.experience.learn(inequality);
            guesser.learn(None, inequality, budget);
        }
        let guesses = guesser.against(rule, point, &|_| true, budget).into_iter();
        let is_wanted = guesser.level == Level::Preimages;
        Ok(guesses.filter_map(|guess| self.lemmas.propose(guess.within, guess.clause, is_wanted)).count() > 0)
    }

    /// A weighted sum that no rule raises, and that is too low for the harm. Whenever some rule can raise the
    /// sum at hand, its effect becomes a column of the matrix and the weights are solved for again.
    fn place_invariant(
        &mut self,
        harm: &[Inequality],
        point: &Point,
        guesser: &mut Guesser,
        budget: &Budget,
    ) -> Budgeted<Option<Inequality>> {
        let (lowered, model) = (self.lowered, &self.lowered.model);
        let mut harm = harm.to_vec();
        harm.extend(
            guesser.bounds(budget).into_iter().filter(|bound| point.value(bound.term()) >= Int::ZERO),
        );
        harm.sort();
        harm.dedup_by(|later, earlier| later.term().terms() == earlier.term().terms());

        'weigh: for _ in 0..MOST_NEW_EFFECTS {
            let Some(bound) = weigh(&harm, &model.start, &self.effects, budget)? else { return Ok(None) };
            let clause: Clause = vec![bound.clone()];
            if !guesser.can_be_a_lemma(None, &clause) || !self.experience.allows(&clause) {
                return Ok(None);
            }
            // A step with a loop counts by its rounds.
            for (number, _) in model.rules.iter().enumerate().filter(|(_, rule)| rule.from == rule.to) {
                let weighted =
                    |(variable, change): (Var, _)| Some((bound.term().coefficient(variable)?, change));
                let gain = Linear::weighted_sum(state_changes(lowered, number).filter_map(weighted));
                budget.tick(30);
                if gain.as_number().is_some_and(|gain| *gain >= Int::ZERO) {
                    continue;
                }
                let assumed = vec![vec![Inequality::non_negative(gain).negated()]];
                if let Reply::At(point) =
                    self.ask(&Question { rule: number, prefix: None, assumed }, guesser, budget)?
                {
                    self.doubtful_effects += 1;
                    self.effects.push(effect_of(lowered, number, &point));
                    continue 'weigh;
                }
            }
            return Ok(Some(bound));
        }
        Ok(None)
    }
}
