//! The first screen: who can be made to pay what and when, what is guaranteed, and what is not.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};
use proof_manifest::{Exposure, Figure, Manifest, Obligation, PartyExposure, Report, Verdict};
use proof_manifest_dsl::contract::{Contract, Domain, ExprKind, Owner, Ownership, PlaceId, PlaceKind};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::show;
use proof_manifest_dsl::text::counted;
use proof_manifest_dsl::value::{Number, Value};

use super::words::{falls_short, is_guaranteed, link, phrase, reading, shortfall, standing, term, worded};
use super::{THOUSANDS, Tone, Version, sentence, signatures, signed};
use crate::exposure::{number_in, unowned};
use crate::wording::payments::{Draw, drawn_on, occasion};
use crate::wording::{Clause, ClauseKind, clause_at};

/// A glance holds no more than this, and then points to the rest.
const AT_A_GLANCE: usize = 5;

fn some_of<T>(items: &[T], item: impl Fn(&T) -> Markup) -> Markup {
    html! {
        @for each in items.iter().take(AT_A_GLANCE) { li { (item(each)) } }
        @if items.len() > AT_A_GLANCE { li.quiet { "And " (items.len() - AT_A_GLANCE) " more, below." } }
    }
}

struct Occasions<'c> {
    contract: &'c Contract,
    steps: Vec<Owner>,
    drawn_on: BTreeMap<PlaceId, BTreeSet<Draw>>,
}

impl Occasions<'_> {
    /// All on which money can leave these places, or the one entry of each that has this key.
    fn of(&self, entries: impl IntoIterator<Item = (PlaceId, Option<usize>)>) -> Markup {
        let draws = entries.into_iter().flat_map(|(place, key)| {
            let all = self.drawn_on.get(&place).into_iter().flatten();
            all.filter(move |draw| draw.key.zip(key).is_none_or(|(one, other)| one == other))
        });
        let steps = BTreeSet::from_iter(draws.map(|draw| draw.step));
        let each = Vec::from_iter(
            steps.iter().take(2 * AT_A_GLANCE).map(|step| occasion(self.contract, self.steps[*step])),
        );
        let more = Some(steps.len() - each.len())
            .filter(|more| *more > 0)
            .map(|more| format!("; and on {}", counted(more, "more occasion")));
        if each.is_empty() {
            html! { "Never." }
        } else {
            worded(&format!("{}{}.", each.join("; "), more.unwrap_or_default()))
        }
    }
}

fn amount(decimal: &str, unit: &str) -> Markup {
    html! { strong.figure { (show::with_thousands(decimal, THOUSANDS)) "\u{a0}" (unit) } }
}

pub fn payments(version: &Version) -> Markup {
    let (contract, checked) = (version.report.contract(), version.report.contract().checked());
    let occasions =
        Occasions { contract: checked, steps: checked.owners().collect(), drawn_on: drawn_on(checked) };
    let (places, mut owned) =
        (version.exposure.as_deref().unwrap_or_default(), BTreeMap::<Option<usize>, Vec<PlaceId>>::new());
    for (id, place) in (0..).map(PlaceId).zip(&checked.places) {
        place.owner.iter().for_each(|owner| {
            owned
                .entry(if let Ownership::Party(party) = owner { Some(*party) } else { None })
                .or_default()
                .push(id)
        });
    }
    let mut by_party = BTreeMap::<String, Vec<_>>::new();
    contract
        .party_exposure(places)
        .into_iter()
        .for_each(|each| by_party.entry(each.party.clone()).or_default().push(each));
    let unstated = by_party.values().flatten().filter(|each| each.pays == Figure::NotStated);
    let apart = in_no_total(checked, places, &unstated.map(|each| &*each.unit).collect());
    html! {
        section #parties {
            h2 { "Who can be made to pay, and who has signed" }
            table.glance.stacks {
                thead { tr { th { "Party" } th { "Pays at most, net" } th { "When" } } }
                @for (position, party) in checked.parties.iter().enumerate() {
                    @let units = by_party.get(&party.heading.name).map_or(&[][..], Vec::as_slice);
                    @let of_unit = |each: &PartyExposure| if units.len() > 1 { format!("{}: ", each.unit) } else { String::new() };
                    @let own = || [(Some(position), None), (None, Some(position))].into_iter().flat_map(|(owner, key)| owned.get(&owner).into_iter().flatten().map(move |place| (*place, key)));
                    tr {
                        th scope="row" { (term(&party.heading.name)) @if let Some(name) = &party.legal_name { ", " bdi { (name) } } div { (signed(version, &party.heading.name)) } }
                        td data-name="Pays at most, net" {
                            @if version.exposure.is_none() { "Not worked out." }
                            @for each in units {
                                div {
                                    @match &each.pays {
                                        Figure::AtMost(most) => (amount(most, &each.unit)),
                                        Figure::NoBound => (Tone::Bad.badge(&format!("{}no limit proven", of_unit(each)))),
                                        Figure::NotStated => (Tone::Doubtful.badge(&format!("{}not stated", of_unit(each)))),
                                    }
                                }
                            }
                        }
                        td { @if own().next().is_some() { (occasions.of(own())) } @else { span.quiet { "No account is marked as this party’s" @if !apart.is_empty() { ", so it may be any payer below" } "." } } }
                    }
                }
                @for (place, variant, exposure, most) in apart.iter().take(2 * AT_A_GLANCE) {
                    tr {
                        th scope="row" { (payer(checked, *place, exposure)) @if matches!(checked[*place].key, Some(Domain::Id(_))) { ", for each of any number" } }
                        td data-name="Pays at most, net" { @if let Some(most) = most { (amount(most, &exposure.unit)) } @else { (Tone::Bad.badge("no limit proven")) } }
                        td { (occasions.of([(*place, Some(*variant))])) }
                    }
                }
            }
            p.quiet.small {
                "Net is what it has paid less what it has received, from the contract’s first day. "
                @if let Some(why) = unowned(contract) { (why) " " } @else if !apart.is_empty() { "The contract does not say whose some of this money is. " }
                @if apart.len() > 2 * AT_A_GLANCE { "The annex has " (counted(apart.len() - 2 * AT_A_GLANCE, "more account")) " that can pay. " }
                @if places.iter().any(|each| !each.least.assumptions.is_empty()) { strong { "Some figures hold only if each event is checked before it is carried out." } }
            }
            (signatures(version))
        }
    }
}

