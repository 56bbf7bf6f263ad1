//! Shares the work among the searches for proofs and for runs, in rounds that grow, so that a slow search never
//! starves a quick one.
//!
//! Where both kinds of search go on at once, each has a share of its own and hears from the other only when both
//! have ended. So the result does not depend on the number of cores.

use proof_manifest_dsl::goal::Goal;
use proof_manifest_model::Translation;

use crate::agenda::{Agenda, Hope};
use crate::budget::Budget;
use crate::guess::Level;
use crate::nets::{Coverability, Reachability, Settlement};
use crate::problem::{Listener, Problem};
use crate::runs::Runs;

/// What the first round's walks cost. All else is measured by it.
const FIRST_SHARE: u64 = 10_000;
const GROWTH: u64 = 4;
/// A contract of real size needs so many first shares to go once through its events.
const MOST_FIRST_SHARES: u64 = 6;

/// What a step of the first walk may cost for each variable.
const TOUR_WORK: u64 = 12;

/// Solving sets out from where the latest walks have got to, so they take turns.
const LAST_LOOKS: u64 = 4;

#[derive(Clone, Copy)]
enum Task {
    Prove(Level),
    Walk(Hope),
    SolveForRuns(Hope),
}

/// The first two rounds of a small contract, with the shares of each task. A second core would only add work there.
///
/// A promise is likely to hold, and what should be possible is likely to be, so the searches that would bear that out
/// come first. Weights that exist are mostly found at once, so causes get a turn before the longer search for them.
const FIRST_TURNS: [(Task, u64); 9] = [
    (Task::SolveForRuns(Hope::Run), 1),
    (Task::Prove(Level::Claims), 30),
    (Task::Prove(Level::Bounds), 10),
    (Task::Walk(Hope::Run), 2),
    (Task::Prove(Level::Weights), 1),
    (Task::Prove(Level::Causes), 4),
    (Task::Prove(Level::Weights), 6),
    (Task::Walk(Hope::Run), 4),
    (Task::SolveForRuns(Hope::Proof), 1),
];
const SECOND_TURNS: [(Task, u64); 9] = [
    (Task::Prove(Level::Claims), 8),
    (Task::Walk(Hope::Proof), 1),
    (Task::Prove(Level::Pairs), 6),
    (Task::Walk(Hope::Run), 2),
    (Task::Prove(Level::Causes), 12),
    (Task::SolveForRuns(Hope::Run), 6),
    (Task::Prove(Level::Bounds), 3),
    (Task::Prove(Level::Preimages), 8),
    (Task::SolveForRuns(Hope::Proof), 1),
];
/// What holds because of a refusal is likely to fail without it.
const FIRST_TURN_UNENFORCED: (Task, u64) = (Task::SolveForRuns(Hope::Proof), 4);

/// The search for verdicts on some goals, with or without the run time's refusals.
pub struct Inquiry<'c> {
    translation: &'c Translation,
    pub agenda: Agenda<'c>,
    pub runs: Runs<'c>,
    /// Present if the model is a Petri net.
    pub nets: Option<(Coverability<'c>, Reachability<'c>)>,
    pub listener: Option<Listener<'c>>,
    enforcement: bool,
    first_share: u64,
    /// What the search for proofs spent in its last stint.
    last_proving: u64,
}

impl<'c> Inquiry<'c> {
    pub fn new(problem: &'c Problem<'c>, enforcement: bool, replay_work: u64) -> Self {
        Self {
            translation: problem.translation,
            agenda: Agenda::new(problem, enforcement),
            runs: Runs::new(problem, enforcement, replay_work),
            nets: None,
            listener: None,
            enforcement,
            first_share: first_share(problem.translation),
            last_proving: 0,
        }
    }

    pub fn round(&mut self, budget: &Budget) {
        let round = self.agenda.rounds;
        let share =
            self.first_share.saturating_mul(GROWTH.saturating_pow(round as u32)).min(budget.left() / 16);
        let share = share / self.as_a_net(16 * share, budget);
        if round == 0 {
            self.long_tour(budget);
            self.walk(&self.agenda.goals(), share, budget);
            if !self.enforcement {
                self.in_turns(&[FIRST_TURN_UNENFORCED], share, budget);
            }
        }
        match round {
            0 if share <= FIRST_SHARE => self.in_turns(&FIRST_TURNS, share, budget),
            1 if self.first_share == FIRST_SHARE => self.in_turns(&SECOND_TURNS, share, budget),
            _ if share <= FIRST_SHARE => {
                self.in_turns(&[&FIRST_TURNS[..], &SECOND_TURNS].concat(), share, budget)
            }
            _ => self.side_by_side(share, budget),
        }
        let levels = Level::ALL.into_iter().take(if round == 0 { 4 } else { usize::MAX });
        levels.for_each(|level| self.agenda.prove(Hope::Run, level, FIRST_SHARE.max(share / 3), budget));
        self.agenda.rounds += 1;
    }

