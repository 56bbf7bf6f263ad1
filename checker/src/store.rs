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

const PAGE_STATES: usize = 1 << 10;
/// So many rows are looked up together.
const GROUP: usize = 32;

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
    mix(row
        .iter()
        .fold(0, |hash: u64, word| (hash.rotate_left(26) ^ word).wrapping_mul(0xf135_7aea_2e62_a9c5)))
}

/// A state that is new, and the move that first led to it. That is 0 where rows differ in length.
pub type Found = (StateId, u32);

/// Rows on their way to one shard. Each follows a word that holds its parent, and its move or its length.
#[derive(Clone)]
pub struct Arrivals {
    words: Vec<u64>,
    has_lengths: bool,
}

impl Arrivals {
    pub fn new(width: Option<usize>) -> Self {
        Self { words: Vec::new(), has_lengths: width.is_none() }
    }

    #[inline(always)]
    pub fn push(&mut self, parent: StateId, by: u64, row: &[u64]) {
        let note = if self.has_lengths { row.len() as u64 } else { u32::try_from(by).unwrap_or(0).into() };
        self.words.push(note << 32 | u64::from(parent.0));
        match row {
            [word] => self.words.push(*word),
            _ => self.words.extend_from_slice(row),
        }
    }

    pub fn clear(&mut self) {
        self.words.clear();
    }

    pub fn words(&self) -> usize {
        self.words.len()
    }

    fn iter(&self, width: Option<usize>) -> impl Iterator<Item = (Found, &[u64])> {
        let mut rest = &self.words[..];
        std::iter::from_fn(move || {
            let (head, tail) = rest.split_first()?;
            let (row, note) =
                (width.unwrap_or((head >> 32) as usize), width.map_or(0, |_| (head >> 32) as u32));
            rest = &tail[row..];
            Some(((StateId(*head as u32), note), &tail[..row]))
        })
    }
}

/// Rows and their parents, in pages that never move, so that growing wastes no memory.
#[derive(Clone, Default)]
struct Page {
    words: Vec<u64>,
    /// Where each row ends, if they differ in length.
    ends: Vec<usize>,
    parents: Vec<StateId>,
}

#[derive(Clone, Default)]
struct Shard {
    width: Option<usize>,
    pages: Vec<Page>,
    states: usize,
    /// The moves that led to the states which are not handed out yet.
    moves: Vec<u32>,
    words: usize,
    /// Open addressing. An entry is zero, or some bits of a row's hash above its position plus one.
    table: Vec<u32>,
}

impl Shard {
    #[inline(always)]
    fn row(&self, position: usize) -> &[u64] {
        let (Page { words, ends, .. }, position) =
            (&self.pages[position / PAGE_STATES], position % PAGE_STATES);
        match self.width {
            Some(width) => &words[position * width..][..width],
            None => &words[position.checked_sub(1).map_or(0, |before| ends[before])..ends[position]],
        }
    }

    /// Where a search for the hash starts, and the bits of it that an entry keeps.
    #[inline(always)]
    fn home(&self, hash: u64) -> (usize, u32) {
        (((hash >> 32).wrapping_mul(self.table.len() as u64) >> 32) as usize, hash as u32 & !POSITION_MASK)
    }

    /// The first entry from `at` on that is free, or holds a row that `is_sought`.
    #[inline(always)]
    fn probe(&self, mut at: usize, is_sought: impl Fn(u32) -> bool) -> usize {
        while self.table[at] != 0 && !is_sought(self.table[at]) {
            at = (at + 1) & (self.table.len() - 1);
        }
        at
    }

