//! True clauses about products that rule out the case which a solution is in.
//!
//! A product of facts is zero or more (Handelman, 1988). The facts of the case go into a linear program of their
//! own, which takes in such products for as long as its solutions break some. If it ends with none, the few products
//! that it needed are the cuts.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_kernel::{Axiom, Inequality, Monomial, Polynomial, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::case::{Case, Fact, lowest, monomial_term, without};
use super::proof::Answer;
use super::rational::Rational;
use super::state::{Care, Solver};
use crate::budget::{Budget, Budgeted};

/// In one round: of the products that bring in no new monomial, and again of those that do.
const MOST_AT_ONCE: usize = 8;
/// So many wrong products are looked into in one round, and so many facts for each of their factors.
const MOST_WRONG: usize = 12;
const MOST_FACTS: usize = 8;
const MOST_MONOMIALS: usize = 24;
const MOST_DEGREE: usize = 5;

/// The positions of some facts, ascending.
type Factors = Vec<usize>;

struct Cutter<'a> {
    facts: &'a [Fact],
    budget: &'a Budget,
    /// The products that the question turns on.
    own: BTreeSet<Monomial>,
    /// Those that some fact or product of facts holds. Any other has its true value.
    in_play: FxHashSet<Monomial>,
    multiplied: FxHashMap<Factors, Polynomial>,
    taken: Vec<Factors>,
}

impl Solver {
    /// With no `rounds` for the linear program, these are just some that the present values break.
    pub(super) fn cuts(&self, inputs: usize, rounds: usize, budget: &Budget) -> Budgeted<Vec<Axiom>> {
        let focus = &self.products.focus;
        let wrong: Vec<&Monomial> =
            focus.iter().filter(|monomial| self.value_of(monomial) != self.true_value(monomial)).collect();
        if wrong.is_empty() {
            return Ok(Vec::new());
        }
        let mut case = Case::of(self, inputs, budget);
        // What needs no equality serves in the other cases too.
        let facts = case.facts();
        let mut cutter = Cutter::of(&facts, focus.clone(), budget);
        let plain = cutter.broken(self, false);
        let mut axioms: Vec<Axiom> = plain.iter().map(|factors| cutter.axiom(factors)).collect();
        if rounds > 0 {
            case.solve_equalities();
            let facts = case.facts();
            let reduced =
                focus.iter().flat_map(|monomial| case.reduced(&monomial_term(monomial)).products().to_vec());
            let mut cutter = Cutter::of(&facts, reduced.map(|(monomial, _)| monomial).collect(), budget);
            if let Some((facts_used, products_used)) = cutter.refute(self, rounds)? {
                let factors = products_used.iter().flatten().chain(&facts_used);
                let monomials: BTreeSet<&Monomial> = factors
                    .flat_map(|fact| facts[*fact].source.products())
                    .map(|(monomial, _)| monomial)
                    .collect();
                axioms = monomials.into_iter().flat_map(|monomial| case.ties(monomial)).collect();
                axioms.extend(products_used.iter().map(|factors| cutter.axiom(factors)));
            }
        }
        axioms.retain(|axiom| !self.products.known.contains(axiom));
        // Whole values may be in a case that has cuts, where these are not.
        if axioms.is_empty() && self.is_whole() {
            axioms.extend(wrong.iter().take(2).flat_map(|monomial| self.tangents(monomial)));
        }
        Ok(axioms)
    }

    /// The four quarters around the present values of one factor and of the rest.
    fn tangents(&self, monomial: &[Var]) -> Vec<Axiom> {
        let around = |part: &[Var]| {
            let above = monomial_term(part).plus(-self.value_of(part).to_int());
            [-&above, above]
        };
        let (first, rest) = (around(&monomial[..1]), around(&monomial[1..]));
        let mut axioms: Vec<Axiom> = first
            .iter()
            .flat_map(|a| rest.iter().map(|b| Axiom::Multiply(vec![a.clone(), b.clone()])))
            .collect();
        axioms.extend(
            (monomial.len() == 2 && monomial[0] == monomial[1]).then(|| Axiom::Square(first[0].clone())),
        );
        axioms
    }
}

