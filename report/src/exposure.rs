//! Exposure as a table, as JSON, and as what an amendment moves.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest::{Contract, End, Exposure, Figure, PartyExposure};
use proof_manifest_dsl::contract::PlaceKind;
use proof_manifest_dsl::show::with_thousands;
use proof_manifest_dsl::text::listed;
use proof_manifest_dsl::value::Number;
use serde_json::{Value, json};

use crate::json::trace;
use crate::style::{STRONG, styled};
use proof_manifest_dsl::text::printable;

const ACCOUNTS_NAMED: usize = 6;

/// The bound, and how close a run gets unless it gets all the way.
pub fn cells(end: &End, separator: char) -> [String; 2] {
    let reached = format!("a run reaches {}", with_thousands(&end.reached, separator));
    match &end.bound {
        Some(bound) => {
            [with_thousands(bound, separator), if *bound == end.reached { "exact".into() } else { reached }]
        }
        None => ["no bound found".into(), reached],
    }
}

/// The number that a bound's decimal text stands for.
pub fn number_in(decimal: &str) -> Option<Number> {
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    format!("{whole}{fraction}/1{}", "0".repeat(fraction.len())).parse().ok()
}

pub fn assumptions(places: &[Exposure]) -> Option<String> {
    let ids: BTreeSet<&String> =
        places.iter().flat_map(|each| each.least.assumptions.iter().chain(&each.most.assumptions)).collect();
    (!ids.is_empty()).then(|| format!("Some bounds assume that the run time enforces {}.", listed(ids)))
}

pub fn figure(figure: &Figure, separator: char) -> String {
    match figure {
        Figure::NotStated => "not stated".into(),
        Figure::NoBound => "no bound found".into(),
        Figure::AtMost(amount) => format!("at most {}", with_thousands(amount, separator)),
    }
}

/// Why some party's figures are not stated.
pub fn unowned(contract: &Contract) -> Option<String> {
    let places = contract.checked().places.iter();
    let unowned = Vec::from_iter(
        places.filter(|place| matches!(place.kind, PlaceKind::Account) && place.owner.is_none()),
    );
    let more = if unowned.len() > ACCOUNTS_NAMED { " and more" } else { "" };
    let names = listed(unowned.iter().take(ACCOUNTS_NAMED).map(|place| &place.heading.name));
    (!unowned.is_empty()).then(|| {
        format!("No party's figure is stated in a unit with an account that has no owner: {names}{more}.")
    })
}

fn of_parties(contract: &Contract, places: &[Exposure]) -> String {
    let rows = contract.party_exposure(places).into_iter().map(
        |PartyExposure { party, unit, pays, receives, .. }| {
            [party, unit, figure(&pays, '_'), figure(&receives, '_')]
        },
    );
    let rows = Vec::from_iter(
        [["party", "unit", "pays, net", "receives, net"].map(String::from)].into_iter().chain(rows),
    );
    let [a, b, c, d] = widths_of(&rows);
    let lines = rows
        .iter()
        .map(|[party, unit, pays, receives]| format!("{party:<a$}  {unit:<b$}  {pays:>c$}  {receives:>d$}"));
    table(lines) + &unowned(contract).map(|note| printable(&note).into_owned() + "\n").unwrap_or_default()
}

fn widths_of<const N: usize>(rows: &[[String; N]]) -> [usize; N] {
    std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60)
    })
}

/// The first line is its head.
fn table(lines: impl Iterator<Item = String>) -> String {
    let each = lines.enumerate().map(|(position, line)| {
        if position == 0 { styled(STRONG, line.trim_end()) } else { printable(&line).into() }
    });
    each.map(|line| line + "\n").collect()
}

pub fn text(contract: &Contract, places: &[Exposure]) -> String {
    let rows = places.iter().map(|each| {
        let ([least, low], [most, high]) = (cells(&each.least, '_'), cells(&each.most, '_'));
        [each.place.clone(), each.unit.clone(), least, format!("({low})"), most, format!("({high})")]
    });
    let rows: Vec<[String; 6]> =
        [["place", "unit", "least", "", "most", ""].map(String::from)].into_iter().chain(rows).collect();
    let [a, b, c, d, e, _] = widths_of(&rows);
    let lines = rows.iter().map(|[place, unit, least, low, most, high]| {
        format!("{place:<a$}  {unit:<b$}  {least:>c$} {low:<d$}  {most:>e$} {high}")
    });
    let note = assumptions(places).map(|note| format!("\n{note}\n")).unwrap_or_default();
    format!("{}\n{}{note}", table(lines), of_parties(contract, places))
}

