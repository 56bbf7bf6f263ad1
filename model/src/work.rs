//! What a translation may cost. A short source can square a number, or copy a long term, again and again.
//!
//! Nothing here changes a model: once the work has run out, there is none.

use std::cell::Cell;

use dashu_int::ops::{BitTest, UnsignedAbs};
use proof_manifest_kernel::{Clause, Int, Polynomial};

/// About as long as the longest number that a certificate can spell.
const MOST_BITS: usize = 16_384;
/// Copying so many terms costs about as much as translating one expression.
const TERMS_PER_UNIT: usize = 4;

/// What is left, unless it has run out.
#[derive(Default)]
pub struct Work(Cell<Option<usize>>);

impl Work {
    pub fn of(units: usize) -> Self {
        Self(Cell::new(Some(units)))
    }

    /// Whether there was enough. After the first no, the answer is always no.
    pub fn spend(&self, units: usize) -> bool {
        self.0.set(self.0.get().and_then(|left| left.checked_sub(units)));
        self.0.get().is_some()
    }

    pub fn handle<'a>(&self, terms: impl IntoIterator<Item = &'a Polynomial>) -> bool {
        self.spend(0) && self.spend(bulk(terms))
    }

    pub fn handle_clauses<'a>(&self, clauses: impl IntoIterator<Item = &'a Clause>) -> bool {
        self.handle(clauses.into_iter().flatten().map(|literal| literal.term()))
    }
}

pub fn bits(number: &Int) -> usize {
    number.unsigned_abs().bit_len()
}

/// Multiplying long numbers, or finding their common divisor, costs the square of their length.
pub fn cost_of_bits(bits: usize) -> usize {
    (bits / 256).saturating_pow(2)
}

pub fn cost_of_number(number: &Int) -> usize {
    if bits(number) > MOST_BITS { usize::MAX } else { cost_of_bits(bits(number)) }
}

pub fn bulk<'a>(terms: impl IntoIterator<Item = &'a Polynomial>) -> usize {
    let (mut count, mut long) = (0, 0_usize);
    for (monomial, weight) in terms.into_iter().flat_map(Polynomial::summands) {
        (count, long) = (count + monomial.len(), long.saturating_add(cost_of_number(weight)));
    }
    long.saturating_add(count / TERMS_PER_UNIT)
}