    /// Once no proof is to be expected, a promise is no longer likely to hold.
    pub fn seek_violations(&mut self, work: u64, budget: &Budget) {
        for _ in 0..LAST_LOOKS {
            let goals = self.agenda.hoped_for(Hope::Proof);
            budget.at_most(work / LAST_LOOKS / 2, || self.runs.walk(&goals, budget));
            self.agenda.strike_out(|goal| self.runs.has_hit(goal));
            let goals = self.agenda.hoped_for(Hope::Proof);
            budget.at_most(work / LAST_LOOKS / 2, || self.runs.solve_narrowly_for(&goals, budget));
        }
        self.hear_of_runs(budget);
    }

    pub fn prove_plainly(&mut self, budget: &Budget) {
        let share = self.first_share;
        self.walk(&self.agenda.goals(), share / 3, budget);
        for (level, work) in [(Level::Claims, share), (Level::Bounds, share), (Level::Weights, share / 2)] {
            self.agenda.prove(Hope::Proof, level, work, budget);
        }
    }

    /// Where hundreds of steps have yet to be seen, the first walk gets what it needs to pass them all, as each may
    /// wait for the one before.
    fn long_tour(&mut self, budget: &Budget) {
        let unseen = self.agenda.hoped_for(Hope::Run);
        let work = TOUR_WORK * (unseen.len() * self.translation.state.len()) as u64;
        if work > MOST_FIRST_SHARES * FIRST_SHARE && self.nets.is_none() {
            self.walk(&unseen, work.min(budget.left() / 3), budget);
        }
    }

    fn in_turns(&mut self, turns: &[(Task, u64)], share: u64, budget: &Budget) {
        for &(task, shares) in turns {
            let (work, round) = (shares * share, self.agenda.rounds);
            match task {
                Task::Prove(level) => self.agenda.prove(Hope::Proof, level, work, budget),
                Task::Walk(hope) => self.walk(&self.agenda.hoped_for(hope), work, budget),
                Task::SolveForRuns(hope) => {
                    let goals = self.agenda.hoped_for(hope);
                    budget.at_most(work, || self.runs.solve_for(&goals, round, budget));
                    self.hear_of_runs(budget);
                }
            }
        }
    }

    fn side_by_side(&mut self, share: u64, budget: &Budget) {
        let round = self.agenda.rounds;
        let levels = |agenda: &mut Agenda, levels: &[Level]| {
            levels.iter().for_each(|level| agenda.prove(Hope::Proof, *level, 8 * share, budget))
        };
        let walks = |runs: &mut Runs, goals: &[Goal], own: &Budget| runs.walk(goals, own);
        let solving = |runs: &mut Runs, goals: &[Goal], own: &Budget| {
            own.at_most(own.left() / 2, || runs.solve_for(goals, round, own));
            if round > 1 {
                own.at_most(own.left() / 2, || runs.solve_narrowly_for(goals, own));
            }
            runs.walk(goals, own);
        };
        // A survey is cheap only if walks have already thrown out most of what is false.
        self.at_once((share, if round == 0 { 3 } else { 1 }), walks, budget, |agenda| {
            levels(agenda, &[Level::Claims])
        });
        self.at_once((share, 6), solving, budget, |agenda| {
            agenda.survey(false, 24 * share, budget);
            levels(agenda, &[Level::Bounds]);
        });
        self.at_once((share, 5), walks, budget, |agenda| {
            if round > 0 {
                agenda.survey(true, 8 * share, budget);
            }
            levels(agenda, &[Level::Weights]);
        });
        self.at_once((share, 5), solving, budget, |agenda| {
            levels(agenda, &[Level::Causes, Level::Pairs, Level::Preimages])
        });
    }

