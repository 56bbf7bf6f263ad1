//! Finds an inductive invariant that rules out a target.
//!
//! It is Houdini (Flanagan and Leino, 2001), driven by the goal. A *duty* is one refutation that the kernel will
//! ask for. Where a duty fails at some point, a candidate is proposed that rules the point out. If there is none,
//! the lemma whose duty it was is retired. Only candidates that some refutation leans on get duties of their own.

mod blocks;
mod causes;
mod doubt;
mod extremes;
mod further;
mod ladder;
mod lemmas;
mod publish;
mod questions;
mod shortcut;
mod slice;
mod state;
mod strengthen;
mod survey;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use proof_manifest_kernel::{Clause, Refutation, Var, Writers, denial, variables_of};
use proof_manifest_model::PROBE;

use crate::budget::{Budget, Budgeted, OutOfBudget};
use crate::guess::{Experience, Guess, Guesser, Level};
use crate::point::{Location, Point, is_wide};
use crate::problem::{Hint, Problem};
use crate::runs::Sights;
use lemmas::{Argument, Lemmas, Status, renumbered};
pub use publish::certificate;
use questions::{LEAST_PATIENCE, Questions, Reply};
pub use state::Induction;

const FEW_RULES: usize = 8;
const LEAST_DEPTH: usize = 8;
const WORK_FOR_EACH_DEPTH: u64 = 40_000;

/// Its clause is sorted, and comes with its refutations by rule.
pub type ProvenLemma = (Clause, BTreeMap<usize, Refutation>);

/// A proof of one target that was found in another way. Its refutations number its own lemmas from 0.
#[derive(Default)]
pub struct Proof {
    pub lemmas: Vec<ProvenLemma>,
    pub hits: Vec<Refutation>,
}

#[derive(Clone, Copy)]
enum Duty {
    Hit { target: usize, hit: usize },
    Kept { lemma: usize, rule: usize },
}

/// That a rule cannot be taken under some conditions.
struct Question {
    rule: usize,
    prefix: Option<usize>,
    assumed: Vec<Clause>,
}

impl<'m> Induction<'m> {
    pub fn new(
        Problem { contract, translation, background, .. }: &'m Problem<'m>,
        enforcement: bool,
    ) -> Self {
        Self {
            contract,
            translation,
            background,
            writers: Writers::of(&translation.model),
            lemmas: Lemmas::new(&translation.model),
            questions: Questions::new(translation, background, enforcement),
            experience: Experience::new(contract, translation, background),
            effects: Vec::new(),
            doubtful_effects: 0,
            weighing_work: 0,
            unweighable: Vec::new(),
            unclimbable: Vec::new(),
            consequences: Vec::new(),
            most_depth: 0,
            hits: BTreeMap::new(),
            proven: BTreeSet::new(),
            further: Vec::new(),
        }
    }

    /// Takes in states that a real run has been in, and the effects of its steps.
    pub fn observe(&mut self, Sights { points, effects }: Sights) {
        self.experience.add(points);
        self.effects.splice(0..0, effects);
    }

