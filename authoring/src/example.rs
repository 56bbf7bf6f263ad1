//! A run as a worked example.

use proof_manifest_dsl::contract::{Contract, EnumId, Field, PlaceId, Type};
use proof_manifest_dsl::interpret::{Machine, Outcome, State};
use proof_manifest_dsl::trace::Line;
use proof_manifest_dsl::value::Value;
use proof_manifest_dsl::{show, tokens_of};

/// The run breaks the obligation `id`, so the example fails as it stands.
pub fn of_run(contract: &Contract, name: &str, id: &str, run: &[Line]) -> String {
    let steps: String = run.iter().map(|line| format!("  {}\n", step(contract, line))).collect();
    format!(
        "// This run breaks {id}. Where the mended contract refuses a step, end that step with `refused`.\nexample {name} {{\n{steps}  expect no breach\n}}\n"
    )
}

/// It expects what the run does now: each refusal, and each balance that has moved.
pub fn of_trial(contract: &Contract, name: &str, run: &[Line]) -> String {
    let (first, mut text) = (State::first(contract), format!("example {name} {{\n"));
    let mut machine = Machine::new(contract, first.clone());
    for line in run {
        let is_refused = matches!(machine.run(line, &mut ()), Outcome::Refused(_));
        if line.call.is_some() || (line.date.is_some() && !is_refused) {
            text += &format!("  {}{}\n", step(contract, line), if is_refused { " refused" } else { "" });
        }
    }
    for (id, place) in (0..).map(PlaceId).zip(&contract.places).filter(|(_, place)| place.holds_value()) {
        // A place with two keys goes by a name that no source can write.
        let is_plain = tokens_of(&contract.source, place.heading.name_span) == place.heading.name;
        for key in machine.state().keys(id).into_iter().filter(|_| is_plain) {
            let balance = machine.state().get(id, key.as_ref());
            if balance != first.get(id, key.as_ref()) {
                let key = key
                    .zip(place.key)
                    .map(|(key, domain)| format!("[{}]", written(contract, &key, &domain.ty())));
                text += &format!(
                    "  expect {}{} == {}\n",
                    place.heading.name,
                    key.unwrap_or_default(),
                    written(contract, balance, &place.ty)
                );
            }
        }
    }
    text + "  expect no breach\n}\n"
}

fn step(contract: &Contract, Line { date, call }: &Line) -> String {
    let call = call.as_ref().map(|call| {
        let (event, sender) = (&contract[call.event], &contract.parties[call.sender].heading.name);
        let arguments =
            Some(given(contract, &event.parameters, &call.arguments)).filter(|given| !given.is_empty());
        let arguments = arguments.map(|given| format!("({given})")).unwrap_or_default();
        let times =
            if call.repeat > 1 { format!(" {} times", show::count(call.repeat)) } else { String::new() };
        format!("{sender} sends {}{arguments}{times}", event.heading.name)
    });
    Vec::from_iter(date.map(|day| format!("on {}", show::date(day))).into_iter().chain(call)).join(" ")
}

fn given(contract: &Contract, fields: &[Field], values: &[Value]) -> String {
    let each = fields
        .iter()
        .zip(values)
        .map(|(field, value)| format!("{}: {}", field.name, written(contract, value, &field.ty)));
    Vec::from_iter(each).join(", ")
}

fn written(contract: &Contract, value: &Value, ty: &Type) -> String {
    let shown = || show::value(contract, value, ty);
    match (value, ty) {
        (Value::Id(id), _) => format!("\"{}\"", id.replace('\\', "\\\\").replace('"', "\\\"")),
        (Value::Record(values), Type::Record(record)) => {
            format!("{{ {} }}", given(contract, &contract[*record].fields, values))
        }
        (Value::List(items), Type::List { record, .. }) => {
            format!(
                "[{}]",
                Vec::from_iter(items.iter().map(|item| written(contract, item, &Type::Record(*record))))
                    .join(", ")
            )
        }
        (_, Type::Enum(id)) if *id != EnumId::PARTY => format!("{}.{}", contract[*id].heading.name, shown()),
        _ => shown(),
    }
}
