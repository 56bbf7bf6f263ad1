//! Seeded choices that are the same on every machine.

use std::ops::{Deref, DerefMut, RangeBounds};

/// `fastrand` draws a `usize` in another way where that has 32 bits, so each is drawn as a `u64` here.
#[derive(Clone)]
pub struct Rng(fastrand::Rng);

impl Rng {
    pub fn with_seed(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn usize(&mut self, range: impl RangeBounds<usize>) -> usize {
        let [start, end] = [range.start_bound(), range.end_bound()].map(|end| end.map(|end| *end as u64));
        self.0.u64((start, end)) as usize
    }

    pub fn choice<I: IntoIterator<IntoIter: ExactSizeIterator>>(&mut self, items: I) -> Option<I::Item> {
        let mut items = Some(items.into_iter()).filter(|items| items.len() > 0)?;
        items.nth(self.usize(..items.len()))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|position| items.swap(position, self.usize(..=position)));
    }
}

impl Deref for Rng {
    type Target = fastrand::Rng;

    fn deref(&self) -> &fastrand::Rng {
        &self.0
    }
}

impl DerefMut for Rng {
    fn deref_mut(&mut self) -> &mut fastrand::Rng {
        &mut self.0
    }
}
