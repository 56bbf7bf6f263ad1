//! From text to a syntax tree. Nothing here knows what a name means.

mod clause;
mod declaration;
mod expression;
mod file;
pub mod lex;
pub mod mentions;
mod parse;
mod script;
mod statement;
mod time;
pub mod token;
pub mod tree;

use std::borrow::Cow;

use crate::contract::Span;
use crate::diagnostic::{Diagnostic, codes};
use crate::source_limits::SOURCE_BYTES;
pub use file::{parse, parse_declaration};
pub use parse::too_deep;
use token::Kind;

pub fn oversized(source: &str) -> Option<Diagnostic> {
    let message = || format!("this source is larger than the limit of {} MiB", SOURCE_BYTES >> 20);
    (source.len() > SOURCE_BYTES).then(|| codes::LIMIT.at(Span::default(), message()))
}

/// Undoes what editors and mail do to a text: drops a BOM, and ends every line with LF.
///
/// A lone CR ends a line too, since an editor shows it so: it must not hide a statement in a comment.
pub fn normalise(source: &str) -> Cow<'_, str> {
    let source = source.trim_start_matches('\u{feff}');
    if source.contains('\r') {
        source.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        source.into()
    }
}

/// The tokens in `span`, without comments and trailing commas, with names in NFC, and spaced by a fixed rule.
///
/// Manifests seal this text, so the rule must never change.
pub fn tokens_of(source: &str, span: Span) -> String {
    let lexed = lex::lex(source.get(span.start..span.end).unwrap_or_default());
    let mut text = String::with_capacity(lexed.source.len());
    let mut previous = None::<Kind>;
    let mut joined = true;
    for pair in lexed.tokens.windows(2) {
        let (token, next) = (pair[0], pair[1].kind);
        if token.kind == Kind::Comma && next.closes() {
            continue;
        }
        let clings = match token.kind {
            Kind::CloseParen | Kind::CloseBracket | Kind::Comma | Kind::Colon | Kind::Percent => true,
            Kind::OpenParen | Kind::OpenBracket => previous == Some(Kind::Name),
            _ => false,
        };
        if !joined && !clings {
            text.push(' ');
        }
        match token.kind {
            Kind::Name => text.push_str(&lex::nfc(lexed.text(token.span))),
            _ => text.push_str(lexed.text(token.span)),
        }
        let is_sign = token.kind == Kind::Minus && !previous.is_some_and(Kind::ends_operand);
        joined = is_sign || matches!(token.kind, Kind::OpenParen | Kind::OpenBracket);
        previous = Some(token.kind);
    }
    text
}

impl Span {
    /// From this span's start to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}
