//! `diff` on the single-token edits of every corpus contract. The interpreter says what each edit did.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use proof_manifest::{Contract, Options, Report, diff};
use proof_manifest_dsl::contract::{Contract as Checked, Domain, ExprKind, PlaceId, Type};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Cell, Machine, State};
use proof_manifest_dsl::obligation::promises;
use proof_manifest_dsl::syntax::lex::lex;
use proof_manifest_dsl::syntax::token::Kind;
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_dsl::{show, trace::Trace};
use rayon::prelude::*;

use crate::corpus;
use crate::runs::random_run;

const ALIKE: &[&[&str]] = &[
    &["<", "<=", ">", ">=", "==", "!="],
    &["+", "-"],
    &["*", "/"],
    &["and", "or", "implies"],
    &["true", "false"],
    &["min", "max"],
    &["all", "any"],
    &["inflow", "outflow"],
    &["round_down", "round_up", "round_half_up", "round_half_even"],
    &["day", "week", "month", "quarter", "year"],
    &["require", "assert", "ensures"],
    &["ceiling", "invariant", "possible"],
];

/// Each edit that passes the static checks, with the line that it gives.
fn edits(contract: &Contract) -> Vec<(String, Contract)> {
    let (source, mut rng) = (contract.source(), Rng::with_seed(1));
    let tokens = lex(source).tokens;
    let text = |span: proof_manifest_dsl::contract::Span| &source[span.start..span.end];
    let names = tokens.iter().filter(|token| token.kind == Kind::Name).map(|token| text(token.span));
    let names: BTreeSet<&str> = names.collect();
    let mut edits = Vec::new();
    for token in &tokens {
        let own = text(token.span);
        let alike = ALIKE.iter().filter(|group| group.contains(&own)).flat_map(|group| group.iter());
        let mut others: Vec<String> = alike.chain([&""]).map(|other| other.to_string()).collect();
        match token.kind {
            Kind::Number | Kind::Date => {
                let (front, last) = own.split_at(own.len() - 1);
                let last: u8 = last.parse().unwrap();
                others.extend([1, 9].map(|step| format!("{front}{}", (last + step) % 10)));
                others.extend([format!("1{own}"), front.trim_end_matches(['_', '.']).into()]);
            }
            Kind::Name => others.extend(rng.choose_multiple(names.iter().map(|name| name.to_string()), 6)),
            Kind::Text => others.push("\"other\"".into()),
            _ => {}
        }
        let (before, after) = (&source[..token.span.start], &source[token.span.end..]);
        for other in others.iter().filter(|other| *other != own) {
            let line = [before.rsplit('\n').next(), after.split('\n').next()].map(Option::unwrap);
            let edited = Contract::parse([before, other, after].concat(), &Options::default());
            edits.extend(
                edited.ok().map(|edited| (format!("{}«{own} -> {other}»{}", line[0], line[1]), edited)),
            );
        }
    }
    edits
}

/// What a run shows: each line's outcome, how many goals it has hit by then, and the state after it.
fn behaviour(contract: &Checked, run: &Trace) -> Vec<String> {
    let (mut machine, mut hits) = (Machine::new(contract, State::first(contract)), BTreeSet::new());
    let after = |line| {
        let outcome = std::mem::discriminant(&machine.run(line, &mut hits));
        let (state, places) = (machine.state(), (0..contract.places.len()).map(PlaceId));
        let entries = places.flat_map(|place| state.keys(place).into_iter().map(move |key| (place, key)));
        let values: Vec<&Value> = entries.map(|(place, key)| state.get(place, key.as_ref())).collect();
        format!("{outcome:?} {} {values:?}", hits.len())
    };
    run.iter().map(after).collect()
}

/// A state, reachable or not, whose numbers lie at and around the contract's own.
fn random_state(contract: &Checked, figures: &[Number], seed: u64) -> State {
    let (mut state, mut rng) = (State::first(contract), Rng::with_seed(seed));
    for (id, place) in (0..).map(PlaceId).zip(&contract.places) {
        let by_id = matches!(place.key, Some(Domain::Id(_)));
        for key in if by_id { vec![Some(Value::Id("a".into()))] } else { state.keys(id) } {
            let (figure, nudge, variant) = (rng.choice(figures).unwrap(), rng.i32(-1..=1), rng.usize(..));
            let value = match &place.ty {
                _ if rng.u8(..3) == 0 => continue,
                Type::Number(numeric) => {
                    Value::Number(Number::from((figure / &numeric.step).floor() + nudge) * &numeric.step)
                }
                Type::Enum(id) => Value::Variant(variant % contract[*id].variants.len()),
                Type::Bool => Value::Bool(variant % 2 == 0),
                _ => continue,
            };
            state.put(id, key.as_ref(), Cell { value, inflow: Number::ZERO, outflow: Number::ZERO });
        }
    }
    state
}

