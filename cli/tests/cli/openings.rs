//! What an amendment takes over, what it does at its opening, and what is possible from there.

use serde_json::{Value, json};

use crate::support::{Folder, Run, each, edited};

const SUPPLY: &str = r#"contract supply
term 2027-01-01 .. 2027-12-31
party funder
party club
unit EUR
enum Item { bolt, nut }
account club_bank: EUR
account funder_bank: EUR
pool fund: EUR = 50 EUR capacity 90 EUR
var billed: EUR[0 .. 30] = 0 EUR
var fee: EUR[0 .. 9] = 1 EUR
var price[Item]: EUR[0 .. 9] = 0 EUR
var started: bool = false
register used: Item
possible early: not started
schedule price_list on 2027-01-02 { set price[bolt] = 3 EUR  set price[nut] = 2 EUR }
event start by funder { require not started  set started = true }
event bill(item: Item) by club {
  let due = price[item] + fee
  require started and billed + due <= 30 EUR and due <= fund
  set billed = billed + due
  append item to used
  if now < 2027-02-01 { set fee = 1 EUR }
  move due from fund to club_bank
}
event approve by funder { require started }
join settled when all of bill, approve { }
"#;

const LOG: &str = "date,event,by,item\n2027-03-01,start,funder,\n2027-03-02,bill,club,nut\n";

fn running() -> Folder {
    let folder = Folder::with_grant();
    folder.write("0.contract", SUPPLY);
    folder.write("log", LOG);
    folder.run("genesis 0.contract -o 0.yaml --as club --key club").exits(0);
    folder
}

/// Amends from `log`, and accepts whatever regressions that has.
#[track_caller]
fn amend_from(folder: &Folder, source: &str, log: &str) -> Run {
    folder.write("1.contract", source);
    let command = format!("amend 1.contract --previous 0.yaml -o 1.yaml --log {log}");
    let first = folder.run(&command);
    match first.stderr.split_once("if the parties mean them, pass ") {
        Some((_, flags)) => folder.run(&format!("{command} {flags}")),
        None => first,
    }
}

#[track_caller]
fn amend(folder: &Folder, source: &str) -> Run {
    amend_from(folder, source, "log")
}

fn paid_after_a_bolt(folder: &Folder) -> Value {
    folder.write("later", "date,event,by,item\n2027-04-01,bill,club,bolt\n");
    folder.run("replay 1.yaml later --format json").exits(0).json()["state"]["club_bank"].clone()
}

#[test]
fn no_state_is_lost_in_silence() {
    let folder = running();
    // What has run cannot be edited, so it goes.
    let without_list =
        |source: String| edited(&edited(&source, "schedule price_list", "// "), "if now <", "// ");
    for (old, new, lost) in [
        ("billed", "invoiced", "`billed = 3 EUR` would be lost"),
        ("club_bank", "club_account", "`club_bank = 3 EUR` would be lost"),
        ("used", "seen", "what the register `used` holds would be lost"),
        ("settled", "agreed", "the memory of `bill` in the join `settled` would be lost"),
        ("nut", "screw", "`price[nut] = 2 EUR` would be lost"),
        ("bill(", "invoice(", "the memory of `bill` in the join `settled` would be lost"),
    ] {
        let renamed = without_list(
            SUPPLY.replace(old, new).replace("of bill", &"of bill(".replace(old, new).replace('(', "")),
        );
        let [old, new] = [old, new].map(|name| name.trim_end_matches('('));
        amend(&folder, &renamed).exits(1).says(lost).says(&format!("`carry {old} to`"));
        amend(&folder, &format!("{renamed}opening 1 {{ drop {old} }}")).exits(0);
        let verified = folder.run("verify 0.yaml 1.yaml --proofs-only --log log").exits(0);
        verified.says(&format!("it gives up {}", lost.trim_end_matches(" would be lost")));
        amend(&folder, &format!("{renamed}opening 1 {{ carry {old} to {new} }}")).exits(0);
        assert!(
            !folder.run("verify 0.yaml 1.yaml --proofs-only --log log").exits(0).stdout.contains("gives up")
        );
    }
    amend(
        &folder,
        &format!("{}opening 1 {{ carry billed to invoiced }}", SUPPLY.replace("billed", "invoiced")),
    )
    .exits(0)
    .says("invoiced       3 EUR");
}

#[test]
fn a_line_of_an_opening_that_does_nothing_is_an_error() {
    let folder = running();
    for (line, cause) in [
        ("carry biled to fee", "the first must be a name that is gone"),
        ("carry billed to fee", "the first must be a name that is gone"),
        ("drop biled", "the previous version has no such name"),
        ("drop fund", "the pool `fund` is dropped, but it holds 47 EUR"),
        ("set fee = 2 EUR  drop billed", "E0"),
        ("require started", "an opening cannot be refused"),
    ] {
        amend(&folder, &format!("{SUPPLY}opening 1 {{ {line} }}")).exits(1).says(cause);
    }
}

