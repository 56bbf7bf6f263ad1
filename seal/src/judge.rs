//! The one place where evidence becomes a ruling. Proving and verifying both go through it.
//!
//! Whoever offers evidence is not trusted. A certificate is checked by the kernel against a model that the
//! judge makes itself, a trace is replayed on the interpreter, and a search is run here. [`Rulings`] can be
//! built nowhere else.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use proof_manifest_checker as checker;
use proof_manifest_dsl::contract::Contract;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Halt, Machine, Observer, Outcome, State, enforces_anything};
use proof_manifest_dsl::trace::{Line, Trace};
use proof_manifest_kernel as kernel;
use proof_manifest_model::{Translation, Unsupported, translate};

use crate::error::{BadEvidence, Error, OwnFault, PastLimit, Result};
use crate::finding::Run;

/// The terms that the kernel may handle for each unit of the budget.
const KERNEL_TERMS_PER_UNIT: u64 = 2;

/// What checked evidence says about whether some run hits a goal.
#[derive(Clone, Debug)]
pub enum Ruling {
    /// This run does, and on its way it reaches these goals.
    Hit { run: Run, reaches: Arc<[Goal]> },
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
            Self::Hit { .. } => (5, 0),
        }
    }

    pub(crate) fn rules_out_every_run(&self) -> bool {
        matches!(self, Self::Certified { .. } | Self::Exhausted { .. })
    }
}

/// Judges the goals of one contract from one state.
pub struct Judge<'c> {
    contract: &'c Contract,
    start: State,
    goals: Vec<Goal>,
    is_own: BTreeSet<Goal>,
    model: OnceCell<Result<Translation, Unsupported>>,
    machine: Option<Machine<'c>>,
    /// The work that all replays together may do, and the kernel as much again.
    budget: u64,
    certificate: Option<kernel::Certificate>,
    rulings: BTreeMap<Goal, Ruling>,
    /// The promises that a run broke on its way to another goal. Each counts unless it gets a run of its own.
    broken_in_passing: BTreeMap<Goal, Run>,
}

/// All that a judge accepted.
#[derive(Debug)]
pub struct Rulings {
    by_goal: BTreeMap<Goal, Ruling>,
    certified: Option<(Translation, kernel::Certificate)>,
    unsupported: Option<Unsupported>,
}

impl Rulings {
    pub fn of(&self, goal: Goal) -> Option<&Ruling> {
        self.by_goal.get(&goal)
    }

    /// The certificate that passed, and the model that it is about.
    pub fn certified(&self) -> Option<&(Translation, kernel::Certificate)> {
        self.certified.as_ref()
    }

    /// Why there is no model, if one was asked for.
    pub fn unsupported(&self) -> Option<&Unsupported> {
        self.unsupported.as_ref()
    }
}

impl<'c> Judge<'c> {
    pub fn new(contract: &'c Contract, start: State, goals: Vec<Goal>, budget: u64) -> Self {
        let (model, machine, certificate, rulings, broken_in_passing) = Default::default();
        let is_own = goals.iter().copied().collect();
        Self {
            contract,
            start,
            goals,
            is_own,
            model,
            machine,
            budget,
            certificate,
            rulings,
            broken_in_passing,
        }
    }

