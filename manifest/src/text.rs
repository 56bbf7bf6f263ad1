//! Bytes to text, and text that is safe to show.

use std::borrow::Cow;
use std::fmt::Write;

use proof_manifest_dsl::show;
pub use proof_manifest_dsl::syntax::lex::nfc;
use sha2::{Digest, Sha256};

use crate::error::{ErrorKind, Result};

/// UTF-8 without a BOM and with LF line ends: what is hashed, signed and parsed.
pub fn decode(bytes: &[u8], most_bytes: usize) -> Result<String> {
    if bytes.len() > most_bytes {
        return Err(
            ErrorKind::Limit.because(format!("it is past the limit of {} bytes", show::count(most_bytes)))
        );
    }
    match str::from_utf8(bytes) {
        Ok(text) => Ok(proof_manifest_dsl::normalise(text).into()),
        Err(_)
            if encoding_rs::Encoding::for_bom(bytes)
                .is_some_and(|(found, _)| found != encoding_rs::UTF_8) =>
        {
            Err(ErrorKind::Malformed.because("it is saved as UTF-16; save it as UTF-8"))
        }
        Err(error) => {
            let line = 1 + bytes[..error.valid_up_to()].iter().filter(|byte| **byte == b'\n').count();
            let cause = "so the file is binary or in another encoding; save it as UTF-8";
            Err(ErrorKind::Malformed.because(format!("line {line} is not UTF-8 text, {cause}")))
        }
    }
}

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

/// One line, in which each deceptive character is spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_deceptive) {
        return text.into();
    }
    let spelt = |each: char| if is_deceptive(each) { each.escape_default().to_string() } else { each.into() };
    text.chars().map(spelt).collect::<String>().into()
}

/// The start of a text that may be too long for a message.
pub fn excerpt(text: &str) -> Cow<'_, str> {
    text.char_indices().nth(160).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

/// `1 pool`, `3 pools`, `2 branches`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", show::count(count))
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Finds the line and column of an offset.
pub struct Positions<'s> {
    source: &'s str,
    line_starts: Vec<usize>,
}

impl<'s> Positions<'s> {
    pub fn new(source: &'s str) -> Self {
        let line_starts = [0].into_iter().chain(source.match_indices('\n').map(|(end, _)| end + 1)).collect();
        Self { source, line_starts }
    }

    /// Both count from 1, and the column counts characters.
    pub fn of(&self, offset: usize) -> (usize, usize) {
        let line = self.line_starts.partition_point(|start| *start <= offset);
        let before = self.source.get(self.line_starts[line - 1]..offset).unwrap_or_default();
        (line, before.chars().count() + 1)
    }
}
