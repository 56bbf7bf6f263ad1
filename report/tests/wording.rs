//! The reading of a contract's code in plain sentences.

#![expect(clippy::unwrap_used, reason = "a test stops at its first surprise")]

use proof_manifest::{Contract, Options};
use proof_manifest_report::wording::{Sentence, clauses};
use proof_manifest_testkit::{Forms, random_source, seeds};

fn reading(source: &str) -> Option<Vec<(String, Vec<Sentence>)>> {
    let contract = Contract::parse(source, &Options::default()).ok()?;
    Some(clauses(&contract).into_iter().map(|clause| (clause.name, clause.reading)).collect())
}

const HEAD: &str =
    "contract c term 2027-01-01 .. 2027-12-31 party buyer party seller unit EUR const cap = 900 EUR
    account bank: EUR pool budget: EUR = cap capacity cap var a: int[0 .. 9] = 0 var b: int[0 .. 9] = 0\n";

fn last(declaration: &str) -> Vec<String> {
    reading(&format!("{HEAD}{declaration}"))
        .unwrap()
        .last()
        .unwrap()
        .1
        .iter()
        .flat_map(Sentence::texts)
        .map(String::from)
        .collect()
}

#[test]
fn an_event_says_who_may_do_what_on_which_conditions_and_what_then_moves() {
    let event = "event pay(amount: EUR[1 .. 50]) by buyer {
        require amount <= budget and now < 2027-07-01
        move round_down(10% of amount) from budget to bank
    }";
    assert_eq!(
        last(event),
        [
            "`buyer` may send `pay`, and states:",
            "`amount`, an amount in EUR from 1 to 50.",
            "It is accepted only if:",
            "`amount` is at most the balance of `budget`.",
            "the current date is before 1 July 2027.",
            "Then:",
            "Pay ((10% of `amount`) rounded down) from `budget` to `bank`.",
        ]
    );
}

#[test]
fn no_word_of_the_prose_has_a_part_in_it() {
    let code = "ceiling total: bank <= cap";
    assert_eq!(last(&format!("/// It is at least 5 EUR.\n{code}")), last(code));
}

#[test]
fn brackets_that_change_the_meaning_change_the_words() {
    for [one, other] in [
        ["a - (b - 1) > 0", "a - b - 1 > 0"],
        ["(a + b) * 2 > 0", "a + b * 2 > 0"],
        ["(a > 1 or b > 1) and a > 2", "a > 1 or b > 1 and a > 2"],
        ["not (a > 1 and b > 1)", "not (a > 1) and b > 1"],
        ["(a > 1 implies b > 1) implies a > 2", "a > 1 implies (b > 1 implies a > 2)"],
        ["min(a, b) + 1 > 2", "min(a, b + 1) > 2"],
    ] {
        assert_ne!(last(&format!("invariant i: {one}")), last(&format!("invariant i: {other}")), "{one}");
    }
}

/// So nothing that bears on the meaning is left out, in any construct that the random contracts have.
#[test]
fn each_small_edit_of_a_random_contract_changes_its_reading() {
    let edits = [
        (" <= ", " < "),
        (" >= ", " > "),
        (" == ", " != "),
        (" + ", " - "),
        (" and ", " or "),
        ("not ", ""),
        ("min(", "max("),
        ("round_down", "round_up"),
        ("true", "false"),
        ("anna", "ben"),
        ("early", "late"),
        ("1", "2"),
        ("enforced ", ""),
        ("all(", "any("),
    ];
    let mut tried = 0;
    for (seed, forms) in seeds(60).zip(Forms::EACH.into_iter().cycle()) {
        let source = random_source(seed, forms);
        let Some(before) = reading(&source) else { continue };
        for (old, new) in edits {
            let places = Vec::from_iter(source.match_indices(old).map(|(at, _)| at));
            let Some(&at) = places.get(seed as usize % places.len().max(1)) else { continue };
            let edited = format!("{}{new}{}", &source[..at], &source[at + old.len()..]);
            let line = edited[edited[..at].rfind('\n').unwrap_or(0)..].trim_start().lines().next().unwrap();
            if let Some(after) = reading(&edited) {
                assert!(after != before, "seed {seed}: `{old}` to `{new}` in {line}");
                tried += 1;
            }
        }
    }
    assert!(tried > 200, "{tried}");
}
