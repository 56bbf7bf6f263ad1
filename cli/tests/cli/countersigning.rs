//! Nothing that the drafter chose weakens the signer's check.

use serde_json::json;

use crate::support::{Folder, GRANT, NEVER, SOON, draw, each, edited, has, lottery};

const SIGN: &str = "sign m1.yaml --as club --key club";

/// With `m1.yaml`, which the funder has sealed from an empty log.
fn drafted(source: &str, options: &str) -> Folder {
    let folder = Folder::with_signed_grant();
    folder.write("next.contract", source);
    folder
        .run(&format!(
            "amend next.contract --previous m0.yaml -o m1.yaml --log empty {options} --as funder --key funder"
        ))
        .exits(0);
    folder
}

fn raised() -> Folder {
    drafted(&edited(GRANT, "award = 12", "award = 20"), "--accept ceiling-safety/total")
}

#[test]
fn each_signer_accepts_each_regression_and_no_later_reader_has_to() {
    let folder = raised();
    folder.run(&format!("{SIGN} --log empty")).exits(1).says("pass --accept ceiling-safety/total");
    folder.shell(&format!("echo yes | manifest {SIGN} --log empty")).exits(1);
    assert!(!folder.path("m1.yaml.club.sig").exists());
    folder.run(&format!("{SIGN} --log empty --accept ceiling-safety/total")).exits(0);
    folder.run("verify m0.yaml m1.yaml --signers signers").exits(0);
}

#[test]
fn on_a_terminal_the_signer_is_asked() {
    if !has("script", "the question on a terminal") {
        return;
    }
    let folder = raised();
    let answer = |word: &str| {
        folder.shell(&format!("echo {word} | script -qec 'manifest {SIGN} --log empty' /dev/null"))
    };
    answer("y").exits(1).says("Do you accept the regression ceiling-safety/total");
    answer("yes").exits(0).says("signed as club");
}

#[test]
fn an_amendment_is_signed_only_against_the_signers_own_log() {
    let folder = drafted(GRANT, "");
    folder
        .run("amend grant.contract --previous m0.yaml")
        .exits(2)
        .says("an empty file says that nothing has");
    folder.run(SIGN).exits(2).says("pass --log with your own log").says("fund       12 EUR");
    folder.write("own", draw(5));
    folder.run(&format!("{SIGN} --log own --balances-only")).exits(1).says("but the log gives club_bank = 5");
    folder.run(&format!("{SIGN} --log empty")).exits(0);
}

#[test]
fn the_previous_version_is_one_that_the_signer_has_signed() {
    let folder = Folder::with_signed_grant();
    folder.write("planted.contract", GRANT.replace("12", "99"));
    folder.run("genesis planted.contract -o planted.yaml --as funder --key funder").exits(0);
    folder.run("amend planted.contract --previous planted.yaml --log empty -o m1.yaml").exits(0);
    let sign = format!("{SIGN} --log empty");
    folder.run(&sign).exits(1).says("planted.yaml: no signature of yours");
    folder.run(&format!("{sign} --previous m0.yaml")).exits(1).says("foreign link");
    folder.shell("cp m0.yaml.club.sig planted.yaml.club.sig").exits(0);
    folder.run(&sign).exits(1).says("no signature of yours");
    folder.sign_blindly("planted.yaml", "club", "funder", "proof-manifest-v1");
    folder.run(&format!("{sign} --signers signers")).exits(1).says("no signature of yours");
}

#[test]
fn a_new_key_or_a_new_party_needs_keys_that_it_trusts() {
    let folder = drafted(&edited(GRANT, "party club", "party club party auditor"), "");
    folder.shell("manifest keygen --as club -o renewed; manifest keygen --as auditor -o auditor").exits(0);
    let sign = |party: &str, key: &str, rest: &str| {
        folder.run(&format!("sign m1.yaml --as {party} --key {key} --log empty {rest}"))
    };
    sign("club", "renewed", "").exits(1).says("if you signed it with another key, pass --signers");
    sign("club", "renewed", "--signers signers").exits(0);
    sign("auditor", "auditor", "").exits(1).says("pass --signers");
    folder.shell("grep funder signers > half").exits(0);
    sign("auditor", "auditor", "--signers half").exits(1).says("is not trusted for club");
    sign("auditor", "auditor", "--signers signers").exits(0);
}

#[test]
fn a_version_that_has_been_amended_is_not_amended_again() {
    let folder = drafted(GRANT, "");
    folder.write("other.contract", format!("/// Another.\n{GRANT}"));
    folder.run("amend other.contract --previous m0.yaml --log empty -o stale.yaml").exits(0);
    folder.run(&format!("{SIGN} --log empty")).exits(0);
    let sign = "sign stale.yaml --as club --key club --log empty";
    folder.run(sign).exits(1).says("m1.yaml: you have signed this amendment of the same version");
    folder.shell("rm m1.yaml.funder.sig").exits(0);
    folder.run(sign).exits(1);
    folder.shell("mv m1.yaml m1.txt; mv m1.yaml.club.sig m1.txt.club.sig").exits(0);
    folder.run(sign).exits(1).says("m1.txt: you have signed");
    folder.run(&format!("{sign} --allow rival")).exits(0);
    folder.shell("cp m1.txt stale.yaml; rm m1.txt m1.txt.club.sig").exits(0);
    folder.run(sign).exits(1).says("you may have signed another under the same name");
    folder.run(&format!("{sign} --allow rival")).exits(0);
}

