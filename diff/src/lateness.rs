//! Where in a body each claim is made. `assert budget >= 10` says one thing before a payment and another after it,
//! and a claim in an action says nothing of a step that no longer runs the action.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::{
    Body, Expr, ExprKind, LocalId, Owner, SiteId, Span, Statement, StatementKind,
};
use proof_manifest_dsl::reach::Reaches;
use proof_manifest_dsl::walk::Stored;

/// For each claim and each `do` of a body: how many writes come between what it reads and the body's end.
#[derive(Default)]
pub struct Lateness {
    pub of_claims: BTreeMap<SiteId, usize>,
    pub of_actions: BTreeMap<Span, usize>,
}

pub fn lateness(reaches: &mut Reaches, body: &Body) -> Lateness {
    let (mut own, mut lateness, mut locals) = (BTreeMap::new(), Lateness::default(), BTreeMap::new());
    count_back(reaches, &body.statements, &mut BTreeMap::new(), &mut own);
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
    reaches: &mut Reaches,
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
                    reads.extend(&reaches.of(Owner::Function(function)).reads);
                }
            });
        }
        if let StatementKind::Do { action, .. } = statement.kind {
            let reach = reaches.of(Owner::Action(action));
            reads.extend(&reach.reads);
            writes.extend(&reach.writes);
        }
        counts.insert(statement.span, reads.iter().filter_map(|read| later.get(read)).sum());
        for inner in statement.blocks() {
            writes.extend(count_back(reaches, inner, later, counts));
        }
        writes.iter().for_each(|written| *later.entry(*written).or_default() += 1);
        all.extend(writes);
    }
    all.iter().for_each(|written| *later.entry(*written).or_default() -= 1);
    all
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
