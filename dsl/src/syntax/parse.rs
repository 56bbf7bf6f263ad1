//! The parser's input, its smallest parsers, and how it reports and gets past a mistake.

use nom::combinator::{cut, opt};
use nom::error::{ErrorKind, ParseError};
use nom::sequence::{delimited, preceded, terminated};
use nom::{Err, IResult, Parser};

use super::lex::{DATE_HELP, Lexed, day_in, nfc, starts_with_another_date, unquote};
use super::token::{Kind, RESERVED_WORDS, Token};
use super::tree::{Date, Digits, Name};
use crate::contract::Span;
use crate::diagnostic::{Diagnostic, codes};
use crate::source_limits::{ERRORS, NESTING};

/// The tokens that are left.
#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    pub lexed: &'a Lexed<'a>,
    pub position: usize,
    pub depth: usize,
    /// Among the steps of an example or a way out.
    pub is_in_script: bool,
}

pub type Parsed<'a, T> = IResult<Tokens<'a>, T, Mismatch>;

/// The token at which the grammar could not go on.
pub struct Mismatch {
    position: usize,
    problem: Problem,
}

enum Problem {
    Expected(&'static str),
    Other(Box<Diagnostic>),
}

impl Mismatch {
    /// Whether the declaration ended where this token was still due.
    pub fn is_missing(&self, kind: Kind, input: Tokens) -> bool {
        matches!(self.problem, Problem::Expected(what) if what == kind.description())
            && Tokens { position: self.position, ..input }.at_declaration()
    }
}

impl ParseError<Tokens<'_>> for Mismatch {
    fn from_error_kind(input: Tokens, _: ErrorKind) -> Self {
        Self { position: input.position, problem: Problem::Expected("something else") }
    }

    fn append(_: Tokens, _: ErrorKind, other: Self) -> Self {
        other
    }
}

impl<'a> Tokens<'a> {
    pub fn ahead(self, count: usize) -> Token {
        self.lexed.tokens[(self.position + count).min(self.lexed.tokens.len() - 1)]
    }

    pub fn kind(self) -> Kind {
        self.lexed.tokens[self.position].kind
    }

    pub fn span(self) -> Span {
        self.lexed.tokens[self.position].span
    }

