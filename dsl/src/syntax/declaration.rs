//! The grammar of a file's header, its declarations and types.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::{delimited, preceded};

use super::clause::{clause, link, same, usage};
use super::expression::{each, expression, named, value_or_rows};
use super::parse::{
    Parsed, Tokens, after, braced, commas, date, digits, keys, name, parenthesised, text, token, word,
};
use super::script::steps;
use super::statement::block;
use super::time::{calendar, due, period};
use super::token::Kind;
use super::tree::{
    Declaration, DeclarationKind, Duty, Expr, File, Name, Parameter, PlaceKind, Range, Type, TypeKind, WayOut,
};
use crate::contract::PromiseKind;
use crate::diagnostic::codes;

pub fn header(start: Tokens<'_>) -> Parsed<'_, File<'_>> {
    let (input, version) = after(word("`language`"), digits).parse(start)?;
    if let Some(version) = version.filter(|version| version.text != "1") {
        let message = format!("this release reads language version 1, not {}", version.text);
        return input.refuse(codes::LANGUAGE_VERSION.at(version.span, message).help("use a newer release"));
    }
    let is_library = input.text() == "library";
    if input.kind() != Kind::Contract && !is_library {
        return input.expected("`contract` and its name");
    }
    let (rest, name) = name(input.advanced())?;
    let prose = paragraph(start.prose().filter(|_| version.is_some()).chain(input.prose()));
    Ok((rest, File { name, prose, span: rest.since(input), is_library, declarations: Vec::new() }))
}

fn paragraph<'a>(lines: impl Iterator<Item = &'a str>) -> Option<String> {
    Some(lines.collect::<Vec<_>>().join("\n").trim().to_owned()).filter(|prose| !prose.is_empty())
}

pub fn declaration(start: Tokens<'_>) -> Parsed<'_, Declaration<'_>> {
    let (opening, enforced) = opt(token(Kind::Enforced)).map(|word| word.is_some()).parse(start)?;
    if enforced && !matches!(opening.kind(), Kind::Pool | Kind::Bucket | Kind::Ceiling | Kind::Invariant) {
        return opening.expected("`pool`, `bucket`, `ceiling` or `invariant`");
    }
    let declared = |rest: Tokens, name, kind| Declaration {
        name,
        prose: paragraph(start.prose()),
        span: rest.since(start),
        enforced,
        traits: None,
        kind,
    };
    let (input, name) = match opening.kind() {
        Kind::Use => {
            let (rest, (name, usage)) = usage(opening.advanced())?;
            return Ok((rest, declared(rest, name, DeclarationKind::Linking(usage.into()))));
        }
        Kind::Term | Kind::Opening => {
            (opening.advanced(), Name { text: opening.text().into(), span: opening.span() })
        }
        kind if kind.starts_declaration() && kind != Kind::Enforced => name(opening.advanced())?,
        _ => return opening.expected("a declaration"),
    };
    let (rest, kind) =
        if opening.kind() == Kind::Duty { duty(&name, input) } else { after_name(opening.kind(), input) }?;
    Ok((rest, declared(rest, name, kind)))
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
        Kind::Id => after(word("`matching`"), text)
            .map(|text| Id { pattern: text.map(|text| (text, input.ahead(1).span)) })
            .parse(input),
        Kind::Enum => braced(name).map(|variants| Enum { variants }).parse(input),
        Kind::Record => braced(parameter).map(|fields| Record { fields }).parse(input),
        Kind::Type => preceded(token(Kind::Assign), ty).map(|ty| Alias(Box::new(ty))).parse(input),
        Kind::Const if input.kind() == Kind::OpenBracket => {
            (|input| keys(input, name), token(Kind::Assign), value_or_rows)
                .map(|(keys, _, rows)| Table { keys, rows: rows.into() })
                .parse(input)
        }
        Kind::Const => (after(token(Kind::Colon), ty.map(Box::new)), token(Kind::Assign), expression)
            .map(|(ty, _, value)| Const { ty, value })
            .parse(input),
        Kind::Clause => linking(clause(input, ty, declaration)),
        Kind::Same => linking(same(input)),
        Kind::Link => linking(link(input)),
        Kind::Register => (token(Kind::Colon), name, after(token(Kind::Capacity), expression))
            .map(|(_, members, capacity)| Register { members, capacity })
            .parse(input),
        Kind::Ceiling => promise(PromiseKind::Ceiling),
        Kind::Invariant | Kind::Assume => promise(PromiseKind::Invariant),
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
        Kind::Schedule => (due, block).map(|(due, body)| Schedule { due: due.into(), body }).parse(input),
        Kind::Calendar => calendar.map(|calendar| Calendar(calendar.into())).parse(input),
        Kind::Example => steps.map(Example).parse(input),
        Kind::WayOut => way_out(input),
        _ => {
            let owner = after(token(Kind::Of), name.map(Box::new));
            (|input| keys(input, name), owner, token(Kind::Colon), |input| place(keyword, input))
                .map(|(keys, owner, _, kind)| Place { keys, owner, kind: Box::new(kind) })
                .parse(input)
        }
    }
}

