//! Tests that the model allows whatever the interpreter does, which every certificate takes for granted.
//!
//! For each turn of a random run and each choice of the fixed id, some rules must lead from the state before to the
//! state after, with the real arguments, ids, months and lists, and there must be a hit for each goal that the turn
//! hit. Whatever cannot be shown is a failure. The test stands in this crate only because it needs a solver.

mod follower;
mod path;
mod scene;

use proof_manifest_dsl::compile;
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::interpret::{Machine, Outcome, State};
use proof_manifest_dsl::trace::Trace;
use proof_manifest_kernel::{Inequality, Polynomial};
use proof_manifest_model::{Translation, translate};
use proof_manifest_testkit::wander::wander;
use proof_manifest_testkit::{Forms, compiled, every_goal, random_contract, seeds, whole_corpus};

use follower::Follower;

/// The names of the contracts in the corpus that are known to have no model.
const WITHOUT_A_MODEL: [&str; 0] = [];

/// Runs the trace on the contract, and follows it in the model. Gives the number of turns, or the first objection.
fn simulate(
    contract: &Contract,
    start: &State,
    translation: &Translation,
    trace: &Trace,
) -> Result<usize, String> {
    let (mut machine, mut follower) =
        (Machine::new(contract, start.clone()), Follower::new(contract, translation, start));
    machine.judge_first_state(&mut follower);
    for (number, line) in trace.iter().enumerate() {
        if let outcome @ (Outcome::Refused(_) | Outcome::Halted(_)) = machine.run(line, &mut follower) {
            follower.objections.push(format!("the run ends in {outcome:?}"));
        }
        if let Some(objection) = follower.objections.first() {
            return Err(format!("{}\n{:?}\n{objection}", contract.source, &trace[..=number]));
        }
    }
    follower.objections.pop().map_or(Ok(follower.turns_followed), Err)
}

fn model_of(contract: &Contract, start: &State) -> Result<Translation, String> {
    translate(contract, start, &every_goal(contract))
        .map_err(|why| format!("{}\n{}", contract.source, why.cause))
}

/// The first state, or for one seed in four, a state that a random run has reached.
fn start_of(contract: &Contract, seed: u64) -> State {
    let mut machine = Machine::new(contract, State::first(contract));
    if seed % 4 == 3 && contract.id_kinds.len() < 2 {
        wander(contract, machine.state(), !seed, 16)
            .iter()
            .take(6)
            .for_each(|line| _ = machine.run(line, &mut ()));
    }
    machine.state().clone()
}

fn assert_allowed(runs: impl Iterator<Item = (u64, Contract, State)>, tries: usize) {
    let (mut count, mut turns, mut wrong) = (0, 0, Vec::new());
    for (seed, contract, start) in runs {
        count += 1;
        let trace = wander(&contract, &start, seed, tries);
        match model_of(&contract, &start)
            .and_then(|translation| simulate(&contract, &start, &translation, &trace))
        {
            Ok(followed) => turns += followed,
            Err(objection) => {
                println!("seed {seed}:\n{objection}");
                wrong.push(seed);
            }
        }
    }
    println!("followed {turns} turns of {count} contracts");
    assert_eq!(wrong, [0; 0]);
    assert!(turns > 2 * count);
}

#[test]
fn the_model_allows_the_runs_of_random_contracts() {
    for forms in Forms::EACH {
        println!("{forms:?}");
        let run = |seed| {
            let contract = random_contract(seed, forms);
            let start = start_of(&contract, seed);
            (seed, contract, start)
        };
        assert_allowed(seeds(if forms == Forms::Months { 50 } else { 130 }).map(run), 16);
    }
}

