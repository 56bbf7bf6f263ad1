//! The manifest's fields, in the order in which they are written. `docs/manifest.md` defines them.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_model::effect_matrix;
use serde::{Deserialize, Serialize};

use crate::error::{ErrorKind, Result};
use crate::evidence::Evidence;
use crate::manifest::Lineage;
use crate::opening::SealedOpening;
use crate::options::Options;
use crate::report::Report;
use crate::text::sha256;
use crate::verdict::{Method, Verdict};

pub const FORMAT: u32 = 1;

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
    options: SealedOptions,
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

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct SealedOptions {
    depth: u64,
    budget: String,
    list_cap: usize,
    strict: bool,
    least: BTreeMap<String, Verdict>,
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

impl File {
    /// All of it follows from the report and the lineage.
    pub fn of(report: &Report, lineage: &Lineage) -> Result<Self> {
        let (contract, options) = (report.contract.checked(), &report.options);
        let evidence = report.evidence.clone();
        let evidence = evidence.ok_or(
            ErrorKind::Malformed.because("only a report on all obligations, by all engines, can be sealed"),
        )?;
        let parties = contract.parties.iter();
        let rows = report.properties.iter();
        let obligations = report.obligations.iter().map(|each| Obligation {
            id: each.id.clone(),
            statement: each.statement.clone(),
            prose: each.prose.clone(),
            trivial: each.trivial,
            verdict: each.verdict,
            method: each.method,
            depth: each.depth,
            assumptions: each.assumptions.clone(),
            invariants: each.invariants.iter().map(|position| position + 1).collect(),
        });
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
            sequence: lineage.sequence,
            previous: lineage.previous.clone(),
            proven_from: lineage.proven_from(&report.contract).into(),
            options: SealedOptions {
                depth: options.depth,
                budget: if options.budget == Options::UNLIMITED {
                    "unlimited".into()
                } else {
                    options.budget.to_string()
                },
                list_cap: report.contract.list_cap,
                strict: options.strict,
                least: options.least.clone(),
            },
            allowed: report.too_weak(options).map(|each| each.id.clone()).collect(),
            accepted: lineage.accepted.clone(),
            opening: report.contract.opening.as_ref().map(|opening| opening.sealed(contract)),
            properties: rows
                .map(|row| Row {
                    property: row.property.into(),
                    verdict: row.verdict,
                    summary: row.summary.clone(),
                })
                .collect(),
            obligations: obligations.collect(),
            invariants: report.invariants.clone(),
            effect_matrix: Matrix { columns: columns.collect(), rows: matrix.rows },
            source: contract.source.clone(),
            evidence,
        };
        Ok(Self { document })
    }
}

impl Document {
    /// The options that the drafter says it used.
    pub fn options(&self) -> Options {
        let sealed = &self.options;
        Options {
            depth: sealed.depth,
            budget: sealed.budget.parse().unwrap_or(Options::UNLIMITED),
            list_cap: Some(sealed.list_cap),
            strict: sealed.strict,
            least: sealed.least.clone(),
            allow: self.allowed.clone(),
            ..Options::default()
        }
    }

    pub fn has_its_source(&self) -> bool {
        self.source_sha256 == sha256(&self.source)
    }
}