    /// Most of the time goes to waiting for memory. So each group's entries, and then their rows, are first read
    /// in loops that branch on none of them, which lets the processor wait for them all at once.
    fn add_all<'r>(&mut self, mut rows: impl Iterator<Item = (Found, &'r [u64])>) {
        let mut group = [((StateId::NONE, 0), &[][..], 0); GROUP];
        loop {
            let filled =
                group.iter_mut().zip(&mut rows).map(|(slot, (parent, row))| *slot = (parent, row, hash(row)));
            let count = filled.count();
            if count == 0 {
                return;
            }
            while (self.states + count) * 3 >= self.table.len() * 2 {
                self.rebuild_table(self.table.len().max(8) * 2);
            }
            if self.states > PAGE_STATES {
                let mut entries = [0; GROUP];
                entries
                    .iter_mut()
                    .zip(&group[..count])
                    .for_each(|(entry, row)| *entry = self.table[self.home(row.2).0]);
                let first_word =
                    |entry: &u32| self.row((entry & POSITION_MASK).saturating_sub(1) as usize).first();
                std::hint::black_box(
                    entries[..count].iter().filter_map(first_word).fold(0, |all, word| all ^ word),
                );
            }
            group[..count].iter().for_each(|&(parent, row, hash)| self.add(parent, row, hash));
        }
    }

    #[inline(always)]
    fn add(&mut self, (parent, by): Found, row: &[u64], hash: u64) {
        let (home, tag) = self.home(hash);
        let at = self.probe(home, |entry| {
            entry & !POSITION_MASK == tag && self.row((entry & POSITION_MASK) as usize - 1).iter().eq(row)
        });
        if self.table[at] != 0 {
            return;
        }
        if self.states.is_multiple_of(PAGE_STATES) {
            // The first page grows as it fills, so that a small search stays small.
            let states = self.states.min(PAGE_STATES);
            let (words, parents) = (Vec::with_capacity(states * row.len()), Vec::with_capacity(states));
            self.pages.push(Page { words, ends: Vec::new(), parents });
        }
        let page = &mut self.pages[self.states / PAGE_STATES];
        page.words.extend_from_slice(row);
        page.parents.push(parent);
        self.moves.push(by);
        if self.width.is_none() {
            page.ends.push(page.words.len());
        }
        self.words += row.len() + usize::from(self.width.is_none());
        self.states += 1;
        self.table[at] = tag | self.states as u32;
    }

    /// `size` is a power of two.
    fn rebuild_table(&mut self, size: usize) {
        self.table.clear();
        self.table.resize(size, 0);
        for position in 0..self.states {
            let (home, tag) = self.home(hash(self.row(position)));
            let at = self.probe(home, |_| false);
            self.table[at] = tag | (position as u32 + 1);
        }
    }

    fn repack(&mut self, width: usize, rewrite: impl Fn(&[u64], &mut Vec<u64>)) {
        let Some(old_width) = self.width.replace(width) else { return };
        for page in &mut self.pages {
            let mut words = Vec::with_capacity(page.parents.capacity() * width);
            page.words.chunks(old_width).for_each(|row| rewrite(row, &mut words));
            page.words = words;
        }
        self.words = self.states * width;
        self.rebuild_table(self.table.len());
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
        let page = &self.shards[shard].pages[position / PAGE_STATES];
        Some(page.parents[position % PAGE_STATES]).filter(|parent| *parent != StateId::NONE)
    }

    /// Counted and not measured, so that every machine stops at the same state. `u64::MAX` once a shard is full.
    pub fn bytes(&self) -> u64 {
        let bytes = |shard: &Shard| match shard.states {
            MOST_IN_SHARD.. => u64::MAX,
            states => (8 * shard.words + 4 * (states + shard.table.len())) as u64,
        };
        self.shards.iter().map(bytes).fold(0, u64::saturating_add)
    }

    /// Adds the rows that each task has for each shard, in the order of the tasks, and lists those that are new.
    pub fn add(&mut self, tasks: &[&[Arrivals]], in_parallel: bool, new: &mut Vec<Found>) {
        let add = |(number, shard): (usize, &mut Shard)| {
            if tasks.iter().any(|task| task[number].words() > 0) {
                let width = shard.width;
                shard.add_all(tasks.iter().flat_map(|task| task[number].iter(width)));
            }
        };
        if in_parallel {
            self.shards.par_iter_mut().enumerate().for_each(add);
        } else {
            self.shards.iter_mut().enumerate().for_each(add);
        }
        for (number, shard) in (0..).zip(&mut self.shards).filter(|(_, shard)| !shard.moves.is_empty()) {
            self.states += shard.moves.len() as u64;
            let positions = shard.states - shard.moves.len()..shard.states;
            new.extend(
                positions
                    .map(|position| StateId(number << POSITION_BITS | position as u32))
                    .zip(shard.moves.drain(..)),
            );
        }
    }

    /// Rewrites every row. No state changes its id.
    pub fn repack(&mut self, rewrite: impl Fn(&[u64], &mut Vec<u64>) + Sync) {
        let mut sample = Vec::new();
        if let Some(shard) = self.shards.iter().find(|shard| shard.states > 0) {
            rewrite(shard.row(0), &mut sample);
        }
        self.shards.par_iter_mut().for_each(|shard| shard.repack(sample.len(), &rewrite));
    }
}
