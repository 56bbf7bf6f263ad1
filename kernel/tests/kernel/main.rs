//! Small models with a proof that the kernel accepts, and near-misses that it refuses, each for its reason.

#![cfg(test)]

mod arithmetic;
mod axioms;
mod calendar;
mod ids;
mod induction;
mod limits;
mod lists;
mod loops;
mod moduli;
mod polynomials;
mod products;
mod spelling;

use std::collections::BTreeMap;

use proof_manifest_kernel::text::read;
use proof_manifest_kernel::{
    Certificate, Clause, Flaw, Hit, Inequality, Model, Node, Part, Polynomial, Premise, Rule, Target,
    Unproven, Var, check,
};

const HIT: Part = Part::Hit { target: 0, hit: 0 };

fn lines(text: &str) -> Vec<String> {
    text.lines().map(|line| line.trim().to_owned()).collect()
}

fn certificate(text: &str) -> Certificate {
    read(&lines(text)).unwrap_or_else(|misspelt| panic!("{misspelt}:\n{text}"))
}

fn clause(text: &str) -> Clause {
    certificate(&format!("lemma ({text})")).lemmas.remove(0).clause
}

fn inequality(text: &str) -> Inequality {
    clause(text).remove(0)
}

/// Not brought to lowest terms, as an inequality is.
fn polynomial(text: &str) -> Polynomial {
    match premise(&format!("congruent[{text}]")) {
        Premise::Congruent(term) => *term,
        other => panic!("{other:?}"),
    }
}

fn premise(text: &str) -> Premise {
    match certificate(&format!("lemma ()\nrule 0 ?{text}")).lemmas[0].kept[&0].clone().remove(0) {
        Node::Cases(premise) => premise,
        other => panic!("{other:?}"),
    }
}

fn terms(each: &[(usize, &str)]) -> BTreeMap<Var, Polynomial> {
    each.iter().map(|(variable, term)| (Var(*variable), polynomial(term))).collect()
}

fn rule(clauses: &[&str], changes: &[(usize, &str)]) -> Rule {
    Rule {
        clauses: clauses.iter().map(|text| clause(text)).collect(),
        changes: terms(changes),
        ..Rule::default()
    }
}

fn target(rule: usize, prefix: Option<usize>, condition: &str) -> Target {
    Target { hits: vec![Hit { rule, prefix, condition: vec![clause(condition)] }] }
}

fn rejection(model: &Model, text: &str) -> (Part, Flaw) {
    let Unproven { part, flaw } = check(model, &certificate(text)).expect_err(text);
    (part, flaw)
}

/// The proof passes, and fails with each one of the edits.
fn assert_near_misses(model: &Model, proof: &str, edits: &[(&str, &str, Part, Flaw)]) {
    assert!(check(model, &certificate(proof)).unwrap().support(0).is_some());
    for (old, new, part, flaw) in edits {
        assert_eq!(proof.matches(old).count(), 1, "{old}");
        assert_eq!(rejection(model, &proof.replace(old, new)), (*part, *flaw), "`{old}` to `{new}`");
    }
}
