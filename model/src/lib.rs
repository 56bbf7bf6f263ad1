//! Translates a contract into a [`Model`](proof_manifest_kernel::Model) that allows every step which the
//! interpreter takes. Each construct has one fixed form, which `docs/translation.md` states.
//!
//! **Trusted.** It must never know how proofs or runs are found: it has no search and nothing to tune, and simplifies
//! nothing but constants.
//!
//! Each step's body is run once on symbols. Both sides of an `if` are run, each under its *path*, and what
//! they write is gated by that path, so the model grows with the source and not with its paths.
//!
//! | Read in this order | Job |
//! |---|---|
//! | `formula`, `definition` | conditions, and the operations that no polynomial states |
//! | `interval`, `variable`, `translation` | what each variable, rule and target stands for |
//! | `work` | the limits past which there is no model |
//! | `terms` | arithmetic on symbols, and the clauses that it gives |
//! | `start` | the values of the variables in a state of the interpreter |
//! | `builder` | the state, the rules and the targets, from `builder/steps.rs` on |

mod builder;
mod definition;
mod formula;
mod interval;
mod start;
mod terms;
mod translation;
mod variable;
mod work;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;

use builder::Builder;
pub use definition::{Definition, month_of, rounded};
pub use formula::Formula;
pub use interval::Interval;
pub use start::{Encoded, cell};
pub use translation::{Case, LoopHead, PROBE, TranslatedTurn, Translation, TurnKind, Unsupported};
pub use variable::{Column, Key, Origin, StatePart, Variable, in_steps};
pub use work::Work;

/// Changes whenever the same source would give another model, since certificates name its parts by position.
pub const MODEL_VERSION: u32 = 2;

/// The model that certificates speak of, for the runs from `start`. It follows one id of each kind.
pub fn translate(contract: &Contract, start: &State, goals: &[Goal]) -> Result<Translation, Unsupported> {
    translate_following(1, contract, start, goals)
}

/// The same, with the entries of so many ids of each kind in its state.
pub fn translate_following(
    ids: usize,
    contract: &Contract,
    start: &State,
    goals: &[Goal],
) -> Result<Translation, Unsupported> {
    Builder::new(contract, goals, ids.max(1)).build(start)
}
