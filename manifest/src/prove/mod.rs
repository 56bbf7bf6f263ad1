//! Gathers evidence and puts it before the judge. Nothing here is trusted.

mod exposure;
mod lead;

use std::collections::BTreeSet;

use proof_manifest_checker::{self as checker, Answer, Limits, Stop};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::enforces_anything;
use proof_manifest_dsl::moment::Moment;
use proof_manifest_dsl::obligation::ObligationSpec;
use proof_manifest_invariants::parts::{self, Suggestions};
use proof_manifest_invariants::{Discoveries, Problem, Prover};
use proof_manifest_seal::judge::{Judge, Ruling};

use crate::contract::Contract;
use crate::error::{Error, ErrorKind, Result};
use crate::explanation::OWN_FAULT;
use crate::options::{Engine, Options};
use crate::report::{Attempts, Lead, Report};
use crate::text::counted;
pub use exposure::exposure;

/// The prover and the search of states take turns, each longer than the last.
const FIRST_STINT: u64 = 600_000;
const STINT_GROWTH: u64 = 4;
const SEARCH_SHARE: u64 = 2;

/// Each part of a large contract gets this part of the default budget, beside what the whole gets.
const PART_SHARE: u64 = 50;

/// Finds a verdict for each obligation. A false promise is a verdict and no error: see [`Report::blockers`].
pub fn prove(contract: &Contract, options: &Options) -> Result<Report> {
    Report::judged(contract, options, options.budget.max(Options::default().budget), |judge, _| {
        let mut attempts = Attempts::new();
        if !judge.goals().is_empty() && options.engine != Some(Engine::Search) {
            let suggestions = from_parts(contract, judge, part_work(options));
            by_prover(judge, suggestions, options, &mut attempts)?;
        }
        if options.engine != Some(Engine::Invariants) {
            by_search(judge, options, &mut attempts)?;
        }
        Ok(attempts)
    })
}

/// Verdicts for the obligations under `prefix` that are `wanted` and have a plain proof. All others stay UNKNOWN.
pub fn plainly(
    contract: &Contract,
    prefix: &str,
    budget: u64,
    wanted: impl Fn(&ObligationSpec) -> bool,
) -> Result<Report> {
    let options = Options { only: Some(prefix.into()), ..Options::default() };
    Report::judged(contract, &options, options.budget, |judge, owed| {
        if let Ok(translation) = judge.model() {
            let problem = Problem::new(judge.contract(), judge.start(), translation);
            let mut prover = Prover::new(&problem, budget);
            prover.leave(&owed.iter().filter(|each| !wanted(each)).filter_map(|each| each.goal).collect());
            let certificate = prover.plain_proofs();
            if !certificate.targets.is_empty() {
                judge.certify(certificate)?;
            }
        }
        Ok(Attempts::new())
    })
}

fn part_work(options: &Options) -> u64 {
    options.budget.min(Options::default().budget) / PART_SHARE
}

fn from_parts(contract: &Contract, judge: &Judge, work: u64) -> Suggestions {
    let Ok(translation) = judge.model() else { return Suggestions::default() };
    let is_dated = contract.opening.as_ref().is_some_and(|opening| opening.carried.is_dated);
    parts::suggestions(
        contract.checked(),
        &Moment { state: judge.start().clone(), is_dated },
        translation,
        work,
    )
}