fn payer(contract: &Contract, place: PlaceId, exposure: &Exposure) -> Markup {
    phrase(&match (contract[place].owner, &contract[place].kind) {
        (Some(Ownership::Party(party)), _) => {
            format!("`{}`, out of `{}` alone", contract.parties[party].heading.name, exposure.place)
        }
        (_, PlaceKind::Account) => format!("Whoever owns `{}`", exposure.place),
        _ => format!("Whoever funds `{}`", exposure.place),
    })
}

/// Each account, and each pool that starts with something, that can lose money which no party's figure counts: how
/// much, if that is bounded.
fn in_no_total<'e>(
    contract: &Contract,
    places: &'e [Exposure],
    unstated_units: &BTreeSet<&str>,
) -> Vec<(PlaceId, usize, &'e Exposure, Option<String>)> {
    let entries = (0..).map(PlaceId).zip(&contract.places).filter(|(_, place)| place.holds_value());
    let entries = entries.flat_map(|(id, place)| {
        (0..place.key.map_or(1, |key| contract.size_of(key))).map(move |variant| (id, place, variant))
    });
    let apart = entries
        .zip(places)
        .filter(|((_, place, _), each)| place.owner.is_none() || unstated_units.contains(&*each.unit));
    let each = apart.filter_map(|((id, place, variant), exposure)| {
        let Value::Number(first) = place.first.of_variant(variant) else { return None };
        let decimals = exposure.least.reached.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let least = exposure.least.bound.as_deref().and_then(number_in);
        let most = least.map(|least| first - least);
        let can_lose = most.as_ref().is_none_or(|most| *most > Number::ZERO)
            && (matches!(place.kind, PlaceKind::Account) || !first.is_zero());
        can_lose.then(|| (id, variant, exposure, most.map(|most| show::decimal(&most, decimals))))
    });
    each.collect()
}

fn is_written(obligation: &Obligation) -> bool {
    matches!(obligation.goal, Some(Goal::Holds(_)))
}

pub fn guaranteed(report: &Report, clauses: &[Clause]) -> Markup {
    // A way out holds as a whole, or not at all.
    let open = BTreeSet::from_iter(
        report
            .obligations()
            .iter()
            .filter(|each| is_written(each) && !is_guaranteed(each))
            .filter_map(|each| Some(clause_at(clauses, each.span)?.span)),
    );
    let promises = report
        .obligations()
        .iter()
        .filter(|each| is_written(each))
        .filter_map(|each| clause_at(clauses, each.span));
    let mut promises = Vec::from_iter(
        promises.filter(|clause| clause.kind == ClauseKind::Promise && !open.contains(&clause.span)),
    );
    promises.sort_by_key(|clause| clause.span);
    promises.dedup_by_key(|clause| clause.span);
    let all_hold = |property: &str| {
        let mut all = report.obligations().iter().filter(|each| each.property == property).peekable();
        all.peek().is_some() && all.all(|each| each.verdict == Verdict::Proven && each.assumptions.is_empty())
    };
    let general = [
        ("conservation", "No money appears or vanishes. "),
        ("pool-safety", "No fund is overdrawn or overfilled."),
    ];
    let general = String::from_iter(
        general.into_iter().filter(|(property, _)| all_hold(property)).map(|(_, words)| words),
    );
    html! {
        section #guaranteed .panel.(if promises.is_empty() && general.is_empty() { Tone::Bad } else { Tone::Good }.class()) {
            h2 { "What is guaranteed" }
            ul {
                @if !general.is_empty() { li { (general) } } @else if promises.is_empty() { li { "Nothing." } }
                (some_of(&promises, |clause| html! { (link(clause)) ": " (phrase(&clause.reading.first().map(|first| first.text.replacen("At all times, ", "", 1)).unwrap_or_default())) (formulas_in(report.contract().checked(), clause, clauses)) }))
            }
        }
    }
}

