//! New names that a sheet or a reader can take for old ones.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::BUILT_IN_FUNCTIONS;
use proof_manifest_dsl::contract::Contract;
use proof_manifest_readers::folded;
use proof_manifest_readers::ids::likeness;

use crate::catalogue::Catalogue;
use crate::change::Changes;
use crate::ids::name_in;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Named {
    Event,
    Party,
    Column,
}

/// Each name that a sheet can have, with the id of what declares it.
fn names(contract: &Contract) -> Vec<(Named, &str, String)> {
    let parties = contract.parties.iter().map(|party| &party.heading.name);
    let mut all = Vec::from_iter(parties.map(|name| (Named::Party, &**name, format!("party/{name}"))));
    for event in &contract.events {
        let id = format!("event/{}", event.heading.name);
        all.extend(event.parameters.iter().map(|parameter| (Named::Column, &*parameter.name, id.clone())));
        all.push((Named::Event, &event.heading.name, id));
    }
    all
}

pub fn compare(old: &Contract, new: &Contract, changes: &mut Changes) {
    let known = BTreeSet::from_iter(names(old).into_iter().map(|(kind, name, _)| (kind, name)));
    // The log's own column gives way to a parameter of its name.
    let taken = known.iter().copied().chain([(Named::Column, "refused")]);
    let taken = BTreeMap::from_iter(taken.map(|(kind, name)| ((kind, folded(name)), name)));
    for (kind, name, id) in names(new).into_iter().filter(|(kind, name, _)| !known.contains(&(*kind, name))) {
        if let Some(earlier) = taken.get(&(kind, folded(name))) {
            let cause = if *earlier == name {
                format!("its `{name}` takes over the column that marks a sheet's refused lines")
            } else {
                format!("in a sheet, its `{name}` can be taken for what meant `{earlier}`")
            };
            changes.make_a_regression(&id, &cause);
        }
    }
    // A reader, too, would take the new party for the old.
    let plain = |name: &str| folded(&likeness(name)).replace(|each: char| !each.is_alphanumeric(), "");
    let legal_names =
        BTreeSet::from_iter(old.parties.iter().filter_map(|party| party.legal_name.as_deref()).map(plain));
    for party in new.parties.iter().filter(|party| !known.contains(&(Named::Party, &*party.heading.name))) {
        if party.legal_name.iter().chain([&party.heading.name]).any(|name| legal_names.contains(&plain(name)))
        {
            changes.make_a_regression(
                &format!("party/{}", party.heading.name),
                "it has the legal name of another",
            );
        }
    }
}

/// A promise about a name in look-alike letters reads as one about the old name.
pub fn lookalikes([old, new]: &[Catalogue; 2], changes: &mut Changes) {
    let names = BTreeSet::from_iter(old.declarations.keys().map(|id| name_in(id)));
    let looks = BTreeSet::from_iter(names.iter().map(|name| likeness(name)));
    for id in new.declarations.keys().filter(|id| !names.contains(name_in(id))) {
        if looks.contains(&likeness(name_in(id))) {
            changes.make_a_regression(id, "its name looks like an old one, but has other letters");
        } else if id.starts_with("fn/") && BUILT_IN_FUNCTIONS.iter().any(|(name, _)| *name == name_in(id)) {
            changes.make_a_regression(id, "it takes the name of a built-in function");
        }
    }
}
