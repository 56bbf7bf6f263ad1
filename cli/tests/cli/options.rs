//! Effort, rigour, and what `check` leaves out or saves.

use serde_json::{Value, json};

use crate::support::{DEAD_EVENT, Folder, GRANT, as_windows_saves_it, each, edited};

fn enforced() -> String {
    edited(&edited(GRANT, "  require amount <= fund\n", ""), "pool fund", "enforced pool fund")
}

fn obligation<'r>(report: &'r Value, id: &str) -> &'r Value {
    each(&report["obligations"]).find(|each| each["id"] == id).unwrap()
}

#[test]
fn the_reader_must_repeat_each_allowance() {
    let folder = Folder::with_grant();
    folder.write("a.contract", format!("{GRANT}{DEAD_EVENT}"));
    folder.run("genesis a.contract").exits(1).says("nothing is sealed");
    let allow = "--allow dead-branches/never";
    folder.run(&format!("genesis a.contract -o m.yaml {allow}")).exits(0);
    for command in ["verify m.yaml --proofs-only", "sign m.yaml --as club --key club"] {
        folder.run(command).exits(1).says("dead-branches/never is VIOLATED");
        assert!(!folder.path("m.yaml.club.sig").exists());
        folder.run(&format!("{command} {allow}")).exits(0).says("VIOLATED");
    }
}

#[test]
fn a_manifest_cannot_be_checked_in_part() {
    for option in ["--only claims", "--engine search"] {
        Folder::new()
            .run(&format!("check corpus/sealed/escrow.manifest.yaml {option}"))
            .exits(2)
            .says("need a contract");
    }
}

#[test]
fn nothing_allows_a_violation_that_has_a_run() {
    let folder = Folder::new();
    folder.write("a.contract", edited(GRANT, "award = 12", "award = 11"));
    folder.run("genesis a.contract --allow ceiling-safety/total").exits(1).says("nothing is sealed");
}

#[test]
fn the_reader_sets_the_rigour() {
    let folder = Folder::with_grant();
    folder.write("a.contract", enforced());
    folder.run("genesis a.contract --strict").exits(1);
    folder.run("genesis a.contract -o m.yaml").exits(0);
    folder.write("profile", as_windows_saves_it("# ours\nleast:\n  pool-safety: proven"));
    for command in ["verify m.yaml --proofs-only", "sign m.yaml --as club --key club"] {
        folder.run(&format!("{command} --strict")).exits(1).says("pool-safety/fund/floor is ENFORCED");
        folder
            .run(&format!("{command} --profile profile"))
            .exits(1)
            .says("pool-safety/fund/floor is ENFORCED");
        folder.run(command).exits(0).says("as long as the run time enforces pool-safety/fund/floor");
    }
}

#[test]
fn a_verdict_that_leans_on_a_refusal_says_so() {
    let folder = Folder::new();
    folder.write("a.contract", enforced());
    let report = folder.run("check a.contract --format json").exits(0).json();
    let of = |id| json!([obligation(&report, id)["verdict"], obligation(&report, id)["assumptions"]]);
    assert_eq!(of("ceiling-safety/total"), json!(["PROVEN", ["pool-safety/fund/floor"]]));
    assert_eq!(of("pool-safety/fund/capacity"), json!(["PROVEN", []]));
}

#[test]
fn a_reader_who_needs_longer_lists_is_refused() {
    let folder = Folder::new();
    folder
        .write("a.contract", "contract a party p record Line { ok: bool } event send(lines: list[Line]) {}");
    folder.write("short", "list-cap: 2");
    folder.write("long", "list-cap: 1_000");
    folder
        .run("genesis a.contract -o m.yaml --profile short")
        .exits(0)
        .says("document cap 2 lines (profile)");
    folder.run("verify m.yaml --proofs-only --profile short").exits(0);
    folder.run("verify m.yaml --proofs-only --profile long").exits(1).says("lists of at most 2");
}

#[test]
fn a_bad_profile_gets_its_cause() {
    let folder = Folder::with_grant();
    for (profile, cause) in [
        ("deepth: 3", "unknown field `deepth`"),
        ("depth: 0", "`depth` needs a whole number"),
        ("depth: 1\ndepth: 2", "duplicate"),
        ("least:\n  ceilings: PROVEN", "`least` names `ceilings`"),
        ("least:\n\tclaims: PROVEN", "line 2 is indented with a tab"),
        ("budget: “unlimited”", "line 1 has a curly quote"),
        ("depth:\u{a0}3", "line 1 has a no-break space"),
        ("allow: &a [x]\nlints: *a", "line 2 has a YAML alias"),
    ] {
        folder.write("profile", profile);
        folder.run("check grant.contract --profile profile").exits(2).says("profile: ").says(cause);
    }
}

#[test]
fn what_is_not_checked_is_absent() {
    let folder = Folder::with_grant();
    let rows = |report: &Value| {
        each(&report["properties"]).skip(5).map(|row| row["property"].clone()).collect::<Value>()
    };
    let report = folder.run("check grant.contract --only pool-safety --format json").exits(0).json();
    assert_eq!((rows(&report), each(&report["obligations"]).count()), (json!(["pool-safety"]), 2));
    let report =
        folder.run("check grant.contract --only pool-safety/fund/floor --format json").exits(0).json();
    assert_eq!((rows(&report), each(&report["obligations"]).count()), (json!([]), 1));
    folder.run("check grant.contract --only pool-safety/fnud").exits(2).says("no obligation");

    folder.write("a.contract", edited(GRANT, "from fund", "from fnud"));
    let report = folder.run("check a.contract --format json").exits(1).json();
    assert_eq!((&report["properties"], &report["diagnostics"][0]["line"]), (&json!([]), &json!(13)));
}

