//! A run as a dated table.

use std::collections::{BTreeMap, BTreeSet};

use crate::story::Happening;
use maud::{Markup, html};
use proof_manifest::Contract;
use proof_manifest_dsl::show;
use proof_manifest_dsl::text::counted;
use proof_manifest_dsl::walk::Stored;

use super::{Tone, figures, sentence};
use proof_manifest_dsl::text::printable;

const MOST_COLUMNS: usize = 3;
/// A longer counterexample is shown by its two ends.
const ENDS_SHOWN: usize = 40;

/// The cells that say when a step was, what it was, and what went wrong with it.
pub fn when_and_what(step: &Happening, is_dated: bool) -> Markup {
    html! {
        td.figure { (step.line) }
        @if is_dated { td.date { (step.date.map(show::date).unwrap_or_default()) } }
        td.what {
            bdi { (printable(&step.what)) }
            @if let Some(sender) = &step.sender { span.quiet { " by " (sender) } }
            @if step.times > 1 { ", " (figures(&counted(step.times, "time"))) }
            @if let Some(why) = &step.refusal { div { (Tone::Doubtful.badge("refused")) " " (sentence(why)) } }
            @for breach in &step.broken { div { (Tone::Bad.badge("broken here")) " " (sentence(&breach.detail)) } }
        }
    }
}

/// With some balances after each step: those that it is `about`, and then those that the last steps change.
pub fn counterexample(contract: &Contract, run: &[Happening], about: &BTreeSet<Stored>) -> Markup {
    let (checked, is_dated) = (contract.checked(), contract.checked().term.is_some());
    let (mut columns, mut balances) = (Vec::<String>::new(), BTreeMap::new());
    let (first, others): (Vec<_>, Vec<_>) = run
        .iter()
        .rev()
        .flat_map(|step| &step.changes)
        .partition(|delta| about.contains(&Stored::Place(delta.place)));
    for [name, before, _] in first.into_iter().chain(others).map(|delta| delta.shown(checked)) {
        if balances.insert(name.clone(), before).is_none() && columns.len() < MOST_COLUMNS {
            columns.push(name);
        }
    }
    let cells = |balances: &BTreeMap<String, String>, changed: &[String]| {
        html! { @for name in &columns { td.figure.changed[changed.contains(name)] data-name=(printable(name)) { (figures(&printable(&balances[name]))) } } }
    };
    let (start, hidden) = (cells(&balances, &[]), ENDS_SHOWN..run.len().saturating_sub(ENDS_SHOWN));
    let rows = run.iter().enumerate().map(|(position, step)| {
        let changes = step.changes.iter().map(|delta| delta.shown(checked));
        let changed: Vec<String> = changes.map(|[name, _, after]| (name.clone(), balances.insert(name, after)).0).collect();
        html! {
            @if !hidden.contains(&position) {
                tr.broken[!step.broken.is_empty()] { (when_and_what(step, is_dated)) (cells(&balances, &changed)) }
            } @else if position == hidden.start {
                tr { td.quiet colspan=(columns.len() + 3) { (figures(&counted(hidden.len(), "more step"))) } }
            }
        }
    });
    let rows: Vec<Markup> = rows.collect();
    html! {
        table.run {
            caption { "Step by step, with some balances after each step" }
            thead { tr { th.figure { "Line" } @if is_dated { th { "Date" } } th { "Event" } @for name in &columns { th.figure { bdi { (printable(name)) } } } } }
            @if !columns.is_empty() { tr { td {} @if is_dated { td {} } td.what.quiet { "at the start" } (start) } }
            @for row in rows { (row) }
        }
    }
}
