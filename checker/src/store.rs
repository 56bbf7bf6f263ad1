//! Every state found, in full: two states are one only if their rows are equal, whatever their hashes.
//!
//! The states are divided into shards, so that threads can add to them without locks.

use rayon::prelude::*;

pub const SHARDS: usize = 1 << SHARD_BITS;
const SHARD_BITS: u32 = 6;
const POSITION_BITS: u32 = u32::BITS - SHARD_BITS;
const POSITION_MASK: u32 = (1 << POSITION_BITS) - 1;
/// Leaves room for what one batch can add.
const MOST_IN_SHARD: usize = POSITION_MASK as usize - (1 << 23);

/// A shard, and a position in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StateId(u32);

impl StateId {
    /// The root's parent.
    pub const NONE: Self = Self(u32::MAX);

    fn parts(self) -> (usize, usize) {
        ((self.0 >> POSITION_BITS) as usize, (self.0 & POSITION_MASK) as usize)
    }
}

pub fn shard_of(spread: u64) -> usize {
    (mix(spread) >> (u64::BITS - SHARD_BITS)) as usize
}

pub fn mix(word: u64) -> u64 {
    let product = u128::from(word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    ((product >> 64) as u64 ^ product as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

pub fn hash(row: &[u64]) -> u64 {
    row.iter().fold(0, |hash, word| mix(hash ^ word))
}

/// Rows on their way to one shard, each after a word that holds its length and its parent.
#[derive(Clone, Default)]
pub struct Arrivals(Vec<u64>);

impl Arrivals {
    #[inline]
    pub fn push(&mut self, parent: StateId, row: &[u64]) {
        let head = (row.len() as u64) << 32 | u64::from(parent.0);
        match row {
            [word] => self.0.extend([head, *word]),
            _ => {
                self.0.push(head);
                self.0.extend_from_slice(row);
            }
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn words(&self) -> usize {
        self.0.len()
    }

    fn iter(&self) -> impl Iterator<Item = (StateId, &[u64])> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let (head, tail) = rest.split_first()?;
            let row;
            (row, rest) = tail.split_at((head >> 32) as usize);
            Some((StateId(*head as u32), row))
        })
    }
}

#[derive(Clone, Default)]
struct Shard {
    width: Option<usize>,
    words: Vec<u64>,
    /// Where each row ends, if they differ in length.
    ends: Vec<usize>,
    parents: Vec<StateId>,
    /// Open addressing. An entry is zero, or some bits of a row's hash above its position plus one.
    table: Vec<u32>,
}

impl Shard {
    #[inline]
    fn row(&self, position: usize) -> &[u64] {
        match self.width {
            Some(width) => &self.words[position * width..][..width],
            None => {
                &self.words
                    [position.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[position]]
            }
        }
    }

    /// Where a search for the hash starts, and the bits of it that an entry keeps.
    #[inline]
    fn home(&self, hash: u64) -> (usize, u32) {
        ((((hash >> 32) * self.table.len() as u64) >> 32) as usize, hash as u32 & !POSITION_MASK)
    }

    /// The free entry for a row that is new, and what to write there apart from its position.
    #[inline]
    fn vacancy(&self, row: &[u64]) -> Option<(usize, u32)> {
        let (mut at, tag) = self.home(hash(row));
        loop {
            let entry = self.table[at];
            if entry == 0 {
                return Some((at, tag));
            }
            if entry & !POSITION_MASK == tag && self.row((entry & POSITION_MASK) as usize - 1).iter().eq(row)
            {
                return None;
            }
            at = if at + 1 == self.table.len() { 0 } else { at + 1 };
        }
    }

    fn add(&mut self, parent: StateId, row: &[u64]) {
        if self.parents.len() * 3 >= self.table.len() * 2 {
            self.rebuild_table(self.table.len().max(8) * 2);
        }
        let Some((at, tag)) = self.vacancy(row) else { return };
        self.words.extend_from_slice(row);
        if self.width.is_none() {
            self.ends.push(self.words.len());
        }
        self.parents.push(parent);
        self.table[at] = tag | self.parents.len() as u32;
    }

    fn rebuild_table(&mut self, size: usize) {
        self.table = vec![0; size];
        for position in 0..self.parents.len() {
            if let Some((at, tag)) = self.vacancy(self.row(position)) {
                self.table[at] = tag | (position as u32 + 1);
            }
        }
    }
}

pub struct Store {
    shards: Vec<Shard>,
    states: u64,
}

impl Store {
    pub fn new(width: Option<usize>) -> Self {
        Self { shards: vec![Shard { width, ..Shard::default() }; SHARDS], states: 0 }
    }

    pub fn states(&self) -> u64 {
        self.states
    }

    pub fn row(&self, state: StateId) -> &[u64] {
        let (shard, position) = state.parts();
        self.shards[shard].row(position)
    }

    pub fn parent(&self, state: StateId) -> Option<StateId> {
        let (shard, position) = state.parts();
        Some(self.shards[shard].parents[position]).filter(|parent| *parent != StateId::NONE)
    }

    /// Counted and not measured, so that every machine stops at the same state. `u64::MAX` once a shard is full.
    pub fn bytes(&self) -> u64 {
        let bytes = |shard: &Shard| match shard.parents.len() {
            MOST_IN_SHARD.. => u64::MAX,
            states => (8 * (shard.words.len() + shard.ends.len()) + 4 * (states + shard.table.len())) as u64,
        };
        self.shards.iter().map(bytes).fold(0, u64::saturating_add)
    }

    /// Adds the rows that each task has for each shard, in the order of the tasks, and lists those that are new.
    pub fn add(&mut self, tasks: &[&[Arrivals]], in_parallel: bool, new: &mut Vec<StateId>) {
        let before: [usize; SHARDS] = std::array::from_fn(|shard| self.shards[shard].parents.len());
        let add = |(number, shard): (usize, &mut Shard)| {
            tasks
                .iter()
                .flat_map(|task| task[number].iter())
                .for_each(|(parent, row)| shard.add(parent, row));
        };
        if in_parallel {
            self.shards.par_iter_mut().enumerate().for_each(add);
        } else {
            self.shards.iter_mut().enumerate().for_each(add);
        }
        for ((number, shard), before) in (0..).zip(&self.shards).zip(before) {
            self.states += (shard.parents.len() - before) as u64;
            new.extend(
                (before..shard.parents.len())
                    .map(|position| StateId(number << POSITION_BITS | position as u32)),
            );
        }
    }

    /// Rewrites every row. No state changes its id.
    pub fn repack(&mut self, rewrite: impl Fn(&[u64], &mut Vec<u64>) + Sync) {
        let mut sample = Vec::new();
        if let Some(shard) = self.shards.iter().find(|shard| !shard.parents.is_empty()) {
            rewrite(shard.row(0), &mut sample);
        }
        self.shards.par_iter_mut().for_each(|shard| {
            let mut words = Vec::with_capacity(shard.parents.len() * sample.len());
            (0..shard.parents.len()).for_each(|position| rewrite(shard.row(position), &mut words));
            (shard.words, shard.width) = (words, Some(sample.len()));
            shard.rebuild_table(shard.table.len());
        });
    }
}