    pub fn contract(&self) -> &'c Contract {
        self.contract
    }

    pub fn start(&self) -> &State {
        &self.start
    }

    pub fn goals(&self) -> &[Goal] {
        &self.goals
    }

    pub fn ruling(&self, goal: Goal) -> Option<&Ruling> {
        self.rulings.get(&goal)
    }

    /// The model, whose target `i` is goal `i`. It is made when first asked for.
    pub fn model(&self) -> Result<&Translation, &Unsupported> {
        self.model.get_or_init(|| translate(self.contract, &self.start, &self.goals)).as_ref()
    }

    /// Checks the one certificate. A flaw anywhere in it rejects all of it.
    pub fn certify(&mut self, certificate: kernel::Certificate) -> Result<()> {
        if self.certificate.is_some() {
            return Err(OwnFault::SecondCertificate.into());
        }
        let translation = self.model().map_err(|why| BadEvidence::NoModel { cause: why.cause.clone() })?;
        let checked = check(translation, &certificate, self.budget)?;
        let rulings = self.goals.iter().enumerate().filter_map(|(target, goal)| {
            let kernel::Support { lemmas, refusals } = checked.support(target)?;
            let refusals = refusals.into_iter().map(|number| translation.enforced[number]).collect();
            Some((*goal, Ruling::Certified { lemmas, refusals }))
        });
        let rulings: Vec<(Goal, Ruling)> = rulings.collect();
        self.certificate = Some(certificate);
        rulings.into_iter().try_for_each(|(goal, ruling)| self.rule(goal, ruling))
    }

    /// Replays a trace that is said to hit the goal.
    pub fn replay(&mut self, goal: Goal, trace: Trace) -> Result<()> {
        self.replay_for_all(&[goal], trace)
    }

    /// Replays a trace that is said to hit each of the goals.
    pub fn replay_for_all(&mut self, goals: &[Goal], trace: Trace) -> Result<()> {
        let machine = self
            .machine
            .get_or_insert_with(|| Machine::new(self.contract, self.start.clone()).with_budget(self.budget));
        let hits = machine.undoing(&trace, |machine| first_hits(machine, &trace))?;
        if !goals.iter().all(|goal| hits.contains_key(goal)) {
            return Err(BadEvidence::NotShown.into());
        }
        if let Some(refuted) =
            hits.keys().find(|hit| self.ruling(**hit).is_some_and(Ruling::rules_out_every_run))
        {
            return Err(self.contradiction(*refuted));
        }
        let (run, length) = (Run::from(trace), goals.iter().map(|goal| hits[goal]).max().unwrap_or(0));
        let mut reaches = Vec::new();
        for (&goal, &lines) in hits.iter().filter(|(goal, _)| self.is_own.contains(goal)) {
            if !goal.is_reachability() {
                self.broken_in_passing.entry(goal).or_insert_with(|| run.first(lines));
            } else if lines <= length {
                reaches.push(goal);
            }
        }
        let reaches: Arc<[Goal]> = reaches.into();
        goals.iter().try_for_each(|goal| {
            let reaches = if hits[goal] == length { reaches.clone() } else { Arc::default() };
            self.rule(*goal, Ruling::Hit { run: run.first(hits[goal]), reaches })
        })
    }

    /// Searches the runs within the limits. Without enforcement there are more runs, so finding no
    /// hit says more and finding one says nothing. One that stops short of its depth rules nothing out.
    /// Returns what the search found for each goal.
    pub fn search(&mut self, goals: &[Goal], limits: &checker::Limits) -> Result<checker::Searched> {
        let report = checker::search(self.contract, &self.start, goals, limits);
        let enforcement = limits.enforcement && enforces_anything(self.contract);
        for (goal, found) in goals.iter().zip(&report.answers) {
            match found {
                checker::Answer::Hit(trace) if limits.enforcement => self.replay(*goal, trace.clone())?,
                checker::Answer::Exhausted { states } => {
                    self.rule(*goal, Ruling::Exhausted { states: *states, enforcement })?;
                }
                checker::Answer::Complete { depth }
                    if *depth >= limits.depth.max(1) && !goal.is_reachability() =>
                {
                    self.rule(
                        *goal,
                        Ruling::Bounded { depth: limits.depth, states: report.states, enforcement },
                    )?;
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
            if both.iter().any(|each| matches!(each, Ruling::Hit { .. }))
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
    fn contradiction(&mut self, goal: Goal) -> Error {
        (self.rulings, self.certificate) = (BTreeMap::new(), None);
        OwnFault::Contradiction(goal).into()
    }

    pub fn finish(mut self) -> Result<Rulings> {
        for (goal, run) in std::mem::take(&mut self.broken_in_passing) {
            self.rule(goal, Ruling::Hit { run, reaches: Arc::default() })?;
        }
        let (translation, unsupported) = match self.model.into_inner() {
            Some(Ok(translation)) => (Some(translation), None),
            Some(Err(unsupported)) => (None, Some(unsupported)),
            None => (None, None),
        };
        Ok(Rulings { by_goal: self.rulings, certified: translation.zip(self.certificate), unsupported })
    }
}

pub(crate) fn check(
    translation: &Translation,
    certificate: &kernel::Certificate,
    budget: u64,
) -> Result<kernel::Checked> {
    let terms = budget.saturating_mul(KERNEL_TERMS_PER_UNIT);
    kernel::check_within(&translation.model, certificate, terms).map_err(|why| match why.flaw {
        kernel::Flaw::OutOfWork => PastLimit::CertificateBudget.into(),
        _ => BadEvidence::Unproven(why).into(),
    })
}

/// For each goal that a run hits, how many lines that takes.
#[derive(Default)]
struct FirstHits {
    lines: usize,
    hits: BTreeMap<Goal, usize>,
}

impl Observer for FirstHits {
    fn hit(&mut self, goal: Goal) {
        self.hits.entry(goal).or_insert(self.lines);
    }
}

fn first_hits(machine: &mut Machine, trace: &[Line]) -> Result<BTreeMap<Goal, usize>> {
    let mut seen = FirstHits::default();
    taken(machine.judge_first_state(&mut seen))?;
    for line in trace {
        seen.lines += 1;
        taken(machine.run(line, &mut seen))?;
    }
    Ok(seen.hits)
}

pub(crate) fn taken(outcome: Outcome) -> Result<()> {
    match outcome {
        Outcome::Accepted | Outcome::Faulted => Ok(()),
        Outcome::Refused(_) => Err(BadEvidence::RefusedLine.into()),
        Outcome::Halted(Halt::Budget) => Err(PastLimit::RunBudget.into()),
        Outcome::Halted(halt) => Err(PastLimit::Halted(halt).into()),
    }
}
