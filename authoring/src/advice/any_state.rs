//! Frees a question from what is reachable, by adding events that can make any state.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{
    Body, Contract, Entry, Event, EventId, Expr, ExprKind, Field, Local, LocalId, Measure, Numeric, Owner,
    PlaceKind, SiteKind, Span, Statement, StatementKind, Type,
};
use proof_manifest_dsl::value::Number;
use proof_manifest_dsl::walk::Stored;

use crate::trial::{ADDED, add_site, added_heading};

/// Far beyond any sum of money.
const FAR: i128 = 10_i128.pow(24);

/// A copy with an event for each of these declarations. `None` if no event can write one of them.
pub fn in_any_state(contract: &Contract, freed: BTreeSet<Stored>) -> Option<Contract> {
    let mut copy = contract.clone();
    freed.into_iter().try_for_each(|stored| add_any_change(&mut copy, stored)).map(|()| copy)
}

/// Adds an event that can give this declaration any value.
fn add_any_change(copy: &mut Contract, stored: Stored) -> Option<()> {
    let (span, owner, mut parameters) =
        (Span::default(), Owner::Event(EventId(copy.events.len())), Vec::new());
    let mut parameter = |ty: Type| {
        let of_enum = if let Type::Enum(id) = ty { Some(id) } else { None };
        parameters.push(Field { name: format!("{ADDED}{}", parameters.len()), ty, span });
        Expr { kind: ExprKind::Local(LocalId(parameters.len() - 1)), span, of_enum }
    };
    let kinds = match stored {
        Stored::Register(register) => {
            vec![StatementKind::Append { value: parameter(copy[register].members.ty()), register }]
        }
        Stored::Place(place) => {
            let declared = copy[place].clone();
            let entry = Entry { place, key: declared.key.map(|domain| Box::new(parameter(domain.ty()))) };
            match (declared.kind, declared.ty) {
                (PlaceKind::Bucket { .. }, _) | (_, Type::Number(Numeric { measure: Measure::Date, .. })) => {
                    return None;
                }
                (PlaceKind::Variable, ty) => {
                    vec![StatementKind::Set { variable: entry, value: parameter(from(-FAR, ty)), site: None }]
                }
                (_, ty) => {
                    let site = add_site(&mut copy.sites, SiteKind::NegativeAmount, span, owner);
                    let [gain, loss] = [(); 2].map(|()| parameter(from(0, ty.clone())));
                    vec![
                        StatementKind::Credit { amount: gain, to: entry.clone(), site },
                        StatementKind::Debit { amount: loss, from: entry, site },
                    ]
                }
            }
        }
    };
    let locals = parameters.iter().map(|each| Local { name: each.name.clone(), span, ty: None }).collect();
    let statements = kinds.into_iter().map(|kind| Statement { kind, span }).collect();
    let body = Body { locals, statements, ensures: Vec::new() };
    copy.events.push(Event { heading: added_heading(), parameters, senders: vec![0], has_by: true, body });
    Some(())
}

/// The type, with an end where its range has none.
fn from(low: i128, ty: Type) -> Type {
    let Type::Number(numeric) = ty else { return ty };
    let [low, high] =
        [(&numeric.low, low), (&numeric.high, FAR)].map(|(own, far)| own.clone().or(Some(Number::from(far))));
    Type::Number(Numeric { low, high, ..numeric })
}
