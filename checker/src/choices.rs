//! The senders and arguments that a search tries, numbered.
//!
//! A choice is a list of digits: the sender's, then one for each scalar. A list has one for its length, and then
//! room for its longest self. An id's digit counts through those that the state has touched, and then through as
//! many new ones as the call can hold: nothing tells unused ids apart, so that covers them all.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;
use proof_manifest_dsl::contract::{Contract, EventId, ExprKind, Field, KindId, Numeric, Owner, Type};
use proof_manifest_dsl::trace::Call;
use proof_manifest_dsl::value::{Number, Value};

use crate::store::mix;

/// An event with no more choices than this is never sampled.
const FEW: u64 = 64;
/// Where even the samples combine in more ways than this, so many combinations are drawn.
const MOST_SAMPLES: u64 = 256;
const SAMPLED_LIST_LENGTH: usize = 2;
const SAMPLED_CONSTANTS: usize = 4;

pub struct Choices {
    pub events: Vec<EventChoices>,
}

pub struct EventChoices {
    pub senders: Vec<usize>,
    pub parameters: Vec<Parameter>,
    /// For each kind of id, how many one call can hold.
    new_ids: Vec<u64>,
    is_sampled: bool,
}

pub enum Parameter {
    Scalar(Scalar),
    Record(Vec<Scalar>),
    List { fields: Vec<Scalar>, max: usize },
}

pub enum Scalar {
    Bool,
    Variants(usize),
    Id(KindId),
    /// `count` numbers from `low` on, a `step` apart.
    Range {
        low: Number,
        step: Number,
        count: u64,
    },
    Listed(Vec<Number>),
}

impl Choices {
    pub fn every(contract: &Contract) -> Self {
        let others_read_sender =
            contract.owners().any(|owner| !matches!(owner, Owner::Event(_)) && uses(contract, owner).0);
        let events = (0..contract.events.len())
            .map(|event| EventChoices::new(contract, EventId(event), others_read_sender, None));
        Self { events: events.collect() }
    }

    /// The ends of each range, their neighbours and the contract's own constants. They prove nothing.
    pub fn samples(contract: &Contract) -> Self {
        let mut constants = BTreeSet::new();
        for owner in contract.owners() {
            contract.visit_expressions(owner, &mut |expression| {
                if let ExprKind::Literal(Value::Number(number)) = &expression.kind {
                    constants.insert(number.clone());
                }
            });
        }
        let (mut choices, no_ids) = (Self::every(contract), vec![0; contract.id_kinds.len()]);
        for (event, every) in
            choices.events.iter_mut().enumerate().filter(|(_, every)| every.count(&no_ids) > FEW)
        {
            *every = EventChoices::new(contract, EventId(event), every.senders.len() > 1, Some(&constants));
        }
        choices
    }

    /// Of all events, in a state that has touched so many ids of each kind. It saturates.
    pub fn count(&self, ids: &[u64]) -> u64 {
        self.events.iter().map(|event| event.count(ids)).fold(0, u64::saturating_add)
    }

    pub fn are_few(&self) -> bool {
        self.events.iter().all(|event| event.count(&vec![0; event.new_ids.len()]) <= FEW)
    }

    /// Each event with the numbers of its moves, which follow the tick's.
    pub fn numbered(&self, ids: &[u64]) -> impl Iterator<Item = (EventId, std::ops::Range<u64>)> {
        self.events.iter().enumerate().scan(crate::system::TICK + 1, move |next, (event, choices)| {
            let first = std::mem::replace(next, next.saturating_add(choices.count(ids)));
            Some((EventId(event), first..*next))
        })
    }
}

/// Whether the declaration's own text reads `sender`, and the locals that it reads whole.
fn uses(contract: &Contract, owner: Owner) -> (bool, HashSet<usize>) {
    let (mut reads_sender, mut locals) = (false, HashSet::default());
    contract.visit_expressions(owner, &mut |expression| match expression.kind {
        ExprKind::Sender => reads_sender = true,
        ExprKind::Local(local) => locals.extend([local.0]),
        _ => {}
    });
    (reads_sender, locals)
}

