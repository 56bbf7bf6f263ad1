//! Deadlines as iCalendar (RFC 5545).

use ics::components::{Parameter, Property};
use ics::properties::{Description, Summary, Transp};
use ics::{Event, ICalendar, escape_text};
use proof_manifest::{Contract, Day, DeadlineKind, Status, sha256};
use proof_manifest_dsl::show;
use proof_manifest_dsl::text::printable;

use crate::status::what_is_due;

fn compact(day: Day) -> String {
    show::date(day).replace('-', "")
}

/// An all-day event for each duty that is overdue or open, and for each turn of a schedule. Refills are left out.
///
/// An event keeps its UID from one status to the next, so that a calendar which imports both shows it once.
pub fn deadlines(contract: &Contract, status: &Status) -> String {
    let (mut calendar, first) =
        (ICalendar::new("2.0", "-//proof-manifest//status//EN"), contract.versions()[0]);
    let parties = Vec::from_iter(
        first.checked().parties.iter().map(|party| party.legal_name.as_ref().unwrap_or(&party.heading.name)),
    );
    let all =
        status.overdue.iter().map(|each| (each, true)).chain(status.coming.iter().map(|each| (each, false)));
    for (deadline, is_overdue) in all.filter(|(each, _)| each.kind != DeadlineKind::Refill) {
        let identity = serde_json::json!([first.name(), parties, deadline.name, deadline.id, deadline.date]);
        let mut event = Event::new(
            sha256(identity.to_string())[..40].to_owned(),
            format!("{}T000000Z", compact(status.on)),
        );
        let mut start = Property::new("DTSTART", compact(deadline.date));
        start.add(Parameter::new("VALUE", "DATE"));
        event.push(start);
        let summary = format!("{}: {}", contract.name(), what_is_due(deadline, is_overdue).replace('`', ""));
        event.push(Summary::new(escape_text(printable(&summary).into_owned())));
        if let Some(prose) = &deadline.prose {
            event.push(Description::new(escape_text(printable(&prose.replace('\n', " ")).into_owned())));
        }
        event.push(Transp::transparent());
        calendar.add_event(event);
    }
    calendar.to_string()
}
