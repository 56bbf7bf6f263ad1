//! The language's values, as terms over the model's variables.

use std::rc::Rc;

use proof_manifest_kernel::{Int, Polynomial, Var};

use super::Builder;
use crate::formula::Formula;
use crate::interval::Interval;
use crate::terms::Fraction;
use crate::variable::{Dependence, Origin};
use proof_manifest_dsl::contract::{Contract, Field, Type};

#[derive(Clone, Debug)]
pub(super) enum Symbol {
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
pub(super) enum Holder {
    /// In the state.
    Followed(usize),
    Received(usize),
    /// Nowhere: it is a field of the element that an aggregate looks at, and this is its identity.
    Loose(Var),
}

impl Symbol {
    /// What a local holds before it is bound.
    pub const UNBOUND: Self = Self::Bool(Formula::FALSE);

    /// The value of a variable that holds this type. An id is only its identity, and has no entries yet.
    pub fn of(term: Polynomial, ty: &Type, is_set: impl FnOnce(&Polynomial) -> Formula) -> Self {
        match ty {
            Type::Number(numeric) => Self::Number(Fraction::of_steps(&term, &numeric.step)),
            Type::Bool => Self::Bool(is_set(&term)),
            _ => Self::Variant(term),
        }
    }
}

/// The values of a type, in its steps.
pub(super) fn range_of(contract: &Contract, ty: &Type) -> Interval {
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

impl Builder<'_> {
    /// A new variable for a parameter or field that is no record.
    pub(super) fn input(&mut self, name: String, ty: &Type, depends: Dependence) -> Var {
        let bounds = range_of(self.contract, ty);
        if let (Some(low), Some(high)) = (&bounds.low, &bounds.high)
            && high < low
        {
            self.give_up(format!("no value lies in the range of `{name}`"));
        }
        match ty {
            Type::Id(_) => {
                self.terms.choose(Origin::Identity { name }, bounds, depends.with(Dependence::FIXED_ID))
            }
            _ => self.terms.choose(Origin::Input { name, ty: ty.clone() }, bounds, depends),
        }
    }

    /// The value of an input. An id gets entries of its own unless it is `loose`.
    pub(super) fn symbol_of_input(&mut self, input: Var, ty: &Type, loose: bool) -> Symbol {
        match ty {
            Type::Id(_) if loose || !self.spend(0) => Symbol::Id(vec![(Formula::TRUE, Holder::Loose(input))]),
            Type::Id(kind) => Symbol::Id(vec![(Formula::TRUE, Holder::Received(self.receive(*kind, input)))]),
            _ => Symbol::of(input.into(), ty, |flag| self.terms.is_set(flag)),
        }
    }

    pub(super) fn field_inputs(&mut self, name: &str, fields: &[Field], depends: Dependence) -> Vec<Var> {
        fields.iter().map(|field| self.input(format!("{name}.{}", field.name), &field.ty, depends)).collect()
    }

    pub(super) fn record_of_inputs(&mut self, inputs: &[Var], fields: &[Field], loose: bool) -> Symbol {
        let each =
            inputs.iter().zip(fields).map(|(input, field)| self.symbol_of_input(*input, &field.ty, loose));
        Symbol::Record(each.collect())
    }

    /// What a variable of this type holds for the value.
    pub(super) fn term_of(&mut self, value: &Symbol, ty: &Type) -> Polynomial {
        match (value, ty) {
            (Symbol::Number(number), Type::Number(numeric)) => self.terms.steps(number, &numeric.step),
            (Symbol::Bool(formula), _) => self.terms.indicator(formula),
            (Symbol::Variant(position), _) => position.clone(),
            _ => self.ill_typed(Polynomial::default()),
        }
    }

    pub(super) fn either(&mut self, condition: &Formula, then: Symbol, otherwise: Symbol) -> Symbol {
        let both = |a: &Formula, b: Formula| Formula::all([a.clone(), b]);
        match (then, otherwise) {
            (Symbol::Number(a), Symbol::Number(b)) => {
                Symbol::Number(self.terms.combine(&a, &b, |terms, a, b| terms.choice(condition, a, b)))
            }
            (Symbol::Variant(a), Symbol::Variant(b)) => Symbol::Variant(self.terms.choice(condition, &a, &b)),
            (Symbol::Bool(a), Symbol::Bool(b)) => {
                let condition = self.terms.named(condition.clone());
                Symbol::Bool(Formula::all([condition.implies(a), condition.negated().implies(b)]))
            }
            (Symbol::Id(a), Symbol::Id(b)) => {
                let condition = self.terms.named(condition.clone());
                let a = a.into_iter().map(|(when, holder)| (both(&condition, when), holder));
                let b = b.into_iter().map(|(when, holder)| (both(&condition.negated(), when), holder));
                let holders: Vec<_> = a.chain(b).collect();
                self.spend(holders.len());
                Symbol::Id(holders)
            }
            (Symbol::Record(a), Symbol::Record(b)) => Symbol::Record(
                a.iter().zip(&*b).map(|(a, b)| self.either(condition, a.clone(), b.clone())).collect(),
            ),
            _ => {
                self.give_up("a choice between two lists has no model".into());
                Symbol::UNBOUND
            }
        }
    }
}
