//! All runs of some number of moves from one state, with the amounts left symbolic.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::KindId;
use proof_manifest_dsl::interpret::MOST_REPEATS;
use proof_manifest_dsl::trace::Line;
use proof_manifest_dsl::value::Value;
use proof_manifest_kernel::{Clause, Hit, Inequality, Int, Polynomial, Var};
use proof_manifest_model::{PROBE, Translation, TurnKind};

use super::instance::{Fresh, Instance, equal, simplified, value_in};
use super::strides::Stride;
use crate::budget::{Budget, Budgeted};
use crate::calls::Calls;
use crate::solver::{Answer, Solver};

/// Products and month ends are put right this many times before a solution is given up.
const MOST_CORRECTIONS: usize = 24;
/// A stride that needs a new id each time is written as at most this many lines.
const MOST_LINES: u64 = 100_000;

/// One thing that a run may do at some position.
struct Move<'m> {
    /// It is 1 if the run does this.
    is_chosen: Polynomial,
    first: Instance<'m>,
    /// For a stride: its last repetition, and how many there are.
    repeated: Option<(Instance<'m>, Polynomial)>,
}

pub struct Unrolling<'m> {
    translation: &'m Translation,
    enforcement: bool,
    solver: Solver,
    fresh: Fresh,
    /// After the last position.
    state: Vec<Polynomial>,
    positions: Vec<Vec<Move<'m>>>,
}

/// Gives the id with a position among those followed, or else a new one.
pub trait Namer: FnMut(KindId, Option<usize>) -> Value {}
impl<T: FnMut(KindId, Option<usize>) -> Value> Namer for T {}

impl<'m> Unrolling<'m> {
    pub fn from(translation: &'m Translation, state: Vec<Int>, enforcement: bool) -> Self {
        let state = state.into_iter().map(Polynomial::number).collect();
        Self {
            translation,
            enforcement,
            solver: Solver::default(),
            fresh: Fresh::default(),
            state,
            positions: Vec::new(),
        }
    }

    /// Adds a position, at which the run takes one of the rules or strides.
    pub fn extend(
        &mut self,
        rules: impl Iterator<Item = usize>,
        strides: &[Stride],
        budget: &Budget,
    ) -> Budgeted<()> {
        let mut moves: Vec<(Move, Vec<Clause>)> = Vec::new();
        for (rule, effect) in
            rules.map(|rule| (rule, None)).chain(strides.iter().map(|each| (each.rule, Some(&each.effect))))
        {
            budget.spend(self.state.len() as u64)?;
            let (each, clauses) = self.a_move(rule, effect, budget);
            if !clauses.iter().any(Vec::is_empty) {
                moves.push((each, clauses));
            }
        }
        if let [(only, _)] = moves.as_mut_slice() {
            only.is_chosen = Polynomial::number(1);
        }
        let chosen = |each: &Move| Inequality::non_negative(each.is_chosen.clone().plus(-1));
        let mut all: Vec<Clause> = vec![moves.iter().map(|(each, _)| chosen(each)).collect()];
        let written =
            moves.iter().flat_map(|(each, _)| self.translation.model.rules[each.first.rule].changes.keys());
        for variable in written.copied().collect::<BTreeSet<Var>>() {
            let after =
                |each: &Move| each.repeated.as_ref().map_or(&each.first, |(last, _)| last).after(variable);
            if let [(only, _)] = moves.as_slice() {
                self.state[variable.0] = after(only);
                continue;
            }
            let (before, next) = (self.state[variable.0].clone(), self.fresh.variable());
            let mut writers = Clause::new();
            for (each, clauses) in &mut moves {
                if after(each) != before {
                    clauses.extend(equal(&next, &after(each)));
                    writers.push(chosen(each));
                }
            }
            all.extend(equal(&next, &before).map(|half| [writers.clone(), half].concat()));
            self.state[variable.0] = next;
        }
        for (position, (each, clauses)) in moves.iter().enumerate() {
            let unchosen = chosen(each).negated();
            all.extend(
                moves[..position].iter().map(|(other, _)| vec![unchosen.clone(), chosen(other).negated()]),
            );
            all.extend(clauses.iter().map(|clause| [std::slice::from_ref(&unchosen), clause].concat()));
        }
        for clause in all.into_iter().filter_map(simplified) {
            budget.tick(60 * clause.len());
            self.solver.add(&clause);
        }
        self.positions.push(moves.into_iter().map(|(each, _)| each).collect());
        budget.check()
    }

    fn a_move(
        &mut self,
        rule: usize,
        effect: Option<&BTreeMap<Var, Int>>,
        budget: &Budget,
    ) -> (Move<'m>, Vec<Clause>) {
        let first = Instance::new(self.translation, rule, &self.state, &mut self.fresh);
        let mut clauses = first.clauses(None, self.enforcement, budget);
        let repeated = effect.map(|effect| {
            let times = self.fresh.variable();
            let gain = |variable| {
                effect.get(&variable).map(|by| times.clone().plus(-1).times(by)).unwrap_or_default()
            };
            let (last, givens) = first.again(gain, &mut self.fresh, budget);
            clauses.extend(givens.into_iter().chain(last.clauses(None, self.enforcement, budget)));
            for (variable, by) in effect {
                let is_constant = [&first, &last]
                    .map(|each| equal(&each.change(*variable), &Polynomial::number(by.clone())));
                clauses.extend(is_constant.into_iter().flatten().filter_map(simplified));
            }
            clauses.push(vec![Inequality::at_most(&Polynomial::number(2), &times)]);
            clauses.push(vec![Inequality::at_most(&times, &Polynomial::number(MOST_REPEATS))]);
            (last, times)
        });
        (Move { is_chosen: self.fresh.variable(), first, repeated }, clauses)
    }

