//! Who reads what, worked out once, so that a step looks only at what it may have changed.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::contract::{
    Aggregate, Collection, Contract, Domain, Due, Entry, Expr, ExprKind, Fold, JoinId, Owner, PlaceKind,
    PromiseId, StatementKind, TimerId,
};
use crate::goal::Goal;
use crate::obligation::owners_reached;
use crate::walk::Stored;

/// A `sum` over a kind of id, which is kept as a running total.
#[derive(Debug)]
pub(super) struct IdSum<'c> {
    pub aggregate: &'c Aggregate,
    /// The number of locals in the declaration that it stands in.
    pub locals: usize,
    pub reads: BTreeSet<Stored>,
    /// Its position in the books' totals.
    pub total: usize,
}

/// A promise that is an `all` or `any` over a kind of id, and is judged for each id apart.
#[derive(Debug)]
pub(super) struct ForEachId<'c> {
    pub aggregate: &'c Aggregate,
    /// Where it reads the entries of the id in hand.
    pub own: BTreeSet<Stored>,
}

#[derive(Debug, Default)]
pub(super) struct Readers {
    /// Positions in [`Index::sums`].
    pub sums: Vec<usize>,
    /// Promises that any write here may change, for every id if they are judged for each.
    pub promises: Vec<PromiseId>,
    /// Promises that a write here changes only for the id that was written.
    pub promises_of_the_id: Vec<PromiseId>,
}

#[derive(Debug)]
pub(super) struct Index<'c> {
    /// For each event, the joins that wait for it and its position in their lists.
    pub joins_of: Vec<Vec<(JoinId, usize)>>,
    pub sums: Vec<IdSum<'c>>,
    sum_at_address: HashMap<usize, usize>,
    pub for_each_id: Vec<Option<ForEachId<'c>>>,
    pub reading_now: Vec<PromiseId>,
    /// Those that try an event which a join waits for.
    pub reading_joins: Vec<PromiseId>,
    /// For each timer, whether what it does for one id can depend on what it did for another.
    pub minds_order: Vec<bool>,
    pub enforces_anything: bool,
    /// Those of each place, then those of each register.
    readers: Vec<Readers>,
    places: usize,
}

impl<'c> Index<'c> {
    pub fn new(contract: &'c Contract) -> Self {
        let promises = (0..contract.promises.len()).map(PromiseId);
        let mut index = Self {
            joins_of: vec![Vec::new(); contract.events.len()],
            sums: Vec::new(),
            sum_at_address: HashMap::default(),
            for_each_id: Vec::new(),
            reading_now: promises.clone().filter(|id| contract[*id].reads_now).collect(),
            reading_joins: Vec::new(),
            minds_order: (0..contract.timers.len())
                .map(|timer| minds_order(contract, TimerId(timer)))
                .collect(),
            enforces_anything: enforces_anything(contract),
            readers: (0..contract.places.len() + contract.registers.len())
                .map(|_| Readers::default())
                .collect(),
            places: contract.places.len(),
        };
        for (join, declared) in contract.joins.iter().enumerate() {
            for (position, event) in declared.events.iter().enumerate() {
                index.joins_of[event.0].push((JoinId(join), position));
            }
        }
        if !contract.id_kinds.is_empty() {
            contract.owners().for_each(|owner| index.add_sums_in(contract, owner));
        }
        promises.for_each(|promise| index.add_promise(contract, promise));
        index
    }

    fn add_sums_in(&mut self, contract: &'c Contract, owner: Owner) {
        let locals = match owner {
            Owner::Promise(id) => contract[id].locals.len(),
            _ => contract.body_of(owner).map_or(0, |body| body.locals.len()),
        };
        contract.visit_expressions(owner, &mut |expression| {
            if let Some(aggregate) = over_ids(expression).filter(|aggregate| aggregate.fold == Fold::Sum) {
                let (position, reads) = (self.sums.len(), contract.reads_of(expression));
                reads.iter().for_each(|stored| self.readers_mut(*stored).sums.push(position));
                self.sum_at_address.insert(std::ptr::from_ref(aggregate).addr(), position);
                self.sums.push(IdSum { aggregate, locals, reads, total: contract.units.len() + position });
            }
        });
    }

