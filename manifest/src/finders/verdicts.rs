//! The prover and the search of states, in turns.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use proof_manifest_checker::{self as checker, Answer, Limits, Stop};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::enforces_anything;
use proof_manifest_dsl::moment::Moment;
use proof_manifest_dsl::text::counted;
use proof_manifest_invariants::parts::{self, Suggestions};
use proof_manifest_invariants::{Discoveries, Onlooker, Problem, Prover};
use proof_manifest_seal::judge::{Judge, Ruling};
use proof_manifest_seal::judged::Judged;

use super::case::{Attempts, Case, limits};
use super::{lead, runs};
use crate::error::{Error, ErrorKind, Result};
use crate::options::{Effort, Engine, Progress};
use crate::report::Lead;

const OWN_FAULT: &str = "the prover failed, which is a fault in this tool and not in the contract";

const STOPPED: &str = "the work was stopped before it was decided";

/// The prover and the search of states take turns, each longer than the last.
const FIRST_STINT: u64 = 600_000;
const STINT_GROWTH: u64 = 4;
const SEARCH_SHARE: u64 = 2;
/// For each unit of a turn's work. Wide states would otherwise fill the memory while a proof is on its way.
const SEARCH_BYTES: u64 = 24;

/// Each part of a large contract gets this part of the default budget, beside what the whole gets.
const PART_SHARE: u64 = 50;

/// By one engine, or by both.
pub fn verdicts(case: Case, engine: Option<Engine>) -> Result<(Judged, Attempts)> {
    let (mut attempts, effort, watch) = (Attempts::new(), case.effort, case.watch.clone());
    let ids = BTreeMap::from_iter(
        case.owed
            .iter()
            .filter(|_| watch.listener.is_some())
            .filter_map(|each| Some((each.goal?, each.id.clone()))),
    );
    let tell = |open: &[Goal], broken: &[Goal]| {
        let [open, broken] =
            [open, broken].map(|goals| goals.iter().filter_map(|goal| Some(&**ids.get(goal)?)).collect());
        let progress = Progress { all: ids.len(), open, broken };
        watch.listener.iter().for_each(|listener| listener(&progress));
    };
    let onlooker = Onlooker { stop: watch.stop.clone(), listener: watch.listener.is_some().then_some(&tell) };
    let is_dated = case.opening.is_some_and(|opening| opening.carried.is_dated);
    let judged = case.judged(|judge| {
        tell(judge.goals(), &[]);
        if !judge.goals().is_empty() && engine != Some(Engine::Search) && !watch.is_stopped() {
            let suggestions = from_parts(judge, is_dated, part_work(effort), &watch.stop);
            by_prover(judge, suggestions, effort, engine, onlooker, &mut attempts)?;
        }
        if engine != Some(Engine::Invariants) && !watch.is_stopped() {
            by_search(judge, effort, engine, &watch.stop, &mut attempts)?;
        }
        if watch.is_stopped() {
            attempts = judge
                .goals()
                .iter()
                .map(|goal| (*goal, (STOPPED.into(), Lead { was_stopped: true, ..Lead::default() })))
                .collect();
        }
        Ok(())
    })?;
    Ok((judged, attempts))
}

/// Verdicts for the goals that are `wanted` and have a plain proof. All others stay UNKNOWN.
pub fn plainly(case: Case, wanted: &dyn Fn(Goal) -> bool) -> Result<Judged> {
    let (budget, stop) = (case.effort.budget, case.watch.stop.clone());
    case.judged(|judge| {
        let Ok(translation) = judge.model() else { return Ok(()) };
        let problem = Problem::new(judge.contract(), judge.start(), translation)
            .before(Onlooker { stop, listener: None });
        let mut prover = Prover::new(&problem, budget);
        prover.leave(&judge.goals().iter().copied().filter(|goal| !wanted(*goal)).collect());
        let certificate = prover.plain_proofs();
        if !certificate.targets.is_empty() {
            judge.certify(certificate)?;
        }
        Ok(())
    })
}

