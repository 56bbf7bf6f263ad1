//! What a search for a covering marking ends with.

/// One search keeps about this many entries at most, of some tens of bytes each.
pub(super) const MOST_STORED: usize = 8_000_000;

pub(super) enum Coverage {
    Covered { transitions: Vec<usize>, demand: usize },
    Never,
    GivenUp,
}
