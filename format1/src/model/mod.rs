//! Turns a contract into a [`Model`] that allows every step which the interpreter takes.
//!
//! Each step's body is run once on symbols. Both sides of an `if` are run, each under its *path*, and what
//! they write is gated by that path, so the model grows with the source and not with its paths.
//!
//! | Module | Job |
//! |---|---|
//! | `formula`, `interval`, `definition`, `terms`, `operations`, `fraction`, `months` | arithmetic on symbols |
//! | `variable`, `symbol` | what a variable stands for, and the language's values as terms |
//! | `layout`, `encode` | the state's variables, and their values in a state of the interpreter |
//! | `builder`, `expression`, `statement`, `cells`, `hands` | one step's body |
//! | `lists`, `loops` | aggregates and `for` over a list |
//! | `time`, `monthly`, `steps`, `promises` | the rules and the targets |
//! | `lots` | inequalities made tighter where a variable moves in whole lots |
//! | `describe`, `matrix` | the way back to the contract's own terms |

mod builder;
mod cells;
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
mod lots;
mod lowered;
mod matrix;
mod monthly;
mod months;
mod operations;
mod promises;
mod statement;
mod steps;
mod symbol;
mod terms;
mod time;
mod variable;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;
use proof_manifest_kernel::Var;

use builder::Builder;
pub use formula::Formula;
pub use lowered::{Lowered, TurnKind, Unsupported};
pub use matrix::effect_matrix;
pub use variable::Variable;

pub const MODEL_VERSION: u32 = 1;

/// The model for proofs about the runs from `start`.
pub fn lower(contract: &Contract, start: &State, goals: &[Goal]) -> Result<Lowered, Unsupported> {
    Builder::new(contract, goals).build(start)
}

impl Lowered {
    /// A variable of the state, or of this turn.
    pub fn variable(&self, turn: usize, variable: Var) -> &Variable {
        let own = || &self.turns[turn].variables[variable.0 - self.state.len()];
        self.state.get(variable.0).unwrap_or_else(own)
    }
}
