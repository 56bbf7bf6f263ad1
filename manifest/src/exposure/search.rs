//! Closes in on each end from both sides: `climb` finds runs that get far, and `probe` finds bounds.

use std::collections::BTreeSet;

use dashu_int::ops::Abs;
use proof_manifest_dsl::contract::{Contract as Checked, Domain, ExprKind, PlaceId, PlaceKind, Type};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::obligation::promises;
use proof_manifest_dsl::show;
use proof_manifest_dsl::value::{Number, Value};
use rayon::prelude::*;

use super::Exposure;
use super::climb::{Aim, Climber};
use super::probe::Probe;
use crate::contract::Contract;
use crate::error::{ErrorKind, Result};
use crate::limits::EXPOSED_ENTRIES;
use crate::options::Options;

/// For each round, the parts of the budget that the climb and one question to the prover may cost.
const SHARES: [(u64, u64); 2] = [(50, 100), (5, 20)];

/// The exposure of every account and pool, from the contract's opening if it has one.
pub fn exposure(contract: &Contract, options: &Options) -> Result<Vec<Exposure>> {
    let (checked, start, figures) = (contract.checked(), contract.start(), figures(contract.checked()));
    let mut ends = Vec::new();
    for (place, declared) in (0..).map(PlaceId).zip(&checked.places).filter(|(_, each)| each.holds_value()) {
        let Type::Number(numeric) = &declared.ty else { continue };
        let keys = if matches!(declared.key, Some(Domain::Id(_))) { vec![None] } else { start.keys(place) };
        if ends.len() / 2 + keys.len() > EXPOSED_ENTRIES {
            let most = show::count(EXPOSED_ENTRIES);
            return Err(ErrorKind::Limit
                .because(format!("its accounts and pools are past the limit of {most} for exposure")));
        }
        let aims = keys
            .into_iter()
            .flat_map(|key| [false, true].map(|is_most| Aim { place, key: key.clone(), is_most }));
        ends.extend(aims.map(|aim| Probe::new(contract, aim, numeric, &figures)));
    }

    // A climb never ends by itself, so it needs some limit.
    let budget =
        if options.budget == Options::UNLIMITED { 20 * Options::default().budget } else { options.budget };
    let mut climber = Climber::new(checked, start, figures.into_iter().collect());
    let mut lemmas = Vec::new();
    for (climbing, asking) in SHARES {
        let aims: Vec<&Aim> = ends.iter().filter(|end| !end.is_settled()).map(Probe::aim).collect();
        climber.climb(&aims, budget / climbing);
        let closed_in = ends.par_iter_mut().with_max_len(1).map(|end| {
            climber.best(end.aim()).into_iter().for_each(|run| end.offer(run));
            end.close_in(&lemmas, budget / asking)
        });
        closed_in.collect::<Vec<_>>().into_iter().collect::<Result<()>>()?;
        // A bound that is hard to prove alone often follows from the contract's promises and from other bounds.
        let written = promises(checked).into_iter().filter(|each| matches!(each.goal, Some(Goal::Holds(_))));
        let tight = ends.iter().filter(|end| end.is_settled()).filter_map(Probe::lemma);
        lemmas = written.map(|each| each.statement).chain(tight).collect();
    }
    // A loose bound only slows the search for a tight one, but it can give one to an end that has none.
    let loose: Vec<String> = ends.iter().filter(|end| !end.is_settled()).filter_map(Probe::lemma).collect();
    if !loose.is_empty() {
        let [.., (_, asking)] = SHARES;
        lemmas.extend(loose);
        for end in ends.iter_mut().filter(|end| !end.has_bound()) {
            end.close_in(&lemmas, budget / asking)?;
        }
    }
    let pairs = ends.as_chunks().0.iter();
    Ok(pairs
        .map(|[least, most]| Exposure {
            place: most.name(),
            unit: most.unit(),
            least: least.end(),
            most: most.end(),
        })
        .collect())
}

/// The size of every number that the contract names.
fn figures(contract: &Checked) -> BTreeSet<Number> {
    let mut values: Vec<Value> = contract.constants.iter().map(|constant| constant.value.clone()).collect();
    for place in &contract.places {
        values.push(place.first.clone());
        if let PlaceKind::Pool { capacity: Some(capacity), .. } = &place.kind {
            values.push(Value::Number(capacity.clone()));
        }
    }
    for owner in contract.owners() {
        contract.visit_expressions(owner, &mut |each| {
            if let ExprKind::Literal(value) = &each.kind {
                values.push(value.clone());
            }
        });
    }
    values
        .into_iter()
        .filter_map(|value| if let Value::Number(number) = value { Some(number.abs()) } else { None })
        .collect()
}
