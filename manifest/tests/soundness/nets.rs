//! Random Petri nets, where a backward search knows the answer even if the states never run out.

use proof_manifest::{Contract, Engine, Verdict, prove};
use proof_manifest_testkit::nets::Net;
use proof_manifest_testkit::seeds;

use crate::options;
use crate::tally::Tally;

#[test]
fn each_engine_agrees_with_a_backward_search() {
    let mut engines =
        [None, Some(Engine::Invariants), Some(Engine::Search)].map(|each| (each, Tally::default()));
    for seed in seeds(150) {
        let (net, tokens) = Net::random(seed);
        let (source, is_covered) = (net.contract_never_covering(&tokens), net.can_cover(&tokens));
        for (engine, tally) in &mut engines {
            let mut options = options(*engine);
            options.only = Some("claims".into());
            let report = prove(&Contract::parse(&source, &options).unwrap(), &options).unwrap();
            let claim = &report.obligations()[0];
            let is_wrong = claim.verdict == if is_covered { Verdict::Proven } else { Verdict::Violated };
            let is_own_fault = claim.cause.iter().any(|cause| cause.contains("fault in this tool"));
            assert!(!is_wrong && !is_own_fault, "{engine:?}: {claim:?}\n{source}");
            tally.add(&report);
        }
    }
    for (engine, tally) in engines {
        println!("nets, {engine:?}: {tally}");
        assert!(tally.percent(Verdict::Proven) >= 20.0 && tally.percent(Verdict::Violated) >= 10.0);
    }
}
