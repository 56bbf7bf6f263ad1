//! Openings for random contracts. Only the log of a sealed version gives one, and a random contract seldom seals.
//! So the version before it has the same state, and one event that loads what a random run has reached.

use proof_manifest_dsl::contract::{Contract, Domain, JoinId, Place, PlaceId, PlaceKind, RegisterId, Type};
use proof_manifest_dsl::interpret::{Machine, State};
use proof_manifest_dsl::show;
use proof_manifest_dsl::value::{Number, Value};

use crate::wander::{IDS, id, wander};

const LINES: usize = 12;

/// A source that seals, and a log of it in JSON Lines.
pub struct Predecessor {
    pub source: String,
    pub log: String,
    /// The `opening` with which the random contract takes over from it.
    pub step: &'static str,
}

/// The contract must be a random one: those have one declaration of state on a line.
pub fn predecessor(contract: &Contract, seed: u64) -> Predecessor {
    let state = reached(contract, seed);
    let mut lines: Vec<String> = contract.source.lines().filter_map(declaration).collect();
    let holders = if contract.id_kinds.iter().any(|kind| kind.heading.name == "Holder") { IDS } else { 0 };
    let each_holder = |text: &dyn Fn(usize) -> String| Vec::from_iter((0..holders).map(text)).join(", ");
    lines.push(format!(
        "account outside: coin\nevent load({}) {{",
        each_holder(&|n| format!("id{n}: Holder"))
    ));
    // No statement writes what a duty or a rolling bucket brings with it, so that starts afresh.
    let is_writable = |place: &Place| !place.heading.name.contains('.') || place.holds_value();
    for (place, declared) in (0..).map(PlaceId).zip(&contract.places).filter(|(_, place)| is_writable(place))
    {
        lines.extend(state.keys(place).iter().map(|key| loading(contract, &state, place, declared, key)));
    }
    for (register, declared) in (0..).map(RegisterId).zip(&contract.registers) {
        let (name, ty) = (&declared.heading.name, declared.members.ty());
        let members = state.members(register).into_iter();
        let members = members.map(|member| literal(contract, &member, &ty));
        lines.extend(members.map(|member| {
            if declared.holds_one {
                format!("set {name} = {member}")
            } else {
                format!("append {member} to {name}")
            }
        }));
    }
    lines.push("}".into());

    let date = state.now().map(|day| format!(r#""date": "{}", "#, show::date(day))).unwrap_or_default();
    let sent = |event: &str, arguments: &str| {
        format!(r#"{{{date}"event": "{event}", "by": "anna", "args": {{{arguments}}}}}"#) + "\n"
    };
    let mut log = sent("load", &each_holder(&|number| format!(r#""id{number}": "id-{number}""#)));
    if let Some(join) = contract.joins.first() {
        let events = Vec::from_iter(join.events.iter().map(|event| &*contract[*event].heading.name));
        lines.extend(events.iter().map(|event| format!("event {event} {{}}")));
        lines.push(format!("join {} when all of {} {{}}", join.heading.name, events.join(", ")));
        let remembered = (0..events.len()).filter(|position| state.remembers(JoinId(0), *position));
        log.extend(remembered.map(|position| sent(events[position], "")));
    }
    Predecessor { source: lines.join("\n"), log, step: "opening 1 { drop outside }" }
}

/// The last state in the first part of a random run that overdraws nothing, since no sealed version does.
fn reached(contract: &Contract, seed: u64) -> State {
    let mut machine = Machine::new(contract, State::first(contract));
    let mut reached = machine.state().clone();
    for line in wander(contract, &reached, !seed, 2 * LINES).iter().take(LINES) {
        machine.run(line, &mut ());
        let state = machine.state();
        let is_overdrawn = |(place, declared): (PlaceId, &Place)| {
            let is_negative =
                |key: &Option<Value>| *state.get(place, key.as_ref()) < Value::Number(Number::ZERO);
            matches!(declared.kind, PlaceKind::Pool { .. } | PlaceKind::Bucket { .. })
                && state.keys(place).iter().any(is_negative)
        };
        if !(0..).map(PlaceId).zip(&contract.places).any(is_overdrawn) {
            reached = state.clone();
        }
    }
    reached
}

/// The line, if it declares state or what state needs, in a form that leaves nothing to prove.
fn declaration(line: &str) -> Option<String> {
    let line = line.trim_start_matches("enforced ");
    let unbounded = line.split(" capacity ").next()?;
    match line.split(' ').next()? {
        "contract" | "party" | "unit" | "enum" | "term" | "account" | "var" | "const" => Some(line.into()),
        "id" => line.split(" matching ").next().map(String::from),
        "pool" => Some(format!("enforced {unbounded} capacity unlimited")),
        "bucket" => Some(format!("enforced {line}")),
        "register" => Some(unbounded.into()),
        _ => None,
    }
}

fn literal(contract: &Contract, value: &Value, ty: &Type) -> String {
    match (0..IDS).find(|number| id(*number) == *value) {
        Some(number) => format!("id{number}"),
        None => show::value(contract, value, ty),
    }
}

/// The statements that give an entry its value and its gross totals.
fn loading(
    contract: &Contract,
    state: &State,
    place: PlaceId,
    declared: &Place,
    key: &Option<Value>,
) -> String {
    let mut entry = declared.heading.name.clone();
    if let Some((key, domain)) = key.as_ref().zip(declared.key) {
        let key = literal(contract, key, &domain.ty());
        entry = match (entry.split_once('.'), domain) {
            (Some((name, part)), Domain::Id(_)) => format!("{name}[{key}, {part}]"),
            (Some((name, part)), Domain::Enum(_)) => format!("{name}[{part}, {key}]"),
            (None, _) => format!("{entry}[{key}]"),
        };
    }
    let cell = state.cell(place, key.as_ref());
    let amount = |number: &Number| literal(contract, &Value::Number(number.clone()), &declared.ty);
    match (&declared.kind, &cell.value) {
        (PlaceKind::Bucket { capacity, .. }, Value::Number(level)) => {
            format!("spend {} from {entry}", amount(&(capacity.at(key.as_ref()) - level)))
        }
        (PlaceKind::Variable, value) => format!("set {entry} = {}", literal(contract, value, &declared.ty)),
        _ => {
            let (inflow, outflow) = (amount(&cell.inflow), amount(&cell.outflow));
            format!("move {inflow} from outside to {entry}\nmove {outflow} from {entry} to outside")
        }
    }
}
