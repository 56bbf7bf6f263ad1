//! Solves with products by incremental linearisation (Cimatti, Griggio, Irfan, Roveri and Sebastiani, 2018).
//!
//! To the simplex each product is one more variable. Where a solution gets one wrong, two things are tried in turn.
//! *Pinning* all but one of its factors to their present values leaves a linear problem, whose solutions are real.
//! If that has none, its refutation tells which products matter, and `cuts` finds true clauses about those.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_kernel::{Axiom, Clause, Inequality, Int, Monomial, Polynomial, Var};
use proof_manifest_model::Interval;
use rustc_hash::{FxHashMap, FxHashSet};

use super::rational::Rational;
use super::{Answer, Literal, Proof, Solver};
use crate::budget::{Budget, Budgeted};

/// The rounds of cuts in each attempt.
const ATTEMPTS: [usize; 4] = [0, 3, 16, 64];
/// Pinned factors may bring other products into play, which are then pinned too, this many times.
const MOST_PINNINGS: usize = 4;
/// What a pinned problem may cost, beside a few times what the attempt did.
const PINNED_WORK: u64 = 3_000;

/// How hard to try to get products right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Care {
    None,
    /// Enough for most questions that have a solution.
    Some,
    Full,
}

#[derive(Default)]
pub struct Products {
    pub column_of: FxHashMap<Monomial, usize>,
    /// By variable, where it is known.
    pub usual: Vec<Interval>,
    /// Those that this question has been seen to turn on, and those that its cuts brought in.
    pub focus: BTreeSet<Monomial>,
    pub axioms: Vec<Axiom>,
    pub known: FxHashSet<Axiom>,
    pub rounds_left: usize,
}

impl Solver {
    /// Tells it the likely range of each variable, from the first on.
    pub fn expect_within(&mut self, usual: impl IntoIterator<Item = Interval>) {
        self.products.usual = usual.into_iter().collect();
    }

    pub fn has_products(&self) -> bool {
        !self.products.column_of.is_empty()
    }

    /// The variables of the products that the last question turned on.
    pub fn factors_in_focus(&self) -> BTreeSet<Var> {
        self.products.focus.iter().flatten().copied().collect()
    }

