//! The equalities that hold at every point so far, after Karr, "Affine Relationships Among Variables of a
//! Program" (1976).

use dashu_int::ops::Gcd;
use proof_manifest_kernel::{Inequality, Int, Polynomial, Var};

use crate::budget::Budget;
use crate::point::Point;

#[derive(Clone, Default)]
pub struct Hull {
    /// Each term is zero, and gives its variable in terms of those that come earlier in the order.
    equalities: Vec<(Var, Polynomial)>,
    has_points: bool,
}

impl Hull {
    pub fn add(&mut self, point: &Point, order: &[Var], budget: &Budget) {
        if !std::mem::replace(&mut self.has_points, true) {
            let fixed = |variable: &Var| (*variable, Polynomial::from(*variable).plus(-&point.0[variable.0]));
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

    /// The half of each equality that the point breaks, with the variable that the equality gives.
    pub fn broken_at(&self, point: &Point) -> impl Iterator<Item = (Var, Inequality)> {
        self.equalities.iter().filter_map(|(variable, term)| {
            let excess = point.value(term);
            (!excess.is_zero()).then(|| (*variable, Inequality::non_negative(term.times(&-excess.signum()))))
        })
    }
}
