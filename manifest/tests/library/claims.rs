//! Verdicts on the clauses of real contracts: each true claim beside a near miss.

use proof_manifest::authoring::example_of;
use proof_manifest::{Contract, Figure, LogFormat, Manifest, Options, Report, Verdict, exposure, prove};

use crate::clauses::HEAD;
use crate::parsed;

fn proven(declarations: &str) -> Report {
    prove(&parsed(&format!("{HEAD}{declarations}")), &Options::default()).unwrap()
}

/// The worst verdict of the obligations whose ids start with `prefix`.
fn verdict(declarations: &str, prefix: &str) -> Verdict {
    let mut options = Options::default();
    options.only = Some(prefix.into());
    let report = prove(&parsed(&format!("{HEAD}{declarations}")), &options).unwrap();
    report.obligations().iter().map(|each| each.verdict).max().unwrap()
}

fn holds_until(declarations: &str, prefix: &str, slips: &[(&str, &str)]) {
    assert_eq!(verdict(declarations, prefix), Verdict::Proven, "{declarations}");
    for (old, new) in slips {
        assert_eq!(verdict(&declarations.replace(old, new), prefix), Verdict::Violated, "{new}");
    }
}

#[test]
fn a_way_out_needs_each_step_to_be_accepted_and_all_of_the_pool_to_arrive() {
    holds_until(
        "account other: EUR pool side: EUR capacity 1_000 EUR var shut: bool = false
        event pay(x: EUR[0 .. 1_000]) by buyer { require x <= fund and not shut move x from fund to bank }
        event close by seller { set shut = true } event open by buyer { set shut = false }
        way_out w: fund to seller { buyer sends open if shut buyer sends pay(x: fund) }",
        "claims/w",
        &[
            ("buyer sends open if shut", ""),
            ("event open by buyer", "event open by seller"),
            ("x: EUR[0 .. 1_000]", "x: EUR[0.01 .. 1_000]"),
            ("x from fund to bank", "x from fund to other"),
            ("x: fund", "x: min(fund, 999.99 EUR)"),
            ("require x <= fund", "assert x > 0 require x <= fund"),
            ("account other: EUR", "enforced ceiling most: bank <= 999 EUR"),
            ("account other: EUR", "join j when all of close, pay { move 1 EUR from bank to side }"),
        ],
    );
}

#[test]
fn a_wait_has_to_end_and_leave_the_money_where_it_was() {
    holds_until(
        "account other: EUR var due: date = 2027-06-01
        event pay by buyer { require now >= due move fund from fund to bank }
        event defer by seller { set due = min(due + 30 days, 2029-12-31) }
        schedule drip every month { move min(fund, 1 EUR) from fund to bank }
        way_out w: fund to bank { wait until due buyer sends pay }",
        "claims/w",
        &[
            ("2029-12-31) }", "2030-01-01) }"),
            ("now >= due", "now > due"),
            ("now >= due", "now == due"),
            ("1 EUR) from fund to bank", "1 EUR) from fund to other"),
            ("move min(fund, 1 EUR) from fund to bank", "set due = min(now + 40 days, 2029-12-31)"),
        ],
    );
}

#[test]
fn each_id_has_its_way_out() {
    holds_until(
        "account payer: EUR enforced pool held[Invoice]: EUR capacity 50 EUR var frozen[Invoice]: bool = false
        event put(no: Invoice, x: EUR[0 .. 50]) { move x from payer to held[no] }
        event freeze(no: Invoice) { set frozen[no] = true }
        event back(no: Invoice) { move held[no] from held[no] to bank }
        way_out w for no in Invoice: held[no] to bank { buyer sends back(no: no) }",
        "claims/w",
        &[("{ move held", "{ require not frozen[no] move held")],
    );
}

#[test]
fn no_id_misses_its_day() {
    holds_until(
        "var due[Invoice]: date = 2027-01-01 var open[Invoice]: bool = false
        event bill(no: Invoice) { require not open[no] set open[no] = true set due[no] = now + 30 days }
        schedule lapse for no in Invoice on due[no] { set open[no] = false }
        invariant timely: all(open[no] implies now <= due[no] for no in Invoice)",
        "claims/timely",
        &[("now <= due", "now < due"), ("now + 30 days", "now")],
    );
}

#[test]
fn the_leader_is_one_id() {
    holds_until(
        "var leader: Invoice = none var bid[Invoice]: EUR[0 .. 99] = 0 var best: EUR[0 .. 99] = 0
        event offer(no: Invoice, x: EUR[1 .. 99]) { require x > best set bid[no] = x set best = x set leader = no }
        event close { require leader != none assert bid[leader] == best }",
        "claims/close",
        &[("set leader = no", "if leader == none { set leader = no }")],
    );
}

