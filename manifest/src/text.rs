//! Bytes to text, and text that is safe to show.

use std::borrow::Cow;

use proof_manifest_dsl::show;
pub use proof_manifest_seal::text::{Margin, Positions, excerpt, is_deceptive, nfc, sha256};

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
        Err(error) if error.error_len().is_none() => Err(ErrorKind::Malformed
            .because("it is not UTF-8 text, or it is cut short: it ends in the middle of a character")),
        Err(error) => {
            let line = 1 + bytes[..error.valid_up_to()].iter().filter(|byte| **byte == b'\n').count();
            let cause = "so the file is binary or in another encoding; save it as UTF-8";
            Err(ErrorKind::Malformed.because(format!("line {line} is not UTF-8 text, {cause}")))
        }
    }
}

/// One line, in which each deceptive character is spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_deceptive) {
        return text.into();
    }
    let spelt = |each: char| if is_deceptive(each) { each.escape_default().to_string() } else { each.into() };
    text.chars().map(spelt).collect::<String>().into()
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
