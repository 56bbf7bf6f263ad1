//! Exposure against known answers, its own runs, and random ones.

use fastrand::Rng;
use proof_manifest::{Contract, Exposure, LogFormat, Manifest, Options, Verdict, exposure, prove, replay};
use proof_manifest_dsl::contract::{Comparison, Domain, ExprKind, PlaceId};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Machine, State};
use proof_manifest_dsl::show;
use proof_manifest_dsl::value::{Number, Value};

use proof_manifest_testkit::wander::wander;
use proof_manifest_testkit::{Forms, predecessor, random_source, seeds};

use crate::runs::random_run;
use crate::{corpus, parsed};

fn number(text: &str) -> Number {
    let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
    format!("{whole}{decimals}/1{}", "0".repeat(decimals.len())).parse().unwrap()
}

fn exposure_of(contract: &Contract) -> Vec<Exposure> {
    exposure(contract, &Options::default()).unwrap()
}

fn exact_ends(contract: &Contract) -> Vec<String> {
    let ends = exposure_of(contract).into_iter().map(|each| {
        for end in [&each.least, &each.most] {
            assert_eq!(end.bound.as_ref(), Some(&end.reached), "{}", each.place);
        }
        format!("{} {} {}", each.place, each.least.reached, each.most.reached)
    });
    ends.collect()
}

fn named(name: &str) -> Contract {
    corpus(&["", "extensions"]).into_iter().find(|each| each.name() == name).unwrap()
}

#[test]
fn it_is_exact_for_an_escrow_and_a_framework() {
    assert_eq!(
        exact_ends(&named("escrow")),
        ["buyer_bank -48500.00 0.00", "seller_bank 0.00 48500.00", "held 0.00 48500.00"]
    );
    let lots = |place| {
        [("hardware", 25), ("software", 15), ("services", 10)]
            .map(|(lot, most)| format!("{place}[{lot}] 0.00 {most}000000.00"))
    };
    let expected =
        [&["treasury -40000000.00 0.00".to_owned()][..], &lots("supplier_bank"), &lots("committed")].concat();
    assert_eq!(exact_ends(&named("framework")), expected);
}

#[test]
fn what_has_no_end_gets_no_bound_and_a_refusal_is_named() {
    let places = exposure_of(&parsed(
        "contract a party p unit EUR account bank: EUR account shop: EUR enforced pool till: EUR capacity 70 EUR
        event fill(x: EUR[1 .. 9]) { move x from bank to till }
        event empty { move till from till to shop }",
    ));
    let bounds: Vec<_> =
        places.iter().map(|each| [&each.least, &each.most].map(|end| end.bound.as_deref())).collect();
    assert_eq!(bounds, [[None, Some("0")], [Some("0"), None], [Some("0"), Some("70")]]);
    assert_eq!(places[2].most.assumptions, ["pool-safety/till/capacity"]);
}

#[test]
fn every_finite_end_in_the_corpus_has_a_bound_and_nine_in_ten_are_near() {
    let (mut unbounded, mut bounded, mut near) = (Vec::new(), 0, 0);
    for each in corpus(&[""]).iter().flat_map(exposure_of) {
        for end in [&each.least, &each.most] {
            let Some(bound) = &end.bound else {
                unbounded.push(each.place.clone());
                continue;
            };
            let [bound, reached] = [bound, &end.reached].map(|text| text.parse::<f64>().unwrap());
            bounded += 1;
            near += usize::from((bound - reached).abs() <= bound.abs() / 100.0);
        }
    }
    assert_eq!(unbounded, ["reporters", "support.tickets"]);
    assert!(10 * near >= 9 * bounded, "{near} of {bounded}");
}

#[test]
fn each_run_ends_where_it_says_and_no_random_run_passes_a_bound() {
    // All of the corpus takes a while.
    let contracts = match std::env::var_os("SEEDS") {
        Some(_) => corpus(&["", "extensions"]),
        None => ["it_support", "royalty_advance", "every_row", "crowdfunding"].map(named).into(),
    };
    for contract in contracts {
        let (checked, places) = (contract.checked(), exposure_of(&contract));
        for (each, end) in places.iter().flat_map(|each| [(each, &each.least), (each, &each.most)]) {
            let state = replay(&contract, end.log.as_bytes(), &LogFormat::default()).unwrap().state;
            match state.iter().find(|(name, _)| *name == each.place) {
                Some((_, balance)) => assert_eq!(*balance, end.reached, "{}", each.place),
                None => {
                    assert!(end.log.is_empty() || state.iter().any(|(_, balance)| *balance == end.reached))
                }
            }
        }
        for seed in seeds(30) {
            let mut machine = Machine::new(checked, State::first(checked));
            for line in random_run(checked, &mut Rng::with_seed(seed), 200) {
                machine.run(&line, &mut ());
                assert_within(&contract, machine.state(), &places);
            }
        }
    }
}

