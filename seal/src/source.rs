//! The source that a manifest holds.

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::source_limits::LIST_LENGTH;

use crate::error::FalseClaim;
use proof_manifest_dsl::text::Positions;

/// Runs the static checks, and names the first error.
pub fn compile(source: &str, list_cap: usize) -> Result<Contract, FalseClaim> {
    if list_cap > LIST_LENGTH {
        return Err(FalseClaim::ListCap);
    }
    let source = proof_manifest_dsl::normalise(source);
    proof_manifest_dsl::compile(&source, list_cap).map_err(|diagnostics| {
        let first = diagnostics.into_iter().next();
        let (span, code, message) =
            first.map(|first| (first.span, first.code, first.message)).unwrap_or_default();
        let (line, column) = Positions::new(&source).of(span.start);
        FalseClaim::RejectedSource { line, column, code, message }
    })
}
