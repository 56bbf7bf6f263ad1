//! A manifest holds no id from a log, and forgets none.

use std::os::unix::fs::PermissionsExt;

use proof_manifest::sha256;
use serde_json::json;

use crate::support::{Folder, edited};

const GRANTS: &str = "contract grants party funder party club unit EUR id Person
account paid[Person]: EUR
pool fund: EUR = 20 EUR capacity 20 EUR
register granted: Person
event grant(person: Person, amount: EUR[1 .. 5]) by funder {
  require person not in granted and amount <= fund
  append person to granted
  move amount from fund to paid[person]
}
event recall(person: Person) by funder { require paid[person] >= 4 EUR  move 1 EUR from paid[person] to fund }
";

const ANNA: &str = "19000101-0000";
const BORIS: &str = "19000202-0000";

fn log(grants: &[(&str, u32)]) -> String {
    let lines: String =
        grants.iter().map(|(person, amount)| format!("grant,funder,{person},{amount}\n")).collect();
    format!("event,by,person,amount\n{lines}")
}

/// With the amendment `1.yaml`, from `log`.
fn amended() -> Folder {
    let folder = Folder::with_grant();
    folder.write("g.contract", GRANTS);
    folder.write("log", log(&[(ANNA, 5), (BORIS, 2)]));
    folder.run("genesis g.contract -o 0.yaml --as club --key club").exits(0);
    folder.run("amend g.contract --previous 0.yaml --log log -o 1.yaml").exits(0).says("1.yaml.ids");
    folder
}

