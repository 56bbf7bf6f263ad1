//! Lays out tokens that hold no block. What does not fit on its line is broken where it binds most loosely.

use super::WIDTH;
use super::printer::Printer;
use proof_manifest_dsl::syntax::token::Kind::{self, *};

/// The words that may start a line, from the loosest.
const BREAKS: [&[Kind]; 8] = [
    &[From, To, Capacity, Refill],
    &[For, Where],
    &[Then, Else],
    &[Implies],
    &[Or],
    &[And],
    &[Equal, NotEqual, Less, AtMost, Greater, AtLeast],
    &[Plus, Minus],
];

/// What stands outside all brackets.
#[derive(Default)]
struct Outline {
    tokens: Vec<usize>,
    /// The positions of each opening bracket and its closing one.
    brackets: Vec<(usize, usize)>,
}

impl Printer<'_> {
    /// The tokens before `offset`, with room for `tail` more columns after them.
    pub fn up_to(&mut self, offset: usize, tail: usize) {
        self.phrase(self.position_of(offset), tail);
    }

    fn outline(&self, start: usize, end: usize) -> Outline {
        let (mut outline, mut open) = (Outline::default(), Vec::new());
        for position in start..end {
            match self.tokens[position].kind {
                OpenParen | OpenBracket | OpenBrace => open.push(position),
                kind if kind.closes() => {
                    outline
                        .brackets
                        .extend(open.pop().filter(|_| open.is_empty()).map(|opening| (opening, position)));
                }
                _ if open.is_empty() => outline.tokens.push(position),
                _ => {}
            }
        }
        outline
    }

    fn fits(&self, start: usize, end: usize, taken: usize) -> bool {
        self.flat_width(start..end).is_some_and(|width| taken + width <= WIDTH)
    }

    fn phrase(&mut self, end: usize, tail: usize) {
        let (start, (indent, column)) = (self.next, self.cursor());
        if start >= end || self.fits(start, end, column + tail) {
            return (start..end).for_each(|_| self.token());
        }
        let outline = self.outline(start, end);
        let having = |kinds: &[Kind]| -> Vec<usize> {
            let is_sign = |position: usize| {
                self.tokens[position].kind == Minus && !self.tokens[position - 1].kind.ends_operand()
            };
            let found =
                outline.tokens.iter().filter(|position| kinds.contains(&self.tokens[**position].kind));
            found.copied().filter(|position| *position > start && !is_sign(*position)).collect()
        };
        let after = |kinds| having(kinds).into_iter().map(|position| position + 1).filter(|next| *next < end);
        let is_a_use = self.tokens[start].kind == Use;
        let breaks = BREAKS.iter().map(|kinds| having(kinds)).find(|breaks| !breaks.is_empty() && !is_a_use);
        let is_place = !having(BREAKS[0]).is_empty();
        let value = after(&[Colon, Assign, FatArrow]).next_back().filter(|_| !is_place);
        let value = value.filter(|value| breaks.is_some() && self.fits(*value, end, 2 * indent + 2 + tail));
        let widest = outline.brackets.iter().filter(|(open, close)| open + 1 < *close);
        let widest = widest.max_by_key(|(open, close)| {
            (self.flat_width(*open..close + 1).is_none(), self.width(*open..*close))
        });
        let breaks = match (value.map(|value| vec![value]).or(breaks), widest) {
            (Some(breaks), _) => breaks,
            (None, Some(&(open, close))) => {
                self.phrase(open, 1);
                self.bracketed(close);
                return self.phrase(end, tail);
            }
            (None, None) => after(&[Comma, Bar]).collect(),
        };
        if breaks.is_empty() {
            return (start..end).for_each(|_| self.token());
        }
        for next in breaks {
            self.phrase(next, 0);
            self.next_line(indent + 1);
        }
        self.phrase(end, tail);
    }

    /// The arguments of a `use` fill their lines.
    fn filled(&mut self, close: usize) {
        self.token();
        let inside = self.outline(self.next, close).tokens.into_iter();
        let commas = Vec::from_iter(inside.filter(|position| self.tokens[*position].kind == Comma));
        let indent = self.indent;
        for end in commas.into_iter().chain([close]) {
            let tail = if end == close { ") as ".len() + 16 } else { 1 };
            if !self.fits(self.next, end, self.cursor().1 + tail) {
                self.next_line(indent + 1);
            }
            self.phrase(end, 1);
            self.token();
        }
    }

    /// Each item on a line of its own.
    fn bracketed(&mut self, close: usize) {
        if self.next >= 2 && self.tokens[self.next - 2].kind == Use {
            return self.filled(close);
        }
        self.token();
        let indent = self.indent;
        let inside = self.outline(self.next, close).tokens.into_iter();
        let commas: Vec<usize> = inside.filter(|position| self.tokens[*position].kind == Comma).collect();
        for comma in &commas {
            self.next_line(indent + 1);
            self.phrase(*comma, 1);
            self.token();
        }
        self.next_line(indent + 1);
        self.phrase(close, 1);
        if !commas.is_empty() || self.tokens[close].kind == CloseBrace {
            self.write(",");
        }
        self.close(indent);
    }
}
