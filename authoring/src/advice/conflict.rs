//! Promises that no state can keep together.
//!
//! The contract gains events that put what the promise reads in any state at all. If even then no run makes two
//! promises true at once, the fault lies in the promises and not in any event.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{
    Collection, Comparison, Contract, Entry, Expr, ExprKind, Local, LocalId, PlaceId, PlaceKind, Promise,
    PromiseKind,
};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::enforces_anything;
use proof_manifest_dsl::obligation::{ObligationSpec, obligations_under};
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_dsl::walk::Stored;
use proof_manifest_seal::finding::{Finding, Start};
use proof_manifest_seal::verdict::Verdict;

use super::any_state::in_any_state;
use crate::trial::{ADDED, Oracle, Subject, added_heading};

const MOST_RIVALS: usize = 20;

#[derive(Clone, Debug)]
pub enum Conflict {
    WithItself,
    /// With each of these.
    With(Vec<ObligationSpec>),
}

/// A promise as a condition on one state.
struct Condition<'c> {
    expression: Expr,
    locals: &'c [Local],
    reads_now: bool,
    reads: BTreeSet<Stored>,
}

pub fn find(subject: Subject, oracle: &dyn Oracle, broken: &Finding) -> Option<Conflict> {
    let contract = subject.contract;
    let own = Condition::of(contract, &broken.owed).filter(|_| !enforces_anything(contract))?;
    let others = subject.findings.each.iter().map(|each| &each.owed).filter(|each| each.id != broken.owed.id);
    let rivals = others.filter_map(|each| Some((each, Condition::of(contract, each)?)));
    let rivals =
        Vec::from_iter(rivals.filter(|(_, rival)| !rival.reads.is_disjoint(&own.reads)).take(MOST_RIVALS));

    let conditions = || [&own].into_iter().chain(rivals.iter().map(|(_, rival)| rival));
    let mut copy = in_any_state(contract, conditions().flat_map(|each| &each.reads).copied().collect())?;
    copy.promises.extend(conditions().map(|other| own.possible_with(other)));
    let tried = oracle.briefly(&copy, Start::First, obligations_under(&copy, &format!("claims/{ADDED}")))?;
    let mut are_impossible = tried.each.iter().map(|each| each.verdict == Verdict::Violated);
    if are_impossible.next()? {
        return Some(Conflict::WithItself);
    }
    let contradicted = rivals.iter().zip(are_impossible).filter(|(_, is)| *is);
    let contradicted = Vec::from_iter(contradicted.map(|((rival, _), _)| (*rival).clone()));
    (!contradicted.is_empty()).then_some(Conflict::With(contradicted))
}

impl<'c> Condition<'c> {
    fn of(contract: &'c Contract, promise: &ObligationSpec) -> Option<Self> {
        let bound = |place: PlaceId, comparison, limit: &Number| {
            let balance = Expr::new(ExprKind::Read(Entry { place, key: None }), promise.span);
            let limit = Expr::literal(Value::Number(limit.clone()), promise.span);
            let kind = ExprKind::Compare(comparison, balance.into(), limit.into());
            contract[place].key.is_none().then(|| (Expr::new(kind, promise.span), &[][..], false))
        };
        let (expression, locals, reads_now) = match promise.goal? {
            Goal::Floor(place) => bound(place, Comparison::AtLeast, &Number::ZERO)?,
            Goal::Capacity(place) if let PlaceKind::Pool { capacity, .. } = &contract[place].kind => {
                bound(place, Comparison::AtMost, capacity.as_ref()?.at(None))?
            }
            Goal::Holds(id) if !contract[id].reads_old => match &contract[id].condition.kind {
                ExprKind::Aggregate(all) if matches!(all.over, Collection::Ids(_)) => return None,
                _ => (contract[id].condition.clone(), &contract[id].locals[..], contract[id].reads_now),
            },
            _ => return None,
        };
        Some(Self { reads: contract.reads_of(&expression), expression, locals, reads_now })
    }

    /// The claim that some run makes both true.
    fn possible_with(&self, other: &Self) -> Promise {
        let mut second = other.expression.clone();
        second.renumber_locals(&|local| LocalId(local.0 + self.locals.len()));
        Promise {
            heading: added_heading(),
            kind: PromiseKind::Possible,
            enforced: false,
            condition: Expr::new(ExprKind::And(vec![self.expression.clone(), second]), self.expression.span),
            locals: [self.locals, other.locals].concat(),
            reads_now: self.reads_now || other.reads_now,
            reads_old: false,
        }
    }
}
