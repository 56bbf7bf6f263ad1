//! The part of each body that decides how much is paid, and to whom.
//!
//! Exposure cannot see a new rate under a budget that stays as it was, so these parts are compared as they stand.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{
    Body, Contract, Expr, ExprKind, Local, LocalId, Owner, PlaceId, RegisterId, Statement, StatementKind,
    Type,
};
use proof_manifest_dsl::reach::Reaches;
use proof_manifest_dsl::walk::Stored;

/// After so many rounds, all state is taken to decide payments.
const MOST_ROUNDS: usize = 16;

pub struct Payments<'c> {
    contract: &'c Contract,
    reaches: Reaches<'c>,
    /// Pools and accounts, and the state that an amount, a key or a branch around a payment reads, however indirectly.
    deciding: BTreeSet<Stored>,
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

    /// The body without its claims, and without what no payment depends on. Of its guards, those on a figure stay,
    /// since `require amount <= hours * rate` sets a rate too.
    pub fn part_of(&mut self, owner: Owner) -> Body {
        let contract = self.contract;
        let mut statements = contract.body_of(owner).map(|body| body.statements.clone()).unwrap_or_default();
        let locals = contract.body_of(owner).map_or(&[][..], |body| &body.locals);
        self.cut(&mut statements, locals, &mut BTreeSet::new());
        if !statements.is_empty()
            && let Owner::Schedule(id) = owner
            && let Some(variable) = contract[id].due.variable()
        {
            self.deciding.insert(Stored::Place(variable));
        }
        Body { statements, ..Body::default() }
    }

    /// Goes backwards, so that `used` has the locals that later statements need.
    fn cut(&mut self, block: &mut Vec<Statement>, locals: &[Local], used: &mut BTreeSet<LocalId>) {
        *block = std::mem::take(block).into_iter().flat_map(one_guard_each).collect();
        block.reverse();
        block.retain_mut(|statement| {
            statement.blocks_mut().into_iter().for_each(|inner| self.cut(inner, locals, used));
            let is_kept = match &statement.kind {
                StatementKind::Let { local, .. } => used.contains(local),
                StatementKind::Require { condition, .. } => {
                    !used.is_empty() && reads_a_figure(condition, locals)
                }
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

/// A `require` for each conjunct, without the words of the refusal. Any other statement stays as it is.
fn one_guard_each(statement: Statement) -> Vec<Statement> {
    let span = statement.span;
    let guard = |condition| Statement { kind: StatementKind::Require { condition, message: None }, span };
    match statement.kind {
        StatementKind::Require { condition: Expr { kind: ExprKind::And(parts), .. }, .. } => {
            parts.into_iter().map(guard).flat_map(one_guard_each).collect()
        }
        StatementKind::Require { condition, .. } => vec![guard(condition)],
        _ => vec![statement],
    }
}

fn reads_a_figure(condition: &Expr, locals: &[Local]) -> bool {
    let mut found = false;
    condition.visit(&mut |each| {
        found |= match each.kind {
            ExprKind::Local(local) => matches!(locals[local.0].ty, Some(Type::Number(_)) | None),
            ExprKind::Field(..) => each.of_enum.is_none(),
            _ => false,
        }
    });
    found
}

/// What a body does as long as its claims hold, apart from the words of its refusals.
pub fn without_claims(body: &Body) -> Body {
    fn strip(block: &mut Vec<Statement>) {
        block.retain(|statement| !matches!(statement.kind, StatementKind::Assert(_)));
        for statement in block {
            if let StatementKind::Require { message, .. } = &mut statement.kind {
                *message = None;
            }
            statement.blocks_mut().into_iter().for_each(strip);
        }
    }
    let mut statements = body.statements.clone();
    strip(&mut statements);
    Body { statements, ..Body::default() }
}
