//! The types of expressions. A number's type is its dimension and its grain.

use std::collections::BTreeMap;
use std::rc::Rc;

use dashu_int::UBig;
use dashu_int::ops::{Abs, BitTest, Gcd, UnsignedAbs};

use super::Checker;
use crate::contract::{EnumId, Expr, ExprKind, KindId, Measure, Numeric, Per, RecordId, Span, Type, UnitId};
use crate::diagnostic::codes;
use crate::show;
use crate::source_limits::{DIGITS, UNIT_POWER};
use crate::value::{Number, Value};

#[derive(Clone, Debug)]
pub enum Ty {
    Bool,
    Number(Quantity),
    Enum(EnumId),
    Id(KindId),
    Record(RecordId),
    List(RecordId),
}

#[derive(Clone, Debug)]
pub struct Quantity {
    pub dimension: Dimension,
    pub grain: Grain,
    /// It reads as a percentage. That changes messages and lints, never meaning.
    pub is_percent: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dimension {
    /// A bare `0`, which fits any unit.
    Any,
    Date,
    Plain,
    Single(Base),
    /// Any other product of powers, none of them zero.
    Product(Rc<BTreeMap<Base, i32>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Base {
    Unit(UnitId),
    Days,
}

impl Dimension {
    pub fn of(measure: Measure) -> Self {
        match measure {
            Measure::Int | Measure::Percent => Self::Plain,
            Measure::Date => Self::Date,
            Measure::Days => Self::Single(Base::Days),
            Measure::Unit(unit) => Self::Single(Base::Unit(unit)),
            Measure::Price(unit, per) => {
                let per = match per {
                    Per::Days => Base::Days,
                    Per::Unit(per) => Base::Unit(per),
                };
                Self::from_powers([(Base::Unit(unit), 1), (per, -1)])
            }
        }
    }

    pub fn powers(&self) -> Vec<(Base, i32)> {
        match self {
            Self::Any | Self::Date | Self::Plain => Vec::new(),
            Self::Single(base) => vec![(*base, 1)],
            Self::Product(powers) => powers.iter().map(|(base, power)| (*base, *power)).collect(),
        }
    }

    fn from_powers(factors: impl IntoIterator<Item = (Base, i32)>) -> Self {
        let mut powers = BTreeMap::new();
        factors.into_iter().for_each(|(base, power)| *powers.entry(base).or_default() += power);
        powers.retain(|_, power| *power != 0);
        match (powers.len(), powers.first_key_value()) {
            (0, _) => Self::Plain,
            (1, Some((base, 1))) => Self::Single(*base),
            _ => Self::Product(powers.into()),
        }
    }

    /// This times `other` to the power `sign`. `None` past the limit on the units in one product.
    pub fn times(&self, other: &Self, sign: i32) -> Option<Self> {
        let others = other.powers().into_iter().map(|(base, power)| (base, power * sign));
        let product = Self::from_powers(self.powers().into_iter().chain(others));
        (product.powers().iter().map(|(_, power)| power.abs()).sum::<i32>() <= UNIT_POWER).then_some(product)
    }

    /// The dimension that both have, if they have one.
    pub fn shared_with(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Any, dimension) | (dimension, Self::Any) if *dimension != Self::Date => {
                Some(dimension.clone())
            }
            _ => (self == other).then(|| self.clone()),
        }
    }
}

/// Every value of the expression is a whole multiple of this. `None` where nothing is known.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grain(pub Option<Number>);

impl Grain {
    /// A grain that is too long to write is forgotten, which only asks the author to round.
    pub fn of(number: &Number) -> Self {
        Self(is_within_digits(number).then(|| number.clone().abs()))
    }

    pub fn common(&self, other: &Self) -> Self {
        let (Some(left), Some(right)) = (&self.0, &other.0) else { return Self(None) };
        if left == right || right.is_zero() {
            return self.clone();
        }
        let numerator = left.numerator().unsigned_abs().gcd(right.numerator().unsigned_abs());
        let denominator =
            left.denominator() / left.denominator().gcd(right.denominator()) * right.denominator();
        Self::of(&Number::from_parts(numerator.into(), denominator))
    }

    pub fn times(&self, other: &Self) -> Self {
        self.0.as_ref().zip(other.0.as_ref()).map_or(Self(None), |(left, right)| Self::of(&(left * right)))
    }

