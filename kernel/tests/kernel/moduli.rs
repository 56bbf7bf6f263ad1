//! Fees `x0` start at 5 and come in multiples of 40. `x1` grows by twice the fees, and `x2` never moves.

use proof_manifest_kernel::Flaw::*;
use proof_manifest_kernel::congruence::congruent;
use proof_manifest_kernel::{Int, Model, Part, Var, check};

use crate::{HIT, assert_near_misses, certificate, polynomial, rejection, rule, target};

/// The target is that the fees are from 6 to 44.
fn fees() -> Model {
    Model {
        start: vec![5.into(), 0.into(), 7.into()],
        rules: vec![rule(&["44-1x0"], &[]), rule(&[], &[(0, "40+80x3"), (1, "0+2x0")])],
        targets: vec![target(0, None, "-6+1x0")],
        ..Model::default()
    }
}

const PROOF: &str = "modulus 0 40\nmodulus 1 10\nmodulus 2 0\ntarget 0\nhit 0 ?congruent[-6+1x0] 0+1 0+r0";

#[test]
fn a_modulus_divides_every_change() {
    let edits = [
        ("0 40", "0 80", Part::Modulus(0), ChangeIsNoMultiple),
        ("0 40", "0 0", Part::Modulus(0), ChangeIsNoMultiple),
        ("1 10", "1 20", Part::Modulus(1), ChangeIsNoMultiple),
        // The second leans on the first.
        ("modulus 0 40\n", "", Part::Modulus(1), ChangeIsNoMultiple),
        ("modulus 2", "modulus 3", Part::Modulus(3), VariableOutOfScope),
        ("0 40", "0 20", HIT, SumIsNotNegative),
        ("modulus 0 40\nmodulus 1 10\n", "", HIT, SumIsNotNegative),
        ("[-6+1x0]", "[-7+1x0]", HIT, SumIsNotNegative),
        ("[-6+1x0]", "[-5+1x0]", HIT, SumIsNotNegative),
    ];
    assert_near_misses(&fees(), PROOF, &edits);
}

#[test]
fn a_change_may_be_anything_that_its_weights_allow() {
    for change in ["41", "40+20x3", "0+1x0", "0+1x0x3", "40+1x1"] {
        let mut model = fees();
        model.rules.push(rule(&[], &[(0, change)]));
        assert_eq!(rejection(&model, PROOF), (Part::Modulus(0), ChangeIsNoMultiple), "{change}");
    }
}

#[test]
fn a_modulus_holds_in_every_start() {
    let starting =
        |variable, first: i32| Model { other_starts: vec![[(Var(variable), first.into())].into()], ..fees() };
    assert!(check(&starting(0, -35), &certificate(PROOF)).is_ok());
    assert_eq!(rejection(&starting(0, 40), PROOF), (Part::Modulus(0), FalseAtTheStart));
    assert_eq!(rejection(&starting(2, 8), PROOF), (Part::Modulus(2), FalseAtTheStart));
}

#[test]
fn what_follows_from_moduli_is_true_wherever_they_hold() {
    let model = Model { start: vec![5.into(), (-2).into(), 7.into()], ..Model::default() };
    let moduli = certificate("modulus 0 4\nmodulus 1 6\nmodulus 2 0").moduli;
    let terms =
        "0 0+1x0 0-1x0 0+1x2 0+3x0-2x1 0+1x0+1x1+1x2 0+1x0+2x3 0+1x1+3x0x3 0+1x0x1 0+2x0+4x1x1".split(' ');
    let mut tightened = 0;
    for term in terms.flat_map(|term| (-13..=13).map(|constant| polynomial(term).plus(constant))) {
        let clause = congruent(&model, &moduli, &term);
        tightened += usize::from(clause[1] != clause[0].negated());
        for steps in 0..7 * 7 * 7 {
            let [a, b, c] = [1, 7, 49].map(|place| steps / place % 7 - 3);
            let point = [5 + 4 * a, -2 + 6 * b, 7, c].map(Int::from);
            assert!(clause.iter().any(|literal| literal.holds(|of| &point[of.0])), "{term} at {point:?}");
        }
    }
    assert!(tightened > 100, "{tightened}");
}
