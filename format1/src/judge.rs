//! The one place where evidence becomes a ruling.
//!
//! Whoever offers evidence is not trusted. A certificate is checked by the kernel against a model that the
//! judge lowers itself, a trace is replayed on the interpreter, and a search is run here. [`Rulings`] can be
//! built nowhere else.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Lowered, Unsupported, lower};
use proof_manifest_checker as checker;
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Halt, Machine, State, enforces_anything};
use proof_manifest_dsl::trace::Trace;
use proof_manifest_kernel as kernel;

use crate::error::{ErrorKind, Result};

/// The terms that the kernel may handle for each unit of the budget.
const KERNEL_TERMS_PER_UNIT: u64 = 2;

/// What checked evidence says about whether some run hits a goal.
#[derive(Clone, Debug)]
pub enum Ruling {
    /// This run does.
    Hit(Trace),
    /// None does, by these lemmas of the certificate and the run time's refusal to break these promises.
    Certified { lemmas: Vec<usize>, refusals: Vec<Goal> },
    /// None does: every state was visited.
    Exhausted { states: u64, enforcement: bool },
    /// No run of at most this many events does.
    Bounded { depth: u64, states: u64, enforcement: bool },
}

impl Ruling {
    /// A ruling gives way only to a stronger one.
    fn strength(&self) -> (u8, u64) {
        match self {
            Self::Bounded { depth, .. } => (0, *depth),
            Self::Exhausted { enforcement: true, .. } => (1, 0),
            Self::Certified { refusals, .. } if !refusals.is_empty() => (2, 0),
            Self::Exhausted { .. } => (3, 0),
            Self::Certified { .. } => (4, 0),
            Self::Hit(_) => (5, 0),
        }
    }

    fn rules_out_every_run(&self) -> bool {
        matches!(self, Self::Certified { .. } | Self::Exhausted { .. })
    }
}

/// Judges the goals of one contract from one state.
pub struct Judge<'c> {
    contract: &'c Contract,
    start: State,
    goals: Vec<Goal>,
    model: OnceCell<Result<Lowered, Unsupported>>,
    machine: Option<Machine<'c>>,
    /// The work that all replays together may do, and the kernel as much again.
    budget: u64,
    certificate: Option<kernel::Certificate>,
    rulings: BTreeMap<Goal, Ruling>,
}

/// All that a judge accepted.
pub struct Rulings {
    by_goal: BTreeMap<Goal, Ruling>,
    certified: Option<(Lowered, kernel::Certificate)>,
    unsupported: Option<Unsupported>,
}

impl Rulings {
    pub fn of(&self, goal: Goal) -> Option<&Ruling> {
        self.by_goal.get(&goal)
    }

    /// The certificate that passed, and the model that it is about.
    pub fn certified(&self) -> Option<&(Lowered, kernel::Certificate)> {
        self.certified.as_ref()
    }

    pub fn into_certified(self) -> Option<(Lowered, kernel::Certificate)> {
        self.certified
    }

    /// Why there is no model, if one was asked for.
    pub fn unsupported(&self) -> Option<&Unsupported> {
        self.unsupported.as_ref()
    }
}

impl<'c> Judge<'c> {
    pub fn new(contract: &'c Contract, start: State, goals: Vec<Goal>, budget: u64) -> Self {
        let (model, rulings) = (OnceCell::new(), BTreeMap::new());
        Self { contract, start, goals, model, machine: None, budget, certificate: None, rulings }
    }

