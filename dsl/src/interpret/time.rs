//! The days on which timers are due.

use crate::calendar::{Day, add_months};
use crate::contract::{Due, Period, Timer};

impl Period {
    /// So many periods after `anchor`.
    pub fn after(self, anchor: Day, periods: i64) -> Option<Day> {
        let months_on =
            |months| Day::try_from(add_months(&anchor.into(), &periods.checked_mul(months)?.into())).ok();
        match self {
            Self::Days(days) => anchor.checked_add(periods.checked_mul(days)?),
            Self::Months(months) => months_on(months),
            Self::MonthEnds(months) => months_on(months)?.checked_sub(1),
        }
    }
}

impl Timer {
    /// The day of a turn, counted from 0, whether or not it lies in the term. `None` if there is no such turn,
    /// and for a timer on a variable.
    pub fn due_day(&self, turn: u64) -> Option<Day> {
        match &self.due {
            &Due::Every { period, anchor, skipped, until } => {
                let day = period.after(anchor, i64::try_from(turn).ok()?.checked_add(skipped)?)?;
                until.is_none_or(|until| day <= until).then_some(day)
            }
            Due::On(day) => (turn == 0).then_some(*day),
            Due::Listed(days) => days.get(usize::try_from(turn).ok()?).copied(),
            Due::OnVariable(_) | Due::ForEachId(_) => None,
        }
    }

    /// How many turns are due up to and including `day`.
    pub fn turns_until(&self, day: Day) -> u64 {
        let (mut due, mut not_due) = (0, 1 << 32);
        while due < not_due {
            let turn = u64::midpoint(due, not_due);
            if self.due_day(turn).is_some_and(|due_day| due_day <= day) {
                due = turn + 1;
            } else {
                not_due = turn;
            }
        }
        due
    }
}
