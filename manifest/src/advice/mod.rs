//! Advice that is found by trying edits of the source on the prover. It never changes a verdict.

mod any_state;
mod conflict;
mod core;
mod guard;

use proof_manifest_dsl::contract::Span;

use crate::contract::Contract;
use crate::explanation::{Explanation, explain};
use crate::options::{Engine, Options};
use crate::prove::prove;
use crate::report::{Obligation, Report};
use crate::verdict::Verdict;

/// A larger source gets no advice, since each edit is checked and proven anew.
pub const MOST_SOURCE_BYTES: usize = 100_000;
/// One edit may cost this part of the budget.
const BUDGET_SHARE: u64 = 25;

/// Like [`explain`], with a guard that the prover has confirmed, the guards that make something dead, and the
/// promises that contradict this one.
pub fn advise(report: &Report, obligation: &Obligation) -> Explanation {
    let mut explanation = explain(report, obligation);
    if obligation.verdict != Verdict::Violated || report.contract().source().len() > MOST_SOURCE_BYTES {
        return explanation;
    }
    if obligation.is_reachability() {
        core::name_the_core(report, obligation, &mut explanation);
    } else if !conflict::name_contradictions(report, obligation, &mut explanation) {
        guard::suggest(report, obligation, &mut explanation);
    }
    explanation
}

/// The verdicts under `prefix` for an edited source, if that passes the static checks.
fn trial(report: &Report, contract: &Contract, source: &str, prefix: &str) -> Option<Report> {
    let budget = report.options.budget.min(Options::default().budget) / BUDGET_SHARE;
    let options =
        Options { only: Some(prefix.into()), engine: Some(Engine::Invariants), budget, ..Options::default() };
    prove(&contract.edited(source).ok()?, &options).ok()
}

/// The spans must not overlap.
pub fn replaced<'t>(source: &str, edits: impl IntoIterator<Item = (Span, &'t str)>) -> String {
    let (mut source, mut edits) = (source.to_owned(), Vec::from_iter(edits));
    edits.sort_unstable();
    edits.into_iter().rev().for_each(|(span, text)| source.replace_range(span.start..span.end, text));
    source
}

fn contains(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}
