//! Short sources that would take hours or gigabytes to translate.

#![cfg(test)]

use proof_manifest_dsl::compile;
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::interpret::State;
use proof_manifest_model::{Translation, Unsupported, translate};
use proof_manifest_testkit::every_goal;

fn translated(declarations: &str) -> (Contract, Result<Translation, Unsupported>) {
    let source = format!("contract c party p term 2027-01-01 .. 2028-12-31 var n: int = 3 {declarations}");
    let contract = compile(&source, 9).unwrap_or_else(|errors| panic!("{:?}", errors[0]));
    let translation = translate(&contract, &State::first(&contract), &every_goal(&contract));
    (contract, translation)
}

#[track_caller]
fn assert_too_large(declarations: &str) {
    let cause = translated(declarations).1.map(drop).unwrap_err().cause;
    assert!(cause.contains("too large"), "{cause}");
}

/// `text` for each number from 1 to `count`, with that number in the place of `#` and the one before in that of `@`.
fn repeated(count: usize, text: &str, between: &str) -> String {
    let each = |number: usize| text.replace('#', &number.to_string()).replace('@', &(number - 1).to_string());
    Vec::from_iter((1..=count).map(each)).join(between)
}

fn nested(depth: usize, innermost: &str) -> String {
    format!("{}{innermost}{}", "f(".repeat(depth), ")".repeat(depth))
}

#[test]
fn a_product_has_at_most_32_factors() {
    let power = |depth| {
        format!("fn f(a: int) -> int {{ return a * a }} event e {{ set n = {} }}", nested(depth, "n"))
    };
    assert!(translated(&power(5)).1.is_ok());
    assert_too_large(&power(6));
}

#[test]
fn a_product_has_at_most_100_000_terms() {
    let square = |count| {
        let (declared, sum) = (repeated(count, "var v#: int = 0", " "), repeated(count, "v#", " + "));
        format!("{declared} event e {{ let s = {sum} set n = s * s }}")
    };
    assert!(translated(&square(315)).1.is_ok());
    assert_too_large(&square(316));
}

#[test]
fn a_denominator_past_the_limits_is_not_divided_by() {
    let (declared, sum) = (repeated(400, "var v#: int = 0", " "), repeated(400, "v#", " + "));
    let divided = repeated(33, "n", " / ");
    for value in [format!("1 / {divided} + 1"), format!("round_up(1 / {divided})"), "1 / (s * s) + 1".into()]
    {
        assert_too_large(&format!("{declared} event e {{ let s = {sum} require {value} > 0 }}"));
    }
}

#[test]
fn a_constant_is_not_squared_without_end() {
    assert_too_large(&format!(
        "fn f(a: int) -> int {{ return a * a }} event e {{ set n = {} }}",
        nested(60, "3")
    ));
}

#[test]
fn nor_is_a_first_value() {
    let promise = format!("invariant i: {} > 0", nested(60, "n"));
    assert_too_large(&format!("fn f(a: int) -> int {{ return max(a * a, 1) }} {promise}"));
}

#[test]
fn a_long_term_is_not_copied_without_end() {
    let (declared, sum) = (repeated(1_000, "var v#: int = 0", " "), repeated(1_000, "v#", " + "));
    let function = format!("fn f(a: int) -> int {{ return {} }}", repeated(100, "a", " - "));
    assert_too_large(&format!(
        "{declared} {function} event e {{ let s = {sum} {} }}",
        repeated(150, "let t# = f(s)", " ")
    ));
}

#[test]
fn a_disjunction_is_measured_before_it_is_multiplied_out() {
    let (any, all) = (repeated(20_000, "n > #", " or "), repeated(20_000, "n < #", " and "));
    assert_too_large(&format!("event e {{ require {any} or ({all}) }}"));
}

#[test]
fn ids_are_not_paired_without_end() {
    assert_too_large(&format!("id K var m[K]: int = 0 event e({}) {{}}", repeated(4_000, "k#: K", ", ")));
}

#[test]
fn nor_are_timers() {
    assert_too_large(&repeated(4_000, "schedule s# every year {}", " "));
}
