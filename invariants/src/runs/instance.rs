//! One taking of a rule, in a solver that holds several.

use proof_manifest_kernel::{Clause, Inequality, Int, Polynomial, Var};
use proof_manifest_model::{Origin, Translation};

use crate::background::calendar;
use crate::budget::Budget;
use crate::point::Point;
use crate::solver::Solver;

/// Hands out variables that no clause has named.
#[derive(Default)]
pub struct Fresh(usize);

impl Fresh {
    pub fn variable(&mut self) -> Polynomial {
        self.0 += 1;
        Var(self.0 - 1).into()
    }
}

pub fn equal(left: &Polynomial, right: &Polynomial) -> [Clause; 2] {
    [vec![Inequality::at_most(left, right)], vec![Inequality::at_most(right, left)]]
}

/// Without the literals that are plainly false. `None` if one is plainly true.
pub fn simplified(mut clause: Clause) -> Option<Clause> {
    let is_true =
        |literal: &Inequality| literal.term().as_number().is_some_and(|number| *number >= Int::ZERO);
    if clause.iter().any(is_true) {
        return None;
    }
    clause.retain(|literal| literal.term().as_number().is_none());
    Some(clause)
}

/// In the solver's last solution.
pub fn value_in(solver: &Solver, term: &Polynomial) -> Int {
    let product = |(monomial, weight): (&[Var], &Int)| {
        monomial
            .iter()
            .fold(weight.clone(), |product, factor| product * solver.value(*factor).unwrap_or_default())
    };
    term.summands().map(product).sum()
}

#[derive(Clone)]
pub struct Instance<'m> {
    translation: &'m Translation,
    pub rule: usize,
    /// What stands for each variable of the state and of the turn.
    terms: Vec<Polynomial>,
}

impl<'m> Instance<'m> {
    pub fn new(translation: &'m Translation, rule: usize, state: &[Polynomial], fresh: &mut Fresh) -> Self {
        let own =
            translation.turns[translation.turn_of_rule[rule]].variables.iter().map(|_| fresh.variable());
        Self { translation, rule, terms: state.iter().cloned().chain(own).collect() }
    }

    fn origin(&self, position: usize) -> &'m Origin {
        &self.translation.variable(self.translation.turn_of_rule[self.rule], Var(position)).origin
    }

    /// The same call once more, where the stored variables have gained so much, with the clauses that define the
    /// rest of the state there. The date is chosen anew.
    pub fn again(
        &self,
        gain: impl Fn(Var) -> Polynomial,
        fresh: &mut Fresh,
        budget: &Budget,
    ) -> (Self, Vec<Clause>) {
        let mut again = self.clone();
        for (position, term) in again.terms.iter_mut().enumerate() {
            match self.origin(position) {
                Origin::Stored(_) => *term = &*term + &gain(Var(position)),
                Origin::Input { .. } | Origin::Identity { .. } => {}
                _ => *term = fresh.variable(),
            }
        }
        let givens = again.said(&self.translation.model.givens, budget);
        (again, givens)
    }

    pub fn term(&self, term: &Polynomial) -> Polynomial {
        term.substitute(|variable| self.terms.get(variable.0))
    }

    pub fn said<'a>(&self, clauses: impl IntoIterator<Item = &'a Clause>, budget: &Budget) -> Vec<Clause> {
        let said = |clause: &Clause| {
            budget.tick(60 * clause.len());
            simplified(
                clause.iter().map(|literal| Inequality::non_negative(self.term(literal.term()))).collect(),
            )
        };
        clauses.into_iter().filter_map(said).collect()
    }

    /// What has to hold for the rule to get as far as `prefix`.
    pub fn clauses(&self, prefix: Option<usize>, enforcement: bool, budget: &Budget) -> Vec<Clause> {
        let rule = &self.translation.model.rules[self.rule];
        let refusals =
            rule.refusals.iter().filter(|_| enforcement && prefix.is_none()).map(|(_, clause)| clause);
        self.said(rule.clauses[..prefix.unwrap_or(rule.clauses.len())].iter().chain(refusals), budget)
    }

    pub fn change(&self, variable: Var) -> Polynomial {
        self.translation.model.rules[self.rule]
            .changes
            .get(&variable)
            .map(|change| self.term(change))
            .unwrap_or_default()
    }

    pub fn after(&self, variable: Var) -> Polynomial {
        &self.terms[variable.0] + &self.change(variable)
    }

    pub fn values(&self, solver: &Solver) -> Vec<Int> {
        self.terms.iter().map(|term| value_in(solver, term)).collect()
    }

    /// For each month that the solution has begin on the wrong day: clauses that are right about it.
    pub fn corrections(&self, solver: &Solver, budget: &Budget) -> Vec<Clause> {
        let (model, rule) = (&self.translation.model, &self.translation.model.rules[self.rule]);
        if model.months.is_empty() && rule.months.is_empty() {
            return Vec::new();
        }
        let facts = calendar::corrections(model, rule, &Point(self.values(solver)), true);
        self.said(facts.iter().map(|(_, clause)| clause), budget)
    }
}
