//! The grammar of blocks and statements.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::{preceded, terminated};

use super::expression::{arm, expression, over, place};
use super::parse::{Mismatch, Parsed, Tokens, after, name, parenthesised, text, token, word};
use super::token::Kind;
use super::tree::{Block, Case, Place, Share, Statement, StatementKind};

/// A broken statement is reported and left out, so that the rest of the block is still read.
pub fn block(start: Tokens<'_>) -> Parsed<'_, Block<'_>> {
    let (mut input, _) = token(Kind::OpenBrace)(start)?;
    let mut statements = Vec::new();
    while input.kind() != Kind::CloseBrace && !input.at_declaration() && !input.has_given_up() {
        input = match input.nested(statement) {
            Ok((rest, statement)) => {
                statements.push(statement);
                rest
            }
            // The declaration is to blame for a brace that is never closed.
            Err(nom::Err::Error(mismatch)) if mismatch.is_missing(Kind::CloseBrace, input) => {
                return Err(nom::Err::Error(mismatch));
            }
            Err(mismatch) => input.skip_to_statement(input.report(mismatch)),
        };
    }
    let (input, _) = token(Kind::CloseBrace)(input)?;
    statements.shrink_to_fit();
    Ok((input, Block { statements, span: input.since(start) }))
}

fn statement(start: Tokens<'_>) -> Parsed<'_, Statement<'_>> {
    let input = start.advanced();
    let (rest, kind) = match start.kind() {
        Kind::If => conditional(start),
        Kind::Match => cases(input),
        Kind::For => repetition(input),
        _ => simple_statement(start),
    }?;
    Ok((rest, Statement { kind, span: rest.since(start) }))
}

fn source<'a>() -> impl Parser<Tokens<'a>, Output = Place<'a>, Error = Mismatch> {
    preceded(token(Kind::From), place)
}

fn target<'a>() -> impl Parser<Tokens<'a>, Output = Place<'a>, Error = Mismatch> {
    preceded(token(Kind::To), place)
}

fn simple_statement(start: Tokens<'_>) -> Parsed<'_, StatementKind<'_>> {
    use StatementKind::*;
    let input = start.advanced();
    match start.kind() {
        Kind::Require => (expression, after(token(Kind::Else), text))
            .map(|(condition, message)| Require { condition, message })
            .parse(input),
        Kind::Assert => expression.map(Assert).parse(input),
        Kind::Ensures => expression.map(Ensures).parse(input),
        Kind::Return => expression.map(Return).parse(input),
        Kind::Let => binding(input),
        Kind::Set => (place, token(Kind::Assign), expression)
            .map(|(variable, _, value)| Set { variable, value })
            .parse(input),
        Kind::Append => (expression, token(Kind::To), name)
            .map(|(value, _, register)| Append { value, register })
            .parse(input),
        Kind::Move => {
            (expression, source(), target()).map(|(amount, from, to)| Move { amount, from, to }).parse(input)
        }
        Kind::Debit => (expression, source()).map(|(amount, from)| Debit { amount, from }).parse(input),
        Kind::Credit => (expression, target()).map(|(amount, to)| Credit { amount, to }).parse(input),
        Kind::Give => (name, target()).map(|(funds, to)| Give { funds, to }).parse(input),
        Kind::Spend => (expression, source()).map(|(amount, bucket)| Spend { amount, bucket }).parse(input),
        Kind::Do => {
            (name, parenthesised(expression)).map(|(action, arguments)| Do { action, arguments }).parse(input)
        }
        Kind::Name if start.text() == "assume" && input.kind() != Kind::Assign => {
            expression.map(Assume).parse(input)
        }
        Kind::Name if input.kind() == Kind::Name => match start.text() {
            "carry" => (name, token(Kind::To), name).map(|(old, _, new)| Carry { old, new }).parse(input),
            "keep" => name.map(Keep).parse(input),
            "drop" => name.map(Drop).parse(input),
            _ => start.expected("a statement"),
        },
        _ => start.expected("a statement"),
    }
}

fn binding(input: Tokens<'_>) -> Parsed<'_, StatementKind<'_>> {
    let (input, (first, second, _)) =
        (name, after(token(Kind::Comma), name), token(Kind::Assign)).parse(input)?;
    if let Some(rest) = second {
        let (input, (_, whole, _, at)) =
            (token(Kind::Split), name, token(Kind::At), expression).parse(input)?;
        Ok((input, StatementKind::Split { part: first, rest, whole, at: Box::new(at) }))
    } else if input.kind() == Kind::Take {
        let (input, (amount, from)) = (expression, source()).parse(input.advanced())?;
        Ok((input, StatementKind::Take { name: first, amount, from }))
    } else {
        expression(input).map(|(input, value)| (input, StatementKind::Let { name: first, value }))
    }
}

fn conditional(mut input: Tokens<'_>) -> Parsed<'_, StatementKind<'_>> {
    let mut cases = Vec::with_capacity(1);
    while input.kind() == Kind::If {
        let (rest, (condition, then)) = (expression, block).parse(input.advanced())?;
        cases.push(Case { keyword: input.span(), condition, then });
        if rest.kind() != Kind::Else {
            return Ok((rest, StatementKind::If { cases, otherwise: None }));
        }
        input = rest.advanced();
    }
    block(input).map(|(rest, otherwise)| (rest, StatementKind::If { cases, otherwise: Some(otherwise) }))
}

fn cases(input: Tokens<'_>) -> Parsed<'_, StatementKind<'_>> {
    let (mut input, subject) = terminated(expression, token(Kind::OpenBrace)).parse(input)?;
    let mut arms = Vec::new();
    while arms.is_empty() || input.kind() != Kind::CloseBrace && !input.at_declaration() {
        let (rest, next) = terminated(|input| arm(input, block), opt(token(Kind::Comma))).parse(input)?;
        arms.push(next);
        input = rest;
    }
    token(Kind::CloseBrace)(input).map(|(rest, _)| (rest, StatementKind::Match { subject, arms }))
}

fn repetition(input: Tokens<'_>) -> Parsed<'_, StatementKind<'_>> {
    (name, token(Kind::In), over, share, block)
        .map(|(binder, _, over, share, body)| StatementKind::For { binder, over, share, body })
        .parse(input)
}

fn share(start: Tokens<'_>) -> Parsed<'_, Option<Box<Share<'_>>>> {
    let parts = (expression, preceded(word("`as`"), name), preceded(word("`by`"), expression));
    let (rest, parts) = after(word("`share`"), parts).parse(start)?;
    Ok((
        rest,
        parts.map(|(amount, part, weight)| Share { amount, part, weight, span: rest.since(start) }.into()),
    ))
}
