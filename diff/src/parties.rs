//! Exposure for each party: that of the accounts and pools which it owns, added up.

use std::collections::BTreeMap;

use proof_manifest_dsl::contract::{Contract, Domain, Measure, PlaceKind, Type};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::show;
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_seal::exposure::{Exposure, Extreme};

use crate::exposure::number;

/// How far one party's holdings in one unit can move from their declared first values.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PartyExposure {
    /// The party's name.
    pub party: String,
    /// The unit's name.
    pub unit: String,
    /// The most that it can have paid, less what it has received.
    pub pays: Figure,
    /// The most that it can have received, less what it has paid.
    pub receives: Figure,
}

/// A party's figure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Figure {
    /// Some account in the unit has no owner, and so may be this party's.
    NotStated,
    /// No bound was found for one of its places, or there is no end to their ids.
    NoBound,
    /// As decimal text. It is a sum of bounds, so no one run need reach it.
    AtMost(String),
}

/// For each party, and each unit that some account or pool holds.
pub fn exposure_of_parties(contract: &Contract, places: &[Exposure]) -> Vec<PartyExposure> {
    let ends = Extreme::all_of(contract, &State::first(contract)).unwrap_or_default();
    let (mut is_stated, mut sums) = (BTreeMap::new(), BTreeMap::new());
    for (end, exposure) in ends.iter().zip(places.iter().flat_map(|each| [&each.least, &each.most])) {
        let place = &contract[end.place];
        let (Type::Number(numeric), Value::Number(first)) = (&place.ty, place.first.at(end.key.as_ref()))
        else {
            continue;
        };
        let Measure::Unit(unit) = numeric.measure else { continue };
        let owner = place.owner_of(end.key.as_ref());
        *is_stated.entry(unit).or_insert(true) &=
            owner.is_some() || !matches!(place.kind, PlaceKind::Account);
        let Some(owner) = owner else { continue };
        let moved = exposure
            .bound
            .as_deref()
            .and_then(number)
            .map(|bound| if end.is_most { bound - first } else { first - bound });
        let moved = moved.filter(|moved| moved.is_zero() || !matches!(place.key, Some(Domain::Id(_))));
        let sum = sums.entry((owner, unit, end.is_most)).or_insert(Some(Number::ZERO));
        *sum = sum.take().zip(moved).map(|(sum, moved)| sum + moved);
    }
    let rows = (0..contract.parties.len()).flat_map(|party| is_stated.iter().map(move |unit| (party, unit)));
    let rows = rows.map(|(party, (&unit, is_stated))| {
        let [pays, receives] =
            [false, true].map(|is_most| match sums.get(&(party, unit, is_most)).cloned() {
                _ if !is_stated => Figure::NotStated,
                Some(None) => Figure::NoBound,
                sum => Figure::AtMost(show::logged_number(
                    contract,
                    &sum.flatten().unwrap_or_default(),
                    Measure::Unit(unit),
                )),
            });
        PartyExposure {
            party: contract.parties[party].heading.name.clone(),
            unit: contract[unit].heading.name.clone(),
            pays,
            receives,
        }
    });
    rows.collect()
}
