//! The bounded explicit-state model checker: a breadth-first search of every state that a contract can reach,
//! with every sender, argument and date.
//!
//! `explore` searches any `System`. There are two. `words` compiles the rules to machine
//! words. `exact` runs the interpreter, and takes over where there are ids, fractions or larger numbers.
//!
//! **Trusted for a verdict by search**: BOUNDED, and what is PROVEN or dead by exhaustion. A run that it finds is
//! replayed, and so not trusted. It must never know the model, linear programming or manifests.

mod choices;
mod clock;
mod exact;
mod explore;
mod limits;
mod space;
mod store;
mod system;
mod words;

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{Contract, Due};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{self, Halt, Machine, State};
use proof_manifest_dsl::trace::{Line, Trace};

use choices::Choices;
use exact::Exact;
use explore::{Exploration, explore};
pub use limits::{Limits, Stop};
use space::Space;
use words::Words;

/// Trying some arguments only ever finds runs, so it gets this part of the work.
const SAMPLING_SHARE: u64 = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Searched {
    /// One for each goal, in their order.
    pub answers: Vec<Answer>,
    /// The distinct states found.
    pub states: u64,
    pub work: u64,
    pub stop: Stop,
    /// Depths count timed steps as well as events, since the term has no end.
    pub counts_steps: bool,
    /// The search ran on machine words, and not on the interpreter.
    pub is_compiled: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// By this run. If every argument was tried, none with fewer events does.
    Hit(Trace),
    /// No run hits it: these are all the states.
    Exhausted { states: u64 },
    /// No run of at most this depth hits it. The depth is at least 1.
    Complete { depth: u64 },
    /// Not even depth 1 was searched completely.
    Unfinished,
}

/// Searches from `start`, on all of rayon's threads. The report does not depend on their number.
pub fn search(contract: &Contract, start: &State, goals: &[Goal], limits: &Limits) -> Searched {
    search_with(contract, start, goals, limits, true)
}

/// The same search on the interpreter alone, for comparing the two.
pub fn search_exactly(contract: &Contract, start: &State, goals: &[Goal], limits: &Limits) -> Searched {
    search_with(contract, start, goals, limits, false)
}

fn search_with(
    contract: &Contract,
    start: &State,
    goals: &[Goal],
    limits: &Limits,
    compiles: bool,
) -> Searched {
    let mut report = Searched {
        answers: vec![Answer::Unfinished; goals.len()],
        states: 1,
        work: 0,
        stop: Stop::TooManyChoices,
        counts_steps: contract.term.is_some_and(|term| term.last.is_none()),
        is_compiled: false,
    };
    let root = match first_day(contract, start, goals, &mut report.answers) {
        Ok(root) => root,
        Err(halt) => return Searched { stop: Stop::Halted(halt), ..report },
    };
    let space = Space::new(contract, root, limits);
    let every = Choices::every(contract);
    let first_level =
        every.count(&space.ids_at_root()).saturating_mul(space.clock.first_level_days(space.root.now()));
    if space.is_complete() && first_level <= limits.work.min(1 << 40) {
        let (found, hits) = run(&space, &every, goals, limits, compiles, &mut report);
        (report.states, report.stop) = (found.states + u64::from(space.root != *start), found.stop);
        let unhit = match (found.stop, found.depth) {
            (Stop::Exhausted, _) => Answer::Exhausted { states: report.states },
            (_, Some(depth @ 1..)) => Answer::Complete { depth },
            _ => Answer::Unfinished,
        };
        report
            .answers
            .iter_mut()
            .filter(|outcome| !matches!(outcome, Answer::Hit(_)))
            .for_each(|outcome| *outcome = unhit.clone());
        hits.into_iter().for_each(|(goal, answer)| report.answers[goal] = answer);
        if !matches!(found.stop, Stop::Work | Stop::Memory) || every.are_few() {
            return report;
        }
    }
    let limits = Limits { work: limits.work / SAMPLING_SHARE, ..limits.clone() };
    let (_, hits) = run(&space, &Choices::samples(contract), goals, &limits, compiles, &mut report);
    hits.into_iter().for_each(|(goal, answer)| report.answers[goal] = answer);
    report
}

/// Judges the first state and runs the steps due on its day. After that, the date tells which steps have run.
fn first_day(
    contract: &Contract,
    start: &State,
    goals: &[Goal],
    answers: &mut [Answer],
) -> Result<State, Halt> {
    let mut machine = Machine::new(contract, start.clone());
    let (mut at_first, mut that_day) = (BTreeSet::new(), BTreeSet::new());
    let line = Line { date: start.now(), call: None };
    machine.judge_first_state(&mut at_first);
    if let interpret::Outcome::Halted(halt) = machine.run(&line, &mut that_day) {
        return Err(halt);
    }
    for (goal, outcome) in goals.iter().zip(answers) {
        if at_first.contains(goal) {
            *outcome = Answer::Hit(Vec::new());
        } else if that_day.contains(goal) {
            *outcome = Answer::Hit(vec![line.clone()]);
        }
    }
    Ok(machine.state().clone())
}

/// Searches for the goals that are not hit yet, and answers for each position among them that it hits.
/// A hit that no log can spell leaves its goal unfinished.
fn run(
    space: &Space,
    choices: &Choices,
    goals: &[Goal],
    limits: &Limits,
    compiles: bool,
    report: &mut Searched,
) -> (Exploration, Vec<(usize, Answer)>) {
    let open = || {
        goals
            .iter()
            .zip(&report.answers)
            .enumerate()
            .filter(|(_, (_, outcome))| !matches!(outcome, Answer::Hit(_)))
    };
    let wanted = system::Wanted::new(open().map(|(_, (goal, _))| *goal));
    let compiled = compiles.then(|| Words::compile(space, choices, &wanted)).flatten();
    let on_words = compiled.map(|mut words| explore(&mut words, wanted.len(), limits));
    let exact = &mut Exact::new(space, choices, &wanted);
    let (found, is_compiled) = match on_words {
        Some(found) if !found.has_overflowed => (found, true),
        overflowed => {
            let spent = overflowed.map_or(0, |found| found.work);
            let found = explore(
                exact,
                wanted.len(),
                &Limits { work: limits.work.saturating_sub(spent), ..limits.clone() },
            );
            (Exploration { work: found.work + spent, ..found }, false)
        }
    };
    let path_to = |goal| found.paths[wanted.position(goal)?].as_ref();
    // A state here does not hold all that orders the turns of ids, so such a run may be none of the contract's.
    let has_turns = space.contract.timers.iter().any(|timer| matches!(timer.due, Due::ForEachId(_)));
    let is_real = |goal: &Goal, run: &Trace| {
        !has_turns
            || interpret::hits(space.contract, &space.root, run).is_some_and(|hits| hits.contains(goal))
    };
    let hits = open()
        .filter_map(|(position, (goal, _))| {
            let run = exact.trace_of(path_to(*goal)?).filter(|run| is_real(goal, run));
            Some((position, run.map_or(Answer::Unfinished, Answer::Hit)))
        })
        .collect();
    report.work += found.work;
    report.is_compiled = is_compiled;
    (found, hits)
}
