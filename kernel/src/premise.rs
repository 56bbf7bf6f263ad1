//! What a refutation may assume. All of it speaks of the values where the rule starts, never of those after.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::certificate::{Axiom, Each, Lemma, Premise, Truth};
use crate::clause::{Clause, Inequality, variables_of};
use crate::congruence::{Moduli, congruent};
use crate::meter::{
    MOST_HELD_TERMS, Meter, cost_for_received_id, cost_of_residue, cost_of_sum, product_size, size,
};
use crate::model::{Model, Rule};
use crate::polynomial::{Int, Polynomial};
use crate::rejection::Flaw;
use crate::sum::summed;

/// Looking through the calendar costs about as much as handling this many terms.
const CALENDAR_TERMS: u64 = 200;

/// What a refutation leaned on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Uses {
    pub lemmas: BTreeSet<usize>,
    pub refusals: BTreeSet<usize>,
}

pub(crate) struct Premises<'a> {
    pub model: &'a Model,
    pub lemmas: &'a [Lemma],
    pub moduli: &'a Moduli,
    pub each: &'a [Each],
    /// The rule's position in the model.
    pub rule: usize,
    /// As in [`crate::Hit::prefix`].
    pub prefix: Option<usize>,
    pub uses: &'a mut Uses,
    pub work: &'a mut Meter,
}

impl<'a> Premises<'a> {
    pub fn clause<'k>(&mut self, premise: &Premise, known: &'k [Clause]) -> Result<Cow<'k, Clause>, Flaw>
    where
        'a: 'k,
    {
        let (model, rule) = (self.model, &self.model.rules[self.rule]);
        Ok(match premise {
            Premise::Known(depth) => Cow::Borrowed(known.iter().nth_back(*depth).ok_or(Flaw::NoSuchPremise)?),
            Premise::Rule(position) => Cow::Borrowed(self.rule_clause(*position)?),
            Premise::Refusal(position) => Cow::Borrowed(self.refusal(*position)?),
            Premise::Truth(truth) => Cow::Borrowed(self.truth(*truth)?),
            Premise::ForReceivedId(truth, received_id) => {
                let truth = self.truth(*truth)?;
                self.afford_to_multiply(
                    rule.received_ids
                        .get(*received_id)
                        .map_or(0, |received_id| cost_for_received_id(received_id, truth)),
                )?;
                Cow::Owned(for_received_id(model, rule, truth, *received_id)?)
            }
            Premise::ForTheRest(truth, received_ids) => {
                let truth = self.truth(*truth)?;
                self.afford_to_multiply(
                    size(truth).saturating_mul((received_ids.len() as u64).saturating_pow(2)),
                )?;
                Cow::Owned(for_the_rest(model, rule, truth, received_ids)?)
            }
            Premise::Sum { each, part } => Cow::Owned(self.sum(*each, *part)?),
            Premise::Congruent(term) => {
                self.work.spend(cost_of_residue(model, self.moduli, term), Flaw::OutOfWork)?;
                Cow::Owned(congruent(model, self.moduli, term))
            }
            Premise::Axiom(axiom) => {
                self.afford_to_multiply(match &**axiom {
                    Axiom::Multiply(factors) => product_size(factors),
                    Axiom::Vanish(zero, other) => product_size([zero, other]),
                    Axiom::Square(term) => product_size([term, term]),
                    _ => CALENDAR_TERMS,
                })?;
                Cow::Owned(axiom.clause(model, rule)?)
            }
        })
    }

    /// Counts terms against the work of the whole check, and against the memory of one part of it.
    pub fn afford(&mut self, terms: u64, room: &mut Meter) -> Result<(), Flaw> {
        room.spend(terms, Flaw::TooLarge)?;
        self.work.spend(terms, Flaw::OutOfWork)
    }

    fn afford_to_multiply(&mut self, terms: u64) -> Result<(), Flaw> {
        self.afford(terms, &mut Meter(MOST_HELD_TERMS))
    }

    fn sum(&mut self, each: usize, part: usize) -> Result<Clause, Flaw> {
        let each = self.each.get(each).filter(|each| each.rule == self.rule).ok_or(Flaw::NoSuchPremise)?;
        if self.prefix.is_some_and(|prefix| each.prefix > prefix) {
            return Err(Flaw::PremiseAfterTheHit);
        }
        let list = &self.model.rules[self.rule].lists[each.list];
        self.afford_to_multiply(list.parts.get(part).map_or(0, |part| cost_of_sum(part, &each.clause)))?;
        summed(list, part, &each.clause)
    }

    fn rule_clause(&self, position: usize) -> Result<&'a Clause, Flaw> {
        if self.prefix.is_some_and(|prefix| position >= prefix) {
            return Err(Flaw::PremiseAfterTheHit);
        }
        self.model.rules[self.rule].clauses.get(position).ok_or(Flaw::NoSuchPremise)
    }

    fn refusal(&mut self, position: usize) -> Result<&'a Clause, Flaw> {
        if self.prefix.is_some() {
            return Err(Flaw::PremiseAfterTheHit);
        }
        let (promise, clause) =
            self.model.rules[self.rule].refusals.get(position).ok_or(Flaw::NoSuchPremise)?;
        self.uses.refusals.insert(*promise);
        Ok(clause)
    }

    fn truth(&mut self, truth: Truth) -> Result<&'a Clause, Flaw> {
        match truth {
            Truth::Given(position) => self.model.givens.get(position).ok_or(Flaw::NoSuchPremise),
            Truth::Lemma(position) => {
                let lemma = self.lemmas.get(position).ok_or(Flaw::NoSuchPremise)?;
                if lemma.within.is_some() && lemma.within != self.model.rules[self.rule].from {
                    return Err(Flaw::LemmaOfAnotherLoop);
                }
                self.uses.lemmas.insert(position);
                Ok(&lemma.clause)
            }
        }
    }
}

