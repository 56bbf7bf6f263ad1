//! Promises as targets, and `enforced` ones also as what the run time refuses.

use std::collections::BTreeSet;

use proof_manifest_dsl::contract::{Comparison, Measure, PlaceId, PlaceKind, PromiseId, Type};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::is_enforced;
use proof_manifest_dsl::value::Number;
use proof_manifest_kernel::{Clause, Hit, Int, Polynomial, denial, variables_of};

use crate::model::builder::{Builder, Values};
use crate::model::formula::Formula;
use crate::model::fraction::Fraction;
use crate::model::lowered::PROBE;
use crate::model::symbol::Symbol;
use crate::model::variable::{Column, Stored};

/// Past this many enforced clauses, a rule lists only those whose variables it writes.
const MOST_IDLE_REFUSALS: usize = 16;

impl Builder<'_> {
    /// Comes before the state is closed, since a promise may define terms of its own.
    pub(crate) fn lay_out_promises(&mut self) {
        let contract = self.contract;
        let bounds = (0..contract.places.len())
            .map(PlaceId)
            .flat_map(|place| [Goal::Floor(place), Goal::Capacity(place)]);
        let promises = (0..contract.promises.len()).map(|promise| Goal::Holds(PromiseId(promise)));
        self.lowered.enforced = bounds.chain(promises).filter(|goal| is_enforced(contract, *goal)).collect();

        for (number, goal) in self.lowered.enforced.clone().into_iter().enumerate() {
            let kept = self.kept_in_a_state(goal).unwrap_or(Formula::TRUE);
            for clause in self.terms.clauses(&kept) {
                let position = self.promises.enforced.len();
                variables_of(&clause)
                    .for_each(|read| self.promises.readers.entry(read).or_default().push(position));
                self.promises.enforced.push((number, clause));
            }
        }
        for (id, promise) in
            contract.promises.iter().enumerate().map(|(id, promise)| (PromiseId(id), promise))
        {
            let is_asked = self.target(Goal::Holds(id)).or(self.target(Goal::Possible(id))).is_some();
            self.promises.is_judged_daily |= is_asked && promise.reads_now && !promise.reads_old;
            if promise.reads_old && (is_asked || promise.enforced) {
                let number = self.lowered.enforced.iter().position(|goal| *goal == Goal::Holds(id));
                self.promises.about_steps.push((id, number));
            }
        }
        for (target, goal) in self.lowered.goals.clone().into_iter().enumerate() {
            if let Some(kept) = self.kept_in_a_state(goal) {
                self.probe_for(target, goal, &kept);
            }
        }
    }

    /// The conditions of the hits on a goal, given what holds where it is not hit.
    fn ways_to_hit(&mut self, goal: Goal, kept: &Formula) -> Vec<Vec<Clause>> {
        if goal.is_reachability() {
            vec![self.terms.clauses(&kept.negated())]
        } else {
            self.terms.clauses(kept).iter().map(denial).collect()
        }
    }

    fn probe_for(&mut self, target: usize, goal: Goal, kept: &Formula) {
        let hits = self.ways_to_hit(goal, kept).into_iter().map(|condition| Hit {
            rule: PROBE,
            prefix: Some(0),
            condition,
        });
        self.lowered.model.targets[target].hits.extend(hits);
    }

    /// What holds in a state that does not hit the goal. `None` for a goal that is hit in another way.
    fn kept_in_a_state(&mut self, goal: Goal) -> Option<Formula> {
        Some(match goal {
            Goal::Floor(place) => self.each_entry_is(Comparison::AtLeast, place, &Number::ZERO),
            Goal::Capacity(place) => match &self.contract[place].kind {
                PlaceKind::Pool { capacity: Some(capacity), .. } => {
                    self.each_entry_is(Comparison::AtMost, place, capacity.at(None))
                }
                _ => Formula::TRUE,
            },
            Goal::RegisterCapacity(register) => {
                self.contract[register].capacity.as_ref().map_or(Formula::TRUE, |capacity| {
                    let count = self.column_total(Column::Member(register));
                    self.terms.at_most(&count, &Polynomial::number(capacity.clone()))
                })
            }
            Goal::Holds(promise) if !self.contract[promise].reads_old => self.is_true(promise),
            Goal::Possible(promise) if !self.contract[promise].reads_old => self.is_true(promise).negated(),
            _ => return None,
        })
    }

    fn each_entry_is(&mut self, comparison: Comparison, place: PlaceId, bound: &Number) -> Formula {
        let Type::Number(numeric) = &self.contract[place].ty else { return self.ill_typed(Formula::FALSE) };
        let each = self.keys_of(self.contract[place].key).into_iter().map(|key| {
            let Some(entry) = self.layout.find(Stored::Cell(Column::Value(place), key)) else {
                return self.ill_typed(Formula::FALSE);
            };
            self.terms.compare(
                comparison,
                &Fraction::of_steps(&entry.into(), &numeric.step),
                &Fraction::constant(bound),
            )
        });
        Formula::all(each.collect::<Vec<_>>())
    }

    /// A promise that cannot be evaluated is not true.
    fn is_true(&mut self, id: PromiseId) -> Formula {
        let promise = &self.contract[id];
        self.run.locals = vec![Symbol::UNBOUND; promise.locals.len()];
        let (truth, is_sound) = self.apart_from_faults(|builder| builder.truth(&promise.condition));
        Formula::all([is_sound, truth])
    }

    /// Comes after the state is closed, since it needs the first totals.
    pub(crate) fn probe_for_conservation(&mut self) {
        let mut holdings = vec![Vec::new(); self.contract.units.len()];
        for (id, place) in self.contract.places.iter().enumerate() {
            if let (PlaceKind::Pool { .. } | PlaceKind::Account, Type::Number(numeric)) =
                (&place.kind, &place.ty)
                && let Measure::Unit(unit) = numeric.measure
                && self.target(Goal::Conservation(unit)).is_some()
            {
                holdings[unit.0]
                    .extend(self.column_total(Column::Value(PlaceId(id))).terms().iter().cloned());
            }
        }
        for (target, goal) in self.lowered.goals.clone().into_iter().enumerate() {
            if let Goal::Conservation(unit) = goal {
                let total = Polynomial::new(std::mem::take(&mut holdings[unit.0]), Int::ZERO);
                let first = total.evaluate(|variable| &self.lowered.model.start[variable.0]);
                self.probe_for(target, goal, &self.terms.equal(&total, &Polynomial::number(first)));
            }
        }
    }

    /// Judges the promises with `old` on the step in progress, and gives the enforced ones' clauses.
    pub(crate) fn judge_step(&mut self, began: Values) -> Vec<(usize, Clause)> {
        self.run.old = began;
        let mut refusals = Vec::new();
        for (promise, number) in self.promises.about_steps.clone() {
            let truth = self.is_true(promise);
            for (goal, kept) in
                [(Goal::Holds(promise), truth.clone()), (Goal::Possible(promise), truth.negated())]
            {
                if let Some(target) = self.target(goal) {
                    let ways = self.ways_to_hit(goal, &kept);
                    self.run.hits.extend(ways.into_iter().map(|condition| (target, None, condition)));
                }
            }
            if let Some(number) = number {
                refusals.extend(self.terms.clauses(&truth).into_iter().map(|clause| (number, clause)));
            }
        }
        refusals
    }

    /// The enforced promises about states, said of the state `after` an event and of each id in hand.
    pub(crate) fn refusals(&mut self, after: &Values) -> Vec<(usize, Clause)> {
        let positions: BTreeSet<usize> = match self.promises.enforced.len() {
            few @ ..=MOST_IDLE_REFUSALS => (0..few).collect(),
            _ => after
                .keys()
                .filter_map(|written| self.promises.readers.get(written))
                .flatten()
                .copied()
                .collect(),
        };
        if positions.is_empty() {
            return Vec::new();
        }
        let mut views = vec![after.clone()];
        for hand in self.run.hands.clone() {
            let mut view = after.clone();
            view.extend(hand.own.iter().map(|(fixed, own)| (*fixed, self.current(*own))));
            self.rederive(&self.layout.kinds[hand.kind.0].derived.clone(), &mut view);
            views.push(view);
        }
        let mut refusals = Vec::new();
        for (number, clause) in positions.into_iter().map(|position| &self.promises.enforced[position]) {
            let said_of = |view: &Values| {
                clause.iter().map(|literal| literal.substitute(|read| view.get(&read))).collect()
            };
            let distinct: BTreeSet<Clause> = views.iter().map(said_of).collect();
            refusals.extend(distinct.into_iter().map(|clause| (*number, clause)));
        }
        refusals
    }
}
