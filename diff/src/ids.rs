//! `KIND/NAME`, by which one version finds a declaration in the other. A name alone may stand for two things.

use proof_manifest_dsl::contract::{Contract, Owner, PlaceKind, PromiseKind, TimedWork, TimerId};
use proof_manifest_dsl::walk::Stored;

pub fn stored_id(contract: &Contract, stored: Stored) -> String {
    let (kind, heading) = match stored {
        Stored::Register(id) => {
            (if contract[id].holds_one { "var" } else { "register" }, &contract[id].heading)
        }
        Stored::Place(id) => {
            let kind = match contract[id].kind {
                PlaceKind::Account => "account",
                PlaceKind::Pool { .. } => "pool",
                PlaceKind::Bucket { .. } => "bucket",
                PlaceKind::Variable => "var",
            };
            (kind, &contract[id].heading)
        }
    };
    format!("{kind}/{}", heading.name)
}

/// A promise has the id of its obligation.
pub fn owner_id(contract: &Contract, owner: Owner) -> String {
    let kind = match owner {
        Owner::Event(_) => "event",
        Owner::Join(_) => "join",
        Owner::Schedule(id) if !matches!(contract[id].work, TimedWork::Schedule(_)) => "bucket",
        Owner::Schedule(id) if contract.duty_of(id).is_some() => "duty",
        Owner::Schedule(_) => "schedule",
        Owner::Action(_)
            if let Some(step) =
                contract.opening_step.as_ref().filter(|_| contract.is_opening_step(owner)) =>
        {
            return format!("{OPENING}{}", step.sequence);
        }
        Owner::Action(_) => "action",
        Owner::Function(_) => "fn",
        Owner::Promise(id) if contract[id].kind == PromiseKind::Ceiling => "ceiling-safety",
        Owner::Promise(_) => "claims",
    };
    format!("{kind}/{}", contract.heading_of(owner).name)
}

/// How the id of an opening step starts.
pub const OPENING: &str = "opening/";

/// The schedules and refills, in the order in which they run.
pub fn timer_ids(contract: &Contract) -> Vec<String> {
    (0..contract.timers.len())
        .map(|position| owner_id(contract, Owner::Schedule(TimerId(position))))
        .collect()
}

pub fn name_in(id: &str) -> &str {
    id.split_once('/').map_or(id, |(_, name)| name)
}
