//! One thing that happened in a run.

use proof_manifest::Obligation;
use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{Contract, PlaceId, Span};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::show;
use proof_manifest_dsl::value::{Number, Value};

/// One step, the like repetitions of one line, a refusal or a fault.
#[derive(Clone, Debug, Default)]
pub struct Happening {
    /// The position of the version that it ran under, among [`Contract::versions`](proof_manifest::Contract::versions).
    pub version: usize,
    /// The position of its line's file.
    pub file: usize,
    /// The log's line, or 0 for the first state.
    pub line: u64,
    pub date: Option<Day>,
    /// `invoice(no: A-1, worked: 7.5 hour)`, `schedule rent` or `refill hours`.
    pub what: String,
    pub sender: Option<String>,
    /// How often it took effect.
    pub times: u64,
    pub changes: Vec<Delta>,
    /// `A-1 in invoices`, for each new member of a register, and `leader = B-7` for a variable that holds an id.
    pub appended: Vec<String>,
    /// The promises that it broke, or its fault.
    pub broken: Vec<Breach>,
    pub refusal: Option<String>,
}

impl Happening {
    pub fn breach_of(&self, obligation: &Obligation) -> Option<&Breach> {
        self.broken.iter().find(|breach| Some(breach.goal) == obligation.goal)
    }
}

/// An entry before and after.
#[derive(Clone, Debug)]
pub struct Delta {
    pub place: PlaceId,
    pub key: Option<Value>,
    pub before: Value,
    pub after: Value,
}

impl Delta {
    /// The entry's name, and its two values as a contract writes them.
    pub fn shown(&self, contract: &Contract) -> [String; 3] {
        let value = |value| show::value(contract, value, &contract[self.place].ty);
        [show::entry(contract, self.place, self.key.as_ref()), value(&self.before), value(&self.after)]
    }
}

#[derive(Clone, Debug)]
pub struct Breach {
    pub goal: Goal,
    /// The statement to blame, if a statement is to blame.
    pub statement: Option<Span>,
    /// The call that led to it, if it stands in a function or action.
    pub call: Option<Span>,
    /// What went wrong, with the values that show it.
    pub detail: String,
    /// For a promise that one balance is at most something: what that then came to, and the balance.
    pub limit: Option<(Number, PlaceId)>,
}
