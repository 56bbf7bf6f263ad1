//! The grammar of expressions, from the loosest operator to the atoms.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::{delimited, preceded, terminated};

use super::parse::{Parsed, Tokens, after, commas, date, name, token};
use super::token::Kind;
use super::tree::{Aggregate, Arm, Expr, ExprKind, Name, Operator, Place, Price};
use crate::contract::Comparison;
use crate::diagnostic::codes;

pub fn expression(input: Tokens<'_>) -> Parsed<'_, Expr<'_>> {
    input.nested(|input| operators(input, Level::Implies))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Implies,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
}

/// The level of a chain's operator, and that of its operands.
fn chain_operator(kind: Kind) -> Option<(Operator, Level, Level)> {
    Some(match kind {
        Kind::Or => (Operator::Or, Level::Or, Level::And),
        Kind::And => (Operator::And, Level::And, Level::Not),
        Kind::Plus => (Operator::Plus, Level::Sum, Level::Product),
        Kind::Minus => (Operator::Minus, Level::Sum, Level::Product),
        Kind::Star | Kind::Of => (Operator::Times, Level::Product, Level::Sign),
        Kind::Slash => (Operator::Over, Level::Product, Level::Sign),
        _ => return None,
    })
}

fn comparison_operator(kind: Kind) -> Option<Comparison> {
    Some(match kind {
        Kind::Equal => Comparison::Equal,
        Kind::NotEqual => Comparison::NotEqual,
        Kind::Less => Comparison::Less,
        Kind::AtMost => Comparison::AtMost,
        Kind::Greater => Comparison::Greater,
        Kind::AtLeast => Comparison::AtLeast,
        _ => return None,
    })
}

fn at_comparison(input: Tokens) -> bool {
    comparison_operator(input.kind()).is_some() || matches!(input.kind(), Kind::In | Kind::Not)
}

/// An expression whose operators bind at least as tightly as `loosest`, by precedence climbing.
fn operators(start: Tokens<'_>, loosest: Level) -> Parsed<'_, Expr<'_>> {
    let inner = |level| start.advanced().nested(|input| operators(input, level));
    let (mut input, mut kind) = match start.kind() {
        Kind::Not if loosest <= Level::Not => {
            inner(Level::Not).map(|(rest, e)| (rest, ExprKind::Not(e.into())))?
        }
        Kind::Minus => inner(Level::Sign).map(|(rest, e)| (rest, ExprKind::Negate(e.into())))?,
        _ => atom(start)?,
    };
    loop {
        let left = Expr { kind, span: input.since(start) };
        (input, kind) = match chain_operator(input.kind()) {
            Some((_, level, _)) if level >= loosest => chain(input, left, level)?,
            None if loosest <= Level::Comparison && at_comparison(input) => comparison(input, left)?,
            None if loosest == Level::Implies && input.kind() == Kind::Implies => {
                let (rest, right) = expression(input.advanced())?;
                (rest, ExprKind::Implies(left.into(), right.into()))
            }
            _ => return Ok((input, left)),
        };
    }
}

fn chain<'a>(mut input: Tokens<'a>, first: Expr<'a>, level: Level) -> Parsed<'a, ExprKind<'a>> {
    let mut others = Vec::new();
    while let Some((operator, _, tighter)) = chain_operator(input.kind()).filter(|found| found.1 == level) {
        let (rest, operand) = input.advanced().nested(|input| operators(input, tighter))?;
        others.push((operator, operand));
        input = rest;
    }
    others.shrink_to_fit();
    Ok((input, ExprKind::Chain(first.into(), others)))
}

fn comparison<'a>(input: Tokens<'a>, left: Expr<'a>) -> Parsed<'a, ExprKind<'a>> {
    let (rest, kind) = match comparison_operator(input.kind()) {
        Some(comparison) => {
            let (rest, right) = input.advanced().nested(|input| operators(input, Level::Sum))?;
            (rest, ExprKind::Compare(comparison, left.into(), right.into()))
        }
        None => {
            let (rest, (not, _, register)) = (opt(token(Kind::Not)), token(Kind::In), name).parse(input)?;
            if chain_operator(rest.kind()).is_some_and(|(_, level, _)| level > Level::Comparison) {
                return rest.expected("the end of the condition");
            }
            (rest, ExprKind::Member { value: left.into(), register, negated: not.is_some() })
        }
    };
    if at_comparison(rest) {
        let error = codes::UNEXPECTED.at(rest.span(), "comparisons cannot be chained");
        return rest.refuse(error.help("write `a <= b and b <= c`"));
    }
    Ok((rest, kind))
}

