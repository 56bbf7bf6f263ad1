//! What the flows alone say: a set of places that nothing enters cannot gain, and one that nothing leaves cannot lose.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{Contract, PlaceKind};
use proof_manifest_dsl::flows::{circuits, effect_matrix};
use proof_manifest_kernel::{Int, Polynomial, Var};
use proof_manifest_model::{Column, Origin, StatePart, Translation};

/// In a contract with more pools and accounts, only whole circuits and single accounts are looked at.
const MOST_PLACES: usize = 40;

/// Terms that are zero at the start, and that no flow lowers.
pub fn never_lowered(contract: &Contract, translation: &Translation) -> Vec<Polynomial> {
    let place_of = |variable: Var| match translation.state[variable.0].origin {
        Origin::Stored(StatePart::Cell(Column::Value(place), _)) => Some(place),
        _ => None,
    };
    let mut balances = vec![Vec::new(); contract.places.len()];
    for variable in
        (0..translation.state.len()).map(Var).filter(|each| !translation.model.entries.contains_key(each))
    {
        let place = match translation.state[variable.0].origin {
            Origin::Stored(StatePart::Total(entry, _)) => place_of(entry),
            _ => place_of(variable),
        };
        place.into_iter().for_each(|place| balances[place.0].push((variable, Int::ONE)));
    }
    let gain = |places: &mut dyn Iterator<Item = usize>| {
        let total = Polynomial::new(places.flat_map(|place| balances[place].clone()).collect(), Int::ZERO);
        let first = total.evaluate(|variable| &translation.model.start[variable.0]);
        total.plus(-first)
    };
    let mut terms: Vec<Polynomial> = Vec::new();
    for circuit in circuits(contract) {
        let gain = gain(&mut circuit.iter().map(|place| place.0));
        terms.extend([-&gain, gain]);
    }
    let places: Vec<usize> =
        (0..contract.places.len()).filter(|place| contract.places[*place].holds_value()).collect();
    let flows = effect_matrix(contract).columns.into_iter().filter_map(|flow| match flow.effects[..] {
        [(from, -1), (to, 1)] | [(to, 1), (from, -1)] => Some([from, to]),
        _ => None,
    });
    let flows: BTreeSet<[usize; 2]> = flows.collect();
    if places.len() > MOST_PLACES {
        let [paying, receiving] = [0, 1].map(|end| BTreeSet::from_iter(flows.iter().map(|flow| flow[end])));
        for row in paying.symmetric_difference(&receiving) {
            if matches!(contract.places[places[*row]].kind, PlaceKind::Account) {
                let gain = gain(&mut [places[*row]].into_iter());
                terms.push(if receiving.contains(row) { gain } else { -&gain });
            }
        }
    } else {
        for (row, downstream) in (0..places.len()).flat_map(|row| [(row, false), (row, true)]) {
            let [near, far] = if downstream { [0, 1] } else { [1, 0] };
            let mut closed = BTreeSet::from([row]);
            while let Some(flow) =
                flows.iter().find(|flow| closed.contains(&flow[near]) && !closed.contains(&flow[far]))
            {
                closed.insert(flow[far]);
            }
            let gain = gain(&mut closed.iter().map(|row| places[*row]));
            terms.push(if downstream { gain } else { -&gain });
        }
    }
    terms
}
