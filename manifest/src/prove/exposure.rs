//! Gathers evidence of exposure, starting from a report's proofs, and puts it before the judge.

use std::sync::Arc;

use proof_manifest_dsl::show;
use proof_manifest_invariants::Hint;
use proof_manifest_invariants::exposure::{self as finder, Aim, Known};
use proof_manifest_seal::error::ErrorKind as Refused;
use proof_manifest_seal::exposure::{Exposed, ExposurePremises, Extreme, Offer};
use proof_manifest_seal::finding::{Finding, Run};
use proof_manifest_seal::judge::Ruling;
use proof_manifest_seal::judged::Judged;

use super::prove;
use crate::contract::Contract;
use crate::error::{ErrorKind, Result};
use crate::exposure::Exposure;
use crate::limits::EXPOSED_ENTRIES;
use crate::options::Options;
use crate::report::{Grounds, Report};
use crate::verdict::{Method, Verdict};

/// Exposure gets this part of the budget.
const BUDGET_SHARE: u64 = 5;
/// A climb never ends by itself, so without a budget it gets so many times the default.
const UNLIMITED_BUDGETS: u64 = 20;

/// The exposure of every account and pool, from the contract's opening if it has one.
pub fn exposure(contract: &Contract, options: &Options) -> Result<Vec<Exposure>> {
    Report::unchecked(contract).find_exposure(options)
}

impl Report {
    /// The sealed exposure if this is a manifest's report that has one, and else what its proofs lead to.
    pub fn find_exposure(&self, options: &Options) -> Result<Vec<Exposure>> {
        if let Some(known) = self.exposure() {
            return Ok(known);
        }
        let contract = self.contract();
        let ends = Extreme::all_of(contract.checked(), &contract.start()).ok_or_else(|| {
            let most = show::count(EXPOSED_ENTRIES);
            ErrorKind::Limit
                .because(format!("its accounts and pools are past the limit of {most} for exposure"))
        })?;
        let exposed = match &self.grounds {
            Grounds::Judged(judged) => expose(contract, judged, ends, options)?,
            Grounds::None | Grounds::Format1(_) => {
                let report = prove(contract, &Options { only: None, engine: None, ..options.clone() })?;
                expose(contract, report.sealable()?, ends, options)?
            }
        };
        Ok(Exposure::all_of(contract, &exposed))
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
        let exposed = expose(contract, judged, ends, &self.options)?;
        if exposed.broken.is_empty() {
            return Ok(Self { exposed: Some(Arc::new(exposed)), ..self });
        }
        let mut findings = judged.findings().clone();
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
        Ok(Self::of(contract, &self.options, &findings, Grounds::None))
    }
}

fn expose(contract: &Contract, judged: &Judged, ends: Vec<Extreme>, options: &Options) -> Result<Exposed> {
    let (checked, start, rulings) = (contract.checked(), contract.start(), judged.rulings());
    let premises = ExposurePremises::of(checked, rulings, &ends);
    let known = premises.as_ref().zip(rulings.certified()).map(|(premises, (_, certificate))| {
        let others = certificate.lemmas.iter().enumerate().filter(|(at, _)| !premises.given_lemmas.contains(at));
        let leans = |goal: &_| matches!(rulings.of(*goal), Some(Ruling::Certified { refusals, .. }) if !refusals.is_empty());
        Known {
            translation: &premises.translation,
            heights: &premises.heights,
            hints: others.map(|(_, lemma)| Hint { within: lemma.within, clause: lemma.clause.clone() }).collect(),
            enforced: premises.translation.goals.iter().copied().filter(leans).collect(),
        }
    });
    let aims = Vec::from_iter(ends.iter().map(|end| Aim {
        place: end.place,
        key: end.key.clone(),
        is_most: end.is_most,
    }));
    let witnesses = Vec::from_iter(judged.findings().each.iter().filter_map(|each| each.run.as_deref()));
    let default = Options::default().budget;
    let work =
        if options.budget == Options::UNLIMITED { UNLIMITED_BUDGETS * default } else { options.budget };
    let found = finder::find(checked, &start, &aims, known, &witnesses, work / BUDGET_SHARE);

    let runs: Vec<Run> = found.runs.into_iter().map(Run::from).collect();
    let judge = |bounds, certificate| {
        let offer = Offer { bounds, certificate, runs: runs.clone() };
        Exposed::judge(checked, &start, judged, ends.clone(), offer, options.budget.max(default))
    };
    // Bounds that the kernel refuses are a fault of the prover, and are just not known.
    match judge(found.bounds, found.certificate) {
        Err(error) if error.kind != Refused::Internal => {
            debug_assert_eq!(error.kind, Refused::Limit, "{}", error.message);
            Ok(judge(vec![None; ends.len()], None)?)
        }
        judged => Ok(judged?),
    }
}
