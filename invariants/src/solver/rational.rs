//! Exact fractions that live in machine words for as long as they fit.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};

use dashu_int::ops::BitTest;
use dashu_ratio::RBig;
use proof_manifest_kernel::Int;

/// Always in lowest terms, and `Small` if it can be, so equal numbers look equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Rational {
    /// The denominator is positive, and the numerator can be negated.
    Small(i64, i64),
    Big(Box<RBig>),
}

use Rational::{Big, Small};

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b > 1 {
        (a, b) = (b, a % b);
    }
    if b == 1 { 1 } else { a }
}

impl Rational {
    pub const ZERO: Self = Small(0, 1);
    pub const ONE: Self = Small(1, 1);

    #[inline]
    fn whole(number: i128) -> Self {
        match i64::try_from(number) {
            Ok(small) if small != i64::MIN => Small(small, 1),
            _ => Big(Box::new(RBig::from(number))),
        }
    }

    /// The denominator is positive.
    fn ratio(numerator: i128, denominator: i128) -> Self {
        match (i64::try_from(numerator), i64::try_from(denominator)) {
            (Ok(numerator), Ok(denominator)) if numerator != i64::MIN => {
                let common = gcd(numerator.unsigned_abs(), denominator.unsigned_abs()).cast_signed();
                if common == 1 {
                    Small(numerator, denominator)
                } else {
                    Small(numerator / common, denominator / common)
                }
            }
            _ => RBig::from_parts_signed(numerator.into(), denominator.into()).into(),
        }
    }

    pub fn to_big(&self) -> RBig {
        match self {
            Small(numerator, denominator) => {
                RBig::from_parts_signed((*numerator).into(), (*denominator).into())
            }
            Big(number) => (**number).clone(),
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self, Small(0, _))
    }

    #[inline]
    pub fn is_positive(&self) -> bool {
        match self {
            Small(numerator, _) => *numerator > 0,
            Big(number) => **number > RBig::ZERO,
        }
    }

    #[inline]
    pub fn is_whole(&self) -> bool {
        match self {
            Small(_, denominator) => *denominator == 1,
            Big(number) => number.is_int(),
        }
    }

    pub fn abs(&self) -> Self {
        if self.is_positive() { self.clone() } else { -self }
    }

    pub fn floor(&self) -> Self {
        match self {
            Small(numerator, denominator) => Small(numerator.div_euclid(*denominator), 1),
            Big(number) => (&number.floor()).into(),
        }
    }

    /// Rounded down.
    pub fn to_int(&self) -> Int {
        match self {
            Small(numerator, denominator) => numerator.div_euclid(*denominator).into(),
            Big(number) => number.floor(),
        }
    }

    pub fn denominator(&self) -> Self {
        match self {
            Small(_, denominator) => Small(*denominator, 1),
            Big(number) => (&Int::from(number.denominator().clone())).into(),
        }
    }

    /// About how many operations on words one on this number costs.
    #[inline]
    pub fn cost(&self) -> usize {
        match self {
            Small(_, 1) => 2,
            Small(..) => 8,
            Big(number) => 50 + ((number.numerator().bit_len() + number.denominator().bit_len()) / 24).pow(2),
        }
    }

    /// The least positive number that makes all of these whole.
    pub fn common_denominator<'a>(numbers: impl IntoIterator<Item = &'a Self>) -> Self {
        numbers.into_iter().fold(Self::ONE, |common, next| &common * &(&common * next).denominator())
    }
}

impl From<i64> for Rational {
    fn from(number: i64) -> Self {
        Self::whole(number.into())
    }
}

impl From<&Int> for Rational {
    #[inline]
    fn from(number: &Int) -> Self {
        i64::try_from(number).map_or_else(|_| Big(Box::new(number.clone().into())), Self::from)
    }
}

impl From<RBig> for Rational {
    fn from(number: RBig) -> Self {
        match (i64::try_from(number.numerator()), i64::try_from(number.denominator())) {
            (Ok(numerator), Ok(denominator)) if numerator != i64::MIN => Small(numerator, denominator),
            _ => Big(Box::new(number)),
        }
    }
}

fn wide(a: i64, b: i64) -> i128 {
    i128::from(a).wrapping_mul(b.into())
}

impl Add for &Rational {
    type Output = Rational;
    #[inline]
    fn add(self, other: Self) -> Rational {
        match (self, other) {
            (Small(a, 1), Small(b, 1)) => Rational::whole(i128::from(*a) + i128::from(*b)),
            (Small(a, x), Small(b, y)) if x == y => {
                Rational::ratio(i128::from(*a) + i128::from(*b), (*x).into())
            }
            (Small(a, x), Small(b, y)) => Rational::ratio(wide(*a, *y) + wide(*b, *x), wide(*x, *y)),
            _ => (self.to_big() + other.to_big()).into(),
        }
    }
}

impl Neg for &Rational {
    type Output = Rational;
    #[inline]
    fn neg(self) -> Rational {
        match self {
            Small(numerator, denominator) => Small(-numerator, *denominator),
            Big(number) => (-&**number).into(),
        }
    }
}

impl Sub for &Rational {
    type Output = Rational;
    #[inline]
    fn sub(self, other: Self) -> Rational {
        self + &-other
    }
}

impl Mul for &Rational {
    type Output = Rational;
    #[inline]
    fn mul(self, other: Self) -> Rational {
        match (self, other) {
            (Small(a, 1), Small(b, 1)) => Rational::whole(wide(*a, *b)),
            (Small(a, x), Small(b, y)) => Rational::ratio(wide(*a, *b), wide(*x, *y)),
            _ => (self.to_big() * other.to_big()).into(),
        }
    }
}

impl Div for &Rational {
    type Output = Rational;
    /// The divisor is never zero.
    fn div(self, other: Self) -> Rational {
        match (self, other) {
            (Small(a, x), Small(b, y)) => Rational::ratio(wide(*a * b.signum(), *y), wide(*x, b.abs())),
            _ => (self.to_big() / other.to_big()).into(),
        }
    }
}

impl Ord for Rational {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Small(a, x), Small(b, y)) => wide(*a, *y).cmp(&wide(*b, *x)),
            _ => self.to_big().cmp(&other.to_big()),
        }
    }
}

impl PartialOrd for Rational {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_big_numbers_agree_at_the_edges() {
        let ends = [i64::MIN, i64::MIN + 1, -6, -1, 0, 1, 4, i64::MAX - 1, i64::MAX];
        let numbers: Vec<RBig> = ends
            .iter()
            .flat_map(|top| [1, 6, i64::MAX].map(|by| RBig::from_parts_signed((*top).into(), by.into())))
            .collect();
        for (a, b) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
            let (x, y) = (Rational::from(a.clone()), Rational::from(b.clone()));
            assert_eq!([&x + &y, &x - &y, &x * &y], [a + b, a - b, a * b].map(Rational::from));
            assert_eq!((x.cmp(&y), x.to_int()), (a.cmp(b), a.floor()));
            assert!(b.is_zero() || &x / &y == (a / b).into());
        }
    }
}
