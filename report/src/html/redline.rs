//! What an amendment changes: for each party, then in words, and then as a redline with the regressions first.

use maud::{Markup, html};
use proof_manifest::{Change, ChangeKind, Diff};

use super::{THOUSANDS, Tone, Version, document, gains, glance, parties, promises, sentence, story};
use crate::changes::{groups, has_finding, headline};
use crate::exposure::{party_shifts, shifts};
use crate::wording;

/// `stray` says why `new` is no amendment of `old`.
pub fn page(old: &Version, new: &Version, diff: &Diff, stray: Option<&str>) -> String {
    let shifts = diff.exposures().map(|[old, new]| shifts(old, new));
    let (lines, [before, after]) =
        (diff.source_diff(), [old, new].map(|each| wording::clauses(each.report.contract())));
    let is_foreign = old.manifest.is_some() && new.manifest.is_some() && !new.follows_the_earlier;
    let tone = match diff.changes() {
        _ if has_finding(diff) => Tone::Bad,
        [] if !is_foreign => Tone::Good,
        _ => Tone::Doubtful,
    };
    let body = html! {
        @if is_foreign {
            p { (Tone::Bad.badge("not its amendment")) " " (sentence(stray.unwrap_or("the second manifest starts a chain of its own"))) "." }
        }
        p #headline { (tone.badge(&headline(diff))) }
        (gains::section(diff, [old, new].map(|each| each.report.contract())))
        (gains::clauses([&before, &after]))
        (parties(new))
        (glance::not_guaranteed(&new.report, new.manifest.as_ref(), &after))
        (story::section(&new.report, &after))
        p #annex .annex { "The redline" }
        @for (title, group) in groups(diff) { section { h2 { (title) } @for change in group { (card(change)) } } }
        @if let Some(shifts) = shifts {
            section {
                h2 { "How the exposure moves" }
                @if shifts.is_empty() { p { "No bound moves." } }
                ul { @for each in diff.party_exposures().iter().flat_map(|both| party_shifts(both, THOUSANDS)) { li { (sentence(&each)) } } }
                ul { @for shift in shifts { li { (sentence(&shift.sentence(THOUSANDS))) } } }
            }
        }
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
    let kind = if is_foreign {
        "Redline against a manifest that it does not follow"
    } else {
        "Redline of an amendment"
    };
    document(kind, new, &body)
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
