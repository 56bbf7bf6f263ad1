//! Small nets never stall a search, so here the table of pairs is put to use from the start.

use proof_manifest_dsl::interpret::{State, hits};
use proof_manifest_dsl::obligation::obligations_under;
use proof_manifest_model::translate;
use proof_manifest_testkit::{nets, seeds};

use super::{Coverability, Reachability, Settlement};
use crate::budget::Budget;
use crate::induction::{Induction, certificate};
use crate::net::Net;

#[test]
fn a_search_that_leans_on_pairs_is_right_and_its_proof_passes_the_kernel() {
    let (mut proofs, mut runs) = (0, 0);
    for seed in seeds(200) {
        let (known, tokens) = nets::Net::random(seed);
        let contract = proof_manifest_dsl::compile(&known.contract_never_covering(&tokens), 2).unwrap();
        let (start, goal) =
            (State::first(&contract), obligations_under(&contract, "claims")[0].goal.unwrap());
        let translation =
            translate(&contract, &start, &[goal]).map_err(|unsupported| unsupported.cause).unwrap();
        let (net, budget) = (Net::of(&translation).unwrap(), Budget::of(1_000_000));
        let mut coverability = Coverability::new(&contract, &translation, &net);
        let problem = crate::problem::Problem::new(&contract, &start, &translation);
        let mut induction = Induction::new(&problem, true);
        assert_eq!(coverability.separators.concurrency.settle(&net, &budget), Ok(true));
        match coverability.work(0, &induction, &budget).unwrap() {
            Settlement::Hit(trace) => {
                assert!(hits(&contract, &start, &trace).unwrap().contains(&goal), "seed {seed}");
                runs += 1;
            }
            Settlement::Proven(proof) => {
                induction.adopt(0, proof);
                let checked =
                    proof_manifest_kernel::check(&translation.model, &certificate(&induction, None)).unwrap();
                assert!(checked.support(0).is_some() && !known.can_cover(&tokens), "seed {seed}");
                proofs += 1;
            }
        }
    }
    assert!(10 * proofs.min(runs) > proofs + runs, "{proofs} proofs, {runs} runs");
}

#[test]
fn any_condition_on_a_marking_gets_a_run_that_replays_or_a_proof_that_passes_the_kernel() {
    let (mut proofs, mut runs, mut open) = (0, 0, 0);
    for seed in seeds(200) {
        let contract =
            proof_manifest_dsl::compile(&nets::Net::random(seed).0.contract_with_a_formula(seed), 2).unwrap();
        let (start, goal) =
            (State::first(&contract), obligations_under(&contract, "claims")[0].goal.unwrap());
        let translation =
            translate(&contract, &start, &[goal]).map_err(|unsupported| unsupported.cause).unwrap();
        let (net, problem) =
            (Net::of(&translation).unwrap(), crate::problem::Problem::new(&contract, &start, &translation));
        let (mut cover, mut induction) =
            (Coverability::new(&contract, &translation, &net), Induction::new(&problem, true));
        let mut reachability = Reachability::new(&translation, &net);
        match (0..3)
            .find_map(|_| reachability.work(&[0], &mut cover, &mut induction, &Budget::of(10_000)).pop())
        {
            Some((_, trace)) => {
                assert!(
                    hits(&contract, &start, &trace).unwrap().contains(&goal) && !induction.has_proven(0),
                    "seed {seed}"
                );
                runs += 1;
            }
            None if induction.has_proven(0) => {
                let checked =
                    proof_manifest_kernel::check(&translation.model, &certificate(&induction, None)).unwrap();
                assert!(checked.support(0).is_some(), "seed {seed}");
                proofs += 1;
            }
            None => open += 1,
        }
    }
    assert!(proofs.min(runs) > 4 * open, "{proofs} proofs, {runs} runs, {open} open");
}
