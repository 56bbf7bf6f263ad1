//! What each party gains and loses by an amendment, and each clause that reads otherwise.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};
use proof_manifest::{Contract, Diff, Figure};

use super::clauses::prose;
use super::words::{anchor, reading_against, term, worded};
use super::{THOUSANDS, Tone};
use crate::exposure::{figure, number_in};
use crate::wording::{Clause, ClauseKind, Sentence};

/// Sentences about one party.
#[derive(Default)]
struct Balance {
    gains: Vec<String>,
    losses: Vec<String>,
    /// What may be either.
    changes: Vec<String>,
}

/// For each party, the events that it may send and the duties that it has.
fn powers_and_duties(contract: &Contract) -> [BTreeSet<(&str, &str)>; 2] {
    let contract = contract.checked();
    let party = |position: usize| &*contract.parties[position].heading.name;
    let powers = contract
        .events
        .iter()
        .flat_map(|event| event.senders.iter().map(move |sender| (party(*sender), &*event.heading.name)));
    [powers.collect(), contract.duties.iter().map(|duty| (party(duty.party), &*duty.heading.name)).collect()]
}

fn balances(diff: &Diff, versions: [&Contract; 2]) -> BTreeMap<String, Balance> {
    let mut all = BTreeMap::<String, Balance>::from_iter(
        versions.iter().flat_map(|each| each.parties()).map(|party| (party.into(), Balance::default())),
    );
    if let Some([old, new]) = diff.party_exposures() {
        let old = BTreeMap::from_iter(
            old.iter().map(|each| ((&each.party, &each.unit), [&each.pays, &each.receives])),
        );
        for each in &new {
            let before = old.get(&(&each.party, &each.unit)).copied().unwrap_or([&Figure::NotStated; 2]);
            for ((verb, is, loses_by), was) in
                [("pay", &each.pays, Ordering::Greater), ("receive", &each.receives, Ordering::Less)]
                    .into_iter()
                    .zip(before)
            {
                let order = match (is, was) {
                    _ if is == was => continue,
                    (Figure::AtMost(is), Figure::AtMost(was)) => Some(number_in(is).cmp(&number_in(was))),
                    (Figure::NoBound, Figure::AtMost(_)) if verb == "pay" => Some(Ordering::Greater),
                    _ => None,
                };
                let balance = all.entry(each.party.clone()).or_default();
                let list = order.map_or(&mut balance.changes, |order| {
                    if order == loses_by { &mut balance.losses } else { &mut balance.gains }
                });
                list.push(format!(
                    "What it can {verb} in {}, net: {}; it was {}.",
                    each.unit,
                    figure(is, THOUSANDS),
                    figure(was, THOUSANDS)
                ));
            }
        }
    }
    let ([old, new], changed) =
        (versions.map(powers_and_duties), BTreeSet::from_iter(diff.regressions().map(|change| &*change.id)));
    let mut add = |party: &str, list: fn(&mut Balance) -> &mut Vec<String>, sentence: String| {
        list(all.entry(party.into()).or_default()).push(sentence)
    };
    new[0]
        .difference(&old[0])
        .for_each(|(party, event)| add(party, |each| &mut each.gains, format!("It may now send `{event}`.")));
    old[0].difference(&new[0]).for_each(|(party, event)| {
        add(party, |each| &mut each.losses, format!("It may no longer send `{event}`."))
    });
    new[1].difference(&old[1]).for_each(|(party, duty)| {
        add(party, |each| &mut each.losses, format!("It has the new duty `{duty}`."))
    });
    old[1].difference(&new[1]).for_each(|(party, duty)| {
        add(party, |each| &mut each.gains, format!("It no longer has the duty `{duty}`."))
    });
    for (party, event) in
        old[0].intersection(&new[0]).filter(|(_, event)| changed.contains(&*format!("event/{event}")))
    {
        add(party, |each| &mut each.changes, format!("Its `{event}` has other terms."));
    }
    all
}

pub fn section(diff: &Diff, versions: [&Contract; 2]) -> Markup {
    let list = |sentences: &[String]| html! { @for sentence in sentences { p { (worded(sentence)) } } @if sentences.is_empty() { span.quiet { "None found." } } };
    let is_stated =
        diff.party_exposures().is_some_and(|[_, new]| new.iter().all(|each| each.pays != Figure::NotStated));
    html! {
        @if !diff.changes().is_empty() {
            section #gains {
                h2 { "What each party gains and loses" }
                table.glance {
                    thead { tr { th { "Party" } th { "Gains" } th { "Loses" } th { "May be either" } } }
                    @for (party, balance) in balances(diff, versions) {
                        tr { th scope="row" { (term(&party)) } td data-name="Gains" { (list(&balance.gains)) } td data-name="Loses" { (list(&balance.losses)) } td data-name="May be either" { (list(&balance.changes)) } }
                    }
                }
                p.small {
                    @if !is_stated { (Tone::Doubtful.badge("amounts not known")) " What each party can pay and receive was not worked out in full. " }
                    "The table has only limits on net amounts, powers and duties. " strong { "Any clause below may leave a party worse off in another way." }
                }
            }
        }
    }
}

pub fn clauses([old, new]: [&[Clause]; 2]) -> Markup {
    let by_name = |clauses| {
        BTreeMap::<(ClauseKind, &str), &Clause>::from_iter(
            <[Clause]>::iter(clauses).map(|each| ((each.kind, &*each.name), each)),
        )
    };
    let (before, after) = (by_name(old), by_name(new));
    let pairs = new.iter().map(|is| (before.get(&(is.kind, &*is.name)).copied(), Some(is)));
    let gone =
        old.iter().filter(|was| !after.contains_key(&(was.kind, &*was.name))).map(|was| (Some(was), None));
    let changed = Vec::from_iter(pairs.chain(gone).filter(|(was, is)| {
        was.map(|each| (&each.reading, &each.prose)) != is.map(|each| (&each.reading, &each.prose))
    }));
    let side = |label: &str, clause: Option<&Clause>, other: Option<&Clause>| {
        let others = other.map(|other| BTreeSet::from_iter(other.reading.iter().flat_map(Sentence::texts)));
        html! {
            div {
                p.quiet.small { (label) }
                @if let Some(clause) = clause { (prose(clause)) div.reading { (reading_against(&clause.reading, others.as_ref())) } } @else { p { "Nothing." } }
            }
        }
    };
    html! {
        @if !changed.is_empty() {
            section #changed-clauses {
                h2 { "The clauses that read otherwise" }
                @for (was, is) in changed {
                    article.clause id=[is.map(anchor)] {
                        @if let Some(clause) = is.or(was) { h3 { (term(&clause.name)) } }
                        div.beside { (side("Before", was, is)) (side("After", is, was)) }
                    }
                }
            }
        }
    }
}
