//! What `diff`, `amend` and the redline say for each party.

use crate::support::{Folder, GRANT, each, edited};

const SUPPLY: &str = r#"contract supply
term 2027-01-01 .. 2027-12-31
party buyer "Buyer Ltd"
party supplier "Supplier Ltd"
unit EUR
unit hour
const rate = 80 EUR per hour
account buyer_bank: EUR
account supplier_bank: EUR
account insurer: EUR
account payer: EUR
pool budget: EUR = 800 EUR capacity 800 EUR
var visits: int[0 .. 9] = 0
var price: EUR[0 .. 100] = 10 EUR
/// Clause 1.
ceiling cap: supplier_bank <= 9_000 EUR
event work(used: hour[1 .. 5]) by supplier {
  require used * rate <= budget
  move used * rate from budget to supplier_bank
}
event visit by supplier {
  require visits < 3
  set visits = visits + 1
  move 50 EUR from buyer_bank to supplier_bank
}
event insure by buyer { move price from payer to insurer }
"#;

/// The ids of the regressions, which the exit status must agree with.
#[track_caller]
fn regressions(folder: &Folder, old: &str, new: &str) -> Vec<String> {
    folder.write("old.contract", old);
    folder.write("new.contract", new);
    let run = folder.run("diff old.contract new.contract --format json");
    let changes = run.json();
    let found = each(&changes["changes"]).filter(|change| change["kind"] == "regression");
    let ids = Vec::from_iter(found.map(|change| change["id"].as_str().unwrap().to_owned()));
    run.exits(i32::from(!ids.is_empty()));
    ids
}

#[test]
fn what_makes_a_party_worse_off_is_a_regression() {
    let folder = Folder::new();
    let unbounded = ["exposure/insurer/receives", "exposure/payer/pays"];
    let source =
        edited(SUPPLY, "ceiling cap: supplier_bank <= 9_000 EUR", "ceiling cap: budget <= 9_000 EUR");
    for (old, new, expected) in [
        // The budget caps both versions alike, so only the amount shows it.
        ("rate = 80", "rate = 160", &["event/work"][..]),
        ("visits < 3", "visits < 4", &["event/visit", "exposure/buyer_bank/pays"]),
        ("visits < 3", "visits < 2", &["event/visit", "exposure/supplier_bank/receives"]),
        ("= 10 EUR", "= 20 EUR", &[unbounded[0], unbounded[1], "var/price"]),
        ("hour[1 .. 5]", "hour[1 .. 6]", &["event/work"]),
        ("Supplier Ltd", "Shell Ltd", &["party/supplier"]),
        ("event visit by supplier", "event visit", &["event/visit"]),
        ("2027-12-31", "2047-12-31", &["contract/term", unbounded[0], unbounded[1]]),
        (
            "event insure",
            "event tidy by buyer { move 0 EUR from budget to payer } event insure",
            &["event/tidy"],
        ),
    ] {
        assert_eq!(regressions(&folder, &source, &edited(&source, old, new)), expected, "{new}");
    }
}

#[test]
fn a_harmless_amendment_needs_nothing_accepted_even_without_a_bound() {
    let folder = Folder::new();
    for (old, new) in [
        ("Clause 1.", "Clause one."),
        ("<= 9_000", "<= 2_000"),
        ("event work", "invariant funded: budget >= 0\nevent work"),
        ("to insurer", "to insurer  ensures insurer >= old(insurer)"),
        ("event work", "party auditor\nevent notice {}\nevent work"),
    ] {
        assert_eq!(regressions(&folder, SUPPLY, &edited(SUPPLY, old, new)), [""; 0], "{new}");
    }
}

#[test]
fn a_rate_in_a_guard_is_a_rate() {
    let source = "contract c party p unit E account bank: E pool fund: E = 90 E capacity 90 E
        event bill(hours: int[1 .. 9], amount: E[1 .. 90]) {
          let most = hours * 5 E
          require amount <= fund and amount <= most
          move amount from fund to bank
        }";
    assert_eq!(regressions(&Folder::new(), source, &edited(source, "* 5 E", "* 10 E")), ["event/bill"]);
}

