//! The part of each body that decides how much is paid, and to whom.
//!
//! Exposure cannot see a new rate under a budget that stays as it was, so these parts are compared as they stand.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{
    Body, Contract, Due, ExprKind, LocalId, Owner, PlaceId, RegisterId, Statement, StatementKind,
};
use proof_manifest_dsl::reach::Reaches;
use proof_manifest_dsl::walk::Stored;

/// After so many rounds, all state is taken to decide payments.
const MOST_ROUNDS: usize = 16;

pub struct Payments<'c> {
    contract: &'c Contract,
    reaches: Reaches<'c>,
    /// Pools and accounts, and the state that an amount, a key or a branch around a payment reads, however indirectly.
    pub deciding: BTreeSet<Stored>,
}

impl<'c> Payments<'c> {
    pub fn of(contract: &'c Contract) -> Self {
        let places = || (0..contract.places.len()).map(PlaceId);
        let deciding = places().filter(|id| contract[*id].holds_value()).map(Stored::Place).collect();
        let mut payments = Self { contract, reaches: Reaches::new(contract), deciding };
        for _ in 0..MOST_ROUNDS {
            let known = payments.deciding.len();
            contract.owners().for_each(|owner| drop(payments.part_of(owner)));
            if payments.deciding.len() == known {
                return payments;
            }
        }
        let registers = (0..contract.registers.len()).map(RegisterId).map(Stored::Register);
        payments.deciding.extend(places().map(Stored::Place).chain(registers));
        payments
    }

    /// The body without its guards and claims, and without what no payment depends on.
    pub fn part_of(&mut self, owner: Owner) -> Body {
        let contract = self.contract;
        let mut statements = contract.body_of(owner).map(|body| body.statements.clone()).unwrap_or_default();
        self.cut(&mut statements, &mut BTreeSet::new());
        if !statements.is_empty()
            && let Owner::Schedule(id) = owner
            && let Due::OnVariable(variable) = contract[id].due
        {
            self.deciding.insert(Stored::Place(variable));
        }
        Body { statements, ..Body::default() }
    }

    /// Goes backwards, so that `used` has the locals that later statements need.
    fn cut(&mut self, block: &mut Vec<Statement>, used: &mut BTreeSet<LocalId>) {
        block.reverse();
        block.retain_mut(|statement| {
            blocks_of(statement).into_iter().for_each(|inner| self.cut(inner, used));
            let is_kept = match &statement.kind {
                StatementKind::Let { local, .. } => used.contains(local),
                StatementKind::Split { .. } => true,
                StatementKind::Do { action, .. } => {
                    !self.reaches.of(Owner::Action(*action)).writes.is_disjoint(&self.deciding)
                }
                _ => {
                    statement.blocks().iter().any(|inner| !inner.is_empty())
                        || Stored::written_by(statement).any(|written| self.deciding.contains(&written))
                }
            };
            if is_kept {
                self.note_reads(statement, used);
            }
            is_kept
        });
        block.reverse();
    }

    fn note_reads(&mut self, statement: &Statement, used: &mut BTreeSet<LocalId>) {
        for expression in statement.expressions() {
            expression.visit(&mut |each| match each.kind {
                ExprKind::Local(local) | ExprKind::Field(local, _) => used.extend([local]),
                ExprKind::Call { function, .. } => {
                    self.deciding.extend(&self.reaches.of(Owner::Function(function)).reads)
                }
                _ => self.deciding.extend(Stored::read_by(each)),
            });
        }
    }
}

/// What a body does as long as its claims hold, apart from the words of its refusals.
pub fn without_claims(body: &Body) -> Body {
    fn strip(block: &mut Vec<Statement>) {
        block.retain(|statement| !matches!(statement.kind, StatementKind::Assert(_)));
        for statement in block {
            if let StatementKind::Require { message, .. } = &mut statement.kind {
                *message = None;
            }
            blocks_of(statement).into_iter().for_each(strip);
        }
    }
    let mut statements = body.statements.clone();
    strip(&mut statements);
    Body { statements, ..Body::default() }
}

fn blocks_of(statement: &mut Statement) -> Vec<&mut Vec<Statement>> {
    match &mut statement.kind {
        StatementKind::If { then, otherwise, .. } => vec![&mut then.statements, &mut otherwise.statements],
        StatementKind::Match { arms, .. } => arms.iter_mut().map(|arm| &mut arm.body.statements).collect(),
        StatementKind::For { body, .. } => vec![body],
        _ => Vec::new(),
    }
}
