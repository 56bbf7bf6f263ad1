//! A budget of 10 in `x0`, of which an amount `x2` is paid to `x1` or paid back.

use proof_manifest_kernel::Flaw::*;
use proof_manifest_kernel::{Model, Part, Support, Var, check};

use crate::{HIT, assert_near_misses, certificate, clause, rejection, rule, target};

fn budget() -> Model {
    Model {
        start: vec![10.into(), 0.into()],
        rules: vec![
            rule(&[], &[]),
            rule(&["-1+1x2", "0+1x0-1x2"], &[(0, "0-1x2"), (1, "0+1x2")]),
            rule(&["-1+1x2|-5+1x2", "0+1x1-1x2"], &[(0, "0+1x2"), (1, "0-1x2")]),
        ],
        targets: vec![target(0, Some(0), "-11+1x1")],
        ..Model::default()
    }
}

/// `x0 >= 0` and `x0 + x1 <= 10`, so `x1` is never 11.
const PROOF: &str = "lemma (0+1x0)
rule 1 0+r1
rule 2 ?r0 0+1+l0 0+1+l0
lemma (10-1x0-1x1)
target 0
hit 0 0+l0+l1";

const PAYING: Part = Part::Kept { lemma: 0, rule: 1 };
const PAYING_BACK: Part = Part::Kept { lemma: 0, rule: 2 };

#[test]
fn damaged_leaves() {
    let edits = [
        ("0+r1", "0+2*r1", PAYING, VariablesDoNotCancel),
        ("0+r1", "0+r1+0*r0", PAYING, MultiplierNotPositive),
        ("0+r1", "0+r1+r0+-1*r0", PAYING, MultiplierNotPositive),
        ("0+r1", "r1", PAYING, VariablesDoNotCancel),
        ("0+r1", "0+r2", PAYING, NoSuchPremise),
        ("0+r1", "1+r1", PAYING, NoSuchPremise),
        ("0+r1", "0+g0", PAYING, NoSuchPremise),
        ("0+r1", "0+e0", PAYING, NoSuchPremise),
        ("0+l0+l1", "0+l0+l2", HIT, NoSuchPremise),
        ("?r0 0+1+l0 0+1+l0", "0+r0+l0", PAYING_BACK, NotOneInequality),
    ];
    assert_near_misses(&budget(), PROOF, &edits);
}

#[test]
fn damaged_trees() {
    let edits = [
        ("0+1+l0 0+1+l0", "0+1+l0", PAYING_BACK, MissingBranch),
        ("0+r1", "0+r1 0+r1", PAYING, ExtraBranch),
        // The second branch cannot use what the first one knew.
        ("0+1+l0 0+1+l0", "0+1+l0 1+2+l0", PAYING_BACK, NoSuchPremise),
        ("0+l0+l1", "(-11+1x1) 0+1", HIT, MissingBranch),
        ("0+l0+l1", "(-11+1x1) 0+1 0+1", HIT, VariablesDoNotCancel),
        // The empty clause closes only the branch in which it is known.
        ("0+l0+l1", "() ?0", HIT, MissingBranch),
    ];
    assert_near_misses(&budget(), PROOF, &edits);
}

#[test]
fn the_kernel_says_what_is_owed() {
    let edits = [
        ("rule 1 0+r1\n", "", PAYING, MissingRefutation),
        ("rule 1 0+r1", "rule 0 0+r1", PAYING, MissingRefutation),
        ("rule 1 0+r1", "rule 0 0+l0\nrule 1 0+r1", Part::Lemma(0), ExtraRefutation),
        ("\nhit 0 0+l0+l1", "", HIT, MissingRefutation),
        ("hit 0 0+l0+l1", "hit 0 0+l0+l1\nhit 1 0", Part::Target(0), ExtraRefutation),
        ("target 0", "target 1", Part::Target(1), NoSuchTarget),
    ];
    assert_near_misses(&budget(), PROOF, &edits);
}

