//! The one `require` that would fix a violation. One is offered only if the prover then proves the obligation, and
//! all that was reachable still is.

use proof_manifest_dsl::contract::{
    Contract, Expr, ExprKind, Owner, Site, SiteId, Span, Statement, StatementKind,
};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::obligation::{obligations, owners_reached};
use proof_manifest_dsl::text::Positions;
use proof_manifest_seal::finding::Finding;
use proof_manifest_seal::verdict::Verdict;

use super::guard::GuardGuesser;
use super::phrase::Phrase;
use crate::trial::{Oracle, Subject, add_site, body_to_edit};

/// A change to the source.
#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    /// What `text` replaces. It is empty for an insertion.
    pub span: Span,
    pub text: String,
}

/// A `require` beside a statement, or in its place.
enum Edit {
    Before(Phrase),
    After(Phrase),
    InPlaceOfTheAssert,
}

pub fn find(subject: Subject, oracle: &dyn Oracle, broken: &Finding, blamed: Span) -> Option<Fix> {
    let (contract, goal) = (subject.contract, broken.owed.goal?);
    let owner = contract.owners().find(|owner| contract.heading_of(*owner).span.contains(blamed))?;
    let (body, mut innermost) = (contract.body_of(owner).filter(|_| may_require(contract, owner))?, None);
    contract.visit_statements(owner, &mut |each| {
        innermost = Some(each).filter(|each| each.span.contains(blamed)).or(innermost)
    });
    let statement = innermost?;
    let guesser = GuardGuesser { contract, locals: &body.locals, statement };
    let guards = match (goal, &statement.kind) {
        (Goal::NoFault(_, site), StatementKind::Assert(check)) if check.site == site => {
            vec![Edit::InPlaceOfTheAssert]
        }
        // Nothing can stand between the two words of `else if`.
        _ if is_chained(contract, owner, statement) => Vec::new(),
        (Goal::NoFault(_, site), _) => guesser.against_fault(site).into_iter().map(Edit::Before).collect(),
        _ => guesser.against_breach(goal).into_iter().map(Edit::Before).collect(),
    };
    let mut edits = Vec::from_iter(guards.into_iter().map(|edit| (statement.span, edit)));
    if let (Goal::Holds(id), Some(last)) = (goal, body.statements.last()) {
        let promise = Phrase::transplanted(
            contract,
            &contract[id].condition,
            [&contract[id].locals, &body.locals],
            |_| None,
        );
        edits.extend(promise.map(|promise| (last.span, Edit::After(promise))));
    }
    let (at, edit) = edits.into_iter().find(|(at, edit)| {
        contract.origins.is_own(*at)
            && edit
                .made_in(contract, owner, *at)
                .is_some_and(|copy| is_confirmed(subject, oracle, &copy, goal))
    })?;
    Some(edit.as_text(&contract.source, at))
}

/// Only an event can be refused, and so an action that nothing else runs.
fn may_require(contract: &Contract, owner: Owner) -> bool {
    let mut others = contract.owners().filter(|step| {
        matches!(step, Owner::Join(_) | Owner::Schedule(_)) || contract.is_opening_step(*step)
    });
    matches!(owner, Owner::Event(_) | Owner::Action(_))
        && !others.any(|step| owners_reached(contract, step).contains(&owner))
}

fn is_chained(contract: &Contract, owner: Owner, statement: &Statement) -> bool {
    let mut is_chained = false;
    contract.visit_statements(owner, &mut |each| {
        if let StatementKind::If { otherwise, .. } = &each.kind {
            is_chained |= otherwise.branch.is_none()
                && otherwise.statements.iter().any(|inner| inner.span == statement.span);
        }
    });
    is_chained
}

