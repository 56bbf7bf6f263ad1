//! Where a long sum is bounded, and so is each of its other variables, the bound on the last needs no search.

use dashu_int::ops::Abs;
use proof_manifest_kernel::{Clause, Int, Node, Polynomial, Premise, Truth};

use super::lemmas::{Argument, Lemmas};
use crate::budget::Budget;
use crate::point::is_wide;

/// A refutation of one inequality by one wide lemma and by bounds on single variables.
pub fn by_a_sum_and_bounds(lemmas: &Lemmas, assumed: &[Clause], budget: &Budget) -> Option<Argument> {
    let [clause] = assumed else { return None };
    let [harm] = &clause[..] else { return None };
    let (variable, weight) = harm.term().terms().first().filter(|_| harm.term().products().is_empty())?;
    let linear = |truth: &Truth| match &lemmas.clause(*truth)[..] {
        [only] if only.term().products().is_empty() => Some(only.term()),
        _ => None,
    };
    let mut sums = lemmas.reading(*variable).iter().filter(|truth| is_wide(lemmas.clause(**truth)));
    sums.find_map(|truth| {
        let other =
            linear(truth)?.coefficient(*variable).filter(|other| other.signum() != weight.signum())?;
        let mut weighted = vec![(Premise::Known(0), other.abs()), (Premise::Truth(*truth), weight.abs())];
        let rest =
            Polynomial::weighted_sum([(&weighted[0].1, harm.term()), (&weighted[1].1, linear(truth)?)]);
        let mut constant = rest.constant().clone();
        budget.tick(24 * rest.terms().len());
        for (variable, weight) in rest.terms() {
            let bounds = lemmas.reading(*variable).iter().filter_map(|truth| Some((linear(truth)?, truth)));
            let opposite = bounds
                .filter(|(bound, _)| matches!(bound.terms(), [(_, own)] if own.signum() != weight.signum()));
            let (bound, truth) = opposite.min_by_key(|(bound, _)| bound.constant())?;
            constant += bound.constant() * weight.abs();
            weighted.push((Premise::Truth(*truth), weight.abs()));
        }
        (constant < Int::ZERO).then(|| Argument::new(vec![Node::Farkas(weighted)]))
    })
}