    pub fn contract(&self) -> &'c Contract {
        self.contract
    }

    pub fn goals(&self) -> &[Goal] {
        &self.goals
    }

    pub fn ruling(&self, goal: Goal) -> Option<&Ruling> {
        self.rulings.get(&goal)
    }

    /// The model, whose target `i` is goal `i`. It is lowered when first asked for.
    pub fn model(&self) -> Result<&Lowered, &Unsupported> {
        self.model.get_or_init(|| lower(self.contract, &self.start, &self.goals)).as_ref()
    }

    /// Checks the one certificate. A flaw anywhere in it rejects all of it.
    pub fn certify(&mut self, certificate: kernel::Certificate) -> Result<()> {
        if self.certificate.is_some() {
            return Err(ErrorKind::Internal.because("a second certificate was offered"));
        }
        let lowered = self
            .model()
            .map_err(|why| ErrorKind::Unverified.because(format!("there is no model: {}", why.cause)))?;
        let terms = self.budget.saturating_mul(KERNEL_TERMS_PER_UNIT);
        let checked =
            kernel::check_within(&lowered.model, &certificate, terms).map_err(|why| match why.flaw {
                kernel::Flaw::OutOfWork => ErrorKind::Limit.because("the budget ran out in its certificate"),
                _ => ErrorKind::Unverified.because(format!("the kernel refuses the certificate: {why}")),
            })?;
        let rulings = self.goals.iter().enumerate().filter_map(|(target, goal)| {
            let kernel::Support { lemmas, refusals } = checked.support(target)?;
            let refusals = refusals.into_iter().map(|number| lowered.enforced[number]).collect();
            Some((*goal, Ruling::Certified { lemmas, refusals }))
        });
        let rulings: Vec<(Goal, Ruling)> = rulings.collect();
        self.certificate = Some(certificate);
        rulings.into_iter().try_for_each(|(goal, ruling)| self.rule(goal, ruling))
    }

    /// Replays a trace that is said to hit the goal.
    pub fn replay(&mut self, goal: Goal, trace: Trace) -> Result<()> {
        let machine = self
            .machine
            .get_or_insert_with(|| Machine::new(self.contract, self.start.clone()).with_budget(self.budget));
        let hits: BTreeSet<Goal> = match machine.trial(&trace) {
            Ok(Some(hits)) if hits.contains(&goal) => hits,
            Ok(Some(_)) => {
                return Err(ErrorKind::Unverified.because("its run does not show what it is said to"));
            }
            Ok(None) => return Err(ErrorKind::Unverified.because("the contract refuses a line of its run")),
            Err(Halt::Budget) => {
                return Err(ErrorKind::Limit.because("the budget ran out in its run"));
            }
            Err(halt) => return Err(ErrorKind::Limit.because(halt)),
        };
        match hits.into_iter().find(|hit| self.ruling(*hit).is_some_and(Ruling::rules_out_every_run)) {
            Some(refuted) => Err(self.contradiction(refuted)),
            None => self.rule(goal, Ruling::Hit(trace)),
        }
    }

    /// Searches the runs within the limits. Without enforcement there are more runs, so finding no
    /// hit says more and finding one says nothing. Returns what the search found for each goal.
    pub fn search(&mut self, goals: &[Goal], limits: &checker::Limits) -> Result<checker::Searched> {
        let report = checker::search(self.contract, &self.start, goals, limits);
        let enforcement = limits.enforcement && enforces_anything(self.contract);
        for (goal, found) in goals.iter().zip(&report.answers) {
            match found {
                checker::Answer::Hit(trace) if limits.enforcement => self.replay(*goal, trace.clone())?,
                checker::Answer::Exhausted { states } => {
                    self.rule(*goal, Ruling::Exhausted { states: *states, enforcement })?;
                }
                checker::Answer::Complete { depth } if *depth > 0 && !goal.is_reachability() => {
                    self.rule(*goal, Ruling::Bounded { depth: *depth, states: report.states, enforcement })?;
                }
                _ => {}
            }
        }
        Ok(report)
    }

    /// Keeps of a search's ruling only that no run of `depth` events hits the goal, which is all that was sealed.
    pub fn narrow(&mut self, goal: Goal, depth: u64) {
        if let Some(ruling) = self.rulings.get_mut(&goal).filter(|_| depth > 0 && !goal.is_reachability())
            && let Ruling::Exhausted { states, enforcement } = *ruling
        {
            *ruling = Ruling::Bounded { depth, states, enforcement };
        }
    }

    fn rule(&mut self, goal: Goal, ruling: Ruling) -> Result<()> {
        if let Some(earlier) = self.rulings.get(&goal) {
            let both = [earlier, &ruling];
            if both.iter().any(|each| matches!(each, Ruling::Hit(_)))
                && both.iter().any(|each| each.rules_out_every_run())
            {
                return Err(self.contradiction(goal));
            }
            if earlier.strength() >= ruling.strength() {
                return Ok(());
            }
        }
        self.rulings.insert(goal, ruling);
        Ok(())
    }

    /// A proof and a run disagree, so something trusted is wrong, and no ruling may stand.
    fn contradiction(&mut self, goal: Goal) -> crate::error::Error {
        (self.rulings, self.certificate) = (BTreeMap::new(), None);
        ErrorKind::Internal.because(format!("a run hits {goal:?}, which a proof rules out"))
    }

    pub fn finish(self) -> Rulings {
        let (lowered, unsupported) = match self.model.into_inner() {
            Some(Ok(lowered)) => (Some(lowered), None),
            Some(Err(unsupported)) => (None, Some(unsupported)),
            None => (None, None),
        };
        Rulings { by_goal: self.rulings, certified: lowered.zip(self.certificate), unsupported }
    }
}