fn part_work(effort: Effort) -> u64 {
    effort.budget.min(Effort::DEFAULT.budget) / PART_SHARE
}

fn from_parts(judge: &Judge, is_dated: bool, work: u64, stop: &Arc<AtomicBool>) -> Suggestions {
    let Ok(translation) = judge.model() else { return Suggestions::default() };
    parts::suggestions(
        judge.contract(),
        &Moment { state: judge.start().clone(), is_dated },
        translation,
        work,
        stop,
    )
}

fn by_prover(
    judge: &mut Judge,
    suggestions: Suggestions,
    effort: Effort,
    engine: Option<Engine>,
    onlooker: Onlooker,
    attempts: &mut Attempts,
) -> Result<()> {
    // The rest of the contract may refuse a part's run, and then its goal just stays open.
    let mut hit = BTreeSet::new();
    for (goal, run) in suggestions.runs {
        hit.extend(judge.replay(goal, run).is_ok().then_some(goal));
    }
    let Ok(translation) = judge.model() else { return Ok(()) };
    let (contract, start) = (judge.contract(), judge.start());
    let stop = onlooker.stop.clone();
    let problem = Problem::new(contract, start, translation).before(onlooker);
    let mut prover = Prover::new(&problem, effort.budget);
    prover.leave(&hit);
    prover.follow(suggestions.lemmas, &suggestions.proven, part_work(effort));
    let (mut stint, mut searched) = (FIRST_STINT, Vec::new());
    loop {
        prover.work_until(stint.min(effort.budget));
        let open = prover.open_goals();
        if prover.is_done() || stint >= effort.budget {
            break;
        }
        // What a short search of states can settle is not worth more of the prover's work.
        if engine.is_none() {
            let (work, most) = (stint / SEARCH_SHARE, limits(effort, &stop));
            let limits = Limits { work, memory: most.memory.min(work.saturating_mul(SEARCH_BYTES)), ..most };
            let report = checker::search(contract, start, &open, &limits);

            for (goal, answer) in open.iter().zip(report.answers) {
                match answer {
                    Answer::Hit(trace) => searched.push((*goal, trace)),
                    Answer::Exhausted { .. } => {}
                    Answer::Complete { .. } | Answer::Unfinished => continue,
                }
                prover.leave(&[*goal].into());
            }
        }
        stint = stint.saturating_mul(STINT_GROWTH);
    }
    let doubts = if stop.load(Ordering::Relaxed) { Vec::new() } else { prover.doubts() };
    let Discoveries { certificate, traces, open } = prover.finish();
    for (goal, tried) in &open {
        note(attempts, *goal, tried);
    }
    for (goal, doubt) in doubts {
        attempts.entry(goal).or_default().1 = lead::from_doubt(contract, translation, &doubt);
    }
    let claimed: Vec<Goal> = certificate.targets.keys().map(|target| judge.goals()[*target]).collect();
    if !claimed.is_empty() {
        judge.certify(certificate).or_else(|error| own_fault(error, &claimed, attempts))?;
    }
    for (goals, trace) in runs::shared(searched.into_iter().chain(traces).collect()) {
        judge.replay_for_all(&goals, trace).or_else(|error| own_fault(error, &goals, attempts))?;
    }
    Ok(())
}

