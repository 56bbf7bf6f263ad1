//! Sealing a report, and verifying what was sealed.

use std::collections::BTreeSet;
use std::sync::Arc;

use proof_manifest_dsl as dsl;
use proof_manifest_seal::claims;
use proof_manifest_seal::document::{self, FORMAT, Lineage, SealedOptions};
use proof_manifest_seal::exposure::Exposed;
use proof_manifest_seal::finding::Findings;

use crate::contract::Contract;
use crate::error::{ErrorKind, Result};
use crate::opening::Opening;
use crate::options::Options;
use crate::report::{Grounds, Report, refuse_blockers};
use crate::{format1, limits, summary, text, truncation};

/// What `allow` names to pass a list cap below the reader's own.
const LIST_CAP: &str = "list-cap";
pub(crate) const FIRST_LINE: &str = "proof-manifest:";

/// A manifest whose proofs have been checked. That says nothing of who signed it: see [`Signers`](crate::Signers).
#[derive(Clone, Debug)]
pub struct Manifest {
    text: String,
    sha256: String,
    format: u32,
    report: Report,
    pub(crate) findings: Findings,
    pub(crate) lineage: Lineage,
}

/// What a verified manifest of any format says.
pub(crate) struct Contents {
    pub contract: dsl::contract::Contract,
    pub opening: Option<Opening>,
    pub options: SealedOptions,
    pub allowed: BTreeSet<String>,
    pub lineage: Lineage,
    pub findings: Findings,
    pub grounds: Grounds,
    pub exposed: Option<Exposed>,
}

impl From<claims::Verified> for Contents {
    fn from(
        claims::Verified { contract, opening, options, allowed, lineage, judged, exposed, .. }: claims::Verified,
    ) -> Self {
        let (findings, grounds) = (judged.findings().clone(), Grounds::Judged(Arc::new(judged)));
        Self { contract, opening, options, allowed, lineage, findings, grounds, exposed }
    }
}

impl Manifest {
    /// Seals the first version of a contract with its exposure, unless a verdict blocks that under the report's options.
    pub fn seal(report: Report) -> Result<Self> {
        if report.contract.has_opening() {
            return Err(
                ErrorKind::Amendment.because("a contract with an opening can be sealed only as an amendment")
            );
        }
        if let Some(step) = &report.contract.checked().opening_step {
            let cause =
                format!("it has `opening {}`, so it can be sealed only as that amendment", step.sequence);
            return Err(ErrorKind::Amendment.because(cause));
        }
        Self::seal_as(report, Lineage::default())
    }

    pub(crate) fn seal_as(report: Report, lineage: Lineage) -> Result<Self> {
        let unblocked = |report: Report| {
            refuse_blockers(&report.blockers(&report.options).collect::<Vec<_>>()).map(|()| report)
        };
        let report = unblocked(report)?;
        #[cfg(feature = "prove")]
        let report = unblocked(report.with_exposure()?)?;
        let (contract, judged) = (&report.contract, report.sealable()?);
        let Options { depth, budget, strict, least, .. } = report.options.clone();
        let options = SealedOptions { depth, budget, list_cap: contract.list_cap, strict, least };
        let text = document::write(
            contract.checked(),
            contract.opening.as_deref(),
            options,
            &lineage,
            judged,
            report.exposed.as_deref(),
        )?;
        let findings = judged.findings().clone();
        Ok(Self { sha256: text::sha256(&text), text, format: FORMAT, report, findings, lineage })
    }

