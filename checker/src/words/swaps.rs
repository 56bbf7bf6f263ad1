//! Of two orders of the same two events, takes only one. No state is lost, and none is found later.
//!
//! Say `p` leads by `t` to `s`, and `s` by `u` to `x`, and both events only add constants. If `t` cannot have
//! enabled `u`, and `u` cannot disable `t`, then `p` leads to `x` by `u` and then `t` as well. So `u` is left out
//! at `s` if it is numbered before `t`. Of all the moves that lead to `x` from the level before its own, the one
//! with the highest number is never left out, since `t` would be a higher one. And what `u` hits, it hit from `p`.

use super::rule::Rules;

pub struct Swaps {
    /// For each event.
    footprints: Vec<Footprint>,
    /// The first move of each event.
    first_moves: Vec<u64>,
}

/// Sets of slots. Slots may share a bit, which only forbids more swaps.
#[derive(Clone, Copy)]
pub struct Footprint {
    event: usize,
    guarded: u128,
    /// Where it can make some guard true.
    helped: u128,
    hindered: u128,
}

impl Footprint {
    /// Nothing is numbered before it.
    const NONE: Self = Self { event: 0, guarded: 0, helped: 0, hindered: 0 };
}

impl Swaps {
    pub fn new(rules: &Rules) -> Self {
        let bit = |slot: usize| 1_u128 << (slot % 128);
        let guards = rules.events.iter().flat_map(|rule| &rule.guards);
        let capped = guards.filter(|guard| guard.most < i64::MAX).fold(0, |set, guard| set | bit(guard.slot));
        let footprints = rules.events.iter().enumerate().map(|(event, rule)| {
            let Some(shift) = &rule.shift else { return Footprint { event: usize::MAX, ..Footprint::NONE } };
            let changed = |sign| {
                let slots = shift.gains.iter().filter(|(_, gain)| gain.signum() == sign);
                slots.fold(0, |set, (slot, _)| set | bit(*slot))
            };
            let (raised, lowered) = (changed(1), changed(-1));
            let guarded = rule.guards.iter().fold(0, |set, guard| set | bit(guard.slot));
            Footprint {
                event,
                guarded,
                helped: raised | lowered & capped,
                hindered: lowered | raised & capped,
            }
        });
        Self {
            footprints: footprints.collect(),
            first_moves: rules.events.iter().map(|rule| rule.moves.start).collect(),
        }
    }

    #[inline]
    pub fn of_move(&self, by: u64) -> Footprint {
        // Most often each event has one move.
        let guess =
            Some(by.wrapping_sub(1) as usize).filter(|event| self.first_moves.get(*event) == Some(&by));
        let footprint =
            guess.or_else(|| self.first_moves.binary_search(&by).ok()).map(|event| self.footprints[event]);
        footprint.filter(|footprint| footprint.event != usize::MAX).unwrap_or(Footprint::NONE)
    }

    #[inline(always)]
    pub fn could_have_come_first(&self, event: usize, last: Footprint) -> bool {
        let next = &self.footprints[event];
        (next.event < last.event) & (last.helped & next.guarded | next.hindered & last.guarded == 0)
    }
}
