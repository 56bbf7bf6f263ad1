//! The state, what is derived from it, and a journal that can undo any change to either.
//!
//! Every journal entry is an exchange: applying it once undoes the change, and once more makes it again.
//! So a refusal costs only what the step wrote, and `old(e)` is `e` with the journal wound back.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::state::{Cell, State};
use crate::contract::{JoinId, PlaceId, RegisterId, Span};
use crate::goal::Goal;
use crate::value::{Number, Value};

/// What judging a goal found, for one key if it has keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Mark {
    /// A promise is broken, or a `possible` claim is true.
    Hit,
    /// A `possible` claim cannot be evaluated.
    Undefined,
}

#[derive(Clone, Debug)]
pub(super) enum Change {
    Cell { place: PlaceId, key: Option<Value>, other: Option<Cell>, statement: Span },
    Member { register: RegisterId, value: Value, statement: Span },
    Memory { join: JoinId, position: usize },
    Total { total: usize, other: Number },
    Mark { goal: Goal, mark: Mark, key: Option<Value> },
}

/// All that a step can learn of the ids that it does not name.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    /// Each `sum` over a kind of id.
    pub sums: Vec<Number>,
    /// The members of each register.
    pub counts: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Books {
    pub state: State,
    /// For each register, the members that `state` leaves out. Empty if it is whole.
    pub left_out: Vec<usize>,
    /// For each unit, what its pools and accounts have gained together; then each sum over ids.
    pub totals: Vec<Number>,
    marks: HashSet<(Goal, Mark, Option<Value>)>,
    /// How many keys have each mark. No count is zero.
    mark_counts: BTreeMap<(Goal, Mark), usize>,
    pub journal: Vec<Change>,
}

impl Books {
    pub fn new(state: State, totals: usize) -> Self {
        let totals = vec![Number::ZERO; totals];
        let (left_out, marks, mark_counts, journal) = Default::default();
        Self { state, left_out, totals, marks, mark_counts, journal }
    }

    pub fn count(&self, register: RegisterId) -> usize {
        self.state.count(register) + self.left_out.get(register.0).unwrap_or(&0)
    }

    pub fn make(&mut self, mut change: Change) {
        self.exchange(&mut change);
        self.journal.push(change);
    }

    pub fn add_to_total(&mut self, total: usize, amount: &Number) {
        if !amount.is_zero() {
            self.make(Change::Total { total, other: &self.totals[total] + amount });
        }
    }

    /// Sets or clears a mark, and says whether that changed it.
    pub fn set_mark(&mut self, goal: Goal, mark: Mark, key: Option<&Value>, on: bool) -> bool {
        let was_on = self.has_mark(goal, mark) && self.marks.contains(&(goal, mark, key.cloned()));
        if was_on != on {
            self.make(Change::Mark { goal, mark, key: key.cloned() });
        }
        was_on != on
    }

    fn has_mark(&self, goal: Goal, mark: Mark) -> bool {
        self.mark_counts.contains_key(&(goal, mark))
    }

    /// Whether the goal was hit when it was last judged.
    pub fn stands(&self, goal: Goal) -> bool {
        self.has_mark(goal, Mark::Hit) && !self.has_mark(goal, Mark::Undefined)
    }

    pub fn standing(&self) -> impl Iterator<Item = Goal> {
        self.mark_counts.keys().map(|(goal, _)| *goal).filter(|goal| self.stands(*goal))
    }

    /// Undoes and forgets all changes after the first `length`.
    pub fn roll_back(&mut self, length: usize) {
        self.wind_back(length);
    }

    /// Undoes all changes after the first `length`, and hands them over for [`Books::wind_forward`].
    pub fn wind_back(&mut self, length: usize) -> Vec<Change> {
        let mut changes = self.journal.split_off(length);
        changes.iter_mut().rev().for_each(|change| self.exchange(change));
        changes
    }

    pub fn wind_forward(&mut self, changes: Vec<Change>) {
        changes.into_iter().for_each(|change| self.make(change));
    }

    fn exchange(&mut self, change: &mut Change) {
        match change {
            Change::Cell { place, key, other, .. } => self.state.swap_cell(*place, key.as_ref(), other),
            Change::Member { register, value, .. } => self.state.toggle_member(*register, value),
            Change::Memory { join, position } => self.state.memories[join.0][*position] ^= true,
            Change::Total { total, other } => std::mem::swap(&mut self.totals[*total], other),
            Change::Mark { goal, mark, key } => {
                let entry = (*goal, *mark, key.clone());
                let count = self.mark_counts.entry((*goal, *mark)).or_default();
                if self.marks.remove(&entry) {
                    *count -= 1;
                } else {
                    self.marks.insert(entry);
                    *count += 1;
                }
                if *count == 0 {
                    self.mark_counts.remove(&(*goal, *mark));
                }
            }
        }
    }
}
