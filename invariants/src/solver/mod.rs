//! Decides whether clauses of inequalities have an integer solution, and shows why if they have none.
//!
//! There are no Boolean variables: a literal is a bound on a column of the simplex. The search assumes a literal
//! only from a clause that the simplex's present values break, so clauses that do not matter cost next to nothing.

mod case;
mod cuts;
mod integer;
mod optimum;
mod products;
mod proof;
mod rational;
mod search;
mod simplex;
mod state;
#[cfg(test)]
mod tests;

use proof_manifest_kernel::{Clause, Inequality, Int, Monomial, Polynomial, Var};

use crate::budget::{Budget, Budgeted};
pub use proof::Answer;
pub use rational::Rational;
use simplex::{Side, Simplex, Terms};
use state::{Assignment, Conflict, Literal, Products};
pub use state::{Care, Solver};

impl Default for Solver {
    fn default() -> Self {
        let mut simplex = Simplex::default();
        let forms = [(Terms::new(), simplex.add_form(Terms::new()))].into_iter().collect();
        let (variables, column_of, clauses, is_active) = Default::default();
        Self {
            simplex,
            variables,
            column_of,
            monomials: vec![Monomial::new()],
            has_product: vec![false],
            products: Products::default(),
            forms,
            clauses,
            is_active,
            is_relaxed: false,
            search: Assignment::default(),
        }
    }
}

impl Solver {
    /// A solver for linear programs.
    pub fn relaxed() -> Self {
        Self { is_relaxed: true, ..Self::default() }
    }

    /// Gives the clause's number. They count from 0.
    pub fn add(&mut self, clause: &Clause) -> usize {
        let literals = clause.iter().map(|inequality| self.literal(inequality)).collect();
        self.clauses.push(literals);
        self.is_active.push(true);
        self.clauses.len() - 1
    }

    pub fn set_active(&mut self, clause: usize, is_active: bool) {
        self.is_active[clause] = is_active;
    }

    /// Names a variable before any clause does. It keeps this value unless something needs another.
    pub fn prefer(&mut self, variable: Var, value: &Int) {
        if !self.column_of.contains_key(&variable) {
            let column = self.simplex.add_variable(value.into());
            self.column_of.insert(variable, column);
            self.variables.push((variable, column));
            self.monomials.push(vec![variable]);
            self.has_product.push(false);
        }
    }

    /// Solves the active clauses together with `assumed`.
    pub fn solve(&mut self, assumed: &[Clause], budget: &Budget) -> Budgeted<Answer<'_>> {
        self.begin_a_question();
        self.solve_with(assumed, Care::Full, budget)
    }

    /// One search, in which products are variables. If it fails: how many clauses it began with, and the last conflict.
    fn run_with(
        &mut self,
        assumed: &[Clause],
        with_axioms: bool,
        budget: &Budget,
    ) -> Budgeted<Option<(usize, Conflict)>> {
        self.clauses.truncate(self.is_active.len());
        self.search.assumed = assumed.len();
        for clause in assumed {
            budget.tick(clause.iter().map(|literal| 20 + 8 * literal.term().terms().len()).sum());
            let literals = clause.iter().map(|inequality| self.literal(inequality)).collect();
            self.clauses.push(literals);
        }
        let inputs = self.clauses.len();
        let outcome = self.run(with_axioms, budget);
        // What was assumed or learned is kept apart, so that numbers stay right when more is added.
        self.search.own_clauses = self.clauses.split_off(self.is_active.len());
        Ok(outcome?.map(|conflict| (inputs, conflict)))
    }

    /// In the last solution, rounded down. `None` if no clause names the variable.
    pub fn value(&self, variable: Var) -> Option<Int> {
        self.exact_value(variable).map(|value| value.to_int())
    }

    pub fn exact_value(&self, variable: Var) -> Option<Rational> {
        self.column_of.get(&variable).map(|column| self.simplex.value(*column))
    }

    pub fn solution(&self) -> impl Iterator<Item = (Var, Int)> {
        self.variables.iter().map(|(variable, column)| (*variable, self.simplex.value(*column).to_int()))
    }

    fn literal(&mut self, inequality: &Inequality) -> Literal {
        let term = inequality.term();
        let column = |(variable, weight): &(Var, Int)| {
            self.prefer(*variable, &Int::ZERO);
            (self.column_of[variable], Rational::from(weight))
        };
        let mut form: Terms = term.terms().iter().map(column).collect();
        form.extend(
            term.products()
                .iter()
                .map(|(monomial, weight)| (self.column_of_product(monomial), weight.into())),
        );
        self.at_least(form, -&Rational::from(term.constant()))
    }

    fn column_of_product(&mut self, monomial: &Monomial) -> usize {
        if let Some(known) = self.products.column_of.get(monomial) {
            return *known;
        }
        monomial.iter().for_each(|factor| self.prefer(*factor, &Int::ZERO));
        let column = self.simplex.add_variable(self.true_value(monomial).floor());
        self.products.column_of.insert(monomial.clone(), column);
        self.monomials.push(monomial.clone());
        self.has_product.push(true);
        column
    }

    /// The form's weights must be whole, and have no common divisor.
    fn at_least(&mut self, mut form: Terms, bound: Rational) -> Literal {
        form.sort_unstable_by_key(|(column, _)| *column);
        let is_flipped = form.first().is_some_and(|(_, weight)| !weight.is_positive());
        if is_flipped {
            form.iter_mut().for_each(|(_, weight)| *weight = -&*weight);
        }
        let column = match (form.as_slice(), self.forms.get(&form)) {
            ([(variable, _)], _) => *variable,
            (_, Some(known)) => *known,
            _ => {
                let column = self.simplex.add_form(form.clone());
                self.monomials.push(Monomial::new());
                self.has_product.push(form.iter().any(|(own, _)| self.has_product[*own]));
                self.forms.insert(form, column);
                column
            }
        };
        if is_flipped {
            Literal { column, side: Side::Upper, bound: -&bound }
        } else {
            Literal { column, side: Side::Lower, bound }
        }
    }

    fn inequality(&self, literal: &Literal) -> Inequality {
        let alone = [(literal.column, Rational::ONE)];
        let form = self.simplex.columns[literal.column].form.as_deref().unwrap_or(&alone);
        let form = Polynomial::of_monomials(
            form.iter().map(|(column, weight)| (self.monomials[*column].clone(), weight.to_int())),
        );
        let above = form.plus(-literal.bound.to_int());
        Inequality::non_negative(if literal.side == Side::Lower { above } else { -&above })
    }
}
