//! Tells the reader where the prover got stuck.

use proof_manifest_invariants::Doubt;

use crate::contract::Contract;
use crate::report::Lead;
use crate::text::listed;

pub fn from_doubt(contract: &Contract, Doubt { step, arguments, state, likely }: &Doubt) -> Lead {
    let mut words = match step {
        Some(step) => format!("the prover could not rule out `{step}`"),
        None => "the prover could not rule out a day".into(),
    };
    if !arguments.is_empty() {
        words += &format!(" with {}", listed(arguments));
    }
    if !state.is_empty() {
        words += &format!(" in a state where {}", listed(state));
    }
    words += "; it found no run that gets there";
    Lead { step: Some(words), invariant: declaration(contract, likely) }
}

/// `None` unless the language can say it: a lemma may count what only the model keeps.
fn declaration(contract: &Contract, conditions: &[String]) -> Option<String> {
    let source = contract.source();
    let name = (1..).map(|number| format!("lemma_{number}")).find(|name| !source.contains(name))?;
    let bracketed = |each: &String| {
        if conditions.len() > 1 && each.contains(" or ") { format!("({each})") } else { each.clone() }
    };
    let all = conditions.iter().map(bracketed).reduce(|all, next| format!("{all} and {next}"))?;
    let declaration = format!("invariant {name}: {all}");
    contract.edited(&format!("{source}\n{declaration}\n")).ok().map(|_| declaration)
}
