//! Where each lint speaks, and where it stays quiet. `explain` has one plain case of each.

use crate::{PARTIES_AND_POOL, check, run};

const PAY: &str = "event pay { move budget from budget to seller }\n";

#[track_caller]
fn assert_count(code: &str, cases: &[(usize, &str)]) {
    for (count, clauses) in cases {
        let codes = check(&format!("{PARTIES_AND_POOL}{PAY}{clauses}"), "").codes();
        assert!(codes.iter().all(|found| found.starts_with('W')), "{clauses}: {codes:?}");
        assert_eq!(codes.iter().filter(|found| *found == code).count(), *count, "{clauses}");
    }
}

#[test]
fn unused() {
    assert_count(
        "W0001",
        &[
            (0, "party witness const _spare = 1"),
            (0, "id Ref event note(reference: Ref) {}"),
            (0, "enum Lot { a, b } event count { require sum(1 for lot in Lot) == 2 }"),
            (1, "event note(amount: EUR[1 .. 2]) {}"),
            (1, "event note { let half = budget / 2 }"),
            (4, "unit kg id Ref enum Lot { a } type Small = int[0 .. 1]"),
        ],
    );
}

#[test]
fn never_read() {
    assert_count(
        "W0002",
        &[
            (1, "var n: int[0 .. 9] = 0 event tick { set n = min(n + 1, 9) }"),
            (0, "var n: int[0 .. 9] = 0 event tick { require n < 9 set n = n + 1 }"),
            (0, "var on: bool = false event flip { set on = true } possible lit: on"),
            (0, "register seen: Party capacity 1 event greet { append sender to seen }"),
            (
                0,
                "term 2027-01-01 .. 2027-01-09 var due: date = 2027-01-01 event e { set due = now } schedule s on due {}",
            ),
        ],
    );
}

#[test]
fn twin_events() {
    let pair = |guard: &str, by: &str| {
        format!(
            "event one(a: EUR[1 .. 9]) {{ require a <= budget else \"no\" move a from budget to seller }}
             party other event two(b: EUR[1 .. 9]) {by} {{ {guard} move b from budget to seller }}"
        )
    };
    assert_count(
        "W0003",
        &[
            (1, &pair("require not (b > budget)", "")),
            (1, &pair("require b < budget + 0.01 EUR require budget > 0", "")),
            (0, &pair("require b < budget", "")),
            (0, &pair("require b <= budget", "by buyer")),
            (0, "event one {} event two {}"),
            (0, "event again { move budget from budget to seller } join both when all of pay, again {}"),
        ],
    );
}

#[test]
fn idle_guard() {
    let guarded = |guard| {
        format!("event part(a: EUR[1 .. 9]) {{ require a <= budget {guard} move a from budget to seller }}")
    };
    assert_count(
        "W0006",
        &[
            (0, &guarded("")),
            (0, &guarded("require a > 1 EUR")),
            (1, &guarded("require (a > 0) // always\n else \"för lite\"")),
            (1, &guarded("require budget > 0")),
            (
                0,
                "action need(a: EUR) { require a <= 5 EUR } event small { do need(1 EUR) } event any(a: EUR[1 .. 9]) { do need(a) }",
            ),
            (0, "event late(a: EUR[1 .. 9]) { move a - 2 EUR from budget to seller require a >= 2 EUR }"),
            (0, "event dead { require budget < 0 require budget > 0 }"),
        ],
    );
}

#[test]
fn lookalike_name() {
    assert_count(
        "W0008",
        &[
            (0, "const modern = 1 const modem = 2 const pris = 3 const prís = 4"),
            (0, "const сумма_EUR = 1 const 価格です = 2"),
            (1, "const cap = 1 const сар = 2"),
            (1, "const r\u{430}te = 1"),
        ],
    );
}

#[test]
fn a_profile_allows_or_denies_by_name_or_code() {
    let source = format!("{PARTIES_AND_POOL}{PAY}const spare = 1");
    let outcome = |profile| Some(check(&source, profile)).map(|ran| (ran.status, ran.codes())).unwrap();
    assert_eq!(outcome(""), (0, vec!["W0001".into()]));
    assert_eq!(outcome("lints: {W0001: allow}"), (0, vec![]));
    assert_eq!(outcome("lints: {unused: deny}"), (1, vec!["W0001".into()]));
    assert_eq!(outcome("lints: {unused: allow, open-event: warn}"), (0, vec!["W0009".into()]));

    let sealed =
        run("genesis a.contract --profile p", &[("a.contract", &source), ("p", "lints: {unused: deny}")]);
    assert_eq!((sealed.status, sealed.text.contains("nothing is sealed")), (1, true));
    let misspelt = check(&source, "lints: {unusde: deny}");
    assert_eq!((misspelt.status, misspelt.text.contains("`lints` names `unusde`")), (2, true));
}

#[test]
fn prose_figure() {
    assert_count(
        "W0012",
        &[
            (0, "/// Clause 9: at most 1,000 euros, or a thousand.\nceiling total: seller <= 1_000 EUR"),
            (1, "/// At most 900 euros.\nceiling total: seller <= 1_000 EUR"),
            (
                0,
                "const fee = 5%\n/// Five per cent, which is five points, and leaves 95%.\nevent tip { move round_down(fee of budget) from budget to seller }",
            ),
            (
                2,
                "const fee = 5%\n/// A tenth of it, or 6%.\nevent tip { move round_down(fee of budget) from budget to seller }",
            ),
            (
                1,
                "const other = 6%\n/// It is 6%.\nevent tip { move round_down(5% of budget) from budget to seller }",
            ),
            (
                0,
                "term 2027-01-01 .. 2027-12-31\n/// By 30 June 2027.\nevent claim { require now <= 2027-06-30 }",
            ),
            (
                1,
                "term 2027-01-01 .. 2027-12-31\n/// By 30 July 2027.\nevent claim { require now <= 2027-06-30 }",
            ),
        ],
    );
}
