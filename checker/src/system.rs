//! What the search needs of a contract: its states as rows of words, and the moves between them.

use std::ops::Range;

use foldhash::HashMap;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::Halt;

/// The moves from a state are numbered. This one lets time pass, and each other is one choice of an event.
pub const TICK: u64 = 0;

/// How many units of effort make one unit of work.
pub const EFFORT_PER_WORK: u64 = 32;

/// The goals that a search looks for, each with a position.
pub struct Wanted(HashMap<Goal, usize>);

impl Wanted {
    pub fn new(goals: impl Iterator<Item = Goal>) -> Self {
        let mut positions = HashMap::default();
        for goal in goals {
            let next = positions.len();
            positions.entry(goal).or_insert(next);
        }
        Self(positions)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn position(&self, goal: Goal) -> Option<usize> {
        self.0.get(&goal).copied()
    }
}

/// Each level is searched in two passes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// Judges each state and takes the tick that adds no depth, until the level has all its states.
    Settle,
    /// Takes every other move, which leads to the next level.
    Advance,
}

/// A state, and which of its moves to take.
pub struct Visit<'r> {
    pub row: &'r [u64],
    /// A move that leads here from the level before, or [`TICK`] if none is known.
    pub came_by: u64,
    pub pass: Pass,
    pub moves: Range<u64>,
}

pub trait Sink {
    /// `spread` is a hash of the state that does not depend on how it is packed.
    fn successor(&mut self, by: u64, row: &[u64], spread: u64);

    /// The goal at this position is hit by a move, or without one by the state itself.
    fn hit(&mut self, by: Option<u64>, goal: usize);

    /// Counts effort, and says whether to go on.
    fn spend(&mut self, effort: u64) -> Result<(), Trouble>;
}

#[derive(Clone, Copy, Debug)]
pub enum Trouble {
    OutOfWork,
    /// A number does not fit a machine word.
    Overflow,
    Halt(Halt),
}

pub trait System: Sync {
    /// One thread's scratch space.
    type Worker: Send;

    fn worker(&self) -> Self::Worker;

    /// The first state's row and spread.
    fn root(&self) -> (Vec<u64>, u64);

    /// The length of every row, if they have one.
    fn width(&self) -> Option<usize>;

    fn moves(&self, row: &[u64]) -> u64;

    /// How many moves are worth handing to a thread.
    fn moves_per_task(&self) -> u64;

    fn expand(&self, worker: &mut Self::Worker, visit: Visit, sink: &mut impl Sink) -> Result<(), Trouble>;

    /// If a successor did not fit its row, makes rows wider, and returns what rewrites an old row as a new one.
    fn widen(&mut self, _workers: &mut [Self::Worker]) -> Option<impl Fn(&[u64], &mut Vec<u64>) + Sync> {
        None::<fn(&[u64], &mut Vec<u64>)>
    }
}
