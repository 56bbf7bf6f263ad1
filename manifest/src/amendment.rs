//! The next version of a contract, and chains of versions.

use std::collections::BTreeSet;
use std::sync::Arc;

use proof_manifest_dsl::contract::Domain;
use proof_manifest_dsl::interpret::State;
use proof_manifest_seal::document::Lineage;

use crate::LogFormat;
use crate::contract::Contract;
use crate::diff::{Diff, compare, diff, ids_left_to_a_search};
use crate::error::{ErrorKind, Result};
use crate::format1;
use crate::manifest::Manifest;
use crate::opening::{Opening, SealedOpening};
use crate::replay::final_state;
use crate::report::Report;
use crate::text::{listed, sha256};

/// The SHA-256 that an opening records of its log. A BOM and CRLF line ends do not change it.
pub fn log_sha256(log: &[u8]) -> String {
    let log = log.strip_prefix("\u{feff}".as_bytes()).unwrap_or(log);
    let kept = (0..log.len()).filter(|position| !log[*position..].starts_with(b"\r\n"));
    sha256(kept.map(|position| log[position]).collect::<Vec<u8>>())
}

impl Contract {
    /// This contract, but running from the state in which `log` leaves the previous version.
    ///
    /// Names carry over, and new ones start as declared.
    pub fn opened_after(&self, previous: &Manifest, log: &[u8], format: &LogFormat) -> Result<Self> {
        Ok(Self { opening: Some(Arc::new(self.opening_after(previous, log, format)?)), ..self.clone() })
    }

    /// This contract as it stands where the `next` version starts, or why that cannot be said.
    pub(crate) fn at_the_start_of(&self, next: &Self) -> Result<Self, String> {
        let Some(opening) = &next.opening else { return Ok(Self { opening: None, ..self.clone() }) };
        let (old, new) = (self.checked(), next.checked());
        let mut sealed = opening.sealed(new);
        let declared = SealedOpening::of(old, &State::first(old), String::new());
        let by_id = old.places.iter().filter(|place| matches!(place.key, Some(Domain::Id(_))));
        let by_id = BTreeSet::from_iter(by_id.map(|place| &place.heading.name));
        let names = |opening: &SealedOpening| -> BTreeSet<_> {
            let entries =
                opening.entries.iter().map(|entry| ("entry", entry.name.clone(), entry.key.clone()));
            let registers = opening.registers.iter().map(|set| ("register", set.name.clone(), None));
            entries
                .chain(registers)
                .chain(opening.joins.iter().map(|set| ("join", set.name.clone(), None)))
                .collect()
        };
        let (wanted, given) = (names(&declared), names(&sealed));
        let dropped =
            by_id.iter().copied().filter(|name| new.places.iter().all(|place| place.heading.name != **name));
        if let Some(name) = wanted.difference(&given).map(|(_, name, _)| name).chain(dropped).next() {
            return Err(format!("the opening does not say what the old version's `{name}` holds"));
        }
        if old.term.is_some() && sealed.date.is_none() {
            return Err("the opening does not say on which day the old version stands".into());
        }
        sealed.entries.retain(|entry| {
            by_id.contains(&entry.name) || wanted.contains(&("entry", entry.name.clone(), entry.key.clone()))
        });
        let opening = Opening::read(old, &sealed.carried_over(new, old)?)?;
        Ok(Self { opening: Some(Arc::new(opening)), ..self.clone() })
    }

    fn opening_after(&self, previous: &Manifest, log: &[u8], format: &LogFormat) -> Result<Opening> {
        let (old, new) = (previous.contract().checked(), self.checked());
        let state = SealedOpening::of(old, &final_state(previous.contract(), log, format)?, log_sha256(log));
        let opening = state.carried_over(old, new).and_then(|sealed| Opening::read(new, &sealed));
        opening.map_err(|cause| ErrorKind::Amendment.because(format!("the state cannot carry over: {cause}")))
    }
}

