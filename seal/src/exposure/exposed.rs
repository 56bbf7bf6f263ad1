//! Bounds and runs, once they have been checked.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;
use proof_manifest_kernel::{Certificate, Int};
use proof_manifest_model::Translation;

use super::bounds::ExposurePremises;
use super::extremes::Extreme;
use super::runs;
use crate::error::{BadEvidence, OwnFault, Result};
use crate::finding::Run;
use crate::judge::{Ruling, check};
use crate::judged::{Judged, enforced_ids};

/// What is offered, and not trusted.
pub struct Offer {
    /// For each end, the height that is claimed as its bound.
    pub bounds: Vec<Option<Int>>,
    pub certificate: Option<Certificate>,
    pub runs: Vec<Run>,
}

/// What is known of one end.
#[derive(Clone, Debug)]
pub struct Extent {
    pub end: Extreme,
    /// No run gets higher.
    pub bound: Option<Int>,
    /// The ids of the `enforced` promises whose refusals the bound leans on.
    pub assumptions: Vec<String>,
    /// The height at which `run` ends.
    pub reached: Int,
    pub run: Run,
}

/// Checked exposure, with its evidence. Only [`Exposed::judge`] makes one.
#[derive(Debug)]
#[non_exhaustive]
pub struct Exposed {
    /// Each least comes before its most.
    pub extents: Vec<Extent>,
    /// The certificate that passed, and its model, whose target `i` is the bound of extent `i`.
    pub certified: Option<(Translation, Certificate)>,
    pub runs: Vec<Run>,
    /// The promises that the runs break.
    pub broken: BTreeMap<Goal, Run>,
}

impl Exposed {
    /// `ends` are those of [`Extreme::all_of`], and `judged` is about the same contract and start.
    pub fn judge(
        contract: &Contract,
        start: &State,
        judged: &Judged,
        ends: Vec<Extreme>,
        offer: Offer,
        budget: u64,
    ) -> Result<Self> {
        let Offer { bounds, certificate, runs } = offer;
        let runs::Reached { farthest, broken } = runs::replay(contract, start, &ends, &runs, budget)?;
        let rulings = judged.rulings();
        if let Some(goal) =
            broken.keys().find(|goal| rulings.of(**goal).is_some_and(Ruling::rules_out_every_run))
        {
            return Err(OwnFault::Contradiction(*goal).into());
        }
        let certified = certificate.map(|certificate| match ExposurePremises::of(contract, rulings, &ends) {
            Some(premises) => Ok((premises.with_targets(&bounds), certificate)),
            None => Err(BadEvidence::BoundsAlone),
        });
        let certified = certified.transpose()?;
        let checked = certified
            .as_ref()
            .map(|(translation, certificate)| check(translation, certificate, budget))
            .transpose()?;

        let (enforced, mut extents) = (enforced_ids(contract), Vec::new());
        for (target, ((end, bound), (reached, run))) in ends.into_iter().zip(bounds).zip(farthest).enumerate()
        {
            let name = || end.name(contract);
            let reached = reached.ok_or_else(|| OwnFault::FinerThanStep { extreme: name() })?;
            let mut assumptions = BTreeSet::new();
            if let Some(bound) = &bound {
                let support =
                    checked.as_ref().and_then(|checked| checked.support(target)).zip(certified.as_ref());
                let (support, (translation, _)) =
                    support.ok_or_else(|| BadEvidence::UnprovenBound { extreme: name() })?;
                if reached > *bound {
                    return Err(OwnFault::PastBound { extreme: name() }.into());
                }
                let refused = support.refusals.iter().map(|number| translation.enforced[*number]);
                assumptions.extend(
                    refused.map(|goal| enforced.get(&goal).cloned().unwrap_or_else(|| format!("{goal:?}"))),
                );
            }
            extents.push(Extent { end, bound, assumptions: assumptions.into_iter().collect(), reached, run });
        }
        Ok(Self { extents, certified, runs, broken })
    }
}

impl Extent {
    /// The bound, the reached balance and the gap between them, as decimal text.
    pub fn figures(&self, contract: &Contract) -> (Option<String>, String, Option<String>) {
        let Self { end, bound, reached, .. } = self;
        let gap = bound.as_ref().map(|bound| end.amount(contract, bound - reached));
        (bound.as_ref().map(|bound| end.balance(contract, bound)), end.balance(contract, reached), gap)
    }
}
