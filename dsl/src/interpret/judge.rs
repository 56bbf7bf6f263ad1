//! Judges promises after a step: only those that read what the step changed.
//!
//! The books mark what was found before, and that still holds of everything else.

use super::books::{Change, Mark};
use super::evaluate::{Evaluated, Evaluation, Stop, number_in};
use crate::contract::{Domain, PlaceId, PlaceKind, PromiseId, PromiseKind, RegisterId, UnitId};
use crate::goal::Goal;
use crate::value::{Number, Value};
use crate::walk::Stored;

/// Stands for every id that was never touched. It is no id, so no log can name it.
const UNTOUCHED_ID: Value = Value::Bool(false);

/// A promise to judge again: wholly, or for one id.
pub(super) type Stale = (PromiseId, Option<Value>);

/// A goal that is newly hit, and the key to blame if there is one.
pub(super) type News = Vec<(Goal, Option<Value>)>;

impl<'c> Evaluation<'_, 'c> {
    /// Computes the sums that are not `known`, and judges everything that a first state can break.
    pub fn judge_everything(&mut self, known: &[Number]) -> Evaluated<'c, ()> {
        let (contract, news) = (self.contract, &mut News::new());
        self.index
            .sums
            .iter()
            .zip(known)
            .for_each(|(sum, total)| self.books.totals[sum.total] = total.clone());
        for sum in self.index.sums.iter().skip(known.len()) {
            for id in self.books.state.ids_in(sum.reads.iter().copied()) {
                let term = self.term(sum, &id)?;
                self.books.totals[sum.total] += term;
            }
        }
        for place in (0..contract.places.len()).map(PlaceId) {
            let untouched = matches!(contract[place].key, Some(Domain::Id(_))).then_some(None);
            for key in self.books.state.keys(place).into_iter().chain(untouched) {
                self.judge_bounds(place, key.as_ref(), news)?;
            }
        }
        (0..contract.registers.len()).for_each(|register| self.judge_register(RegisterId(register), news));
        let promises = (0..contract.promises.len()).map(PromiseId).filter(|id| !contract[*id].reads_old);
        self.judge_promises(&mut promises.map(|id| (id, None)).collect(), 0, news)
    }

    /// Judges the bounds that the changes after `began` touch, and lists the promises that read them.
    pub fn judge_changes(&mut self, began: usize, news: &mut News) -> Evaluated<'c, Vec<Stale>> {
        let mut stale = Vec::new();
        for position in began..self.books.journal.len() {
            let (stored, key) = match &self.books.journal[position] {
                // Of several writes to one entry, the first holds what it was before the step.
                Change::Cell { place, key, other, .. } => {
                    if other.as_ref() == Some(self.books.state.cell(*place, key.as_ref())) {
                        continue;
                    }
                    let (place, key) = (*place, key.clone());
                    self.judge_bounds(place, key.as_ref(), news)?;
                    (Stored::Place(place), key)
                }
                Change::Member { register, value, .. } => {
                    let (register, value) = (*register, value.clone());
                    self.judge_register(register, news);
                    (Stored::Register(register), Some(value))
                }
                &Change::Total { total, .. } if total < self.contract.units.len() => {
                    let is_broken = !self.books.totals[total].is_zero();
                    self.note(Goal::Conservation(UnitId(total)), None, is_broken, news);
                    continue;
                }
                Change::Memory { .. } => {
                    stale.extend(self.index.reading_joins.iter().map(|promise| (*promise, None)));
                    continue;
                }
                _ => continue,
            };
            let readers = self.index.readers(stored);
            self.spend(readers.promises.len() + readers.promises_of_the_id.len())?;
            stale.extend(readers.promises.iter().map(|promise| (*promise, None)));
            stale.extend(readers.promises_of_the_id.iter().map(|promise| (*promise, key.clone())));
        }
        Ok(stale)
    }

    fn note(&mut self, goal: Goal, key: Option<&Value>, is_hit: bool, news: &mut News) {
        if self.books.set_mark(goal, Mark::Hit, key, is_hit) && is_hit {
            news.push((goal, key.filter(|key| **key != UNTOUCHED_ID).cloned()));
        }
    }

    fn judge_bounds(&mut self, place: PlaceId, key: Option<&Value>, news: &mut News) -> Evaluated<'c, ()> {
        let capacity = match &self.contract[place].kind {
            PlaceKind::Pool { capacity, .. } => capacity.as_ref().map(|capacity| capacity.at(key)),
            PlaceKind::Bucket { .. } => None,
            PlaceKind::Account | PlaceKind::Variable => return Ok(()),
        };
        let level = number_in(self.books.state.get(place, key).clone())?;
        self.note(Goal::Floor(place), key, level < Number::ZERO, news);
        self.note(Goal::Capacity(place), key, capacity.is_some_and(|capacity| level > *capacity), news);
        Ok(())
    }

    fn judge_register(&mut self, register: RegisterId, news: &mut News) {
        let count = self.books.count(register).into();
        let is_over = self.contract[register].capacity.as_ref().is_some_and(|capacity| *capacity < count);
        self.note(Goal::RegisterCapacity(register), None, is_over, news);
    }

    /// `old` reads the state at the journal's length `began`.
    pub fn judge_promises(
        &mut self,
        stale: &mut Vec<Stale>,
        began: usize,
        news: &mut News,
    ) -> Evaluated<'c, ()> {
        stale.sort_unstable();
        stale
            .dedup_by(|later, earlier| later.0 == earlier.0 && (earlier.1.is_none() || later.1 == earlier.1));
        for (promise, id) in stale.iter() {
            match &self.index.for_each_id[promise.0] {
                Some(each) if id.is_none() => {
                    let ids = self.books.state.ids_in(each.own.iter().copied());
                    for id in ids.iter().chain([&UNTOUCHED_ID]) {
                        self.judge_promise(*promise, Some(id), began, news)?;
                    }
                }
                _ => self.judge_promise(*promise, id.as_ref(), began, news)?,
            }
        }
        Ok(())
    }

    fn judge_promise(
        &mut self,
        id: PromiseId,
        key: Option<&Value>,
        began: usize,
        news: &mut News,
    ) -> Evaluated<'c, ()> {
        let promise = &self.contract[id];
        let is_possible = promise.kind == PromiseKind::Possible;
        let truth = self.in_frame([], promise.locals.len(), |run| {
            run.began = began;
            let Some((each, key)) = run.index.for_each_id[id.0].as_ref().zip(key) else {
                return run.truth(&promise.condition);
            };
            *run.local(each.aggregate.binder) = key.clone();
            Ok(run.element(each.aggregate)?.map_or(!is_possible, |value| value == Value::Bool(true)))
        });
        let truth = match truth {
            Err(Stop::Halt(halt)) => return Err(Stop::Halt(halt)),
            evaluated => evaluated.ok(),
        };
        if is_possible {
            let goal = Goal::Possible(id);
            if self.books.set_mark(goal, Mark::Undefined, key, truth.is_none()) {
                news.push((goal, None));
            }
            self.note(goal, key, truth == Some(true), news);
        } else {
            if promise.reads_old {
                // Each step that breaks a promise about steps is news.
                self.note(Goal::Holds(id), key, false, news);
            }
            self.note(Goal::Holds(id), key, truth != Some(true), news);
        }
        Ok(())
    }
}
