//! Terms and inequalities, against machine arithmetic on every small case.

use proof_manifest_kernel::{Inequality, Int, Polynomial, Var};

use crate::{inequality, rule};

/// Calls `each` with `a·x + b·y + c`, a point, and the term's value there.
fn for_small_terms(each: impl Fn(Polynomial, &[Int; 2], i64)) {
    let pairs = |most: i64| (-most..=most).flat_map(move |a| (-most..=most).map(move |b| (a, b)));
    for ((a, b), c) in pairs(4).flat_map(|pair| (-7..=7).map(move |c| (pair, c))) {
        for (x, y) in pairs(3) {
            let term = Polynomial::new(vec![(Var(1), b.into()), (Var(0), a.into())], c.into());
            each(term, &[x.into(), y.into()], a * x + b * y + c);
        }
    }
}

#[test]
fn lowest_terms_and_negation_keep_the_integer_solutions() {
    for_small_terms(|term, point, value| {
        assert_eq!(term.evaluate(|variable| &point[variable.0]), value.into());
        let lowest = Inequality::non_negative(term);
        assert_eq!(lowest.holds(|variable| &point[variable.0]), value >= 0);
        assert_eq!(lowest.negated().holds(|variable| &point[variable.0]), value < 0);
    });
}

#[test]
fn a_rule_makes_its_changes_at_once() {
    let swap = rule(&[], &[(0, "0-1x0+1x1"), (1, "0+1x0-1x1")]);
    for_small_terms(|term, [x, y], value| {
        let before = swap.after(&Inequality::non_negative(term));
        assert_eq!(before.holds(|variable| [y, x][variable.0]), value >= 0);
    });
}

#[test]
fn a_substitution_does_not_look_into_its_own_result() {
    let swapped = [Polynomial::from(Var(1)), Polynomial::from(Var(0))];
    assert_eq!(
        inequality("5+2x0-3x1").substitute(|variable| swapped.get(variable.0)),
        inequality("5-3x0+2x1")
    );
}

#[test]
fn equal_terms_look_equal() {
    let parts =
        [(2, 1), (0, 4), (2, -1), (0, 1), (1, 0)].map(|(variable, weight)| (Var(variable), weight.into()));
    assert_eq!(Polynomial::new(parts.into(), Int::ZERO), Polynomial::from(Var(0)).times(&5.into()));
}

#[test]
fn no_number_overflows() {
    let huge = Int::from(10).pow(60);
    let term = Polynomial::from(Var(0)).times(&huge).plus(-&huge - 1);
    assert_eq!(Inequality::non_negative(term), inequality("-2+1x0"));
}
