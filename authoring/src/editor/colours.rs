//! What kind of word each part of a text is, for an editor that has no grammar of its own.

use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::syntax::lex::lex;
use proof_manifest_dsl::syntax::token::Kind;

/// In source order: `prose`, `comment`, `keyword`, `figure` or `text`.
pub fn word_classes(source: &str) -> Vec<(Span, &'static str)> {
    let lexed = lex(source);
    let tokens = lexed.tokens.iter().filter_map(|token| match token.kind {
        Kind::Number | Kind::Date => Some((token.span, "figure")),
        Kind::Text => Some((token.span, "text")),
        kind => (kind.is_reserved_word() || kind.starts_declaration()).then_some((token.span, "keyword")),
    });
    let comments = lexed
        .comments
        .iter()
        .map(|span| (*span, if lexed.text(*span).starts_with("///") { "prose" } else { "comment" }));
    let mut all = Vec::from_iter(tokens.chain(comments));
    all.sort();
    all
}
