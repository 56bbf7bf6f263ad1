//! What the finders are asked, and what they say of a goal that stays open.

use std::collections::BTreeMap;

use proof_manifest_checker::Limits;
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::obligation::ObligationSpec;
use proof_manifest_seal::judge::Judge;
use proof_manifest_seal::judged::Judged;
use proof_manifest_seal::opening::Opening;

use crate::error::Result;
use crate::options::Effort;
use crate::report::Lead;

/// For goals without a ruling, what was tried and how far that got.
pub type Attempts = BTreeMap<Goal, (String, Lead)>;

pub struct Case<'c> {
    pub contract: &'c Contract,
    pub opening: Option<&'c Opening>,
    pub owed: Vec<ObligationSpec>,
    pub effort: Effort,
}

impl Case<'_> {
    pub(super) fn judged(self, offer: impl FnOnce(&mut Judge) -> Result<()>) -> Result<Judged> {
        Judged::of(self.contract, self.opening, self.owed, self.effort.for_checking(), |judge, _| {
            offer(judge)
        })
    }

    /// What the search of states finds alone. Every build has it.
    pub fn searched(self) -> Result<Judged> {
        let limits = Limits { depth: self.effort.depth, work: self.effort.budget, ..Limits::default() };
        self.judged(|judge| {
            let goals = judge.goals().to_vec();
            Ok(judge.search(&goals, &limits).map(drop)?)
        })
    }
}