    /// Seeks runs on another core while it seeks proofs. What should be possible gets so many shares there. A promise
    /// is likely to hold, so the search for its violation only keeps pace with the search for its proof.
    fn at_once(
        &mut self,
        (share, shares): (u64, u64),
        seek_runs: impl Fn(&mut Runs<'c>, &[Goal], &Budget) + Send,
        budget: &Budget,
        seek_proofs: impl FnOnce(&mut Agenda<'c>),
    ) {
        let Self { agenda, runs, .. } = self;
        let [possible, promised] = [Hope::Run, Hope::Proof].map(|hope| agenda.hoped_for(hope));
        let [for_possible, for_promised] =
            [shares * share, (self.last_proving / 3).clamp(share, shares * share)]
                .map(|work| work.min(budget.left() / 4));
        let (before, mut spent) = (budget.spent(), 0);
        let (runs, count) = (&mut *runs, &mut spent);
        let shares = [(possible, budget.apart(for_possible)), (promised, budget.apart(for_promised))];
        budget.at_most(budget.left().saturating_sub(for_possible + for_promised), || {
            rayon::in_place_scope(|scope| {
                scope.spawn(move |_| {
                    for (goals, own) in shares {
                        seek_runs(runs, &goals, &own);
                        *count += own.spent();
                    }
                });
                seek_proofs(agenda);
            })
        });
        self.last_proving = budget.spent() - before;
        let _ = budget.spend(spent);
        self.hear_of_runs(budget);
    }

    fn walk(&mut self, goals: &[Goal], work: u64, budget: &Budget) {
        budget.at_most(work, || self.runs.walk(goals, budget));
        self.hear_of_runs(budget);
    }

    fn hear_of_runs(&mut self, budget: &Budget) {
        self.agenda.strike_out(|goal| self.runs.has_hit(goal));
        if !self.agenda.open.is_empty() {
            self.agenda.induction.observe(self.runs.sights());
        }
        self.agenda.report("runs", budget);
        if let Some(listener) = self.listener {
            let promises = self.translation.goals.iter().copied().filter(|goal| !goal.is_reachability());
            listener(&self.agenda.goals(), &Vec::from_iter(promises.filter(|goal| self.runs.has_hit(*goal))));
        }
    }

    /// Works on the targets that speak only of a net's marking. Gives by how much the other searches should hold back:
    /// where no other target is open, they seldom add anything.
    fn as_a_net(&mut self, work: u64, budget: &Budget) -> u64 {
        let Self { nets: Some((coverability, reachability)), agenda, runs, translation, .. } = self else {
            return 1;
        };
        let targets = agenda.open.iter().map(|(target, _)| *target);
        let due: Vec<usize> = targets.filter(|target| coverability.can_decide(*target)).collect();
        let is_all = due.len() == agenda.open.len();
        budget.at_most(if is_all { work } else { work / 4 }, || {
            for (rank, target) in due.iter().enumerate() {
                if budget.check().is_err() || runs.has_hit(translation.goals[*target]) {
                    continue;
                }
                let share = budget.left() / (due.len() - rank).min(2) as u64;
                match budget.at_most(share, || coverability.work(*target, &agenda.induction, budget)) {
                    Some(Settlement::Hit(trace)) => runs.replay(&trace),
                    Some(Settlement::Proven(proof)) => agenda.induction.adopt(*target, proof),
                    None => {}
                }
            }
        });
        agenda.strike_out(|goal| runs.has_hit(goal));
        agenda.report("coverability", budget);

        // A pool's floor has a plain proof, and a net has many.
        let is_worth_it = |target: &usize| {
            agenda.rounds > 0 || matches!(translation.goals[*target], Goal::Holds(_) | Goal::Possible(_))
        };
        let targets = agenda.open.iter().map(|(target, _)| *target).filter(is_worth_it);
        let due = Vec::from_iter(targets.filter(|target| reachability.can_try(*target)));
        if !due.is_empty() {
            let found = budget.at_most(if is_all { work / 4 } else { work / 2 }, || {
                reachability.work(&due, coverability, &mut agenda.induction, budget)
            });
            found.into_iter().for_each(|(target, trace)| runs.accept(translation.goals[target], trace));
        }
        let holds_back = if is_all {
            16
        } else if due.len() == agenda.open.len() {
            8
        } else {
            1
        };
        agenda.strike_out(|goal| runs.has_hit(goal));
        agenda.report("reachability", budget);
        holds_back
    }
}

fn first_share(translation: &Translation) -> u64 {
    let size = translation.model.rules.iter().map(|rule| rule.clauses.len()).sum::<usize>()
        * translation.state.len();
    FIRST_SHARE * (size as u64 / 4_000).clamp(1, MOST_FIRST_SHARES)
}