    /// Retires all candidates, and starts again from the states of real runs.
    pub fn begin(&mut self, level: Level, budget: &Budget) -> Guesser<'m> {
        self.lemmas.retire(|_, _| true);
        self.consequences.clear();
        self.questions.wants_exact_days = level > Level::Survey;
        self.questions.patience = LEAST_PATIENCE.max(budget.left() / 12);
        self.unclimbable.clear();
        self.unweighable.clear();
        self.effects.truncate(self.effects.len() - std::mem::take(&mut self.doubtful_effects));
        self.experience.guesser(level, budget)
    }

    /// Makes the hint a candidate.
    pub fn suppose(&mut self, Hint { within, clause }: Hint, guesser: &Guesser) {
        if guesser.can_be_a_lemma(within, &clause) {
            self.lemmas.propose(within, clause, Some(0));
        }
    }

    /// Whether the guesser's candidates are enough to rule out the target.
    pub fn prove(&mut self, target: usize, guesser: &mut Guesser, budget: &Budget) -> Budgeted<bool> {
        let model = &self.translation.model;
        self.weighing_work = match guesser.level {
            Level::Weights => budget.left() / 4 * 3,
            Level::Causes => 0,
            _ => budget.left() / 5,
        };
        self.most_depth = LEAST_DEPTH + (budget.left() / WORK_FOR_EACH_DEPTH) as usize;
        'afresh: loop {
            let hits = (0..self.hits_of(target).len()).map(|hit| Duty::Hit { target, hit });
            let (mut duties, mut needed) = (VecDeque::from_iter(hits), BTreeSet::new());
            while let Some(duty) = duties.pop_front() {
                budget.spend(1)?;
                if !self.argument(duty).is_some_and(|argument| self.lemmas.supports(argument))
                    && !self.discharge(duty, guesser, budget)?
                {
                    match duty {
                        Duty::Hit { .. } if guesser.level == Level::Weights && self.weighing_work == 0 => {
                            return Err(OutOfBudget);
                        }
                        Duty::Hit { .. } => return Ok(false),
                        Duty::Kept { .. } => continue 'afresh,
                    }
                }
                for lemma in self.argument(duty).iter().flat_map(|argument| &argument.lemmas).copied() {
                    let proposal = &self.lemmas.all[lemma];
                    if proposal.status == Status::Candidate && needed.insert(lemma) {
                        let owing = self.writers.could_falsify(model, proposal.within, &proposal.clause);
                        budget.tick(100 + 60 * owing.len());
                        duties.extend(owing.into_iter().map(|rule| Duty::Kept { lemma, rule }));
                    }
                }
            }
            if needed.iter().all(|lemma| self.lemmas.all[*lemma].status == Status::Candidate) {
                needed.into_iter().for_each(|lemma| self.lemmas.all[lemma].status = Status::Proven);
                self.proven.insert(target);
                return Ok(true);
            }
        }
    }

    pub fn rules_owing(&self, clause: &Clause) -> Vec<usize> {
        self.writers.could_falsify(&self.translation.model, None, clause)
    }

    /// Whether the proven lemmas alone rule out the target.
    pub fn refute(&mut self, target: usize, budget: &Budget) -> Budgeted<bool> {
        self.lemmas.retire(|_, _| true);
        for hit in 0..self.hits_of(target).len() {
            let duty = Duty::Hit { target, hit };
            if !self.argument(duty).is_some_and(|argument| self.lemmas.supports(argument)) {
                let Question { rule, prefix, assumed } = self.question(duty);
                let Reply::Never(argument) =
                    self.questions.ask(&self.lemmas, rule, prefix, &assumed, budget)?
                else {
                    return Ok(false);
                };
                self.hits.insert((target, hit), argument);
            }
        }
        self.proven.insert(target);
        Ok(true)
    }

    /// Their refutations number them from 0. Gives the numbers that they have here.
    pub fn adopt_lemmas(&mut self, lemmas: Vec<ProvenLemma>) -> Vec<usize> {
        let (clauses, kept): (Vec<_>, Vec<_>) = lemmas.into_iter().unzip();
        let numbers: Vec<usize> =
            clauses.into_iter().map(|clause| self.lemmas.revive(None, clause).0).collect();
        let argument = |refutation| Argument::new(renumbered(refutation, &|own| numbers[own]));
        for (number, kept) in numbers.iter().zip(kept) {
            let proposal = &mut self.lemmas.all[*number];
            if std::mem::replace(&mut proposal.status, Status::Proven) != Status::Proven {
                proposal.kept =
                    kept.into_iter().map(|(rule, refutation)| (rule, argument(refutation))).collect();
            }
        }
        numbers
    }

    pub fn adopt(&mut self, target: usize, proof: Proof) {
        let numbers = self.adopt_lemmas(proof.lemmas);
        let argument = |refutation| Argument::new(renumbered(refutation, &|own| numbers[own]));
        self.hits.extend(
            proof.hits.into_iter().enumerate().map(|(hit, refutation)| ((target, hit), argument(refutation))),
        );
        self.proven.insert(target);
    }

    pub fn has_proven(&self, target: usize) -> bool {
        self.proven.contains(&target)
    }

    fn shown(&self, lemma: usize) -> String {
        let proposal = &self.lemmas.all[lemma];
        self.said(proposal.within, proposal.clause.clone())
    }

    fn said(&self, within: Location, clause: Clause) -> String {
        let literals = Vec::from_iter(clause.iter().map(ToString::to_string)).join(" or ");
        within.map_or_else(|| literals.clone(), |head| format!("in loop {head}, {literals}"))
    }

    fn argument(&self, duty: Duty) -> Option<&Argument> {
        match duty {
            Duty::Hit { target, hit } => self.hits.get(&(target, hit)),
            Duty::Kept { lemma, rule } => self.lemmas.all[lemma].kept.get(&rule),
        }
    }

    fn question(&self, duty: Duty) -> Question {
        let model = &self.translation.model;
        match duty {
            Duty::Hit { target, hit } => {
                let hit = &self.hits_of(target)[hit];
                Question { rule: hit.rule, prefix: hit.prefix, assumed: hit.condition.clone() }
            }
            Duty::Kept { lemma, rule } => {
                let after = self.lemmas.all[lemma].clause.iter().map(|each| model.rules[rule].after(each));
                Question { rule, prefix: None, assumed: denial(&after.collect()) }
            }
        }
    }

    /// All that the question assumes, beside the lemmas.
    fn conditions(&self, question: &Question) -> Vec<Clause> {
        let tightened = question
            .assumed
            .iter()
            .flatten()
            .filter_map(|literal| Some(self.background.tightened(literal)?.1));
        self.guards(question).into_iter().chain(&question.assumed).cloned().chain(tightened).collect()
    }

    /// The part of that which comes from the rule.
    fn guards(&self, question: &Question) -> Vec<&'m Clause> {
        let rule = &self.translation.model.rules[question.rule];
        let refusals =
            rule.refusals.iter().filter(|_| self.questions.enforcement && question.prefix.is_none());
        let own = &rule.clauses[..question.prefix.unwrap_or(rule.clauses.len())];
        own.iter()
            .chain(refusals.map(|(_, clause)| clause))
            .chain(self.background.likely_clauses(question.rule))
            .collect()
    }

    /// Finds the duty's refutation. Failing that, a lemma is retired.
    fn discharge(&mut self, duty: Duty, guesser: &mut Guesser, budget: &Budget) -> Budgeted<bool> {
        let question = self.question(duty);
        let depth = if let Duty::Kept { lemma, .. } = duty { self.lemmas.all[lemma].depth } else { Some(0) };
        let rule = &self.translation.model.rules[question.rule];
        let mut tries = 0;
        loop {
            let mut point = match (self.ask(&question, guesser, budget)?, duty) {
                (Reply::At(point), _) => point,
                (Reply::Never(argument), Duty::Hit { target, hit }) => {
                    let argument = self.in_blocks(&argument, guesser).unwrap_or(argument);
                    self.hits.insert((target, hit), argument);
                    return Ok(true);
                }
                (Reply::Never(argument), Duty::Kept { lemma, rule }) => {
                    self.lemmas.all[lemma].kept.insert(rule, argument);
                    return Ok(true);
                }
            };
            log::trace!("nothing rules out {:?} before rule {}", point.0, question.rule);
            tries += 1;
            if depth.is_some()
                && self.strengthen(
                    &question,
                    self.ends_at_stake(duty, &point),
                    &point,
                    tries,
                    guesser,
                    budget,
                )?
            {
                continue;
            }
            if let Some(depth) = depth.filter(|_| guesser.level == Level::Causes && rule.from.is_none()) {
                match self.rule_out_cause(&question, point, depth, guesser, budget)? {
                    Some(failure) => point = failure,
                    None => continue,
                }
            }
            if let Duty::Kept { lemma, .. } = duty {
                log::trace!("rule {} breaks {}", question.rule, self.shown(lemma));
                let is_real =
                    rule.clauses.iter().chain(&question.assumed).all(|clause| point.satisfies(clause));
                if is_real {
                    self.admit(lemma, point.after(rule), guesser, budget);
                } else {
                    log::trace!(
                        "the solver was unsure that rule {} keeps {}",
                        question.rule,
                        self.shown(lemma)
                    );
                    self.lemmas.retire(|number, _| number == lemma);
                    guesser.never_again(self.lemmas.all[lemma].clause.clone());
                }
            }
            return Ok(false);
        }
    }

    /// Proposes candidates until the question is refuted, or has a point that none rules out.
    fn ask(&mut self, question: &Question, guesser: &mut Guesser, budget: &Budget) -> Budgeted<Reply> {
        let rule = &self.translation.model.rules[question.rule];
        let mut near: Option<BTreeSet<Var>> = None;
        loop {
            let reply = self.questions.ask(
                &self.lemmas,
                question.rule,
                question.prefix,
                &question.assumed,
                budget,
            )?;
            let Reply::At(point) = &reply else { return Ok(reply) };
            let near = near.get_or_insert_with(|| {
                question.assumed.iter().chain(&rule.clauses).flat_map(variables_of).collect()
            });
            let mut guesses = guesser.against(rule, point, &|variable| near.contains(&variable), budget);
            // A claim that follows from a wide sum would follow from it once more for each rule that owes it a proof.
            if question.rule == PROBE && guesses.iter().any(|guess| is_wide(&guess.clause)) {
                let is_cheap = |guess: &Guess| self.rules_owing(&guess.clause).len() <= FEW_RULES;
                let judged = Vec::from_iter(guesses.into_iter().map(|guess| (is_cheap(&guess), guess)));
                let has_a_cheap_sum = judged.iter().any(|(is_cheap, Guess { clause, .. })| {
                    *is_cheap && is_wide(clause) && !point.satisfies(clause)
                });
                let kept = judged.into_iter().filter(|(is_cheap, Guess { clause, .. })| {
                    *is_cheap || (!has_a_cheap_sum && (is_wide(clause) || point.satisfies(clause)))
                });
                guesses = kept.map(|(_, guess)| guess).collect();
            }
            let propose = |Guess { within, clause, is_wanted }| {
                self.lemmas.propose(within, clause, is_wanted.then_some(0))
            };
            let proposed: Vec<usize> = guesses.into_iter().filter_map(propose).collect();
            proposed
                .iter()
                .for_each(|lemma| log::trace!("{} spent, proposing {}", budget.spent(), self.shown(*lemma)));
            if proposed.is_empty() {
                return Ok(reply);
            }
        }
    }

    /// Takes the point at which a lemma is false to be reachable, and retires the candidates that it breaks.
    fn admit(&mut self, lemma: usize, mut point: Point, guesser: &mut Guesser, budget: &Budget) {
        let (within, is_wanted) = (self.lemmas.all[lemma].within, self.lemmas.all[lemma].depth.is_some());
        if within.is_none() {
            point.0.truncate(self.translation.model.start.len());
            self.consequences.extend((is_wanted && guesser.level == Level::Causes).then(|| point.clone()));
        }
        // Nobody has worked back from where a mere guess failed, so that point says nothing against a cause.
        let spares_causes = guesser.level == Level::Causes && within.is_none() && !is_wanted;
        self.lemmas.retire(|_, proposal| {
            budget.tick(10);
            let is_spared = spares_causes && proposal.depth.is_some();
            proposal.within == within && !is_spared && !point.satisfies(&proposal.clause)
        });
        guesser.add(within, point, budget);
    }
}
