//! Findings as SARIF 2.1.0, for code-scanning tools.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proof_manifest::internal::{Explanation, in_plain_words};
use proof_manifest::text::Positions;
use proof_manifest::{Options, Verdict};
use proof_manifest_dsl::contract::Span;
use serde_json::{Value, json};

use super::checked::Checked;
use super::json::without_nulls;

pub fn log(files: &[Checked], options: &Options) -> Value {
    let mut rules = BTreeMap::new();
    let results: Vec<Value> =
        files.iter().flat_map(|checked| results(checked, options, &mut rules)).collect();
    let rules: Value =
        rules.into_iter().map(|(id, text)| json!({"id": id, "shortDescription": {"text": text}})).collect();
    json!({
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "manifest", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}

fn uri(path: &Path) -> String {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let kept = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte);
    let escaped: String = text
        .bytes()
        .map(|byte| if kept(byte) { char::from(byte).into() } else { format!("%{byte:02X}") })
        .collect();
    if path.has_root() { format!("file://{escaped}") } else { escaped }
}

/// In SARIF, brackets would start a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")})
}

fn results(checked: &Checked, options: &Options, rules: &mut BTreeMap<&'static str, String>) -> Vec<Value> {
    let (positions, artifact) = (Positions::new(checked.source()), json!({"uri": uri(&checked.path)}));
    let region = |span: Span| {
        let ((line, column), (end_line, end_column)) = (positions.of(span.start), positions.of(span.end));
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
        rules.insert(
            each.code,
            format!("A {} finding; `manifest explain {}` says more.", each.class.name(), each.code),
        );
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
        rules.insert(each.property, format!("An obligation of {} is not PROVEN.", each.property));
        let unexplained = Explanation {
            message: in_plain_words(report.contract().checked(), each),
            ..Explanation::default()
        };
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
            "message": with_help(&format!("{}: {}", each.verdict, explanation.message), &explanation.help),
            "locations": [location(explanation.labels.first().map_or(each.span, |(span, _)| *span))],
            "relatedLocations": related(&mut explanation.labels.iter().map(|(span, label)| (*span, &**label))),
            "partialFingerprints": {"obligation/v1": each.id},
            "fixes": fix,
            "properties": {"id": each.id, "verdict": each.verdict, "trace": report.log_of(each).map(|log| super::json::trace(&log))},
        })));
    }
    results
}
