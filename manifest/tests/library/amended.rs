//! Random amendments of random contracts, from random openings. The interpreter says what each one did.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use proof_manifest::{Contract, LogFormat, Manifest, Options, Report, diff, prove};
use proof_manifest_dsl::contract::{
    Contract as Checked, EventId, Field, PlaceId, RecordId, RegisterId, Span, Type,
};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::Machine;
use proof_manifest_dsl::obligation::promises;
use proof_manifest_dsl::show;
use proof_manifest_dsl::syntax::lex::lex;
use proof_manifest_dsl::syntax::token::Kind;
use proof_manifest_dsl::trace::{Call, Line};
use proof_manifest_dsl::value::Value;
use proof_manifest_testkit::wander::wander;
use proof_manifest_testkit::{Forms, mutants, predecessor, random_source, seeds};
use rayon::prelude::*;

const AMENDMENTS: usize = 60;
const LOGS: u64 = 3;

/// Most of these edits only reorder, since that is what `diff` may take for nothing.
fn amended(contract: &Checked, slips: &[String], rng: &mut Rng) -> String {
    let (source, tokens) = (&contract.source, lex(&contract.source).tokens);
    let swapped = |mut parts: Vec<String>, rng: &mut Rng| {
        let one = rng.usize(..parts.len());
        let other = if rng.bool() { (one + 1) % parts.len() } else { rng.usize(..parts.len()) };
        parts.swap(one, other);
        parts.concat()
    };
    let lines = Vec::from_iter(source.lines().map(|line| format!("{line}\n")));
    match rng.u8(..8) {
        0 => rng.choice(slips).unwrap_or(source).clone(),
        1 | 2 => swapped(lines, rng),
        3 | 4 => {
            let declarations = lines.chunk_by(|_, next| next.starts_with([' ', '}']));
            swapped(declarations.map(<[_]>::concat).collect(), rng)
        }
        kind => {
            let names = Vec::from_iter(
                tokens.iter().filter(|token| token.kind == Kind::Name).map(|token| token.span),
            );
            let first = rng.usize(..names.len() - 2);
            let (one, other) = (names[first], names[first + rng.usize(1..=2)]);
            let text = |span: Span| &source[span.start..span.end];
            let second = if kind == 5 { other } else { one };
            [
                &source[..one.start],
                text(other),
                &source[one.end..other.start],
                text(second),
                &source[other.end..],
            ]
            .concat()
        }
    }
}

/// A log names events, parties, fields and variants, so the same line has other positions in another version.
fn translated(line: &Line, from: &Checked, to: &Checked) -> Line {
    let call = line.call.as_ref().and_then(|call| {
        let (sent, sender) = (&from[call.event], &from.parties[call.sender].heading.name);
        let event = EventId(to.events.iter().position(|event| event.heading.name == sent.heading.name)?);
        let sender = to.parties.iter().position(|party| party.heading.name == *sender)?;
        let arguments = fields(&call.arguments, (from, &sent.parameters), (to, &to[event].parameters))?;
        Some(Call { event, sender, arguments, repeat: 1 })
    });
    Line { date: line.date, call }
}

fn fields(values: &[Value], from: (&Checked, &[Field]), to: (&Checked, &[Field])) -> Option<Vec<Value>> {
    let each = to.1.iter().map(|field| {
        let position = from.1.iter().position(|own| own.name == field.name)?;
        let record = |value: &Value, [own, other]: [RecordId; 2]| {
            let Value::Record(values) = value else { return None };
            Some(Value::Record(
                fields(values, (from.0, &from.0[own].fields), (to.0, &to.0[other].fields))?.into(),
            ))
        };
        match (&values[position], &from.1[position].ty, &field.ty) {
            (Value::Variant(variant), Type::Enum(own), Type::Enum(other)) => to.0[*other]
                .variants
                .iter()
                .position(|name| *name == from.0[*own].variants[*variant])
                .map(Value::Variant),
            (value, Type::Record(own), Type::Record(other)) => record(value, [*own, *other]),
            (Value::List(items), Type::List { record: own, .. }, Type::List { record: other, .. }) => {
                items.iter().map(|item| record(item, [*own, *other])).collect::<Option<_>>().map(Value::List)
            }
            (value, ..) => Some(value.clone()),
        }
    });
    each.collect()
}

