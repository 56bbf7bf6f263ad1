//! A lemma in the contract's own names and units: `10 * retention + budget <= 1_200_000 SEK`.
//!
//! No proof rests on this text, but manifests seal it, so its wording is part of the format.

mod dimension;
mod products;
mod speaker;
mod values;

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{Contract, KindId};
use proof_manifest_kernel::{Clause, Lemma, Var, variables_of};
use proof_manifest_model::{Origin, Translation, Work};

use speaker::{LEFT_OUT, MOST_WORK, NOT_IN_THE_LANGUAGE, Speaker};
pub use values::value;

/// A variable of the state.
pub fn variable(contract: &Contract, translation: &Translation, variable: Var) -> String {
    let work = &Work::of(MOST_WORK);
    let name = Speaker::new(contract, translation, work).name(variable);
    if work.spend(0) { name } else { LEFT_OUT.into() }
}

pub fn lemma(contract: &Contract, translation: &Translation, lemma: &Lemma) -> String {
    let head = lemma.within.and_then(|within| translation.loops.get(within));
    let (turn, work) = (head.map_or(0, |head| head.turn), &Work::of(MOST_WORK));
    let in_state = |variable: Var| match translation.variable(turn, variable).origin {
        Origin::Carried(of) => of,
        _ => variable,
    };
    let entries =
        variables_of(&lemma.clause).filter_map(|variable| translation.model.entries.get(&in_state(variable)));
    let kinds: BTreeSet<KindId> = entries.map(|entry| KindId(entry.kind)).collect();
    let speaker = Speaker {
        turn,
        in_loop: head.is_some(),
        is_of_each_id: !kinds.is_empty(),
        ..Speaker::new(contract, translation, work)
    };
    let literals: Vec<String> = lemma.clause.iter().map(|literal| speaker.inequality(literal)).collect();
    if !work.spend(0) {
        return LEFT_OUT.into();
    }
    let mut text = if literals.is_empty() { "false".into() } else { literals.join(" or ") };

    for kind in kinds {
        text = format!("all({text} for {} in {})", speaker.binder(kind), contract[kind].heading.name);
    }
    match head {
        Some(head) => format!(
            "in the loop on line {}: {text}",
            contract.source[..contract.origins.home(&contract.source, head.span).start].matches('\n').count()
                + 1
        ),
        None => text,
    }
}

/// The clauses about states as one condition that a contract could hold. `None` where they speak of what only the
/// model keeps.
pub fn condition(contract: &Contract, translation: &Translation, clauses: &[Clause]) -> Option<String> {
    let texts = clauses.iter().map(|clause| {
        let text =
            lemma(contract, translation, &Lemma { within: None, clause: clause.clone(), kept: [].into() });
        if clauses.len() > 1 && text.contains(" or ") { format!("({text})") } else { text }
    });
    let text = texts.reduce(|all, next| format!("{all} and {next}"))?;
    // A claim about each id is the whole of its promise.
    let is_whole = text.matches("all(").count() <= usize::from(clauses.len() == 1);
    (is_whole && !NOT_IN_THE_LANGUAGE.iter().any(|word| text.contains(word))).then_some(text)
}
