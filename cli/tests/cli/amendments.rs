//! Amendments, their openings, and chains of them.

use serde_json::json;

use crate::support::{Folder, GRANT, as_windows_saves_it, draw, edited};

/// Seals `source` as `name`, after `previous`, and has both parties sign it.
#[track_caller]
fn amend(folder: &Folder, previous: &str, name: &str, source: &str, options: &str) {
    folder.write("next.contract", source);
    let log = if options.contains("--log") { "" } else { "--log empty" };
    let options = format!("{options} {log} --accept event/draw");
    folder
        .run(&format!(
            "amend next.contract --previous {previous} -o {name} {options} --as funder --key funder"
        ))
        .exits(0);
    folder.run(&format!("sign {name} --as club --key club {options}")).exits(0);
}

fn with_range(most: u32) -> String {
    edited(GRANT, "1 .. 5", &format!("1 .. {most}"))
}

#[test]
fn an_opening_alone_can_move_the_exposure() {
    let folder = Folder::new();
    folder.write("a.contract", "contract a party p unit E account kept: E account lost: E pool fund: E = 9 E capacity 9 E
        event keep { move fund from fund to kept } event lose { require fund > 0 move 1 E from fund to lost }");
    folder.write("log", r#"{"event": "lose", "by": "p"}"#);
    folder.run("genesis a.contract -o 0.yaml").exits(0);
    folder.run("amend a.contract --previous 0.yaml --log log -o 1.yaml").exits(0);
    for format in ["text", "markdown"] {
        folder
            .run(&format!("diff 0.yaml 1.yaml --format {format}"))
            .exits(0)
            .says("kept can hold: 8 E (was 9 E)");
    }
}

#[test]
fn a_chain_verifies_in_any_order_but_only_whole() {
    let folder = Folder::with_signed_grant();
    amend(&folder, "m0.yaml", "m1.yaml", &with_range(6), "");
    amend(&folder, "m1.yaml", "m2.yaml", &with_range(7), "");
    folder.write("rival.contract", with_range(8));
    folder
        .run("amend rival.contract --previous m0.yaml --log empty --accept event/draw -o rival1.yaml")
        .exits(0);
    folder.forge("rival1.yaml", &folder.read("rival1.yaml"));
    let verify = |names: &str| folder.run(&format!("verify {names} --signers signers"));
    verify("m2.yaml m0.yaml m1.yaml").exits(0).says("proven from the opening");
    verify("m0.yaml m2.yaml").exits(1).says("the chain has a gap");
    verify("m1.yaml m2.yaml").exits(1).says("the chain has a gap");
    verify("m0.yaml m1.yaml rival1.yaml").exits(1).says("the chain forks");
    verify("m0.yaml rival1.yaml m2.yaml").exits(1).says("foreign link");
    folder.run("verify m2.yaml --proofs-only").exits(0).says("the earlier versions were not given");
    folder.run("sign m2.yaml --as club --key club --previous rival1.yaml").exits(1).says("foreign link");
}

#[test]
fn nobody_signs_an_amendment_without_seeing_what_it_changes() {
    let folder = Folder::with_signed_grant();
    amend(&folder, "m0.yaml", "m1.yaml", &with_range(6), "");
    folder
        .run("sign m1.yaml --as club --key club --log empty")
        .exits(1)
        .says("+event draw(amount: EUR[1 .. 6])");
    folder.shell("rm m0.yaml; manifest sign m1.yaml --as club --key club").exits(2).says("pass --previous");
}

#[test]
fn a_regression_must_be_accepted_and_stays_on_record() {
    let folder = Folder::with_signed_grant();
    let raised = edited(GRANT, "award = 12", "award = 20");
    folder.write("raised.contract", &raised);
    folder
        .run("amend raised.contract --previous m0.yaml --log empty")
        .exits(1)
        .says("pass --accept ceiling-safety/total");
    assert!(!folder.path("raised.1.manifest.yaml").exists());

    amend(&folder, "m0.yaml", "m1.yaml", &raised, "--accept ceiling-safety/total");
    let verify = "verify m0.yaml m1.yaml --signers signers";
    folder.run(verify).exits(0).says("the regression ceiling-safety/total");
    folder.forge(
        "m1.yaml",
        &edited(&folder.read("m1.yaml"), "accepted:\n    - ceiling-safety/total", "accepted: []"),
    );
    folder
        .run(verify)
        .exits(1)
        .says("a regression that it does not record as accepted: ceiling-safety/total");
    folder.run("sign m1.yaml --as club --key club").exits(1).says("does not record as accepted");
}

#[test]
fn a_party_who_is_removed_must_sign_too() {
    let folder = Folder::with_signed_grant();
    folder.write("alone.contract", edited(GRANT, "party funder \"The Town\"\n", ""));
    folder
        .run("amend alone.contract --previous m0.yaml -o m1.yaml --log empty --accept party/funder --as club --key club")
        .exits(0);
    let verify = "verify m0.yaml m1.yaml --signers signers";
    folder.run(verify).exits(1).says("m1.yaml: the signature of funder is missing");
    folder.run("sign m1.yaml --as funder --key funder --log empty --accept party/funder").exits(0);
    folder.run(verify).exits(0);
}

#[test]
fn an_opening_is_checked_against_the_log() {
    let folder = Folder::with_signed_grant();
    folder.write("log", draw(5) + &draw(2));
    amend(&folder, "m0.yaml", "m1.yaml", &with_range(6), "--log log");
    let verify = |options: &str| folder.run(&format!("verify m0.yaml m1.yaml --signers signers {options}"));
    verify("").exits(0).says("the opening of sequence 1 was not checked");
    folder.write("mailed", as_windows_saves_it(&folder.read("log")));
    assert_eq!(verify("--log mailed --format json").exits(0).json()["manifests"][1]["opening"], "checked");

    folder.write("own.csv", "event,by,amount\ndraw,club,5\ndraw,club,2\n");
    verify("--log own.csv").exits(1).says("pass --balances-only");
    verify("--log own.csv --balances-only").exits(0).says("SHA-256 was not confirmed");
    folder.write("other", draw(5));
    verify("--log other --balances-only")
        .exits(1)
        .says("its opening has club_bank = 7, but the log gives club_bank = 5");

    // A gross total that nothing reads leaves every proof standing.
    folder.forge("m1.yaml", &edited(&folder.read("m1.yaml"), "inflow: \"7\"", "inflow: \"8\""));
    verify("--log log").exits(1).says("its opening has inflow(club_bank) = 8");
    folder
        .run("sign m1.yaml --as club --key club --log log")
        .exits(1)
        .says("its opening has inflow(club_bank) = 8");
}

#[test]
fn promises_are_proven_and_logs_replayed_from_the_opening() {
    let folder = Folder::with_signed_grant();
    folder.write("log", draw(5) + &draw(2));
    // From its own first state this is sound, but the club already has 7.
    let less = GRANT.replace("award = 12", "award = 6").replace("EUR = 12", "EUR = 6");
    folder.write("less.contract", &less);
    folder
        .run("amend less.contract --previous m0.yaml --log empty -o unopened.yaml --accept exposure/club_bank/receives --accept pool/fund")
        .exits(0);
    folder.write("less.contract", less + "opening 1 { keep fund }");
    folder
        .run("amend less.contract --previous m0.yaml --log log")
        .exits(1)
        .says("VIOLATED[ceiling-safety/total]");

    amend(&folder, "m0.yaml", "m1.yaml", &with_range(6), "--log log");
    let replayed = folder.run("replay m1.yaml log --format json").exits(1).json();
    assert_eq!(
        (&replayed["refused"], &replayed["state"]),
        (&json!([2]), &json!({"club_bank": "12", "fund": "0"}))
    );
}

#[test]
fn money_cannot_be_lost_in_an_amendment() {
    let folder = Folder::with_signed_grant();
    folder.write("log", draw(5));
    for (source, cause) in [
        (
            GRANT.replace("fund:", "pot:").replace(" fund\n", " pot\n").replace("fund to", "pot to"),
            "the pool `fund` is dropped, but it holds 7",
        ),
        (GRANT.replace("EUR", "USD"), "a balance cannot change its kind or unit"),
    ] {
        folder.write("next.contract", source);
        folder.run("amend next.contract --previous m0.yaml --log log").exits(1).says(cause);
    }
}

#[test]
fn a_log_split_at_an_amendment_ends_where_the_whole_log_does() {
    let folder = Folder::new();
    let whole =
        folder.run("replay corpus/it_support.contract corpus/logs/it_support.jsonl --format json").json();
    // By line 17 there are registered invoices, a part-used bucket, and a join that has one of its events.
    folder.shell("head -n 17 corpus/logs/it_support.jsonl > before; tail -n +18 corpus/logs/it_support.jsonl > after").exits(0);
    folder.run("genesis corpus/it_support.contract -o m0.yaml").exits(0);
    folder.run("amend corpus/it_support.contract --previous m0.yaml --log before -o m1.yaml").exits(0);
    folder.run("verify m0.yaml m1.yaml --proofs-only --log before").exits(0);
    assert_eq!(folder.run("replay m1.yaml after --format json").exits(0).json()["state"], whole["state"]);
}

#[test]
fn one_changed_constant_is_a_small_diff() {
    let folder = Folder::new();
    let source = folder.read("corpus/it_support.contract");
    for (old, new) in
        [("rate = 950", "rate = 975"), ("<= 1_200_000", "<= 1_300_000"), ("refill 80", "refill 70")]
    {
        folder.write("new.contract", edited(&source, old, new));
        let script = "for each in corpus/it_support new; do
            manifest genesis $each.contract -o m.yaml > /dev/null && sed '/^  evidence:/q' m.yaml > $(basename $each).head
          done; diff it_support.head new.head";
        let lines =
            folder.shell(script).exits(1).stdout.lines().filter(|line| line.starts_with(['<', '>'])).count();
        assert!((1..40).contains(&lines), "{new} changes {lines} lines");
    }
}

#[test]
fn diff_puts_regressions_first_in_every_format() {
    let folder = Folder::with_signed_grant();
    folder.write("new.contract", with_range(6).replace("12 EUR", "20 EUR"));
    let changes = folder.run("diff m0.yaml new.contract --format json").exits(1).json();
    let first = &changes["changes"][0];
    assert_eq!((&first["id"], &first["kind"]), (&json!("ceiling-safety/total"), &json!("regression")));
    assert!(first["after"].as_str().unwrap().ends_with("where award = 20 EUR"), "{first}");
    assert_eq!(
        changes["exposure"][0],
        json!({"place": "club_bank", "unit": "EUR", "end": "most", "before": "12", "after": "20",
            "reached_before": "12", "reached_after": "20"})
    );
    assert!(
        folder
            .run("diff m0.yaml new.contract")
            .exits(1)
            .stdout
            .starts_with("4 regressions; 5 changed terms\n")
    );
    folder.run("diff m0.yaml new.contract --format markdown").says("### 4 regressions").says("```diff\n");
    folder.run("diff m0.yaml grant.contract").exits(0).says("no change in meaning or prose");
}