#[test]
fn things_of_different_kinds_are_not_one_because_of_their_name() {
    let folder = running();
    let ids = "contract supply term 2027-01-01 .. 2027-12-31 party club unit EUR id Item register used: Item";
    amend(&folder, ids).exits(1).says("`used` was a register of enum Item and is now a register of id Item");

    let source = "contract c party funder party club enum Step { claim, consent } register refund: Step
        event ask(step: Step) { append step to refund } event claim {} event consent {}
        join refund when all of claim, consent {}";
    folder.write("c.contract", source);
    folder.write("asked", "event,by,step\nask,club,consent\n");
    folder.write("consented", "event,by,step\nconsent,club,\n");
    folder.run("genesis c.contract -o c0.yaml").exits(0);
    folder.run("amend c.contract --previous c0.yaml --log consented -o c1.yaml").exits(0);
    let verified = folder.run("verify c0.yaml c1.yaml --proofs-only --log asked --balances-only").exits(1);
    verified.says("has consent in the join refund, but the log gives consent in the register refund");
}

#[test]
fn a_changed_first_value_takes_effect_or_is_kept_in_so_many_words() {
    let (folder, dearer) = (running(), edited(SUPPLY, "= 1 EUR", "= 4 EUR"));
    amend(&folder, &dearer).exits(1).says("the first value of `fee` changes from 1 EUR to 4 EUR");
    amend(&folder, &format!("{dearer}opening 1 {{ keep fee }}")).exits(0);
    assert_eq!(paid_after_a_bolt(&folder), "7");
    amend(&folder, &format!("{dearer}opening 1 {{ set fee = 4 EUR }}"))
        .exits(0)
        .says("1 EUR, and after the opening step 4 EUR");
    assert_eq!(paid_after_a_bolt(&folder), "10");

    amend(&folder, &edited(SUPPLY, "= 50 EUR", "= 60 EUR"))
        .exits(1)
        .says("the first value of `fund` changes");
    amend_from(&folder, &edited(SUPPLY, "= 50 EUR", "= 60 EUR"), "empty").exits(0);
    assert_eq!(folder.run("replay 1.yaml empty --format json").json()["state"]["fund"], "60");
}

#[test]
fn an_opening_step_is_held_to_the_promises_and_runs_once() {
    let folder = running();
    let with =
        |step: &str| format!("{SUPPLY}invariant never_less: billed >= old(billed)\nopening 1 {{ {step} }}");
    amend(&folder, &with("credit 9 EUR to fund")).exits(1).says("the opening step makes or loses money");
    amend(&folder, &with("set billed = 0 EUR")).exits(1).says("breaks the promise `never_less`");
    amend(&folder, &with("set fee = fee + 9 EUR")).exits(1).says("fails at `set fee = fee + 9 EUR`");
    amend(&folder, &with("move 44 EUR from funder_bank to fund"))
        .exits(1)
        .says("VIOLATED[pool-safety/fund/capacity]");

    amend(&folder, &with("move 43 EUR from funder_bank to fund")).exits(0).says("opening/1");
    assert_eq!(folder.run("replay 1.yaml empty --format json").json()["state"]["fund"], "90");
    folder.run("amend 1.contract --previous 1.yaml --log empty").exits(1).says("an opening runs once");
    folder.run("genesis 1.contract").exits(1).says("only as that amendment");
    folder.run("check 1.contract").exits(0).says("`amend` takes its `opening`");
}

#[test]
fn the_words_of_an_opening_stay_names() {
    let folder = Folder::new();
    let source = "contract c\nparty p\nunit opening\nvar keep: opening[0 .. 1] = 0 opening\nvar drop: int[0 .. 1] = 0\n\
        opening 1 {\n  keep keep\n  drop carry\n}\n\nevent carry { set keep = 1 opening }\n";
    folder.write("c.contract", source);
    folder.run("check c.contract").exits(0);
    folder.run("fmt c.contract").exits(0);
    assert_eq!(folder.read("c.contract"), source.replace("0\nopening", "0\n\nopening"));
}

#[test]
fn unchanged_code_may_be_no_longer_possible() {
    let folder = running();
    let reworded = format!("/// Second edition.\n{}", SUPPLY.replace("due", "owed"));
    folder.write("1.contract", reworded);
    let amended = folder.run("amend 1.contract --previous 0.yaml -o 1.yaml --log log").exits(0);
    amended.says("no longer possible  claims/early: no run from the opening makes `early` true");
    let checked = folder.run("check 1.yaml --format json").exits(0).json();
    let lapsed = each(&checked["obligations"]).filter(|each| each["reads"] == "no longer possible");
    let subjects = Vec::from_iter(lapsed.map(|each| each["subject"].clone()));
    assert_eq!(json!(subjects), json!(["early", "start", "price_list", "bill"]));
    assert_eq!(folder.read("1.yaml").matches("reads: \"no longer possible\"").count(), 4);
    folder.run("sign 1.yaml --as club --key club --log log --strict").exits(0).says("no longer possible");
}

