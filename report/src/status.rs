//! Where a contract stands on one day: as text, as JSON and as tables.

use proof_manifest::{Contract, Deadline, DeadlineKind, LimitKind, Outlook, Quantity, Room, Status};
use proof_manifest_dsl::show::date;
use proof_manifest_dsl::text::{counted, printable};
use serde_json::{Value, json};

use crate::json::{replayed, without_nulls};
use crate::steps;
use crate::style::{BAD, STRONG, styled};
use crate::table::{Field, Table};

/// `contract` is the last version.
pub fn headline(contract: &Contract, status: &Status) -> String {
    let version = contract.versions()[status.version];
    let under = version
        .sequence()
        .filter(|sequence| *sequence > 0)
        .map(|sequence| format!(", under amendment {sequence}"));
    let phase = version.checked().term.and_then(|term| match term.last {
        _ if status.on < term.first => Some(format!("; its term begins on {}", date(term.first))),
        Some(last) if last < status.on => Some(format!("; its term ended on {}", date(last))),
        _ => None,
    });
    format!(
        "{} at the end of {}{}{}",
        version.name(),
        date(status.on),
        under.unwrap_or_default(),
        phase.unwrap_or_default()
    )
}

/// What the figures rest on.
pub fn basis(status: &Status) -> Vec<String> {
    let last = status.last_line_on.map(|day| {
        format!("the last line that counts is of {}, and nothing is taken to have been sent since", date(day))
    });
    let later = (status.later_lines > 0)
        .then(|| format!("{} after that day left out", counted(status.later_lines, "line")));
    let has_pace = status.rooms.iter().any(|room| room.taken.is_some());
    let pace = status
        .pace_since
        .filter(|_| has_pace)
        .map(|day| format!("the pace is the average since {}, and is no promise", date(day + 1)));
    [last, later, pace].into_iter().flatten().collect()
}

pub fn kind_of(room: &Room) -> &'static str {
    match room.kind {
        LimitKind::Pool => "pool",
        LimitKind::Capacity => "capacity",
        LimitKind::Bucket => "bucket",
        LimitKind::Register => "register",
        _ => "ceiling",
    }
}

pub fn label(room: &Room) -> String {
    match room.kind {
        LimitKind::Capacity | LimitKind::Register => format!("capacity of {}", room.name),
        _ => format!("{} {}", kind_of(room), room.name),
    }
}

/// Empty where there is nothing to say.
pub fn outlook(room: &Room) -> String {
    match room.outlook {
        Outlook::Passed => "passed".into(),
        Outlook::Spent => "nothing is left".into(),
        Outlook::RunsOut(day) => format!("runs out on {} at the present pace", date(day)),
        Outlook::OutlastsTheTerm => "lasts the term at the present pace".into(),
        _ => String::new(),
    }
}

/// `buyer must send `pay` for A-1 (duty payment)`.
pub fn what_is_due(deadline: &Deadline, is_overdue: bool) -> String {
    let (name, id) =
        (&deadline.name, deadline.id.as_ref().map(|id| format!(" for {id}")).unwrap_or_default());
    match &deadline.kind {
        DeadlineKind::Duty { party, event } if is_overdue => {
            format!("{party} had to send `{event}`{id}, and has not (duty {name})")
        }
        DeadlineKind::Duty { party, event } => format!("{party} must send `{event}`{id} (duty {name})"),
        DeadlineKind::Refill => format!("refill {name}"),
        _ => format!("schedule {name}{id}"),
    }
}

pub fn next(status: &Status) -> impl Iterator<Item = &Deadline> {
    status.coming.iter().filter(|deadline| !deadline.is_later_turn)
}

/// A title, and rows whose second cell is a figure.
fn section(title: String, rows: Vec<[String; 3]>, has_figures: bool) -> String {
    let rows = Vec::from_iter(rows.iter().map(|row| row.each_ref().map(|cell| printable(cell))));
    let [first, second] =
        [0, 1].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(50));
    let second = if has_figures { second } else { 0 };
    let lines = rows.iter().map(|[name, figure, rest]| {
        format!("  {name:<first$}  {figure:>second$}  {rest}").trim_end().to_owned() + "\n"
    });
    if rows.is_empty() { String::new() } else { format!("\n{title}\n{}", lines.collect::<String>()) }
}

pub fn text(contract: &Contract, status: &Status, files: &[String]) -> String {
    let dated = |deadline: &Deadline, is_overdue| {
        [date(deadline.date), what_is_due(deadline, is_overdue), String::new()]
    };
    let holdings = |kinds: &[&str]| {
        let each = status.holdings.iter().filter(|holding| kinds.contains(&holding.kind));
        each.map(|holding| [holding.name.clone(), holding.value.written.clone(), String::new()]).collect()
    };
    let rooms = status.rooms.iter().map(|room| {
        let rest = room
            .limit
            .iter()
            .map(|limit| format!("of {}", limit.written))
            .chain([outlook(room)])
            .filter(|part| !part.is_empty());
        [label(room), room.left.written.clone(), Vec::from_iter(rest).join("; ")]
    });
    let broken = status
        .broken
        .iter()
        .map(|(id, statement)| [id.clone(), format!("`{statement}` is false"), String::new()]);
    let sections = [
        section(styled(BAD, "broken"), broken.collect(), false),
        section(styled(BAD, "overdue"), status.overdue.iter().map(|each| dated(each, true)).collect(), false),
        section(styled(STRONG, "balances"), holdings(&["account", "pool", "bucket"]), true),
        section(styled(STRONG, "variables"), holdings(&["variable", "register"]), true),
        section(styled(STRONG, "room left"), rooms.collect(), true),
        section(styled(STRONG, "next"), next(status).map(|each| dated(each, false)).collect(), false),
    ];
    let basis = basis(status).into_iter().map(|sentence| sentence + "\n").collect::<String>();
    format!(
        "{}\n{}\n{}{basis}",
        styled(STRONG, headline(contract, status)),
        sections.concat(),
        steps::outcome(&status.replay, files)
    )
}

