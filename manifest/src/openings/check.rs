//! A sealed opening, against the reader's own log.

use proof_manifest_dsl::contract::KindId;
use proof_manifest_dsl::moment::Moment;
use proof_manifest_dsl::rows;
use proof_manifest_ledger::facts::first_difference;
use proof_manifest_readers::LogFormat;
use proof_manifest_seal::hash::file_sha256;

use super::closed_log::ClosedLog;
use crate::contract::Contract;
use crate::error::{Cause, Error, FalseOpening, Result};
use crate::format1;
use crate::manifest::Manifest;
use crate::replay::log_faults;

/// What a log shows of an amendment's opening, which it gives in full.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckedOpening {
    /// The amendment, which now knows the id behind each row if the log and the previous version do.
    pub manifest: Manifest,
    /// Whether the log has the SHA-256 that the opening states.
    pub is_same_log: bool,
    /// The log's lines that took no effect.
    pub refused_lines: Vec<u64>,
    /// What the opening step's `drop` lines give up.
    pub given_up: Vec<String>,
    /// For format 1, what today's rules would not take of the log, each with its line.
    pub doubts: Vec<String>,
    /// The amendment's contract, opened by today's rules. It is absent where those of format 1 were applied.
    pub(crate) opened: Option<Contract>,
}

impl CheckedOpening {
    /// Fails unless the log is the one that the drafter used.
    pub fn of_same_log(self) -> Result<Self> {
        if self.is_same_log {
            return Ok(self);
        }
        Err(self.manifest.refusal(FalseOpening::OtherLog))
    }
}

impl Manifest {
    fn refusal(&self, cause: FalseOpening) -> Error {
        Cause::Opening { sequence: self.sequence(), cause }.into()
    }

    /// The SHA-256 of the log that its opening was computed from. Ids count in it only as rows.
    pub fn opening_log_sha256(&self) -> Option<&str> {
        self.contract().opening.as_ref().map(|opening| opening.log.sha256.as_str())
    }

    /// Computes the opening again from the log of the previous version, and checks that log's SHA-256.
    pub fn opens_from(&self, previous: &Self, log: &[u8], format: &LogFormat) -> Result<()> {
        self.check_opening(previous, log, format)?.of_same_log().map(drop)
    }

    /// Like [`Manifest::opens_from`], but any log will do that ends in the opening's state.
    pub fn opens_as_after(&self, previous: &Self, log: &[u8], format: &LogFormat) -> Result<()> {
        self.check_opening(previous, log, format).map(drop)
    }

    /// Computes the opening again, by the rules of the format that it was sealed in.
    pub fn check_opening(&self, previous: &Self, log: &[u8], format: &LogFormat) -> Result<CheckedOpening> {
        // Where the log begins was for the signers to settle.
        let mut format = format.clone();
        format.from_opening = true;
        let format = &format;
        if self.format() > 1 {
            return self.check_against(
                previous,
                &ClosedLog::of(previous.contract(), log, format, Some(self.sha256()))?,
            );
        }
        let Some(stated) = &self.contract().opening else {
            return Err(self.refusal(FalseOpening::Absent));
        };
        let computed = format1::opening_after(previous.contract(), self.contract(), log, format)?;
        self.require_same(&stated.carried, &computed.carried)?;
        let by_todays_rules = ClosedLog::of(previous.contract(), log, format, None);
        let refused_lines = by_todays_rules.map(|closed| closed.closing.refused_lines()).unwrap_or_default();
        let doubts = log_faults(previous.contract(), log, format).iter().map(ToString::to_string).collect();
        let (manifest, is_same_log) = (self.clone(), stated.log.sha256 == file_sha256(log));
        Ok(CheckedOpening {
            manifest,
            is_same_log,
            refused_lines,
            given_up: Vec::new(),
            doubts,
            opened: None,
        })
    }

    /// Like [`Manifest::check_opening`], for someone who has yet to sign: today's rules apply to every format, and
    /// the log or the format must name each line that is refused.
    pub fn check_opening_to_sign(
        &self,
        previous: &Self,
        log: &[u8],
        format: &LogFormat,
    ) -> Result<CheckedOpening> {
        let (contract, start) = (self.contract().checked(), self.contract().start());
        if (0..contract.id_kinds.len())
            .flat_map(|kind| start.touched_ids(KindId(kind)))
            .any(|id| id.as_row().is_none())
        {
            return Err(self.refusal(FalseOpening::ShowsIds));
        }
        self.check_against(
            previous,
            &ClosedLog::with_named_refusals(previous.contract(), log, format, Some(self.sha256()))?,
        )
    }

    fn check_against(&self, previous: &Self, closed: &ClosedLog) -> Result<CheckedOpening> {
        let closing = &closed.closing;
        let (contract, checked) = (self.contract(), self.contract().checked());
        let (opened, given_up) = contract.take_over(previous, closed)?;
        let moment = |contract: &Contract| {
            let moment =
                contract.opening.as_ref().map_or_else(|| Moment::first(checked), |each| each.carried.clone());
            Moment { state: rows::anonymise(checked, &moment.state).0, ..moment }
        };
        let (mut stated, computed) = (moment(contract), moment(&opened));
        // Format 1 dates the opening of an empty log.
        stated.is_dated &= self.format() > 1 || computed.is_dated;
        self.require_same(&stated, &computed)?;
        let log = contract.opening.as_ref().map(|opening| &opening.log);
        let is_same_log = log.is_none_or(|log| closed.has_sha256(&log.sha256));
        if let Some(log) =
            log.filter(|log| is_same_log && self.format() > 1 && log.refused_lines != closing.refused.len())
        {
            return Err(self.refusal(FalseOpening::RefusedLines {
                stated: log.refused_lines,
                found: closing.refused.len(),
            }));
        }
        let ids = opened.ids.clone().filter(|_| contract.has_rows());
        let manifest =
            self.with_contract(Contract { ids, closing: opened.closing.clone(), ..contract.clone() });
        let refused_lines = closing.refused_lines();
        Ok(CheckedOpening {
            manifest,
            is_same_log,
            refused_lines,
            given_up,
            doubts: Vec::new(),
            opened: Some(opened),
        })
    }

    fn require_same(&self, stated: &Moment, computed: &Moment) -> Result<()> {
        if stated == computed {
            return Ok(());
        }
        let [stated, computed] = first_difference(self.contract().checked(), [stated, computed]);
        Err(self.refusal(FalseOpening::OtherState { stated, computed }))
    }
}
