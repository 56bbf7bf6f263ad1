//! Logs of events: JSON Lines, and CSV as spreadsheets save it.

mod format;
mod json;
mod lines;
mod sheet;
pub(crate) mod spelling;
mod typed;

use std::io::{BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::trace::Line;

use crate::error::{ErrorKind, Result};
pub use format::{DateOrder, DecimalMark, LogFormat};
pub use json::{JsonReader, write_line};
use lines::{Lines, PlainLineEnds, malformed};

/// Hands over each line as it is read, with its number as an editor shows it.
pub(crate) fn read(
    contract: &Contract,
    log: impl Read,
    format: &LogFormat,
    mut each: impl FnMut(u64, Line) -> Result<()>,
) -> Result<()> {
    let encoding = format.encoding.as_ref().map(|label| {
        let unknown = || {
            ErrorKind::Malformed.because(format!("`{label}` is no encoding; try windows-1252 or utf-16le"))
        };
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(unknown)
    });
    let decoded = DecodeReaderBytesBuilder::new()
        .encoding(encoding.transpose()?)
        .utf8_passthru(true)
        .strip_bom(true)
        .bom_override(true)
        .build(log);
    let plain = PlainLineEnds { inner: decoded, after_return: false, line_length: 0 };
    let mut lines = Lines { input: BufReader::with_capacity(1 << 16, plain), text: String::new(), number: 0 };
    if !lines.advance()? {
        return Ok(());
    }
    if !lines.text.trim_start().starts_with(['{', '[']) {
        return sheet::read(contract, lines, format, each);
    }
    let reader = JsonReader::new(contract);
    loop {
        each(lines.number, reader.line(&lines.text).map_err(|cause| malformed(lines.number, cause))?)?;
        if !lines.advance()? {
            return Ok(());
        }
    }
}