/// Its kind, and for a duty its party and event.
fn parts(deadline: &Deadline) -> (&'static str, Option<&str>, Option<&str>) {
    match &deadline.kind {
        DeadlineKind::Duty { party, event } => ("duty", Some(party), Some(event)),
        DeadlineKind::Refill => ("refill", None, None),
        _ => ("schedule", None, None),
    }
}

pub fn json(contract: &Contract, status: &Status, files: &[String]) -> Value {
    let logged = |quantity: &Option<Quantity>| quantity.as_ref().map(|quantity| quantity.logged.clone());
    let deadline = |each: &Deadline| {
        let (kind, party, event) = parts(each);
        without_nulls(
            json!({"date": date(each.date), "kind": kind, "name": each.name, "id": each.id, "party": party, "event": event}),
        )
    };
    let holdings = status.holdings.iter().map(|each| without_nulls(json!({"kind": each.kind, "name": each.name, "value": each.value.logged, "unit": each.value.unit})));
    let rooms = status.rooms.iter().map(|room| {
        let (outlook, runs_out) = match room.outlook {
            Outlook::Passed => ("passed", None),
            Outlook::Spent => ("spent", None),
            Outlook::RunsOut(day) => ("runs out", Some(date(day))),
            Outlook::OutlastsTheTerm => ("lasts the term", None),
            _ => ("steady", None),
        };
        without_nulls(json!({
            "kind": kind_of(room), "name": room.name, "left": room.left.logged, "limit": logged(&room.limit), "unit": room.left.unit,
            "taken": logged(&room.taken), "outlook": outlook, "runs_out": runs_out,
        }))
    });
    let version = contract.versions()[status.version];
    without_nulls(json!({
        "format": 1,
        "contract": version.name(),
        "sequence": version.sequence(),
        "on": date(status.on),
        "entries": holdings.collect::<Value>(),
        "room": rooms.collect::<Value>(),
        "pace_from": status.pace_since.map(|day| date(day + 1)),
        "broken": status.broken.iter().map(|(id, _)| &**id).collect::<Value>(),
        "overdue": status.overdue.iter().map(deadline).collect::<Value>(),
        "next": next(status).map(deadline).collect::<Value>(),
        "later_lines": status.later_lines,
        "log": replayed(&status.replay, files),
    }))
}

pub fn tables(contract: &Contract, status: &Status, files: &[String]) -> Vec<Table> {
    let broken =
        status.broken.iter().map(|(id, statement)| format!("{id} is broken: `{statement}` is false"));
    let violations =
        status.replay.violations.iter().map(|each| {
            format!("line {} breaks {}", steps::line_among(files, each.file, each.line), each.id)
        });
    let remarks = [headline(contract, status)]
        .into_iter()
        .chain(broken)
        .chain(violations)
        .chain(steps::surprises(&status.replay, files))
        .chain(basis(status));
    let entries = status.holdings.iter().map(|each| {
        vec![each.kind.into(), (*each.name).into(), (&each.value).into(), each.value.unit.as_deref().into()]
    });
    let rooms = status.rooms.iter().map(|room| {
        let runs_out = if let Outlook::RunsOut(day) = room.outlook { Field::Date(day) } else { Field::Empty };
        vec![
            (*label(room)).into(),
            (&room.left).into(),
            room.limit.as_ref().into(),
            room.left.unit.as_deref().into(),
            runs_out,
            (*outlook(room)).into(),
        ]
    });
    let deadlines = status
        .overdue
        .iter()
        .map(|each| (each, "yes"))
        .chain(status.coming.iter().map(|each| (each, "no")))
        .map(|(each, is_overdue)| {
            let (kind, party, event) = parts(each);
            vec![
                Field::Date(each.date),
                is_overdue.into(),
                kind.into(),
                (*each.name).into(),
                each.id.as_deref().into(),
                party.into(),
                event.into(),
            ]
        });
    vec![
        Table {
            name: "Status",
            columns: &["Remark"],
            rows: remarks.map(|remark| vec![Field::Text(remark)]).collect(),
        },
        Table { name: "Entries", columns: &["Kind", "Entry", "Value", "Unit"], rows: entries.collect() },
        Table {
            name: "Room left",
            columns: &["Limit", "Left", "Of", "Unit", "Runs out", "Outlook"],
            rows: rooms.collect(),
        },
        Table {
            name: "Deadlines",
            columns: &["Date", "Overdue", "Kind", "Name", "Id", "Party", "Event"],
            rows: deadlines.collect(),
        },
    ]
}
