//! A model that has no loops and is exact about ids, at the price of short lists and few ids. It allows *less* than
//! the interpreter, so it serves to find runs and never to prove.

use std::borrow::Cow;

use proof_manifest_dsl::contract::{
    Aggregate, Collection, Comparison, Contract, Event, Expr, ExprKind, Field, Fold, LocalId, Measure,
    Numeric, Span, Statement, StatementKind, Type,
};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_kernel::{Clause, Inequality, Polynomial, Var};
use proof_manifest_model::{Origin, Translation, translate_following};

use super::instance::equal;

/// Lists have at most `breadth` elements, and so many ids of each kind are followed. Any other id is untouched, and
/// used in one step.
pub fn translate(contract: &Contract, start: &State, goals: &[Goal], breadth: usize) -> Option<Translation> {
    let mut written_out = Cow::Borrowed(contract);
    for (position, event) in contract.events.iter().enumerate() {
        if event.parameters.iter().any(|parameter| matches!(parameter.ty, Type::List { .. })) {
            write_out_lists(&mut written_out.to_mut().events[position], breadth);
        }
    }
    let mut translation = translate_following(breadth, &written_out, start, goals).ok()?;
    take_other_ids_as_untouched(&mut translation, breadth);
    Some(translation)
}

fn take_other_ids_as_untouched(translation: &mut Translation, followed: usize) {
    let mut added = Vec::new();
    for (rule, turn) in translation.model.rules.iter().zip(&translation.turn_of_rule) {
        let mut clauses = Vec::<Clause>::new();
        for entry in rule.received_ids.iter().flat_map(|id| id.entries.values()) {
            let Some(own) = entry.variables().next() else { continue };
            let Origin::ReceivedEntry { like, identity } = translation.variable(*turn, own).origin else {
                continue;
            };
            let is_followed = Inequality::at_most(&identity.into(), &Polynomial::number(followed - 1));
            let halves = equal(&own.into(), &untouched(translation, like));
            clauses.extend(halves.map(|half| [half, vec![is_followed.clone()]].concat()));
        }
        added.push(clauses);
    }
    // They go first, so that they are among the clauses before each hit.
    for hit in translation.model.targets.iter_mut().flat_map(|target| &mut target.hits) {
        hit.prefix = hit.prefix.map(|prefix| prefix + added[hit.rule].len());
    }
    for (rule, clauses) in translation.model.rules.iter_mut().zip(added) {
        rule.clauses.splice(0..0, clauses);
    }
}

/// In a model's start, the fixed id is untouched.
fn untouched(translation: &Translation, entry: Var) -> Polynomial {
    Polynomial::number(translation.model.start[entry.0].clone())
}

/// Each list becomes its length, and after that a parameter for each element that it can have.
fn write_out_lists(event: &mut Event, longest: usize) {
    let (mut parameters, mut locals, mut positions) = (Vec::new(), Vec::new(), Vec::new());
    let mut lengths = Vec::new();
    for (at, local) in event.body.locals.iter().enumerate() {
        positions.push(LocalId(locals.len()));
        let own = match event.parameters.get(at) {
            Some(list @ Field { ty: Type::List { record, max, .. }, .. }) => {
                let (low, high) = (Some(Number::ZERO), Some(longest.min(*max).into()));
                let count = Numeric { measure: Measure::Int, step: Number::ONE, low, high, exact: false };
                let types =
                    [Type::Number(count)].into_iter().chain(vec![Type::Record(*record); longest.min(*max)]);
                Vec::from_iter(types.map(|ty| Field { ty, ..list.clone() }))
            }
            other => Vec::from_iter(other.cloned()),
        };
        locals.resize(locals.len() + own.len().max(1), local.clone());
        lengths.resize(locals.len(), own.len().saturating_sub(1));
        parameters.extend(own);
    }
    let (body, moved) = (&mut event.body, |local: LocalId| positions[local.0]);
    body.statements.iter_mut().for_each(|statement| statement.renumber_locals(&moved));
    body.ensures.iter_mut().for_each(|check| check.condition.renumber_locals(&moved));
    (event.parameters, body.locals) = (parameters, locals);

    let elements = |list: LocalId| (0..lengths[list.0]).map(move |position| Element { list, position });
    body.edit_expressions(&mut |expression| match &expression.kind {
        ExprKind::CountList(list) => expression.kind = ExprKind::Local(*list),
        ExprKind::Aggregate(aggregate) if let Collection::List(list) = aggregate.over => {
            let parts: Vec<Expr> =
                elements(list).map(|element| element.in_aggregate(aggregate, expression.span)).collect();
            expression.kind = match aggregate.fold {
                Fold::Sum => ExprKind::Add(parts),
                Fold::All => ExprKind::And(parts),
                Fold::Any => ExprKind::Or(parts),
                // An element that does not count stands for one that does, if there is one.
                Fold::Max => {
                    let zero = Expr::literal(Value::Number(Number::ZERO), expression.span);
                    let or_else = |mut part: Expr, other: Expr| {
                        if let ExprKind::If { otherwise, .. } = &mut part.kind {
                            **otherwise = other;
                        }
                        part
                    };
                    let some = parts.iter().cloned().fold(zero, |other, part| or_else(part, other));
                    ExprKind::Max(
                        parts
                            .into_iter()
                            .map(|part| or_else(part, some.clone()))
                            .chain([some.clone()])
                            .collect(),
                    )
                }
            };
        }
        _ => {}
    });
    body.edit_statements(&mut |statement| {
        if let StatementKind::For { binder, over: Collection::List(list), body, .. } = &statement.kind {
            let rounds = elements(*list).map(|element| element.in_loop(*binder, body, statement.span));
            *statement = Statement::sequence(rounds.collect(), statement.span);
        }
    });
}

#[derive(Clone, Copy)]
struct Element {
    list: LocalId,
    position: usize,
}

impl Element {
    fn exists(self, span: Span) -> Expr {
        let position = Expr::literal(Value::Number(self.position.into()), span);
        let length = Expr::new(ExprKind::Local(self.list), span);
        Expr::new(ExprKind::Compare(Comparison::Less, position.into(), length.into()), span)
    }

    fn in_place_of(self, binder: LocalId) -> impl Fn(LocalId) -> LocalId {
        move |local| if local == binder { LocalId(self.list.0 + 1 + self.position) } else { local }
    }

    fn in_aggregate(self, aggregate: &Aggregate, span: Span) -> Expr {
        let conditions = [self.exists(span)].into_iter().chain(aggregate.filter.clone());
        let (condition, body) =
            (Expr::new(ExprKind::And(conditions.collect()), span), aggregate.body.clone());
        let kind = match aggregate.fold {
            Fold::Sum | Fold::Max => {
                let nothing = Expr::literal(Value::Number(Number::ZERO), span);
                ExprKind::If { condition: condition.into(), then: body.into(), otherwise: nothing.into() }
            }
            Fold::All => ExprKind::Implies(condition.into(), body.into()),
            Fold::Any => ExprKind::And(vec![condition, body]),
        };
        let mut part = Expr::new(kind, span);
        part.renumber_locals(&self.in_place_of(aggregate.binder));
        part
    }

    fn in_loop(self, binder: LocalId, body: &[Statement], span: Span) -> Statement {
        let mut round = Statement::only_if(self.exists(span), body.to_vec(), span);
        round.renumber_locals(&self.in_place_of(binder));
        round
    }
}
