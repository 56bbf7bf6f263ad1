//! One difference, and the list that differences are noted in.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

/// All that differs about one promise or declaration.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// An obligation's id, `KIND/NAME` for a declaration, or `exposure/ACCOUNT/pays` or `/receives`.
    /// It is what an amendment accepts.
    pub id: String,
    /// The worst that can be said of it.
    pub kind: ChangeKind,
    /// What happened, in a sentence.
    pub summary: String,
    /// What the old version has, one fact a line.
    pub before: Option<String>,
    /// What the new version has.
    pub after: Option<String>,
}

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    /// Less is promised or proven, or a party may be worse off. An amendment must accept it by its id.
    Regression,
    /// Any other difference in meaning or prose.
    Change,
    /// More is promised, or more is proven.
    Improvement,
}

#[derive(Default)]
pub struct Changes(pub BTreeMap<String, Change>);

impl Changes {
    /// Of a change that has been noted, unless it is one already.
    pub fn make_a_regression(&mut self, id: &str, cause: &str) {
        if let Some(change) = self.0.get_mut(id).filter(|change| change.kind != ChangeKind::Regression) {
            change.kind = ChangeKind::Regression;
            change.summary += &format!(", and {cause}");
        }
    }

    /// What is noted under one id becomes one change.
    pub fn note(&mut self, id: &str, kind: ChangeKind, sentence: String, texts: [Option<String>; 2]) {
        let blank = || Change { id: id.into(), kind, summary: String::new(), before: None, after: None };
        let change = self.0.entry(id.into()).or_insert_with(blank);
        change.kind = change.kind.min(kind);
        change.summary += if change.summary.is_empty() { "" } else { "; " };
        change.summary += &sentence;
        for (known, text) in [&mut change.before, &mut change.after].into_iter().zip(texts) {
            match (known, text) {
                (Some(known), Some(text)) if !known.lines().any(|line| line == text) => {
                    *known += &format!("\n{text}")
                }
                (known @ None, text) => *known = text,
                _ => {}
            }
        }
    }
}

/// Each key of either map, with what each has for it.
pub fn pairs<'m, T>(
    old: &'m BTreeMap<String, T>,
    new: &'m BTreeMap<String, T>,
) -> impl Iterator<Item = (&'m str, Option<&'m T>, Option<&'m T>)> {
    let keys: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    keys.into_iter().map(|key| (key.as_str(), old.get(key), new.get(key)))
}

/// Notes if the ids that both versions have stand in another order, and then gives the id of that change.
pub fn compare_order(
    what: &str,
    sentence: &str,
    ids: [Vec<String>; 2],
    changes: &mut Changes,
) -> Option<String> {
    let shared = [0, 1].map(|side| {
        let others = BTreeSet::from_iter(&ids[1 - side]);
        ids[side].iter().filter(|id| others.contains(id)).map(String::as_str).collect::<Vec<_>>().join(", ")
    });
    let id = (shared[0] != shared[1]).then(|| format!("order/{what}"))?;
    changes.note(&id, ChangeKind::Change, sentence.into(), shared.map(Some));
    Some(id)
}
