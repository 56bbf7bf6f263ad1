//! Whether an account can be made to pay more, or can receive less.
//!
//! One version's bound is held against a run of the other, so a loose bound or a short run can only add a regression.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::{IBig, UBig};
use proof_manifest_dsl::contract::{Contract, Domain, Ownership, PlaceId};
use proof_manifest_dsl::show::{self, with_thousands};
use proof_manifest_dsl::value::Number;
use proof_manifest_ledger::handover::shape;

use crate::change::{ChangeKind, Changes};
use crate::ids::name_in;
use crate::influence::{Direction, Influence};
use crate::routes::Holder;
use proof_manifest_seal::exposure::{End, Exposure};

pub fn id_of(account: &str, direction: Direction) -> String {
    format!("exposure/{account}/{}", if direction == Direction::Pays { "pays" } else { "receives" })
}

/// The version whose bound counts: the new one may pay more, and the old one may have received more.
fn bounded_side(direction: Direction) -> usize {
    usize::from(direction == Direction::Pays)
}

/// The affected flows of accounts that could have become worse.
pub fn in_question(influence: &Influence) -> impl Iterator<Item = &(Direction, Holder)> {
    let affected = influence.affected.iter().filter(|(_, holder)| holder.id.starts_with("account/"));
    affected.filter(|flow| influence.flows[bounded_side(flow.0)].contains(flow))
}

/// What cannot be compared is a regression, with its cause.
pub fn compare(
    versions: [&Contract; 2],
    influence: &Influence,
    exposures: Result<&[Vec<Exposure>; 2], &str>,
    changes: &mut Changes,
) {
    let accounts = versions.map(|contract| {
        let places = (0..).map(PlaceId).zip(&contract.places).filter(|(_, place)| place.holds_value());
        BTreeMap::from_iter(places.map(|(id, place)| (place.heading.name.as_str(), id)))
    });
    let rows = exposures.map(|both| {
        both.each_ref().map(|rows| BTreeMap::from_iter(rows.iter().map(|row| (row.place.as_str(), row))))
    });
    let mut seen = BTreeSet::new();
    for (direction, holder) in in_question(influence) {
        let (direction, name, side) = (*direction, name_in(&holder.id), bounded_side(*direction));
        let mut note = |entry: &str, cause: &str, texts| {
            let risk = if direction == Direction::Pays { "pay more" } else { "receive less" };
            if seen.insert((direction, entry.to_owned())) {
                let place = accounts[side].get(name).map(|place| &versions[side][*place]);
                let owner = match place.and_then(|place| place.owner) {
                    Some(Ownership::Party(party)) => {
                        format!(" of {}", versions[side].parties[party].heading.name)
                    }
                    _ => String::new(),
                };
                let sentence = format!("the account {entry}{owner} may {risk}: {cause}");
                changes.note(&id_of(name, direction), ChangeKind::Regression, sentence, texts);
            }
        };
        let shapes =
            [0, 1].map(|side| accounts[side].get(name).map(|id| shape(versions[side], &versions[side][*id])));
        let rows = match &rows {
            _ if shapes[0] != shapes[1] => {
                note(name, "only one version has it", [None, None]);
                continue;
            }
            Err(cause) => {
                note(name, &format!("its exposure was not compared, as {cause}"), [None, None]);
                continue;
            }
            Ok(rows) => rows,
        };
        let (contract, Some(place)) = (versions[side], accounts[side].get(name)) else { continue };
        let keys = match (&holder.key, contract[*place].key) {
            (None, Some(Domain::Enum(id))) => contract[id].variants.iter().cloned().map(Some).collect(),
            (key, _) => vec![key.clone()],
        };
        for key in keys {
            let entry = match (&key, contract[*place].key) {
                (Some(key), _) => format!("{name}[{key}]"),
                (None, Some(domain)) => format!("{name}[{}]", show::type_name(contract, &domain.ty())),
                (None, None) => name.to_owned(),
            };
            let [Some(old), Some(new)] = rows.each_ref().map(|rows| rows.get(&*entry)) else {
                note(&entry, "only one version has it", [None, None]);
                continue;
            };
            let opposite = if direction == Direction::Pays { Direction::Receives } else { Direction::Pays };
            let is_netted = [None, key].into_iter().any(|key| {
                influence.flows[side].contains(&(opposite, Holder { id: holder.id.clone(), key }))
            });
            let ends =
                [old, new].map(|row| if direction == Direction::Pays { &row.least } else { &row.most });
            let cause = doubt(direction, ends[side], ends[1 - side])
                .or(is_netted
                    .then_some("it both pays and receives, so its balance does not show either total"));
            if let Some(cause) = cause {
                note(&entry, cause, ends.map(|end| Some(shown(direction, &entry, end, &new.unit))));
            }
        }
    }
}

/// Why `bounded` may lie beyond what a run of the `other` version reaches.
fn doubt(direction: Direction, bounded: &End, other: &End) -> Option<&'static str> {
    let is_beyond = |figure: &str, mark: &str| match (number(figure).zip(number(mark)), direction) {
        (Some((figure, mark)), Direction::Pays) => figure < mark,
        (Some((figure, mark)), Direction::Receives) => figure > mark,
        (None, _) => true,
    };
    let is_shown = other.bound.as_ref().is_some_and(|bound| is_beyond(&bounded.reached, bound));
    match (&bounded.bound, direction) {
        (_, Direction::Pays) if is_shown => Some("a run of the new version passes the old bound"),
        (_, Direction::Receives) if is_shown => Some("a run of the old version passes the new bound"),
        (Some(bound), _) if !is_beyond(bound, &other.reached) => None,
        (Some(_), Direction::Pays) => Some("no run of the old version was found that reaches the new bound"),
        (Some(_), Direction::Receives) => {
            Some("no run of the new version was found that reaches the old bound")
        }
        (None, _) => Some("what moves its money has changed, and no bound was found"),
    }
}

pub fn number(decimal: &str) -> Option<Number> {
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    let steps: IBig = format!("{whole}{fraction}").parse().ok()?;
    Some(Number::from_parts(steps, UBig::from(10u8).pow(fraction.len())))
}

fn shown(direction: Direction, entry: &str, end: &End, unit: &str) -> String {
    let amount = |figure: &str| format!("{} {unit}", with_thousands(figure, '_'));
    let (reached, relation) = (amount(&end.reached), if direction == Direction::Pays { ">=" } else { "<=" });
    match &end.bound {
        Some(bound) => format!("{entry} {relation} {}, and a run reaches {reached}", amount(bound)),
        None => format!("{entry} has no known bound, and a run reaches {reached}"),
    }
}
