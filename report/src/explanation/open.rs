//! For an UNKNOWN: where the prover got stuck, and the way on.

use proof_manifest::{Obligation, StuckStep};
use proof_manifest_dsl::text::listed;

use super::parts::Explanation;
use crate::controls::Controls;

pub fn explain(undecided: &Obligation, controls: &Controls, explanation: &mut Explanation) {
    let Obligation { id, cause, lead, .. } = undecided;
    if lead.is_own_fault {
        explanation.notes.extend(cause.clone());
        explanation.help = Some("please report this, with the contract; nothing is known either way".into());
        return;
    }
    if lead.was_stopped {
        explanation.notes.extend(cause.clone());
        return;
    }
    let claim = lead.depth.map(|depth| format!(" (to claim just that, pass {} {depth})", controls.depth));
    explanation.notes.extend(lead.step.as_ref().map(stuck_at));
    explanation.notes.extend(
        cause.iter().map(|cause| format!("what was tried: {cause}{}", claim.as_deref().unwrap_or(""))),
    );
    explanation.help = Some(format!(
        "{}. To seal it undecided, pass {} {id}",
        way_on(undecided, controls.budget),
        controls.allow
    ));
}

fn stuck_at(StuckStep { name, arguments, state, .. }: &StuckStep) -> String {
    let step = name.as_ref().map_or("a day".into(), |name| format!("`{name}`"));
    let [arguments, state] = [(" with ", arguments), (" in a state where ", state)].map(|(words, values)| {
        if values.is_empty() { String::new() } else { words.to_owned() + &listed(values) }
    });
    format!("the prover could not rule out {step}{arguments}{state}; it found no run that gets there")
}

fn way_on(undecided: &Obligation, budget: &str) -> String {
    match (&undecided.lead.invariant, &undecided.lead.step) {
        _ if undecided.is_reachability() => {
            format!("raise {budget}, or narrow the ranges that the run has to get through")
        }
        (Some(invariant), _) => format!(
            "`{invariant}` would rule that step out, and is true of each state that the prover has sampled. \
             If it is meant to hold, add it, and the prover will work on it"
        ),
        (None, Some(_)) => format!(
            "if no run can reach that state, say why in an `invariant`, which the prover tries as a lemma; \
             if one can, the step needs a guard; or raise {budget}"
        ),
        (None, None) => {
            format!(
                "raise {budget}; or state what you know to be true as an `invariant`, which the prover tries as a lemma"
            )
        }
    }
}
