//! From one point at which a rule does harm to a region of such points: model-based projection, after
//! Komuravelli, Gurfinkel and Chaki, "SMT-Based Model Checking for Recursive Programs" (2014).
//!
//! The projection is over fractions, so the region may be a little too large. It only ever suggests candidates.

use std::collections::BTreeSet;

use dashu_int::ops::Abs;
use proof_manifest_kernel::{Clause, Inequality, Int, Polynomial, Var};

use crate::budget::Budget;
use crate::point::Point;

/// Up to this many pairs of bounds are combined, which loses nothing. Past it, the point picks one lower bound.
const MOST_PAIRS: usize = 9;
/// A bound is put in a factor's place only if the region then has at most this many, multiplied out.
const MOST_MONOMIALS: usize = 4_000;

/// Inequalities over the kept variables, all true at the point, under which the clauses can be met.
pub fn project<'a>(
    clauses: impl Iterator<Item = &'a Clause>,
    point: &Point,
    is_kept: impl Fn(Var) -> bool,
    budget: &Budget,
) -> Vec<Inequality> {
    let mut clauses: Vec<&Clause> = clauses.collect();
    clauses.sort_by_key(|clause| clause.len());
    let mut cube: BTreeSet<Inequality> = BTreeSet::new();
    for clause in clauses {
        if !clause.iter().any(|literal| cube.contains(literal)) {
            let holding = clause.iter().filter(|literal| point.value(literal.term()) >= Int::ZERO);
            cube.extend(holding.min_by_key(|literal| literal.term().variables().count()).cloned());
        }
    }
    let mut cube = Vec::from_iter(cube);
    let others: BTreeSet<Var> = cube.iter().flat_map(|literal| literal.term().variables()).collect();
    let mut others: Vec<Var> = others.into_iter().filter(|variable| !is_kept(*variable)).collect();
    while !others.is_empty() {
        budget.tick(60 * cube.len());
        let factors: BTreeSet<Var> = cube.iter().flat_map(|literal| literal.term().factors()).collect();
        // A factor has to be replaced by one term, which loses more, so it waits.
        match others.iter().rposition(|variable| !factors.contains(variable)) {
            Some(position) => cube = eliminate(cube, others.remove(position), point),
            None => {
                cube = others.pop().map(|factor| replace(&cube, factor, point, budget)).unwrap_or_default()
            }
        }
    }
    cube
}

/// Puts in the factor's place one of its bounds at which the point stays in the region, or else its value.
fn replace(cube: &[Inequality], factor: Var, point: &Point, budget: &Budget) -> Vec<Inequality> {
    let bounds = cube.iter().map(Inequality::term).filter(|term| term.factors().all(|other| other != factor));
    let bounds = bounds.filter_map(|term| {
        let weight = term.coefficient(factor).filter(|weight| weight.abs().is_one())?;
        Some(&Polynomial::from(factor) - &term.times(weight))
    });
    let power_in = |monomial: &[Var]| monomial.iter().filter(|each| **each == factor).count() as u32;
    let size_with = |value: &Polynomial| {
        let monomials = cube.iter().flat_map(|literal| literal.term().summands());
        let sizes =
            monomials.map(|(monomial, _)| value.summands().count().saturating_pow(power_in(monomial)));
        sizes.fold(0, usize::saturating_add)
    };
    let mut values: Vec<Polynomial> = bounds.filter(|value| size_with(value) <= MOST_MONOMIALS).collect();
    values.sort_by_cached_key(|value| {
        (value.as_number().is_some(), (point.value(value) - &point.0[factor.0]).abs())
    });
    values.push(Polynomial::number(point.0[factor.0].clone()));
    let each = values.iter().map(|value| -> Vec<Inequality> {
        budget.tick(20 * size_with(value));
        cube.iter().map(|literal| literal.substitute(|read| (read == factor).then_some(value))).collect()
    });
    let keeps_the_point =
        |cube: &Vec<Inequality>| cube.iter().all(|literal| point.value(literal.term()) >= Int::ZERO);
    strongest(each.into_iter().find(keeps_the_point).unwrap_or_default())
}

fn eliminate(cube: Vec<Inequality>, variable: Var, point: &Point) -> Vec<Inequality> {
    let (mut lower, mut upper, mut rest) = (Vec::new(), Vec::new(), Vec::new());
    for literal in cube {
        match literal.term().coefficient(variable) {
            None => rest.push(literal),
            Some(weight) if *weight > Int::ZERO => lower.push((weight.clone(), literal.term().clone())),
            Some(weight) => upper.push((weight.clone(), literal.term().clone())),
        }
    }
    // The second term, with the first one's bound in the variable's place.
    let combined = |(weight, bound): &(Int, Polynomial), (other_weight, other): &(Int, Polynomial)| {
        let by = -other_weight * weight.signum();
        Inequality::non_negative(Polynomial::weighted_sum([(&weight.abs(), other), (&by, bound)]))
    };
    let equality = lower.iter().find(|(_, term)| upper.iter().any(|(_, other)| *other == -term));
    let tightest = lower
        .iter()
        .min_by(|(a, first), (b, second)| (point.value(first) * b).cmp(&(point.value(second) * a)));
    let is_large = !upper.is_empty() && lower.len() * upper.len() > MOST_PAIRS;
    match equality.or(tightest.filter(|_| is_large)) {
        Some(chosen) => rest.extend(lower.iter().chain(&upper).map(|other| combined(chosen, other))),
        None => rest.extend(lower.iter().flat_map(|low| upper.iter().map(|high| combined(low, high)))),
    }
    strongest(rest)
}

/// Of inequalities that differ only in their constants, one is enough.
fn strongest(mut cube: Vec<Inequality>) -> Vec<Inequality> {
    cube.retain(|literal| literal.term().as_number().is_none());
    cube.sort();
    cube.dedup_by(|later, earlier| later.term().monomials().eq(earlier.term().monomials()));
    cube
}

/// Drops each of the region's inequalities in turn, unless that would let in one of the points. Fails with the
/// points that are in it already.
pub fn widen<'a>(
    region: &mut Vec<Inequality>,
    points: impl Iterator<Item = &'a Point>,
    budget: &Budget,
) -> Result<(), Vec<&'a Point>> {
    // For each point, the positions of the inequalities that keep it out.
    let (mut keepers, mut inside) = (Vec::new(), Vec::new());
    for point in points {
        budget.tick(12 * region.len());
        let own: Vec<usize> =
            (0..region.len()).filter(|at| point.value(region[*at].term()) < Int::ZERO).collect();
        if own.is_empty() { inside.push(point) } else { keepers.push(own) }
    }
    if !inside.is_empty() {
        return Err(inside);
    }
    let mut positions = 0..;
    region.retain(|_| {
        let position = positions.next();
        let is_needed = keepers.iter().any(|own| own.last().copied() == position);
        if is_needed {
            keepers.retain(|own| !position.is_some_and(|position| own.contains(&position)));
        }
        is_needed
    });
    Ok(())
}
