//! The duties, ways out and worked examples of one version.

use maud::{Markup, html};
use proof_manifest::Report;
use proof_manifest_dsl::contract::{Contract, ExampleStep, Heading};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::text::printable;
use proof_manifest_dsl::{examples, tokens_of};

use super::{Tone, figures, sentence, verdict_badge};
use crate::clauses;

fn title(heading: &Heading) -> Markup {
    html! { strong { (heading.name) } @if let Some(prose) = &heading.prose { " " span.quiet { (prose) } } }
}

pub fn sections(report: &Report) -> Markup {
    let contract = report.contract().checked();
    let verdict = |promise| {
        report
            .obligations()
            .iter()
            .find(|each| each.goal == Some(Goal::Holds(promise)))
            .map(|each| each.verdict)
    };
    html! {
        @if !contract.duties.is_empty() {
            section #duties {
                h2 { "Who must do what, and by when" }
                ul.plain { @for duty in &contract.duties { li { (title(&duty.heading)) div { (sentence(&clauses::duty(contract, duty))) } } } }
            }
        }
        @if !contract.ways_out.is_empty() {
            section #ways-out {
                h2 { "Ways out for money" }
                ul.plain {
                    @for way_out in &contract.ways_out {
                        li {
                            @if let Some(worst) = way_out.while_waiting.into_iter().chain([way_out.promise]).filter_map(verdict).max() { (verdict_badge(worst)) " " }
                            (title(&contract[way_out.promise].heading))
                            div { (sentence(&clauses::way_out(contract, way_out))) }
                        }
                    }
                }
            }
        }
        @if !contract.examples.is_empty() { (worked_examples(contract)) }
    }
}

fn worked_examples(contract: &Contract) -> Markup {
    html! {
        section #examples {
            h2 { "Worked examples" }
            p.quiet { "Each was run for this page, from the declared first state. An example shows one run, and proves nothing of any other." }
            @for (example, seen) in contract.examples.iter().zip(examples::run(contract, &contract.examples)) {
                @let holds = seen.iter().all(|step| step.is_as_expected);
                p { (if holds { Tone::Good.badge("as expected") } else { Tone::Bad.badge("fails") }) " " (title(&example.heading)) }
                table.run {
                    @for (seen, (step, _)) in seen.iter().zip(&example.steps) {
                        tr.broken[!seen.is_as_expected] {
                            td { code { (printable(&tokens_of(&contract.source, seen.step))) } }
                            td {
                                @if !seen.is_as_expected { "Expected " (figures(&printable(&seen.expected))) ". Got: " }
                                @if !seen.is_as_expected || !matches!(step, ExampleStep::Line { is_refused: false, .. }) { (sentence(&seen.got)) }
                            }
                        }
                    }
                }
            }
        }
    }
}
