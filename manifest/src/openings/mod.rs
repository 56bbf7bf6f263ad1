//! An amendment's opening: computed from a log by the drafter, and again by each reader.

mod closing;
mod facts;
mod private_ids;

use std::collections::BTreeSet;
use std::sync::Arc;

use proof_manifest_dsl::contract::KindId;
use proof_manifest_dsl::moment::Moment;
use proof_manifest_dsl::rows::{self, Ids};
use proof_manifest_dsl::show;
use proof_manifest_ledger::handover::{self, Carried};
use proof_manifest_ledger::unchanged;
use proof_manifest_readers::LogFormat;
use proof_manifest_seal::opening::{LogRecord, Opening};

use crate::contract::Contract;
use crate::error::{Error, ErrorKind, Result};
use crate::format1;
use crate::manifest::Manifest;
use crate::report::Report;
use crate::text::listed;
use crate::verdict::Verdict;
use closing::Closing;
pub use closing::log_sha256;
pub use facts::OpeningFact;

/// No message names more objections or lines than this.
const MOST_NAMED: usize = 20;

/// Where the version before ended, with all that does not carry over.
#[derive(Debug)]
pub struct PreviousEnd {
    pub manifest_sha256: String,
    source: String,
    moment: Moment,
}

/// What a log shows of an amendment's opening, which it gives in full.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckedOpening {
    /// The amendment, which now knows the id behind each row if the log and the previous version do.
    pub manifest: Manifest,
    /// Whether the log has the SHA-256 that the opening states.
    pub is_same_log: bool,
    /// The log's lines that took no effect.
    pub refused_lines: Vec<u64>,
    /// What the opening step's `drop` lines give up.
    pub given_up: Vec<String>,
    /// For format 1, what today's rules would not take of the log, each with its line.
    pub doubts: Vec<String>,
    /// The amendment's contract, opened by today's rules. It is absent where those of format 1 were applied.
    pub(crate) opened: Option<Contract>,
}

impl CheckedOpening {
    /// Fails unless the log is the one that the drafter used.
    pub fn of_same_log(self) -> Result<Self> {
        if self.is_same_log {
            return Ok(self);
        }
        Err(self.manifest.refusal(
            "the log gives the same state, but it is not the one whose SHA-256 the opening states; \
             if it is your own copy, pass --balances-only",
        ))
    }
}

impl Contract {
    /// This contract, but running from the state in which `log` leaves the previous version.
    ///
    /// An empty log says that nothing has happened under that version. The log or the format must name each line
    /// that is refused, and the source's `opening` each loss of state and each changed first value.
    pub fn opened_after(&self, previous: &Manifest, log: &[u8], format: &LogFormat) -> Result<Self> {
        let closing = Closing::of(previous.contract(), log, format)?;
        closing.require_named_refusals(format)?;
        let (opened, _) = self.take_over(previous, &closing)?;
        if opened.has_rows() && opened.ids.is_none() {
            return Err(ErrorKind::Malformed
                .because(format!("to go on from the previous version {}", private_ids::NEEDED)));
        }
        Ok(opened)
    }

    /// Also returns what is given up.
    fn take_over(&self, previous: &Manifest, closing: &Closing) -> Result<(Self, Vec<String>)> {
        let (old, new) = (previous.contract().checked(), self.checked());
        let refuse =
            |cause: String| ErrorKind::Amendment.because(format!("the state cannot carry over: {cause}"));
        let sequence = previous.sequence().saturating_add(1);
        if let Some(step) = new.opening_step.as_ref().filter(|step| step.sequence != sequence) {
            return Err(ErrorKind::Amendment.because(format!(
                "this is amendment {sequence}, but its source has `opening {}`; an opening runs once, so delete or renumber it",
                step.sequence
            )));
        }
        let Carried { moment, given_up } = if new.opening_step.is_none() && closing.is_first_state {
            Carried { moment: Moment::first(new), given_up: Vec::new() }
        } else {
            handover::carry_over(old, &closing.moment, new).map_err(|objections| {
                let causes = Vec::from_iter(objections.iter().take(MOST_NAMED).map(ToString::to_string));
                refuse(format!(
                    "{}. What an amendment does at its opening stands in `opening {sequence} {{ … }}`",
                    causes.join("; and ")
                ))
            })?
        };
        let (state, ids) = rows::anonymise(new, &moment.state);
        let log = LogRecord { sha256: closing.sha256().into(), refused_lines: closing.refused.len() };
        // What is sealed is what a reader will read back.
        let opening = Opening::new(new, Moment { state, ..moment }, log).map_err(refuse)?;
        let mut opening = Opening::read(new, &opening.sealed(new)).map_err(refuse)?;
        opening.may_lapse = previous.report().may_lapse_in(self);

        let is_named = |ids: &Ids| ids.0.iter().flatten().all(|id| id.as_row().is_none());
        let closing = Moment { state: rows::anonymise(old, &closing.moment.state).0, ..closing.moment };
        let opened = Self {
            opening: Some(Arc::new(opening)),
            ids: Some(ids).filter(is_named).map(Arc::new),
            closing: Some(Arc::new(PreviousEnd {
                manifest_sha256: previous.sha256().into(),
                source: old.source.clone(),
                moment: closing,
            })),
            ..self.clone()
        };
        Ok((opened, given_up.into_iter().map(|loss| loss.fact).collect()))
    }
}

