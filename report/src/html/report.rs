//! The report on one version.

use maud::{Markup, html};
use proof_manifest::Exposure;

use super::{THOUSANDS, Version, document, flows, parties, promises};
use crate::exposure::{assumptions, cells};

pub fn page(version: &Version) -> String {
    let (report, contract) = (&version.report, version.report.contract());
    let body = html! {
        (parties(version))
        (promises::not_proven(version))
        (promises::promised(report))
        @if let Some(places) = version.exposure.as_deref().filter(|places| !places.is_empty()) { (exposure(places)) }
        (flows::section(contract.checked()))
        (promises::details(report))
        section { h2 { "The contract" } pre { (contract.source()) } }
    };
    document("Proof report", version, &body)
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
            p.quiet { "Each bound is proven. An account below zero has paid in more than it has received. " (assumptions(places).unwrap_or_default()) }
        }
    }
}
