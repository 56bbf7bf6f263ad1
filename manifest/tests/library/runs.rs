//! Random runs of real contracts, whose ranges are too wide to try in full.

use fastrand::Rng;
use proof_manifest_dsl::contract::{Contract, EventId, Field, Type};
use proof_manifest_dsl::trace::{Call, Line, Trace};
use proof_manifest_dsl::value::{Number, Value};

pub fn random_run(contract: &Contract, rng: &mut Rng, lines: usize) -> Trace {
    let (mut date, pace) = (contract.term.map(|term| term.first), rng.i64(1..30));
    let line = |_| {
        date = date.map(|day| day + if rng.bool() { 0 } else { rng.i64(0..=pace) });
        let call = rng.choice(contract.events.iter().enumerate()).map(|(position, event)| Call {
            event: EventId(position),
            sender: *rng.choice(&event.senders).unwrap(),
            arguments: values(contract, &event.parameters, rng),
            repeat: 1,
        });
        Line { date, call }
    };
    (0..lines).map(line).collect()
}

fn values(contract: &Contract, fields: &[Field], rng: &mut Rng) -> Vec<Value> {
    fields.iter().map(|field| value(contract, &field.ty, rng)).collect()
}

fn value(contract: &Contract, ty: &Type, rng: &mut Rng) -> Value {
    match ty {
        Type::Bool => Value::Bool(rng.bool()),
        Type::Enum(id) => Value::Variant(rng.usize(..contract[*id].variants.len())),
        Type::Id(_) => Value::Id(rng.u8(..12).to_string().into()),
        Type::Record(record) => Value::Record(values(contract, &contract[*record].fields, rng).into()),
        Type::List { record, max, .. } => {
            let length = rng.usize(..=3.min(*max));
            Value::List((0..length).map(|_| value(contract, &Type::Record(*record), rng)).collect())
        }
        Type::Number(numeric) => {
            let low = numeric.low.clone().unwrap();
            let width = numeric.high.as_ref().map_or(Number::from(999), |high| high - &low);
            // Both ends, and every order of size between them.
            let share = Number::from(rng.u32(..=4)) / Number::from(4 * 8u32.pow(rng.u32(..4)));
            Value::Number(low + Number::from((width * share / &numeric.step).floor()) * &numeric.step)
        }
    }
}
