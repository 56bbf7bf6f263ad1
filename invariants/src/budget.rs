//! Work is counted, never timed, so that the same source gives the same result on any machine.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// One unit is about a fifth of a microsecond on a usual machine.
#[derive(Debug)]
pub struct Budget {
    /// In sixteenths of a unit, which is about one arithmetic operation.
    spent: Cell<u64>,
    limit: Cell<u64>,
    /// Once it is set, nothing is left.
    stop: Option<Arc<AtomicBool>>,
}

const TICKS_PER_UNIT: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfBudget;

pub type Budgeted<T> = Result<T, OutOfBudget>;

impl Budget {
    pub fn of(units: u64) -> Self {
        Self { spent: Cell::new(0), limit: Cell::new(units.saturating_mul(TICKS_PER_UNIT)), stop: None }
    }

    pub fn until(self, stop: &Arc<AtomicBool>) -> Self {
        Self { stop: Some(stop.clone()), ..self }
    }

    /// One that is counted apart, and is stopped with this one.
    pub fn apart(&self, units: u64) -> Self {
        Self { stop: self.stop.clone(), ..Self::of(units) }
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed))
    }

    /// Counts so many arithmetic operations.
    pub fn tick(&self, ticks: usize) {
        self.spent.set(self.spent.get().saturating_add(ticks as u64));
    }

    pub fn spend(&self, units: u64) -> Budgeted<()> {
        self.spent.set(self.spent.get().saturating_add(units.saturating_mul(TICKS_PER_UNIT)));
        self.check()
    }

    pub fn check(&self) -> Budgeted<()> {
        if self.spent.get() < self.limit.get() && !self.is_stopped() { Ok(()) } else { Err(OutOfBudget) }
    }

    pub fn spent(&self) -> u64 {
        self.spent.get() / TICKS_PER_UNIT
    }

    pub fn left(&self) -> u64 {
        if self.is_stopped() { 0 } else { self.limit.get().saturating_sub(self.spent.get()) / TICKS_PER_UNIT }
    }

    /// Lets `inside` spend at most so many of the units that are left.
    pub fn at_most<T>(&self, units: u64, inside: impl FnOnce() -> T) -> T {
        let share = self.spent.get().saturating_add(units.saturating_mul(TICKS_PER_UNIT));
        let outer = self.limit.replace(self.limit.get().min(share));
        let result = inside();
        self.limit.set(outer);
        result
    }
}
