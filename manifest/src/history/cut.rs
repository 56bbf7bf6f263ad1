//! Where, in a log that goes on, an amendment came into force: after the lines that give its opening.
//!
//! An opening states the SHA-256 of those lines. Where the log is another party's copy, the state alone has to tell.

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::rows::Ids;
use proof_manifest_ledger::closing::Closer;
use proof_manifest_ledger::succession::Successor;
use proof_manifest_readers::{ReadLine, Reader};
use proof_manifest_seal::hash::{hexadecimal, lines_with_sha256};
use proof_manifest_seal::line::write_line;
use sha2::{Digest, Sha256};

use crate::contract::Contract;
use crate::error::{Error, FalseHistory, Result};

/// The whole states that are compared with the opening, so that a long log takes no time in the square of its length.
const MOST_COMPARISONS: usize = 200;

pub struct Cut {
    /// How many lines run under the earlier version.
    pub lines: u64,
    pub date: Option<Day>,
    /// Those behind the opening's rows.
    pub ids: Ids,
    pub is_same_log: bool,
}

/// A place at which the state is that of the opening.
struct Candidate {
    cut: Cut,
    after_line: u64,
    events: u64,
    refusals: usize,
}

/// `reader` stands at the first line of `old`. `text` is the whole file, if there is one and `old` runs from its top.
pub fn find(reader: &mut Reader, [old, new]: [&Contract; 2], text: Option<&[u8]>) -> Result<Cut> {
    let Some(opening) = new.opening() else {
        return Ok(Cut { lines: 0, date: None, ids: Ids::default(), is_same_log: true });
    };
    let (outset, successor) = (old.outset(), Successor::new(old.checked(), new.checked(), &opening.carried));
    let (mut closer, mut spelled, date) = (Closer::new(&outset), Sha256::new(), successor.date());
    let hashed_lines = text.and_then(|text| lines_with_sha256(text, &opening.log.sha256));
    let (mut candidates, mut lines, mut events, mut after_line) = (Vec::<Candidate>::new(), 0, 0, 0);
    let (mut comparisons, mut has_changed) = (0, true);
    loop {
        let next = next_under(reader, old);
        let line = next.as_ref().ok().and_then(Option::as_ref);
        let is_same_log = hexadecimal(spelled.clone()) == opening.log.sha256
            || hashed_lines
                .is_some_and(|last| after_line <= last && line.is_none_or(|line| last < line.entry.number));
        let next_day = line.and_then(|line| line.entry.line.date);
        let is_last = line.is_none() || date.zip(next_day).is_some_and(|(date, next)| date < next);
        let may_be_here = date.zip(next_day).is_none_or(|(date, next)| date <= next)
            && successor.may_be_reached_by(&closer);
        let reached = match candidates.last() {
            Some(last)
                if !has_changed && last.cut.lines + 1 == lines && candidates.len() < MOST_COMPARISONS =>
            {
                Some(Ok(last.cut.ids.clone()))
            }
            _ if is_same_log || is_last || (may_be_here && comparisons < MOST_COMPARISONS) => {
                comparisons += 1;
                Some(successor.reached_by(&closer).and_then(|ids| as_known(ids, new)))
            }
            _ => None,
        };
        match reached {
            Some(Ok(ids)) if is_same_log => return Ok(Cut { lines, date, ids, is_same_log }),
            Some(Ok(ids)) => candidates.push(Candidate {
                cut: Cut { lines, date, ids, is_same_log },
                after_line,
                events,
                refusals: closer.refusals(),
            }),
            Some(Err([stated, computed])) if is_last && candidates.is_empty() => {
                next?;
                return Err(FalseHistory::NoOpening {
                    sequence: new.sequence().unwrap_or(0),
                    stated,
                    computed,
                }
                .into());
            }
            _ => {}
        }
        let Some(line) = next.ok().flatten().filter(|_| !is_last) else { break };
        // Such a line says itself that the earlier version was still in force.
        if line.stamp.is_some() {
            candidates.clear();
        }
        let before = closer.refusals();
        (lines, events, after_line) =
            (lines + 1, events + u64::from(line.entry.line.call.is_some()), line.entry.number);
        spelled.update(write_line(old.checked(), &closer.take(line.entry)?) + "\n");
        has_changed = closer.refusals() == before || date.is_some();
    }
    only(candidates, opening.log.refused_lines, new.sequence().unwrap_or(0))
}

/// An opening has only rows, which other ids could fill as well.
fn as_known(ids: Ids, new: &Contract) -> Result<Ids, [String; 2]> {
    if new.ids.as_ref().is_some_and(|known| **known != ids) {
        return Err(["the ids of its private file".into(), "other ids".into()]);
    }
    Ok(ids)
}

/// `None` at the end, and at a line that is recorded under another version.
fn next_under(reader: &mut Reader, version: &Contract) -> Result<Option<ReadLine>> {
    let own = version.sealed.as_ref().map(|sealed| &*sealed.sha256);
    if reader.next_manifest()?.is_some_and(|(_, manifest)| Some(manifest) != own) {
        return Ok(None);
    }
    reader.next_line().map_err(Error::from)
}

/// Lines that only let time pass make no difference, and the opening says how many lines it leaves out.
fn only(mut candidates: Vec<Candidate>, refusals: usize, sequence: u64) -> Result<Cut> {
    if candidates.iter().any(|each| each.refusals == refusals) {
        candidates.retain(|each| each.refusals == refusals);
    }
    let lines = [candidates.first(), candidates.last()].map(|each| each.map_or(0, |each| each.after_line));
    let is_one = candidates.windows(2).all(|pair| pair[0].events == pair[1].events);
    candidates
        .pop()
        .filter(|_| is_one)
        .map(|last| last.cut)
        .ok_or_else(|| FalseHistory::TwoCuts { sequence, lines }.into())
}
