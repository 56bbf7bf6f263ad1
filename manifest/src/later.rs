//! Evidence about a manifest that was found after it was sealed.

use proof_manifest_seal::finding::Findings;
use proof_manifest_seal::later;

use crate::error::{ErrorKind, Result};
use crate::manifest::Manifest;
use crate::options::Options;
use crate::report::{Grounds, Obligation, Report};
use crate::{limits, text};

/// Checked evidence about a manifest's source and start, such as a proof of what was sealed as BOUNDED, or a run
/// that breaks it. It needs no signature, and changes no signed byte.
#[derive(Clone, Debug)]
pub struct LaterEvidence {
    text: String,
    findings: Findings,
    report: Report,
    /// The sealed obligations that it says more of, with their positions.
    outdated: Vec<(usize, Obligation)>,
}

impl LaterEvidence {
    /// Proves the manifest's contract again. `None` if that adds nothing to the sealed verdicts.
    #[cfg(feature = "prove")]
    pub fn find(manifest: &Manifest, options: &Options) -> Result<Option<Self>> {
        let report = crate::prove(manifest.contract(), options)?;
        let (contract, judged) = (manifest.contract().checked(), report.sealable()?);
        let text = later::write(
            contract,
            manifest.contract().opening.as_deref(),
            manifest.sha256(),
            &manifest.findings,
            judged,
            options.depth,
        )?;
        let mut checking = options.clone();
        checking.budget = options.budget.max(Options::default().budget);
        text.map(|text| Self::verify(text, manifest, &checking)).transpose()
    }

    /// Checks all of the evidence, within the caller's budget.
    pub fn verify(bytes: impl AsRef<[u8]>, manifest: &Manifest, options: &Options) -> Result<Self> {
        let (text, contract) = (text::decode(bytes.as_ref(), limits::MANIFEST_BYTES)?, manifest.contract());
        if !text.starts_with("proof-evidence:") {
            return Err(
                ErrorKind::Unverified.because("it is no later evidence, which starts with `proof-evidence:`")
            );
        }
        let (sealed, opening) = (&manifest.findings, contract.opening.as_deref());
        let findings =
            later::verify(&text, manifest.sha256(), contract.checked(), opening, sealed, options.budget)?;
        let Report { options, exposed, .. } = manifest.report();
        let report =
            Report { exposed: exposed.clone(), ..Report::of(contract, options, &findings, Grounds::None) };
        let all = manifest.report().obligations().iter().cloned().enumerate();
        let outdated =
            all.filter(|(at, _)| later::adds_to(&findings.each[*at], &sealed.each[*at], sealed)).collect();
        Ok(Self { text, findings, report, outdated })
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
        self.findings
            .each
            .iter()
            .zip(&other.findings.each)
            .any(|(own, known)| later::adds_to(own, known, &other.findings))
    }

    /// Like [`Manifest::meets`], with these verdicts. A run that breaks an obligation never passes.
    pub fn meets(&self, options: &Options) -> Result<()> {
        match self.additions().find(|(_, now)| now.has_counterexample()) {
            Some((sealed, _)) => Err(ErrorKind::Blocked.because(format!(
                "{} is sealed as {}, but later evidence has a run that breaks it",
                sealed.id, sealed.verdict
            ))),
            None => self.report.meets(options),
        }
    }
}
