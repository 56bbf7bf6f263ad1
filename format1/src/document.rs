//! The manifest's fields, in the order in which they are written.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::effect_matrix;
use serde::{Deserialize, Serialize};

use crate::evidence::Evidence;
use crate::opening::{Opening, SealedOpening};
use crate::summary;
use crate::text::sha256;
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::obligation::Property;
use proof_manifest_seal::finding::{Finding, Findings};
use proof_manifest_seal::verdict::{Method, Verdict};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    #[serde(rename = "proof-manifest")]
    pub document: Document,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Document {
    format: u32,
    contract: String,
    parties: Vec<Party>,
    source_sha256: String,
    pub sequence: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous: Option<String>,
    proven_from: String,
    pub options: SealedOptions,
    pub allowed: BTreeSet<String>,
    pub accepted: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening: Option<SealedOpening>,
    properties: Vec<Row>,
    obligations: Vec<Obligation>,
    invariants: Vec<String>,
    effect_matrix: Matrix,
    pub source: String,
    pub evidence: Evidence,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Party {
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    legal_name: Option<String>,
}

/// The options that the drafter says it used.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct SealedOptions {
    pub depth: u64,
    budget: String,
    pub list_cap: usize,
    pub strict: bool,
    pub least: BTreeMap<String, Verdict>,
}

impl SealedOptions {
    /// `u64::MAX` is no limit.
    pub fn budget(&self) -> u64 {
        self.budget.parse().unwrap_or(u64::MAX)
    }

    pub(crate) fn is_too_weak(&self, finding: &Finding) -> bool {
        let general = if self.strict { Verdict::Declared } else { Verdict::Bounded };
        finding.verdict
            > self.least.get(finding.owed.property.name()).map_or(general, |least| general.min(*least))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    property: String,
    verdict: Verdict,
    summary: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Obligation {
    id: String,
    statement: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    prose: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    trivial: bool,
    verdict: Verdict,
    method: Method,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    depth: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    assumptions: Vec<String>,
    /// Positions in the document's `invariants`, counted from 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    invariants: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Matrix {
    rows: Vec<String>,
    columns: Vec<String>,
}

impl Document {
    /// The file as the source and the findings give it. Only what nothing else could give is taken from this one.
    pub fn rebuilt(
        &self,
        contract: &Contract,
        opening: Option<&Opening>,
        findings: &Findings,
        evidence: Evidence,
    ) -> File {
        let (parties, options) = (contract.parties.iter(), &self.options);
        let rows = Property::ALL.into_iter().map(|property| {
            let (verdict, summary) = summary::row(contract, options.list_cap, &findings.each, property);
            Row { property: property.name().into(), verdict, summary }
        });
        let obligations = findings.each.iter().map(|each| Obligation {
            id: each.owed.id.clone(),
            statement: summary::statement(contract, &each.owed),
            prose: each.owed.prose.clone(),
            trivial: each.owed.trivial,
            verdict: each.verdict,
            method: each.method,
            depth: each.depth,
            assumptions: each.assumptions.clone(),
            invariants: each.invariants.iter().map(|position| position + 1).collect(),
        });
        let too_weak = findings.each.iter().filter(|each| options.is_too_weak(each));
        let proven_from = match self.sequence {
            0 => "the declared first state",
            _ if opening.is_some() => "the opening",
            _ => "the declared first state only",
        };
        let budget =
            if options.budget() == u64::MAX { "unlimited".into() } else { options.budget().to_string() };
        let matrix = effect_matrix(contract);
        let columns = matrix.columns.iter().map(|flow| {
            let effects: Vec<String> =
                flow.effects.iter().map(|(row, by)| format!("{} {by:+}", matrix.rows[*row])).collect();
            format!("{} => {}", flow.name, effects.join(", "))
        });
        let document = Document {
            format: FORMAT,
            contract: contract.heading.name.clone(),
            parties: parties
                .map(|each| Party { name: each.heading.name.clone(), legal_name: each.legal_name.clone() })
                .collect(),
            source_sha256: sha256(&contract.source),
            sequence: self.sequence,
            previous: self.previous.clone(),
            proven_from: proven_from.into(),
            options: SealedOptions { budget, ..options.clone() },
            allowed: too_weak.map(|each| each.owed.id.clone()).collect(),
            accepted: self.accepted.clone(),
            opening: opening.map(|opening| opening.sealed(contract)),
            properties: rows.collect(),
            obligations: obligations.collect(),
            invariants: findings.invariants.clone(),
            effect_matrix: Matrix { columns: columns.collect(), rows: matrix.rows },
            source: contract.source.clone(),
            evidence,
        };
        File { document }
    }

    pub fn has_its_source(&self) -> bool {
        self.source_sha256 == sha256(&self.source)
    }
}
