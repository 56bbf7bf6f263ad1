//! Cuts a source into tokens and comments.

use std::borrow::Cow;
use std::cell::RefCell;

use nom::branch::alt;
use nom::bytes::complete::{take, take_till, take_while, take_while_m_n};
use nom::character::complete::{anychar, char, none_of, satisfy};
use nom::combinator::{map_opt, not, opt, recognize, value};
use nom::multi::many0_count;
use nom::{IResult, Parser};
use nom_locate::LocatedSpan;
use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::token::{Kind, Token};
use crate::calendar::{Day, day_of};
use crate::contract::Span;
use crate::diagnostic::{Diagnostic, codes};
use crate::show;
use crate::source_limits::{DIGITS, ERRORS, NAME_BYTES, TOKENS};

type Text<'a> = LocatedSpan<&'a str>;
type Scanned<'a, T> = IResult<Text<'a>, T, ()>;

pub struct Lexed<'a> {
    pub source: &'a str,
    /// The last one is [`Kind::End`].
    pub tokens: Vec<Token>,
    pub comments: Vec<Span>,
    /// The parser adds its own as it recovers from them.
    pub errors: RefCell<Vec<Diagnostic>>,
}

impl<'a> Lexed<'a> {
    pub fn text(&self, span: Span) -> &'a str {
        &self.source[span.start..span.end]
    }

    /// The comments that lie between two offsets.
    pub fn comments_between(&self, start: usize, end: usize) -> &[Span] {
        let position = |offset| self.comments.partition_point(|comment| comment.start < offset);
        &self.comments[position(start)..position(end)]
    }
}

pub fn lex(source: &str) -> Lexed<'_> {
    lex_from(source, 0)
}

/// What follows `offset`, with spans that count from the source's start.
pub fn lex_from(source: &str, offset: usize) -> Lexed<'_> {
    let (mut tokens, mut comments) = (Vec::new(), Vec::new());
    let shifted = |span: Span| Span { start: span.start + offset, end: span.end + offset };
    let mut errors = hidden_characters(&source[offset..]);
    errors.iter_mut().for_each(|error| error.span = shifted(error.span));
    let (mut input, mut depth) = (Text::new(&source[offset..]), Depth::default());
    while errors.len() < ERRORS {
        let Ok((start, _)) = take_while::<_, _, ()>(|c| matches!(c, ' ' | '\t' | '\n' | '\r'))(input) else {
            break;
        };
        let Ok((rest, kind)) = token_or_comment(start) else { break };
        let span = shifted(Span { start: start.location_offset(), end: rest.location_offset() });
        if tokens.len() + comments.len() == TOKENS {
            let message = format!(
                "this source has more than the limit of {} words, signs and comments",
                show::count(TOKENS)
            );
            // An invalid token keeps the parser from reporting more.
            (tokens, comments) = (vec![Token { kind: Kind::Invalid, span }], Vec::new());
            errors.push(codes::LIMIT.at(span, message));
            break;
        }
        input = rest;
        let Some(kind) = kind else {
            comments.push(span);
            continue;
        };
        let text = &source[span.start..span.end];
        let flaw = flaw_in(kind, text, span);
        tokens.push(Token { kind: if flaw.is_some() { Kind::Invalid } else { kind }, span });
        errors.extend(flaw.filter(|_| !text.starts_with(is_hidden)));
        mark_keyword(source, &mut tokens, depth.is_among_declarations(kind));
        depth.pass(kind, tokens.len().checked_sub(3).map(|word| tokens[word].kind));
    }
    tokens.push(Token { kind: Kind::End, span: Span { start: source.len(), end: source.len() } });
    tokens.shrink_to_fit();
    Lexed { source, tokens, comments, errors: RefCell::new(errors) }
}

/// The brackets that are open.
#[derive(Default)]
struct Depth {
    braces: usize,
    parentheses: usize,
    is_in_clause: bool,
}

impl Depth {
    fn is_among_declarations(&self, next: Kind) -> bool {
        self.braces.saturating_sub(usize::from(next == Kind::CloseBrace)) <= usize::from(self.is_in_clause)
    }

    fn pass(&mut self, token: Kind, marked: Option<Kind>) {
        self.is_in_clause |= marked == Some(Kind::Clause);
        match token {
            Kind::OpenBrace => self.braces += 1,
            Kind::OpenParen => self.parentheses += 1,
            Kind::CloseParen => self.parentheses = self.parentheses.saturating_sub(1),
            Kind::CloseBrace => {
                self.braces = self.braces.saturating_sub(1);
                self.is_in_clause &= self.braces + self.parentheses > 0;
            }
            _ => {}
        }
    }
}

