//! The effect matrix: how each flow in the source changes each pool and account.

use std::collections::BTreeMap;

use crate::contract::{Contract, LocalId, PlaceId, Statement, StatementKind};

/// Balances change by `x' = x + C·f`, where `f` holds the amount of each flow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EffectMatrix {
    /// The pools and accounts. A keyed one stands for the sum of its entries.
    pub rows: Vec<String>,
    pub columns: Vec<Flow>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flow {
    /// `invoice.2: budget -> retention`: the declaration, the flow's number in it, and its ends.
    pub name: String,
    /// The rows that are not zero.
    pub effects: Vec<(usize, i8)>,
}

pub fn effect_matrix(contract: &Contract) -> EffectMatrix {
    let holds_value = |place: &PlaceId| contract[*place].holds_value();
    let places: Vec<PlaceId> = (0..contract.places.len()).map(PlaceId).filter(holds_value).collect();
    let name_of = |place: Option<PlaceId>| place.map_or("()", |place| contract[place].heading.name.as_str());

    let mut columns = Vec::new();
    for owner in contract.owners() {
        let (mut sources, mut flows) = (BTreeMap::new(), Vec::new());
        contract.visit_statements(owner, &mut |statement| flows.extend(flow_of(statement, &mut sources)));
        for (number, (from, to)) in (1..).zip(flows) {
            let legs = [(from, -1), (to, 1)].into_iter().filter(|_| from != to);
            let mut effects: Vec<_> =
                legs.filter_map(|(place, by)| Some((places.binary_search(&place?).ok()?, by))).collect();
            effects.sort_unstable();
            let name =
                format!("{}.{number}: {} -> {}", contract.heading_of(owner).name, name_of(from), name_of(to));
            columns.push(Flow { name, effects });
        }
    }
    EffectMatrix { rows: places.iter().map(|place| name_of(Some(*place)).to_owned()).collect(), columns }
}

/// The sets of places that flows join. Each keeps its total, as a `y` with `y·C = 0` says, unless it has a bare
/// `debit` or `credit`.
pub fn circuits(contract: &Contract) -> Vec<Vec<PlaceId>> {
    let mut neighbours = vec![Vec::new(); contract.places.len()];
    for owner in contract.owners() {
        let mut sources = BTreeMap::new();
        contract.visit_statements(owner, &mut |statement| {
            if let Some((Some(from), Some(to))) = flow_of(statement, &mut sources) {
                neighbours[from.0].push(to);
                neighbours[to.0].push(from);
            }
        });
    }
    let each = (0..contract.places.len()).map(|first| {
        let (mut circuit, mut waiting) = (Vec::new(), vec![PlaceId(first)]);
        while let Some(place) = waiting.pop() {
            circuit.extend((!neighbours[place.0].is_empty()).then_some(place));
            waiting.append(&mut neighbours[place.0]);
        }
        circuit
    });
    each.filter(|circuit| !circuit.is_empty()).collect()
}

/// Where the statement moves value from and to. Owned funds flow when they are given, from where they were taken.
fn flow_of(
    statement: &Statement,
    sources: &mut BTreeMap<LocalId, PlaceId>,
) -> Option<(Option<PlaceId>, Option<PlaceId>)> {
    match &statement.kind {
        StatementKind::Move { from, to, .. } => return Some((Some(from.place), Some(to.place))),
        StatementKind::Debit { from, .. } => return Some((Some(from.place), None)),
        StatementKind::Credit { to, .. } => return Some((None, Some(to.place))),
        StatementKind::Give { funds, to } => return Some((sources.get(funds).copied(), Some(to.place))),
        StatementKind::Take { local, from, .. } => sources.extend([(*local, from.place)]),
        StatementKind::Split { whole, part, rest, .. } => {
            let source = *sources.get(whole)?;
            sources.extend([(*part, source), (*rest, source)]);
        }
        _ => {}
    }
    None
}
