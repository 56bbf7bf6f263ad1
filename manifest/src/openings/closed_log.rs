//! A log that has been run to its end, with the hashes that an opening may state of it.

use proof_manifest_ledger::closing::{Closer, Closing};
use proof_manifest_readers::LogFormat;
use proof_manifest_seal::hash::{file_sha256, sha256};
use proof_manifest_seal::line::write_line;

use crate::contract::Contract;
use crate::error::{NoAmendment, Result};
use crate::history;

pub struct ClosedLog {
    pub closing: Closing,
    /// The one that an opening states. Where a hash of the bytes would let someone test a guess at personal data,
    /// it is that of the lines in their one spelling, with a row for each id.
    pub sha256: String,
    sha256_of_bytes: String,
}

impl ClosedLog {
    /// It ends at a line that is recorded under the manifest `until`.
    pub fn of(contract: &Contract, log: &[u8], format: &LogFormat, until: Option<&str>) -> Result<Self> {
        let (mut closing, mut spelled) = (None, String::new());
        let ending = history::run(contract, log.into(), format, until, |stage, lines| {
            let mut closer = Closer::new(stage.outset);
            spelled.clear();
            for line in lines {
                spelled.extend([&write_line(stage.outset.contract, &closer.take(line?.entry)?), "\n"]);
            }
            closing = Some(closer.finish(stage.is_dated)?);
            Ok(())
        })?;
        let (closing, sha256_of_bytes) = (closing.ok_or(NoAmendment::NoLog)?, file_sha256(log));
        let is_private = closing.names_an_id || !ending.is_plain;
        Ok(Self {
            closing,
            sha256: if is_private { sha256(spelled) } else { sha256_of_bytes.clone() },
            sha256_of_bytes,
        })
    }

    /// The same, unless a line is refused that neither the log nor the format names.
    pub fn with_named_refusals(
        contract: &Contract,
        log: &[u8],
        format: &LogFormat,
        until: Option<&str>,
    ) -> Result<Self> {
        let closed = Self::of(contract, log, format, until)?;
        closed.closing.require_named_refusals(&format.refused_lines)?;
        Ok(closed)
    }

    pub fn has_sha256(&self, stated: &str) -> bool {
        stated == self.sha256_of_bytes || stated == self.sha256
    }
}
