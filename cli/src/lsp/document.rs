//! One text of an open file, and the protocol's positions in it.

use gen_lsp_types::{Location, Position, Range, TextEdit, Uri, WorkspaceEdit};
use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use proof_manifest::authoring::{self, Buffer};
use proof_manifest::{Options, Span};

use super::findings::Annotations;
use super::prover::ProverProcess;

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    /// No other text in this run of the server has it.
    pub number: u64,
    /// Its source is normalised, which changes no line or column but for a BOM's.
    pub buffer: Buffer,
    pub findings: Annotations,
    pub prover: Option<ProverProcess>,
    lines: LineIndex,
    /// The columns that a BOM takes on the editor's first line.
    hidden_columns: u32,
}

impl Document {
    pub fn new(uri: Uri, version: i32, number: u64, text: &str, options: &Options) -> Self {
        let buffer = authoring::buffer(text, options);
        let findings = Annotations::of_diagnostics(buffer.errors());
        let (lines, hidden_columns) = (LineIndex::new(&buffer.source), text.starts_with('\u{feff}').into());
        Self { uri, version, number, buffer, findings, prover: None, lines, hidden_columns }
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
        let Some(whole) = self.lines.line(line) else { return self.buffer.source.len() };
        let (start, text) = (usize::from(whole.start()), self.buffer.source[whole].trim_end_matches('\n'));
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
        Span { end: self.buffer.text(span).find('\n').map_or(span.end, |length| span.start + length), ..span }
    }

    pub fn location(&self, span: Span) -> Location {
        Location::new(self.uri.clone(), self.range(span))
    }

    pub fn edit(&self, spans: &[Span], text: &str) -> WorkspaceEdit {
        let edits = spans.iter().map(|span| TextEdit::new(self.range(*span), text.into())).collect();
        WorkspaceEdit { changes: Some([(self.uri.clone(), edits)].into()), ..WorkspaceEdit::default() }
    }

    /// `None` if it has a syntax error.
    pub fn formatted(&self) -> Option<Vec<TextEdit>> {
        let formatted = authoring::format(&self.buffer.source).ok()?;
        let whole = self.range(Span { start: 0, end: self.buffer.source.len() });
        Some(Vec::from_iter((formatted != self.buffer.source).then(|| TextEdit::new(whole, formatted))))
    }
}
