//! Questions about guards, put to the prover as claims in a copy of the contract.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::{
    Body, Check, Comparison, Contract, Event, EventId, Expr, ExprKind, LocalId, Owner, SiteId, SiteKind,
    Span, Statement, StatementKind,
};
use proof_manifest_dsl::diagnostic::Diagnostic;
use proof_manifest_dsl::goal::{Goal, Step};
use proof_manifest_dsl::obligation::{Property, obligations_under};
use proof_manifest_seal::finding::Finding;
use proof_manifest_seal::verdict::Verdict;

use super::codes;
use super::context::Context;
use super::preamble::{Pair, guard_of, preamble};
use crate::trial::{ADDED, Oracle, add_site, added_heading, body_to_edit};

const MOST_PAIRS: usize = 16;

/// For each of the sites that the copy adds, whether its claim holds in each step that gets there, with no refusal
/// to lean on. Every `check` pays for this, and a lint has no use for a run, so only plain proofs are sought.
fn hold(oracle: &dyn Oracle, original: &Contract, copy: &Contract, prefix: &str) -> BTreeMap<SiteId, bool> {
    let added = |goal| match goal {
        Goal::NoFault(_, site) if site.0 >= original.sites.len() => Some(site),
        _ => None,
    };
    let (found, mut holds) = (
        oracle.plainly(copy, obligations_under(copy, prefix), &|goal| added(goal).is_some()),
        BTreeMap::new(),
    );
    for claim in found.iter().flat_map(|found| &found.each) {
        if let Some(site) = claim.owed.goal.and_then(added) {
            *holds.entry(site).or_insert(true) &=
                claim.verdict == Verdict::Proven && claim.assumptions.is_empty();
        }
    }
    holds
}

/// A false `assert` changes nothing, like a false `require`. So with one in the place of the other the runs are
/// the same, and the claim holds exactly if the guard never refuses.
pub fn always_true(context: &Context) -> Vec<Diagnostic> {
    let (contract, mut guards) = (context.contract, BTreeSet::new());
    let violated = |is_wanted: fn(&Finding) -> bool| {
        let each = context.subject.findings.each.iter().filter(|each| each.verdict == Verdict::Violated);
        Vec::from_iter(each.filter(|each| is_wanted(each)).map(|each| each.owed.span))
    };
    // A guard is idle in dead code, and where the step has faulted before it. There the verdict says more.
    let (faults, dead) =
        (violated(|each| each.owed.property == Property::RangeSafety), violated(Finding::is_reachability));
    for owner in contract.owners() {
        let mut first = None;
        contract.visit_statements(owner, &mut |each| {
            let before = *first.get_or_insert(each.span.start)..each.span.start;
            if guard_of(each).is_some() && !faults.iter().any(|fault| before.contains(&fault.start)) {
                guards.insert(each.span);
            }
        });
    }
    let Some(oracle) = context.subject.oracle_for_copies().filter(|_| !guards.is_empty()) else {
        return Vec::new();
    };
    let mut copy = contract.clone();
    for owner in contract.owners() {
        let Some((body, sites)) = body_to_edit(&mut copy, owner) else { continue };
        body.edit_statements(&mut |statement| {
            if let Some(condition) = guard_of(statement).filter(|_| guards.contains(&statement.span)).cloned()
            {
                let site = add_site(sites, SiteKind::Assert, statement.span, owner);
                statement.kind = StatementKind::Assert(Check { condition, site });
            }
        });
    }
    let idle = hold(oracle, contract, &copy, "claims/").into_iter().filter(|(_, holds)| *holds);
    let idle =
        idle.map(|(site, _)| copy[site].span).filter(|guard| !dead.iter().any(|span| span.contains(*guard)));
    let warn = |guard| {
        codes::IDLE_GUARD
            .at(guard, "this guard is always true, so it never refuses anything")
            .help("check that it says what the clause means; if it is only meant as a claim, write `assert`")
    };
    idle.map(warn).collect()
}

/// The pairs whose guards agree for all arguments, in every state that a run reaches.
pub fn equivalent<'c>(context: &Context, mut pairs: Vec<Pair<'c>>) -> Vec<Pair<'c>> {
    // Where a `let` or a guard of one event can fault, the comparison would pass over what the other does there.
    pairs.retain(|pair| !pair.iter().any(|event| may_fault_at_first(context, event)));
    pairs.truncate(MOST_PAIRS);
    let Some(oracle) = context.subject.oracle_for_copies().filter(|_| !pairs.is_empty()) else {
        return Vec::new();
    };
    let mut copy = context.contract.clone();
    let sites = Vec::from_iter(pairs.iter().map(|pair| add_comparison(&mut copy, *pair)));
    let holds = hold(oracle, context.contract, &copy, &format!("claims/{ADDED}"));
    pairs
        .into_iter()
        .zip(sites)
        .filter(|(_, site)| holds.get(site) == Some(&true))
        .map(|(pair, _)| pair)
        .collect()
}

fn may_fault_at_first(context: &Context, event: &Event) -> bool {
    let is_its_own = |each: &&Finding| match each.owed.goal {
        Some(Goal::NoFault(Step::Event(id), site))
            if context.contract[id].heading.span == event.heading.span =>
        {
            let site = &context.contract[site];
            matches!(site.owner, Owner::Function(_))
                || preamble(event).iter().any(|own| own.span.contains(site.span))
        }
        _ => false,
    };
    context.subject.findings.each.iter().filter(is_its_own).any(|each| each.verdict != Verdict::Proven)
}

/// Adds an event that asserts that the two guards agree.
fn add_comparison(copy: &mut Contract, [first, second]: Pair) -> SiteId {
    let (mut body, span) = (Body { locals: first.body.locals.clone(), ..Body::default() }, Span::default());
    body.locals.extend_from_slice(&second.body.locals);
    let [one, other] = [(first, 0), (second, first.body.locals.len())].map(|(event, shift)| {
        let mut guards = Vec::new();
        for mut statement in preamble(event).iter().cloned() {
            statement.renumber_locals(&|own| {
                if own.0 < first.parameters.len() { own } else { LocalId(own.0 + shift) }
            });
            match statement.kind {
                StatementKind::Require { condition, .. } => guards.push(condition),
                _ => body.statements.push(statement),
            }
        }
        Box::new(Expr::new(ExprKind::And(guards), span))
    });
    let site = add_site(&mut copy.sites, SiteKind::Assert, span, Owner::Event(EventId(copy.events.len())));
    let condition = Expr::new(ExprKind::Compare(Comparison::Equal, one, other), span);
    body.statements.push(Statement { kind: StatementKind::Assert(Check { condition, site }), span });
    copy.events.push(Event { heading: added_heading(), body, ..first.clone() });
    site
}
