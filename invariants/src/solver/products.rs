//! Solves with products by incremental linearisation (Cimatti, Griggio, Irfan, Roveri and Sebastiani, 2018).
//!
//! To the simplex each product is one more variable. Where a solution gets one wrong, two things are tried in turn.
//! *Pinning* all but one of its factors to their present values leaves a linear problem, whose solutions are real.
//! If that has none, its refutation tells which products matter, and `cuts` finds true clauses about those.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_kernel::{Clause, Inequality, Int, Monomial, Polynomial, Var};
use proof_manifest_model::Interval;
use rustc_hash::FxHashMap;

use super::proof::{Answer, Proof};
use super::rational::Rational;
use super::state::{Care, Literal, Solver};
use crate::budget::{Budget, Budgeted};

/// For each attempt: how many times it may seek cuts, and the rounds of the linear program that finds them.
const ATTEMPTS: [(usize, usize); 6] = [(0, 0), (1, 0), (2, 6), (8, 10), (24, 16), (80, 30)];
/// In the first attempt. Each later one has four times as many.
const SPLITS: usize = 4;
/// So few are all looked into, whichever were blamed.
const FEW_PRODUCTS: usize = 12;
/// Pinned factors may bring other products into play, which are then pinned too, this many times.
const MOST_PINNINGS: usize = 4;
/// What a pinned problem may cost, beside a few times what the attempt did.
const PINNED_WORK: u64 = 3_000;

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

    /// Forgets what was learned about the products of the last one.
    pub fn begin_a_question(&mut self) {
        let products = &mut self.products;
        (products.focus, products.axioms, products.known, products.attempts) = Default::default();
    }

    /// Goes on with the same question, to which clauses may have been added. After [`Care::Pins`], the values of an
    /// unsure answer mean nothing.
    pub fn solve_with(&mut self, assumed: &[Clause], care: Care, budget: &Budget) -> Budgeted<Answer<'_>> {
        loop {
            let (spent, attempt) =
                (budget.spent(), if care == Care::Full { self.products.attempts } else { 0 });
            self.products.is_hasty = care == Care::None;
            (self.products.rounds_left, self.products.depth) =
                ATTEMPTS.get(attempt).copied().unwrap_or_default();
            if let Some((inputs, conflict)) = self.run_with(assumed, true, budget)? {
                return Ok(Answer::Refuted(Proof::new(self, inputs, conflict)));
            }
            let wrong = if self.has_products() && !self.is_relaxed {
                self.wrong_products(budget)
            } else {
                BTreeSet::new()
            };
            if wrong.is_empty() && (self.is_relaxed || self.is_whole()) {
                return Ok(Answer::Solved);
            }
            if care == Care::None || attempt >= ATTEMPTS.len() {
                return Ok(Answer::Unsure);
            }
            log::trace!(
                "{} spent, attempt {attempt} has {} axioms",
                budget.spent(),
                self.products.axioms.len()
            );
            let (values, focus): (FxHashMap<Var, Int>, _) =
                (self.solution().collect(), self.products.focus.len());
            let work = PINNED_WORK + (budget.spent() - spent) / 2;
            self.products.rounds_left = 0;
            for pins_narrow in [true, false].into_iter().take(1 + attempt) {
                match budget.at_most(work, || self.pin(assumed, &values, pins_narrow, &wrong, budget)) {
                    Ok(true) => return Ok(Answer::Solved),
                    Ok(false) => {}
                    Err(_) => self.products.focus.extend(wrong.iter().cloned()),
                }
            }
            budget.check()?;
            if attempt > 0 && (self.products.focus.len() == focus || wrong.len() <= FEW_PRODUCTS) {
                self.products.focus.extend(wrong);
            }
            self.products.attempts = self.products.attempts.max(attempt + 1);
            if care == Care::Pins {
                return Ok(Answer::Unsure);
            }
        }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.variables.iter().all(|(_, column)| self.simplex.value(*column).is_whole())
    }

    /// Whole values are not worth a long search while products are wrong.
    pub(super) fn has_split_enough(&self, budget: &Budget) -> bool {
        self.search.splits > SPLITS << (2 * self.products.attempts)
            && (self.products.is_hasty || (self.has_products() && !self.wrong_products(budget).is_empty()))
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

    /// As the simplex has it.
    pub(super) fn value_of(&self, monomial: &[Var]) -> Rational {
        self.products
            .column_of
            .get(monomial)
            .map_or_else(|| self.true_value(monomial), |column| self.simplex.value(*column))
    }

    pub(super) fn value_with(&self, term: &Polynomial, value: impl Fn(&[Var]) -> Rational) -> Rational {
        term.summands()
            .fold(Rational::ZERO, |sum, (monomial, weight)| &sum + &(&value(monomial) * &weight.into()))
    }

    pub(super) fn holds(&self, literal: &Literal) -> bool {
        !literal.side.excludes(&literal.bound, &self.simplex.value(literal.column))
    }

    /// Whether other values are a real solution of the last question.
    pub fn is_satisfied_by<'a>(&self, value: &impl Fn(Var) -> &'a Int, budget: &Budget) -> bool {
        let of_column = |column: usize| {
            Rational::from(&self.monomials[column].iter().map(|factor| value(*factor)).product::<Int>())
        };
        let holds = |literal: &Literal| {
            let alone = [(literal.column, Rational::ONE)];
            let form = self.simplex.columns[literal.column].form.as_deref().unwrap_or(&alone);
            budget.tick(8 * form.len());
            let sum = form
                .iter()
                .fold(Rational::ZERO, |sum, (column, weight)| &sum + &(weight * &of_column(*column)));
            !literal.side.excludes(&literal.bound, &sum)
        };
        self.in_question().all(|clause| clause.iter().any(holds))
    }

    pub(super) fn active_clauses(&self) -> impl Iterator<Item = &Vec<Literal>> {
        self.clauses
            .iter()
            .zip(&self.is_active)
            .filter(|(_, is_active)| **is_active)
            .map(|(clause, _)| clause)
    }

    /// The active clauses, and those that the last search assumed.
    fn in_question(&self) -> impl Iterator<Item = &Vec<Literal>> {
        // They are set aside only when the search ends.
        let assumed = self.clauses[self.is_active.len()..].iter().chain(&self.search.own_clauses);
        self.active_clauses().chain(assumed.take(self.search.assumed))
    }

    /// The products of each clause that is false once they are worked out from their factors.
    fn wrong_products(&self, budget: &Budget) -> BTreeSet<Monomial> {
        let (mut wrong, mut is_all_right) = (BTreeSet::new(), self.is_whole());
        for clause in self.in_question() {
            budget.tick(4 * clause.len());
            if clause.iter().any(|literal| !self.has_product[literal.column] && self.holds(literal)) {
                continue;
            }
            let Some(literal) = clause.iter().find(|literal| self.holds(literal)) else { continue };
            let term = self.inequality(literal).term().clone();
            let value = self.value_with(&term, |monomial| self.true_value(monomial));
            budget.tick(60 * term.summands().count());
            is_all_right &= value >= Rational::ZERO;
            wrong.extend(term.products().iter().map(|(monomial, _)| monomial.clone()));
        }
        // Pinning some products moves the factors of others, so all that are in play count.
        if is_all_right { BTreeSet::new() } else { wrong }
    }
}