pub fn json(contract: &Contract, places: &[Exposure]) -> Value {
    let stated = |figure: &Figure| match figure {
        Figure::NotStated => json!("not stated"),
        Figure::NoBound => Value::Null,
        Figure::AtMost(amount) => json!(amount),
    };
    let parties = contract.party_exposure(places).into_iter();
    let parties = parties.map(|each| json!({"party": each.party, "unit": each.unit, "pays": stated(&each.pays), "receives": stated(&each.receives)}));
    let end = |end: &End| json!({"bound": end.bound, "reached": end.reached, "gap": end.gap, "assumptions": end.assumptions, "trace": trace(&end.log)});
    let places = places.iter().map(|each| json!({"place": each.place, "unit": each.unit, "least": end(&each.least), "most": end(&each.most)}));
    json!({"format": 1, "exposure": places.collect::<Value>(), "parties": parties.collect::<Value>()})
}

/// A sentence for each party's figure that is not the same in both versions.
pub fn party_shifts([old, new]: &[Vec<PartyExposure>; 2], separator: char) -> Vec<String> {
    let old =
        BTreeMap::from_iter(old.iter().map(|each| ((&each.party, &each.unit), [&each.pays, &each.receives])));
    let mut sentences = Vec::new();
    for PartyExposure { party, unit, pays, receives, .. } in new {
        let before = old.get(&(party, unit)).copied().unwrap_or([&Figure::NotStated; 2]);
        for ((verb, is), was) in [("pays", pays), ("receives", receives)]
            .into_iter()
            .zip(before)
            .filter(|((_, is), was)| is != was)
        {
            sentences.push(format!(
                "what {party} {verb} in {unit}, net: {} (was {})",
                figure(is, separator),
                figure(was, separator)
            ));
        }
    }
    sentences
}

/// A bound that is not the same in both versions. `None` is no bound, or no such place.
pub struct Shift {
    pub place: String,
    pub unit: String,
    pub end: &'static str,
    pub before: Option<String>,
    pub after: Option<String>,
    is_new: bool,
    /// How far a run gets in each version, where that is short of the bound.
    reached: [Option<String>; 2],
}

pub fn shifts(old: &[Exposure], new: &[Exposure]) -> Vec<Shift> {
    let old: BTreeMap<&str, &Exposure> = old.iter().map(|each| (&*each.place, each)).collect();
    let mut shifts = Vec::new();
    for each in new {
        let earlier = old.get(&*each.place);
        for (end, before, after) in [
            ("least", earlier.map(|old| &old.least), &each.least),
            ("most", earlier.map(|old| &old.most), &each.most),
        ] {
            if before.map(|before| &before.bound) != Some(&after.bound) {
                let (place, unit, is_new) = (each.place.clone(), each.unit.clone(), before.is_none());
                shifts.push(Shift {
                    place,
                    unit,
                    end,
                    before: before.and_then(|end| end.bound.clone()),
                    after: after.bound.clone(),
                    is_new,
                    reached: [before, Some(after)].map(|end| {
                        end.filter(|end| end.bound.as_ref() != Some(&end.reached))
                            .map(|end| end.reached.clone())
                    }),
                });
            }
        }
    }
    shifts
}

impl Shift {
    pub fn sentence(&self, separator: char) -> String {
        let amount = |figure: &String| format!("{} {}", with_thousands(figure, separator), self.unit);
        let shown = |bound: &Option<String>, reached: &Option<String>| {
            let reached = reached.as_ref().map(|reached| format!(", and a run reaches {}", amount(reached)));
            bound.as_ref().map_or("no bound found".into(), amount) + &reached.unwrap_or_default()
        };
        let before = if self.is_new {
            "which is new".into()
        } else {
            format!("was {}", shown(&self.before, &self.reached[0]))
        };
        format!(
            "the {} that {} can hold: {} ({before})",
            self.end,
            self.place,
            shown(&self.after, &self.reached[1])
        )
    }

    pub fn json(&self) -> Value {
        let [before, after] = &self.reached;
        json!({
            "place": self.place,
            "unit": self.unit,
            "end": self.end,
            "before": self.before,
            "after": self.after,
            "reached_before": before.as_ref().or(self.before.as_ref()),
            "reached_after": after.as_ref().or(self.after.as_ref()),
        })
    }
}