#[test]
fn the_manifest_is_the_same_whoever_the_people_are() {
    let folder = amended();
    let manifest = folder.read("1.yaml");
    assert!(!manifest.contains("19000") && !manifest.contains(&sha256(folder.read("log"))));
    assert!(manifest.contains("key: \"row 2\"") && manifest.contains(r#"{"row": 2}"#), "{manifest}");
    folder.write("others", log(&[("zed", 5), ("abe", 2)]));
    folder.run("amend g.contract --previous 0.yaml --log others -o other.yaml").exits(0);
    assert_eq!(folder.read("other.yaml"), manifest);
    assert_eq!(folder.path("1.yaml.ids").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(!folder.shell("manifest render 1.yaml -o page.html; cat page.html").stdout.contains("19000"));
}

#[test]
fn an_old_id_is_never_taken_for_a_new_one() {
    let folder = amended();
    folder.write("later", log(&[(ANNA, 1), ("new", 1)]));
    let replayed = folder.run("replay 1.yaml later --format json").exits(1).json();
    assert_eq!(
        (&replayed["refused"], &replayed["state"][format!("paid[{ANNA}]")]),
        (&json!([2]), &json!("5"))
    );

    let file = folder.read("1.yaml.ids");
    for (damaged, cause) in [
        (edited(&file, BORIS, ANNA), "one id for each of the 2 rows"),
        (edited(&file, &sha256(folder.read("1.yaml")), &sha256("")), "the ids of another manifest"),
        (file[..file.len() / 2].into(), "no private file of ids"),
    ] {
        folder.write("1.yaml.ids", damaged);
        folder.run("replay 1.yaml later").exits(2).says(cause);
    }
    folder.shell("rm 1.yaml.ids").exits(0);
    folder.run("replay 1.yaml later").exits(2).says("line 2: it names an id, which needs the private file");
    folder.run("amend g.contract --previous 1.yaml --log empty").exits(2).says("needs the private file");
    folder.run("sign 1.yaml --as club --key club --log log").exits(0);
    assert_eq!(folder.read("1.yaml.ids"), file);
}

#[test]
fn a_third_party_replays_every_trace_from_the_manifest_alone() {
    let folder = amended();
    let script = "rm 1.yaml.ids; manifest check 1.yaml --traces t && for each in t/*; do manifest replay 1.yaml $each || exit 9; done";
    folder.shell(script).exits(0).says("row 3");
}

#[test]
fn a_private_file_that_came_with_the_manifest_must_agree_with_the_signers_log() {
    let folder = amended();
    folder.write("own", log(&[(BORIS, 5), (ANNA, 2)]));
    folder
        .run("sign 1.yaml --as club --key club --log own")
        .exits(1)
        .says("other ids in its rows than your log gives");
    assert!(!folder.path("1.yaml.club.sig").exists());
}

#[test]
fn ids_go_on_through_a_chain() {
    let folder = amended();
    folder.write("second", log(&[("new", 3)]));
    folder.write("cited", r#"{"event": "recall", "by": "funder", "args": {"person": {"row": 2}}}"#);
    folder.run("amend g.contract --previous 1.yaml --log cited -o 2.yaml").exits(2).says("it cites a row");
    folder.run("amend g.contract --previous 1.yaml --log second -o 2.yaml").exits(0);
    let state = folder.run("replay 2.yaml cited --format json").exits(1).json()["state"].clone();
    assert_eq!(
        state,
        json!({format!("paid[{ANNA}]"): "5", format!("paid[{BORIS}]"): "2", "paid[new]": "3", "fund": "10"})
    );

    let verify = "rm -f *.ids; manifest verify 2.yaml 0.yaml 1.yaml --proofs-only --log second";
    folder
        .shell(&format!("{verify} --log log"))
        .exits(0)
        .says("the opening of sequence 1 and 2 is what the log gives");
}

#[test]
fn an_opening_of_format_2_cannot_hold_an_id() {
    let folder = amended();
    folder.forge("1.yaml", &folder.read("1.yaml").replace("row 2", ANNA));
    folder.run("verify 1.yaml --proofs-only").exits(1).says("an id where a row belongs");
}

#[test]
fn a_copy_of_the_previous_version_brings_no_other_ids() {
    let folder = amended();
    folder.run("sign 1.yaml --as club --key club --log log").exits(0);
    folder.run("amend g.contract --previous 1.yaml --log empty -o 2.yaml").exits(0);
    folder.shell("rm 2.yaml.ids; cp 1.yaml 00.yaml; cp 1.yaml.club.sig 00.yaml.club.sig").exits(0);
    folder.write("00.yaml.ids", edited(&folder.read("1.yaml.ids"), ANNA, "someone else"));
    folder.run("sign 2.yaml --as club --key club --log empty").exits(1).says("it has other ids in its rows");
    folder.run("replay 00.yaml empty").exits(1).says("it has other ids in its rows");
    let verified = folder.run("verify 0.yaml 1.yaml --proofs-only --log log").exits(1);
    verified.says("00.yaml.ids: it has other ids in its rows than your log gives");
}

#[test]
fn nothing_is_written_through_a_link_that_came_with_the_manifest() {
    let folder = amended();
    let (key, sign) = (folder.read("club"), "manifest sign 1.yaml --as club --key club --log log");
    folder.shell(&format!("ln -sf club 1.yaml.ids; {sign}")).exits(2).says("is never overwritten");
    folder
        .shell(&format!("rm 1.yaml.ids; echo notes > 1.yaml.ids; {sign}"))
        .exits(2)
        .says("is never overwritten");
    folder.shell(&format!("rm 1.yaml.ids; ln -s empty 1.yaml.club.sig; {sign}")).exits(2).says("is a link");
    assert_eq!((folder.read("club"), folder.read("empty")), (key, String::new()));
}

#[test]
fn a_file_of_ids_that_replaces_the_signers_own_signs_no_opening() {
    let folder = amended();
    folder.run("sign 1.yaml --as club --key club --log log").exits(0);
    assert_eq!(
        folder.path("1.yaml.club.checked-ids").metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
    let swapped = folder.read("1.yaml.ids").replace(ANNA, "?").replace(BORIS, ANNA).replace('?', BORIS);
    folder.write("1.yaml.ids", swapped);
    folder.write("later", log(&[("new", 1)]));
    for command in ["replay 1.yaml later", "status 1.yaml later"] {
        folder.run(command).exits(1).says("these are not the ids that club checked");
    }
    folder.shell("rm 1.yaml.club.checked-ids").exits(0);
    let amend = "amend g.contract --previous 1.yaml --log later -o 2.yaml";
    folder.run(&format!("{amend} --as club --key club")).exits(1).says("the ids which you checked");
    folder.run(amend).exits(0);
    let sign = "sign 2.yaml --as club --key club --log later";
    folder.run(sign).exits(1).says("the ids which you checked");
    folder.shell("rm 1.yaml.ids 2.yaml.ids; manifest sign 1.yaml --as club --key club --log log").exits(0);
    folder.run(sign).exits(0);
}
