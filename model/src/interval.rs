//! The ends of a declared range.

use proof_manifest_kernel::Int;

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
}