#[test]
fn damaged_lemmas() {
    let edits = [
        ("(10-1x0-1x1)", "(11-1x0-1x1)", HIT, SumIsNotNegative),
        ("(10-1x0-1x1)", "(10-1x0-1x1|0)", HIT, NotOneInequality),
        ("(10-1x0-1x1)", "(9-1x0-1x1)", Part::Lemma(1), FalseAtTheStart),
        ("(10-1x0-1x1)", "()", Part::Lemma(1), FalseAtTheStart),
        ("(10-1x0-1x1)", "(10-1x0-1x2)", Part::Lemma(1), VariableOutOfScope),
        ("(10-1x0-1x1)", "(10-1x1)", Part::Kept { lemma: 1, rule: 1 }, MissingRefutation),
        ("(0+1x0)", "(-1+1x0)", PAYING, SumIsNotNegative),
    ];
    assert_near_misses(&budget(), PROOF, &edits);
}

#[test]
fn a_lemma_leans_on_itself_only_as_it_held_before() {
    let proof = "lemma (10-1x1)\nrule 1 0+l0\nrule 2 0+l0";
    assert_eq!(rejection(&budget(), proof), (PAYING, VariablesDoNotCancel));
}

#[test]
fn a_constant_change_owes_nothing_only_if_it_helps() {
    let model =
        |change| Model { start: vec![0.into()], rules: vec![rule(&[], &[(0, change)])], ..Model::default() };
    assert!(check(&model("1"), &certificate("lemma (0+1x0)")).is_ok());
    for (change, lemma) in [("-1", "lemma (0+1x0)"), ("1", "lemma (-9+1x0|0-1x0)")] {
        assert_eq!(rejection(&model(change), lemma), (Part::Kept { lemma: 0, rule: 0 }, MissingRefutation));
    }
}

#[test]
fn a_split_shows_what_holds_only_of_integers() {
    // `x0 + x1 = 1` and `x0 = x1` meet only at one half.
    let rules = vec![rule(&["-1+1x0+1x1", "1-1x0-1x1", "0+1x0-1x1", "0-1x0+1x1"], &[])];
    let model = Model { rules, targets: vec![target(0, None, "0")], ..Model::default() };
    let edits = [("(-1+1x0) 2*0+r0+r2 2*0+r1+r3", "r0+r1", HIT, SumIsNotNegative)];
    assert_near_misses(&model, "target 0\nhit 0 (-1+1x0) 2*0+r0+r2 2*0+r1+r3", &edits);
}

#[test]
fn a_fault_cannot_lean_on_a_later_guard_or_a_refusal() {
    let mut model = budget();
    model.rules[1].refusals.push((7, clause("0+1x0-1x2")));
    for proof in ["target 0\nhit 0 0+r1", "target 0\nhit 0 0+e0"] {
        model.targets = vec![target(1, None, "-1-1x0+1x2")];
        assert!(check(&model, &certificate(proof)).is_ok());
        model.targets = vec![target(1, Some(1), "-1-1x0+1x2")];
        assert_eq!(rejection(&model, proof), (HIT, PremiseAfterTheHit));
    }
}

#[test]
fn the_support_has_what_the_lemmas_lean_on_and_no_more() {
    let mut model = budget();
    model.rules[1].refusals.push((7, clause("0+1x0-1x2")));
    model.targets.extend([target(0, Some(0), "-11+1x0+1x1"), target(0, Some(0), "-1+1x1")]);
    let proof = PROOF.replace("0+r1", "0+e0") + "\ntarget 1\nhit 0 0+l1";
    let checked = check(&model, &certificate(&proof)).unwrap();
    assert_eq!(checked.support(0), Some(Support { lemmas: vec![0, 1], refusals: vec![7] }));
    assert_eq!(checked.support(1), Some(Support { lemmas: vec![1], refusals: vec![] }));
    assert_eq!(checked.support(2), None);
}

#[test]
fn lemmas_and_givens_must_hold_in_every_start() {
    let mut model = budget();
    model.other_starts = vec![[(Var(0), (-1).into())].into()];
    assert_eq!(rejection(&model, PROOF), (Part::Lemma(0), FalseAtTheStart));
    model.givens = vec![clause("0+1x0")];
    assert_eq!(rejection(&model, PROOF), (Part::Given(0), FalseAtTheStart));
}
