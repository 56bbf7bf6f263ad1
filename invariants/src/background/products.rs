//! The products of state variables that an invariant may need, though the contract need never write them.
//!
//! Where a step adds `quantity` to `delivered` and moves `quantity * price`, that is `delivered * price`. Where it
//! counts a month and moves `charge`, it is `months * charge`.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_kernel::{Monomial, Polynomial, Var};
use proof_manifest_model::{Column, Definition, Origin, StatePart, Translation};

use crate::turn_view::{TurnView, state_changes};

const MOST_PRODUCTS: usize = 40;
/// Each factor in a step stands for at most this many state variables.
const MOST_HOLDERS: usize = 4;

/// Those that the promises write come first. A model without products gets none.
pub fn notable_products(translation: &Translation) -> Vec<Monomial> {
    let model = &translation.model;
    let hits = model.targets.iter().flat_map(|target| &target.hits);
    let mut written: BTreeSet<(usize, &Monomial)> = BTreeSet::new();
    let clauses = hits.flat_map(|hit| hit.condition.iter().map(|clause| (hit.rule, clause)));
    let clauses = clauses.chain(
        model
            .rules
            .iter()
            .enumerate()
            .flat_map(|(number, rule)| rule.clauses.iter().map(move |clause| (number, clause))),
    );
    let terms = clauses
        .chain(model.givens.iter().map(|given| (0, given)))
        .flat_map(|(number, clause)| clause.iter().map(move |literal| (number, literal.term())));
    let changes = model
        .rules
        .iter()
        .enumerate()
        .flat_map(|(number, rule)| rule.changes.values().map(move |change| (number, change)));
    for (number, term) in terms.chain(changes) {
        written.extend(term.products().iter().map(|(monomial, _)| (number, monomial)));
    }
    let (mut notable, mut holders) = (Vec::new(), BTreeMap::new());
    for (number, monomial) in &written {
        let holders = holders.entry(*number).or_insert_with(|| Holders::in_rule(translation, *number));
        notable.extend(monomial.iter().fold(vec![Monomial::new()], |some, factor| {
            let own = holders.of(*factor);
            some.iter()
                .flat_map(|some| own.iter().map(move |next| [&some[..], &[*next]].concat()))
                .take(MOST_PRODUCTS)
                .collect()
        }));
    }
    if !written.is_empty() {
        let factors: BTreeSet<Var> = notable.iter().flatten().copied().collect();
        notable.extend((0..model.rules.len()).flat_map(|number| counted(translation, number, &factors)));
    }
    let mut seen = BTreeSet::new();
    notable.iter_mut().for_each(|monomial| monomial.sort_unstable());
    notable.retain(|monomial| {
        let kinds: BTreeSet<usize> =
            monomial.iter().filter_map(|factor| Some(model.entries.get(factor)?.kind)).collect();
        monomial.len() <= 3 && kinds.len() <= 1 && seen.insert(monomial.clone())
    });
    notable.truncate(MOST_PRODUCTS);
    notable
}

struct Holders<'m> {
    reader: TurnView<'m>,
    /// Each variable of the contract that the rule writes, with what is added into it.
    written: Vec<(Var, BTreeSet<Var>)>,
}

impl<'m> Holders<'m> {
    fn in_rule(translation: &'m Translation, number: usize) -> Self {
        let reader = TurnView { translation, turn: translation.turn_of_rule[number] };
        let changes =
            state_changes(translation, number).filter(|(variable, _)| is_a_place(translation, *variable));
        let written = changes.map(|(variable, change)| (variable, reader.sources(change))).collect();
        Self { reader, written }
    }

    /// The state variables that this one is, comes from, or goes into.
    fn of(&self, factor: Var) -> Vec<Var> {
        let sources = self.reader.sources(&factor.into()).into_iter();
        let mut holders: Vec<Var> = sources.filter_map(|source| self.reader.counterpart(source)).collect();
        if !self.reader.translation.model.is_state(factor) {
            let into = self
                .written
                .iter()
                .filter(|(_, sources)| sources.contains(&factor))
                .map(|(variable, _)| *variable);
            holders.extend(into.filter(|variable| !holders.contains(variable)).collect::<Vec<_>>());
        }
        holders.truncate(MOST_HOLDERS);
        holders
    }
}

fn is_a_place(translation: &Translation, variable: Var) -> bool {
    matches!(translation.state[variable.0].origin, Origin::Stored(StatePart::Cell(Column::Value(_), _)))
}

/// Each count that the rule raises, times each of the `factors` that it adds to something else.
fn counted(translation: &Translation, number: usize, factors: &BTreeSet<Var>) -> Vec<Monomial> {
    let reader = TurnView { translation, turn: translation.turn_of_rule[number] };
    let is_a_step = |change: &Polynomial| match change.terms() {
        [] => change.constant().is_one(),
        [(only, weight)] => {
            weight.is_one()
                && matches!(
                    translation.variable(reader.turn, *only).origin,
                    Origin::Defined(Definition::Indicator(_))
                )
        }
        _ => false,
    };
    let changes: Vec<(Var, &Polynomial)> = state_changes(translation, number).collect();
    let added = changes.iter().filter(|(variable, _)| is_a_place(translation, *variable)).flat_map(
        |(variable, change)| {
            reader
                .sources(change)
                .into_iter()
                .filter_map(|source| reader.counterpart(source))
                .filter(move |source| source != variable)
        },
    );
    let added: BTreeSet<Var> = added.filter(|source| factors.contains(source)).collect();
    let counts = changes.iter().filter(|(_, change)| change.products().is_empty() && is_a_step(change));
    counts
        .flat_map(|(count, _)| {
            added.iter().filter(move |own| *own != count).map(move |own| vec![*count, *own])
        })
        .collect()
}