fn by_prover(
    judge: &mut Judge,
    suggestions: Suggestions,
    options: &Options,
    attempts: &mut Attempts,
) -> Result<()> {
    // The rest of the contract may refuse a part's run, and then its goal just stays open.
    let mut hit = BTreeSet::new();
    for (goal, run) in suggestions.runs {
        hit.extend(judge.replay(goal, run).is_ok().then_some(goal));
    }
    let Ok(translation) = judge.model() else { return Ok(()) };
    let (contract, start) = (judge.contract(), judge.start());
    let problem = Problem::new(contract, start, translation);
    let mut prover = Prover::new(&problem, options.budget);
    prover.leave(&hit);
    prover.follow(suggestions.lemmas, &suggestions.proven, part_work(options));
    let (mut stint, mut searched) = (FIRST_STINT, Vec::new());
    loop {
        prover.work_until(stint.min(options.budget));
        let open = prover.open_goals();
        if prover.is_done() || stint >= options.budget {
            break;
        }
        // What a short search of states can settle is not worth more of the prover's work.
        if options.engine.is_none() {
            let limits = Limits { depth: options.depth, work: stint / SEARCH_SHARE, ..Limits::default() };
            let report = checker::search(contract, start, &open, &limits);

            for (goal, outcome) in open.iter().zip(report.answers) {
                match outcome {
                    Answer::Hit(trace) => searched.push((*goal, trace)),
                    Answer::Exhausted { .. } => {}
                    Answer::Complete { .. } | Answer::Unfinished => continue,
                }
                prover.leave(&[*goal].into());
            }
        }
        stint = stint.saturating_mul(STINT_GROWTH);
    }
    let doubts = prover.doubts();
    let Discoveries { certificate, traces, open } = prover.finish();
    open.iter().for_each(|(goal, tried)| note(attempts, *goal, tried));
    for (goal, doubt) in doubts {
        attempts.entry(goal).or_default().1 = lead::from_doubt(contract, translation, &doubt);
    }
    let claimed: Vec<Goal> = certificate.targets.keys().map(|target| judge.goals()[*target]).collect();
    if !claimed.is_empty() {
        judge.certify(certificate).or_else(|error| own_fault(error, &claimed, attempts))?;
    }
    for (goal, trace) in searched.into_iter().chain(traces) {
        judge.replay(goal, trace).or_else(|error| own_fault(error, &[goal], attempts))?;
    }
    Ok(())
}

fn by_search(judge: &mut Judge, options: &Options, attempts: &mut Attempts) -> Result<()> {
    let open: Vec<Goal> =
        judge.goals().iter().copied().filter(|goal| judge.ruling(*goal).is_none()).collect();
    if open.is_empty() {
        return Ok(());
    }
    let reduction = options.engine.is_none();
    let limits = Limits { depth: options.depth, work: options.budget, reduction, ..Limits::default() };
    match judge.search(&open, &limits) {
        Ok(report) => {
            for (goal, outcome) in open.iter().zip(&report.answers) {
                note(attempts, *goal, &(why_the_search_ended(&report) + &how_deep(*goal, outcome, options)));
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

fn how_deep(goal: Goal, outcome: &Answer, options: &Options) -> String {
    match outcome {
        Answer::Complete { depth } if !goal.is_reachability() => format!(
            ", and got to depth {depth} of {} with no run that breaks it (to claim just that, pass --depth {depth})",
            options.depth
        ),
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
    let cause = match error.kind() {
        ErrorKind::Internal => return Err(error),
        ErrorKind::Limit => format!("a run was found but not replayed: {error}"),
        _ => format!("{OWN_FAULT}: {error}"),
    };
    goals.iter().for_each(|goal| note(attempts, *goal, &cause));
    Ok(())
}

fn note(attempts: &mut Attempts, goal: Goal, what: &str) {
    attempts
        .entry(goal)
        .and_modify(|(earlier, _)| *earlier += &format!("; {what}"))
        .or_insert_with(|| (what.to_owned(), Lead::default()));
}

#[cfg(test)]
mod tests {
    use proof_manifest_kernel::Certificate;

    use super::*;
    use crate::explanation::explain;
    use crate::verdict::Verdict;

    #[test]
    fn a_wrong_proof_is_reported_as_our_fault_and_gives_no_verdict() {
        let options = Options { only: Some("claims".into()), ..Options::default() };
        let source = "contract c party p var n: int = 0 invariant low: n < 3 event e { set n = n + 1 }";
        let contract = Contract::parse(source, &options).unwrap();
        let report = Report::judged(&contract, &options, options.budget, |judge, _| {
            let (mut attempts, goals) = (Attempts::new(), judge.goals().to_vec());
            let empty_claim = Certificate { targets: [(0, [].into())].into(), ..Certificate::default() };
            judge.certify(empty_claim).or_else(|error| own_fault(error, &goals, &mut attempts))?;
            Ok(attempts)
        });
        let report = report.unwrap();
        let claim = &report.obligations()[0];
        let explanation = explain(&report, claim);
        assert_eq!(claim.verdict, Verdict::Unknown);
        assert!(explanation.notes[0].starts_with("the prover failed, which is a fault in this tool"));
        assert!(explanation.help.unwrap().starts_with("please report this"));
    }
}