    fn chosen(&self) -> impl Iterator<Item = &Move<'m>> {
        let is_chosen = |each: &&Move| value_in(&self.solver, &each.is_chosen) > Int::ZERO;
        self.positions.iter().filter_map(move |moves| moves.iter().find(is_chosen))
    }

    /// Lines that make the hit after the last position, if the model allows any. Undated lines are for the caller
    /// to date.
    pub fn reach(
        &mut self,
        calls: &Calls,
        hit: &Hit,
        name: &mut impl Namer,
        budget: &Budget,
    ) -> Budgeted<Option<Vec<Line>>> {
        // To copy a large state costs more than to ask the question.
        budget.spend(self.state.len().saturating_sub(64) as u64 / 4)?;
        let end = Instance::new(self.translation, hit.rule, &self.state, &mut self.fresh);
        let mut assumed = end.said(&hit.condition, budget);
        assumed.extend(end.clauses(hit.prefix, self.enforcement, budget));
        if assumed.iter().any(Vec::is_empty) || !self.solve(&end, &mut assumed, budget)? {
            return Ok(None);
        }
        let mut lines = self.lines(calls, &end, name);
        // The solver has no wish for few repetitions, and each has to be replayed.
        assumed.extend(
            self.chosen().map(|each| vec![Inequality::non_negative(each.is_chosen.clone().plus(-1))]),
        );
        let times = self.chosen().filter_map(|each| Some(&each.repeated.as_ref()?.1));
        let times = times.fold(Polynomial::default(), |sum, each| &sum + each);
        let (mut too_few, mut enough) = (Int::ONE, value_in(&self.solver, &times));
        while &enough - &too_few > Int::ONE {
            let middle: Int = (&enough + &too_few) / 2;
            let mut fewer =
                [&assumed[..], &[vec![Inequality::at_most(&times, &Polynomial::number(middle.clone()))]]]
                    .concat();
            match self.solve(&end, &mut fewer, budget) {
                Ok(true) => (enough, lines) = (value_in(&self.solver, &times), self.lines(calls, &end, name)),
                Ok(false) => too_few = middle,
                Err(_) => break,
            }
        }
        Ok(lines)
    }

    fn solve(&mut self, end: &Instance, assumed: &mut Vec<Clause>, budget: &Budget) -> Budgeted<bool> {
        for _ in 0..MOST_CORRECTIONS {
            if !matches!(self.solver.solve(assumed, budget)?, Answer::Solved) {
                return Ok(false);
            }
            let lasts = self.chosen().filter_map(|each| Some(&each.repeated.as_ref()?.0));
            let taken = self.chosen().map(|each| &each.first).chain(lasts).chain([end]);
            let corrections: Vec<Clause> =
                taken.flat_map(|each| each.corrections(&self.solver, budget)).collect();
            if corrections.is_empty() {
                return Ok(true);
            }
            assumed.extend(corrections);
        }
        Ok(false)
    }

    fn lines(&self, calls: &Calls, end: &Instance, name: &mut impl Namer) -> Option<Vec<Line>> {
        let mut lines = Vec::new();
        let moves = self.chosen().map(|each| match &each.repeated {
            Some((last, times)) => (last, value_in(&self.solver, times)),
            None => (&each.first, Int::ONE),
        });
        for (instance, times) in moves.chain((end.rule != PROBE).then_some((end, Int::ONE))) {
            let (number, values) =
                (self.translation.turn_of_rule[instance.rule], instance.values(&self.solver));
            let turn = &self.translation.turns[number];
            let value = |variable: Var| &values[variable.0];
            let date = turn.date.as_ref().and_then(|date| date.evaluate(value).try_into().ok());
            let TurnKind::Event { .. } = turn.kind else {
                lines.push(Line { date, call: None });
                continue;
            };
            let times = u64::try_from(times).ok()?;
            for _ in 0..times.min(MOST_LINES) {
                let mut new_ids = BTreeMap::new();
                let mut call =
                    calls.of(number, &value, &mut |kind, identity| match usize::try_from(identity)
                        .ok()
                        .filter(|position| *position < calls.breadth)
                    {
                        Some(position) => name(kind, Some(position)),
                        None => new_ids
                            .entry((kind, identity.clone()))
                            .or_insert_with(|| name(kind, None))
                            .clone(),
                    })?;
                call.repeat = if new_ids.is_empty() { times } else { 1 };
                lines.push(Line { date, call: Some(call) });
                if new_ids.is_empty() {
                    break;
                }
            }
        }
        Some(lines)
    }
}
