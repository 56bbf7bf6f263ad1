//! The result of a lowering.

use proof_manifest_dsl::contract::{EventId, Span, TimerId};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_kernel::Model;

use crate::model::variable::Variable;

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
}

/// What a run does between two states. It is one rule, or several if it loops over a list.
#[derive(Clone, Debug)]
pub struct Turn {
    pub kind: TurnKind,
    /// Its own variables, which are numbered on from the state's.
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug)]
pub enum TurnKind {
    Probe,
    Event(EventId),
    /// A second rule lets time go on after a fault.
    Timer(TimerId),
    Day,
}

#[derive(Clone, Debug)]
pub struct LoopHead {
    pub turn: usize,
    pub span: Span,
}
