//! Frees a question from what is reachable, by adding events that can make any state.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{Contract, PlaceKind, Type};
use proof_manifest_dsl::show;
use proof_manifest_dsl::walk::Stored;

/// Far beyond any sum of money.
const FAR: &str = "1_000_000_000_000_000_000_000_000";

/// The source, with an event for each of these declarations. `None` if no event can write one of them.
pub fn in_any_state(contract: &Contract, freed: BTreeSet<Stored>, name: &str) -> Option<String> {
    let events = freed.into_iter().enumerate().map(|(number, stored)| {
        Some(format!("event {name}.e{number}{}\n", any_change(contract, stored, name)?))
    });
    Some(format!("{}\n{}", contract.source, events.collect::<Option<String>>()?))
}

/// An event's parameters and body, which can give this declaration any value.
fn any_change(contract: &Contract, stored: Stored, name: &str) -> Option<String> {
    let place = match stored {
        Stored::Place(place) => &contract[place],
        Stored::Register(register) => {
            let (kind, register) = (
                show::type_name(contract, &contract[register].members.ty()),
                &contract[register].heading.name,
            );
            return Some(format!("({name}_k: {kind}) {{ append {name}_k to {register} }}"));
        }
    };
    let (key, entry) = match place.key {
        Some(domain) => (
            format!("{name}_k: {}, ", show::type_name(contract, &domain.ty())),
            format!("{}[{name}_k]", place.heading.name),
        ),
        None => (String::new(), place.heading.name.clone()),
    };
    let ty = show::type_name(contract, &place.ty);
    match (&place.kind, &place.ty) {
        (PlaceKind::Bucket { .. }, _) => None,
        (PlaceKind::Variable, Type::Number(_)) if ty == "date" => None,
        (PlaceKind::Variable, Type::Number(_)) => {
            Some(format!("({key}{name}_x: {ty}[-{FAR} .. {FAR}]) {{ set {entry} = {name}_x }}"))
        }
        (PlaceKind::Variable, _) => Some(format!("({key}{name}_x: {ty}) {{ set {entry} = {name}_x }}")),
        _ => Some(format!(
            "({key}{name}_x: {ty}[0 .. {FAR}], {name}_y: {ty}[0 .. {FAR}]) {{ credit {name}_x to {entry} debit {name}_y from {entry} }}"
        )),
    }
}
