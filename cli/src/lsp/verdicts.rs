//! Findings as an editor shows them: diagnostics, quick fixes, and a verdict beside each promise.

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionResponse, CodeLens, Command, Diagnostic,
    DiagnosticRelatedInformation, DiagnosticSeverity, InlayHint, PublishDiagnosticsParams, Range,
};
use proof_manifest::Span;

use super::document::Document;
use proof_manifest_commands::annotations::{Marker, Remark, ShownVerdict};

fn diagnostic(document: &Document, problem: &Marker) -> Diagnostic {
    let related = |each: &Remark| DiagnosticRelatedInformation {
        location: document.location(document.first_line_of(each.span)),
        message: each.text.clone(),
    };
    Diagnostic {
        range: document.range(document.first_line_of(problem.blamed.span)),
        severity: Some(if problem.is_error {
            DiagnosticSeverity::Error
        } else {
            DiagnosticSeverity::Warning
        }),
        code: problem.code.clone().map(Into::into),
        source: Some("manifest".into()),
        message: problem.blamed.text.clone().into(),
        related_information: Some(problem.related.iter().map(related).collect()),
        ..Diagnostic::default()
    }
}

pub fn diagnostics(document: &Document) -> PublishDiagnosticsParams {
    let diagnostics = document.findings.problems.iter().map(|each| diagnostic(document, each)).collect();
    PublishDiagnosticsParams::new(document.uri.clone(), Some(document.version), diagnostics)
}

fn shares_a_line(one: Range, other: Range) -> bool {
    one.start.line <= other.end.line && other.start.line <= one.end.line
}

/// A fix is offered on the statement to blame, and on the promise that it breaks.
pub fn fixes(document: &Document, asked: Range) -> Vec<CodeActionResponse> {
    let offer = |problem: &Marker| {
        let (title, replacement) = problem.fix.as_ref()?;
        let mut places = problem.related.iter().chain([&problem.blamed]);
        places.any(|each| shares_a_line(document.range(each.span), asked)).then(|| CodeAction {
            title: title.clone(),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![diagnostic(document, problem)]),
            edit: Some(document.edit(&[replacement.span], &replacement.text)),
            is_preferred: Some(true),
            ..CodeAction::default()
        })
    };
    document.findings.problems.iter().filter_map(offer).map(Into::into).collect()
}

pub fn hints(document: &Document, asked: Range) -> Vec<InlayHint> {
    let hints = document.findings.by_promise().into_iter().map(|(span, ruling)| InlayHint {
        position: document.position(span.end),
        label: ruling.reads.clone().into(),
        tooltip: Some(ruling.claim.text.clone().into()),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        data: None,
    });
    hints.filter(|hint| (asked.start.line..=asked.end.line).contains(&hint.position.line)).collect()
}

pub fn lenses(document: &Document) -> Vec<CodeLens> {
    let lens = |(span, ruling): (Span, &ShownVerdict)| CodeLens {
        range: document.range(document.first_line_of(span)),
        command: Some(Command { title: ruling.reads.clone(), ..Command::default() }),
        data: None,
    };
    document.findings.by_promise().into_iter().map(lens).collect()
}
