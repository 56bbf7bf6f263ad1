//! The language's exact numbers, as one integer term over another.

use dashu_int::ops::Gcd;
use proof_manifest_kernel::{Int, Polynomial};

use crate::model::formula::Formula;
use crate::model::operations::without_common_factor;
use crate::model::terms::Terms;
use proof_manifest_dsl::contract::{Comparison, Rounding};
use proof_manifest_dsl::value::Number;

/// The denominator is always 1 or more. It is a constant unless the contract divides by a run-time value.
#[derive(Clone, Debug)]
pub struct Fraction {
    pub numerator: Polynomial,
    pub denominator: Polynomial,
}

impl Fraction {
    pub fn whole(numerator: Polynomial) -> Self {
        Self { numerator, denominator: Polynomial::number(1) }
    }

    pub fn constant(number: &Number) -> Self {
        Self::of_steps(&Polynomial::number(1), number)
    }

    pub fn of_steps(count: &Polynomial, step: &Number) -> Self {
        Self {
            numerator: count.times(&step.numerator()),
            denominator: Polynomial::number(step.denominator()),
        }
    }

    pub fn negated(&self) -> Self {
        Self { numerator: -&self.numerator, denominator: self.denominator.clone() }
    }

    fn reduced(numerator: &Polynomial, denominator: &Polynomial) -> Self {
        let (_, numerator, denominator) = without_common_factor(numerator, denominator);
        Self { numerator, denominator }
    }
}

impl Terms {
    /// Both numerators, over one denominator.
    fn align(&mut self, a: &Fraction, b: &Fraction) -> (Polynomial, Polynomial, Polynomial) {
        if a.denominator == b.denominator {
            return (a.numerator.clone(), b.numerator.clone(), a.denominator.clone());
        }
        let (_, a_part, b_part) = without_common_factor(&a.denominator, &b.denominator);
        let denominator = self.product(&a.denominator, &b_part);
        (self.product(&a.numerator, &b_part), self.product(&b.numerator, &a_part), denominator)
    }

    /// Applies an operation that scaling both operands by a positive number only scales.
    pub fn combine(
        &mut self,
        a: &Fraction,
        b: &Fraction,
        operation: impl FnOnce(&mut Self, &Polynomial, &Polynomial) -> Polynomial,
    ) -> Fraction {
        let (a, b, denominator) = self.align(a, b);
        Fraction { numerator: operation(self, &a, &b), denominator }
    }

    pub fn sum(&mut self, parts: &[Fraction]) -> Fraction {
        let constants: Option<Vec<&Int>> = parts.iter().map(|part| part.denominator.as_number()).collect();
        let Some(constants) = constants else {
            let zero = Fraction::whole(Polynomial::default());
            return parts.iter().fold(zero, |sum, part| self.combine(&sum, part, |_, a, b| a + b));
        };
        let common = constants.iter().fold(Int::ONE, |common, next| &common / (&common).gcd(*next) * *next);
        let weights: Vec<Int> = constants.iter().map(|own| &common / *own).collect();
        let numerator =
            Polynomial::weighted_sum(weights.iter().zip(parts.iter().map(|part| &part.numerator)));
        Fraction { numerator, denominator: Polynomial::number(common) }
    }

    pub fn multiply(&mut self, a: &Fraction, b: &Fraction) -> Fraction {
        Fraction::reduced(
            &self.product(&a.numerator, &b.numerator),
            &self.product(&a.denominator, &b.denominator),
        )
    }

    /// Where `divisor` is zero the result is some number: the step has faulted, and it is never used.
    pub fn divide(&mut self, dividend: &Fraction, divisor: &Fraction) -> Fraction {
        let by = &divisor.numerator;
        let size = self.max(by, &-by);
        let size = self.max(&size, &Polynomial::number(1));
        let unsigned = self.product(&dividend.numerator, &divisor.denominator);
        let signed = self.choice(&self.non_negative(by.clone()), &unsigned, &-&unsigned);
        Fraction::reduced(&signed, &self.product(&dividend.denominator, &size))
    }

    /// How many steps the rounded value is.
    pub fn rounded_steps(&mut self, mode: Rounding, value: &Fraction, step: &Number) -> Polynomial {
        let numerator = value.numerator.times(&step.denominator().into());
        self.round(mode, &numerator, &value.denominator.times(&step.numerator()))
    }

    /// The whole number at or below the value.
    pub fn floor(&mut self, value: &Fraction) -> Polynomial {
        let [down, up] =
            [Rounding::Down, Rounding::Up].map(|mode| self.rounded_steps(mode, value, &Number::ONE));
        self.choice(&self.non_negative(value.numerator.clone()), &down, &up)
    }

    /// For a value that the static checks have shown to be a whole number of steps.
    pub fn steps(&mut self, value: &Fraction, step: &Number) -> Polynomial {
        self.rounded_steps(Rounding::Down, value, step)
    }

    pub fn compare(&mut self, comparison: Comparison, left: &Fraction, right: &Fraction) -> Formula {
        let (left, right, _) = self.align(left, right);
        match comparison {
            Comparison::Equal => self.equal(&left, &right),
            Comparison::NotEqual => self.equal(&left, &right).negated(),
            Comparison::Less => self.less(&left, &right),
            Comparison::AtMost => self.at_most(&left, &right),
            Comparison::Greater => self.less(&right, &left),
            Comparison::AtLeast => self.at_most(&right, &left),
        }
    }
}
