//! A product with a factor that comes from a table, such as a price list, is linear in each row of the table.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_kernel::{Axiom, Inequality, Int, Monomial, Polynomial, Var};
use proof_manifest_model::{Definition, Origin, Translation};

/// The solver finds its own way through a shorter table, and a longer one would swamp it.
const ROWS: std::ops::RangeInclusive<usize> = 5..=300;

/// That where the factor has one of its values, the product is that value times the other factors.
pub fn rows(translation: &Translation, number: usize) -> Vec<Axiom> {
    let rule = &translation.model.rules[number];
    let terms = rule.clauses.iter().flatten().map(Inequality::term).chain(rule.changes.values());
    let products: BTreeSet<&Monomial> = terms.flat_map(Polynomial::products).map(|(each, _)| each).collect();
    if products.is_empty() {
        return Vec::new();
    }
    let (tables, mut axioms) = (tables(translation, translation.turn_of_rule[number]), Vec::new());
    for product in products {
        let long = |(position, factor)| {
            Some((position, tables.get(factor).filter(|all| ROWS.contains(&all.len()))?))
        };
        let Some((position, values)) = product.iter().enumerate().find_map(long) else { continue };
        let mut others = product.to_vec();
        let factor = Polynomial::from(others.remove(position));
        let others = Polynomial::of_monomials([(others, Int::ONE)]);
        for value in values {
            axioms.extend(
                [-&others, others.clone()].map(|others| Axiom::Vanish(factor.clone().plus(-value), others)),
            );
        }
    }
    axioms
}

/// The turn's variables that choose among constants, each with those constants.
fn tables(translation: &Translation, turn: usize) -> BTreeMap<Var, BTreeSet<Int>> {
    let mut tables = BTreeMap::<Var, BTreeSet<Int>>::new();
    for (variable, own) in (translation.state.len()..).map(Var).zip(&translation.turns[turn].variables) {
        let of = |term: &Polynomial| match (term.terms(), term.products()) {
            ([], []) => Some(BTreeSet::from([term.constant().clone()])),
            ([(read, weight)], []) => {
                Some(tables.get(read)?.iter().map(|each| each * weight + term.constant()).collect())
            }
            _ => None,
        };
        let values = match &own.origin {
            Origin::Defined(Definition::Indicator(_)) => Some([Int::ZERO, Int::ONE].into()),
            Origin::Defined(Definition::Choice { then, otherwise, .. }) => {
                of(then).zip(of(otherwise)).map(|(a, b)| &a | &b)
            }
            Origin::Defined(Definition::Named(term)) => of(term),
            _ => None,
        };
        tables.extend(values.filter(|all| all.len() <= *ROWS.end()).map(|all| (variable, all)));
    }
    tables
}
