//! A comparison in progress: first the texts, then the verdicts, and last the exposure.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::PlaceKind;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::text::counted;
use proof_manifest_seal::exposure::Exposure;
use proof_manifest_seal::verdict::Verdict;

use crate::change::{Change, ChangeKind, Changes};
use crate::influence::{Direction, Influence};
use crate::result::Diff;
use crate::verdicts::{self, Baseline};
use crate::version::Version;
use crate::{additions, clauses, exposure, spellings};

/// Each id that a comparison with a search may call a regression, although one without does not list it.
pub fn ids_left_to_a_search(old: Version, new: Version) -> BTreeSet<String> {
    let places = [old, new].into_iter().flat_map(|version| &version.contract.places);
    let accounts = places.filter(|place| matches!(place.kind, PlaceKind::Account));
    let exposures = accounts.flat_map(|account| {
        [Direction::Pays, Direction::Receives]
            .map(|direction| exposure::id_of(&account.heading.name, direction))
    });
    exposures.chain(verdicts::short_of_the_best(new).map(|each| each.owed.id.clone())).collect()
}

pub struct Draft<'v> {
    versions: [Version<'v>; 2],
    changes: Changes,
    changed_terms: usize,
    influence: Influence,
    exposures: Option<[Vec<Exposure>; 2]>,
}

impl<'v> Draft<'v> {
    /// Compares the two texts.
    pub fn of(old: Version<'v>, new: Version<'v>) -> Self {
        let proves_its_claims = |version: Version| {
            let mut claims = version.each().filter(|each| matches!(each.owed.goal, Some(Goal::NoFault(..))));
            version.is_whole
                && claims.all(|each| each.verdict == Verdict::Proven && each.assumptions.is_empty())
        };
        // A proof from an opening says nothing of the declared first state.
        let claims_hold =
            [old, new].into_iter().all(proves_its_claims) && (new.has_opening || !old.has_opening);
        let mut changes = Changes::default();
        let influence = clauses::compare(old.contract, new.contract, claims_hold, &mut changes);
        additions::compare(old.contract, new, &mut changes);
        spellings::compare(old.contract, new.contract, &mut changes);
        if old.list_cap != new.list_cap && (old.contract.uses_list_cap() || new.contract.uses_list_cap()) {
            let texts = [old, new].map(|each| Some(format!("at most {}", counted(each.list_cap, "line"))));
            changes.note(
                "contract/list-cap",
                ChangeKind::Regression,
                "a list without `max` has another cap".into(),
                texts,
            );
        }
        Self { versions: [old, new], changed_terms: changes.0.len(), changes, influence, exposures: None }
    }

    pub fn affects_money(&self) -> bool {
        !self.influence.affected.is_empty()
    }

    /// Whether the old version, judged from where the new one starts, could show anything to be worse.
    pub fn needs_a_baseline(&self) -> bool {
        self.affects_money() || verdicts::short_of_the_best(self.versions[1]).next().is_some()
    }

    pub fn compare_verdicts(&mut self, baseline: Baseline) {
        verdicts::compare(self.versions[0], baseline, self.versions[1], &mut self.changes);
    }

    /// Both are from where the new version starts. What cannot be compared is a regression, with its cause.
    pub fn compare_exposure(&mut self, exposures: Result<[Vec<Exposure>; 2], String>) {
        let (versions, found) =
            (self.versions.map(|each| &**each.contract), exposures.as_ref().map_err(|cause| &**cause));
        exposure::compare(versions, &self.influence, found, &mut self.changes);
        self.exposures = exposures.ok();
    }

    pub fn finish(self) -> Diff {
        let moves_money = self.affects_money();
        let Self { versions, changes, changed_terms, influence, exposures } = self;
        let mut changes: Vec<Change> = changes.0.into_values().collect();
        changes.sort_by_key(|change| change.kind);
        let exposure_is_open = exposures.is_none() && exposure::in_question(&influence).next().is_some();
        let versions = versions.map(|each| each.contract.clone());
        Diff { changes, versions, changed_terms, moves_money, exposures, exposure_is_open }
    }
}
