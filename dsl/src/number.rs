//! Exact fractions, which live in two machine words for as long as they fit, and otherwise in `dashu`.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

/// An exact number in whole units: 7.5 hours is 15/2, 10% is 1/10, and a date is its [`Day`] number.
///
/// [`Day`]: crate::calendar::Day
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Number(Form);

/// Always in lowest terms, and `Small` if it can be, so equal numbers look equal.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Form {
    /// The denominator is positive, and the numerator can be negated. So no sum of two products overflows 128 bits.
    Small(i64, i64),
    Big(Box<RBig>),
}

use Form::{Big, Small};

fn gcd(mut one: u64, mut other: u64) -> u64 {
    while other != 0 {
        (one, other) = (other, one % other);
    }
    one
}

impl Number {
    pub const ZERO: Self = Self(Small(0, 1));
    pub const ONE: Self = Self(Small(1, 1));
    pub const NEG_ONE: Self = Self(Small(-1, 1));

    /// The denominator must not be zero.
    #[inline]
    pub fn ratio(numerator: i128, denominator: i128) -> Self {
        match (i64::try_from(numerator), i64::try_from(denominator)) {
            (Ok(numerator), Ok(1)) if numerator != i64::MIN => Self(Small(numerator, 1)),
            (Ok(numerator), Ok(denominator @ 2..)) if numerator != i64::MIN => {
                match gcd(numerator.unsigned_abs(), denominator.unsigned_abs()).cast_signed() {
                    1 => Self(Small(numerator, denominator)),
                    common => Self(Small(numerator / common, denominator / common)),
                }
            }
            _ => Self::of_wide(numerator, denominator),
        }
    }

    #[cold]
    fn of_wide(numerator: i128, denominator: i128) -> Self {
        RBig::from_parts_signed(numerator.into(), denominator.into()).into()
    }

    /// The denominator must not be zero.
    pub fn from_parts(numerator: IBig, denominator: UBig) -> Self {
        RBig::from_parts(numerator, denominator).into()
    }

    fn to_big(&self) -> RBig {
        RBig::from_parts(self.numerator(), self.denominator())
    }

    /// Calls `with` on both as `dashu` has them.
    #[cold]
    fn widened<T>(&self, other: &Self, with: impl FnOnce(&RBig, &RBig) -> T) -> T {
        match (&self.0, &other.0) {
            (Big(own), Big(other)) => with(own, other),
            (Big(own), _) => with(own, &other.to_big()),
            (_, Big(other)) => with(&self.to_big(), other),
            _ => with(&self.to_big(), &other.to_big()),
        }
    }

    /// The numerator and the denominator, if both fit.
    #[inline]
    fn words(&self) -> Option<(i128, i128)> {
        if let Small(numerator, denominator) = self.0 {
            Some((numerator.into(), denominator.into()))
        } else {
            None
        }
    }

    pub fn numerator(&self) -> IBig {
        match &self.0 {
            Small(numerator, _) => (*numerator).into(),
            Big(number) => number.numerator().clone(),
        }
    }

    pub fn denominator(&self) -> UBig {
        match &self.0 {
            Small(_, denominator) => denominator.unsigned_abs().into(),
            Big(number) => number.denominator().clone(),
        }
    }

    /// The bits of the numerator, and of the denominator.
    #[inline]
    pub fn bits(&self) -> [usize; 2] {
        match &self.0 {
            Small(numerator, denominator) => {
                [numerator, denominator].map(|part| 64 - part.unsigned_abs().leading_zeros() as usize)
            }
            Big(number) => [number.numerator().bit_len(), number.denominator().bit_len()],
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Small(0, _))
    }

    #[inline]
    pub fn is_one(&self) -> bool {
        matches!(self.0, Small(1, 1))
    }

    #[inline]
    pub fn is_int(&self) -> bool {
        match &self.0 {
            Small(_, denominator) => *denominator == 1,
            Big(number) => number.is_int(),
        }
    }

    /// Whether it is a whole number of these steps, which are not zero.
    #[inline]
    pub fn is_multiple_of(&self, step: &Self) -> bool {
        match (&self.0, &step.0) {
            (Small(_, own), Small(1, denominator)) => denominator % own == 0,
            _ => (self / step).is_int(),
        }
    }

    pub fn floor(&self) -> IBig {
        match &self.0 {
            Small(numerator, denominator) => numerator.div_euclid(*denominator).into(),
            Big(number) => number.floor(),
        }
    }

    pub fn ceil(&self) -> IBig {
        -(-self).floor()
    }

    /// The whole number toward zero, and the rest.
    pub fn split_at_point(&self) -> (IBig, Self) {
        let whole = if *self < Self::ZERO { self.ceil() } else { self.floor() };
        (whole.clone(), self - Self::from(whole))
    }

    #[must_use]
    pub fn abs(&self) -> Self {
        if *self < Self::ZERO { -self } else { self.clone() }
    }

    #[must_use]
    pub fn pow(&self, exponent: usize) -> Self {
        Self::from_parts(self.numerator().pow(exponent), self.denominator().pow(exponent))
    }

    /// The nearest float, for what is only drawn or guessed.
    pub fn to_f64(&self) -> f64 {
        self.widened(self, |number, _| number.to_f64().value())
    }
}

