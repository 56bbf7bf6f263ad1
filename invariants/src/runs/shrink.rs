//! Makes a trace short and plain: few lines, few ids, round amounts and early dates.

use std::collections::BTreeMap;

use dashu_int::ops::UnsignedAbs;
use proof_manifest_dsl::contract::{Contract, Due, Field, KindId, Measure, Type};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::trace::{Call, Line, Trace};
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_kernel::Int;

use super::arguments::made_up_id;
use super::run::{Hits, LiveRun};
use crate::budget::{Budget, Budgeted};

pub struct Shrinking<'a, 'c> {
    pub contract: &'c Contract,
    pub first: &'a LiveRun<'c>,
    pub goal: Goal,
    pub trace: Trace,
}

impl Shrinking<'_, '_> {
    /// Whatever the budget, the trace still hits the goal.
    pub fn shrink(mut self, budget: &Budget) -> Trace {
        let _ = self.drop_lines(budget).and_then(|()| {
            self.fewer_senders(budget)?;
            self.plainer_lines(budget)?;
            self.drop_lines(budget)
        });
        // Ids that are due on one day take their turns in the order of their text.
        let has_deadlines = self.contract.timers.iter().any(|timer| matches!(timer.due, Due::ForEachId(_)));
        let renumbered = self.with_ids_in_order();
        if has_deadlines && renumbered != self.trace {
            let _ = self.adopt(&renumbered, &Budget::of(u64::MAX));
            return self.trace;
        }
        renumbered
    }

