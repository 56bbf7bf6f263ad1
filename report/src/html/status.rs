//! Where a contract stands on one day, as a page.

use maud::{Markup, html};
use proof_manifest::{Contract, Deadline, Outlook, Room, Status};
use proof_manifest_dsl::show::date;
use proof_manifest_dsl::text::{counted, printable};

use super::{Tone, Version, document, figures, sentence};
use crate::status::{basis, headline, label, next, outlook, what_is_due};
use crate::steps;

/// `contract` is the last version, and `version` the one in force.
pub fn page(contract: &Contract, version: &Version, status: &Status, files: &[String]) -> String {
    document("Status", version, &body(contract, status, files))
}

fn body(contract: &Contract, status: &Status, files: &[String]) -> Markup {
    let (replay, tone) = (&status.replay, if status.has_finding() { Tone::Bad } else { Tone::Good });
    html! {
        section.panel.(tone.class()) {
            h2 { (printable(&headline(contract, status))) }
            @if !status.has_finding() { p { (tone.badge("in order")) " By this log, nothing is overdue and no promise has been broken." } }
            ul.plain {
                @for (_, statement) in &status.broken { li { (tone.badge("broken")) " " code { (statement) } " is false." } }
                @for each in &status.overdue { li { (tone.badge("overdue")) " By " (date(each.date)) ", " bdi { (printable(&what_is_due(each, true).replace('`', ""))) } "." } }
                @for each in replay.violations.iter().take(20) { li { (tone.badge("violation")) " Line " (steps::line_among(files, each.file, each.line)) " breaks " code { (each.id) } "." } }
                @for surprise in steps::surprises(replay, files) { li { (tone.badge("unexpected")) " " (sentence(&surprise)) "." } }
            }
        }
        @if !status.rooms.is_empty() {
            section #room {
                h2 { "Room left" }
                table.stacks {
                    thead { tr { th { "Limit" } th.figure { "Left" } th.figure { "Of" } th { "Outlook" } } }
                    @for each in &status.rooms { (room(each)) }
                }
            }
        }
        (coming(status))
        (balances(status))
        p.quiet.small {
            "From " (figures(&counted(replay.lines, "line"))) ". "
            @for remark in basis(status).into_iter().chain(steps::remarks(replay)) { (sentence(&remark)) ". " }
        }
    }
}

pub(super) fn coming(status: &Status) -> Markup {
    html! {
        @if !status.coming.is_empty() { section #next { h2 { "What comes next" } table { @for each in next(status) { (deadline(each)) } } } }
    }
}

pub(super) fn balances(status: &Status) -> Markup {
    html! {
        section #balances {
            h2 { "Balances and variables" }
            table { @for each in &status.holdings { tr { td { bdi { (printable(&each.name)) } " " span.quiet.small { (each.kind) } } td.figure { bdi { (figures(&printable(&each.value.written))) } } } } }
        }
    }
}

fn room(room: &Room) -> Markup {
    html! {
        tr {
            td { bdi { (printable(&label(room))) } @if let Some(prose) = &room.prose { div.quiet.small { (prose) } } }
            td.figure data-name="Left" { (figures(&room.left.written)) }
            td.figure data-name=[room.limit.as_ref().map(|_| "Of")] { @if let Some(limit) = &room.limit { (figures(&limit.written)) } }
            td {
                @match room.outlook {
                    Outlook::Passed => (Tone::Bad.badge("passed")),
                    Outlook::RunsOut(_) => strong { (sentence(&outlook(room))) },
                    _ => (sentence(&outlook(room))),
                }
            }
        }
    }
}

fn deadline(deadline: &Deadline) -> Markup {
    html! {
        tr {
            td.date { (date(deadline.date)) }
            td { bdi { (printable(&what_is_due(deadline, false).replace('`', ""))) } @if let Some(prose) = &deadline.prose { div.quiet.small { (prose) } } }
        }
    }
}
