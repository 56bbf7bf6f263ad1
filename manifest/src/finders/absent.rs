//! What stands in for the prover in a build without it.

use proof_manifest_dsl::goal::Goal;
use proof_manifest_seal::exposure::{Exposed, Extreme};
use proof_manifest_seal::judged::Judged;

use super::case::{Attempts, Case};
use crate::contract::Contract;
use crate::error::{Cause, Result};
use crate::options::{Effort, Engine};

pub fn verdicts(_: Case, _: Option<Engine>) -> Result<(Judged, Attempts)> {
    Err(Cause::NoProver.into())
}

pub fn plainly(_: Case, _: &dyn Fn(Goal) -> bool) -> Result<Judged> {
    Err(Cause::NoProver.into())
}

pub fn expose(_: &Contract, _: &Judged, _: Vec<Extreme>, _: Effort) -> Result<Exposed> {
    Err(Cause::NoProver.into())
}
