//! Dates as day numbers, and the months that they fall in.
//!
//! A date that a contract computes may lie beyond any calendar library's range, so months are counted in
//! whole 400-year cycles and only the rest is looked up.

use dashu_int::IBig;
use dashu_int::ops::DivRemEuclid;
use jiff::civil::{Date, date};
use jiff::{SignedDuration, Span};

/// Days since 1970-01-01.
pub type Day = i64;

const EPOCH: Date = date(1970, 1, 1);
/// The Gregorian calendar repeats after this many days, which are [`CYCLE_MONTHS`] months.
pub const CYCLE_DAYS: i64 = 146_097;
pub const CYCLE_MONTHS: i64 = 4_800;

pub const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

pub fn day_of(date: Date) -> Day {
    date.duration_since(EPOCH).as_hours() / 24
}

/// `None` outside the years -9999 to 9999.
pub fn date_of(day: Day) -> Option<Date> {
    EPOCH.checked_add(SignedDuration::try_from_hours(day.checked_mul(24)?)?).ok()
}

/// The same day of the month, `months` later, clamped to that month's end.
#[expect(clippy::expect_used, reason = "both remainders are under 400 years, so the date is before 2770")]
pub fn add_months(day: &IBig, months: &IBig) -> IBig {
    let (day_cycles, day) = day.div_rem_euclid(IBig::from(CYCLE_DAYS));
    let (month_cycles, months) = months.div_rem_euclid(IBig::from(CYCLE_MONTHS));
    let within_cycle = || {
        let start = date_of(i64::try_from(day).ok()?)?;
        start.checked_add(Span::new().try_months(i64::try_from(months).ok()?).ok()?).ok()
    };
    (day_cycles + month_cycles) * CYCLE_DAYS + day_of(within_cycle().expect("a date in range"))
}

/// The months from January 1970 to that of the day.
#[expect(clippy::expect_used, reason = "the remainder is under 400 years")]
pub fn month_of(day: &IBig) -> IBig {
    let (cycles, day) = day.div_rem_euclid(IBig::from(CYCLE_DAYS));
    let date = i64::try_from(day).ok().and_then(date_of).expect("a date in range");
    cycles * CYCLE_MONTHS + (i64::from(date.year()) - 1970) * 12 + (date.month() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn months_clamp_to_their_end_in_every_cycle() {
        for (start, months, end) in [
            (date(2027, 1, 31), 1, date(2027, 2, 28)),
            (date(2027, 1, 31), 13, date(2028, 2, 29)),
            (date(2027, 3, 31), -1, date(2027, 2, 28)),
            (date(1600, 1, 30), 6001, date(2100, 2, 28)),
        ] {
            assert_eq!(add_months(&day_of(start).into(), &months.into()), day_of(end).into());
        }
    }
}
