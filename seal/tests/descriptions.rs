//! A lemma with products, described and then added to the contract as an invariant, is true in the same states.

#![cfg(test)]

use fastrand::Rng;
use proof_manifest_dsl::compile;
use proof_manifest_dsl::contract::{Contract, PromiseId};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Machine, State};
use proof_manifest_kernel::{Clause, Inequality, Int, Lemma, Model, Polynomial, Var};
use proof_manifest_model::{Translation, translate};
use proof_manifest_seal::describe;
use proof_manifest_testkit::wander::wander;
use proof_manifest_testkit::{Forms, every_goal, random_contract, seeds};

const EVERY_MEASURE: &str = "contract measures party p term 2027-01-01 .. 2027-12-31
    unit EUR decimals 2 unit hour decimals 1 id K
    var cash: EUR = 0 EUR var worked: hour = 0 hour var rate: percent = 0% var count: int = 0 var paid: bool = false
    var price: EUR per hour = 0 EUR per hour var daily: EUR per days = 0 EUR per days var late: days = 0 days
    var since: date = 2027-01-01 var held[K]: EUR = 0 EUR var units[K]: int = 0
    event e(a: EUR[-9 .. 9], b: hour[0 .. 9], c: percent[0 .. 9], d: int[-9 .. 9], k: K) {
      set cash = a set worked = b set rate = c set count = d set paid = not paid set late = now - since
      set price = round_up(a / 3 hour) set daily = round_up(a / 7 days) set since = now set held[k] = a set units[k] = d
    }
    invariant a: round_down(cash * worked / max(worked, 1 hour)) <= round_half_even(rate * count / 3, 0.01%) * cash
    invariant b: round_up(cash / max(price, 1 EUR per hour)) <= max(worked * count, 1 hour)
    invariant c: min(daily * late, cash) <= sum(held[k] * units[k] for k in K)";

/// The first values of the model's variables, had it started in this state.
fn encoded(contract: &Contract, translation: &Translation, state: &State) -> Model {
    let (start, other_starts) = translation.encode(contract, state).unwrap();
    Model { start, other_starts, ..Model::default() }
}

/// It has a product, and is within a step of false in this state, so that any slip in its text shows.
fn random_clause(random: &mut Rng, state: &[Int]) -> Clause {
    let degrees = [&[2, 1][..], &[2], &[2, 2, 1], &[3, 1, 1]][random.usize(..4)];
    let term = Polynomial::of_monomials(degrees.iter().map(|degree| {
        let factors = (0..*degree).map(|_| Var(random.usize(..state.len()))).collect();
        (factors, [-3, -1, 1, 2][random.usize(..4)].into())
    }));
    let value = term.evaluate(|variable| &state[variable.0]);
    vec![Inequality::non_negative(term.plus(-value - random.u8(..2)))]
}

/// How many of the clauses the language can say.
fn compare(contract: &Contract, seed: u64, clauses: usize) -> usize {
    let first = State::first(contract);
    let (translation, mut machine) =
        (translate(contract, &first, &every_goal(contract)).unwrap(), Machine::new(contract, first.clone()));
    let states = Vec::from_iter(wander(contract, &first, seed, 12).iter().map(|line| {
        machine.run(line, &mut ());
        machine.state().clone()
    }));
    let (random, mut compared) = (&mut Rng::with_seed(seed), 0);
    for near in states.iter().cycle().take(clauses) {
        let clause = random_clause(random, &encoded(contract, &translation, near).start);
        let Some(text) = describe::condition(contract, &translation, std::slice::from_ref(&clause)) else {
            continue;
        };
        let with_it = compile(&format!("{}\ninvariant described: {text}", contract.source), 2)
            .unwrap_or_else(|errors| panic!("seed {seed}: {text}\n{errors:?}"));
        let goal = Goal::Holds(PromiseId(contract.promises.len()));
        for state in &states {
            let is_true = Machine::new(&with_it, state.clone()).standing().all(|broken| broken != goal);
            assert_eq!(
                is_true,
                encoded(contract, &translation, state).starts_with(&clause),
                "seed {seed}: {text}\n{clause:?}"
            );
        }
        compared += 1;
    }
    compared
}

#[test]
fn in_every_measure() {
    let contract = compile(EVERY_MEASURE, 2).unwrap();
    seeds(10).for_each(|seed| assert_eq!(compare(&contract, seed, 50), 50));
}

#[test]
fn in_random_contracts() {
    let compared: usize =
        seeds(100).map(|seed| compare(&random_contract(seed, Forms::Products), seed, 6)).sum();
    assert!(compared >= 3 * seeds(100).count(), "{compared}");
}

fn translated(declarations: &str) -> (Contract, Translation) {
    let source = format!("contract c party p term 2027-01-01 .. 2028-12-31 var n: int = 3 {declarations}");
    let contract = compile(&source, 9).unwrap();
    let translation = translate(&contract, &State::first(&contract), &every_goal(&contract)).unwrap();
    (contract, translation)
}

/// Each `#` in the text becomes the number of its repetition.
fn repeated(count: usize, text: &str, separator: &str) -> String {
    Vec::from_iter((1..=count).map(|number| text.replace('#', &number.to_string()))).join(separator)
}

fn described(contract: &Contract, translation: &Translation, factors: impl Iterator<Item = usize>) -> String {
    let term = Polynomial::of_monomials([(factors.map(Var).collect(), Int::ONE)]);
    let clause = vec![Inequality::non_negative(term)];
    describe::lemma(contract, translation, &Lemma { within: None, clause, kept: [].into() })
}

#[test]
fn a_product_of_many_dates_is_not_spelt_out() {
    let (contract, translation) = translated(&repeated(32, "var d#: date = 2027-01-01", " "));
    assert!(described(&contract, &translation, 1..=2).contains("(d1 - 2027-01-01) * (d2 - 2027-01-01)"));
    assert_eq!(described(&contract, &translation, 1..=32), "…");
}

#[test]
fn nor_are_wide_terms_inside_one_another() {
    let level = |level: usize| {
        let below = if level == 0 { "n".into() } else { repeated(60, &format!("v{}_#", level - 1), " + ") };
        repeated(60, &format!("let v{level}_# = max({below}, #)"), " ")
    };
    let levels = Vec::from_iter((0..8).map(level)).join(" ");
    let (contract, translation) =
        translated(&format!("fn f() -> int {{ {levels} return v7_60 }} invariant i: f() > 0"));
    let last = translation.state.len() - 1;
    assert_eq!(described(&contract, &translation, 1..=1), "max(n, 1) >= 0");
    assert_eq!(
        [
            described(&contract, &translation, last..=last),
            describe::variable(&contract, &translation, Var(last))
        ],
        ["…"; 2]
    );
}
