//! What a prover is given, and what it says of a goal that it cannot settle.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;
use proof_manifest_kernel::{Clause, Int, Var};
use proof_manifest_model::Translation;

use crate::background::Background;
use crate::net::Net;

/// What the prover works on.
pub struct Problem<'c> {
    pub(crate) contract: &'c Contract,
    pub(crate) start: &'c State,
    pub(crate) translation: &'c Translation,
    pub(crate) background: Background<'c>,
    pub(crate) net: Option<Net>,
    pub(crate) onlooker: Onlooker<'c>,
}

/// It is told the goals that are open, and the promises that a run has broken.
pub type Listener<'l> = &'l (dyn Fn(&[Goal], &[Goal]) + Sync);

/// Whoever waits for the result.
#[derive(Default)]
pub struct Onlooker<'l> {
    /// Once it is set, every budget is used up.
    pub stop: Arc<AtomicBool>,
    pub listener: Option<Listener<'l>>,
}

impl<'c> Problem<'c> {
    pub fn new(contract: &'c Contract, start: &'c State, translation: &'c Translation) -> Self {
        Self {
            contract,
            start,
            translation,
            background: Background::of(contract, translation),
            net: Net::of(translation),
            onlooker: Onlooker::default(),
        }
    }

    pub fn before(self, onlooker: Onlooker<'c>) -> Self {
        Self { onlooker, ..self }
    }
}

/// A likely lemma, whose variables are in scope at that loop's head or else between steps.
pub struct Hint {
    pub within: Option<usize>,
    pub clause: Clause,
}

/// A step that would hit an open goal, from a state that nothing proven rules out. No run is known to get there.
#[derive(Clone, Debug)]
pub struct Doubt {
    /// A position among the translation's turns.
    pub turn: usize,
    pub arguments: Vec<(Var, Int)>,
    /// What the step turns on, the nearest first.
    pub state: Vec<(Var, Int)>,
    /// Clauses that held in all runs that were tried, and that together rule the step out.
    pub likely: Vec<Clause>,
}
