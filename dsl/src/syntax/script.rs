//! The grammar of the steps of an example or a way out.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::terminated;

use super::expression::{expression, named};
use super::parse::{Parsed, Tokens, after, braced, date, digits, keys, name, parenthesised, token, word};
use super::token::Kind;
use super::tree::{Call, Given, Name, Step, StepKind};

pub fn steps(start: Tokens<'_>) -> Parsed<'_, Vec<Step<'_>>> {
    let (mut input, _) = token(Kind::OpenBrace)(Tokens { is_in_script: true, ..start })?;
    let mut steps = Vec::new();
    while input.kind() != Kind::CloseBrace && !input.at_declaration() {
        let (rest, kind) = step(input)?;
        steps.push(Step { kind, span: rest.since(input) });
        input = rest;
    }
    token(Kind::CloseBrace)(Tokens { is_in_script: false, ..input }).map(|(rest, _)| (rest, steps))
}

fn at_call(input: Tokens) -> bool {
    input.kind() == Kind::Name
        && (input.advanced().text() == "sends" || input.ahead(1).kind == Kind::OpenBracket)
}

fn step(input: Tokens<'_>) -> Parsed<'_, StepKind<'_>> {
    let next = input.advanced();
    match input.text() {
        _ if at_call(input) => call.map(|call| StepKind::Line { date: None, call: Some(call) }).parse(input),
        "on" => {
            let (input, date) = date.map(Some).parse(next)?;
            let (rest, call) = if at_call(input) { call.map(Some).parse(input)? } else { (input, None) };
            Ok((rest, StepKind::Line { date, call }))
        }
        "expect" if (next.text(), next.advanced().text()) == ("no", "breach") => {
            Ok((next.advanced().advanced(), StepKind::NoBreach))
        }
        "expect" => expression.map(StepKind::Expect).parse(next),
        "wait" => (word("`until`"), expression, after(word("`while`"), expression))
            .map(|(_, until, during)| StepKind::Wait { until, during })
            .parse(next),
        _ => input.expected("a step: `on DATE`, `PARTY sends EVENT`, `expect` or `wait until`"),
    }
}

fn call(input: Tokens<'_>) -> Parsed<'_, Box<Call<'_>>> {
    let (input, (sender, _, event)) = (named, word("`sends`"), name).parse(input)?;
    let (input, arguments) =
        if input.kind() == Kind::OpenParen { parenthesised(argument)(input)? } else { (input, Vec::new()) };
    let (input, (repeat, condition)) =
        (opt(terminated(digits, word("`times`"))), after(token(Kind::If), expression)).parse(input)?;
    let (rest, refused) = if at_call(input) { (input, None) } else { opt(word("`refused`")).parse(input)? };
    Ok((rest, Call { sender, event, arguments, repeat, condition, refused }.into()))
}

fn argument(input: Tokens<'_>) -> Parsed<'_, (Name<'_>, Given<'_>)> {
    (terminated(name, token(Kind::Colon)), given).parse(input)
}

fn given(start: Tokens<'_>) -> Parsed<'_, Given<'_>> {
    start.nested(|input| match (input.kind(), input.ahead(1).kind) {
        (Kind::OpenBrace, _) => braced(argument)
            .parse(input)
            .map(|(rest, fields)| (rest, Given::Record(fields, rest.since(start)))),
        (Kind::OpenBracket, Kind::CloseBracket) => {
            Ok((input.advanced().advanced(), Given::List(Vec::new(), input.span().to(input.ahead(1).span))))
        }
        (Kind::OpenBracket, _) => {
            keys(input, given).map(|(rest, items)| (rest, Given::List(items, rest.since(start))))
        }
        _ => expression.map(Given::Value).parse(input),
    })
}