fn figures(contract: &Checked) -> Vec<Number> {
    let mut values: Vec<Value> = contract.places.iter().map(|place| place.first.at(None).clone()).collect();
    for owner in contract.owners() {
        contract.visit_expressions(owner, &mut |each| {
            values.extend(if let ExprKind::Literal(value) = &each.kind { Some(value.clone()) } else { None })
        });
    }
    let numbers = values
        .into_iter()
        .filter_map(|value| if let Value::Number(number) = value { Some(number) } else { None });
    numbers.chain([Number::ZERO]).collect::<BTreeSet<_>>().into_iter().collect()
}

/// For each state, the ids of the promises that forbid it.
fn forbidding(contract: &Checked, states: &[State]) -> Vec<BTreeSet<String>> {
    let ids: BTreeMap<Goal, String> =
        promises(contract).into_iter().filter_map(|each| Some((each.goal?, each.id))).collect();
    let broken = |state: &State| {
        let machine = Machine::new(contract, state.clone());
        let goals = machine
            .standing()
            .filter(|goal| !goal.is_reachability() && !matches!(goal, Goal::Conservation(_)));
        goals.map(|goal| ids[&goal].clone()).collect()
    };
    states.iter().map(broken).collect()
}

/// Whether a state of one is a state of the other.
fn has_the_same_state(one: &Checked, other: &Checked) -> bool {
    let shape = |contract: &Checked| {
        let places = contract
            .places
            .iter()
            .map(|place| (&place.heading.name, place.key, show::type_name(contract, &place.ty)));
        let enums: Vec<_> = contract.enums.iter().map(|each| &each.variants).collect();
        format!("{:?} {enums:?} {:?}", places.collect::<Vec<_>>(), contract.term.map(|term| term.first))
    };
    shape(one) == shape(other)
}

#[test]
fn no_edit_that_matters_goes_unreported() {
    let counts: Vec<[usize; 3]> = corpus(&["", "extensions", "flawed"])
        .par_iter()
        .map(|contract| {
            let (old, mut rng) = (contract.checked(), Rng::with_seed(2));
            let runs: Vec<Trace> = (0..20).map(|_| random_run(old, &mut rng, 30)).collect();
            let figures = figures(old);
            let states: Vec<State> = (0..25).map(|seed| random_state(old, &figures, seed)).collect();
            let (forbidden, edits, mut unreported, mut weakening) =
                (forbidding(old, &states), edits(contract), 0, 0);
            for (edit, edited) in &edits {
                let (new, changes) =
                    (edited.checked(), diff(&Report::unchecked(contract), &Report::unchecked(edited)));
                if changes.changes().is_empty() {
                    unreported += 1;
                    assert!(
                        runs.iter().all(|run| behaviour(old, run) == behaviour(new, run)),
                        "no change in {edit}"
                    );
                }
                if has_the_same_state(old, new) {
                    let allowed = forbidding(new, &states);
                    let weaker: BTreeSet<&String> =
                        forbidden.iter().zip(&allowed).flat_map(|(old, new)| old.difference(new)).collect();
                    weakening += usize::from(!weaker.is_empty());
                    for id in weaker {
                        assert!(
                            changes.regressions().any(|change| change.id == *id),
                            "{id} is no regression in {edit}"
                        );
                    }
                }
            }
            [edits.len(), unreported, weakening]
        })
        .collect();
    let [edits, unreported, weakening] =
        [0, 1, 2].map(|column| counts.iter().map(|row| row[column]).sum::<usize>());
    println!("{edits} edits, of which {weakening} weaken a promise and {unreported} show as nothing");
    assert!(edits > 5_000 && weakening > 500 && unreported < edits / 100, "{edits} {weakening} {unreported}");
}
