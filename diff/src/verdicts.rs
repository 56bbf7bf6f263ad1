//! Compares what is known of two versions.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::walk::Stored;

use crate::change::{ChangeKind, Changes};
use crate::ids::{owner_id, stored_id};
use crate::version::Version;
use proof_manifest_dsl::text::{counted, listed};
use proof_manifest_seal::finding::Finding;
use proof_manifest_seal::verdict::{Method, Verdict};

/// What the new verdicts are held against, where the old ones say nothing about the new version's opening.
#[derive(Clone, Copy)]
pub enum Baseline<'r> {
    /// Nothing, so a worse verdict there is only a change.
    Unknown,
    /// The old verdicts all the same.
    Sealed,
    /// The old version's verdicts from that opening.
    Again(Version<'r>),
}

const BEST: Standing = (Verdict::Proven, false, 0);

/// The obligations whose old verdict could be better.
pub fn short_of_the_best(new: Version<'_>) -> impl Iterator<Item = &Finding> {
    new.each().filter(|each| each.owed.goal.is_some() && standing(each) > BEST)
}

pub fn compare(old: Version, baseline: Baseline, new: Version, changes: &mut Changes) {
    if old.findings.is_none() || new.findings.is_none() {
        return;
    }
    let sealed = Earlier::of(old);
    let again = if let Baseline::Again(version) = baseline { Some(Earlier::of(version)) } else { None };
    for after in new.each().filter(|each| each.owed.goal.is_some()) {
        let (id, subject) = (&after.owed.id, subject_id(new.contract, after));
        let mut before = sealed.counterpart(after, &subject);
        // What holds of every run holds of every run from an opening too. A depth and a witness do not carry over.
        let lasts = !new.has_opening
            || before.is_none_or(|before| !before.is_reachability() && before.verdict < Verdict::Bounded);
        if let Some(found) = again.as_ref().and_then(|again| again.counterpart(after, &subject))
            && (!lasts || standing(found) < before.map_or(BEST, standing))
        {
            before = Some(found);
        }
        // `record` refuses whatever breaks a promise, so one that is tighter and not proven may stop an old step.
        let is_tighter = changes.0.get(id).is_some_and(|change| change.kind == ChangeKind::Improvement);
        if is_tighter && !after.is_reachability() && after.verdict > Verdict::Proven {
            changes.make_a_regression(id, &format!("it is only {}, so it may refuse more", after.verdict));
        }
        let (fall, caveat) = match baseline {
            Baseline::Unknown if !lasts => {
                (ChangeKind::Change, ", but the old verdict is from another start")
            }
            _ => (ChangeKind::Regression, ""),
        };
        let (same, texts) =
            (before.filter(|before| before.owed.id == *id), [before.map(shown), Some(shown(after))]);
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
    let [before, after] = [old, new].map(|version| {
        let allowed = version
            .each()
            .filter(|each| version.policy.is_too_weak(each) && version.policy.allow.contains(&each.owed.id));
        allowed.map(|each| &each.owed.id).collect::<BTreeSet<_>>()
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
    each: BTreeMap<(String, &'r str), &'r Finding>,
    worst_of_property: BTreeMap<(String, &'r str), &'r Finding>,
}

impl<'r> Earlier<'r> {
    fn of(version: Version<'r>) -> Self {
        let mut earlier = Self { each: BTreeMap::new(), worst_of_property: BTreeMap::new() };
        for each in version.each() {
            let subject = subject_id(version.contract, each);
            earlier.each.insert((subject.clone(), &each.owed.id), each);
            let worst = earlier.worst_of_property.entry((subject, each.owed.property.name())).or_insert(each);
            if standing(each) > standing(worst) {
                *worst = each;
            }
        }
        earlier
    }

    /// An id changes with its statement's text, so a new one answers to the worst of its subject.
    fn counterpart(&self, new: &'r Finding, subject: &str) -> Option<&'r Finding> {
        let same = self.each.get(&(subject.to_owned(), &*new.owed.id));
        same.or_else(|| self.worst_of_property.get(&(subject.to_owned(), new.owed.property.name()))).copied()
    }
}

/// The declaration that an obligation is about, with its kind.
fn subject_id(contract: &Contract, obligation: &Finding) -> String {
    match obligation.owed.goal {
        Some(Goal::Floor(place) | Goal::Capacity(place)) => stored_id(contract, Stored::Place(place)),
        Some(Goal::RegisterCapacity(register)) => stored_id(contract, Stored::Register(register)),
        Some(Goal::NoFault(step, _) | Goal::Taken(step)) => owner_id(contract, step.owner()),
        Some(Goal::BranchTaken(branch)) => owner_id(contract, contract[branch].owner),
        Some(Goal::ActionTaken(_)) => format!("action/{}", obligation.owed.subject),
        Some(Goal::Possible(_)) => format!("possible/{}", obligation.owed.subject),
        Some(Goal::Conservation(_) | Goal::Holds(_)) | None => obligation.owed.subject.clone(),
    }
}

type Standing = (Verdict, bool, i128);

/// The greater, the worse. A depth in steps covers no more than the same depth in events.
fn standing(obligation: &Finding) -> Standing {
    (
        obligation.verdict,
        obligation.method == Method::BoundedSteps,
        -i128::from(obligation.depth.unwrap_or(0)),
    )
}

fn shown(obligation: &Finding) -> String {
    let unit = if obligation.method == Method::BoundedSteps { "step" } else { "event" };
    let depth = obligation.depth.map(|depth| format!(" to depth {}", counted(depth, unit)));
    let assumptions = Some(&obligation.assumptions)
        .filter(|all| !all.is_empty())
        .map(|all| format!(", assuming {}", listed(all)));
    format!("{}{}{}", obligation.reads(), depth.unwrap_or_default(), assumptions.unwrap_or_default())
}
