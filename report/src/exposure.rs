//! Exposure as a table, as JSON, and as what an amendment moves.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest::{End, Exposure};
use proof_manifest_dsl::show::with_thousands;
use proof_manifest_dsl::text::listed;
use serde_json::{Value, json};

use crate::json::trace;
use crate::style::{STRONG, styled};
use proof_manifest_dsl::text::printable;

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

pub fn assumptions(places: &[Exposure]) -> Option<String> {
    let ids: BTreeSet<&String> =
        places.iter().flat_map(|each| each.least.assumptions.iter().chain(&each.most.assumptions)).collect();
    (!ids.is_empty()).then(|| format!("Some bounds assume that the run time enforces {}.", listed(ids)))
}

pub fn text(places: &[Exposure]) -> String {
    let rows = places.iter().map(|each| {
        let ([least, low], [most, high]) = (cells(&each.least, '_'), cells(&each.most, '_'));
        [each.place.clone(), each.unit.clone(), least, format!("({low})"), most, format!("({high})")]
    });
    let rows: Vec<[String; 6]> =
        [["place", "unit", "least", "", "most", ""].map(String::from)].into_iter().chain(rows).collect();
    let widths: [usize; 6] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60)
    });
    let lines = rows.iter().enumerate().map(|(position, [place, unit, least, low, most, high])| {
        let [a, b, c, d, e, _] = widths;
        let line = format!("{place:<a$}  {unit:<b$}  {least:>c$} {low:<d$}  {most:>e$} {high}");
        (if position == 0 { styled(STRONG, line.trim_end()) } else { printable(&line).into() }) + "\n"
    });
    lines.chain(assumptions(places).map(|note| format!("\n{note}\n"))).collect()
}

pub fn json(places: &[Exposure]) -> Value {
    let end = |end: &End| json!({"bound": end.bound, "reached": end.reached, "gap": end.gap, "assumptions": end.assumptions, "trace": trace(&end.log)});
    let places = places.iter().map(|each| json!({"place": each.place, "unit": each.unit, "least": end(&each.least), "most": end(&each.most)}));
    json!({"format": 1, "exposure": places.collect::<Value>()})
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
