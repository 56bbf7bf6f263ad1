//! A line as it is written, before it is held against the lines before it.

use std::sync::Arc;

use proof_manifest_dsl::trace::Line;

use crate::dates::DayAndTime;

pub struct WrittenLine {
    pub number: u64,
    pub line: Line,
    pub expects_refusal: bool,
    /// Also where the contract has no term, if it can be read.
    pub moment: Option<DayAndTime>,
    pub key: Option<String>,
    pub stamp: Option<Stamp>,
}

impl WrittenLine {
    pub fn new(number: u64, line: Line, moment: Option<DayAndTime>) -> Self {
        Self { number, line, expects_refusal: false, moment, key: None, stamp: None }
    }
}

/// What a recorded line has beside its event. Its hash has been checked, and its signature has not.
#[derive(Clone, Debug)]
pub struct Stamp {
    /// The SHA-256 of the manifest that it was recorded under.
    pub manifest: Arc<str>,
    pub hash: String,
    pub signature: Option<String>,
}
