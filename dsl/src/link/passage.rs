//! Text that knows where each part of it comes from.

use crate::contract::Span;
use crate::contract::origin::{Origin, Stretch, Stretches};

#[derive(Clone, Debug, Default)]
pub struct Passage {
    pub text: String,
    pub stretches: Stretches,
}

impl Passage {
    /// A part of a source, as it stands.
    pub fn copy(source: &str, origin: Origin) -> Self {
        let text = source[origin.span.start..origin.span.end].to_owned();
        Self { text, stretches: Stretches(vec![Stretch { start: 0, origin, is_copy: true }]) }
    }

    /// New words, for which `origin` is to blame.
    pub fn words(text: impl Into<String>, origin: Origin) -> Self {
        Self { text: text.into(), stretches: Stretches(vec![Stretch { start: 0, origin, is_copy: false }]) }
    }

    pub fn whole(&self) -> Span {
        Span { start: 0, end: self.text.len() }
    }

    pub fn origin(&self, span: Span) -> Origin {
        self.stretches.origin(span)
    }

    pub fn part(&self, span: Span) -> Self {
        let from = &self.stretches.0[self.stretches.position_of(span.start)..];
        let stretches = from.iter().take_while(|stretch| stretch.start < span.end).map(|stretch| {
            let mut origin = stretch.origin;
            origin.span.start += if stretch.is_copy { span.start.saturating_sub(stretch.start) } else { 0 };
            Stretch { start: stretch.start.saturating_sub(span.start), origin, ..*stretch }
        });
        Self { text: self.text[span.start..span.end].into(), stretches: Stretches(stretches.collect()) }
    }

    pub fn push(&mut self, other: &Self) {
        let shifted = |stretch: &Stretch| Stretch { start: stretch.start + self.text.len(), ..*stretch };
        self.stretches.0.extend(other.stretches.0.iter().filter(|_| !other.text.is_empty()).map(shifted));
        self.text += &other.text;
    }

    #[must_use]
    pub fn then(mut self, other: &Self) -> Self {
        self.push(other);
        self
    }

    /// With new words in place of some spans. Of spans that overlap, the outer one wins; empty ones keep their order.
    #[must_use]
    pub fn edited(&self, edits: impl IntoIterator<Item = (Span, String)>) -> Self {
        self.spliced(edits.into_iter().map(|(span, text)| (span, Self::words(text, self.origin(span)))))
    }

    #[must_use]
    pub fn spliced(&self, edits: impl IntoIterator<Item = (Span, Self)>) -> Self {
        let mut edits = Vec::from_iter(edits);
        edits.sort_by_key(|(span, _)| (span.start, span.start < span.end, std::cmp::Reverse(span.end)));
        let (mut edited, mut start) = (Self::default(), 0);
        for (span, new) in edits {
            if start <= span.start {
                edited.push(&self.part(Span { start, end: span.start }));
                edited.push(&new);
                start = span.end;
            }
        }
        edited.then(&self.part(Span { start, end: self.text.len() }))
    }
}
