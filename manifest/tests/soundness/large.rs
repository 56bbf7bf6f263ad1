//! Large contracts: those that are proven in parts, and those whose parts share state.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use proof_manifest::{Cause, Contract, Engine, LogFormat, Manifest, Options, Report, Verdict, Watch, prove};
use proof_manifest_testkit::shapes;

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

/// The catalogue multiplies a count by a price from a table, which is a declared exit.
fn unproven_apart_from_exits(report: &Report) -> Vec<(&str, Verdict)> {
    unproven(report).into_iter().filter(|(id, _)| !id.starts_with("fragment-exits/")).collect()
}

#[test]
fn parts_that_share_state_are_all_proven_within_a_small_budget() {
    for (name, usual, source) in shapes::SHAPES {
        let manifest = Manifest::seal(prove(&parsed(&source(10 * usual)), &options()).unwrap()).unwrap();
        assert_eq!(
            unproven_apart_from_exits(Manifest::verify(manifest.text(), &options()).unwrap().report()),
            [],
            "{name}"
        );
    }
}

#[test]
fn the_proofs_about_a_long_chain_share_their_sums() {
    let manifest = Manifest::seal(prove(&parsed(&shapes::relay(300)), &options()).unwrap()).unwrap();
    // Those of the exposure lean on givens.
    let proofs = manifest.text().lines().filter(|line| line.contains("\"hit ") && !line.contains("+g"));
    let premises: usize = proofs.map(|proof| proof.matches('+').count()).sum();
    assert!((300..300 * 80).contains(&premises), "{premises}");

    let tight = shapes::relay(150).replace("desk140: GBP capacity 500", "desk140: GBP capacity 499");
    let report = prove(&parsed(&tight), &options()).unwrap();
    assert_eq!(unproven(&report), [("pool-safety/desk140/capacity", Verdict::Violated)]);
}

/// Such an event is translated once for each key, and none may be left out.
#[test]
fn a_flaw_for_one_key_among_many_is_found() {
    for number in [0, 4, 9] {
        let dear = shapes::catalogue(10)
            .replace(&format!("a{number} => {} GBP", 3 + number), &format!("a{number} => 5_000 GBP"));
        assert_eq!(
            unproven_apart_from_exits(&prove(&parsed(&dear), &options()).unwrap()),
            [("ceiling-safety/stock_value", Verdict::Violated)]
        );
        let greedy = shapes::club(10)
            .replace("set saved[sender] = 0", &format!("if sender != m{number} {{ set saved[sender] = 0 }}"));
        assert!(
            unproven(&prove(&parsed(&greedy), &options()).unwrap())
                .contains(&("pool-safety/kitty/floor", Verdict::Violated))
        );
    }
}

#[test]
fn an_opening_with_many_ids_gets_true_verdicts() {
    let source = |most: usize| {
        format!(
            "contract c party p unit EUR id Bill account bank: EUR account paid[Bill]: EUR pool fund: EUR = 2_000 EUR capacity 2_000 EUR
            ceiling total: sum(paid[b] for b in Bill) <= {most} EUR
            event pay(bill: Bill, amount: EUR[1 .. 2_000]) {{ require amount <= fund move amount from fund to paid[bill] }}"
        )
    };
    let first = Manifest::seal(prove(&parsed(&source(2_000)), &options()).unwrap()).unwrap();
    let line = |number| {
        format!(
            "{{\"event\": \"pay\", \"by\": \"p\", \"args\": {{\"bill\": \"B{number}\", \"amount\": {}}}}}\n",
            1 + number % 3
        )
    };
    let log = String::from_iter((0..400).map(line));
    let verdicts = [2_000, 1_999].map(|most| {
        let amended =
            parsed(&source(most)).opened_after(&first, log.as_bytes(), &LogFormat::default()).unwrap();
        prove(&amended, &options())
            .unwrap()
            .obligations()
            .iter()
            .find(|each| each.id == "ceiling-safety/total")
            .unwrap()
            .verdict
    });
    assert_eq!(verdicts, [Verdict::Proven, Verdict::Violated]);
}

#[test]
fn a_stopped_report_cannot_be_sealed_and_a_watch_changes_no_byte() {
    let (contract, mut watched) = (parsed(&shapes::club(3)), options());
    let (stop, heard) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(false)));
    let own = heard.clone();
    watched.watch = Watch::default()
        .stopped_by(stop.clone())
        .heard_by(move |progress| _ = own.fetch_or(progress.open.len() < progress.all, Relaxed));
    let sealed = |options| {
        Manifest::seal(prove(&contract, options).unwrap()).map(|manifest| manifest.text().to_owned())
    };
    let unwatched = options();
    assert_eq!(sealed(&watched).unwrap(), sealed(&unwatched).unwrap());
    assert!(heard.load(Relaxed));
    stop.store(true, Relaxed);
    assert!(sealed(&watched).is_err());
    assert!(matches!(proof_manifest::exposure(&contract, &watched).unwrap_err().cause(), Cause::Stopped));
}
