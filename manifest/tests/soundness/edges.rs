//! Promises that are exactly true, each of which needs one piece of reasoning. One step tighter, each is false.

use proof_manifest::{Contract, Engine, Obligation, Verdict, prove};

use crate::options;

const HEAD: &str = "contract c term 2027-01-01 .. 2029-12-31 party p party q unit EUR decimals 2
    account bank: EUR account paid: EUR";

fn ceiling(body: &str, most: &str) -> Obligation {
    let mut options = options(Some(Engine::Invariants));
    options.only = Some("ceiling-safety/most".into());
    let source = format!("{HEAD} ceiling most: paid <= {most} EUR {body}");
    prove(&Contract::parse(source, &options).unwrap(), &options).unwrap().obligations()[0].clone()
}

fn assert_edge(body: &str, most: &str, less: &str) {
    assert_eq!([most, less].map(|each| ceiling(body, each).verdict), [Verdict::Proven, Verdict::Violated]);
}

#[test]
fn fixed_fees_add_up_only_in_whole_lots() {
    assert_edge("event e { require paid < 930 EUR move 40 EUR from bank to paid }", "960", "959.99");
}

#[test]
fn one_odd_payment_breaks_the_lots() {
    let odd = "var used: bool = false event odd { require not used and paid == 0 set used = true
        move 9.99 EUR from bank to paid }";
    let body = format!("{odd} event e {{ require paid < 930 EUR move 40 EUR from bank to paid }}");
    assert_edge(&body, "969.99", "969.98");
}

#[test]
fn a_table_of_rates_is_linear() {
    let body = "pool budget: EUR = 1_000 EUR capacity 1_000 EUR account rest: EUR
        event e(amount: EUR[1 .. 1_000], grade: int[0 .. 2]) {
          require amount <= budget
          let rate = if grade == 0 then 2% else if grade == 1 then 7% else 5%
          move round_down(rate of amount) from bank to paid
          move amount from budget to rest }";
    assert_edge(body, "70", "69.99");
}

#[test]
fn a_countdown_bounds_what_is_paid_until_it_ends() {
    let body = "var left: int[0 .. 500] = 500
        event e(amount: EUR[1 .. 20]) { require left > 0 set left = left - 1 move amount from bank to paid }";
    assert_edge(body, "10_000", "9_999.99");
}

#[test]
fn a_monthly_allowance_adds_up_over_the_term() {
    let body = "bucket allowance: EUR capacity 100 EUR refill 100 EUR every month
        event e(amount: EUR[1 .. 100]) { require amount <= allowance spend amount from allowance
          move amount from bank to paid }";
    assert_edge(body, "3_600", "3_599.99");
}

#[test]
fn interest_on_a_changing_balance_at_a_changing_rate_keeps_pace_with_the_term() {
    let body =
        "var balance: EUR[0 .. 1_000] = 0 var rate: percent[0 .. 10] = 2% var accrued_to: date = 2027-01-01
        event e(new_balance: EUR[0 .. 1_000], new_rate: percent[0 .. 10]) {
          move round_down(balance * rate * ((now - accrued_to) / 365 days)) from bank to paid
          set accrued_to = now set balance = new_balance set rate = new_rate }";
    assert_edge(body, "300", "299.99");
}

#[test]
fn a_run_that_only_repeats_itself_is_one_line() {
    let body = "event e by p, q { move 1 EUR from bank to paid }";
    assert_eq!(ceiling(body, "30").trace().unwrap().len(), 1);
}
