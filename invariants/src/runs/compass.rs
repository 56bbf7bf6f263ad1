//! How near a state is to a goal, and which events can bring it nearer.

use proof_manifest_dsl::contract::EventId;
use proof_manifest_kernel::{Clause, Int, Var, variables_of};
use proof_manifest_model::{Lowered, TurnKind};
use rustc_hash::FxHashSet;

use crate::point::Point;

const MOST_HITS: usize = 8;

pub struct Compass<'m> {
    /// For each way to hit the goal, its clauses about the state alone.
    ways: Vec<Vec<&'m Clause>>,
    /// Those that make the hit, and those that write what it reads. They ascend.
    pub events: Vec<EventId>,
}

impl<'m> Compass<'m> {
    pub fn new(lowered: &'m Lowered, target: usize) -> Self {
        let model = &lowered.model;
        let hits = || model.targets[target].hits.iter().take(MOST_HITS);
        let (mut ways, mut read) = (Vec::new(), FxHashSet::<Var>::default());
        for hit in hits() {
            let own = &model.rules[hit.rule].clauses;
            let clauses = own[..hit.prefix.unwrap_or(own.len())].iter().chain(&hit.condition);
            read.extend(clauses.clone().flat_map(variables_of).filter(|each| model.is_state(*each)));
            ways.push(
                clauses.filter(|clause| variables_of(clause).all(|each| model.is_state(each))).collect(),
            );
        }
        let bears_on_it = |rule: &usize| {
            hits().any(|hit| hit.rule == *rule)
                || model.rules[*rule].changes.keys().any(|each| read.contains(each))
        };
        let event_of = |rule: usize| match &lowered.turns[lowered.turn_of_rule[rule]].kind {
            TurnKind::Event(sending) => Some(sending.event),
            _ => None,
        };
        let mut events: Vec<EventId> =
            (0..model.rules.len()).filter(bears_on_it).filter_map(event_of).collect();
        events.dedup();
        Self { ways, events }
    }

    /// About how many binary digits the gaps have in all, in 256ths.
    pub fn distance(&self, point: &Point) -> u64 {
        let gap = |clause: &&Clause| clause.iter().map(|literal| digits(-point.value(literal.term()))).min();
        self.ways.iter().map(|way| way.iter().filter_map(gap).sum()).min().unwrap_or(0)
    }
}

/// A logarithm that is the same on every machine: a float's exponent and its leading bits.
fn digits(gap: Int) -> u64 {
    let size = (gap.max(Int::ZERO) + 1u8).to_f64().value();
    (size.to_bits() - 1f64.to_bits()) >> (f64::MANTISSA_DIGITS - 1 - 8)
}
