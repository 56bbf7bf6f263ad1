//! True clauses about products that the present values break.
//!
//! The *facts* are inequalities that hold at those values, one from each clause. A product of facts is zero or more
//! (Handelman, 1988), and so is a multiple of an equality. Only a wrong product of variables can make one look
//! negative, so the factors are sought among the facts that hold its variables.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_kernel::{Axiom, Inequality, Int, Monomial, Polynomial, Var};
use proof_manifest_model::Interval;
use rustc_hash::FxHashSet;

use super::Solver;
use super::rational::Rational;
use crate::budget::Budget;
use crate::ranges::{ends, product};

const MOST_AT_ONCE: usize = 10;
/// So many wrong products are looked into in one round, and so many facts for each of their factors.
const MOST_WRONG: usize = 16;
const MOST_FACTS: usize = 9;
/// A variable is replaced only by a term of at most this many others.
const MOST_REPLACING: usize = 3;
const MOST_DEGREE: usize = 5;

struct Fact {
    term: Polynomial,
    is_tight: bool,
}

struct Cutter<'s> {
    solver: &'s Solver,
    budget: &'s Budget,
    /// The products that some clause in force holds. Any other has its true value.
    in_play: FxHashSet<Monomial>,
    /// What the equalities among the facts make of some variables.
    solved: BTreeMap<Var, Polynomial>,
}

impl Solver {
    pub(super) fn cuts(&self, inputs: usize, budget: &Budget) -> Vec<Axiom> {
        let mut terms = BTreeSet::new();
        for clause in
            (0..inputs).filter(|clause| self.is_in_force(*clause)).map(|clause| &self.clauses[clause])
        {
            let literal = clause
                .iter()
                .find(|each| self.is_true(each))
                .or_else(|| clause.iter().find(|each| self.holds(each)));
            terms.extend(literal.map(|literal| self.inequality(literal).term().clone()));
        }
        // Splits on the way here narrow the factors.
        for factor in self.factors_in_focus() {
            let [low, high] = self.simplex.columns[self.column_of[&factor]]
                .bounds
                .each_ref()
                .map(|end| end.as_ref().map(Rational::to_int));
            terms.extend(ends(&factor.into(), &Interval { low, high }));
        }
        budget.tick(150 * terms.len());
        let products = terms.iter().flat_map(Polynomial::products).map(|(monomial, _)| monomial);
        let in_play = products.chain(&self.products.focus).cloned().collect();
        let mut cutter = Cutter { solver: self, budget, in_play, solved: BTreeMap::new() };
        let wrong: Vec<&Monomial> =
            self.products.focus.iter().filter(|monomial| cutter.is_wrong(monomial)).collect();
        if wrong.is_empty() {
            return Vec::new();
        }
        cutter.solve_equalities(&terms);
        let axioms = cutter.by_equalities(&wrong);
        if !axioms.is_empty() {
            return axioms;
        }
        let wrong: Vec<&Monomial> =
            wrong.into_iter().filter(|monomial| cutter.is_reduced(monomial)).take(MOST_WRONG).collect();
        let facts = cutter.facts(terms, &wrong);
        let mut axioms = cutter.by_facts(&wrong, &facts);
        if axioms.is_empty() {
            axioms = cutter.of_higher_degree(&wrong, &facts);
            axioms.extend(wrong.iter().take(2).flat_map(|monomial| cutter.tangents(monomial)));
        }
        axioms
    }
}

fn monomial_term(monomial: &[Var]) -> Polynomial {
    Polynomial::of_monomials([(monomial.to_vec(), Int::ONE)])
}

fn without(monomial: &[Var], position: usize) -> Monomial {
    [&monomial[..position], &monomial[position + 1..]].concat()
}

