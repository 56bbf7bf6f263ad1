//! A log that has been run to its end, with the hashes that an opening may state of it.

use proof_manifest_ledger::closing::{Closer, Closing};
use proof_manifest_readers::{self as readers, LogFormat};
use proof_manifest_seal::hash::{file_sha256, sha256};
use proof_manifest_seal::line::write_line;

use crate::contract::Contract;
use crate::error::{Error, Result};

pub struct ClosedLog {
    pub closing: Closing,
    /// The one that an opening states. Where a hash of the bytes would let someone test a guess at personal data,
    /// it is that of the lines in their one spelling, with a row for each id.
    pub sha256: String,
    sha256_of_bytes: String,
}

impl ClosedLog {
    pub fn of(contract: &Contract, log: &[u8], format: &LogFormat) -> Result<Self> {
        let (checked, outset) = (contract.checked(), contract.outset());
        let (mut closer, mut spelled) = (Closer::new(&outset), String::new());
        readers::read(checked, &outset.state, log, format, |entry| {
            spelled.extend([&write_line(checked, &closer.take(entry)?), "\n"]);
            Ok::<_, Error>(())
        })?;
        let closing = closer.finish(contract.opening().is_some_and(|opening| opening.carried.is_dated))?;
        let (is_private, sha256_of_bytes) =
            (closing.names_an_id || !format.ignored_columns.is_empty(), file_sha256(log));
        Ok(Self {
            closing,
            sha256: if is_private { sha256(spelled) } else { sha256_of_bytes.clone() },
            sha256_of_bytes,
        })
    }

    /// The same, unless a line is refused that neither the log nor the format names.
    pub fn with_named_refusals(contract: &Contract, log: &[u8], format: &LogFormat) -> Result<Self> {
        let closed = Self::of(contract, log, format)?;
        closed.closing.require_named_refusals(&format.refused_lines)?;
        Ok(closed)
    }

    pub fn has_sha256(&self, stated: &str) -> bool {
        stated == self.sha256_of_bytes || stated == self.sha256
    }
}