/// Language 1 reserves a fixed list of words. So another is a keyword only before two tokens that no name can be.
fn mark_keyword(source: &str, tokens: &mut [Token], is_outermost: bool) {
    let [before @ .., word @ Token { kind: Kind::Name, .. }, second, third] = tokens else { return };
    let text = |token: &Token| &source[token.span.start..token.span.end];
    word.kind = match (second.kind, third.kind) {
        (Kind::Number, Kind::OpenBrace) if text(word) == "opening" => Kind::Opening,
        (Kind::Contract, Kind::Text) if text(word) == "use" => Kind::Use,
        (Kind::Name, _)
            if is_outermost && !before.last().is_some_and(|token| token.kind.starts_declaration()) =>
        {
            match (text(word), text(third)) {
                ("example", "{") => Kind::Example,
                ("calendar", "{") => Kind::Calendar,
                ("duty", ":" | "for" | "after") => Kind::Duty,
                ("way_out", ":" | "for") => Kind::WayOut,
                ("clause", "(") => Kind::Clause,
                ("use", "(") => Kind::Use,
                ("assume", ":") => Kind::Assume,
                ("same", ":") => Kind::Same,
                ("link", ":") => Kind::Link,
                _ => return,
            }
        }
        _ => return,
    };
}

/// `None` is a comment. Fails only at the end of the source.
fn token_or_comment(input: Text) -> Scanned<Option<Kind>> {
    let (rest, kind) = match input.chars().next() {
        Some('/') if input.starts_with("//") => return value(None, take_till(|c| c == '\n')).parse(input),
        Some('0'..='9') => alt((value(Kind::Date, date), value(Kind::Number, number))).parse(input)?,
        Some('"') => value(Kind::Text, text).parse(input)?,
        Some(first) if starts_word(first) => name.map(|word| Kind::of_word(&word)).parse(input)?,
        _ => alt((sign(2), sign(1), value(Kind::Invalid, anychar))).parse(input)?,
    };
    Ok((rest, Some(kind)))
}

fn starts_word(character: char) -> bool {
    character == '_' || is_xid_start(character)
}

fn name(input: Text) -> Scanned<Text> {
    let dotted = (char('.'), satisfy(starts_word), take_while(is_xid_continue));
    recognize((take_while(is_xid_continue), many0_count(dotted))).parse(input)
}

fn date(input: Text) -> Scanned<Text> {
    let digits = |count| take_while_m_n(count, count, |c: char| c.is_ascii_digit());
    recognize((digits(4), char('-'), digits(2), char('-'), digits(2), not(satisfy(is_xid_continue))))
        .parse(input)
}

/// Takes whatever touches the digits too, so that `1e6` is one mistake and not two tokens.
fn number(input: Text) -> Scanned<Text> {
    let fraction = (char('.'), not(char('.')), take_while(is_xid_continue));
    recognize((take_while(is_xid_continue), many0_count(fraction))).parse(input)
}

fn text(input: Text) -> Scanned<Text> {
    let character = alt((value((), (char('\\'), none_of("\n"))), value((), none_of("\"\n"))));
    recognize((char('"'), many0_count(character), opt(char('"')))).parse(input)
}

fn sign<'a>(length: usize) -> impl Parser<Text<'a>, Output = Kind, Error = ()> {
    map_opt(take(length), |sign: Text| Kind::of_sign(&sign))
}

fn flaw_in(kind: Kind, text: &str, span: Span) -> Option<Diagnostic> {
    match kind {
        Kind::Name if text.len() > NAME_BYTES => {
            Some(codes::LIMIT.at(span, format!("this name is longer than the limit of {NAME_BYTES} bytes")))
        }
        Kind::Number => flaw_in_number(text, span),
        Kind::Date if day_in(text).is_none() => Some(
            codes::BAD_LITERAL
                .at(span, format!("the date {text} does not exist"))
                .help("a date is year-month-day; to subtract, put spaces around the `-`"),
        ),
        Kind::Text => unquote(text).err().map(|cause| codes::BAD_LITERAL.at(span, cause)),
        Kind::Invalid => text.chars().next().map(|character| stray(character, span)),
        _ => None,
    }
}

