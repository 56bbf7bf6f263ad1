//! The thirteen rows. Their lines of text are not sealed.

use proof_manifest_dsl::contract::{Contract, ExprKind, Place, PlaceKind, SiteKind, StatementKind};
use proof_manifest_dsl::goal::{Goal, Step};
use proof_manifest_dsl::obligation::Property;
use proof_manifest_dsl::text::{counted, listed};
use proof_manifest_dsl::{DEFAULT_LIST_CAP, show};
use proof_manifest_seal::verdict::{Method, Verdict};

use super::obligation::Obligation;

/// One of the thirteen properties, with the worst verdict among its obligations.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// As `pool-safety`.
    pub property: &'static str,
    /// The worst verdict among its obligations.
    pub verdict: Verdict,
    /// One line on what was shown, and how.
    pub summary: String,
}

pub fn row(contract: &crate::contract::Contract, obligations: &[Obligation], property: Property) -> Row {
    let own: Vec<&Obligation> = obligations.iter().filter(|each| each.property == property.name()).collect();
    let verdict = own.iter().map(|each| each.verdict).max().unwrap_or(Verdict::Proven);
    let worst: Vec<&Obligation> = own.iter().copied().filter(|each| each.verdict == verdict).collect();
    let summary = if verdict == Verdict::Proven {
        all_proven(contract.checked(), contract.list_cap, property, &own)
    } else {
        shortfall(verdict, &worst)
    };
    Row { property: property.name(), verdict, summary }
}

fn shortfall(verdict: Verdict, worst: &[&Obligation]) -> String {
    let mut subjects: Vec<&str> = worst.iter().map(|each| each.subject.as_str()).collect();
    subjects.dedup();
    let subjects = match subjects.len() {
        0..=3 => listed(subjects),
        all => format!("{} and {} more", subjects[..2].join(", "), show::count(all - 2)),
    };
    match (verdict, worst) {
        (Verdict::Declared, _) if worst.iter().all(|each| each.has_lapsed()) => {
            let is_shown = worst.iter().all(|each| each.method != Method::None);
            format!("no longer {}possible in {subjects}", if is_shown { "" } else { "shown to be " })
        }
        (Verdict::Declared, [only]) => only.statement.clone(),
        (Verdict::Declared, _) => format!("{}, in {subjects}", counted(worst.len(), "exit")),
        (Verdict::Enforced, _) => format!("the run time refuses what would break {subjects}"),
        (Verdict::Bounded, _) => {
            let depth = worst.iter().filter_map(|each| each.depth).min().unwrap_or(0);
            let unit =
                if worst.iter().any(|each| each.method == Method::BoundedSteps) { "step" } else { "event" };
            format!("model-checked to depth {}", counted(depth, unit))
        }
        (Verdict::Unknown, _) => format!("not decided for {subjects}"),
        (Verdict::Unsupported, _) => format!("no method applies to {subjects}"),
        _ if worst.iter().all(|each| each.is_reachability()) => format!("never reached in {subjects}"),
        _ => format!("false for {subjects}"),
    }
}

fn all_proven(contract: &Contract, list_cap: usize, property: Property, own: &[&Obligation]) -> String {
    let goals =
        |is_kind: &dyn Fn(Goal) -> bool| own.iter().filter(|each| each.goal.is_some_and(is_kind)).count();
    let places = |is_kind: fn(&Place) -> bool| contract.places.iter().filter(|place| is_kind(place)).count();
    let uses = |method| own.iter().any(|each| each.method == method);
    let method = |by_invariant: &str| match (uses(Method::Invariant), uses(Method::Exhaustion)) {
        (true, true) => format!("{by_invariant} and exhaustive search"),
        (false, true) => "exhaustive search".to_owned(),
        (_, false) => by_invariant.to_owned(),
    };
    match property {
        Property::Determinism => "grammar".into(),
        Property::Totality => totality(contract, list_cap),
        Property::Exhaustiveness => match matches_in(contract) {
            0 => "no match written".into(),
            matches => format!("{}, all covered", counted(matches, "match")),
        },
        Property::TypePhysics => "units, kinds and grain agree".into(),
        Property::Linearity => "ownership check clean".into(),
        Property::Conservation if own.is_empty() => "no pool or account declared".into(),
        Property::PoolSafety if own.is_empty() => "no pool declared".into(),
        Property::CeilingSafety if own.is_empty() => "no ceiling declared".into(),
        Property::RangeSafety if own.is_empty() => "no step can fault".into(),
        Property::Claims if own.is_empty() => "no claim declared".into(),
        Property::DeadJoins if own.is_empty() => "no join declared".into(),
        Property::DeadBranches if own.is_empty() => "no event declared".into(),
        Property::Conservation => {
            let pools = counted(places(|place| matches!(place.kind, PlaceKind::Pool { .. })), "pool");
            let accounts =
                counted(places(|place| matches!(place.kind, PlaceKind::Account)), "boundary account");
            format!("{}; {pools}, {accounts}", method("place invariants"))
        }
        Property::PoolSafety | Property::CeilingSafety => method("invariant method"),
        Property::RangeSafety => "no negative amount, no value out of range, no division by zero".into(),
        Property::Claims => {
            let sites =
                |kind| goals(&|goal| matches!(goal, Goal::NoFault(_, site) if contract[site].kind == kind));
            let invariants = goals(&|goal| matches!(goal, Goal::Holds(_)));
            let (asserts, ensures, possible) =
                (sites(SiteKind::Assert), sites(SiteKind::Ensures), goals(&Goal::is_reachability));
            let parts = [
                (invariants, counted(invariants, "invariant")),
                (asserts, counted(asserts, "assert")),
                (ensures, format!("{} ensures", show::count(ensures))),
                (possible, format!("{} possible but not promised", show::count(possible))),
            ];
            parts
                .into_iter()
                .filter(|(count, _)| *count > 0)
                .map(|(_, part)| part)
                .collect::<Vec<_>>()
                .join(", ")
        }
        Property::DeadJoins => format!("{}, {}", counted(own.len(), "join"), reachable(own.len())),
        Property::DeadBranches => {
            let parts = [
                (goals(&|goal| matches!(goal, Goal::Taken(Step::Event(_)))), "event"),
                (goals(&|goal| matches!(goal, Goal::Taken(Step::Schedule(_)))), "schedule"),
                (goals(&|goal| matches!(goal, Goal::ActionTaken(_))), "action"),
                (goals(&|goal| matches!(goal, Goal::BranchTaken(_))), "branch"),
            ];
            let parts =
                parts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun));
            format!("{}, {}", listed(parts), reachable(own.len()))
        }
        Property::FragmentExits => "no exit from the bounded linear fragment".into(),
    }
}

fn reachable(count: usize) -> &'static str {
    match count {
        1 => "reachable",
        2 => "both reachable",
        _ => "all reachable",
    }
}

fn totality(contract: &Contract, cap: usize) -> String {
    if !contract.uses_list_cap() {
        return "syntactic".into();
    }
    let origin = if cap == DEFAULT_LIST_CAP { "profile default" } else { "profile" };
    format!("syntactic; document cap {} ({origin})", counted(cap, "line"))
}

fn matches_in(contract: &Contract) -> usize {
    let mut count = 0;
    for owner in contract.owners() {
        contract.visit_statements(owner, &mut |each| {
            count += usize::from(matches!(each.kind, StatementKind::Match { .. }))
        });
        contract.visit_expressions(owner, &mut |each| {
            count += usize::from(matches!(each.kind, ExprKind::Match { .. }))
        });
    }
    count
}