impl Report {
    /// Its contract as it stands where the `next` version starts, or why that cannot be said.
    pub(crate) fn at_the_start_of(&self, next: &Contract) -> Result<Contract, String> {
        let (own, old) = (
            Contract { ids: None, closing: None, opening: None, ..self.contract.clone() },
            self.contract.checked(),
        );
        let Some(carried) = next.opening.as_ref().map(|opening| &opening.carried) else { return Ok(own) };
        let moment = match next.closing.as_ref().filter(|closing| closing.source == old.source) {
            Some(closing) => closing.moment.clone(),
            None if next.checked().opening_step.is_none() && *carried == Moment::first(next.checked()) => {
                return Ok(own);
            }
            None => handover::carry_back(next.checked(), carried, old)
                .ok_or("the opening does not hold all of the old version's state")?,
        };
        let opening = Opening { may_lapse: self.may_lapse_in(&own), ..Opening::at(old, moment) };
        Ok(Contract { opening: Some(Arc::new(opening)), ..own })
    }

    /// What was possible under this version, and stands unchanged in the next.
    fn may_lapse_in(&self, next: &Contract) -> BTreeSet<String> {
        let mut ids = unchanged::reachability(self.contract.checked(), next.checked());
        for never_shown in self.obligations().iter().filter(|each| each.verdict > Verdict::Declared) {
            ids.remove(&never_shown.id);
        }
        ids
    }
}

impl Manifest {
    fn refusal(&self, cause: impl std::fmt::Display) -> Error {
        ErrorKind::Unverified.because(format!("sequence {}: {cause}", self.sequence()))
    }

    /// Fails if it calls something no longer possible that is new, has changed, or never was possible.
    pub(crate) fn check_what_has_lapsed(&self, previous: &Self) -> Result<()> {
        let mut lapsed = self.report().obligations().iter().filter(|each| each.has_lapsed()).peekable();
        if lapsed.peek().is_none() {
            return Ok(());
        }
        let may_lapse = previous.report().may_lapse_in(self.contract());
        match lapsed.find(|each| !may_lapse.contains(&each.id)) {
            Some(each) => Err(self.refusal(format!(
                "it calls {} no longer possible, but that is new or changed, and can never run",
                each.id
            ))),
            None => Ok(()),
        }
    }

    /// The SHA-256 of the log that its opening was computed from. Ids count in it only as rows.
    pub fn opening_log_sha256(&self) -> Option<&str> {
        self.contract().opening.as_ref().map(|opening| opening.log.sha256.as_str())
    }

    /// Computes the opening again from the log of the previous version, and checks that log's SHA-256.
    pub fn opens_from(&self, previous: &Self, log: &[u8], format: &LogFormat) -> Result<()> {
        self.check_opening(previous, log, format)?.of_same_log().map(drop)
    }

    /// Like [`Manifest::opens_from`], but any log will do that ends in the opening's state.
    pub fn opens_as_after(&self, previous: &Self, log: &[u8], format: &LogFormat) -> Result<()> {
        self.check_opening(previous, log, format).map(drop)
    }

