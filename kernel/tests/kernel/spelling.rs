//! One certificate has one spelling.

use proof_manifest_kernel::text::{MAX_DIGITS, Misspelt, read, write};
use proof_manifest_kernel::{Node, Premise, Truth};

use crate::{certificate, clause, lines};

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
        Node::Farkas(vec![(Premise::ForHand(Truth::Lemma(0), 1), 1.into())]),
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
