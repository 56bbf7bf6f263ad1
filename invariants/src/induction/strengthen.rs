//! Property-directed strengthening: candidates made for one failed duty, from the region in which it fails.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::SiteKind;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_kernel::{Clause, Inequality, Int, Polynomial, Rule, Var, for_received_id, for_the_rest};
use proof_manifest_model::{Definition, Origin, StatePart};

use super::state::Induction;
use super::{Duty, Question};
use crate::budget::{Budget, Budgeted};
use crate::guess::preimage::project;
use crate::guess::weights::{Effect, Weighing, difference, gain, products_among};
use crate::guess::{Guesser, Level, effect_of};
use crate::point::{Point, is_wide};
use crate::ranges::ends;
use crate::turn_view::{TurnView, state_changes};

/// One duty gets at most this many candidates of its own.
const MOST_TRIES: usize = 6;
/// The search for one set of weights goes through the rules at most this many times.
const MOST_NEW_EFFECTS: usize = 24;
/// The same weights are tried with at most this many limits.
const MOST_LIMITS: usize = 2;
const EFFECTS_AT_ONCE: usize = 3;
/// So many times, the variables that are written together with those at hand are taken in.
const MOST_WIDENINGS: usize = 3;
/// The search for the worst effect of a rule asks at most this many questions.
const MOST_WORSENINGS: usize = 6;

