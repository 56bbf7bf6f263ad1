//! A run that a person is trying out, as parts of a page.

use maud::{Markup, html};
use proof_manifest::{Contract, LogFormat, Status, status};
use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::show;
use proof_manifest_dsl::text::{counted, printable};

use super::{Tone, figures, sentence, steps};
use crate::story::{Happening, narrate};

/// Of a line that lets years pass, the last steps are shown.
const MOST_LATEST: usize = 12;

pub struct Trial<'c> {
    contract: &'c Contract,
    run: Vec<Happening>,
    day: Option<Day>,
    status: Status,
}

impl<'c> Trial<'c> {
    pub fn of(contract: &'c Contract, log: &[u8]) -> proof_manifest::Result<Self> {
        let (mut run, format) = (Vec::new(), LogFormat::default());
        narrate(contract, log, &format, &mut |step| run.push(step))?;
        let last = contract.checked().term.and_then(|term| term.last);
        let days = run.iter().filter_map(|step| step.date).filter(|day| last.is_none_or(|last| *day <= last));
        let day = contract.start().now().map(|start| days.fold(start, Day::max));
        Ok(Self { contract, day, status: status(contract, log, &format, day.unwrap_or_default())?, run })
    }

    /// The day that the run has come to.
    pub fn date(&self) -> Option<String> {
        self.day.map(show::date)
    }

    /// What the last line moved, or why it was refused.
    pub fn latest(&self) -> String {
        let line = self.run.last().map(|step| step.line);
        let latest = &self.run[self.run.partition_point(|step| Some(step.line) < line)..];
        let hidden = latest.len().saturating_sub(MOST_LATEST);
        let markup = html! {
            @if latest.is_empty() { p { "Nothing has happened yet." } }
            @if hidden > 0 { p.quiet { "After " (figures(&counted(hidden, "earlier step"))) ":" } }
            @for step in &latest[hidden..] { (self.step(step)) }
        };
        markup.into_string()
    }

    fn step(&self, step: &Happening) -> Markup {
        let (tone, word) = match &step.refusal {
            _ if !step.broken.is_empty() => (Tone::Bad, "breaks the contract"),
            Some(_) => (Tone::Doubtful, "refused"),
            None => (Tone::Good, "done"),
        };
        html! {
            div.card.(tone.class()) {
                p {
                    (tone.badge(word)) " " @if let Some(day) = step.date { (show::date(day)) ", " } bdi { (printable(&step.what)) }
                    @if let Some(sender) = &step.sender { " by " (sender) }
                    @if step.times > 1 { ", " (figures(&counted(step.times, "time"))) }
                }
                @for why in step.refusal.iter().chain(step.broken.iter().map(|breach| &breach.detail)) { p { (sentence(why)) "." } }
                ul.plain {
                    @for [name, before, after] in step.changes.iter().map(|delta| delta.shown(self.contract.checked())) {
                        li { bdi { (printable(&name)) } " goes from " span.figure { (figures(&printable(&before))) } " to " strong.figure { (figures(&printable(&after))) } }
                    }
                }
            }
        }
    }

    /// Where the contract stands, and every step so far.
    pub fn all(&self) -> String {
        let markup = html! {
            @for (_, statement) in &self.status.broken { p { (Tone::Bad.badge("broken")) " " code { (statement) } " is false now." } }
            (super::status::balances(&self.status))
            (super::status::coming(&self.status))
            @if !self.run.is_empty() { section { h2 { "The run so far" } (steps::counterexample(self.contract, &self.run, &Default::default())) } }
        };
        markup.into_string()
    }
}