fn flaw_in_number(text: &str, span: Span) -> Option<Diagnostic> {
    if text.bytes().filter(u8::is_ascii_digit).count() > DIGITS {
        return Some(
            codes::LIMIT.at(span, format!("this number has more than the limit of {DIGITS} digits")),
        );
    }
    if !text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'_' | b'.')) {
        let error = codes::BAD_LITERAL.at(span, "a letter may not touch a number");
        return Some(error.help("write every digit, and a space before the unit: `1_000_000 SEK`"));
    }
    if starts_with_another_date(text) {
        return Some(codes::BAD_LITERAL.at(span, "this is neither a number nor a date").help(DATE_HELP));
    }
    let (whole, fraction) = text.split_once('.')?;
    let is_digit = |c: char| c.is_ascii_digit();
    (!whole.ends_with(is_digit) || !fraction.starts_with(is_digit) || fraction.contains('.')).then(|| {
        let error = codes::BAD_LITERAL.at(span, "a number has at most one `.`, with digits on both sides");
        error.help("group digits with `_`: `1_200_000.50`")
    })
}

pub(crate) const DATE_HELP: &str = "a date is year-month-day, with every zero: `2027-01-31`";

/// As `31/12/2027`, `31.12.2027` and `2027-1-5` do.
pub(super) fn starts_with_another_date(text: &str) -> bool {
    let word = text.split(|c: char| !c.is_ascii_digit() && !"/.-".contains(c)).next().unwrap_or_default();
    let lengths: Vec<usize> = word.split(['/', '.', '-']).map(str::len).take(3).collect();
    matches!(lengths[..], [4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 2 | 4])
}

fn stray(character: char, span: Span) -> Diagnostic {
    let (what, help) = match character {
        '“' | '”' | '„' | '«' | '»' => ("a word processor's curly quote", "write `\"`"),
        '‘' | '’' | '\'' => ("a single quote", "a text stands in double quotes: `\"…\"`"),
        '–' | '—' | '−' | '‑' => ("a word processor's dash", "write `-`"),
        '…' => ("a word processor's ellipsis", "a range is written with `..`"),
        '\u{a0}' | '\u{202f}' | '\u{2007}' => ("a no-break space", "write a plain space, or `_` in a number"),
        '\u{feff}' | '\u{200b}' | '\u{ad}' | '\u{2060}' => ("an invisible character", "delete it"),
        _ if character.is_whitespace() => ("a special space", "write a plain space"),
        '≤' | '≥' | '≠' => ("this sign", "write `<=`, `>=` or `!=`"),
        '&' => ("`&`", "write `and`"),
        '!' => ("`!`", "write `not`"),
        ';' => ("`;`", "nothing ends a statement: delete it"),
        '#' => ("`#`", "a comment starts with `//`"),
        '.' => ("a lone `.`", "a number has digits on both sides of its point: `0.5`"),
        '$' | '€' | '£' | '¥' => ("a currency sign", "write the unit after the number: `100 EUR`"),
        _ => (
            "this character",
            "outside comments and quotes, a contract has only names, numbers and operators",
        ),
    };
    codes::BAD_CHARACTER
        .at(span, format!("{what} (U+{:04X}) is not allowed here", u32::from(character)))
        .help(help)
}

/// Whether the character can make a source display differently from how it is read.
fn is_hidden(character: char) -> bool {
    match character {
        '\t' | '\n' | '\r' => false,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        _ => character.is_control(),
    }
}

fn hidden_characters(source: &str) -> Vec<Diagnostic> {
    let describe = |(start, character): (usize, char)| {
        let kind = if character.is_control() { "control character" } else { "bidirectional control" };
        let message = format!("the {kind} U+{:04X} is not allowed, even in a comment", u32::from(character));
        codes::BAD_CHARACTER.at(Span { start, end: start + character.len_utf8() }, message).help(
            match character {
                '\0' => "if the file is saved as UTF-16, save it as UTF-8",
                _ => "it can make a line display differently from how it is read: delete it",
            },
        )
    };
    source.char_indices().filter(|&(_, character)| is_hidden(character)).take(ERRORS).map(describe).collect()
}

pub fn nfc(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) { name.into() } else { name.nfc().collect::<String>().into() }
}

pub fn day_in(date: &str) -> Option<Day> {
    date.parse().ok().map(day_of)
}

/// What a text token says, or what is wrong with it.
pub fn unquote(token: &str) -> Result<String, &'static str> {
    let mut characters = token.chars().skip(1);
    let mut text = String::new();
    loop {
        match characters.next() {
            None => return Err("this text has no closing `\"` on its line"),
            Some('"') => return Ok(text),
            Some('\\') => match characters.next() {
                Some(escaped @ ('"' | '\\')) => text.push(escaped),
                _ => return Err("the only escapes in a text are `\\\"` and `\\\\`"),
            },
            Some(character) => text.push(character),
        }
    }
}
