//! What the clauses of real contracts mean, what is refused, and how they carry over and compare.

use proof_manifest::{ChangeKind, Contract, Options, Report, diff};

use crate::parsed;

pub const HEAD: &str = "contract c term 2027-01-01 .. 2029-12-31 party buyer party seller
    unit EUR decimals 2 unit kWh id Invoice enum Lot { a, b, c }
    calendar Town { weekend saturday, sunday holidays 2027-03-26, 2027-03-29 until 2027-12-31 }
    account bank of seller: EUR pool fund: EUR = 1_000 EUR capacity 1_000 EUR\n";

fn failures(declarations: &str) -> Vec<String> {
    parsed(&format!("{HEAD}{declarations}")).failed_examples().into_iter().map(|each| each.message).collect()
}

#[test]
fn figures_are_those_worked_out_elsewhere() {
    let table = "const rate[EUR] = { up to 100 EUR => 10%, below 500 EUR => 5%, _ => 1% }";
    for fact in [
        "round_half_up(annuity(200_000 EUR, 3.875% / 12, 360)) == 940.47 EUR",
        "annuity(90 EUR, 0%, 3) == 30 EUR",
        "round_half_up(100 EUR / annuity_factor(110% for k in 1 .. 2)) == 57.62 EUR",
        "product(1 + k * 1% for k in 1 .. 3 where k != 2) == 1.0403",
        "pow(-2, 3) == -8 and pow(2, -2) == 0.25 and pow(0, 0) == 1",
        "1_000 kWh * 0.004275 EUR per kWh == 4.275 EUR",
        "floor(-0.001 EUR) == -0.01 EUR",
        "max(k * (5 - k) for k in 0 .. 5) == 6 and min(-k for k in 1 .. 4 where k < 3) == -2",
        "rate[100 EUR] == 10% and rate[100.01 EUR] == 5% and rate[500 EUR] == 1%",
        "graduated(600 EUR, rate) == 31 EUR and graduated(-5 EUR, rate) == 0",
        "add_business_days(2027-03-25, 1, Town) == 2027-03-30 and weekday(2027-03-30) == tuesday",
        "a in {a, b} and c not in {a, b}",
    ] {
        assert_eq!(failures(&format!("{table} example e {{ expect {fact} }}")), [""; 0], "{fact}");
        assert_eq!(failures(&format!("{table} example e {{ expect not ({fact}) }}")).len(), 1, "{fact}");
    }
}

#[test]
fn runs_come_out_as_the_manual_says() {
    let counting = |due: &str, dates: &[&str]| {
        let each = (1..).zip(dates).map(|(n, day)| format!("on {day} expect n == {n} and last == {day} "));
        let (steps, count): (String, _) = (each.collect(), dates.len());
        format!(
            "var n: int = 0 var last: date = 2027-01-01 schedule s {due} {{ set n = n + 1 set last = now }}
            example e {{ {steps} on 2029-12-31 expect n == {count} }}"
        )
    };
    let runs = [
        &counting("every 6 months until 2028-01-01", &["2027-07-01", "2028-01-01"]),
        &counting("every quarter on month ends until 2027-09-29", &["2027-03-31", "2027-06-30"]),
        &counting("every 12 months from 2027-02-10 on month ends", &["2027-02-28", "2028-02-29", "2029-02-28"]),
        &counting("every month from 2027-02-26 until 2027-04-26 shifted following in Town", &["2027-02-26", "2027-03-30", "2027-04-26"]),
        "account part[Lot]: EUR const weight[Lot] = { c => 0, _ => 3 }
        event even { for l in Lot share 100 EUR as x by 1 { move x from fund to part[l] } }
        event odd { for l in Lot share 0.01 EUR as x by weight[l] { move x from fund to part[l] } }
        example e { buyer sends even expect part[a] == 33.34 EUR and part[b] == 33.33 EUR and part[c] == 33.33 EUR
          buyer sends odd expect part[a] == 33.35 EUR and part[c] == 33.33 EUR }",
        r#"record Line { no: Invoice, net: EUR[0 .. 90] } account part[Invoice]: EUR var top: EUR = 0
        event spread(lines: list[Line]) { set top = max(l.net for l in lines)
          for l in lines share 10 EUR as x by l.net { move x from fund to part[l.no] } }
        example e { buyer sends spread(lines: [{no: "x", net: 1 EUR}, {no: "y", net: 2 EUR}, {no: "z", net: 0 EUR}])
          expect part["x"] == 3.34 EUR and part["y"] == 6.66 EUR and part["z"] == 0 and top == 2 EUR }"#,
        r#"var cell[Invoice, Lot]: int = { a => 1, _ => 2 } event bump(no: Invoice, l: Lot) { set cell[no, l] = cell[no, l] * 5 }
        example e { buyer sends bump(no: "x", l: b) expect cell["x", b] == 10 and cell["x", c] == 2 and cell["y", a] == 1 }"#,
        r#"var leader: Invoice = none var hits[Invoice]: int = 0 event lead(no: Invoice) { set leader = no }
        event hit { require leader != none set hits[leader] = hits[leader] + 1 set leader = none }
        example e { buyer sends hit refused buyer sends lead(no: "x") buyer sends lead(no: "y") expect leader == "y"
          buyer sends hit expect hits["y"] == 1 and hits["x"] == 0 and leader == none }"#,
        r#"id Order matching "O-[0-9]{2}" event place(no: Order) {}
        example e { buyer sends place(no: "O-12") buyer sends place(no: "O-123") refused buyer sends place(no: "xO-12") refused }"#,
        "bucket aid[Lot]: EUR capacity { a => 100 EUR, _ => 5 EUR } over any month
        event grant(x: EUR[0 .. 100]) { require x <= aid[a] spend x from aid[a] }
        example e { on 2027-01-31 buyer sends grant(x: 30 EUR) 2 times on 2027-02-10 buyer sends grant(x: 40 EUR)
          on 2027-02-27 buyer sends grant(x: 0.01 EUR) refused on 2027-02-28 expect aid[a] == 60 EUR and aid[b] == 5 EUR
          on 2027-03-10 expect aid[a] == 100 EUR }",
        r#"event bill(no: Invoice) by seller {} event pay(no: Invoice) {}
        duty payment for no in Invoice after bill: buyer must pay by now + 30 days else { move 40 EUR from fund to bank }
        example e { seller sends bill(no: "x") seller sends bill(no: "y") on 2027-01-20 seller sends bill(no: "x")
          on 2027-01-31 buyer sends pay(no: "y") seller sends pay(no: "x") expect bank == 0
          on 2027-02-01 expect bank == 40 EUR and not payment.open["x"] on 2029-12-31 expect bank == 40 EUR }"#,
        "event reset(rate: percent[0 .. 9] decimals 3) {}
        example e { buyer sends reset(rate: 3.875%) buyer sends reset(rate: 3.8755%) refused }",
    ];
    runs.iter().for_each(|run| assert_eq!(failures(run), [""; 0], "{run}"));
}

