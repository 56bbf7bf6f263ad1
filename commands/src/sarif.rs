//! Findings as SARIF 2.1.0, for code-scanning tools.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest::Span;
use proof_manifest::{Options, Verdict};
use proof_manifest_report::explanation::{Explanation, in_plain_words};
use serde_json::{Value, json};

use proof_manifest_report::checked::Checked;
use proof_manifest_report::codes::explanations;
use proof_manifest_report::json::{trace, without_nulls};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// `failures` say why other files could not be checked.
pub fn log(files: &[Checked], failures: &[String], options: &Options) -> Value {
    let mut rules = BTreeMap::new();
    let results: Vec<Value> =
        files.iter().flat_map(|checked| results(checked, options, &mut rules)).collect();
    let rules: Value = rules.into_values().collect();
    let notifications = failures.iter().map(|failure| json!({"level": "error", "message": message(failure)}));
    let run = json!({
        "tool": {"driver": {"name": "manifest", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
        "invocations": [{
            "executionSuccessful": failures.is_empty(),
            "toolExecutionNotifications": notifications.collect::<Value>(),
        }],
        "columnKind": "unicodeCodePoints",
        // An empty list would say that the analysis found nothing.
        "results": (!files.is_empty()).then_some(results),
    });
    json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [without_nulls(run)]})
}

fn rule(id: &str, short: &str, full: &str, help: &str) -> Value {
    json!({"id": id, "shortDescription": message(short), "fullDescription": message(full), "help": message(help)})
}

fn rule_of_code(code: &str) -> Value {
    let Some(known) = explanations().find(|each| each.code == code) else { return json!({"id": code}) };
    let help = format!("Wrong:\n\n{}\nRight:\n\n{}", known.example("wrong"), known.example("right"));
    rule(code, known.title, known.prose(), &help)
}

fn rule_of_property(property: &str) -> Value {
    let claim = match property {
        "conservation" => "Pools and accounts together keep their first total.",
        "pool-safety" => "No pool goes below zero, and no pool or register passes its capacity.",
        "ceiling-safety" => "No ceiling is passed, and no bucket is overspent.",
        "range-safety" => "No step moves a negative amount, leaves a range or divides by zero.",
        "claims" => "Each `invariant`, `assert` and `ensures` holds, and some run reaches each `possible`.",
        "dead-joins" => "Every join can complete.",
        "dead-branches" => "Every event, schedule, action and branch can be taken.",
        "fragment-exits" => "The contract stays bounded and linear.",
        _ => "The contract passes the static checks.",
    };
    let short = format!("An obligation of {property} is not PROVEN.");
    let help = format!(
        "`manifest check FILE --only {property}` shows each verdict, and any run that breaks a promise."
    );
    rule(property, &short, &format!("{short} It claims this: {claim}"), &help)
}

/// A relative path stays a relative reference, and any other becomes a `file` URI as in RFC 8089.
pub fn uri(path: &str, is_windows: bool) -> String {
    let escaped = |text: &str| -> String {
        let kept = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte);
        text.bytes()
            .map(|byte| if kept(byte) { char::from(byte).into() } else { format!("%{byte:02X}") })
            .collect()
    };
    let mut path = path.to_owned();
    if is_windows {
        path = path.replace('\\', "/");
        let plain = path.strip_prefix("//?/").unwrap_or(&path);
        if let Some(shared) = path.strip_prefix("//?/UNC/").or_else(|| plain.strip_prefix("//")) {
            return format!("file://{}", escaped(shared));
        }
        if let Some((drive, rest)) = plain.split_once(":/").filter(|(drive, _)| drive.len() == 1) {
            return format!("file:///{drive}:/{}", escaped(rest));
        }
    }
    if path.starts_with('/') {
        format!("file:///{}", escaped(path.trim_start_matches('/')))
    } else {
        escaped(&path)
    }
}

/// In SARIF, brackets would start a link, and braces a placeholder.
fn message(text: &str) -> Value {
    let text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn results(checked: &Checked, options: &Options, rules: &mut BTreeMap<&'static str, Value>) -> Vec<Value> {
    let artifact = json!({"uri": uri(&checked.name, cfg!(windows))});
    let places = checked.places();
    let region = |span: Span| {
        let [(line, column), (end_line, end_column)] = places.of(span);
        json!({"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column})
    };
    let location =
        |span: Span| json!({"physicalLocation": {"artifactLocation": artifact, "region": region(span)}});
    let related = |labels: &mut dyn Iterator<Item = (Span, &str)>| -> Value {
        let labelled = labels.filter(|(_, label)| !label.is_empty()).enumerate();
        labelled.map(|(id, (span, label))| json!({"id": id, "physicalLocation": location(span)["physicalLocation"], "message": message(label)})).collect()
    };
    let with_help = |text: &str, help: &Option<String>| {
        message(&help.iter().fold(text.to_owned(), |text, help| format!("{text}; {help}")))
    };

    let mut results = Vec::new();
    for each in &checked.diagnostics {
        rules.entry(each.code).or_insert_with(|| rule_of_code(each.code));
        results.push(json!({
            "ruleId": each.code,
            "level": each.severity.name(),
            "message": with_help(&each.message, &each.help),
            "locations": [location(each.span)],
            "relatedLocations": related(&mut each.labels.iter().map(|label| (label.span, &*label.message))),
        }));
    }
    let Some(report) = &checked.report else { return results };
    let blockers: BTreeSet<&str> = report.blockers(options).map(|each| each.id.as_str()).collect();
    for each in report.obligations().iter().filter(|each| each.verdict != Verdict::Proven) {
        rules.entry(each.property).or_insert_with(|| rule_of_property(each.property));
        let unexplained = Explanation { message: in_plain_words(report, each), ..Explanation::default() };
        let explanation = checked.explanations.get(&each.id).unwrap_or(&unexplained);
        let fix = explanation.fix.as_ref().map(|fix| {
            let replacement = json!({"deletedRegion": region(fix.span), "insertedContent": {"text": fix.text}});
            json!([{"description": message(&fix.title), "artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}]}])
        });
        let level = match each.verdict {
            _ if blockers.contains(&*each.id) => "error",
            Verdict::Declared => "note",
            _ => "warning",
        };
        results.push(without_nulls(json!({
            "ruleId": each.property,
            "level": level,
            "message": with_help(&format!("{}: {}", each.reads(), explanation.message), &explanation.help),
            "locations": [location(checked.whole().blaming_the_debtor(each, &explanation.labels).first().map_or(each.span, |(span, _)| *span))],
            "relatedLocations": related(&mut explanation.labels.iter().map(|(span, label)| (*span, &**label))),
            "partialFingerprints": {"obligation/v1": each.id},
            "fixes": fix,
            "properties": {"id": each.id, "verdict": each.verdict, "trace": report.log_of(each).map(|log| trace(&log))},
        })));
    }
    results
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_become_uris() {
        for (path, is_windows, expected) in [
            (r"C:\my work\a.contract", true, "file:///C:/my%20work/a.contract"),
            (r"\\?\C:\a.contract", true, "file:///C:/a.contract"),
            (r"\\server\share\a.contract", true, "file://server/share/a.contract"),
            (r"\\?\UNC\server\share\a.contract", true, "file://server/share/a.contract"),
            (r"drafts\a[1].contract", true, "drafts/a%5B1%5D.contract"),
            (r"c:/a\b", false, "c%3A/a%5Cb"),
            ("//srv/å", false, "file:///srv/%C3%A5"),
        ] {
            assert_eq!(uri(path, is_windows), expected);
        }
    }
}
