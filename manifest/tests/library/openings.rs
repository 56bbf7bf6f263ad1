//! Openings of random contracts, against the interpreter.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{Contract, EventId, Owner};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Machine, Misstep, Outcome, State};
use proof_manifest_dsl::moment::Moment;
use proof_manifest_dsl::rows::anonymise;
use proof_manifest_dsl::trace::{Call, Line};
use proof_manifest_dsl::value::Value;
use proof_manifest_ledger::handover::{carry_back, carry_over};
use proof_manifest_testkit::wander::{IDS, id, wander};
use proof_manifest_testkit::{Forms, random_contract, seeds};

/// Where a random run ends, once the steps of its last day have run.
fn reached(contract: &Contract, seed: u64) -> Moment {
    let mut machine = Machine::new(contract, State::first(contract));
    for line in wander(contract, &State::first(contract), seed, 12) {
        machine.run(&line, &mut ());
    }
    machine.run(&Line { date: machine.state().now(), call: None }, &mut ());
    Moment { state: machine.state().clone(), is_dated: contract.term.is_some() }
}

fn compiled(source: &str) -> Contract {
    proof_manifest_dsl::compile(source, 2).unwrap_or_else(|errors| panic!("{errors:?} in\n{source}"))
}

#[test]
fn an_opening_step_does_what_an_event_with_its_body_does() {
    let (mut changed, mut stopped) = (0, 0);
    for seed in seeds(400) {
        let plain = random_contract(seed, Forms::Months);
        let Some(schedule) = plain.owners().find(|owner| matches!(owner, Owner::Schedule(_))) else {
            continue;
        };
        let span = plain.heading_of(schedule).span;
        let body = plain.source[span.start..span.end].split_once('{').unwrap().1;
        let contract = compiled(&format!("{}\nevent twin {{{body}\nopening 1 {{{body}", plain.source));
        let (state, mut hits) = (reached(&contract, seed).state, BTreeSet::new());
        let call = Call { event: EventId(plain.events.len()), sender: 0, arguments: Vec::new(), repeat: 1 };
        let mut twin = Machine::new(&contract, state.clone()).without_enforcement();
        let outcome = twin.run(&Line { date: state.now(), call: Some(call) }, &mut hits);
        let is_about_steps = |goal: &Goal| match goal {
            Goal::Holds(promise) => contract[*promise].reads_old,
            _ => matches!(goal, Goal::Conservation(_)),
        };
        match (Machine::new(&contract, state.clone()).opened(), outcome) {
            (Ok(opened), Outcome::Accepted) if !hits.iter().any(is_about_steps) => {
                assert_eq!(&opened, twin.state(), "seed {seed}");
                changed += usize::from(opened != state);
            }
            (Err(Misstep::Breaks(goal)), Outcome::Accepted) if hits.contains(&goal) => stopped += 1,
            (Err(Misstep::Fault(_)), Outcome::Faulted) => stopped += 1,
            (opened, outcome) => {
                panic!("seed {seed}: {opened:?}, but the event is {outcome:?} with {hits:?}")
            }
        }
    }
    assert!(changed > 50 && stopped > 5, "{changed} changed the state, and {stopped} were stopped");
}

#[test]
fn a_state_carries_over_whole_into_other_names_and_back() {
    let mut objected = 0;
    for seed in seeds(300) {
        let old = random_contract(seed, Forms::KeysAndDeadlines);
        let (closing, name) =
            (reached(&old, seed), &old.places[seed as usize % old.places.len()].heading.name);
        let words = old.source.split_inclusive(|each: char| !each.is_alphanumeric() && each != '_');
        let renamed: String = words
            .map(|word| {
                match word
                    .strip_prefix(name)
                    .filter(|rest| !rest.starts_with(|each: char| each.is_alphanumeric() || each == '_'))
                {
                    Some(rest) => format!("renamed{rest}"),
                    None => word.into(),
                }
            })
            .collect();
        let new = compiled(&format!("{renamed}\nopening 1 {{ carry {name} to renamed }}"));
        let carried = carry_over(&old, &closing, &new).unwrap_or_else(|why| panic!("seed {seed}: {why:?}"));
        assert_eq!((&carried.moment, carried.given_up.len()), (&closing, 0), "seed {seed}");
        assert_eq!(carry_back(&new, &carried.moment, &old), Some(closing.clone()), "seed {seed}");
        objected += usize::from(carry_over(&old, &closing, &compiled(&renamed)).is_err());
    }
    assert!(objected > 50, "only {objected} renamings without `carry` were objected to");
}

#[test]
fn rows_are_the_same_whatever_the_ids_are_called() {
    let mut with_rows = 0;
    for seed in seeds(300) {
        let contract = random_contract(seed, Forms::KeysAndDeadlines);
        let state = reached(&contract, seed).state;
        let mirrored =
            |own: &Value| (0..IDS).find(|number| id(*number) == *own).map(|number| id(IDS - 1 - number));
        let (anonymous, ids) = anonymise(&contract, &state);
        assert_eq!(anonymous, anonymise(&contract, &state.with_ids(|_, own| mirrored(own))).0, "seed {seed}");
        let named_again = anonymous.with_ids(|kind, row| Some(ids.behind(kind, row)));
        assert_eq!(named_again, state.with_ids(|_, own| Some(own.clone())), "seed {seed}");
        with_rows += usize::from(ids.0.iter().any(|ids| ids.len() > 1));
    }
    assert!(with_rows > 20, "only {with_rows} states have two rows");
}
