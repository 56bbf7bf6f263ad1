//! For a target that stays open: a step that hits it, from a state that nothing proven rules out.

use std::collections::BTreeSet;

use proof_manifest_kernel::{Clause, Var, denial, variables_of};
use proof_manifest_model::{Definition, Origin, PROBE};

use super::Question;
use super::lemmas::Status;
use super::questions::Reply;
use super::state::Induction;
use crate::budget::{Budget, Budgeted};
use crate::calls::is_input;
use crate::guess::Level;
use crate::point::{Point, is_wide};
use crate::problem::Doubt;

/// More would not be read.
const MOST_LIKELY: usize = 3;
/// More could not be asked within the work that a doubt gets.
const MOST_STEPS: usize = 200;

impl Induction<'_> {
    pub fn doubt(&mut self, target: usize, budget: &Budget) -> Budgeted<Option<Doubt>> {
        let model = &self.translation.model;
        self.begin(Level::Claims, budget);
        for question in self.last_steps(target) {
            let Question { rule, prefix, assumed } = &question;
            let Reply::At(point) = self.questions.ask(&self.lemmas, *rule, *prefix, assumed, budget)? else {
                continue;
            };
            // Where the solver is unsure of a product, its point is no step at all.
            let clauses = &model.rules[*rule].clauses;
            let mut asked = clauses[..prefix.unwrap_or(clauses.len())].iter().chain(assumed);
            if asked.all(|clause| point.satisfies(clause)) {
                let likely = self.likely_reasons(&question, budget).unwrap_or_default();
                return Ok(Some(self.at(&question, &point, likely)));
            }
        }
        Ok(None)
    }

    /// The ways to hit the target. For a promise about states, those are the steps that break it first.
    fn last_steps(&self, target: usize) -> Vec<Question> {
        let (model, mut steps) = (&self.translation.model, Vec::new());
        for hit in self.hits_of(target) {
            let is_of_the_state =
                hit.condition.iter().flat_map(variables_of).all(|each| model.is_state(each));
            if hit.rule != PROBE || !is_of_the_state {
                steps.push(Question { rule: hit.rule, prefix: hit.prefix, assumed: hit.condition.clone() });
                continue;
            }
            let read = BTreeSet::from_iter(hit.condition.iter().flat_map(variables_of));
            let writers = model
                .rules
                .iter()
                .enumerate()
                .filter(|(_, rule)| rule.changes.keys().any(|each| read.contains(each)));
            for (number, rule) in writers.take(MOST_STEPS.saturating_sub(steps.len())) {
                let after = |clause: &Clause| Clause::from_iter(clause.iter().map(|each| rule.after(each)));
                for turned in hit.condition.iter().filter(|clause| after(clause) != **clause) {
                    let assumed = hit.condition.iter().map(after).chain(denial(turned)).collect();
                    steps.push(Question { rule: number, prefix: None, assumed });
                }
            }
        }
        steps
    }

    /// A few candidates that no run has broken, and that together rule the step out.
    fn likely_reasons(&mut self, question: &Question, budget: &Budget) -> Budgeted<Vec<Clause>> {
        for level in [Level::Bounds, Level::Pairs] {
            let mut guesser = self.begin(level, budget);
            let Reply::Never(argument) = self.ask(question, &mut guesser, budget)? else { continue };
            let open = argument.lemmas.iter().map(|lemma| &self.lemmas.all[*lemma]);
            let open = Vec::from_iter(open.filter(|each| each.status == Status::Candidate));
            let is_plain = |clause: &Clause| clause.len() <= 2 && !is_wide(clause);
            let is_new = open.iter().all(|each| each.within.is_none() && each.depth.is_none());
            if is_new && open.len() <= MOST_LIKELY && open.iter().all(|each| is_plain(&each.clause)) {
                return Ok(open.iter().map(|each| each.clause.clone()).collect());
            }
        }
        Ok(Vec::new())
    }

    fn at(&self, question: &Question, point: &Point, likely: Vec<Clause>) -> Doubt {
        let (translation, turn) = (self.translation, self.translation.turn_of_rule[question.rule]);
        let with_value = |each: Var| (each, point.0[each.0].clone());
        let is_an_input = |each: &Var| is_input(translation.variable(turn, *each));
        let read = self.stored_behind(turn, point, question.assumed.iter().chain(&likely));
        let inputs = (translation.state.len()..point.0.len()).map(Var).filter(is_an_input);
        let state = read.into_iter().filter(|each| !is_an_input(each)).map(with_value).collect();
        Doubt { turn, arguments: inputs.map(with_value).collect(), state, likely }
    }

    /// The variables without a definition on which the clauses turn at this point, the nearest first.
    fn stored_behind<'a>(
        &self,
        turn: usize,
        point: &Point,
        clauses: impl Iterator<Item = &'a Clause>,
    ) -> Vec<Var> {
        let (mut queue, mut seen) = (Vec::from_iter(clauses.flat_map(variables_of)), BTreeSet::new());
        let (mut stored, mut next) = (Vec::new(), 0);
        while let Some(variable) = queue.get(next).copied() {
            next += 1;
            match &self.translation.variable(turn, variable).origin {
                _ if !seen.insert(variable) => {}
                Origin::Defined(Definition::Choice { condition, then, otherwise }) => {
                    let taken = if condition.holds(|each| &point.0[each.0]) { then } else { otherwise };
                    queue.extend(taken.variables().chain(condition.term().variables()));
                }
                Origin::Defined(definition) => queue.extend(definition.variables()),
                _ => stored.push(variable),
            }
        }
        stored
    }
}
