//! A random contract means the same as a side or as a clause, and a link does what its event would.

use proof_manifest::authoring::prove_clause;
use proof_manifest::{Contract, Files, NoFiles, Verdict, prove};
use proof_manifest_dsl::contract::{self as checked, EventId, PlaceId, Type};
use proof_manifest_dsl::interpret::{Machine, Outcome, State};
use proof_manifest_dsl::show;
use proof_manifest_dsl::trace::{Call, Line};
use proof_manifest_testkit::wander::wander;
use proof_manifest_testkit::{Forms, random_source, seeds};

use crate::options;
use crate::truth::Known;

/// A side that only fires, on more days than a random contract has.
const TRIGGER: &str = "contract trigger term 2026-12-01 .. 2103-12-31 party p event fire by p {}";

struct Sides<'s>(&'s str);

impl Files for Sides<'_> {
    fn read(&mut self, name: &str, _: &str) -> Result<Vec<u8>, String> {
        Ok(if name == "side.contract" { self.0 } else { TRIGGER }.into())
    }
}

fn parsed(source: &str, side: &str) -> proof_manifest::Result<Contract> {
    let mut options = options(None);
    options.list_cap = Some(2);
    Contract::parse_with(source, &options, &mut Sides(side))
}

/// Those that do not use the type `Party`, which neither a side nor a clause may.
fn sources(usual: u64) -> impl Iterator<Item = (u64, String)> {
    let each =
        seeds(usual).map(|seed| (seed, random_source(seed, [Forms::Clauses, Forms::All][seed as usize % 2])));
    each.filter(|(_, source)| !source.contains("Party"))
}

/// `None` where the rules for sides refuse it.
fn pair(side: &str, more: &str) -> Option<Contract> {
    let source = format!(
        "contract pair use contract \"side.contract\" as s use contract \"trigger.contract\" as t {more}"
    );
    match parsed(&source, side) {
        Ok(pair) => Some(pair),
        Err(error) => {
            let error = error.to_string();
            assert!(error.contains("E0209") || error.contains("E0504"), "{error}\n{more}\n{side}");
            None
        }
    }
}

/// Every entry of each place that the original declares, as the other contract holds it.
fn entries(
    original: &checked::Contract,
    other: &checked::Contract,
    prefix: &str,
    state: &State,
) -> Vec<String> {
    let declared = original.places.iter().filter(|place| !place.heading.name.contains('.'));
    let each = declared.flat_map(|place| {
        let name = format!("{prefix}{}", place.heading.name);
        let id = PlaceId(other.places.iter().position(|each| each.heading.name == name).unwrap());
        state
            .keys(id)
            .into_iter()
            .map(move |key| format!("{} {key:?} {:?}", place.heading.name, state.get(id, key.as_ref())))
    });
    each.collect()
}

fn kind(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Accepted => "accepted",
        Outcome::Refused(_) => "refused",
        Outcome::Faulted => "faulted",
        Outcome::Halted(_) => "halted",
    }
}

/// Two runs in turns, so that many lines are refused.
fn lines(contract: &checked::Contract, seed: u64) -> Vec<Line> {
    let [one, other] = [seed, !seed].map(|seed| wander(contract, &State::first(contract), seed, 30));
    one.into_iter()
        .zip(other)
        .flat_map(|(one, other)| [one.clone(), Line { date: one.date, ..other }])
        .collect()
}

fn assert_runs_alike<'c>(
    original: &'c checked::Contract,
    other: &'c checked::Contract,
    seed: u64,
) -> [Machine<'c>; 2] {
    let [mut alone, mut within] = [original, other].map(|each| Machine::new(each, State::first(each)));
    for line in lines(original, seed) {
        let dated = Line { date: line.date.or(other.term.map(|term| term.first)), ..line.clone() };
        assert_eq!(
            kind(&alone.run(&line, &mut ())),
            kind(&within.run(&dated, &mut ())),
            "{line:?}\n{}",
            other.source
        );
        let [before, after] = [(original, "", &alone), (other, "s.", &within)]
            .map(|(contract, prefix, machine)| entries(original, contract, prefix, machine.state()));
        assert_eq!(before, after, "{line:?}\n{}", other.source);
    }
    [alone, within]
}

#[test]
fn a_side_runs_as_it_does_alone_and_stands_still_after_its_term() {
    let mut compared = 0;
    for (seed, source) in sources(400) {
        let Some(pair) = pair(&source, "") else { continue };
        let (original, pair) = (parsed(&source, "").unwrap(), pair.checked().clone());
        let [mut alone, mut within] = assert_runs_alike(original.checked(), &pair, seed);
        compared += 1;
        let Some(last) =
            original.checked().term.and_then(|term| term.last).filter(|_| !source.contains("over any"))
        else {
            continue;
        };
        alone.run(&Line { date: Some(last), call: None }, &mut ());
        for line in lines(original.checked(), seed) {
            let outcome = within.run(&Line { date: Some(last + 40), ..line.clone() }, &mut ());
            assert!(line.call.is_none() || kind(&outcome) == "refused", "{line:?}\n{}", pair.source);
        }
        let original = original.checked();
        assert_eq!(
            entries(original, original, "", alone.state()),
            entries(original, &pair, "s.", within.state()),
            "{}",
            pair.source
        );
    }
    assert!(compared >= 40, "{compared}");
}

