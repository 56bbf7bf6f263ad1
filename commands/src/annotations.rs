//! What is known of a text, in a form that can pass from a prover's process or worker to an editor.

use std::collections::BTreeMap;
use std::path::Path;

use proof_manifest::Span;
use proof_manifest::authoring::contents;
use proof_manifest::{Diagnostic, Severity};
use proof_manifest::{Obligation, Options, Report, Verdict};
use proof_manifest_report::explanation::in_plain_words;
use serde::{Deserialize, Serialize};

use proof_manifest_report::checked::Checked;
use proof_manifest_report::source::Whole;
use proof_manifest_report::steps;

use crate::subject::check_clause;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Annotations {
    pub problems: Vec<Marker>,
    pub rulings: Vec<ShownVerdict>,
    /// If it is new, and so worth keeping.
    pub evidence: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Span")]
struct Offsets {
    start: usize,
    end: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Remark {
    #[serde(with = "Offsets")]
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Marker {
    pub blamed: Remark,
    /// A diagnostic's code, or an obligation's id.
    pub code: Option<String>,
    pub is_error: bool,
    pub related: Vec<Remark>,
    /// A title, and a replacement.
    pub fix: Option<(String, Remark)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ShownVerdict {
    /// What is claimed, and its verdict in words.
    pub claim: Remark,
    pub verdict: Verdict,
    pub reads: String,
    /// Whether the author wrote it as a promise, unlike a step's being free of faults or alive.
    pub is_promise: bool,
    pub invariants: Vec<String>,
}

fn with_help(message: String, help: &Option<String>) -> String {
    help.iter().fold(message, |message, help| format!("{message}\nhelp: {help}"))
}

impl Annotations {
    pub fn failure(text: String) -> Self {
        let blamed = Remark { span: Span::default(), text };
        let problem = Marker { blamed, code: None, is_error: false, related: Vec::new(), fix: None };
        Self { problems: vec![problem], ..Self::default() }
    }

    pub fn of_diagnostics<'d>(diagnostics: impl IntoIterator<Item = &'d Diagnostic>) -> Self {
        let problem = |each: &Diagnostic| Marker {
            blamed: Remark { span: each.span, text: with_help(each.message.clone(), &each.help) },
            code: Some(each.code.into()),
            is_error: each.severity == Severity::Error,
            related: each
                .labels
                .iter()
                .map(|label| Remark { span: label.span, text: label.message.clone() })
                .collect(),
            fix: None,
        };
        Self { problems: diagnostics.into_iter().map(problem).collect(), ..Self::default() }
    }

    pub fn of(checked: &Checked, options: &Options) -> Self {
        let whole = checked.whole();
        let at_home = checked.diagnostics.iter().map(|each| each.clone().at_home(whole.text, whole.origins));
        let mut findings = Self::of_diagnostics(&Vec::from_iter(at_home));
        if let Some(report) = checked.report.as_ref().filter(|report| report.is_checked()) {
            findings.problems.extend(report.blockers(options).map(|each| blocker(checked, report, each)));
            findings.rulings = report.obligations().iter().map(|each| ruling(report, each)).collect();
        }
        findings
    }

    /// Those of each clause of a library, alone.
    pub fn of_clauses(source: &str, path: Option<&Path>, options: &Options) -> proof_manifest::Result<Self> {
        let contents = contents(source)?;
        let each = contents.clauses.iter().filter(|_| contents.is_library).map(|name| {
            match check_clause(source.as_bytes(), name, path, options) {
                Ok(checked) => Self::of(&checked, options),
                Err(failure) => Self::failure(failure.message),
            }
        });
        Ok(each.fold(Self::default(), Self::and))
    }

    /// The worst ruling on each promise.
    pub fn by_promise(&self) -> BTreeMap<Span, &ShownVerdict> {
        let mut promises = Vec::from_iter(self.rulings.iter().filter(|each| each.is_promise));
        promises.sort_by_key(|each| each.verdict);
        promises.into_iter().map(|each| (each.claim.span, each)).collect()
    }

    pub fn and(mut self, other: Self) -> Self {
        self.problems.extend(other.problems);
        self.rulings.extend(other.rulings);
        self
    }
}

fn ruling(report: &Report, obligation: &Obligation) -> ShownVerdict {
    ShownVerdict {
        claim: Remark {
            span: Whole::of(report.contract()).home(obligation.span),
            text: in_plain_words(report, obligation),
        },
        verdict: obligation.verdict,
        reads: obligation.reads(),
        is_promise: ["conservation", "pool-safety", "ceiling-safety", "claims"]
            .contains(&obligation.property),
        invariants: obligation
            .invariants
            .iter()
            .map(|position| report.invariants()[*position].clone())
            .collect(),
    }
}

fn blocker(checked: &Checked, report: &Report, obligation: &Obligation) -> Marker {
    let contract = report.contract().checked();
    let explanation = checked.explanations.get(&obligation.id).cloned().unwrap_or_default();
    let mut text = format!("{}: {}\n", obligation.verdict, in_plain_words(report, obligation));
    text.extend(explanation.notes.iter().map(|note| format!("note: {note}\n")));
    text += &anstream::adapter::strip_str(&steps::run(contract, &explanation.run)).to_string();
    let whole = checked.whole();
    let blamed = whole
        .blaming_the_debtor(obligation, &explanation.labels)
        .first()
        .map_or(obligation.span, |(span, _)| *span);
    text.extend(
        whole.origins.place_elsewhere(obligation.span).map(|place| format!("note: it stands at {place}\n")),
    );
    let labels = explanation.labels.iter().filter(|(_, label)| !label.is_empty());
    Marker {
        blamed: Remark {
            span: whole.home(blamed),
            text: with_help(text.trim_end().into(), &explanation.help),
        },
        code: Some(obligation.id.clone()),
        is_error: obligation.verdict == Verdict::Violated,
        related: labels
            .map(|(span, label)| Remark { span: whole.home(*span), text: label.clone() })
            .collect(),
        fix: explanation.fix.map(|fix| (fix.title, Remark { span: fix.span, text: fix.text })),
    }
}
