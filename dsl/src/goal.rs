//! What an obligation asks about runs, as the interpreter and every analysis name it.

use crate::contract::{
    ActionId, BranchId, EventId, JoinId, Owner, PlaceId, PromiseId, RegisterId, SiteId, TimerId, UnitId,
};

/// A run *hits* a goal by breaking it or, for a reachability goal, by reaching it. So every analysis answers
/// one question: does some run hit this goal?
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Goal {
    Conservation(UnitId),
    /// No entry of the pool or bucket is ever below zero.
    Floor(PlaceId),
    /// No entry of the pool is ever above its capacity.
    Capacity(PlaceId),
    RegisterCapacity(RegisterId),
    /// A ceiling or an invariant.
    Holds(PromiseId),
    /// The site is never the first fault while this step's body runs, or a function or action that it calls.
    NoFault(Step, SiteId),
    Possible(PromiseId),
    /// Some run takes the step, and is neither refused nor faulted. Likewise for an action and a branch.
    Taken(Step),
    ActionTaken(ActionId),
    BranchTaken(BranchId),
}

impl Goal {
    /// Whether a run that hits the goal is a witness, and no counterexample.
    pub fn is_reachability(self) -> bool {
        matches!(self, Self::Possible(_) | Self::Taken(_) | Self::ActionTaken(_) | Self::BranchTaken(_))
    }
}

/// The running event, join or schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    Event(EventId),
    Join(JoinId),
    Schedule(TimerId),
}

impl Step {
    pub fn owner(self) -> Owner {
        match self {
            Self::Event(id) => Owner::Event(id),
            Self::Join(id) => Owner::Join(id),
            Self::Schedule(id) => Owner::Schedule(id),
        }
    }
}
