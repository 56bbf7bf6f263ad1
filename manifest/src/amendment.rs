//! The next version of a contract, and chains of versions.

use std::collections::BTreeSet;

use proof_manifest_diff::{Diff, ids_left_to_a_search};
use proof_manifest_seal::chain::{self, Lineage};
use proof_manifest_seal::error::BrokenChain;

use crate::compare::{self, diff};
use crate::error::{Cause, NoAmendment, Result};
use crate::format1;
use crate::manifest::Manifest;
use crate::report::Report;

/// An amendment that has been compared with the version before, and can be shown before it is sealed.
#[derive(Debug)]
pub struct Proposal<'m> {
    previous: &'m Manifest,
    report: Report,
    changes: Diff,
}

impl Proposal<'_> {
    /// What [`compare`](crate::compare) finds.
    pub fn changes(&self) -> &Diff {
        &self.changes
    }

    /// The report's options must accept each regression.
    pub fn seal(self) -> Result<Manifest> {
        let Self { previous, report, changes } = self;
        if report.contract.closing.as_ref().is_none_or(|closing| closing.manifest_sha256 != previous.sha256())
        {
            return Err(NoAmendment::NoLog.into());
        }
        let accepted = regressions(&changes);
        let ids = Vec::from_iter(accepted.difference(&report.terms.accept).cloned());
        if !ids.is_empty() {
            return Err(NoAmendment::Unaccepted { ids }.into());
        }
        let sequence = previous.sequence().checked_add(1).ok_or(Cause::LongChain)?;
        Manifest::seal_as(report, Lineage { sequence, previous: Some(previous.sha256().into()), accepted })
    }
}

impl Manifest {
    /// Seals the version after this one. The report's options must accept each regression that
    /// [`compare`](crate::compare) finds.
    pub fn amend(&self, report: Report) -> Result<Self> {
        self.propose(report)?.seal()
    }

    /// The first half of [`Manifest::amend`].
    pub fn propose(&self, report: Report) -> Result<Proposal<'_>> {
        let report = if report.is_blocked() { report } else { report.with_exposure()? };
        let changes = compare::under(self.report(), &report, &report.terms)?;
        Ok(Proposal { previous: self, report, changes })
    }

    /// Checks that this is the version after `previous`, and that it records as accepted each regression that
    /// [`diff`] finds. An amendment of format 1 answers to the rules of its own release.
    pub fn follows(&self, previous: &Self) -> Result<Diff> {
        self.follows_accepting(previous, &BTreeSet::new())
    }

    /// Like [`Manifest::follows`], where the drafter's release and this one may differ on what a regression is.
    /// The reader answers for the ids in `accept`, whether the manifest records them or not.
    pub fn follows_accepting(&self, previous: &Self, accept: &BTreeSet<String>) -> Result<Diff> {
        self.link().follows(previous.link())?;
        self.check_what_has_lapsed(previous)?;
        let changes = diff(previous.report(), self.report());
        // In format 1, what counts as a regression is a part of the format. Later, any change may be accepted.
        if self.format() == 1 {
            let found = format1::regressions(&previous.in_format_1(), &self.in_format_1());
            self.link().records(&found, &found, accept)?;
        } else {
            let mut acceptable = ids_left_to_a_search(previous.report().version(), self.report().version());
            acceptable.extend(changes.changes().iter().map(|change| change.id.clone()));
            self.link().records(&regressions(&changes), &acceptable, accept)?;
        }
        Ok(changes)
    }

    fn in_format_1(&self) -> format1::Version<'_> {
        let (contract, findings) = (self.contract().checked(), &self.report().findings);
        format1::Version { contract, findings, allowed: self.allowed().collect() }
    }

    /// Fails if it calls something no longer possible that is new, has changed, or never was possible.
    fn check_what_has_lapsed(&self, previous: &Self) -> Result<()> {
        let mut lapsed = self.report().obligations().iter().filter(|each| each.has_lapsed()).peekable();
        if lapsed.peek().is_none() {
            return Ok(());
        }
        let may_lapse = previous.report().may_lapse_in(self.contract());
        match lapsed.find(|each| !may_lapse.contains(&each.id)) {
            Some(each) => {
                Err(BrokenChain::NeverPossible { sequence: self.sequence(), id: each.id.clone() }.into())
            }
            None => Ok(()),
        }
    }
}

/// Sorts manifests into chains, and returns the positions of each chain's members by sequence.
///
/// Unless each contract among them has a genesis of its own, they are taken as one chain, so that
/// [`Manifest::follows`] names what is wrong with it.
pub fn chains(manifests: &[&Manifest]) -> Vec<Vec<usize>> {
    chain::chains(&Vec::from_iter(manifests.iter().map(|manifest| manifest.link())))
}

fn regressions(changes: &Diff) -> BTreeSet<String> {
    changes.regressions().map(|change| change.id.clone()).collect()
}

/// Like [`chains`], for an archive in which unrelated contracts may share a name. Only hashes join two manifests, so
/// one whose previous version is missing begins a chain, and two amendments of one version are in the same chain.
pub fn unrelated_chains(manifests: &[&Manifest]) -> Vec<Vec<usize>> {
    let mut order = Vec::from_iter(0..manifests.len());
    order.sort_by_key(|position| manifests[*position].sequence());
    let (mut chains, mut chain_of) =
        (Vec::<Vec<usize>>::new(), std::collections::BTreeMap::<&str, usize>::new());
    for position in order {
        let manifest = manifests[position];
        let joined = manifest.previous().and_then(|previous| chain_of.get(previous)).copied();
        let chain = joined.filter(|_| !chain_of.contains_key(manifest.sha256())).unwrap_or_else(|| {
            // A copy has signatures of its own, so it gets a chain of its own.
            let earlier = joined
                .iter()
                .flat_map(|chain| &chains[*chain])
                .filter(|other| manifests[**other].sequence() < manifest.sequence());
            chains.push(earlier.copied().collect());
            chains.len() - 1
        });
        chains[chain].push(position);
        chain_of.entry(manifest.sha256()).or_insert(chain);
    }
    chains
}
