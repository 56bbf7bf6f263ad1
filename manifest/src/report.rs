//! A verdict for each obligation, from the judge's rulings.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::{Contract as Checked, Span};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{State, is_enforced};
use proof_manifest_dsl::obligation::{self, Property};
use proof_manifest_dsl::trace::Trace;

use crate::contract::Contract;
use crate::error::{ErrorKind, Result};
use crate::evidence::{Evidence, Start};
use crate::judge::{Judge, Ruling, Rulings};
use crate::options::Options;
use crate::verdict::{Method, Verdict};
use crate::{summary, text};

/// What is known of a contract. Only checked evidence makes one, and it cannot be edited.
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) contract: Contract,
    pub(crate) options: Options,
    pub(crate) properties: Vec<Row>,
    pub(crate) obligations: Vec<Obligation>,
    pub(crate) invariants: Vec<String>,
    /// What a manifest seals, if this report can be sealed.
    pub(crate) evidence: Option<Evidence>,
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
    pub trace: Option<Trace>,
}

impl Obligation {
    /// Whether it claims that some run gets somewhere. Any other claims that no run goes wrong.
    pub fn is_reachability(&self) -> bool {
        self.goal.is_some_and(Goal::is_reachability)
    }

    /// Whether it is false, and a run shows that. No allowance lets such an obligation through.
    pub fn has_counterexample(&self) -> bool {
        self.verdict == Verdict::Violated && self.trace.is_some()
    }

    fn unjudged(owed: obligation::Obligation) -> Self {
        let (verdict, method) = if owed.goal.is_some() {
            (Verdict::Unknown, Method::None)
        } else {
            (Verdict::Declared, Method::Static)
        };
        Self {
            id: owed.id,
            property: owed.property.name(),
            subject: owed.subject,
            statement: owed.statement,
            prose: owed.prose,
            trivial: owed.trivial,
            verdict,
            method,
            depth: None,
            states: None,
            assumptions: Vec::new(),
            invariants: Vec::new(),
            cause: None,
            goal: owed.goal,
            span: owed.span,
            cause_span: None,
            trace: None,
        }
    }
}

