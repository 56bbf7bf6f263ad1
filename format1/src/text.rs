//! The words and characters that a manifest's spelling depends on.

use proof_manifest_dsl::show;
pub use proof_manifest_dsl::syntax::lex::nfc;
pub use proof_manifest_dsl::text::excerpt;
pub use proof_manifest_seal::hash::sha256;

/// A control or bidirectional character, which can make text look like other text.
pub fn is_deceptive(character: char) -> bool {
    let is_bidirectional = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || is_bidirectional
}

/// `1 pool`, `3 pools`, `2 branches`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", show::count(count))
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// A model as format 1 spells it, which has another word for a received id.
pub fn model_text(model: &proof_manifest_kernel::Model) -> String {
    model.to_string().replace("\nreceived ", "\nhand ")
}
