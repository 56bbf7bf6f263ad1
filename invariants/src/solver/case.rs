//! The case that a solution is in: one inequality from each clause, with its equalities solved.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::ops::Abs;
use proof_manifest_kernel::{Axiom, Inequality, Int, Monomial, Polynomial, Var};
use proof_manifest_model::Interval;

use super::rational::Rational;
use super::state::Solver;
use crate::budget::Budget;
use crate::ranges::{ends, product};

/// A variable is replaced only by a term of at most this many others.
const MOST_REPLACING: usize = 3;
/// So many facts with products are combined with each other.
const MOST_COMBINED: usize = 12;

pub struct Fact {
    /// It is zero or more.
    pub term: Polynomial,
    /// The fact that it comes from, before any variable was replaced.
    pub source: Polynomial,
    /// Whether some product seems to have been multiplied out from it.
    pub is_a_factor: bool,
}

pub struct Case<'s> {
    solver: &'s Solver,
    budget: &'s Budget,
    terms: BTreeSet<Polynomial>,
    /// What the equalities make of some variables.
    solved: BTreeMap<Var, Polynomial>,
    /// The equalities that are too wide for that.
    wide: Vec<Polynomial>,
}

pub fn monomial_term(monomial: &[Var]) -> Polynomial {
    Polynomial::of_monomials([(monomial.to_vec(), Int::ONE)])
}

pub fn without(monomial: &[Var], position: usize) -> Monomial {
    [&monomial[..position], &monomial[position + 1..]].concat()
}

pub fn lowest(term: Polynomial) -> Polynomial {
    Inequality::non_negative(term).term().clone()
}

impl<'s> Case<'s> {
    /// Of the solver's first so many clauses.
    pub fn of(solver: &'s Solver, inputs: usize, budget: &'s Budget) -> Self {
        let mut terms = BTreeSet::new();
        for clause in
            (0..inputs).filter(|clause| solver.is_in_force(*clause)).map(|clause| &solver.clauses[clause])
        {
            let literal = clause
                .iter()
                .find(|each| solver.is_true(each))
                .or_else(|| clause.iter().find(|each| solver.holds(each)));
            terms.extend(literal.map(|literal| solver.inequality(literal).term().clone()));
        }
        // Splits on the way here narrow the factors.
        for factor in solver.factors_in_focus() {
            let bounds = &solver.simplex.columns[solver.column_of[&factor]].bounds;
            let [low, high] = bounds.each_ref().map(|end| end.as_ref().map(Rational::to_int));
            terms.extend(ends(&factor.into(), &Interval { low, high }));
        }
        budget.tick(100 * terms.len());
        Self { solver, budget, terms, solved: BTreeMap::new(), wide: Vec::new() }
    }

    /// Later variables are mostly defined by earlier ones, so they are the ones to be replaced.
    pub fn solve_equalities(&mut self) {
        let is_half = |term: &&Polynomial| {
            term.products().is_empty()
                && term.terms().first().is_some_and(|(_, weight)| *weight > Int::ZERO)
                && self.terms.contains(&-*term)
        };
        let mut equalities: Vec<Polynomial> = self.terms.iter().filter(is_half).cloned().collect();
        equalities.sort_by_key(|term| (term.terms().len(), term.variables().last()));
        for equality in equalities {
            let zero = lowest(self.reduced(&equality));
            match zero.terms().iter().rfind(|(_, weight)| weight.abs().is_one()) {
                Some((variable, weight)) if zero.terms().len() <= MOST_REPLACING + 1 => {
                    let value = &Polynomial::from(*variable) - &zero.times(weight);
                    for other in
                        self.solved.values_mut().filter(|other| other.coefficient(*variable).is_some())
                    {
                        *other = other.substitute(|read| (read == *variable).then_some(&value));
                    }
                    self.solved.insert(*variable, value);
                }
                Some(_) => self.wide.push(zero),
                None => {}
            }
        }
    }

    pub fn reduced(&self, term: &Polynomial) -> Polynomial {
        self.budget.tick(20 * term.summands().count());
        term.substitute(|variable| self.solved.get(&variable))
    }

    /// What makes the product equal to its reduced form.
    pub fn ties(&self, monomial: &[Var]) -> Vec<Axiom> {
        let (mut factors, mut axioms) =
            (Vec::from_iter(monomial.iter().map(|factor| Polynomial::from(*factor))), Vec::new());
        for (position, factor) in monomial.iter().enumerate() {
            let Some(value) = self.solved.get(factor) else { continue };
            let zero = &factors.remove(position) - value;
            let others = factors.iter().fold(Polynomial::number(1), |product, other| &product * other);
            axioms.extend([-&others, others].map(|others| Axiom::Vanish(zero.clone(), others)));
            factors.insert(position, value.clone());
        }
        axioms
    }

    /// Where a divisor is a long sum with a name, this puts the name in the sum's place.
    fn shortened(&self, term: &Polynomial) -> Option<Polynomial> {
        let others = self
            .wide
            .iter()
            .filter(|_| term.terms().len() > MOST_REPLACING)
            .flat_map(|zero| [term + zero, term - zero]);
        others
            .min_by_key(|other| other.monomials().count())
            .filter(|other| other.monomials().count() < term.monomials().count())
    }

