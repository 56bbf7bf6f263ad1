//! Why an obligation is not PROVEN, in the contract's own names. None of this is sealed.

use proof_manifest_dsl::contract::{Contract, PlaceKind, PromiseKind, Span};
use proof_manifest_dsl::goal::{Goal, Step};

use crate::replay::narrate_trace;
use crate::report::{Obligation, Report};
use crate::story::Happening;
use crate::text::{counted, listed};
use crate::verdict::{Method, Verdict};

#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Explanation {
    /// One sentence.
    pub message: String,
    /// Places in the source with what they show. The first is the one to blame.
    pub labels: Vec<(Span, String)>,
    /// The counterexample, up to the step that breaks the obligation.
    pub run: Vec<Happening>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// A change to the source after which the prover has proven the obligation.
    pub fix: Option<Fix>,
}

#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Fix {
    pub title: String,
    /// What `text` replaces. It is empty for an insertion.
    pub span: Span,
    pub text: String,
}

/// Costs no more than a replay of the obligation's trace.
pub fn explain(report: &Report, obligation: &Obligation) -> Explanation {
    let message = in_plain_words(report.contract().checked(), obligation);
    let mut explanation =
        Explanation { message, labels: vec![(obligation.span, String::new())], ..Explanation::default() };
    if !obligation.assumptions.is_empty() {
        let refused = listed(&obligation.assumptions);
        explanation
            .notes
            .push(format!("this assumes that the run time refuses any event that would break {refused}"));
    }
    match obligation.verdict {
        Verdict::Violated if obligation.has_counterexample() => blame(report, obligation, &mut explanation),
        Verdict::Unknown | Verdict::Unsupported if is_own_fault(obligation) => {
            explanation.notes.extend(obligation.cause.clone());
            explanation.help =
                Some("please report this, with the contract; nothing is known either way".into());
        }
        Verdict::Unknown => {
            explanation.notes.extend(obligation.cause.iter().map(|cause| format!("what was tried: {cause}")));
            explanation.notes.splice(0..0, obligation.lead.step.clone());
            explanation.help =
                Some(format!("{}. To seal it undecided, pass --allow {}", way_on(obligation), obligation.id));
        }
        Verdict::Unsupported => {
            let cause = obligation.cause.clone().unwrap_or_default();
            explanation.labels.splice(0..0, obligation.cause_span.map(|span| (span, cause)));
            explanation.help =
                Some(format!("rewrite the marked construct, or pass --allow {}", obligation.id));
        }
        Verdict::Bounded => explanation.help = Some("a larger --depth looks further".into()),
        Verdict::Enforced => {
            explanation.help =
                Some("to have it PROVEN, add a `require` to each event that could break it".into())
        }
        _ => {}
    }
    explanation
}

fn way_on(undecided: &Obligation) -> String {
    match (&undecided.lead.invariant, &undecided.lead.step) {
        _ if undecided.is_reachability() => {
            "raise --budget, or narrow the ranges that the run has to get through".into()
        }
        (Some(invariant), _) => format!(
            "`{invariant}` would rule that step out, and is true of each state that the prover has sampled. \
             If it is meant to hold, add it, and the prover will work on it"
        ),
        (None, Some(_)) => {
            "if no run can reach that state, say why in an `invariant`, which the prover tries as a \
            lemma; if one can, the step needs a guard; or raise --budget"
                .into()
        }
        (None, None) => {
            "raise --budget; or state what you know to be true as an `invariant`, which the prover tries \
            as a lemma"
                .into()
        }
    }
}

/// How a cause says that the prover's evidence was refused.
pub const OWN_FAULT: &str = "the prover failed, which is a fault in this tool and not in the contract";

fn is_own_fault(obligation: &Obligation) -> bool {
    obligation.cause.as_ref().is_some_and(|cause| cause.contains(OWN_FAULT))
}

fn blame(report: &Report, obligation: &Obligation, explanation: &mut Explanation) {
    let mut run = narrate_trace(report, obligation).unwrap_or_default();
    let breach_in =
        |step: &Happening| step.broken.iter().find(|breach| Some(breach.goal) == obligation.goal).cloned();
    let Some((last, breach)) =
        run.iter().enumerate().find_map(|(position, step)| Some((position, breach_in(step)?)))
    else {
        return;
    };
    run.truncate(last + 1);
    explanation.run = run;
    explanation.labels = match (breach.call, breach.statement) {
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
    };
}

/// What the verdict says, for someone who has never seen one.
pub fn in_plain_words(contract: &Contract, obligation: &Obligation) -> String {
    let Some(goal) = obligation.goal else {
        return format!("{}, so the contract leaves the bounded linear fragment", obligation.statement);
    };
    let name = &obligation.subject;
    let what = match goal {
        Goal::Conservation(_) => format!("makes or loses {name}"),
        Goal::Floor(place) if matches!(contract[place].kind, PlaceKind::Bucket { .. }) => {
            format!("overspends the allowance `{name}`")
        }
        Goal::Floor(_) => format!("overdraws the pool `{name}`"),
        Goal::Capacity(_) => format!("fills the pool `{name}` past its capacity"),
        Goal::RegisterCapacity(_) => format!("fills the register `{name}` past its capacity"),
        Goal::Holds(promise) if contract[promise].kind == PromiseKind::Ceiling => {
            format!("passes the ceiling `{name}`")
        }
        Goal::Holds(_) => format!("breaks the invariant `{name}`"),
        Goal::NoFault(..) => {
            format!("makes `{name}` fail at `{}`", crate::text::excerpt(&obligation.statement))
        }
        Goal::Possible(_) => format!("makes `{name}` true"),
        Goal::Taken(Step::Event(_)) => format!("gets the event `{name}` accepted"),
        Goal::Taken(Step::Join(_)) => format!("completes the join `{name}`"),
        Goal::Taken(Step::Schedule(_)) => format!("takes the schedule `{name}`"),
        Goal::ActionTaken(_) => format!("takes the action `{name}`"),
        Goal::BranchTaken(_) => format!("takes this branch of `{name}`"),
    };
    match (obligation.verdict, goal.is_reachability()) {
        (Verdict::Proven, _) if obligation.is_possible() => {
            format!("there is a run that {what}, which is no promise that it is true in any other")
        }
        (Verdict::Declared, _) if obligation.method == Method::None => {
            format!("no run from the opening was found that {what}")
        }
        (Verdict::Declared, _) => format!("no run from the opening {what}"),
        (Verdict::Violated, false) | (Verdict::Proven, true) => format!("there is a run that {what}"),
        (Verdict::Violated | Verdict::Proven, _) => format!("no run {what}"),
        (Verdict::Enforced, _) => {
            format!("no run {what}, but only because the run time refuses the event that would")
        }
        (Verdict::Bounded, _) => {
            let unit = if obligation.method == Method::BoundedSteps { "step" } else { "event" };
            format!(
                "no run of up to {} {what}; longer runs were not checked",
                counted(obligation.depth.unwrap_or(0), unit)
            )
        }
        (Verdict::Unknown, _) => format!("it is not known whether some run {what}"),
        (Verdict::Unsupported, _) => format!("no method can tell whether some run {what}"),
    }
}
