//! A sheet may spell a name in other letter case, so a new name can take over the rows that meant an old one.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::Contract;
use proof_manifest_readers::folded;

use crate::change::Changes;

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
            let cause = format!("in a sheet, its `{name}` can be taken for what meant `{earlier}`");
            changes.make_a_regression(&id, &cause);
        }
    }
}