fn linking<'a>(parsed: Parsed<'a, super::tree::Linking<'a>>) -> Parsed<'a, DeclarationKind<'a>> {
    parsed.map(|(rest, linking)| (rest, DeclarationKind::Linking(linking.into())))
}

fn duty<'a>(own: &Name, input: Tokens<'a>) -> Parsed<'a, DeclarationKind<'a>> {
    let (input, (each, after, _)) = (each, after(word("`after`"), name), token(Kind::Colon)).parse(input)?;
    let (rest, (party, _, event, _, deadline, _, consequence)) =
        (name, word("`must`"), name, word("`by`"), expression, token(Kind::Else), block).parse(input)?;
    let [open, lapses] =
        ["open", "lapses"].map(|part| Name { text: format!("{}.{part}", own.text).into(), span: own.span });
    Ok((
        rest,
        DeclarationKind::Duty(Duty { each, after, party, event, deadline, consequence, open, lapses }.into()),
    ))
}

fn way_out(start: Tokens<'_>) -> Parsed<'_, DeclarationKind<'_>> {
    let (input, (each, _)) = (each, token(Kind::Colon)).parse(start)?;
    let (rest, (pool, _, receiver, condition, steps)) =
        (named, token(Kind::To), named, after(word("`when`"), expression), steps).parse(input)?;
    let span = rest.since(if each.is_some() { start } else { input });
    Ok((rest, DeclarationKind::WayOut(WayOut { each, pool, receiver, condition, steps, span }.into())))
}

fn place(keyword: Kind, input: Tokens<'_>) -> Parsed<'_, PlaceKind<'_>> {
    match keyword {
        Kind::Account => name.map(|unit| PlaceKind::Account { unit }).parse(input),
        Kind::Pool => (name, after(token(Kind::Assign), value_or_rows), pool_capacity)
            .map(|(unit, first, capacity)| PlaceKind::Pool { unit, first, capacity })
            .parse(input),
        Kind::Bucket => bucket(input),
        _ => (ty, token(Kind::Assign), value_or_rows)
            .map(|(ty, _, first)| PlaceKind::Variable { ty, first })
            .parse(input),
    }
}

fn bucket(input: Tokens<'_>) -> Parsed<'_, PlaceKind<'_>> {
    let (input, (unit, _, capacity)) = (name, token(Kind::Capacity), value_or_rows).parse(input)?;
    if let (rest, Some((_, length))) = after(word("`over`"), (word("`any`"), period)).parse(input)? {
        return Ok((rest, PlaceKind::Window { unit, capacity, length }));
    }
    let (rest, (_, refill, _, period)) =
        (token(Kind::Refill), value_or_rows, token(Kind::Every), period).parse(input)?;
    Ok((rest, PlaceKind::Bucket { unit, capacity, refill, period }))
}

fn pool_capacity(input: Tokens<'_>) -> Parsed<'_, Option<Expr<'_>>> {
    match (input.kind(), input.ahead(1).kind) {
        (Kind::Capacity, Kind::Unlimited) => Ok((input.advanced().advanced(), None)),
        (Kind::Capacity, _) => value_or_rows.map(Some).parse(input.advanced()),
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
        let decimals = after(word("`decimals`"), digits);
        let range = after(token(Kind::OpenBracket), range);
        (opt(token(Kind::Exact)), name, after(token(Kind::Per), name), range, decimals)
            .map(|(exact, name, per, range, decimals)| TypeKind::Named {
                exact: exact.is_some(),
                name,
                per,
                decimals,
                range,
            })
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