fn atom(input: Tokens<'_>) -> Parsed<'_, ExprKind<'_>> {
    let next = input.advanced();
    match input.kind() {
        Kind::Number => quantity(input),
        Kind::Date => date.map(|date| ExprKind::Date(date.day)).parse(input),
        Kind::True | Kind::False => Ok((next, ExprKind::Bool(input.kind() == Kind::True))),
        Kind::Name if next.kind() == Kind::OpenParen => call(input),
        Kind::Name => place.map(ExprKind::Place).parse(input),
        Kind::OpenParen => {
            terminated(boxed, token(Kind::CloseParen)).map(ExprKind::Parenthesised).parse(next)
        }
        Kind::If => choice(next),
        Kind::Match => cases(next),
        _ => input.expected("a value"),
    }
}

fn boxed(input: Tokens<'_>) -> Parsed<'_, Box<Expr<'_>>> {
    expression(input).map(|(rest, expr)| (rest, Box::new(expr)))
}

fn quantity(input: Tokens<'_>) -> Parsed<'_, ExprKind<'_>> {
    let (digits, next) = (input.text(), input.advanced());
    match next.kind() {
        Kind::Percent => Ok((next.advanced(), ExprKind::Percent(digits))),
        Kind::Name => (name, after(token(Kind::Per), name))
            .map(|(unit, per)| match per {
                Some(per) => ExprKind::Price(Box::new(Price { digits, unit, per })),
                None => ExprKind::Number(digits, Some(unit)),
            })
            .parse(next),
        _ => Ok((next, ExprKind::Number(digits, None))),
    }
}

fn choice(input: Tokens<'_>) -> Parsed<'_, ExprKind<'_>> {
    (boxed, preceded(token(Kind::Then), boxed), preceded(token(Kind::Else), boxed))
        .map(|(condition, then, otherwise)| ExprKind::If { condition, then, otherwise })
        .parse(input)
}

fn cases(input: Tokens<'_>) -> Parsed<'_, ExprKind<'_>> {
    let arms = commas(|input| arm(input, expression), Kind::CloseBrace);
    (boxed, delimited(token(Kind::OpenBrace), arms, token(Kind::CloseBrace)))
        .map(|(subject, arms)| ExprKind::Match { subject, arms })
        .parse(input)
}

fn call(input: Tokens<'_>) -> Parsed<'_, ExprKind<'_>> {
    let (input, function) = terminated(name, token(Kind::OpenParen)).parse(input)?;
    let (input, mut arguments) = match input.kind() {
        Kind::CloseParen => (input, Vec::new()),
        _ => commas(expression, Kind::CloseParen)(input)?,
    };
    let (input, kind) = match arguments.pop() {
        Some(body) if arguments.is_empty() && input.kind() == Kind::For => aggregate(input, function, body)?,
        last => {
            arguments.extend(last);
            (input, ExprKind::Call { function, arguments })
        }
    };
    token(Kind::CloseParen)(input).map(|(rest, _)| (rest, kind))
}

fn aggregate<'a>(input: Tokens<'a>, function: Name<'a>, body: Expr<'a>) -> Parsed<'a, ExprKind<'a>> {
    let (input, (binder, _, over, filter)) =
        (name, token(Kind::In), name, after(token(Kind::Where), expression)).parse(input.advanced())?;
    Ok((input, ExprKind::Aggregate(Box::new(Aggregate { function, body, binder, over, filter }))))
}

pub fn place(input: Tokens<'_>) -> Parsed<'_, Place<'_>> {
    let key = after(token(Kind::OpenBracket), terminated(boxed, token(Kind::CloseBracket)));
    (name, key).map(|(name, key)| Place { name, key }).parse(input)
}

pub fn arm<'a, T>(start: Tokens<'a>, body: fn(Tokens<'a>) -> Parsed<'a, T>) -> Parsed<'a, Arm<'a, T>> {
    let mut variants = Vec::new();
    let mut input = start.advanced();
    if start.kind() != Kind::Underscore {
        variants.push(name(start)?.1);
        while let (rest, Some(variant)) = after(token(Kind::Bar), name).parse(input)? {
            variants.push(variant);
            input = rest;
        }
    }
    let pattern = input.since(start);
    let (input, body) = preceded(token(Kind::FatArrow), body).parse(input)?;
    Ok((input, Arm { variants, pattern, body }))
}
