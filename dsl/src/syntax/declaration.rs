//! The grammar of a file's header, its declarations and types.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::{delimited, preceded, terminated};

use super::expression::expression;
use super::parse::{Parsed, Tokens, after, commas, date, digits, name, parenthesised, text, token, word};
use super::statement::block;
use super::token::Kind;
use super::tree::{
    Declaration, DeclarationKind, Due, Expr, File, Name, Parameter, PlaceKind, Range, Type, TypeKind,
};
use crate::contract::{Period, PromiseKind};
use crate::diagnostic::codes;

pub fn header(start: Tokens<'_>) -> Parsed<'_, File<'_>> {
    let (input, version) = after(word("`language`"), digits).parse(start)?;
    if let Some(version) = version.filter(|version| version.text != "1") {
        let message = format!("this release reads language version 1, not {}", version.text);
        return input.refuse(codes::LANGUAGE_VERSION.at(version.span, message).help("use a newer release"));
    }
    if input.kind() != Kind::Contract {
        return input.expected("`contract` and its name");
    }
    let (rest, name) = name(input.advanced())?;
    let prose = paragraph(start.prose().filter(|_| version.is_some()).chain(input.prose()));
    Ok((rest, File { name, prose, span: rest.since(input), declarations: Vec::new() }))
}

fn paragraph<'a>(lines: impl Iterator<Item = &'a str>) -> Option<String> {
    Some(lines.collect::<Vec<_>>().join("\n").trim().to_owned()).filter(|prose| !prose.is_empty())
}

pub fn declaration(start: Tokens<'_>) -> Parsed<'_, Declaration<'_>> {
    let (opening, enforced) = opt(token(Kind::Enforced)).map(|word| word.is_some()).parse(start)?;
    if enforced && !matches!(opening.kind(), Kind::Pool | Kind::Bucket | Kind::Ceiling | Kind::Invariant) {
        return opening.expected("`pool`, `bucket`, `ceiling` or `invariant`");
    }
    let (input, name) = match opening.kind() {
        Kind::Term | Kind::Opening => {
            (opening.advanced(), Name { text: opening.text().into(), span: opening.span() })
        }
        kind if kind.starts_declaration() && kind != Kind::Enforced => name(opening.advanced())?,
        _ => return opening.expected("a declaration"),
    };
    let (rest, kind) = after_name(opening.kind(), input)?;
    Ok((rest, Declaration { name, prose: paragraph(start.prose()), span: rest.since(start), enforced, kind }))
}

fn after_name(keyword: Kind, input: Tokens<'_>) -> Parsed<'_, DeclarationKind<'_>> {
    use DeclarationKind::*;
    let promise = |kind| {
        preceded(token(Kind::Colon), expression).map(|condition| Promise { kind, condition }).parse(input)
    };
    match keyword {
        Kind::Term => {
            (date, token(Kind::Range), opt(date)).map(|(first, _, last)| Term { first, last }).parse(input)
        }
        Kind::Party => opt(text).map(|legal_name| Party { legal_name }).parse(input),
        Kind::Unit => after(word("`decimals`"), digits).map(|decimals| Unit { decimals }).parse(input),
        Kind::Id => Ok((input, Id)),
        Kind::Enum => braced(input, name).map(|(rest, variants)| (rest, Enum { variants })),
        Kind::Record => braced(input, parameter).map(|(rest, fields)| (rest, Record { fields })),
        Kind::Type => preceded(token(Kind::Assign), ty).map(|ty| Alias(Box::new(ty))).parse(input),
        Kind::Const => preceded(token(Kind::Assign), expression).map(Const).parse(input),
        Kind::Register => (token(Kind::Colon), name, after(token(Kind::Capacity), expression))
            .map(|(_, members, capacity)| Register { members, capacity })
            .parse(input),
        Kind::Ceiling => promise(PromiseKind::Ceiling),
        Kind::Invariant => promise(PromiseKind::Invariant),
        Kind::Possible => promise(PromiseKind::Possible),
        Kind::Fn => (parenthesised(parameter), token(Kind::Arrow), ty, block)
            .map(|(parameters, _, result, body)| Function { parameters, result: Box::new(result), body })
            .parse(input),
        Kind::Action => (parenthesised(parameter), block)
            .map(|(parameters, body)| Action { parameters, body })
            .parse(input),
        Kind::Event => event(input),
        Kind::Join => (word("`when`"), quorum, token(Kind::Of), commas(name, Kind::OpenBrace), block)
            .map(|(_, needed, _, events, body)| Join { needed, events, body })
            .parse(input),
        Kind::Opening => (digits, block).map(|(sequence, body)| Opening { sequence, body }).parse(input),
        Kind::Schedule => (due, block).map(|(due, body)| Schedule { due, body }).parse(input),
        _ => {
            let key = after(token(Kind::OpenBracket), terminated(name, token(Kind::CloseBracket)));
            (key, token(Kind::Colon), |input| place(keyword, input))
                .map(|(key, _, kind)| Place { key, kind: Box::new(kind) })
                .parse(input)
        }
    }
}

