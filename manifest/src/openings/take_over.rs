//! The next version, from where a log leaves the one before.

use std::sync::Arc;

use proof_manifest_dsl::moment::Moment;
use proof_manifest_dsl::rows::{self, Ids};
use proof_manifest_ledger::handover::{self, Carried};
use proof_manifest_readers::LogFormat;
use proof_manifest_seal::opening::{LogRecord, Opening};

use super::closed_log::ClosedLog;
use crate::contract::{Contract, PreviousEnd};
use crate::error::{Cause, NoAmendment, Result};
use crate::manifest::Manifest;

impl Contract {
    /// This contract, but running from the state in which `log` leaves the previous version.
    ///
    /// An empty log says that nothing has happened under that version. The log or the format must name each line
    /// that is refused, and the source's `opening` each loss of state and each changed first value.
    pub fn opened_after(&self, previous: &Manifest, log: &[u8], format: &LogFormat) -> Result<Self> {
        let (opened, _) = self
            .take_over(previous, &ClosedLog::with_named_refusals(previous.contract(), log, format, None)?)?;
        if opened.has_rows() && opened.ids.is_none() {
            return Err(Cause::NeedsIds.into());
        }
        Ok(opened)
    }

    /// Also returns what is given up.
    pub(super) fn take_over(&self, previous: &Manifest, log: &ClosedLog) -> Result<(Self, Vec<String>)> {
        let (old, new, closing) = (previous.contract().checked(), self.checked(), &log.closing);
        let sequence = previous.sequence().saturating_add(1);
        if let Some(step) = new.opening_step.as_ref().filter(|step| step.sequence != sequence) {
            return Err(NoAmendment::OtherStep { sequence, written_for: step.sequence }.into());
        }
        let Carried { moment, given_up } = if new.opening_step.is_none() && closing.is_first_state {
            Carried { moment: Moment::first(new), given_up: Vec::new() }
        } else {
            handover::carry_over(old, &closing.moment, new)
                .map_err(|objections| NoAmendment::Objections { sequence, objections })?
        };
        let (state, ids) = rows::anonymise(new, &moment.state);
        let log = LogRecord { sha256: log.sha256.clone(), refused_lines: closing.refused.len() };
        // What is sealed is what a reader will read back.
        let opening = Opening::new(new, Moment { state, ..moment }, log).map_err(NoAmendment::State)?;
        let mut opening = Opening::read(new, &opening.sealed(new)).map_err(NoAmendment::State)?;
        opening.may_lapse = previous.report().may_lapse_in(self);

        let is_named = |ids: &Ids| ids.0.iter().flatten().all(|id| id.as_row().is_none());
        let closing = Moment { state: rows::anonymise(old, &closing.moment.state).0, ..closing.moment };
        let opened = Self {
            opening: Some(Arc::new(opening)),
            ids: Some(ids).filter(is_named).map(Arc::new),
            closing: Some(Arc::new(PreviousEnd {
                manifest_sha256: previous.sha256().into(),
                source: old.source.clone(),
                moment: closing,
            })),
            ..self.clone()
        };
        Ok((opened, given_up.into_iter().map(|loss| loss.fact).collect()))
    }
}
