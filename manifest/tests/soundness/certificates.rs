//! The prover's own certificates for the corpus, each with one piece of damage.

use proof_manifest::{Contract, Options};
use proof_manifest_dsl::obligation::obligations;
use proof_manifest_invariants::{Problem, Prover};
use proof_manifest_kernel::{
    Axiom, Certificate, Flaw, Inequality, Int, Model, Node, Part, Premise, Refutation, Truth, Var, check,
};
use proof_manifest_model::translate;
use proof_manifest_testkit::{corpus, seeds};

use crate::exports::{MODULI, MONTHS, PRODUCTS, SUMS, parsed};

struct Proof {
    name: String,
    model: Model,
    certificate: Certificate,
}

fn proofs() -> &'static [Proof] {
    static PROOFS: std::sync::OnceLock<Vec<Proof>> = std::sync::OnceLock::new();
    let read = |path| Contract::parse(std::fs::read(path).unwrap(), &Options::default()).unwrap();
    let proof = |contract: Contract| {
        let (checked, start, budget) = (contract.checked(), contract.start(), 4 * crate::BUDGET);
        let goals = obligations(checked).into_iter().filter_map(|each| each.goal);
        let goals = Vec::from_iter(goals.filter(|goal| !goal.is_reachability()));
        let translation = translate(checked, &start, &goals).unwrap();
        let problem = Problem::new(checked, &start, &translation);
        let mut prover = Prover::new(&problem, budget);
        prover.work_until(budget);
        let certificate = prover.finish().certificate;
        check(&translation.model, &certificate).unwrap();
        Proof { name: contract.name().into(), model: translation.model, certificate }
    };
    PROOFS.get_or_init(|| {
        let files = ["", "extensions", "products"].map(corpus).concat().into_iter().map(read);
        files.chain([PRODUCTS, MONTHS, SUMS, MODULI].map(parsed)).map(proof).collect()
    })
}

fn parts(certificate: &Certificate) -> Vec<Part> {
    let lemmas = certificate.lemmas.iter().enumerate();
    let kept = lemmas.flat_map(|(lemma, each)| each.kept.keys().map(move |&rule| Part::Kept { lemma, rule }));
    let targets = certificate.targets.iter();
    let each = (0..certificate.each.len()).map(Part::Each);
    each.chain(kept)
        .chain(targets.flat_map(|(&target, hits)| hits.keys().map(move |&hit| Part::Hit { target, hit })))
        .collect()
}

/// Takes the refutation out of the certificate, and puts back what `edit` makes of it.
fn edit(certificate: &mut Certificate, part: Part, edit: impl FnOnce(Refutation) -> Option<Refutation>) {
    let (all, number) = match part {
        // Such a line cannot be without its refutation.
        Part::Each(position) => {
            let own = &mut certificate.each[position].refutation;
            return edit(own.clone()).into_iter().for_each(|edited| *own = edited);
        }
        Part::Kept { lemma, rule } => (&mut certificate.lemmas[lemma].kept, rule),
        Part::Hit { target, hit } => (certificate.targets.get_mut(&target).unwrap(), hit),
        _ => panic!("{part:?} has no refutation"),
    };
    let edited = edit(all.remove(&number).unwrap());
    all.extend(edited.map(|refutation| (number, refutation)));
}

/// Damages a few refutations of each proof, one at a time. The kernel must blame that one, for one of the flaws.
#[track_caller]
fn assert_refused(flaws: &[Flaw], damage: impl Fn(Refutation) -> Option<Refutation>) {
    let mut refused = 0;
    for Proof { name, model, certificate } in proofs() {
        let damaged = parts(certificate).into_iter().filter_map(|part| {
            let mut damaged = certificate.clone();
            edit(&mut damaged, part, &damage);
            (damaged != *certificate).then_some((part, damaged))
        });
        for (part, damaged) in damaged.take(seeds(12).count()) {
            let rejection = check(model, &damaged).map(drop).expect_err(&format!("{name}: {part:?}"));
            assert!(
                rejection.part == part && flaws.contains(&rejection.flaw),
                "{name}: {part:?}: {rejection}"
            );
            refused += 1;
        }
    }
    assert!(refused > 0, "no certificate had anything to damage");
}

