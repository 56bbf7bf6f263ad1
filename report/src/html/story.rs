//! A run that breaks something, as a story: its dated steps, the balance that matters, and the clause to blame.

use maud::{Markup, html};
use proof_manifest::{Obligation, Report};
use proof_manifest_dsl::contract::{Contract, PlaceId};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::value::Value;
use proof_manifest_dsl::walk::Stored;

use super::chart::Series;
use super::words::{link, reading, shortfall, standing};
use super::{clauses, sentence, steps};
use crate::story::{Delta, Happening, counterexample};
use crate::wording::{Clause, clause_at};

const MOST_STORIES: usize = 20;

pub fn section(report: &Report, clauses: &[Clause]) -> Markup {
    let broken = Vec::from_iter(report.obligations().iter().filter(|each| each.has_counterexample()));
    html! {
        @if !broken.is_empty() {
            section #stories {
                h2 { "How it can go wrong" }
                @for each in broken.iter().take(MOST_STORIES) { (story(report, each, clauses)) }
                @if broken.len() > MOST_STORIES { p.quiet { "The annex names " (broken.len() - MOST_STORIES) " more." } }
            }
        }
    }
}

pub fn story(report: &Report, obligation: &Obligation, clauses: &[Clause]) -> Markup {
    let (contract, run) = (report.contract().checked(), counterexample(report, obligation));
    let breach = run.last().and_then(|last| last.breach_of(obligation));
    let blamed = breach
        .and_then(|breach| clause_at(clauses, breach.call.or(breach.statement).unwrap_or(obligation.span)));
    html! {
        article.card.bad.story {
            h3 { (standing(obligation)) " " (sentence(&shortfall(report, obligation).unwrap_or_default())) }
            @if let Some(Delta { place, key, .. }) = that_matters(contract, obligation, &run) { (chart(contract, &run, *place, key.as_ref())) }
            (steps::counterexample(report.contract(), &run))
            @if let Some(clause) = blamed {
                p { strong { "The clause to blame is " (link(clause)) "." } }
                div.beside { (clauses::prose(clause)) div.reading { (reading(&clause.reading)) } }
            }
        }
    }
}

/// The last number to change among those that the broken promise is about, a balance if there is one.
fn that_matters<'r>(contract: &Contract, obligation: &Obligation, run: &'r [Happening]) -> Option<&'r Delta> {
    let about = match obligation.goal? {
        Goal::Floor(place) | Goal::Capacity(place) => [Stored::Place(place)].into(),
        Goal::Holds(promise) => contract.reads_of(&contract[promise].condition),
        _ => return None,
    };
    let changes = run.iter().flat_map(|step| &step.changes);
    changes
        .filter(|delta| {
            about.contains(&Stored::Place(delta.place)) && matches!(delta.after, Value::Number(_))
        })
        .max_by_key(|delta| contract[delta.place].holds_value())
}

/// It has one stretch for each step, since several may fall on one day.
fn chart(contract: &Contract, run: &[Happening], place: PlaceId, key: Option<&Value>) -> Markup {
    let changes = (1..).zip(run).flat_map(|(at, step)| step.changes.iter().map(move |delta| (at, delta)));
    let mut changes =
        changes.filter(|(_, delta)| (delta.place, delta.key.as_ref()) == (place, key)).peekable();
    let Some(mut series) = changes.peek().map(|(_, first)| Series::new(0, &first.before)) else {
        return html! {};
    };
    changes.for_each(|(at, delta)| series.push(at, &delta.after));
    let last =
        run.last().and_then(|step| step.date).map_or("the last step".into(), proof_manifest_dsl::show::date);
    series.chart_between(contract, place, key, [0, run.len() as i64 + 1], ["the start".into(), last])
}
