//! How time passes in a search: by ticks, each to the next day on which something can differ.

use proof_manifest_dsl::calendar::{CYCLE_DAYS, CYCLE_MONTHS, Day};
use proof_manifest_dsl::contract::{Contract, Due, Period, Timer, TimerId};

pub struct Clock<'c> {
    contract: &'c Contract,
    /// Nothing reads the date, so the days between two timed steps are alike.
    skips_idle_days: bool,
    is_endless: bool,
}

#[derive(Clone, Debug)]
pub struct Tick {
    pub day: Day,
    /// The timers with fixed days that are due, and those on a variable, which may be.
    pub timers: Vec<TimerId>,
    /// Whether it adds nothing to the depth. Under a term with an end, no tick does.
    pub is_free: bool,
}

impl<'c> Clock<'c> {
    pub fn new(contract: &'c Contract, reads_date: bool, reduction: bool) -> Self {
        let is_endless = contract.term.is_some_and(|term| term.last.is_none());
        Self { contract, skips_idle_days: !reads_date && (reduction || is_endless), is_endless }
    }

    /// False if a level would hold dates without end: the term has none, and no step need ever come.
    pub fn covers_every_date(&self) -> bool {
        !self.is_endless || self.skips_idle_days || self.contract.timers.iter().any(is_periodic)
    }

    /// At least how many dates a first event can have.
    pub fn first_level_days(&self, now: Option<Day>) -> u64 {
        let last = self.contract.term.and_then(|term| term.last).filter(|_| !self.skips_idle_days);
        last.zip(now).map_or(1, |(last, now)| last.abs_diff(now) + 1)
    }

    pub fn tick_after(&self, now: Day) -> Option<Tick> {
        let timers = &self.contract.timers;
        let next_due: Vec<Option<Day>> = timers.iter().map(|timer| first_due_after(timer, now)).collect();
        let day = if self.skips_idle_days { *next_due.iter().flatten().min()? } else { now + 1 };
        if self.contract.term?.last.is_some_and(|last| last < day) {
            return None;
        }
        let is_due = |timer: &usize| next_due[*timer] == Some(day) || timers[*timer].due.variable().is_some();
        let due: Vec<TimerId> = (0..timers.len()).filter(is_due).map(TimerId).collect();
        let is_step = self.is_endless && due.iter().any(|timer| is_periodic(&timers[timer.0]));
        Some(Tick { day, timers: due, is_free: !is_step && self.covers_every_date() })
    }
}

fn is_periodic(timer: &Timer) -> bool {
    matches!(timer.due, Due::Every { until: None, .. })
}

fn first_due_after(timer: &Timer, now: Day) -> Option<Day> {
    // Months differ from their mean by less than a month, so two turns before the estimate are not late.
    let estimate = match timer.due {
        Due::Every { period: Period::Days(days), anchor, .. } => (now - anchor) / days,
        Due::Every { period: Period::Months(months) | Period::MonthEnds(months), anchor, .. } => {
            (now - anchor) * CYCLE_MONTHS / CYCLE_DAYS / months
        }
        _ => 0,
    };
    (u64::try_from(estimate - 2).unwrap_or(0)..).map_while(|turn| timer.due_day(turn)).find(|day| *day > now)
}