#[test]
fn a_party_is_not_taken_for_a_new_one() {
    let folder = Folder::with_signed_grant();
    let planted = GRANT.replace("12", "99").replace("by club", "by funder");
    folder.write("planted.contract", edited(&planted, "party club\n", ""));
    folder.write("next.contract", planted);
    folder.run("genesis planted.contract -o planted.yaml --as funder --key funder").exits(0);
    folder.run("amend next.contract --previous planted.yaml --log empty -o m1.yaml").exits(0);
    let signed = folder.run(&format!("{SIGN} --log empty --signers signers")).exits(1);
    signed.says("m0.yaml: you have signed this version of the contract");
}

#[test]
fn a_search_that_the_budget_stopped_is_unknown() {
    let folder = Folder::new();
    folder.write("l.contract", lottery(NEVER));
    let lucky = |options: &str| {
        let checked = folder.run(&format!("check l.contract --budget 20000 --format json {options}")).json();
        each(&checked["obligations"]).find(|each| each["id"] == "claims/lucky").unwrap().clone()
    };
    let stopped = lucky("");
    assert_eq!((&stopped["verdict"], &stopped["depth"]), (&json!("UNKNOWN"), &json!(null)));
    let depth =
        stopped["cause"].as_str().unwrap().split_once("got to depth ").unwrap().1.split(' ').next().unwrap();
    let chosen = lucky(&format!("--depth {depth}"));
    assert_eq!((&chosen["verdict"], chosen["depth"].to_string()), (&json!("BOUNDED"), depth.into()));
    folder.run("genesis l.contract --budget 20000").exits(1);
}

#[test]
fn the_signer_tries_what_is_not_proven_and_allows_a_smaller_depth() {
    let folder = Folder::with_grant();
    for (unlucky, name) in [(SOON, "soon"), (NEVER, "never")] {
        folder.write("l.contract", lottery(unlucky));
        folder.run(&format!("genesis l.contract -o {name}.yaml --depth 7 --budget 20000")).exits(0);
    }
    let sign =
        |name: &str, options: &str| folder.run(&format!("sign {name}.yaml --as club --key club {options}"));
    let found = sign("soon", "--allow claims/lucky --depth 30000 --budget 3000000").exits(1);
    found
        .says("by your own search, claims/lucky is VIOLATED")
        .says("there is a run that breaks the invariant");
    sign("never", "--budget 20000").exits(1).says("runs of 7 events only").says("pass --allow claims/lucky");
    sign("never", "--budget 20000 --allow claims/lucky").exits(0);
    folder.run("verify never.yaml --proofs-only").exits(0);
}

#[test]
fn the_signer_allows_a_smaller_list_cap() {
    let folder = Folder::with_grant();
    folder.write(
        "l.contract",
        format!("{GRANT}record Line {{ n: int[0 .. 1] }} event note(lines: list[Line]) {{}}"),
    );
    folder.write("profile", "list-cap: 1");
    folder.run("genesis l.contract -o m1.yaml --profile profile").exits(0);
    folder.run(SIGN).exits(1).says("lists of at most 1, and your own cap is 5000");
    folder.run(&format!("{SIGN} --allow list-cap")).exits(0);
}

#[test]
fn sealing_in_format_1_gets_a_drafter_past_no_check() {
    let folder = Folder::with_grant();
    folder.shell("cp corpus/sealed/openings/* .").exits(0);
    folder.run("sign fund.0.manifest.yaml --as club --key club").exits(0);
    let log = "--log fund.0.csv --decimal point";
    folder
        .run(&format!("verify fund.[01].manifest.yaml --proofs-only {log}"))
        .exits(0)
        .says("it leaves out line 4");
    folder
        .run("verify fund.[01].manifest.yaml --proofs-only --log fund.0.csv")
        .exits(0)
        .says("today's rules would not take line 2");
    folder
        .run(&format!("sign fund.1.manifest.yaml --as club --key club {log}"))
        .exits(1)
        .says("refuses line 4");

    folder.run("sign deposits.0.manifest.yaml --as agent --key club").exits(0);
    let sign = "sign deposits.1.manifest.yaml --as agent --key club";
    folder.run(sign).exits(2).says("pass --log");
    folder
        .run(&format!("{sign} --log deposits.0.jsonl"))
        .exits(1)
        .says("shows the ids of a log to every reader");

    folder
        .run(&format!("sign fund.1.manifest.yaml --as club --key club {log} --refused 4 --accept event/draw"))
        .exits(0);
}

#[test]
fn a_possible_never_reads_as_a_promise() {
    let folder = Folder::with_grant();
    folder.write(
        "p.contract",
        format!("{GRANT}/// The club never gets more than 3 EUR.\npossible low: club_bank <= 3 EUR\n"),
    );
    let line = "possible  claims/low: there is a run that makes `low` true, which is no promise";
    folder.run("genesis p.contract -o m1.yaml").exits(0).says(line).says("1 possible but not promised");
    folder.run(SIGN).exits(0).says(line);
    assert!(folder.read("m1.yaml").contains("verdict: PROVEN\n      reads: \"possible but not promised\"\n"));
    let checked = folder.run("check m1.yaml --format json").json();
    assert!(
        each(&checked["obligations"]).any(|each| each["id"] == "claims/low" && each["verdict"] == "PROVEN")
    );
    let page = folder.shell("manifest render m1.yaml -o page.html; cat page.html").stdout;
    let (before, _) = page.split_once("never gets more than 3 EUR").unwrap();
    let heading = before.rsplit("<h3>").next().unwrap();
    assert!(heading.contains("may happen") && !heading.contains("guaranteed"), "{heading}");
    let guaranteed = page.split_once("What is guaranteed").unwrap().1.split_once("</section>").unwrap().0;
    assert!(guaranteed.contains(">total<") && !guaranteed.contains(">low<"), "{guaranteed}");
}
