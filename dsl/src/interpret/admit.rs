//! What refuses an event before its body runs: its sender and its arguments.

use super::evaluate::is_in_range;
use super::outcome::{ArgumentFault, Refusal};
use crate::contract::trace::Call;
use crate::contract::{Contract, Field, Type};
use crate::value::Value;

#[derive(Clone, Copy)]
pub(super) struct Door<'c, 'r> {
    /// For each kind of id, how many anonymous rows the run starts with.
    pub rows: &'r [usize],
    pub contract: &'c Contract,
    pub minds_patterns: bool,
}

impl<'c> Door<'c, '_> {
    pub fn admit(self, call: &Call) -> Result<(), Refusal<'c>> {
        let event = &self.contract[call.event];
        if event.senders.binary_search(&call.sender).is_err() {
            return Err(Refusal::Sender);
        }
        self.admit_fields(&event.parameters, &call.arguments)
    }

    fn admit_fields(self, fields: &'c [Field], values: &[Value]) -> Result<(), Refusal<'c>> {
        if fields.len() != values.len() {
            return Err(Refusal::Malformed);
        }
        fields.iter().zip(values).try_for_each(|(field, value)| self.admit_value(field, value))
    }

    fn admit_value(self, field: &'c Field, value: &Value) -> Result<(), Refusal<'c>> {
        let contract = self.contract;
        let refuse = |fault| Err(Refusal::Argument { field, value: value.clone(), fault });
        match (&field.ty, value) {
            (Type::Number(_), Value::Number(_)) if !is_in_range(value, &field.ty) => {
                refuse(ArgumentFault::OutOfRange)
            }
            (Type::Number(numeric), Value::Number(number)) if !number.is_multiple_of(&numeric.step) => {
                refuse(ArgumentFault::FinerThanStep)
            }
            (Type::Id(kind), _)
                if self.minds_patterns
                    && contract[*kind].pattern.as_ref().is_some_and(|pattern| {
                        !pattern.admits(value)
                            || !pattern.has_room_for(value, self.rows.get(kind.0).copied().unwrap_or(0))
                    }) =>
            {
                refuse(ArgumentFault::Pattern)
            }
            (Type::Number(_), Value::Number(_))
            | (Type::Bool, Value::Bool(_))
            | (Type::Id(_), Value::Id(_)) => Ok(()),
            (Type::Enum(id), Value::Variant(position)) if *position < contract[*id].variants.len() => Ok(()),
            (Type::Record(record), Value::Record(values)) => {
                self.admit_fields(&contract[*record].fields, values)
            }
            (Type::List { max, .. }, Value::List(items)) if items.len() > *max => {
                refuse(ArgumentFault::ListTooLong)
            }
            (Type::List { record, .. }, Value::List(items)) => items.iter().try_for_each(|item| match item {
                Value::Record(values) => self.admit_fields(&contract[*record].fields, values),
                _ => Err(Refusal::Malformed),
            }),
            _ => Err(Refusal::Malformed),
        }
    }
}
