//! Holds a report against the runs that are known.

use std::collections::BTreeMap;

use proof_manifest::{Method, Obligation, Report, Verdict};
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{State, enforces_anything, hits};
use proof_manifest_dsl::trace::Trace;
use proof_manifest_testkit::{Effort, exhaust};

/// What is known of the runs from one state.
pub struct Known {
    start: State,
    /// Each goal that a run hits, with that run.
    hits: BTreeMap<Goal, Trace>,
    /// The same, where `enforced` refuses nothing.
    unenforced_hits: BTreeMap<Goal, Trace>,
    /// No other goal is ever hit.
    pub is_whole: bool,
}

impl Known {
    pub fn nothing_from(start: &State) -> Self {
        Self {
            start: start.clone(),
            hits: BTreeMap::new(),
            unenforced_hits: BTreeMap::new(),
            is_whole: false,
        }
    }

    pub fn by_trying_every_run(contract: &Contract, start: State, lines: usize) -> Self {
        let effort = Effort { lines, ..Effort::default() };
        let truth = exhaust(contract, &start, effort);
        let unenforced = enforces_anything(contract)
            .then(|| exhaust(contract, &start, Effort { enforcement: false, ..effort }).hits);
        Self {
            start,
            hits: truth.hits,
            unenforced_hits: unenforced.unwrap_or_default(),
            is_whole: truth.is_whole,
        }
    }

    /// Learns what the run hits, unless the contract refuses it.
    pub fn try_run(&mut self, contract: &Contract, run: &Trace) {
        for goal in hits(contract, &self.start, run).unwrap_or_default() {
            self.hits.entry(goal).or_insert_with(|| run.clone());
        }
    }

    pub fn is_hit(&self, goal: Goal) -> bool {
        self.hits.contains_key(&goal)
    }

    /// What is wrong with the verdicts, which must be about runs from this start.
    pub fn objections(&self, report: &Report) -> Vec<String> {
        let contract = report.contract().checked();
        assert_eq!(self.start, report.contract().start());
        let each = report.obligations().iter().filter_map(|each| {
            Some(format!("{} is {}, but {}", each.id, each.verdict, self.objection(contract, each)?))
        });
        each.collect()
    }

    fn objection(&self, contract: &Contract, obligation: &Obligation) -> Option<String> {
        let goal = obligation.goal?;
        let unenforced = self.unenforced_hits.get(&goal).filter(|_| obligation.assumptions.is_empty());
        let run = self.hits.get(&goal).or(unenforced);
        let contradiction = |run: &Trace| format!("this run hits it: {run:?}");
        match (obligation.verdict, goal.is_reachability()) {
            (Verdict::Declared, true) if obligation.method == Method::None => None,
            (Verdict::Proven | Verdict::Enforced, false) | (Verdict::Violated | Verdict::Declared, true) => {
                run.map(contradiction)
            }
            (Verdict::Violated, false) | (Verdict::Proven, true) => {
                let shown = obligation.trace().and_then(|run| hits(contract, &self.start, run));
                let is_possible = self.is_hit(goal) || !self.is_whole;
                (!is_possible || !shown.is_some_and(|shown| shown.contains(&goal)))
                    .then(|| "no run hits it".into())
            }
            (Verdict::Bounded, false) => run
                .filter(|run| Some(depth(contract, run, obligation.method)) <= obligation.depth)
                .map(contradiction),
            // The judge hides a wrong proof or run behind UNKNOWN.
            (Verdict::Unknown | Verdict::Unsupported, _) => {
                obligation.cause.clone().filter(|cause| cause.contains("fault in this tool"))
            }
            _ => Some("such an obligation cannot be".into()),
        }
    }
}

/// At least the run's depth, as the method counts it.
fn depth(contract: &Contract, run: &Trace, method: Method) -> u64 {
    let events: u64 = run.iter().flat_map(|line| &line.call).map(|call| call.repeat).sum();
    let days =
        contract.term.zip(run.last().and_then(|line| line.date)).map(|(term, day)| day - term.first + 1);
    let timed = days.unwrap_or(0).unsigned_abs() * contract.timers.len().max(1) as u64;
    events + if method == Method::BoundedSteps { timed } else { 0 }
}
