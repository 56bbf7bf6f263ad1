//! The first day of each month in the Gregorian calendar. Months and days both count from 1 January 1970.

use std::sync::{LazyLock, OnceLock};

use dashu_int::ops::DivRemEuclid;

use crate::polynomial::Int;

/// The calendar repeats after this many months, which are [`CYCLE_DAYS`] days.
pub const CYCLE_MONTHS: i32 = 4_800;
pub const CYCLE_DAYS: i32 = 146_097;

/// For each month of two cycles.
static FIRST_DAYS: LazyLock<Vec<i32>> = LazyLock::new(|| {
    let lengths = (0..2 * CYCLE_MONTHS).map(|month| {
        let year = 1970 + month / 12;
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        [31, 28 + i32::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month as usize % 12]
    });
    lengths.scan(0, |day, length| Some(std::mem::replace(day, *day + length))).collect()
});

/// The days in the whole cycles among so many months, and the first days from the month that is left over.
fn in_cycles(months: &Int) -> (Int, &'static [i32]) {
    let (cycles, rest) = months.div_rem_euclid(Int::from(CYCLE_MONTHS));
    (cycles * CYCLE_DAYS, &FIRST_DAYS[usize::try_from(rest).unwrap_or_default()..])
}

pub fn first_day(month: &Int) -> Int {
    let (days, rest) = in_cycles(month);
    days + rest[0]
}

/// The least that `first_day(m + months) - first_day(m)` is for any `m`.
pub(crate) fn least_days_in(months: &Int) -> Int {
    static KNOWN: [OnceLock<i32>; CYCLE_MONTHS as usize] = [const { OnceLock::new() }; _];
    let (days, later) = in_cycles(months);
    let least = || FIRST_DAYS.iter().zip(later).map(|(from, to)| to - from).min().unwrap_or_default();
    days + *KNOWN[FIRST_DAYS.len() - later.len()].get_or_init(least)
}

/// The least that `sign · (CYCLE_MONTHS · first_day(m) - CYCLE_DAYS · m)` is for any `m`. The sign is 1 or -1.
pub(crate) fn least_drift(sign: i32) -> i32 {
    static KNOWN: [OnceLock<i32>; 2] = [const { OnceLock::new() }; _];
    let drifts = FIRST_DAYS.iter().zip(0..CYCLE_MONTHS).map(|(day, m)| CYCLE_MONTHS * day - CYCLE_DAYS * m);
    *KNOWN[usize::from(sign > 0)].get_or_init(|| drifts.map(|drift| sign * drift).min().unwrap_or_default())
}
