//! A generator whose obligations nearly all held, or nearly all failed, would test little.

use proof_manifest_dsl::calendar::date_of;
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::State;
use proof_manifest_testkit::{Effort, Forms, every_goal, exhaust, random_contract, random_source, seeds};

#[test]
fn every_contract_is_well_typed() {
    for forms in Forms::EACH {
        seeds(1_000)
            .for_each(|seed| assert_eq!(random_contract(seed, forms).source, random_source(seed, forms)));
    }
}

#[test]
fn a_good_share_of_each_kind_of_goal_is_hit_and_a_good_share_is_not() {
    [Forms::All, Forms::Products, Forms::Months].into_iter().for_each(assert_balanced);
}

#[test]
fn monthly_timers_start_on_every_day_of_a_month() {
    let terms = (0..400).filter_map(|seed| random_contract(seed, Forms::Months).term);
    let days: std::collections::BTreeSet<_> = terms.map(|term| date_of(term.first).unwrap().day()).collect();
    assert_eq!(days.len(), 31);
}

fn assert_balanced(forms: Forms) {
    let mut tally = std::collections::BTreeMap::<&str, (usize, usize)>::new();
    for seed in 0..200 {
        let contract = random_contract(seed, forms);
        let truth =
            exhaust(&contract, &State::first(&contract), Effort { lines: 1_500, ..Effort::default() });
        for goal in every_goal(&contract) {
            let kind = match goal {
                Goal::Floor(_) | Goal::Capacity(_) | Goal::RegisterCapacity(_) => "bounds",
                Goal::Conservation(_) => "conservation",
                Goal::Holds(_) => "promises",
                Goal::NoFault(..) => "faults",
                Goal::Possible(_) => "possible",
                _ => "taken",
            };
            let (hit, all) = tally.entry(kind).or_default();
            (*hit, *all) = (*hit + usize::from(truth.hits.contains_key(&goal)), *all + 1);
        }
    }
    println!("{tally:?}");
    assert!(tally.values().all(|(hit, all)| (3..=90).contains(&(100 * hit / all))), "{tally:?}");
}
