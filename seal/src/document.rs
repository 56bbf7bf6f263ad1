//! The manifest's fields, in the order in which they are written. `docs/manifest.md` defines them.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::flows::effect_matrix;
use proof_manifest_dsl::obligation::Property;
use serde::{Deserialize, Serialize};

use crate::chain::Lineage;
use crate::error::{PastLimit, Result};
use crate::evidence::Evidence;
use crate::exposure::{Exposed, Extent};
use crate::finding::{Finding, Findings};
use crate::format::FORMAT;
use crate::hash::sha256;
use crate::judged::Judged;
use crate::limits::MANIFEST_BYTES;
use crate::opening::{Opening, SealedOpening};
use crate::policy::Policy;
use crate::source::SealedSource;
use crate::verdict::{Method, Verdict};
use crate::yaml;

/// The options that the drafter says it used.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct SealedOptions {
    pub depth: u64,
    #[serde(with = "budget")]
    pub budget: u64,
    pub list_cap: usize,
    pub strict: bool,
    pub least: BTreeMap<String, Verdict>,
}

impl SealedOptions {
    /// The drafter's, with these allowances.
    pub fn policy(&self, allow: BTreeSet<String>) -> Policy {
        Policy { strict: self.strict, least: self.least.clone(), allow }
    }
}

/// A string, since not every YAML reader holds 64 bits.
mod budget {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    const UNLIMITED: &str = "unlimited";

