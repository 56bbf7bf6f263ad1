//! On which occasions money can leave each account and pool.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::{Contract, Due, ExprKind, Owner, Ownership, PlaceId, StatementKind};
use proof_manifest_dsl::obligation::owners_reached;
use proof_manifest_dsl::value::Value;

use super::declarations::every;
use super::phrase::{either, long_date};

/// A step that can take from a place.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Draw {
    /// Its position among [`Contract::owners`].
    pub step: usize,
    /// The variant that is the key, if that is always the same.
    pub key: Option<usize>,
}

/// All that can take from each account and pool, other than into another place of the same party's.
pub fn drawn_on(contract: &Contract) -> BTreeMap<PlaceId, BTreeSet<Draw>> {
    let mut steps = BTreeMap::<_, BTreeSet<Draw>>::new();
    for (position, step) in contract
        .owners()
        .enumerate()
        .filter(|(_, step)| matches!(step, Owner::Event(_) | Owner::Join(_) | Owner::Schedule(_)))
    {
        for owner in owners_reached(contract, step) {
            contract.visit_statements(owner, &mut |statement| match &statement.kind {
                StatementKind::Move { from, to, .. }
                    if matches!(contract[from.place].owner, Some(Ownership::Party(_)))
                        && contract[from.place].owner == contract[to.place].owner => {}
                StatementKind::Move { from, .. }
                | StatementKind::Debit { from, .. }
                | StatementKind::Take { from, .. } => {
                    let keys = match (from.key.as_ref().map(|key| &key.kind), step) {
                        (Some(ExprKind::Literal(Value::Variant(key))), _) => vec![Some(*key)],
                        (Some(ExprKind::Sender), Owner::Event(event)) if contract[event].has_by => {
                            contract[event].senders.iter().copied().map(Some).collect()
                        }
                        _ => vec![None],
                    };
                    steps
                        .entry(from.place)
                        .or_default()
                        .extend(keys.into_iter().map(|key| Draw { step: position, key }));
                }
                _ => {}
            });
        }
    }
    steps
}

/// `when `supplier` sends `invoice``.
pub fn occasion(contract: &Contract, step: Owner) -> String {
    let (name, party) = (&contract.heading_of(step).name, |party: &usize| {
        format!("`{}`", contract.parties[*party].heading.name)
    });
    match step {
        Owner::Event(event) if contract[event].has_by => {
            format!("when {} sends `{name}`", either(contract[event].senders.iter().map(party)))
        }
        Owner::Event(_) => format!("when any party sends `{name}`"),
        Owner::Schedule(timer) => match (contract.duty_of(timer), &contract[timer].due) {
            (Some(duty), _) => format!("if {} misses the deadline of `{name}`", party(&duty.party)),
            (_, Due::Every { period, .. }) => format!("every {}, under `{name}`", every(*period)),
            (_, Due::On(day)) => format!("on {}, under `{name}`", long_date(*day)),
            _ => format!("on the days of `{name}`"),
        },
        _ => format!("when `{name}` is complete"),
    }
}
