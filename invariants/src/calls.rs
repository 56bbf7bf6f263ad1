//! From the values of a turn's variables back to an event with its arguments.

use proof_manifest_dsl::contract::{Contract, Field, KindId, Type};
use proof_manifest_dsl::trace::Call;
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_kernel::{Int, Polynomial, Var};
use proof_manifest_model::{Case, Origin, Translation, TurnKind, Variable};

pub fn is_input(variable: &Variable) -> bool {
    matches!(variable.origin, Origin::Input { .. } | Origin::Identity { .. })
}

/// The variant that the call has where the turns of its event differ.
pub fn variant_in(case: Case, call: &Call) -> usize {
    match case.parameter.and_then(|position| call.arguments.get(position)) {
        Some(Value::Variant(variant)) => *variant,
        _ => call.sender,
    }
}

/// Reads calls off a model that follows `breadth` ids of each kind, and has each list written out to so many elements.
pub struct Calls<'c> {
    /// As it was before its lists were written out.
    pub contract: &'c Contract,
    pub translation: &'c Translation,
    pub breadth: usize,
}

impl Calls<'_> {
    /// `id` names the id with an identity. `None` if the turn is no event, or the values describe no call.
    pub fn of<'a>(
        &self,
        turn: usize,
        value: &impl Fn(Var) -> &'a Int,
        id: &mut impl FnMut(KindId, &Int) -> Value,
    ) -> Option<Call> {
        let (contract, turn) = (self.contract, &self.translation.turns[turn]);
        let TurnKind::Event { event, sender, .. } = &turn.kind else { return None };
        // The parameters get their variables in their order, after the date and the sender.
        let own = (self.translation.state.len()..).map(Var).zip(&turn.variables);
        let mut inputs =
            own.filter(|(_, variable)| is_input(variable)).map(|(input, _)| input).filter(|input| {
                let input = Polynomial::from(*input);
                input != *sender && Some(input) != turn.date
            });
        let mut arguments = Vec::new();
        for Field { ty, .. } in &contract[*event].parameters {
            let mut values = inputs.by_ref().map(value);
            arguments.push(match *ty {
                Type::Record(record) => record_of(&contract[record].fields, &mut values, id)?,
                Type::List { record, max, .. } => {
                    let (length, fields) = (usize::try_from(values.next()?).ok()?, &contract[record].fields);
                    let elements = (0..length).map(|_| record_of(fields, &mut values, id));
                    let elements = elements.collect::<Option<_>>()?;
                    let unused = max.min(self.breadth).checked_sub(length)? * fields.len();
                    values.take(unused).for_each(drop);
                    Value::List(elements)
                }
                _ => plain(ty, values.next()?, id)?,
            });
        }
        Some(Call { event: *event, sender: sender.evaluate(value).try_into().ok()?, arguments, repeat: 1 })
    }
}

fn record_of<'a>(
    fields: &[Field],
    values: &mut impl Iterator<Item = &'a Int>,
    id: &mut impl FnMut(KindId, &Int) -> Value,
) -> Option<Value> {
    fields.iter().map(|field| plain(&field.ty, values.next()?, id)).collect::<Option<_>>().map(Value::Record)
}

fn plain(ty: &Type, value: &Int, id: &mut impl FnMut(KindId, &Int) -> Value) -> Option<Value> {
    match ty {
        Type::Number(numeric) => Some(Value::Number(Number::from(value.clone()) * &numeric.step)),
        Type::Bool => Some(Value::Bool(value.is_one())),
        Type::Id(kind) => Some(id(*kind, value)),
        _ => value.try_into().ok().map(Value::Variant),
    }
}
