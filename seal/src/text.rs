//! Hashes, and the characters that could deceive a reader.

use std::borrow::Cow;
use std::fmt::Write;

pub use proof_manifest_dsl::syntax::lex::nfc;
use sha2::{Digest, Sha256};

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

/// A control or bidirectional character, which can make text look like other text.
pub fn is_deceptive(character: char) -> bool {
    let is_bidirectional = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || is_bidirectional
}

/// The start of a text that may be too long for a message.
pub fn excerpt(text: &str) -> Cow<'_, str> {
    text.char_indices().nth(160).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

/// Finds the line and column of an offset.
pub struct Positions<'s> {
    source: &'s str,
    line_starts: Vec<usize>,
    margin: Margin,
}

/// Where a source stands in its file. The default is a file of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Margin {
    /// The lines above it.
    pub lines: usize,
    /// The indent of each of its lines.
    pub columns: usize,
    /// Whether it is one quoted string, so that all of it is on one line.
    pub is_quoted: bool,
}

impl<'s> Positions<'s> {
    pub fn new(source: &'s str) -> Self {
        let line_starts = [0].into_iter().chain(source.match_indices('\n').map(|(end, _)| end + 1)).collect();
        Self { source, line_starts, margin: Margin::default() }
    }

    /// Counts in the file that holds the source.
    pub fn within(self, margin: Margin) -> Self {
        Self { margin, ..self }
    }

    /// Both count from 1, and the column counts characters.
    pub fn of(&self, offset: usize) -> (usize, usize) {
        let line = self.line_starts.partition_point(|start| *start <= offset);
        let before = self.source.get(self.line_starts[line - 1]..offset).unwrap_or_default();
        match self.margin {
            Margin { lines, is_quoted: true, .. } => (lines + 1, 1),
            Margin { lines, columns, .. } => (lines + line, columns + before.chars().count() + 1),
        }
    }
}
