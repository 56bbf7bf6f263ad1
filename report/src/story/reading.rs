//! The value that a step read, in the unit of what it read it from.

use proof_manifest_dsl::contract::{Contract, Expr, ExprKind, Local, Measure, Owner, Span, Type};
use proof_manifest_dsl::show::{quantity, value};
use proof_manifest_dsl::tokens_of;
use proof_manifest_dsl::value::Value;

/// The value of a name, entry or call, in its unit. Any other expression's number is shown bare.
pub fn reading(contract: &Contract, expression: &Expr, read: &Value) -> String {
    match (&expression.kind, read) {
        (ExprKind::Now, Value::Number(day)) => quantity(contract, day, Measure::Date),
        (ExprKind::Old(inner), _) => reading(contract, inner, read),
        _ => value(contract, read, &type_of_name(contract, expression).unwrap_or(Type::Bool)),
    }
}

/// The type of a name, entry or call, without its range.
fn type_of_name(contract: &Contract, expression: &Expr) -> Option<Type> {
    let locals = || {
        let stands_in = |span: Span| span.start <= expression.span.start && expression.span.end <= span.end;
        match contract.owners().find(|owner| stands_in(contract.heading_of(*owner).span)) {
            Some(Owner::Promise(promise)) => &contract[promise].locals[..],
            owner => owner.and_then(|owner| contract.body_of(owner)).map_or(&[][..], |body| &body.locals),
        }
    };
    match &expression.kind {
        _ if expression.of_enum.is_some() => expression.of_enum.map(Type::Enum),
        ExprKind::Literal(_) => {
            let name = tokens_of(&contract.source, expression.span);
            let constant = contract.constants.iter().find(|constant| constant.heading.name == name);
            let is_bound = |local: &&Local| local.name == name && local.span < expression.span;
            constant
                .map(|constant| &constant.ty)
                .or_else(|| Some(&locals().iter().rfind(is_bound)?.ty))?
                .clone()
        }
        ExprKind::Local(local) => locals().get(local.0)?.ty.clone(),
        ExprKind::Field(local, field) => match locals().get(local.0)?.ty {
            Some(Type::Record(record)) => Some(contract[record].fields.get(*field)?.ty.clone()),
            _ => None,
        },
        ExprKind::Read(entry) | ExprKind::Inflow(entry) | ExprKind::Outflow(entry) => {
            Some(contract[entry.place].ty.clone())
        }
        ExprKind::Call { function, .. } => Some(contract[*function].result_type.clone()),
        ExprKind::Expansion(expansion) => expansion.ty.clone(),
        ExprKind::Aggregate(aggregate) => type_of_name(contract, &aggregate.body),
        _ => None,
    }
}
