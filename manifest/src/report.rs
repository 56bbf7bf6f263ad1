//! A verdict for each obligation, from the judge's rulings.

use std::sync::Arc;

use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::obligation::Property;
use proof_manifest_kernel::Certificate;
use proof_manifest_model::MODEL_VERSION;
use proof_manifest_seal::exposure::Exposed;
use proof_manifest_seal::finding::{Finding, Findings, Run, Start};
use proof_manifest_seal::judged::Judged;

use crate::contract::Contract;
use crate::error::{ErrorKind, Result};
use crate::exposure::Exposure;
use crate::options::Options;
use crate::verdict::{Method, Verdict};
use crate::{format1, summary, text};

/// What is known of a contract. Only checked evidence makes one, and it cannot be edited.
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) contract: Contract,
    pub(crate) options: Options,
    pub(crate) properties: Vec<Row>,
    pub(crate) obligations: Vec<Obligation>,
    pub(crate) invariants: Vec<String>,
    pub(crate) grounds: Grounds,
    pub(crate) exposed: Option<Arc<Exposed>>,
    pub(crate) reaches_from_first_state: bool,
}

/// The checked evidence that a report still has.
#[derive(Clone, Debug)]
pub(crate) enum Grounds {
    /// It is about some obligations only, by one engine only, or from two files.
    None,
    Judged(Arc<Judged>),
    Format1(Arc<format1::Proofs>),
}

/// One of the thirteen properties, with the worst verdict among its obligations.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// As `pool-safety`.
    pub property: &'static str,
    /// The worst verdict among its obligations.
    pub verdict: Verdict,
    /// One line on what was shown, and how.
    pub summary: String,
}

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
    /// The positions in [`Report::invariants`] of those that the proof rests on.
    pub invariants: Vec<usize>,
    /// For UNKNOWN what was tried, and for UNSUPPORTED the construct to blame.
    pub cause: Option<String>,
    #[doc(hidden)]
    pub goal: Option<Goal>,
    #[doc(hidden)]
    pub span: Span,
    #[doc(hidden)]
    pub cause_span: Option<Span>,
    #[doc(hidden)]
    pub trace: Option<Run>,
    pub(crate) lead: Lead,
}

/// For UNKNOWN, where the prover got stuck.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lead {
    /// The step that it could not rule out, in words.
    pub step: Option<String>,
    /// A declaration that would rule it out.
    pub invariant: Option<String>,
}

impl Obligation {
    /// Whether it claims that some run gets somewhere. Any other claims that no run goes wrong.
    pub fn is_reachability(&self) -> bool {
        self.goal.is_some_and(Goal::is_reachability)
    }

    /// Whether it is a `possible`, which one run makes PROVEN, and which promises nothing of any other run.
    pub fn is_possible(&self) -> bool {
        matches!(self.goal, Some(Goal::Possible(_)))
    }

    /// Whether it is unchanged code, or an unchanged `possible`, that no run from the opening is shown to reach.
    /// Its verdict is then DECLARED.
    pub fn has_lapsed(&self) -> bool {
        self.verdict == Verdict::Declared && self.goal.is_some()
    }

    /// Its verdict for people: the verdict's own word, unless that would mislead.
    pub fn reads(&self) -> String {
        match (self.verdict, self.method) {
            (_, Method::None) if self.has_lapsed() => "no longer shown to be possible".into(),
            _ if self.has_lapsed() => "no longer possible".into(),
            (Verdict::Proven, _) if self.is_possible() => "possible".into(),
            (verdict, _) => verdict.to_string(),
        }
    }

    /// Whether it is false, and a run shows that. No allowance lets such an obligation through.
    pub fn has_counterexample(&self) -> bool {
        self.verdict == Verdict::Violated && self.trace.is_some()
    }

    fn of(finding: &Finding) -> Self {
        let owed = &finding.owed;
        let (cause_span, cause) = finding.unsupported.clone().unzip();
        Self {
            id: owed.id.clone(),
            property: owed.property.name(),
            subject: owed.subject.clone(),
            statement: summary::statement(owed),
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
            trace: finding.run.clone(),
            lead: Lead::default(),
        }
    }
}

/// For goals without a ruling, what was tried and where it got stuck.
#[cfg(feature = "prove")]
pub(crate) type Attempts = std::collections::BTreeMap<Goal, (String, Lead)>;

impl Report {
    /// A report without verdicts, which is enough to compare what two contracts mean. It lists no obligations, so
    /// its lack of blockers proves nothing.
    pub fn unchecked(contract: &Contract) -> Self {
        let (properties, obligations, invariants) = Default::default();
        Self {
            contract: contract.clone(),
            options: Options::default(),
            properties,
            obligations,
            invariants,
            grounds: Grounds::None,
            exposed: None,
            reaches_from_first_state: false,
        }
    }

    /// The findings in words. They must be those of the obligations that `options.only` selects.
    pub(crate) fn of(contract: &Contract, options: &Options, findings: &Findings, grounds: Grounds) -> Self {
        let mut report = Self {
            contract: contract.clone(),
            options: options.clone(),
            properties: Vec::new(),
            obligations: findings.each.iter().map(Obligation::of).collect(),
            invariants: findings.invariants.clone(),
            grounds,
            exposed: None,
            reaches_from_first_state: findings.reaches_from_first_state,
        };
        let rows = Property::ALL
            .into_iter()
            .filter(|property| property.is_static() || options.selects_all_of(*property));
        report.properties = rows.map(|property| summary::row(&report, property)).collect();
        report
    }

