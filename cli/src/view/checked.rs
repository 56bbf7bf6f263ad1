//! All that `check` learns of one file, before it is put in any format.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use proof_manifest::internal::{Explanation, explain, lints};
use proof_manifest::text::{Margin, Positions};
use proof_manifest::{LaterEvidence, Manifest, Obligation, Options, Rejection, Report, Verdict};
use proof_manifest_dsl::diagnostic::{Diagnostic, Severity};

/// No more obligations than this are explained, the worst first.
const MOST_EXPLANATIONS: usize = 20;
#[cfg(feature = "prove")]
const MOST_ADVICE: usize = 5;

pub struct Checked {
    pub path: PathBuf,
    /// Static errors, or lints.
    pub diagnostics: Vec<Diagnostic>,
    /// `None` after a static error.
    pub report: Option<Report>,
    /// By the obligation's id.
    pub explanations: BTreeMap<String, Explanation>,
    /// What stands behind those verdicts of a manifest that are not the sealed ones.
    pub later: Option<LaterEvidence>,
    /// Where the source stands in the file.
    pub margin: Margin,
    rejected_source: String,
}

impl Checked {
    pub fn rejected(path: &Path, rejection: &Rejection) -> Self {
        let (diagnostics, rejected_source) = (rejection.diagnostics.clone(), rejection.source.clone());
        Self {
            path: path.into(),
            diagnostics,
            report: None,
            explanations: BTreeMap::new(),
            later: None,
            margin: Margin::default(),
            rejected_source,
        }
    }

    pub fn of(path: &Path, report: Report, options: &Options) -> Self {
        let mut unproven: Vec<&Obligation> =
            report.obligations().iter().filter(|each| each.verdict != Verdict::Proven).collect();
        unproven.sort_by_key(|each| std::cmp::Reverse(each.verdict));
        let explained = unproven.into_iter().take(MOST_EXPLANATIONS);
        let explanations = explained.map(|each| (each.id.clone(), explain(&report, each))).collect();
        Self {
            path: path.into(),
            diagnostics: lints(&report, options),
            explanations,
            report: Some(report),
            later: None,
            margin: Margin::default(),
            rejected_source: String::new(),
        }
    }

    pub fn of_manifest(self, manifest: &Manifest, later: Option<&LaterEvidence>) -> Self {
        Self { later: later.cloned(), margin: manifest.margin(), ..self }
    }

    /// In the file, which may be a manifest.
    pub fn positions(&self) -> Positions<'_> {
        Positions::new(self.source()).within(self.margin)
    }

    /// The same, with advice on the first few violations, which costs further runs of the prover.
    #[cfg(feature = "prove")]
    pub fn with_advice(mut self) -> Self {
        let violated =
            self.report.iter().flat_map(|report| report.obligations().iter().map(move |each| (report, each)));
        for (report, each) in violated.filter(|(_, each)| each.verdict == Verdict::Violated).take(MOST_ADVICE)
        {
            self.explanations.insert(each.id.clone(), proof_manifest::internal::advise(report, each));
        }
        self
    }

    #[cfg(not(feature = "prove"))]
    pub fn with_advice(self) -> Self {
        self
    }

    pub fn source(&self) -> &str {
        self.report.as_ref().map_or(&self.rejected_source, |report| report.contract().source())
    }

    pub fn is_blocked(&self, options: &Options) -> bool {
        self.diagnostics.iter().any(|each| each.severity == Severity::Error)
            || self.report.as_ref().is_none_or(|report| report.blockers(options).next().is_some())
    }
}