impl<'a> Cutter<'a> {
    fn of(facts: &'a [Fact], own: BTreeSet<Monomial>, budget: &'a Budget) -> Self {
        let products = facts.iter().flat_map(|fact| fact.term.products()).map(|(monomial, _)| monomial);
        let in_play = products.chain(&own).cloned().collect();
        Self { facts, budget, own, in_play, multiplied: FxHashMap::default(), taken: Vec::new() }
    }

    fn axiom(&self, factors: &Factors) -> Axiom {
        Axiom::Multiply(factors.iter().map(|fact| self.facts[*fact].term.clone()).collect())
    }

    /// If the case has no solution: the facts and the products of facts that show it.
    fn refute(&mut self, near: &Solver, rounds: usize) -> Budgeted<Option<(Vec<usize>, Vec<Factors>)>> {
        let mut program = Solver::relaxed();
        for fact in self.facts {
            self.budget.tick(40 + 30 * fact.term.summands().count());
            fact.term
                .variables()
                .for_each(|read| program.prefer(read, &near.value(read).unwrap_or_default()));
            program.add(&vec![Inequality::non_negative(fact.term.clone())]);
        }
        for _ in 0..=rounds {
            if let Answer::Refuted(proof) = program.solve_with(&[], Care::None, self.budget)? {
                let (facts, products): (Vec<usize>, Vec<usize>) =
                    proof.added_used().partition(|clause| *clause < self.facts.len());
                return Ok(Some((
                    facts,
                    products.iter().map(|clause| self.taken[clause - self.facts.len()].clone()).collect(),
                )));
            }
            let broken = self.broken(&program, true);
            if broken.is_empty() {
                break;
            }
            for factors in broken {
                let product = &self.multiplied[&factors];
                self.budget.tick(60 * product.summands().count());
                self.in_play.extend(product.products().iter().map(|(monomial, _)| monomial.clone()));
                program.add(&vec![Inequality::non_negative(product.clone())]);
                self.taken.push(factors);
            }
        }
        Ok(None)
    }

    fn value(&self, at: &Solver, term: &Polynomial) -> Rational {
        self.budget.tick(20 * term.summands().count());
        at.value_with(term, |monomial| {
            if self.in_play.contains(monomial) { at.value_of(monomial) } else { at.true_value(monomial) }
        })
    }

    /// Products of facts that look negative at these values.
    fn broken(&mut self, at: &Solver, may_add_monomials: bool) -> Vec<Factors> {
        let added = self
            .taken
            .iter()
            .flat_map(|factors| self.multiplied[factors].products())
            .map(|(monomial, _)| monomial);
        let added: BTreeSet<&Monomial> = added.filter(|monomial| !self.own.contains(*monomial)).collect();
        let wrong =
            self.own.iter().chain(added).filter(|monomial| at.value_of(monomial) != at.true_value(monomial));
        let wrong: Vec<Monomial> = wrong.take(MOST_WRONG).cloned().collect();

        let factors: BTreeSet<Var> = self.own.iter().flatten().copied().collect();
        let near: BTreeSet<Var> = wrong.iter().flatten().chain(&factors).copied().collect();
        let bearing = (0..self.facts.len())
            .filter(|fact| self.facts[*fact].term.variables().any(|read| near.contains(&read)));
        let is_tight: BTreeMap<usize, bool> =
            bearing.map(|fact| (fact, self.value(at, &self.facts[fact].term).is_zero())).collect();
        let mut order: Vec<usize> = is_tight.keys().copied().collect();
        order.sort_by_cached_key(|position| {
            let (fact, allowed) = (&self.facts[*position], 2 * usize::from(is_tight[position]));
            let foreign = fact.term.variables().filter(|read| !factors.contains(read)).count();
            (!fact.is_a_factor, foreign > allowed, fact.term.monomials().count())
        });
        let holding = |monomial: &[Var], most: usize| -> Vec<usize> {
            let holds = |fact: &&usize| {
                let own = &self.facts[**fact].term;
                own.monomials().any(|(own, _)| own == monomial)
                    && own.monomials().all(|(own, _)| own.len() <= monomial.len())
            };
            order.iter().filter(holds).take(most).copied().collect()
        };
        let mut choices = BTreeSet::new();
        for monomial in &wrong {
            let mut splits: Vec<Vec<Monomial>> =
                (0..monomial.len()).map(|at| vec![vec![monomial[at]], without(monomial, at)]).collect();
            splits.truncate(if monomial.len() == 2 { 1 } else { usize::MAX });
            splits
                .extend((monomial.len() == 3).then(|| monomial.iter().map(|factor| vec![*factor]).collect()));
            for parts in splits {
                let most = if parts.len() > 2 { MOST_FACTS * 2 / 3 } else { MOST_FACTS };
                choices.extend(parts.iter().fold(vec![Factors::new()], |chosen, part| {
                    each_with_each(&chosen, &holding(part, most))
                }));
            }
        }
        // Failing those: a fact with a wrong product, times a factor of another.
        let with_products = wrong
            .iter()
            .filter(|monomial| monomial.len() < MOST_DEGREE)
            .flat_map(|monomial| holding(monomial, MOST_FACTS));
        let with_products: Vec<Factors> =
            with_products.filter(|fact| is_tight[fact]).map(|fact| vec![fact]).collect();
        let higher = each_with_each(
            &with_products,
            &Vec::from_iter(factors.iter().flat_map(|factor| holding(&[*factor], 2))),
        );
        let broken = self.most_telling(at, choices, &is_tight, may_add_monomials);
        if broken.is_empty() && may_add_monomials {
            self.most_telling(at, higher.into_iter().collect(), &is_tight, true)
        } else {
            broken
        }
    }