#[test]
fn a_failing_example_shows_expected_beside_got() {
    let events = "event pay(x: EUR[0 .. 2_000]) by buyer { move x from fund to bank }
        event late { assert is_business_day(now, Town) }";
    for (steps, message) in [
        ("buyer sends pay(x: 5 EUR) expect bank == 6 EUR", "expected 6 EUR, got 5 EUR"),
        ("buyer sends pay(x: 5 EUR) refused", "expected a refusal, got an accepted step"),
        ("seller sends pay(x: 5 EUR)", "got a refusal, as that party may not send it"),
        ("buyer sends pay(x: 1_001 EUR) expect no breach", "got a breach of pool-safety/fund/floor"),
        ("on 2028-01-03 buyer sends late refused", "got a fault at `is_business_day(now, Town)`"),
    ] {
        let found = failures(&format!("{events} example e {{ {steps} }}"));
        assert!(matches!(&found[..], [only] if only.ends_with(message)), "{found:?}");
    }
}

#[test]
fn a_long_chain_of_else_if_is_one_level() {
    let links = |link: fn(usize) -> String| String::from_iter((0..700).map(link));
    let (statement, value) = (
        links(|n| format!("if k <= {n} {{ set x = {n} }} else ")),
        links(|n| format!("if 9 / (k - {n} + 1) > 4 then {n} else ")),
    );
    let source = format!(
        "var x: int = 0 event e(k: int[0 .. 999]) {{ {statement} {{ set x = -1 }} }} event f(k: int[0 .. 999]) {{ set x = {value} -1 }}
        example e {{ buyer sends e(k: 650) expect x == 650 buyer sends e(k: 700) expect x == -1 buyer sends f(k: 431) expect x == 430 }}"
    );
    assert_eq!(failures(&source), [""; 0]);
}

#[test]
fn the_new_words_are_still_names() {
    parsed(
        "contract example term 2027-01-01 .. party duty party by unit calendar id matching enum share { up, below, none }
        var example: share = none var monday: date = 2027-01-05 const after = 3 calendar const day = 2
        fn year(until: int) -> int { return until } event way_out by duty {} event duty by by { set example = up }
        schedule calendar on monday { for over in share { assert year(day) > 0 } }",
    );
}

