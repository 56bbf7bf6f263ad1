//! What later evidence adds to a manifest.

use proof_manifest::text::{Margin, Positions};
use proof_manifest::{LaterEvidence, Obligation};
use proof_manifest_dsl::show;
use serde_json::{Value, json};

use super::json;

fn standing(obligation: &Obligation) -> String {
    let depth = obligation.depth.map(|depth| format!(" to depth {}", show::count(depth)));
    format!("{}{}", obligation.verdict, depth.unwrap_or_default())
}

pub fn sentences(later: Option<&LaterEvidence>) -> Vec<String> {
    let sentences = later.into_iter().flat_map(LaterEvidence::additions).map(|(sealed, now)| {
        let assumed = Some(&now.assumptions).filter(|all| !all.is_empty());
        let assumed = assumed.map(|all| format!(", as long as the run time enforces {}", all.join(", ")));
        format!(
            "{} was sealed as {}, and is {} by later evidence{}",
            now.id,
            standing(sealed),
            standing(now),
            assumed.unwrap_or_default()
        )
    });
    sentences.collect()
}

pub fn json(later: Option<&LaterEvidence>, margin: Margin) -> Value {
    let Some(later) = later else { return json!([]) };
    let (report, positions) =
        (later.report(), Positions::new(later.report().contract().source()).within(margin));
    let additions = later.additions().map(|(sealed, now)| {
        let mut now_known = json::obligation(report, now, &positions);
        now_known["trace"] = report.log_of(now).map_or(Value::Null, |log| json::trace(&log));
        json!({"sealed": sealed.verdict, "obligation": json::without_nulls(now_known)})
    });
    additions.collect()
}
