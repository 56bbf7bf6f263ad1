//! A set of small numbers.

use smallvec::{SmallVec, smallvec};

#[derive(Clone, Default)]
pub struct Bits(SmallVec<[u64; 2]>);

impl Bits {
    /// All numbers below `count`.
    pub fn below(count: usize) -> Self {
        let mut words = smallvec![u64::MAX; count / 64];
        words.push((1 << (count % 64)) - 1);
        Self(words)
    }

    pub fn insert(&mut self, number: usize) {
        if self.0.len() <= number / 64 {
            self.0.resize(number / 64 + 1, 0);
        }
        self.0[number / 64] |= 1 << (number % 64);
    }

    pub fn contains(&self, number: usize) -> bool {
        self.0.get(number / 64).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    pub fn members(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(position, word)| {
            let rests = std::iter::successors(Some(*word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|rest| *rest != 0)
                .map(move |rest| 64 * position + rest.trailing_zeros() as usize)
        })
    }

    pub fn and(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a & b).collect())
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(other.0.iter().chain([&0].into_iter().cycle())).map(|(a, b)| a & !b).collect())
    }

    /// Takes in the other's members, and says whether any was new.
    pub fn absorb(&mut self, other: &Self) -> bool {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        let new =
            self.0.iter_mut().zip(&other.0).map(|(own, other)| other & !std::mem::replace(own, *own | other));
        new.fold(0, |all, new| all | new) != 0
    }

    pub fn covers(&self, other: &Self) -> bool {
        other.0.iter().enumerate().all(|(position, word)| word & !self.0.get(position).unwrap_or(&0) == 0)
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }

    pub fn count_shared(&self, other: &Self) -> u32 {
        self.0.iter().zip(&other.0).map(|(a, b)| (a & b).count_ones()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|word| *word == 0)
    }
}
