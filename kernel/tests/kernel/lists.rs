//! A list of `x1` amounts, each at most the limit `x0` if the flag `x4` is set. `x2` is the sample and `x3` the sum.

use proof_manifest_kernel::Flaw::*;
use proof_manifest_kernel::{List, ListPart, Model, Part, Var, check, summed};

use crate::{HIT, assert_near_misses, certificate, clause, polynomial, rejection, rule, target};

const EACH: Part = Part::Each(0);

/// `x5` is a field that has no sum. The second part has `x6` elements, which add up to `x7`.
fn list() -> List {
    let part =
        |count, sum| ListPart { count: polynomial(count), sums: [(vec![Var(2)], polynomial(sum))].into() };
    List { sample: [Var(2), Var(5)].into(), parts: vec![part("0+1x1", "0+1x3"), part("0+1x6", "0+1x7")] }
}

/// The target is that the flag is set, and the sum is more than the limit for each element.
fn batch(prefix: Option<usize>) -> Model {
    let mut step = rule(&["-1+1x4", "0-1x4|0+1x0-1x2", "0+1x5"], &[]);
    (step.lists, step.refusals) = (vec![list()], vec![(0, clause("0+1x0-1x2"))]);
    Model {
        start: vec![9.into()],
        rules: vec![step.clone(), step, rule(&[], &[])],
        targets: vec![target(0, prefix, "-1+1x3-1x0x1")],
        ..Model::default()
    }
}

const PROOF: &str = "each 0 2 0 (0-1x4|0+1x0-1x2) ?r1 0+2 0+1
lemma (0+1x0)
target 0
hit 0 ?sum[0,0] 0+r0 0+1";

#[test]
fn what_holds_of_each_element_is_proven_from_the_rule_alone() {
    let edits = [
        ("each 0 2 0", "each 0 1 0", EACH, PremiseAfterTheHit),
        ("each 0 2 0", "each 0 2 1", EACH, NoSuchList),
        ("each 0 2 0", "each 2 2 0", EACH, NoSuchList),
        ("each 0 2 0", "each 3 2 0", EACH, NoSuchList),
        ("|0+1x0-1x2)", "|-1+1x0-1x2)", EACH, SumIsNotNegative),
        ("?r1 0+2 0+1", "?r1 0+2", EACH, MissingBranch),
        // A lemma of a loop may speak of the one sample that the run holds, and a refusal comes after every hit.
        ("?r1 0+2 0+1", "0+l0", EACH, NoSuchPremise),
        ("?r1 0+2 0+1", "0+e0", EACH, PremiseAfterTheHit),
    ];
    assert_near_misses(&batch(None), PROOF, &edits);
}

#[test]
fn it_leans_only_on_the_lines_before_it() {
    let (first, _) = PROOF.split_once('\n').unwrap();
    let leaning = |on: usize| format!("each 0 2 0 (0-1x3+1x0x1) ?sum[{on},0] 0+r0 0+1");
    assert!(check(&batch(None), &certificate(&format!("{first}\n{}", leaning(0)))).is_ok());
    assert_eq!(rejection(&batch(None), &format!("{}\n{first}", leaning(1))), (EACH, NoSuchPremise));
    assert_eq!(rejection(&batch(None), &format!("{first}\n{}", leaning(1))), (Part::Each(1), NoSuchPremise));
    let earlier = leaning(0).replace("each 0 2", "each 0 1");
    assert_eq!(rejection(&batch(None), &format!("{first}\n{earlier}")), (Part::Each(1), PremiseAfterTheHit));
}

#[test]
fn a_sum_is_of_one_inequality_about_the_sample_of_this_rule() {
    let each = "(0-1x4|0+1x0-1x2) ?r1 0+2 0+1";
    let edits = [
        ("each 0 2", "each 1 2", HIT, NoSuchPremise),
        ("sum[0,0]", "sum[1,0]", HIT, NoSuchPremise),
        ("sum[0,0]", "sum[0,2]", HIT, NoSuchPremise),
        ("sum[0,0]", "sum[0,1]", HIT, VariablesDoNotCancel),
        // The condition stays.
        ("?sum[0,0] 0+r0 0+1", "0+sum[0,0]", HIT, NotOneInequality),
        // Each element may make another of the two true.
        (each, "(0+1x0-1x2|-1-1x0+1x2) 0+1", HIT, CannotBeSummed),
        (each, "(-1+1x4) 0+r0", HIT, CannotBeSummed),
        // Neither the squares nor the other field have a sum.
        (each, "(0+1x2x2) 0+square[0+1x2]", HIT, CannotBeSummed),
        ("2 0 (0-1x4|0+1x0-1x2) ?r1 0+2 0+1", "3 0 (0+1x5) 0+r2", HIT, CannotBeSummed),
    ];
    assert_near_misses(&batch(None), PROOF, &edits);
}

#[test]
fn a_fault_cannot_lean_on_what_later_holds_of_each_element() {
    assert!(check(&batch(Some(2)), &certificate(PROOF)).is_ok());
    assert_eq!(rejection(&batch(Some(1)), PROOF), (HIT, PremiseAfterTheHit));
}

#[test]
fn what_is_the_same_for_all_elements_counts_once_for_each() {
    let each = clause("3+1x0+2x2-5x0x2|0-1x4");
    assert_eq!(summed(&list(), 0, &each), Ok(clause("0-1x4|0+3x1+2x3+1x0x1-5x0x3")));
    assert_eq!(summed(&list(), 1, &each), Ok(clause("0-1x4|0+3x6+2x7+1x0x6-5x0x7")));
}
