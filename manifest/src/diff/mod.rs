//! What a counterparty must notice in a new version: a comparison by meaning, not by text.
//!
//! `meaning` reduces expressions and bodies to the normal forms of `form`, `catalogue` lists each version's
//! declarations in those forms, and `clauses`, `prose` and `verdicts` compare the two. `influence` says which payments
//! the differences can reach, and `searched` compares the `exposure` of those.

mod catalogue;
mod clauses;
mod conduct;
mod exposure;
pub(crate) mod form;
mod growth;
mod ids;
mod influence;
mod lateness;
mod lines;
pub(crate) mod meaning;
mod payments;
mod prose;
mod routes;
mod searched;
mod verdicts;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use proof_manifest_dsl::contract::PlaceKind;
use proof_manifest_dsl::goal::Goal;
use serde::Serialize;

use crate::contract::Contract;
use crate::exposure::Exposure;
use crate::report::Report;
use crate::summary::uses_list_cap;
use crate::text::counted;
use crate::verdict::Verdict;
use influence::{Direction, Influence};
pub use searched::compare;

/// The differences between two versions: regressions, then other changes, then improvements.
#[derive(Clone, Debug)]
pub struct Diff {
    changes: Vec<Change>,
    versions: [Contract; 2],
    changed_terms: usize,
    moves_money: bool,
    exposures: Option<[Vec<Exposure>; 2]>,
    exposure_is_open: bool,
}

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

/// Compares two versions, with no search, and so without their exposure: for that, see [`compare`].
///
/// Verdicts are compared only if neither report is [`Report::unchecked`].
pub fn diff(old: &Report, new: &Report) -> Diff {
    let mut draft = Draft::of(old, new);
    verdicts::compare(old, verdicts::Baseline::Unknown, new, &mut draft.changes);
    draft.finish()
}

/// Each id that [`compare`] may call a regression although [`diff`] does not list it.
pub(crate) fn ids_left_to_a_search(old: &Report, new: &Report) -> BTreeSet<String> {
    let places = [old, new].into_iter().flat_map(|report| &report.contract.checked().places);
    let accounts = places.filter(|place| matches!(place.kind, PlaceKind::Account));
    let exposures = accounts.flat_map(|account| {
        [Direction::Pays, Direction::Receives]
            .map(|direction| exposure::id_of(&account.heading.name, direction))
    });
    exposures.chain(verdicts::short_of_the_best(new).map(|each| each.id.clone())).collect()
}

/// The differences in the two texts, to which those in what is known of them are added.
struct Draft {
    changes: Changes,
    versions: [Contract; 2],
    changed_terms: usize,
    influence: Influence,
    exposures: Option<[Vec<Exposure>; 2]>,
}

impl Draft {
    fn of(old: &Report, new: &Report) -> Self {
        let proves_its_claims = |report: &Report| {
            let mut claims =
                report.obligations.iter().filter(|each| matches!(each.goal, Some(Goal::NoFault(..))));
            let is_whole = report.options.only.is_none() && !report.properties.is_empty();
            is_whole && claims.all(|each| each.verdict == Verdict::Proven && each.assumptions.is_empty())
        };
        // A proof from an opening says nothing of the declared first state.
        let claims_hold = [old, new].into_iter().all(proves_its_claims)
            && (new.contract.has_opening() || !old.contract.has_opening());
        let (checked, mut changes) = ([old.contract.checked(), new.contract.checked()], Changes::default());
        let influence = clauses::compare(checked[0], checked[1], claims_hold, &mut changes);
        let caps = [old, new].map(|report| report.contract.list_cap);
        if caps[0] != caps[1] && checked.into_iter().any(uses_list_cap) {
            let texts = caps.map(|cap| Some(format!("at most {}", counted(cap, "line"))));
            changes.note(
                "contract/list-cap",
                ChangeKind::Regression,
                "a list without `max` has another cap".into(),
                texts,
            );
        }
        Self {
            changed_terms: changes.0.len(),
            changes,
            versions: [old.contract.clone(), new.contract.clone()],
            influence,
            exposures: None,
        }
    }

    fn finish(self) -> Diff {
        let Self { changes, versions, changed_terms, influence, exposures } = self;
        let mut changes: Vec<Change> = changes.0.into_values().collect();
        changes.sort_by_key(|change| change.kind);
        let exposure_is_open = exposures.is_none() && exposure::in_question(&influence).next().is_some();
        let moves_money = !influence.affected.is_empty();
        Diff { changes, versions, changed_terms, moves_money, exposures, exposure_is_open }
    }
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

    /// How many declarations and promises differ in meaning or prose. A verdict or an exposure is no term.
    pub fn changed_terms(&self) -> usize {
        self.changed_terms
    }

    /// Whether anything that moves money has changed. If not, each pool and account has the same runs as before.
    pub fn affects_money(&self) -> bool {
        self.moves_money
    }

    /// The old and the new exposure, both from the new version's start, if [`compare`] had to find them and could.
    pub fn exposures(&self) -> Option<&[Vec<Exposure>; 2]> {
        self.exposures.as_ref()
    }

    /// Whether an account may pay more or receive less, and that was not compared. Then this is no all-clear.
    pub fn leaves_exposure_open(&self) -> bool {
        self.exposure_is_open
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
    /// Of a change that has been noted, unless it is one already.
    fn make_a_regression(&mut self, id: &str, cause: &str) {
        if let Some(change) = self.0.get_mut(id).filter(|change| change.kind != ChangeKind::Regression) {
            change.kind = ChangeKind::Regression;
            change.summary += &format!(", and {cause}");
        }
    }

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

/// Notes if the ids that both versions have stand in another order, and then gives the id of that change.
fn compare_order(what: &str, sentence: &str, ids: [Vec<String>; 2], changes: &mut Changes) -> Option<String> {
    let shared = [0, 1].map(|side| {
        let others = BTreeSet::from_iter(&ids[1 - side]);
        ids[side].iter().filter(|id| others.contains(id)).map(String::as_str).collect::<Vec<_>>().join(", ")
    });
    let id = (shared[0] != shared[1]).then(|| format!("order/{what}"))?;
    changes.note(&id, ChangeKind::Change, sentence.into(), shared.map(Some));
    Some(id)
}