#[test]
fn new_or_changed_code_that_can_never_run_blocks() {
    let folder = running();
    for (source, id) in [
        (edited(SUPPLY, "nut] = 2", "nut] = 5"), "dead-branches/price_list"),
        (edited(SUPPLY, "{ set fee = 1", "{ set fee = 2"), "dead-branches/bill/then-"),
        (edited(SUPPLY, "early: not", "early: billed == 0 EUR and not"), "claims/early"),
        (format!("{SUPPLY}schedule bonus on 2027-02-01 {{ set fee = 0 EUR }}"), "dead-branches/bonus"),
    ] {
        amend(&folder, &source).exits(1).says(&format!("VIOLATED[{id}"));
    }
}

#[test]
fn code_changes_with_what_it_names() {
    let folder = running();
    let source = edited(
        SUPPLY,
        "set price[bolt] = 3 EUR  set price[nut] = 2 EUR",
        "for each in Item { set price[each] = listed() }",
    ) + "const base = 2 EUR\nfn listed() -> EUR { return base }\n";
    folder.write("0.contract", &source);
    folder.shell("rm 0.yaml*; manifest genesis 0.contract -o 0.yaml").exits(0);
    amend(&folder, &source).exits(0);
    for (old, new) in [("base = 2", "base = 3"), ("bolt, nut", "bolt, nut, hinge")] {
        amend(&folder, &edited(&source, old, new)).exits(1).says("VIOLATED[dead-branches/price_list]");
    }
}

#[test]
fn a_drafter_cannot_call_changed_code_no_longer_possible() {
    let folder = running();
    folder.write("other.contract", edited(SUPPLY, "nut] = 2", "nut] = 5").replace("bolt] = 3", "bolt] = 1"));
    folder.write("started", "date,event,by\n2027-03-01,start,funder\n");
    folder.run("genesis other.contract -o other.yaml").exits(0);
    folder.run("amend other.contract --previous other.yaml --log started -o 1.yaml").exits(0);
    let mut forged: serde_yaml::Value = serde_yaml::from_str(&folder.read("1.yaml")).unwrap();
    forged["proof-manifest"]["previous"] = proof_manifest::sha256(folder.read("0.yaml")).into();
    folder.forge("1.yaml", &proof_manifest_seal::yaml::write(&forged).unwrap());
    let verified = folder.run("verify 0.yaml 1.yaml --proofs-only").exits(1);
    verified.says("it calls dead-branches/price_list no longer possible, but that is new or changed");
}

#[test]
fn what_the_opening_has_unlocked_is_not_dead() {
    let folder = running();
    amend(&folder, &edited(SUPPLY, "event start", "// ")).exits(0);
}

#[test]
fn a_refused_line_is_named_by_the_drafter_and_by_each_signer() {
    let folder = running();
    folder.write("log", format!("{LOG}2027-03-03,start,funder,\n"));
    let amend = "amend 0.contract --previous 0.yaml -o 1.yaml --log log";
    folder.run(amend).exits(1).says("refuses line 4").says("--refused 4");
    folder.run(&format!("{amend} --refused 3,4")).exits(1).says("line 3 should be refused, but is not");
    folder.run(&format!("{amend} --refused 4")).exits(0).says("1 refused line");
    let sign = "sign 1.yaml --as club --key club --log log";
    folder.run(sign).exits(1).says("refuses line 4");
    folder.run(&format!("{sign} --refused 4")).exits(0).says("it leaves out line 4");
    folder.run("verify 0.yaml 1.yaml --proofs-only --log log").exits(0).says("it leaves out line 4");

    folder.write("log", "date,event,by,refused\n2027-03-01,start,funder,\n2027-03-01,start,funder,true\n");
    folder.run("amend 0.contract --previous 0.yaml -o marked.yaml --log log").exits(0).says("1 refused line");
}

#[test]
fn a_date_that_no_log_can_name_carries_over() {
    let source = "contract far term 2027-01-01 .. 2027-12-31 party p
        var late: date = 2027-01-01 var early: date = 2027-01-01 var later: date = 2027-01-01
        event push { set late = now + 9_000_000 days set early = now - 1_000_000 days
        set later = now + 100_000_000_000_000_000_000 days }
        event look { require late - 2027-02-01 == 9_000_000 days and 2027-02-01 - early == 1_000_000 days
        require later - 2027-02-01 == 100_000_000_000_000_000_000 days }";
    let folder = Folder::new();
    folder.write("far.contract", source);
    folder.write("log", r#"{"event": "push", "by": "p", "date": "2027-02-01"}"#);
    folder.write("look", r#"{"event": "look", "by": "p", "date": "2027-02-01"}"#);
    folder.run("genesis far.contract -o 0.yaml").exits(0);
    folder.run("amend far.contract --previous 0.yaml --log log -o 1.yaml").exits(0);
    folder.run("verify 0.yaml 1.yaml --proofs-only --log log").exits(0);
    folder.run("replay 1.yaml look").exits(0).says("1 line, 0 refused");
}
