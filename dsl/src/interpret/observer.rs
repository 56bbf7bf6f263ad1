//! What the machine tells of each step.

use std::collections::BTreeSet;

use super::books::Change;
use super::outcome::Reading;
use super::state::State;
use crate::calendar::Day;
use crate::contract::trace::Call;
use crate::contract::{PlaceId, RegisterId, SiteId, Span, TimerId};
use crate::goal::{Goal, Step};
use crate::value::Value;

/// What the machine is doing.
#[derive(Clone, Copy, Debug)]
pub enum Turn<'a> {
    Event(&'a Call),
    /// With the id that it is due for, if it is due for each.
    Timed(TimerId, Option<&'a Value>),
    /// Judging the promises that read `now`, on a day whose timed steps have not had them judged.
    Day,
}

#[derive(Debug)]
pub struct Fault<'a> {
    pub turn: Turn<'a>,
    pub date: Option<Day>,
    pub step: Step,
    pub site: SiteId,
    /// The call in the step's own body, if the site lies in a function or action.
    pub call: Option<Span>,
    pub readings: Vec<Reading<'a>>,
}

/// A turn that took effect.
#[derive(Debug)]
pub struct StepEnd<'a> {
    pub turn: Turn<'a>,
    pub state: &'a State,
    /// The promises that it broke and the `possible` claims that it made true, each with the key to blame.
    pub newly_hit: &'a [(Goal, Option<Value>)],
    pub(super) journal: &'a [Change],
}

/// One write of a step.
#[derive(Debug)]
pub enum Write<'a> {
    Entry {
        place: PlaceId,
        key: Option<&'a Value>,
        before: &'a Value,
        statement: Span,
    },
    /// The value joins the register, or leaves one that holds one id.
    Member {
        register: RegisterId,
        value: &'a Value,
        statement: Span,
    },
}

impl<'a> StepEnd<'a> {
    /// In the order in which they were made.
    pub fn writes(&self) -> impl Iterator<Item = Write<'a>> {
        self.journal.iter().filter_map(|change| match change {
            Change::Cell { place, key, other, statement } => {
                let before = other.as_ref().map_or_else(|| self.state.get(*place, None), |cell| &cell.value);
                Some(Write::Entry { place: *place, key: key.as_ref(), before, statement: *statement })
            }
            Change::Member { register, value, statement } => {
                Some(Write::Member { register: *register, value, statement: *statement })
            }
            _ => None,
        })
    }
}

pub trait Observer {
    /// A goal is hit. A promise is hit when it becomes broken, and not again for as long as it stays so; likewise
    /// a `possible` claim. [`Machine::standing`](super::Machine::standing) lists those that stay.
    fn hit(&mut self, goal: Goal);

    /// Comes before the hits of that turn.
    fn step(&mut self, _end: &StepEnd) {}

    /// Comes before the hit of that fault.
    fn fault(&mut self, _fault: &Fault) {}

    /// Whether refusals and faults should carry their [`Reading`]s.
    fn wants_readings(&self) -> bool {
        false
    }
}

impl Observer for BTreeSet<Goal> {
    fn hit(&mut self, goal: Goal) {
        self.insert(goal);
    }
}

impl Observer for () {
    fn hit(&mut self, _: Goal) {}
}
