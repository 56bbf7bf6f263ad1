//! The zip file around a workbook, which may unpack to far more than it shows.

use std::io::{self, Cursor, Read};

use proof_manifest_seal::limits::UNPACKED_BYTES;
use zip::ZipArchive;

use crate::error::{Excess, Unreadable};

const MOST_PARTS: usize = 10_000;

pub struct Archive<'b>(ZipArchive<Cursor<&'b [u8]>>);

impl<'b> Archive<'b> {
    /// It unpacks each part, since the sizes that a zip file states may be false.
    pub fn within_limits(bytes: &'b [u8]) -> Result<Self, Unreadable> {
        let (mut zip, mut left) =
            (ZipArchive::new(Cursor::new(bytes)).map_err(Unreadable::no_workbook)?, UNPACKED_BYTES as u64);
        if zip.len() > MOST_PARTS {
            return Err(Excess::Parts(MOST_PARTS).into());
        }
        for position in 0..zip.len() {
            let part = zip.by_index(position).map_err(Unreadable::no_workbook)?;
            let size = match part.size() {
                stated if stated > left => stated,
                _ => io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(Unreadable::no_workbook)?,
            };
            left = left.checked_sub(size).ok_or(Excess::Unpacked)?;
        }
        Ok(Self(zip))
    }

    pub fn part(&mut self, name: &str) -> Result<Option<Vec<u8>>, Unreadable> {
        self.0.index_for_name(name).map(|position| self.unpacked(position)).transpose()
    }

    /// Each part whose name ends so, in any letter case.
    pub fn parts_ending(&mut self, ending: &str) -> Result<Vec<Vec<u8>>, Unreadable> {
        let mut parts = Vec::new();
        for position in 0..self.0.len() {
            let part = self.0.by_index_raw(position).map_err(Unreadable::no_workbook)?;
            let is_wanted = part.name_raw().to_ascii_lowercase().ends_with(ending.as_bytes());
            drop(part);
            parts.extend(is_wanted.then(|| self.unpacked(position)).transpose()?);
        }
        Ok(parts)
    }

    fn unpacked(&mut self, position: usize) -> Result<Vec<u8>, Unreadable> {
        let (mut part, mut bytes) = (self.0.by_index(position).map_err(Unreadable::no_workbook)?, Vec::new());
        part.read_to_end(&mut bytes).map_err(Unreadable::no_workbook)?;
        Ok(bytes)
    }
}
