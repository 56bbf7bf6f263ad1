//! Finds what holds of each element of a list, for the kernel to add up.
//!
//! The candidates are the inequalities that a rule's clauses state of the sample, and the ends of its amounts. One
//! is proven only when a solution first breaks its sum.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use proof_manifest_kernel::{
    Clause, Each, Inequality, Polynomial, Premise, Truth, Var, denial, summed, variables_of,
};
use proof_manifest_model::Translation;

use super::fact::Fact;
use crate::budget::Budget;
use crate::point::Point;
use crate::ranges::{Ranges, ends, is_non_negative};
use crate::solver::{Answer, Solver};

/// What the proof of one candidate may cost.
const MOST_WORK: u64 = 50_000;

struct Candidate {
    list: usize,
    prefix: usize,
    clause: Clause,
    /// By part of the list.
    sums: Vec<Option<Clause>>,
    /// The clause that was proven may have more ways out: that some amount outside the sample is negative.
    proof: OnceLock<Option<Each>>,
}

pub struct Sums(Vec<Candidate>);

impl Sums {
    pub fn of(translation: &Translation, number: usize, usual: &Ranges) -> Self {
        let (rule, mut candidates) = (&translation.model.rules[number], Vec::new());
        if rule.lists.is_empty() {
            return Self(candidates);
        }
        let usual = usual.in_turn(translation, translation.turn_of_rule[number]);
        let hits =
            translation.model.targets.iter().flat_map(|target| &target.hits).filter(|hit| hit.rule == number);
        let prefixes: BTreeSet<usize> = hits.filter_map(|hit| hit.prefix).collect();
        for (list, declared) in rule.lists.iter().enumerate() {
            let (mut seen, mut bounded) = (BTreeSet::new(), BTreeSet::new());
            for (position, clause) in rule.clauses.iter().enumerate() {
                let varies = |literal: &&Inequality| {
                    literal.term().variables().any(|read| declared.sample.contains(&read))
                };
                let (own, others): (Vec<&Inequality>, Vec<_>) = clause.iter().partition(varies);
                let mut clauses: Vec<Clause> = own
                    .iter()
                    .map(|literal| others.iter().chain([literal]).copied().cloned().collect())
                    .collect();
                for (monomial, _) in own.iter().flat_map(|literal| literal.term().monomials()) {
                    if bounded.insert(monomial) {
                        let term = Polynomial::of_monomials([(monomial.to_vec(), 1.into())]);
                        clauses.extend(
                            ends(&term, &usual.of(&term)).map(|end| vec![Inequality::non_negative(end)]),
                        );
                    }
                }
                let prefix = prefixes.range(position + 1..).next().copied().unwrap_or(rule.clauses.len());
                for clause in clauses.into_iter().filter(|clause| seen.insert((clause.clone(), prefix))) {
                    let sums: Vec<_> =
                        (0..declared.parts.len()).map(|part| summed(declared, part, &clause).ok()).collect();
                    if sums[0].is_some() {
                        candidates.push(Candidate { list, prefix, clause, sums, proof: OnceLock::new() });
                    }
                }
            }
        }
        Self(candidates)
    }

    pub fn likely_clauses(&self) -> impl Iterator<Item = &Clause> {
        self.0.iter().flat_map(|candidate| candidate.sums.iter().flatten())
    }

    pub fn proven(&self, number: usize) -> Option<&Each> {
        self.0.get(number)?.proof.get()?.as_ref()
    }

    pub fn broken(
        &self,
        translation: &Translation,
        rule: usize,
        prefix: Option<usize>,
        point: &Point,
        usual: &Ranges,
    ) -> Vec<Fact> {
        let mut broken = Vec::new();
        for (number, candidate) in self.0.iter().enumerate() {
            let is_broken = candidate.sums.iter().flatten().any(|sum| !point.satisfies(sum));
            if is_broken
                && prefix.is_none_or(|prefix| candidate.prefix <= prefix)
                && let Some(each) = candidate.proof.get_or_init(|| candidate.prove(translation, rule, usual))
            {
                let list = &translation.model.rules[rule].lists[each.list];
                let sum = |part| {
                    Some((Premise::Sum { each: number, part }, summed(list, part, &each.clause).ok()?))
                };
                broken.extend((0..list.parts.len()).filter_map(sum));
            }
        }
        broken
    }
}

impl Candidate {
    fn prove(&self, translation: &Translation, number: usize, usual: &Ranges) -> Option<Each> {
        let (model, budget) = (&translation.model, Budget::of(MOST_WORK));
        let (rule, usual) =
            (&model.rules[number], usual.in_turn(translation, translation.turn_of_rule[number]));
        let varies = |read: &Var| rule.lists[self.list].sample.contains(read);
        let beside: BTreeSet<Var> = rule.clauses[..self.prefix]
            .iter()
            .filter(|clause| variables_of(clause).any(|read| varies(&read)))
            .flat_map(variables_of)
            .filter(|read| !varies(read))
            .collect();
        let (mut solver, mut premises) = (Solver::default(), Vec::new());
        let own = rule.clauses[..self.prefix].iter().zip((0..).map(Premise::Rule));
        let givens = model.givens.iter().zip((0..).map(|position| Premise::Truth(Truth::Given(position))));
        for (clause, premise) in
            own.chain(givens.filter(|(given, _)| variables_of(given).all(|read| beside.contains(&read))))
        {
            solver.add(clause);
            premises.push(premise);
        }
        solver.expect_within(usual.0.iter().cloned());
        let signs = beside.into_iter().filter(|read| is_non_negative(&usual.0[read.0]));
        let mut clause = self.clause.clone();
        clause.extend(signs.map(|read| Inequality::non_negative(read.into()).negated()));
        loop {
            let Ok(Answer::Refuted(proof)) = solver.solve(&denial(&clause), &budget) else { return None };
            let (used, mut positions, before) = (proof.assumptions_used(), 0.., clause.len());
            clause
                .retain(|_| positions.next().is_some_and(|at| at < self.clause.len() || used.contains(&at)));
            if clause.len() == before {
                let refutation = proof.refutation(&|added| premises[added].clone());
                return Some(Each { rule: number, prefix: self.prefix, list: self.list, clause, refutation });
            }
        }
    }
}
