//! Each axiom about products, on every small case.

use proof_manifest_kernel::{Axiom, Int, Model, Premise, Rule};

use crate::{clause, polynomial, premise};

#[test]
fn each_is_true_of_all_small_numbers() {
    let terms = "0 -1 2 0+1x0 0-1x1 1+2x0 -3+2x1 1+1x0-1x1 0+2x0+4x1 -1+1x0x1 3-2x0x0 1+1x1-3x0x1";
    let terms: Vec<_> = terms.split(' ').map(polynomial).collect();
    let mut axioms = Vec::new();
    for a in &terms {
        axioms.extend([Axiom::Square(a.clone()), Axiom::Multiply(vec![a.clone()])]);
        for b in &terms {
            axioms.extend([Axiom::Vanish(a.clone(), b.clone()), Axiom::Multiply(vec![a.clone(), b.clone()])]);
            axioms.extend(terms.iter().map(|c| Axiom::Multiply(vec![a.clone(), b.clone(), c.clone()])));
        }
    }
    for axiom in axioms {
        let clause = axiom.clause(&Model::default(), &Rule::default()).unwrap();
        for point in (-3..=3).flat_map(|x| (-3..=3).map(move |y| [Int::from(x), Int::from(y)])) {
            assert!(clause.iter().any(|literal| literal.holds(|of| &point[of.0])), "{axiom} at {point:?}");
        }
    }
}

#[test]
fn each_says_what_the_manual_says_in_that_order() {
    for (text, expected) in [
        ("multiply[-1+1x0,3-2x1]", "0-1x0|-2+1x1|-3+3x0+2x1-2x0x1"),
        ("vanish[0+1x0-1x1,0+1x2]", "-1+1x0-1x1|-1-1x0+1x1|0+1x0x2-1x1x2"),
        ("square[-1+2x0]", "0-1x0+1x0x0"),
    ] {
        let Premise::Axiom(axiom) = premise(text) else { panic!("{text}") };
        assert_eq!(axiom.clause(&Model::default(), &Rule::default()), Ok(clause(expected)));
    }
}
