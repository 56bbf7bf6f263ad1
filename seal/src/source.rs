//! The source that a manifest holds.

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::source_limits::LIST_LENGTH;

use crate::error::{ErrorKind, Result};
use crate::text::Positions;

/// Runs the static checks, and names the first error.
pub fn compile(source: &str, list_cap: usize) -> Result<Contract> {
    if list_cap > LIST_LENGTH {
        return Err(ErrorKind::Unverified.because("its list cap is past the limit"));
    }
    let source = proof_manifest_dsl::normalise(source);
    proof_manifest_dsl::compile(&source, list_cap).map_err(|diagnostics| {
        let first = diagnostics.first().map(|first| {
            let (line, column) = Positions::new(&source).of(first.span.start);
            format!("{line}:{column}: {}: {}", first.code, first.message)
        });
        ErrorKind::Unverified
            .because(format!("its source does not pass the static checks: {}", first.unwrap_or_default()))
    })
}
