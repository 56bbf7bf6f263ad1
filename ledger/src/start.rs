//! Where a log begins.

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::rows::{Ids, replace_ids};
use proof_manifest_dsl::trace::LogEntry;

use crate::error::RunError;

/// A contract's first state or opening.
pub struct Outset<'c> {
    pub contract: &'c Contract,
    /// With an id in place of each row whose id is known.
    pub state: State,
    has_rows: bool,
    ids: Option<&'c Ids>,
}

/// One version's part of a log.
pub struct Stage<'c> {
    /// Among the versions that the log runs under.
    pub position: usize,
    pub outset: &'c Outset<'c>,
    /// Whether the steps that are due up to the outset's date have run.
    pub is_dated: bool,
    /// The day on which the next version opens.
    pub ends_on: Option<Day>,
    pub is_last: bool,
}

impl<'c> Outset<'c> {
    /// `ids` are those behind the rows of `state`, which only a party knows.
    pub fn new(contract: &'c Contract, state: State, has_rows: bool, ids: Option<&'c Ids>) -> Self {
        let state = match ids.filter(|_| has_rows) {
            Some(ids) => state.with_ids(|kind, row| Some(ids.behind(kind, row))),
            None => state,
        };
        Self { contract, state, has_rows, ids }
    }

    /// Makes the line name what the state does, so that an old id is never taken for a new one.
    pub(crate) fn resolve_ids(&self, entry: &mut LogEntry) -> Result<(), RunError> {
        let mut is_unknown = false;
        if self.has_rows {
            replace_ids(self.contract, &mut entry.line, &mut |kind, id| {
                is_unknown |= self.ids.is_none() && id.as_row().is_none();
                self.ids.map_or_else(|| id.clone(), |ids| ids.behind(kind, id))
            });
        }
        if is_unknown { Err(RunError::NeedsIds { line: entry.number }) } else { Ok(()) }
    }
}