/// After each line: the money that has moved, and all else that can be seen.
fn observed(contract: &Contract, log: &[Line]) -> [Vec<BTreeSet<String>>; 2] {
    let checked = contract.checked();
    let ids =
        BTreeMap::from_iter(promises(checked).into_iter().filter_map(|each| Some((each.goal?, each.id))));
    let (mut machine, mut hits) = (Machine::new(checked, contract.start()), BTreeSet::<Goal>::new());
    let (start, mut seen) = (contract.start(), [Vec::new(), Vec::new()]);
    for line in log {
        let outcome = std::mem::discriminant(&machine.run(line, &mut hits));
        let (state, mut money, mut rest) =
            (machine.state(), BTreeSet::new(), BTreeSet::from([format!("{outcome:?}")]));
        rest.extend(hits.iter().filter_map(|goal| ids.get(goal).cloned()));
        for (id, place) in (0..).map(PlaceId).zip(&checked.places) {
            for key in state.keys(id) {
                let (entry, key) = (show::entry(checked, id, key.as_ref()), key.as_ref());
                rest.insert(format!("{entry} = {}", show::value(checked, state.get(id, key), &place.ty)));
                let totals = [
                    state.inflow(id, key) - start.inflow(id, key),
                    state.outflow(id, key) - start.outflow(id, key),
                ];
                money.extend(
                    totals.iter().any(|total| !total.is_zero()).then(|| format!("{entry} {totals:?}")),
                );
            }
        }
        for (id, register) in (0..).map(RegisterId).zip(&checked.registers) {
            let members =
                state.members(id).into_iter().map(|each| show::value(checked, &each, &register.members.ty()));
            rest.extend(members.map(|member| format!("{member} in {}", register.heading.name)));
        }
        seen[0].push(money);
        seen[1].push(rest);
    }
    seen
}

/// How many amendments were tried, showed as nothing, were said to leave money alone, and were told apart.
fn try_seed(seed: u64) -> [usize; 4] {
    let (mut options, mut rng, mut counts) = (Options::default(), Rng::with_seed(seed), [0; 4]);
    (options.list_cap, options.budget) = (Some(2), 300_000);
    let mut source = random_source(seed, Forms::EACH[seed as usize % Forms::EACH.len()]);
    // A schedule may have a bucket's name.
    let named = |word: &str| Some(source.split_once(word)?.1.split([' ', ':', '[']).next()?.to_owned());
    if let Some((bucket, schedule)) = named("bucket ").zip(named("schedule ")) {
        source = source.replace(&format!("schedule {schedule} "), &format!("schedule {bucket} "));
    }
    let first = Contract::parse(&source, &options).unwrap();
    let before = predecessor(first.checked(), seed);
    let earlier = Contract::parse(&before.source, &options).unwrap();
    let previous = Manifest::seal(prove(&earlier, &options).unwrap()).unwrap();
    let opened =
        |contract: Contract| contract.opened_after(&previous, before.log.as_bytes(), &LogFormat::default());
    source += &format!("\n{}", before.step);
    let old = Contract::parse(&source, &options).and_then(opened).unwrap();

    let slips = Vec::from_iter(mutants(old.checked()).into_iter().map(|mutant| mutant.source));
    for _ in 0..AMENDMENTS {
        let text = amended(old.checked(), &slips, &mut rng);
        let Some(new) = Contract::parse(&text, &options).and_then(opened).ok().filter(|_| text != source)
        else {
            continue;
        };
        let changes = diff(&Report::unchecked(&old), &Report::unchecked(&new));
        let mut differs = [false; 2];
        for ([one, other], _) in [[&old, &new], [&new, &old]].into_iter().cycle().zip(0..2 * LOGS) {
            let log = wander(one.checked(), &one.start(), rng.u64(..), 30);
            let same_log =
                Vec::from_iter(log.iter().map(|line| translated(line, one.checked(), other.checked())));
            let (own, others) = (observed(one, &log), observed(other, &same_log));
            differs = [0, 1].map(|part| differs[part] || own[part] != others[part]);
        }
        let (is_nothing, is_told_apart) = (changes.changes().is_empty(), differs.contains(&true));
        assert!(!(is_nothing && is_told_apart), "seed {seed}: no change in\n{}", changes.source_diff());
        assert!(
            changes.affects_money() || !differs[0],
            "seed {seed}: no money moves in\n{}",
            changes.source_diff()
        );
        let tally = [true, is_nothing, !is_nothing && !changes.affects_money(), is_told_apart];
        counts = std::array::from_fn(|column| counts[column] + usize::from(tally[column]));
    }
    counts
}

#[test]
fn where_diff_sees_no_change_no_log_tells_the_versions_apart() {
    let counts: Vec<[usize; 4]> = seeds(30).into_par_iter().map(try_seed).collect();
    let [tried, nothing, harmless, told_apart] =
        [0, 1, 2, 3].map(|column| counts.iter().map(|row| row[column]).sum::<usize>());
    println!(
        "{tried} amendments: {nothing} show as nothing, {harmless} more leave money alone, {told_apart} are told apart"
    );
    assert!(nothing > tried / 10 && harmless > 0 && told_apart > tried / 30);
}
