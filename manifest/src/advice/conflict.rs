//! Promises that no state can keep together.
//!
//! The contract gains events that put what the promise reads in any state at all. If even then no run makes two
//! promises true at once, the fault lies in the promises and not in any event.

use std::collections::BTreeSet;
use std::fmt::Write;

use proof_manifest_dsl::contract::{Collection, Contract, ExprKind};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::enforces_anything;
use proof_manifest_dsl::walk::Stored;

use super::any_state::in_any_state;
use super::trial;
use crate::contract::Contract as Opened;
use crate::explanation::Explanation;
use crate::report::{Obligation, Report};
use crate::text::listed;
use crate::verdict::Verdict;

const MOST_RIVALS: usize = 20;

/// Returns whether there are any.
pub fn name_contradictions(report: &Report, broken: &Obligation, explanation: &mut Explanation) -> bool {
    let contract = report.contract().checked();
    let Some(reads) = reads_of(contract, broken).filter(|_| !enforces_anything(contract)) else {
        return false;
    };
    let rivals = report.obligations().iter().filter(|each| each.id != broken.id);
    let rivals = rivals
        .filter_map(|each| Some((each, reads_of(contract, each).filter(|own| !own.is_disjoint(&reads))?)));
    let rivals: Vec<(&Obligation, BTreeSet<Stored>)> = rivals.take(MOST_RIVALS).collect();

    let name = report.contract().fresh_name();
    let all_reads = rivals.iter().flat_map(|(_, own)| own).chain(&reads).copied().collect();
    let Some(mut source) = in_any_state(contract, all_reads, &name) else { return false };
    let statements =
        [broken].into_iter().chain(rivals.iter().map(|(rival, _)| *rival)).map(|each| &each.statement);
    for (number, statement) in statements.enumerate() {
        let _ = writeln!(source, "possible {name}.p{number}: ({}) and ({statement})", broken.statement);
    }
    let from_the_start = Opened { opening: None, ..report.contract().clone() };
    let Some(tried) = trial(report, &from_the_start, &source, &format!("claims/{name}.p")) else {
        return false;
    };
    let mut are_impossible = tried.obligations().iter().map(|each| each.verdict == Verdict::Violated);
    if are_impossible.next() == Some(true) {
        explanation.notes.push("this promise contradicts itself: no state at all can keep it".into());
        return true;
    }
    let contradicted: Vec<&Obligation> =
        rivals.iter().zip(are_impossible).filter(|(_, is)| *is).map(|((rival, _), _)| *rival).collect();
    if !contradicted.is_empty() {
        let ids = listed(contradicted.iter().map(|each| &each.id));
        explanation
            .notes
            .push(format!("this promise and {ids} contradict each other: no state at all can keep both"));
        explanation.labels.extend(contradicted.iter().map(|each| (each.span, "this contradicts it".into())));
    }
    !contradicted.is_empty()
}

/// What a promise reads, if its statement is a condition on one state.
fn reads_of(contract: &Contract, promise: &Obligation) -> Option<BTreeSet<Stored>> {
    match promise.goal? {
        Goal::Floor(place) | Goal::Capacity(place) if contract[place].key.is_none() => {
            Some([Stored::Place(place)].into())
        }
        Goal::Holds(id) if !contract[id].reads_old => match &contract[id].condition.kind {
            ExprKind::Aggregate(all) if matches!(all.over, Collection::Ids(_)) => None,
            _ => Some(contract.reads_of(&contract[id].condition)),
        },
        _ => None,
    }
}
