//! Knows a log that has its newest line first, as banks export them.

use std::cmp::Ordering;

use proof_manifest_dsl::contract::Term;

use crate::dates::{DayAndTime, is_in};
use crate::error::{LogFault, Unreadable};

pub struct Order {
    term: Option<Term>,
    latest: Option<DayAndTime>,
    ever_rises: bool,
    /// The first line that is older than the one before it.
    first_fall: Option<u64>,
    /// Whether that is all that is out of order, and the contract refuses it: one late entry.
    is_one_refusal: bool,
}

impl Order {
    pub fn new(term: Option<Term>) -> Self {
        Self { term, latest: None, ever_rises: false, first_fall: None, is_one_refusal: false }
    }

    pub fn note(&mut self, number: u64, moment: Option<DayAndTime>, expects_refusal: bool) {
        let counts =
            |moment: &DayAndTime| !expects_refusal && self.term.is_none_or(|term| is_in(term, moment.day));
        let Some(moment) = moment.filter(counts) else { return };
        let Some(before) = self.latest.replace(moment) else { return };
        let by_time = moment.time.zip(before.time).map_or(Ordering::Equal, |(own, other)| own.cmp(&other));
        match moment.day.cmp(&before.day).then(by_time) {
            Ordering::Greater => self.ever_rises = true,
            Ordering::Less if self.first_fall.is_none() => {
                self.first_fall = Some(number);
                self.is_one_refusal = self.term.is_some() && moment.day < before.day;
            }
            _ => self.is_one_refusal = false,
        }
    }

    pub fn judge(&self) -> Result<(), LogFault> {
        let fall = self.first_fall.filter(|_| !self.ever_rises && !self.is_one_refusal);
        fall.map_or(Ok(()), |number| Err(LogFault::at(number, Unreadable::NewestFirst)))
    }
}
