//! A loop takes amounts `x2` from a copy `x1` of the budget `x0`, and writes the copy back at its end.

use proof_manifest_kernel::Flaw::*;
use proof_manifest_kernel::{Loop, Model, Part, Rule, Var};

use crate::{assert_near_misses, rule, target};

#[test]
fn a_lemma_of_a_loop_is_owed_on_entry_and_holds_only_there() {
    let model = Model {
        start: vec![10.into()],
        loops: vec![Loop { frame: vec![Var(1)], ..Loop::default() }, Loop::default()],
        rules: vec![
            rule(&[], &[]),
            Rule { to: Some(0), ..rule(&[], &[(1, "0+1x0-1x1")]) },
            Rule { from: Some(0), to: Some(0), ..rule(&["0+1x1-1x2"], &[(1, "0-1x2")]) },
            Rule { from: Some(0), ..rule(&[], &[(0, "0-1x0+1x1")]) },
        ],
        targets: vec![target(0, Some(0), "-1-1x0")],
        ..Model::default()
    };
    let proof = "lemma (0+1x0)\nrule 3 0+l1\nloop 0 (0+1x1)\nrule 1 0+l0\nrule 2 0+r0\ntarget 0\nhit 0 0+l0";
    let kept = |rule| Part::Kept { lemma: 1, rule };
    let edits = [
        ("rule 1 0+l0\n", "", kept(1), MissingRefutation),
        ("rule 2 0+r0\n", "", kept(2), MissingRefutation),
        ("rule 1 0+l0", "rule 1 0+l1", kept(1), LemmaOfAnotherLoop),
        ("hit 0 0+l0", "hit 0 0+l1", Part::Hit { target: 0, hit: 0 }, LemmaOfAnotherLoop),
        ("loop 0", "loop 1", Part::Kept { lemma: 0, rule: 3 }, LemmaOfAnotherLoop),
        ("loop 0", "lemma", Part::Lemma(1), VariableOutOfScope),
        ("target 0", "loop 2 (0)\ntarget 0", Part::Lemma(2), NoSuchLoop),
        ("target 0", "loop 0 (0+1x2)\ntarget 0", Part::Lemma(2), VariableOutOfScope),
        // No rule writes it, but nothing says that it held before the loop.
        ("target 0", "loop 0 (-1)\ntarget 0", Part::Kept { lemma: 2, rule: 1 }, MissingRefutation),
    ];
    assert_near_misses(&model, proof, &edits);
}
