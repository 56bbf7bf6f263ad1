//! How verdicts are read off the judge's rulings, and how invariants are numbered.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{enforces_anything, is_enforced};
use proof_manifest_dsl::obligation;
use proof_manifest_seal::finding::Findings;
use proof_manifest_seal::verdict::{Method, Verdict};

use crate::judge::{Ruling, Rulings};

pub fn read_off(
    findings: &mut Findings,
    checked: &Contract,
    is_own: impl Fn(Goal) -> bool,
    rulings: &Rulings,
) {
    let enforced = enforced_ids(checked);
    let ids_of = |goals: &mut dyn Iterator<Item = &Goal>| -> Vec<String> {
        let ids: BTreeSet<String> =
            goals.map(|goal| enforced.get(goal).cloned().unwrap_or_else(|| format!("{goal:?}"))).collect();
        ids.into_iter().collect()
    };
    let every_refusal = |enforcement| if enforcement { ids_of(&mut enforced.keys()) } else { Vec::new() };
    let mut position_of_lemma = BTreeMap::new();
    let mut position_of_text: BTreeMap<String, usize> =
        findings.invariants.iter().cloned().zip(0..).collect();

    for each in &mut findings.each {
        let Some(goal) = each.owed.goal.filter(|goal| is_own(*goal)) else {
            continue;
        };
        let Some(ruling) = rulings.of(goal) else {
            if let Some(unsupported) = rulings.unsupported() {
                each.verdict = Verdict::Unsupported;
                each.unsupported = Some((unsupported.span, unsupported.cause.clone()));
            }
            continue;
        };
        match ruling {
            Ruling::Hit(trace) => (each.method, each.run) = (Method::Replay, Some(trace.clone().into())),
            Ruling::Certified { lemmas, refusals } => {
                (each.method, each.assumptions) = (Method::Invariant, ids_of(&mut refusals.iter()));
                let Some((lowered, certificate)) = rulings.certified() else { continue };
                let positions = lemmas.iter().map(|lemma| {
                    *position_of_lemma.entry(*lemma).or_insert_with(|| {
                        let text = lowered.describe(checked, &certificate.lemmas[*lemma]);
                        *position_of_text.entry(text).or_insert_with_key(|text| {
                            findings.invariants.push(text.clone());
                            findings.invariants.len() - 1
                        })
                    })
                });
                each.invariants = positions.collect::<BTreeSet<usize>>().into_iter().collect();
            }
            Ruling::Exhausted { states, enforcement } => {
                (each.method, each.states) = (Method::Exhaustion, Some(*states));
                each.assumptions = every_refusal(*enforcement);
            }
            Ruling::Bounded { depth, states, enforcement } => {
                let is_endless = checked.term.is_some_and(|term| term.last.is_none());
                each.method = if is_endless { Method::BoundedSteps } else { Method::BoundedEvents };
                (each.depth, each.states) = (Some(*depth), Some(*states));
                each.assumptions = every_refusal(*enforcement);
            }
        }
        each.verdict = match (ruling, goal.is_reachability()) {
            (Ruling::Bounded { .. }, _) => Verdict::Bounded,
            (Ruling::Hit(_), true) => Verdict::Proven,
            (Ruling::Hit(_), false) | (_, true) => Verdict::Violated,
            _ if is_enforced(checked, goal) && !each.assumptions.is_empty() => Verdict::Enforced,
            _ => Verdict::Proven,
        };
    }
}

/// The id of each promise that the run time enforces.
fn enforced_ids(contract: &Contract) -> BTreeMap<Goal, String> {
    if !enforces_anything(contract) {
        return BTreeMap::new();
    }
    let promises = obligation::promises(contract).into_iter().filter_map(|each| Some((each.goal?, each.id)));
    promises.filter(|(goal, _)| is_enforced(contract, *goal)).collect()
}