/// The link that makes `t.fire` bring about this call, if its arguments can be written.
fn link_to(contract: &checked::Contract, call: &Call) -> Option<String> {
    let event = &contract[call.event];
    let arguments = event.parameters.iter().zip(&call.arguments).map(|(field, value)| {
        let prefix = match field.ty {
            Type::Number(_) | Type::Bool => "",
            Type::Enum(_) => "s.",
            _ => return None,
        };
        Some(format!("{}: {prefix}{}", field.name, show::value(contract, value, &field.ty)))
    });
    let (arguments, sender) =
        (arguments.collect::<Option<Vec<_>>>()?.join(", "), &contract.parties[call.sender].heading.name);
    Some(format!("link l: t.fire brings s.{}({arguments}) by s.{sender}", event.heading.name))
}

#[test]
fn a_link_does_what_its_event_would_and_faults_where_that_is_not_accepted() {
    let mut outcomes = std::collections::BTreeMap::<&str, usize>::new();
    for (seed, source) in sources(400) {
        let original = parsed(&source, "").unwrap();
        let original = original.checked();
        for call in lines(original, seed + 1).into_iter().filter_map(|line| line.call).take(4) {
            let Some(pair) = link_to(original, &call).and_then(|link| pair(&source, &link)) else { continue };
            let pair = pair.checked();
            let [mut alone, mut within] = assert_runs_alike(original, pair, seed);
            let fire = Call {
                event: EventId(pair.events.len() - 1),
                sender: pair.parties.len() - 1,
                arguments: Vec::new(),
                repeat: 1,
            };
            let sent = kind(&alone.run(&Line { date: alone.state().now(), call: Some(call) }, &mut ()));
            let linked = kind(&within.run(&Line { date: within.state().now(), call: Some(fire) }, &mut ()));
            // What is enforced and broken already refuses every event.
            if linked == "refused" && source.contains("enforced") {
                continue;
            }
            assert_eq!(linked, if sent == "accepted" { sent } else { "faulted" }, "{}", pair.source);
            assert_eq!(
                entries(original, original, "", alone.state()),
                entries(original, pair, "s.", within.state()),
                "{}",
                pair.source
            );
            *outcomes.entry(sent).or_default() += 1;
        }
    }
    assert!(outcomes["accepted"] >= 20 && outcomes["refused"] >= 20, "{outcomes:?}");
}

#[test]
fn no_verdict_on_a_pair_is_false() {
    for (seed, source) in sources(60) {
        let Some(pair) = pair(&source, "") else { continue };
        let (report, checked) = (prove(&pair, &options(None)).unwrap(), pair.checked());
        let mut known = Known::nothing_from(&pair.start());
        (0..4).for_each(|run| known.try_run(checked, &wander(checked, &pair.start(), seed + run, 200)));
        assert_eq!(known.objections(&report), [""; 0], "{}", checked.source);
    }
}

/// The contract as a clause whose parameters are its parties and its smallest amount, and a contract that uses it.
fn as_a_clause(source: &str) -> String {
    let is_outer = |line: &&str| ["contract ", "party ", "term "].iter().any(|word| line.starts_with(word));
    let (outer, inner): (Vec<&str>, Vec<&str>) = source.lines().partition(is_outer);
    let penny = inner.iter().find_map(|line| line.strip_prefix("const penny = ")).unwrap();
    let inner =
        Vec::from_iter(inner.iter().copied().filter(|line| !line.starts_with("const penny"))).join("\n");
    let parties = Vec::from_iter(outer.iter().filter_map(|line| line.strip_prefix("party ")));
    let declared: String = parties.iter().map(|name| format!("party {name}, ")).collect();
    let given: String = parties.iter().map(|name| format!("{name}: {name}, ")).collect();
    format!(
        "{}\nclause whole({declared}penny: coin[0 ..] = {penny}) {{\n{inner}\n}}\nuse whole({given}) as s",
        outer.join("\n")
    )
}

#[test]
fn a_clause_runs_as_its_declarations_do_and_keeps_what_is_proven_of_it_alone() {
    let mut kept = 0;
    for (seed, source) in sources(300) {
        let (original, using) = (parsed(&source, "").unwrap(), as_a_clause(&source));
        let used = parsed(&using, "").unwrap_or_else(|error| panic!("{error}\n{using}"));
        assert_runs_alike(original.checked(), used.checked(), seed);
        let mut own = options(None);
        own.list_cap = Some(2);
        let alone = match prove_clause(&using, "whole", &own, &mut NoFiles) {
            Ok(alone) => alone,
            Err(error)
                if ["E0210", "E0302", "E0307", "E0504"]
                    .iter()
                    .any(|code| error.to_string().contains(code)) =>
            {
                continue;
            }
            Err(error) => panic!("{error}\n{using}"),
        };
        let known = Known::by_trying_every_run(used.checked(), used.start(), 1_000);
        for owed in proof_manifest_dsl::obligation::promises(used.checked()) {
            let subject = owed.subject.strip_prefix("s.").unwrap();
            let about_it =
                |id: &str| id.split('/').nth(1) == Some(subject) && !id.starts_with("fragment-exits");
            let verdicts = Vec::from_iter(
                alone.obligations().iter().filter(|each| about_it(&each.id)).map(|each| each.verdict),
            );
            if !verdicts.is_empty() && verdicts.iter().all(|verdict| *verdict == Verdict::Proven) {
                assert!(!known.is_hit(owed.goal.unwrap()), "{} is broken in a use of\n{using}", owed.id);
                kept += 1;
            }
        }
    }
    assert!(kept >= 20, "{kept}");
}
