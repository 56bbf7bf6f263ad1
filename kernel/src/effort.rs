//! What a check may cost. A short certificate can name one long premise again and again.
//!
//! Nothing here makes a proof right or wrong: it only stops a check early, and then the certificate is rejected.

use dashu_int::ops::{BitTest, UnsignedAbs};

use crate::polynomial::{Clause, Int};
use crate::rejection::Flaw;

/// The most terms that one leaf adds up, or that the cases of one refutation copy.
pub(crate) const MOST_HELD_TERMS: u64 = 2_000_000;

/// A count of the terms that may still be handled.
pub(crate) struct Effort(pub u64);

impl Effort {
    pub fn spend(&mut self, terms: u64, otherwise: Flaw) -> Result<(), Flaw> {
        self.0 = self.0.checked_sub(terms).ok_or(otherwise)?;
        Ok(())
    }
}

/// A long number counts as several terms.
pub(crate) fn length(number: &Int) -> u64 {
    1 + number.unsigned_abs().bit_len() as u64 / 256
}

pub(crate) fn size(clause: &Clause) -> u64 {
    let terms = clause.iter().map(|literal| literal.term());
    terms
        .map(|term| length(term.constant()) + term.terms().iter().map(|(_, by)| length(by)).sum::<u64>())
        .sum()
}
