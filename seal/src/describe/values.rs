//! A variable with a value, as in `stage == trading`. Unlike a lemma's text, this is never sealed.

use proof_manifest_dsl::contract::{Contract, Type};
use proof_manifest_dsl::show;
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_kernel::{Int, Var};
use proof_manifest_model::{Column, Origin, StatePart, Translation, Work};

use super::speaker::{MOST_WORK, Speaker};

/// `None` for what only the model keeps, such as the number that it gives an id.
pub fn value(
    contract: &Contract,
    translation: &Translation,
    turn: usize,
    variable: Var,
    steps: &Int,
) -> Option<String> {
    let work = &Work::of(MOST_WORK);
    let speaker = Speaker { turn, ..Speaker::new(contract, translation, work) };
    let (measure, step) = speaker.scale(variable);
    let value = match (speaker.origin(variable), speaker.type_of(variable)) {
        (
            Origin::Stored(StatePart::TurnsToday | StatePart::Cell(Column::Waiting(_), _))
            | Origin::Identity { .. },
            _,
        ) => return None,
        (_, Some(Type::Bool)) => steps.is_one().to_string(),
        (_, Some(ty @ Type::Enum(id))) => {
            let position = usize::try_from(steps).ok().filter(|at| *at < contract[*id].variants.len())?;
            show::value(contract, &Value::Variant(position), ty)
        }
        (_, Some(Type::Number(_)) | None) => {
            show::quantity(contract, &(Number::from(steps.clone()) * step), measure)
        }
        _ => return None,
    };
    Some(format!("{} == {value}", speaker.name(variable)))
}
