//! A target as a condition on the marking.

use proof_manifest_kernel::{Clause, Inequality, Int};
use proof_manifest_model::{Definition, Formula, Origin, Translation};
use rustc_hash::FxHashMap;

use crate::net::{Net, Place, Role, guards};

/// The weighted amounts and the constant add up to 0 or more.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Atom {
    pub weights: Vec<(Place, i64)>,
    pub constant: i64,
}

impl Atom {
    pub fn at_least(place: Place, least: i64) -> Self {
        Self { weights: vec![(place, 1)], constant: -least }
    }

    pub fn at_most(place: Place, most: i64) -> Self {
        Self { weights: vec![(place, -1)], constant: most }
    }

    pub fn value(&self, marking: &[i64]) -> i64 {
        self.weights.iter().fold(self.constant, |sum, (place, weight)| {
            sum.saturating_add(weight.saturating_mul(marking[*place as usize]))
        })
    }

    pub fn nearly_holds(&self, marking: &[f64]) -> bool {
        self.weights.iter().map(|(place, weight)| *weight as f64 * marking[*place as usize]).sum::<f64>()
            + self.constant as f64
            > -1e-5
    }
}

#[derive(Clone, Debug)]
pub enum Condition {
    /// A position among [`Atoms`].
    Atom(usize),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl Condition {
    pub fn holds(&self, is_true: &impl Fn(usize) -> bool) -> bool {
        match self {
            Self::Atom(atom) => is_true(*atom),
            Self::All(parts) => parts.iter().all(|part| part.holds(is_true)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(is_true)),
        }
    }

    /// By how much its atoms fall short, given the value of each. It is 0 where it holds.
    pub fn distance(&self, values: &[i64]) -> u64 {
        match self {
            Self::Atom(atom) => values[*atom].min(0).unsigned_abs(),
            Self::All(parts) => parts.iter().fold(0, |sum, part| sum.saturating_add(part.distance(values))),
            Self::Any(parts) => parts.iter().map(|part| part.distance(values)).min().unwrap_or(u64::MAX),
        }
    }

    /// Adds true atoms that are enough to make it hold.
    pub fn grounds(&self, is_true: &impl Fn(usize) -> bool, atoms: &mut Vec<usize>) {
        match self {
            Self::Atom(atom) => atoms.push(*atom),
            Self::All(parts) => parts.iter().for_each(|part| part.grounds(is_true, atoms)),
            Self::Any(parts) => parts
                .iter()
                .find(|part| part.holds(is_true))
                .into_iter()
                .for_each(|part| part.grounds(is_true, atoms)),
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Atom(_) => 1,
            Self::All(parts) | Self::Any(parts) => 1 + parts.iter().map(Self::size).sum::<usize>(),
        }
    }
}

/// Each distinct atom of some targets.
#[derive(Default)]
pub struct Atoms {
    pub all: Vec<Atom>,
    positions: FxHashMap<Atom, usize>,
}

/// An indicator that stands in several others is written out each time, up to so many parts in all.
const MOST_PARTS: usize = 100_000;

struct Reader<'r> {
    translation: &'r Translation,
    net: &'r Net,
    atoms: &'r mut Atoms,
    parts: usize,
}

impl Atoms {
    /// One alternative for each of the target's hits. `None` if it speaks of more than the marking.
    pub fn ways_to_hit(
        &mut self,
        translation: &Translation,
        net: &Net,
        target: usize,
    ) -> Option<Vec<Condition>> {
        let (model, mut reader) = (&translation.model, Reader { translation, net, atoms: self, parts: 0 });
        let each = model.targets[target].hits.iter().map(|hit| {
            let clauses = hit.condition.iter().chain(guards(model, hit.rule, hit.prefix));
            clauses.map(|clause| reader.clause(clause)).collect::<Option<_>>().map(Condition::All)
        });
        each.collect()
    }
}

impl Reader<'_> {
    fn clause(&mut self, clause: &Clause) -> Option<Condition> {
        clause.iter().map(|literal| self.literal(literal)).collect::<Option<_>>().map(Condition::Any)
    }

    fn formula(&mut self, formula: &Formula) -> Option<Condition> {
        match formula {
            Formula::Atom(literal) => self.literal(literal),
            Formula::All(parts) => {
                parts.iter().map(|part| self.formula(part)).collect::<Option<_>>().map(Condition::All)
            }
            Formula::Any(parts) => {
                parts.iter().map(|part| self.formula(part)).collect::<Option<_>>().map(Condition::Any)
            }
        }
    }

    fn literal(&mut self, literal: &Inequality) -> Option<Condition> {
        let (term, state) = (literal.term(), &self.translation.state);
        self.parts += 1;
        if !term.products().is_empty() || self.parts > MOST_PARTS {
            return None;
        }
        if let [(variable, _)] = term.terms()
            && let Origin::Defined(Definition::Indicator(formula)) = &state.get(variable.0)?.origin
        {
            return match [Int::ZERO, Int::ONE].map(|value| literal.holds(|_| &value)) {
                [false, true] => self.formula(formula),
                [true, false] => self.formula(&formula.negated()),
                [true, true] => Some(Condition::All(Vec::new())),
                [false, false] => Some(Condition::Any(Vec::new())),
            };
        }
        let mut atom = Atom { weights: Vec::new(), constant: term.constant().try_into().ok()? };
        for (variable, weight) in term.terms() {
            match self.net.roles.get(variable.0)? {
                Role::Place(place) => atom.weights.push((*place, i16::try_from(weight).ok()?.into())),
                Role::NeverMarked => {}
                Role::Ignored => return None,
            }
        }
        let Atoms { all, positions } = self.atoms;
        Some(Condition::Atom(*positions.entry(atom).or_insert_with_key(|atom| {
            all.push(atom.clone());
            all.len() - 1
        })))
    }
}
