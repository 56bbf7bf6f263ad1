//! How two logs differ: as text, as JSON and as tables.

use proof_manifest::{Booking, Difference, Quantity, Reconciliation, Worth};
use proof_manifest_dsl::show::date;
use proof_manifest_dsl::text::{counted, listed, printable};
use serde_json::{Value, json};

use crate::json::without_nulls;
use crate::style::{BAD, GOOD, STRONG, styled};
use crate::table::{Field, Table};

fn in_words(line: &Booking) -> String {
    let arguments = Vec::from_iter(line.arguments.iter().map(|(name, value)| format!("{name}: {value}")));
    let arguments = if arguments.is_empty() { String::new() } else { format!("({})", arguments.join(", ")) };
    let times = if line.times > 1 { format!(", {}", counted(line.times, "time")) } else { String::new() };
    format!(
        "{}{arguments} by {}{times}{}",
        line.event,
        line.sender,
        if line.is_refused { ", refused" } else { "" }
    )
}

fn what_differs(difference: &Difference) -> String {
    let (ours, theirs) = match (&difference.ours, &difference.theirs) {
        (Some(ours), Some(theirs)) => (ours, theirs),
        (Some(_), None) => return "only in ours".into(),
        _ => return "only in theirs".into(),
    };
    let parts = [
        ("the date", ours.day != theirs.day),
        ("the event", ours.event != theirs.event),
        ("the sender", ours.sender != theirs.sender),
        ("how often", ours.times != theirs.times),
    ];
    let arguments = ours
        .arguments
        .iter()
        .zip(&theirs.arguments)
        .filter(|(one, other)| one != other && ours.event == theirs.event);
    let mut names =
        Vec::from_iter(parts.iter().filter(|(_, differs)| *differs).map(|(name, _)| (*name).to_owned()));
    names.extend(arguments.map(|((name, _), _)| format!("`{name}`")));
    match &names[..] {
        [] if ours.is_refused != theirs.is_refused => "refused on one side".into(),
        [] => "differs in the items of a list".into(),
        _ => format!("differs in {}", listed(names)),
    }
}

fn amounts(worth: &Worth) -> String {
    let width = worth.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0).min(40);
    let signed = |amount: &Quantity| {
        format!("{}{}", if amount.written.starts_with('-') { "" } else { "+" }, amount.written)
    };
    worth
        .iter()
        .map(|(name, amount)| format!("          {:<width$}  {}\n", printable(name), signed(amount)))
        .collect()
}

pub fn text(found: &Reconciliation) -> String {
    let agreed = counted(found.agreed, "line");
    if found.agrees() {
        return format!("{}: {agreed}, and the same state\n", styled(GOOD, "the logs agree"));
    }
    let mut text =
        format!("{}; {agreed} alike\n", styled(BAD, counted(found.differences.len(), "difference")));
    text.extend(found.parted_on.map(|day| format!("the balances first part on {}\n", date(day))));
    text += "each amount says how much higher a balance is by our log than by theirs\n";
    for difference in &found.differences {
        text += &format!("\n{}\n", styled(STRONG, what_differs(difference)));
        for (side, line) in [("ours", &difference.ours), ("theirs", &difference.theirs)] {
            text.extend(line.iter().map(|line| {
                let day = line.day.map(|day| format!("{}  ", date(day))).unwrap_or_default();
                format!("  {side:<6}  line {}  {day}{}\n", line.line, printable(&in_words(line)))
            }));
        }
        text += &if difference.worth.is_empty() {
            "          it is worth nothing in any balance\n".into()
        } else {
            amounts(&difference.worth)
        };
    }
    if !found.consequences.is_empty() {
        text += &format!(
            "\n{}\n{}",
            styled(STRONG, "what schedules, and lines that are alike, then moved otherwise"),
            amounts(&found.consequences)
        );
    }
    let when = found.until.map(|day| format!(", at the end of {}", date(day))).unwrap_or_default();
    text += &format!("\n{}\n", styled(STRONG, format!("in all{when}")));
    text += &if found.total.is_empty() {
        "          every balance is the same\n".into()
    } else {
        amounts(&found.total)
    };
    for (name, values) in found
        .closing
        .iter()
        .filter(|(name, _)| found.total.binary_search_by(|(each, _)| each.cmp(name)).is_err())
    {
        let [ours, theirs] = values
            .each_ref()
            .map(|value| printable(value.as_ref().map_or("untouched", |value| &value.written)));
        text += &format!("          {} is {ours} by ours, and {theirs} by theirs\n", printable(name));
    }
    text
}

pub fn json(found: &Reconciliation) -> Value {
    let worth = |worth: &Worth| {
        worth
            .iter()
            .map(|(name, amount)| json!({"entry": name, "amount": amount.logged, "unit": amount.unit}))
            .collect::<Value>()
    };
    let line = |line: &Option<Booking>| {
        line.as_ref().map(|line| {
            without_nulls(json!({
                "line": line.line, "date": line.day.map(date), "event": line.event, "by": line.sender, "key": line.key,
                "text": in_words(line), "repeat": line.times, "refused": line.is_refused,
            }))
        })
    };
    let differences = found.differences.iter().map(|each| {
        without_nulls(json!({"what": what_differs(each), "ours": line(&each.ours), "theirs": line(&each.theirs), "worth": worth(&each.worth)}))
    });
    let closing = found.closing.iter().map(|(name, values)| {
        let [ours, theirs] = values.each_ref().map(|value| value.as_ref().map(|value| &value.logged));
        without_nulls(json!({"entry": name, "ours": ours, "theirs": theirs}))
    });
    without_nulls(json!({
        "format": 1,
        "agree": found.agrees(),
        "alike": found.agreed,
        "parted_on": found.parted_on.map(date),
        "until": found.until.map(date),
        "differences": differences.collect::<Value>(),
        "consequences": worth(&found.consequences),
        "total": worth(&found.total),
        "closing": closing.collect::<Value>(),
    }))
}

pub fn tables(found: &Reconciliation) -> Vec<Table> {
    let mut rows = Vec::new();
    let mut add = |what: &str, lines: [Option<&Booking>; 2], worth: &Worth| {
        let sides = lines.map(|line| {
            [
                line.map(|line| Field::Number(line.line.to_string())),
                line.and_then(|line| line.day).map(Field::Date),
                line.map(|line| Field::Text(in_words(line))),
            ]
            .map(Field::from)
        });
        let amounts = worth
            .iter()
            .map(|(name, amount)| [(**name).into(), amount.into(), amount.unit.as_deref().into()]);
        let none = worth.is_empty().then_some([const { Field::Empty }; 3]);
        rows.extend(
            amounts.chain(none).map(|amount| [&[what.into()], &sides[0][..], &sides[1], &amount].concat()),
        );
    };
    found
        .differences
        .iter()
        .for_each(|each| add(&what_differs(each), [each.ours.as_ref(), each.theirs.as_ref()], &each.worth));
    if !found.consequences.is_empty() {
        add("what then moved otherwise", [None; 2], &found.consequences);
    }
    let closing = found
        .closing
        .iter()
        .map(|(name, [ours, theirs])| vec![(**name).into(), ours.as_ref().into(), theirs.as_ref().into()]);
    let columns = &[
        "Difference",
        "Our line",
        "Our date",
        "Our event",
        "Their line",
        "Their date",
        "Their event",
        "Entry",
        "Ours less theirs",
        "Unit",
    ];
    vec![
        Table { name: "Differences", columns, rows },
        Table { name: "At the end", columns: &["Entry", "Ours", "Theirs"], rows: closing.collect() },
    ]
}