fn braced<'a, T>(input: Tokens<'a>, item: fn(Tokens<'a>) -> Parsed<'a, T>) -> Parsed<'a, Vec<T>> {
    delimited(token(Kind::OpenBrace), commas(item, Kind::CloseBrace), token(Kind::CloseBrace)).parse(input)
}

fn place(keyword: Kind, input: Tokens<'_>) -> Parsed<'_, PlaceKind<'_>> {
    match keyword {
        Kind::Account => name.map(|unit| PlaceKind::Account { unit }).parse(input),
        Kind::Pool => (name, after(token(Kind::Assign), expression), pool_capacity)
            .map(|(unit, first, capacity)| PlaceKind::Pool { unit, first, capacity })
            .parse(input),
        Kind::Bucket => (
            name,
            preceded(token(Kind::Capacity), expression),
            preceded(token(Kind::Refill), expression),
            preceded(token(Kind::Every), period),
        )
            .map(|(unit, capacity, refill, period)| PlaceKind::Bucket { unit, capacity, refill, period })
            .parse(input),
        _ => (ty, token(Kind::Assign), expression)
            .map(|(ty, _, first)| PlaceKind::Variable { ty, first })
            .parse(input),
    }
}

fn pool_capacity(input: Tokens<'_>) -> Parsed<'_, Option<Expr<'_>>> {
    match (input.kind(), input.ahead(1).kind) {
        (Kind::Capacity, Kind::Unlimited) => Ok((input.advanced().advanced(), None)),
        (Kind::Capacity, _) => expression.map(Some).parse(input.advanced()),
        _ => input.expected("`capacity` with an amount, or `capacity unlimited`"),
    }
}

fn event(input: Tokens<'_>) -> Parsed<'_, DeclarationKind<'_>> {
    let (input, parameters) = match input.kind() {
        Kind::OpenParen => parenthesised(parameter)(input)?,
        _ => (input, Vec::new()),
    };
    let (input, (senders, body)) =
        (after(word("`by`"), commas(name, Kind::OpenBrace)), block).parse(input)?;
    Ok((input, DeclarationKind::Event { parameters, senders: senders.unwrap_or_default(), body }))
}

fn quorum(input: Tokens<'_>) -> Parsed<'_, Option<super::tree::Digits<'_>>> {
    match input.kind() {
        Kind::Number => digits.map(Some).parse(input),
        _ if input.text() == "all" => Ok((input.advanced(), None)),
        _ => input.expected("`all` or a number"),
    }
}

fn due(input: Tokens<'_>) -> Parsed<'_, Due<'_>> {
    let next = input.advanced();
    match (input.text(), next.kind()) {
        ("every", _) => (period, after(token(Kind::From), date))
            .map(|(period, from)| Due::Every { period, from })
            .parse(next),
        ("on", Kind::Name) => name.map(Due::OnVariable).parse(next),
        ("on", _) => date.map(Due::On).parse(next),
        _ => input.expected("`every` or `on`"),
    }
}

fn period(input: Tokens<'_>) -> Parsed<'_, Period> {
    let period = match input.text() {
        "day" => Period::Days(1),
        "week" => Period::Days(7),
        "month" => Period::Months(1),
        "quarter" => Period::Months(3),
        "year" => Period::Months(12),
        _ => return input.expected("`day`, `week`, `month`, `quarter` or `year`"),
    };
    Ok((input.advanced(), period))
}

fn parameter(input: Tokens<'_>) -> Parsed<'_, Parameter<'_>> {
    (name, token(Kind::Colon), ty).map(|(name, _, ty)| Parameter { name, ty }).parse(input)
}

fn ty(start: Tokens<'_>) -> Parsed<'_, Type<'_>> {
    // `list` is not reserved, so it may also name a unit with a range.
    let is_list = start.text() == "list"
        && [1, 2, 3].map(|count| start.ahead(count).kind)
            == [Kind::OpenBracket, Kind::Name, Kind::CloseBracket];
    let (rest, kind) = if is_list {
        (delimited(token(Kind::OpenBracket), name, token(Kind::CloseBracket)), after(word("`max`"), digits))
            .map(|(record, max)| TypeKind::List { record, max })
            .parse(start.advanced())?
    } else {
        (opt(token(Kind::Exact)), name, after(token(Kind::Per), name), after(token(Kind::OpenBracket), range))
            .map(|(exact, name, per, range)| TypeKind::Named { exact: exact.is_some(), name, per, range })
            .parse(start)?
    };
    Ok((rest, Type { kind, span: rest.since(start) }))
}

fn range(input: Tokens<'_>) -> Parsed<'_, Box<Range<'_>>> {
    (range_end, token(Kind::Range), range_end, token(Kind::CloseBracket))
        .map(|(low, _, high, _)| Box::new(Range { low, high }))
        .parse(input)
}

fn range_end(input: Tokens<'_>) -> Parsed<'_, Option<Expr<'_>>> {
    match input.kind() {
        Kind::Range | Kind::CloseBracket => Ok((input, None)),
        _ => expression.map(Some).parse(input),
    }
}
