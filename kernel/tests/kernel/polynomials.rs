//! Random polynomials, against machine arithmetic on the lists of monomials that they were made from.

use fastrand::Rng;
use proof_manifest_kernel::{Inequality, Int, Polynomial, Rule, Var};

use crate::polynomial;

type Point = [i128; 3];

/// In no order, and with repeats.
struct Monomials(Vec<(Vec<usize>, i128)>);

impl Monomials {
    fn random(random: &mut Rng) -> Self {
        let (count, common) = (random.usize(..5), random.i128(1..=3));
        let monomial = |_| {
            let factors = (0..random.usize(..4)).map(|_| random.usize(..3)).collect();
            (factors, common * random.i128(-3..=3))
        };
        let mut all: Vec<_> = (0..count).map(monomial).collect();
        all.push((Vec::new(), random.i128(-9..=9)));
        Self(all)
    }

    fn at(&self, point: Point) -> i128 {
        let value = |(factors, weight): &(Vec<usize>, i128)| {
            weight * factors.iter().map(|factor| point[*factor]).product::<i128>()
        };
        self.0.iter().map(value).sum()
    }

    fn term(&self) -> Polynomial {
        let each = self.0.iter();
        Polynomial::of_monomials(
            each.map(|(factors, weight)| (factors.iter().copied().map(Var).collect(), (*weight).into())),
        )
    }
}

fn value(term: &Polynomial, point: Point) -> i128 {
    let point = point.map(Int::from);
    term.evaluate(|variable| &point[variable.0]).try_into().unwrap()
}

fn for_random_cases(each: impl Fn([Monomials; 3], Point)) {
    let mut random = Rng::with_seed(0);
    for _ in 0..3_000 {
        each([(); 3].map(|()| Monomials::random(&mut random)), [(); 3].map(|()| random.i128(-3..=3)));
    }
}

#[test]
fn sums_and_products_have_the_right_values() {
    for_random_cases(|[a, b, _], point| {
        let ([p, q], [x, y]) = ([a.term(), b.term()], [a.at(point), b.at(point)]);
        let found = [&p + &q, &p - &q, &p * &q, -&p, p.times(&7.into())].map(|term| value(&term, point));
        assert_eq!(found, [x + y, x - y, x * y, -x, 7 * x]);
    });
}

#[test]
fn equal_polynomials_look_equal_and_have_one_spelling() {
    for_random_cases(|terms, _| {
        let [p, q, r] = terms.map(|each| each.term());
        assert_eq!(&(&p + &q) * &r, &(&r * &q) + &(&p * &r));
        assert_eq!((&(&p * &q) - &(&q * &p)).as_number(), Some(&Int::ZERO));
        assert_eq!(polynomial(&p.to_string()), p);
    });
}

#[test]
fn lowest_terms_and_negation_keep_the_integer_solutions() {
    for_random_cases(|[a, ..], point| {
        let lowest = Inequality::non_negative(a.term());
        assert_eq!(value(lowest.term(), point) >= 0, a.at(point) >= 0);
        assert_eq!(value(lowest.negated().term(), point) >= 0, a.at(point) < 0);
    });
}

#[test]
fn a_substitution_replaces_every_factor_at_once() {
    for_random_cases(|[a, b, c], point| {
        let replacements = [b.term(), c.term()];
        let replaced = a.term().substitute(|variable| replacements.get(variable.0));
        assert_eq!(value(&replaced, point), a.at([b.at(point), c.at(point), point[2]]));
    });
}

#[test]
fn a_rule_changes_a_product_by_changing_its_factors() {
    for_random_cases(|[a, b, c], point| {
        let rule = Rule { changes: [(Var(0), b.term()), (Var(1), c.term())].into(), ..Rule::default() };
        let (before, after) = (a.at(point), a.at([point[0] + b.at(point), point[1] + c.at(point), point[2]]));
        assert_eq!(value(&rule.change_in(&a.term()), point), after - before);
        let clause = vec![Inequality::non_negative(a.term())];
        assert_eq!(value(rule.after(&clause[0]).term(), point) >= 0, after >= 0);
        assert!(after >= before || !rule.cannot_falsify(&clause));
    });
}

#[test]
fn long_coefficients_of_like_size_lose_their_common_divisor() {
    let first = Int::from(3).pow(8_000);
    let second = &first + Int::from(2).pow(6_000);
    let term =
        |times: u8| Polynomial::new(vec![(Var(0), &first * times), (Var(1), &second * times)], Int::ZERO);
    assert!(*Inequality::non_negative(term(6)).term() == term(1));
}
