//! Weights that make a place invariant.
//!
//! Given inequalities `t >= 0` that together describe harm, find weights `w >= 0` such that the sum of each
//! `w·t` is negative at the start, and no column of the effect matrix makes it grow. Then it stays negative, and
//! the harm never comes. With the harm `retention > 120_000` and `budget >= 0`, and a column that moves 1 to
//! `retention` for each 10 that leave `budget`, the weights are 10 and 1.

use proof_manifest_kernel::{Clause, Inequality, Int, Monomial, Polynomial, Var};

use crate::budget::{Budget, Budgeted};
use crate::point::Point;
use crate::solver::{Answer, Rational, Solver};

/// How one flow changes the state, and the notable products of it. It has no constant, and only its direction matters.
pub type Effect = Polynomial;

/// The exact linear program for one list of inequalities, in which `Var(i)` is the weight of the `i`th. One more
/// variable says how far above its first value the sum may be put by a step that resets it.
pub struct Weighing<'a> {
    columns: &'a [Inequality],
    start: &'a [Int],
    solver: Solver,
    /// What is to be as large as may be: less than nothing by the weight of the harm.
    worth: Polynomial,
    /// For each effect so far: it must not be negative. A row enters the solver only once a solution breaks it.
    rows: Vec<Polynomial>,
    effects_seen: usize,
}

impl<'a> Weighing<'a> {
    pub fn of(columns: &'a [Inequality], start: &'a [Int]) -> Self {
        let mut solver = Solver::relaxed();
        (0..=columns.len())
            .for_each(|weight| _ = solver.add(&vec![Inequality::non_negative(Var(weight).into())]));
        let firsts = columns.iter().map(|each| each.term().evaluate(|variable| &start[variable.0]));
        let firsts: Vec<(Var, Int)> = (0..).map(Var).zip(firsts).collect();
        let margin = Inequality::non_negative(
            -&(&Polynomial::new(firsts.clone(), Int::ZERO) + &Var(columns.len()).into()),
        );
        solver.add(&vec![Inequality::non_negative(margin.term().clone().plus(-1))]);
        let worth =
            Polynomial::new(firsts.into_iter().filter(|(_, first)| *first < Int::ZERO).collect(), Int::ZERO);
        Self { columns, start, solver, worth, rows: Vec::new(), effects_seen: 0 }
    }

    /// Takes in where a resetting step leaves the state, as the effect that leads there from the start.
    pub fn allow_a_reset(&mut self, from_the_start: &Effect) {
        self.rows.push(&self.loss(from_the_start) + &Var(self.columns.len()).into());
    }

    fn loss(&self, effect: &Effect) -> Polynomial {
        let losses = self
            .columns
            .iter()
            .zip((0..).map(Var))
            .map(|(each, weight)| (weight, -gain(each.term(), effect)));
        Polynomial::new(losses.collect(), Int::ZERO)
    }

    /// The invariant that the weighted sum never grows, if there are weights for one.
    pub fn best(&mut self, effects: &[Effect], budget: &Budget) -> Budgeted<Option<Inequality>> {
        for effect in &effects[std::mem::replace(&mut self.effects_seen, effects.len())..] {
            budget.tick(20 + 8 * self.columns.len());
            let row = Inequality::non_negative(self.loss(effect)).term().clone();
            self.rows.extend(row.terms().iter().any(|(_, weight)| *weight < Int::ZERO).then(|| row.clone()));
        }
        // A short row is that of one plain step, and makes for a small program.
        self.rows.sort_by(|a, b| (a.terms().len(), a).cmp(&(b.terms().len(), b)));
        self.rows.dedup();
        let (mut left_out, Some(mut weights)) = (Vec::new(), self.farthest(&[], budget)?) else {
            return Ok(None);
        };
        // Weights on few columns hold more often for the effects that are still to come, and read better.
        let mut tried = vec![false; self.columns.len()];
        while let Some(column) =
            (0..tried.len()).rev().find(|column| !tried[*column] && !weights[*column].is_zero())
        {
            tried[column] = true;
            left_out.push(vec![Inequality::non_negative(-&Polynomial::from(Var(column)))]);
            let support = |weights: &[Int]| weights.iter().filter(|weight| !weight.is_zero()).count();
            match self.farthest(&left_out, budget)?.filter(|other| support(other) < support(&weights)) {
                Some(other) => weights = other,
                None => drop(left_out.pop()),
            }
        }
        let sum = Polynomial::weighted_sum(weights.iter().zip(self.columns.iter().map(Inequality::term)));
        let first = sum.evaluate(|variable| &self.start[variable.0]);
        Ok(Some(Inequality::non_negative((-&sum).plus(first + &weights[self.columns.len()]))))
    }

