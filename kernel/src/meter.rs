//! What a check may cost. A short certificate can name one long premise again and again.
//!
//! Nothing here makes a proof right or wrong: it only stops a check early, and then the certificate is rejected.

use std::collections::BTreeMap;

use dashu_int::ops::{BitTest, UnsignedAbs};

use crate::clause::{Clause, Inequality};
use crate::model::{ListPart, Model, ReceivedId, Rule};
use crate::polynomial::{Int, Monomial, Polynomial, Var};
use crate::rejection::Flaw;

/// The most terms that one leaf adds up, or that the cases of one refutation copy.
pub(crate) const MOST_HELD_TERMS: u64 = 2_000_000;
/// Looking at so many numbers costs about as much as handling one term.
pub(crate) const GLANCES_PER_TERM: u64 = 16;

/// A count of the terms that may still be handled.
pub(crate) struct Meter(pub u64);

impl Meter {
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

/// How many terms it counts as. A long number or a long product counts as several.
pub fn size_of(term: &Polynomial) -> u64 {
    term.summands().map(|(monomial, weight)| summand_size(monomial, weight)).sum()
}

fn summand_size(monomial: &[Var], weight: &Int) -> u64 {
    length(weight) + monomial.len() as u64 / 4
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
    let expanded = |(monomial, weight): &(Monomial, Int)| {
        let widths = monomial.iter().filter_map(|factor| other(*factor)).map(|term| 1 + size_of(term));
        widths.fold(summand_size(monomial, weight), u64::saturating_mul)
    };
    total(terms.into_iter().flat_map(Polynomial::products).map(expanded))
}

fn total(sizes: impl Iterator<Item = u64>) -> u64 {
    sizes.fold(0, u64::saturating_add)
}

/// Of working out what the rule adds to each of the clause's terms.
pub(crate) fn cost_of_change(rule: &Rule, clause: &Clause) -> u64 {
    total(clause.iter().map(Inequality::term).flat_map(|term| {
        let written = rule.written_terms(term).into_iter().map(|(weight, by)| length(weight) * size_of(by));
        let looked_at = 1 + term.terms().len().min(rule.changes.len());
        written.chain([looked_at as u64, expansion([term], |factor| rule.changes.get(&factor))])
    }))
}

/// Of saying the clause of a received id.
pub(crate) fn cost_for_received_id(received_id: &ReceivedId, clause: &Clause) -> u64 {
    total(clause.iter().map(Inequality::term).flat_map(|term| {
        let own =
            term.terms().iter().filter_map(|(entry, weight)| Some((weight, received_id.entries.get(entry)?)));
        let replaced = own.map(|(weight, by)| length(weight) * size_of(by));
        replaced.chain([expansion([term], |entry| received_id.entries.get(&entry))])
    }))
}

/// Of summing the clause over a part of a list.
pub(crate) fn cost_of_sum(part: &ListPart, clause: &Clause) -> u64 {
    let widest = part.sums.values().chain([&part.count]).map(size_of).max().unwrap_or(1);
    size(clause).saturating_add(part.sums.len() as u64).saturating_mul(widest)
}

/// Of the term's residue. A common divisor costs the square of its operands' length.
pub(crate) fn cost_of_residue(model: &Model, moduli: &BTreeMap<Var, Int>, term: &Polynomial) -> u64 {
    total(term.monomials().map(|(monomial, weight)| {
        let operands = moduli.get(&monomial[0]).into_iter().chain(model.start.get(monomial[0].0));
        (length(weight) + operands.map(|operand| length(operand) - 1).sum::<u64>()).pow(2)
    }))
}

/// What evaluating a clause in every start depends on.
pub struct Starts {
    count: u64,
    longest: u64,
}

impl Starts {
    pub fn of(model: &Model) -> Self {
        let values = model.start.iter().chain(model.other_starts.iter().flat_map(BTreeMap::values));
        Self { count: 1 + model.other_starts.len() as u64, longest: values.map(length).max().unwrap_or(1) }
    }

    pub fn cost_of(&self, clause: &Clause) -> u64 {
        let summands = clause.iter().flat_map(|literal| literal.term().summands());
        let lengths =
            summands.map(|(monomial, weight)| length(weight) + monomial.len() as u64 * self.longest);
        total(lengths.map(|length| length.saturating_pow(2))).saturating_mul(self.count) / GLANCES_PER_TERM
    }
}