    pub fn is_multiple_of(&self, step: &Number) -> bool {
        self.0.as_ref().is_some_and(|grain| step.is_one() && grain.is_int() || (grain / step).is_int())
    }
}

pub fn is_within_digits(number: &Number) -> bool {
    let is_short = |part: &UBig| part.bit_len() <= 3 * DIGITS || *part < UBig::from(10_u8).pow(DIGITS);
    is_short(&number.numerator().unsigned_abs()) && is_short(number.denominator())
}

impl Ty {
    pub fn number(dimension: Dimension, grain: Grain) -> Self {
        Self::Number(Quantity { dimension, grain, is_percent: false })
    }

    pub fn of(ty: &Type) -> Self {
        match ty {
            Type::Bool => Self::Bool,
            Type::Enum(id) => Self::Enum(*id),
            Type::Id(kind) => Self::Id(*kind),
            Type::Record(record) => Self::Record(*record),
            Type::List { record, .. } => Self::List(*record),
            Type::Number(numeric) => Self::Number(Quantity {
                dimension: Dimension::of(numeric.measure),
                grain: Grain(Some(numeric.step.clone())),
                is_percent: numeric.measure == Measure::Percent,
            }),
        }
    }

    /// The type of a choice between the two, if they have one.
    pub fn shared_with(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => Some(Self::Number(Quantity {
                dimension: left.dimension.shared_with(&right.dimension)?,
                grain: left.grain.common(&right.grain),
                is_percent: left.is_percent || right.is_percent,
            })),
            (Self::Bool, Self::Bool) => Some(Self::Bool),
            (Self::Enum(left), Self::Enum(right)) if left == right => Some(self.clone()),
            (Self::Id(left), Self::Id(right)) if left == right => Some(self.clone()),
            (Self::Record(left), Self::Record(right)) if left == right => Some(self.clone()),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Typed {
    pub expr: Expr,
    pub ty: Ty,
}

impl Typed {
    pub fn new(kind: ExprKind, span: Span, ty: Ty) -> Self {
        let of_enum = if let Ty::Enum(id) = ty { Some(id) } else { None };
        Self { expr: Expr { kind, span, of_enum }, ty }
    }

    pub fn constant_number(&self) -> Option<&Number> {
        match &self.expr.kind {
            ExprKind::Literal(Value::Number(number)) => Some(number),
            _ => None,
        }
    }
}

impl Checker<'_> {
    pub(super) fn type_name(&self, ty: &Ty) -> String {
        match ty {
            Ty::Bool => "bool".into(),
            Ty::Enum(id) => self.contract[*id].heading.name.clone(),
            Ty::Id(kind) => self.contract[*kind].name.clone(),
            Ty::Record(record) => self.contract[*record].heading.name.clone(),
            Ty::List(record) => format!("list[{}]", self.contract[*record].heading.name),
            Ty::Number(Quantity { dimension, is_percent, .. }) => match dimension {
                Dimension::Date => "date".into(),
                Dimension::Any | Dimension::Plain => if *is_percent { "percent" } else { "int" }.into(),
                _ => self.product_name(&dimension.powers()),
            },
        }
    }

    pub(super) fn type_to_show(&self, ty: &Ty) -> Option<Type> {
        let quantity = match ty {
            Ty::Bool => return Some(Type::Bool),
            Ty::Enum(id) => return Some(Type::Enum(*id)),
            Ty::Id(kind) => return Some(Type::Id(*kind)),
            Ty::Record(record) => return Some(Type::Record(*record)),
            Ty::List(record) => {
                return Some(Type::List { record: *record, max: self.list_cap, has_max: false });
            }
            Ty::Number(quantity) => quantity,
        };
        let measure = match quantity.dimension.powers()[..] {
            [] if quantity.dimension == Dimension::Date => Measure::Date,
            [] if quantity.is_percent => Measure::Percent,
            [] => Measure::Int,
            [(Base::Days, 1)] => Measure::Days,
            [(Base::Unit(unit), 1)] => Measure::Unit(unit),
            [(Base::Unit(unit), 1), (Base::Days, -1)] => Measure::Price(unit, Per::Days),
            [(Base::Unit(unit), 1), (Base::Unit(per), -1)]
            | [(Base::Unit(per), -1), (Base::Unit(unit), 1)] => Measure::Price(unit, Per::Unit(per)),
            _ => return None,
        };
        Some(Type::Number(Numeric {
            measure,
            step: self.step_of(measure),
            low: None,
            high: None,
            exact: true,
        }))
    }

    fn product_name(&self, powers: &[(Base, i32)]) -> String {
        let side = |sign: i32| {
            let names = powers.iter().flat_map(|(base, power)| {
                let name = match base {
                    Base::Days => "days",
                    Base::Unit(unit) => &self.contract[*unit].heading.name,
                };
                std::iter::repeat_n(name, usize::try_from(power * sign).unwrap_or(0))
            });
            names.collect::<Vec<_>>()
        };
        let above = if side(1).is_empty() { "1".into() } else { side(1).join(" * ") };
        side(-1).iter().fold(above, |name, below| format!("{name} per {below}"))
    }

    pub(super) fn step_of(&self, measure: Measure) -> Number {
        let decimals =
            if measure == Measure::Percent { 4 } else { show::decimals_of(&self.contract, measure) };
        Number::from_parts(1.into(), UBig::from(10_u8).pow(decimals))
    }

    pub(super) fn mismatch<T>(&mut self, found: &Typed, wanted: &Ty) -> Option<T> {
        let (span, name) = (found.expr.span, self.type_name(wanted));
        let message =
            format!("expected `{name}`, but {} is `{}`", self.quote(span), self.type_name(&found.ty));
        let error = codes::TYPE_MISMATCH.at(span, message);
        let error = match self.conversion_hint(found, wanted) {
            Some(hint) => error.help(hint),
            None => error,
        };
        self.fail(error)
    }

    pub(super) fn conversion_hint(&self, found: &Typed, wanted: &Ty) -> Option<String> {
        let (Ty::Number(has), text) = (&found.ty, &self.source[found.expr.span.start..found.expr.span.end])
        else {
            return None;
        };
        let name = self.type_name(wanted);
        match (&has.dimension, wanted) {
            (_, Ty::Bool) => Some("a condition compares: write `… > 0`, for example".into()),
            (Dimension::Plain, Ty::Number(Quantity { dimension: Dimension::Date, .. })) => {
                Some(crate::syntax::lex::DATE_HELP.into())
            }
            (Dimension::Plain, Ty::Number(Quantity { dimension: Dimension::Single(_), .. })) => {
                let is_bare = text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'_' | b'.'));
                Some(if is_bare {
                    format!("write the unit: `{text} {name}`")
                } else {
                    format!("multiply by an amount, such as `1 {name}`")
                })
            }
            (
                Dimension::Single(_),
                Ty::Number(Quantity { dimension: Dimension::Single(Base::Unit(_)), .. }),
            ) => Some(format!(
                "convert it by multiplying with a price in `{name} per {}`",
                self.type_name(&found.ty)
            )),
            (Dimension::Single(_), Ty::Number(Quantity { dimension: Dimension::Plain, .. })) => {
                Some(format!("divide by `1 {}` to get a plain number", self.type_name(&found.ty)))
            }
            _ => None,
        }
    }

