//! Duties, worked examples and uses of clauses, in words.

use proof_manifest_dsl::contract::{Contract, Duty, Span};
use proof_manifest_dsl::link::STANDARD;
use proof_manifest_dsl::syntax::{lex::lex, parse};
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

/// `None` if it has none.
pub fn examples_that_hold(contract: &Contract) -> Option<String> {
    (!contract.examples.is_empty())
        .then(|| format!("{}: as expected", counted(contract.examples.len(), "worked example")))
}

/// A line for each clause and side that the contract uses, with where its text comes from, and for each link.
pub fn uses(contract: &proof_manifest::Contract) -> Vec<String> {
    let (origins, unknown) =
        (&contract.checked().origins, Vec::from_iter(contract.unknown_standard_clauses()));
    let each = origins.uses.iter().map(|usage| {
        let line = tokens_of(&contract.checked().source, usage.home);
        let Some(of) = &usage.of else { return format!("takes for granted: {line}") };
        let file = usage.file.map(|file| &*origins.files[file].name);
        let source = match (file, file.and_then(|file| file.strip_prefix(STANDARD))) {
            (_, Some(name)) if unknown.contains(&name) => {
                "which is NOT this release's standard clause of that name".into()
            }
            (_, Some(_)) => "from the standard library".into(),
            (Some(file), _) => format!("from {file}"),
            (None, _) => "from its own text".into(),
        };
        let idle = if usage.is_idle { "; nothing runs it" } else { "" };
        format!("uses {of} as {}, {source}{idle}", usage.name)
    });
    each.collect()
}

/// Each clause of these libraries, with the first sentence of its prose.
pub fn catalogue(libraries: &[(&str, &str)]) -> String {
    let width = libraries.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let each = libraries.iter().map(|(name, text)| {
        let lexed = lex(text);
        let clause = parse(&lexed).0.declarations.into_iter().find(|each| each.name.text == *name);
        let prose = clause.and_then(|clause| clause.prose).unwrap_or_default().replace('\n', " ");
        format!("{name:width$}  {}\n", prose.split_inclusive(". ").next().unwrap_or_default().trim_end())
    });
    each.collect()
}
