//! A contract and its proofs, for other people's checkers, solvers and tools.

use proof_manifest_export::{self as export, Knowledge, Proof};
use proof_manifest_model::MODEL_VERSION;
use proof_manifest_seal::finding::Start;
use serde_json::Value;

use crate::contract::Contract;
use crate::error::Result;
use crate::format1;
use crate::report::{Grounds, Report};

/// The model behind each of the report's certificates, in the very text that its `model-sha256` is the hash of.
pub fn models(report: &Report) -> String {
    promises(report).iter().map(|proof| proof.named.model.to_string()).collect()
}

/// The same for the certificate of its exposure, if it has one.
pub fn exposure_model(report: &Report) -> String {
    bounds(report).map(|proof| proof.named.model.to_string()).unwrap_or_default()
}

/// Each step of its proofs, as an SMT-LIB query that must be `unsat`.
pub fn proof_steps(report: &Report) -> Result<String> {
    let proofs = promises(report).into_iter().chain(bounds(report)).collect();
    Ok(export::proof_steps(report.contract.checked(), proofs, &report.findings)?)
}

/// The model as Horn clauses, which are `sat` if no run breaks a promise, or hits an obligation under `only`.
pub fn horn_clauses(contract: &Contract, only: Option<&str>) -> Result<String> {
    Ok(export::horn_clauses(contract.checked(), &contract.start(), only)?)
}

/// What each step does to each pool and account.
pub fn matrix(contract: &Contract) -> Value {
    export::matrix(contract.checked())
}

/// A graph of declarations, obligations, results and evidence.
pub fn facts(report: &Report) -> Value {
    let starts = [Start::Opening, Start::First];
    let (certificates, model_version) = match &report.grounds {
        Grounds::Unchecked | Grounds::NotKept => ([None; 2], MODEL_VERSION),
        Grounds::Judged(judged) => {
            let certificate = judged.rulings().certified().map(|(_, certificate)| certificate);
            (starts.map(|from| certificate.filter(|_| from == start_of(report))), MODEL_VERSION)
        }
        Grounds::Format1(proofs) => (starts.map(|from| proofs.certificate(from)), format1::MODEL_VERSION),
    };
    let (contract, opening) = (report.contract.checked(), report.contract.opening());
    export::facts(&Knowledge { contract, opening, findings: &report.findings, certificates, model_version })
}

fn start_of(report: &Report) -> Start {
    Start::of(report.contract.has_opening())
}

fn promises(report: &Report) -> Vec<Proof<'_>> {
    match &report.grounds {
        Grounds::Unchecked | Grounds::NotKept => Vec::new(),
        Grounds::Judged(judged) => {
            Vec::from_iter(Proof::of_promises(report.contract.checked(), start_of(report), judged))
        }
        Grounds::Format1(proofs) => proofs.for_export(&report.contract),
    }
}

fn bounds(report: &Report) -> Option<Proof<'_>> {
    Proof::of_bounds(report.contract.checked(), start_of(report), report.exposed.as_ref()?)
}
