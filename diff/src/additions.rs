//! New declarations that touch no old one, and can leave a party worse off all the same.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{Contract, Event, ExprKind, KindId, Place, PlaceKind, Type};
use proof_manifest_dsl::interpret::State;
use proof_manifest_seal::exposure::Extreme;

use crate::change::{ChangeKind, Changes};

pub fn compare(old: &Contract, new: &Contract, changes: &mut Changes) {
    events(old, new, changes);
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
fn events(old: &Contract, new: &Contract, changes: &mut Changes) {
    let known = BTreeSet::from_iter(old.events.iter().map(|event| &event.heading.name));
    let kinds = BTreeSet::from_iter(old.id_kinds.iter().map(|kind| &kind.heading.name));
    let senders = old.events.iter().flat_map(|event| &event.senders);
    let speakers = BTreeSet::from_iter(senders.map(|party| &old.parties[*party].heading.name));
    let minds_the_date = minds_the_date(old);
    for event in new.events.iter().filter(|event| !known.contains(&event.heading.name)) {
        let id = format!("event/{}", event.heading.name);
        let is_first_voice =
            event.senders.iter().any(|party| !speakers.contains(&new.parties[*party].heading.name));
        if minds_the_date || (old.term.is_some() && is_first_voice) {
            changes.make_a_regression(&id, "its sender can move the log's date on, which never goes back");
        } else if kinds_named_by(new, event).any(|kind| kinds.contains(&new[kind].heading.name)) {
            changes.make_a_regression(
                &id,
                "its sender can put ids in the log, which bar those that look like them",
            );
        }
    }
}

/// Otherwise each event does the same on every day of the term.
fn minds_the_date(contract: &Contract) -> bool {
    let mut does = !contract.timers.is_empty();
    for owner in contract.owners() {
        contract.visit_expressions(owner, &mut |each| does |= matches!(each.kind, ExprKind::Now));
    }
    does
}

fn kinds_named_by<'c>(contract: &'c Contract, event: &'c Event) -> impl Iterator<Item = KindId> + 'c {
    let fields = event.parameters.iter().flat_map(|parameter| match parameter.ty {
        Type::Record(record) | Type::List { record, .. } => &contract[record].fields[..],
        _ => std::slice::from_ref(parameter),
    });
    fields.filter_map(|field| if let Type::Id(kind) = field.ty { Some(kind) } else { None })
}
