//! Gathers evidence of exposure, starting from a report's proofs, and puts it before the judge.

use proof_manifest_invariants::Hint;
use proof_manifest_invariants::exposure::{self as finder, Aim, Known};
use proof_manifest_seal::error::Cause;
use proof_manifest_seal::exposure::{Exposed, ExposurePremises, Extreme, Offer};
use proof_manifest_seal::finding::Run;
use proof_manifest_seal::judge::Ruling;
use proof_manifest_seal::judged::Judged;

use crate::contract::Contract;
use crate::error::Result;
use crate::options::{Effort, Options};

/// Exposure gets this part of the budget.
const BUDGET_SHARE: u64 = 5;
/// A climb never ends by itself, so without a budget it gets so many times the default.
const UNLIMITED_BUDGETS: u64 = 20;

pub fn expose(contract: &Contract, judged: &Judged, ends: Vec<Extreme>, effort: Effort) -> Result<Exposed> {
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

    let work = if effort.budget == Options::UNLIMITED {
        UNLIMITED_BUDGETS * Effort::DEFAULT.budget
    } else {
        effort.budget
    };
    let found = finder::find(checked, &start, &aims, known, &witnesses, work / BUDGET_SHARE);

    let runs: Vec<Run> = found.runs.into_iter().map(Run::from).collect();
    let judge = |bounds, certificate| {
        let offer = Offer { bounds, certificate, runs: runs.clone() };
        Exposed::judge(checked, &start, judged, ends.clone(), offer, effort.for_checking())
    };
    // Bounds that the kernel refuses are a fault of the prover, and are just not known.
    match judge(found.bounds, found.certificate) {
        Err(error) if !matches!(*error.cause, Cause::Internal(_)) => {
            debug_assert!(matches!(*error.cause, Cause::Limit(_)), "{error}");
            Ok(judge(vec![None; ends.len()], None)?)
        }
        judged => Ok(judged?),
    }
}
