//! Stopping long work, and many files at once.

use crate::support::{Folder, GRANT, NEVER, each, edited, lottery};

fn with_endless_work() -> Folder {
    let folder = Folder::with_grant();
    folder.write("long.contract", lottery(NEVER) + "invariant started: x >= 0");
    folder
}

const ENDLESS: &str = "long.contract --budget unlimited --depth 1_000_000_000";

#[test]
fn a_timeout_gives_the_usual_report_with_the_rest_unknown() {
    let folder = with_endless_work();
    let report = folder
        .run(&format!("check {ENDLESS} --timeout 2 --format json"))
        .exits(1)
        .says("the work was stopped")
        .json();
    let verdict = |id| each(&report["obligations"]).find(|each| each["id"] == id).unwrap()["verdict"].clone();
    assert_eq!([verdict("claims/lucky"), verdict("claims/started")], ["UNKNOWN", "PROVEN"]);
    folder.run(&format!("check {ENDLESS} --timeout 0.2 --format sarif")).exits(1).json();
    folder.run("check grant.contract --timeout 600").exits(0);
    folder.run("check grant.contract --timeout 0").exits(2).says("above 0");
}

#[test]
fn ctrl_c_does_the_same() {
    let script = format!("timeout --preserve-status --foreground -s INT 2 manifest check {ENDLESS}");
    with_endless_work().shell(&script).exits(1).says("stopped before it was decided");
}

#[test]
fn what_was_stopped_is_never_sealed() {
    let folder = with_endless_work();
    let before = folder.names();
    folder
        .run(&format!("genesis {ENDLESS} --allow claims/lucky --timeout 0.2"))
        .exits(2)
        .says("nothing is sealed");
    assert_eq!(folder.names(), before);
}

#[test]
fn a_terminal_shows_progress() {
    if crate::support::has("script", "progress on a terminal") {
        let script =
            format!("TERM=xterm script -qec 'stty cols 100; manifest check {ENDLESS} --timeout 2' /dev/null");
        with_endless_work().shell(&script).exits(1).says("working on claims/lucky");
    }
}

fn table(output: &str) -> Vec<String> {
    let rows = output.rsplit_once("  file\n").unwrap().1.lines();
    rows.map(|row| Vec::from_iter(row.split_whitespace()).join(" ")).collect()
}

#[test]
fn a_folder_of_contracts_ends_in_one_table() {
    let folder = Folder::new();
    folder.shell("mkdir -p all/old all/.hidden none").exits(0);
    folder.write("all/good.contract", GRANT);
    folder.write("all/old/flawed.CONTRACT", edited(GRANT, "award = 12", "award = 11"));
    folder.write("all/cut.contract", "contract");
    folder.write("all/.hidden/x.contract", "contract");
    folder.write("all/notes.txt", "");
    assert_eq!(
        table(&folder.run("check all missing.contract").exits(2).stdout),
        [
            "passes PROVEN 6 of 6 all/good.contract",
            "FAILS - - all/cut.contract",
            "FAILS VIOLATED 5 of 6 all/old/flawed.CONTRACT",
            "UNREAD - - missing.contract",
            "4 results in all: 1 passed, 3 did not",
        ]
    );
    folder.run("check none").exits(2).says("holds no file that ends in .contract");
}

#[test]
fn a_folder_of_manifests_is_verified_chain_by_chain() {
    let folder = Folder::with_signed_grant();
    folder.write("next.contract", format!("{GRANT}event note {{}}"));
    folder
        .run("amend next.contract --previous m0.yaml --log empty -o m1.yaml --as funder --key funder")
        .exits(0);
    folder.run("sign m1.yaml --as club --key club --log empty").exits(0);
    let script = "mkdir -p all/a all/b all/c && cp m0.yaml* m1.yaml* all/a && cp m1.yaml* all/b && cp m0.yaml all/c \
        && echo 'strict: true' > all/profile.yaml && : > all/emptied.manifest.yaml";
    folder.shell(script).exits(0);
    let rows = table(&folder.run("verify all --signers signers").exits(2).stdout);
    let ends = [
        ("passes", "all/a/m1.yaml (the last of 2 versions; opening not checked)"),
        ("FAILS", "all/b/m1.yaml (without the earlier versions; opening not checked)"),
        ("FAILS", "all/c/m0.yaml (not signed by all)"),
        ("UNREAD", "all/emptied.manifest.yaml"),
        ("4 results", "1 passed, 3 did not"),
    ];
    assert!(
        rows.len() == ends.len()
            && rows.iter().zip(ends).all(|(row, (start, end))| row.starts_with(start) && row.ends_with(end)),
        "{rows:#?}"
    );

    // Two amendments of one version are no archive of two contracts.
    folder.write("next.contract", format!("{GRANT}event other {{}}"));
    folder.run("amend next.contract --previous m0.yaml --log empty -o all/a/rival.yaml").exits(0);
    folder.run("verify all/a --proofs-only").exits(1);
}

#[test]
fn a_line_that_lets_too_much_time_pass_is_refused_before_any_step() {
    let folder = Folder::new();
    folder.write("daily.contract", "contract c term 2027-01-01 .. party p unit EUR account a: EUR account b: EUR schedule fee every day { move 1 EUR from a to b }");
    folder.write("log", r#"{"date": "9999-01-01"}"#);
    let run = folder.run("replay daily.contract log").exits(2).says("timed steps are due");
    assert_eq!(run.stdout.trim(), "1  9999-01-01  time passes");
}
