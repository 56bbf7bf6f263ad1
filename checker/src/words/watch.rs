//! Finds the events whose guards hold without looking at each: most slots of a large net are zero, and an event
//! that needs one to be above zero is only tested when it is.

use super::layout::Layout;
use super::rule::{Guard, Rules};

pub struct Watch {
    /// For each word of a row, the bits of the slots that are watched.
    masks: Vec<u64>,
    by_slot: Vec<Tests>,
    unwatched: Tests,
}

/// Events, each with the end of its guards.
#[derive(Clone, Default)]
struct Tests {
    events: Vec<(u32, usize)>,
    guards: Vec<Guard>,
}

impl Watch {
    pub fn new(rules: &Rules, layout: &Layout) -> Self {
        let by_slot = vec![Tests::default(); rules.slots];
        let mut watch = Self { masks: vec![0; layout.width], by_slot, unwatched: Tests::default() };
        let mut needs = vec![0_usize; rules.slots];
        rules.events.iter().flat_map(|rule| &rule.guards).for_each(|guard| needs[guard.slot] += 1);
        for (rule, event) in rules.events.iter().zip(0..) {
            // Most often empty is a slot that starts so, that the event drains, and that few events need.
            let drains = |slot| {
                rule.shift.iter().flat_map(|shift| &shift.gains).any(|gain| gain.0 == slot && gain.1 < 0)
            };
            let watchable =
                rule.guards.iter().filter(|guard| guard.least > 0 && layout.fields[guard.slot].least == 0);
            let tests = match watchable
                .min_by_key(|guard| (rules.registers[guard.slot] > 0, !drains(guard.slot), needs[guard.slot]))
            {
                Some(guard) => {
                    let field = layout.fields[guard.slot];
                    watch.masks[field.word as usize] |= field.mask << field.shift;
                    &mut watch.by_slot[guard.slot]
                }
                None => &mut watch.unwatched,
            };
            tests.guards.extend(&rule.guards);
            tests.events.push((event, tests.guards.len()));
        }
        watch
    }

    /// Lists them for a state, given as its row and as its slots, and returns the effort.
    #[inline]
    pub fn enabled(&self, layout: &Layout, row: &[u64], slots: &[i64], events: &mut Vec<u32>) -> u64 {
        events.clear();
        let mut effort = self.unwatched.run(slots, events);
        for (word, (bits, mask)) in row.iter().zip(&self.masks).enumerate() {
            layout.slots_in(word, bits & mask, |slot, _| effort += self.by_slot[slot].run(slots, events));
        }
        effort
    }
}

impl Tests {
    #[inline(always)]
    fn run(&self, slots: &[i64], enabled: &mut Vec<u32>) -> u64 {
        let mut start = 0;
        for &(event, end) in &self.events {
            let guards = &self.guards[std::mem::replace(&mut start, end)..end];
            if guards.iter().all(|guard| (guard.least..=guard.most).contains(&slots[guard.slot])) {
                enabled.push(event);
            }
        }
        self.events.len() as u64
    }
}
