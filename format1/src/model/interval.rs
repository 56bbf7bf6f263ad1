//! The least and the most that a term can be, from those of its variables.

use proof_manifest_kernel::{Int, Polynomial, Var};

/// Both ends are included, and a missing end is unbounded.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Interval {
    pub low: Option<Int>,
    pub high: Option<Int>,
}

impl Interval {
    pub fn between(low: impl Into<Int>, high: impl Into<Int>) -> Self {
        Self { low: Some(low.into()), high: Some(high.into()) }
    }

    pub fn at_least(low: impl Into<Int>) -> Self {
        Self { low: Some(low.into()), high: None }
    }

    pub fn of<'a>(term: &Polynomial, bounds: impl Fn(Var) -> &'a Self) -> Self {
        let mut sum = Self::between(term.constant().clone(), term.constant().clone());
        for (variable, weight) in term.terms() {
            let Self { low, high } = bounds(*variable);
            let (least, most) = if *weight > Int::ZERO { (low, high) } else { (high, low) };
            sum.low = sum.low.zip(least.as_ref()).map(|(sum, end)| sum + end * weight);
            sum.high = sum.high.zip(most.as_ref()).map(|(sum, end)| sum + end * weight);
        }
        sum
    }

    pub fn is_non_negative(&self) -> bool {
        self.low.as_ref().is_some_and(|low| *low >= Int::ZERO)
    }

    pub fn is_negative(&self) -> bool {
        self.high.as_ref().is_some_and(|high| *high < Int::ZERO)
    }

    /// How far apart the ends are, if that fits a machine word.
    pub fn width(&self) -> Option<usize> {
        usize::try_from(self.high.as_ref()? - self.low.as_ref()?).ok()
    }

    pub fn negated(&self) -> Self {
        Self { low: self.high.as_ref().map(|end| -end), high: self.low.as_ref().map(|end| -end) }
    }

    /// Of a value that is one or the other.
    pub fn either(self, other: Self) -> Self {
        Self {
            low: self.low.zip(other.low).map(|(a, b)| a.min(b)),
            high: self.high.zip(other.high).map(|(a, b)| a.max(b)),
        }
    }

    /// Of the larger of two values.
    pub fn max(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.zip(other.high).map(|(a, b)| a.max(b)) }
    }

    pub fn times(&self, other: &Self) -> Self {
        match (&self.low, &self.high, &other.low, &other.high) {
            (Some(a), Some(b), Some(c), Some(d)) => {
                let corners = [a * c, a * d, b * c, b * d];
                Self { low: corners.iter().min().cloned(), high: corners.iter().max().cloned() }
            }
            (Some(a), _, Some(c), _) if self.is_non_negative() && other.is_non_negative() => {
                Self::at_least(a * c)
            }
            _ => Self::default(),
        }
    }
}
