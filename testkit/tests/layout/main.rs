//! The rules of `docs/code-map.md`, held against the workspace.

#![expect(clippy::unwrap_used, reason = "a test stops at its first surprise")]

mod modules;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

const TRUSTED: [&str; 8] = ["kernel", "dsl", "model", "checker", "seal", "ledger", "readers", "format1"];

struct Crate {
    folder: PathBuf,
    /// The folders of the crates here that it is built from.
    needs: BTreeSet<String>,
}

impl Crate {
    fn name(&self) -> String {
        name_of(&self.folder)
    }
}

fn name_of(folder: &Path) -> String {
    folder.file_name().unwrap().to_string_lossy().into()
}

fn crates() -> Vec<Crate> {
    let output =
        Command::new(env!("CARGO")).args(["metadata", "--no-deps", "--format-version=1"]).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap().iter().map(|package| {
        let built_from =
            package["dependencies"].as_array().unwrap().iter().filter(|each| each["kind"] != "dev");
        Crate {
            folder: Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap().into(),
            needs: built_from.filter_map(|each| Some(name_of(Path::new(each["path"].as_str()?)))).collect(),
        }
    });
    packages.collect()
}

fn needs_of(name: &str) -> Vec<String> {
    Vec::from_iter(crates().into_iter().find(|each| each.name() == name).unwrap().needs)
}

#[test]
fn no_trusted_crate_depends_on_an_untrusted_one() {
    for trusted in TRUSTED {
        for needed in needs_of(trusted) {
            assert!(TRUSTED.contains(&&*needed), "{trusted} is trusted, and depends on {needed}");
        }
    }
}

#[test]
fn a_proof_by_invariant_rests_on_four_crates() {
    assert!(needs_of("kernel").is_empty() && needs_of("dsl").is_empty());
    assert_eq!(needs_of("model"), ["dsl", "kernel"]);
    // The checker is called only for a verdict by search.
    assert_eq!(needs_of("seal"), ["checker", "dsl", "kernel", "model"]);
}

#[test]
fn the_commands_and_their_front_ends_use_the_face_and_the_report_alone() {
    assert_eq!(needs_of("commands"), ["manifest", "report"]);
    for front_end in ["cli", "web"] {
        assert_eq!(needs_of(front_end), ["commands", "manifest", "report"]);
    }
}

#[test]
fn only_the_face_leans_on_format_1() {
    let users = crates().into_iter().filter(|each| each.needs.contains("format1"));
    assert_eq!(Vec::from_iter(users.map(|each| each.name())), ["manifest"]);
}

#[test]
fn each_crate_says_whether_it_is_trusted_and_what_it_must_never_know_and_hides_nothing() {
    for each in crates() {
        let sources = modules::sources(&each.folder.join("src"));
        let page =
            sources[&Vec::new()].lines().filter_map(|line| line.strip_prefix("//!")).collect::<String>();
        let standing = if TRUSTED.contains(&&*each.name()) { "**Trusted" } else { "**No verdict trusts it" };
        assert!(page.contains(standing) && page.contains("must never know"), "{}", each.name());
        assert!(sources.values().all(|source| !source.contains("doc(hidden)")), "{}", each.name());
    }
}

#[test]
fn no_two_modules_of_a_crate_need_each_other() {
    for each in crates() {
        let circle = modules::circle(&modules::sources(&each.folder.join("src")));
        assert!(circle.is_empty(), "in {}: {circle:?}", each.name());
    }
}

#[test]
fn a_circle_is_found_however_its_paths_are_written() {
    let circle = |a: &str, c: &str| {
        let sources = [("", "mod a;"), ("a", a), ("a b", "pub struct B(super::c::C);"), ("a c", c)];
        let path = |words: &str| words.split_whitespace().map(String::from).collect();
        modules::circle(&sources.map(|(module, source)| (path(module), source.into())).into())
    };
    assert!(circle("use b::B;", "mod inner { use super::C; }").is_empty());
    assert_eq!(circle("", "use super::{b::B};"), ["a::b", "a::c"]);
    assert_eq!(circle("", "fn f() { crate::a::b::g() }"), ["a::b", "a::c"]);
    assert_eq!(circle("pub use b::B;", "use super::B;"), ["a", "a::b", "a::c"]);
}
