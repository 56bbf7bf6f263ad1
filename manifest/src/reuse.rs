//! Evidence that is kept between the edits of a source. It is trusted no more than a stranger's.

use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::tokens_of;

use crate::contract::Contract;
use crate::error::{ErrorKind, Result};
use crate::options::Options;
use crate::report::Report;
use crate::text::sha256;
use proof_manifest_seal::evidence::Evidence;

/// A hash of all in a source that verdicts depend on, which leaves out its layout, comments and prose.
pub fn evidence_key(source: &str) -> String {
    sha256(tokens_of(source, Span { start: 0, end: source.len() }))
}

/// What [`judge_again`] takes. `None` for a report of only some obligations.
pub fn evidence_of(report: &Report) -> Option<String> {
    let evidence = Evidence::of(
        report.contract().checked(),
        report.contract().opening.as_deref(),
        report.sealable().ok()?,
        |_| true,
    );
    serde_json::to_string(&evidence.ok()?).ok()
}

/// The verdicts that the evidence earns for this contract, once the kernel and the interpreter have checked it.
pub fn judge_again(contract: &Contract, options: &Options, evidence: &str) -> Result<Report> {
    let evidence: Evidence =
        serde_json::from_str(evidence).map_err(|error| ErrorKind::Malformed.because(error))?;
    let judged =
        evidence.judge(contract.checked(), contract.opening.as_deref(), options.depth, options.budget)?;
    Ok(Report::of_judged(contract, options, judged))
}