    pub(crate) fn of_judged(contract: &Contract, options: &Options, judged: Judged) -> Self {
        let (judged, is_whole) = (Arc::new(judged), options.only.is_none() && options.engine.is_none());
        let grounds = if is_whole { Grounds::Judged(judged.clone()) } else { Grounds::None };
        Self::of(contract, options, judged.findings(), grounds)
    }

    /// Lists the obligations, and lets `offer` put evidence before a judge.
    #[cfg(feature = "prove")]
    pub(crate) fn judged(
        contract: &Contract,
        options: &Options,
        budget: u64,
        offer: impl FnOnce(
            &mut proof_manifest_seal::judge::Judge,
            &[proof_manifest_dsl::obligation::ObligationSpec],
        ) -> Result<Attempts>,
    ) -> Result<Self> {
        let (checked, prefix) = (contract.checked(), options.only.as_deref().unwrap_or(""));
        let owed = proof_manifest_dsl::obligation::obligations_under(checked, prefix);
        if owed.is_empty() && !Property::ALL.iter().any(|property| options.selects_all_of(*property)) {
            return Err(
                ErrorKind::Malformed.because(format!("no obligation has an id that starts with `{prefix}`"))
            );
        }
        let mut attempts = Attempts::new();
        let judged = Judged::of(checked, contract.opening.as_deref(), owed, budget, |judge, owed| {
            offer(judge, owed).map(|tried| attempts.extend(tried))
        })?;
        let mut report = Self::of_judged(contract, options, judged);
        for each in report.obligations.iter_mut().filter(|each| each.verdict == Verdict::Unknown) {
            if let Some((tried, lead)) = each.goal.and_then(|goal| attempts.remove(&goal)) {
                (each.cause, each.lead) = (Some(tried), lead);
            }
        }
        Ok(report)
    }

    /// The evidence, if a manifest can hold it.
    pub(crate) fn sealable(&self) -> Result<&Judged> {
        let cause = match &self.grounds {
            Grounds::Judged(judged) => return Ok(judged),
            Grounds::None => "only a report on all obligations, by all engines, can be sealed",
            Grounds::Format1(_) => {
                "the proofs of a manifest of format 1 cannot be sealed again; prove its contract anew"
            }
        };
        Err(ErrorKind::Malformed.because(cause))
    }

    /// The certificate from this start that passed the kernel.
    pub(crate) fn certificate(&self, from: Start) -> Option<&Certificate> {
        match &self.grounds {
            Grounds::None => None,
            Grounds::Judged(_) if from != Start::of(self.contract.has_opening()) => None,
            Grounds::Judged(judged) => Some(&judged.rulings().certified()?.1),
            Grounds::Format1(proofs) => proofs.certificate(from),
        }
    }

    /// The state that an obligation is judged from.
    pub(crate) fn start_of(&self, obligation: &Obligation) -> Start {
        Start::of(
            self.contract.has_opening() && !(self.reaches_from_first_state && obligation.is_reachability()),
        )
    }

    pub(crate) fn model_version(&self) -> u32 {
        if matches!(self.grounds, Grounds::Format1(_)) { format1::MODEL_VERSION } else { MODEL_VERSION }
    }

    /// The contract that it is about.
    pub fn contract(&self) -> &Contract {
        &self.contract
    }

    /// The rows, in the manifest's order. One that was not checked is absent.
    pub fn properties(&self) -> &[Row] {
        &self.properties
    }

    /// Every obligation that was checked, by property and then in source order.
    pub fn obligations(&self) -> &[Obligation] {
        &self.obligations
    }

    /// The invariants that the proofs rest on, in the contract's own names and units.
    pub fn invariants(&self) -> &[String] {
        &self.invariants
    }

    /// The checked exposure, if it has one, as the report of a manifest of format 2 does.
    pub fn exposure(&self) -> Option<Vec<Exposure>> {
        Some(Exposure::all_of(&self.contract, self.exposed.as_ref()?))
    }

    /// An obligation's counterexample or witness, as a log in JSON Lines.
    pub fn log_of(&self, obligation: &Obligation) -> Option<String> {
        Some(self.contract.log_of(obligation.trace.as_ref()?))
    }

    /// The obligations whose verdicts are worse than the options accept, and which they do not allow.
    pub fn blockers<'r>(&'r self, options: &'r Options) -> impl Iterator<Item = &'r Obligation> {
        self.too_weak(options).filter(|each| each.has_counterexample() || !options.allow.contains(&each.id))
    }

    pub(crate) fn too_weak<'r>(&'r self, options: &'r Options) -> impl Iterator<Item = &'r Obligation> {
        self.obligations.iter().filter(|each| each.verdict > options.least_for(each.property))
    }
}

/// An error that names the first few obligations that block, if any does.
pub(crate) fn refuse_blockers(blockers: &[&Obligation]) -> Result<()> {
    let mut named: Vec<String> =
        blockers.iter().take(5).map(|each| format!("{} is {}", each.id, each.verdict)).collect();
    match blockers.len() - named.len() {
        _ if named.is_empty() => return Ok(()),
        0 => {}
        more => named.push(format!("{more} more fall short")),
    }
    Err(ErrorKind::Blocked.because(text::listed(named)))
}