#[test]
fn the_search_alone_counts_states_and_reports_the_depth_that_it_reached() {
    let folder = Folder::with_grant();
    let total = |options: &str| {
        let report =
            folder.run(&format!("check grant.contract --engine search --format json {options}")).json();
        let total = obligation(&report, "ceiling-safety/total");
        json!([total["verdict"], total["depth"], total["states"]])
    };
    assert_eq!(total(""), json!(["PROVEN", null, 13]));
    assert_eq!(total("--depth 2"), json!(["BOUNDED", 2, 11]));
    assert_eq!(total("--budget 1"), json!(["UNKNOWN", null, null]));
}

#[test]
fn many_files_get_one_answer_each_in_their_order() {
    let folder = Folder::with_signed_grant();
    folder.write("bad.contract", edited(GRANT, "award = 12", "award = 11"));
    let run = folder
        .run("check bad.contract missing grant.contract --format json")
        .exits(2)
        .says("error: missing: ");
    let files = run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["file"].clone());
    assert_eq!(files.collect::<Value>(), json!(["bad.contract", "grant.contract"]));
    assert_eq!(
        folder.run("check grant.contract bad.contract").exits(1).stderr,
        "",
        "no progress bar in a pipe"
    );

    folder.write("other.contract", edited(GRANT, "contract grant", "contract other"));
    folder.run("genesis other.contract -o other.yaml").exits(0);
    assert_eq!(
        folder.run("verify m0.yaml other.yaml --proofs-only --format json").exits(0).stdout.lines().count(),
        2
    );
}

#[test]
fn saved_traces_replay() {
    let folder = Folder::new();
    folder.write("a.contract", edited(GRANT, "award = 12", "award = 11"));
    folder.run("check a.contract --traces runs").exits(1);
    let replay = |id: &str| folder.run(&format!("replay a.contract runs/a.{id}.jsonl --format json"));
    assert_eq!(replay("ceiling-safety+total").exits(1).json()["violations"][0]["id"], "ceiling-safety/total");
    assert_eq!(replay("dead-branches+draw").json()["reached"], json!(["dead-branches/draw"]));
}

#[test]
fn colour_is_only_for_those_who_want_it() {
    let folder = Folder::with_grant();
    let is_coloured = |script: &str| folder.shell(script).exits(0).stdout.contains('\u{1b}');
    assert!(is_coloured("manifest check grant.contract --color always"));
    assert!(is_coloured("CLICOLOR_FORCE=1 manifest check grant.contract"));
    assert!(!is_coloured("CLICOLOR_FORCE=1 NO_COLOR=1 manifest check grant.contract"));
    assert!(!is_coloured("manifest check grant.contract"));
}

#[test]
fn every_command_has_an_example_and_is_completed() {
    let folder = Folder::new();
    let (help, completions) = (folder.run("--help").stdout, folder.run("completions fish").exits(0).stdout);
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.len() > 12, "{help}");
    for command in commands.into_iter().filter(|command| *command != "help") {
        folder.run(&format!("{command} --help")).exits(0).says("Example");
        assert!(completions.contains(&format!("-a \"{command}\"")), "{command}");
    }
}

#[test]
fn init_writes_a_contract_that_proves_and_keeps_its_word() {
    let folder = Folder::new();
    folder.run("init lease").exits(0);
    folder.run("check lease.contract --strict").exits(0);
    folder.run("init lease.contract").exits(2).says("never overwritten");
    folder
        .shell("sed '/^  require/d' lease.contract > a.contract; manifest check a.contract")
        .exits(1)
        .says("overdraws the pool `budget`");
    folder.shell("manifest init 2027 && manifest check 2027.contract").exits(0);
}

#[test]
fn a_saved_counterexample_fails_until_the_contract_is_mended() {
    let (folder, flawed) = (Folder::new(), edited(GRANT, "award = 12", "award = 11"));
    folder.write("a.contract", &flawed);
    folder.run("check a.contract --examples saved").exits(1);
    folder.run("check a.contract --examples saved").exits(2).says("exists already");
    folder.write("a.contract", flawed + &folder.read("saved"));
    folder.run("check a.contract").exits(1).says("E0801");
    folder.write("a.contract", GRANT.to_owned() + &folder.read("saved"));
    folder.run("check a.contract").exits(0);
}

#[test]
fn an_action_that_no_step_runs_is_called_so() {
    let folder = Folder::new();
    folder.write("a.contract", "contract a party club var x: int[0 .. 1] = 0 action raise() { set x = 1 }");
    folder.run("check a.contract").exits(1).says("no event, join or schedule runs this action");
}

#[test]
fn a_way_out_whose_argument_can_leave_its_range_is_violated() {
    let folder = Folder::new();
    folder.write(
        "a.contract",
        "contract w party b unit EUR account bank of b: EUR pool held: EUR = 9 EUR capacity 9 EUR
        event out(v: EUR[1 .. 9]) by b { require v <= held move v from held to bank }
        way_out w: held to b { b sends out(v: held) }",
    );
    folder.run("check a.contract").exits(1).says("VIOLATED[claims/w]");
}

#[test]
fn no_guard_is_advised_that_would_leave_its_step_dead() {
    let folder = Folder::new();
    folder.write("a.contract", "contract a party p const cap = 0 event e(n: int[0 .. 1]) { assert n < cap }");
    assert!(!folder.run("check a.contract").exits(1).stdout.contains("confirmed that this fixes it"));
}
