//! What each declaration reads and writes, with all that it calls.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;

use crate::contract::{Contract, Owner, StatementKind};
use crate::walk::Stored;

#[derive(Default)]
pub struct Reach {
    pub reads: BTreeSet<Stored>,
    pub writes: BTreeSet<Stored>,
    /// What it writes other than by taking out of it.
    pub fills: BTreeSet<Stored>,
    /// Whether it gets to an `assert` or `ensures`.
    pub has_claims: bool,
}

pub struct Reaches<'c> {
    contract: &'c Contract,
    known: HashMap<Owner, Rc<Reach>>,
}

impl<'c> Reaches<'c> {
    pub fn new(contract: &'c Contract) -> Self {
        Self { contract, known: HashMap::default() }
    }

    pub fn of(&mut self, owner: Owner) -> Rc<Reach> {
        if let Some(known) = self.known.get(&owner) {
            return known.clone();
        }
        let (contract, mut reach) = (self.contract, Reach::default());
        reach.has_claims = contract.body_of(owner).is_some_and(|body| !body.ensures.is_empty());
        contract.visit_statements(owner, &mut |statement| {
            reach.writes.extend(Stored::written_by(statement));
            reach.fills.extend(match statement.kind {
                StatementKind::Debit { .. } | StatementKind::Take { .. } | StatementKind::Spend { .. } => {
                    None
                }
                _ => Stored::written_by(statement).last(),
            });
            reach.has_claims |= matches!(statement.kind, StatementKind::Assert(_));
        });
        match owner {
            // A way out reads all that its events do.
            Owner::Promise(id) => reach.reads = contract.reads_of(&contract[id].condition),
            _ => contract.visit_expressions(owner, &mut |each| reach.reads.extend(Stored::read_by(each))),
        }
        for callee in contract.called_by(owner) {
            let inner = self.of(callee);
            reach.reads.extend(&inner.reads);
            reach.writes.extend(&inner.writes);
            reach.fills.extend(&inner.fills);
            reach.has_claims |= inner.has_claims;
        }
        self.known.entry(owner).or_insert(Rc::new(reach)).clone()
    }
}
