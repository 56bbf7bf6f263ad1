//! A point in the life of a contract.

use crate::calendar::Day;
use crate::contract::Contract;
use crate::interpret::State;

/// A state, and whether the steps that are due up to its date have run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moment {
    pub state: State,
    pub is_dated: bool,
}

impl Moment {
    /// Before anything has happened.
    pub fn first(contract: &Contract) -> Self {
        Self { state: State::first(contract), is_dated: false }
    }

    pub fn date(&self) -> Option<Day> {
        self.state.now().filter(|_| self.is_dated)
    }
}
