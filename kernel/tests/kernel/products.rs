//! `x2` has been paid for `x1` items, at a price `x0` that can rise by `x3`.

use proof_manifest_kernel::Flaw::*;
use proof_manifest_kernel::{Loop, Model, Part, Rule, Var, check};

use crate::{HIT, assert_near_misses, certificate, rejection, rule, target, terms};

fn shop() -> Model {
    Model {
        start: vec![2.into(), 0.into(), 0.into()],
        rules: vec![rule(&[], &[]), rule(&[], &[(1, "1"), (2, "0+1x0")]), rule(&["0+1x3"], &[(0, "0+1x3")])],
        targets: vec![target(0, Some(0), "-1+1x2-1x0x1")],
        ..Model::default()
    }
}

const PROOF: &str = "lemma (0+1x1)
lemma (0-1x2+1x0x1)
rule 1 0+l1
rule 2 ?multiply[0+1x1,0+1x3] 0+l0 0+r0 0+1+l1
target 0
hit 0 0+l1";

const SELLING: Part = Part::Kept { lemma: 1, rule: 1 };
const REPRICING: Part = Part::Kept { lemma: 1, rule: 2 };

#[test]
fn a_product_is_not_negative_only_where_no_factor_is() {
    let edits = [
        ("0+l0 0+r0 0+1+l1", "0+1+l1", REPRICING, VariablesDoNotCancel),
        (" 0+1+l1", "", REPRICING, MissingBranch),
        (
            "?multiply[0+1x1,0+1x3] 0+l0 0+r0 0+1+l1",
            "0+l1+multiply[0+1x1,0+1x3]",
            REPRICING,
            NotOneInequality,
        ),
        ("[0+1x1,0+1x3]", "[0+1x3,0+1x1]", REPRICING, VariablesDoNotCancel),
        ("[0+1x1,0+1x3]", "[-1+1x1,0+1x3]", REPRICING, SumIsNotNegative),
        ("[0+1x1,0+1x3]", "[1+1x1,0+1x3]", REPRICING, VariablesDoNotCancel),
        ("lemma (0-1x2+1x0x1)", "lemma (-1-1x2+1x0x1)", Part::Lemma(1), FalseAtTheStart),
        ("lemma (0-1x2+1x0x1)", "lemma (0-1x2+1x0x3)", Part::Lemma(1), VariableOutOfScope),
        ("hit 0 0+l1", "hit 0 0+l0", HIT, VariablesDoNotCancel),
    ];
    assert_near_misses(&shop(), PROOF, &edits);
}

#[test]
fn a_lemma_owes_a_refutation_to_each_rule_that_writes_a_factor() {
    let edits = [
        ("rule 1 0+l1\n", "", SELLING, MissingRefutation),
        ("rule 2 ?multiply[0+1x1,0+1x3] 0+l0 0+r0 0+1+l1\n", "", REPRICING, MissingRefutation),
        ("rule 1 0+l1", "rule 0 0+l1\nrule 1 0+l1", Part::Lemma(1), ExtraRefutation),
    ];
    assert_near_misses(&shop(), PROOF, &edits);
}

#[test]
fn a_constant_that_is_added_to_a_factor_can_lower_the_product() {
    // `x1` is -1, so each rule that adds 1 to `x0` makes these false.
    for lemma in ["0+1x0x1", "0+1x0+2x0x1", "0-1x0x0", "-1|0+1x0x1"] {
        let adding = rule(&[], &[(0, "1")]);
        let mut model = Model { start: vec![0.into(), (-1).into()], rules: vec![adding], ..Model::default() };
        let owed = (Part::Kept { lemma: 0, rule: 0 }, MissingRefutation);
        assert_eq!(rejection(&model, &format!("lemma ({lemma})")), owed);

        (model.start, model.loops) =
            (Vec::new(), vec![Loop { frame: vec![Var(0), Var(1)], ..Loop::default() }]);
        model.rules[0] = Rule { from: Some(0), to: Some(0), ..model.rules[0].clone() };
        assert_eq!(rejection(&model, &format!("loop 0 ({lemma})")), owed);
    }
}

#[test]
fn a_product_is_multiplied_out_after_all_the_changes() {
    // Were the product a variable that no rule writes, or changed a factor at a time, the lemma would keep itself.
    for changes in [&[(0, "-1")][..], &[(0, "-1"), (1, "1"), (2, "0+1x0-1x1")]] {
        let mut model = shop();
        model.rules[1].changes = terms(changes);
        let proof = "lemma (0-1x2+1x0x1)\nrule 1 0+l0";
        let flaw = if changes.len() == 1 { VariablesDoNotCancel } else { SumIsNotNegative };
        assert_eq!(rejection(&model, proof), (Part::Kept { lemma: 0, rule: 1 }, flaw));
    }
}

fn without_state(clauses: &[&str], hit: &str) -> Model {
    Model { rules: vec![rule(clauses, &[])], targets: vec![target(0, None, hit)], ..Model::default() }
}

#[test]
fn a_product_vanishes_only_with_a_factor_that_is_zero() {
    let edits = [
        ("vanish[0+1x0,", "vanish[1+1x0,", HIT, SumIsNotNegative),
        ("0-1x1]", "0+1x1]", HIT, VariablesDoNotCancel),
        (" 0+r1", "", HIT, VariablesDoNotCancel),
        (" 0+1", "", HIT, MissingBranch),
    ];
    let proof = "target 0\nhit 0 ?vanish[0+1x0,0-1x1] 0+r0 0+r1 0+1";
    assert_near_misses(&without_state(&["0-1x0", "0+1x0"], "-1+1x0x1"), proof, &edits);
}

#[test]
fn only_a_square_is_never_negative() {
    let proof = "target 0\nhit 0 0+square[0+1x0-1x1]";
    assert!(check(&without_state(&[], "-1-1x0x0+2x0x1-1x1x1"), &certificate(proof)).is_ok());
    assert_eq!(rejection(&without_state(&[], "0-1x0x0+2x0x1-1x1x1"), proof), (HIT, SumIsNotNegative));
    assert_eq!(rejection(&without_state(&[], "-1-1x0x0+3x0x1-1x1x1"), proof), (HIT, VariablesDoNotCancel));
}
