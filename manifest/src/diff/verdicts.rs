//! Compares what is known of two versions.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::walk::Stored;

use super::ids::{owner_id, stored_id};
use super::{ChangeKind, Changes};
use crate::report::{Obligation, Report};
use crate::text::{counted, listed};
use crate::verdict::{Method, Verdict};

/// What the new verdicts are held against, where the old ones say nothing about the new version's opening.
#[derive(Clone, Copy)]
pub enum Baseline<'r> {
    /// Nothing, so a worse verdict there is only a change.
    Unknown,
    /// The old verdicts all the same.
    Sealed,
    /// The old version's verdicts from that opening.
    Again(&'r Report),
}

const BEST: Standing = (Verdict::Proven, false, 0);

/// The obligations whose old verdict could be better.
pub fn short_of_the_best(new: &Report) -> impl Iterator<Item = &Obligation> {
    new.obligations.iter().filter(|each| each.goal.is_some() && standing(each) > BEST)
}

pub fn compare(old: &Report, baseline: Baseline, new: &Report, changes: &mut Changes) {
    if old.properties.is_empty() || new.properties.is_empty() {
        return;
    }
    let sealed = Earlier::of(old);
    let again = if let Baseline::Again(report) = baseline { Some(Earlier::of(report)) } else { None };
    for after in new.obligations.iter().filter(|each| each.goal.is_some()) {
        let (id, subject) = (&after.id, subject_id(new.contract.checked(), after));
        let mut before = sealed.counterpart(after, &subject);
        // What holds of every run holds of every run from an opening too. A depth and a witness do not carry over.
        let lasts = !new.contract.has_opening()
            || before.is_none_or(|before| !before.is_reachability() && before.verdict < Verdict::Bounded);
        if let Some(found) = again.as_ref().and_then(|again| again.counterpart(after, &subject))
            && (!lasts || standing(found) < before.map_or(BEST, standing))
        {
            before = Some(found);
        }
        let (fall, caveat) = match baseline {
            Baseline::Unknown if !lasts => {
                (ChangeKind::Change, ", but the old verdict is from another start")
            }
            _ => (ChangeKind::Regression, ""),
        };
        let (same, texts) =
            (before.filter(|before| before.id == *id), [before.map(shown), Some(shown(after))]);
        let order = standing(after).cmp(&before.map_or(BEST, standing));
        match same {
            _ if order.is_gt() => {
                let sentence = match same {
                    Some(before) if before.verdict == after.verdict => format!("{id} is checked less deeply"),
                    Some(before) => format!("{id} falls from {} to {}", before.reads(), after.reads()),
                    None => format!("{id} is new, and {}", after.verdict),
                };
                changes.note(id, fall, sentence + caveat, texts);
            }
            Some(_) if order.is_lt() => {
                changes.note(id, ChangeKind::Improvement, format!("{id} has a better verdict"), texts)
            }
            Some(before) if before.assumptions != after.assumptions => {
                changes.note(
                    id,
                    ChangeKind::Change,
                    format!("{id} leans on other refusals by the run time"),
                    texts,
                );
            }
            _ => {}
        }
    }
    let [before, after] = [old, new].map(|report| {
        let allowed = report.too_weak(&report.options).filter(|each| report.options.allow.contains(&each.id));
        allowed.map(|each| &each.id).collect::<BTreeSet<_>>()
    });
    for id in after.difference(&before) {
        changes.note(
            id,
            ChangeKind::Regression,
            format!("{id} is now let through by an allowance"),
            [None, Some("allowed".into())],
        );
    }
}

/// The old version's obligations, by the id of their subject and their own.
struct Earlier<'r> {
    each: BTreeMap<(String, &'r str), &'r Obligation>,
    worst_of_property: BTreeMap<(String, &'r str), &'r Obligation>,
}

impl<'r> Earlier<'r> {
    fn of(report: &'r Report) -> Self {
        let mut earlier = Self { each: BTreeMap::new(), worst_of_property: BTreeMap::new() };
        for each in &report.obligations {
            let subject = subject_id(report.contract.checked(), each);
            earlier.each.insert((subject.clone(), &each.id), each);
            let worst = earlier.worst_of_property.entry((subject, each.property)).or_insert(each);
            if standing(each) > standing(worst) {
                *worst = each;
            }
        }
        earlier
    }

    /// An id changes with its statement's text, so a new one answers to the worst of its subject.
    fn counterpart(&self, new: &'r Obligation, subject: &str) -> Option<&'r Obligation> {
        let same = self.each.get(&(subject.to_owned(), &*new.id));
        same.or_else(|| self.worst_of_property.get(&(subject.to_owned(), new.property))).copied()
    }
}

/// The declaration that an obligation is about, with its kind.
fn subject_id(contract: &Contract, obligation: &Obligation) -> String {
    match obligation.goal {
        Some(Goal::Floor(place) | Goal::Capacity(place)) => stored_id(contract, Stored::Place(place)),
        Some(Goal::RegisterCapacity(register)) => stored_id(contract, Stored::Register(register)),
        Some(Goal::NoFault(step, _) | Goal::Taken(step)) => owner_id(contract, step.owner()),
        Some(Goal::BranchTaken(branch)) => owner_id(contract, contract[branch].owner),
        Some(Goal::ActionTaken(_)) => format!("action/{}", obligation.subject),
        Some(Goal::Possible(_)) => format!("possible/{}", obligation.subject),
        Some(Goal::Conservation(_) | Goal::Holds(_)) | None => obligation.subject.clone(),
    }
}

type Standing = (Verdict, bool, i128);

/// The greater, the worse. A depth in steps covers no more than the same depth in events.
fn standing(obligation: &Obligation) -> Standing {
    (
        obligation.verdict,
        obligation.method == Method::BoundedSteps,
        -i128::from(obligation.depth.unwrap_or(0)),
    )
}

fn shown(obligation: &Obligation) -> String {
    let unit = if obligation.method == Method::BoundedSteps { "step" } else { "event" };
    let depth = obligation.depth.map(|depth| format!(" to depth {}", counted(depth, unit)));
    let assumptions = Some(&obligation.assumptions)
        .filter(|all| !all.is_empty())
        .map(|all| format!(", assuming {}", listed(all)));
    format!("{}{}{}", obligation.reads(), depth.unwrap_or_default(), assumptions.unwrap_or_default())
}
