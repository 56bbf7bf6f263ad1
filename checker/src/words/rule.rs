//! A compiled contract, and the two shapes of event that need no program.

use std::ops::Range;

use proof_manifest_dsl::contract::{Comparison, Expr, ExprKind, Statement, StatementKind};
use proof_manifest_dsl::value::Value;

use super::compiler::Compiler;
use super::program::{Op, Program, Register};
use super::slots::{Column, in_steps, step_of};

pub struct Rules {
    pub events: Vec<Rule>,
    pub joins: Vec<JoinRule>,
    pub timers: Vec<TimerRule>,
    /// Notes what `judge_step` and `refuse` compare with.
    pub before_step: Program,
    /// Refuses an event that has ended with an enforced promise broken.
    pub refuse: Program,
    /// Conservation, and the promises that use `old`.
    pub judge_step: Program,
    pub judge_state: Program,
    pub now: Option<Register>,
    pub slots: usize,
    /// The slots that hold the balances of accounts.
    pub accounts: Vec<Range<usize>>,
    /// What the registers hold at first: the root, and the constants.
    pub registers: Vec<i64>,
}

pub struct Rule {
    /// The first `require`s, which are tested once for all choices. The body leaves them out.
    pub guards: Vec<Guard>,
    pub moves: Range<u64>,
    pub first_digit: usize,
    pub body: Program,
    pub shift: Option<Shift>,
    /// Each join that waits for the event, with the slot that remembers it.
    pub joins: Vec<(usize, usize)>,
}

/// The slot lies between two values, both included.
#[derive(Clone, Copy)]
pub struct Guard {
    pub slot: usize,
    pub least: i64,
    pub most: i64,
}

/// All that a body does, if that is to add constants to slots.
pub struct Shift {
    pub gains: Vec<(usize, i64)>,
    pub hits: Vec<u32>,
}

pub struct JoinRule {
    pub memory: Range<usize>,
    pub needed: usize,
    pub body: Program,
}

pub struct TimerRule {
    /// The slot of the date that it waits for, if it is on a variable.
    pub deadline: Option<usize>,
    pub body: Program,
}

impl Compiler<'_> {
    /// The guards that a body begins with, and how many statements they stand for.
    pub fn guards(&self, statements: &[Statement]) -> (Vec<Guard>, usize) {
        let each = statements.iter().map_while(|statement| match &statement.kind {
            StatementKind::Require { condition: Expr { kind: ExprKind::And(parts), .. }, .. } => {
                parts.iter().map(|part| self.guard(part)).collect()
            }
            StatementKind::Require { condition, .. } => self.guard(condition).map(|guard| vec![guard]),
            _ => None,
        });
        let each: Vec<Vec<Guard>> = each.collect();
        (each.concat(), each.len())
    }

    fn guard(&self, condition: &Expr) -> Option<Guard> {
        let (comparison, read, limit) = match &condition.kind {
            ExprKind::Compare(comparison, read, limit) => (*comparison, &**read, &limit.kind),
            ExprKind::Not(flag) => (Comparison::Equal, &**flag, &ExprKind::Literal(Value::Bool(false))),
            _ => (Comparison::Equal, condition, &ExprKind::Literal(Value::Bool(true))),
        };
        let (ExprKind::Read(entry), ExprKind::Literal(limit)) = (&read.kind, limit) else { return None };
        let slot = self.slots.first(Column::Value(entry.place)).filter(|_| entry.key.is_none())? as usize;
        let limit = match limit {
            Value::Number(number) => in_steps(number, &step_of(&self.contract[entry.place].ty))?,
            Value::Variant(position) => *position as i64,
            truth => (*truth == Value::Bool(true)).into(),
        };
        let (least, most) = match comparison {
            Comparison::Equal => (limit, limit),
            Comparison::AtLeast => (limit, i64::MAX),
            Comparison::Greater => (limit.checked_add(1)?, i64::MAX),
            Comparison::AtMost => (i64::MIN, limit),
            Comparison::Less => (i64::MIN, limit.checked_sub(1)?),
            Comparison::NotEqual => return None,
        };
        Some(Guard { slot, least, most })
    }

    pub fn shift(&self, body: &[Op]) -> Option<Shift> {
        let (mut gains, mut hits) = (std::collections::BTreeMap::<usize, i64>::new(), Vec::new());
        for op in body {
            match *op {
                Op::Gain(entry, amount) | Op::Lose(entry, amount) => {
                    let gain = gains
                        .entry(entry.base as usize + self.builder.constant_in(entry.index)? as usize)
                        .or_default();
                    let amount = self.builder.constant_in(amount)?;
                    *gain = if matches!(op, Op::Gain(..)) {
                        gain.checked_add(amount)
                    } else {
                        gain.checked_sub(amount)
                    }?;
                }
                Op::Hit(goal) => hits.push(goal),
                Op::Copy(to, _) if to == self.sender => {}
                _ => return None,
            }
        }
        Some(Shift { gains: gains.into_iter().filter(|(_, gain)| *gain != 0).collect(), hits })
    }
}
