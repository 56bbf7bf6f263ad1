//! One text of an open file, and the protocol's positions in it.

use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use lsp_types::{Location, Position, Range, TextEdit, Uri, WorkspaceEdit};
use proof_manifest::Options;
use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::{Analysis, DEFAULT_LIST_CAP, Definition, analyse, normalise};

use super::findings::Annotations;
use super::prover::ProverProcess;

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    /// No other text in this run of the server has it.
    pub number: u64,
    /// Normalised, which changes no line or column but for a BOM's.
    pub source: String,
    pub list_cap: usize,
    pub analysis: Analysis,
    pub findings: Annotations,
    pub prover: Option<ProverProcess>,
    lines: LineIndex,
    /// The columns that a BOM takes on the editor's first line.
    hidden_columns: u32,
}

impl Document {
    pub fn new(uri: Uri, version: i32, number: u64, text: &str, options: &Options) -> Self {
        let (source, list_cap) = (normalise(text).into_owned(), options.list_cap.unwrap_or(DEFAULT_LIST_CAP));
        let analysis = analyse(&source, list_cap);
        let findings = Annotations::of_diagnostics(analysis.contract.as_ref().err().into_iter().flatten());
        let (lines, hidden_columns) = (LineIndex::new(&source), text.starts_with('\u{feff}').into());
        Self {
            uri,
            version,
            number,
            source,
            list_cap,
            analysis,
            findings,
            prover: None,
            lines,
            hidden_columns,
        }
    }

    pub fn text(&self, span: Span) -> &str {
        self.source.get(span.start..span.end).unwrap_or_default()
    }

    fn hidden_on(&self, line: u32) -> u32 {
        if line == 0 { self.hidden_columns } else { 0 }
    }

    pub fn position(&self, offset: usize) -> Position {
        let narrow = TextSize::try_from(offset).ok().and_then(|offset| self.lines.try_line_col(offset));
        let wide = narrow.and_then(|narrow| self.lines.to_wide(WideEncoding::Utf16, narrow));
        wide.map_or_else(Position::default, |wide| {
            Position::new(wide.line, wide.col + self.hidden_on(wide.line))
        })
    }

    /// A position past the end of its line is that end, and likewise for the text.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(whole) = self.lines.line(line) else { return self.source.len() };
        let (start, text) = (usize::from(whole.start()), self.source[whole].trim_end_matches('\n'));
        let wide =
            WideLineCol { line, col: character.saturating_sub(self.hidden_on(line)).min(whole.len().into()) };
        let column =
            self.lines.to_utf8(WideEncoding::Utf16, wide).map_or(text.len(), |narrow| narrow.col as usize);
        start + text.floor_char_boundary(column)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn first_line_of(&self, span: Span) -> Span {
        Span { end: self.text(span).find('\n').map_or(span.end, |length| span.start + length), ..span }
    }

    pub fn location(&self, span: Span) -> Location {
        Location::new(self.uri.clone(), self.range(span))
    }

    pub fn edit(&self, spans: &[Span], text: &str) -> WorkspaceEdit {
        let edits = spans.iter().map(|span| TextEdit::new(self.range(*span), text.into())).collect();
        WorkspaceEdit::new([(self.uri.clone(), edits)].into())
    }

    /// The name under the cursor, and what it names.
    pub fn name_at(&self, position: Position) -> Option<(Span, &Definition)> {
        let (offset, Analysis { definitions, references, .. }) = (self.offset(position), &self.analysis);
        let declared = definitions.iter().map(|each| (each.name_span, each.name_span));
        let mut names = references.iter().map(|each| (each.span, each.target)).chain(declared);
        let (span, target) = names.find(|(span, _)| (span.start..=span.end).contains(&offset))?;
        Some((span, definitions.iter().find(|each| each.name_span == target)?))
    }

    /// `None` if it has a syntax error.
    pub fn formatted(&self) -> Option<Vec<TextEdit>> {
        let formatted = proof_manifest_dsl::format(&self.source).ok()?;
        let whole = self.range(Span { start: 0, end: self.source.len() });
        Some(Vec::from_iter((formatted != self.source).then(|| TextEdit::new(whole, formatted))))
    }
}
