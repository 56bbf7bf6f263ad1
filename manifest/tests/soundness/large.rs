//! Contracts that are large enough to be proven in parts.

use proof_manifest::{Contract, Engine, LogFormat, Manifest, Options, Report, Verdict, prove};

const LOTS: usize = 24;

/// `lot` is written once for each lot, with its number in the place of `#`.
fn source(shared: &str, lot: &str) -> String {
    let lots: String = (0..LOTS).map(|number| lot.replace('#', &number.to_string())).collect();
    format!("contract large party p unit EUR decimals 2 account paid: EUR {shared} {lots}")
}

/// Too little to prove these contracts as a whole.
fn options() -> Options {
    let mut options = Options::default();
    options.budget = 4_000_000;
    options
}

fn parsed(source: &str) -> Contract {
    Contract::parse(source, &options()).unwrap()
}

fn unproven(report: &Report) -> Vec<(&str, Verdict)> {
    let each = report.obligations().iter().filter(|each| each.verdict != Verdict::Proven);
    each.map(|each| (&*each.id, each.verdict)).collect()
}

const RETAINING: &str = "
pool budget#: EUR = 1_000 EUR capacity 1_000 EUR
pool retention#: EUR capacity 100 EUR
event invoice#(amount: EUR[1 .. 1_000]) {
  require not ended and amount <= budget#
  move amount - round_down(10% of amount) from budget# to paid
  move round_down(10% of amount) from budget# to retention#
}
event release# { move retention# from retention# to paid }
";
const SHARED: &str =
    "var ended: bool = false event end { set ended = true } ceiling total: paid <= 24_000 EUR";

#[test]
fn one_flawed_lot_among_many_is_all_that_fails() {
    let flawed =
        source(SHARED, RETAINING).replace("retention7: EUR capacity 100", "retention7: EUR capacity 99");
    let report = prove(&parsed(&flawed), &options()).unwrap();
    assert_eq!(unproven(&report), [("pool-safety/retention7/capacity", Verdict::Violated)]);
}

#[test]
fn parts_start_from_the_opening() {
    let source = source(SHARED, RETAINING);
    let first = Manifest::seal(prove(&parsed(&source), &options()).unwrap()).unwrap();
    let log = br#"{"event": "invoice3", "by": "p", "args": {"amount": "500"}}
        {"event": "release3", "by": "p"}"#;
    let halved =
        |lot: &str| source.replace(&format!("{lot}: EUR capacity 100"), &format!("{lot}: EUR capacity 50"));
    let verdict_on = |lot: &str| {
        let amended = parsed(&halved(lot)).opened_after(&first, log, &LogFormat::default()).unwrap();
        unproven(&prove(&amended, &options()).unwrap()).first().map(|(_, verdict)| *verdict)
    };
    assert_eq!([verdict_on("retention3"), verdict_on("retention4")], [None, Some(Verdict::Violated)]);
}

#[test]
fn what_holds_in_each_part_need_not_hold_in_the_whole() {
    let lot = "var done#: bool = false
        event draw# { require not done# assert fund >= 10 EUR set done# = true move 10 EUR from fund to paid }\n";
    let mut options = options();
    (options.only, options.engine) = (Some("claims/draw0/".into()), Some(Engine::Invariants));
    let report = prove(&parsed(&source("pool fund: EUR = 30 EUR capacity 30 EUR", lot)), &options).unwrap();
    assert_eq!(report.obligations()[0].verdict, Verdict::Violated);
}

#[test]
fn a_run_of_one_part_may_be_refused_by_the_whole() {
    let lot = "event pay# { move #.50 EUR from bank to paid }\n";
    let report =
        prove(&parsed(&source("account bank: EUR enforced ceiling low: paid <= 23 EUR", lot)), &options());
    let expected = [("ceiling-safety/low", Verdict::Enforced), ("dead-branches/pay23", Verdict::Violated)];
    assert_eq!(unproven(&report.unwrap()), expected);
}
