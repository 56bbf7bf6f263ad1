//! What a counterparty must notice in a new version: a comparison by meaning, not by text.
//!
//! `meaning` reduces expressions and bodies to the normal forms of `term`, `catalogue` lists each version's
//! declarations in those forms, and `clauses` and `verdicts` compare the two.

mod catalogue;
mod clauses;
mod footing;
pub(crate) mod meaning;
pub(crate) mod term;
mod verdicts;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::Serialize;

use crate::contract::Contract;
use crate::report::Report;

/// The differences between two versions: regressions, then other changes, then improvements.
#[derive(Clone, Debug)]
pub struct Diff {
    changes: Vec<Change>,
    versions: [Contract; 2],
}

/// All that differs about one promise or declaration.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// An obligation's id, or `KIND/NAME` for a declaration. It is what an amendment accepts.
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
    /// Less is promised, or less is proven. An amendment must accept it by its id.
    Regression,
    /// Any other difference in meaning or prose.
    Change,
    /// More is promised, or more is proven.
    Improvement,
}

/// Compares two versions. Verdicts are compared only if neither report is [`Report::unchecked`].
pub fn diff(old: &Report, new: &Report) -> Diff {
    let mut changes = Changes::default();
    clauses::compare(old.contract.checked(), new.contract.checked(), &mut changes);
    verdicts::compare(old, new, &mut changes);
    let mut changes: Vec<Change> = changes.0.into_values().collect();
    changes.sort_by_key(|change| change.kind);
    Diff { changes, versions: [old.contract.clone(), new.contract.clone()] }
}

impl Diff {
    /// Every difference. Layout, comments and an order that means nothing are none.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The differences that an amendment must accept.
    pub fn regressions(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.kind == ChangeKind::Regression)
    }

    /// The two sources as a unified diff, without a header. It is empty if they are the same text.
    pub fn source_diff(&self) -> String {
        // Past the deadline the diff is still right, only longer than it need be.
        let [old, new] = self.versions.each_ref().map(Contract::source);
        let lines = similar::TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(old, new);
        lines.unified_diff().context_radius(2).missing_newline_hint(false).to_string()
    }
}

#[derive(Default)]
struct Changes(BTreeMap<String, Change>);

impl Changes {
    /// What is noted under one id becomes one change.
    fn note(&mut self, id: &str, kind: ChangeKind, sentence: String, texts: [Option<String>; 2]) {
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
fn pairs<'m, T>(
    old: &'m BTreeMap<String, T>,
    new: &'m BTreeMap<String, T>,
) -> impl Iterator<Item = (&'m str, Option<&'m T>, Option<&'m T>)> {
    let keys: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    keys.into_iter().map(|key| (key.as_str(), old.get(key), new.get(key)))
}
