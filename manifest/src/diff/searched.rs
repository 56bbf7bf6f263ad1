//! The comparison that may search: both versions are judged from where the new one starts.

use super::verdicts::{self, Baseline};
use super::{Diff, Draft, exposure};
use crate::contract::Contract;
use crate::error::Result;
use crate::exposure::Exposure;
use crate::options::Options;
use crate::report::Report;

/// What was found, or why it could not be.
type Found<T> = std::result::Result<T, String>;

/// Like [`diff`](crate::diff), and also compares what each account can pay and receive.
///
/// The old version is judged again from the new one's opening, with the caller's own depth and budget. The result
/// has each regression of `diff`. An account whose exposure cannot be compared, as in a build with no prover, has a
/// regression that says so.
pub fn compare(old: &Report, new: &Report, options: &Options) -> Result<Diff> {
    let options = Options { only: None, engine: None, ..options.clone() };
    let mut draft = Draft::of(old, new);
    let moves_money = !draft.influence.affected.is_empty();
    if !moves_money && verdicts::short_of_the_best(new).next().is_none() {
        verdicts::compare(old, Baseline::Sealed, new, &mut draft.changes);
        return Ok(draft.finish());
    }
    let again = match old.at_the_start_of(&new.contract) {
        Ok(contract) if contract.start() == old.contract.start() => Ok(old.clone()),
        Ok(contract) => judged(&contract, &options)?,
        Err(cause) => Err(cause),
    };
    verdicts::compare(old, again.as_ref().map_or(Baseline::Sealed, Baseline::Again), new, &mut draft.changes);
    if moves_money {
        let exposures = match again {
            Ok(again) => match exposure_of(&again, &options)? {
                Ok(before) => exposure_of(new, &options)?.map(|after| [before, after]),
                Err(cause) => Err(cause),
            },
            Err(cause) => Err(cause),
        };
        let versions = [old, new].map(|report| report.contract.checked());
        exposure::compare(
            versions,
            &draft.influence,
            exposures.as_ref().map_err(|cause| &**cause),
            &mut draft.changes,
        );
        draft.exposures = exposures.ok();
    }
    Ok(draft.finish())
}

#[cfg(feature = "prove")]
fn judged(contract: &Contract, options: &Options) -> Result<Found<Report>> {
    within_limits(crate::prove::prove(contract, options))
}

#[cfg(feature = "prove")]
fn exposure_of(report: &Report, options: &Options) -> Result<Found<Vec<Exposure>>> {
    within_limits(report.find_exposure(options))
}

#[cfg(feature = "prove")]
fn within_limits<T>(result: Result<T>) -> Result<Found<T>> {
    match result {
        Err(error) if error.kind() == crate::error::ErrorKind::Limit => Ok(Err(error.to_string())),
        result => result.map(Ok),
    }
}

#[cfg(not(feature = "prove"))]
const NO_PROVER: &str = "this build has no prover";

#[cfg(not(feature = "prove"))]
fn judged(_: &Contract, _: &Options) -> Result<Found<Report>> {
    Ok(Err(NO_PROVER.into()))
}

#[cfg(not(feature = "prove"))]
fn exposure_of(report: &Report, _: &Options) -> Result<Found<Vec<Exposure>>> {
    Ok(report.exposure().ok_or_else(|| NO_PROVER.into()))
}
