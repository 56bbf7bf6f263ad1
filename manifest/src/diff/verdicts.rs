//! Compares what is known of two versions.

use std::collections::{BTreeMap, BTreeSet};

use super::{ChangeKind, Changes};
use crate::report::{Obligation, Report};
use crate::text::{counted, listed};
use crate::verdict::{Method, Verdict};

pub fn compare(old: &Report, new: &Report, changes: &mut Changes) {
    if old.properties.is_empty() || new.properties.is_empty() {
        return;
    }
    let by_id: BTreeMap<&str, &Obligation> = old.obligations.iter().map(|each| (&*each.id, each)).collect();
    let mut worst_of_subject = BTreeMap::<(&str, &str), &Obligation>::new();
    for each in &old.obligations {
        let worst = worst_of_subject.entry((each.property, &each.subject)).or_insert(each);
        if standing(each) > standing(worst) {
            *worst = each;
        }
    }
    for after in new.obligations.iter().filter(|each| each.goal.is_some()) {
        let id = &after.id;
        // An id changes with its statement's text, so a new one answers to the worst of its subject.
        let (same, kin) =
            (by_id.get(&**id).copied(), worst_of_subject.get(&(after.property, &*after.subject)).copied());
        let texts = [same.or(kin).map(shown), Some(shown(after))];
        let order = standing(after).cmp(&same.or(kin).map_or((Verdict::Proven, false, 0), standing));
        match same {
            Some(before) if order.is_gt() && before.verdict == after.verdict => {
                changes.note(id, ChangeKind::Regression, format!("{id} is checked less deeply"), texts);
            }
            _ if order.is_gt() => {
                let sentence = match same {
                    Some(before) => format!("{id} falls from {} to {}", before.verdict, after.verdict),
                    None => format!("{id} is new, and {}", after.verdict),
                };
                changes.note(id, ChangeKind::Regression, sentence, texts);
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

/// The greater, the worse. A depth in steps covers no more than the same depth in events.
fn standing(obligation: &Obligation) -> (Verdict, bool, i128) {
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
    format!("{}{}{}", obligation.verdict, depth.unwrap_or_default(), assumptions.unwrap_or_default())
}
