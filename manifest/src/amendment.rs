//! The next version of a contract, and chains of versions.

use std::collections::BTreeSet;

use proof_manifest_seal::document::Lineage;

use crate::diff::{Diff, compare, diff, ids_left_to_a_search};
use crate::error::{ErrorKind, Result};
use crate::format1;
use crate::manifest::Manifest;
use crate::report::Report;
use crate::text::listed;

impl Manifest {
    /// Seals the version after this one. The report's options must accept each regression that [`compare`] finds.
    pub fn amend(&self, report: Report) -> Result<Self> {
        #[cfg(feature = "prove")]
        let report =
            if report.blockers(&report.options).next().is_none() { report.with_exposure()? } else { report };
        let changes = compare(self.report(), &report, &report.options)?;
        self.amend_as_compared(report, &changes)
    }

    /// For a caller who has shown `changes`, which must be those of this report. No part of the stable interface.
    #[doc(hidden)]
    pub fn amend_as_compared(&self, report: Report, changes: &Diff) -> Result<Self> {
        if report.contract.closing.as_ref().is_none_or(|closing| closing.manifest_sha256 != self.sha256()) {
            let cause =
                "an amendment starts from this version's log, which is empty if nothing has happened yet";
            return Err(ErrorKind::Amendment.because(cause));
        }
        let accepted = regressions(changes);
        let unaccepted: Vec<&String> = accepted.difference(&report.options.accept).collect();
        if !unaccepted.is_empty() {
            let flags: Vec<String> = unaccepted.iter().map(|id| format!("--accept {id}")).collect();
            let cause = format!("it has regressions; if the parties mean them, pass {}", flags.join(" "));
            return Err(ErrorKind::Amendment.because(cause));
        }
        let sequence =
            self.sequence().checked_add(1).ok_or(ErrorKind::Limit.because("the chain can get no longer"))?;
        Self::seal_as(report, Lineage { sequence, previous: Some(self.sha256().into()), accepted })
    }

    /// Checks that this is the version after `previous`, and that it records as accepted each regression that
    /// [`diff`] finds. An amendment of format 1 answers to the rules of its own release.
    pub fn follows(&self, previous: &Self) -> Result<Diff> {
        self.follows_accepting(previous, &BTreeSet::new())
    }

    /// Like [`Manifest::follows`], where the drafter's release and this one may differ on what a regression is.
    /// The reader answers for the ids in `accept`, whether the manifest records them or not.
    pub fn follows_accepting(&self, previous: &Self, accept: &BTreeSet<String>) -> Result<Diff> {
        let (own, other) = (self.sequence(), previous.sequence());
        let refuse = |cause: String| Err(ErrorKind::Unverified.because(cause));
        if own == other {
            return refuse(format!("the chain forks: two manifests have sequence {own}"));
        }
        if other.checked_add(1) != Some(own) {
            return refuse(format!("the chain has a gap: sequence {own} does not follow sequence {other}"));
        }
        if self.previous() != Some(previous.sha256()) {
            return refuse(format!(
                "the chain has a foreign link: sequence {own} amends another manifest than this sequence {other}"
            ));
        }
        if self.format() < previous.format() {
            return refuse(format!("the chain goes back to format {} at sequence {own}", self.format()));
        }
        self.check_what_has_lapsed(previous)?;
        let changes = diff(previous.report(), self.report());
        let found =
            if self.format() == 1 { format1::regressions(previous, self) } else { regressions(&changes) };
        let accepted = &self.lineage.accepted;
        let unrecorded = listed(found.difference(accepted).filter(|id| !accept.contains(*id)));
        if !unrecorded.is_empty() {
            return refuse(format!(
                "sequence {own} has a regression that it does not record as accepted: {unrecorded}"
            ));
        }
        // In format 1, what counts as a regression is a part of the format. Later, any change may be accepted.
        let mut acceptable = found;
        if self.format() > 1 {
            acceptable.extend(changes.changes().iter().map(|change| change.id.clone()));
            acceptable.extend(ids_left_to_a_search(previous.report(), self.report()));
        }
        let baseless = listed(accepted.difference(&acceptable).filter(|id| !accept.contains(*id)));
        if !baseless.is_empty() {
            return refuse(format!("sequence {own} accepts what is no regression: {baseless}"));
        }
        Ok(changes)
    }
}

/// Sorts manifests into chains, and returns the positions of each chain's members by sequence.
///
/// Unless each contract among them has a genesis of its own, they are taken as one chain, so that
/// [`Manifest::follows`] names what is wrong with it.
pub fn chains(manifests: &[&Manifest]) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..manifests.len()).collect();
    order.sort_by_key(|position| manifests[*position].sequence());
    let mut seen = BTreeSet::new();
    order.retain(|position| seen.insert(manifests[*position].sha256()));
    let (mut chains, mut names) = (Vec::<Vec<usize>>::new(), BTreeSet::new());
    for &position in &order {
        let manifest = manifests[position];
        let ends_in_previous = |chain: &&mut Vec<usize>| {
            chain.last().map(|last| manifests[*last].sha256()) == manifest.previous()
        };
        match chains.iter_mut().find(ends_in_previous) {
            Some(chain) => chain.push(position),
            None if manifest.sequence() == 0 && names.insert(manifest.contract().name()) => {
                chains.push(vec![position])
            }
            None => return vec![order],
        }
    }
    chains
}

fn regressions(changes: &Diff) -> BTreeSet<String> {
    changes.regressions().map(|change| change.id.clone()).collect()
}
