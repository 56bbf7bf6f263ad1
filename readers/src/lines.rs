//! A log's bytes as lines of text, numbered as an editor does. A line ends in LF, CRLF or CR.

use std::io::{ErrorKind, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use proof_manifest_seal::limits::LOG_LINE_BYTES;

use crate::error::{LogFault, Unreadable};
use crate::format::LogFormat;

const CHUNK_BYTES: usize = 1 << 16;
/// Stands in the text for bytes that do not decode. No log has a use for it, and UTF-16 without a BOM is full of it.
const UNDECODED: u8 = 0;

pub struct Lines<'r> {
    /// None after its end, or a fault that nothing can be read past.
    input: Option<Box<dyn Read + 'r>>,
    decoder: Decoder,
    text: String,
    next: Position,
    /// Where [`Lines::rewind`] goes back to. The text is kept from there.
    mark: Option<Position>,
    /// Whether the last line had its end.
    was_ended: bool,
}

#[derive(Clone, Copy)]
struct Position {
    offset: usize,
    number: u64,
}

impl<'r> Lines<'r> {
    pub fn new(input: Box<dyn Read + 'r>, format: &LogFormat) -> Result<Self, LogFault> {
        let encoding = format.encoding.as_ref().map_or(Ok(UTF_8), |label| {
            Encoding::for_label_no_replacement(label.as_bytes())
                .ok_or_else(|| LogFault::at(0, Unreadable::UnknownEncoding(label.clone())))
        })?;
        let next = Position { offset: 0, number: 1 };
        Ok(Self {
            input: Some(input),
            decoder: encoding.new_decoder(),
            text: String::new(),
            next,
            mark: None,
            was_ended: true,
        })
    }

    /// The next line and its number, without its end.
    pub fn next(&mut self) -> Result<Option<(u64, &str)>, LogFault> {
        self.next_where(|_| true)
    }

    /// The next line that is not blank.
    pub fn next_filled(&mut self) -> Result<Option<(u64, &str)>, LogFault> {
        self.next_where(|line| !line.trim_start().is_empty())
    }

    /// Whether the file ends in the middle of the line that was last read.
    pub fn is_cut_short(&self) -> bool {
        !self.was_ended
    }

    pub fn is_utf_8(&self) -> bool {
        self.decoder.encoding() == UTF_8
    }

    pub fn mark(&mut self) {
        self.mark = Some(self.next);
    }

    pub fn rewind(&mut self) {
        self.next = self.mark.unwrap_or(self.next);
    }

    pub fn unmark(&mut self) {
        self.mark = None;
    }

    /// Ends the log here.
    pub fn give_up(&mut self) {
        (self.input, self.mark, self.next.offset) = (None, None, self.text.len());
    }

    fn next_where(&mut self, is_wanted: impl Fn(&str) -> bool) -> Result<Option<(u64, &str)>, LogFault> {
        loop {
            let Some(length) = self.length_of_next().inspect_err(|_| self.give_up())? else {
                return Ok(None);
            };
            let Position { offset, number } = self.next;
            let (line, rest) = self.text[offset..].split_at(length);
            let ending = if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) };
            (self.next, self.was_ended) =
                (Position { offset: offset + length + ending, number: number + 1 }, ending > 0);
            if memchr::memchr(UNDECODED, line.as_bytes()).is_some() {
                let cause = Unreadable::NotIn(self.decoder.encoding().name());
                return Err(LogFault::at(number, cause));
            }
            if is_wanted(line) {
                return Ok(Some((number, &self.text[offset..offset + length])));
            }
        }
    }

    /// Reads on until the next line is whole.
    fn length_of_next(&mut self) -> Result<Option<usize>, LogFault> {
        let mut length = 0;
        loop {
            let rest = &self.text.as_bytes()[self.next.offset..];
            length = memchr::memchr2(b'\n', b'\r', &rest[length..]).map_or(rest.len(), |end| length + end);
            if length > LOG_LINE_BYTES {
                return Err(LogFault::at(self.next.number, Unreadable::LongLine));
            }
            // A CR at the end of what is read so far may be half of a CRLF.
            if self.input.is_none() || !matches!(rest[length..], [] | [b'\r']) {
                return Ok((!rest.is_empty()).then_some(length));
            }
            self.decode_a_chunk()?;
        }
    }

    fn decode_a_chunk(&mut self) -> Result<(), LogFault> {
        let spent = self.mark.unwrap_or(self.next).offset;
        self.text.drain(..spent);
        self.mark.iter_mut().chain([&mut self.next]).for_each(|position| position.offset -= spent);

        let mut chunk = [0; CHUNK_BYTES];
        let count = match self.input.as_mut().map_or(Ok(0), |input| input.read(&mut chunk)) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            read => {
                read.map_err(|error| LogFault::at(self.next.number, Unreadable::Input(error.to_string())))?
            }
        };
        self.input.take_if(|_| count == 0);
        // The decoder touches all of a string's spare room at each call, so it gets one of its own.
        let (mut bytes, mut piece) = (&chunk[..count], String::with_capacity(1 << 12));
        loop {
            let (result, read) =
                self.decoder.decode_to_string_without_replacement(bytes, &mut piece, count == 0);
            bytes = &bytes[read..];
            self.text.push_str(&piece);
            piece.clear();
            match result {
                DecoderResult::InputEmpty => return Ok(()),
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) => self.text.push(UNDECODED.into()),
            }
        }
    }
}