    /// The case's own, and what else the values keep: the usual ends and the signs of factors.
    pub fn facts(&self) -> Vec<Fact> {
        let focus = &self.solver.products.focus;
        let fact = |source: &Polynomial| Fact {
            term: lowest(self.reduced(source)),
            source: source.clone(),
            is_a_factor: false,
        };
        let guess = |term: Polynomial, is_a_factor| Fact {
            term: lowest(self.reduced(&term)),
            source: Polynomial::default(),
            is_a_factor,
        };
        let mut facts: Vec<Fact> = self.terms.iter().map(fact).collect();
        let mut guesses =
            Vec::from_iter(facts.iter().filter_map(|fact| Some(guess(self.shortened(&fact.term)?, false))));

        let is_in_focus =
            |fact: &&Fact| fact.source.products().iter().any(|(monomial, _)| focus.contains(monomial));
        let with_products: Vec<&Polynomial> =
            facts.iter().filter(is_in_focus).map(|fact| &fact.term).collect();
        let resolvents = self.resolvents(&with_products);
        for sum in with_products
            .into_iter()
            .chain(&resolvents)
            .flat_map(sums_among_the_factors)
            .collect::<BTreeSet<_>>()
        {
            guesses.extend([-&sum, sum].map(|sum| guess(sum, true)));
        }
        let parts = focus
            .iter()
            .filter(|each| each.len() > 3)
            .flat_map(|each| (0..each.len()).map(|at| without(each, at)));
        for monomial in self.solver.factors_in_focus().into_iter().map(|factor| vec![factor]).chain(parts) {
            let ranges = monomial
                .iter()
                .map(|factor| self.solver.products.usual.get(factor.0).cloned().unwrap_or_default());
            let (term, usual) =
                (monomial_term(&monomial), ranges.reduce(|a, b| product(&a, &b)).unwrap_or_default());
            let sign =
                if self.solver.true_value(&monomial) >= Rational::ZERO { term.clone() } else { -&term };
            guesses.extend(ends(&term, &usual).chain([sign]).map(|end| guess(end, false)));
        }
        guesses.retain(|guess| {
            self.solver.value_with(&guess.term, |monomial| self.solver.true_value(monomial)) >= Rational::ZERO
        });
        facts.append(&mut guesses);
        facts.retain(|fact| fact.term.as_number().is_none_or(|number| *number < Int::ZERO));
        // Of facts that differ only in their constants, the strongest comes first.
        facts.sort_by(|a, b| {
            (&a.term, !a.source.products().is_empty()).cmp(&(&b.term, !b.source.products().is_empty()))
        });
        facts.dedup_by(|later, earlier| {
            let is_weaker = later.term.monomials().eq(earlier.term.monomials());
            earlier.is_a_factor |= is_weaker && later.is_a_factor;
            is_weaker
        });
        facts
    }

    /// What two facts say together once a variable that stands alone in both is taken out.
    fn resolvents(&self, terms: &[&Polynomial]) -> Vec<Polynomial> {
        let mut resolvents = Vec::new();
        for (position, first) in terms.iter().enumerate().take(MOST_COMBINED) {
            for second in &terms[..position] {
                let opposed = first.terms().iter().rev().find_map(|(variable, weight)| {
                    let other =
                        second.coefficient(*variable).filter(|other| other.signum() != weight.signum())?;
                    first
                        .factors()
                        .chain(second.factors())
                        .all(|factor| factor != *variable)
                        .then(|| [other.abs(), weight.abs()])
                });
                resolvents
                    .extend(opposed.map(|[a, b]| Polynomial::weighted_sum([(&a, *first), (&b, *second)])));
            }
        }
        self.budget.tick(200 * resolvents.len());
        resolvents
    }
}

/// The sums of variables that the term seems to have been multiplied out from: `a - b` in `a·c - b·c + d`.
fn sums_among_the_factors(term: &Polynomial) -> Vec<Polynomial> {
    let degree = term.products().iter().map(|(monomial, _)| monomial.len()).max().unwrap_or(0);
    let mut by_cofactor = BTreeMap::<Monomial, Vec<(Var, Int)>>::new();
    for (monomial, weight) in term.products().iter().filter(|(monomial, _)| monomial.len() == degree) {
        for (position, factor) in monomial.iter().enumerate() {
            by_cofactor.entry(without(monomial, position)).or_default().push((*factor, weight.clone()));
        }
    }
    let sums = by_cofactor.into_iter().filter(|(_, terms)| terms.len() > 1).flat_map(|(cofactor, terms)| {
        let constant = term.monomials().find(|(own, _)| *own == cofactor).map(|(_, weight)| weight.clone());
        constant.into_iter().chain([Int::ZERO]).map(move |constant| Polynomial::new(terms.clone(), constant))
    });
    sums.map(lowest).collect()
}
