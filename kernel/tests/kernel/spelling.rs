//! One certificate has one spelling.

use proof_manifest_kernel::text::{MAX_DEGREE, MAX_DIGITS, Misspelt, read, write};
use proof_manifest_kernel::{Axiom, Node, Premise, Truth, Var};

use crate::{certificate, clause, lines, polynomial, premise};

#[test]
fn every_form_is_read_and_written_back() {
    let text =
        "lemma (3-2x0+1x5|0+1x1)\nrule 2 ?g1/0.2 (-4+1x9) 0+3*r1+e2 l0@1\nloop 1 ()\ntarget 4\nhit 0 l1/";
    let read = certificate(text);
    assert_eq!(write(&read), lines(text));
    let nodes = [
        Node::Cases(Premise::ForTheRest(Truth::Given(1), vec![0, 2])),
        Node::Split(clause("-4+1x9")),
        Node::Farkas(vec![
            (Premise::Known(0), 1.into()),
            (Premise::Rule(1), 3.into()),
            (Premise::Refusal(2), 1.into()),
        ]),
        Node::Farkas(vec![(Premise::ForReceivedId(Truth::Lemma(0), 1), 1.into())]),
    ];
    assert_eq!((&read.lemmas[0].kept[&2][..], read.lemmas[1].within), (&nodes[..], Some(1)));
}

#[test]
fn any_other_spelling_is_refused() {
    let too_long = format!("lemma ({})", "9".repeat(MAX_DIGITS + 1));
    for (text, line) in [
        ("lemma (0+2x0)", 1),
        ("lemma (0+1x1+1x0)", 1),
        ("lemma (0+0x0)", 1),
        ("lemma (00)", 1),
        ("lemma (1x0)", 1),
        ("lemma (0+1x99999999999999999999)", 1),
        (&too_long, 1),
        ("rule 0 0", 1),
        ("lemma (0)\nrule 0 1*0", 2),
        ("lemma (0)\nrule 0 0  0", 2),
        ("lemma (0)\nrule 0 é", 2),
        ("lemma (0)\nrule 0 0\nrule 0 0", 3),
        ("lemma (0)\nrule 1 0\nrule 0 0", 2),
        ("target 0\ntarget 0", 2),
        ("target 0\nlemma (0)", 1),
    ] {
        assert_eq!(read(&lines(text)), Err(Misspelt(line)), "{text}");
    }
}

#[test]
fn moduli_products_and_each_rule_are_read_and_written_back() {
    let text = "modulus 1 0\nmodulus 4 40\neach 2 5 1 (0+1x3-2x3x3+1x3x7) ?r0 0+3*square[-1+2x3]+sum[0,1]";
    let read = certificate(text);
    assert_eq!(write(&read), lines(text));
    assert_eq!(read.moduli, [(Var(1), 0.into()), (Var(4), 40.into())].into());
    let each = &read.each[0];
    assert_eq!((each.rule, each.prefix, each.list, each.refutation.len()), (2, 5, 1, 2));

    let [a, b] = ["2+4x0", "0-1x1x2"].map(polynomial);
    for (text, axiom) in [
        ("multiply[2+4x0,0-1x1x2]", Axiom::Multiply(vec![a.clone(), b.clone()])),
        ("vanish[2+4x0,0-1x1x2]", Axiom::Vanish(a.clone(), b)),
        ("square[2+4x0]", Axiom::Square(a)),
        ("month-from[x3,-7]", Axiom::MonthFrom(Var(3), (-7).into())),
        ("month-until[x3,7]", Axiom::MonthUntil(Var(3), 7.into())),
        ("months-apart[x3,x1,-2]", Axiom::MonthsApart(Var(3), Var(1), (-2).into())),
        ("month-not-early[x3]", Axiom::MonthNotEarly(Var(3))),
        ("month-not-late[x3]", Axiom::MonthNotLate(Var(3))),
    ] {
        assert_eq!(premise(text), Premise::Axiom(Box::new(axiom)));
    }
    assert_eq!(premise("sum[3,1]"), Premise::Sum { each: 3, part: 1 });
}

#[test]
fn any_other_spelling_of_those_is_refused() {
    let power = |degree| format!("lemma (0+1{})", "x0".repeat(degree));
    let factors = |count| format!("lemma (0)\nrule 0 ?multiply[{}]", vec!["1"; count].join(","));
    assert!([power(MAX_DEGREE), factors(MAX_DEGREE)].iter().all(|text| read(&lines(text)).is_ok()));
    for (text, line) in [
        (&*power(MAX_DEGREE + 1), 1),
        (&factors(MAX_DEGREE + 1), 2),
        ("lemma (0+1x1x0)", 1),
        ("lemma (0+1x0x1+1x2)", 1),
        ("lemma (0+1x1x1+1x0x1)", 1),
        ("lemma (0+1x0x1+1x0x1)", 1),
        ("lemma (0+2x0+2x0x1)", 1),
        ("lemma (0+1x0x)", 1),
        ("modulus 0 -4", 1),
        ("modulus 0 04", 1),
        ("modulus x0 4", 1),
        ("modulus 1 4\nmodulus 0 4", 1),
        ("modulus 0 4\nmodulus 0 4", 2),
        ("lemma (0)\nmodulus 0 4", 1),
        ("lemma (0)\neach 0 0 0 (0) 0", 1),
        ("each 0 - 0 (0) 0", 1),
        ("each 0 0 (0) 0", 1),
        ("each 0 0 0 (0)", 1),
    ] {
        assert_eq!(read(&lines(text)), Err(Misspelt(line)), "{text}");
    }
    let premises = "multiply[] square[] square[1,1] square[1x0] square[square[1]] vanish[1] cube[1] sum[0] sum[0,-1] \
        congruent[1,1] month-from[3,7] month-from[x3,+7] months-apart[x0,x1] square[1 square1] square[1]@0 [é]";
    for premise in premises.split(' ') {
        assert_eq!(read(&lines(&format!("lemma (0)\nrule 0 ?{premise}"))), Err(Misspelt(2)), "{premise}");
    }
}
