//! The JSON of `check` and `replay`. `schemas/` defines it.

use crate::explanation::in_plain_words;
use proof_manifest::{LaterEvidence, Margin, Obligation, Replay, Report};
use proof_manifest_dsl::text::is_deceptive;
use serde_json::{Value, json};

use crate::checked::Checked;
use crate::source::{Places, Whole};

/// Leaves out the members that are null.
pub fn without_nulls(mut object: Value) -> Value {
    if let Value::Object(members) = &mut object {
        members.retain(|_, value| !value.is_null());
    }
    object
}

/// A log in JSON Lines, as an array.
pub fn trace(log: &str) -> Value {
    log.lines().flat_map(serde_json::from_str::<Value>).collect()
}

pub fn properties(report: &Report) -> Value {
    report
        .properties()
        .iter()
        .map(|row| json!({"property": row.property, "verdict": row.verdict, "summary": row.summary}))
        .collect()
}

pub fn obligation(report: &Report, each: &Obligation, places: &Places) -> Value {
    let [(line, column), _] = places.of(each.span);
    let invariants: Vec<&String> =
        each.invariants.iter().map(|position| &report.invariants()[*position]).collect();
    without_nulls(json!({
        "id": each.id,
        "property": each.property,
        "subject": each.subject,
        "verdict": each.verdict,
        "reads": Some(each.reads()).filter(|reads| *reads != each.verdict.to_string()),
        "statement": each.statement,
        "method": each.method,
        "message": in_plain_words(report, each),
        "line": line,
        "column": column,
        "prose": each.prose,
        "trivial": each.trivial.then_some(true),
        "depth": each.depth,
        "states": each.states,
        "assumptions": each.assumptions,
        "invariants": invariants,
        "cause": each.cause,
    }))
}

pub fn checked(checked: &Checked) -> Value {
    let places = checked.places();
    let diagnostics = checked.diagnostics.iter().map(|each| {
        let each = each.clone().at_home(checked.whole().text, checked.whole().origins);
        let [(line, column), (end_line, end_column)] = places.of(each.span);
        without_nulls(json!({
            "code": each.code,
            "class": each.class.name(),
            "severity": each.severity.name(),
            "message": each.message,
            "line": line,
            "column": column,
            "end_line": end_line,
            "end_column": end_column,
            "help": each.help,
        }))
    });
    let obligations =
        checked.report.iter().flat_map(|report| report.obligations().iter().map(move |each| (report, each)));
    let obligations = obligations.map(|(report, each)| {
        let mut object = obligation(report, each, &places);
        if let Some(explanation) = checked.explanations.get(&each.id) {
            object["notes"] = json!(explanation.notes);
            object["hint"] = json!(explanation.help);
        }
        object["trace"] = report.log_of(each).map_or(Value::Null, |log| trace(&log));
        without_nulls(object)
    });
    json!({
        "format": 1,
        "file": checked.name,
        "clause": checked.clause,
        "contract": checked.report.as_ref().map(|report| report.contract().name()),
        "diagnostics": diagnostics.collect::<Value>(),
        "properties": checked.report.as_ref().map_or(json!([]), properties),
        "obligations": obligations.collect::<Value>(),
        "later_evidence": later_evidence(checked.later.as_ref(), checked.margin),
    })
}

/// `files` are the names of the log's files.
pub fn replayed(replay: &Replay, files: &[String]) -> Value {
    let name = |file: &usize| files.get(*file).filter(|_| files.len() > 1);
    let names = |of: &[usize]| of.iter().map(|file| json!(name(file))).collect::<Value>();
    let violations = replay.violations.iter();
    let violations = violations.map(
        |each| without_nulls(json!({"line": each.line, "file": name(&each.file), "id": each.id, "property": each.property, "subject": each.subject})),
    );
    let of_lines = (files.len() > 1).then(|| {
        json!({
            "refused": names(&replay.files.refused),
            "unexpectedly_refused": names(&replay.files.unexpectedly_refused),
            "unexpectedly_accepted": names(&replay.files.unexpectedly_accepted),
        })
    });
    without_nulls(json!({
        "format": 1,
        "refused": replay.refused,
        "unexpectedly_refused": replay.unexpectedly_refused,
        "unexpectedly_accepted": replay.unexpectedly_accepted,
        "reached": replay.reached,
        "violations": violations.collect::<Value>(),
        "state": replay.state.iter().cloned().collect::<Value>(),
        "files": of_lines,
        "last_hash": replay.last_hash,
        "unfinished_line": replay.unfinished_line,
    }))
}

pub fn later_evidence(later: Option<&LaterEvidence>, margin: Margin) -> Value {
    let Some(later) = later else { return json!([]) };
    let (report, places) = (later.report(), Places::new(Whole::of(later.report().contract()), margin));
    let additions = later.additions().map(|(sealed, now)| {
        let mut now_known = obligation(report, now, &places);
        now_known["trace"] = report.log_of(now).map_or(Value::Null, |log| trace(&log));
        json!({"sealed": sealed.verdict, "obligation": without_nulls(now_known)})
    });
    additions.collect()
}

/// One line of JSON, with no character that a terminal would act on.
pub fn line(value: &Value) -> String {
    without_deceptive_characters(&(value.to_string() + "\n"))
}

/// The same JSON Lines, with each character spelt out that a terminal would act on.
pub fn without_deceptive_characters(json: &str) -> String {
    let mut line = String::new();
    for character in json.chars() {
        if is_deceptive(character) && character != '\n' {
            line += &format!("\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    line
}