/// For goals without a ruling, what was tried.
pub(crate) type Attempts = BTreeMap<Goal, String>;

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
            evidence: None,
        }
    }

    /// Lists the obligations, lets `offer` put evidence before a judge for each start, and reads off the verdicts.
    pub(crate) fn judged(
        contract: &Contract,
        options: &Options,
        budget: u64,
        mut offer: impl FnMut(Start, &mut Judge, &[Obligation]) -> Result<Attempts>,
    ) -> Result<Self> {
        let (checked, prefix) = (contract.checked(), options.only.as_deref().unwrap_or(""));
        let owed = obligation::obligations_under(checked, prefix).into_iter().map(Obligation::unjudged);
        let mut report =
            Self { options: options.clone(), obligations: owed.collect(), ..Self::unchecked(contract) };
        let is_whole = |property: &Property| format!("{}/", property.name()).starts_with(prefix);
        if report.obligations.is_empty() && !Property::ALL.iter().any(is_whole) {
            return Err(
                ErrorKind::Malformed.because(format!("no obligation has an id that starts with `{prefix}`"))
            );
        }

        let starts =
            if contract.has_opening() { &[Start::Opening, Start::First][..] } else { &[Start::First] };
        let mut evidence = (options.only.is_none() && options.engine.is_none()).then(Evidence::default);
        for &start in starts {
            let goals = report.obligations.iter().filter_map(|each| each.goal);
            let goals = goals.filter(|goal| Start::of(contract, *goal) == start).collect();
            let state = if start == Start::First { State::first(checked) } else { contract.start() };
            let mut judge = Judge::new(checked, state, goals, budget);
            let attempts = offer(start, &mut judge, &report.obligations)?;
            let rulings = judge.finish();
            report.read_off(start, &rulings, attempts);
            if let Some(evidence) = &mut evidence {
                evidence.record(checked, start, &rulings, &report.obligations);
            }
        }
        report.evidence = evidence;
        let rows = Property::ALL.into_iter().filter(|property| property.is_static() || is_whole(property));
        report.properties = rows.map(|property| summary::row(&report, property)).collect();
        Ok(report)
    }

    fn read_off(&mut self, start: Start, rulings: &Rulings, mut attempts: Attempts) {
        let checked = self.contract.checked();
        let enforced = enforced_ids(checked);
        let ids_of = |goals: &mut dyn Iterator<Item = &Goal>| -> Vec<String> {
            let ids: BTreeSet<String> = goals
                .map(|goal| enforced.get(goal).cloned().unwrap_or_else(|| format!("{goal:?}")))
                .collect();
            ids.into_iter().collect()
        };
        let every_refusal = |enforcement| if enforcement { ids_of(&mut enforced.keys()) } else { Vec::new() };
        let mut position_of_lemma = BTreeMap::new();
        let mut position_of_text: BTreeMap<String, usize> =
            self.invariants.iter().cloned().zip(0..).collect();

        for each in &mut self.obligations {
            let Some(goal) = each.goal.filter(|goal| Start::of(&self.contract, *goal) == start) else {
                continue;
            };
            let Some(ruling) = rulings.of(goal) else {
                each.cause = attempts.remove(&goal);
                if let Some(unsupported) = rulings.unsupported() {
                    each.verdict = Verdict::Unsupported;
                    (each.cause, each.cause_span) =
                        (Some(unsupported.cause.to_string()), Some(unsupported.span));
                }
                continue;
            };
            match ruling {
                Ruling::Hit(trace) => (each.method, each.trace) = (Method::Replay, Some(trace.clone())),
                Ruling::Certified { lemmas, refusals } => {
                    (each.method, each.assumptions) = (Method::Invariant, ids_of(&mut refusals.iter()));
                    let Some((lowered, certificate)) = rulings.certified() else { continue };
                    let positions = lemmas.iter().map(|lemma| {
                        *position_of_lemma.entry(*lemma).or_insert_with(|| {
                            let text = lowered.describe(checked, &certificate.lemmas[*lemma]);
                            *position_of_text.entry(text).or_insert_with_key(|text| {
                                self.invariants.push(text.clone());
                                self.invariants.len() - 1
                            })
                        })
                    });
                    each.invariants = positions.collect::<BTreeSet<usize>>().into_iter().collect();
                }
                Ruling::Exhausted { states, enforcement } => {
                    (each.method, each.states) = (Method::Exhaustion, Some(*states));
                    each.assumptions = every_refusal(*enforcement);
                }
                Ruling::Bounded { depth, states, enforcement } => {
                    let is_endless = checked.term.is_some_and(|term| term.last.is_none());
                    each.method = if is_endless { Method::BoundedSteps } else { Method::BoundedEvents };
                    (each.depth, each.states) = (Some(*depth), Some(*states));
                    each.assumptions = every_refusal(*enforcement);
                }
            }
            each.verdict = match (ruling, goal.is_reachability()) {
                (Ruling::Bounded { .. }, _) => Verdict::Bounded,
                (Ruling::Hit(_), true) => Verdict::Proven,
                (Ruling::Hit(_), false) | (_, true) => Verdict::Violated,
                _ if is_enforced(checked, goal) && !each.assumptions.is_empty() => Verdict::Enforced,
                _ => Verdict::Proven,
            };
        }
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

    /// An obligation's counterexample or witness, as a log in JSON Lines.
    pub fn log_of(&self, obligation: &Obligation) -> Option<String> {
        let lines = obligation.trace.as_ref()?.iter();
        Some(lines.map(|line| crate::log::write_line(self.contract.checked(), line) + "\n").collect())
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

/// The id of each promise that the run time enforces, whatever `--only` selects.
fn enforced_ids(contract: &Checked) -> BTreeMap<Goal, String> {
    if !proof_manifest_dsl::interpret::enforces_anything(contract) {
        return BTreeMap::new();
    }
    let promises = obligation::promises(contract).into_iter().filter_map(|each| Some((each.goal?, each.id)));
    promises.filter(|(goal, _)| is_enforced(contract, *goal)).collect()
}