impl Default for Number {
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<RBig> for Number {
    fn from(number: RBig) -> Self {
        match (i64::try_from(number.numerator()), i64::try_from(number.denominator())) {
            (Ok(numerator), Ok(denominator)) if numerator != i64::MIN => Self(Small(numerator, denominator)),
            _ => Self(Big(number.into())),
        }
    }
}

macro_rules! from_wholes {
    ($($whole:ty),*) => {$(
        impl From<$whole> for Number {
            #[inline]
            fn from(whole: $whole) -> Self {
                i128::try_from(whole.clone()).map_or_else(|_| RBig::from(whole).into(), |small| Self::ratio(small, 1))
            }
        }
    )*};
}

from_wholes!(u8, u16, i32, u32, i64, u64, usize, i128, IBig, UBig);

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match self.words().zip(other.words()) {
            Some(((a, b), (c, d))) => (a * d).cmp(&(c * b)),
            None => self.widened(other, RBig::cmp),
        }
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Neg for &Number {
    type Output = Number;

    #[inline]
    fn neg(self) -> Number {
        match &self.0 {
            Small(numerator, denominator) => Number(Small(-numerator, *denominator)),
            Big(number) => (-&**number).into(),
        }
    }
}

impl Neg for Number {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        -&self
    }
}

/// Gives an operator for `a/b` and `c/d`, whether each is owned or borrowed.
macro_rules! operator {
    ($name:ident $method:ident, $assign:ident $assign_method:ident, |$a:ident, $b:ident, $c:ident, $d:ident| $small:expr) => {
        impl $name<&Number> for &Number {
            type Output = Number;

            #[inline]
            fn $method(self, other: &Number) -> Number {
                match self.words().zip(other.words()) {
                    Some((($a, $b), ($c, $d))) => $small,
                    None => self.widened(other, |own, other| own.$method(other).into()),
                }
            }
        }
        operator!($name $method: Number, Number; Number, &Number; &Number, Number);
        impl<T: std::borrow::Borrow<Number>> $assign<T> for Number {
            #[inline]
            fn $assign_method(&mut self, other: T) {
                *self = (&*self).$method(other.borrow());
            }
        }
    };
    ($name:ident $method:ident: $($left:ty, $right:ty);*) => {$(
        impl $name<$right> for $left {
            type Output = Number;

            #[inline]
            fn $method(self, other: $right) -> Number {
                <&Number as $name<&Number>>::$method(&self, &other)
            }
        }
    )*};
}

/// So many steps.
impl Mul<&Number> for IBig {
    type Output = Number;

    fn mul(self, step: &Number) -> Number {
        Number::from(self) * step
    }
}

operator!(Add add, AddAssign add_assign, |a, b, c, d| if b == d { Number::ratio(a + c, b) } else { Number::ratio(a * d + c * b, b * d) });
operator!(Sub sub, SubAssign sub_assign, |a, b, c, d| if b == d { Number::ratio(a - c, b) } else { Number::ratio(a * d - c * b, b * d) });
operator!(Mul mul, MulAssign mul_assign, |a, b, c, d| Number::ratio(a * c, b * d));
operator!(Div div, DivAssign div_assign, |a, b, c, d| Number::ratio(a * d * c.signum(), b * c.abs()));

/// `15/2`, or `7`.
impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Small(whole, 1) => fmt::Display::fmt(&whole, out),
            _ => write!(out, "{}", self.to_big()),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::str::FromStr for Number {
    type Err = <RBig as std::str::FromStr>::Err;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<RBig>().map(Self::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_operation_agrees_with_dashu_on_both_sides_of_a_word() {
        let edges = [
            0,
            1,
            2,
            3,
            100,
            1 << 31,
            (1 << 62) + 1,
            (1 << 63) - 1,
            1 << 63,
            (1 << 63) + 1,
            1 << 64,
            3 << 100_i128,
        ];
        let parts = edges
            .iter()
            .flat_map(|top| edges[1..].iter().flat_map(move |bottom| [(*top, *bottom), (-top, *bottom)]));
        let all = Vec::from_iter(parts.map(|(top, bottom): (i128, i128)| {
            (Number::ratio(top, bottom), RBig::from_parts_signed(top.into(), bottom.into()))
        }));
        let same = |own: Number, big: RBig| {
            assert_eq!((own.numerator(), own.denominator()), big.clone().into_parts());
            assert_eq!(own, big.into());
        };
        for (own, big) in &all {
            same(-own, -big);
            same(own.pow(3), big * big * big);
            same(own.split_at_point().1, big.fract());
            assert_eq!(
                (own.floor(), own.ceil(), own.split_at_point().0),
                (big.floor(), big.ceil(), big.trunc())
            );
            assert_eq!(
                (own.bits(), own.is_int()),
                ([big.numerator().bit_len(), big.denominator().bit_len()], big.is_int())
            );
            assert_eq!(own.to_string().parse(), Ok(own.clone()));
            for (other, other_big) in &all {
                same(own + other, big + other_big);
                same(own - other, big - other_big);
                same(own * other, big * other_big);
                assert_eq!(own.cmp(other), big.cmp(other_big));
                if !other.is_zero() {
                    same(own / other, big / other_big);
                    assert_eq!(own.is_multiple_of(other), (big / other_big).is_int());
                }
            }
        }
    }
}