fn assert_within(contract: &Contract, state: &State, places: &[Exposure]) {
    let checked = contract.checked();
    for (id, place) in (0..).map(PlaceId).zip(&checked.places).filter(|(_, place)| place.holds_value()) {
        for key in state.keys(id) {
            let name = match place.key {
                Some(Domain::Id(kind)) => format!("{}[{}]", place.heading.name, checked[kind].heading.name),
                _ => show::entry(checked, id, key.as_ref()),
            };
            let Exposure { least, most, .. } = places.iter().find(|each| each.place == name).unwrap();
            let Value::Number(held) = state.get(id, key.as_ref()) else { panic!("{name} holds no number") };
            let is_within = least.bound.iter().all(|low| number(low) <= *held)
                && most.bound.iter().all(|high| *held <= number(high));
            assert!(is_within, "a run reaches {name} = {held} in\n{}", contract.source());
        }
    }
}

#[test]
fn a_proven_ceiling_bounds_its_account_on_a_small_budget() {
    let mut options = Options::default();
    options.budget = 1_000_000;
    let mut ceilings = 0;
    for contract in corpus(&["", "extensions", "patterns"]) {
        let report = prove(&contract, &options).unwrap();
        let places = report.find_exposure(&options).unwrap();
        for each in report.obligations().iter().filter(|each| each.verdict == Verdict::Proven) {
            let Some(Goal::Holds(promise)) = each.goal else { continue };
            let ExprKind::Compare(Comparison::AtMost, _, limit) = &contract.checked()[promise].condition.kind
            else {
                continue;
            };
            let account =
                places.iter().find(|place| each.statement.starts_with(&format!("{} <= ", place.place)));
            if let (Some(account), ExprKind::Literal(Value::Number(limit))) = (account, &limit.kind) {
                assert!(
                    account.most.bound.as_ref().is_some_and(|bound| number(bound) <= *limit),
                    "{}: {}",
                    contract.name(),
                    each.id
                );
                ceilings += 1;
            }
        }
    }
    assert!(ceilings >= 20, "{ceilings}");
}

/// The contract, or its amendment from a state that a random run has reached.
fn random_version(seed: u64, forms: Forms, options: &Options) -> (Contract, Option<Manifest>) {
    let contract = Contract::parse(random_source(seed, forms), options).unwrap();
    if !seed.is_multiple_of(3) {
        return (contract, None);
    }
    let before = predecessor(contract.checked(), seed);
    let previous = Contract::parse(&before.source, options).and_then(|previous| prove(&previous, options));
    let previous = previous.and_then(Manifest::seal).unwrap();
    let contract = Contract::parse(format!("{}\n{}", contract.source(), before.step), options).unwrap();
    (contract.opened_after(&previous, before.log.as_bytes(), &LogFormat::default()).unwrap(), Some(previous))
}

#[test]
fn no_run_of_a_random_contract_passes_a_bound_and_what_is_sealed_verifies() {
    let (mut ends, mut bounded, mut sealed) = (0, 0, 0);
    let all_forms = Forms::EACH;
    for (seed, forms) in seeds(24).flat_map(|seed| all_forms.map(|forms| (seed, forms))) {
        let mut options = Options::default();
        (options.budget, options.list_cap) = (500_000, Some(2));
        let (contract, previous) = random_version(seed, forms, &options);
        let report = prove(&contract, &options).unwrap();
        let places = report.find_exposure(&options).unwrap();
        let all_ends = || places.iter().flat_map(|each| [&each.least, &each.most]);
        (ends, bounded) =
            (ends + all_ends().count(), bounded + all_ends().filter(|end| end.bound.is_some()).count());

        let (checked, start) = (contract.checked(), contract.start());
        let assumes_nothing = all_ends().all(|end| end.assumptions.is_empty());
        for walk in 0..8 {
            let mut machine = Machine::new(checked, start.clone());
            if assumes_nothing && walk % 2 == 1 {
                machine = machine.without_enforcement();
            }
            for line in wander(checked, &start, 8 * seed + walk, 60) {
                machine.run(&line, &mut ());
                assert_within(&contract, machine.state(), &places);
            }
        }

        if report.obligations().iter().any(|each| each.has_counterexample()) {
            continue;
        }
        options.allow = report.obligations().iter().map(|each| each.id.clone()).collect();
        if let Some(previous) = &previous {
            let changes =
                proof_manifest::compare(previous.report(), &prove(&contract, &options).unwrap(), &options)
                    .unwrap();
            options.accept = changes.regressions().map(|change| change.id.clone()).collect();
        }
        let report = prove(&contract, &options).unwrap().with_exposure().unwrap();
        if report.blockers(&options).next().is_none() {
            let manifest = match &previous {
                Some(previous) => previous.amend(report).unwrap(),
                None => Manifest::seal(report).unwrap(),
            };
            let read = Manifest::verify(manifest.text(), &Options::default());
            let read = read.unwrap_or_else(|error| panic!("{error}\n{}", manifest.text()));
            assert_eq!(format!("{:?}", read.report().exposure().unwrap()), format!("{places:?}"));
            sealed += 1;
        }
    }
    println!("{bounded} of {ends} ends have a bound; {sealed} manifests");
    assert!(2 * bounded > ends && sealed > 0);
}
