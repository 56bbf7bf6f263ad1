//! Messages beside the source lines that they are about.

use std::path::Path;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet, Title};
use proof_manifest::Obligation;
use proof_manifest::internal::Explanation;
use proof_manifest::text::{Margin, Positions};
use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::diagnostic::{Diagnostic, Severity};

use crate::terminal::printable;

/// Labels are shown together if their lines lie within so many bytes. A longer line is named, and not shown.
const MOST_SHOWN_BYTES: usize = 32_000;

pub fn diagnostics(file: &File, diagnostics: &[Diagnostic]) -> String {
    let shown = diagnostics.iter().map(|diagnostic| {
        let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        if file.source.is_empty() {
            let message = format!("{}: {}", file.name, diagnostic.message);
            return Renderer::styled()
                .render(&[Group::with_title(level.primary_title(printable(&message)).id(diagnostic.code))])
                + "\n";
        }
        let others = diagnostic.labels.iter().map(|label| (label.span, label.message.clone()));
        let labels: Vec<_> = [(diagnostic.span, String::new())].into_iter().chain(others).collect();
        let title = level.primary_title(printable(&diagnostic.message)).id(diagnostic.code);
        file.render(title, &labels, &[], diagnostic.help.as_deref()) + "\n"
    });
    shown.collect()
}

pub fn explanation(file: &File, obligation: &Obligation, explanation: &Explanation) -> String {
    let level = Level::ERROR.with_name(obligation.verdict.to_string());
    let title = level.primary_title(printable(&explanation.message)).id(&obligation.id);
    file.render(title, &explanation.labels, &explanation.notes, explanation.help.as_deref())
}

pub struct File<'s> {
    name: String,
    source: &'s str,
    positions: Positions<'s>,
    margin: Margin,
}

impl<'s> File<'s> {
    pub fn new(path: &Path, source: &'s str, margin: Margin) -> Self {
        Self {
            name: printable(&path.to_string_lossy()).into(),
            source,
            positions: Positions::new(source).within(margin),
            margin,
        }
    }

    /// The first label is the one to blame.
    fn render(
        &self,
        title: Title,
        labels: &[(Span, String)],
        notes: &[String],
        help: Option<&str>,
    ) -> String {
        let mut group = Group::with_title(title);
        if let Some(together) = self.snippet(labels, true) {
            group = group.element(together);
        } else {
            for (position, label) in labels.iter().enumerate() {
                let (line, column) = self.positions.of(label.0.start);
                group = match self.snippet(std::slice::from_ref(label), position == 0) {
                    Some(alone) => group.element(alone),
                    None => group.element(Origin::path(&self.name).line(line).char_column(column)),
                };
            }
        }
        let notes = notes.iter().map(|note| Level::NOTE.message(printable(note)));
        let group = group.elements(notes).elements(help.map(|help| Level::HELP.message(printable(help))));
        Renderer::styled().render(&[group]) + "\n"
    }

    /// The renderer reads all that it is given, so it gets only the lines from the first label to the last.
    fn snippet<'a>(
        &'a self,
        labels: &'a [(Span, String)],
        blames: bool,
    ) -> Option<Snippet<'a, Annotation<'a>>> {
        let starts = labels.iter().map(|(span, _)| self.source.floor_char_boundary(span.start));
        let (first, last) = (starts.clone().min()?, starts.clone().max()?);
        let from = self.source[..first].rfind('\n').map_or(0, |end| end + 1);
        let to = self.source[last..].find('\n').map_or(self.source.len(), |length| last + length + 1);
        let line_of = |offset| self.positions.of(offset).0;
        let annotations = starts.zip(labels).enumerate().map(|(position, (start, (span, label)))| {
            let kind =
                if blames && position == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            let marked = &self.source[start..self.source.ceil_char_boundary(span.end).max(start)];
            // A declaration is marked by its first line.
            let start = start - from + self.margin.columns * (1 + line_of(start) - line_of(from));
            let annotation = kind.span(start..start + marked.split('\n').next().unwrap_or_default().len());
            if label.is_empty() { annotation } else { annotation.label(printable(label)) }
        });
        (to - from <= MOST_SHOWN_BYTES && !self.margin.is_quoted).then(|| {
            let indent = " ".repeat(self.margin.columns);
            let lines = self.source[from..to].split_inclusive('\n').flat_map(|line| [&*indent, line]);
            let lines = Snippet::source(lines.collect::<String>()).line_start(line_of(from));
            lines.path(&self.name).annotations(annotations)
        })
    }
}
