//! Messages beside the source lines that they are about.

use std::collections::BTreeMap;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet, Title};
use proof_manifest::{Contract, Margin, Obligation};
use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::contract::origin::Origins;
use proof_manifest_dsl::diagnostic::{Diagnostic, Severity};
use proof_manifest_dsl::text::{Positions, printable};

use crate::explanation::Explanation;

/// Labels are shown together if their lines lie within so many bytes. A longer line is named, and not shown.
const MOST_SHOWN_BYTES: usize = 32_000;

type Label = (Span, String);

pub fn diagnostics(listing: &Listing, diagnostics: &[Diagnostic]) -> String {
    let shown = diagnostics.iter().map(|diagnostic| {
        let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        if listing.whole.text.is_empty() {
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
    let labels = listing.whole.blaming_the_debtor(obligation, &explanation.labels);
    listing.render(title, &labels, &explanation.notes, explanation.help.as_deref())
}

/// The text that spans count in: a source, and what its uses bring in.
#[derive(Clone, Copy)]
pub struct Whole<'s> {
    pub text: &'s str,
    pub origins: &'s Origins,
}

impl<'s> Whole<'s> {
    pub fn of(contract: &'s Contract) -> Self {
        Self { text: &contract.checked().source, origins: &contract.checked().origins }
    }

    /// What stands for the span in the own source.
    pub fn home(self, span: Span) -> Span {
        self.origins.home(self.text, span)
    }

    /// A broken assumption is the fault of the line that owes it, so that comes first.
    pub fn blaming_the_debtor(self, obligation: &Obligation, labels: &[Label]) -> Vec<Label> {
        let debtor = self.origins.debtor(self.text, obligation.span).map(|debtor| match &debtor.of {
            Some(clause) => (debtor.home, format!("this use owes what `{clause}` assumes")),
            None => (debtor.home, "the other side may refuse what this link brings about".into()),
        });
        debtor.into_iter().chain(labels.iter().cloned()).collect()
    }
}

/// Lines and columns in the text that holds a source.
pub struct Places<'s>(Whole<'s>, Positions, Margin);

impl<'s> Places<'s> {
    pub fn new(whole: Whole<'s>, margin: Margin) -> Self {
        Self(whole, Positions::new(whole.origins.own(whole.text)), margin)
    }

    /// Its start and its end. What comes from another file stands at its `use`.
    pub fn of(&self, span: Span) -> [(usize, usize); 2] {
        let Span { start, end } = self.0.home(span);
        [start, end].map(|offset| self.2.place(self.1.of(offset)))
    }
}

/// A source, with what the reader calls it.
pub struct Listing<'s> {
    name: String,
    whole: Whole<'s>,
    /// The own source, and then each other.
    pages: Vec<Page<'s>>,
}

struct Page<'s> {
    name: String,
    source: &'s str,
    positions: Positions,
    margin: Margin,
}

impl<'s> Listing<'s> {
    pub fn new(name: &str, whole: Whole<'s>, margin: Margin) -> Self {
        let page = |name, source, margin| Page {
            name: printable(name).into(),
            source,
            positions: Positions::new(source),
            margin,
        };
        let others = whole.origins.files.iter().map(|file| page(&file.name, &*file.text, Margin::default()));
        let pages = [page(name, whole.origins.own(whole.text), margin)].into_iter().chain(others).collect();
        Self { name: printable(name).into(), whole, pages }
    }

    /// By page, with the first label's page first. A clause's line comes with the `use` that brings it in.
    fn by_page(&self, labels: &[Label]) -> Vec<(usize, Vec<Label>)> {
        let origins = self.whole.origins;
        let mut placed =
            Vec::from_iter(labels.iter().map(|(span, label)| (origins.origin(*span), label.clone())));
        if let Some(usage) = labels.iter().find_map(|(span, _)| origins.use_at(*span)) {
            let is_shown =
                placed.iter().any(|(origin, _)| origin.file.is_none() && usage.home.contains(origin.span));
            placed.extend(
                (!is_shown).then(|| (origins.origin(usage.home), format!("used here, as `{}`", usage.name))),
            );
        }
        let (first, mut pages) =
            (placed.first().map(|(origin, _)| origin.file), BTreeMap::<_, Vec<Label>>::new());
        for (origin, label) in placed {
            let page = origin.file.map_or(0, |file| file + 1);
            pages.entry((Some(origin.file) != first, page)).or_default().push((origin.span, label));
        }
        pages.into_iter().map(|((_, page), labels)| (page, labels)).collect()
    }

    /// The first label is the one to blame.
    fn render(&self, title: Title, labels: &[Label], notes: &[String], help: Option<&str>) -> String {
        let pages = self.by_page(labels);
        let mut group = Group::with_title(title);
        for (rank, (page, labels)) in pages.iter().enumerate() {
            let page = &self.pages[*page];
            if let Some(together) = page.snippet(labels, rank == 0) {
                group = group.element(together);
                continue;
            }
            for (position, label) in labels.iter().enumerate() {
                let (line, column) = page.place(label.0.start);
                group = match page.snippet(std::slice::from_ref(label), rank + position == 0) {
                    Some(alone) => group.element(alone),
                    None => group.element(Origin::path(&page.name).line(line).char_column(column)),
                };
            }
        }
        let notes = notes.iter().map(|note| Level::NOTE.message(printable(note)));
        let group = group.elements(notes).elements(help.map(|help| Level::HELP.message(printable(help))));
        Renderer::styled().render(&[group]) + "\n"
    }
}

impl Page<'_> {
    fn place(&self, offset: usize) -> (usize, usize) {
        self.margin.place(self.positions.of(offset))
    }

    /// The renderer reads all that it is given, so it gets only the lines from the first label to the last.
    fn snippet<'a>(&'a self, labels: &'a [Label], blames: bool) -> Option<Snippet<'a, Annotation<'a>>> {
        let starts = labels.iter().map(|(span, _)| self.source.floor_char_boundary(span.start));
        let (first, last) = (starts.clone().min()?, starts.clone().max()?);
        let from = self.source[..first].rfind('\n').map_or(0, |end| end + 1);
        let to = self.source[last..].find('\n').map_or(self.source.len(), |length| last + length + 1);
        let line_of = |offset| self.place(offset).0;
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