    /// The value as one that is moved, stored, passed or returned as `wanted`: in its unit, and in whole steps.
    pub(super) fn fit(&mut self, found: Typed, wanted: &Type) -> Option<Expr> {
        let fits = match (&found.ty, wanted) {
            (Ty::Number(has), Type::Number(numeric)) => {
                has.dimension.shared_with(&Dimension::of(numeric.measure)).is_some()
            }
            _ => found.ty.shared_with(&Ty::of(wanted)).is_some(),
        };
        if !fits {
            return self.mismatch(&found, &Ty::of(wanted));
        }
        if let (Ty::Number(has), Type::Number(numeric)) = (&found.ty, wanted)
            && !numeric.exact
            && !has.grain.is_multiple_of(&numeric.step)
        {
            let span = found.expr.span;
            let step = show::quantity(&self.contract, &numeric.step, numeric.measure);
            let verb = if found.constant_number().is_some() { "is not" } else { "need not be" };
            let message = format!("{} {verb} a whole multiple of {step}", self.quote(span));
            let step = if numeric.measure == Measure::Percent { ", 0.01%" } else { "" };
            let help = format!(
                "say who gets the remainder: `round_down(…{step})`, `round_up`, `round_half_up` or `round_half_even`"
            );
            return self.fail(codes::NEEDS_ROUNDING.at(span, message).help(help));
        }
        Some(found.expr)
    }
}