impl Induction<'_> {
    /// Whether something was added that may rule out the point.
    pub(super) fn strengthen(
        &mut self,
        question: &Question,
        ends: Option<Inequality>,
        point: &Point,
        tries: usize,
        guesser: &mut Guesser,
        budget: &Budget,
    ) -> Budgeted<bool> {
        if guesser.level < Level::Weights || tries > MOST_TRIES {
            return Ok(false);
        }
        let model = &self.translation.model;
        let rule = &model.rules[question.rule];
        let all = self.conditions(question);
        let clauses = || all.iter();
        let mut harms: Vec<Vec<Inequality>> = ends.iter().map(|passed| vec![passed.clone()]).collect();
        harms.push(project(clauses(), point, |variable| model.is_state(variable), budget));
        harms.extend(self.harm_in_totals(question, point, guesser, budget));
        // What else the step works out is beside the point, and weights for products are dear.
        if question.assumed.iter().flatten().all(|each| each.term().products().is_empty()) {
            harms.iter_mut().for_each(|harm| harm.retain(|each| each.term().products().is_empty()));
        }
        harms.dedup();

        for harm in &harms {
            if self.unweighable.iter().any(|other| is_as_wide(harm, other)) {
                continue;
            }
            let before = budget.spent();
            let found = budget.at_most(self.weighing_work, || self.place_invariant(harm, guesser, budget));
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
        if let Some(passed) =
            ends.map(|passed| passed.term().clone().plus(1)).filter(|term| !self.unclimbable.contains(term))
        {
            self.unclimbable.push(passed.clone());
            if budget.at_most(self.weighing_work, || self.ladder(&passed, guesser, budget)) == Ok(true) {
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

    /// Where the duty is that one term stays within an end: that the term has passed it.
    pub(super) fn ends_at_stake(&self, duty: Duty, point: &Point) -> Option<Inequality> {
        let model = &self.translation.model;
        let harm: Vec<Inequality> = match duty {
            Duty::Kept { lemma, .. } if self.lemmas.all[lemma].within.is_none() => {
                self.lemmas.all[lemma].clause.iter().map(Inequality::negated).collect()
            }
            Duty::Kept { .. } => return None,
            Duty::Hit { target, hit } => {
                let hit = &self.hits_of(target)[hit];
                let after = point.after(&model.rules[hit.rule]);
                let written =
                    model.rules[hit.rule].changes.keys().filter(|variable| model.is_state(**variable));
                let ends = written.flat_map(|variable| {
                    ends(&(*variable).into(), &self.translation.state[variable.0].range)
                });
                let passed = ends.map(|end| Inequality::non_negative(end).negated());
                let reader =
                    TurnView { translation: self.translation, turn: self.translation.turn_of_rule[hit.rule] };
                let stated: Vec<Polynomial> = hit
                    .condition
                    .iter()
                    .flatten()
                    .map(|literal| reader.about_the_state(literal.term()))
                    .collect();
                // For a received id, the fixed id's entry may not have moved.
                let is_stated = |passed: &Inequality| {
                    after.value(passed.term()) >= Int::ZERO || stated.contains(passed.term())
                };
                let is_a_range = |goal| matches!(goal, Goal::NoFault(_, site) if self.contract[site].kind == SiteKind::VariableRange);
                return passed
                    .into_iter()
                    .find(is_stated)
                    .filter(|_| is_a_range(self.translation.goals[target]));
            }
        };
        if let [only] = &harm[..] { Some(only.clone()) } else { None }
    }

    /// Months differ in length, so a count of turns makes a better clock than the day of the next.
    pub(super) fn reads_a_due_day(&self, inequality: &Inequality) -> bool {
        inequality.term().variables().any(|variable| {
            matches!(self.translation.state[variable.0].origin, Origin::Defined(Definition::FirstDay(_)))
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
        let model = &self.translation.model;
        (!model.entries.is_empty()).then(|| {
            let about_ids = self.bounds_of_each_id(&model.rules[question.rule], point, guesser, budget);
            let is_shared = |variable| model.is_state(variable) && !model.entries.contains_key(&variable);
            project(self.conditions(question).iter().chain(&about_ids), point, is_shared, budget)
        })
    }

    /// The likely bounds on one id's entries, said of each received id and of all the rest. They tie an entry to
    /// its total.
    fn bounds_of_each_id(
        &self,
        rule: &Rule,
        point: &Point,
        guesser: &mut Guesser,
        budget: &Budget,
    ) -> Vec<Clause> {
        let (model, mut said) = (&self.translation.model, Vec::new());
        for bound in guesser.bounds(budget) {
            let Some(entry) = bound.term().variables().find(|read| model.entries.contains_key(read)) else {
                continue;
            };
            let (bound, mut received_ids) = (vec![bound], point.distinct_received_ids(rule));
            received_ids.retain(|received_id| rule.received_ids[*received_id].entries.contains_key(&entry));
            said.extend(
                received_ids
                    .iter()
                    .filter_map(|received_id| for_received_id(model, rule, &bound, *received_id).ok()),
            );
            said.extend(for_the_rest(model, rule, &bound, &received_ids).ok().into_iter().chain([bound]));
        }
        said
    }

    /// A weighted sum that no rule raises, and that is too low for the harm. Whenever some rule can raise the
    /// sum at hand, its effect becomes a column of the matrix and the weights are solved for again.
    fn place_invariant(
        &mut self,
        harm: &[Inequality],
        guesser: &mut Guesser,
        budget: &Budget,
    ) -> Budgeted<Option<Inequality>> {
        budget.check()?;
        let model = &self.translation.model;
        let mut near: BTreeSet<Var> = harm.iter().flat_map(|each| each.term().variables()).collect();
        let resetting = self.rules_that_reset(&near);
        // Nearly every step moves the date.
        let is_a_link = |each: &Var| {
            matches!(
                self.translation.state[each.0].origin,
                Origin::Stored(StatePart::Cell(..) | StatePart::Total(..) | StatePart::Remembers(..))
            )
        };
        // Few variables give plain weights, and soon.
        for _ in 0..MOST_WIDENINGS {
            let known = near.len();
            let together = (0..model.rules.len()).map(|rule| {
                Vec::from_iter(state_changes(self.translation, rule).map(|(variable, _)| variable))
            });
            let together: Vec<Vec<Var>> = together
                .filter(|written| written.iter().any(|each| near.contains(each) && is_a_link(each)))
                .collect();
            near.extend(together.into_iter().flatten());
            let columns = self.columns(harm, &near, guesser, budget);
            let mut found = self.weights_among(&columns, &[], guesser, budget)?;
            if found.is_none() && !resetting.is_empty() {
                found = self.weights_among(&columns, &resetting, guesser, budget)?;
            }
            match found {
                None if near.len() > known => {}
                found => return Ok(found),
            }
        }
        Ok(None)
    }

    /// The harm, what is likely or proven of these variables, and the products of those.
    fn columns(
        &self,
        harm: &[Inequality],
        near: &BTreeSet<Var>,
        guesser: &mut Guesser,
        budget: &Budget,
    ) -> Vec<Inequality> {
        let model = &self.translation.model;
        let has_entries = harm
            .iter()
            .flat_map(|each| each.term().variables())
            .any(|read| model.entries.contains_key(&read));
        let is_near = |read: Var| {
            near.contains(&read)
                && !self.background.is_idle(read)
                && (has_entries || !model.entries.contains_key(&read))
                && !matches!(self.translation.state[read.0].origin, Origin::Stored(StatePart::TurnsToday))
        };
        let claimed = self.experience.claimed_inequalities().chain(self.lemmas.proven_inequalities());
        let mut columns = guesser.bounds(budget);
        columns.extend(
            claimed.filter(|each| each.term().terms().len() > 1 && !is_wide(&vec![(*each).clone()])).cloned(),
        );
        // A claim is no help in ruling out its own denial.
        let is_denied = |each: &Inequality| {
            each.term().monomials().count() > 0
                && harm
                    .iter()
                    .any(|own| (own.term() + each.term()).as_number().is_some_and(|gap| *gap < Int::ZERO))
        };
        columns.retain(|each| each.term().variables().all(is_near) && !is_denied(each));
        columns.extend(harm.iter().cloned());
        columns.retain(|each| !self.reads_a_due_day(each));
        columns.sort();
        columns.dedup_by(|later, earlier| later.term().monomials().eq(earlier.term().monomials()));
        budget.tick(40 * columns.len() * if self.experience.products().is_empty() { 1 } else { 20 });
        if harm.iter().any(|each| !each.term().products().is_empty()) {
            columns.extend(products_among(&columns, self.experience.products()));
        } else {
            columns.retain(|each| each.term().products().is_empty());
        }
        columns
    }

    /// Those that put one of the variables at a value that is no sum of what it was.
    fn rules_that_reset(&self, variables: &BTreeSet<Var>) -> Vec<usize> {
        let resets = |number: &usize| {
            let (rule, reader) = (
                &self.translation.model.rules[*number],
                TurnView { translation: self.translation, turn: self.translation.turn_of_rule[*number] },
            );
            let written =
                variables.iter().filter_map(|variable| Some((*variable, rule.changes.get(variable)?)));
            let mut places = written.filter(|(variable, _)| {
                matches!(self.translation.state[variable.0].origin, Origin::Stored(StatePart::Cell(..)))
            });
            rule.to.is_none()
                && places.any(|(variable, change)| {
                    reader.sources(change).iter().any(|source| reader.counterpart(*source) == Some(variable))
                })
        };
        (0..self.translation.model.rules.len()).filter(resets).collect()
    }

    /// A `resetting` rule may raise the sum, so long as it leaves it low enough.
    fn weights_among(
        &mut self,
        columns: &[Inequality],
        resetting: &[usize],
        guesser: &mut Guesser,
        budget: &Budget,
    ) -> Budgeted<Option<Inequality>> {
        let (model, products) = (&self.translation.model, self.experience.products());
        // The effects that are known may be those of resets.
        let (mut weighing, mut own) = (Weighing::of(columns, &model.start), Vec::new());
        let mut tried = Vec::<Inequality>::new();
        for _ in 0..MOST_NEW_EFFECTS {
            let Some(bound) =
                weighing.best(if resetting.is_empty() { &self.effects } else { &own }, budget)?
            else {
                return Ok(None);
            };
            log::trace!("{} spent, weighing {}", budget.spent(), self.said(None, vec![bound.clone()]));
            let (clause, mut news) = (vec![bound.clone()], 0);
            if bound.term().as_number().is_some() || !guesser.can_be_a_lemma(None, &clause) {
                return Ok(None);
            }
            // The same weights with an ever higher limit follow a sum that has none.
            if tried.iter().filter(|earlier| earlier.term().monomials().eq(bound.term().monomials())).count()
                >= MOST_LIMITS
            {
                return Ok(None);
            }
            tried.push(bound.clone());
            // A step with a loop counts by its rounds.
            for (number, rule) in model.rules.iter().enumerate().filter(|(_, rule)| rule.from == rule.to) {
                if news >= EFFECTS_AT_ONCE {
                    break;
                } else if resetting.contains(&number) {
                    let kept = Question { rule: number, prefix: None, assumed: vec![clause.clone()] };
                    let excess = -&(bound.term() + &rule.change_in(bound.term()));
                    if let Some((point, _)) =
                        self.maximum(&kept, (&excess, &Int::ONE), MOST_WORSENINGS, guesser, budget)?.reached
                    {
                        weighing.allow_a_reset(&difference(
                            &Point(model.start.clone()),
                            &point.after(rule),
                            products,
                        ));
                        news += 1;
                    }
                } else if let Some(effect) = self.worst_effect(number, bound.term(), guesser, budget)? {
                    if gain(bound.term(), &effect) >= Int::ZERO {
                        return Ok(None);
                    }
                    (self.doubtful_effects, news) = (self.doubtful_effects + 1, news + 1);
                    own.push(effect.clone());
                    self.effects.push(effect);
                }
            }
            if news == 0 {
                return Ok(self.experience.allows(&clause, budget).then_some(bound));
            }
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
        let loss = match term.products() {
            [] => -&Polynomial::weighted_sum(state_changes(self.translation, rule).filter_map(weighted)),
            _ => -&self.translation.model.rules[rule].change_in(term),
        };
        budget.tick(30);
        if loss.as_number().is_some_and(|loss| *loss <= Int::ZERO) {
            return Ok(None);
        }
        let anywhere = Question { rule, prefix: None, assumed: Vec::new() };
        let worst = self.maximum(&anywhere, (&loss, &Int::ONE), MOST_WORSENINGS, guesser, budget)?.reached;
        Ok(worst.map(|(point, _)| effect_of(self.translation, rule, &point, self.experience.products())))
    }
}

/// Whether the first region has the second's inequalities, with figures that let in at least as much.
fn is_as_wide(first: &[Inequality], second: &[Inequality]) -> bool {
    let mut pairs = first.iter().map(Inequality::term).zip(second.iter().map(Inequality::term));
    first.len() == second.len()
        && pairs.all(|(a, b)| a.monomials().eq(b.monomials()) && a.constant() >= b.constant())
}