fn by_search(
    judge: &mut Judge,
    effort: Effort,
    engine: Option<Engine>,
    stop: &Arc<AtomicBool>,
    attempts: &mut Attempts,
) -> Result<()> {
    let open: Vec<Goal> =
        judge.goals().iter().copied().filter(|goal| judge.ruling(*goal).is_none()).collect();
    if open.is_empty() {
        return Ok(());
    }
    let reduction = engine.is_none();
    let limits = Limits { reduction, ..limits(effort, stop) };
    match judge.search(&open, &limits) {
        Ok(report) => {
            for (goal, answer) in open.iter().zip(&report.answers) {
                let lead = note(
                    attempts,
                    *goal,
                    &(why_the_search_ended(&report) + &how_deep(*goal, answer, effort)),
                );
                if let Answer::Complete { depth } = answer
                    && !goal.is_reachability()
                {
                    lead.depth = Some(*depth);
                }
            }
        }
        Err(error) => own_fault(error, &open, attempts)?,
    }
    // What holds because of a refusal may hold without it too.
    let is_exhausted = |goal: &Goal| matches!(judge.ruling(*goal), Some(Ruling::Exhausted { .. }));
    let exhausted: Vec<Goal> = open.into_iter().filter(is_exhausted).collect();
    if enforces_anything(judge.contract()) && !exhausted.is_empty() {
        judge.search(&exhausted, &Limits { enforcement: false, ..limits })?;
    }
    Ok(())
}

fn how_deep(goal: Goal, answer: &Answer, effort: Effort) -> String {
    match answer {
        Answer::Complete { depth } if !goal.is_reachability() => {
            format!(", and got to depth {depth} of {} with no run that breaks it", effort.depth)
        }
        Answer::Complete { depth } => format!(", and got to depth {depth}"),
        _ => ", and finished no depth".into(),
    }
}

fn why_the_search_ended(report: &checker::Searched) -> String {
    let states = counted(report.states, "state");
    match report.stop {
        Stop::TooManyChoices => "the search of states could try only some of the arguments and dates".into(),
        Stop::Depth => format!("the search reached its depth after {states}"),
        Stop::Memory => format!("the search ran out of memory after {states}"),
        Stop::Halted(halt) => format!("the search stopped, as {halt}"),
        Stop::Work | Stop::Exhausted | Stop::AllHit => {
            format!("the search used up its budget after {states}")
        }
    }
}

/// Evidence that the judge refuses leaves its goals open. A contradiction between checked evidence ends the run.
fn own_fault(error: impl Into<Error>, goals: &[Goal], attempts: &mut Attempts) -> Result<()> {
    let error: Error = error.into();
    let (cause, is_own_fault) = match error.kind() {
        ErrorKind::Internal => return Err(error),
        ErrorKind::Limit => (format!("a run was found but not replayed: {error}"), false),
        _ => (format!("{OWN_FAULT}: {error}"), true),
    };
    goals.iter().for_each(|goal| note(attempts, *goal, &cause).is_own_fault |= is_own_fault);
    Ok(())
}

fn note<'a>(attempts: &'a mut Attempts, goal: Goal, what: &str) -> &'a mut Lead {
    let (tried, lead) = attempts.entry(goal).or_default();
    tried.extend([if tried.is_empty() { "" } else { "; " }, what]);
    lead
}

#[cfg(test)]
mod tests {
    use proof_manifest_dsl::obligation::obligations_under;
    use proof_manifest_kernel::Certificate;
    use proof_manifest_seal::verdict::Verdict;

    use super::*;

    #[test]
    fn a_wrong_proof_is_reported_as_our_fault_and_gives_no_verdict() {
        let source = "contract c party p var n: int = 0 invariant low: n < 3 event e { set n = n + 1 }";
        let (contract, mut attempts) = (&proof_manifest_dsl::compile(source, 1).unwrap(), Attempts::new());
        let case = Case {
            contract,
            opening: None,
            owed: obligations_under(contract, "claims"),
            effort: Effort::DEFAULT,
            watch: Default::default(),
        };
        let judged = case.judged(|judge| {
            let goals = judge.goals().to_vec();
            let empty_claim = Certificate { targets: [(0, [].into())].into(), ..Certificate::default() };
            judge.certify(empty_claim).or_else(|error| own_fault(error, &goals, &mut attempts))
        });
        let claim = judged.unwrap().findings().each[0].clone();
        assert_eq!(claim.verdict, Verdict::Unknown);
        let (tried, lead) = &attempts[&claim.owed.goal.unwrap()];
        assert!(lead.is_own_fault && tried.starts_with("the prover failed, which is a fault in this tool"));
    }
}
