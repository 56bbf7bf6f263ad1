//! Where in a body each claim is made. `assert budget >= 10` says one thing before a payment and another after it,
//! and a claim in an action says nothing of a step that no longer runs the action.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foldhash::HashMap;
use proof_manifest_dsl::contract::{
    Body, Contract, Expr, ExprKind, LocalId, Owner, SiteId, Span, Statement, StatementKind,
};
use proof_manifest_dsl::walk::Stored;

/// What a declaration does, with all that it calls.
#[derive(Default)]
struct Reach {
    writes: BTreeSet<Stored>,
    reads: BTreeSet<Stored>,
    has_claims: bool,
}

pub struct Footings<'c> {
    contract: &'c Contract,
    reaches: HashMap<Owner, Rc<Reach>>,
}

/// For each claim and each `do` of a body: how many writes come between what it reads and the body's end.
#[derive(Default)]
pub struct Lateness {
    pub of_claims: BTreeMap<SiteId, usize>,
    pub of_actions: BTreeMap<Span, usize>,
}

impl<'c> Footings<'c> {
    pub fn new(contract: &'c Contract) -> Self {
        Self { contract, reaches: HashMap::default() }
    }

    pub fn has_claims(&mut self, owner: Owner) -> bool {
        self.reach(owner).has_claims
    }

    fn reach(&mut self, owner: Owner) -> Rc<Reach> {
        if let Some(known) = self.reaches.get(&owner) {
            return known.clone();
        }
        let (contract, mut reach) = (self.contract, Reach::default());
        reach.has_claims = contract.body_of(owner).is_some_and(|body| !body.ensures.is_empty());
        contract.visit_statements(owner, &mut |statement| {
            reach.writes.extend(Stored::written_by(statement));
            reach.has_claims |= matches!(statement.kind, StatementKind::Assert(_));
        });
        contract.visit_expressions(owner, &mut |each| reach.reads.extend(Stored::read_by(each)));
        for callee in contract.called_by(owner) {
            let inner = self.reach(callee);
            reach.writes.extend(&inner.writes);
            reach.reads.extend(&inner.reads);
            reach.has_claims |= inner.has_claims;
        }
        self.reaches.entry(owner).or_insert(Rc::new(reach)).clone()
    }

    pub fn lateness(&mut self, body: &Body) -> Lateness {
        let (mut own, mut lateness, mut locals) = (BTreeMap::new(), Lateness::default(), BTreeMap::new());
        self.count_back(&body.statements, &mut BTreeMap::new(), &mut own);
        // A local holds what was read where it was defined.
        let mut visit = |statement: &Statement| {
            let inherited = statement.expressions().into_iter().map(|each| of_locals(each, &locals));
            let total = inherited.fold(own[&statement.span], usize::saturating_add);
            match &statement.kind {
                StatementKind::Let { local, .. } => locals.insert(*local, total),
                StatementKind::Assert(check) => lateness.of_claims.insert(check.site, total),
                StatementKind::Do { .. } => lateness.of_actions.insert(statement.span, total),
                _ => None,
            };
        };
        body.statements.iter().for_each(|statement| statement.visit(&mut visit));
        let ensured = body.ensures.iter().map(|check| (check.site, of_locals(&check.condition, &locals)));
        lateness.of_claims.extend(ensured);
        lateness
    }

    /// Counts for each statement the `later` writes of what it reads. Gives the block's writes, and leaves `later`
    /// as it was, since no branch comes after its neighbour.
    fn count_back(
        &mut self,
        block: &[Statement],
        later: &mut BTreeMap<Stored, usize>,
        counts: &mut BTreeMap<Span, usize>,
    ) -> Vec<Stored> {
        let mut all = Vec::new();
        for statement in block.iter().rev() {
            let (mut reads, mut writes) = (BTreeSet::new(), Vec::from_iter(Stored::written_by(statement)));
            for expression in statement.expressions() {
                expression.visit(&mut |each| {
                    reads.extend(Stored::read_by(each));
                    if let ExprKind::Call { function, .. } = each.kind {
                        reads.extend(&self.reach(Owner::Function(function)).reads);
                    }
                });
            }
            if let StatementKind::Do { action, .. } = statement.kind {
                let reach = self.reach(Owner::Action(action));
                reads.extend(&reach.reads);
                writes.extend(&reach.writes);
            }
            counts.insert(statement.span, reads.iter().filter_map(|read| later.get(read)).sum());
            for inner in statement.blocks() {
                writes.extend(self.count_back(inner, later, counts));
            }
            writes.iter().for_each(|written| *later.entry(*written).or_default() += 1);
            all.extend(writes);
        }
        all.iter().for_each(|written| *later.entry(*written).or_default() -= 1);
        all
    }
}

fn of_locals(expression: &Expr, locals: &BTreeMap<LocalId, usize>) -> usize {
    let mut named = BTreeSet::new();
    expression.visit(&mut |each| {
        if let ExprKind::Local(local) = each.kind {
            named.insert(local);
        }
    });
    named.iter().filter_map(|local| locals.get(local).copied()).fold(0, usize::saturating_add)
}