/// The refutation with `change` made to the first premise for which it gives `Some`.
fn with_premise(mut nodes: Refutation, change: impl Fn(&Premise) -> Option<Premise>) -> Option<Refutation> {
    let mut premises = nodes.iter_mut().flat_map(|node| match node {
        Node::Cases(premise) => vec![premise],
        Node::Farkas(summands) => summands.iter_mut().map(|(premise, _)| premise).collect(),
        Node::Split(_) => Vec::new(),
    });
    premises.find_map(|premise| change(premise).map(|changed| *premise = changed));
    Some(nodes)
}

fn with_multiplier(mut nodes: Refutation, factor: i8) -> Option<Refutation> {
    // A premise that is a leaf all alone has no variables, and any multiple of it will do.
    nodes.iter_mut().rev().find_map(|node| match node {
        Node::Farkas(summands) if summands.len() > 1 => summands.last_mut().map(|(_, by)| *by *= factor),
        _ => None,
    });
    Some(nodes)
}

#[test]
fn a_wrong_multiplier() {
    assert_refused(&[Flaw::VariablesDoNotCancel], |nodes| with_multiplier(nodes, 2));
    assert_refused(&[Flaw::MultiplierNotPositive], |nodes| with_multiplier(nodes, 0));
    assert_refused(&[Flaw::MultiplierNotPositive], |nodes| with_multiplier(nodes, -1));
}

#[test]
fn a_missing_branch() {
    assert_refused(&[Flaw::MissingBranch], |nodes| Some(nodes[..nodes.len() - 1].to_vec()));
}

#[test]
fn a_missing_rule_or_hit() {
    assert_refused(&[Flaw::MissingRefutation], |_| None);
}

#[test]
fn a_truth_about_the_fixed_id_in_place_of_a_received_one() {
    assert_refused(&[Flaw::VariablesDoNotCancel], |nodes| {
        with_premise(nodes, |premise| match premise {
            Premise::ForReceivedId(truth, _) => Some(Premise::Truth(*truth)),
            _ => None,
        })
    });
}

#[test]
fn an_id_counted_twice() {
    assert_refused(&[Flaw::ReceivedIdsNotApart], |nodes| {
        with_premise(nodes, |premise| match premise {
            Premise::ForTheRest(truth, received_ids) => {
                Some(Premise::ForTheRest(*truth, vec![*received_ids.first()?; 2]))
            }
            _ => None,
        })
    });
}

/// How a leaf or a tree fails once a premise says something else.
const MISFITS: [Flaw; 3] = [Flaw::VariablesDoNotCancel, Flaw::SumIsNotNegative, Flaw::NotOneInequality];

/// No clause of any model has it, so nothing cancels it.
const STRANGER: Var = Var(1_000_000);

fn with_axiom(nodes: Refutation, change: impl Fn(&Axiom) -> Option<Axiom>) -> Option<Refutation> {
    with_premise(nodes, |premise| match premise {
        Premise::Axiom(axiom) => change(axiom).map(Box::new).map(Premise::Axiom),
        _ => None,
    })
}

#[test]
fn a_product_of_other_factors() {
    assert_refused(&MISFITS, |nodes| {
        with_axiom(nodes, |axiom| match axiom {
            Axiom::Multiply(factors) => {
                Some(Axiom::Multiply(factors.iter().map(|each| each + &STRANGER.into()).collect()))
            }
            _ => None,
        })
    });
    assert_refused(&MISFITS, |nodes| {
        with_axiom(nodes, |axiom| match axiom {
            Axiom::Vanish(zero, other) => Some(Axiom::Vanish(zero + &STRANGER.into(), other.clone())),
            _ => None,
        })
    });
}

