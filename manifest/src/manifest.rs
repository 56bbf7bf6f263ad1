//! Sealing a report, and verifying what was sealed.

use std::collections::BTreeSet;
use std::sync::Arc;

use proof_manifest_dsl::text::decode;
use proof_manifest_seal::chain::{Lineage, Link};
use proof_manifest_seal::claims;
use proof_manifest_seal::document::{self, SealedOptions};
use proof_manifest_seal::format::{FORMAT, Margin, looks_like_a_manifest, version_of};
use proof_manifest_seal::hash::sha256;
use proof_manifest_seal::limits::MANIFEST_BYTES;
use proof_manifest_seal::policy::Policy;

use crate::contract::{Contract, SealedAs};
use crate::error::{Blocked, Cause, NoAmendment, Result, Unsealable};
use crate::format1;
use crate::options::{Effort, Options, Terms};
use crate::report::{Grounds, Report};

/// A manifest whose proofs have been checked. That says nothing of who signed it: see [`Signers`](crate::Signers).
#[derive(Clone, Debug)]
pub struct Manifest {
    text: String,
    sha256: String,
    format: u32,
    report: Report,
    lineage: Lineage,
}

impl Manifest {
    /// Seals the first version of a contract with its exposure, unless an example fails, or a verdict blocks that under
    /// the report's options.
    pub fn seal(report: Report) -> Result<Self> {
        if report.contract.has_opening() {
            return Err(NoAmendment::GenesisWithOpening.into());
        }
        if let Some(step) = &report.contract.checked().opening_step {
            return Err(NoAmendment::GenesisWithStep { written_for: step.sequence }.into());
        }
        Self::seal_as(report, Lineage::default())
    }

    pub(crate) fn seal_as(report: Report, lineage: Lineage) -> Result<Self> {
        if report.contract.checked().origins.is_library || report.contract.checked().origins.is_clause_alone {
            return Err(Unsealable::Library.into());
        }
        if let Some(failure) = report.contract.failed_examples().into_iter().next() {
            return Err(Blocked::Example(failure.message).into());
        }
        let unblocked = |report: Report| {
            report.refuse(|each| report.terms.policy.blocks(each), Blocked::ForSealing).map(|()| report)
        };
        let report = unblocked(unblocked(report)?.with_exposure()?)?;
        let (contract, judged) = (&report.contract, report.sealable()?);
        let Terms { effort: Effort { depth, budget }, policy: Policy { strict, least, .. }, .. } =
            report.terms.clone();
        let options = SealedOptions { depth, budget, list_cap: contract.list_cap, strict, least };
        let exposed = report.exposed.as_deref();
        let text =
            document::write(contract.checked(), contract.opening(), options, &lineage, judged, exposed)?;
        Ok(Self::new(text, FORMAT, report, lineage))
    }

    fn new(text: String, format: u32, mut report: Report, lineage: Lineage) -> Self {
        let sha256 = sha256(&text);
        let sealed = Some(Arc::new(SealedAs { sha256: sha256.clone(), sequence: lineage.sequence }));
        report.contract = Contract { sealed, earlier: None, ..report.contract };
        Self { text, sha256, format, report, lineage }
    }

    /// Checks every proof again, within the caller's budget, and all that the manifest says against them.
    ///
    /// Whether its verdicts are good enough for the caller is for [`Manifest::meets`] to say.
    pub fn verify(bytes: impl AsRef<[u8]>, options: &Options) -> Result<Self> {
        let text = decode(bytes.as_ref(), MANIFEST_BYTES)?;
        let format = version_of(&text);
        let verified = match format {
            _ if !looks_like_a_manifest(text.as_bytes()) => Err(Cause::NoManifest.into()),
            1 => of_format_1(&text, options.budget),
            FORMAT => of_todays_format(&text, options.budget),
            _ => return Err(Cause::UnknownFormat(format).into()),
        };
        let (report, lineage) = verified.map_err(|error| error.in_manifest(&text))?;
        Ok(Self::new(text, format, report, lineage))
    }

