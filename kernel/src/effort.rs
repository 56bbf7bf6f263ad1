//! What a check may cost. A short certificate can name one long premise again and again.
//!
//! Nothing here makes a proof right or wrong: it only stops a check early, and then the certificate is rejected.

use dashu_int::ops::{BitTest, UnsignedAbs};

use crate::clause::Clause;
use crate::polynomial::{Int, Polynomial, Var};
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
    clause.iter().map(|literal| size_of(literal.term())).sum()
}

pub(crate) fn size_of(term: &Polynomial) -> u64 {
    term.summands().map(|(monomial, weight)| length(weight) + monomial.len() as u64 / 4).sum()
}

/// At most how many terms come of multiplying these out.
pub(crate) fn product_size<'a>(factors: impl IntoIterator<Item = &'a Polynomial>) -> u64 {
    factors.into_iter().map(size_of).fold(1, u64::saturating_mul)
}

/// At most how many terms come of the products in these terms, if each factor gains or becomes another polynomial.
pub fn expansion<'t, 'o>(
    terms: impl IntoIterator<Item = &'t Polynomial>,
    other: impl Fn(Var) -> Option<&'o Polynomial>,
) -> u64 {
    let widths = |monomial: &[Var]| {
        monomial
            .iter()
            .filter_map(|factor| other(*factor))
            .map(|term| 1 + size_of(term))
            .fold(1, u64::saturating_mul)
    };
    terms
        .into_iter()
        .flat_map(Polynomial::products)
        .map(|(monomial, _)| widths(monomial))
        .fold(0, u64::saturating_add)
}
