//! Manifests that are edited and then signed again with trusted keys. Only `verify` itself stands in their way.

use proof_manifest::text::sha256;

use crate::support::{DEAD_EVENT, Folder, GRANT, edited};

#[track_caller]
fn assert_refused(folder: &Folder, forged: &str, cause: &str) {
    folder.forge("forged.yaml", forged);
    folder.run("verify forged.yaml --signers signers").exits(1).says(cause);
    // Whatever reads a manifest verifies it first.
    folder.run("sign forged.yaml --as club --key club").exits(1).says(cause);
    folder.run("replay forged.yaml /dev/null").exits(1).says(cause);
}

/// From `start` up to the next `end`.
#[track_caller]
fn between<'t>(text: &'t str, start: &str, end: &str) -> &'t str {
    let rest = &text[text.find(start).unwrap()..];
    &rest[..start.len() + rest[start.len()..].find(end).unwrap()]
}

fn sealed(folder: &Folder, source: &str, options: &str) -> String {
    folder.write("other.contract", source);
    folder.run(&format!("genesis other.contract -o other.yaml {options}")).exits(0);
    folder.read("other.yaml")
}

#[test]
fn an_honest_manifest_passes_when_it_is_signed_in_the_same_way() {
    let folder = Folder::with_grant();
    folder.forge("honest.yaml", &sealed(&folder, GRANT, ""));
    folder.run("verify honest.yaml --signers signers").exits(0);
}

#[test]
fn nothing_that_people_read_can_be_edited() {
    let folder = Folder::with_grant();
    let honest = sealed(&folder, GRANT, "");
    let ceiling = between(&honest, "    - id: ceiling-safety/total", "    - id: ");
    let added = ceiling.replace("/total", "/extra") + ceiling;
    for (old, new, cause) in [
        (
            "statement: \"club_bank <= award\"",
            "statement: \"club_bank <= 1 EUR\"",
            "in obligations, at ceiling-safety/total",
        ),
        ("prose: \"Clause 1", "prose: \"Clause 2", "in obligations, at ceiling-safety/total"),
        ("summary: \"no claim declared\"", "summary: \"9 invariants\"", "in properties, at claims"),
        ("legal-name: \"The Town\"", "legal-name: \"The State\"", "in parties"),
        ("    - name: club\n", "", "in source-sha256"),
        ("club_bank +1", "club_bank +2", "in effect-matrix"),
        ("the declared first state\"", "the opening\"", "in proven-from"),
        (ceiling, "", "give `- id: ceiling-safety/total`"),
        (ceiling, &added, "at ceiling-safety/extra"),
        ("award = 12", "award = 13", "its source does not have the SHA-256"),
        ("sequence: 0", "sequence: 1", "must name a previous manifest"),
        ("format: 1", "format: 2", "it has format 2"),
        ("model-version: 1", "model-version: 99", "model version 99"),
    ] {
        assert_refused(&folder, &edited(&honest, old, new), cause);
    }
}

#[test]
fn no_trick_of_yaml_gets_through() {
    let folder = Folder::with_grant();
    let honest = sealed(&folder, GRANT, "");
    for (old, new, cause) in [
        ("  sequence: 0\n", "  sequence: 0\n  note: binding\n", "unknown field `note`"),
        ("  sequence: 0\n", "  sequence: 0\n  sequence: 0\n", "duplicate field `sequence`"),
        ("least: {}", "least:\n      claims: UNKNOWN\n      claims: PROVEN", "in options"),
        ("contract: grant", "contract: &name grant", "anchor or alias"),
        ("name: club", "name: *name", "anchor or alias"),
        ("contract: grant", "contract: !!str grant", "a YAML tag"),
        ("contract: grant", "contract: grant # void", "a comment"),
        ("The Town", "The \u{202e}nwoT", "bidirectional"),
        ("A club draws", "A club\u{1b}[8m draws", "control"),
        ("depth: 10000", "depth: 340282366920938463463374607431768211456", "depth"),
        ("  evidence:", "---\n  evidence:", "forged.yaml"),
    ] {
        assert_refused(&folder, &edited(&honest, old, new), cause);
    }
}

#[test]
fn a_weaker_verdict_cannot_be_raised() {
    let folder = Folder::with_grant();
    let honest = sealed(&folder, &format!("{GRANT}{DEAD_EVENT}"), "--allow dead-branches/never");
    let cause = "but its source and evidence give `verdict: VIOLATED`";
    assert_refused(&folder, &honest.replace("VIOLATED", "PROVEN"), cause);
    assert_refused(
        &folder,
        &edited(&honest, "allowed:\n    - dead-branches/never", "allowed: []"),
        "by its own evidence, dead-branches/never is VIOLATED",
    );
}

#[test]
fn a_bound_cannot_be_made_deeper_or_a_proof() {
    let folder = Folder::with_grant();
    // The 30th square just reaches the ceiling.
    let source = "contract squares party funder party club var n: int[0 .. 99] = 0 var total: int = 0
        ceiling small: total <= 9_455
        event add { require n < 30 set n = n + 1 set total = total + n * n }";
    let honest = sealed(&folder, source, "--depth 7");
    assert_refused(&folder, &honest.replace("BOUNDED", "PROVEN"), "give `verdict: BOUNDED`");
    assert_refused(&folder, &edited(&honest, "\n      depth: 7", "\n      depth: 8"), "give `depth: 7`");
    assert_refused(&folder, &edited(&honest, "- depth: 7", "- depth: 8"), "it claims depth 8");
    assert_refused(&folder, &edited(&honest, "- depth: 7\n        ", "- "), "does not run out of states");

    let lower = |text: &str| text.replace("9_455", "9_454");
    let deeper =
        edited(&lower(&honest), &sha256(source), &sha256(lower(source))).replace("depth: 7", "depth: 30");
    assert_refused(&folder, &deeper, "finds a run that the manifest says does not exist");
}

#[test]
fn a_source_cannot_be_swapped_for_one_whose_promise_is_false() {
    let folder = Folder::with_grant();
    let (honest, swap) = (sealed(&folder, GRANT, ""), |text: &str| edited(text, "award = 12", "award = 11"));
    let forged = edited(&swap(&honest), &sha256(GRANT), &sha256(swap(GRANT)));
    assert_refused(&folder, &forged, "the kernel refuses the certificate");
}

#[test]
fn evidence_must_be_this_contracts_own() {
    let folder = Folder::with_grant();
    let honest = sealed(&folder, GRANT, "");
    let other = sealed(&folder, &GRANT.replace("require amount <= fund", "require 2 * amount <= fund"), "");
    let at = |text: &str| text.find("  evidence:").unwrap();
    assert_refused(&folder, &[&honest[..at(&honest)], &other[at(&other)..]].concat(), "forged.yaml: ");
    assert_refused(
        &folder,
        &honest[..honest.find("    certificates:").unwrap()],
        "conservation/EUR is UNKNOWN",
    );
    let witness = between(&honest, "{\"amount\": ", "}");
    assert_refused(
        &folder,
        &edited(&honest, witness, "{\"amount\": \"6\""),
        "the witness of dead-branches/draw",
    );
}

#[test]
fn an_invariant_cannot_be_edited() {
    let folder = Folder::with_grant();
    let honest = sealed(&folder, GRANT, "");
    let first = between(&honest, "\n  invariants:\n    - ", "\n");
    assert_refused(
        &folder,
        &edited(&honest, first, "\n  invariants:\n    - \"club_bank <= 1 EUR\""),
        "in invariants",
    );
}