    pub fn solve_with(&mut self, assumed: &[Clause], care: Care, budget: &Budget) -> Budgeted<Answer<'_>> {
        let products = &mut self.products;
        (products.focus, products.axioms, products.known) = Default::default();
        let attempts = if care == Care::Full { &ATTEMPTS[..] } else { &ATTEMPTS[..2] };
        for (attempt, rounds) in attempts.iter().enumerate() {
            let spent = budget.spent();
            self.products.rounds_left = *rounds;
            if let Some((inputs, conflict)) = self.run_with(assumed, true, budget)? {
                return Ok(Answer::Refuted(Proof::new(self, inputs, conflict)));
            }
            if !self.has_products() || self.wrong_products(budget).is_empty() {
                return Ok(Answer::Solved);
            }
            if care == Care::None {
                break;
            }
            let (is_stuck, work) =
                (self.products.rounds_left > 0, PINNED_WORK + 2 * (budget.spent() - spent));
            let (values, wrong): (FxHashMap<Var, Int>, _) =
                (self.solution().collect(), self.wrong_products(budget));
            let focus = self.products.focus.len();
            self.products.rounds_left = 0;
            for pins_narrow in [true, false].into_iter().take(1 + attempt) {
                match budget.at_most(work, || self.pin(assumed, &values, pins_narrow, &wrong, budget)) {
                    Ok(true) => return Ok(Answer::Solved),
                    Ok(false) => {}
                    Err(_) => self.products.focus.extend(wrong.iter().cloned()),
                }
            }
            budget.check()?;
            if is_stuck && focus == self.products.focus.len() {
                break;
            }
            if self.products.focus.len() == focus && attempt > 0 {
                self.products.focus.extend(wrong);
            }
        }
        if care > Care::None {
            // The last values may be those of a pinned problem that had no solution.
            self.products.rounds_left = 0;
            if let Some((inputs, conflict)) = self.run_with(assumed, true, budget)? {
                return Ok(Answer::Refuted(Proof::new(self, inputs, conflict)));
            }
        }
        Ok(Answer::Unsure)
    }

    /// Whether it found a real solution. If not, the products to blame come into focus.
    fn pin(
        &mut self,
        assumed: &[Clause],
        values: &FxHashMap<Var, Int>,
        pins_narrow: bool,
        wrong: &BTreeSet<Monomial>,
        budget: &Budget,
    ) -> Budgeted<bool> {
        let (mut clauses, mut pinned, mut reasons) =
            (assumed.to_vec(), BTreeMap::<Var, Polynomial>::new(), BTreeMap::new());
        let (mut wrong, mut values) = (wrong.clone(), values.clone());
        for _ in 0..MOST_PINNINGS {
            for monomial in wrong {
                let mut free: Vec<Var> =
                    monomial.iter().copied().filter(|factor| !pinned.contains_key(factor)).collect();
                // A later variable is more often a quotient, which has to follow the others.
                let size = |factor: &Var| {
                    let range = self
                        .products
                        .usual
                        .get(factor.0)
                        .and_then(|own| Some(own.high.as_ref()? - own.low.as_ref()?));
                    (range.is_none(), range, *factor)
                };
                free.sort_by_cached_key(size);
                if !pins_narrow {
                    free.reverse();
                }
                free.pop();
                let mut zeros = Vec::new();
                for factor in free {
                    let value = Polynomial::number(values.get(&factor).cloned().unwrap_or_default());
                    zeros.push(&Polynomial::from(factor) - &value);
                    pinned.insert(factor, value);
                }
                let product = Polynomial::of_monomials([(monomial.clone(), Int::ONE)]);
                zeros.push(&product - &product.substitute(|factor| pinned.get(&factor)));
                for half in zeros.into_iter().flat_map(|zero| [-&zero, zero]) {
                    reasons.insert(clauses.len(), monomial.clone());
                    clauses.push(vec![Inequality::non_negative(half)]);
                }
            }
            if let Some((inputs, conflict)) = self.run_with(&clauses, false, budget)? {
                let used = Proof::new(self, inputs, conflict).assumptions_used();
                self.products.focus.extend(used.iter().filter_map(|position| reasons.get(position)).cloned());
                return Ok(false);
            }
            (wrong, values) = (self.wrong_products(budget), self.solution().collect());
            if wrong.is_empty() {
                return Ok(true);
            }
        }
        self.products.focus.extend(wrong);
        Ok(false)
    }

    pub(super) fn true_value(&self, monomial: &[Var]) -> Rational {
        monomial.iter().fold(Rational::ONE, |product, factor| {
            &product * &self.exact_value(*factor).unwrap_or(Rational::ZERO)
        })
    }

    pub(super) fn holds(&self, literal: &Literal) -> bool {
        !literal.side.excludes(&literal.bound, &self.simplex.value(literal.column))
    }

    /// The products of each clause that is false once they are worked out from their factors.
    fn wrong_products(&self, budget: &Budget) -> BTreeSet<Monomial> {
        let added = self
            .clauses
            .iter()
            .zip(&self.is_active)
            .filter(|(_, is_active)| **is_active)
            .map(|(clause, _)| clause);
        let (mut wrong, mut is_all_right) = (BTreeSet::new(), true);
        for clause in added.chain(&self.search.own_clauses[..self.search.assumed]) {
            budget.tick(4 * clause.len());
            if clause.iter().any(|literal| !self.has_product[literal.column] && self.holds(literal)) {
                continue;
            }
            let Some(literal) = clause.iter().find(|literal| self.holds(literal)) else { continue };
            let term = self.inequality(literal).term().clone();
            let value = term.summands().fold(Rational::ZERO, |sum, (monomial, weight)| {
                &sum + &(&self.true_value(monomial) * &weight.into())
            });
            budget.tick(60 * term.summands().count());
            is_all_right &= value >= Rational::ZERO;
            wrong.extend(term.products().iter().map(|(monomial, _)| monomial.clone()));
        }
        // Pinning some products moves the factors of others, so all that are in play count.
        if is_all_right { BTreeSet::new() } else { wrong }
    }
}
