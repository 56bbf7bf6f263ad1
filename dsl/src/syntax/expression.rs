//! The grammar of expressions, from the loosest operator to the atoms.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::{delimited, preceded, terminated};

use super::parse::{Parsed, Tokens, after, braced, commas, date, keys, name, text, token};
use super::token::Kind;
use super::tree::{Aggregate, Arm, Case, Each, Expr, ExprKind, Name, Operator, Over, Place, Price, Row};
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
            let (input, not) = terminated(opt(token(Kind::Not)), token(Kind::In)).parse(input)?;
            let (value, negated) = (left.into(), not.is_some());
            let (rest, kind) = if input.kind() == Kind::OpenBrace {
                braced(name)
                    .parse(input)
                    .map(|(rest, variants)| (rest, ExprKind::Among { value, variants, negated }))?
            } else {
                name(input).map(|(rest, register)| (rest, ExprKind::Member { value, register, negated }))?
            };
            if chain_operator(rest.kind()).is_some_and(|(_, level, _)| level > Level::Comparison) {
                return rest.expected("the end of the condition");
            }
            (rest, kind)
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
        Kind::Text if input.is_in_script => text.map(ExprKind::Text).parse(input),
        Kind::If => choice(input),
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
        Kind::Name if !next.at_keyword() => (name, after(token(Kind::Per), name))
            .map(|(unit, per)| match per {
                Some(per) => ExprKind::Price(Box::new(Price { digits, unit, per })),
                None => ExprKind::Number(digits, Some(unit)),
            })
            .parse(next),
        _ => Ok((next, ExprKind::Number(digits, None))),
    }
}

fn choice(mut input: Tokens<'_>) -> Parsed<'_, ExprKind<'_>> {
    let mut cases = Vec::with_capacity(1);
    while input.kind() == Kind::If {
        let (rest, condition) = expression(input.advanced())?;
        let (rest, then) = delimited(token(Kind::Then), expression, token(Kind::Else)).parse(rest)?;
        cases.push(Case { keyword: input.span(), condition, then });
        input = rest;
    }
    boxed(input).map(|(rest, otherwise)| (rest, ExprKind::If { cases, otherwise }))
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
        (name, token(Kind::In), over, after(token(Kind::Where), expression)).parse(input.advanced())?;
    Ok((input, ExprKind::Aggregate(Box::new(Aggregate { function, body, binder, over, filter }))))
}

pub fn over(input: Tokens<'_>) -> Parsed<'_, Over<'_>> {
    let is_range = match input.kind() {
        Kind::Name => matches!(input.ahead(1).kind, Kind::Range | Kind::Plus | Kind::Minus | Kind::Star),
        kind => matches!(kind, Kind::Number | Kind::Minus),
    };
    if !is_range {
        return name.map(Over::Named).parse(input);
    }
    (expression, token(Kind::Range), expression)
        .map(|(low, _, high)| Over::Range([low, high].into()))
        .parse(input)
}

pub fn each(input: Tokens<'_>) -> Parsed<'_, Option<Each<'_>>> {
    after(token(Kind::For), (name, token(Kind::In), name).map(|(binder, _, over)| Each { binder, over }))
        .parse(input)
}

pub fn place(input: Tokens<'_>) -> Parsed<'_, Place<'_>> {
    let (input, name) = name(input)?;
    keys(input, expression).map(|(rest, keys)| (rest, Place { name, keys }))
}

/// A place, or a name of another kind, as an expression.
pub fn named(start: Tokens<'_>) -> Parsed<'_, Expr<'_>> {
    place(start).map(|(rest, place)| (rest, Expr { kind: ExprKind::Place(place), span: rest.since(start) }))
}

/// One value, or one for each key.
pub fn value_or_rows(start: Tokens<'_>) -> Parsed<'_, Expr<'_>> {
    if start.kind() != Kind::OpenBrace {
        return expression(start);
    }
    let (rest, rows) = start.nested(|input| braced(row).parse(input))?;
    Ok((rest, Expr { kind: ExprKind::Rows(rows), span: rest.since(start) }))
}

fn row(start: Tokens<'_>) -> Parsed<'_, Row<'_>> {
    let (comparison, input) = match (start.text(), start.ahead(1).kind) {
        ("up", Kind::To) => (Comparison::AtMost, start.advanced().advanced()),
        ("below", next) if !matches!(next, Kind::FatArrow | Kind::Bar) => {
            (Comparison::Less, start.advanced())
        }
        _ => return arm(start, value_or_rows).map(|(rest, arm)| (rest, Row { arm, band: None })),
    };
    let (rest, (end, _, body)) = (expression, token(Kind::FatArrow), value_or_rows).parse(input)?;
    let arm = Arm { variants: Vec::new(), pattern: start.span().to(end.span), body };
    Ok((rest, Row { arm, band: Some((comparison, end)) }))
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
