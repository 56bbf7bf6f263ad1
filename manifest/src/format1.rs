//! The one way into the frozen crate that verifies manifests of format 1.

use std::collections::BTreeSet;
use std::sync::Arc;

use proof_manifest_dsl as dsl;
use proof_manifest_dsl::moment::Moment;
use proof_manifest_export::{Named, Proof};
use proof_manifest_format1 as frozen;
pub use proof_manifest_format1::{MODEL_VERSION, Version, regressions};
use proof_manifest_kernel::Certificate;
use proof_manifest_readers::{DateOrder, DecimalMark, LogFormat};
use proof_manifest_seal::chain::Lineage;
use proof_manifest_seal::document::SealedOptions;
use proof_manifest_seal::finding::{Findings, Start};
use proof_manifest_seal::opening::{LogRecord, Opening};

use crate::contract::Contract;
use crate::error::Result;

/// What a verified manifest of format 1 says, in today's types.
pub struct Contents {
    pub contract: Contract,
    pub options: SealedOptions,
    pub allowed: BTreeSet<String>,
    pub lineage: Lineage,
    pub findings: Arc<Findings>,
    pub proofs: Arc<Proofs>,
}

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
    let opening = opening.map(|opening| in_todays_form(&contract, opening));
    Ok(Contents {
        contract: Contract::new(contract, list_cap, opening),
        options: SealedOptions { depth, budget, list_cap, strict, least },
        allowed,
        lineage: Lineage { sequence, previous, accepted },
        findings: Arc::new(findings),
        proofs: Arc::new(Proofs(proofs)),
    })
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
