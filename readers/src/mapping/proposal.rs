//! A first mapping for a file that needs one. What it cannot guess stays a `???`, which matches nothing.

use std::collections::BTreeSet;
use std::fmt::Write;

use proof_manifest_dsl::contract::{Contract, Event, Field, Measure, Type};
use proof_manifest_dsl::text::{excerpt, is_deceptive};

use crate::invoice::terms::TERMS;
use crate::names::folded;
use crate::row::Row;

const UNKNOWN: &str = "???";
const MOST_COLUMNS: usize = 60;
const MOST_EVENTS: usize = 30;

fn quoted(text: &str) -> String {
    serde_json::Value::from(excerpt(text).replace(is_deceptive, " ")).to_string()
}

/// The candidate whose words are most like `name`, if any is near.
fn likeliest<'t>(name: &str, candidates: impl Iterator<Item = (&'t str, &'t str)>) -> Option<&'t str> {
    let name = folded(name);
    let likeness = |words: &str| match folded(&excerpt(words)) {
        whole if whole == name => 3.0,
        _ if words.split(|each: char| !each.is_alphanumeric()).any(|word| folded(word) == name) => 2.0,
        whole if whole.len() > 2 && (name.starts_with(&whole) || whole.contains(&name) && name.len() > 2) => {
            1.0
        }
        whole => strsim::jaro_winkler(&whole, &name),
    };
    let scored =
        candidates.map(|(words, answer)| (likeness(words), answer)).filter(|(score, _)| *score > 0.85);
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, answer)| answer)
}

/// `None` unless some row looks like a header.
pub fn for_sheet(contract: &Contract, rows: &[Row]) -> Option<String> {
    let width = |row: &Row| row.texts().filter(|text| text.contains(char::is_alphabetic)).count();
    let widest = rows.iter().map(width).max().filter(|widest| *widest > 1)?;
    let top = rows.iter().position(|row| width(row) == widest)?;
    let (header, body) = (Vec::from_iter(rows[top].texts().take(MOST_COLUMNS)), &rows[top + 1..]);
    let values = |column: usize| {
        BTreeSet::from_iter(body.iter().map(|row| row.cell(column).text).filter(|text| !text.is_empty()))
    };
    let column_for = |name: &str| likeliest(name, header.iter().map(|each| (*each, *each)));
    let value_for = |event: &Event, column| {
        likeliest(&event.heading.name, values(column).into_iter().map(|each| (each, each)))
    };
    let is_a_date = |text: &&str| {
        text.split(['-', '/', '.']).count() >= 3 && text.starts_with(|first: char| first.is_ascii_digit())
    };
    let date = column_for("date").or_else(|| {
        (0..header.len()).find(|column| values(*column).iter().any(is_a_date)).map(|column| header[column])
    });
    let named =
        |column: &usize| contract.events.iter().filter(|event| value_for(event, *column).is_some()).count();
    let kind = (0..header.len()).filter(|column| named(column) > 0).max_by_key(named);
    let kind = kind.or_else(|| header.iter().position(|each| Some(*each) == column_for("type")));

    let mut text =
        format!("# The columns: {}\n", Vec::from_iter(header.iter().map(|name| quoted(name))).join(", "));
    if date.is_some() || contract.term.is_some() {
        let _ = writeln!(text, "date: {}", quoted(date.unwrap_or(UNKNOWN)));
    }
    let when = |event: &Event| {
        let (column, value) =
            kind.map_or((UNKNOWN, None), |column| (header[column], value_for(event, column)));
        (contract.events.len() > 1)
            .then(|| format!("{{{}: {}}}", quoted(column), quoted(value.unwrap_or(UNKNOWN))))
    };
    Some(text + &rules(contract, when, &|field, _| quoted(column_for(&field.name).unwrap_or(UNKNOWN)), ""))
}

pub fn for_invoices(contract: &Contract) -> String {
    let terms = |in_list: bool| {
        TERMS
            .iter()
            .filter(move |term| term.name.starts_with("BT") && term.group == in_list.then_some("BG-25"))
    };
    let term_for = |field: &Field, in_list: bool| {
        let by_type = matches!(field.ty, Type::Id(_))
            && !in_list
            && ["no", "number", "invoice", "id"].contains(&&*field.name);
        let found = by_type.then_some("BT-1").or_else(|| {
            likeliest(
                &field.name,
                terms(in_list)
                    .filter(|term| fits(term.form, &field.ty))
                    .map(|term| (term.meaning, term.name)),
            )
        });
        found.map_or_else(|| quoted(UNKNOWN), String::from)
    };
    let when = |event: &Event| {
        let name = folded(&event.heading.name);
        let kind = if name.contains("credit") {
            "credit note"
        } else if name.contains("invoice") {
            "invoice"
        } else {
            UNKNOWN
        };
        Some(format!("{{document: {}}}", quoted(kind)))
    };
    let legend = TERMS.iter().map(|term| format!("# {} {}\n", term.name, term.meaning));
    legend.collect::<String>() + &rules(contract, when, &term_for, "each: BG-25, ")
}

fn fits(form: &str, ty: &Type) -> bool {
    match ty {
        Type::Number(numeric) if numeric.measure == Measure::Date => form == "date",
        Type::Number(_) => form == "number" || form.ends_with("amount"),
        _ => form == "text" || form == "unitcode",
    }
}

fn rules(
    contract: &Contract,
    when: impl Fn(&Event) -> Option<String>,
    column_for: &dyn Fn(&Field, bool) -> String,
    each: &str,
) -> String {
    let mut text = String::from("events:\n");
    for event in contract.events.iter().take(MOST_EVENTS) {
        let sender =
            if let [only] = event.senders[..] { &contract.parties[only].heading.name } else { UNKNOWN };
        let _ = writeln!(text, "  - event: {}", event.heading.name);
        text.extend(when(event).map(|when| format!("    when: {when}\n")));
        let _ = writeln!(text, "    by: {}", quoted(sender));
        if each.is_empty() && event.parameters.iter().any(|field| matches!(field.ty, Type::List { .. })) {
            let _ = writeln!(text, "    group: {}", quoted(UNKNOWN));
        }
        text.extend((!event.parameters.is_empty()).then_some("    args:\n"));
        for parameter in &event.parameters {
            let origin = match parameter.ty {
                Type::Record(record) | Type::List { record, .. } => {
                    let is_list = matches!(parameter.ty, Type::List { .. });
                    let fields = contract[record]
                        .fields
                        .iter()
                        .map(|field| format!("{}: {}", field.name, column_for(field, is_list)));
                    format!(
                        "{{{}fields: {{{}}}}}",
                        if is_list { each } else { "" },
                        Vec::from_iter(fields).join(", ")
                    )
                }
                _ => column_for(parameter, false),
            };
            let _ = writeln!(text, "      {}: {origin}", parameter.name);
        }
    }
    text
}
