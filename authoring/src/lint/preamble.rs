//! What an event asks before it does anything.

use proof_manifest_dsl::contract::{Event, Expr, Statement, StatementKind};

/// The earlier event first.
pub type Pair<'c> = [&'c Event; 2];

/// The `let`s and `require`s before anything else.
pub fn preamble(event: &Event) -> &[Statement] {
    let statements = &event.body.statements;
    let is_preamble =
        |each: &&Statement| matches!(each.kind, StatementKind::Let { .. } | StatementKind::Require { .. });
    &statements[..statements.iter().take_while(is_preamble).count()]
}

pub fn guard_of(statement: &Statement) -> Option<&Expr> {
    if let StatementKind::Require { condition, .. } = &statement.kind { Some(condition) } else { None }
}
