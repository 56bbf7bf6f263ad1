//! Walks that go round some events in source order, each time with amounts as large as are accepted, and wait for
//! the next date that matters between rounds. Contracts are written in the order of their use, and their limits
//! are met by those who ask for the most.

use proof_manifest_dsl::contract::EventId;
use proof_manifest_dsl::trace::Line;
use proof_manifest_dsl::value::{Number, Value};

use super::arguments::{Appetite, Arguments};
use super::run::{Hits, Run};
use crate::budget::Budget;

/// Besides the largest call, so many are tried before an event is passed over.
const SMALLER_CALLS: usize = 5;

/// Sends the largest of a few calls that is accepted, if any is.
pub fn send_most(
    event: EventId,
    arguments: &mut Arguments,
    run: &mut Run,
    hits: &mut Hits,
    budget: &Budget,
) -> bool {
    let date = run.machine.state().now();
    let largest = arguments.call(event, run.machine.state(), Appetite::Everything);
    let has_arguments = !largest.arguments.is_empty();
    if run.push(&Line { date, call: Some(largest) }, hits, budget) {
        return true;
    }
    let count = if has_arguments { SMALLER_CALLS } else { 0 };
    budget.tick(100 * count);
    let mut calls: Vec<_> =
        (0..count).map(|_| arguments.call(event, run.machine.state(), Appetite::WhatIsLeft)).collect();
    calls.sort_by_cached_key(|call| -size(&call.arguments));
    calls.dedup_by(|a, b| a.sender == b.sender && a.arguments == b.arguments);
    calls.into_iter().any(|call| run.push(&Line { date, call: Some(call) }, hits, budget))
}

fn size(values: &[Value]) -> Number {
    values.iter().fold(Number::ZERO, |sum, value| match value {
        Value::Number(number) => sum + number,
        Value::Record(values) => sum + size(values),
        Value::List(values) => sum + size(values),
        _ => sum,
    })
}
