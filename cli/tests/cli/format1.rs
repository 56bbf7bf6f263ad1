//! What the release of format 1 sealed.

use proof_manifest::sha256;

use crate::support::{Folder, edited};

const SEALED: &str = "corpus/sealed/escrow.manifest.yaml";

#[test]
fn one_byte_of_difference_still_refuses_it() {
    let folder = Folder::new();
    let honest = folder.read("corpus/sealed/bounded.manifest.yaml");
    for (old, new, cause) in [
        ("summary: grammar", "summary: static", "in properties, at determinism"),
        ("verdict: BOUNDED\n      method", "verdict: PROVEN\n      method", "give `verdict: BOUNDED`"),
        ("var total is unbounded", "var total", "in obligations, at fragment-exits/total/variable"),
        ("\"total <= 9_455\"", "\"total <= 9\"", "in obligations, at ceiling-safety/small"),
        ("- depth: 7\n        ", "- ", "does not run out of states"),
        ("format: 1", "format: 2", "unknown field `obligation`"),
    ] {
        folder.write("forged.yaml", edited(&honest, old, new));
        folder.run("verify forged.yaml --proofs-only").exits(1).says(cause);
    }
}

#[test]
fn every_command_reads_it() {
    let folder = Folder::new();
    folder.run(&format!("check {SEALED}")).exits(0).says("conservation     PROVEN");
    folder.run(&format!("render {SEALED} -o page.html")).exits(0);
    folder.run(&format!("diff {SEALED} corpus/escrow.contract")).exits(0);
    folder.run(&format!("replay {SEALED} corpus/logs/escrow.jsonl")).exits(0);
    folder.run(&format!("exposure {SEALED}")).exits(0).says("48_500.00 (exact)");
    folder.run(&format!("export {SEALED} --to smtlib")).exits(0).says("conservation/EUR is not hit");
    folder.run(&format!("export {SEALED} --to facts")).exits(0).says("\"model_version\":1");
    let model = folder.run(&format!("export {SEALED} --to model")).exits(0).stdout;
    assert!(folder.read(SEALED).contains(&sha256(model)));
}

#[test]
fn its_chain_goes_on_in_format_2_and_never_back() {
    let (folder, chain) = (Folder::new(), "corpus/amendments/lifts");
    let amend = format!("amend {chain}.1.contract --previous {chain}.0.manifest.yaml --log {chain}.0.jsonl");
    // The release sealed this new fee with nothing accepted, and its chain still verifies.
    folder.run(&format!("{amend} -o 1.yaml")).exits(1).says("--accept event/call_out");
    folder.run(&format!("verify {chain}.0.manifest.yaml {chain}.1.manifest.yaml --proofs-only")).exits(0);
    folder
        .run(&format!("{amend} -o 1.yaml --accept event/call_out --accept exposure/fees/receives"))
        .exits(0);
    assert!(folder.read("1.yaml").contains("\n  format: 2\n"));
    folder
        .run(&format!("verify {chain}.0.manifest.yaml 1.yaml --proofs-only --log {chain}.0.jsonl"))
        .exits(0);

    let link = |text: &str| format!("previous: {}", proof_manifest_seal::yaml::write(&sha256(text)).unwrap());
    let [first, second] = [1, 2].map(|sequence| folder.read(&format!("{chain}.{sequence}.manifest.yaml")));
    folder.write("2.yaml", edited(&second, &link(&first), &link(&folder.read("1.yaml"))));
    folder.run("verify 1.yaml 2.yaml --proofs-only").exits(1).says("the chain goes back to format 1");
}

#[test]
fn it_cannot_hold_a_construct_that_came_later() {
    let folder = Folder::new();
    let (sealed, source) = (folder.read(SEALED), folder.read("corpus/escrow.contract"));
    let (old, new) = ("account buyer_bank: EUR", "account buyer_bank of buyer: EUR");
    let forged = edited(&edited(&sealed, old, new), &sha256(&source), &sha256(edited(&source, old, new)));
    folder.write("forged.yaml", forged);
    folder.run("verify forged.yaml --proofs-only").exits(1).says("format 1 does not know");
}
