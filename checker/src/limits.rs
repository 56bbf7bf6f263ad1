//! How far a search may go, and what ended it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use proof_manifest_dsl::interpret::Halt;

#[derive(Clone, Debug)]
pub struct Limits {
    /// In events; under a term with no end, in steps.
    pub depth: u64,
    /// A unit is about 0.1 µs of one core.
    pub work: u64,
    /// The bytes of stored states.
    pub memory: u64,
    /// Whether `enforced` promises refuse events.
    pub enforcement: bool,
    /// Whether states are one if they differ only in accounts and variables that nothing reads, or in a date
    /// that nothing can tell from the day before.
    pub reduction: bool,
    /// Once it is set, the search ends as if its work were used up.
    pub stop: Arc<AtomicBool>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            depth: 10_000,
            work: 50_000_000,
            memory: 2 << 30,
            enforcement: true,
            reduction: true,
            stop: Arc::default(),
        }
    }
}

/// Why the search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Exhausted,
    AllHit,
    Depth,
    Work,
    Memory,
    /// There are more arguments or dates than the work allows, so only some were tried.
    TooManyChoices,
    Halted(Halt),
}