#[test]
fn a_share_pays_out_exactly_its_amount() {
    holds_until(
        "record Line { w: int[1 .. 99] } event spread(lines: list[Line], x: EUR[0 .. 99]) {
          require x <= fund and count(lines) > 0 ensures bank == old(bank) + x
          for l in lines share x as part by l.w { move part from fund to bank } }",
        "claims/spread",
        &[("part by l.w {", "whole by l.w { let part = round_down(whole, 0.02 EUR)")],
    );
}

#[test]
fn a_calendar_cannot_run_out_in_silence() {
    holds_until(
        "var due: date = 2027-01-01 event bill { require now <= 2027-12-24 set due = add_business_days(now, 5, Town) }",
        "range-safety/bill",
        &[("2027-12-24", "2027-12-27")],
    );
}

#[test]
fn a_counterexample_is_an_example_that_fails_and_blocks_sealing() {
    let source = r#"id Order matching "O-[0-9]{3}" record Line { no: Order, lot: Lot, net: EUR[-1 .. 600] }
        event pay(lines: list[Line] max 1, rate: percent[1 .. 2] decimals 3) { for l in lines { move l.net from fund to bank } }"#;
    let report = proven(source);
    let broken = report.obligations().iter().find(|each| each.id == "pool-safety/fund/floor").unwrap();
    let example = example_of(&report, broken, "found").unwrap();
    assert!(example.contains("no: \"O-0"), "{example}");
    let failures = parsed(&format!("{HEAD}{source}\n{example}")).failed_examples();
    assert!(matches!(&failures[..], [only] if only.message.ends_with("a breach of pool-safety/fund/floor")));

    let sealed = Manifest::seal(proven("example e { expect fund == 1_000 EUR }")).unwrap();
    Manifest::verify(sealed.text(), &Options::default()).unwrap();
    let error = Manifest::seal(proven("example e { expect fund == 2_000 EUR }")).unwrap_err();
    assert!(error.to_string().contains("expected 2_000 EUR, got 1_000 EUR"), "{error}");

    let source = sealed.contract().source();
    let forged = sealed.text().replace("fund == 1_000", "fund == 2_000");
    let forged = forged.replace(
        &proof_manifest::sha256(source),
        &proof_manifest::sha256(source.replace("fund == 1_000", "fund == 2_000")),
    );
    assert!(
        Manifest::verify(forged, &Options::default())
            .unwrap_err()
            .to_string()
            .contains("the example `e` fails")
    );
}

#[test]
fn a_party_has_a_figure_only_once_every_account_has_an_owner() {
    let figures = |payer: &str| {
        let contract = parsed(&format!(
            "{HEAD} account {payer}: EUR event pay {{ require bank < 70 EUR move 10 EUR from payer to bank }}"
        ));
        let parties = contract.party_exposure(&exposure(&contract, &Options::default()).unwrap());
        Vec::from_iter(parties.into_iter().flat_map(|each| [each.pays, each.receives]))
    };
    assert_eq!(figures("payer"), [const { Figure::NotStated }; 4]);
    assert_eq!(
        figures("payer of buyer"),
        ["70.00", "0.00", "0.00", "70.00"].map(|most| Figure::AtMost(most.into()))
    );
}

