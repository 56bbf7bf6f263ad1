//! Every code has an explanation whose examples are true, and a message that someone has read.

use proof_manifest::authoring::LINTS;
use proof_manifest_dsl::diagnostic::{Class, Code, codes};

use crate::{check, documents, run};

const EVERY_LINT: &str = "{budget: 500_000, lints: {open-event: warn, unbounded-account: warn}}";

fn every_code() -> Vec<Code> {
    codes::ALL.iter().copied().chain(LINTS.map(|lint| lint.code)).collect()
}

/// The wrong and the right one, as `explain` prints them.
fn examples(code: &str) -> [String; 2] {
    let text = run(&format!("explain {code}"), &[]).text;
    let (wrong, right) = text.split_once("\nWrong:\n").unwrap().1.split_once("\nRight:\n").unwrap();
    [wrong, right].map(|example| textwrap::dedent(example).trim_start().into())
}

#[test]
fn each_wrong_example_has_its_code_and_each_right_one_has_none() {
    for code in every_code() {
        let [wrong, right] = examples(code.text).map(|source| check(&source, EVERY_LINT).codes());
        assert!(wrong.iter().any(|found| found == code.text), "{}: {wrong:?}", code.text);
        assert!(
            right.iter().all(|found| found != code.text && found.starts_with('W')),
            "{}: {right:?}",
            code.text
        );
    }
}

#[test]
fn the_message_of_each_code() {
    for code in every_code() {
        let [wrong, _] = examples(code.text);
        let text =
            run("check a.contract --profile profile", &[("a.contract", &wrong), ("profile", EVERY_LINT)])
                .text;
        let severity = if code.class == Class::Lint { "warning" } else { "error" };
        let message = text.split("\n\n").find(|each| each.starts_with(&format!("{severity}[{}]", code.text)));
        insta::assert_snapshot!(code.text, message.unwrap());
    }
}

#[test]
fn the_list_and_the_docs_have_every_code() {
    let (list, page) = (run("explain", &[]).text, documents::page("diagnostics"));
    assert_eq!(list.lines().count(), every_code().len());
    every_code()
        .iter()
        .for_each(|code| assert!(page.contains(&format!("| {} |", code.text)), "{}", code.text));
}

#[test]
fn a_code_is_found_in_any_case_and_a_lint_by_name() {
    assert_eq!(run("explain w0001", &[]).text, run("explain unused", &[]).text);
    let unknown = run("explain E9999", &[]);
    assert_eq!((unknown.status, unknown.text.contains("`E9999` is no code")), (2, true));
}

#[test]
fn a_date_in_another_spelling_is_told_the_right_one() {
    for date in ["31/12/2027", "31.12.2027", "2027/12/31", "2027-1-5"] {
        for rest in [date.to_owned(), format!("2027-12-31 event e {{ require now < {date} }}")] {
            let source = format!("contract c party p term 2027-01-01 .. {rest}");
            let text = run("check a.contract", &[("a.contract", &source)]).text;
            assert!(text.contains("help: a date is year-month-day"), "{text}");
        }
    }
}

#[test]
fn an_assignment_is_told_to_start_with_set() {
    for statement in ["done = true", "done[p] = true"] {
        let source = format!("contract c party p event e {{ {statement} }}");
        let text = run("check a.contract", &[("a.contract", &source)]).text;
        assert!(text.contains("help: `set NAME = …` changes a variable"), "{text}");
    }
}
