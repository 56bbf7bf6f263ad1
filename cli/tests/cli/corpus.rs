//! The corpus: its verdicts, its frozen manifests and its chain of amendments.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest::Verdict;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::support::{Folder, each, files_in};

/// Checks the verdicts against the `// expect` lines, and replays every trace.
fn assert_as_labelled(path: &str) {
    let folder = Folder::new();
    let (source, run) = (folder.read(path), folder.run(&format!("check {path} --format json")));
    let labels = source.lines().filter_map(|line| line.strip_prefix("// expect ")?.split_once(' '));
    let (mut expected, mut worst): (BTreeMap<&str, &str>, _) = (labels.collect(), BTreeMap::new());
    let report = run.json();
    for obligation in each(&report["obligations"]) {
        let [id, property, subject] =
            ["id", "property", "subject"].map(|name| obligation[name].as_str().unwrap());
        let verdict: Verdict = serde_json::from_value(obligation["verdict"].clone()).unwrap();
        let name =
            if property == "fragment-exits" { property.into() } else { format!("{property}/{subject}") };
        worst.entry(name).and_modify(|known| *known = verdict.max(*known)).or_insert(verdict);
        if let Some(trace) = obligation.get("trace") {
            folder.write("log", each(trace).map(|line| format!("{line}\n")).collect::<String>());
            let replayed = folder.run(&format!("replay {path} log --format json")).json();
            let is_shown = match verdict {
                Verdict::Violated => each(&replayed["violations"]).any(|each| each["id"] == id),
                _ => each(&replayed["reached"]).any(|each| each == id),
            };
            assert!(
                is_shown && replayed["refused"] == json!([]),
                "{path}: the trace of {id} gives {replayed}"
            );
        }
    }
    for (name, verdict) in &worst {
        let wanted = expected.remove(&**name).unwrap_or("PROVEN");
        assert!(
            wanted.split('|').any(|each| each == verdict.to_string()),
            "{path}: {name} is {verdict}, not {wanted}"
        );
    }
    assert!(expected.is_empty(), "{path} has no {expected:?}");
    run.exits(i32::from(worst.values().any(|verdict| *verdict > Verdict::Bounded)));
}

#[test]
fn realistic_contracts_get_their_verdicts() {
    files_in("corpus", ".contract").par_iter().for_each(|path| assert_as_labelled(path));
}

#[test]
fn contracts_with_ids_deadlines_and_actions_get_their_verdicts() {
    files_in("corpus/extensions", ".contract").par_iter().for_each(|path| assert_as_labelled(path));
}

#[test]
fn contracts_of_real_size_get_their_verdicts() {
    files_in("corpus/real-size", ".contract").par_iter().for_each(|path| assert_as_labelled(path));
}

#[test]
fn contracts_on_the_library_get_their_verdicts() {
    ["corpus/library", "corpus/library/others"]
        .map(|folder| files_in(folder, ".contract"))
        .concat()
        .par_iter()
        .for_each(|path| assert_as_labelled(path));
}

#[test]
fn contracts_with_products_are_proven() {
    files_in("corpus/products", ".contract").par_iter().for_each(|path| assert_as_labelled(path));
}

#[test]
fn common_clause_patterns_are_proven() {
    files_in("corpus/patterns", ".contract").par_iter().for_each(|path| assert_as_labelled(path));
}

#[test]
fn each_recipe_seals_and_its_twin_is_violated() {
    files_in("corpus/cookbook", ".contract").par_iter().for_each(|path| {
        let folder = Folder::new();
        if path.ends_with(".flawed.contract") {
            assert!(folder.read(path).contains(" VIOLATED\n"), "{path} expects no violation");
            assert_as_labelled(path);
        } else {
            folder.run(&format!("genesis {path} --strict -o m.yaml")).exits(0);
            folder.run("verify m.yaml --proofs-only").exits(0);
        }
    });
}

#[test]
fn flawed_contracts_get_their_verdicts() {
    files_in("corpus/flawed", ".contract").par_iter().for_each(|path| assert_as_labelled(path));
}

#[test]
fn every_frozen_manifest_verifies() {
    let sealed = files_in("corpus/sealed", ".yaml");
    assert!(sealed.len() >= 28, "{sealed:?}");
    let (folder, mut seen) = (Folder::new(), BTreeSet::new());
    for path in sealed {
        let verified = folder
            .run(&format!("verify {path} --proofs-only --profile corpus/allowances.yaml --format json"))
            .exits(0)
            .json();
        assert_eq!(verified["manifests"][0]["manifest_format"], 1);
        let obligations = each(&verified["manifests"][0]["obligations"]);
        seen.extend(
            obligations.map(|each| format!("{} {}", each["verdict"], each["method"]).replace('"', "")),
        );
    }
    for kind in [
        "PROVEN exhaustion",
        "BOUNDED bounded-events",
        "ENFORCED invariant",
        "UNKNOWN none",
        "UNSUPPORTED none",
    ] {
        assert!(seen.contains(kind), "none is {kind}");
    }
}

