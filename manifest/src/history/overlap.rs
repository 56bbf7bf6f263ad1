//! A log that began under an earlier version. Run from a later opening, its first lines would count twice.

use std::collections::BTreeSet;
use std::io::Read;

use proof_manifest_dsl::rows::{Numbering, replace_ids};
use proof_manifest_readers::{LogFormat, ReadLine, Reader, Reading};
use proof_manifest_seal::hash::{hexadecimal, lines_with_sha256};
use proof_manifest_seal::line::write_line;
use proof_manifest_seal::opening::Opening;
use sha2::{Digest, Sha256};

use super::logs::Logs;
use super::versions::{cuts, in_memory, open, readers_of};
use crate::contract::Contract;
use crate::error::{FalseHistory, Result};
use crate::manifest::Manifest;

impl Manifest {
    /// Fails if the log's first lines may be those that the opening holds, unless the format says that they are not.
    ///
    /// `open_log` is called twice at most. `earlier` gives the versions before this one, the latest first, as far as
    /// they are at hand. Without them, only the drafter's own copy of those lines is known.
    pub fn require_log_from_opening<'r>(
        &self,
        open_log: impl Fn() -> Logs<'r>,
        format: &LogFormat,
        earlier: impl IntoIterator<Item = Self>,
    ) -> Result<()> {
        let contract = self.contract();
        let Some(opening) = contract.opening_with_a_past().filter(|_| !format.from_opening) else {
            return Ok(());
        };
        // What cannot be read is told of when the log is run.
        let reading = Reading::new(contract.checked(), &[], format)?;
        let files = open_log().files.into_iter().map(|file| file as Box<dyn Read>);
        let Ok(mut reader) = open(&reading, contract, files.collect()) else { return Ok(()) };
        if !until(opening, &mut reader).any(|line| line.entry.line.call.is_some()) {
            return Ok(());
        }
        let texts = in_memory(open_log().files)?;
        let (mut chain, mut earlier) = (vec![contract.clone()], earlier.into_iter());
        let overlaps = texts.iter().any(|text| lines_with_sha256(text, &opening.log.sha256).is_some())
            || has_its_hash(contract, opening, &mut open(&reading, contract, readers_of(&texts).collect())?)
            || earlier.any(|previous| {
                chain.insert(0, previous.contract().clone());
                comes_to_the_last(&chain, &texts, format)
            });
        if overlaps { Err(FalseHistory::InTheOpening { sequence: self.sequence() }.into()) } else { Ok(()) }
    }
}

/// The first lines, as far as their dates allow them to be in the opening.
fn until(opening: &Opening, reader: &mut Reader) -> impl Iterator<Item = ReadLine> {
    let lines = std::iter::from_fn(|| reader.next_line().ok()?);
    lines.take_while(|line| {
        line.entry.line.date.zip(opening.carried.date()).is_none_or(|(own, last)| own <= last)
    })
}

/// Whether some first lines have it in their one spelling. That has rows for ids, so lines about other ids have it too.
fn has_its_hash(contract: &Contract, opening: &Opening, reader: &mut Reader) -> bool {
    let known = BTreeSet::from_iter(contract.ids.iter().flat_map(|ids| ids.0.iter().flatten()));
    let (mut numbering, mut spelled) = (Numbering::default(), Sha256::new());
    let (mut names_an_id, mut names_a_known_id) = (false, false);
    until(opening, reader).any(|ReadLine { mut entry, .. }| {
        replace_ids(contract.checked(), &mut entry.line, &mut |kind, id| {
            (names_an_id, names_a_known_id) = (true, names_a_known_id || known.contains(id));
            numbering.row_of(kind, id)
        });
        spelled.update(write_line(contract.checked(), &entry.line) + "\n");
        names_an_id == names_a_known_id && hexadecimal(spelled.clone()) == opening.log.sha256
    })
}

/// Whether some first lines, run from the first version, give the opening of the last.
fn comes_to_the_last(chain: &[Contract], texts: &[Vec<u8>], format: &LogFormat) -> bool {
    let later = Vec::from_iter(chain[1..].iter().map(Contract::checked));
    let reading = Reading::new(chain[0].checked(), &later, format);
    let found = reading.ok().and_then(|reading| cuts(&Vec::from_iter(chain), &reading, texts).ok());
    found.is_some_and(|(_, cuts)| cuts.iter().any(|cut| cut.lines > 0))
}
