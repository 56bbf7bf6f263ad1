//! The language's values, as terms over the model's variables.

use std::rc::Rc;

use proof_manifest_dsl::contract::{Contract, Type};
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_kernel::{Int, Polynomial, Var};

use crate::model::formula::Formula;
use crate::model::fraction::Fraction;
use crate::model::interval::Interval;

#[derive(Clone, Debug)]
pub(crate) enum Symbol {
    Number(Fraction),
    Bool(Formula),
    Variant(Polynomial),
    /// Exactly one of the conditions holds.
    Id(Vec<(Formula, Holder)>),
    Record(Rc<[Symbol]>),
    /// A position among the step's lists.
    List(usize),
}

/// Where an id's entries are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holder {
    /// In the state.
    Followed(usize),
    Hand(usize),
    /// Nowhere: it is a field of the element that an aggregate looks at, and this is its identity.
    Loose(Var),
}

impl Symbol {
    /// What a local holds before it is bound.
    pub const UNBOUND: Self = Self::Bool(Formula::FALSE);

    /// The value of a variable that holds this type. An id is only its identity, and not yet in hand.
    pub fn of(term: Polynomial, ty: &Type, is_set: impl FnOnce(&Polynomial) -> Formula) -> Self {
        match ty {
            Type::Number(numeric) => Self::Number(Fraction::of_steps(&term, &numeric.step)),
            Type::Bool => Self::Bool(is_set(&term)),
            _ => Self::Variant(term),
        }
    }
}

/// The values of a type, in its steps.
pub(crate) fn range_of(contract: &Contract, ty: &Type) -> Interval {
    match ty {
        Type::Number(numeric) => Interval {
            low: numeric.low.as_ref().map(|low| (low / &numeric.step).ceil()),
            high: numeric.high.as_ref().map(|high| (high / &numeric.step).floor()),
        },
        Type::Bool => Interval::between(0, 1),
        Type::Enum(id) => Interval::between(0, Int::from(contract[*id].variants.len()) - 1),
        Type::List { max, .. } => Interval::between(0, *max),
        Type::Id(_) | Type::Record(_) => Interval::at_least(0),
    }
}

/// `None` if the value is no whole number of the type's steps.
pub(crate) fn in_steps(value: &Value, ty: &Type) -> Option<Int> {
    match (value, ty) {
        (Value::Number(number), Type::Number(numeric)) => {
            Some(number / &numeric.step).filter(Number::is_int).map(|steps| steps.floor())
        }
        (Value::Bool(truth), _) => Some((*truth).into()),
        (Value::Variant(position), _) => Some((*position).into()),
        _ => None,
    }
}