    /// Computes the opening again, by the rules of the format that it was sealed in.
    pub fn check_opening(&self, previous: &Self, log: &[u8], format: &LogFormat) -> Result<CheckedOpening> {
        if self.format() > 1 {
            return self.check_against(previous, &Closing::of(previous.contract(), log, format)?);
        }
        let Some(stated) = &self.contract().opening else {
            return Err(self.refusal(
                "a log was given, but it has no opening: it is proven from the declared first state only",
            ));
        };
        let computed = format1::opening_after(previous.contract(), self.contract(), log, format)?;
        self.require_same(&stated.carried, &computed.carried)?;
        let (refused_lines, doubts) = closing::by_todays_rules(previous.contract(), log, format);
        let (manifest, is_same_log) = (self.clone(), stated.log.sha256 == log_sha256(log));
        Ok(CheckedOpening {
            manifest,
            is_same_log,
            refused_lines,
            given_up: Vec::new(),
            doubts,
            opened: None,
        })
    }

    /// Like [`Manifest::check_opening`], for someone who has yet to sign: today's rules apply to every format, and
    /// the log or the format must name each line that is refused.
    pub fn check_opening_to_sign(
        &self,
        previous: &Self,
        log: &[u8],
        format: &LogFormat,
    ) -> Result<CheckedOpening> {
        let (contract, start) = (self.contract().checked(), self.contract().start());
        if (0..contract.id_kinds.len())
            .flat_map(|kind| start.touched_ids(KindId(kind)))
            .any(|id| id.as_row().is_none())
        {
            return Err(self.refusal(
                "its opening shows the ids of a log to every reader, as format 1 does; have it sealed again",
            ));
        }
        let closing = Closing::of(previous.contract(), log, format)?;
        closing.require_named_refusals(format)?;
        self.check_against(previous, &closing)
    }

    fn check_against(&self, previous: &Self, closing: &Closing) -> Result<CheckedOpening> {
        let (contract, checked) = (self.contract(), self.contract().checked());
        let (opened, given_up) = contract.take_over(previous, closing)?;
        let moment = |contract: &Contract| {
            let moment =
                contract.opening.as_ref().map_or_else(|| Moment::first(checked), |each| each.carried.clone());
            Moment { state: rows::anonymise(checked, &moment.state).0, ..moment }
        };
        let (mut stated, computed) = (moment(contract), moment(&opened));
        // Format 1 dates the opening of an empty log.
        stated.is_dated &= self.format() > 1 || computed.is_dated;
        self.require_same(&stated, &computed)?;
        let log = contract.opening.as_ref().map(|opening| &opening.log);
        let is_same_log = log.is_none_or(|log| closing.has_sha256(&log.sha256));
        if let Some(log) =
            log.filter(|log| is_same_log && self.format() > 1 && log.refused_lines != closing.refused.len())
        {
            let (stated, found) = (show::count(log.refused_lines), show::count(closing.refused.len()));
            return Err(
                self.refusal(format!("its opening counts {stated} refused lines, but the log has {found}"))
            );
        }
        let ids = opened.ids.clone().filter(|_| contract.has_rows());
        let manifest =
            self.with_contract(Contract { ids, closing: opened.closing.clone(), ..contract.clone() });
        let refused_lines = closing.refused.iter().map(|(line, _)| *line).collect();
        Ok(CheckedOpening {
            manifest,
            is_same_log,
            refused_lines,
            given_up,
            doubts: Vec::new(),
            opened: Some(opened),
        })
    }

    fn require_same(&self, stated: &Moment, computed: &Moment) -> Result<()> {
        if stated == computed {
            return Ok(());
        }
        let [stated, computed] =
            [stated, computed].map(|moment| facts::all(self.contract().checked(), moment));
        let position = stated.iter().zip(&computed).take_while(|(one, other)| one == other).count();
        let [stated, computed] =
            [&stated, &computed].map(|facts| facts.get(position).map_or("nothing more", |fact| fact));
        Err(self.refusal(format!("its opening has {stated}, but the log gives {computed}")))
    }
}

fn some_of(lines: &[u64]) -> String {
    let more = lines
        .len()
        .checked_sub(MOST_NAMED)
        .filter(|more| *more > 0)
        .map(|more| format!("{} more", show::count(more)));
    listed(lines.iter().take(MOST_NAMED).map(ToString::to_string).chain(more))
}
