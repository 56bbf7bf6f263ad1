//! Property-directed strengthening: candidates made for one failed duty, from the region in which it fails.

use proof_manifest_kernel::{Clause, Inequality, Int, Polynomial, Rule, Var, for_hand, for_the_rest};
use proof_manifest_model::{Definition, Origin};

use super::questions::Reply;
use super::{Induction, Question};
use crate::budget::{Budget, Budgeted};
use crate::guess::preimage::project;
use crate::guess::weights::{Effect, weigh};
use crate::guess::{Guesser, Level, effect_of, state_changes};
use crate::point::Point;

/// One duty gets at most this many candidates of its own.
const MOST_TRIES: usize = 6;
/// The search for one set of weights adds at most this many columns to the effect matrix.
const MOST_NEW_EFFECTS: usize = 12;
/// The search for the worst effect of a rule asks at most this many questions.
const MOST_WORSENINGS: usize = 10;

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
        let all: Vec<&Clause> = self.guards(question).into_iter().chain(&question.assumed).collect();
        let clauses = || all.iter().copied();
        let mut harms = vec![project(clauses(), point, |variable| model.is_state(variable), budget)];
        harms.extend(self.harm_in_totals(question, point, guesser, budget));
        harms.dedup();

        for harm in &harms {
            if self.unweighable.iter().any(|other| is_as_wide(harm, other)) {
                continue;
            }
            let before = budget.spent();
            let found =
                budget.at_most(self.weighing_work, || self.place_invariant(harm, point, guesser, budget));
            self.weighing_work = self.weighing_work.saturating_sub(budget.spent() - before);
            budget.check()?;
            self.unweighable.extend(matches!(found, Ok(None)).then(|| harm.clone()));
            let Ok(Some(bound)) = found else { continue };
            self.learn(&bound, guesser, budget);
            guesser.forget_loops();
            if let Some(lemma) = self.lemmas.propose(None, vec![bound], None) {
                log::trace!("weights give {}", self.shown(lemma));
                return Ok(true);
            }
        }
        if guesser.level < Level::Preimages {
            return Ok(false);
        }
        if let Some(head) = rule.from {
            let is_held = |variable| model.is_state(variable) || model.loops[head].frame.contains(&variable);
            project(clauses(), point, is_held, budget)
                .iter()
                .for_each(|each| guesser.learn(rule.from, each, budget));
        }
        harms.iter().flatten().for_each(|inequality| self.learn(inequality, guesser, budget));
        let guesses = guesser.against(rule, point, &|_| true, budget).into_iter();
        Ok(guesses.filter_map(|guess| self.lemmas.propose(guess.within, guess.clause, Some(0))).count() > 0)
    }

    /// Months differ in length, so a count of turns makes a better clock than the day of the next.
    pub(super) fn reads_a_due_day(&self, inequality: &Inequality) -> bool {
        inequality.term().variables().any(|variable| {
            matches!(self.lowered.state[variable.0].origin, Origin::Defined(Definition::AddMonths { .. }))
        })
    }

    fn learn(&mut self, inequality: &Inequality, guesser: &mut Guesser, budget: &Budget) {
        self.experience.learn(inequality);
        guesser.learn(None, inequality, budget);
    }

    /// Where there are ids: the states from which the question has an answer, said without any id's entries.
    pub(super) fn harm_in_totals(
        &self,
        question: &Question,
        point: &Point,
        guesser: &mut Guesser,
        budget: &Budget,
    ) -> Option<Vec<Inequality>> {
        let model = &self.lowered.model;
        (!model.entries.is_empty()).then(|| {
            let about_ids = self.bounds_of_each_id(&model.rules[question.rule], point, guesser, budget);
            let is_shared = |variable| model.is_state(variable) && !model.entries.contains_key(&variable);
            let clauses = self.guards(question).into_iter().chain(&question.assumed).chain(&about_ids);
            project(clauses, point, is_shared, budget)
        })
    }

    /// The likely bounds on one id's entries, said of each id at hand and of all the rest. They tie an entry to
    /// its total.
    fn bounds_of_each_id(
        &self,
        rule: &Rule,
        point: &Point,
        guesser: &mut Guesser,
        budget: &Budget,
    ) -> Vec<Clause> {
        let (model, mut said) = (&self.lowered.model, Vec::new());
        for bound in guesser.bounds(budget) {
            let Some(entry) = bound.term().variables().find(|read| model.entries.contains_key(read)) else {
                continue;
            };
            let (bound, mut hands) = (vec![bound], point.distinct_hands(rule));
            hands.retain(|hand| rule.hands[*hand].entries.contains_key(&entry));
            said.extend(hands.iter().filter_map(|hand| for_hand(model, rule, &bound, *hand).ok()));
            said.extend(for_the_rest(model, rule, &bound, &hands).ok().into_iter().chain([bound]));
        }
        said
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
        budget.check()?;
        let model = &self.lowered.model;
        let mut harm = harm.to_vec();
        let bounds = guesser.bounds(budget).into_iter().filter(|bound| !self.reads_a_due_day(bound));
        harm.extend(bounds.filter(|bound| point.value(bound.term()) >= Int::ZERO));
        harm.sort();
        harm.dedup_by(|later, earlier| later.term().terms() == earlier.term().terms());

        'weigh: for _ in 0..MOST_NEW_EFFECTS {
            let Some(bound) = weigh(&harm, &model.start, &self.effects, budget)? else { return Ok(None) };
            log::trace!("{} spent, weighing {}", budget.spent(), self.said(None, vec![bound.clone()]));
            let clause: Clause = vec![bound.clone()];
            if !guesser.can_be_a_lemma(None, &clause) || !self.experience.allows(&clause) {
                return Ok(None);
            }
            // A step with a loop counts by its rounds.
            for (rule, _) in model.rules.iter().enumerate().filter(|(_, rule)| rule.from == rule.to) {
                if let Some(effect) = self.worst_effect(rule, bound.term(), guesser, budget)? {
                    self.doubtful_effects += 1;
                    self.effects.push(effect);
                    continue 'weigh;
                }
            }
            return Ok(Some(bound));
        }
        Ok(None)
    }

    /// An effect by which the rule lowers the term by about as much as it can, if it can. A milder one would move
    /// the next weights only a little.
    fn worst_effect(
        &mut self,
        rule: usize,
        term: &Polynomial,
        guesser: &mut Guesser,
        budget: &Budget,
    ) -> Budgeted<Option<Effect>> {
        let weighted = |(variable, change): (Var, _)| Some((term.coefficient(variable)?, change));
        let loss = -&Polynomial::weighted_sum(state_changes(self.lowered, rule).filter_map(weighted));
        budget.tick(30);
        let (mut worst, mut reached, mut beyond) =
            (None, Int::ZERO, loss.as_number().map(|loss| loss.clone() + Int::ONE));
        for asked in 0..MOST_WORSENINGS {
            let wanted: Int = match &beyond {
                Some(beyond) if *beyond <= &reached + 1 => break,
                _ if asked < 2 => &reached + 1,
                Some(beyond) => (reached.clone() + beyond) / 2,
                None => &reached * 8,
            };
            let assumed = vec![vec![Inequality::non_negative(loss.clone().plus(-&wanted))]];
            match self.ask(&Question { rule, prefix: None, assumed }, guesser, budget)? {
                Reply::At(point) => {
                    (worst, reached) = (Some(effect_of(self.lowered, rule, &point)), point.value(&loss))
                }
                Reply::Never(_) => beyond = Some(wanted),
            }
        }
        Ok(worst)
    }
}

/// Whether the first region has the second's inequalities, with figures that let in at least as much.
fn is_as_wide(first: &[Inequality], second: &[Inequality]) -> bool {
    let mut pairs = first.iter().map(Inequality::term).zip(second.iter().map(Inequality::term));
    first.len() == second.len() && pairs.all(|(a, b)| a.terms() == b.terms() && a.constant() >= b.constant())
}
