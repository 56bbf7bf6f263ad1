//! One text of an open file, and the protocol's positions in it.

use std::path::PathBuf;

use gen_lsp_types::{Location, Position, Range, TextEdit, Uri, WorkspaceEdit};
use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use percent_encoding::percent_decode_str;
use proof_manifest::authoring::{self, Buffer};
use proof_manifest::{Options, Span};

use super::prover::ProverProcess;
use proof_manifest_commands::annotations::Annotations;
use proof_manifest_commands::folders::Folders;

pub struct Document {
    pub uri: Uri,
    pub path: Option<PathBuf>,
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

fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = percent_decode_str(uri.0.strip_prefix("file://")?).decode_utf8().ok()?;
    Some(if cfg!(windows) { path.trim_start_matches('/') } else { &path }.into())
}

impl Document {
    pub fn new(uri: Uri, version: i32, number: u64, text: &str, options: &Options) -> Self {
        let path = path_of(&uri);
        let buffer = authoring::buffer(text, options, Folders::of(path.as_deref()));
        let findings = Annotations::of_diagnostics(buffer.errors());
        let (lines, hidden_columns) = (LineIndex::new(&buffer.source), text.starts_with('\u{feff}').into());
        Self { uri, path, version, number, buffer, findings, prover: None, lines, hidden_columns }
    }

    fn hidden_on(&self, line: u32) -> u32 {
        if line == 0 { self.hidden_columns } else { 0 }
    }

    pub fn position(&self, offset: usize) -> Position {
        let Position { line, character } = position_in(&self.lines, offset);
        Position::new(line, character + self.hidden_on(line))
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

    /// In the other file, if the span comes from one that lies in a folder.
    pub fn origin(&self, span: Span) -> Location {
        let elsewhere = self.buffer.elsewhere(span).and_then(|(file, span)| {
            let path = Folders::of(self.path.as_deref())
                .find(&file.name, &file.name)
                .ok()
                .filter(|_| file.name.ends_with(".contract"))?;
            let lines = LineIndex::new(&file.text);
            let [start, end] = [span.start, span.end].map(|offset| position_in(&lines, offset));
            Some(Location::new(
                Uri(proof_manifest_commands::sarif::uri(&path.to_string_lossy(), cfg!(windows))),
                Range::new(start, end),
            ))
        });
        elsewhere.unwrap_or_else(|| self.location(self.buffer.home(span)))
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

fn position_in(lines: &LineIndex, offset: usize) -> Position {
    let narrow = TextSize::try_from(offset).ok().and_then(|offset| lines.try_line_col(offset));
    let wide = narrow.and_then(|narrow| lines.to_wide(WideEncoding::Utf16, narrow));
    wide.map_or_else(Position::default, |wide| Position::new(wide.line, wide.col))
}
