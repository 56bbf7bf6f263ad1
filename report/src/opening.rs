//! The state that an amendment starts from.

use proof_manifest::{CheckedOpening, Contract};
use proof_manifest_dsl::text::listed;

use crate::style::{STRONG, styled};
use proof_manifest_dsl::text::printable;

pub fn text(contract: &Contract) -> String {
    let Some(facts) = contract.opening_facts() else { return String::new() };
    let width = facts.iter().map(|fact| fact.subject.chars().count()).max().unwrap_or(0).min(40);
    let lines = facts.iter().map(|fact| {
        let after = fact.after_step.as_ref().map(|after| format!(", and after the opening step {after}"));
        format!(
            "  {}\n",
            printable(&format!("{:<width$}  {}{}", fact.subject, fact.carried, after.unwrap_or_default()))
        )
    });
    format!("{}\n{}\n", styled(STRONG, "opening"), lines.collect::<String>())
}

/// What of the reader's log is not in the opening.
pub fn remarks(checked: &CheckedOpening) -> Vec<String> {
    let refused = Some(&checked.refused_lines).filter(|lines| !lines.is_empty());
    let refused =
        refused.map(|lines| format!("it leaves out line {}, which the contract refuses", listed(lines)));
    let given_up = checked.given_up.iter().map(|fact| format!("it gives up {fact}"));
    let doubts = checked.doubts.iter().map(|doubt| format!("today's rules would not take {doubt}"));
    refused.into_iter().chain(given_up).chain(doubts).collect()
}
