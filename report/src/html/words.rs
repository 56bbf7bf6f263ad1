//! A reading as markup, and verdicts without the terms of proof.

use std::collections::BTreeSet;

use maud::{Markup, html};
use proof_manifest::{Obligation, Report, Verdict};
use proof_manifest_dsl::text::{counted, printable};

use super::{Tone, figures};
use crate::explanation::what_a_run_does;
use crate::wording::{Clause, Sentence};

/// A name of the drafter's, with spaces between its words where that keeps it apart from every other.
pub fn term(name: &str) -> Markup {
    let is_plain =
        name.split(['_', '.']).all(|word| !word.is_empty() && word.chars().all(char::is_alphanumeric));
    html! { i.term { bdi { @if is_plain { (name.replace('_', " ")) } @else { (name) } } } }
}

/// Our words, with each name that they have in backticks as a term.
pub fn phrase(text: &str) -> Markup {
    html! { @for (position, part) in printable(text).split('`').enumerate() { @if position % 2 == 0 { (figures(part)) } @else { (term(part)) } } }
}

/// The same, with a capital.
pub fn worded(text: &str) -> Markup {
    let mut letters = text.chars();
    phrase(&letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>())
}

pub fn reading(sentences: &[Sentence]) -> Markup {
    reading_against(sentences, None)
}

/// It marks each sentence that is not among the `others`.
pub fn reading_against(sentences: &[Sentence], others: Option<&BTreeSet<&str>>) -> Markup {
    html! { @for sentence in sentences { p { (marked(sentence, others)) } (under(&sentence.under, others)) } }
}

fn marked(sentence: &Sentence, others: Option<&BTreeSet<&str>>) -> Markup {
    let words = worded(&sentence.text);
    if others.is_some_and(|others| !others.contains(&*sentence.text)) {
        html! { mark { (words) } }
    } else {
        words
    }
}

fn under(sentences: &[Sentence], others: Option<&BTreeSet<&str>>) -> Markup {
    html! { @if !sentences.is_empty() { ul { @for sentence in sentences { li { (marked(sentence, others)) (under(&sentence.under, others)) } } } } }
}

pub fn anchor(clause: &Clause) -> String {
    format!("clause-{}", clause.span.start)
}

pub fn link(clause: &Clause) -> Markup {
    html! { a href={ "#" (anchor(clause)) } { (term(&clause.name)) } }
}

/// Whether it is a promise that holds with no proviso.
pub fn is_guaranteed(obligation: &Obligation) -> bool {
    obligation.verdict == Verdict::Proven
        && !obligation.is_reachability()
        && obligation.assumptions.is_empty()
        && !obligation.trivial
}

/// Neither guaranteed, nor shown to be possible.
pub fn falls_short(obligation: &Obligation) -> bool {
    let can_happen = obligation.is_reachability() && obligation.verdict == Verdict::Proven;
    !is_guaranteed(obligation) && !can_happen
}

pub fn standing(obligation: &Obligation) -> Markup {
    let (tone, words) = match (obligation.verdict, obligation.is_reachability()) {
        _ if is_guaranteed(obligation) => (Tone::Good, "guaranteed"),
        (Verdict::Proven, true) => (Tone::Doubtful, "may happen"),
        (Verdict::Proven, _) if obligation.trivial => (Tone::Doubtful, "says little"),
        (Verdict::Proven | Verdict::Enforced, _) => (Tone::Doubtful, "only if enforced"),
        (Verdict::Declared, _) => (Tone::Doubtful, "spent"),
        (Verdict::Bounded, _) => (Tone::Doubtful, "checked in part"),
        (Verdict::Violated, true) => (Tone::Bad, "can never happen"),
        (Verdict::Violated, _) => (Tone::Bad, "can be broken"),
        (Verdict::Unknown | Verdict::Unsupported, _) => (Tone::Bad, "not known"),
    };
    tone.badge(words)
}

/// What falls short, as a sentence. `None` for a fragment exit, which is about the method alone.
pub fn shortfall(report: &Report, obligation: &Obligation) -> Option<String> {
    let what = what_a_run_does(report, obligation, obligation.goal?);
    let what = what.replace("the pool `", "the fund `").replace("the invariant `", "the promise `");
    Some(match (obligation.verdict, obligation.is_reachability()) {
        (Verdict::Proven, false) if obligation.trivial => {
            format!("Nothing that anyone does bears on `{}`.", obligation.subject)
        }
        (Verdict::Proven | Verdict::Enforced, false) => format!(
            "No course of events {what}, provided that each event is checked before it is carried out, and refused if it would break an enforced limit."
        ),
        (Verdict::Declared, _) => {
            format!("From where this version starts, no course of events is known that {what}.")
        }
        (Verdict::Bounded, _) => format!(
            "No course of up to {} {what}. Longer ones were not checked.",
            counted(obligation.depth.unwrap_or(0), "step")
        ),
        (Verdict::Violated, true) => format!("No course of events {what}."),
        (Verdict::Violated | Verdict::Proven, _) => format!("There is a course of events that {what}."),
        _ => format!("It is not known whether some course of events {what}."),
    })
}
