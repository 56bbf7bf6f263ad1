//! Random contracts, whose amounts are so small that the interpreter can try every run.

use std::panic::catch_unwind;

use proof_manifest::{Contract, Engine, Method, Report, Verdict, prove};
use proof_manifest_testkit::wander::wander;
use proof_manifest_testkit::{Forms, random_source, seeds};

use crate::options;
use crate::tally::Tally;
use crate::truth::Known;

const ORACLE_LINES: usize = 2_000;
const WANDERED_LINES: usize = 60;
const CONTRACTS_BETWEEN_TALLIES: u64 = 10_000;

struct Trial {
    with_every_engine: Report,
    prover_alone: Report,
    known: Known,
}

fn trial(seed: u64, source: &str) -> Trial {
    let (mut every_engine, alone) = (options(None), options(Some(Engine::Invariants)));
    every_engine.list_cap = Some(2);
    let contract = Contract::parse(source, &every_engine).unwrap();
    let mut known = Known::by_trying_every_run(contract.checked(), ORACLE_LINES);
    let [with_every_engine, prover_alone] =
        [every_engine, alone].map(|each| prove(&contract, &each).unwrap());
    // Where the oracle gave up, longer runs stand in: a random one, and those that the engines found.
    if !known.is_whole {
        known.try_run(contract.checked(), &wander(contract.checked(), seed, WANDERED_LINES));
        let found = with_every_engine.obligations().iter().chain(prover_alone.obligations());
        found.flat_map(|each| &each.trace).for_each(|run| known.try_run(contract.checked(), run));
    }
    Trial { with_every_engine, prover_alone, known }
}

fn no_verdict_is_false(forms: Forms) {
    let (mut every_engine, mut alone, mut whole, mut wrong) =
        (Tally::default(), Tally::default(), 0, Vec::new());
    let seeds = seeds(100);
    for seed in seeds.clone() {
        let source = random_source(seed, forms);
        let objections = catch_unwind(|| trial(seed, &source)).map_or(vec!["it panicked".into()], |trial| {
            every_engine.add(&trial.with_every_engine);
            alone.add(&trial.prover_alone);
            whole += usize::from(trial.known.is_whole);
            if trial.with_every_engine.obligations().iter().any(|each| each.method == Method::None) {
                println!("{forms:?} {seed} leaves something open");
            }
            [trial.with_every_engine, trial.prover_alone]
                .iter()
                .flat_map(|each| trial.known.objections(each))
                .collect()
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