fn is_confirmed(subject: Subject, oracle: &dyn Oracle, copy: &Contract, goal: Goal) -> bool {
    let Some(fixed) = oracle.briefly(copy, subject.start, obligations(copy)) else { return false };
    let has = |all: &[Finding], goal, verdict| {
        all.iter().any(|each| each.owed.goal == goal && each.verdict == verdict)
    };
    let (before, after) = (&subject.findings.each[..], &fixed.each[..]);
    let mut reached = before.iter().filter(|each| each.is_reachability() && each.verdict == Verdict::Proven);
    let mut violated = after.iter().filter(|each| each.verdict == Verdict::Violated);
    // A guard that is never true would only trade the fault for a step that can never be taken.
    let is_alive = if let Goal::NoFault(step, _) = goal {
        !has(after, Some(Goal::Taken(step)), Verdict::Violated)
    } else {
        true
    };
    has(after, Some(goal), Verdict::Proven)
        && is_alive
        && reached.all(|each| has(after, each.owed.goal, Verdict::Proven))
        && violated.all(|each| has(before, each.owed.goal, Verdict::Violated))
}

impl Edit {
    /// A copy of the contract, with the edit made at the statement that stands there.
    fn made_in(&self, contract: &Contract, owner: Owner, at: Span) -> Option<Contract> {
        let mut copy = contract.clone();
        let (body, sites) = body_to_edit(&mut copy, owner)?;
        let require = |condition| Statement {
            kind: StatementKind::Require { condition, message: None },
            span: Span::default(),
        };
        let mut guard = match self {
            Self::Before(guard) | Self::After(guard) => {
                body.locals.extend_from_slice(&guard.binders);
                Some(require(with_sites_of_its_own(&guard.expression, sites, owner)))
            }
            Self::InPlaceOfTheAssert => None,
        };
        let mut edit_block = |block: &mut Vec<Statement>| {
            let Some(position) = block.iter().position(|each| each.span == at) else { return };
            match (guard.take(), &block[position].kind) {
                (Some(guard), _) => {
                    block.insert(position + usize::from(matches!(self, Self::After(_))), guard)
                }
                (None, StatementKind::Assert(check)) => block[position] = require(check.condition.clone()),
                (None, _) => {}
            }
        };
        edit_block(&mut body.statements);
        body.edit_statements(&mut |statement| statement.blocks_mut().into_iter().for_each(&mut edit_block));
        Some(copy)
    }

    fn as_text(&self, source: &str, statement: Span) -> Fix {
        let indent = source[..statement.start].rsplit('\n').next().unwrap_or_default();
        let separator = if indent.trim().is_empty() { format!("\n{indent}") } else { " ".into() };
        let (guard, side, at, text) = match self {
            Self::Before(Phrase { text, .. }) => {
                (text, "before", statement.start, format!("require {text}{separator}"))
            }
            Self::After(Phrase { text, .. }) => {
                (text, "after", statement.end, format!("{separator}require {text}"))
            }
            Self::InPlaceOfTheAssert => {
                return Fix {
                    title:
                        "an `assert` is a claim to prove; to refuse such a call, write `require` in its place"
                            .into(),
                    span: Span { start: statement.start, end: statement.start + "assert".len() },
                    text: "require".into(),
                };
            }
        };
        let title =
            format!("add `require {guard}` {side} the statement on line {}", Positions::new(source).of(at).0);
        Fix { title, span: Span { start: at, end: at }, text }
    }
}

/// A guard that can fault owes obligations of its own.
fn with_sites_of_its_own(guard: &Expr, sites: &mut Vec<Site>, owner: Owner) -> Expr {
    let mut guard = guard.clone();
    let mut renew = |site: &mut SiteId| {
        let Site { kind, span, .. } = sites[site.0];
        *site = add_site(sites, kind, span, owner);
    };
    guard.edit(&mut |part| match &mut part.kind {
        ExprKind::Divide { site, .. } => site.iter_mut().for_each(&mut renew),
        ExprKind::Call { arguments, .. } => {
            arguments.iter_mut().flat_map(|each| &mut each.site).for_each(&mut renew)
        }
        _ => {}
    });
    guard
}
