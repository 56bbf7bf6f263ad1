//! Why an obligation is not PROVEN, in the contract's own names.

mod advice;
mod open;
mod parts;
mod plain;

pub use parts::Explanation;
pub use plain::{in_plain_words, what_a_run_does};
use proof_manifest::{Obligation, Report, Span, Verdict, authoring};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::text::listed;

use crate::controls::Controls;
use crate::story::{Breach, counterexample};

/// Costs no more than a replay of the obligation's trace.
pub fn explain(report: &Report, obligation: &Obligation, controls: &Controls) -> Explanation {
    let message = in_plain_words(report, obligation);
    let mut explanation =
        Explanation { message, labels: vec![(obligation.span, String::new())], ..Explanation::default() };
    if !obligation.assumptions.is_empty() {
        let refused = listed(&obligation.assumptions);
        explanation
            .notes
            .push(format!("this assumes that the run time refuses any event that would break {refused}"));
    }
    match obligation.verdict {
        Verdict::Violated if obligation.has_counterexample() => {
            explanation.run = counterexample(report, obligation);
            if let Some(breach) = explanation.run.last().and_then(|last| last.breach_of(obligation)) {
                explanation.labels = blame(obligation, breach.clone());
            }
        }
        Verdict::Unknown => open::explain(obligation, controls, &mut explanation),
        Verdict::Unsupported => {
            let cause = obligation.cause.clone().unwrap_or_default();
            explanation.labels.splice(0..0, obligation.cause_span.map(|span| (span, cause)));
            explanation.help =
                Some(format!("rewrite the marked construct, or pass {} {}", controls.allow, obligation.id));
        }
        Verdict::Bounded => explanation.help = Some(format!("a larger {} looks further", controls.depth)),
        Verdict::Enforced => {
            explanation.help =
                Some("to have it PROVEN, add a `require` to each event that could break it".into())
        }
        _ => {}
    }
    explanation
}

/// Like [`explain`], with a guard that the prover has confirmed, the guards that make something dead, or the
/// promises that contradict this one. That costs further runs of the prover.
pub fn advise(report: &Report, obligation: &Obligation, controls: &Controls) -> Explanation {
    let mut explanation = explain(report, obligation, controls);
    let blamed = explanation.labels.first().map_or(obligation.span, |(span, _)| *span);
    if let Some(found) = authoring::advise(report, obligation, blamed) {
        advice::add(found, obligation, controls, &mut explanation);
    }
    explanation
}

fn blame(obligation: &Obligation, breach: Breach) -> Vec<(Span, String)> {
    match (breach.call, breach.statement) {
        (Some(call), _) => vec![
            (call, format!("in this call, {}", breach.detail)),
            (obligation.span, "it fails here".into()),
        ],
        (None, Some(statement)) if statement != obligation.span => {
            let promised = !matches!(obligation.goal, Some(Goal::Conservation(_)));
            let promise = promised.then(|| (obligation.span, "the promise".into()));
            [(statement, format!("after this, {}", breach.detail))].into_iter().chain(promise).collect()
        }
        _ => vec![(obligation.span, breach.detail)],
    }
}
