//! How far runs take each end.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::{Contract, PlaceId};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Machine, Observer, State, StepEnd, Write};
use proof_manifest_dsl::trace::Trace;
use proof_manifest_dsl::value::Value;
use proof_manifest_kernel::Int;

use super::extremes::Extreme;
use crate::error::Result;
use crate::finding::Run;
use crate::judge::taken;

pub struct Reached {
    /// For each end, the greatest height at the start or after any line, and the lines that lead there.
    pub farthest: Vec<(Option<Int>, Run)>,
    /// The promises that the runs break.
    pub broken: BTreeMap<Goal, Run>,
}

#[derive(Default)]
struct Seen {
    written: BTreeSet<(PlaceId, Option<Value>)>,
    broken: Vec<Goal>,
}

impl Observer for Seen {
    fn hit(&mut self, goal: Goal) {
        self.broken.extend((!goal.is_reachability()).then_some(goal));
    }

    fn step(&mut self, end: &StepEnd) {
        for write in end.writes() {
            if let Write::Entry { place, key, .. } = write {
                self.written.insert((place, key.cloned()));
            }
        }
    }
}

pub fn replay(
    contract: &Contract,
    start: &State,
    ends: &[Extreme],
    runs: &[Run],
    budget: u64,
) -> Result<Reached> {
    let least_of: BTreeMap<_, usize> =
        ends.iter().enumerate().step_by(2).map(|(at, end)| ((end.place, end.key.clone()), at)).collect();
    let no_lines = Run::from(Trace::new());
    let mut reached =
        Reached { farthest: vec![(None, no_lines.clone()); ends.len()], broken: BTreeMap::new() };
    let mut note = |state: &State, seen: &mut Seen, run: Run| {
        for (place, key) in std::mem::take(&mut seen.written) {
            let variant = key.clone().filter(|key| matches!(key, Value::Variant(_)));
            let (Some(least), Value::Number(balance)) =
                (least_of.get(&(place, variant)), state.get(place, key.as_ref()))
            else {
                continue;
            };
            for at in [*least, least + 1] {
                let height = ends[at].height(balance);
                if height > reached.farthest[at].0 {
                    reached.farthest[at] = (height, run.clone());
                }
            }
        }
        for goal in seen.broken.drain(..) {
            reached.broken.entry(goal).or_insert_with(|| run.clone());
        }
    };

    // Beside the ids that an opening lists, there is always one that is untouched.
    let places: BTreeSet<PlaceId> = ends.iter().map(|end| end.place).collect();
    let listed =
        places.into_iter().flat_map(|place| start.keys(place).into_iter().map(move |key| (place, key)));
    let mut seen = Seen { written: listed.chain(least_of.keys().cloned()).collect(), broken: Vec::new() };
    note(start, &mut seen, no_lines);

    let mut machine = Machine::new(contract, start.clone()).with_budget(budget);
    for run in runs {
        machine.undoing(run, |machine| {
            (1..).zip(run.iter()).try_for_each(|(lines, line)| {
                taken(machine.run(line, &mut seen))
                    .map(|()| note(machine.state(), &mut seen, run.first(lines)))
            })
        })?;
    }
    Ok(reached)
}
