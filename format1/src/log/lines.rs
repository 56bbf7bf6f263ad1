//! A log as numbered lines of text.

use std::io::{self, BufRead, Read};

use proof_manifest_dsl::show;
use proof_manifest_seal::limits::LOG_LINE_BYTES;

use crate::error::{Error, ErrorKind, Result};

pub(super) fn malformed(line: u64, cause: impl std::fmt::Display) -> Error {
    ErrorKind::Malformed.because(format!("line {line}: {cause}"))
}

pub(super) const NOT_UTF8: &str = "it is not UTF-8 text";

pub(super) fn unreadable(line: u64, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::InvalidData => malformed(line, NOT_UTF8),
        io::ErrorKind::FileTooLarge => ErrorKind::Limit
            .because(format!("line {line} is past the limit of {} bytes", show::count(LOG_LINE_BYTES))),
        _ => malformed(line, error),
    }
}

pub(super) struct Lines<R> {
    pub(super) input: R,
    pub(super) text: String,
    pub(super) number: u64,
}

impl<R: BufRead> Lines<R> {
    /// Moves to the next line that is not blank, if there is one.
    pub(super) fn advance(&mut self) -> Result<bool> {
        loop {
            self.text.clear();
            self.number += 1;
            match self.input.read_line(&mut self.text) {
                Ok(0) => return Ok(false),
                Ok(_) if self.text.trim_start().is_empty() => {}
                Ok(_) => return Ok(true),
                Err(error) => return Err(unreadable(self.number, &error)),
            }
        }
    }
}

/// Turns CRLF and CR into LF, and fails in a line that is too long.
pub(super) struct PlainLineEnds<R> {
    pub(super) inner: R,
    pub(super) after_return: bool,
    pub(super) line_length: usize,
}

impl<R: Read> Read for PlainLineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.inner.read(buffer)?;
            let mut kept = read;
            if self.after_return || buffer[..read].contains(&b'\r') {
                kept = 0;
                for position in 0..read {
                    let byte = buffer[position];
                    if !(self.after_return && byte == b'\n') {
                        buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                        kept += 1;
                    }
                    self.after_return = byte == b'\r';
                }
            }
            let mut lines = buffer[..kept].split(|byte| *byte == b'\n');
            self.line_length += lines.next().map_or(0, <[u8]>::len);
            if self.line_length > LOG_LINE_BYTES {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            self.line_length = lines.next_back().map_or(self.line_length, <[u8]>::len);
            if kept > 0 || read == 0 {
                return Ok(kept);
            }
        }
    }
}
