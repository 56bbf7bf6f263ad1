//! Obligations for a reader who is no programmer: at a glance, and one by one.

use crate::explanation::in_plain_words;
use maud::{Markup, html};
use proof_manifest::{Method, Obligation, Report, Verdict};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::text::counted;

use super::{Tone, Version, figures, sentence, steps, verdict_badge};

/// A glance holds no more than this, and then points to the details.
const AT_A_GLANCE: usize = 6;
const MOST_RUNS: usize = 20;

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

fn short_list(obligations: &[&Obligation], item: impl Fn(&Obligation) -> Markup) -> Markup {
    html! {
        @for each in obligations.iter().take(AT_A_GLANCE) { li { a href={ "#" (each.id) } { (badge(each)) } " " (item(each)) } }
        @if obligations.len() > AT_A_GLANCE { li.quiet { "And " (obligations.len() - AT_A_GLANCE) " more, below." } }
    }
}

pub fn not_proven(version: &Version) -> Markup {
    let report = &version.report;
    let mut qualified: Vec<&Obligation> = report.obligations().iter().filter(is_qualified).collect();
    qualified.sort_by_key(|each| std::cmp::Reverse(each.verdict));
    let tone = qualified.first().map_or(Tone::Good, |worst| Tone::of(worst.verdict.max(Verdict::Declared)));
    html! {
        section #not-proven .panel.(if report.is_checked() { tone } else { Tone::Bad }.class()) {
            h2 { "What is not proven" }
            ul.plain {
                @if !report.is_checked() {
                    li { "Nothing at all was checked: this is a draft, and this build of the tool has no prover." }
                } @else if qualified.is_empty() {
                    li { "Nothing. All " (counted(report.obligations().len(), "obligation")) " are proven, for runs of any length." }
                }
                (short_list(&qualified, |each| words(report, each)))
                @for id in version.manifest.iter().flat_map(|manifest| manifest.allowed()) {
                    li { (Tone::Bad.badge("let through")) " The drafter sealed " code { (id) } " although it falls short." }
                }
                @for id in version.manifest.iter().flat_map(|manifest| manifest.accepted()) {
                    li { (Tone::Bad.badge("regression")) " This amendment accepts a regression in " code { (id) } "." }
                }
            }
        }
    }
}

pub fn promised(report: &Report) -> Markup {
    let (possible, written): (Vec<&Obligation>, Vec<&Obligation>) =
        report.obligations().iter().filter(is_written).partition(|each| each.is_possible());
    let item = |each: &Obligation| html! { @if let Some(prose) = &each.prose { (prose) " " } code { (each.statement) } };
    let general = [
        ("conservation", "No money is made or lost."),
        ("pool-safety", "No pool is overdrawn, and none is filled past its capacity."),
    ];
    html! {
        section #promised {
            h2 { "What is promised" }
            ul.plain {
                (short_list(&written, item))
                @for (property, words) in general {
                    @if let Some(worst) = report.obligations().iter().filter(|each| each.property == property).map(|each| each.verdict).max() {
                        li { (verdict_badge(worst)) " " (words) }
                    }
                }
            }
        }
        @if !possible.is_empty() {
            section #possible {
                h2 { "What may happen, but is not promised" }
                p.quiet { "One run is enough for each of these, whatever its prose says. In any other run it may be false." }
                ul.plain { (short_list(&possible, item)) }
            }
        }
    }
}

pub fn details(report: &Report) -> Markup {
    let (mut shown, routine): (Vec<&Obligation>, Vec<&Obligation>) =
        report.obligations().iter().partition(|each| is_written(each) || is_qualified(each));
    shown.sort_by_key(|each| std::cmp::Reverse(each.verdict));
    html! {
        @if !shown.is_empty() {
            section { h2 { "Each promise and finding" } @for (position, each) in shown.iter().enumerate() { (card(report, each, position < MOST_RUNS)) } }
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

fn card(report: &Report, obligation: &Obligation, shows_its_run: bool) -> Markup {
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
            @if obligation.has_counterexample() && shows_its_run {
                (steps::counterexample(report.contract(), &crate::story::counterexample(report, obligation)))
            }
        }
    }
}
