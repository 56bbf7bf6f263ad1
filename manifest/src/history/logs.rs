//! The files of a log, and what their reader demands of the senders.

use std::collections::BTreeSet;
use std::io::Read;

use proof_manifest_dsl::contract::Contract;
use proof_manifest_readers::ReadLine;
use proof_manifest_seal::sign::LineSigners;

use crate::error::FalseHistory;

/// One file or several, which are merged by date. Anything that implements [`Read`] converts into it.
pub struct Logs<'r> {
    pub(super) files: Vec<Box<dyn Read + 'r>>,
    pub(crate) senders: Option<Senders>,
}

impl<'r> Logs<'r> {
    /// Lines of one day keep the order of their files, unless they state a time.
    pub fn merged(files: impl IntoIterator<Item = impl Read + 'r>) -> Self {
        Self { files: files.into_iter().map(|file| Box::new(file) as Box<dyn Read>).collect(), senders: None }
    }

    /// Excuses the unsigned lines that an amendment's opening holds, for a reader who has checked its signatures.
    #[must_use]
    pub fn trusting_openings(mut self) -> Self {
        self.senders.iter_mut().for_each(|senders| senders.trusts_openings = true);
        self
    }
}

impl<'r, R: Read + 'r> From<R> for Logs<'r> {
    fn from(file: R) -> Self {
        Self::merged([file])
    }
}

pub(crate) struct Senders {
    pub signers: LineSigners,
    /// The parties who need not sign.
    pub excused: BTreeSet<String>,
    pub trusts_openings: bool,
    /// The first line that only lets time pass, of those that no event has followed.
    pub bare_date: Option<u64>,
}

impl Senders {
    /// A date can set off a deadline, so somebody must answer for the last one.
    pub(super) fn finish(&self) -> Result<(), FalseHistory> {
        let unsigned = self.bare_date.filter(|_| self.excused.is_empty());
        unsigned.map_or(Ok(()), |line| Err(FalseHistory::UnsignedDate { line }))
    }

    pub(super) fn check(
        &mut self,
        contract: &Contract,
        read: &ReadLine,
        is_in_an_opening: bool,
    ) -> Result<(), FalseHistory> {
        let (line, Some(call)) = (read.entry.number, &read.entry.line.call) else {
            self.bare_date = self.bare_date.or(Some(read.entry.number)).filter(|_| !is_in_an_opening);
            return Ok(());
        };
        self.bare_date = None;
        let party = &contract.parties[call.sender].heading.name;
        match read.stamp.as_ref().and_then(|stamp| Some((&stamp.hash, stamp.signature.as_ref()?))) {
            Some((hash, signature)) => self
                .signers
                .check(party, hash, signature)
                .map_err(|signature| FalseHistory::Signature { line, signature }),
            None if self.excused.contains(party) || (self.trusts_openings && is_in_an_opening) => Ok(()),
            None => Err(FalseHistory::Unsigned { line, party: party.clone() }),
        }
    }
}
