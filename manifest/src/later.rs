//! Evidence about a manifest that was found after it was sealed.

use std::sync::Arc;

use proof_manifest_dsl::text::decode;
use proof_manifest_seal::later;
use proof_manifest_seal::limits::MANIFEST_BYTES;

use crate::error::{Blocked, Result};
use crate::manifest::Manifest;
use crate::options::Options;
use crate::prove::prove;
use crate::report::{Grounds, Obligation, Report};

/// Checked evidence about a manifest's source and start, such as a proof of what was sealed as BOUNDED, or a run
/// that breaks it. It needs no signature, and changes no signed byte.
#[derive(Clone, Debug)]
pub struct LaterEvidence {
    text: String,
    report: Report,
    /// The sealed obligations that it says more of, with their positions.
    outdated: Vec<(usize, Obligation)>,
}

impl LaterEvidence {
    /// Proves the manifest's contract again. `None` if that adds nothing to the sealed verdicts.
    pub fn find(manifest: &Manifest, options: &Options) -> Result<Option<Self>> {
        let (contract, sealed) = (manifest.contract(), &manifest.report().findings);
        let report = prove(contract, options)?;
        let judged = report.sealable()?;
        let text = later::write(
            contract.checked(),
            contract.opening(),
            manifest.sha256(),
            sealed,
            judged,
            options.depth,
        )?;
        text.map(|text| Self::of(text, manifest, options.effort().for_checking())).transpose()
    }

    /// Checks all of the evidence, within the caller's budget.
    pub fn verify(bytes: impl AsRef<[u8]>, manifest: &Manifest, options: &Options) -> Result<Self> {
        Self::of(decode(bytes.as_ref(), MANIFEST_BYTES)?, manifest, options.budget)
    }

    fn of(text: String, manifest: &Manifest, budget: u64) -> Result<Self> {
        let Report { contract, terms, findings: sealed, exposed, obligations, .. } = manifest.report();
        let findings =
            later::verify(&text, manifest.sha256(), contract.checked(), contract.opening(), sealed, budget)?;
        let all = obligations.iter().cloned().enumerate();
        let outdated =
            all.filter(|(at, _)| later::adds_to(&findings.each[*at], &sealed.each[*at], sealed)).collect();
        let mut report = Report::of(contract, terms.clone(), Arc::new(findings), Grounds::NotKept);
        report.exposed.clone_from(exposed);
        Ok(Self { text, report, outdated })
    }

    /// The YAML, to be kept beside the manifest.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The manifest's verdicts, each replaced where this says more.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Each obligation that this says more of: as it was sealed, and as it is known now.
    pub fn additions(&self) -> impl Iterator<Item = (&Obligation, &Obligation)> {
        self.outdated.iter().map(|(position, sealed)| (sealed, &self.report.obligations()[*position]))
    }

    /// Whether it says more of some obligation than other evidence about the same manifest does.
    pub fn adds_to(&self, other: &Self) -> bool {
        let (own, known) = (&self.report.findings, &other.report.findings);
        own.each.iter().zip(&known.each).any(|(one, other)| later::adds_to(one, other, known))
    }

    /// Like [`Manifest::meets`], with these verdicts. A run that breaks an obligation never passes.
    pub fn meets(&self, options: &Options) -> Result<()> {
        match self.additions().find(|(_, now)| now.has_counterexample()) {
            Some((sealed, _)) => {
                Err(Blocked::ByLaterEvidence { id: sealed.id.clone(), sealed: sealed.verdict }.into())
            }
            None => self.report.meets(&options.policy(), options.list_cap),
        }
    }
}