    /// Takes the other trace, up to its first hit, if it has one. Lines that are refused are left out.
    fn adopt(&mut self, other: &Trace, budget: &Budget) -> Budgeted<bool> {
        budget.spend(10 + self.contract.places.len() as u64)?;
        let (mut run, mut hits) = (self.first.clone(), Hits::wanted([self.goal]));
        for line in other {
            run.push(line, &mut hits, budget);
            if let Some(trace) = hits.of(self.goal) {
                self.trace = trace.clone();
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn drop_lines(&mut self, budget: &Budget) -> Budgeted<()> {
        let mut stretch = self.trace.len() / 2;
        while stretch > 0 {
            let mut from = 0;
            while from + stretch < self.trace.len() {
                let mut other = self.trace.clone();
                other.drain(from..from + stretch);
                if !self.adopt(&other, budget)? {
                    from += stretch;
                }
            }
            stretch /= 2;
        }
        Ok(())
    }

    /// With one sender for each event, lines that repeat become one.
    fn fewer_senders(&mut self, budget: &Budget) -> Budgeted<()> {
        let (mut other, mut senders) = (self.trace.clone(), BTreeMap::new());
        for call in other.iter_mut().flat_map(|line| &mut line.call) {
            call.sender = *senders.entry(call.event).or_insert(call.sender);
        }
        if other != self.trace {
            self.adopt(&other, budget)?;
        }
        Ok(())
    }

    fn plainer_lines(&mut self, budget: &Budget) -> Budgeted<()> {
        let mut position = 0;
        while let Some(line) = self.trace.get(position).cloned() {
            let mut others = Vec::new();
            let earliest = position
                .checked_sub(1)
                .map_or(self.first.machine.state().now(), |before| self.trace[before].date);
            if line.date != earliest && line.call.is_some() {
                others.push(Line { date: earliest, ..line.clone() });
            }
            if let Some(call) = &line.call {
                let with = |call| Line { date: line.date, call: Some(call) };
                let fewer = [1, call.repeat / 2].into_iter().filter(|fewer| (1..call.repeat).contains(fewer));
                let fewer = fewer.filter(|_| position + 1 < self.trace.len());
                others.extend(fewer.map(|repeat| with(Call { repeat, ..call.clone() })));
                let plainer =
                    self.plainer_fields(&call.arguments, &self.contract[call.event].parameters).into_iter();
                others.extend(plainer.map(|arguments| with(Call { arguments, ..call.clone() })));
            }
            position += 1;
            let events =
                |trace: &Trace| trace.iter().flat_map(|line| &line.call).map(|call| call.repeat).sum::<u64>();
            for plainer in others {
                let (mut other, before) = (self.trace.clone(), self.trace.clone());
                other[position - 1] = plainer;
                if self.adopt(&other, budget)? {
                    if self.trace != before && events(&self.trace) <= events(&before) {
                        position -= 1;
                        break;
                    }
                    self.trace = before;
                }
            }
        }
        Ok(())
    }

    /// The values, each time with one of them plainer.
    fn plainer_fields(&self, values: &[Value], fields: &[Field]) -> Vec<Vec<Value>> {
        let each = values.iter().zip(fields).enumerate().flat_map(|(position, (value, field))| {
            self.plainer(value, &field.ty).into_iter().map(move |plainer| replaced(values, position, plainer))
        });
        each.collect()
    }

    fn plainer(&self, value: &Value, ty: &Type) -> Vec<Value> {
        match (value, ty) {
            (Value::Number(number), Type::Number(numeric)) if numeric.measure != Measure::Date => {
                let steps = (number / &numeric.step).floor();
                rounder(&steps)
                    .into_iter()
                    .map(|steps| Value::Number(Number::from(steps) * &numeric.step))
                    .collect()
            }
            (Value::Record(values), Type::Record(record)) => {
                let plainer = self.plainer_fields(values, &self.contract[*record].fields);
                plainer.into_iter().map(|values| Value::Record(values.into())).collect()
            }
            (Value::List(items), Type::List { record, .. }) => {
                let half = (items.len() > 3).then(|| items[..items.len() / 2].to_vec());
                let shorter = (0..items.len().min(3))
                    .map(|left_out| [&items[..left_out], &items[left_out + 1..]].concat());
                let plainer = items.iter().enumerate().take(4).flat_map(|(position, item)| {
                    self.plainer(item, &Type::Record(*record))
                        .into_iter()
                        .map(move |item| replaced(items, position, item))
                });
                half.into_iter()
                    .chain(shorter)
                    .chain(plainer)
                    .map(|items| Value::List(items.into()))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// Ids are interchangeable, so those that the start does not know are numbered as they appear.
    fn with_ids_in_order(&self) -> Trace {
        let (contract, state) = (self.contract, self.first.machine.state());
        let known: Vec<Vec<Value>> =
            (0..contract.id_kinds.len()).map(|kind| state.touched_ids(KindId(kind))).collect();
        let (mut names, mut counts) = (BTreeMap::new(), vec![0; known.len()]);
        let mut rename = |kind: KindId, id: &Value| {
            let is_known = |id: &Value| known[kind.0].binary_search(id).is_ok();
            let unused = || {
                counts[kind.0] += 1;
                Some(made_up_id(contract, kind, counts[kind.0] as u64 - 1))
            };
            let new = || {
                std::iter::from_fn(unused)
                    .take(known[kind.0].len() + 1)
                    .find(|id| !is_known(id))
                    .unwrap_or_else(|| id.clone())
            };
            if is_known(id) {
                id.clone()
            } else {
                names.entry((kind, id.clone())).or_insert_with(new).clone()
            }
        };
        let mut trace = self.trace.clone();
        for call in trace.iter_mut().flat_map(|line| &mut line.call) {
            call.arguments =
                renamed(contract, &call.arguments, &contract[call.event].parameters, &mut rename);
        }
        trace
    }
}

fn renamed(
    contract: &Contract,
    values: &[Value],
    fields: &[Field],
    rename: &mut impl FnMut(KindId, &Value) -> Value,
) -> Vec<Value> {
    let each = values.iter().zip(fields).map(|(value, field)| match (value, &field.ty) {
        (_, Type::Id(kind)) => rename(*kind, value),
        (Value::Record(values), Type::Record(id)) => {
            Value::Record(renamed(contract, values, &contract[*id].fields, rename).into())
        }
        (Value::List(items), Type::List { record, .. }) => {
            let element = [Field { ty: Type::Record(*record), ..field.clone() }];
            Value::List(items.chunks(1).flat_map(|item| renamed(contract, item, &element, rename)).collect())
        }
        _ => value.clone(),
    });
    each.collect()
}

fn replaced(values: &[Value], position: usize, value: Value) -> Vec<Value> {
    let mut values = values.to_vec();
    values[position] = value;
    values
}

/// Numbers near this one with fewer significant digits, the roundest first.
fn rounder(number: &Int) -> Vec<Int> {
    let digits = number.unsigned_abs().to_string();
    let significant = digits.trim_end_matches('0').len();
    let kept =
        [1, 2, 3, digits.len().saturating_sub(2)].into_iter().filter(|kept| (1..significant).contains(kept));
    let each = kept.flat_map(|kept| {
        let unit = Int::from(10).pow(digits.len() - kept);
        let down = number / &unit * &unit;
        [down.clone(), down + unit * number.signum()]
    });
    each.collect()
}
