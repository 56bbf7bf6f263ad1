//! Two versions side by side: by their texts alone, or judged again from where the new one starts.

use std::collections::BTreeSet;
use std::sync::Arc;

use proof_manifest_diff::{Baseline, Diff, Draft, Version};
use proof_manifest_dsl::moment::Moment;
use proof_manifest_ledger::{handover, unchanged};
use proof_manifest_seal::opening::Opening;
use proof_manifest_seal::verdict::Verdict;

use crate::contract::Contract;
use crate::error::{ErrorKind, Result};
use crate::options::{Options, Scope, Terms};
use crate::prove;
use crate::report::Report;

/// What was found, or why it could not be.
type Found<T> = Result<T, String>;

/// Compares two versions, with no search, and so without their exposure: for that, see [`compare`].
///
/// Verdicts are compared only if neither report is [`Report::unchecked`].
pub fn diff(old: &Report, new: &Report) -> Diff {
    let mut draft = Draft::of(old.version(), new.version());
    draft.compare_verdicts(Baseline::Unknown);
    draft.finish()
}

/// Like [`diff`], and also compares what each account can pay and receive.
///
/// The old version is judged again from the new one's opening, with the caller's own depth and budget. The result
/// has each regression of `diff`. An account whose exposure cannot be compared, as in a build with no prover, has a
/// regression that says so.
pub fn compare(old: &Report, new: &Report, options: &Options) -> Result<Diff> {
    under(old, new, &options.terms())
}

pub(crate) fn under(old: &Report, new: &Report, terms: &Terms) -> Result<Diff> {
    let mut draft = Draft::of(old.version(), new.version());
    if !draft.needs_a_baseline() {
        draft.compare_verdicts(Baseline::Sealed);
        return Ok(draft.finish());
    }
    let again = match old.at_the_start_of(&new.contract) {
        Some(contract) if contract.start() == old.contract.start() => Ok(old.clone()),
        Some(contract) => within_limits(prove::within(&contract, terms.clone(), Scope::default()))?,
        None => Err("the opening does not hold all of the old version's state".into()),
    };
    draft.compare_verdicts(again.as_ref().map_or(Baseline::Sealed, |again| Baseline::Again(again.version())));
    if draft.affects_money() {
        let exposure_of = |report: &Report| {
            let find = || prove::find_exposure(&report.contract, &report.grounds, terms.clone());
            within_limits(report.exposure().map_or_else(find, Ok))
        };
        draft.compare_exposure(
            match again.map_or_else(|cause| Ok(Err(cause)), |again| exposure_of(&again))? {
                Ok(before) => exposure_of(new)?.map(|after| [before, after]),
                Err(cause) => Err(cause),
            },
        );
    }
    Ok(draft.finish())
}

fn within_limits<T>(result: Result<T>) -> Result<Found<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Limit => Ok(Err(error.to_string())),
        result => result.map(Ok),
    }
}

impl Report {
    pub(crate) fn version(&self) -> Version<'_> {
        Version {
            contract: &self.contract.checked,
            list_cap: self.contract.list_cap,
            has_opening: self.contract.has_opening(),
            findings: self.is_checked().then_some(&self.findings.each),
            is_whole: self.is_whole(),
            policy: &self.terms.policy,
        }
    }

    /// Its contract as it stands where the `next` version starts. `None` if the opening lacks some of its state.
    fn at_the_start_of(&self, next: &Contract) -> Option<Contract> {
        let (own, old) = (self.contract.unopened(), self.contract.checked());
        let Some(carried) = next.opening().map(|opening| &opening.carried) else { return Some(own) };
        let moment = match next.closing.as_ref().filter(|closing| closing.source == old.source) {
            Some(closing) => closing.moment.clone(),
            None if !next.has_opening_step() && *carried == Moment::first(next.checked()) => {
                return Some(own);
            }
            None => handover::carry_back(next.checked(), carried, old)?,
        };
        let opening = Opening { may_lapse: self.may_lapse_in(&own), ..Opening::at(old, moment) };
        Some(Contract { opening: Some(Arc::new(opening)), ..own })
    }

    /// What was possible under this version, and stands unchanged in the next.
    pub(crate) fn may_lapse_in(&self, next: &Contract) -> BTreeSet<String> {
        let mut ids = unchanged::reachability(self.contract.checked(), next.checked());
        for never_shown in
            self.obligations().iter().filter(|each| self.is_checked() && each.verdict > Verdict::Declared)
        {
            ids.remove(&never_shown.id);
        }
        ids
    }
}
