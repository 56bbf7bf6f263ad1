//! Weights that make a place invariant.
//!
//! Given inequalities `t >= 0` that together describe harm, find weights `w >= 0` such that the sum of each
//! `w·t` is negative at the start, and no column of the effect matrix makes it grow. Then it stays negative, and
//! the harm never comes. With the harm `retention > 120_000` and `budget >= 0`, and a column that moves 1 to
//! `retention` for each 10 that leave `budget`, the weights are 10 and 1.
//!
//! Floating point proposes which inequalities to use. The weights themselves are then solved for exactly.

use good_lp::{Expression, ProblemVariables, Solution, SolverModel, microlp, variable};
use proof_manifest_kernel::{Inequality, Int, Polynomial, Var};

use crate::budget::{Budget, Budgeted};
use crate::solver::{Answer, Rational, Solver};

/// How one flow changes the state. It has no constant, and only its direction matters.
pub type Effect = Polynomial;

/// A proposed weight below this is taken for zero.
const NEGLIGIBLE: f64 = 1e-9;

/// The invariant that the weighted sum never grows, if there are such weights.
pub fn weigh(
    harm: &[Inequality],
    start: &[Int],
    effects: &[Effect],
    budget: &Budget,
) -> Budgeted<Option<Inequality>> {
    let row = |value: &dyn Fn(&Polynomial) -> Int| {
        let weights = harm.iter().enumerate().map(|(position, each)| (Var(position), -value(each.term())));
        Inequality::non_negative(Polynomial::new(weights.collect(), Int::ZERO)).term().clone()
    };
    let margin = row(&|term| term.evaluate(|variable| &start[variable.0]));
    let mut rows: Vec<Polynomial> = effects.iter().map(|effect| row(&|term| gain(term, effect))).collect();
    budget.tick(30 * harm.len() * effects.len());
    rows.retain(|row| row.terms().iter().any(|(_, weight)| *weight < Int::ZERO));
    rows.sort();
    rows.dedup();

    // The exact solver has no objective and is slow, so the few inequalities that suffice come from the proposal.
    let mut weights = None;
    for support in propose(&margin, &rows, harm, budget).into_iter().chain([vec![true; harm.len()]]) {
        if weights.is_none() {
            weights = solve_exactly(&margin, &rows, &support, budget)?;
        }
    }
    let Some(weights) = weights else { return Ok(None) };
    let sum = Polynomial::weighted_sum(weights.iter().zip(harm.iter().map(Inequality::term)));
    let first = sum.evaluate(|variable| &start[variable.0]);
    Ok(Some(Inequality::non_negative((-&sum).plus(first))))
}

pub fn gain(term: &Polynomial, effect: &Effect) -> Int {
    term.terms().iter().filter_map(|(variable, weight)| Some(weight * effect.coefficient(*variable)?)).sum()
}

/// Which inequalities get a weight in a lightest solution.
fn propose(
    margin: &Polynomial,
    rows: &[Polynomial],
    harm: &[Inequality],
    budget: &Budget,
) -> Option<Vec<bool>> {
    budget.tick(2_000 + 40 * harm.len() * rows.len());
    let mut problem = ProblemVariables::new();
    let weights = problem.add_vector(variable().min(0), harm.len());
    // Each row is scaled to at most 1, since large constants lead the solver astray.
    let scaled = |row: &Polynomial| -> Expression {
        let size = row.terms().iter().map(|(_, each)| each.to_f64().value().abs()).fold(1.0, f64::max);
        row.terms().iter().map(|(at, each)| each.to_f64().value() / size * weights[at.0]).sum()
    };
    let terms = harm.iter().zip(&weights).map(|(each, weight)| each.term().terms().len() as f64 * *weight);
    let mut model = problem.minimise(terms.sum::<Expression>()).using(microlp).with(scaled(margin).geq(1));
    rows.iter().for_each(|row| _ = model.add_constraint(scaled(row).geq(0)));
    let solution = model.solve().ok()?;
    Some(weights.iter().map(|weight| solution.value(*weight) > NEGLIGIBLE).collect())
}

/// Whole weights within the support. A row enters the solver only once a solution breaks it.
fn solve_exactly(
    margin: &Polynomial,
    rows: &[Polynomial],
    support: &[bool],
    budget: &Budget,
) -> Budgeted<Option<Vec<Int>>> {
    let mut solver = Solver::relaxed();
    for (position, is_used) in support.iter().enumerate() {
        let weight = Polynomial::from(Var(position));
        solver.add(&vec![Inequality::non_negative(weight.clone())]);
        if !is_used {
            solver.add(&vec![Inequality::non_negative(-&weight)]);
        }
    }
    solver.add(&vec![Inequality::non_negative(margin.clone().plus(-1))]);
    while matches!(solver.solve(&[], budget)?, Answer::Solved) {
        let exact: Vec<Rational> =
            (0..support.len()).filter_map(|position| solver.exact_value(Var(position))).collect();
        let scale = Rational::common_denominator(&exact);
        let weights: Vec<Int> = exact.iter().map(|weight| (weight * &scale).to_int()).collect();
        budget.tick(10 * rows.len());
        let Some(broken) = rows.iter().find(|row| row.evaluate(|at| &weights[at.0]) < Int::ZERO) else {
            return Ok(Some(weights));
        };
        solver.add(&vec![Inequality::non_negative(broken.clone())]);
    }
    Ok(None)
}
