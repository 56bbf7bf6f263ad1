//! New declarations that touch no old one, and can leave a party worse off all the same.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{
    Contract, Event, EventId, ExprKind, KindId, Owner, Place, PlaceKind, Type,
};
use proof_manifest_dsl::goal::{Goal, Step};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::reach::Reaches;
use proof_manifest_dsl::text::listed;
use proof_manifest_seal::exposure::Extreme;
use proof_manifest_seal::verdict::Verdict;

use crate::change::{ChangeKind, Changes};
use crate::version::Version;

pub fn compare(old: &Contract, version: Version, changes: &mut Changes) {
    let new = &**version.contract;
    events(old, version, changes);
    let duties = BTreeSet::from_iter(old.duties.iter().map(|duty| &duty.heading.name));
    for duty in new.duties.iter().filter(|duty| !duties.contains(&duty.heading.name)) {
        changes.make_a_regression(&format!("duty/{}", duty.heading.name), "it binds a party");
    }
    accounts(old, new, changes);
    if Extreme::all_of(old, &State::first(old)).is_some()
        && Extreme::all_of(new, &State::first(new)).is_none()
    {
        let sentence = "there are now too many accounts and pools to work out what each can pay and receive";
        changes.note("contract/exposure", ChangeKind::Regression, sentence.into(), [None, None]);
    }
}

/// An account with no owner may be any party's, so no party's total is stated beside one.
fn accounts(old: &Contract, new: &Contract, changes: &mut Changes) {
    let is_unowned = |place: &&Place| matches!(place.kind, PlaceKind::Account) && place.owner.is_none();
    if old.places.iter().any(|place| place.owner.is_some())
        && !old.places.iter().any(|place| is_unowned(&place))
    {
        for account in new.places.iter().filter(is_unowned) {
            let id = format!("account/{}", account.heading.name);
            changes.make_a_regression(&id, "it has no owner, so no party's total is stated any more");
        }
    }
}

/// An event that does nothing still puts its sender's line in the log, with a date and with ids.
fn events(old: &Contract, version: Version, changes: &mut Changes) {
    let new = &**version.contract;
    let known = BTreeSet::from_iter(old.events.iter().map(|event| &event.heading.name));
    let added = Vec::from_iter(new.events.iter().filter(|event| !known.contains(&event.heading.name)));
    if added.is_empty() {
        return;
    }
    let kinds = BTreeSet::from_iter(old.id_kinds.iter().map(|kind| &kind.heading.name));
    let has_a_deadline = has_a_deadline(old);
    let spent = BTreeSet::from_iter(
        version.each().filter(|each| each.verdict != Verdict::Proven).filter_map(|each| each.owed.goal),
    );
    let is_in_use = |(id, event): &(EventId, &Event)| {
        known.contains(&event.heading.name) && !spent.contains(&Goal::Taken(Step::Event(*id)))
    };
    let in_use = (0..).map(EventId).zip(&new.events).filter(is_in_use);
    let speakers = BTreeSet::from_iter(in_use.flat_map(|(_, event)| &event.senders));
    for event in added {
        let id = format!("event/{}", event.heading.name);
        if has_a_deadline {
            changes.make_a_regression(&id, "its sender can sign a later date, and so make a deadline pass");
        }
        // Otherwise a plain notice needs nothing accepted, though its date too holds back earlier events.
        let silent = event.senders.iter().filter(|party| new.term.is_some() && !speakers.contains(party));
        let silent = Vec::from_iter(silent.map(|party| &new.parties[*party].heading.name));
        if !silent.is_empty()
            && changes.0.get(&id).is_some_and(|change| change.kind != ChangeKind::Regression)
        {
            let sentence =
                format!("it lets {}, who could send nothing, sign a date in the log", listed(silent));
            changes.note(&id, ChangeKind::Change, sentence, [None, None]);
        }
        if kinds_named_by(new, event).any(|kind| kinds.contains(&new[kind].heading.name)) {
            changes.make_a_regression(
                &id,
                "its sender can put ids in the log, which bar those that look like them",
            );
        }
    }
}

/// Whether what happens can turn on an event's coming before some day or after it.
fn has_a_deadline(contract: &Contract) -> bool {
    let (mut reaches, mut reads_the_date) = (Reaches::new(contract), false);
    let [mut of_events, mut of_schedules] = [(); 2].map(|()| [BTreeSet::new(), BTreeSet::new()]);
    for owner in contract.owners() {
        contract.visit_expressions(owner, &mut |each| reads_the_date |= matches!(each.kind, ExprKind::Now));
        let [reads, writes] = match owner {
            Owner::Schedule(_) => &mut of_schedules,
            Owner::Event(_) | Owner::Join(_) => &mut of_events,
            Owner::Promise(promise) if contract[promise].enforced => &mut of_events,
            _ => continue,
        };
        let reach = reaches.of(owner);
        reads.extend(reach.reads.iter().copied());
        writes.extend(reach.writes.iter().copied());
    }
    reads_the_date
        || !contract.duties.is_empty()
        || contract.timers.iter().any(|timer| timer.due.variable().is_some())
        || !of_schedules[0].is_disjoint(&of_events[1])
        || !of_schedules[1].is_disjoint(&of_events[0])
}

fn kinds_named_by<'c>(contract: &'c Contract, event: &'c Event) -> impl Iterator<Item = KindId> + 'c {
    let fields = event.parameters.iter().flat_map(|parameter| match parameter.ty {
        Type::Record(record) | Type::List { record, .. } => &contract[record].fields[..],
        _ => std::slice::from_ref(parameter),
    });
    fields.filter_map(|field| if let Type::Id(kind) = field.ty { Some(kind) } else { None })
}
