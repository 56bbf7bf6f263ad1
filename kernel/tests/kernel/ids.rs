//! Cards with balances, and a step that receives two of them.
//!
//! | Variable | Is |
//! |---|---|
//! | `x0`, `x1` | the fixed card's balance, and the total of all balances |
//! | `x2` | an entry of another kind of id |
//! | `x3`, `x4` | the balances of those two |
//! | `x5`, `x6`, `x7` | 1 if the first is the fixed card, if the second is, and if the two are one |

use proof_manifest_kernel::Flaw::*;
use proof_manifest_kernel::{Entry, Model, Part, ReceivedId, Total, Var, check};

use crate::{HIT, assert_near_misses, certificate, inequality, rejection, rule, target, terms};

/// The two balances together are more than the total.
const OVERDRAWN: &str = "-1-1x1+1x3+1x4";

fn cards(guards: &[&str], hit: &str) -> Model {
    let mut step = rule(guards, &[]);
    step.received_ids = vec![
        ReceivedId { entries: terms(&[(0, "0+1x3")]), is_fixed: inequality("-1+1x5"), is_same: [].into() },
        ReceivedId {
            entries: terms(&[(0, "0+1x4")]),
            is_fixed: inequality("-1+1x6"),
            is_same: [(0, inequality("-1+1x7"))].into(),
        },
    ];
    let balance = Entry { kind: 0, total: Some(Total { variable: Var(1), first: 0.into() }) };
    Model {
        start: vec![0.into(); 3],
        entries: [(Var(0), balance), (Var(2), Entry { kind: 1, total: None })].into(),
        rules: vec![step],
        targets: vec![target(0, None, hit)],
        ..Model::default()
    }
}

#[test]
fn a_truth_about_the_fixed_id_holds_of_a_received_one() {
    let edits = [
        ("l0@1", "l0", HIT, VariablesDoNotCancel),
        ("l0@1", "l0@0", HIT, VariablesDoNotCancel),
        ("l0@1", "l0@2", HIT, NoSuchPremise),
        ("(0+1x0)", "(0+1x2)", HIT, EntryNotReceived),
        ("(0+1x0)", "(0+1x0+1x2)", Part::Lemma(0), TwoKindsOfId),
    ];
    assert_near_misses(&cards(&[], "-1-1x4"), "lemma (0+1x0)\ntarget 0\nhit 0 0+l0@1", &edits);
}

#[test]
fn a_truth_holds_of_a_received_id_before_the_step_and_not_after() {
    // The step takes 1 from the fixed card, which is the first that it receives.
    let mut model = cards(&["0+1x0-1x3"], "0");
    model.rules[0].changes = terms(&[(0, "-1")]);
    let proof = "lemma (0+1x0)\nrule 0 0+r0+l0@0";
    assert_eq!(rejection(&model, proof), (Part::Kept { lemma: 0, rule: 0 }, SumIsNotNegative));
}

const APART: &str = "lemma (0+1x0)\ntarget 0\nhit 0 ?l0/0.1 0+r0 0+r1 0+r2 0+1+l0";

#[test]
fn a_truth_about_every_id_holds_of_the_total_less_distinct_ids() {
    let edits = [
        ("l0/0.1", "l0/0.0", HIT, ReceivedIdsNotApart),
        ("l0/0.1", "l0/1.0", HIT, ReceivedIdsNotApart),
        ("l0/0.1", "l0/0.2", HIT, NoSuchPremise),
        ("?l0/0.1 0+r0 0+r1 0+r2", "?l0/0 0+r0", HIT, VariablesDoNotCancel),
        // A constant, shared state, an entry with no total, and a choice of two.
        ("(0+1x0)", "(1+1x0)", HIT, CannotBeSummed),
        ("(0+1x0)", "(0-1x0+1x1)", HIT, CannotBeSummed),
        ("(0+1x0)", "(0+1x2)", HIT, CannotBeSummed),
        ("(0+1x0)", "(0+1x0|0-1x0)", HIT, CannotBeSummed),
    ];
    assert_near_misses(&cards(&["0-1x5", "0-1x6", "0-1x7"], OVERDRAWN), APART, &edits);
}

#[test]
fn two_ids_that_turn_out_equal_are_not_counted_twice() {
    // One card with all of the total, shown twice, does hit the target.
    let model = cards(&["0-1x5", "0-1x6"], OVERDRAWN);
    for (refutation, flaw) in [
        ("?l0/0.1 0+r0 0+r1 0+r2 0+1+l0", NoSuchPremise),
        ("?l0/0.1 0+r0 0+r1 0+1+l0", VariablesDoNotCancel),
        ("?l0/0.1 0+r0 0+r1", MissingBranch),
        ("0+l0/0.1+l0", NotOneInequality),
    ] {
        assert_eq!(rejection(&model, &format!("lemma (0+1x0)\ntarget 0\nhit 0 {refutation}")), (HIT, flaw));
    }
}

#[test]
fn an_id_that_turns_out_to_be_the_fixed_one_is_not_counted_twice() {
    let model = cards(&[], "-1+1x0-1x1+1x3");
    assert_eq!(rejection(&model, "lemma (0+1x0)\ntarget 0\nhit 0 ?l0/0 0+1"), (HIT, VariablesDoNotCancel));
}

#[test]
fn entries_are_summed_from_their_first_values() {
    let mut model = cards(&[], "-1-1x1");
    model.start[0] = 5.into();
    model.entries.get_mut(&Var(0)).unwrap().total = Some(Total { variable: Var(1), first: 5.into() });
    let proof = |lemma| format!("lemma ({lemma})\ntarget 0\nhit 0 0+l0/+l0");
    assert!(check(&model, &certificate(&proof("-5+1x0"))).is_ok());
    assert_eq!(rejection(&model, &proof("0+1x0")), (HIT, CannotBeSummed));
}

#[test]
fn a_product_is_said_of_a_received_id_factor_by_factor() {
    let mut model = cards(&[], "-1-1x4x4");
    let edits = [
        ("l0@1", "l0", HIT, VariablesDoNotCancel),
        ("l0@1", "l0@0", HIT, VariablesDoNotCancel),
        // The entry stands only in a product.
        ("(0+1x0x0)", "(0+1x1x2)", HIT, EntryNotReceived),
        ("(0+1x0x0)", "(0+1x0x2)", Part::Lemma(0), TwoKindsOfId),
    ];
    assert_near_misses(&model, "lemma (0+1x0x0)\ntarget 0\nhit 0 0+l0@1", &edits);

    // With a sum for the entry, the product has a middle term.
    model.rules[0].received_ids[1].entries = terms(&[(0, "1+1x4")]);
    model.targets = vec![target(0, None, "-2-2x4-1x4x4")];
    assert!(check(&model, &certificate("lemma (0+1x0x0)\ntarget 0\nhit 0 0+l0@1")).is_ok());
}

#[test]
fn a_product_of_entries_cannot_be_summed_over_ids() {
    // The sum of the squares is not the square of the total, and a product may not be passed over either.
    for lemma in ["0+1x0x0", "0+1x0+1x0x0", "0+1x0+1x0x1"] {
        let proof = format!("lemma ({lemma})\ntarget 0\nhit 0 0+l0/+l0");
        assert_eq!(rejection(&cards(&[], "-1-1x1"), &proof), (HIT, CannotBeSummed));
    }
}