    pub(crate) fn link(&self) -> Link<'_> {
        Link {
            contract: self.contract().name(),
            format: self.format,
            sha256: &self.sha256,
            lineage: &self.lineage,
        }
    }

    /// The same manifest, with more known of its contract's opening.
    pub(crate) fn with_contract(&self, contract: Contract) -> Self {
        let mut same = self.clone();
        same.report.contract = contract;
        same
    }

    /// The same manifest, whose logs now begin where those of `previous` do. Each line runs under the version then in force.
    pub fn with_earlier(&self, previous: &Self) -> Result<Self> {
        self.link().follows(previous.link())?;
        Ok(self.with_contract(Contract {
            earlier: Some(previous.contract().clone().into()),
            ..self.contract().clone()
        }))
    }

    /// Applies the reader's own rigour. Each allowance of the drafter's counts only if the reader repeats it.
    pub fn meets(&self, options: &Options) -> Result<()> {
        self.report.meets(&options.policy(), options.list_cap)
    }

    /// The YAML. These are the bytes that parties sign.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where its source stands in [`Manifest::text`].
    pub fn margin(&self) -> Margin {
        Margin::within(&self.text)
    }

    /// The SHA-256 of [`Manifest::text`], in hexadecimal.
    pub fn sha256(&self) -> &str {
        &self.sha256
    }

    /// The version of the file format that it was sealed in.
    pub fn format(&self) -> u32 {
        self.format
    }

    /// Its verdicts, as they were sealed.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Its contract, which runs from the opening if there is one.
    pub fn contract(&self) -> &Contract {
        &self.report.contract
    }

    /// 0 at genesis, and one more for each amendment.
    pub fn sequence(&self) -> u64 {
        self.lineage.sequence
    }

    /// The SHA-256 of the manifest that it amends.
    pub fn previous(&self) -> Option<&str> {
        self.lineage.previous.as_deref()
    }

    /// The ids of the obligations that the drafter let through.
    pub fn allowed(&self) -> impl Iterator<Item = &str> {
        let Report { findings, terms, .. } = &self.report;
        findings.each.iter().filter(|each| terms.policy.is_too_weak(each)).map(|each| each.owed.id.as_str())
    }

    /// The ids of the regressions that the drafter accepted.
    pub fn accepted(&self) -> impl Iterator<Item = &str> {
        self.lineage.accepted.iter().map(String::as_str)
    }

    /// The state that its promises are proven from, in the manifest's own words.
    pub fn proven_from(&self) -> &'static str {
        self.lineage.proven_from(self.contract().has_opening())
    }
}

fn of_todays_format(text: &str, budget: u64) -> Result<(Report, Lineage)> {
    let claims::Verified { contract, opening, options, allowed, lineage, judged, exposed, .. } =
        claims::verify(text, budget)?;
    let (contract, findings) =
        (Contract::new(contract, options.list_cap, opening), judged.findings().clone());
    let mut report =
        Report::of(&contract, terms(&options, allowed), findings, Grounds::Judged(Arc::new(judged)));
    report.exposed = exposed.map(Arc::new);
    Ok((report, lineage))
}

fn of_format_1(text: &str, budget: u64) -> Result<(Report, Lineage)> {
    let format1::Contents { contract, options, allowed, lineage, findings, proofs } =
        format1::verify(text, budget)?;
    Ok((Report::of(&contract, terms(&options, allowed), findings, Grounds::Format1(proofs)), lineage))
}

fn terms(sealed: &SealedOptions, allowed: BTreeSet<String>) -> Terms {
    let effort = Effort { depth: sealed.depth, budget: sealed.budget };
    Terms { effort, watch: Default::default(), policy: sealed.policy(allowed), accept: BTreeSet::new() }
}
