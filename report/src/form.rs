//! What a form needs to know to ask for each event's arguments. The reader of logs judges what is typed.

use proof_manifest_dsl::contract::{Contract, Field, Measure, Type};
use proof_manifest_dsl::show;
use serde_json::{Value, json};

pub fn of(contract: &proof_manifest::Contract) -> Value {
    let checked = contract.checked();
    let events = checked.events.iter().map(|event| {
        json!({
            "name": event.heading.name,
            "prose": event.heading.prose,
            "senders": Vec::from_iter(event.senders.iter().map(|party| &checked.parties[*party].heading.name)),
            "fields": fields(checked, &event.parameters),
        })
    });
    json!({"parties": Vec::from_iter(contract.parties()), "is_dated": checked.term.is_some(), "events": events.collect::<Value>()})
}

fn fields(contract: &Contract, fields: &[Field]) -> Value {
    let each = fields.iter().map(|Field { name, ty, .. }| match ty {
        Type::Bool => json!({"name": name, "kind": "flag"}),
        Type::Enum(id) => json!({"name": name, "kind": "choice", "choices": contract[*id].variants}),
        Type::Id(_) => json!({"name": name, "kind": "text", "hint": format!("the id of any {}", show::type_name(contract, ty))}),
        Type::Record(id) => json!({"name": name, "kind": "record", "fields": self::fields(contract, &contract[*id].fields)}),
        Type::List { record, .. } => json!({"name": name, "kind": "list", "fields": self::fields(contract, &contract[*record].fields)}),
        Type::Number(numeric) => {
            let ends = [("from", &numeric.low), ("up to", &numeric.high)].into_iter();
            let ends = ends.filter_map(|(word, end)| Some(format!(" {word} {}", show::logged_number(contract, end.as_ref()?, numeric.measure))));
            let kind = if numeric.measure == Measure::Date { "date" } else { "number" };
            let unit = if numeric.measure == Measure::Int { "a whole number".into() } else { show::measure(contract, numeric.measure) };
            json!({"name": name, "kind": kind, "hint": unit + &String::from_iter(ends)})
        }
    });
    each.collect()
}
