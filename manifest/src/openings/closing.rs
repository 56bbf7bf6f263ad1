//! Where a log leaves the version that it ran under.

use proof_manifest_dsl::interpret::{Machine, Outcome};
use proof_manifest_dsl::moment::Moment;
use proof_manifest_dsl::rows::{Numbering, replace_ids};
use proof_manifest_dsl::trace::Line;
use proof_manifest_readers::{self as readers, LogEntry, LogFormat};
use proof_manifest_seal::line::write_line;

use super::some_of;
use crate::contract::Contract;
use crate::error::{ErrorKind, Result};
use crate::replay::{log_faults, stop_if_halted};
use crate::text::sha256;

pub struct Closing {
    pub moment: Moment,
    /// Whether nothing has happened, under this version or an earlier one.
    pub is_first_state: bool,
    /// Each line that took no effect, and whether the log expects that.
    pub refused: Vec<(u64, bool)>,
    /// The lines that took effect, though the log expects them to be refused.
    taken_against_the_log: Vec<u64>,
    sha256_of_bytes: String,
    /// Of its lines in their one spelling, with a row for each id.
    sha256_of_lines: String,
    /// Whether a hash of its bytes would let someone test a guess at personal data.
    is_private: bool,
}

impl Closing {
    /// Every step that is due up to the log's last day has run.
    pub fn of(contract: &Contract, log: &[u8], format: &LogFormat) -> Result<Self> {
        let checked = contract.checked();
        let start = contract.start_with_ids();
        let mut machine = Machine::new(checked, start.clone());
        let (mut refused, mut taken_against_the_log) = (Vec::new(), Vec::new());
        let (mut numbering, mut spelled) = (Numbering::default(), String::new());
        let mut is_private = !format.ignored_columns.is_empty();
        readers::read(checked, &start, log, format, |LogEntry { number, mut line, expects_refusal }| {
            let (mut anonymous, mut cites_a_row) = (line.clone(), false);
            replace_ids(checked, &mut anonymous, &mut |kind, id| {
                (is_private, cites_a_row) = (true, cites_a_row || id.as_row().is_some());
                numbering.row_of(kind, id)
            });
            if cites_a_row {
                let cause = "it cites a row, and the log of an opening names each id";
                return Err(ErrorKind::Malformed.because(format!("line {number}: {cause}")));
            }
            spelled.extend([&write_line(checked, &anonymous), "\n"]);
            contract.resolve_ids(number, &mut line)?;
            let outcome = machine.run(&line, &mut ());
            match outcome {
                Outcome::Refused(_) | Outcome::Faulted => refused.push((number, expects_refusal)),
                _ => taken_against_the_log.extend(expects_refusal.then_some(number)),
            }
            stop_if_halted(number, &outcome)
        })?;
        let mut is_dated = contract.opening.as_ref().is_some_and(|opening| opening.carried.is_dated);
        if !spelled.is_empty() {
            stop_if_halted(0, &machine.run(&Line { date: machine.state().now(), call: None }, &mut ()))?;
            is_dated = checked.term.is_some();
        }
        let moment = Moment { state: machine.state().clone(), is_dated };
        Ok(Self {
            is_first_state: spelled.is_empty() && moment == Moment::first(checked),
            moment,
            refused,
            taken_against_the_log,
            sha256_of_bytes: log_sha256(log),
            sha256_of_lines: sha256(spelled),
            is_private,
        })
    }

    /// The one that an opening states.
    pub fn sha256(&self) -> &str {
        if self.is_private { &self.sha256_of_lines } else { &self.sha256_of_bytes }
    }

    pub fn has_sha256(&self, stated: &str) -> bool {
        stated == self.sha256_of_bytes || stated == self.sha256()
    }

    pub fn require_named_refusals(&self, format: &LogFormat) -> Result<()> {
        let is_refused = |line: &u64| self.refused.binary_search_by_key(line, |(line, _)| *line).is_ok();
        let unnamed = self.refused.iter().filter(|(_, is_expected)| !is_expected);
        let unnamed = Vec::from_iter(unnamed.map(|(line, _)| *line));
        let mut taken = Vec::from_iter(format.refused_lines.iter().copied().filter(|line| !is_refused(line)));
        taken.extend(self.taken_against_the_log.iter().filter(|line| !format.refused_lines.contains(line)));
        let cause = match (unnamed.first(), &taken[..]) {
            (None, []) => return Ok(()),
            (None, _) => format!("line {} should be refused, but is not", some_of(&taken)),
            (Some(first), _) => format!(
                "the previous version refuses line {}, so the opening would leave that out; `manifest replay` says why. \
                 Mend the log, or name each such line, as in --refused {first}",
                some_of(&unnamed)
            ),
        };
        Err(ErrorKind::Amendment.because(cause))
    }
}

/// For a log that the rules of format 1 have read: the lines that are refused, and what today's rules would not take.
pub fn by_todays_rules(contract: &Contract, log: &[u8], format: &LogFormat) -> (Vec<u64>, Vec<String>) {
    let closing = Closing::of(contract, log, format).into_iter();
    let faults = log_faults(contract, log, format).into_iter().map(|fault| fault.to_string());
    (closing.flat_map(|closing| closing.refused).map(|(line, _)| line).collect(), faults.collect())
}

/// The SHA-256 of a file's bytes. A BOM and CRLF line ends do not change it.
pub fn log_sha256(log: &[u8]) -> String {
    let log = log.strip_prefix("\u{feff}".as_bytes()).unwrap_or(log);
    let kept = (0..log.len()).filter(|position| !log[*position..].starts_with(b"\r\n"));
    sha256(kept.map(|position| log[position]).collect::<Vec<u8>>())
}
