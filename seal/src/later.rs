//! Evidence that came after a manifest was sealed. It claims nothing and needs no signature: all of it is checked.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::Contract;
use serde::{Deserialize, Serialize};

use crate::error::{FalseClaim, Result};
use crate::evidence::Evidence;
use crate::finding::{Finding, Findings};
use crate::format::FORMAT;
use crate::judged::Judged;
use crate::opening::Opening;
use crate::verdict::{Method, Verdict};
use crate::yaml;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct EvidenceFile {
    proof_evidence: Later,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Later {
    format: u32,
    manifest_sha256: String,
    /// That of each search.
    depth: u64,
    evidence: Evidence,
}

/// Whether `later` says more of an obligation than `known` does, which is one of `sealed`.
pub fn adds_to(later: &Finding, known: &Finding, sealed: &Findings) -> bool {
    match (&later.run, &known.run) {
        _ if sealed.reaches_from_first_state && known.is_reachability() => false,
        (_, Some(_)) => false,
        // A run is a fact, whatever was claimed.
        (Some(_), None) => true,
        _ if later.method == Method::None => false,
        _ if known.method == Method::None => true,
        _ if known.verdict == Verdict::Violated || known.has_lapsed() => false,
        _ => later.verdict < known.verdict || (later.verdict == known.verdict && later.depth > known.depth),
    }
}

/// The text of a file with what `judged` adds to the sealed findings, if it adds anything.
pub fn write(
    contract: &Contract,
    opening: Option<&Opening>,
    manifest_sha256: &str,
    sealed: &Findings,
    judged: &Judged,
    depth: u64,
) -> Result<Option<String>> {
    let pairs = judged.findings().each.iter().zip(&sealed.each);
    let added: BTreeSet<&String> = pairs
        .filter(|(later, known)| adds_to(later, known, sealed))
        .map(|(later, _)| &later.owed.id)
        .collect();
    if added.is_empty() {
        return Ok(None);
    }
    let evidence = Evidence::of(contract, opening, judged, |each| added.contains(&each.owed.id))?;
    let later = Later { format: FORMAT, manifest_sha256: manifest_sha256.into(), depth, evidence };
    yaml::write(&EvidenceFile { proof_evidence: later }).map(Some)
}

/// The sealed findings, each replaced where the file's evidence says more.
pub fn verify(
    text: &str,
    manifest_sha256: &str,
    contract: &Contract,
    opening: Option<&Opening>,
    sealed: &Findings,
    budget: u64,
) -> Result<Findings> {
    if !text.starts_with("proof-evidence:") {
        return Err(FalseClaim::NoLaterEvidence.into());
    }
    let EvidenceFile { proof_evidence: later } = yaml::read(text)?;
    if later.format != FORMAT {
        return Err(FalseClaim::UnknownFormat(later.format).into());
    }
    if later.manifest_sha256 != manifest_sha256 {
        return Err(FalseClaim::OtherManifest.into());
    }
    if later.evidence.exposure.is_some() {
        return Err(FalseClaim::LaterExposure.into());
    }
    let judged = later.evidence.judge(contract, opening, later.depth, budget)?;
    let (later, mut merged) = (judged.findings(), sealed.clone());
    for (found, known) in
        later.each.iter().zip(&mut merged.each).filter(|(later, known)| adds_to(later, known, sealed))
    {
        let invariants = found.invariants.iter().map(|position| position + sealed.invariants.len());
        *known = Finding { invariants: invariants.collect(), ..found.clone() };
    }
    merged.invariants.extend_from_slice(&later.invariants);
    Ok(merged)
}