#[test]
fn a_balance_that_nets_payments_hides_none() {
    let source =
        "contract c party p unit E account bank: E pool fund: E = 9 E capacity 9 E pool fines: E capacity 9 E
        event pay { move fund from fund to bank }
        event fine { require bank >= 1 E and fines < 1 E  move 1 E from bank to fines }";
    let found = regressions(&Folder::new(), source, &edited(source, "fines < 1", "fines < 9"));
    assert_eq!(found, ["event/fine", "exposure/bank/pays"]);
}

#[test]
fn in_mid_life_both_versions_are_judged_from_the_opening() {
    let folder = Folder::new();
    // From the first state a run gets to 12, but after a first draw of 1 none gets past 6.
    let source = "contract c party club unit EUR account club_bank: EUR pool fund: EUR = 12 EUR capacity 12 EUR
        event small by club { require fund == 12 EUR  move 1 EUR from fund to club_bank }
        event large by club { require fund >= 6 EUR  move (if fund == 12 EUR then fund else 1 EUR) from fund to club_bank
            require fund != 5 EUR }";
    folder.write("old.contract", source);
    folder.write("log", r#"{"event": "small", "by": "club"}"#);
    folder.run("genesis old.contract -o m0.yaml").exits(0);
    // From the first state this would take away the 12.
    folder.write("new.contract", edited(source, "fund != 5 EUR", "fund > 5 EUR and fund < 12 EUR"));
    folder.run("diff old.contract new.contract").exits(1).says("exposure/club_bank/receives");
    folder.run("amend new.contract --previous m0.yaml --log log -o m1.yaml --accept event/large").exits(0);

    // Only a search finds this one, and the chain that accepts it verifies with none.
    folder.write("new.contract", edited(source, "fund != 5", "fund != 8"));
    let amend = "amend new.contract --previous m0.yaml --log log -o m2.yaml --accept event/large";
    folder
        .run(amend)
        .exits(1)
        .says("before  club_bank <= 6 EUR")
        .says("--accept exposure/club_bank/receives");
    folder.run(&format!("{amend} --accept exposure/club_bank/receives")).exits(0);
    folder.run("verify m0.yaml m2.yaml --proofs-only").exits(0);
    folder.write("m2.yaml", edited(&folder.read("m2.yaml"), "exposure/club_bank", "exposure/nobody"));
    folder.run("verify m0.yaml m2.yaml --proofs-only").exits(1).says("accepts what is no regression");
}

#[test]
fn the_headline_is_no_all_clear_while_a_term_has_changed() {
    let folder = Folder::with_grant();
    folder.write("new.contract", edited(GRANT, "Clause 1", "Clause 2"));
    assert!(folder.run("diff grant.contract new.contract").exits(0).stdout.starts_with("1 changed term\n"));
    assert!(
        folder
            .run("diff grant.contract new.contract --format markdown")
            .stdout
            .starts_with("**1 changed term**")
    );
    folder.run("render grant.contract new.contract -o page.html").exits(0);
    let page = folder.read("page.html");
    assert!(
        page.contains("<p id=\"headline\"><span class=\"badge doubtful\">")
            && !page.contains("no regression")
    );

    folder.run("diff grant.contract new.contract --no-exposure").exits(0);
    folder.write("new.contract", edited(GRANT, "1 .. 5", "1 .. 6"));
    folder.run("diff grant.contract new.contract --no-exposure").exits(1).says("exposure was not compared");
    assert!(!folder.run("diff grant.contract new.contract").exits(1).stdout.contains("not compared"));
}

#[test]
fn an_amendment_of_another_manifest_is_called_so_first() {
    let folder = Folder::with_signed_grant();
    folder.write("other.contract", format!("// Another.\n{GRANT}"));
    folder.write("log", "");
    folder.run("genesis other.contract -o other.yaml").exits(0);
    folder.run("amend grant.contract --previous other.yaml --log log -o m1.yaml").exits(0);
    folder.run("diff other.yaml m1.yaml").exits(0);
    for command in ["diff", "diff --format markdown", "render -o page.html"] {
        let said = folder.run(&format!("{command} m0.yaml m1.yaml")).exits(1).stdout;
        assert!(said.lines().next().unwrap().contains("does not follow the first"), "{said}");
    }
    assert!(folder.run("diff m0.yaml m1.yaml --format json").exits(1).json()["does_not_follow"].is_string());
    assert!(
        folder
            .read("page.html")
            .contains("<header><p class=\"kind\">Redline against a manifest that it does not follow")
    );
}