    pub fn serialize<S: Serializer>(budget: &u64, out: S) -> Result<S::Ok, S::Error> {
        if *budget == u64::MAX { out.serialize_str(UNLIMITED) } else { out.collect_str(budget) }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<u64, D::Error> {
        match &*String::deserialize(input)? {
            UNLIMITED => Ok(u64::MAX),
            text => text
                .parse()
                .map_err(|_| Error::custom("the budget is neither a whole number nor `unlimited`")),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ManifestFile {
    #[serde(rename = "proof-manifest")]
    pub document: Document,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Document {
    pub format: u32,
    pub contract: String,
    pub parties: Vec<SealedParty>,
    pub source_sha256: String,
    pub sequence: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous: Option<String>,
    pub proven_from: String,
    pub options: SealedOptions,
    pub allowed: BTreeSet<String>,
    pub accepted: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening: Option<SealedOpening>,
    pub properties: Vec<SealedRow>,
    /// Absent past the limit on entries.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exposure: Option<Vec<SealedExposure>>,
    pub obligations: Vec<SealedObligation>,
    pub invariants: Vec<String>,
    pub effect_matrix: SealedMatrix,
    pub source: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<SealedSource>,
    pub evidence: Evidence,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct SealedParty {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub legal_name: Option<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SealedRow {
    pub property: String,
    pub verdict: Verdict,
    pub summary: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SealedObligation {
    pub id: String,
    pub statement: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prose: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub trivial: bool,
    pub verdict: Verdict,
    /// Where the verdict alone would mislead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reads: Option<String>,
    pub method: Method,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumptions: Vec<String>,
    /// Positions in the document's `invariants`, counted from 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub invariants: Vec<usize>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SealedMatrix {
    pub rows: Vec<String>,
    pub columns: Vec<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SealedExposure {
    pub place: String,
    pub unit: String,
    pub least: Figures,
    pub most: Figures,
}

/// Stands for a bound that was not found, and for its gap.
pub(crate) const UNKNOWN: &str = "unknown";

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Figures {
    pub bound: String,
    reached: String,
    gap: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    assumptions: Vec<String>,
}

/// The text of a manifest. `judged` must be about all obligations of this contract, from this opening.
pub fn write(
    contract: &Contract,
    opening: Option<&Opening>,
    options: SealedOptions,
    lineage: &Lineage,
    judged: &Judged,
    exposed: Option<&Exposed>,
) -> Result<String> {
    let findings = judged.findings();
    let document = Document {
        format: FORMAT,
        contract: contract.heading.name.clone(),
        parties: SealedParty::all_of(contract),
        source_sha256: sha256(contract.own_source()),
        sequence: lineage.sequence,
        previous: lineage.previous.clone(),
        proven_from: lineage.proven_from(opening.is_some()).into(),
        allowed: allowed(&options, findings),
        options,
        accepted: lineage.accepted.clone(),
        opening: opening.map(|opening| opening.sealed(contract)),
        properties: Property::ALL.map(|property| SealedRow::of(property, findings)).into(),
        exposure: exposed.map(|exposed| SealedExposure::all_of(contract, exposed)),
        obligations: findings.each.iter().map(SealedObligation::of).collect(),
        invariants: findings.invariants.clone(),
        effect_matrix: SealedMatrix::of(contract),
        source: contract.own_source().into(),
        sources: SealedSource::all_of(contract),
        evidence: Evidence::of(contract, opening, judged, |_| true)?
            .with_exposure(contract, opening, exposed)?,
    };
    let text = yaml::write(&ManifestFile { document })?;
    if text.len() > MANIFEST_BYTES {
        return Err(PastLimit::ManifestBytes.into());
    }
    Ok(text)
}

pub(crate) fn allowed(options: &SealedOptions, findings: &Findings) -> BTreeSet<String> {
    let policy = options.policy(BTreeSet::new());
    findings.each.iter().filter(|each| policy.is_too_weak(each)).map(|each| each.owed.id.clone()).collect()
}

impl SealedParty {
    pub fn all_of(contract: &Contract) -> Vec<Self> {
        let parties = contract.parties.iter();
        parties
            .map(|each| Self { name: each.heading.name.clone(), legal_name: each.legal_name.clone() })
            .collect()
    }
}

impl SealedRow {
    /// The summary counts the obligations by verdict, worst first: `1 BOUNDED by bounded-events, 3 PROVEN by invariant`.
    pub fn of(property: Property, findings: &Findings) -> Self {
        let mut counts = BTreeMap::<_, usize>::new();
        for each in findings.each.iter().filter(|each| each.owed.property == property) {
            *counts.entry((each.verdict, qualifier(each), each.method)).or_default() += 1;
        }
        let parts = counts.iter().rev().map(|((verdict, qualifier, method), count)| match method {
            _ if let Some(qualifier) = qualifier => format!("{count} {qualifier}"),
            Method::None | Method::Static => format!("{count} {verdict}"),
            _ => format!("{count} {verdict} by {method}"),
        });
        let (verdict, summary) = match counts.last_key_value() {
            Some(((worst, ..), _)) => (*worst, parts.collect::<Vec<_>>().join(", ")),
            None => (Verdict::Proven, if property.is_static() { "static" } else { "no obligations" }.into()),
        };
        Self { property: property.name().into(), verdict, summary }
    }
}

/// Where the verdict alone would mislead.
fn qualifier(finding: &Finding) -> Option<&'static str> {
    match finding.verdict {
        _ if finding.has_lapsed() => Some(finding.reads()),
        Verdict::Proven if finding.is_possible() => Some("possible but not promised"),
        _ => None,
    }
}

impl SealedObligation {
    pub fn of(finding: &Finding) -> Self {
        let owed = &finding.owed;
        // Without its keyword it would read as a promise that always holds.
        let keyword = if finding.is_possible() { "possible " } else { "" };
        Self {
            id: owed.id.clone(),
            statement: format!("{keyword}{}", owed.statement),
            prose: owed.prose.clone(),
            trivial: owed.trivial,
            verdict: finding.verdict,
            reads: qualifier(finding).map(String::from),
            method: finding.method,
            depth: finding.depth,
            assumptions: finding.assumptions.clone(),
            invariants: finding.invariants.iter().map(|position| position + 1).collect(),
        }
    }
}

impl SealedExposure {
    pub fn all_of(contract: &Contract, exposed: &Exposed) -> Vec<Self> {
        let figures = |extent: &Extent| {
            let (bound, reached, gap) = extent.figures(contract);
            let [bound, gap] = [bound, gap].map(|figure| figure.unwrap_or_else(|| UNKNOWN.into()));
            Figures { bound, reached, gap, assumptions: extent.assumptions.clone() }
        };
        let pairs = exposed.extents.as_chunks().0.iter();
        pairs
            .map(|[least, most]| Self {
                place: most.end.entry(contract),
                unit: most.end.unit(contract),
                least: figures(least),
                most: figures(most),
            })
            .collect()
    }
}

impl SealedMatrix {
    pub fn of(contract: &Contract) -> Self {
        let matrix = effect_matrix(contract);
        let columns = matrix.columns.iter().map(|flow| {
            let effects: Vec<String> =
                flow.effects.iter().map(|(row, by)| format!("{} {by:+}", matrix.rows[*row])).collect();
            format!("{} => {}", flow.name, effects.join(", "))
        });
        Self { columns: columns.collect(), rows: matrix.rows }
    }
}