#[test]
fn months_in_the_wrong_order_or_a_day_that_begins_none() {
    let with_months = |change: fn(Var, Var) -> [Var; 2]| {
        move |nodes| {
            with_axiom(nodes, |axiom| {
                let Axiom::MonthsApart(day, other, least) = axiom else { return None };
                let [day, other] = change(*day, *other);
                Some(Axiom::MonthsApart(day, other, least.clone()))
            })
        }
    };
    assert_refused(&MISFITS, with_months(|day, other| [other, day]));
    assert_refused(&[Flaw::NoFirstOfAMonth], with_months(|day, _| [day, STRANGER]));
}

#[test]
fn a_congruence_of_another_term() {
    assert_refused(&MISFITS, |nodes| {
        with_premise(nodes, |premise| match premise {
            Premise::Congruent(term) => Some(Premise::Congruent(Box::new(&**term + &STRANGER.into()))),
            _ => None,
        })
    });
}

#[test]
fn a_sum_over_a_part_that_the_list_lacks() {
    assert_refused(&[Flaw::NoSuchPremise], |nodes| {
        with_premise(nodes, |premise| match premise {
            Premise::Sum { each, .. } => Some(Premise::Sum { each: *each, part: usize::MAX }),
            _ => None,
        })
    });
}

/// Damages each whole certificate that `damage` changes. The kernel must refuse it for one of the flaws.
#[track_caller]
fn assert_all_refused(flaws: &[Flaw], damage: impl Fn(&mut Certificate)) {
    let mut refused = 0;
    for Proof { name, model, certificate } in proofs() {
        let mut damaged = certificate.clone();
        damage(&mut damaged);
        if damaged != *certificate {
            let rejection = check(model, &damaged).map(drop).expect_err(name);
            assert!(flaws.contains(&rejection.flaw), "{name}: {rejection}");
            refused += 1;
        }
    }
    assert!(refused > 0, "no certificate had anything to damage");
}

#[test]
fn moduli_that_are_too_large_or_missing() {
    let scaled =
        |factor: i32| move |all: &mut Certificate| all.moduli.values_mut().for_each(|each| *each *= factor);
    assert_all_refused(&[Flaw::ChangeIsNoMultiple], scaled(1_009));
    assert_all_refused(&[Flaw::ChangeIsNoMultiple], scaled(0));
    // In the corpus, a refutation may have room to spare without them. This ceiling has none.
    let Proof { model, certificate, .. } = proofs().last().unwrap();
    let without = Certificate { moduli: Default::default(), ..certificate.clone() };
    assert_eq!(check(model, &without).unwrap_err().flaw, Flaw::SumIsNotNegative);
}

#[test]
fn a_line_about_each_element_that_comes_too_early_or_is_missing() {
    assert_all_refused(&[Flaw::PremiseAfterTheHit], |all| {
        all.each.iter_mut().for_each(|each| each.prefix = 0)
    });
    assert_all_refused(&[Flaw::NoSuchList], |all| all.each.iter_mut().for_each(|each| each.list += 1_000));
    assert_all_refused(&[Flaw::NoSuchPremise], |all| all.each.clear());
}

#[test]
fn a_weakened_lemma() {
    let mut refused = 0;
    for Proof { name, model, certificate } in proofs() {
        let is_added_up = |lemma: &usize| {
            let named = Premise::Truth(Truth::Lemma(*lemma));
            let mut nodes = certificate.targets.values().flat_map(|hits| hits.values()).flatten();
            nodes.any(
                |node| matches!(node, Node::Farkas(all) if all.iter().any(|(premise, _)| *premise == named)),
            )
        };
        for lemma in (0..certificate.lemmas.len()).filter(is_added_up).take(seeds(12).count()) {
            let mut damaged = certificate.clone();
            let bound = &mut damaged.lemmas[lemma].clause[0];
            *bound = Inequality::non_negative(bound.term().clone().plus(Int::from(10).pow(40)));
            let flaw = check(model, &damaged).map(drop).expect_err(&format!("{name}: lemma {lemma}")).flaw;
            assert!([Flaw::SumIsNotNegative, Flaw::CannotBeSummed].contains(&flaw), "{name}: {flaw:?}");
            refused += 1;
        }
    }
    assert!(refused > proofs().len());
}