impl EventChoices {
    fn new(
        contract: &Contract,
        id: EventId,
        others_read_sender: bool,
        constants: Option<&BTreeSet<Number>>,
    ) -> Self {
        let event = &contract[id];
        let (reads_sender, read) = if event.parameters.is_empty() && event.senders.len() == 1 {
            Default::default()
        } else {
            uses(contract, Owner::Event(id))
        };
        let scalar = |field: &Field| Scalar::new(contract, &field.ty, constants);
        let parameters =
            event.parameters.iter().enumerate().map(|(position, parameter)| match &parameter.ty {
                Type::Record(record) => {
                    Parameter::Record(contract[*record].fields.iter().map(scalar).collect())
                }
                Type::List { record, max, .. } => Parameter::List {
                    fields: contract[*record].fields.iter().map(scalar).collect(),
                    max: if constants.is_some() { SAMPLED_LIST_LENGTH.min(*max) } else { *max },
                },
                Type::Number(Numeric { low: Some(low), .. }) if !read.contains(&position) => {
                    Parameter::Scalar(Scalar::Listed(vec![low.clone()]))
                }
                _ => Parameter::Scalar(scalar(parameter)),
            });
        let parameters: Vec<Parameter> = parameters.collect();
        let mut new_ids = vec![0; contract.id_kinds.len()];
        for (scalars, times) in parameters.iter().map(Parameter::scalars) {
            for scalar in scalars {
                if let Scalar::Id(kind) = scalar {
                    new_ids[kind.0] += times as u64;
                }
            }
        }
        let senders =
            if reads_sender || others_read_sender { &event.senders[..] } else { &event.senders[..1] };
        Self { senders: senders.to_vec(), parameters, new_ids, is_sampled: constants.is_some() }
    }

    fn radix(&self, scalar: &Scalar, ids: &[u64]) -> u64 {
        match scalar {
            Scalar::Bool => 2,
            Scalar::Variants(count) => *count as u64,
            Scalar::Id(kind) => ids[kind.0] + self.new_ids[kind.0],
            Scalar::Range { count, .. } => *count,
            Scalar::Listed(values) => values.len() as u64,
        }
    }

    fn records(&self, fields: &[Scalar], ids: &[u64]) -> u64 {
        fields.iter().map(|field| self.radix(field, ids)).fold(1, u64::saturating_mul)
    }

    fn values(&self, parameter: &Parameter, ids: &[u64]) -> u64 {
        match (parameter, self.records(parameter.scalars().0, ids)) {
            (Parameter::List { max, .. }, 1) => *max as u64 + 1,
            (Parameter::List { max, .. }, records) => {
                (0..(*max).min(64)).fold(1, |lists, _| records.saturating_mul(lists).saturating_add(1))
            }
            (_, values) => values,
        }
    }

    fn combinations(&self, ids: &[u64]) -> u64 {
        self.parameters
            .iter()
            .map(|parameter| self.values(parameter, ids))
            .fold(self.senders.len() as u64, u64::saturating_mul)
    }

    pub fn count(&self, ids: &[u64]) -> u64 {
        self.combinations(ids).min(if self.is_sampled { MOST_SAMPLES } else { u64::MAX })
    }

    pub fn digits(&self, choice: u64, ids: &[u64], digits: &mut Vec<u64>) {
        let is_drawn = self.is_sampled && self.combinations(ids) > MOST_SAMPLES;
        let take = |rest: &mut u64, radix: u64| {
            if is_drawn {
                *rest = mix(*rest);
                return (*rest >> 8) % radix;
            }
            let digit = *rest % radix;
            *rest /= radix;
            digit
        };
        let mut rest = choice;
        digits.clear();
        digits.push(take(&mut rest, self.senders.len() as u64));
        for parameter in &self.parameters {
            let Parameter::List { fields, max } = parameter else {
                digits.extend(
                    parameter.scalars().0.iter().map(|scalar| take(&mut rest, self.radix(scalar, ids))),
                );
                continue;
            };
            // List 0 is empty, and any other is one less than a first record and a shorter list.
            let mut list = take(&mut rest, self.values(parameter, ids));
            let length = digits.len();
            digits.push(0);
            while list > 0 && digits[length] < *max as u64 {
                list -= 1;
                digits[length] += 1;
                digits.extend(fields.iter().map(|field| take(&mut list, self.radix(field, ids))));
            }
            digits.resize(length + 1 + max * fields.len(), 0);
        }
    }