/// The fixed id is arbitrary, so a `truth` about it holds of `received_id` too.
pub fn for_received_id(
    model: &Model,
    rule: &Rule,
    truth: &Clause,
    received_id: usize,
) -> Result<Clause, Flaw> {
    let entries = &rule.received_ids.get(received_id).ok_or(Flaw::NoSuchPremise)?.entries;
    if variables_of(truth)
        .any(|variable| model.entry(rule.from, variable).is_some() && !entries.contains_key(&variable))
    {
        return Err(Flaw::EntryNotReceived);
    }
    Ok(truth.iter().map(|literal| literal.substitute(|variable| entries.get(&variable))).collect())
}

/// Where `t >= 0` holds of every id, and `t` is zero for an untouched one, the sum of `t` over all ids less
/// its value for some distinct ids is at least zero. The clause says: two of those ids are one, or that holds.
pub fn for_the_rest(
    model: &Model,
    rule: &Rule,
    truth: &Clause,
    received_ids: &[usize],
) -> Result<Clause, Flaw> {
    let [inequality] = truth.as_slice() else { return Err(Flaw::CannotBeSummed) };
    let term = inequality.term();
    if !term.products().is_empty() {
        return Err(Flaw::CannotBeSummed);
    }

    let (mut totals, mut untouched) = (Vec::new(), term.constant().clone());
    for (variable, coefficient) in term.terms() {
        let total = model.entry(rule.from, *variable).and_then(|entry| entry.total.as_ref());
        let total = total.ok_or(Flaw::CannotBeSummed)?;
        totals.push((total.variable, coefficient.clone()));
        untouched += coefficient * &total.first;
    }
    if !untouched.is_zero() {
        return Err(Flaw::CannotBeSummed);
    }

    let mut rest = &Polynomial::new(totals, Int::ZERO) - term;
    let mut clause = Clause::new();
    for (position, received_id) in received_ids.iter().enumerate() {
        let received_id = rule.received_ids.get(*received_id).ok_or(Flaw::NoSuchPremise)?;
        if term.variables().any(|variable| !received_id.entries.contains_key(&variable)) {
            return Err(Flaw::EntryNotReceived);
        }
        rest = &rest - &term.substitute(|variable| received_id.entries.get(&variable));
        clause.push(received_id.is_fixed.clone());
        for earlier in &received_ids[..position] {
            clause.push(received_id.is_same.get(earlier).ok_or(Flaw::ReceivedIdsNotApart)?.clone());
        }
    }
    clause.push(Inequality::non_negative(rest));
    Ok(clause)
}
