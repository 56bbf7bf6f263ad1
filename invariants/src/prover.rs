//! One prover at work on one model: its stints, and what it hands over at the end.

use std::collections::BTreeSet;

use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::enforces_anything;
use proof_manifest_dsl::trace::Trace;
use proof_manifest_kernel::Certificate;
use proof_manifest_model::Translation;

use crate::agenda::Agenda;
use crate::budget::Budget;
use crate::guess::Level;
use crate::induction;
use crate::inquiry::Inquiry;
use crate::nets::{Coverability, Reachability};
use crate::problem::{Doubt, Hint, Problem};

/// A proof that leans on a refusal is sought again without it for this many rounds.
const ROUNDS_WITHOUT_ENFORCEMENT: usize = 3;

/// The prover gives up once it has spent this part of its budget since it last settled a goal.
const FRUITLESS_SHARE: u64 = 2;
/// So many open goals get a [`Doubt`], for so much work each.
const MOST_DOUBTS: usize = 20;
const DOUBT_WORK: u64 = 100_000;

/// Works on the targets of one model, in as many stints as its caller likes.
pub struct Prover<'c> {
    pub(crate) problem: &'c Problem<'c>,
    pub(crate) translation: &'c Translation,
    pub(crate) budget: Budget,
    /// What it had spent when it last settled a goal.
    last_progress: u64,
    pub(crate) inquiry: Inquiry<'c>,
}

/// What a prover has found. None of it has been checked.
pub struct Discoveries {
    pub certificate: Certificate,
    pub traces: Vec<(Goal, Trace)>,
    /// The goals that are still open, each with what was tried.
    pub open: Vec<(Goal, String)>,
}

impl<'c> Prover<'c> {
    /// A unit of `work` is about 0.2 µs of one core.
    pub fn new(problem: &'c Problem<'c>, work: u64) -> Self {
        let Problem { contract, translation, net, .. } = problem;
        let mut inquiry = Inquiry::new(problem, true, work);
        inquiry.listener = problem.onlooker.listener;
        inquiry.nets = net
            .as_ref()
            .map(|net| (Coverability::new(contract, translation, net), Reachability::new(translation, net)));
        Self {
            problem,
            translation,
            budget: Budget::of(work).until(&problem.onlooker.stop),
            last_progress: 0,
            inquiry,
        }
    }

    /// Works until it is done, or has spent about this much since it was made.
    pub fn work_until(&mut self, spent: u64) {
        while !self.is_done() && self.budget.spent() < spent && self.budget.spend(100).is_ok() {
            let open = self.inquiry.agenda.open.len();
            self.inquiry.round(&self.budget);
            if self.inquiry.agenda.open.len() < open {
                self.last_progress = self.budget.spent();
            } else if self.is_done() {
                self.inquiry.seek_violations(self.budget.left() / 2, &self.budget);
            }
        }
    }

    /// The goals that follow from the contract's own claims and from bounds. It seeks no run, and costs little.
    pub fn plain_proofs(mut self) -> Certificate {
        self.inquiry.prove_plainly(&self.budget);
        induction::certificate(&self.inquiry.agenda.induction, None)
    }

    /// Whether no goal is open, or more work is unlikely to settle one. The search of a Petri net never goes
    /// round in circles, so it gets the whole budget.
    pub fn is_done(&self) -> bool {
        let (spent, left) = (self.budget.spent(), self.budget.left());
        let is_stuck = spent - self.last_progress > (spent + left) / FRUITLESS_SHARE;
        self.inquiry.agenda.open.is_empty() || left == 0 || (is_stuck && self.problem.net.is_none())
    }

    /// For the first of the promises that are still open.
    pub fn doubts(&mut self) -> Vec<(Goal, Doubt)> {
        let Agenda { induction, open, .. } = &mut self.inquiry.agenda;
        let promises = open.iter().map(|(target, _)| (self.translation.goals[*target], *target));
        let promises: BTreeSet<_> = promises.filter(|(goal, _)| !goal.is_reachability()).collect();
        let doubt = |(goal, target)| Some((goal, induction.doubt(target, &Budget::of(DOUBT_WORK)).ok()??));
        promises.into_iter().take(MOST_DOUBTS).filter_map(doubt).collect()
    }

    pub fn spent(&self) -> u64 {
        self.budget.spent()
    }

    pub fn open_goals(&self) -> Vec<Goal> {
        self.inquiry.agenda.goals()
    }

    /// Stops work on goals that have been settled in another way.
    pub fn leave(&mut self, goals: &BTreeSet<Goal>) {
        self.inquiry.agenda.strike_out(|goal| goals.contains(&goal));
    }

    /// Tries to prove each of the goals from the hints, with so much `work` beside the budget.
    pub fn follow(&mut self, hints: Vec<Hint>, goals: &[Goal], work: u64) {
        if !goals.is_empty() {
            self.inquiry.agenda.follow(hints, &goals.iter().copied().collect(), &|| self.budget.apart(work));
        }
    }

    pub fn finish(mut self) -> Discoveries {
        let unenforced = self.without_enforcement();
        let certificate = induction::certificate(
            &self.inquiry.agenda.induction,
            unenforced.as_ref().map(|each| &each.agenda.induction),
        );
        let open = self.inquiry.agenda.open.iter().map(|(target, level)| {
            let goal = self.translation.goals[*target];
            (goal, attempt(*level, self.inquiry.runs.moves_searched(goal)))
        });
        let open = open.collect();
        let traces = self
            .translation
            .goals
            .iter()
            .filter_map(|goal| Some((*goal, self.inquiry.runs.trace(*goal, &self.budget)?)))
            .collect();
        Discoveries { certificate, traces, open }
    }

    /// What holds because of a refusal may hold without it too, which is the better verdict.
    fn without_enforcement(&self) -> Option<Inquiry<'c>> {
        let enforced = &self.inquiry.agenda.induction;
        let leans = |target: &usize| enforced.has_proven(*target) && enforced.leans_on_a_refusal(*target);
        let leaning: Vec<usize> = (0..self.translation.goals.len())
            .filter(|target| enforces_anything(self.problem.contract) && leans(target))
            .collect();
        if leaning.is_empty() {
            return None;
        }
        let budget = self.budget.apart(self.budget.left().max(self.budget.spent()));
        let mut inquiry = Inquiry::new(self.problem, false, budget.left() / 8);
        inquiry.agenda.open.retain(|(target, _)| leaning.binary_search(target).is_ok());
        for _ in 0..ROUNDS_WITHOUT_ENFORCEMENT {
            if !inquiry.agenda.open.is_empty() {
                inquiry.round(&budget);
            }
        }
        Some(inquiry)
    }
}

fn attempt(level: Level, moves: usize) -> String {
    let invariants = match level {
        Level::Claims => "the budget ran out before an invariant was found",
        Level::Bounds | Level::Survey | Level::Weights => "no bound or weighted sum was found that proves it",
        Level::Pairs | Level::Causes | Level::Preimages => {
            "no bound, weighted sum or short clause was found that proves it"
        }
    };
    match moves {
        0 => invariants.to_owned(),
        _ => format!("{invariants}, and solving for the amounts of up to {moves} steps found no run"),
    }
}
