//! A place in some prose. Each step moves on only if it finds what it looks for.

use std::ops::RangeInclusive;

#[derive(Clone, Copy)]
pub struct Cursor<'t>(pub &'t str);

impl<'t> Cursor<'t> {
    pub fn attempt<T>(&mut self, steps: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        steps(&mut ahead).inspect(|_| *self = ahead)
    }

    /// The text that the steps pass over.
    pub fn text_of<T>(&mut self, steps: impl FnOnce(&mut Self) -> Option<T>) -> Option<&'t str> {
        let before = self.0;
        self.attempt(steps).map(|_| &before[..before.len() - self.0.len()])
    }

    /// A whole stretch of such characters, if it has that many bytes.
    pub fn stretch(&mut self, length: RangeInclusive<usize>, is_in: fn(char) -> bool) -> Option<&'t str> {
        let (own, rest) = self.0.split_at(self.0.find(|each| !is_in(each)).unwrap_or(self.0.len()));
        length.contains(&own.len()).then(|| self.0 = rest).map(|()| own)
    }

    pub fn digits(&mut self, length: RangeInclusive<usize>) -> Option<&'t str> {
        self.stretch(length, |each| each.is_ascii_digit())
    }

    pub fn space(&mut self) -> Option<&'t str> {
        self.stretch(1..=usize::MAX, char::is_whitespace)
    }

    pub fn sign(&mut self, among: &str) -> Option<()> {
        self.0 = self.0.strip_prefix(|each| among.contains(each))?;
        Some(())
    }

    /// The position of the next word among these, in any letter case.
    pub fn word(&mut self, among: &[&str]) -> Option<usize> {
        self.attempt(|own| {
            let word = own.stretch(1..=usize::MAX, char::is_alphabetic)?;
            among.iter().position(|each| each.eq_ignore_ascii_case(word))
        })
    }

    /// Likewise, with or without an `s`.
    pub fn noun(&mut self, among: &[&str]) -> Option<usize> {
        self.word(among).or_else(|| {
            self.attempt(|own| {
                let word = own.stretch(2..=usize::MAX, char::is_alphabetic)?.strip_suffix(['s', 'S'])?;
                among.iter().position(|each| each.eq_ignore_ascii_case(word))
            })
        })
    }

    /// Likewise, after white space.
    pub fn then(&mut self, among: &[&str]) -> Option<usize> {
        self.attempt(|own| own.space().and_then(|_| own.word(among)))
    }

    pub fn repeat<T>(&mut self, steps: impl Fn(&mut Self) -> Option<T>) -> Vec<T> {
        std::iter::from_fn(|| self.attempt(&steps)).collect()
    }
}
