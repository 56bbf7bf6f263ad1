//! What a step knows of its own amounts, said of the variables that keep them.
//!
//! Where `quantity * price <= limit` is required and both are stored, it may go on holding of what is stored. Where
//! `10 * held <= amount` and each is added to a total, it may hold of the totals.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::ops::Abs;
use proof_manifest_kernel::{Inequality, Polynomial, Var};
use proof_manifest_model::Translation;

use crate::turn_view::TurnView;

/// One inequality is said in at most this many ways.
const MOST_WAYS: usize = 6;

const MOST_VARIABLES: usize = 24;

/// `held` gives what stands for a variable once the rule is over, and `first` the value from which a keeper counts.
pub fn lifted(
    translation: &Translation,
    number: usize,
    held: &dyn Fn(Var) -> Option<Var>,
    first: &dyn Fn(Var) -> Option<Polynomial>,
) -> BTreeSet<Inequality> {
    let (rule, reader) =
        (&translation.model.rules[number], TurnView { translation, turn: translation.turn_of_rule[number] });
    let said = |term: &Polynomial| {
        let each = term.summands().map(|(monomial, weight)| {
            Some((monomial.iter().map(|read| held(*read)).collect::<Option<_>>()?, weight.clone()))
        });
        each.collect::<Option<Vec<_>>>().map(Polynomial::of_monomials)
    };
    // For each of the rule's own amounts, what stands for it.
    let mut keepers = BTreeMap::<Var, BTreeSet<Polynomial>>::new();
    for (variable, change) in &rule.changes {
        let (Some(first), own) = (first(*variable), Polynomial::from(*variable)) else { continue };
        for value in reader
            .alternatives(&(&own + change))
            .into_iter()
            .filter(|value| value.terms().len() <= MOST_VARIABLES)
        {
            for (amount, weight) in value
                .terms()
                .iter()
                .filter(|(amount, weight)| held(*amount).is_none() && weight.abs().is_one())
            {
                let keeper = match said(&(&value - &Polynomial::from(*amount).times(weight))) {
                    Some(rest) if rest == own => &own - &first,
                    Some(rest) if rest.as_number().is_some() => &own - &rest,
                    _ => continue,
                };
                keepers.entry(*amount).or_default().insert(keeper.times(weight));
            }
        }
    }
    let mut found = BTreeSet::new();
    let terms = rule
        .clauses
        .iter()
        .flatten()
        .map(Inequality::term)
        .filter(|term| (2..=MOST_VARIABLES).contains(&term.variables().count()));
    // A quotient's clauses hold its numerator behind a choice of sign.
    for term in terms.flat_map(|term| {
        if term.products().is_empty() { vec![term.clone()] } else { reader.alternatives(term) }
    }) {
        let amounts: BTreeSet<Var> = term.variables().filter(|read| held(*read).is_none()).collect();
        let ways = amounts.iter().fold(vec![BTreeMap::new()], |ways, amount| {
            let own = keepers.get(amount).into_iter().flatten();
            let each = own.flat_map(|keeper| {
                ways.iter()
                    .map(move |way| BTreeMap::from_iter(way.clone().into_iter().chain([(*amount, keeper)])))
            });
            each.take(MOST_WAYS).collect()
        });
        for way in ways.into_iter().filter(|way| !way.is_empty()) {
            let others: BTreeMap<Var, Polynomial> =
                term.variables().filter_map(|read| Some((read, held(read)?.into()))).collect();
            let term = term.substitute(|read| way.get(&read).copied().or(others.get(&read)));
            found.insert(Inequality::non_negative(term));
        }
    }
    found.retain(|each| each.term().variables().nth(1).is_some());
    found
}
