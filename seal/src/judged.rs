//! A verdict for each obligation, from the rulings of a judge.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{State, enforces_anything, is_enforced};
use proof_manifest_dsl::obligation::{self, ObligationSpec};

use crate::error::Error;
use crate::finding::{Finding, Findings};
use crate::judge::{Judge, Ruling, Rulings};
use crate::opening::Opening;
use crate::verdict::{Method, Verdict};

/// Findings with the checked evidence behind them. Only [`Judged::of`] makes one.
#[derive(Debug)]
pub struct Judged {
    pub(crate) findings: Arc<Findings>,
    rulings: Rulings,
}

impl Judged {
    /// Lets `offer` put evidence before a judge, and reads off the verdicts.
    pub fn of<E: From<Error>>(
        contract: &Contract,
        opening: Option<&Opening>,
        owed: Vec<ObligationSpec>,
        budget: u64,
        offer: impl FnOnce(&mut Judge, &[ObligationSpec]) -> Result<(), E>,
    ) -> Result<Self, E> {
        let start = opening.map_or_else(|| State::first(contract), |opening| opening.state.clone());
        let mut judge =
            Judge::new(contract, start, owed.iter().filter_map(|each| each.goal).collect(), budget);
        offer(&mut judge, &owed)?;
        let rulings = judge.finish()?;
        let mut findings =
            Findings { each: owed.into_iter().map(Finding::unjudged).collect(), ..Findings::default() };
        read_off(&mut findings, contract, &rulings);
        for each in findings.each.iter_mut().filter(|each| each.run.is_none()) {
            let may_lapse = opening.is_some_and(|opening| opening.may_lapse.contains(&each.owed.id));
            if may_lapse && each.owed.goal.is_some_and(Goal::is_reachability) {
                each.verdict = Verdict::Declared;
            }
        }
        Ok(Self { findings: Arc::new(findings), rulings })
    }

    pub fn findings(&self) -> &Arc<Findings> {
        &self.findings
    }

    pub fn rulings(&self) -> &Rulings {
        &self.rulings
    }
}

fn read_off(findings: &mut Findings, checked: &Contract, rulings: &Rulings) {
    let enforced = enforced_ids(checked);
    let ids_of = |goals: &mut dyn Iterator<Item = &Goal>| -> Vec<String> {
        let ids: BTreeSet<String> =
            goals.map(|goal| enforced.get(goal).cloned().unwrap_or_else(|| format!("{goal:?}"))).collect();
        ids.into_iter().collect()
    };
    let every_refusal = |enforcement| if enforcement { ids_of(&mut enforced.keys()) } else { Vec::new() };
    let mut position_of_lemma = BTreeMap::new();
    let mut position_of_text = BTreeMap::<String, usize>::new();

    for each in &mut findings.each {
        let Some(goal) = each.owed.goal else { continue };
        let Some(ruling) = rulings.of(goal) else {
            if let Some(unsupported) = rulings.unsupported() {
                each.verdict = Verdict::Unsupported;
                each.unsupported = Some((unsupported.span, unsupported.cause.clone()));
            }
            continue;
        };
        match ruling {
            Ruling::Hit { run, .. } => (each.method, each.run) = (Method::Replay, Some(run.clone())),
            Ruling::Certified { lemmas, refusals } => {
                (each.method, each.assumptions) = (Method::Invariant, ids_of(&mut refusals.iter()));
                let Some((translation, certificate)) = rulings.certified() else { continue };
                let positions = lemmas.iter().map(|lemma| {
                    *position_of_lemma.entry(*lemma).or_insert_with(|| {
                        let text = crate::describe::lemma(checked, translation, &certificate.lemmas[*lemma]);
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
            (Ruling::Hit { .. }, true) => Verdict::Proven,
            (Ruling::Hit { .. }, false) | (_, true) => Verdict::Violated,
            _ if is_enforced(checked, goal) && !each.assumptions.is_empty() => Verdict::Enforced,
            _ => Verdict::Proven,
        };
    }
}

/// The id of each promise that the run time enforces.
pub(crate) fn enforced_ids(contract: &Contract) -> BTreeMap<Goal, String> {
    if !enforces_anything(contract) {
        return BTreeMap::new();
    }
    let promises = obligation::promises(contract).into_iter().filter_map(|each| Some((each.goal?, each.id)));
    promises.filter(|(goal, _)| is_enforced(contract, *goal)).collect()
}
