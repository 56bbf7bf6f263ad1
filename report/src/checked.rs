//! All that is learnt by checking one text, before it is put in any format.

use std::collections::BTreeMap;

use proof_manifest::authoring::lints;
use proof_manifest::{
    Diagnostic, LaterEvidence, Manifest, Margin, Obligation, Options, Rejection, Report, Severity, Verdict,
};
use proof_manifest_dsl::contract::origin::Origins;

use crate::controls::Controls;
use crate::explanation::{Explanation, advise, explain};
use crate::source::{Places, Whole};

/// No more obligations than this are explained, the worst first.
const MOST_EXPLANATIONS: usize = 20;
const MOST_ADVICE: usize = 5;

pub struct Checked {
    /// What the reader calls it.
    pub name: String,
    /// If it is one clause of that text, for every use.
    pub clause: Option<String>,
    /// Static errors, or else failed examples and lints.
    pub diagnostics: Vec<Diagnostic>,
    /// `None` after a static error.
    pub report: Option<Report>,
    /// By the obligation's id.
    pub explanations: BTreeMap<String, Explanation>,
    /// What stands behind those verdicts of a manifest that are not the sealed ones.
    pub later: Option<LaterEvidence>,
    /// Where the source stands in the text.
    pub margin: Margin,
    rejected: (String, Origins),
}

impl Checked {
    fn empty(name: impl ToString) -> Self {
        let (diagnostics, report, explanations, later, margin, rejected) = Default::default();
        Self {
            name: name.to_string(),
            clause: None,
            diagnostics,
            report,
            explanations,
            later,
            margin,
            rejected,
        }
    }

    pub fn rejected(name: impl ToString, rejection: &Rejection) -> Self {
        Self {
            diagnostics: rejection.diagnostics.clone(),
            rejected: (rejection.source.clone(), Origins::clone(&rejection.origins)),
            ..Self::empty(name)
        }
    }

    pub fn of(name: impl ToString, report: Report, options: &Options, controls: &Controls) -> Self {
        let mut unproven: Vec<&Obligation> =
            report.obligations().iter().filter(|each| each.verdict != Verdict::Proven).collect();
        unproven.sort_by_key(|each| std::cmp::Reverse(each.verdict));
        let explained = unproven.into_iter().take(MOST_EXPLANATIONS);
        let explanations =
            explained.map(|each| (each.id.clone(), explain(&report, each, controls))).collect();
        let diagnostics = [report.contract().failed_examples(), lints(&report, options)].concat();
        Self { diagnostics, explanations, report: Some(report), ..Self::empty(name) }
    }

    pub fn of_clause(self, name: &str) -> Self {
        Self { clause: Some(name.into()), ..self }
    }

    pub fn of_manifest(self, manifest: &Manifest, later: Option<&LaterEvidence>) -> Self {
        Self { later: later.cloned(), margin: manifest.margin(), ..self }
    }

    /// With its clause, if it is of one alone.
    pub fn full_name(&self) -> String {
        self.clause.iter().fold(self.name.clone(), |file, clause| format!("{file}, clause {clause}"))
    }

    /// In the text, which may be a manifest.
    pub fn places(&self) -> Places<'_> {
        Places::new(self.whole(), self.margin)
    }

    /// The same, with advice on the first few violations, which costs further runs of the prover.
    pub fn with_advice(mut self, controls: &Controls) -> Self {
        let Some(report) = &self.report else { return self };
        for each in
            report.obligations().iter().filter(|each| each.verdict == Verdict::Violated).take(MOST_ADVICE)
        {
            self.explanations.insert(each.id.clone(), advise(report, each, controls));
        }
        self
    }

    pub fn whole(&self) -> Whole<'_> {
        let rejected = Whole { text: &self.rejected.0, origins: &self.rejected.1 };
        self.report.as_ref().map_or(rejected, |report| Whole::of(report.contract()))
    }

    pub fn is_blocked(&self, options: &Options) -> bool {
        self.diagnostics.iter().any(|each| each.severity == Severity::Error)
            || self.report.as_ref().is_none_or(|report| report.blockers(options).next().is_some())
    }
}
