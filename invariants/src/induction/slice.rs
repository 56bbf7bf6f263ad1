//! The part of a rule that a question is about.
//!
//! Most of a long rule defines amounts that a question never reads. The solver is spared their clauses, and their
//! values are worked out afterwards. Only where those break a guard do they come into the question.

use proof_manifest_kernel::{Clause, Var, variables_of};
use proof_manifest_model::{Definition, Origin, Translation};

use crate::budget::Budget;
use crate::point::Point;

pub struct Slice<'m> {
    clauses: &'m [Clause],
    state_size: usize,
    /// For each of the turn's variables that is defined: how, and the clauses in which it is the latest variable.
    definitions: Vec<Option<(&'m Definition, Vec<usize>)>>,
    /// What every question has, and what this one has.
    lasting: Members,
    present: Members,
}

#[derive(Clone)]
struct Members {
    variables: Vec<bool>,
    clauses: Vec<bool>,
}

impl<'m> Slice<'m> {
    pub fn of(translation: &'m Translation, rule: usize) -> Self {
        let (clauses, state_size) = (&translation.model.rules[rule].clauses, translation.state.len());
        let variables = &translation.turns[translation.turn_of_rule[rule]].variables;
        let definition = |origin: &'m Origin| {
            if let Origin::Defined(own) = origin { Some((own, Vec::new())) } else { None }
        };
        let mut definitions: Vec<_> = variables.iter().map(|variable| definition(&variable.origin)).collect();
        let mut unowned = Vec::new();
        for (position, clause) in clauses.iter().enumerate() {
            let latest = variables_of(clause).max().and_then(|latest| latest.0.checked_sub(state_size));
            latest
                .and_then(|latest| definitions[latest].as_mut())
                .map_or(&mut unowned, |(_, own)| own)
                .push(position);
        }
        let none = Members { variables: vec![false; variables.len()], clauses: vec![false; clauses.len()] };
        let mut slice = Self { clauses, state_size, definitions, lasting: none.clone(), present: none };
        unowned.into_iter().for_each(|position| slice.take_in_clause(position));
        slice.lasting = slice.present.clone();
        slice
    }

    pub fn begin_a_question(&mut self) {
        self.present.clone_from(&self.lasting);
    }

    pub fn has(&self, clause: usize) -> bool {
        self.present.clauses[clause]
    }

    pub fn take_in(&mut self, clause: &Clause) {
        let mut waiting: Vec<Var> = variables_of(clause).collect();
        while let Some(variable) = waiting.pop() {
            let Some(own) = variable.0.checked_sub(self.state_size) else { continue };
            if let Some((definition, clauses)) = &self.definitions[own]
                && !std::mem::replace(&mut self.present.variables[own], true)
            {
                clauses.iter().for_each(|clause| self.present.clauses[*clause] = true);
                waiting.extend(
                    clauses
                        .iter()
                        .flat_map(|clause| variables_of(&self.clauses[*clause]))
                        .chain(definition.variables()),
                );
            }
        }
    }

    /// For a clause that the solver keeps from one question to the next.
    pub fn take_in_for_good(&mut self, clause: &Clause) {
        if variables_of(clause).any(|read| read.0 >= self.state_size) {
            self.take_in(clause);
            std::mem::swap(&mut self.present, &mut self.lasting);
            self.take_in(clause);
            std::mem::swap(&mut self.present, &mut self.lasting);
        }
    }

    fn take_in_clause(&mut self, position: usize) {
        self.present.clauses[position] = true;
        self.take_in(&self.clauses[position]);
    }

    /// Works out the defined variables that the solver has not, or `all` of them.
    pub fn complete(&self, point: &mut Point, all: bool, budget: &Budget) {
        for (own, definition) in
            self.definitions.iter().enumerate().filter(|(own, _)| all || !self.present.variables[*own])
        {
            if let Some((definition, _)) = definition {
                budget.tick(20);
                point.0[self.state_size + own] = definition.evaluate(&|read| &point.0[read.0]);
            }
        }
    }

    /// Takes in the first of the rule's first clauses that the point breaks, and says whether there was one.
    pub fn take_in_what_is_broken(&mut self, point: &Point, prefix: Option<usize>, budget: &Budget) -> bool {
        let left_out = (0..prefix.unwrap_or(self.clauses.len())).filter(|position| !self.has(*position));
        let broken =
            left_out.inspect(|_| budget.tick(8)).find(|position| !point.satisfies(&self.clauses[*position]));
        broken.inspect(|position| self.take_in_clause(*position)).is_some()
    }
}