    /// Checks every proof again, within the caller's budget, and all that the manifest says against them.
    ///
    /// Whether its verdicts are good enough for the caller is for [`Manifest::meets`] to say.
    pub fn verify(bytes: impl AsRef<[u8]>, options: &Options) -> Result<Self> {
        let text = text::decode(bytes.as_ref(), limits::MANIFEST_BYTES)?;
        let cut_short = |error| truncation::explained(&text, error);
        let format = format_of(&text).map_err(cut_short)?;
        let Contents { contract, opening, options, allowed, lineage, findings, grounds, exposed } =
            match format {
                1 => format1::verify(&text, options.budget).map_err(cut_short)?,
                FORMAT => {
                    claims::verify(&text, options.budget).map_err(|error| cut_short(error.into()))?.into()
                }
                _ => {
                    let cause =
                        format!("it has format {format}, and this release reads formats 1 and {FORMAT}");
                    return Err(ErrorKind::Unverified.because(cause));
                }
            };
        let SealedOptions { depth, budget, list_cap, strict, least } = options;
        let options = Options {
            depth,
            budget,
            list_cap: Some(list_cap),
            strict,
            least,
            allow: allowed,
            ..Options::default()
        };
        let contract = Contract::new(contract, list_cap, opening);
        let report =
            Report { exposed: exposed.map(Arc::new), ..Report::of(&contract, &options, &findings, grounds) };
        Ok(Self { sha256: text::sha256(&text), text, format, report, findings, lineage })
    }

    /// The same manifest, with more known of its contract's opening.
    pub(crate) fn with_contract(&self, contract: Contract) -> Self {
        Self { report: Report { contract, ..self.report.clone() }, ..self.clone() }
    }

    /// Applies the reader's own rigour. Each allowance of the drafter's counts only if the reader repeats it.
    pub fn meets(&self, options: &Options) -> Result<()> {
        self.report.meets(options)
    }

    /// The YAML. These are the bytes that parties sign.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where its source stands in [`Manifest::text`]. No part of the stable interface.
    #[doc(hidden)]
    pub fn margin(&self) -> text::Margin {
        let mut lines = self.text.lines().enumerate();
        let found = lines.find_map(|(above, line)| Some((above, line.strip_prefix("  source: ")?)));
        match found {
            Some((above, value)) if value.starts_with('|') => {
                text::Margin { lines: above + 1, columns: 4, is_quoted: false }
            }
            _ => text::Margin { lines: found.map_or(0, |(above, _)| above), columns: 0, is_quoted: true },
        }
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
        self.report.too_weak(&self.report.options).map(|each| each.id.as_str())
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

impl Report {
    /// Whether a manifest's verdicts are good enough for a reader with these options.
    pub(crate) fn meets(&self, options: &Options) -> Result<()> {
        let contract = self.contract();
        if options.list_cap.is_some_and(|cap| cap > contract.list_cap)
            && summary::uses_list_cap(contract.checked())
            && !options.allow.contains(LIST_CAP)
        {
            let cause = format!(
                "it is proven for lists of at most {}, and your own cap is {}; to accept that, pass --allow {LIST_CAP}",
                contract.list_cap,
                options.list_cap()
            );
            return Err(ErrorKind::Blocked.because(cause));
        }
        let unrepeated = self.too_weak(&self.options).filter(|each| !options.allow.contains(&each.id));
        let mut blockers: Vec<_> = self.blockers(options).chain(unrepeated).collect();
        blockers.sort_by_key(|each| &each.id);
        blockers.dedup_by_key(|each| &each.id);
        refuse_blockers(&blockers).map_err(|error| {
            ErrorKind::Blocked.because(format!("{error}; to accept that, pass --allow with each id"))
        })
    }
}

/// Whether these bytes are meant as a manifest, and not as a contract.
pub fn looks_like_a_manifest(bytes: &[u8]) -> bool {
    bytes.split(|byte| *byte == b'\n').take(20).any(|line| {
        line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).starts_with(FIRST_LINE.as_bytes())
    })
}

/// A file that does not state its format where it should is read as the latest, which then names the fault.
fn format_of(text: &str) -> Result<u32> {
    if !looks_like_a_manifest(text.as_bytes()) {
        return Err(
            ErrorKind::Malformed.because(format!("it is no manifest: a manifest starts with `{FIRST_LINE}`"))
        );
    }
    Ok(text
        .lines()
        .find_map(|line| line.strip_prefix("  format: ")?.trim_end().parse().ok())
        .unwrap_or(FORMAT))
}
