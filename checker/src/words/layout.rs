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
        let fields = fields.collect();
        Self { fields, width: word as usize + 1, ranges }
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

    /// Appends the row of slots that all fit.
    pub fn pack(&self, slots: impl Iterator<Item = i64>, words: &mut Vec<u64>) {
        let start = words.len();
        words.resize(start + self.width, 0);
        for (field, value) in self.fields.iter().zip(slots) {
            words[start + field.word as usize] |=
                value.wrapping_sub(field.least).cast_unsigned() << field.shift;
        }
    }

    pub fn values<'r>(&'r self, row: &'r [u64]) -> impl Iterator<Item = i64> + 'r {
        self.fields.iter().map(|field| {
            field.least.wrapping_add_unsigned(row[field.word as usize] >> field.shift & field.mask)
        })
    }
}