    fn add_promise(&mut self, contract: &'c Contract, promise: PromiseId) {
        let condition = &contract[promise].condition;
        let aggregate = over_ids(condition);
        let (mut shared, mut own) = (BTreeSet::new(), BTreeSet::new());
        contract.visit_through_calls(condition, &mut |part| {
            if over_ids(part).is_some_and(|inner| inner.fold == Fold::Sum) {
                shared.extend(contract.reads_of(part));
            }
            if matches!(&part.kind, ExprKind::Trial(trial) if !self.joins_of[trial.event.0].is_empty()) {
                self.reading_joins.push(promise);
            }
            let Some(stored) = Stored::read_by(part) else { return };
            let domain = match stored {
                Stored::Place(place) => contract[place].key,
                Stored::Register(_) if matches!(part.kind, ExprKind::CountRegister(_)) => None,
                Stored::Register(register) => Some(contract[register].members),
            };
            match (aggregate.map(|aggregate| aggregate.over), domain) {
                (Some(Collection::Ids(over)), Some(Domain::Id(kind))) if over == kind => own.insert(stored),
                _ => shared.insert(stored),
            };
        });
        shared.iter().for_each(|stored| self.readers_mut(*stored).promises.push(promise));
        own.iter().for_each(|stored| self.readers_mut(*stored).promises_of_the_id.push(promise));
        self.for_each_id.push(aggregate.map(|aggregate| ForEachId { aggregate, own }));
    }

    pub fn sum_of(&self, aggregate: &Aggregate) -> Option<&IdSum<'c>> {
        self.sum_at_address.get(&std::ptr::from_ref(aggregate).addr()).map(|position| &self.sums[*position])
    }

    pub fn readers(&self, stored: Stored) -> &Readers {
        &self.readers[self.position(stored)]
    }

    fn readers_mut(&mut self, stored: Stored) -> &mut Readers {
        let position = self.position(stored);
        &mut self.readers[position]
    }

    fn position(&self, stored: Stored) -> usize {
        match stored {
            Stored::Place(place) => place.0,
            Stored::Register(register) => self.places + register.0,
        }
    }
}

/// Payments into shared places add up to the same in any order, unless the schedule reads them.
fn minds_order(contract: &Contract, timer: TimerId) -> bool {
    let Due::ForEachId(dates) = contract[timer].due else { return false };
    let (mut read, mut written, mut overwrites) = (BTreeSet::new(), BTreeSet::new(), false);
    let is_shared = |entry: &Entry| contract[entry.place].key != contract[dates].key;
    for owner in owners_reached(contract, Owner::Schedule(timer)) {
        contract.visit_statements(owner, &mut |statement| {
            written.extend(Stored::written_by(statement));
            overwrites |= matches!(&statement.kind, StatementKind::Set { variable, .. } if is_shared(variable))
                || matches!(statement.kind, StatementKind::Clear(_));
        });
        contract.visit_expressions(owner, &mut |expression| match &expression.kind {
            ExprKind::Read(entry) | ExprKind::Inflow(entry) | ExprKind::Outflow(entry)
                if !is_shared(entry) => {}
            ExprKind::Held { .. } => overwrites = true,
            _ if over_ids(expression).is_some() => read.extend(contract.reads_of(expression)),
            _ => read.extend(Stored::read_by(expression)),
        });
    }
    overwrites || !read.is_disjoint(&written)
}

pub(super) fn over_ids(expression: &Expr) -> Option<&Aggregate> {
    match &expression.kind {
        ExprKind::Aggregate(aggregate) if matches!(aggregate.over, Collection::Ids(_)) => Some(aggregate),
        _ => None,
    }
}

fn is_enforced_kind(kind: &PlaceKind) -> bool {
    matches!(kind, PlaceKind::Pool { enforced: true, .. } | PlaceKind::Bucket { enforced: true, .. })
}

/// Whether some promise is `enforced`.
pub fn enforces_anything(contract: &Contract) -> bool {
    contract.promises.iter().any(|promise| promise.enforced)
        || contract.places.iter().any(|place| is_enforced_kind(&place.kind))
}

/// Whether the run time refuses an event that would end with this goal hit.
pub fn is_enforced(contract: &Contract, goal: Goal) -> bool {
    match goal {
        Goal::Floor(place) | Goal::Capacity(place) => is_enforced_kind(&contract[place].kind),
        Goal::Holds(promise) => contract[promise].enforced,
        _ => false,
    }
}
