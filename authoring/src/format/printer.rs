//! Writes a source's tokens in their order, and each comment before the token that follows it.

use std::ops::Range;

use proof_manifest_dsl::contract::Span;
use proof_manifest_dsl::syntax::lex::Lexed;
use proof_manifest_dsl::syntax::token::{Kind, Token};

pub struct Printer<'a> {
    lexed: &'a Lexed<'a>,
    /// Without trailing commas.
    pub tokens: Vec<Token>,
    /// For each token, the width of all before it on one line.
    widths: Vec<usize>,
    pub next: usize,
    next_comment: usize,
    gap: Gap,
    text: String,
    pub indent: usize,
    column: usize,
    line_has_comment: bool,
}

/// What comes before the next token.
#[derive(Clone, Copy)]
enum Gap {
    SameLine,
    Line {
        indent: usize,
    },
    /// A line that keeps an empty one before it, and `is_apart` gets one in any case.
    Item {
        indent: usize,
        is_apart: bool,
    },
}

impl<'a> Printer<'a> {
    pub fn new(lexed: &'a Lexed<'a>) -> Self {
        let is_trailing = |position: usize| {
            lexed.tokens[position].kind == Kind::Comma && lexed.tokens[position + 1].kind.closes()
        };
        let kept = (0..lexed.tokens.len()).filter(|position| !is_trailing(*position));
        let mut printer = Self {
            lexed,
            tokens: kept.map(|position| lexed.tokens[position]).collect(),
            widths: vec![0],
            next: 0,
            next_comment: 0,
            gap: Gap::Item { indent: 0, is_apart: false },
            text: String::with_capacity(lexed.source.len()),
            indent: 0,
            column: 0,
            line_has_comment: false,
        };
        for (position, token) in printer.tokens.iter().enumerate() {
            let width = usize::from(printer.is_spaced(position)) + lexed.text(token.span).chars().count();
            printer.widths.push(printer.widths[position] + width);
        }
        printer
    }

    /// Whether the token has a space before it within a line.
    fn is_spaced(&self, position: usize) -> bool {
        let before = |count| position.checked_sub(count).map(|earlier| self.tokens[earlier].kind);
        match (before(1), self.tokens[position].kind) {
            (None | Some(Kind::OpenParen | Kind::OpenBracket), _)
            | (_, Kind::CloseParen | Kind::CloseBracket | Kind::Comma | Kind::Colon | Kind::Percent)
            | (Some(Kind::Name), Kind::OpenParen | Kind::OpenBracket)
            | (Some(Kind::OpenBrace), Kind::CloseBrace) => false,
            (Some(Kind::Minus), _) => before(2).is_some_and(Kind::ends_operand),
            _ => true,
        }
    }

    pub fn next_kind(&self) -> Kind {
        self.tokens[self.next].kind
    }

    pub fn next_text(&self) -> &str {
        self.lexed.text(self.tokens[self.next].span)
    }

    pub fn position_of(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.span.start < offset)
    }

    pub fn tokens_in(&self, span: Span) -> Range<usize> {
        self.position_of(span.start)..self.position_of(span.end)
    }

    pub fn width(&self, tokens: Range<usize>) -> usize {
        self.widths[tokens.end] - self.widths[tokens.start] - usize::from(self.is_spaced(tokens.start))
    }

    /// `None` if a comment stands between them.
    pub fn flat_width(&self, tokens: Range<usize>) -> Option<usize> {
        let (start, end) = (self.tokens[tokens.start].span.start, self.tokens[tokens.end - 1].span.start);
        self.lexed.comments_between(start, end).is_empty().then(|| self.width(tokens))
    }

    pub fn has_comment_next(&self) -> bool {
        self.lexed
            .comments
            .get(self.next_comment)
            .is_some_and(|comment| comment.start < self.tokens[self.next].span.start)
    }

    /// The indentation of the line that the next token stands on, and its column.
    pub fn cursor(&self) -> (usize, usize) {
        match self.gap {
            Gap::Line { indent } | Gap::Item { indent, .. } => (indent, 2 * indent),
            Gap::SameLine if self.has_comment_next() => (self.indent + 1, 2 * self.indent + 2),
            Gap::SameLine => (self.indent, self.column + usize::from(self.is_spaced(self.next))),
        }
    }

    pub fn next_line(&mut self, indent: usize) {
        self.gap = Gap::Line { indent };
    }

    pub fn next_item(&mut self, indent: usize, is_apart: bool) {
        self.gap = Gap::Item { indent, is_apart };
    }

    /// A closing bracket on a line of its own. The comments before it belong inside.
    pub fn close(&mut self, indent: usize) {
        self.next_item(indent + 1, false);
        self.comments();
        self.next_line(indent);
        self.token();
    }

    pub fn token(&mut self) {
        self.comments();
        let span = self.tokens[self.next].span;
        if matches!(self.gap, Gap::SameLine) && self.is_spaced(self.next) {
            self.write(" ");
        }
        self.begin(span);
        self.write(self.lexed.text(span));
        (self.next, self.gap) = (self.next + 1, Gap::SameLine);
    }

    pub fn flat_up_to(&mut self, offset: usize) {
        (self.next..self.position_of(offset)).for_each(|_| self.token());
    }

    pub fn write(&mut self, text: &str) {
        self.text += text;
        self.column += text.chars().count();
    }

    fn line_breaks_before(&self, span: Span) -> usize {
        let space = self.lexed.source[..span.start].bytes().rev().take_while(u8::is_ascii_whitespace);
        space.filter(|byte| *byte == b'\n').count()
    }

    /// Starts the line that is due, if one is.
    fn begin(&mut self, span: Span) {
        let (indent, is_apart) = match self.gap {
            Gap::SameLine => return,
            Gap::Line { indent } => (indent, false),
            Gap::Item { indent, is_apart } => {
                let opens_block = !self.line_has_comment && self.text.ends_with(['{', '(', '[']);
                self.gap = Gap::Item { indent, is_apart: false };
                (indent, is_apart || self.line_breaks_before(span) > 1 && !opens_block)
            }
        };
        if !self.text.is_empty() {
            self.text += if is_apart { "\n\n" } else { "\n" };
        }
        (self.indent, self.column, self.line_has_comment) = (indent, 0, false);
        self.write(&"  ".repeat(indent));
    }

    fn comments(&mut self) {
        while self.has_comment_next() {
            let comment = self.lexed.comments[self.next_comment];
            if let Gap::SameLine = self.gap {
                self.next_line(self.indent + 1);
            }
            if self.line_breaks_before(comment) > 0 || self.line_has_comment || self.text.is_empty() {
                self.begin(comment);
            } else {
                self.write(" ");
            }
            self.write(self.lexed.text(comment).trim_end());
            (self.next_comment, self.line_has_comment) = (self.next_comment + 1, true);
        }
    }

    pub fn finish(mut self) -> String {
        self.next_item(0, false);
        self.comments();
        self.text + "\n"
    }
}
