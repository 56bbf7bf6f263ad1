//! How near the runs and the bounds have come to each other.

use dashu_int::ops::Abs;
use proof_manifest_kernel::Int;

use super::climb::Climber;

/// A run that comes within this part of its bound leaves nothing worth harder work.
const NEAR: u16 = 500;
/// An aim that is not near its bound is climbed so many times as often as one that is.
const FAR_WEIGHT: usize = 4;

/// Each list is by aim.
pub struct Standing {
    pub reached: Vec<Int>,
    bounds: Vec<Option<Int>>,
    /// It has no bound, and runs rise for as long as they are let.
    pub is_endless: Vec<bool>,
}

impl Standing {
    pub fn of(climber: &Climber, bounds: Vec<Option<Int>>) -> Self {
        let is_endless = bounds
            .iter()
            .zip(&climber.records)
            .map(|(bound, record)| bound.is_none() && record.seems_endless());
        Self { reached: climber.heights(), is_endless: is_endless.collect(), bounds }
    }

    fn is_far(&self, aim: usize) -> bool {
        self.bounds[aim].as_ref().is_some_and(|bound| !is_near(&self.reached[aim], bound))
    }

    pub fn has_a_wide_gap(&self) -> bool {
        (0..self.bounds.len()).any(|aim| self.is_far(aim))
    }

    /// Whether some aim has no bound, though it may well have an end.
    pub fn lacks_a_bound(&self) -> bool {
        self.bounds.iter().zip(&self.is_endless).any(|(bound, is_endless)| bound.is_none() && !is_endless)
    }

    /// Each aim as often as it should be chosen.
    pub fn worth_climbing(&self) -> Vec<usize> {
        let weight = |aim: usize| match &self.bounds[aim] {
            _ if self.is_far(aim) => FAR_WEIGHT,
            Some(bound) => usize::from(*bound > self.reached[aim]),
            None => usize::from(!self.is_endless[aim]),
        };
        (0..self.bounds.len()).flat_map(|aim| std::iter::repeat_n(aim, weight(aim))).collect()
    }

    /// What has no bound may have no end, so getting farther there does not count.
    pub fn has_risen_since(&self, before: &Self) -> bool {
        let mut each = self.bounds.iter().zip(self.reached.iter().zip(&before.reached));
        each.any(|(bound, (now, before))| {
            bound.as_ref().is_some_and(|bound| !is_small(&(now - before), bound))
        })
    }

    pub fn has_fallen_since(&self, before: &Self) -> bool {
        self.bounds.iter().zip(&before.bounds).any(|pair| match pair {
            (Some(now), Some(before)) => !is_near(now, before),
            (now, before) => now != before,
        })
    }
}

fn is_small(difference: &Int, beside: &Int) -> bool {
    difference * NEAR <= beside.abs()
}

pub fn is_near(reached: &Int, bound: &Int) -> bool {
    is_small(&(bound - reached), bound)
}
