//! Exposure as a manifest seals it.

use crate::support::{Folder, SOON, each, edited, lottery};

#[test]
fn readers_get_the_sealed_figures_and_signers_see_them() {
    let folder = Folder::with_signed_grant();
    let fresh = folder.run("exposure grant.contract --format json").exits(0).json();
    assert_eq!(fresh["exposure"][0]["most"]["gap"], "0");
    // With this budget a prover would find nothing.
    assert_eq!(folder.run("exposure m0.yaml --format json --budget 2000").exits(0).json(), fresh);
    for command in ["verify m0.yaml --signers signers", "sign m0.yaml --as club --key club"] {
        folder.run(command).exits(0).says("club_bank  EUR       0 (exact)    12 (exact)");
    }
    folder.run("export m0.yaml --to smtlib").exits(0).says("the bound on the most of club_bank is not hit");
}

#[test]
fn a_run_that_falls_short_of_its_bound_shows_as_a_gap_everywhere() {
    let folder = Folder::with_signed_grant();
    let honest = folder.read("m0.yaml");
    let runs = &honest[honest.find("      runs:").unwrap()..honest.find("      certificate:").unwrap()];
    let short = edited(&honest, runs, "      runs: []\n");
    let short = edited(
        &short,
        "\"12\"\n        reached: \"12\"\n        gap: \"0\"",
        "\"12\"\n        reached: \"0\"\n        gap: \"12\"",
    );
    let fund = "place: fund\n      unit: EUR\n      least:\n        bound: \"0\"\n        reached: ";
    folder.forge(
        "short.yaml",
        &edited(
            &short,
            &format!("{fund}\"0\"\n        gap: \"0\""),
            &format!("{fund}\"12\"\n        gap: \"12\""),
        ),
    );
    folder.run("verify short.yaml --signers signers").exits(0).says("12 (a run reaches 0)");
    folder.run("exposure short.yaml").exits(0).says("12 (a run reaches 0)");
    folder.run("render short.yaml -o page.html").exits(0);
    assert!(folder.read("page.html").contains("a run reaches 0"));
    folder.write("more.contract", folder.read("grant.contract").replace("12", "20"));
    folder
        .run("diff short.yaml more.contract")
        .says("club_bank can hold: 20 EUR (was 12 EUR, and a run reaches 0 EUR)");
}

#[test]
fn a_ceiling_that_only_a_search_proves_still_bounds_its_account() {
    let folder = Folder::new();
    // The generator visits each number below 4,096 once, and each visit pays the number itself.
    folder.write(
        "a.contract",
        "contract a party p unit E account bank: E account paid: E var x: int[0 .. 4_095] = 0 var done: bool = false
        ceiling cap: paid <= 9_000_000 E
        event spin {
          require not done
          let next = x * 1_229 + 351
          set x = next - 4_096 * round_down(next / 4_096)
          set done = x == 0
          move x * 1 E from bank to paid
        }",
    );
    let options = "--budget 3000000 --format json";
    let checked = folder.run(&format!("check a.contract {options}")).json();
    assert!(
        each(&checked["obligations"]).any(|each| each["subject"] == "cap" && each["method"] == "exhaustion"),
        "{checked}"
    );
    let found = folder.run(&format!("exposure a.contract {options}")).exits(0).json();
    assert_eq!(
        [&found["exposure"][0]["least"]["bound"], &found["exposure"][1]["most"]["bound"]],
        ["-9000000", "9000000"]
    );
}

#[test]
fn a_run_of_the_exposure_that_breaks_a_promise_refuses_the_manifest() {
    let folder = Folder::with_grant();
    folder.write("lottery.contract", lottery(SOON));
    folder.run("genesis lottery.contract -o m.yaml --depth 7 --budget 50000").exits(0);
    let run =
        "runs:\n        - log:\n            - '{\"event\": \"spin\", \"by\": \"club\", \"repeat\": 20000}'";
    folder.forge("forged.yaml", &edited(&folder.read("m.yaml"), "runs: []", run));
    folder
        .run("verify forged.yaml --signers signers")
        .exits(1)
        .says("in exposure, a run breaks claims/lucky");
}
