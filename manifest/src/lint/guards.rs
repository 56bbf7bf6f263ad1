//! Questions about guards, put to the prover as claims in a copy of the source.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::{Event, Span, Statement, StatementKind, Type};
use proof_manifest_dsl::diagnostic::{Diagnostic, codes};
use proof_manifest_dsl::obligation::ObligationSpec as Owed;
use proof_manifest_dsl::syntax::lex::lex;

use super::Context;
use super::twins::{Pair, guard_of, preamble};
use crate::advice::{MOST_SOURCE_BYTES, replaced};
use crate::prove::plainly;
use crate::report::{Obligation, Report};
use crate::verdict::Verdict;

const MOST_PAIRS: usize = 16;

fn can_ask(context: &Context) -> bool {
    !context.report.properties().is_empty() && context.contract.source.len() <= MOST_SOURCE_BYTES
}

/// Every `check` pays for these questions. Most guards do refuse, and a lint has no use for the run that shows it,
/// so only plain proofs are sought.
fn claims(context: &Context, source: &str, prefix: &str, wanted: impl Fn(&Owed) -> bool) -> Vec<Obligation> {
    let edited = context.report.contract().edited(source);
    let report = edited.and_then(|edited| plainly(&edited, prefix, context.report.options.budget, wanted));
    report.map(|report: Report| report.obligations).unwrap_or_default()
}

fn holds_unaided(claim: &Obligation) -> bool {
    claim.verdict == Verdict::Proven && claim.assumptions.is_empty()
}

/// What stands between `require` and its `else`.
fn condition<'c>(context: &'c Context, guard: &Statement) -> &'c str {
    let text = context.text(guard.span);
    let end = match (&guard.kind, &lex(text).tokens[..]) {
        (StatementKind::Require { message: Some(_), .. }, [.., last, _else, _message, _end]) => last.span.end,
        _ => text.len(),
    };
    &text["require".len()..end]
}

/// A false `assert` changes nothing, like a false `require`. So with one in the place of the other the runs are
/// the same, and the claim holds exactly if the guard never refuses.
pub fn always_true(context: &Context) -> Vec<Diagnostic> {
    let (contract, mut guards) = (context.contract, Vec::new());
    // A guard that comes too late is idle only because the step has faulted first, and the verdict says more.
    let faults = context.report.obligations().iter();
    let faults = faults.filter(|each| each.property == "range-safety" && each.verdict == Verdict::Violated);
    let faults: Vec<usize> = faults.map(|each| each.span.start).collect();
    for owner in contract.owners() {
        let mut first = None;
        contract.visit_statements(owner, &mut |each| {
            let before = *first.get_or_insert(each.span.start)..each.span.start;
            if guard_of(each).is_some() && !faults.iter().any(|fault| before.contains(fault)) {
                guards.push(each);
            }
        });
    }
    if guards.is_empty() || !can_ask(context) {
        return Vec::new();
    }
    // Padding keeps every statement at its offset.
    let as_claim = |guard: &&Statement| {
        let claim = format!("assert {}", condition(context, guard));
        let padding = " ".repeat(guard.span.end - guard.span.start - claim.len());
        (guard.span, claim + &padding)
    };
    let edits: Vec<(Span, String)> = guards.iter().map(as_claim).collect();
    let source = replaced(&contract.source, edits.iter().map(|(span, text)| (*span, &**text)));
    let mut never_refuses = BTreeMap::new();
    let starts = BTreeSet::from_iter(guards.iter().map(|guard| guard.span.start));
    for claim in claims(context, &source, "claims/", |owed| starts.contains(&owed.span.start)) {
        *never_refuses.entry(claim.span.start).or_insert(true) &= holds_unaided(&claim);
    }
    // In dead code every guard is idle, and the verdict says more.
    let dead = context.report.obligations().iter().filter(|each| each.is_reachability());
    let dead: Vec<Span> =
        dead.filter(|each| each.verdict == Verdict::Violated).map(|each| each.span).collect();
    guards.retain(|guard| {
        never_refuses.get(&guard.span.start) == Some(&true)
            && !dead.iter().any(|span| (span.start..span.end).contains(&guard.span.start))
    });
    let warn = |guard: &Statement| {
        codes::IDLE_GUARD
            .at(guard.span, "this guard is always true, so it never refuses anything")
            .help("check that it says what the clause means; if it is only meant as a claim, write `assert`")
    };
    guards.into_iter().map(warn).collect()
}

/// The pairs whose guards agree for all arguments, in every state that a run reaches.
pub fn equivalent<'c>(context: &Context, mut pairs: Vec<Pair<'c>>) -> Vec<Pair<'c>> {
    // The guards become functions, which take no lists.
    pairs.retain(|[event, _]| !event.parameters.iter().any(|each| matches!(each.ty, Type::List { .. })));
    pairs.truncate(MOST_PAIRS);
    if pairs.is_empty() || !can_ask(context) {
        return Vec::new();
    }
    let (probe, mut source) = (context.report.contract().fresh_name(), context.contract.source.clone());
    for (number, pair) in pairs.iter().enumerate() {
        source += &comparison(context, &format!("{probe}_{number}"), *pair);
    }
    let claims = claims(context, &source, &format!("claims/{probe}"), |_| true);
    let agrees = |number: usize| {
        let mut own = claims.iter().filter(|each| each.subject == format!("{probe}_{number}")).peekable();
        own.peek().is_some() && own.all(holds_unaided)
    };
    pairs.into_iter().enumerate().filter(|(number, _)| agrees(*number)).map(|(_, pair)| pair).collect()
}

/// An event that asserts that the two guards agree.
fn comparison(context: &Context, name: &str, pair: Pair) -> String {
    let parameters = |event: &Event| {
        event.parameters.iter().map(|each| context.text(each.span)).collect::<Vec<_>>().join(", ")
    };
    let mut source = String::new();
    for (side, event) in pair.into_iter().enumerate() {
        let (mut lets, mut guards) = (String::new(), String::new());
        for statement in preamble(event) {
            match guard_of(statement) {
                Some(_) => guards += &format!(" and ({})", condition(context, statement)),
                None => lets += &format!("{}\n", context.text(statement.span)),
            }
        }
        source +=
            &format!("\nfn {name}_{side}({}) -> bool {{ {lets} return true{guards} }}", parameters(event));
    }
    let [first, _] = pair;
    let arguments = first.parameters.iter().map(|each| &*each.name).collect::<Vec<_>>().join(", ");
    let senders: Vec<&str> =
        first.senders.iter().map(|party| &*context.contract.parties[*party].heading.name).collect();
    let claim = format!("assert {name}_0({arguments}) == {name}_1({arguments})");
    source + &format!("\nevent {name}({}) by {} {{ {claim} }}", parameters(first), senders.join(", "))
}
