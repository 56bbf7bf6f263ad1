//! How a state's slots are packed into words: each in as few bits as the values seen so far need.

/// Where one slot is: `(word >> shift) & mask` is its value less `least`.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub least: i64,
    pub mask: u64,
    pub word: u32,
    pub shift: u32,
    /// A state's spread is the sum of its values times these, so that a write updates it in one step.
    pub weight: u64,
}

impl Field {
    /// What the field would hold for the value, if that fits.
    #[inline]
    pub fn bits(&self, value: i64) -> Option<u64> {
        Some(value.wrapping_sub(self.least).cast_unsigned())
            .filter(|bits| value >= self.least && *bits <= self.mask)
    }
}

#[derive(Clone)]
pub struct Layout {
    pub fields: Vec<Field>,
    pub width: usize,
    /// For each bit of a row, the slot that it belongs to.
    owners: Vec<u32>,
    /// For each slot, the least and the most that it is known to need.
    ranges: Vec<(i64, i64)>,
}

impl Layout {
    pub fn new(ranges: Vec<(i64, i64)>) -> Self {
        let (mut word, mut used) = (0, 0);
        let fields = ranges.iter().zip(0..).map(|(&(least, most), slot)| {
            let bits = (u64::BITS - most.abs_diff(least).leading_zeros()).max(1);
            if used + bits > u64::BITS {
                (word, used) = (word + 1, 0);
            }
            used += bits;
            Field {
                least,
                mask: u64::MAX >> (u64::BITS - bits),
                word,
                shift: used - bits,
                weight: crate::store::mix(slot),
            }
        });
        let fields: Vec<Field> = fields.collect();
        let width = word as usize + 1;
        let mut owners = vec![0; width * 64];
        for (field, slot) in fields.iter().zip(0..) {
            owners[(field.word * 64 + field.shift) as usize..][..field.mask.count_ones() as usize].fill(slot);
        }
        Self { fields, width, owners, ranges }
    }

    /// A layout that also holds these values of slots. A range that grows at least doubles, so it grows seldom.
    pub fn widened(&self, misfits: impl Iterator<Item = (usize, i64)>) -> Self {
        let mut ranges = self.ranges.clone();
        for (slot, value) in misfits {
            let (Field { least, mask, .. }, range) = (self.fields[slot], &mut ranges[slot]);
            range.1 = range.1.max(least.saturating_add_unsigned(mask)).max(value);
            if value < least {
                range.0 = range.0.min(value).min(least.saturating_sub_unsigned(mask.saturating_add(1)));
            }
        }
        Self::new(ranges)
    }

    /// Returns the state's spread.
    #[inline]
    pub fn unpack(&self, row: &[u64], slots: &mut [i64]) -> u64 {
        self.fields.iter().zip(slots).fold(0, |spread, (field, slot)| {
            *slot = field.least.wrapping_add_unsigned(row[field.word as usize] >> field.shift & field.mask);
            spread.wrapping_add(field.weight.wrapping_mul(slot.cast_unsigned()))
        })
    }

    /// Visits each slot that has one of these bits of a row's word.
    #[inline(always)]
    pub fn slots_in(&self, word: usize, mut bits: u64, mut visit: impl FnMut(usize, &Field)) {
        while bits != 0 {
            let slot = self.owners[word * 64 + bits.trailing_zeros() as usize] as usize;
            let field = &self.fields[slot];
            bits &= !(field.mask << field.shift);
            visit(slot, field);
        }
    }

    /// Changes slots that hold the row `from` to hold the row `to`, and returns what their spread gains. States
    /// that are searched together differ in few slots.
    #[inline]
    pub fn update(&self, from: &mut [u64], to: &[u64], slots: &mut [i64]) -> u64 {
        let mut gain = 0_u64;
        for (word, (from, to)) in from.iter_mut().zip(to).enumerate() {
            self.slots_in(word, std::mem::replace(from, *to) ^ to, |slot, field| {
                let value = field.least.wrapping_add_unsigned(to >> field.shift & field.mask);
                let change = value.wrapping_sub(std::mem::replace(&mut slots[slot], value));
                gain = gain.wrapping_add(field.weight.wrapping_mul(change.cast_unsigned()));
            });
        }
        gain
    }

    /// Appends the row of slots that all fit.
    pub fn pack(&self, slots: impl Iterator<Item = i64>, words: &mut Vec<u64>) {
        let start = words.len();
        words.resize(start + self.width, 0);
        for (field, value) in self.fields.iter().zip(slots) {
            words[start + field.word as usize] |=
                value.wrapping_sub(field.least).cast_unsigned() << field.shift;
        }
    }

    /// What appends a row of this layout as one of the `wider`.
    pub fn rewriter(self, wider: &Self) -> impl Fn(&[u64], &mut Vec<u64>) + Sync {
        let mut least = Vec::new();
        wider.pack(self.fields.iter().map(|field| field.least), &mut least);
        move |row, words| {
            let start = words.len();
            words.extend_from_slice(&least);
            for (word, bits) in row.iter().enumerate() {
                self.slots_in(word, *bits, |slot, field| {
                    let to = &wider.fields[slot];
                    words[start + to.word as usize] += (bits >> field.shift & field.mask) << to.shift;
                });
            }
        }
    }
}
