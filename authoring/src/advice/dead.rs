//! Why something is dead: the guards that cannot be dropped without reviving it, found by dropping each in turn.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{Contract, Expr, ExprKind, Owner, Span, StatementKind};
use proof_manifest_dsl::goal::{Goal, Step};
use proof_manifest_dsl::obligation::{owners_reached, step_of};
use proof_manifest_dsl::value::Value;
use proof_manifest_seal::finding::Finding;
use proof_manifest_seal::verdict::Verdict;

use super::any_state::in_any_state;
use crate::trial::{Oracle, Subject, body_to_edit};

const MOST_GUARDS: usize = 60;

#[derive(Clone, Debug)]
pub struct Deadness {
    /// The guards that stand in the way.
    pub guards: Vec<Span>,
    pub obstacle: Obstacle,
}

#[derive(Clone, Debug)]
pub enum Obstacle {
    /// Only a search of all states shows that it is dead.
    EveryState,
    /// The step can fault, as the obligation with this id shows.
    Fault(String),
    /// It is a join, whose events can never all be accepted.
    JoinedEvents,
    /// It lies in an action that no step runs.
    NeverRun,
    /// Its conditions are false in any state at all.
    Contradiction,
    /// What it reads changes only by fixed amounts, which step over the values that it needs.
    Congruence,
    /// These hold in every reachable state. There are none if the cause was not found.
    Invariants(Vec<String>),
}

pub fn why(subject: Subject, oracle: &dyn Oracle, dead: &Finding) -> Deadness {
    let (contract, tried) =
        (subject.contract, |copy: &Contract| oracle.briefly(copy, subject.start, vec![dead.owed.clone()]));
    let still_dead_without = |dropped: &[Span]| {
        let found = tried(&without(contract, dropped))?;
        let same = found.each.first().filter(|same| same.verdict == Verdict::Violated)?;
        Some(Vec::from_iter(same.invariants.iter().map(|position| found.invariants[*position].clone())))
    };
    let Some(mut invariants) = still_dead_without(&[]) else {
        return Deadness { guards: Vec::new(), obstacle: Obstacle::EveryState };
    };
    let home = contract.owners().find(|owner| contract.heading_of(*owner).span.contains(dead.owed.span));
    let is_own = |guard: &Span| home.is_some_and(|home| contract.heading_of(home).span.contains(*guard));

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

    let faults_there = |each: &&Finding| match (each.owed.goal, dead.owed.goal) {
        (Some(Goal::NoFault(step, _)), Some(Goal::Taken(own))) => step == own && each.has_counterexample(),
        _ => false,
    };
    let verdict_in_any_state = || Some(tried(&freed(contract, home?)?)?.each.first()?.verdict);
    let obstacle = match subject.findings.each.iter().find(faults_there) {
        Some(fault) => Obstacle::Fault(fault.owed.id.clone()),
        None if matches!(home, Some(action @ Owner::Action(_)) if !is_run_by_a_step(contract, action)) => {
            Obstacle::NeverRun
        }
        None if !invariants.is_empty() => Obstacle::Invariants(invariants),
        None if matches!(dead.owed.goal, Some(Goal::Taken(Step::Join(_)))) => Obstacle::JoinedEvents,
        None => match verdict_in_any_state() {
            Some(Verdict::Violated) => Obstacle::Contradiction,
            // A proof by congruences alone names no invariant.
            Some(Verdict::Proven) => Obstacle::Congruence,
            _ => Obstacle::Invariants(Vec::new()),
        },
    };
    Deadness { guards: core, obstacle }
}

fn is_run_by_a_step(contract: &Contract, action: Owner) -> bool {
    contract
        .owners()
        .any(|owner| step_of(owner).is_some() && owners_reached(contract, owner).contains(&action))
}

/// A copy in which all that the declaration reads can have any value.
fn freed(contract: &Contract, reader: Owner) -> Option<Contract> {
    let mut reads = BTreeSet::new();
    contract.visit_expressions(reader, &mut |expression| reads.extend(contract.reads_of(expression)));
    in_any_state(contract, reads)
}

/// A copy in which these guards are true.
fn without(contract: &Contract, guards: &[Span]) -> Contract {
    let mut copy = contract.clone();
    for owner in contract.owners() {
        let Some((body, _)) = body_to_edit(&mut copy, owner) else { continue };
        body.edit_expressions(&mut |part| {
            if guards.contains(&part.span) {
                *part = Expr::literal(Value::Bool(true), part.span);
            }
        });
    }
    copy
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