#[test]
fn an_amendment_takes_over_what_a_clause_keeps() {
    let old = r#"id Order matching "O-[0-9]+" register seen: Order bucket aid: EUR capacity 50 EUR over any 12 months
        event grant(no: Order) { require aid >= 20 EUR spend 20 EUR from aid append no to seen }"#;
    let sealed = Manifest::seal(proven(old)).unwrap();
    let log = r#"{"date": "2027-02-01", "event": "grant", "by": "buyer", "args": {"no": "O-17"}}"#;
    let opened = |new: String| -> proof_manifest::Result<Contract> {
        parsed(&format!("{HEAD}{new}")).opened_after(&sealed, log.as_bytes(), &LogFormat::default())
    };
    let renamed =
        opened(old.replace("aid", "help").replace("50 EUR", "80 EUR") + "opening 1 { carry aid to help }")
            .unwrap();
    assert!(
        renamed
            .opening_facts()
            .unwrap()
            .iter()
            .any(|fact| (&*fact.subject, &*fact.carried) == ("help", "60 EUR"))
    );
    for (from, to, cause) in [
        ("12 months", "36 months", "over any 36 months"),
        ("[0-9]+", "[0-9]", "does not match its new pattern"),
    ] {
        let error = opened(old.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_schedule_may_be_on_a_constant() {
    holds_until(
        "const maturity = add_months(2027-01-31, 2) var owed: int[0 .. 5] = 5
        schedule repay on maturity { set owed = 0 }
        invariant repaid: now > 2027-03-31 implies owed == 0",
        "claims/repaid",
        &[("31, 2)", "31, 3)")],
    );
}

#[test]
fn the_budget_bounds_the_work_on_a_long_product() {
    let mut options = Options::default();
    (options.budget, options.only) = (3_000_000, Some("range-safety".into()));
    let source = "contract t term 2013-01-01 .. 2014-01-10 party agent unit USD decimals 10
        var owed: USD = 5000 USD var rate: percent decimals 16 = 8%
        event fix(new: percent[-50 .. 100] decimals 16) by agent { set rate = new }
        fn nth(k: int) -> date { return add_months(2013-02-01, k) }
        schedule repay every 3 months {
          let factor = annuity_factor(max(0.01, 1 + rate * years_actual_365(nth(k - 1), nth(k))) for k in 0 .. 11 where nth(k) > now)
          set owed = owed - round_half_even(owed / max(1, factor))
        }";
    let report = prove(&parsed(source), &options).unwrap();
    assert!(report.obligations().iter().all(|each| each.verdict != Verdict::Violated));
}

#[test]
fn a_run_that_needs_more_ids_than_a_pattern_has_spoils_no_other() {
    let source = r#"contract c party p id Seat matching "A|B" register taken: Seat capacity 9
        event book(seat: Seat) { require count(taken) < 9 append seat to taken }
        event book_two(one: Seat, other: Seat) { require count(taken) == 1 append one to taken append other to taken }
        invariant few: count(taken) <= 2 invariant single: count(taken) <= 1"#;
    let mut options = Options::default();
    (options.engine, options.only) = (Some(proof_manifest::Engine::Search), Some("claims".into()));
    let report = prove(&parsed(source), &options).unwrap();
    let verdicts = Vec::from_iter(report.obligations().iter().map(|each| each.verdict));
    assert_eq!(verdicts, [Verdict::Unknown, Verdict::Violated]);
}

#[test]
fn a_party_receives_with_every_entry_of_its_accounts() {
    let source = |amount: u8| {
        format!(
            "contract c term 2027-01-01 .. 2027-12-31 party landlord party tenant unit EUR id Ref
            account rent of landlord: EUR account bank of tenant: EUR account ledger[Ref] of tenant: EUR
            pool held: EUR = 9 EUR capacity 9 EUR var due[Ref]: date = 2027-01-01
            event notice(r: Ref) by landlord {{ set due[r] = now + 1 days }}
            schedule charge for r in Ref on due[r] {{ move {amount} EUR from ledger[r] to rent }}
            event reclaim by tenant {{ move held from held to bank }}
            way_out refund: held to tenant {{ wait until 2027-12-31 tenant sends reclaim }}"
        )
    };
    for (amount, expected) in [(0, Verdict::Proven), (9, Verdict::Violated)] {
        let report = prove(&parsed(&source(amount)), &Options::default()).unwrap();
        let claims = report.obligations().iter().filter(|each| each.id.starts_with("claims/refund"));
        assert_eq!(claims.map(|each| each.verdict).max(), Some(expected));
    }
}

#[test]
fn the_deepest_sources_need_no_more_than_a_usual_stack() {
    let mut options = Options::default();
    options.budget = 200_000;
    for source in proof_manifest_testkit::deepest_sources() {
        let report = prove(&parsed(&proof_manifest::authoring::format(source).unwrap()), &options).unwrap();
        let conservation = report.obligations().iter().find(|each| each.property == "conservation");
        assert_eq!(conservation.unwrap().verdict, Verdict::Proven);
    }
}

#[test]
fn a_party_gains_nothing_from_its_own_other_pool() {
    holds_until(
        "party tenant account home of tenant: EUR account elsewhere: EUR
        pool held: EUR = 9 EUR capacity 9 EUR pool savings of tenant: EUR = 9 EUR capacity 9 EUR
        event out by tenant { move held from held to home }
        way_out refund: held to tenant { tenant sends out }",
        "claims/refund",
        &[("move held from held to home", "move held from savings to home move held from held to elsewhere")],
    );
}

#[test]
fn after_an_opening_a_run_names_no_more_ids_than_the_pattern_has() {
    let source = r#"contract c party p unit EUR id Stage matching "S[12]" account bank: EUR account payer: EUR
        register done: Stage capacity 9
        event claim(stage: Stage) { require stage not in done and count(done) < 9 append stage to done move 1 EUR from payer to bank }"#;
    let options = Options::default();
    let first = Manifest::seal(prove(&parsed(source), &options).unwrap()).unwrap();
    let line =
        |stage| format!("{{\"event\": \"claim\", \"by\": \"p\", \"args\": {{\"stage\": \"{stage}\"}}}}\n");
    for (log, reached) in [(line("S1"), Verdict::Proven), (line("S1") + &line("S2"), Verdict::Declared)] {
        let next = parsed(&format!("{source} const unused = 1")).opened_after(
            &first,
            log.as_bytes(),
            &LogFormat::default(),
        );
        let mut quick = options.clone();
        quick.budget = 1_000_000;
        let amended = first.amend(prove(&next.unwrap(), &quick).unwrap()).unwrap();
        let report = Manifest::verify(amended.text(), &options).unwrap().report().clone();
        assert_eq!(
            report.obligations().iter().find(|each| each.id == "dead-branches/claim").unwrap().verdict,
            reached
        );
    }
}
