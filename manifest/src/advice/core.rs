//! Why something is dead: the guards that cannot be dropped without reviving it, found by dropping each in turn.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{Contract, Expr, ExprKind, Owner, Span, StatementKind};
use proof_manifest_dsl::goal::{Goal, Step};

use super::any_state::in_any_state;
use super::{contains, replaced, trial};
use crate::explanation::Explanation;
use crate::report::{Obligation, Report};
use crate::text::{counted, listed};
use crate::verdict::Verdict;

const MOST_GUARDS: usize = 60;

pub fn name_the_core(report: &Report, dead: &Obligation, explanation: &mut Explanation) {
    let contract = report.contract().checked();
    let still_dead_without = |dropped: &[Span]| {
        let source = replaced(&contract.source, dropped.iter().map(|guard| (*guard, "true")));
        let weakened = trial(report, report.contract(), &source, &dead.id)?;
        let same = weakened
            .obligations()
            .iter()
            .find(|each| each.id == dead.id && each.verdict == Verdict::Violated)?;
        Some(
            same.invariants
                .iter()
                .map(|position| format!("`{}`", weakened.invariants()[*position]))
                .collect::<Vec<_>>(),
        )
    };
    explanation.help = Some(format!("correct it or remove it; to seal it as dead, pass --allow {}", dead.id));
    let Some(mut invariants) = still_dead_without(&[]) else {
        let states = dead.states.map(|states| counted(states, "state"));
        let note = states.map(|all| format!("the contract can be in {all} in all, and none lets it through"));
        return explanation.notes.extend(note);
    };
    let home = contract.owners().find(|owner| contains(contract.heading_of(*owner).span, dead.span));
    let is_own = |guard: &Span| home.is_some_and(|home| contains(contract.heading_of(home).span, *guard));

    // The guards of other events go first, and all at once if they can, so that a core stays near home.
    let (own, others): (Vec<Span>, Vec<Span>) = guards(contract).into_iter().partition(is_own);
    let (mut dropped, mut core, mut waiting) = (Vec::new(), Vec::new(), vec![own, others]);
    while let Some(mut group) = waiting.pop().filter(|_| core.len() < MOST_GUARDS) {
        if group.is_empty() {
            continue;
        }
        match still_dead_without(&[dropped.clone(), group.clone()].concat()) {
            Some(needed) => (invariants, _) = (needed, dropped.append(&mut group)),
            None if group.len() == 1 => core.append(&mut group),
            None => waiting.extend([group.split_off(group.len() / 2), group]),
        }
    }
    explanation.labels.extend(core.iter().map(|guard| (*guard, "this guard stands in the way".into())));

    let faults_there = |each: &&Obligation| match (each.goal, dead.goal) {
        (Some(Goal::NoFault(step, _)), Some(Goal::Taken(own))) => step == own && each.has_counterexample(),
        _ => false,
    };
    let note = match report.obligations().iter().find(faults_there) {
        Some(fault) => format!("a step that faults does not count, and this one can: see {}", fault.id),
        None if invariants.is_empty() && matches!(dead.goal, Some(Goal::Taken(Step::Join(_)))) => {
            "the events that it waits for can never all be accepted".into()
        }
        None if invariants.is_empty() => match verdict_in_any_state(report, dead, home) {
            Some(Verdict::Violated) => {
                "its conditions contradict each other or the declared ranges, whatever the state".into()
            }
            // A proof by congruences alone names no invariant.
            Some(Verdict::Proven) => {
                "no reachable state lets it through: what it reads changes only by fixed amounts, \
                 which step over the values that it needs"
                    .into()
            }
            _ => "no reachable state lets it through".into(),
        },
        None => format!(
            "no reachable state lets it through, since every state has {}",
            listed(invariants.iter().take(6))
        ),
    };
    explanation.notes.push(note);
}

fn verdict_in_any_state(report: &Report, dead: &Obligation, home: Option<Owner>) -> Option<Verdict> {
    let (contract, mut reads) = (report.contract().checked(), BTreeSet::new());
    contract.visit_expressions(home?, &mut |expression| reads.extend(contract.reads_of(expression)));
    let source = in_any_state(contract, reads, &report.contract().fresh_name())?;
    let freed = trial(report, report.contract(), &source, &dead.id)?;
    freed.obligations().iter().find(|each| each.id == dead.id).map(|each| each.verdict)
}

/// Each conjunct of each `require`.
fn guards(contract: &Contract) -> Vec<Span> {
    fn conjuncts(condition: &Expr) -> Vec<Span> {
        match &condition.kind {
            ExprKind::And(parts) => parts.iter().flat_map(conjuncts).collect(),
            _ => vec![condition.span],
        }
    }
    let mut guards = Vec::new();
    for owner in contract.owners() {
        contract.visit_statements(owner, &mut |statement| {
            if let StatementKind::Require { condition, .. } = &statement.kind {
                guards.extend(conjuncts(condition));
            }
        });
    }
    guards
}
