//! Evidence that comes after a manifest was sealed and signed.

use crate::support::{Folder, NEVER, SOON, each, edited, lottery};

/// With the signed manifest `m.yaml`, whose promise is BOUNDED at depth 7.
fn with_lottery(unlucky: u32) -> Folder {
    let folder = Folder::with_grant();
    folder.write("lottery.contract", lottery(unlucky));
    folder
        .run("genesis lottery.contract -o m.yaml --depth 7 --budget 50000 --as funder --key funder")
        .exits(0);
    folder.run("sign m.yaml --as club --key club --depth 7 --budget 50000").exits(0).says("BOUNDED");
    folder
}

#[test]
fn what_format_1_sealed_as_bounded_can_be_proven_later() {
    let folder = Folder::new();
    folder.shell("cp corpus/sealed/bounded.manifest.yaml m.yaml").exits(0);
    let (sealed, news) =
        (folder.read("m.yaml"), "ceiling-safety/small was sealed as BOUNDED to depth 7, and is PROVEN");
    folder.run("verify m.yaml --proofs-only --strict").exits(1);
    folder.run("prove m.yaml").exits(0).says(news).says("wrote m.yaml.evidence");
    assert_eq!(folder.read("m.yaml"), sealed);
    folder.run("verify m.yaml --proofs-only --strict").exits(0).says(news);
    folder.run("check m.yaml --strict").exits(0).says(news);
    folder.run("render m.yaml -o page.html").exits(0);
    assert!(folder.read("page.html").contains(news));

    let verified = folder.run("verify m.yaml --proofs-only --format json").json();
    let manifest = &verified["manifests"][0];
    assert!(each(&manifest["obligations"]).any(|each| each["verdict"] == "BOUNDED"));
    assert_eq!(manifest["later_evidence"][0]["obligation"]["verdict"], "PROVEN");
}

#[test]
fn a_run_that_breaks_what_was_sealed_as_bounded_fails_every_reader() {
    let folder = with_lottery(SOON);
    folder.run("verify m.yaml --signers signers").exits(0);
    folder.run("prove m.yaml --depth 30000").exits(1).says("and is VIOLATED by later evidence");
    let cause = "claims/lucky is sealed as BOUNDED, but later evidence has a run that breaks it";
    folder.run("verify m.yaml --signers signers --allow claims/lucky").exits(1).says(cause);
    folder.run("sign m.yaml --as club --key club").exits(1).says(cause);
    folder.run("check m.yaml").exits(1).says("breaks the invariant `lucky`");
    folder.run("render m.yaml -o page.html").exits(1);
    folder.run("prove m.yaml --depth 9 --budget 50000").exits(1).says("kept m.yaml.evidence");
}

#[test]
fn later_evidence_is_only_ever_replaced_by_better() {
    let folder = with_lottery(NEVER);
    folder.run("prove m.yaml --depth 7 --budget 50000").exits(0).says("found nothing to add");
    assert!(!folder.path("m.yaml.evidence").exists());
    folder.run("prove m.yaml --depth 20 --budget 50000").exits(0).says("wrote");
    folder.run("prove m.yaml --depth 10 --budget 50000").exits(0).says("kept").says("is BOUNDED to depth 20");
    folder.run("prove m.yaml --depth 30 --budget 50000").exits(0).says("wrote");
    folder.run("verify m.yaml --signers signers").exits(0).says("is BOUNDED to depth 30 by later evidence");
}

#[test]
fn later_evidence_is_checked() {
    let folder = with_lottery(SOON);
    folder.run("prove m.yaml --depth 20 --budget 50000").exits(0);
    let honest = folder.read("m.yaml.evidence");
    let other = with_lottery(NEVER);
    other.run("prove m.yaml --depth 20 --budget 50000").exits(0);
    for (forged, cause) in [
        (edited(&honest, "- depth: 20\n        ", "- "), "does not run out of states"),
        (honest.replace("depth: 20", "depth: 20000"), "finds a run"),
        (other.read("m.yaml.evidence"), "it is evidence for another manifest"),
        (honest.clone() + "  verdict: PROVEN\n", "unknown field `verdict`"),
        (String::new(), "it is no later evidence"),
    ] {
        folder.write("m.yaml.evidence", forged);
        folder.run("verify m.yaml --signers signers").exits(1).says("m.yaml.evidence: ").says(cause);
    }
}
