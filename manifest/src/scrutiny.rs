//! What a party checks with its own effort before it signs, whatever the drafter chose.

use proof_manifest_dsl::obligation::obligations;
use proof_manifest_seal::verdict::Verdict;

use crate::error::{Blocked, Result};
use crate::finders::Case;
use crate::manifest::Manifest;
use crate::openings::CheckedOpening;
use crate::options::{Options, Scope};
use crate::prove::{self, HAS_PROVER};
use crate::report::{Obligation, Report};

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
        let contract = reopened.unwrap_or(self.contract());
        if HAS_PROVER {
            return prove::within(contract, options.terms(), Scope::default()).map(Some);
        }
        let (checked, opening) = (contract.checked(), contract.opening());
        let judged = Case {
            contract: checked,
            opening,
            owed: obligations(checked),
            effort: options.effort(),
            watch: Default::default(),
        }
        .searched()?;
        Ok(Some(Report::of_judged(contract, options.terms(), Scope::default(), judged)))
    }
}

impl Report {
    /// Like [`Manifest::meets`], for someone who has yet to sign: a depth or a list cap below their own needs their
    /// allowance, and `own`, from [`Manifest::try_to_break`], must have found nothing false.
    pub fn is_fit_to_sign(&self, own: Option<&Report>, options: &Options) -> Result<()> {
        let policy = options.policy();
        if let Some(own) = own {
            own.refuse(
                |each| each.verdict == Verdict::Violated && policy.blocks(each),
                Blocked::ByOwnSearch,
            )?;
        }
        if let Some(name) = self.contract().unknown_standard_clauses().next() {
            return Err(Blocked::UnknownStandardClause(name.into()).into());
        }
        self.meets(&policy, Some(options.list_cap()))?;
        let depths = self.obligations().iter().filter(|each| !policy.allow.contains(&each.id));
        match depths.filter_map(|each| Some((each.depth?, &each.id))).min() {
            Some((sealed, id)) if sealed < options.depth => {
                Err(Blocked::Depth { id: id.clone(), sealed, own: options.depth }.into())
            }
            _ => Ok(()),
        }
    }
}
