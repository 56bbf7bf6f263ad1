//! The one way into the frozen crate that verifies manifests of format 1.

use std::collections::BTreeSet;
use std::sync::Arc;

use proof_manifest_dsl as dsl;
use proof_manifest_dsl::moment::Moment;
use proof_manifest_format1 as frozen;
pub use proof_manifest_format1::MODEL_VERSION;
use proof_manifest_kernel::Certificate;
use proof_manifest_seal::document::{Lineage, SealedOptions};
use proof_manifest_seal::finding::Start;

use crate::contract::Contract;
use crate::error::{ErrorKind, Result};
use crate::export::{Named, Proof};
use crate::manifest::{Contents, Manifest};
use crate::opening::{LogRecord, Opening};
use crate::report::Grounds;
use crate::{DateOrder, DecimalMark, LogFormat};

pub fn verify(text: &str, budget: u64) -> Result<Contents> {
    let frozen::Verified {
        contract,
        opening,
        options,
        allowed,
        sequence,
        previous,
        accepted,
        findings,
        proofs,
        ..
    } = frozen::verify(text, budget)?;
    let (budget, frozen::SealedOptions { depth, list_cap, strict, least, .. }) = (options.budget(), options);
    if contract.opening_step.is_some() {
        return Err(
            ErrorKind::Unverified.because("its source has an `opening`, which format 1 does not know")
        );
    }
    Ok(Contents {
        opening: opening.map(|opening| in_todays_form(&contract, opening)),
        contract,
        options: SealedOptions { depth, budget, list_cap, strict, least },
        allowed,
        lineage: Lineage { sequence, previous, accepted },
        findings,
        grounds: Grounds::Format1(Arc::new(Proofs(proofs))),
        exposed: None,
    })
}

/// What the release of format 1 called the regressions between two of its manifests.
pub fn regressions(old: &Manifest, new: &Manifest) -> BTreeSet<String> {
    let [old, new] = [old, new].map(|manifest| frozen::Version {
        contract: manifest.contract().checked(),
        findings: &manifest.findings,
        allowed: manifest.allowed().collect(),
    });
    frozen::regressions(&old, &new)
}

/// The opening that the release of format 1 computed from a log.
pub fn opening_after(old: &Contract, new: &Contract, log: &[u8], format: &LogFormat) -> Result<Opening> {
    let format = frozen::LogFormat {
        encoding: format.encoding.clone(),
        decimal: format.decimal.map(|mark| {
            if mark == DecimalMark::Comma { frozen::DecimalMark::Comma } else { frozen::DecimalMark::Point }
        }),
        dates: format.dates.and_then(|order| match order {
            DateOrder::DayMonthYear => Some(frozen::DateOrder::DayMonthYear),
            DateOrder::MonthDayYear => Some(frozen::DateOrder::MonthDayYear),
            DateOrder::YearMonthDay => Some(frozen::DateOrder::YearMonthDay),
            _ => None,
        }),
        ignored_columns: format.ignored_columns.clone(),
    };
    Ok(in_todays_form(
        new.checked(),
        frozen::Opening::after(old.checked(), old.start(), new.checked(), log, &format)?,
    ))
}

fn in_todays_form(
    contract: &dsl::contract::Contract,
    frozen::Opening { state, log_sha256, is_dated }: frozen::Opening,
) -> Opening {
    Opening {
        log: LogRecord { sha256: log_sha256, refused_lines: 0 },
        ..Opening::at(contract, Moment { state, is_dated })
    }
}

/// A manifest's certificates, with the models of their day.
#[derive(Debug)]
pub struct Proofs(Vec<frozen::Proof>);

impl Proofs {
    pub fn certificate(&self, from: Start) -> Option<&Certificate> {
        self.0.iter().find(|proof| proof.from == from).map(|proof| &proof.certificate)
    }

    pub fn for_export(&self, contract: &Contract) -> Vec<Proof<'_>> {
        let proofs = self.0.iter().map(|proof| {
            let frozen::Names { state, rules, lemmas } = proof.names(contract.checked());
            let named = Named { model: proof.model().clone(), state, rules };
            Proof {
                from: proof.from,
                named,
                certificate: &proof.certificate,
                lemmas,
                targets: proof.ids.clone(),
            }
        });
        proofs.collect()
    }
}
