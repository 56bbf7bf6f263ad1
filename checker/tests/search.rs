//! State spaces whose size is known, and what a search says at each of its limits.

use proof_manifest_checker::{Answer, Limits, Searched, Stop, search, search_exactly};
use proof_manifest_dsl::contract::{Contract, PromiseId};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;
use proof_manifest_testkit::nets::Net;
use proof_manifest_testkit::{every_goal, seeds};

const FIRST_PROMISE: [Goal; 1] = [Goal::Holds(PromiseId(0))];

fn unreduced() -> Limits {
    Limits { memory: 1 << 30, reduction: false, ..Limits::default() }
}

#[expect(clippy::unwrap_used, reason = "the sources are the tests' own")]
fn compiled(source: &str) -> Contract {
    proof_manifest_dsl::compile(source, 5_000).unwrap()
}

fn first_promise(declarations: &str, limits: Limits) -> Searched {
    let contract = compiled(&format!("contract c party p unit coin\n{declarations}"));
    search(&contract, &State::first(&contract), &FIRST_PROMISE, &limits)
}

#[test]
fn kanban_has_its_published_numbers_of_states() {
    for (cards, states) in [(1, 160), (2, 4_600), (3, 58_400)] {
        let contract = compiled(&Net::kanban(cards).contract());
        let report = search(&contract, &State::first(&contract), &FIRST_PROMISE, &unreduced());
        assert_eq!(report.answers, [Answer::Exhausted { states }]);
    }
}

/// Events that only add constants are the ones whose orders are not all tried.
#[test]
fn each_level_of_a_random_net_has_the_states_that_the_interpreter_finds() {
    for seed in seeds(300) {
        let mut random = fastrand::Rng::with_seed(seed);
        let pools = if seed % 10 == 0 { 384 } else { random.u32(3..7) };
        let mut source =
            String::from("contract net party p unit t account world: t invariant kept: world < 1000 t\n");
        (0..pools)
            .for_each(|pool| source += &format!("pool p{pool}: t = {} t capacity 3 t\n", random.u8(..3)));
        for event in 0..random.u8(3..9) {
            let mut pool = || format!("p{}", random.u32(..pools.min(6)) * (pools / pools.min(6)));
            let (from, to, tested) = (pool(), pool(), pool());
            let test = ["<= 1 t", ">= 1 t", "== 0", "> 1 t", ">= 0", ">= 0"][usize::from(random.u8(..6))];
            let from = if random.u8(..5) == 0 { "world".into() } else { from };
            source += &format!(
                "event e{event} {{ require {tested} {test} require {from} >= 0 move 1 t from {from} to {to} }}\n"
            );
        }
        let contract = compiled(&source);
        let (start, goals) = (State::first(&contract), every_goal(&contract));
        let limits = Limits { depth: 1 + seed % 5, ..unreduced() };
        let lengths = |report: Searched| {
            let events = |outcome: &Answer| match outcome {
                Answer::Hit(trace) => {
                    Some(trace.iter().flat_map(|line| &line.call).map(|call| call.repeat).sum::<u64>())
                }
                _ => None,
            };
            (report.states, report.answers.iter().map(events).collect::<Vec<_>>())
        };
        let on_words = search(&contract, &start, &goals, &limits);
        assert!(on_words.is_compiled);
        assert_eq!(
            lengths(on_words),
            lengths(search_exactly(&contract, &start, &goals, &limits)),
            "{source}"
        );
    }
}

#[test]
fn a_number_that_outgrows_a_word_is_searched_again_exactly() {
    let report = first_promise(
        "var n: int = 1 var k: int = 0 invariant early: k < 70 event e { set n = 2 * n set k = k + 1 }",
        unreduced(),
    );
    assert!(!report.is_compiled);
    assert!(matches!(&report.answers[0], Answer::Hit(trace) if trace[0].call.as_ref().unwrap().repeat == 70));
}

#[test]
fn the_depth_is_the_last_level_that_was_completed() {
    let counter = "var n: int = 0 invariant low: n < 1_000_000 event e(by_so_much: int[1 .. 100]) { set n = n + by_so_much }";
    let report = first_promise(counter, Limits { depth: 7, ..unreduced() });
    assert_eq!(
        (report.stop, report.states, &report.answers[0]),
        (Stop::Depth, 701, &Answer::Complete { depth: 7 })
    );
    for (limits, stop) in [
        (Limits { memory: 100_000, ..unreduced() }, Stop::Memory),
        (Limits { work: 100_000, ..unreduced() }, Stop::Work),
    ] {
        let report = first_promise(counter, limits);
        let Answer::Complete { depth } = report.answers[0] else { panic!("{report:?}") };
        assert!(
            report.stop == stop && (100 * depth + 1..=100 * depth + 101).contains(&report.states),
            "{report:?}"
        );
    }
}

#[test]
fn trying_some_arguments_finds_a_run_but_never_earns_a_depth() {
    let pay = |claim| {
        format!(
            "account a: coin account b: coin invariant i: {claim} event pay(x: coin[1 .. 100_000_000_000_000]) {{ move x from a to b }}"
        )
    };
    let limits = Limits { work: 100_000, ..unreduced() };
    assert!(matches!(
        first_promise(&pay("b < 100_000_000_000_000 coin"), limits.clone()).answers[0],
        Answer::Hit(_)
    ));
    assert_eq!(first_promise(&pay("b >= 0"), limits).answers, [Answer::Unfinished]);
}

#[test]
fn ids_are_interchangeable_and_never_run_out() {
    let guests = |most| {
        format!(
            "id Guest register seen: Guest invariant few: count(seen) <= 40 event come(g: Guest) {{ require count(seen) < {most} append g to seen }}"
        )
    };
    assert_eq!(first_promise(&guests(40), unreduced()).answers, [Answer::Exhausted { states: 41 }]);
    assert!(
        matches!(&first_promise(&guests(41), unreduced()).answers[0], Answer::Hit(trace) if trace.len() == 41)
    );
}
