//! Terms of months and years, and dates near the days on which their timers are due.

use proof_manifest_dsl::calendar::add_months;

use super::Writer;

/// 1 October of 1969, 1999, 2027 and 2099. The next February is short, long, long and short, each by its own rule.
const OCTOBERS: [i64; 4] = [-92, 10_865, 21_092, 47_390];

fn months_after(day: i64, months: i32) -> i64 {
    add_months(&day.into(), &months.into()).try_into().unwrap_or(day)
}

impl Writer {
    /// The first day, and how many follow it.
    pub(super) fn term_of_months(&mut self) -> (i64, i32) {
        let month = months_after(self.pick(&OCTOBERS), self.random.i32(0..8));
        let first = month + if self.chance(50) { self.random.i64(27..31) } else { self.random.i64(0..31) };
        let months = self.pick(&[2, 2, 3, 3, 4, 6, 12, 13, 25]);
        (first, (months_after(first, months) - first) as i32 + self.random.i32(-1..=2))
    }

    pub(super) fn period_of_months(&mut self) -> &'static str {
        match self.term.1 {
            ..89 => "month",
            89..364 => self.pick(&["month", "month", "quarter"]),
            _ => self.pick(&["month", "quarter", "quarter", "year"]),
        }
    }

    /// So many days into the term.
    pub(super) fn day_in_the_term(&mut self) -> i32 {
        let (first, length) = self.term;
        if !self.features.months || self.chance(25) {
            return self.random.i32(0..=length);
        }
        let due = months_after(first, self.random.i32(0..=length / 30));
        ((due - first) as i32 + self.random.i32(-2..=2)).clamp(0, length)
    }

    pub(super) fn months_on(&mut self, date: &str) -> String {
        let later = format!("add_months({date}, {})", self.pick(&[1, 1, 1, 2, 3, 12, -1, -1]));
        match self.random.u8(..8) {
            0 => format!("add_months({later}, {})", self.pick(&[1, -1])),
            1 | 2 => format!("({later} - {} days)", self.pick(&[1, 28, 29, 30, 31])),
            _ => later,
        }
    }

    /// A counter of months, with promises that turn on how long a month can be.
    pub(super) fn count_the_months(&mut self) {
        let (start, period) = (self.steps(super::Sort::Date, 0), self.period_of_months());
        self.line(format!(
            "var ticks: int = 0\nvar ticked: date = {start}
schedule tick every {period} {{ set ticks = ticks + 1\nset ticked = now }}"
        ));
        let months = match period {
            "month" => 1,
            "quarter" => 3,
            _ => 12,
        };
        let days = months * 61 / 2 + self.random.i32(-3..=1);
        let claim = match self.random.u8(..4) {
            0 => format!("ticked - {start} >= ticks * {days} days"),
            1 => format!("ticked - old(ticked) <= {days} days"),
            2 => format!("ticked == old(ticked) or ticked == add_months(old(ticked), {months})"),
            _ => format!("ticks <= {}", self.term.1 / 30 / months - self.random.i32(0..=1)),
        };
        self.line(format!("invariant by_the_calendar: {claim}"));
    }
}
