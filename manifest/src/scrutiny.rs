//! What a party checks with its own effort before it signs, whatever the drafter chose.

use crate::contract::Contract;
use crate::error::{ErrorKind, Result};
use crate::manifest::Manifest;
use crate::openings::CheckedOpening;
use crate::options::Options;
use crate::report::{Obligation, Report, refuse_blockers};
use crate::text::counted;
use crate::verdict::Verdict;

impl Manifest {
    /// Tries to break each obligation that is not proven, with the effort of `options`, and gives what that found.
    ///
    /// `None` if there is nothing to try. An amendment of format 1 is tried in full, from its checked opening.
    pub fn try_to_break(
        &self,
        opening: Option<&CheckedOpening>,
        options: &Options,
    ) -> Result<Option<Report>> {
        let reopened = opening.and_then(|opening| opening.opened.as_ref()).filter(|_| self.format() == 1);
        let is_open = |each: &Obligation| each.verdict > Verdict::Enforced && !each.is_reachability();
        if reopened.is_none() && !self.report().obligations().iter().any(is_open) {
            return Ok(None);
        }
        let options = Options { only: None, engine: None, ..options.clone() };
        attempt(reopened.unwrap_or(self.contract()), &options).map(Some)
    }
}

impl Report {
    /// Like [`Manifest::meets`], for someone who has yet to sign: a depth or a list cap below their own needs their
    /// allowance, and `own`, from [`Manifest::try_to_break`], must have found nothing false.
    pub fn is_fit_to_sign(&self, own: Option<&Report>, options: &Options) -> Result<()> {
        let found = Vec::from_iter(
            own.iter().flat_map(|own| own.blockers(options)).filter(|each| each.verdict == Verdict::Violated),
        );
        refuse_blockers(&found)
            .map_err(|error| ErrorKind::Blocked.because(format!("by your own search, {error}")))?;
        self.meets(&Options { list_cap: Some(options.list_cap()), ..options.clone() })?;
        let depths = self.obligations().iter().filter(|each| !options.allow.contains(&each.id));
        match depths.filter_map(|each| Some((each.depth?, &each.id))).min() {
            Some((depth, id)) if depth < options.depth => Err(ErrorKind::Blocked.because(format!(
                "{id} is checked for runs of {} only, and your own depth is {}; to accept that, pass --allow {id}",
                counted(depth, "event"),
                options.depth
            ))),
            _ => Ok(()),
        }
    }
}

#[cfg(feature = "prove")]
fn attempt(contract: &Contract, options: &Options) -> Result<Report> {
    crate::prove(contract, options)
}

#[cfg(not(feature = "prove"))]
fn attempt(contract: &Contract, options: &Options) -> Result<Report> {
    let (checked, opening) = (contract.checked(), contract.opening.as_deref());
    let owed = proof_manifest_dsl::obligation::obligations(checked);
    let limits =
        proof_manifest_checker::Limits { depth: options.depth, work: options.budget, ..Default::default() };
    let judged =
        proof_manifest_seal::judged::Judged::of(checked, opening, owed, options.budget, |judge, _| {
            let goals = judge.goals().to_vec();
            judge.search(&goals, &limits).map(drop)
        })?;
    Ok(Report::of_judged(contract, options, judged))
}
