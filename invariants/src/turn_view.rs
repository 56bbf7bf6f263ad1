//! Reads a turn's terms as if they were about the state alone.

use std::collections::BTreeSet;

use proof_manifest_kernel::{Polynomial, Var};
use proof_manifest_model::{Definition, Origin, StatePart, Translation};

/// So many choices in one assigned value are looked into.
const MOST_ALTERNATIVES: usize = 4;

pub struct TurnView<'m> {
    pub translation: &'m Translation,
    pub turn: usize,
}

impl TurnView<'_> {
    /// Today stands for the date, a received id for the fixed id, and what a loop carries for the variable itself.
    pub fn counterpart(&self, variable: Var) -> Option<Var> {
        match &self.translation.variable(self.turn, variable).origin {
            _ if self.translation.model.is_state(variable) => Some(variable),
            Origin::ReceivedEntry { like, .. } | Origin::Carried(like) => self.counterpart(*like),
            _ if self.translation.turns[self.turn].date.as_ref() == Some(&variable.into()) => self
                .translation
                .state
                .iter()
                .position(|each| matches!(each.origin, Origin::Stored(StatePart::Now)))
                .map(Var),
            _ => None,
        }
    }

    fn definition(&self, variable: Var) -> Option<&Definition> {
        match &self.translation.variable(self.turn, variable).origin {
            Origin::Defined(definition) if !self.translation.model.is_state(variable) => Some(definition),
            _ => None,
        }
    }

    /// The two values of an `if`, `min` or `max`.
    fn sides(&self, variable: Var) -> Option<[&Polynomial; 2]> {
        match self.definition(variable)? {
            Definition::Choice { then: a, otherwise: b, .. }
            | Definition::Min(a, b)
            | Definition::Max(a, b) => Some([a, b]),
            _ => None,
        }
    }

    /// The term, and what it comes to on either side of an `if`, `min` or `max` that gives its value.
    pub fn alternatives(&self, term: &Polynomial) -> Vec<Polynomial> {
        let mut all = vec![term.clone()];
        for next in 0..MOST_ALTERNATIVES {
            let Some(term) = all.get(next).cloned() else { break };
            let sides = term.terms().iter().find_map(|(read, _)| {
                Some(self.sides(*read)?.map(|side| term.substitute(|each| (each == *read).then_some(side))))
            });
            all.extend(sides.into_iter().flatten());
        }
        all
    }

    /// The variables whose values are added into the term: its own, and those of its choices and fixed fractions.
    pub fn sources(&self, term: &Polynomial) -> BTreeSet<Var> {
        self.sources_of_all(vec![term])
    }

    pub fn sources_of_all<'t>(&'t self, mut waiting: Vec<&'t Polynomial>) -> BTreeSet<Var> {
        let mut sources = BTreeSet::new();
        while let Some(term) = waiting.pop() {
            for (read, _) in term.terms().iter().filter(|(read, _)| sources.insert(*read)) {
                waiting.extend(self.sides(*read).into_iter().flatten());
                if let Some(Definition::Round { numerator, .. }) = self.definition(*read) {
                    waiting.push(numerator);
                }
            }
        }
        sources
    }

    /// The variables that the term reads, and those that their definitions read.
    pub fn all_behind(&self, term: &Polynomial) -> BTreeSet<Var> {
        let (mut all, mut waiting) = (BTreeSet::new(), Vec::from_iter(term.variables()));
        while let Some(read) = waiting.pop() {
            if all.insert(read) {
                waiting.extend(self.definition(read).into_iter().flat_map(Definition::variables));
            }
        }
        all
    }

    /// Without the monomials that have no counterpart.
    pub fn about_the_state(&self, term: &Polynomial) -> Polynomial {
        Polynomial::of_monomials(term.summands().filter_map(|(monomial, weight)| {
            Some((
                monomial.iter().map(|read| self.counterpart(*read)).collect::<Option<_>>()?,
                weight.clone(),
            ))
        }))
    }
}

/// What the rule adds to each state variable, or to what carries it.
pub fn state_changes(translation: &Translation, number: usize) -> impl Iterator<Item = (Var, &Polynomial)> {
    translation.model.rules[number].changes.iter().filter_map(move |(variable, change)| {
        let variable = match translation.variable(translation.turn_of_rule[number], *variable).origin {
            Origin::Carried(of) => of,
            _ => *variable,
        };
        translation.model.is_state(variable).then_some((variable, change))
    })
}
