//! Manifests that are edited and then signed again with trusted keys. Only `verify` itself stands in their way.

use proof_manifest::sha256;
use proof_manifest_seal::yaml;

use crate::support::{DEAD_EVENT, Folder, GRANT, NEVER, edited, lottery};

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

/// The manifest with other words in its source and statements, and with the hash of that source.
fn with_source_edited(honest: &str, source: &str, old: &str, new: &str) -> String {
    let hash = |source: &str| yaml::write(&sha256(source)).unwrap();
    edited(&honest.replace(old, new), &hash(source), &hash(&source.replace(old, new)))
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
        ("summary: \"no obligations\"", "summary: \"9 PROVEN by invariant\"", "in properties, at claims"),
        ("legal-name: \"The Town\"", "legal-name: \"The State\"", "in parties"),
        ("    - name: club\n", "", "in parties"),
        ("club_bank +1", "club_bank +2", "in effect-matrix"),
        ("the declared first state\"", "the opening\"", "in proven-from"),
        (ceiling, "", "ceiling-safety/total is missing"),
        (ceiling, &added, "ceiling-safety/extra is no obligation"),
        ("award = 12", "award = 13", "its source does not have the SHA-256"),
        ("sequence: 0", "sequence: 1", "must name a previous manifest"),
        (ceiling, &ceiling.repeat(2), "ceiling-safety/total stands twice"),
        ("format: 2", "format: 3", "it has format 3"),
        ("format: 2", "format: 1", "unknown field `exposure`"),
        ("model-version: ", "model-version: 99", "model version 99"),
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
        ("least: {}", "least:\n      claims: UNKNOWN\n      claims: PROVEN", "line 17 has `claims: UNKNOWN`"),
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
    let source = lottery(NEVER);
    let honest = sealed(&folder, &source, "--depth 7 --budget 300000");
    assert_refused(&folder, &honest.replace("BOUNDED", "PROVEN"), "give `verdict: BOUNDED`");
    assert_refused(&folder, &edited(&honest, "\n      depth: 7", "\n      depth: 8"), "give `depth: 7`");
    assert_refused(&folder, &edited(&honest, "- depth: 7", "- depth: 8"), "it claims depth 8");
    assert_refused(&folder, &edited(&honest, "- depth: 7\n        ", "- "), "does not run out of states");

    // The first event leads to this number. The edit changes the model, so only the search may speak for it.
    let deeper = with_source_edited(&honest, &source, &NEVER.to_string(), "1103527590");
    let deeper = deeper.split("    certificates:").next().unwrap();
    assert_refused(&folder, deeper, "finds a run that the manifest says does not exist");
}

#[test]
fn a_source_cannot_be_swapped_for_one_whose_promise_is_false() {
    let folder = Folder::with_grant();
    let forged = with_source_edited(&sealed(&folder, GRANT, ""), GRANT, "award = 12", "award = 11");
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
        "at conservation/EUR, it has `verdict: PROVEN`, but its source and evidence give `verdict: UNKNOWN`",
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

#[test]
fn a_witness_that_breaks_an_undecided_promise_refuses_the_manifest() {
    let folder = Folder::with_grant();
    folder.write("lottery.contract", lottery(crate::support::SOON));
    folder.run("genesis lottery.contract -o m.yaml --depth 7 --budget 50000").exits(0);
    // The witness is made to reach its goal at once, and then to go on.
    let spin = "          - '{\"event\": \"spin\", \"by\": \"club\"}'\n";
    let longer = spin.to_owned() + &spin.replace('}', ", \"repeat\": 19999}");
    assert_refused(&folder, &edited(&folder.read("m.yaml"), spin, &longer), "give `verdict: VIOLATED`");
}

#[test]
fn what_misleads_nobody_may_differ_from_what_this_release_writes() {
    let folder = Folder::with_grant();
    let honest = sealed(&folder, GRANT, "");
    let ceiling = between(&honest, "    - id: ceiling-safety/total", "    - id: ");
    let reordered =
        edited(&edited(&honest, ceiling, ""), "  obligations:\n", &format!("  obligations:\n{ceiling}"));
    let draw = between(&honest, "          - '{\"event\"", "\n");
    folder.forge("other.yaml", &edited(&reordered, draw, &format!("{draw}\n{draw}")));
    folder.run("verify other.yaml --signers signers").exits(0);
}

#[test]
fn an_exposure_cannot_be_edited() {
    let folder = Folder::with_grant();
    let honest = sealed(&folder, GRANT, "");
    let most = |bound: &str, reached: &str, gap: &str| {
        format!("      most:\n        bound: {bound}\n        reached: \"{reached}\"\n        gap: {gap}\n")
    };
    let (exact, row) =
        (most("\"12\"", "12", "\"0\""), between(&honest, "    - place: club_bank", "    - place: "));
    for (old, new, cause) in [
        (&*exact, &*most("\"11\"", "11", "\"0\""), "in exposure: the kernel refuses the certificate"),
        (&exact, &most("\"12\"", "11", "\"1\""), "in exposure, at club_bank, it has `reached: \"11\"`"),
        (&exact, &most("\"12\"", "12", "\"1\""), "it has `gap: \"1\"`"),
        (&exact, &most("\"12.5\"", "12", "\"0.5\""), "`12.5` is no balance"),
        (&exact, &most("none", "12", "unknown"), "`none` is no balance"),
        (row, "", "in exposure, it has `- fund`"),
        (
            between(&honest, "  exposure:\n", "  obligations:"),
            "",
            "its exposure, or the evidence of it, is missing",
        ),
        (
            between(&honest, "      runs:\n", "      certificate:"),
            "      runs: []\n",
            "give `reached: \"0\"`",
        ),
        (
            &honest[honest.find("      certificate:").unwrap()..],
            "",
            "no certificate shows its bound on the least of club_bank",
        ),
    ] {
        assert_refused(&folder, &edited(&honest, old, new), cause);
    }
}
