//! New declarations that touch no old one, and can leave a party worse off all the same.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{Contract, Event, ExprKind, KindId, Type};
use proof_manifest_dsl::interpret::State;
use proof_manifest_seal::exposure::Extreme;

use crate::change::{ChangeKind, Changes};

pub fn compare(old: &Contract, new: &Contract, changes: &mut Changes) {
    events(old, new, changes);
    let duties = BTreeSet::from_iter(old.duties.iter().map(|duty| &duty.heading.name));
    for duty in new.duties.iter().filter(|duty| !duties.contains(&duty.heading.name)) {
        changes.make_a_regression(&format!("duty/{}", duty.heading.name), "it binds a party");
    }
    if Extreme::all_of(old, &State::first(old)).is_some()
        && Extreme::all_of(new, &State::first(new)).is_none()
    {
        let sentence = "there are now too many accounts and pools to work out what each can pay and receive";
        changes.note("contract/exposure", ChangeKind::Regression, sentence.into(), [None, None]);
    }
}

/// An event that does nothing still puts its sender's line in the log, with a date and with ids.
fn events(old: &Contract, new: &Contract, changes: &mut Changes) {
    let known = BTreeSet::from_iter(old.events.iter().map(|event| &event.heading.name));
    let kinds = BTreeSet::from_iter(old.id_kinds.iter().map(|kind| &kind.heading.name));
    let minds_the_date = minds_the_date(old);
    for event in new.events.iter().filter(|event| !known.contains(&event.heading.name)) {
        let id = format!("event/{}", event.heading.name);
        if minds_the_date {
            changes.make_a_regression(&id, "its sender can move the log's date past a deadline");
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
