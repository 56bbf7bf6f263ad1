//! A run that breaks something, as a story: its dated steps, the balance that matters, and the clause to blame.

use std::collections::BTreeSet;

use maud::{Markup, html};
use proof_manifest::{Obligation, Report};
use proof_manifest_dsl::contract::{Contract, PlaceId};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::value::{Number, Value};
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
    let about = about(contract, obligation);
    let limit = breach.and_then(|breach| breach.limit.clone());
    let charted =
        that_matters(contract, &about, limit.as_ref().map(|(_, place)| *place), &run).map(|delta| {
            let own = limit.filter(|(_, place)| *place == delta.place);
            chart(
                contract,
                &run,
                delta,
                own.map(|(most, _)| (most, format!("{}, at the last step", obligation.subject))),
            )
        });
    html! {
        article.card.bad.story {
            h3 { (standing(obligation)) " " (sentence(&shortfall(report, obligation).unwrap_or_default())) }
            (charted.unwrap_or_default())
            (steps::counterexample(report.contract(), &run, &about))
            @if let Some(clause) = blamed {
                p { strong { "The clause to blame is " (link(clause)) "." } }
                div.beside { (clauses::prose(clause)) div.reading { (reading(&clause.reading)) } }
            }
        }
    }
}

fn about(contract: &Contract, obligation: &Obligation) -> BTreeSet<Stored> {
    match obligation.goal {
        Some(Goal::Floor(place) | Goal::Capacity(place)) => [Stored::Place(place)].into(),
        Some(Goal::Holds(promise)) => contract.reads_of(&contract[promise].condition),
        _ => BTreeSet::new(),
    }
}

/// The last number to change among those that the broken promise is about: the limited one, or else a balance.
fn that_matters<'r>(
    contract: &Contract,
    about: &BTreeSet<Stored>,
    limited: Option<PlaceId>,
    run: &'r [Happening],
) -> Option<&'r Delta> {
    let changes = run.iter().flat_map(|step| &step.changes);
    changes
        .filter(|delta| {
            about.contains(&Stored::Place(delta.place)) && matches!(delta.after, Value::Number(_))
        })
        .max_by_key(|delta| (Some(delta.place) == limited, contract[delta.place].holds_value()))
}

/// It has one stretch for each step, since several may fall on one day.
fn chart(contract: &Contract, run: &[Happening], of: &Delta, limit: Option<(Number, String)>) -> Markup {
    let (place, key) = (of.place, of.key.as_ref());
    let changes = (1..).zip(run).flat_map(|(at, step)| step.changes.iter().map(move |delta| (at, delta)));
    let mut changes =
        changes.filter(|(_, delta)| (delta.place, delta.key.as_ref()) == (place, key)).peekable();
    let Some(mut series) = changes.peek().map(|(_, first)| Series::new(0, &first.before)) else {
        return html! {};
    };
    changes.for_each(|(at, delta)| series.push(at, &delta.after));
    series.broken_limit = limit;
    let last =
        run.last().and_then(|step| step.date).map_or("the last step".into(), proof_manifest_dsl::show::date);
    series.chart_between(contract, place, key, [0, run.len() as i64 + 1], ["the start".into(), last])
}
