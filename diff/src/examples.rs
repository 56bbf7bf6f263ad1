//! Which of the old version's worked examples come out otherwise in the new.

use proof_manifest_dsl::contract::{Contract, Example};
use proof_manifest_dsl::examples::{Seen, run};
use proof_manifest_dsl::{examples_of_another, tokens_of};

use crate::change::{ChangeKind, Changes};

pub fn compare(old: &Contract, new: &Contract, changes: &mut Changes) {
    let read = examples_of_another(new, old);
    let readable: Vec<Example> = read.iter().flatten().cloned().collect();
    let mut runs = run(new, &readable).into_iter();
    for ((example, read), before) in old.examples.iter().zip(read).zip(run(old, &old.examples)) {
        let (what, texts) = match read {
            Err(error) => {
                ("no longer fits the contract", [tokens_of(&old.source, error.span), error.message])
            }
            Ok(_) => {
                let after = runs.next().unwrap_or_default();
                let differs = |(before, after): &(&Seen, &Seen)| {
                    before.is_as_expected != after.is_as_expected
                        || !after.is_as_expected && before.got != after.got
                };
                let Some((before, after)) = before.iter().zip(&after).find(differs) else { continue };
                let step = tokens_of(&old.source, before.step);
                ("comes out otherwise", [before, after].map(|seen| format!("`{step}` gives {}", seen.got)))
            }
        };
        let name = &example.heading.name;
        changes.note(
            &format!("example/{name}"),
            ChangeKind::Regression,
            format!("the old example {name} {what}"),
            texts.map(Some),
        );
    }
}
