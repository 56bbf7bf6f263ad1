//! Reads a run's state in the model's terms without going through every id of a large opening.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{Contract, Due, KindId, Type};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::trace::Line;
use proof_manifest_dsl::value::Value;
use proof_manifest_kernel::Var;
use proof_manifest_model::{Origin, Translation};

/// Of the opening's ids of each kind, about so many stand for the rest.
const SAMPLED_IDS: usize = 16;

/// An opening with many ids, in a contract whose steps change only the ids that they are sent.
pub struct Crowd {
    start: State,
    /// By kind.
    sample: Vec<BTreeSet<Value>>,
}

impl Crowd {
    pub fn of(contract: &Contract, translation: &Translation, start: &State) -> Option<Self> {
        let model = &translation.model;
        let ids = Vec::from_iter((0..contract.id_kinds.len()).map(|kind| start.touched_ids(KindId(kind))));
        let reads_shared_state = |entry: &Var| matches!(&translation.state[entry.0].origin, Origin::Defined(own) if own.variables().any(|read| !model.entries.contains_key(&read)));
        let is_plain = contract.timers.iter().all(|timer| !matches!(timer.due, Due::ForEachId(_)))
            && contract.registers.iter().all(|register| !register.holds_one)
            && !model.entries.iter().any(|(entry, own)| own.total.is_some() && reads_shared_state(entry));
        let sample = ids.iter().map(|ids| ids.iter().step_by(1 + ids.len() / SAMPLED_IDS).cloned().collect());
        (is_plain && ids.iter().any(|ids| ids.len() > 16 * SAMPLED_IDS))
            .then(|| Self { start: start.clone(), sample: sample.collect() })
    }

    /// As `Translation::encode`, but that the other choices of the fixed id are only a sample.
    pub fn encode(
        &self,
        contract: &Contract,
        translation: &Translation,
        state: &State,
        run: &[Line],
    ) -> Option<proof_manifest_model::Encoded> {
        let mut ids = self.sample.clone();
        for call in run.iter().flat_map(|line| &line.call) {
            call.arguments
                .iter()
                .zip(&contract[call.event].parameters)
                .for_each(|(value, field)| note_ids(contract, value, &field.ty, &mut ids));
        }
        let among = |kind: KindId| ids[kind.0].iter().cloned().collect();
        let (before, _) = translation.encode_following(&[], &among, contract, &self.start)?;
        let (mut values, others) = translation.encode_following(&[], &among, contract, state)?;
        for total in translation.model.entries.values().flat_map(|entry| &entry.total) {
            values[total.variable.0] +=
                &translation.model.start[total.variable.0] - &before[total.variable.0];
        }
        for (position, variable) in translation.state.iter().enumerate() {
            if let Origin::Defined(definition) = &variable.origin {
                values[position] = definition.evaluate(&|read| &values[read.0]);
            }
        }
        Some((values, others))
    }
}

fn note_ids(contract: &Contract, value: &Value, ty: &Type, ids: &mut [BTreeSet<Value>]) {
    match (value, ty) {
        (_, Type::Id(kind)) => _ = ids[kind.0].insert(value.clone()),
        (Value::Record(values), Type::Record(record)) => values
            .iter()
            .zip(&contract[*record].fields)
            .for_each(|(value, field)| note_ids(contract, value, &field.ty, ids)),
        (Value::List(items), Type::List { record, .. }) => {
            items.iter().for_each(|item| note_ids(contract, item, &Type::Record(*record), ids))
        }
        _ => {}
    }
}