    pub fn text(self) -> &'a str {
        self.lexed.text(self.span())
    }

    #[must_use]
    pub fn advanced(self) -> Self {
        Self { position: (self.position + 1).min(self.lexed.tokens.len() - 1), ..self }
    }

    fn previous_end(self) -> usize {
        self.position.checked_sub(1).map_or(0, |previous| self.lexed.tokens[previous].span.end)
    }

    /// What has been read since `start`.
    pub fn since(self, start: Self) -> Span {
        Span { start: start.span().start, end: self.previous_end().max(start.span().start) }
    }

    /// The `///` lines just before the next token.
    pub fn prose(self) -> impl Iterator<Item = &'a str> {
        let comments = self.lexed.comments_between(self.previous_end(), self.span().start);
        let lines = comments.iter().filter_map(move |&comment| self.lexed.text(comment).strip_prefix("///"));
        lines.filter(|line| !line.starts_with('/')).map(str::trim)
    }

    pub fn expected<T>(self, what: &'static str) -> Parsed<'a, T> {
        Err(Err::Error(Mismatch { position: self.position, problem: Problem::Expected(what) }))
    }

    pub fn refuse<T>(self, error: Diagnostic) -> Parsed<'a, T> {
        Err(Err::Failure(Mismatch { position: self.position, problem: Problem::Other(Box::new(error)) }))
    }

    /// Runs a parser one level deeper. Every cycle in the grammar passes through here.
    pub fn nested<T>(self, parser: impl FnOnce(Self) -> Parsed<'a, T>) -> Parsed<'a, T> {
        if self.depth >= NESTING {
            return self.refuse(too_deep(self.span()));
        }
        let (rest, output) = parser(Self { depth: self.depth + 1, ..self })?;
        Ok((Self { depth: self.depth, ..rest }, output))
    }

    /// Whether the name here goes on with a share, a bucket, an assumption or a script, and so is not the unit of a number before it.
    pub fn at_keyword(self) -> bool {
        let (next, next_text) = (self.ahead(1).kind, self.advanced().text());
        let is_share = self.text() == "as" && next == Kind::Name && self.advanced().advanced().text() == "by";
        let is_assumption = self.text() == "assume"
            && (matches!(
                next,
                Kind::Name | Kind::Number | Kind::Date | Kind::OpenParen | Kind::True | Kind::False
            ) || next == Kind::Not && self.ahead(2).kind != Kind::In);
        is_share
            || is_assumption
            || (self.text(), next_text) == ("over", "any")
            || self.is_in_script
                && (matches!(
                    (self.text(), next_text),
                    ("expect" | "while" | "refused", _) | ("wait", "until")
                ) || next_text == "sends"
                    || next == Kind::OpenBracket
                    || self.text() == "on" && next == Kind::Date)
    }

    pub fn has_given_up(self) -> bool {
        self.lexed.errors.borrow().len() >= ERRORS
    }

    fn starts_line(self) -> bool {
        self.lexed.source[self.previous_end()..self.span().start].contains('\n')
    }

    /// Whether the next word is used as one, and is no reserved word that was meant as a name.
    fn opens_clause(self) -> bool {
        use Kind::*;
        !matches!(self.ahead(1).kind, Colon | Comma | CloseBrace | CloseParen | FatArrow | Bar | Assign)
    }

    pub fn at_declaration(self) -> bool {
        let next = self.ahead(1).kind;
        let is_named = matches!(next, Kind::Name | Kind::Date)
            || matches!(self.kind(), Kind::Enforced | Kind::Opening | Kind::Use);
        self.kind() == Kind::End || self.kind().starts_declaration() && is_named && self.starts_line()
    }

    fn at_statement(self) -> bool {
        self.kind().starts_statement() && self.opens_clause() && self.starts_line()
    }

    pub fn skip_to_declaration(mut self) -> Self {
        while !self.at_declaration() {
            self = self.advanced();
        }
        self
    }

    /// To the next declaration, or the brace that ends the clause.
    pub fn skip_in_clause(mut self) -> Self {
        while !self.at_declaration() && self.kind() != Kind::CloseBrace {
            self = self.skip_to_statement(self.position);
        }
        self
    }

    /// From a broken statement's start, past `stop`, to where the next one in its block seems to start.
    #[must_use]
    pub fn skip_to_statement(mut self, stop: usize) -> Self {
        let (start, mut open_braces) = (self.position, 0_usize);
        loop {
            let is_past = self.position >= stop && self.position > start;
            match self.kind() {
                Kind::End => return self,
                _ if is_past && (self.at_declaration() || open_braces == 0 && self.at_statement()) => {
                    return self;
                }
                Kind::CloseBrace if open_braces == 0 => return self,
                Kind::CloseBrace => open_braces -= 1,
                Kind::OpenBrace => open_braces += 1,
                _ => {}
            }
            self = self.advanced();
        }
    }

    /// Reports a mismatch in the statement or declaration that starts here, and returns its position.
    pub fn report(self, mismatch: Err<Mismatch>) -> usize {
        let (Err::Error(mismatch) | Err::Failure(mismatch)) = mismatch else { return self.position };
        let stop = Self { position: mismatch.position, ..self };
        let error = match mismatch.problem {
            _ if stop.kind() == Kind::Invalid => return stop.position,
            Problem::Other(error) => *error,
            Problem::Expected(what) => self.unexpected(stop, what),
        };
        self.lexed.errors.borrow_mut().push(error);
        stop.position
    }

    fn unexpected(self, stop: Self, what: &str) -> Diagnostic {
        let next_begins = stop.at_declaration() || stop.at_statement();
        let block_ends =
            stop.kind() == Kind::CloseBrace && stop.starts_line() && self.kind().starts_statement();
        if stop.position > self.position && (next_begins || block_ends) {
            let message = format!("this {} is incomplete: expected {what}", self.kind().description());
            return codes::UNEXPECTED.at(stop.since(self), message);
        }
        let found = match stop.kind() {
            Kind::Name | Kind::Number => format!("`{}`", stop.text()),
            kind => kind.description().to_owned(),
        };
        if stop.kind().is_reserved_word() && (what == Kind::Name.description()) {
            let error =
                codes::RESERVED_WORD.at(stop.span(), format!("{found} is reserved, and cannot be a name"));
            return error.help(format!("choose another name, such as `the_{}`", stop.text()));
        }
        let error = codes::UNEXPECTED.at(stop.span(), format!("expected {what}, found {found}"));
        match stop.kind() {
            Kind::Name
                if what == "a statement"
                    && matches!(stop.ahead(1).kind, Kind::Assign | Kind::OpenBracket) =>
            {
                error.help("`set NAME = …` changes a variable, and `let NAME = …` names a value")
            }
            Kind::Name => error.did_you_mean(stop.text(), RESERVED_WORDS.iter().copied()),
            Kind::Assign => error.help("`==` compares, and `set NAME = …` changes a variable"),
            Kind::Bar => error.help("write `or`"),
            Kind::Number if starts_with_another_date(&self.lexed.source[stop.span().start..]) => {
                error.help(DATE_HELP)
            }
            Kind::Comma | Kind::Number if stop.follows(Kind::Number) => {
                error.help("group digits with `_`, and write decimals after a `.`: `1_200_000.50`")
            }
            _ => error,
        }
    }

    fn follows(self, kind: Kind) -> bool {
        self.position > 0 && self.lexed.tokens[self.position - 1].kind == kind
    }
}

