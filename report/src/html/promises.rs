//! The annex: each obligation with its verdict, and what that rests on.

use crate::explanation::in_plain_words;
use maud::{Markup, html};
use proof_manifest::{Method, Obligation, Report, Verdict};
use proof_manifest_dsl::goal::Goal;

use super::{Tone, figures, sentence, verdict_badge};

/// What the parties wrote as promises, and not what follows from having pools and events at all.
fn is_written(obligation: &&Obligation) -> bool {
    obligation.property == "ceiling-safety"
        || matches!(obligation.goal, Some(Goal::Holds(_) | Goal::Possible(_)))
}

fn is_qualified(obligation: &&Obligation) -> bool {
    obligation.verdict != Verdict::Proven || obligation.trivial || !obligation.assumptions.is_empty()
}

fn badge(obligation: &Obligation) -> Markup {
    tone(obligation).badge(&obligation.reads())
}

fn tone(obligation: &Obligation) -> Tone {
    Tone::of(if obligation.is_possible() {
        obligation.verdict.max(Verdict::Declared)
    } else {
        obligation.verdict
    })
}

fn words(report: &Report, obligation: &Obligation) -> Markup {
    html! {
        (sentence(&in_plain_words(report, obligation))) "."
        @if obligation.trivial { " " strong { "It promises little: no step writes anything that it reads." } }
        @if !obligation.assumptions.is_empty() {
            " This assumes that the run time enforces "
            @for (position, id) in obligation.assumptions.iter().enumerate() { @if position > 0 { ", " } code { (id) } } "."
        }
    }
}

pub fn details(report: &Report) -> Markup {
    let (mut shown, routine): (Vec<&Obligation>, Vec<&Obligation>) =
        report.obligations().iter().partition(|each| is_written(each) || is_qualified(each));
    shown.sort_by_key(|each| std::cmp::Reverse(each.verdict));
    html! {
        @if !shown.is_empty() {
            section { h2 { "Each promise and finding" } @for each in &shown { (card(report, each)) } }
        }
        section {
            h2 { "The thirteen properties" }
            table {
                thead { tr { th { "Property" } th { "Verdict" } th { "Summary" } } }
                @for row in report.properties() { tr { td { (row.property) } td { (verdict_badge(row.verdict)) } td { (figures(&row.summary)) } } }
            }
        }
        @if !routine.is_empty() {
            section {
                h2 { "The other obligations" }
                table.small {
                    @for each in routine { tr id=(each.id) { td { (badge(each)) } td { (words(report, each)) } } }
                }
            }
        }
    }
}

fn card(report: &Report, obligation: &Obligation) -> Markup {
    let evidence = match obligation.method {
        Method::Invariant if obligation.invariants.is_empty() => {
            Some("Shown for runs of any length, from the declarations and guards alone.")
        }
        Method::Invariant => Some("Shown for runs of any length, because this is always true:"),
        Method::Exhaustion => Some("Every state that the contract can reach was looked at."),
        Method::BoundedEvents | Method::BoundedSteps => {
            Some("Every choice of arguments and dates was tried.")
        }
        _ => None,
    };
    html! {
        article.card.(tone(obligation).class()) id=(obligation.id) {
            h3 { (badge(obligation)) " " (obligation.id) }
            div.beside {
                div {
                    @if let Some(prose) = &obligation.prose { blockquote { (prose) } }
                    p { code { (obligation.statement) } }
                }
                div {
                    p { (words(report, obligation)) }
                    @if let Some(cause) = &obligation.cause { p.quiet { (sentence(cause)) "." } }
                    @if let Some(evidence) = evidence { p.quiet { (evidence) } }
                    @if !obligation.invariants.is_empty() {
                        ul.small { @for position in &obligation.invariants { li { code { (report.invariants()[*position]) } } } }
                    }
                }
            }
            }
    }
}
