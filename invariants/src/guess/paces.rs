//! What accrues with time, as interest does, may keep pace with its limit: by each day it has used at most that
//! day's part of the term. It is the weakest such claim that would prove the limit, so no rate has to be found.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_kernel::{Inequality, Int, Polynomial, Var};
use proof_manifest_model::{Origin, StatePart, Translation};

use crate::ranges::ends;
use crate::turn_view::TurnView;

/// `claimed` are the inequalities that the contract promises.
pub fn paces(contract: &Contract, translation: &Translation, claimed: &[Inequality]) -> Vec<Inequality> {
    let (model, mut paces) = (&translation.model, Vec::new());
    let Some(last) = contract.term.and_then(|term| term.last) else { return paces };
    for (accrued, clock) in accruals(translation) {
        let mut rooms = Vec::from_iter(ends(&accrued.into(), &translation.state[accrued.0].range));
        for room in claimed.iter().map(Inequality::term).filter(|room| room.products().is_empty()) {
            // What has accrued and is not yet paid counts against a limit on what is paid.
            let pays = |(paid, _): &&(Var, Int)| {
                model
                    .rules
                    .iter()
                    .any(|rule| [paid, &accrued].iter().all(|each| rule.changes.contains_key(each)))
            };
            rooms.extend(match room.coefficient(accrued) {
                Some(_) => Some(room.clone()),
                None => room
                    .terms()
                    .iter()
                    .find(pays)
                    .map(|(_, weight)| room + &Polynomial::from(accrued).times(weight)),
            });
        }
        let first = &model.start[clock.0];
        for room in rooms.into_iter().filter(|room| room.coefficient(accrued) < Some(&Int::ZERO)) {
            let whole = room.evaluate(|each| &model.start[each.0]);
            let allowed = Polynomial::from(clock).plus(-first).times(&whole);
            paces.push(Inequality::non_negative(&allowed + &room.plus(-whole).times(&(last - first))));
        }
    }
    paces
}

/// Each variable whose change is worked out from a date that the same step sets to today, with that date.
fn accruals(translation: &Translation) -> BTreeSet<(Var, Var)> {
    let (model, mut accruals) = (&translation.model, BTreeSet::new());
    for (rule, turn) in model.rules.iter().zip(&translation.turn_of_rule) {
        let (reader, Some(today)) = (TurnView { translation, turn: *turn }, &translation.turns[*turn].date)
        else {
            continue;
        };
        let cells = rule.changes.iter().filter(|(each, _)| {
            let origin = translation.state.get(each.0).map(|own| &own.origin);
            matches!(origin, Some(Origin::Stored(StatePart::Cell(..)))) && !model.entries.contains_key(each)
        });
        let (clocks, others): (Vec<_>, Vec<_>) = cells.partition(|(each, change)| {
            reader.alternatives(&(&Polynomial::from(**each) + change)).contains(today)
        });
        for (accrued, change) in others.into_iter().filter(|_| !clocks.is_empty()) {
            let read = reader.all_behind(change);
            accruals.extend(
                clocks.iter().filter(|(clock, _)| read.contains(clock)).map(|(clock, _)| (*accrued, **clock)),
            );
        }
    }
    accruals
}
