//! What is known of each obligation.

use std::ops::Deref;
use std::sync::Arc;

use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::obligation::ObligationSpec;
use proof_manifest_dsl::trace::{Line, Trace};
use serde::{Deserialize, Serialize};

use crate::verdict::{Method, Verdict};

/// The state that a goal is judged from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Start {
    Opening,
    #[serde(rename = "first-state")]
    First,
}

impl Start {
    pub fn of(has_opening: bool) -> Self {
        if has_opening { Self::Opening } else { Self::First }
    }
}

/// The first lines of a trace. Many goals can share one long trace.
#[derive(Clone, Debug)]
pub struct Run {
    lines: Arc<[Line]>,
    length: usize,
}

impl Run {
    pub fn first(&self, length: usize) -> Self {
        Self { lines: self.lines.clone(), length: length.min(self.length) }
    }
}

impl From<Trace> for Run {
    fn from(trace: Trace) -> Self {
        Self { length: trace.len(), lines: trace.into() }
    }
}

impl Deref for Run {
    type Target = [Line];

    fn deref(&self) -> &[Line] {
        &self.lines[..self.length]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// By property, and then in source order.
    pub each: Vec<Finding>,
    /// What the proofs rest on, in the language's syntax.
    pub invariants: Vec<String>,
    /// Whether its verdicts on reachability pass over the opening, as those of format 1 do.
    pub reaches_from_first_state: bool,
}

impl Findings {
    /// The state that one of them is judged from.
    pub fn start_of(&self, finding: &Finding, has_opening: bool) -> Start {
        Start::of(has_opening && !(self.reaches_from_first_state && finding.is_reachability()))
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub owed: ObligationSpec,
    pub verdict: Verdict,
    pub method: Method,
    /// For BOUNDED, the last level that was searched completely.
    pub depth: Option<u64>,
    /// The distinct states that a search visited, if it settled this.
    pub states: Option<u64>,
    /// The ids of the `enforced` promises whose refusals the verdict leans on.
    pub assumptions: Vec<String>,
    /// Positions in [`Findings::invariants`].
    pub invariants: Vec<usize>,
    /// The construct that has no model, and why.
    pub unsupported: Option<(Span, String)>,
    /// Its counterexample or witness.
    pub run: Option<Run>,
}

impl Finding {
    pub fn unjudged(owed: ObligationSpec) -> Self {
        let (verdict, method) = if owed.goal.is_some() {
            (Verdict::Unknown, Method::None)
        } else {
            (Verdict::Declared, Method::Static)
        };
        let (depth, states, assumptions, invariants, unsupported, run) = Default::default();
        Self { owed, verdict, method, depth, states, assumptions, invariants, unsupported, run }
    }

    /// Whether it is unchanged code, or an unchanged `possible`, that no run from the opening is shown to reach.
    pub fn has_lapsed(&self) -> bool {
        self.verdict == Verdict::Declared && self.owed.goal.is_some()
    }

    /// Whether it claims that some run gets somewhere. Any other claims that no run goes wrong.
    pub fn is_reachability(&self) -> bool {
        self.owed.goal.is_some_and(Goal::is_reachability)
    }

    /// Whether it is a `possible`, which one run makes PROVEN, and which promises nothing of any other run.
    pub fn is_possible(&self) -> bool {
        matches!(self.owed.goal, Some(Goal::Possible(_)))
    }

    /// Its verdict for people: the verdict's own word, unless that would mislead.
    pub fn reads(&self) -> &'static str {
        match (self.verdict, self.method) {
            (_, Method::None) if self.has_lapsed() => "no longer shown to be possible",
            _ if self.has_lapsed() => "no longer possible",
            (Verdict::Proven, _) if self.is_possible() => "possible",
            (verdict, _) => verdict.word(),
        }
    }

    /// Whether it is false, and a run shows that. No allowance lets such an obligation through.
    pub fn has_counterexample(&self) -> bool {
        self.verdict == Verdict::Violated && self.run.is_some()
    }
}
