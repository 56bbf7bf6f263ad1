//! The types of expressions. A number's type is its dimension and its grain.

use std::collections::BTreeMap;
use std::rc::Rc;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd, UnsignedAbs};

use crate::contract::{EnumId, Expr, ExprKind, KindId, Measure, Per, RecordId, Span, Type, UnitId};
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

pub fn bits_of(number: &Number) -> usize {
    number.numerator().bit_len().max(number.denominator().bit_len())
}

pub fn is_within_digits(number: &Number) -> bool {
    let is_short = |part: &UBig| part.bit_len() <= 3 * DIGITS || *part < UBig::from(10_u8).pow(DIGITS);
    is_short(&number.numerator().unsigned_abs()) && is_short(&number.denominator())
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
