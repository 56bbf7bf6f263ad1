//! One sentence for each verdict.

use proof_manifest::{Method, Obligation, Report, Verdict};
use proof_manifest_dsl::contract::Due;
use proof_manifest_dsl::contract::{PlaceKind, PromiseKind};
use proof_manifest_dsl::goal::{Goal, Step};
use proof_manifest_dsl::text::{counted, excerpt};

/// What the verdict says, for someone who has never seen one.
pub fn in_plain_words(report: &Report, obligation: &Obligation) -> String {
    let Some(goal) = obligation.goal else {
        return format!("{}, so the contract leaves the bounded linear fragment", obligation.statement);
    };
    with_verdict(report, obligation, goal, &what_a_run_does(report, obligation, goal))
}

/// `overdraws the pool `budget``.
pub fn what_a_run_does(report: &Report, obligation: &Obligation, goal: Goal) -> String {
    let (contract, name) = (report.contract().checked(), &obligation.subject);
    match goal {
        Goal::Conservation(_) => format!("makes or loses {name}"),
        Goal::Floor(place) if matches!(contract[place].kind, PlaceKind::Bucket { .. }) => {
            format!("overspends the allowance `{name}`")
        }
        Goal::Floor(_) => format!("overdraws the pool `{name}`"),
        Goal::Capacity(_) => format!("fills the pool `{name}` past its capacity"),
        Goal::RegisterCapacity(_) => format!("fills the register `{name}` past its capacity"),
        Goal::Holds(promise) if contract[promise].kind == PromiseKind::Ceiling => {
            format!("exceeds the ceiling `{name}`")
        }
        Goal::Holds(promise) if contract.way_out_of(promise).is_some() => {
            format!("closes the way out `{name}`")
        }
        Goal::Holds(_) => format!("breaks the invariant `{name}`"),
        Goal::NoFault(..) => {
            format!("makes `{name}` fail at `{}`", excerpt(&obligation.statement))
        }
        Goal::Possible(_) => format!("makes `{name}` true"),
        Goal::Taken(Step::Event(_)) => format!("gets the event `{name}` accepted"),
        Goal::Taken(Step::Join(_)) => format!("completes the join `{name}`"),
        Goal::Taken(Step::Schedule(timer)) if contract.duty_of(timer).is_some() => {
            format!("gets past the deadline of `{name}`")
        }
        Goal::Taken(Step::Schedule(_)) => format!("takes the schedule `{name}`"),
        Goal::ActionTaken(_) => format!("takes the action `{name}`"),
        Goal::BranchTaken(_) => format!("takes this branch of `{name}`"),
    }
}

fn with_verdict(report: &Report, obligation: &Obligation, goal: Goal, what: &str) -> String {
    match (obligation.verdict, goal.is_reachability()) {
        (Verdict::Proven, _) if obligation.is_possible() => {
            format!("there is a run that {what}, which is no promise that it is true in any other")
        }
        (Verdict::Declared, _) if obligation.method == Method::None => {
            let contract = report.contract();
            let has_turns =
                contract.checked().timers.iter().any(|timer| matches!(timer.due, Due::ForEachId(_)));
            let doubt = "; it may still happen, since no run is tried past a day on which the order of the opening's ids matters";
            format!(
                "no run from the opening was found that {what}{}",
                if has_turns && contract.has_rows() { doubt } else { "" }
            )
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
