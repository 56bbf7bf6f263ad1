//! The pattern that every id of a kind must match, and ids that do.

use std::collections::BTreeSet;
use std::sync::Arc;

use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Class, Hir, HirKind, Look, Repetition};

use crate::source_limits::{NAME_BYTES, PATTERN_BYTES};
use crate::value::Value;

/// Made-up ids repeat a part at most so often beyond its least.
const MOST_REPEATS: u32 = 64;
/// A pattern that spells no more ids than this has them listed, since it may spell one in two ways.
const FEW: u64 = 1_000;

#[derive(Clone, Debug)]
pub struct Pattern {
    pub text: String,
    whole: Regex,
    speller: Arc<Speller>,
    few: Option<Arc<[String]>>,
}

#[derive(Debug, thiserror::Error)]
pub enum BadPattern {
    #[error("this is no regular expression: {0}")]
    Syntax(String),
    #[error(
        "this pattern is larger than the limit of {NAME_BYTES} bytes, or of {PATTERN_BYTES} once compiled"
    )]
    TooLarge,
    #[error("no id could be made that matches this pattern")]
    MatchesNothing,
}

impl Pattern {
    pub fn new(text: &str) -> Result<Self, BadPattern> {
        if text.len() > NAME_BYTES {
            return Err(BadPattern::TooLarge);
        }
        let parsed = regex_syntax::ParserBuilder::new().nest_limit(20).build().parse(text);
        let parsed = parsed.map_err(|error| match error {
            regex_syntax::Error::Parse(error) => BadPattern::Syntax(error.kind().to_string()),
            regex_syntax::Error::Translate(error) => BadPattern::Syntax(error.kind().to_string()),
            other => BadPattern::Syntax(other.to_string()),
        })?;
        let anchored = Hir::concat(vec![Hir::look(Look::Start), parsed.clone(), Hir::look(Look::End)]);
        let whole = RegexBuilder::new(&anchored.to_string()).size_limit(PATTERN_BYTES).build();
        let (whole, speller) = (whole.map_err(|_| BadPattern::TooLarge)?, Arc::new(Speller::of(&parsed)));
        let mut pattern = Self { text: text.into(), whole, speller, few: None };
        let first = (0..pattern.speller.count.min(FEW)).map(|number| pattern.nth(number));
        let mut usable = first.filter(|id| !id.is_empty() && pattern.whole.is_match(id)).peekable();
        usable.peek().ok_or(BadPattern::MatchesNothing)?;
        if pattern.speller.count <= FEW {
            pattern.few = Some(BTreeSet::from_iter(usable).into_iter().collect());
        }
        Ok(pattern)
    }

    /// A row stands for some id that matches, so there are no more rows than such ids.
    pub fn admits(&self, id: &Value) -> bool {
        match (id, id.as_row()) {
            (_, Some(row)) => {
                u64::from(row) <= self.few.as_ref().map_or(self.speller.count, |few| few.len() as u64)
            }
            (Value::Id(text), None) => self.whole.is_match(text),
            _ => false,
        }
    }

    /// Whether a run may name this id as a new one, beside so many rows that each stand for an unknown one.
    pub fn has_room_for(&self, id: &Value, rows: usize) -> bool {
        match (&self.few, id) {
            _ if rows == 0 || id.as_row().is_some() => true,
            (Some(few), Value::Id(text)) => few.iter().rev().skip(rows).any(|free| **free == **text),
            _ => rows as u64 + FEW <= self.speller.count,
        }
    }

    /// An id for a run that is made up. Past the last, they begin again.
    pub fn nth(&self, number: u64) -> String {
        if let Some(few) = &self.few {
            return few[(number % few.len() as u64) as usize].clone();
        }
        let mut id = String::new();
        self.speller.spell(number.saturating_add(1) % self.speller.count.max(1), &mut id);
        id
    }
}

/// Numbers the texts of a part of a pattern.
#[derive(Clone, Debug)]
struct Speller {
    /// It saturates.
    count: u64,
    part: Part,
}

#[derive(Clone, Debug)]
enum Part {
    Text(String),
    /// Digits and letters come first.
    Characters(Vec<std::ops::RangeInclusive<char>>),
    Each(Vec<Speller>),
    OneOf(Vec<Speller>),
    Repeated {
        part: Box<Speller>,
        least: u32,
        most: u32,
    },
}

