//! A value with its unit, which needs no contract to be shown.

use proof_manifest_dsl::contract::{Contract, Expr, ExprKind, Fold, Measure, Type};
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_dsl::{show, tokens_of};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quantity {
    /// As a contract writes it: `1_200 SEK`.
    pub written: String,
    /// As a log writes it: `1200.00`.
    pub logged: String,
    /// `SEK`, `percent` or `days`. A value that is no amount has none.
    pub unit: Option<String>,
}

impl Quantity {
    pub fn of(contract: &Contract, value: &Value, ty: &Type) -> Self {
        match (value, ty) {
            (Value::Number(number), Type::Number(numeric)) => {
                Self::of_number(contract, number, numeric.measure)
            }
            _ => Self::of_text(show::value(contract, value, ty)),
        }
    }

    pub fn of_text(text: String) -> Self {
        Self { written: text.clone(), logged: text, unit: None }
    }

    pub fn of_number(contract: &Contract, number: &Number, measure: Measure) -> Self {
        Self {
            written: show::quantity(contract, number, measure),
            logged: show::logged_number(contract, number, measure),
            unit: (measure != Measure::Date).then(|| show::measure(contract, measure)),
        }
    }
}

pub fn measure_of_type(ty: &Type) -> Option<Measure> {
    if let Type::Number(numeric) = ty { Some(numeric.measure) } else { None }
}

/// What an expression without locals measures, where its names and literals show that.
pub fn measure_of(contract: &Contract, expression: &Expr) -> Option<Measure> {
    let of = |part: &Expr| measure_of(contract, part);
    match &expression.kind {
        ExprKind::Read(entry) | ExprKind::Inflow(entry) | ExprKind::Outflow(entry) => {
            measure_of_type(&contract[entry.place].ty)
        }
        ExprKind::Call { function, .. } => measure_of_type(&contract[*function].result_type),
        ExprKind::Expansion(expansion) => measure_of_type(expansion.ty.as_ref()?),
        ExprKind::Now | ExprKind::AddMonths(..) => Some(Measure::Date),
        ExprKind::CountRegister(_) => Some(Measure::Int),
        ExprKind::Negate(inner) | ExprKind::Abs(inner) | ExprKind::Round { value: inner, .. } => of(inner),
        ExprKind::Aggregate(aggregate) if aggregate.fold == Fold::Sum => of(&aggregate.body),
        ExprKind::If { then, otherwise, .. } => of(then).or_else(|| of(otherwise)),
        ExprKind::Match { arms, .. } => arms.iter().find_map(|arm| of(&arm.body)),
        ExprKind::Min(parts) | ExprKind::Max(parts) => parts.iter().find_map(of),
        // A sum with a date in it may be a date or a number of days.
        ExprKind::Add(parts) => {
            let known = Vec::from_iter(parts.iter().filter_map(of));
            known.first().copied().filter(|_| {
                !known.contains(&Measure::Date)
                    && (known.len() == parts.len() || !known.contains(&Measure::Days))
            })
        }
        ExprKind::Multiply(left, right) => match (of(left)?, of(right)?) {
            (Measure::Percent | Measure::Int, unit @ Measure::Unit(_))
            | (unit @ Measure::Unit(_), Measure::Percent | Measure::Int) => Some(unit),
            _ => None,
        },
        ExprKind::Literal(_) => {
            let text = tokens_of(&contract.source, expression.span);
            let constant = contract.constants.iter().find(|constant| constant.heading.name == text);
            let unit = || {
                let (number, name) = text.split_once(' ')?;
                let position = contract.units.iter().position(|unit| {
                    unit.heading.name == name && number.starts_with(|first: char| first.is_ascii_digit())
                })?;
                Some(Measure::Unit(proof_manifest_dsl::contract::UnitId(position)))
            };
            let is_percentage = text.ends_with('%') && !text.contains(' ');
            constant
                .and_then(|constant| measure_of_type(constant.ty.as_ref()?))
                .or_else(unit)
                .or(is_percentage.then_some(Measure::Percent))
        }
        _ => None,
    }
}
