//! Bytes to text, places in a text, and text that is safe to show.

use std::borrow::Cow;

use line_index::{LineIndex, TextSize, WideEncoding};

use crate::show::count;
pub use crate::show::counted;
pub use crate::syntax::lex::nfc;
pub use crate::syntax::normalise;

/// Why some bytes are not taken as text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undecodable {
    #[error("it is past the limit of {} bytes", count(*.limit))]
    TooLong { limit: usize },
    #[error("it is saved as UTF-16; save it as UTF-8")]
    Utf16,
    #[error("it is not UTF-8 text, or it is cut short: it ends in the middle of a character")]
    CutShort,
    #[error("line {line} is not UTF-8 text, so the file is binary or in another encoding; save it as UTF-8")]
    NotUtf8 { line: usize },
}

/// UTF-8 without a BOM and with LF line ends: what is hashed, signed and parsed.
pub fn decode(bytes: &[u8], limit: usize) -> Result<String, Undecodable> {
    if bytes.len() > limit {
        return Err(Undecodable::TooLong { limit });
    }
    str::from_utf8(bytes).map(|text| normalise(text).into()).map_err(|error| match bytes {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Undecodable::Utf16,
        _ if error.error_len().is_none() => Undecodable::CutShort,
        _ => Undecodable::NotUtf8 { line: bytes[..error.valid_up_to()].split(|byte| *byte == b'\n').count() },
    })
}

/// Finds the line and column of an offset.
pub struct Positions(LineIndex);

impl Positions {
    pub fn new(source: &str) -> Self {
        Self(LineIndex::new(source))
    }

    /// Both count from 1, and the column counts characters.
    pub fn of(&self, offset: usize) -> (usize, usize) {
        let narrow = TextSize::try_from(offset).ok().and_then(|offset| self.0.try_line_col(offset));
        let wide = narrow.and_then(|narrow| self.0.to_wide(WideEncoding::Utf32, narrow));
        wide.map_or((1, 1), |wide| (wide.line as usize + 1, wide.col as usize + 1))
    }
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

/// One line, in which each deceptive character is spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_deceptive) {
        return text.into();
    }
    let spelt = |each: char| if is_deceptive(each) { each.escape_default().to_string() } else { each.into() };
    text.chars().map(spelt).collect::<String>().into()
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}
