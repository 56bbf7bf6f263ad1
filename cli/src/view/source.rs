//! Messages beside the source lines that they are about.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet, Title};
use proof_manifest::internal::Explanation;
use proof_manifest::{Obligation, Verdict};
use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::diagnostic::{Diagnostic, Severity};

use crate::terminal::printable;

pub fn diagnostics(path: &Path, source: &str, diagnostics: &[Diagnostic]) -> String {
    let shown = diagnostics.iter().map(|diagnostic| {
        let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        if source.is_empty() {
            let message = format!("{}: {}", path.display(), diagnostic.message);
            return Renderer::styled()
                .render(&[Group::with_title(level.primary_title(printable(&message)).id(diagnostic.code))])
                + "\n";
        }
        let others = diagnostic.labels.iter().map(|label| (label.span, label.message.clone()));
        let labels: Vec<_> = [(diagnostic.span, String::new())].into_iter().chain(others).collect();
        let title = level.primary_title(printable(&diagnostic.message)).id(diagnostic.code);
        render(title, path, source, &labels, &[], diagnostic.help.as_deref()) + "\n"
    });
    shown.collect()
}

pub fn explanation(
    path: &Path,
    source: &str,
    obligation: &Obligation,
    explanation: &Explanation,
    blocks: bool,
) -> String {
    let level = if blocks || obligation.verdict == Verdict::Violated { Level::ERROR } else { Level::WARNING };
    let level = level.with_name(obligation.verdict.to_string());
    let title = level.primary_title(printable(&explanation.message)).id(&obligation.id);
    render(title, path, source, &explanation.labels, &explanation.notes, explanation.help.as_deref())
}

/// The first label is the one to blame.
fn render(
    title: Title,
    path: &Path,
    source: &str,
    labels: &[(Span, String)],
    notes: &[String],
    help: Option<&str>,
) -> String {
    let annotations = labels.iter().enumerate().map(|(position, (span, label))| {
        let kind = if position == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
        let start = source.floor_char_boundary(span.start);
        let marked = &source[start..source.ceil_char_boundary(span.end).max(start)];
        // A declaration is marked by its first line.
        let annotation = kind.span(start..start + marked.split('\n').next().unwrap_or_default().len());
        if label.is_empty() { annotation } else { annotation.label(printable(label)) }
    });
    let name = path.to_string_lossy();
    let snippet = Snippet::source(source).path(printable(&name)).annotations(annotations);
    let notes = notes.iter().map(|note| Level::NOTE.message(printable(note)));
    let group = Group::with_title(title)
        .element(snippet)
        .elements(notes)
        .elements(help.map(|help| Level::HELP.message(printable(help))));
    Renderer::styled().render(&[group]) + "\n"
}
