use std::fs;

use proof_manifest::{Contract, Options, Report, diff};
use proof_manifest_testkit::{Forms, random_source, seeds};

use crate::{Ran, manifest, run};

const UNTIDY: &str = "contract a party b // signs\nevent   e{require 1<2}";
const TIDY: &str = "contract a\nparty b // signs\nevent e { require 1 < 2 }\n";

#[test]
fn check_changes_nothing_and_fmt_rewrites_all_that_it_can_read() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let fmt = |arguments| Ran::from(manifest(folder.path(), arguments).output().unwrap());
    fs::write(folder.path().join("a.contract"), UNTIDY).unwrap();
    fs::write(folder.path().join("broken.contract"), "contract").unwrap();

    let checked = fmt("fmt --check a.contract");
    assert_eq!((checked.status, &*checked.text), (1, "a.contract:1: not in the standard layout\n"));
    assert_eq!(read("a.contract"), UNTIDY);

    let formatted = fmt("fmt broken.contract a.contract");
    assert_eq!((formatted.status, formatted.text.contains("E0101")), (1, true));
    assert_eq!([read("a.contract"), read("broken.contract")], [TIDY, "contract"]);
    assert_eq!(fmt("fmt --check a.contract").status, 0);
    assert_eq!(fmt("fmt missing.contract").status, 2);
}

#[test]
fn a_dash_is_standard_input_and_output() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input"), UNTIDY).unwrap();
    let input = fs::File::open(folder.path().join("input")).unwrap();
    assert_eq!(Ran::from(manifest(folder.path(), "fmt -").stdin(input).output().unwrap()).text, TIDY);
}

#[test]
fn a_checkout_with_crlf_is_tidy() {
    assert_eq!(run("fmt --check a.contract", &[("a.contract", &TIDY.replace('\n', "\r\n"))]).status, 0);
}

#[test]
fn formatting_a_random_contract_is_no_change_to_diff() {
    for seed in seeds(150) {
        let source =
            random_source(seed, Forms::All).replace("\nevent", "\n\n  ///   Prose. \n///\n/// More\n\nevent");
        let formatted = proof_manifest::authoring::format(&source).unwrap();
        let [old, new] = [source, formatted]
            .map(|each| Report::unchecked(&Contract::parse(each, &Options::default()).unwrap()));
        assert!(diff(&old, &new).changes().is_empty(), "seed {seed}: {:?}", diff(&old, &new).changes());
    }
}
