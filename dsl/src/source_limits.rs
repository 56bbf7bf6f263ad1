//! How large a contract may be. Each limit is far above real use, and `docs/limits.md` lists them.

pub const SOURCE_BYTES: usize = 64 << 20;
/// Words, signs and comments together.
pub const TOKENS: usize = 2_000_000;
/// With those that its uses bring in.
pub const DECLARATIONS: usize = 100_000;
pub const NAME_BYTES: usize = 1_000;
/// In a number that is written, and in the numerator or denominator of a constant that is computed.
pub const DIGITS: usize = 1_000;
pub const DECIMALS: usize = 36;
/// Brackets, blocks and operators inside one another, with calls expanded. A flat chain of `+`, `and` or `or`
/// is one level.
pub const NESTING: usize = 200;
/// The terms that a contract gains when its calls, loops over enums, `_` arms and senders are written out.
pub const EXPANSION: usize = 2_000_000;
/// Of all places together that are keyed by an enum.
pub const KEYED_ENTRIES: usize = 50_000;
pub const LIST_LENGTH: usize = 1_000_000;
/// The schedules, refills and judged days of a term that has an end.
pub const TIMED_STEPS: u64 = 1_000_000;
/// The units that one product multiplies and divides by.
pub const UNIT_POWER: i32 = 64;
/// No more errors than this are reported.
pub const ERRORS: usize = 100;
/// Of one id's pattern, once it is compiled.
pub const PATTERN_BYTES: usize = 1 << 20;
pub const HOLIDAYS: usize = 2_000;
/// The dates of a schedule that is shifted to business days, the numbers of a range, and the size of an exponent.
pub const PERIODS: usize = 1_200;
pub const BANDS: usize = 100;
/// The steps of one way out.
pub const WAY_OUT_STEPS: usize = 12;
/// The operations of all of a contract's worked examples together.
pub const EXAMPLE_WORK: u64 = 50_000_000;
/// Uses inside one another.
pub const USE_DEPTH: usize = 8;
pub const USES: usize = 10_000;
/// The other sources that one contract reads.
pub const FILES: usize = 200;
