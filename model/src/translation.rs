//! What the translation gives: a model, and what its parts stand for.

use proof_manifest_dsl::contract::{EventId, Span, TimerId};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_kernel::{Inequality, Model, Polynomial, Var};

use crate::variable::Variable;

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
pub struct Translation {
    pub model: Model,
    /// The goal behind each of the model's targets.
    pub goals: Vec<Goal>,
    /// The promise behind each number in a rule's refusals.
    pub enforced: Vec<Goal>,
    pub state: Vec<Variable>,
    pub turns: Vec<TranslatedTurn>,
    /// For each rule, its position among the turns.
    pub turn_of_rule: Vec<usize>,
    pub loops: Vec<LoopHead>,
}

/// What a run does between two states. It is one rule, or several if it loops over a list.
#[derive(Clone, Debug)]
pub struct TranslatedTurn {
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
    Event {
        event: EventId,
        sender: Polynomial,
        case: Option<Case>,
    },
    /// A second rule lets time go on after a fault.
    Timer(TimerId),
    Day,
}

/// The calls in which this parameter, or else the sender, is that variant. A turn with none stands for all calls.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub parameter: Option<usize>,
    pub variant: usize,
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

impl Translation {
    /// A variable of the state, or of this turn.
    pub fn variable(&self, turn: usize, variable: Var) -> &Variable {
        let own = || &self.turns[turn].variables[variable.0 - self.state.len()];
        self.state.get(variable.0).unwrap_or_else(own)
    }
}
