//! Short certificates that would take hours or gigabytes. Each is refused before that work is done.

use proof_manifest_kernel::Flaw::{self, *};
use proof_manifest_kernel::text::{MAX_DEGREE, MAX_DIGITS};
use proof_manifest_kernel::{Entry, Int, List, ListPart, Loop, Model, Part, ReceivedId, Var, check_within};

use crate::{HIT, certificate, inequality, polynomial, rejection, rule, target, terms};

const KEPT: Part = Part::Kept { lemma: 0, rule: 0 };

fn long_number() -> String {
    "9".repeat(MAX_DIGITS)
}

/// So many variables from `x100` on, added up.
fn wide_sum(count: usize) -> String {
    (100..100 + count).fold("0".into(), |sum, variable| format!("{sum}+1x{variable}"))
}

fn changing(changes: &[(usize, &str)]) -> Model {
    let (start, rules) = (vec![Int::ZERO; 2], vec![rule(&[], changes)]);
    Model { start, rules, targets: vec![target(0, None, "0")], ..Model::default() }
}

fn flaw_within(model: &Model, text: &str, terms: u64) -> Option<Flaw> {
    check_within(model, &certificate(text), terms).err().map(|rejection| rejection.flaw)
}

#[test]
fn an_axiom_is_measured_before_it_is_multiplied_out() {
    let (wide, narrow) = (wide_sum(2_000), wide_sum(3));
    let factors = vec![&*narrow; MAX_DEGREE].join(",");
    for axiom in [format!("square[{wide}]"), format!("vanish[{wide},{wide}]"), format!("multiply[{factors}]")]
    {
        assert_eq!(rejection(&changing(&[]), &format!("target 0\nhit 0 ?{axiom}")), (HIT, TooLarge));
    }
}

#[test]
fn a_lemma_is_measured_before_a_rule_changes_it() {
    let long = long_number();
    for (lemma, width) in [
        (format!("0+1{}", "x0".repeat(MAX_DEGREE)), 20),
        (format!("0+1x1+{long}x0x0"), 1_000),
        (vec![format!("0+{long}x0+1x1"); 20].join("|"), 10_000),
    ] {
        let model = changing(&[(0, &wide_sum(width))]);
        assert_eq!(rejection(&model, &format!("lemma ({lemma})\nrule 0 0")), (KEPT, TooLarge));
    }
}

#[test]
fn a_truth_is_measured_before_it_is_said_of_a_received_id() {
    let (mut model, entries) = (changing(&[]), terms(&[(0, &wide_sum(1_000))]));
    model.entries.insert(Var(0), Entry { kind: 0, total: None });
    model.rules[0].received_ids.push(ReceivedId { entries, is_fixed: inequality("0"), is_same: [].into() });
    let many = vec![format!("0+{}x0+1x1", long_number()); 40].join("|");
    for (lemma, premise) in
        [("0+1x0x0x0", "l0@0"), (&many, "l0@0"), (&many, &format!("l0/{}", ["0"; 30].join(".")))]
    {
        let proof = format!("lemma ({lemma})\ntarget 0\nhit 0 ?{premise}");
        assert_eq!(rejection(&model, &proof), (HIT, TooLarge));
    }
}

#[test]
fn a_sum_is_measured_before_it_is_made() {
    let (mut model, count) = (changing(&[]), polynomial(&wide_sum(2_000)));
    let part = ListPart { sums: [(vec![Var(2)], count.clone())].into(), count };
    model.rules[0].lists.push(List { sample: [Var(2)].into(), parts: vec![part] });
    let wide = wide_sum(2_000).replacen('0', "0+1x2", 1);
    model.rules[0].clauses.push(vec![inequality(&wide)]);
    assert_eq!(
        rejection(&model, &format!("each 0 1 0 ({wide}) 0+r0\ntarget 0\nhit 0 ?sum[0,0]")),
        (HIT, TooLarge)
    );
}

#[test]
fn the_starts_count_against_the_budget() {
    let mut model = changing(&[]);
    let power = format!("lemma (0+1{})", "x0".repeat(MAX_DEGREE));
    assert_eq!(flaw_within(&model, &power, 100_000), None);
    model.start[0] = Int::from(10).pow(20_000);
    assert_eq!(flaw_within(&model, &power, 100_000), Some(OutOfWork));

    let (mut model, lemmas) = (changing(&[]), "lemma (0+1x0)\n".repeat(1_000));
    assert_eq!(flaw_within(&model, &lemmas, 100_000), None);
    model.other_starts = (0..1_000).map(|first| [(Var(0), first.into())].into()).collect();
    assert_eq!(flaw_within(&model, &lemmas, 100_000), Some(OutOfWork));
}

#[test]
fn rules_that_owe_nothing_count_against_the_budget() {
    let mut model = changing(&[(0, "1")]);
    model.loops.push(Loop::default());
    let lemmas = ["lemma (0+1x0)\n", "loop 0 (0+1x0)\n"].map(|lemma| lemma.repeat(1_000));
    assert_eq!(lemmas.each_ref().map(|lemmas| flaw_within(&model, lemmas, 100_000)), [None; 2]);
    model.rules = vec![model.rules[0].clone(); 2_000];
    assert_eq!(lemmas.each_ref().map(|lemmas| flaw_within(&model, lemmas, 100_000)), [Some(OutOfWork); 2]);
}

#[test]
fn long_moduli_count_against_the_budget() {
    let moduli = |modulus: &str| format!("modulus 0 {modulus}\nmodulus 1 1");
    let (mut model, citing) =
        (changing(&[]), "\ntarget 0\nhit 0".to_owned() + &" ?congruent[0+1x0]".repeat(100));
    assert_eq!(flaw_within(&model, &(moduli("9") + &citing), 100_000), Some(MissingBranch));
    assert_eq!(flaw_within(&model, &(moduli(&long_number()) + &citing), 100_000), Some(OutOfWork));
    model.rules = vec![rule(&[], &[(1, "0+1x0")]); 100];
    assert_eq!(flaw_within(&model, &moduli("9"), 100_000), None);
    assert_eq!(flaw_within(&model, &moduli(&long_number()), 100_000), Some(OutOfWork));
}