#[test]
fn what_has_no_meaning_is_refused() {
    for (declarations, code) in [
        ("calendar K { holidays 2027-01-01 }", "E0305"),
        ("calendar K { holidays 2028-01-01 until 2027-12-31 }", "E0305"),
        ("schedule s every month shifted following in Town {}", "E0305"),
        ("schedule s every day until 2027-02-01 shifted following in Town {}", "E0305"),
        ("schedule s every week on month ends {}", "E0303"),
        ("var due[Invoice]: date = 2027-01-02 schedule s for i in Invoice on due[i] {}", "E0504"),
        ("const t[int] = { up to 2 => 1, below 2 => 2, _ => 3 }", "E0305"),
        ("const t[int] = { up to 2 => 1 }", "E0601"),
        ("const t[Lot] = { a => 1, b => 2 }", "E0601"),
        ("var v[Lot]: int[0 .. 5] = { a => 6, _ => 0 }", "E0305"),
        ("var v[Invoice, Invoice]: int = 0", "E0303"),
        ("var v[Lot, Lot]: int = 0 var v.a: int = 0", "E0202"),
        (r#"id K matching "[a-""#, "E0103"),
        ("var n: int = 0 invariant i: pow(2, n) > 0", "E0506"),
        ("var l: Invoice = none var n[Invoice]: int = 0 invariant i: n[l] == 0", "E0206"),
        ("event e {} duty d: buyer must e by 2027-05-01 else {} event f { set d.open = false }", "E0303"),
        ("event e by seller {} duty d: buyer must e by 2027-05-01 else {}", "E0303"),
        ("event e {} way_out w: fund to bank { wait until now + 1 days buyer sends e }", "E0310"),
        (
            "record R { x: int[0 .. 9] } event e(l: list[R]) { for r in l share 9 EUR as x by fund { move x from fund to bank } }",
            "E0307",
        ),
        ("event e(x: EUR[0 .. 9]) { for l in Lot share x / 3 as y by 1 {} }", "E0302"),
        (
            "event e { for i in 1 .. 1_200 { for j in 1 .. 1_200 { for k in 1 .. 1_200 { assert i + j > k } } } }",
            "E0506",
        ),
    ] {
        let error =
            Contract::parse(format!("{HEAD}{declarations}"), &Options::default()).expect_err(declarations);
        assert_eq!(
            Vec::from_iter(error.rejection().unwrap().diagnostics.iter().map(|each| each.code)),
            [code],
            "{declarations}"
        );
    }
}

#[test]
fn diff_sees_each_edit_of_a_clause() {
    let source = format!(
        r#"{HEAD} id Order matching "O-[0-9]+" const price[Lot] = {{ a => 4 EUR, _ => 9 EUR }}
        bucket aid: EUR capacity 50 EUR over any 36 months pool cell[Lot]: EUR capacity {{ a => 5 EUR, _ => 6 EUR }}
        event buy(no: Order, l: Lot, r: percent[0 .. 9] decimals 3) {{ require is_business_day(now, Town) move price[l] from fund to bank }}
        event close {{ move fund from fund to bank }} schedule s every month until 2027-06-01 {{ move 1 EUR from fund to bank }}
        duty d after buy: buyer must close by now + 30 days else {{ move 2 EUR from fund to bank }}
        way_out w: fund to bank when fund > 0 {{ buyer sends close }}
        example one {{ buyer sends buy(no: "O-1", l: a, r: 1%) expect bank == 4 EUR }}
        invariant i: all(i not in seen or 1 > 0 for i in Invoice) register seen: Invoice"#
    );
    for (old, new, regressions) in [
        ("a => 4 EUR", "a => 5 EUR", &["event/buy", "example/one"][..]),
        ("{ a => 4 EUR, _ => 9 EUR }", "{ b | c => 9 EUR, a => 4.00 EUR }", &[]),
        ("2027-03-26", "2027-03-25", &["event/buy"]),
        ("O-[0-9]+", "P-[0-9]+", &["example/one", "id/Order"]),
        ("decimals 3", "decimals 4", &["event/buy"]),
        ("36 months", "12 months", &["bucket/aid", "ceiling-safety/aid"]),
        ("a => 5 EUR", "a => 7 EUR", &["pool-safety/cell/capacity"]),
        ("2027-06-01", "2027-07-01", &["schedule/s"]),
        ("30 days", "60 days", &["duty/d", "event/buy"]),
        ("buyer must", "seller must", &["duty/d", "event/close"]),
        ("fund > 0", "fund > 5 EUR", &["claims/w"]),
        ("bank of seller", "bank of buyer", &["account/bank"]),
        ("1 > 0", "fund >= 0", &["claims/i"]),
    ] {
        let [before, after] =
            [source.clone(), source.replace(old, new)].map(|each| Report::unchecked(&parsed(&each)));
        let changes = diff(&before, &after);
        let found = changes.changes().iter().filter(|each| each.kind == ChangeKind::Regression);
        assert_eq!(Vec::from_iter(found.map(|each| &*each.id)), regressions, "{new}");
    }
}