impl Speller {
    fn of(hir: &Hir) -> Self {
        let all = |parts: &[Hir]| parts.iter().map(Self::of).collect();
        let part = match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => Part::Text(String::new()),
            HirKind::Literal(text) => Part::Text(String::from_utf8_lossy(&text.0).into()),
            HirKind::Class(class) => Part::Characters(plainest_first(class)),
            HirKind::Capture(capture) => return Self::of(&capture.sub),
            HirKind::Concat(parts) => Part::Each(all(parts)),
            HirKind::Alternation(parts) => Part::OneOf(all(parts)),
            HirKind::Repetition(Repetition { min, max, sub, .. }) => {
                let most = max.unwrap_or(u32::MAX).min(min.saturating_add(MOST_REPEATS));
                Part::Repeated { part: Self::of(sub).into(), least: *min, most }
            }
        };
        let counts = |parts: &[Self]| Vec::from_iter(parts.iter().map(|part| part.count)).into_iter();
        let count = match &part {
            Part::Text(_) => 1,
            Part::Characters(ranges) => ranges.iter().map(|range| range.size_hint().0 as u64).sum(),
            Part::Each(parts) => counts(parts).fold(1, u64::saturating_mul),
            Part::OneOf(parts) => counts(parts).fold(0, u64::saturating_add),
            Part::Repeated { part, least, most } => {
                (*least..=*most).map(|times| part.count.saturating_pow(times)).fold(0, u64::saturating_add)
            }
        };
        Self { count, part }
    }

    /// `number` is below the count. The last part changes fastest, as in a number.
    fn spell(&self, mut number: u64, id: &mut String) {
        let parts: Vec<&Self> = match &self.part {
            Part::Text(text) => return *id += text,
            Part::Characters(ranges) => {
                return id.extend(ranges.iter().cloned().flatten().nth(number as usize));
            }
            Part::Each(parts) => parts.iter().collect(),
            Part::OneOf(parts) => {
                parts.iter().find(|part| is_among_next(&mut number, part.count)).into_iter().collect()
            }
            Part::Repeated { part, least, most } => {
                let times = (*least..=*most)
                    .find(|times| is_among_next(&mut number, part.count.saturating_pow(*times)));
                vec![part; (times.unwrap_or(0) as usize).min(NAME_BYTES)]
            }
        };
        let digits = parts.iter().rev().map(|part| {
            let digit = number % part.count.max(1);
            number /= part.count.max(1);
            digit
        });
        for (part, digit) in parts.iter().zip(Vec::from_iter(digits).into_iter().rev()) {
            if id.len() <= NAME_BYTES {
                part.spell(digit, id);
            }
        }
    }
}

/// If not, `number` goes past them.
fn is_among_next(number: &mut u64, count: u64) -> bool {
    number.checked_sub(count).map(|rest| *number = rest).is_none()
}

fn plainest_first(class: &Class) -> Vec<std::ops::RangeInclusive<char>> {
    const BANDS: [(char, char); 8] = [
        ('0', '9'),
        ('A', 'Z'),
        ('a', 'z'),
        ('!', '/'),
        (':', '@'),
        ('[', '`'),
        ('{', '~'),
        ('\u{a1}', char::MAX),
    ];
    let class = match class {
        Class::Unicode(class) => Some(class.clone()),
        Class::Bytes(class) => class.to_unicode_class(),
    };
    let within = |(low, high): (char, char)| {
        class
            .iter()
            .flat_map(|class| class.ranges())
            .map(move |range| range.start().max(low)..=range.end().min(high))
    };
    let visible = Vec::from_iter(BANDS.into_iter().flat_map(within).filter(|range| !range.is_empty()));
    if visible.is_empty() { within((' ', ' ')).collect() } else { visible }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn made_up_ids_match_and_differ() {
        for text in
            [r"INV-[0-9]{6}", r"(?i)[a-z]{2}\d{2,}", r"^(PO|SO)/\w+$", r"[A-Z]+( [0-9])?", r".{3,8}", "a|b.*"]
        {
            let pattern = Pattern::new(text).unwrap();
            let ids = BTreeSet::from_iter((0..300).map(|number| pattern.nth(number)));
            assert_eq!(ids.len(), 300, "{text}");
            assert!(ids.iter().all(|id| pattern.admits(&Value::Id(id.as_str().into()))), "{text}");
        }
        assert_eq!(Pattern::new("INV-[0-9]{6}").unwrap().nth(0), "INV-000001");
    }

    #[test]
    fn the_whole_id_must_match() {
        let pattern = Pattern::new("A|B-[0-9]").unwrap();
        let admitted = ["A", "AB-1", "B-1", "B-12", "B-1\n"].map(|id| pattern.admits(&Value::Id(id.into())));
        assert_eq!(admitted, [true, false, true, false, false]);
    }

    #[test]
    fn there_are_no_more_rows_than_ids() {
        let pattern = Pattern::new("A?A?").unwrap();
        assert_eq!([2, 3].map(|row| pattern.admits(&Value::row(row))), [true, false]);
    }
}