    /// Those that bring in no new monomial, and those whose new monomials another cancels, come first.
    fn most_telling(
        &mut self,
        at: &Solver,
        choices: BTreeSet<Factors>,
        is_tight: &BTreeMap<usize, bool>,
        may_add_monomials: bool,
    ) -> Vec<Factors> {
        let (mut broken, mut novelties) = (Vec::new(), FxHashSet::default());
        for factors in choices {
            let terms = || factors.iter().map(|fact| &self.facts[*fact].term);
            let size: usize = terms().map(|term| term.monomials().count()).product();
            let leading =
                |term: &'a Polynomial| term.monomials().last().map_or(&[][..], |(monomial, _)| monomial);
            let mut leading: Monomial =
                factors.iter().flat_map(|fact| leading(&self.facts[*fact].term)).copied().collect();
            leading.sort_unstable();
            self.budget.tick(30);
            if size > MOST_MONOMIALS || !(may_add_monomials || self.in_play.contains(&leading)) {
                continue;
            }
            if !self.multiplied.contains_key(&factors) {
                self.budget.tick(60 + 90 * size);
                self.multiplied.insert(
                    factors.clone(),
                    terms().fold(Polynomial::number(1), |product, next| &product * next),
                );
            }
            let product = &self.multiplied[&factors];
            let new = product.products().iter().filter(|(monomial, _)| !self.in_play.contains(monomial));
            let new = lowest(Polynomial::of_monomials(new.cloned()));
            if (may_add_monomials || new.products().is_empty()) && self.value(at, product) < Rational::ZERO {
                broken.push((factors, new.clone()));
            }
            novelties.insert(new);
        }
        broken.sort_by_cached_key(|(factors, new)| {
            let slack = factors.iter().filter(|fact| !is_tight[fact]).count();
            (
                !new.products().is_empty(),
                slack + usize::from(!novelties.contains(&-new)),
                new.products().len(),
            )
        });
        let (plain, novel) = broken.split_at(broken.partition_point(|(_, new)| new.products().is_empty()));
        [plain, novel]
            .iter()
            .flat_map(|some| some.iter().take(MOST_AT_ONCE))
            .map(|(factors, _)| factors.clone())
            .collect()
    }
}

fn each_with_each(chosen: &[Factors], others: &[usize]) -> Vec<Factors> {
    let with = |some: &Factors, next: usize| {
        let position = some.partition_point(|own| *own < next);
        [&some[..position], &[next], &some[position..]].concat()
    };
    chosen.iter().flat_map(|some| others.iter().map(|next| with(some, *next))).collect()
}
