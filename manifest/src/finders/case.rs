//! What the finders are asked, and what they say of a goal that stays open.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use proof_manifest_checker::Limits;
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::obligation::ObligationSpec;
use proof_manifest_seal::judge::Judge;
use proof_manifest_seal::judged::Judged;
use proof_manifest_seal::opening::Opening;

use crate::error::Result;
use crate::options::{Effort, Watch};
use crate::report::Lead;

/// For goals without a ruling, what was tried and how far that got.
pub type Attempts = BTreeMap<Goal, (String, Lead)>;

/// What a search may store under the default budget, so that the whole process stays within 1 GB.
const USUAL_MEMORY: u64 = 512 << 20;

pub fn limits(effort: Effort, stop: &Arc<AtomicBool>) -> Limits {
    let most = Limits::default();
    let memory = if effort.budget > Effort::DEFAULT.budget { most.memory } else { USUAL_MEMORY };
    Limits { depth: effort.depth, work: effort.budget, memory, stop: stop.clone(), ..most }
}

pub struct Case<'c> {
    pub contract: &'c Contract,
    pub opening: Option<&'c Opening>,
    pub owed: Vec<ObligationSpec>,
    pub effort: Effort,
    pub watch: Watch,
}

impl Case<'_> {
    pub(super) fn judged(self, offer: impl FnOnce(&mut Judge) -> Result<()>) -> Result<Judged> {
        Judged::of(self.contract, self.opening, self.owed, self.effort.for_checking(), |judge, _| {
            offer(judge)
        })
    }

    /// What the search of states finds alone. Every build has it.
    pub fn searched(self) -> Result<Judged> {
        let limits = limits(self.effort, &self.watch.stop);
        self.judged(|judge| {
            let goals = judge.goals().to_vec();
            Ok(judge.search(&goals, &limits).map(drop)?)
        })
    }
}
