//! From what holds of each element of a list to what holds of their sums.

use crate::clause::{Clause, Inequality};
use crate::model::List;
use crate::polynomial::{Monomial, Polynomial};
use crate::rejection::Flaw;

/// One inequality of `each` speaks of the sample. Where the others are false, it holds of every element, and so
/// of the sum over any of them. This is the clause with that sum, over one part of the list, in its place.
pub fn summed(list: &List, part: usize, each: &Clause) -> Result<Clause, Flaw> {
    let part = list.parts.get(part).ok_or(Flaw::NoSuchPremise)?;
    let varies = |literal: &&Inequality| literal.term().variables().any(|read| list.sample.contains(&read));
    let (own, others): (Vec<&Inequality>, Vec<_>) = each.iter().partition(varies);
    let [own] = own[..] else { return Err(Flaw::CannotBeSummed) };

    let mut monomials = Vec::new();
    for (monomial, weight) in own.term().summands() {
        let (varying, same): (Monomial, Monomial) =
            monomial.iter().partition(|read| list.sample.contains(read));
        let total = if varying.is_empty() { Some(&part.count) } else { part.sums.get(&varying) };
        let total = total.ok_or(Flaw::CannotBeSummed)?.summands();
        monomials.extend(total.map(|(factors, own)| ([factors, &same].concat(), own * weight)));
    }
    let sum = Polynomial::of_monomials(monomials);
    Ok(others.into_iter().cloned().chain([Inequality::non_negative(sum)]).collect())
}
