//! Messages beside the source lines that they are about.

use crate::explanation::Explanation;
use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet, Title};
use proof_manifest::Margin;
use proof_manifest::Obligation;
use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::diagnostic::{Diagnostic, Severity};
use proof_manifest_dsl::text::Positions;

use proof_manifest_dsl::text::printable;

/// Labels are shown together if their lines lie within so many bytes. A longer line is named, and not shown.
const MOST_SHOWN_BYTES: usize = 32_000;

pub fn diagnostics(listing: &Listing, diagnostics: &[Diagnostic]) -> String {
    let shown = diagnostics.iter().map(|diagnostic| {
        let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        if listing.source.is_empty() {
            let message = format!("{}: {}", listing.name, diagnostic.message);
            return Renderer::styled()
                .render(&[Group::with_title(level.primary_title(printable(&message)).id(diagnostic.code))])
                + "\n";
        }
        let others = diagnostic.labels.iter().map(|label| (label.span, label.message.clone()));
        let labels: Vec<_> = [(diagnostic.span, String::new())].into_iter().chain(others).collect();
        let title = level.primary_title(printable(&diagnostic.message)).id(diagnostic.code);
        listing.render(title, &labels, &[], diagnostic.help.as_deref()) + "\n"
    });
    shown.collect()
}

pub fn explanation(listing: &Listing, obligation: &Obligation, explanation: &Explanation) -> String {
    let level = Level::ERROR.with_name(obligation.verdict.to_string());
    let title = level.primary_title(printable(&explanation.message)).id(&obligation.id);
    listing.render(title, &explanation.labels, &explanation.notes, explanation.help.as_deref())
}

/// Lines and columns in the text that holds a source.
pub struct Places(Positions, Margin);

impl Places {
    pub fn new(source: &str, margin: Margin) -> Self {
        Self(Positions::new(source), margin)
    }

    pub fn of(&self, offset: usize) -> (usize, usize) {
        self.1.place(self.0.of(offset))
    }
}

/// A source, with what the reader calls it.
pub struct Listing<'s> {
    name: String,
    source: &'s str,
    places: Places,
    margin: Margin,
}

impl<'s> Listing<'s> {
    pub fn new(name: &str, source: &'s str, margin: Margin) -> Self {
        Self { name: printable(name).into(), source, places: Places::new(source, margin), margin }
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
                let (line, column) = self.places.of(label.0.start);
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
        let line_of = |offset| self.places.of(offset).0;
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
