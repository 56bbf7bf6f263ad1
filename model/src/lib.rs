//! Translates a contract into a [`Model`] that allows every step which the interpreter takes.
//!
//! Each construct has one fixed form, which `docs/translation.md` states. This crate is trusted, so it must never
//! know how proofs are found: it has no threshold and no search, and simplifies nothing but constants.
//!
//! Each step's body is run once on symbols. Both sides of an `if` are run, each under its *path*, and what
//! they write is gated by that path, so the model grows with the source and not with its paths.
//!
//! | Module | Job |
//! |---|---|
//! | `formula`, `definition`, `terms`, `operations`, `fraction` | arithmetic on symbols |
//! | `variable`, `interval`, `symbol` | what a variable stands for, and the language's values as terms |
//! | `layout`, `encode` | the state's variables, and their values in a state of the interpreter |
//! | `builder`, `expression`, `statement`, `cells`, `hands` | one step's body |
//! | `lists`, `loops` | aggregates and `for` over a list |
//! | `time`, `steps`, `promises` | the rules and the targets |
//! | `work` | the limits past which there is no model |
//! | `decode`, `describe`, `matrix` | the way back to the contract's own terms |

mod builder;
mod cells;
mod decode;
mod definition;
mod describe;
mod encode;
mod expression;
mod formula;
mod fraction;
mod hands;
mod interval;
mod layout;
mod lists;
mod loops;
mod matrix;
mod operations;
mod promises;
mod statement;
mod steps;
mod symbol;
mod terms;
mod time;
mod variable;
mod work;

use proof_manifest_kernel::{Inequality, Model, Polynomial, Var};

pub use decode::Sending;
pub use definition::{Definition, month_of, rounded};
pub use formula::Formula;
pub use interval::Interval;
pub use matrix::{EffectMatrix, Flow, circuits, effect_matrix};
pub use symbol::in_steps;
pub use variable::{Column, Key, Origin, Stored, Variable};

use builder::Builder;
use proof_manifest_dsl::contract::{Contract, Span, TimerId};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::value::Value;

/// Changes whenever the same source would give another model, since certificates name its parts by position.
pub const MODEL_VERSION: u32 = 2;

/// The rule that changes nothing. A promise about states is hit where it starts.
pub const PROBE: usize = 0;

/// A construct that has no model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsupported {
    pub span: Span,
    pub cause: String,
}

/// A model, and what its parts stand for.
#[derive(Clone, Debug, Default)]
pub struct Lowered {
    pub model: Model,
    /// The goal behind each of the model's targets.
    pub goals: Vec<Goal>,
    /// The promise behind each number in a rule's refusals.
    pub enforced: Vec<Goal>,
    pub state: Vec<Variable>,
    pub turns: Vec<Turn>,
    /// For each rule, its position among the turns.
    pub turn_of_rule: Vec<usize>,
    pub loops: Vec<LoopHead>,
    /// Present in a model for searching.
    pub narrowing: Option<Narrowing>,
}

/// What a run does between two states. It is one rule, or several if it loops over a list.
#[derive(Clone, Debug)]
pub struct Turn {
    pub kind: TurnKind,
    /// Its own variables, which are numbered on from the state's.
    pub variables: Vec<Variable>,
    /// The day on which it happens, if the model keeps the date.
    pub date: Option<Polynomial>,
    /// How many of its first clauses only let time pass.
    pub timing: usize,
}

#[derive(Clone, Debug)]
pub enum TurnKind {
    Probe,
    Event(Sending),
    /// A second rule lets time go on after a fault.
    Timer(TimerId),
    Day,
}

#[derive(Clone, Debug)]
pub struct LoopHead {
    pub turn: usize,
    pub span: Span,
    /// What holds if the `for` statement is reached at all.
    pub path: Option<Inequality>,
    /// Each variable that changes from one round to the next, and its value before the first.
    pub carried: Vec<(Var, Polynomial)>,
}

/// Limits under which a model has no loops and is exact about ids. It then allows *less* than the interpreter,
/// so it serves to find runs and never to prove.
#[derive(Clone, Debug)]
pub struct Narrowing {
    /// For each kind, the ids that are followed: at least one. Any other id is untouched, and used in one step.
    pub ids: Vec<Vec<Value>>,
    pub longest_list: usize,
}

/// The model for proofs about the runs from `start`.
pub fn lower(contract: &Contract, start: &State, goals: &[Goal]) -> Result<Lowered, Unsupported> {
    Builder::new(contract, goals, None).build(start)
}

/// A model for finding runs from `start`.
pub fn lower_for_search(
    contract: &Contract,
    start: &State,
    goals: &[Goal],
    narrowing: Narrowing,
) -> Result<Lowered, Unsupported> {
    Builder::new(contract, goals, Some(narrowing)).build(start)
}

impl Lowered {
    /// A variable of the state, or of this turn.
    pub fn variable(&self, turn: usize, variable: Var) -> &Variable {
        let own = || &self.turns[turn].variables[variable.0 - self.state.len()];
        self.state.get(variable.0).unwrap_or_else(own)
    }
}
