//! What the model knows about the lengths of months.

use std::sync::LazyLock;

use dashu_int::ops::DivRemEuclid;
use proof_manifest_kernel::Int;

use proof_manifest_dsl::calendar::{CYCLE_DAYS, CYCLE_MONTHS};

/// The first day of each month in two cycles of 400 years, counted from a 1 January that begins one.
static FIRST_DAYS: LazyLock<Vec<i64>> = LazyLock::new(|| {
    let lengths = (0..2 * CYCLE_MONTHS).map(|month| {
        let first = jiff::civil::date((month / 12) as i16, (month % 12) as i8 + 1, 1);
        i64::from(first.days_in_month())
    });
    lengths.scan(0, |day, length| Some(std::mem::replace(day, *day + length))).collect()
});

/// The least and the most that adding `months` can add to a date. Clamping to a month's end keeps the
/// distance between that of two first days and that of the first days one month on, so first days suffice.
pub fn days_in(months: &Int) -> (Int, Int) {
    let (cycles, rest) = months.div_rem_euclid(Int::from(CYCLE_MONTHS));
    let later = &FIRST_DAYS[usize::try_from(rest).unwrap_or(0)..];
    let distances = || FIRST_DAYS.iter().zip(later).map(|(from, to)| to - from);
    let whole = cycles * CYCLE_DAYS;
    (&whole + distances().min().unwrap_or(0), whole + distances().max().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proof_manifest_dsl::calendar::add_months;

    #[test]
    fn the_distances_are_the_least_and_the_most() {
        // These years hold 2100, which is no leap year.
        for months in [-13, -1, 0, 1, 2, 6, 12, 49].map(Int::from) {
            let distances = || (45_000..50_000).map(|day| add_months(&Int::from(day), &months) - day);
            assert_eq!(days_in(&months), (distances().min().unwrap(), distances().max().unwrap()));
        }
    }
}
