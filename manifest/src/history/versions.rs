//! Hands each version its lines.

use std::io::Read;
use std::sync::Arc;

use proof_manifest_ledger::start::Stage;
use proof_manifest_monitor::Lines;
use proof_manifest_readers::chain::LogEnd;
use proof_manifest_readers::{LogFault, LogFormat, ReadLine, Reader, Reading, Unreadable};
use proof_manifest_seal::limits::OPENING_LOG_BYTES;

use super::cut::{self, Cut};
use super::logs::Logs;
use crate::contract::Contract;
use crate::error::{Cause, Error, FalseHistory, Result};

/// What shows once a log has been read.
pub struct Ending {
    /// If it is one file of JSON Lines.
    pub end: Option<LogEnd>,
    /// Whether it is one file of text, with nothing in it but the events of one version.
    pub is_plain: bool,
    /// For each amendment, whether the lines before it are those whose SHA-256 its opening states.
    pub openings: Vec<bool>,
}

/// Calls `each` for each of the contract's versions. The log ends at a line that is recorded under the manifest `until`.
pub fn run(
    contract: &Contract,
    Logs { mut files, mut senders }: Logs,
    format: &LogFormat,
    until: Option<&str>,
    mut each: impl FnMut(&Stage, Lines<Error>) -> Result<()>,
) -> Result<Ending> {
    let given = contract.versions();
    let later = Vec::from_iter(given[1..].iter().map(|version| version.checked()));
    let reading = Reading::new(given[0].checked(), &later, format)?;
    let texts = if later.is_empty() { Vec::new() } else { in_memory(std::mem::take(&mut files))? };
    let (versions, cuts) = cuts(&given, &reading, &texts)?;

    let lacks_earlier_keys = given[0].opening_with_a_past().is_some() && !format.from_opening;
    let files = files.into_iter().map(|file| file as Box<dyn Read>).chain(readers_of(&texts));
    let mut reader = open(&reading, &versions[0], files.collect())?;
    for (position, version) in versions.iter().enumerate() {
        let (outset, cut) = (version.outset(), cuts.get(position));
        if position > 0 {
            reader
                .turn_to(given[position].checked(), &outset.state)
                .map_err(|fault| Error::from(fault).in_log(reader.file()))?;
        }
        let mut recorded_under = version.sealed.as_ref().map(|sealed| sealed.sha256.clone());
        let mut next = || -> Result<Option<ReadLine>> {
            if let Some((line, manifest)) = reader.next_manifest()? {
                if Some(manifest) == until {
                    return Ok(None);
                }
                // A draft runs a log that is recorded under any one manifest.
                if manifest != recorded_under.get_or_insert_with(|| manifest.into()) {
                    return Err(misplaced(line, manifest, &versions[..position]).into());
                }
            }
            let read = reader.next_line()?;
            // A recorded line was judged as it came.
            if let Some(ReadLine { key: Some(_), stamp: None, entry, .. }) = &read
                && lacks_earlier_keys
            {
                return Err(LogFault::at(entry.number, Unreadable::KeyAfterAnOpening).into());
            }
            if let Some((senders, read)) = senders.as_mut().zip(read.as_ref()) {
                senders.check(version.checked(), read, cut.is_some())?;
            }
            Ok(read)
        };
        let is_dated = version.opening().is_some_and(|opening| opening.carried.is_dated);
        let stage = Stage {
            position,
            outset: &outset,
            is_dated,
            ends_on: cut.and_then(|cut| cut.date),
            is_last: cut.is_none(),
        };
        let count = cut.map_or(usize::MAX, |cut| cut.lines as usize);
        let done = each(&stage, &mut std::iter::from_fn(|| next().transpose()).take(count));
        done.map_err(|error| error.in_log(reader.file()))?;
    }
    senders
        .iter()
        .try_for_each(|senders| senders.finish())
        .map_err(|error| Error::from(error).in_log(reader.file()))?;
    let end = reader.finish().map_err(|fault| Error::from(fault).in_log(reader.file()))?;
    Ok(Ending {
        end,
        is_plain: reader.is_plain() && cuts.is_empty(),
        openings: cuts.iter().map(|cut| cut.is_same_log).collect(),
    })
}

fn misplaced(line: u64, manifest: &str, earlier: &[Contract]) -> FalseHistory {
    match earlier.iter().flat_map(|version| &version.sealed).find(|sealed| sealed.sha256 == manifest) {
        Some(sealed) => FalseHistory::AfterTheOpening { line, sequence: sealed.sequence },
        None => FalseHistory::OtherManifest { line, sha256: manifest.into() },
    }
}

/// To find where each version ends takes a reading of its own.
pub(super) fn in_memory(files: Vec<Box<dyn Read + '_>>) -> Result<Vec<Vec<u8>>> {
    let (mut texts, mut left) = (Vec::new(), OPENING_LOG_BYTES);
    for (position, file) in files.into_iter().enumerate() {
        let (mut text, unread) = (Vec::new(), |error: std::io::Error| {
            Error::from(LogFault::at(0, Unreadable::Input(error.to_string())))
        });
        file.take(left as u64 + 1).read_to_end(&mut text).map_err(|error| unread(error).in_log(position))?;
        left =
            left.checked_sub(text.len()).ok_or_else(|| Error::from(Cause::LongHistory).in_log(position))?;
        texts.push(text);
    }
    Ok(texts)
}

pub(super) fn readers_of(texts: &[Vec<u8>]) -> impl Iterator<Item = Box<dyn Read + '_>> {
    texts.iter().map(|text| Box::new(&text[..]) as Box<dyn Read>)
}

pub(super) fn open<'c, 'r>(
    reading: &Reading<'c>,
    first: &Contract,
    files: Vec<Box<dyn Read + 'r>>,
) -> Result<Reader<'c, 'r>> {
    Reader::open(reading, &first.outset().state, files)
        .map_err(|(file, fault)| Error::from(fault).in_log(file))
}

/// Each version with the ids that the lines before it give, and where each but the last ends.
pub(super) fn cuts<'c>(
    given: &[&'c Contract],
    reading: &Reading<'c>,
    texts: &[Vec<u8>],
) -> Result<(Vec<Contract>, Vec<Cut>)> {
    let (mut versions, mut cuts) = (vec![given[0].clone()], Vec::<Cut>::new());
    for (position, new) in given[1..].iter().enumerate() {
        let mut reader = open(reading, given[0], readers_of(texts).collect())?;
        let mut find = || {
            for (earlier, cut) in cuts.iter().enumerate() {
                (0..cut.lines).try_for_each(|_| reader.next_line().map(drop))?;
                reader.turn_to(given[earlier + 1].checked(), &versions[earlier + 1].outset().state)?;
            }
            let text = if let ([only], 0) = (texts, position) { Some(&only[..]) } else { None };
            cut::find(&mut reader, [&versions[position], new], text)
        };
        let cut = find().map_err(|error| error.in_log(reader.file()))?;
        let is_named = cut.ids.0.iter().flatten().all(|id| id.as_row().is_none());
        versions.push(Contract {
            ids: (is_named && new.has_rows()).then(|| Arc::new(cut.ids.clone())),
            ..(*new).clone()
        });
        cuts.push(cut);
    }
    Ok((versions, cuts))
}
