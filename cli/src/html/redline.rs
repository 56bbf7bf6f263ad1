//! What an amendment changes, regressions first.

use maud::{Markup, html};
use proof_manifest::{Change, ChangeKind, Diff};

use super::{THOUSANDS, Tone, Version, document, parties, promises, sentence};
use crate::view::changes::{NO_CHANGE, groups};
use crate::view::exposure::shifts;

pub fn page(old: &Version, new: &Version, diff: &Diff) -> String {
    let shifts = old.exposure.as_ref().zip(new.exposure.as_ref()).map(|(old, new)| shifts(old, new));
    let lines = diff.source_diff();
    let body = html! {
        @if old.manifest.is_some() && new.manifest.is_some() && !new.follows_the_earlier {
            p { (Tone::Bad.badge("not its amendment")) " The second manifest does not follow the first in a chain." }
        }
        @if diff.regressions().next().is_none() {
            p { (Tone::Good.badge("no regression")) " " @if diff.changes().is_empty() { (sentence(NO_CHANGE)) "." } @else { "No promise or verdict is weaker than before." } }
        }
        @for (title, group) in groups(diff) { section { h2 { (title) } @for change in group { (card(change)) } } }
        @if let Some(shifts) = shifts {
            section {
                h2 { "How the exposure moves" }
                @if shifts.is_empty() { p { "No bound moves." } }
                ul { @for shift in shifts { li { (sentence(&shift.sentence(THOUSANDS))) } } }
            }
        }
        (parties(new))
        (promises::not_proven(new))
        @if !lines.is_empty() {
            section {
                h2 { "The source" }
                pre {
                    @for line in lines.split_inclusive('\n') {
                        @if line.starts_with('-') { del { (line) } } @else if line.starts_with('+') { ins { (line) } } @else { (line) }
                    }
                }
            }
        }
        (promises::details(&new.report))
    };
    document("Redline of an amendment", new, &body)
}

fn card(change: &Change) -> Markup {
    let (tone, word) = match change.kind {
        ChangeKind::Regression => (Tone::Bad, "regression"),
        ChangeKind::Change => (Tone::Doubtful, "change"),
        ChangeKind::Improvement => (Tone::Good, "improvement"),
    };
    html! {
        article.card.(tone.class()) {
            h3 { (tone.badge(word)) " " (change.id) }
            p { @if change.summary.starts_with("the ") { (sentence(&change.summary)) } @else { (change.summary) } "." }
            div.beside {
                div { p.quiet.small { "Before" } @if let Some(text) = &change.before { pre { del { (text) } } } @else { p { "Nothing." } } }
                div { p.quiet.small { "After" } @if let Some(text) = &change.after { pre { ins { (text) } } } @else { p { "Nothing." } } }
            }
        }
    }
}