#[test]
fn the_model_allows_the_runs_of_the_corpus() {
    let (without, with): (Vec<_>, Vec<_>) = whole_corpus()
        .into_iter()
        .map(|path| compiled(&path, 100))
        .partition(|each| WITHOUT_A_MODEL.contains(&&*each.heading.name));
    assert_eq!(
        without.iter().filter(|each| model_of(each, &State::first(each)).is_err()).count(),
        WITHOUT_A_MODEL.len()
    );
    let run = |(seed, contract)| {
        let start = State::first(&contract);
        (seed, contract, start)
    };
    assert_allowed((seeds(1).start..).zip(with).map(run), 40);
}

/// The objection to a model, which has been damaged or is of an edited source, if the true one meets none.
fn objection(source: &str, (old, new): (&str, &str), damage: impl Fn(&mut Translation)) -> String {
    let (contract, edited) = (compile(source, 2).unwrap(), compile(&source.replace(old, new), 2).unwrap());
    let start = State::first(&contract);
    let (trace, mut wrong) = (wander(&contract, &start, 0, 30), model_of(&edited, &start).unwrap());
    assert!(simulate(&contract, &start, &model_of(&contract, &start).unwrap(), &trace).unwrap() >= 10);
    damage(&mut wrong);
    simulate(&contract, &start, &wrong, &trace).unwrap_err()
}

#[test]
fn the_model_of_a_slightly_different_contract_does_not() {
    let source = "contract c party p id K var n[K]: int = 0 invariant low: all(n[k] <= 2 for k in K)
        event e(k: K, m: int[0 .. 2]) { set n[k] = n[k] + m }";
    assert!(objection(source, ("0 .. 2", "0 .. 1"), |_| {}).contains("NotAllowed: no rule for"));
    assert!(objection(source, ("<= 2", "<= 9"), |_| {}).contains("NotAllowed: the model has no hit for"));
}

#[test]
fn nor_does_one_that_lets_no_day_pass() {
    let source =
        "contract c party p term 2027-01-01 .. 2027-03-01 event e {} possible late: now > 2027-09-01";
    let without_days = |translation: &mut Translation| drop(translation.turns.pop());
    assert!(objection(source, ("", ""), without_days).contains("no rule for Day"));
}

#[test]
fn nor_one_that_names_the_wrong_month() {
    let source = "contract c party p term 2027-01-31 .. 2027-12-31 var due: date = 2027-01-31
        schedule s every month {} event e { set due = add_months(now, 1) }";
    let later = |month: &mut Polynomial| *month = month.clone().plus(1);
    let in_the_state = |translation: &mut Translation| translation.model.months.values_mut().for_each(later);
    assert!(objection(source, ("", ""), in_the_state).contains("begins on the wrong day"));
    let in_a_rule =
        |translation: &mut Translation| translation.model.rules[2].months.values_mut().for_each(later);
    assert!(objection(source, ("", ""), in_a_rule).contains("NotAllowed: no rule for Event"));
}

#[test]
fn nor_one_that_is_wrong_about_a_list() {
    let source = "contract c party p record R { a: int[0 .. 9] } var n: int = 0
        event e(l: list[R]) { for r in l { set n = n + r.a * r.a } assert sum(r.a * r.a for r in l) >= 0 }";
    let damages: [fn(&mut proof_manifest_kernel::Rule); 3] = [
        |rule| rule.lists[0].parts[0].sums.values_mut().for_each(|sum| *sum = sum.times(&2.into())),
        |rule| {
            rule.lists[0].parts.iter_mut().skip(1).for_each(|part| part.count = part.count.clone().plus(1))
        },
        // This holds of some sample, but not of each element.
        |rule| {
            rule.clauses.push(vec![Inequality::non_negative(-&Polynomial::from(
                *rule.lists[0].sample.first().unwrap(),
            ))])
        },
    ];
    for damage in damages {
        let in_each_rule =
            |translation: &mut Translation| translation.model.rules[1..].iter_mut().for_each(damage);
        assert!(objection(source, ("", ""), in_each_rule).contains("NotAllowed: no rule for"));
    }
}