    /// `id` names the id that a digit stands for.
    pub fn call(&self, event: EventId, digits: &[u64], id: impl Fn(KindId, usize) -> Arc<str>) -> Call {
        let value = |(scalar, digit): (&Scalar, &u64)| match scalar {
            Scalar::Bool => Value::Bool(*digit == 1),
            Scalar::Variants(_) => Value::Variant(*digit as usize),
            Scalar::Id(kind) => Value::Id(id(*kind, *digit as usize)),
            Scalar::Range { low, step, .. } => Value::Number(low + step * Number::from(*digit)),
            Scalar::Listed(values) => Value::Number(values[*digit as usize].clone()),
        };
        let record =
            |fields: &[Scalar], digits: &[u64]| Value::Record(fields.iter().zip(digits).map(value).collect());
        let mut rest = &digits[1..];
        let arguments = self.parameters.iter().map(|parameter| {
            let own;
            (own, rest) = rest.split_at(parameter.digits());
            match parameter {
                Parameter::Scalar(scalar) => value((scalar, &own[0])),
                Parameter::Record(fields) => record(fields, own),
                Parameter::List { fields, .. } => Value::List(
                    own[1..]
                        .chunks(fields.len())
                        .take(own[0] as usize)
                        .map(|digits| record(fields, digits))
                        .collect(),
                ),
            }
        });
        Call { event, sender: self.senders[digits[0] as usize], arguments: arguments.collect(), repeat: 1 }
    }
}

impl Parameter {
    /// Its scalars, and how often they can occur.
    fn scalars(&self) -> (&[Scalar], usize) {
        match self {
            Self::Scalar(scalar) => (std::slice::from_ref(scalar), 1),
            Self::Record(fields) => (fields, 1),
            Self::List { fields, max } => (fields, *max),
        }
    }

    pub fn digits(&self) -> usize {
        let (scalars, times) = self.scalars();
        scalars.len() * times + usize::from(matches!(self, Self::List { .. }))
    }
}

impl Scalar {
    fn new(contract: &Contract, ty: &Type, constants: Option<&BTreeSet<Number>>) -> Self {
        let Numeric { low, high, step, .. } = match ty {
            Type::Number(numeric) => numeric,
            Type::Enum(id) => return Self::Variants(contract[*id].variants.len()),
            Type::Id(kind) => return Self::Id(*kind),
            _ => return Self::Bool,
        };
        let low = low.clone().unwrap_or_default();
        let Some(constants) = constants else {
            let count = high.as_ref().and_then(|high| u64::try_from(((high - &low) / step).floor() + 1).ok());
            return Self::Range { low, step: step.clone(), count: count.unwrap_or(u64::MAX) };
        };
        // Only a date under a term with no end lacks one.
        let high = high.clone().unwrap_or_else(|| &low + Number::from(3_650));
        let middle = ((&low + &high) / step / Number::from(2)).floor() * step;
        let known =
            constants.range(low.clone()..=high.clone()).filter(|constant| (*constant / step).is_int());
        let samples = [low.clone(), &low + step, middle, &high - step, high.clone(), Number::ZERO];
        let samples = samples.into_iter().chain(known.rev().take(SAMPLED_CONSTANTS).cloned());
        Self::Listed(
            samples
                .filter(|sample| low <= *sample && *sample <= high)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect(),
        )
    }
}
