//! Names that a reader cannot tell apart, by the skeletons of Unicode Technical Standard 39, or from a built-in's.

use foldhash::HashMap;
use proof_manifest_dsl::BUILT_IN_FUNCTIONS;
use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::diagnostic::Diagnostic;
use unicode_security::{MixedScript, skeleton};

use super::codes;
use super::context::Context;
use proof_manifest_dsl::text::{listed, nfc};

pub fn names(context: &Context) -> Vec<Diagnostic> {
    let own = context.contract.functions.iter().map(|function| &function.heading);
    let hiding = own.filter(|own| BUILT_IN_FUNCTIONS.iter().any(|(name, _)| *name == own.name)).map(|own| {
        codes::LOOKALIKE_NAME
            .at(own.name_span, format!("`{}` reads as the built-in function, but is this one", own.name))
            .help("choose another name")
    });
    hiding.chain(in_other_letters(context)).collect()
}

fn in_other_letters(context: &Context) -> Vec<Diagnostic> {
    let mut spans: Vec<Span> = context.usage.definitions.iter().map(|each| each.name_span).collect();
    if spans.iter().all(|span| context.text(*span).is_ascii()) {
        return Vec::new();
    }
    // The name to blame is the one that is not plain.
    spans.sort_by_key(|span| (!context.text(*span).is_ascii(), *span));
    let mut first_with_look = HashMap::default();
    let warn = |span: Span| {
        let name = nfc(context.text(span));
        let look: String = skeleton(&name).collect();
        // As `pоol` with a Cyrillic `о`. Two scripts side by side, as in `сумма_EUR`, deceive nobody.
        let is_disguised = look.is_ascii() && name.split(['_', '.']).any(|word| !word.is_single_script());
        let first = *first_with_look.entry(look).or_insert(span);
        let warning = if !name.is_ascii() && nfc(context.text(first)) != name {
            let message = format!("`{name}` looks like `{}`, but is another name", context.text(first));
            codes::LOOKALIKE_NAME.at(span, message).label(first, "the name that it looks like")
        } else if is_disguised {
            codes::LOOKALIKE_NAME.at(span, format!("`{name}` mixes look-alike letters of different scripts"))
        } else {
            return None;
        };
        let letters = name.chars().filter(|letter| !letter.is_ascii()).take(4);
        let letters = listed(letters.map(|letter| format!("`{letter}` (U+{:04X})", u32::from(letter))));
        Some(warning.help(format!("it holds {letters}; type it again in one script, or choose another name")))
    };
    spans.into_iter().filter_map(warn).collect()
}
