//! The report on one version.

use maud::{Markup, html};
use proof_manifest::{Contract, Exposure, Report};
use proof_manifest_dsl::text::printable;

use super::{THOUSANDS, Version, clauses, document, flows, glance, promises, story};
use crate::exposure::{assumptions, cells, figure, unowned};
use crate::wording;

pub fn page(version: &Version) -> String {
    let (report, contract) = (&version.report, version.report.contract());
    let read = wording::clauses(contract);
    let body = html! {
        (glance::payments(version))
        div.beside.verdicts { (glance::guaranteed(report, &read)) (glance::not_guaranteed(report, version.manifest.as_ref(), &read)) }
        (story::section(report, &read))
        (clauses::sections(report, &read))
        (flows::section(contract.checked()))
        p #annex .annex { "Annex: the proofs" }
        @if let Some(places) = version.exposure.as_deref().filter(|places| !places.is_empty()) { (of_parties(contract, places)) (exposure(places)) }
        (promises::details(report))
        section { h2 { "The contract" } pre { (contract.source()) } }
        (uses(contract))
    };
    document("Report for the person who signs", version, &body)
}

/// For an editor, as a part of a page: what is guaranteed, what is not, and how it can go wrong.
pub fn verdicts(report: &Report) -> String {
    let read = wording::clauses(report.contract());
    let markup = html! {
        div.beside.verdicts { (glance::guaranteed(report, &read)) (glance::not_guaranteed(report, None, &read)) }
        (story::section(report, &read))
    };
    markup.into_string()
}

fn of_parties(contract: &Contract, places: &[Exposure]) -> Markup {
    html! {
        section #party-exposure {
            h2 { "What each party can pay and receive" }
            table {
                thead { tr { th { "Party" } th.figure { "Pays, net" } th.figure { "Receives, net" } } }
                @for each in contract.party_exposure(places) {
                    tr {
                        td { (each.party) " " span.quiet { (each.unit) } }
                        td.figure { (figure(&each.pays, THOUSANDS)) }
                        td.figure { (figure(&each.receives, THOUSANDS)) }
                    }
                }
            }
            p.quiet { "Each figure adds up the bounds of what the party owns, from the contract's first day. " (unowned(contract).unwrap_or_default()) }
        }
    }
}

fn exposure(places: &[Exposure]) -> Markup {
    html! {
        section #exposure {
            h2 { "The least and the most that each can ever hold" }
            table {
                thead { tr { th { "Account or pool" } th.figure { "Least" } th.figure { "Most" } } }
                @for each in places {
                    tr {
                        td { (each.place) " " span.quiet { (each.unit) } }
                        @for [bound, closeness] in [&each.least, &each.most].map(|end| cells(end, THOUSANDS)) {
                            td.figure { (bound) div.quiet.small.wraps { (closeness) } }
                        }
                    }
                }
            }
            p.quiet { "A bound is proven. It is “exact” if some course of events reaches it, and may otherwise be wider than the truth. An account below zero has paid in more than it has received. " (assumptions(places).unwrap_or_default()) }
        }
    }
}

/// What the contract has from other files is shown as it is proven: written out, in the contract's own names.
fn uses(contract: &Contract) -> Markup {
    let written_out = &contract.checked().source[contract.source().len()..];
    html! {
        @if !written_out.trim().is_empty() {
            section #uses {
                h2 { "What it uses" }
                ul { @for line in crate::clauses::uses(contract) { li { (printable(&line)) } } }
                @for usage in &contract.checked().origins.uses {
                    @if let Some(prose) = &usage.own_prose { p { code { (usage.name) } " " (prose) } }
                }
                pre { (written_out.trim()) }
            }
        }
    }
}
