//! A whole source, with each declaration that has a syntax error skipped.

use super::declaration::{declaration, header};
use super::lex::Lexed;
use super::parse::{Tokens, token};
use super::token::Kind;
use super::tree::{Declaration, File, Name};
use crate::contract::Span;
use crate::diagnostic::Diagnostic;

/// The tree, less the statements and declarations that have errors, and those errors.
pub fn parse<'a>(lexed: &'a Lexed<'a>) -> (File<'a>, Vec<Diagnostic>) {
    let start = Tokens { lexed, position: 0, depth: 0, is_in_script: false };
    let (mut input, mut file) = header(start).unwrap_or_else(|mismatch| {
        start.report(mismatch);
        let name = Name { text: "".into(), span: Span::default() };
        let file =
            File { name, prose: None, span: Span::default(), is_library: false, declarations: Vec::new() };
        (start.skip_to_declaration(), file)
    });
    while input.kind() != Kind::End && !input.has_given_up() {
        match declaration(input) {
            Ok((rest, declaration)) => {
                file.declarations.push(declaration);
                input = rest;
            }
            Err(mismatch) => {
                let stop = input.report(mismatch);
                input =
                    Tokens { position: stop.max(input.advanced().position), ..input }.skip_to_declaration();
            }
        }
    }
    file.declarations.shrink_to_fit();
    (file, lexed.errors.take())
}

/// A text that is one declaration.
pub fn parse_declaration<'a>(lexed: &'a Lexed<'a>) -> Result<Declaration<'a>, Vec<Diagnostic>> {
    let start = Tokens { lexed, position: 0, depth: 0, is_in_script: false };
    let whole = declaration(start).and_then(|(rest, parsed)| token(Kind::End)(rest).map(|_| parsed));
    let parsed = whole.map_err(|mismatch| start.report(mismatch));
    let errors = lexed.errors.take();
    parsed.ok().filter(|_| errors.is_empty()).ok_or(errors)
}
