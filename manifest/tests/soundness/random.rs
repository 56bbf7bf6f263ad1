//! Random contracts, whose amounts are so small that the interpreter can try every run.

use std::panic::catch_unwind;

use proof_manifest::{Contract, Engine, LogFormat, Manifest, Options, Report, Verdict, prove};
use proof_manifest_dsl::interpret::State;
use proof_manifest_testkit::wander::wander;
use proof_manifest_testkit::{Forms, Predecessor, predecessor, random_source, seeds};

use crate::options;
use crate::tally::Tally;
use crate::truth::Known;

const ORACLE_LINES: usize = 2_000;
const WANDERED_LINES: usize = 60;
const CONTRACTS_BETWEEN_TALLIES: u64 = 5_000;

/// In a long run, most contracts get half of the oracle's lines and are proven once, with a tenth of the budget,
/// or four tenths if they have the clauses of real contracts.
fn is_thorough(seed: u64) -> bool {
    seed < 200 || seed.is_multiple_of(25)
}

/// Such a contract is tried a second time, from an opening.
fn has_opening(seed: u64) -> bool {
    seed % 5 == 3
}

/// The contract, running from a state that a random run of it has reached.
fn opened(contract: &Contract, own: &Options, seed: u64) -> Contract {
    let (Predecessor { source, log, step }, options) = (predecessor(contract.checked(), seed), options(None));
    let previous = Contract::parse(&source, &options).and_then(|previous| prove(&previous, &options));
    let previous = previous.and_then(Manifest::seal).unwrap_or_else(|error| panic!("{source}\n{error}"));
    let amended = Contract::parse(format!("{}\n{step}", contract.source()), own).unwrap();
    amended.opened_after(&previous, log.as_bytes(), &LogFormat::default()).unwrap()
}

/// The report of every engine together, then perhaps that of the prover alone, and the truth.
fn trial(forms: Forms, seed: u64, source: &str, is_opened: bool) -> (Vec<Report>, Known) {
    let (mut each, mut lines) = (vec![options(None), options(Some(Engine::Invariants))], ORACLE_LINES);
    if !is_thorough(seed) {
        each.pop();
        (each[0].budget, lines) =
            (each[0].budget / 10 * if forms == Forms::Clauses { 4 } else { 1 }, lines / 2);
    }
    each[0].list_cap = Some(2);
    let mut contract = Contract::parse(source, &each[0]).unwrap();
    if is_opened {
        contract = opened(&contract, &each[0], seed);
    }
    let reports = Vec::from_iter(each.iter().map(|options| prove(&contract, options).unwrap()));
    let (checked, start) = (contract.checked(), contract.start());
    let mut known = Known::by_trying_every_run(checked, start.clone(), lines);
    // Where the oracle gave up, longer runs stand in: a random one, and those that the engines found.
    if !known.is_whole {
        known.try_run(checked, &wander(checked, &start, seed, WANDERED_LINES));
        let found = reports.iter().flat_map(Report::obligations).flat_map(|each| each.trace());
        found.for_each(|run| known.try_run(checked, &run.to_vec()));
    }
    (reports, known)
}

fn no_verdict_is_false(forms: Forms, usual: u64) {
    let [mut from_first, mut from_opening] = [(); 2].map(|()| [Tally::default(), Tally::default()]);
    let (seeds, mut whole, mut moved, mut wrong) = (seeds(usual), 0, 0, Vec::new());
    for seed in seeds.clone() {
        let source = random_source(seed, forms);
        for is_opened in [false, true].into_iter().take(1 + usize::from(has_opening(seed))) {
            let tallies = if is_opened { &mut from_opening } else { &mut from_first };
            let judged = |(reports, known): (Vec<Report>, Known)| {
                tallies.iter_mut().zip(&reports).for_each(|(tally, each)| tally.add(each));
                whole += usize::from(!is_opened && known.is_whole);
                let contract = reports[0].contract();
                moved += usize::from(contract.start() != State::first(contract.checked()));
                reports.iter().flat_map(|each| known.objections(each)).collect()
            };
            let objections = catch_unwind(|| trial(forms, seed, &source, is_opened))
                .map_or(vec!["it panicked".into()], judged);
            if !objections.is_empty() {
                println!(
                    "{forms:?} {seed} is wrong (opened: {is_opened}):\n{source}\n{}",
                    objections.join("\n")
                );
                wrong.push(seed);
            }
        }
        if (seed + 1) % CONTRACTS_BETWEEN_TALLIES == 0 || seed + 1 == seeds.end {
            let [every_engine, alone] = &from_first;
            println!("{forms:?}, every engine: {every_engine}\n{forms:?}, the prover alone: {alone}");
            println!("{forms:?}, from openings, of which {moved} are no first state: {}", from_opening[0]);
            println!("{forms:?}: the oracle tried every run of {whole} contracts; {} wrong", wrong.len());
        }
    }
    assert_eq!(wrong, [0; 0], "the seeds with a wrong verdict");
    let [every_engine, alone] = &from_first;
    assert!(every_engine.percent_decided() >= 95.0 && alone.percent_decided() >= 90.0);
    assert!(every_engine.percent(Verdict::Proven) >= 20.0 && every_engine.percent(Verdict::Violated) >= 20.0);
    assert!(2 * moved >= seeds.filter(|seed| has_opening(*seed)).count());
    assert!(from_opening[0].percent_decided() >= 90.0);
}

#[test]
fn basic_contracts() {
    no_verdict_is_false(Forms::Basic, 100);
}

#[test]
fn contracts_of_the_whole_language() {
    no_verdict_is_false(Forms::All, 100);
}

#[test]
fn contracts_with_keys_and_deadlines() {
    no_verdict_is_false(Forms::KeysAndDeadlines, 100);
}

#[test]
fn contracts_with_products() {
    no_verdict_is_false(Forms::Products, 60);
}

#[test]
fn contracts_over_months_and_years() {
    no_verdict_is_false(Forms::Months, 30);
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
        let known = Known::by_trying_every_run(tried.checked(), tried.start(), ORACLE_LINES);
        assert!(known.objections(&prove(proven, &options(None)).unwrap())[0].starts_with(objection));
    }
}

#[test]
fn a_search_offers_no_run_that_the_contract_does_not_have() {
    // One has a rolling bucket, and the other a pattern with two ids.
    for seed in [71_774, 5_142] {
        let (reports, known) = trial(Forms::Clauses, seed, &random_source(seed, Forms::Clauses), false);
        assert_eq!(known.objections(&reports[0]), [""; 0]);
    }
}

#[test]
fn no_verdict_on_real_clauses_is_false() {
    no_verdict_is_false(Forms::Clauses, 60);
}
