//! Edits each field of a manifest in turn, spells the result as the format asks, and signs it with trusted keys.

use std::collections::BTreeSet;

use proof_manifest::sha256;
use proof_manifest_seal::yaml;
use rayon::prelude::*;
use serde_yaml::Value;

use crate::support::{Folder, NEVER, lottery, root};

/// Beside the lottery's BOUNDED promise, it has something for each optional field.
const REST: &str = r#"term 2027-01-01 .. 2027-12-31
unit EUR
id Member
account paid[Member]: EUR
account fees: EUR
enforced pool fund: EUR = 12 EUR capacity 12 EUR
var idle: int[0 .. 1] = 0
register seen: Member
register told: Party
pool pocket[Party]: EUR = 1 EUR capacity 2 EUR
/// Clause 1.
ceiling total: fees <= 12 EUR
invariant calm: idle == 0
possible spent: fees == 6 EUR
possible untouched: fund == 12 EUR
event draw(who: Member) by club { move 2 EUR from fund to paid[who] append who to seen }
event charge by funder { move 3 EUR from fund to fees }
event never by funder { require idle == 1 }
join both when all of draw, charge { }
use motto() from "motto.contract" as ours
"#;

const STEP: &str = "opening 1 { move 1 EUR from pocket[club] to pocket[funder]  append club to told }";

const OPTIONS: &str = "--depth 2 --budget 3000000 --profile profile.yaml";

/// The drafter's own statement of how it worked. No verdict rests on it, and `forgery` tries what contradicts one.
const UNCHECKABLE: [&str; 4] = ["options.depth", "options.budget", "options.list-cap", "options.least"];

/// Each edit of `value` that changes one thing, with the path of the field.
fn edits(value: &Value, path: &str) -> Vec<(String, Value)> {
    let own = |edited: Value| (path.to_owned(), edited);
    match value {
        Value::Mapping(fields) => {
            let each = fields.iter().flat_map(|(name, field)| {
                let path = format!("{path}.{}", name.as_str().unwrap());
                let mut dropped = fields.clone();
                dropped.shift_remove(name);
                let within = edits(field, &path).into_iter().map(move |(path, edited)| {
                    let mut fields = fields.clone();
                    fields[name] = edited;
                    (path, fields.into())
                });
                within.chain([(path, dropped.into())])
            });
            each.collect()
        }
        Value::Sequence(items) if items.is_empty() => vec![own(vec!["claims/other"].into())],
        Value::Sequence(items) => {
            let each = items.iter().enumerate().flat_map(|(position, item)| {
                let with = move |new: Option<Value>| {
                    let mut items = items.clone();
                    items.splice(position..=position, new);
                    Value::from(items)
                };
                let within =
                    edits(item, path).into_iter().map(move |(path, edited)| (path, with(Some(edited))));
                within.chain([own(with(None))])
            });
            each.collect()
        }
        Value::Bool(truth) => vec![own((!truth).into())],
        Value::Number(number) => vec![own((number.as_u64().unwrap() + 1).into())],
        Value::String(text) => vec![own(another(text).into())],
        _ => panic!("{path} is {value:?}"),
    }
}

/// A value of the same kind, so that it is not refused for its form alone.
fn another(text: &str) -> String {
    match (text, text.rfind(|each: char| each.is_ascii_digit())) {
        ("PROVEN", _) => "ENFORCED".into(),
        ("DECLARED" | "ENFORCED" | "BOUNDED" | "VIOLATED", _) => "PROVEN".into(),
        ("invariant" | "replay" | "static" | "bounded-events", _) => "exhaustion".into(),
        ("opening", _) => "first-state".into(),
        ("first-state", _) => "opening".into(),
        (_, Some(at)) => {
            format!("{}{}{}", &text[..at], (text.as_bytes()[at] - b'0' + 1) % 10, &text[at + 1..])
        }
        _ => format!("{text}s"),
    }
}

/// The paths of all fields that a schema names.
fn fields_of(schema: &serde_json::Value, definitions: &serde_json::Value, path: &str) -> BTreeSet<String> {
    let named = schema["$ref"].as_str().and_then(|target| definitions.get(target.strip_prefix("#/$defs/")?));
    if let Some(items) = schema.get("items").or(named) {
        return fields_of(items, definitions, path);
    }
    let fields = schema["properties"].as_object().into_iter().flatten();
    let current = fields.filter(|(_, field)| field["deprecated"] != true);
    let paths = current.flat_map(|(name, field)| {
        let path = format!("{path}.{name}");
        fields_of(field, definitions, &path).into_iter().chain([path])
    });
    paths.collect()
}

#[test]
fn no_field_can_be_edited_to_mislead() {
    let folder = Folder::with_grant();
    let source = lottery(NEVER).replace("party funder", "party funder \"The Town\"") + REST;
    folder.write("motto.contract", "library motto\nclause motto() { const founded = 1901 }");
    folder.write("0.contract", &source);
    folder.write("1.contract", source.replace("fees <= 12", "fees <= 13") + STEP);
    folder.write("profile.yaml", "allow: [dead-branches/never]\nleast: {conservation: PROVEN}");
    let refused = r#"{"event": "never", "by": "funder", "date": "2027-12-30", "refused": true}"#;
    let draw = r#"{"event": "draw", "by": "club", "date": "2027-12-30", "args": {"who": "M-1"}}"#;
    folder.write("log", format!("{draw}\n{refused}"));
    folder.run(&format!("genesis 0.contract -o 0.yaml {OPTIONS}")).exits(0);
    folder
        .run(&format!(
            "amend 1.contract -o 1.yaml --previous 0.yaml --log log --accept ceiling-safety/total --accept opening/1 {OPTIONS}"
        ))
        .exits(0);
    folder.forge("0.yaml", &folder.read("0.yaml"));
    let verify = |text: &str| {
        let name = format!("{}.yaml", sha256(text));
        folder.forge(&name, text);
        folder.run(&format!("verify 0.yaml {name} --signers signers --log log --allow dead-branches/never"))
    };
    let honest: Value = serde_yaml::from_str(&folder.read("1.yaml")).unwrap();
    verify(&yaml::write(&honest).unwrap()).exits(0);

    let mut forgeries = Vec::from_iter(
        edits(&honest, "").into_iter().map(|(path, edited)| (yaml::write(&edited).unwrap(), path)),
    );
    forgeries.retain(|(text, _)| !text.is_empty());
    forgeries.sort();
    forgeries.dedup_by(|one, other| one.0 == other.0);
    let refused = forgeries.par_iter().filter_map(|(text, path)| {
        let (run, field) = (verify(text), path.trim_start_matches(".proof-manifest."));
        // Other evidence that earns the same claims misleads nobody.
        let may_pass =
            field.starts_with("evidence.") || UNCHECKABLE.iter().any(|each| field.starts_with(each));
        assert!(run.status == Some(1) || (may_pass && run.status == Some(0)), "{field}: {run}\n{text}");
        (run.status == Some(1)).then(|| path.clone())
    });
    let refused: BTreeSet<String> = refused.collect();
    let schema = std::fs::read(root().join("schemas/manifest.schema.json")).unwrap();
    let schema: serde_json::Value = serde_json::from_slice(&schema).unwrap();
    let all = fields_of(&schema["properties"]["proof-manifest"], &schema["$defs"], ".proof-manifest");
    assert_eq!(Vec::from_iter(all.difference(&refused)), [""; 0], "no edit of these fields was refused");
}
