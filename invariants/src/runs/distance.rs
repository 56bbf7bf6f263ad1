//! How near a state is to a goal, and which events can bring it nearer.

use proof_manifest_dsl::contract::EventId;
use proof_manifest_kernel::{Clause, Inequality, Int, Polynomial, Var, variables_of};
use proof_manifest_model::{Origin, StatePart, Translation, TurnKind};
use rustc_hash::FxHashSet;

use crate::point::Point;
use crate::turn_view::TurnView;

const MOST_HITS: usize = 8;

pub struct GoalDistance {
    /// For each way to hit the goal, what it asks of the state.
    ways: Vec<Vec<Clause>>,
    /// Those that make the hit, that write what it reads, or that write what that is worked out from. They ascend.
    pub events: Vec<EventId>,
}

impl GoalDistance {
    pub fn new(translation: &Translation, target: usize) -> Self {
        let model = &translation.model;
        let hits = || model.targets[target].hits.iter().take(MOST_HITS);
        let (mut ways, mut read) = (Vec::new(), FxHashSet::<Var>::default());
        for hit in hits() {
            let (own, turn) = (&model.rules[hit.rule].clauses, translation.turn_of_rule[hit.rule]);
            let reader = TurnView { translation, turn };
            let clauses = own[..hit.prefix.unwrap_or(own.len())]
                .iter()
                .skip(translation.turns[turn].timing)
                .chain(&hit.condition);
            read.extend(clauses.clone().flat_map(variables_of).filter_map(|each| reader.counterpart(each)));
            let said = |clause: &Clause| {
                clause.iter().map(|literal| at_best(&reader, literal)).collect::<Option<Clause>>()
            };
            ways.push(
                clauses.filter_map(said).filter(|clause| variables_of(clause).next().is_some()).collect(),
            );
        }
        let mut sources = Vec::new();
        for (rule, turn) in model.rules.iter().zip(&translation.turn_of_rule) {
            let reader = TurnView { translation, turn: *turn };
            let changes = rule.changes.iter().filter(|(written, _)| read.contains(written));
            sources.extend(
                reader
                    .sources_of_all(changes.map(|(_, change)| change).collect())
                    .into_iter()
                    .filter_map(|each| reader.counterpart(each)),
            );
        }
        read.extend(sources);
        // Nearly every step moves the date.
        read.retain(|each| {
            !matches!(
                translation.state[each.0].origin,
                Origin::Stored(StatePart::Now | StatePart::TurnsToday)
            )
        });
        let bears_on_it = |rule: &usize| {
            hits().any(|hit| hit.rule == *rule)
                || model.rules[*rule].changes.keys().any(|each| read.contains(each))
        };
        let event_of = |rule: usize| match &translation.turns[translation.turn_of_rule[rule]].kind {
            TurnKind::Event { event, .. } => Some(*event),
            _ => None,
        };
        let mut events: Vec<EventId> =
            (0..model.rules.len()).filter(bears_on_it).filter_map(event_of).collect();
        events.dedup();
        Self { ways, events }
    }

    /// Of working out one distance, in ticks.
    pub fn cost(&self) -> usize {
        10 + 14 * self.ways.iter().map(Vec::len).sum::<usize>()
    }

    /// About how many binary digits the gaps have in all, in 4,096ths.
    pub fn distance(&self, point: &Point) -> u64 {
        let gap = |clause: &Clause| clause.iter().map(|literal| digits(-point.value(literal.term()))).min();
        self.ways.iter().map(|way| way.iter().filter_map(gap).sum()).min().unwrap_or(0)
    }
}

/// What the inequality asks of the state, where each argument is at the end of its range that helps most.
fn at_best(reader: &TurnView, literal: &Inequality) -> Option<Inequality> {
    let mut monomials = Vec::new();
    for (monomial, weight) in literal.term().summands() {
        let said: Option<Vec<Var>> = monomial.iter().map(|read| reader.counterpart(*read)).collect();
        monomials.push(match (said, monomial) {
            (Some(said), _) => (said, weight.clone()),
            (None, [only]) => {
                let range = &reader.translation.variable(reader.turn, *only).range;
                (Vec::new(), weight * if *weight > Int::ZERO { &range.high } else { &range.low }.as_ref()?)
            }
            _ => return None,
        });
    }
    Some(Inequality::non_negative(Polynomial::of_monomials(monomials)))
}

/// A logarithm that is the same on every machine: a float's exponent and its leading bits.
fn digits(gap: Int) -> u64 {
    let size = (gap.max(Int::ZERO) + 1u8).to_f64().value();
    (size.to_bits() - 1f64.to_bits()) >> (f64::MANTISSA_DIGITS - 1 - 12)
}
