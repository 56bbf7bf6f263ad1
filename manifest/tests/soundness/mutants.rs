//! The corpus with one slip of the pen. PROVEN never survives a slip that some run can exploit.
//!
//! The amounts are too large to try every run. The runs here are random ones, and those that any engine found
//! for the original or for any of its mutants.

use proof_manifest::{Contract, Engine, Report, Verdict, prove};
use proof_manifest_dsl::trace::Trace;
use proof_manifest_testkit::wander::wander;
use proof_manifest_testkit::{corpus, mutants, seeds};

use crate::options;
use crate::truth::Known;

/// A prime, so that successive seeds take mutants of different kinds, and in the end all of them.
const STRIDE: usize = 7_919;

fn runs_in(report: &Report) -> impl Iterator<Item = Trace> {
    report.obligations().iter().filter_map(|each| each.trace().map(Trace::from))
}

/// How many mutants pass the static checks, and how many of those a run shows to break a promise.
fn mutate(original: &Contract) -> (usize, usize) {
    let all = mutants(original.checked());
    let chosen = seeds(4).take(all.len()).map(|seed| &all[(seed as usize + 1) * STRIDE % all.len()]);
    let mut runs: Vec<Trace> = runs_in(&prove(original, &options(None)).unwrap()).collect();
    let mut reports = Vec::new();
    for mutant in chosen {
        let Ok(contract) = Contract::parse(&mutant.source, &options(None)) else { continue };
        let [report, searched] = [None, Some(Engine::Search)].map(|engine| {
            prove(&contract, &options(engine)).unwrap_or_else(|error| panic!("{}: {error}", mutant.edit))
        });
        for run in runs_in(&report).chain(runs_in(&searched)) {
            if !runs.contains(&run) {
                runs.push(run);
            }
        }
        reports.push((&mutant.edit, report));
    }
    let mut broken = 0;
    for (edit, report) in &reports {
        let (contract, start) = (report.contract().checked(), report.contract().start());
        let mut known = Known::nothing_from(&start);
        let random = Vec::from_iter((0..10).map(|seed| wander(contract, &start, seed, 100)));
        runs.iter().chain(&random).for_each(|run| known.try_run(contract, run));
        assert_eq!(known.objections(report), [""; 0], "{}, {edit}", original.name());
        let mut promises = report.obligations().iter().filter(|each| !each.is_reachability());
        broken += usize::from(promises.any(|each| each.verdict == Verdict::Violated));
    }
    (reports.len(), broken)
}

fn no_proof_survives(folder: &str) {
    let (mut tried, mut broken) = (0, 0);
    for path in corpus(folder) {
        let counts = mutate(&Contract::parse(std::fs::read(path).unwrap(), &options(None)).unwrap());
        (tried, broken) = (tried + counts.0, broken + counts.1);
    }
    println!("corpus/{folder}: {tried} mutants, of which {broken} break a promise");
    assert!(broken * 10 >= tried && tried > 0);
}

#[test]
fn realistic_contracts() {
    no_proof_survives("");
}

#[test]
fn contracts_with_keys_and_deadlines() {
    no_proof_survives("extensions");
}