    /// The whole weights that keep the sum farthest from the harm.
    fn farthest(&mut self, assumed: &[Clause], budget: &Budget) -> Budgeted<Option<Vec<Int>>> {
        while matches!(self.solver.solve(assumed, budget)?, Answer::Solved) {
            self.solver.climb(&self.worth, budget)?;
            let exact: Vec<Rational> =
                (0..=self.columns.len()).filter_map(|weight| self.solver.exact_value(Var(weight))).collect();
            let scale = Rational::common_denominator(&exact);
            let weights: Vec<Int> = exact.iter().map(|weight| (weight * &scale).to_int()).collect();
            let is_broken = |row: &&Polynomial| {
                budget.tick(2 * row.terms().len());
                row.evaluate(|at| &weights[at.0]) < Int::ZERO
            };
            let Some(broken) = self.rows.iter().find(is_broken) else { return Ok(Some(weights)) };
            self.solver.add(&vec![Inequality::non_negative(broken.clone())]);
        }
        Ok(None)
    }
}

pub fn gain(term: &Polynomial, effect: &Effect) -> Int {
    let terms =
        term.terms().iter().filter_map(|(variable, weight)| Some(weight * effect.coefficient(*variable)?));
    let products = term.products().iter().filter_map(|(monomial, weight)| {
        Some(weight * &effect.products().iter().find(|(own, _)| own == monomial)?.1)
    });
    terms.chain(products).sum()
}

/// How the state and these products of it differ from one point to another.
pub fn effect_between(before: &Point, after: &Point, products: &[Monomial]) -> Effect {
    Inequality::non_negative(difference(before, after, products)).term().clone()
}

/// The same, in its true size.
pub fn difference(before: &Point, after: &Point, products: &[Monomial]) -> Effect {
    let changes =
        after.0.iter().zip(&before.0).zip((0..).map(Var)).filter(|((after, before), _)| after != before);
    let effect = Polynomial::new(
        changes.map(|((after, before), variable)| (variable, after - before)).collect(),
        Int::ZERO,
    );
    let value = |point: &Point, monomial: &Monomial| {
        monomial.iter().map(|factor| &point.0[factor.0]).product::<Int>()
    };
    let products =
        products.iter().map(|monomial| (monomial.clone(), value(after, monomial) - value(before, monomial)));
    &effect + &Polynomial::of_monomials(products)
}

/// The products of two of the inequalities that have no other monomials than the `notable` ones.
pub fn products_among(inequalities: &[Inequality], notable: &[Monomial]) -> Vec<Inequality> {
    let is_factor = |term: &&Polynomial| {
        term.variables().all(|read| notable.iter().any(|monomial| monomial.contains(&read)))
    };
    let factors: Vec<&Polynomial> = inequalities.iter().map(Inequality::term).filter(is_factor).collect();
    let pairs = factors
        .iter()
        .enumerate()
        .flat_map(|(position, first)| factors[..position].iter().map(move |second| *first * *second));
    let is_notable =
        |product: &Polynomial| product.products().iter().all(|(monomial, _)| notable.contains(monomial));
    pairs.filter(is_notable).map(Inequality::non_negative).collect()
}
