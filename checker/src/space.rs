//! What both systems agree on: the root, time, and what a state holds.

use proof_manifest_dsl::contract::{Contract, Due, ExprKind, KindId, PlaceKind};
use proof_manifest_dsl::interpret::State;

use crate::clock::Clock;
use crate::limits::Limits;

pub struct Space<'c> {
    pub contract: &'c Contract,
    pub root: State,
    pub clock: Clock<'c>,
    pub enforcement: bool,
    /// For each place, whether its value is a part of the state.
    pub keeps_value: Vec<bool>,
}

impl<'c> Space<'c> {
    pub fn new(contract: &'c Contract, root: State, limits: &Limits) -> Self {
        let has_bounds = |kind: &PlaceKind| matches!(kind, PlaceKind::Pool { .. } | PlaceKind::Bucket { .. });
        let mut keeps_value: Vec<bool> =
            contract.places.iter().map(|place| !limits.reduction || has_bounds(&place.kind)).collect();
        let mut reads_date = false;
        for owner in contract.owners() {
            contract.visit_expressions(owner, &mut |expression| match &expression.kind {
                ExprKind::Read(entry) => keeps_value[entry.place.0] = true,
                ExprKind::Now => reads_date = true,
                _ => {}
            });
        }
        for timer in &contract.timers {
            if let Some(variable) = timer.due.variable() {
                (keeps_value[variable.0], reads_date) = (true, true);
            }
        }
        let clock = Clock::new(contract, reads_date, limits.reduction);
        Self { contract, root, clock, enforcement: limits.enforcement, keeps_value }
    }

    /// Whether a search can see every run. Ids that fall due on one day take their turns in the order of their text,
    /// which a state here does not hold.
    pub fn is_complete(&self) -> bool {
        self.clock.covers_every_date()
            && !self.contract.timers.iter().any(|timer| matches!(timer.due, Due::ForEachId(_)))
    }

    /// How many ids of each kind the root has touched.
    pub fn ids_at_root(&self) -> Vec<u64> {
        (0..self.contract.id_kinds.len())
            .map(|kind| self.root.touched_ids(KindId(kind)).len() as u64)
            .collect()
    }
}
