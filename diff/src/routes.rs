//! The ways that money can take in each step, whatever its guards say.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::rc::Rc;

use foldhash::HashMap;
use proof_manifest_dsl::contract::{Contract, Entry, ExprKind, Owner, StatementKind};
use proof_manifest_dsl::value::Value;
use proof_manifest_dsl::walk::Stored;

use crate::ids::{name_in, stored_id};

/// A `debit` has no `to`, and a `credit` no `from`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Route {
    pub from: Option<Holder>,
    pub to: Option<Holder>,
}

/// A pool or an account.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Holder {
    /// `KIND/NAME`.
    pub id: String,
    /// The variant that the source names. Without one it may be any entry.
    pub key: Option<String>,
}

pub struct Routes<'c> {
    contract: &'c Contract,
    known: HashMap<Owner, Rc<BTreeSet<Route>>>,
}

impl<'c> Routes<'c> {
    pub fn new(contract: &'c Contract) -> Self {
        Self { contract, known: HashMap::default() }
    }

    /// With those of the actions that it runs.
    pub fn of(&mut self, owner: Owner) -> Rc<BTreeSet<Route>> {
        if let Some(known) = self.known.get(&owner) {
            return known.clone();
        }
        let (contract, mut routes, mut origins) = (self.contract, BTreeSet::new(), BTreeMap::new());
        let holder = |entry: &Entry| Some(Holder::of(contract, entry));
        contract.visit_statements(owner, &mut |statement| {
            let (from, to) = match &statement.kind {
                StatementKind::Move { from, to, .. } => (holder(from), holder(to)),
                StatementKind::Debit { from, .. } => (holder(from), None),
                StatementKind::Credit { to, .. } => (None, holder(to)),
                StatementKind::Give { funds, to } => {
                    (origins.get(funds).copied().and_then(holder), holder(to))
                }
                StatementKind::Take { local, from, .. } => return origins.extend([(*local, from)]),
                StatementKind::Split { whole, part, rest, .. } => {
                    let origin = origins.get(whole).copied();
                    return origins
                        .extend(origin.into_iter().flat_map(|from| [(*part, from), (*rest, from)]));
                }
                StatementKind::Do { action, .. } => {
                    return routes.extend(self.of(Owner::Action(*action)).iter().cloned());
                }
                _ => return,
            };
            routes.insert(Route { from, to });
        });
        self.known.entry(owner).or_insert(Rc::new(routes)).clone()
    }
}

impl Holder {
    fn of(contract: &Contract, entry: &Entry) -> Self {
        let key = entry.key.as_ref().and_then(|key| match (&key.kind, key.of_enum) {
            (ExprKind::Literal(Value::Variant(position)), Some(id)) => contract[id].variants.get(*position),
            _ => None,
        });
        Self { id: stored_id(contract, Stored::Place(entry.place)), key: key.cloned() }
    }
}

impl fmt::Display for Holder {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(name_in(&self.id))?;
        self.key.iter().try_for_each(|key| write!(out, "[{key}]"))
    }
}

impl fmt::Display for Route {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let ends = [("from", &self.from), ("to", &self.to)];
        let ends = ends.iter().filter_map(|(word, end)| Some(format!("{word} {}", end.as_ref()?)));
        out.write_str(&ends.collect::<Vec<_>>().join(" "))
    }
}