impl Cutter<'_> {
    fn value_of(&self, monomial: &[Var]) -> Rational {
        let column = self.solver.products.column_of.get(monomial).filter(|_| self.in_play.contains(monomial));
        column.map_or_else(|| self.solver.true_value(monomial), |column| self.solver.simplex.value(*column))
    }

    fn value(&self, term: &Polynomial) -> Rational {
        term.summands().fold(Rational::ZERO, |sum, (monomial, weight)| {
            let value = &self.value_of(monomial) * &weight.into();
            self.budget.tick(12 + value.cost());
            &sum + &value
        })
    }

    fn is_wrong(&self, monomial: &[Var]) -> bool {
        self.value_of(monomial) != self.solver.true_value(monomial)
    }

    fn is_reduced(&self, monomial: &[Var]) -> bool {
        monomial.iter().all(|factor| !self.solved.contains_key(factor))
    }

    fn reduced(&self, term: &Polynomial) -> Polynomial {
        self.budget.tick(20 * term.summands().count());
        term.substitute(|variable| self.solved.get(&variable))
    }

    /// Later variables are mostly defined by earlier ones, so they are the ones to be replaced.
    fn solve_equalities(&mut self, terms: &BTreeSet<Polynomial>) {
        let is_half = |term: &&Polynomial| {
            term.products().is_empty()
                && term.terms().first().is_some_and(|(_, weight)| *weight > Int::ZERO)
                && terms.contains(&-*term)
        };
        let mut equalities: Vec<&Polynomial> = terms.iter().filter(is_half).collect();
        equalities.sort_by_key(|term| (term.terms().len(), term.variables().last()));
        for equality in equalities {
            let zero = Inequality::non_negative(self.reduced(equality)).term().clone();
            let Some((variable, weight)) =
                zero.terms().iter().rfind(|(_, weight)| weight.is_one() || *weight == Int::NEG_ONE)
            else {
                continue;
            };
            if zero.terms().len() <= MOST_REPLACING + 1 {
                let value = &Polynomial::from(*variable) - &zero.times(weight);
                for other in self.solved.values_mut().filter(|other| other.coefficient(*variable).is_some()) {
                    *other = other.substitute(|read| (read == *variable).then_some(&value));
                }
                self.solved.insert(*variable, value);
            }
        }
    }

    /// Ties each wrong product to what it is once its factors are replaced.
    fn by_equalities(&self, wrong: &[&Monomial]) -> Vec<Axiom> {
        let mut axioms = Vec::new();
        for monomial in wrong.iter().filter(|monomial| !self.is_reduced(monomial)) {
            let mut factors: Vec<Polynomial> = monomial.iter().map(|factor| (*factor).into()).collect();
            let mut own = Vec::new();
            for (position, factor) in monomial.iter().enumerate() {
                let Some(value) = self.solved.get(factor) else { continue };
                let zero = &factors.remove(position) - value;
                let others = factors.iter().fold(Polynomial::number(1), |product, other| &product * other);
                own.extend([-&others, others].map(|others| Axiom::Vanish(zero.clone(), others)));
                factors.insert(position, value.clone());
            }
            own.retain(|axiom| !self.solver.products.known.contains(axiom));
            axioms.append(&mut own);
        }
        self.budget.tick(200 * axioms.len());
        axioms
    }

    fn usual(&self, monomial: &[Var]) -> Interval {
        let ranges = monomial
            .iter()
            .map(|factor| self.solver.products.usual.get(factor.0).cloned().unwrap_or_default());
        ranges.reduce(|a, b| product(&a, &b)).unwrap_or_default()
    }

    /// Those that bear on the wrong products, with the signs and the usual ends of their factors. The most telling
    /// come first.
    fn facts(&self, mut terms: BTreeSet<Polynomial>, wrong: &[&Monomial]) -> Vec<Fact> {
        let factors: BTreeSet<Var> = wrong.iter().copied().flatten().copied().collect();
        let replaced =
            self.solved.iter().filter(|(_, value)| value.variables().any(|read| factors.contains(&read)));
        let near: BTreeSet<Var> =
            replaced.map(|(variable, _)| *variable).chain(factors.iter().copied()).collect();
        terms.retain(|term| term.variables().any(|read| near.contains(&read)));
        let in_focus = self.solver.factors_in_focus();
        let alone =
            near.iter().filter(|variable| in_focus.contains(variable)).map(|variable| vec![*variable]);
        let parts = wrong
            .iter()
            .filter(|each| each.len() > 3)
            .flat_map(|each| (0..each.len()).map(|at| without(each, at)));
        for monomial in alone.chain(parts) {
            let (term, usual) = (monomial_term(&monomial), self.usual(&monomial));
            terms.extend(ends(&term, &usual));
            if usual.low.is_none_or(|low| low < Int::ZERO) {
                terms.insert(if self.value(&term) >= Rational::ZERO { term } else { -&term });
            }
        }
        let mut terms: Vec<Polynomial> =
            terms.iter().map(|term| Inequality::non_negative(self.reduced(term)).term().clone()).collect();
        terms.retain(|term| term.as_number().is_none() && self.value(term) >= Rational::ZERO);
        // Of facts that differ only in their constants, the strongest comes first.
        terms.sort();
        terms.dedup_by(|later, earlier| later.monomials().eq(earlier.monomials()));
        let mut facts: Vec<Fact> =
            terms.into_iter().map(|term| Fact { is_tight: self.value(&term).is_zero(), term }).collect();
        facts.sort_by_key(|fact| {
            let foreign = fact.term.variables().filter(|read| !in_focus.contains(read)).count();
            (foreign > usize::from(fact.is_tight) * 2, fact.term.monomials().count())
        });
        facts
    }

    /// The positions of the facts in which this is a monomial of the highest degree.
    fn holding(monomial: &[Var], facts: &[Fact], most: usize) -> Vec<usize> {
        let holds = |fact: &Fact| {
            fact.term.monomials().any(|(own, _)| own == monomial)
                && fact.term.monomials().all(|(own, _)| own.len() <= monomial.len())
        };
        (0..facts.len()).filter(|position| holds(&facts[*position])).take(most).collect()
    }

    fn by_facts(&self, wrong: &[&Monomial], facts: &[Fact]) -> Vec<Axiom> {
        let mut choices: BTreeSet<Vec<usize>> = BTreeSet::new();
        for monomial in wrong {
            let mut splits: Vec<Vec<Monomial>> =
                (0..monomial.len()).map(|at| vec![vec![monomial[at]], without(monomial, at)]).collect();
            splits.truncate(if monomial.len() == 2 { 1 } else { usize::MAX });
            splits
                .extend((monomial.len() == 3).then(|| monomial.iter().map(|factor| vec![*factor]).collect()));
            for parts in splits {
                let most = if parts.len() > 2 { MOST_FACTS * 2 / 3 } else { MOST_FACTS };
                let chosen = parts.iter().fold(vec![Vec::new()], |chosen: Vec<Vec<usize>>, part| {
                    let holding = Self::holding(part, facts, most);
                    chosen
                        .iter()
                        .flat_map(|some| holding.iter().map(move |next| [&some[..], &[*next]].concat()))
                        .collect()
                });
                choices.extend(chosen.into_iter().map(|mut some| {
                    some.sort_unstable();
                    some
                }));
            }
        }
        self.most_telling(choices, facts)
    }

    /// A fact with a wrong product, times a factor of another.
    fn of_higher_degree(&self, wrong: &[&Monomial], facts: &[Fact]) -> Vec<Axiom> {
        let factors = self.solver.factors_in_focus();
        let bounds = factors.iter().flat_map(|factor| Self::holding(&[*factor], facts, 2));
        let bounds: BTreeSet<usize> = bounds.collect();
        let wrong = wrong.iter().filter(|monomial| monomial.len() < MOST_DEGREE);
        let with_products = wrong
            .flat_map(|monomial| Self::holding(monomial, facts, MOST_FACTS))
            .filter(|fact| facts[*fact].is_tight);
        self.most_telling(
            with_products.flat_map(|fact| bounds.iter().map(move |bound| vec![*bound, fact])).collect(),
            facts,
        )
    }

    /// Of the products of these facts, some that look negative. Those that bring in no new monomial come first, and
    /// then those whose new monomials another cancels.
    fn most_telling(&self, choices: BTreeSet<Vec<usize>>, facts: &[Fact]) -> Vec<Axiom> {
        let (mut broken, mut novelties) = (Vec::new(), FxHashSet::default());
        for chosen in choices {
            let product = chosen[1..]
                .iter()
                .fold(facts[chosen[0]].term.clone(), |product, next| &product * &facts[*next].term);
            self.budget.tick(45 * product.summands().count());
            let new = product.products().iter().filter(|(monomial, _)| !self.in_play.contains(monomial));
            let new = Inequality::non_negative(Polynomial::of_monomials(new.cloned())).term().clone();
            if self.value(&product) < Rational::ZERO {
                broken.push((chosen, new.clone()));
            }
            novelties.insert(new);
        }
        let rank = |(chosen, new): &(Vec<usize>, Polynomial)| {
            let slack = chosen.iter().filter(|fact| !facts[**fact].is_tight).count();
            (!new.products().is_empty(), !novelties.contains(&-new), slack, new.products().len())
        };
        broken.sort_by_cached_key(rank);
        let axioms = broken.iter().map(|each| {
            let factors: Vec<Polynomial> = each.0.iter().map(|fact| facts[*fact].term.clone()).collect();
            (rank(each), Axiom::Multiply(factors))
        });
        let mut axioms = axioms.filter(|(_, axiom)| !self.solver.products.known.contains(axiom)).peekable();
        let is_cancelled = axioms.peek().is_some_and(|(rank, _)| !rank.1);
        axioms
            .filter(|(rank, _)| !is_cancelled || !rank.1)
            .map(|(_, axiom)| axiom)
            .take(MOST_AT_ONCE)
            .collect()
    }

    /// The four quarters around the present values of one factor and of the rest.
    fn tangents(&self, monomial: &[Var]) -> Vec<Axiom> {
        let around = |part: &[Var]| {
            let (term, value) = (monomial_term(part), self.value_of(part));
            let above = -(-&value).to_int();
            [term.clone().plus(-value.to_int()), (-&term).plus(above)]
        };
        let (first, rest) = (around(&monomial[..1]), around(&monomial[1..]));
        let mut axioms: Vec<Axiom> = first
            .iter()
            .flat_map(|a| rest.iter().map(|b| Axiom::Multiply(vec![a.clone(), b.clone()])))
            .collect();
        axioms.extend(
            (monomial.len() == 2 && monomial[0] == monomial[1]).then(|| Axiom::Square(first[0].clone())),
        );
        axioms.retain(|axiom| !self.solver.products.known.contains(axiom));
        axioms
    }
}
