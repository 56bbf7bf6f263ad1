//! The equalities that hold at every point so far, after Karr, "Affine Relationships Among Variables of a
//! Program" (1976).

use dashu_int::ops::Gcd;
use proof_manifest_kernel::{Inequality, Int, Monomial, Polynomial};

use crate::budget::Budget;
use crate::point::Point;

/// An equality with products is proposed only if it has at most so many monomials, and so many digits
/// other than zero beyond one for each.
const MOST_MONOMIALS: usize = 7;
const MOST_DIGITS: usize = 4;

#[derive(Clone, Default)]
pub struct Hull {
    /// Each term is zero, and gives its monomial in terms of those that come earlier in the order.
    equalities: Vec<(Monomial, Polynomial)>,
    has_points: bool,
}

impl Hull {
    pub fn add(&mut self, point: &Point, order: &[Monomial], budget: &Budget) {
        if !std::mem::replace(&mut self.has_points, true) {
            let fixed = |monomial: &Monomial| {
                let term = Polynomial::of_monomials([(monomial.clone(), Int::ONE)]);
                let value = point.value(&term);
                (monomial.clone(), term.plus(-value))
            };
            self.equalities = order.iter().map(fixed).collect();
            return;
        }
        let mut freed: Option<(Polynomial, Int)> = None;
        self.equalities.retain_mut(|(_, term)| {
            budget.tick(2 + 3 * term.terms().len());
            let excess = point.value(term);
            match &freed {
                _ if excess.is_zero() => {}
                Some((pivot, by)) => {
                    let common = Int::from(by.gcd(&excess));
                    let sum =
                        Polynomial::weighted_sum([(&(by / &common), &*term), (&(-excess / &common), pivot)]);
                    budget.tick(40 * sum.terms().len());
                    *term = Inequality::non_negative(sum).term().clone();
                }
                None => {
                    freed = Some((term.clone(), excess));
                    return false;
                }
            }
            true
        });
    }

    /// Both halves of each equality.
    pub fn halves(&self) -> impl Iterator<Item = Inequality> {
        let terms = self.equalities.iter().map(|(_, term)| term).filter(|term| is_plausible(term));
        terms.flat_map(|term| [term.clone(), -term]).map(Inequality::non_negative)
    }

    /// Both halves of each short equality that gives a monomial which the `wider` hull leaves free.
    pub fn halves_beyond(&self, wider: &Self) -> Vec<Inequality> {
        let is_new = |(monomial, _): &&(Monomial, Polynomial)| {
            wider.equalities.iter().all(|(given, _)| given != monomial)
        };
        let terms = self.equalities.iter().filter(is_new).map(|(_, term)| term);
        let terms = terms.filter(|term| is_short(term) && is_plausible(term));
        terms.flat_map(|term| [term.clone(), -term]).map(Inequality::non_negative).collect()
    }

    /// The half of each equality that the point breaks, with the monomial that the equality gives.
    pub fn broken_at(&self, point: &Point) -> impl Iterator<Item = (Monomial, Inequality)> {
        self.equalities.iter().filter(|(_, term)| is_plausible(term)).filter_map(|(monomial, term)| {
            let excess = point.value(term);
            (!excess.is_zero())
                .then(|| (monomial.clone(), Inequality::non_negative(term.times(&-excess.signum()))))
        })
    }
}

/// Few points satisfy many equalities by chance, and one with products is dear to refute. A real one says what some
/// amount comes to.
fn is_plausible(term: &Polynomial) -> bool {
    let has_an_amount =
        || term.terms().iter().any(|(variable, _)| term.factors().all(|factor| factor != *variable));
    term.products().is_empty() || (has_an_amount() && is_short(term))
}

fn is_short(term: &Polynomial) -> bool {
    term.monomials().count() <= MOST_MONOMIALS && digits(term) <= term.monomials().count() + MOST_DIGITS
}

fn digits(term: &Polynomial) -> usize {
    term.summands().map(|(_, weight)| weight.to_string().trim_matches(['-', '0']).len()).sum()
}
