//! The checker against the oracle, on random contracts. `SEEDS=0..100000` makes the run longer.

use std::collections::BTreeSet;

use proof_manifest_checker::{Answer, Limits, Searched, search, search_exactly};
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Machine, State};
use proof_manifest_dsl::trace::Trace;
use proof_manifest_testkit::{Effort, Forms, Truth, every_goal, exhaust, random_contract, seeds};

fn events_in(trace: &Trace) -> u64 {
    trace.iter().flat_map(|line| &line.call).map(|call| call.repeat).sum()
}

fn replay(contract: &Contract, enforcement: bool, trace: &Trace) -> BTreeSet<Goal> {
    let machine = Machine::new(contract, State::first(contract));
    let mut machine = if enforcement { machine } else { machine.without_enforcement() };
    machine.trial(trace).ok().flatten().unwrap_or_default()
}

fn compare(contract: &Contract, goals: &[Goal], limits: &Limits, report: &Searched, truth: &Truth) {
    for (goal, outcome) in goals.iter().zip(&report.answers) {
        let known = truth.hits.get(goal);
        let is_right = match outcome {
            Answer::Hit(trace) => {
                replay(contract, limits.enforcement, trace).contains(goal)
                    && (known.is_some() || !truth.is_whole)
            }
            Answer::Exhausted { .. } => known.is_none(),
            // Every line of the oracle's is at most one step deep.
            Answer::Complete { depth } if report.counts_steps => {
                known.is_none_or(|run| run.len() as u64 > *depth)
            }
            Answer::Complete { depth } => known.is_none_or(|run| events_in(run) > *depth),
            Answer::Unfinished => true,
        };
        assert!(
            is_right,
            "{}\n{limits:?}\n{goal:?}: {outcome:?}, but the oracle has {known:?}",
            contract.source
        );
    }
}

fn agrees_with_the_oracle(forms: Forms) {
    let (mut hit, mut exhausted, mut bounded, mut compiled, mut counted) = (0, 0, 0, 0, 0);
    let seeds = seeds(150);
    for seed in seeds.clone() {
        let contract = random_contract(seed, forms);
        let (start, enforcement) = (State::first(&contract), seed % 4 != 0);
        let truth = exhaust(&contract, &start, Effort { lines: 2_000, enforcement, ..Effort::default() });
        // Fewer goals compile to other programs.
        let goals: Vec<Goal> = every_goal(&contract).into_iter().skip(seed as usize % 3).collect();
        let limits = Limits {
            work: 100_000,
            depth: 2 + seed % 20,
            enforcement,
            reduction: seed % 2 == 0,
            ..Limits::default()
        };
        let report = search(&contract, &start, &goals, &limits);
        compare(&contract, &goals, &limits, &report, &truth);
        if report.is_compiled && seed % 5 == 0 {
            compare(&contract, &goals, &limits, &search_exactly(&contract, &start, &goals, &limits), &truth);
        }
        let count =
            |is_counted: fn(&Answer) -> bool| report.answers.iter().filter(|each| is_counted(each)).count();
        let is_exhausted = count(|outcome| matches!(outcome, Answer::Exhausted { .. })) > 0;
        if is_exhausted && truth.is_whole && !limits.reduction {
            assert_eq!(report.states, truth.states as u64, "{}", contract.source);
            counted += 1;
        }
        hit += count(|outcome| matches!(outcome, Answer::Hit(_)));
        exhausted += count(|outcome| matches!(outcome, Answer::Exhausted { .. }));
        bounded += count(|outcome| matches!(outcome, Answer::Complete { .. }));
        compiled += usize::from(report.is_compiled);
    }
    println!(
        "{forms:?}: {hit} hit, {exhausted} exhausted, {bounded} bounded; {compiled} compiled, {counted} counted"
    );
    let contracts = seeds.count();
    assert!(hit.min(exhausted).min(bounded) > contracts && compiled.min(counted) > contracts / 50);
}

#[test]
fn basic_contracts() {
    agrees_with_the_oracle(Forms::Basic);
}

#[test]
fn contracts_of_the_whole_language() {
    agrees_with_the_oracle(Forms::All);
}

#[test]
fn contracts_with_keys_and_deadlines() {
    agrees_with_the_oracle(Forms::KeysAndDeadlines);
}

#[test]
fn the_report_does_not_depend_on_the_number_of_threads() {
    let pools = [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for seed in seeds(40) {
        let contract = random_contract(seed, Forms::All);
        let (start, goals) = (State::first(&contract), every_goal(&contract));
        let limits = Limits { work: 300_000, reduction: false, ..Limits::default() };
        let [one, three] =
            pools.each_ref().map(|pool| pool.install(|| search(&contract, &start, &goals, &limits)));
        assert_eq!(one, three, "{}", contract.source);
    }
}

#[test]
fn contracts_with_real_clauses() {
    agrees_with_the_oracle(Forms::Clauses);
}
