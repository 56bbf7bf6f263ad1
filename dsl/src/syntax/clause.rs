//! The grammar of clauses, of their uses, and of what joins two contracts.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::{preceded, terminated};

use super::expression::{expression, named};
use super::parse::{Parsed, Tokens, after, commas, name, parenthesised, text, token, word};
use super::token::Kind;
use super::tree::{
    Argument, Clause, ClauseParameter, Declaration, Link, Linking, Name, Quoted, Side, Takes, Type, Use,
};

/// What follows a clause's name.
pub fn clause<'a>(
    input: Tokens<'a>,
    ty: fn(Tokens<'a>) -> Parsed<'a, Type<'a>>,
    declaration: fn(Tokens<'a>) -> Parsed<'a, Declaration<'a>>,
) -> Parsed<'a, Linking<'a>> {
    let (start, parameters) = parenthesised(|input| parameter(input, ty))(input)?;
    let (mut input, mut declarations) = (token(Kind::OpenBrace)(start)?.0, Vec::new());
    while !matches!(input.kind(), Kind::CloseBrace | Kind::End) && !input.has_given_up() {
        input = match input.nested(declaration) {
            Ok((rest, declaration)) => {
                declarations.push(declaration);
                rest
            }
            Err(mismatch) => input.skip_to_statement(input.report(mismatch)).skip_in_clause(),
        };
    }
    let (rest, _) = token(Kind::CloseBrace)(input)?;
    Ok((rest, Linking::Clause(Clause { parameters, declarations, body: rest.since(start) })))
}

fn parameter<'a>(
    start: Tokens<'a>,
    ty: fn(Tokens<'a>) -> Parsed<'a, Type<'a>>,
) -> Parsed<'a, ClauseParameter<'a>> {
    let (input, preposition) = opt(preposition).parse(start)?;
    let named = |takes: fn() -> Takes<'a>| name.map(move |name| (name, takes())).parse(input.advanced());
    let (rest, (name, takes)) = match (input.text(), input.ahead(1).kind) {
        ("unit", _) => named(|| Takes::Unit)?,
        ("id", _) => named(|| Takes::Id)?,
        ("party", _) => named(|| Takes::Party)?,
        (kind @ ("place" | "pool"), Kind::Name) => (name, token(Kind::Colon), name)
            .map(|(name, _, unit)| (name, Takes::Place { unit, is_pool: kind == "pool" }))
            .parse(input.advanced())?,
        _ => (name, token(Kind::Colon), ty, after(token(Kind::Assign), expression))
            .map(|(name, _, ty, default)| (name, Takes::Value { ty, default }))
            .parse(input)?,
    };
    let label = preposition.unwrap_or_else(|| name.clone());
    Ok((rest, ClauseParameter { label, name, takes, span: rest.since(start) }))
}

/// `from` and `to` are reserved, so they can label a parameter and cannot name it.
fn preposition(input: Tokens<'_>) -> Parsed<'_, Name<'_>> {
    match input.kind() {
        Kind::From | Kind::To => {
            Ok((input.advanced(), Name { text: input.text().into(), span: input.span() }))
        }
        _ => input.expected("a name"),
    }
}

fn arguments(input: Tokens<'_>) -> Parsed<'_, Vec<Argument<'_>>> {
    parenthesised(|input| {
        (preposition.or(name), token(Kind::Colon), expression)
            .map(|(label, _, value)| Argument { label, value })
            .parse(input)
    })(input)
}

fn quoted(input: Tokens<'_>) -> Parsed<'_, Quoted> {
    text.map(|text| Quoted { text, span: input.span() }).parse(input)
}

/// What follows `use`. It is declared under its last word.
pub fn usage(input: Tokens<'_>) -> Parsed<'_, (Name<'_>, Linking<'_>)> {
    let (input, usage) = if input.kind() == Kind::Contract {
        (quoted, after(word("`sealed`"), quoted))
            .map(|(path, sealed)| Linking::Side(Side { path, sealed }))
            .parse(input.advanced())?
    } else {
        (name, arguments, after(token(Kind::From), quoted))
            .map(|(clause, arguments, path)| Linking::Use(Use { clause, arguments, path }))
            .parse(input)?
    };
    preceded(word("`as`"), name).parse(input).map(|(rest, name)| (rest, (name, usage)))
}

pub fn same(input: Tokens<'_>) -> Parsed<'_, Linking<'_>> {
    preceded(token(Kind::Colon), commas(named, Kind::End)).map(Linking::Same).parse(input)
}

pub fn link(input: Tokens<'_>) -> Parsed<'_, Linking<'_>> {
    let (input, _) = token(Kind::Colon)(input)?;
    let (input, only) = opt(word("`only`")).parse(input)?;
    let (input, (source, target)) = (terminated(name, word("`brings`")), name).parse(input)?;
    let (input, arguments) =
        if input.kind() == Kind::OpenParen { arguments(input)? } else { (input, Vec::new()) };
    let (rest, (sender, condition)) =
        (after(word("`by`"), name), after(token(Kind::If), expression)).parse(input)?;
    Ok((rest, Linking::Link(Link { is_only: only.is_some(), source, target, arguments, sender, condition })))
}
