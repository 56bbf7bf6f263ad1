//! Results as tables for a spreadsheet. Each cell says what it is, so that no text is taken for a formula or a date.

use proof_manifest::{Contract, Day, Quantity, Replay};
use proof_manifest_dsl::show;
use proof_manifest_dsl::value::Value;

use crate::steps::line_among;
use crate::story::Happening;

pub struct Table {
    pub name: &'static str,
    pub columns: &'static [&'static str],
    pub rows: Vec<Vec<Field>>,
}

#[derive(Clone, Debug)]
pub enum Field {
    Text(String),
    /// Exact decimal text.
    Number(String),
    Date(Day),
    Empty,
}

impl<T: Into<Field>> From<Option<T>> for Field {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl From<&str> for Field {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<&Quantity> for Field {
    fn from(quantity: &Quantity) -> Self {
        if quantity.unit.is_some() {
            Self::Number(quantity.logged.clone())
        } else {
            Self::Text(quantity.logged.clone())
        }
    }
}

/// One row for each entry that a step changed, or for the step if it changed none.
pub fn steps() -> Table {
    Table {
        name: "Steps",
        columns: &[
            "Line", "Date", "Step", "By", "Times", "Entry", "Before", "After", "Change", "Unit", "Remark",
        ],
        rows: Vec::new(),
    }
}

pub fn add_step(table: &mut Table, version: &Contract, step: &Happening, files: &[String]) {
    let contract = version.checked();
    let line = if files.len() > 1 {
        Field::Text(line_among(files, step.file, step.line))
    } else {
        Field::Number(step.line.to_string())
    };
    let front = [
        line,
        step.date.map(Field::Date).into(),
        (*step.what).into(),
        step.sender.as_deref().into(),
        Field::Number(step.times.to_string()),
    ];
    let refusal = step.refusal.iter().map(|why| format!("refused: {why}"));
    let remarks = refusal
        .chain(step.broken.iter().map(|breach| format!("violation: {}", breach.detail)))
        .chain(step.appended.iter().cloned());
    let remark = Field::Text(Vec::from_iter(remarks).join("; "));
    let changes = step.changes.iter().map(|delta| {
        let quantity = |value: &Value| Quantity::of(contract, value, &contract[delta.place].ty);
        let (before, after) = (quantity(&delta.before), quantity(&delta.after));
        let change = match (&delta.before, &delta.after) {
            (Value::Number(before), Value::Number(after)) => {
                Some(quantity(&Value::Number(after - before))).filter(|change| change.unit.is_some())
            }
            _ => None,
        };
        let name = Field::Text(show::entry(contract, delta.place, delta.key.as_ref()));
        [name, (&before).into(), (&after).into(), change.as_ref().into(), after.unit.as_deref().into()]
    });
    let unchanged = step.changes.is_empty().then_some([const { Field::Empty }; 5]);
    table.rows.extend(
        changes.chain(unchanged).map(|middle| [&front[..], &middle, std::slice::from_ref(&remark)].concat()),
    );
}

pub fn balances(replay: &Replay) -> Table {
    let rows =
        replay.state.iter().map(|(name, balance)| vec![(**name).into(), Field::Number(balance.clone())]);
    Table { name: "Balances", columns: &["Entry", "Balance"], rows: rows.collect() }
}
