//! The model that a certificate of bounds is about.
//!
//! It is the model of the promises. What their checked proofs have shown is given, and its targets are the bounds.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::{Comparison, Contract, Entry, ExprKind, PlaceId, PlaceKind};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_kernel::{Hit, Inequality, Int, Polynomial, Target, Var};
use proof_manifest_model::{Column, Key, Origin, PROBE, StatePart, Translation};

use super::extremes::Extreme;
use crate::judge::{Ruling, Rulings};

/// The model with all that is known of it, before it has any bound to prove.
pub struct ExposurePremises {
    pub translation: Translation,
    /// For each end, its height as a term.
    pub heights: Vec<Polynomial>,
    /// The lemmas of the promises' certificate that are among the givens.
    pub given_lemmas: BTreeSet<usize>,
}

impl ExposurePremises {
    /// `None` if no certificate has passed, and so there may be no model.
    pub fn of(contract: &Contract, rulings: &Rulings, ends: &[Extreme]) -> Option<Self> {
        let (translation, certificate) = rulings.certified()?;
        let heights = heights(translation, ends)?;
        let (mut translation, mut given_lemmas, mut searched) =
            (translation.clone(), BTreeSet::<usize>::new(), Vec::new());
        // What leans on a refusal is not given, so that a bound which needs it has to name that refusal.
        for goal in &translation.goals {
            match rulings.of(*goal) {
                Some(Ruling::Certified { lemmas, refusals }) if refusals.is_empty() => given_lemmas
                    .extend(lemmas.iter().filter(|lemma| certificate.lemmas[**lemma].within.is_none())),
                Some(Ruling::Exhausted { enforcement: false, .. }) => {
                    searched.extend(limit_of(contract, *goal))
                }
                _ => {}
            }
        }
        let givens = &mut translation.model.givens;
        givens.extend(given_lemmas.iter().map(|lemma| certificate.lemmas[*lemma].clause.clone()));
        for (place, is_most, limit) in searched {
            let own =
                ends.iter().zip(&heights).filter(|(end, _)| (end.place, end.is_most) == (place, is_most));
            givens.extend(own.filter_map(|(end, height)| Some(vec![at_most(height, &end.height(&limit)?)])));
        }
        Some(Self { translation, heights, given_lemmas })
    }

    /// The model whose target `i` is hit where end `i` is past its bound.
    pub fn with_targets(mut self, bounds: &[Option<Int>]) -> Translation {
        let targets = self.heights.iter().zip(bounds).map(|(height, bound)| {
            let past = |bound| Hit {
                rule: PROBE,
                prefix: Some(0),
                condition: vec![vec![at_most(height, bound).negated()]],
            };
            Target { hits: bound.iter().map(past).collect() }
        });
        (self.translation.model.targets, self.translation.goals) = (targets.collect(), Vec::new());
        self.translation
    }
}

fn at_most(height: &Polynomial, bound: &Int) -> Inequality {
    Inequality::at_most(height, &Polynomial::number(bound.clone()))
}

/// The model follows one id, which stands for every id.
fn heights(translation: &Translation, ends: &[Extreme]) -> Option<Vec<Polynomial>> {
    let balances =
        translation.state.iter().enumerate().filter_map(|(position, variable)| match variable.origin {
            Origin::Stored(StatePart::Cell(Column::Value(place), key)) => {
                let key = if let Key::Variant(variant) = key { Some(Value::Variant(variant)) } else { None };
                Some(((place, key), Polynomial::from(Var(position))))
            }
            _ => None,
        });
    let balances: BTreeMap<_, _> = balances.collect();
    let height = |end: &Extreme| {
        let balance = balances.get(&(end.place, end.key.clone()))?;
        Some(if end.is_most { balance.clone() } else { -balance })
    };
    ends.iter().map(height).collect()
}

/// The place, the end and the figure, if the goal is that no entry of one place passes one figure.
fn limit_of(contract: &Contract, goal: Goal) -> Option<(PlaceId, bool, Number)> {
    match goal {
        Goal::Floor(place) => Some((place, false, Number::ZERO)),
        Goal::Capacity(place) => match &contract[place].kind {
            PlaceKind::Pool { capacity, .. } => {
                Some((place, true, capacity.as_ref()?.all().iter().max()?.clone()))
            }
            _ => None,
        },
        Goal::Holds(promise) => {
            let ExprKind::Compare(Comparison::AtMost, low, high) = &contract[promise].condition.kind else {
                return None;
            };
            match (&low.kind, &high.kind) {
                (ExprKind::Read(Entry { place, key: None }), ExprKind::Literal(Value::Number(limit))) => {
                    Some((*place, true, limit.clone()))
                }
                _ => None,
            }
        }
        _ => None,
    }
}
