//! From the values of a turn's variables back to an event with its arguments.

use proof_manifest_kernel::{Int, Polynomial, Var};

use proof_manifest_dsl::contract::{Contract, EventId, Field, KindId, Type};
use proof_manifest_dsl::trace::Call;
use proof_manifest_dsl::value::{Number, Value};

/// The variables that say how an event was sent.
#[derive(Clone, Debug)]
pub struct Sending {
    pub event: EventId,
    pub(crate) sender: Polynomial,
    pub(crate) arguments: Vec<Argument>,
}

#[derive(Clone, Debug)]
pub(crate) enum Argument {
    Plain(Var),
    Record(Vec<Var>),
    /// Only a model for searching has variables for the elements.
    List {
        length: Var,
        elements: Vec<Vec<Var>>,
    },
}

impl Sending {
    /// `id` names the id with an identity. `None` if the values describe no call.
    pub fn call<'a>(
        &self,
        contract: &Contract,
        value: &impl Fn(Var) -> &'a Int,
        id: &mut impl FnMut(KindId, &Int) -> Value,
    ) -> Option<Call> {
        let mut plain = |input: &Var, ty: &Type| match (ty, value(*input)) {
            (Type::Number(numeric), steps) => {
                Some(Value::Number(Number::from(steps.clone()) * &numeric.step))
            }
            (Type::Bool, flag) => Some(Value::Bool(flag.is_one())),
            (Type::Id(kind), identity) => Some(id(*kind, identity)),
            (_, position) => position.try_into().ok().map(Value::Variant),
        };
        let mut arguments = Vec::new();
        for (argument, parameter) in self.arguments.iter().zip(&contract[self.event].parameters) {
            let mut record = |inputs: &[Var], fields: &[Field]| {
                inputs
                    .iter()
                    .zip(fields)
                    .map(|(input, field)| plain(input, &field.ty))
                    .collect::<Option<_>>()
                    .map(Value::Record)
            };
            arguments.push(match (argument, &parameter.ty) {
                (Argument::Record(inputs), Type::Record(id)) => record(inputs, &contract[*id].fields)?,
                (Argument::List { length, elements }, Type::List { record: id, .. }) => {
                    let elements = elements.get(..value(*length).try_into().ok()?)?.iter();
                    Value::List(
                        elements
                            .map(|inputs| record(inputs, &contract[*id].fields))
                            .collect::<Option<_>>()?,
                    )
                }
                (Argument::Plain(input), ty) => plain(input, ty)?,
                _ => return None,
            });
        }
        Some(Call {
            event: self.event,
            sender: self.sender.evaluate(value).try_into().ok()?,
            arguments,
            repeat: 1,
        })
    }
}
