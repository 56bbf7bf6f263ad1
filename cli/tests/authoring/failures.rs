//! Each kind of message about a proof that failed. Each contract has one shortest run, so that any prover finds it.

use crate::run;

const HEAD: &str = "contract example
party buyer
unit EUR
account seller: EUR
pool budget: EUR = 100 EUR capacity 100 EUR
";

/// The snapshot has the clauses, and then the message about the obligation.
#[track_caller]
fn assert_message(name: &str, id: &str, options: &str, clauses: &str) {
    let text =
        run(&format!("check a.contract {options}"), &[("a.contract", &format!("{HEAD}{clauses}\n"))]).text;
    let mut after =
        text.split("\n\n").skip_while(|each| !each.lines().next().unwrap_or("").contains(&format!("[{id}")));
    let message = after.next().ok_or(&text).unwrap();
    let run = after.next().filter(|each| each.starts_with("the shortest run")).unwrap_or_default();
    insta::assert_snapshot!(name, format!("{clauses}\n\n{message}\n{run}"));
}

#[test]
fn a_broken_promise_shows_its_run_and_a_confirmed_guard() {
    let pay = "event pay { move 101 EUR from budget to seller }";
    assert_message("overdraft_that_no_guard_fixes", "pool-safety/budget/floor", "", pay);
    let pay = "ceiling value: seller <= 60 EUR\nevent pay { move 60 EUR from budget to seller }";
    assert_message("ceiling", "ceiling-safety/value", "", pay);
    let close = "var closed: bool = false\ninvariant spent: closed implies budget == 0
event pay { move budget from budget to seller }\nevent close { set closed = true }";
    assert_message("invariant", "claims/spent", "", close);
    assert_message("conservation", "conservation/EUR", "", "event pay { debit 1 EUR from budget }");
}

#[test]
fn a_fault_shows_the_values_that_it_read() {
    let pay = "const fee = 2 EUR\nevent pay(amount: EUR[1 .. 2]) { move amount - fee from seller to seller }";
    assert_message("negative_amount", "range-safety/pay", "", pay);
    let half = "fn half(x: EUR) -> EUR {\n  ensures result > 0\n  return round_down(x / 2)\n}
event quote { assert half(1 EUR) >= 0 }";
    assert_message("ensures_of_a_function", "claims/quote/half", "", half);
    let argument = "fn fee(x: EUR[1 .. 9]) -> EUR { return x }
event pay(amount: EUR[0 .. 1]) { move fee(amount) from seller to seller }";
    assert_message("argument_out_of_range", "range-safety/pay/argument", "", argument);
    let variable = "var visits: int[0 .. 2] = 0\nevent visit { set visits = visits + 1 }";
    assert_message("variable_out_of_range", "range-safety/visit", "", variable);
    let division =
        "event share(among: int[0 .. 1]) { move round_down(budget / among) from seller to seller }";
    assert_message("division_by_zero", "range-safety/share/division", "", division);
}

#[test]
fn an_assert_is_shown_where_it_can_be_mended() {
    let own = "event pay(amount: EUR[0 .. 1]) { assert amount > 0 }";
    assert_message("assert_on_an_argument", "claims/pay", "", own);
    let called = "fn fee(x: EUR) -> EUR {\n  assert x > 0\n  return x\n}
event pay(amount: EUR[0 .. 1]) { move fee(amount) from seller to seller }";
    assert_message("assert_in_a_function", "claims/pay/fee", "", called);
}

#[test]
fn a_dead_event_shows_the_guards_that_conflict() {
    let itself = "event pay(amount: EUR[1 .. 9]) {\n  require amount > 5 EUR\n  require amount <= budget
  require amount < 3 EUR\n}";
    assert_message("dead_by_itself", "dead-branches/pay", "", itself);
    let unreachable = "event pay {\n  require budget >= 1 EUR\n  move 1 EUR from budget to seller\n}
event refund { require budget > 100 EUR }";
    assert_message("dead_in_every_reachable_state", "dead-branches/refund", "", unreachable);
    let lots = "event pay {\n  require budget >= 40 EUR\n  move 40 EUR from budget to seller\n}
possible spent: budget == 0";
    assert_message("dead_between_fixed_amounts", "claims/spent", "", lots);
    let branch = "event pay(amount: EUR[1 .. 9]) {\n  require amount < 5 EUR
  if amount > 7 EUR { move amount from seller to seller }\n}";
    assert_message("dead_branch", "dead-branches/pay/", "", branch);
    let join = "event approve {}\nevent audit(score: int[0 .. 5]) { require score > 5 }
join release when all of approve, audit { move budget from budget to seller }";
    assert_message("dead_join", "dead-joins/release", "", join);
}

#[test]
fn promises_that_contradict_each_other_are_named() {
    let both = "ceiling most: seller <= 0 EUR\ninvariant least: seller >= 5 EUR";
    assert_message("contradiction", "claims/least", "", both);
}

#[test]
fn an_undecided_promise_says_why() {
    let pay = "ceiling value: seller <= 100 EUR
event pay(amount: EUR[1 .. 100]) { require amount <= budget move amount from budget to seller }";
    assert_message("unknown", "ceiling-safety/value", "--budget 1", pay);
    let shares = "record Share { parts: int[1 .. 900] }
event divide(shares: list[Share]) { assert sum(1 / s.parts for s in shares) >= 0 }";
    assert_message("unsupported", "claims/divide", "--engine invariants", shares);
}

#[test]
fn an_undecided_promise_shows_a_step_and_the_invariant_that_would_rule_it_out() {
    // No square is twice another, which takes a proof by descent.
    let source = "contract c party p var found: int[0 .. 1] = 0 var fee: int[0 .. 5] = 0
        event root(a: int[1 .. 1_000_000_000], b: int[1 .. 1_000_000_000]) { if a * a == 2 * b * b { set found = 1 } }
        event charge(rate: int[1 .. 6]) { set fee = found * rate }\n";
    let check = |source: &str| {
        run("check a.contract --budget 300000 --only range-safety", &[("a.contract", source)]).text
    };
    let text = check(source);
    assert!(
        text.contains("could not rule out `charge` with rate == 6 in a state where found == 1;"),
        "{text}"
    );
    let (_, rest) = text.split_once("help: `").ok_or(&text).unwrap();
    assert!(rest.starts_with("invariant lemma_1: found <= 0`"), "{text}");
}

#[test]
fn a_qualified_verdict_that_blocks_sealing_says_what_it_lacks() {
    let enforced =
        "enforced ceiling value: seller <= 60 EUR\nevent pay { move 60 EUR from budget to seller }";
    assert_message("enforced", "ceiling-safety/value", "--strict", enforced);
    let slow = "ceiling value: seller <= 60 EUR\nevent pay { move 1 EUR from budget to seller }";
    assert_message("bounded", "ceiling-safety/value", "--strict --engine search --depth 5", slow);
}
