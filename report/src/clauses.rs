//! Duties, ways out and worked examples, in words.

use proof_manifest_dsl::contract::{Contract, Duty, Span, WayOut};
use proof_manifest_dsl::text::counted;
use proof_manifest_dsl::tokens_of;

pub fn duty(contract: &Contract, duty: &Duty) -> String {
    let (party, event) = (&contract.parties[duty.party].heading.name, &contract[duty.event].heading.name);
    let each = duty.for_each.map(|kind| format!("for each {}, ", contract[kind].heading.name));
    let after = duty.after.map(|event| format!("after `{}`, ", contract[event].heading.name));
    let inside = Span { start: duty.consequence.start + 1, end: duty.consequence.end - 1 };
    let consequence = Some(tokens_of(&contract.source, inside)).filter(|text| !text.is_empty());
    format!(
        "{}{}{party} must send `{event}` by `{}`; if not, {}",
        each.unwrap_or_default(),
        after.unwrap_or_default(),
        tokens_of(&contract.source, duty.deadline),
        consequence.map_or("nothing follows".into(), |text| format!("the day after: `{text}`"))
    )
}

/// What it claims. It says nothing of a state in which its condition is false, nor that anyone will take its steps.
pub fn way_out(contract: &Contract, way_out: &WayOut) -> String {
    let text = |span| tokens_of(&contract.source, span);
    let when = way_out
        .condition
        .map_or("in every state".into(), |condition| format!("only where `{}`", text(condition)));
    let steps = Vec::from_iter(way_out.steps.iter().map(|step| format!("`{}`", text(*step)))).join(", then ");
    format!(
        "{when}, these steps empty `{}` to `{}`, if their senders take them and nobody else acts in between: {steps}",
        text(way_out.pool),
        text(way_out.receiver)
    )
}

/// `None` if it has none.
pub fn examples_that_hold(contract: &Contract) -> Option<String> {
    (!contract.examples.is_empty())
        .then(|| format!("{}: as expected", counted(contract.examples.len(), "worked example")))
}
