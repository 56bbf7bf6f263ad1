//! One obligation, as a caller sees it.

use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::trace::Line;
use proof_manifest_seal::finding::Finding;
use proof_manifest_seal::verdict::{Method, Verdict};

/// One thing to prove, and its verdict.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Obligation {
    /// `PROPERTY/SUBJECT`, with more parts where a subject has several.
    pub id: String,
    /// The row that it belongs to.
    pub property: &'static str,
    /// The name that it is about.
    pub subject: String,
    /// What is claimed, in the source's own tokens.
    pub statement: String,
    /// The `///` lines of its declaration.
    pub prose: Option<String>,
    /// Whether it is a promise that reads nothing which any step writes.
    pub trivial: bool,
    /// What is known.
    pub verdict: Verdict,
    /// What the verdict rests on.
    pub method: Method,
    /// For BOUNDED, the last level that was searched completely.
    pub depth: Option<u64>,
    /// The distinct states that the explicit-state checker visited, if it settled this.
    pub states: Option<u64>,
    /// The ids of the `enforced` promises whose refusals the verdict leans on.
    pub assumptions: Vec<String>,
    /// The positions in [`Report::invariants`](crate::Report::invariants) of those that the proof rests on.
    pub invariants: Vec<usize>,
    /// For UNKNOWN what was tried, and for UNSUPPORTED the construct to blame.
    pub cause: Option<String>,
    /// For UNKNOWN, where the prover got stuck.
    pub lead: Lead,
    /// Where it stands in the source.
    pub span: Span,
    /// For UNSUPPORTED, where the construct to blame stands.
    pub cause_span: Option<Span>,
    /// What a run must reach or avoid. The type is that of `proof-manifest-dsl`. `None` for a fragment exit.
    pub goal: Option<Goal>,
    pub(crate) finding: Finding,
}

/// How far the search for a verdict got.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Lead {
    /// The step that the prover could not rule out.
    pub step: Option<StuckStep>,
    /// A declaration that would rule it out.
    pub invariant: Option<String>,
    /// No run of so many events breaks it. That is short of the depth that was asked for.
    pub depth: Option<u64>,
    /// Whether the judge refused the prover's evidence, which is a fault in this library.
    pub is_own_fault: bool,
    /// Whether the caller stopped the work first.
    pub was_stopped: bool,
}

/// A step that would break an obligation, from a state that no run was found to reach.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StuckStep {
    /// The event or schedule. `None` if a day just passes.
    pub name: Option<String>,
    /// Each as `amount = 5 EUR`.
    pub arguments: Vec<String>,
    /// Each as `budget = 0 EUR`.
    pub state: Vec<String>,
}

impl Obligation {
    /// Whether it claims that some run gets somewhere. Any other claims that no run goes wrong.
    pub fn is_reachability(&self) -> bool {
        self.finding.is_reachability()
    }

    /// Whether it is a `possible`, which one run makes PROVEN, and which promises nothing of any other run.
    pub fn is_possible(&self) -> bool {
        self.finding.is_possible()
    }

    /// Whether it is unchanged code, or an unchanged `possible`, that no run from the opening is shown to reach.
    /// Its verdict is then DECLARED.
    pub fn has_lapsed(&self) -> bool {
        self.finding.has_lapsed()
    }

    /// Its verdict for people: the verdict's own word, unless that would mislead.
    pub fn reads(&self) -> String {
        self.finding.reads().into()
    }

    /// Whether it is false, and a run shows that. No allowance lets such an obligation through.
    pub fn has_counterexample(&self) -> bool {
        self.finding.has_counterexample()
    }

    /// Its counterexample or witness. The type is that of `proof-manifest-dsl`, and [`Report::log_of`](crate::Report::log_of) spells it.
    pub fn trace(&self) -> Option<&[Line]> {
        self.finding.run.as_deref()
    }

    pub(super) fn of(finding: &Finding) -> Self {
        let owed = &finding.owed;
        let (cause_span, cause) = finding.unsupported.clone().unzip();
        Self {
            id: owed.id.clone(),
            property: owed.property.name(),
            subject: owed.subject.clone(),
            statement: owed.in_words(),
            prose: owed.prose.clone(),
            trivial: owed.trivial,
            verdict: finding.verdict,
            method: finding.method,
            depth: finding.depth,
            states: finding.states,
            assumptions: finding.assumptions.clone(),
            invariants: finding.invariants.clone(),
            cause,
            goal: owed.goal,
            span: owed.span,
            cause_span,
            finding: finding.clone(),
            lead: Lead::default(),
        }
    }
}
