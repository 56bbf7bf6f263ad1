//! Random contracts, whose amounts are so small that the interpreter can try every run.

use std::panic::catch_unwind;

use proof_manifest::{Contract, Engine, Report, Verdict, prove};
use proof_manifest_testkit::wander::wander;
use proof_manifest_testkit::{Forms, random_source, seeds};

use crate::options;
use crate::tally::Tally;
use crate::truth::Known;

const ORACLE_LINES: usize = 2_000;
const WANDERED_LINES: usize = 60;
const CONTRACTS_BETWEEN_TALLIES: u64 = 5_000;

/// In a long run, most contracts get a tenth of the budget and half of the oracle's lines, and are proven once.
fn is_thorough(seed: u64) -> bool {
    seed < 200 || seed.is_multiple_of(25)
}

/// The report of every engine together, then perhaps that of the prover alone, and the truth.
fn trial(seed: u64, source: &str) -> (Vec<Report>, Known) {
    let (mut each, mut lines) = (vec![options(None), options(Some(Engine::Invariants))], ORACLE_LINES);
    if !is_thorough(seed) {
        each.pop();
        (each[0].budget, lines) = (each[0].budget / 10, lines / 2);
    }
    each[0].list_cap = Some(2);
    let contract = Contract::parse(source, &each[0]).unwrap();
    let reports = Vec::from_iter(each.iter().map(|options| prove(&contract, options).unwrap()));
    let mut known = Known::by_trying_every_run(contract.checked(), lines);
    // Where the oracle gave up, longer runs stand in: a random one, and those that the engines found.
    if !known.is_whole {
        known.try_run(contract.checked(), &wander(contract.checked(), seed, WANDERED_LINES));
        let found = reports.iter().flat_map(Report::obligations).flat_map(|each| &each.trace);
        found.for_each(|run| known.try_run(contract.checked(), &run.to_vec()));
    }
    (reports, known)
}

fn no_verdict_is_false(forms: Forms) {
    let (mut every_engine, mut alone, mut whole, mut wrong) =
        (Tally::default(), Tally::default(), 0, Vec::new());
    let seeds = seeds(100);
    for seed in seeds.clone() {
        let source = random_source(seed, forms);
        let objections =
            catch_unwind(|| trial(seed, &source)).map_or(vec!["it panicked".into()], |(reports, known)| {
                [&mut every_engine, &mut alone]
                    .into_iter()
                    .zip(&reports)
                    .for_each(|(tally, each)| tally.add(each));
                whole += usize::from(known.is_whole);
                reports.iter().flat_map(|each| known.objections(each)).collect()
            });
        if !objections.is_empty() {
            println!("{forms:?} {seed} is wrong:\n{source}\n{}", objections.join("\n"));
            wrong.push(seed);
        }
        if (seed + 1) % CONTRACTS_BETWEEN_TALLIES == 0 || seed + 1 == seeds.end {
            println!("{forms:?}, every engine: {every_engine}\n{forms:?}, the prover alone: {alone}");
            println!("{forms:?}: the oracle tried every run of {whole} contracts; {} wrong", wrong.len());
        }
    }
    assert_eq!(wrong, [0; 0], "the seeds with a wrong verdict");
    assert!(every_engine.percent_decided() >= 95.0 && alone.percent_decided() >= 90.0);
    assert!(every_engine.percent(Verdict::Proven) >= 20.0 && every_engine.percent(Verdict::Violated) >= 20.0);
}

#[test]
fn basic_contracts() {
    no_verdict_is_false(Forms::Basic);
}

#[test]
fn contracts_of_the_whole_language() {
    no_verdict_is_false(Forms::All);
}

#[test]
fn contracts_with_keys_and_deadlines() {
    no_verdict_is_false(Forms::KeysAndDeadlines);
}

#[test]
fn the_verdicts_of_a_slightly_different_contract_meet_objections() {
    let source = |most| {
        format!(
            "contract c party p var n: int = 0 invariant low: n < 3 event e {{ require n < {most} set n = n + 1 }}"
        )
    };
    let [sound, flawed] = [2, 3].map(|most| Contract::parse(source(most), &options(None)).unwrap());
    for (proven, tried, objection) in [
        (&sound, &flawed, "claims/low is PROVEN, but this run"),
        (&flawed, &sound, "claims/low is VIOLATED, but no run"),
    ] {
        let known = Known::by_trying_every_run(tried.checked(), ORACLE_LINES);
        assert!(known.objections(&prove(proven, &options(None)).unwrap())[0].starts_with(objection));
    }
}
