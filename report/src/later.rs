//! What later evidence adds to a manifest.

use proof_manifest::{LaterEvidence, Obligation};
use proof_manifest_dsl::show;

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