impl Manifest {
    /// Seals the version after this one. The report's options must accept each regression that [`compare`] finds.
    pub fn amend(&self, report: Report) -> Result<Self> {
        #[cfg(feature = "prove")]
        let report =
            if report.blockers(&report.options).next().is_none() { report.with_exposure()? } else { report };
        let changes = compare(self.report(), &report, &report.options)?;
        self.amend_as_compared(report, &changes)
    }

    /// For a caller who has shown `changes`, which must be those of this report. No part of the stable interface.
    #[doc(hidden)]
    pub fn amend_as_compared(&self, report: Report, changes: &Diff) -> Result<Self> {
        let accepted = regressions(changes);
        let unaccepted: Vec<&String> = accepted.difference(&report.options.accept).collect();
        if !unaccepted.is_empty() {
            let flags: Vec<String> = unaccepted.iter().map(|id| format!("--accept {id}")).collect();
            let cause = format!("it has regressions; if the parties mean them, pass {}", flags.join(" "));
            return Err(ErrorKind::Amendment.because(cause));
        }
        let sequence =
            self.sequence().checked_add(1).ok_or(ErrorKind::Limit.because("the chain can get no longer"))?;
        Self::seal_as(report, Lineage { sequence, previous: Some(self.sha256().into()), accepted })
    }

    /// Checks that this is the version after `previous`, and that it records as accepted each regression that
    /// [`diff`] finds. An amendment of format 1 answers to the rules of its own release.
    pub fn follows(&self, previous: &Self) -> Result<Diff> {
        self.follows_accepting(previous, &BTreeSet::new())
    }

    /// Like [`Manifest::follows`], where the drafter's release and this one may differ on what a regression is.
    /// The reader answers for the ids in `accept`, whether the manifest records them or not.
    pub fn follows_accepting(&self, previous: &Self, accept: &BTreeSet<String>) -> Result<Diff> {
        let (own, other) = (self.sequence(), previous.sequence());
        let refuse = |cause: String| Err(ErrorKind::Unverified.because(cause));
        if own == other {
            return refuse(format!("the chain forks: two manifests have sequence {own}"));
        }
        if other.checked_add(1) != Some(own) {
            return refuse(format!("the chain has a gap: sequence {own} does not follow sequence {other}"));
        }
        if self.previous() != Some(previous.sha256()) {
            return refuse(format!(
                "the chain has a foreign link: sequence {own} amends another manifest than this sequence {other}"
            ));
        }
        if self.format() < previous.format() {
            return refuse(format!("the chain goes back to format {} at sequence {own}", self.format()));
        }
        let changes = diff(previous.report(), self.report());
        let found =
            if self.format() == 1 { format1::regressions(previous, self) } else { regressions(&changes) };
        let accepted = &self.lineage.accepted;
        let unrecorded = listed(found.difference(accepted).filter(|id| !accept.contains(*id)));
        if !unrecorded.is_empty() {
            return refuse(format!(
                "sequence {own} has a regression that it does not record as accepted: {unrecorded}"
            ));
        }
        // In format 1, what counts as a regression is a part of the format. Later, any change may be accepted.
        let mut acceptable = found;
        if self.format() > 1 {
            acceptable.extend(changes.changes().iter().map(|change| change.id.clone()));
            acceptable.extend(ids_left_to_a_search(previous.report(), self.report()));
        }
        let baseless = listed(accepted.difference(&acceptable).filter(|id| !accept.contains(*id)));
        if !baseless.is_empty() {
            return refuse(format!("sequence {own} accepts what is no regression: {baseless}"));
        }
        Ok(changes)
    }

    /// The SHA-256 of the log that its opening was computed from.
    pub fn opening_log_sha256(&self) -> Option<&str> {
        self.contract().opening.as_ref().map(|opening| opening.log_sha256.as_str())
    }

