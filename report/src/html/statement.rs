//! A statement of account: what a log did, and the balances against their ceilings.

use std::collections::BTreeMap;
use std::io::Read;

use crate::story::{Happening, narrate};
use maud::{Markup, html};
use proof_manifest::{Contract, LogFormat, Replay};
use proof_manifest_dsl::contract::{PlaceId, PlaceKind};
use proof_manifest_dsl::show;
use proof_manifest_dsl::text::counted;
use proof_manifest_dsl::value::Value;

use super::chart::Series;
use super::{THOUSANDS, Tone, Version, document, figures, parties, steps};
use crate::steps::surprises;
use proof_manifest_dsl::text::printable;

/// After this many steps the table goes on with violations only, and as many of those.
const MOST_ROWS: usize = 2_000;
const MOST_CHARTS: usize = 24;

pub struct Statement<'v> {
    version: &'v Version,
    replay: Replay,
    rows: Vec<Markup>,
    steps: usize,
    series: BTreeMap<(PlaceId, Option<Value>), Series>,
    /// The first and last day, or without a term the line.
    span: [i64; 2],
}

impl<'v> Statement<'v> {
    /// `contract` is that of `version`, with all that its log needs.
    pub fn of(
        version: &'v Version,
        contract: &Contract,
        log: impl Read,
        format: &LogFormat,
    ) -> proof_manifest::Result<Self> {
        let start = contract.versions()[0].start().now().unwrap_or(0);
        let versions = contract.versions();
        let mut statement = Self {
            version,
            replay: Replay::default(),
            rows: Vec::new(),
            steps: 0,
            series: BTreeMap::new(),
            span: [start; 2],
        };
        statement.replay = narrate(contract, log, format, &mut |step| statement.add(&versions, &step))?;
        Ok(statement)
    }

    pub fn has_finding(&self) -> bool {
        !self.replay.is_as_expected()
    }

    fn add(&mut self, versions: &[&Contract], step: &Happening) {
        let contract = versions[step.version].checked();
        if step.refusal.is_none() {
            self.span[1] = step.date.unwrap_or(step.line.cast_signed());
        }
        for delta in step.changes.iter().filter(|delta| {
            step.version + 1 == versions.len() && !matches!(contract[delta.place].kind, PlaceKind::Variable)
        }) {
            let entry = (delta.place, delta.key.clone());
            if self.series.len() < MOST_CHARTS || self.series.contains_key(&entry) {
                self.series
                    .entry(entry)
                    .or_insert_with(|| Series::new(self.span[0], &delta.before))
                    .push(self.span[1], &delta.after);
            }
        }
        self.steps += 1;
        if self.rows.len() < if step.broken.is_empty() { MOST_ROWS } else { 2 * MOST_ROWS } {
            self.rows.push(html! {
                tr.broken[!step.broken.is_empty()] {
                    (steps::when_and_what(step, contract.term.is_some()))
                    td.balances {
                        @for [name, _, after] in step.changes.iter().map(|delta| delta.shown(contract)) {
                            div { bdi.quiet { (printable(&name)) } " " span.figure { (figures(&printable(&after))) } }
                        }
                    }
                }
            });
        }
    }

    pub fn page(&self) -> String {
        let (contract, replay) = (self.version.report.contract().checked(), &self.replay);
        let (tone, outcome) = match replay.violations.len() {
            0 if self.has_finding() => (Tone::Bad, "not as the log expects".into()),
            0 => (Tone::Good, "no violation".into()),
            count => (Tone::Bad, counted(count, "violation")),
        };
        let body = html! {
            section.panel.(tone.class()) {
                h2 { "What the log shows" }
                p { (tone.badge(&outcome)) " " (figures(&counted(replay.lines, "line"))) ", of which the contract refused " (figures(&show::count(replay.refused.len()))) "." }
                @for sentence in surprises(replay, &[]) { p { "Unexpected: " (sentence.replace('`', "\"")) "." } }
                ul { @for each in replay.violations.iter().take(20) { li { "Line " (each.line) " breaks " code { (each.id) } "." } } }
            }
            (parties(self.version))
            section {
                h2 { "Closing balances" }
                table { @for (name, balance) in &replay.state { tr { td { bdi { (printable(name)) } } td.figure { (show::with_thousands(balance, THOUSANDS)) } } } }
            }
            @if !self.series.is_empty() {
                section {
                    h2 { "Balances against their ceilings" }
                    div.charts { @for ((place, key), series) in &self.series { (series.chart(contract, *place, key.as_ref(), self.span)) } }
                }
            }
            section {
                h2 { "Each step" }
                table.run {
                    thead { tr { th.figure { "Line" } @if contract.term.is_some() { th { "Date" } } th { "Event" } th.figure { "Balances after" } } }
                    @for row in &self.rows { (row) }
                }
                @if self.steps > self.rows.len() {
                    p.quiet { (figures(&counted(self.steps - self.rows.len(), "later step"))) " are left out; " code { "manifest replay" } " shows all." }
                }
            }
        };
        document("Statement of account", self.version, &body)
    }
}