pub fn too_deep(span: Span) -> Diagnostic {
    let error = codes::LIMIT.at(span, format!("this is nested deeper than the limit of {NESTING} levels"));
    error.help("name the inner parts with `let`")
}

pub fn token<'a>(kind: Kind) -> impl Fn(Tokens<'a>) -> Parsed<'a, Span> {
    move |input| {
        if input.kind() == kind {
            Ok((input.advanced(), input.span()))
        } else {
            input.expected(kind.description())
        }
    }
}

/// A word that is not reserved, given in backticks.
pub fn word<'a>(quoted: &'static str) -> impl Fn(Tokens<'a>) -> Parsed<'a, Span> {
    move |input| {
        let is_word = input.text() == quoted.trim_matches('`');
        if is_word { Ok((input.advanced(), input.span())) } else { input.expected(quoted) }
    }
}

/// An optional part, which must follow once its opening has been seen.
pub fn after<'a, T>(
    opening: impl Parser<Tokens<'a>, Output = Span, Error = Mismatch>,
    part: impl Parser<Tokens<'a>, Output = T, Error = Mismatch>,
) -> impl Parser<Tokens<'a>, Output = Option<T>, Error = Mismatch> {
    opt(preceded(opening, cut(part)))
}

/// One or more items up to `closer`, which is left unread. A comma may follow the last.
pub fn commas<'a, T>(
    mut item: impl FnMut(Tokens<'a>) -> Parsed<'a, T>,
    closer: Kind,
) -> impl FnMut(Tokens<'a>) -> Parsed<'a, Vec<T>> {
    move |mut input| {
        let mut items = Vec::new();
        loop {
            let (rest, (next, comma)) = (&mut item, opt(token(Kind::Comma))).parse(input)?;
            items.push(next);
            input = rest;
            if comma.is_none() || input.kind() == closer {
                items.shrink_to_fit();
                return Ok((input, items));
            }
        }
    }
}

pub fn braced<'a, T>(
    item: fn(Tokens<'a>) -> Parsed<'a, T>,
) -> impl Parser<Tokens<'a>, Output = Vec<T>, Error = Mismatch> {
    delimited(token(Kind::OpenBrace), commas(item, Kind::CloseBrace), token(Kind::CloseBrace))
}

/// None, or one or more in square brackets.
pub fn keys<'a, T>(input: Tokens<'a>, item: fn(Tokens<'a>) -> Parsed<'a, T>) -> Parsed<'a, Vec<T>> {
    if input.kind() != Kind::OpenBracket {
        return Ok((input, Vec::new()));
    }
    terminated(commas(item, Kind::CloseBracket), token(Kind::CloseBracket)).parse(input.advanced())
}

/// Zero or more items in parentheses.
pub fn parenthesised<'a, T>(
    mut item: impl FnMut(Tokens<'a>) -> Parsed<'a, T>,
) -> impl FnMut(Tokens<'a>) -> Parsed<'a, Vec<T>> {
    move |input| {
        let (input, _) = token(Kind::OpenParen)(input)?;
        let (input, items) = match input.kind() {
            Kind::CloseParen => (input, Vec::new()),
            _ => commas(&mut item, Kind::CloseParen)(input)?,
        };
        token(Kind::CloseParen)(input).map(|(rest, _)| (rest, items))
    }
}

pub fn name(input: Tokens<'_>) -> Parsed<'_, Name<'_>> {
    token(Kind::Name).map(|span| Name { text: nfc(input.text()), span }).parse(input)
}

pub fn digits(input: Tokens<'_>) -> Parsed<'_, Digits<'_>> {
    token(Kind::Number).map(|span| Digits { text: input.text(), span }).parse(input)
}

pub fn date(input: Tokens<'_>) -> Parsed<'_, Date> {
    token(Kind::Date).map_opt(|span| Some(Date { day: day_in(input.text())?, span })).parse(input)
}

pub fn text(input: Tokens<'_>) -> Parsed<'_, String> {
    token(Kind::Text).map_opt(|_| unquote(input.text()).ok()).parse(input)
}