/// Until its model version is released, `corpus/reseal --anew` follows a change to the model.
#[test]
fn every_frozen_manifest_of_format_2_verifies() {
    let folder = Folder::new();
    for path in files_in("corpus/format2", ".yaml") {
        let verified = folder.run(&format!("verify {path} --proofs-only --format json")).exits(0).json();
        assert_eq!(verified["manifests"][0]["manifest_format"], 2);
    }
    folder
        .run("verify corpus/format2/lottery.manifest.yaml --proofs-only")
        .says("BOUNDED to depth 50 by later");
    let (first, second) = ("corpus/amendments/lifts.0", "corpus/format2/lifts.1");
    folder
        .run(&format!(
            "verify {first}.manifest.yaml {second}.manifest.yaml --proofs-only --log {first}.jsonl"
        ))
        .exits(0);
}

#[test]
fn frozen_openings_verify_against_their_logs() {
    let folder = Folder::new();
    // One has ids. The other's log has a refused line, and `25.000` for twenty-five.
    for (name, log) in [("deposits", "jsonl"), ("fund", "csv")] {
        let chain = format!("corpus/sealed/openings/{name}");
        let verify = format!("verify {chain}.0.manifest.yaml {chain}.1.manifest.yaml --proofs-only");
        folder.run(&format!("{verify} --log {chain}.0.{log}")).exits(0).says("is what the log gives");
        folder.write(
            "short",
            folder.read(&format!("{chain}.0.{log}")).lines().take(2).collect::<Vec<_>>().join("\n"),
        );
        folder.run(&format!("{verify} --log short")).exits(1).says("but the log gives");
    }
}

#[test]
fn the_frozen_chain_verifies_with_its_signatures_and_logs() {
    let (folder, chain) = (Folder::new(), "corpus/amendments/lifts");
    let manifests = Vec::from_iter((0..4).map(|sequence| format!("{chain}.{sequence}.manifest.yaml")));
    let logs: String = (0..3).map(|sequence| format!(" --log {chain}.{sequence}.jsonl")).collect();
    folder
        .run(&format!("verify {} --signers corpus/amendments/allowed_signers{logs}", manifests.join(" ")))
        .exits(0);
    folder
        .run(&format!("diff {} {}", manifests[2], manifests[3]))
        .exits(1)
        .says("falls from PROVEN to BOUNDED");
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    let folder = Folder::new();
    for name in ["it_support", "every_row", "vat_invoice", "extensions/crowdfunding", "milestone_signoff"] {
        let sealed = |threads: u8| {
            folder
                .shell(&format!(
                    "RAYON_NUM_THREADS={threads} manifest genesis corpus/{name}.contract -o m.yaml"
                ))
                .exits(0);
            folder.read("m.yaml")
        };
        assert_eq!(sealed(1), sealed(3), "{name}");
    }
}

#[test]
fn a_manifest_shows_an_invariant_that_nobody_wrote() {
    let report = Folder::new().run("check corpus/it_support.contract --format json").json();
    let capacity =
        each(&report["obligations"]).find(|each| each["id"] == "pool-safety/retention/capacity").unwrap();
    let ties_the_pools = |invariant: &Value| {
        ["10 * retention", "budget"].iter().all(|part| invariant.to_string().contains(part))
    };
    assert!(each(&capacity["invariants"]).any(ties_the_pools), "{capacity}");
}

#[test]
fn every_edge_of_the_facts_joins_two_of_their_nodes() {
    let folder = Folder::new();
    for (name, kind) in [
        ("de_minimis_aid", "assumption"),
        ("flawed/lost_ore", "counterexample"),
        ("extensions/workshop_lease", "receipt"),
    ] {
        let facts = folder.run(&format!("export corpus/{name}.contract --to facts")).exits(0).json();
        let nodes: BTreeMap<&str, &Value> =
            each(&facts["nodes"]).map(|node| (node["id"].as_str().unwrap(), &node["kind"])).collect();
        assert_eq!(nodes.len(), each(&facts["nodes"]).count(), "{name} repeats an id");
        assert!(nodes.values().any(|each| *each == kind), "{name} has no {kind}");
        for edge in each(&facts["edges"]) {
            assert!(
                ["from", "to"].iter().all(|end| nodes.contains_key(edge[end].as_str().unwrap())),
                "{name}: {edge}"
            );
        }
    }
}

#[test]
fn the_effect_matrix_has_a_column_for_each_flow() {
    let matrix = Folder::new().run("export corpus/amendments/lifts.0.contract --to matrix").exits(0).json();
    let effects: Value = each(&matrix["columns"]).map(|column| column["effects"].clone()).collect();
    assert_eq!(effects, json!([{"fees": 1, "budget": -1}, {"owner_bank": -1, "bonuses": 1}]));
}
