//! From a contract to its verdicts and its exposure.

use std::sync::Arc;

use proof_manifest_dsl::obligation::{Property, obligations_under};
use proof_manifest_seal::exposure::{Exposure, Extreme};
use proof_manifest_seal::finding::{Finding, Findings};
use proof_manifest_seal::verdict::{Method, Verdict};

use crate::contract::Contract;
use crate::error::{Cause, Result};
use crate::finders::{self, Case};
use crate::options::{Options, Scope, Terms};
use crate::report::{Grounds, Report};

/// Whether this build has the feature `prove`. If not, whatever needs the prover fails with [`Cause::NoProver`].
pub const HAS_PROVER: bool = cfg!(feature = "prove");

/// Finds a verdict for each obligation. A false promise is a verdict and no error: see [`Report::blockers`].
pub fn prove(contract: &Contract, options: &Options) -> Result<Report> {
    as_far_as_it_gets(contract, options.terms(), options.scope())
}

/// For a caller whose check would be the weaker for an early stop.
pub(crate) fn within(contract: &Contract, terms: Terms, scope: Scope) -> Result<Report> {
    let report = as_far_as_it_gets(contract, terms, scope)?;
    if report.terms.watch.is_stopped() { Err(Cause::Stopped.into()) } else { Ok(report) }
}

fn as_far_as_it_gets(contract: &Contract, terms: Terms, scope: Scope) -> Result<Report> {
    let prefix = scope.only.unwrap_or("");
    let owed = obligations_under(contract.checked(), prefix);
    if owed.is_empty() && !Property::ALL.iter().any(|property| scope.has_all_of(*property)) {
        return Err(Cause::NoObligation { prefix: prefix.into() }.into());
    }
    let case = Case {
        contract: contract.checked(),
        opening: contract.opening(),
        owed,
        effort: terms.effort,
        watch: terms.watch.clone(),
    };
    let (judged, mut attempts) = finders::verdicts(case, scope.engine)?;
    let mut report = Report::of_judged(contract, terms, scope, judged);
    if report.terms.watch.is_stopped() {
        report.grounds = Grounds::NotKept;
    }
    for each in report.obligations.iter_mut().filter(|each| each.verdict == Verdict::Unknown) {
        if let Some((tried, lead)) = each.goal.and_then(|goal| attempts.remove(&goal)) {
            (each.cause, each.lead) = (Some(tried), lead);
        }
    }
    Ok(report)
}

/// The exposure of every account and pool, from the contract's opening if it has one.
pub fn exposure(contract: &Contract, options: &Options) -> Result<Vec<Exposure>> {
    find_exposure(contract, &Grounds::Unchecked, options.terms())
}

pub(crate) fn find_exposure(contract: &Contract, grounds: &Grounds, terms: Terms) -> Result<Vec<Exposure>> {
    let ends = Extreme::all_of(contract.checked(), &contract.start()).ok_or(Cause::ExposedEntries)?;
    let effort = terms.effort;
    let exposed = match grounds {
        Grounds::Judged(judged) => finders::expose(contract, judged, ends, effort)?,
        _ => finders::expose(contract, within(contract, terms, Scope::default())?.sealable()?, ends, effort)?,
    };
    Ok(exposed.places(contract.checked(), contract.opening()))
}

impl Report {
    /// The sealed exposure if this is a manifest's report that has one, and else what its proofs lead to.
    pub fn find_exposure(&self, options: &Options) -> Result<Vec<Exposure>> {
        self.exposure().map_or_else(|| find_exposure(&self.contract, &self.grounds, options.terms()), Ok)
    }

    /// The same report with the exposure that a manifest seals, unless it has too many accounts and pools.
    ///
    /// A promise that one of the runs breaks becomes VIOLATED.
    pub fn with_exposure(self) -> Result<Self> {
        let (contract, judged) = (self.contract(), self.sealable()?);
        let Some(ends) =
            Extreme::all_of(contract.checked(), &contract.start()).filter(|_| self.exposed.is_none())
        else {
            return Ok(self);
        };
        let exposed = finders::expose(contract, judged, ends, self.terms.effort)?;
        if exposed.broken.is_empty() {
            return Ok(Self { exposed: Some(Arc::new(exposed)), ..self });
        }
        let mut findings = Findings::clone(judged.findings());
        for each in findings.each.iter_mut().filter(|each| each.run.is_none()) {
            if let Some(run) = each.owed.goal.and_then(|goal| exposed.broken.get(&goal)).cloned() {
                let unjudged = Finding::unjudged(each.owed.clone());
                *each = Finding {
                    verdict: Verdict::Violated,
                    method: Method::Replay,
                    run: Some(run),
                    ..unjudged
                };
            }
        }
        Ok(Self::of(contract, self.terms.clone(), Arc::new(findings), Grounds::NotKept))
    }
}