/// A formula may be named for anything, so a promise says nothing without those that it uses.
fn formulas_in(contract: &Contract, promise: &Clause, clauses: &[Clause]) -> Markup {
    let mut called = BTreeSet::new();
    for own in contract.promises.iter().filter(|each| promise.span.contains(each.heading.span)) {
        contract.visit_through_calls(&own.condition, &mut |part| {
            if let ExprKind::Call { function, .. } = part.kind {
                called.insert(contract[function].heading.name_span);
            }
        });
    }
    let formulas = called.into_iter().filter_map(|span| clause_at(clauses, span));
    let formulas = Vec::from_iter(formulas.filter(|clause| clause.kind == ClauseKind::Definition));
    html! {
        @if !formulas.is_empty() {
            ul.quiet { (some_of(&formulas, |formula| reading(&formula.reading))) }
        }
    }
}

pub fn not_guaranteed(report: &Report, manifest: Option<&Manifest>, clauses: &[Clause]) -> Markup {
    let contract = report.contract().checked();
    // That a use's figures meet its clause's assumptions is no promise, and needs no event to bear on it.
    let is_a_met_assumption = |each: &&Obligation| {
        each.verdict == Verdict::Proven
            && each.assumptions.is_empty()
            && contract.origins.debtor(&contract.source, each.span).is_some()
    };
    let short = report.obligations().iter().filter(|each| each.goal.is_some() && falls_short(each));
    let mut short = Vec::from_iter(short.filter(|each| report.is_checked() && !is_a_met_assumption(each)));
    short.sort_by_key(|each| std::cmp::Reverse(each.verdict));
    let strays = Vec::from_iter(clauses.iter().filter(|clause| !clause.strays.is_empty()));
    let has_unworded = clauses.iter().any(|clause| clause.lacks_prose() && !clause.is_brought_in);
    let (possible, failed) = (
        report.obligations().iter().filter(|each| each.is_possible()).count(),
        report.contract().failed_examples().len(),
    );
    let has_a_fund = contract.places.iter().any(|place| matches!(place.kind, PlaceKind::Pool { .. }));
    let worst = short.first().map_or(Tone::Doubtful, |worst| Tone::of(worst.verdict.max(Verdict::Declared)));
    html! {
        section #not-guaranteed .panel.(if !report.is_checked() || failed > 0 || !strays.is_empty() { Tone::Bad } else { worst }.class()) {
            h2 { "What is not" }
            ul {
                @if !report.is_checked() { li { "Nothing at all was checked: this is a draft, and this build of the tool has no prover." } }
                (some_of(&short, |each| html! { a href={ "#" (each.id) } { (standing(each)) } " " (sentence(&shortfall(report, each).unwrap_or_default())) }))
                @if failed > 0 { li { (Tone::Bad.badge("fails")) " " (counted(failed, "worked example")) " not as stated." } }
                @for id in manifest.iter().flat_map(|manifest| manifest.allowed()) {
                    li { (Tone::Bad.badge("let through")) " The drafter sealed " code { (id) } " although it falls short." }
                }
                @for id in manifest.iter().flat_map(|manifest| manifest.accepted()) {
                    li { (Tone::Bad.badge("may leave a party worse off")) " This amendment changes " code { (id) } "." }
                }
                (some_of(&strays, |clause| html! { (Tone::Bad.badge("prose differs")) " The prose of " (link(clause)) " has " (quoted(&clause.strays)) ", which its code has not." }))
                li {
                    "That the code says what the prose says. Only their figures were compared, and the code is what runs, so read each clause"
                    @if has_unworded { ", those with no prose too" } "."
                }
                @if has_a_fund { li { "That money in a fund can ever be got out again, unless a way out is among the guarantees." } }
                li { "That anyone will act, or that what a party states is true" @if possible > 0 { ", or anything that only “may happen”" } "." }
            }
        }
    }
}

pub fn quoted(figures: &[String]) -> Markup {
    html! { @for (position, figure) in figures.iter().enumerate() { @if position > 0 { " and " } "“" bdi { (figure) } "”" } }
}