    /// Computes the opening again from the log of the previous version, and checks that log's SHA-256.
    pub fn opens_from(&self, previous: &Self, log: &[u8], format: &LogFormat) -> Result<()> {
        self.opens_as_after(previous, log, format)?;
        if self.opening_log_sha256() == Some(&log_sha256(log)) {
            return Ok(());
        }
        Err(ErrorKind::Unverified.because(format!(
            "sequence {}: the log gives the same state, but it is not the file whose SHA-256 the opening states; \
             if it is your own copy, pass --balances-only",
            self.sequence()
        )))
    }

    /// Like [`Manifest::opens_from`], but any log will do that ends in the opening's state.
    pub fn opens_as_after(&self, previous: &Self, log: &[u8], format: &LogFormat) -> Result<()> {
        let refuse = |cause: String| {
            Err(ErrorKind::Unverified.because(format!("sequence {}: {cause}", self.sequence())))
        };
        let contract = self.contract();
        let computed = match self.format() {
            1 => format1::opening_after(previous.contract(), contract, log, format)?,
            _ => contract.opening_after(previous, log, format)?,
        };
        let Some(stated) = &contract.opening else {
            return refuse(
                "a log was given, but it has no opening: it is proven from the declared first state only"
                    .into(),
            );
        };
        let (stated_facts, computed_facts) =
            (facts(&stated.sealed(contract.checked())), facts(&computed.sealed(contract.checked())));
        if stated_facts != computed_facts {
            let position =
                stated_facts.iter().zip(&computed_facts).take_while(|(one, other)| one == other).count();
            let [stated, computed] = [&stated_facts, &computed_facts]
                .map(|facts| facts.get(position).map_or("nothing more", |fact| fact));
            return refuse(format!("its opening has {stated}, but the log gives {computed}"));
        }
        Ok(())
    }
}

/// Sorts manifests into chains, and returns the positions of each chain's members by sequence.
///
/// Unless each contract among them has a genesis of its own, they are taken as one chain, so that
/// [`Manifest::follows`] names what is wrong with it.
pub fn chains(manifests: &[&Manifest]) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..manifests.len()).collect();
    order.sort_by_key(|position| manifests[*position].sequence());
    let mut seen = BTreeSet::new();
    order.retain(|position| seen.insert(manifests[*position].sha256()));
    let (mut chains, mut names) = (Vec::<Vec<usize>>::new(), BTreeSet::new());
    for &position in &order {
        let manifest = manifests[position];
        let ends_in_previous = |chain: &&mut Vec<usize>| {
            chain.last().map(|last| manifests[*last].sha256()) == manifest.previous()
        };
        match chains.iter_mut().find(ends_in_previous) {
            Some(chain) => chain.push(position),
            None if manifest.sequence() == 0 && names.insert(manifest.contract().name()) => {
                chains.push(vec![position])
            }
            None => return vec![order],
        }
    }
    chains
}

fn regressions(changes: &Diff) -> BTreeSet<String> {
    changes.regressions().map(|change| change.id.clone()).collect()
}

/// Everything that an opening says of the state, one sentence a fact.
fn facts(opening: &SealedOpening) -> Vec<String> {
    let entries = opening.entries.iter().flat_map(|entry| {
        let name = entry.key.as_ref().map_or(entry.name.clone(), |key| format!("{}[{key}]", entry.name));
        let totals = [("inflow", &entry.inflow), ("outflow", &entry.outflow)];
        let totals = totals.map(|(total, value)| Some(format!("{total}({name}) = {}", value.as_ref()?)));
        [format!("{name} = {}", entry.value)].into_iter().chain(totals.into_iter().flatten())
    });
    let sets = opening.registers.iter().chain(&opening.joins);
    let members = sets.flat_map(|set| set.members.iter().map(|member| format!("{member} in {}", set.name)));
    opening.date.iter().map(|date| format!("the date {date}")).chain(entries).chain(members).collect()
}
