//! Follows each turn of the interpreter in the model.

use std::collections::VecDeque;

use proof_manifest_dsl::contract::{Contract, KindId, TimerId};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Fault, Observer, State, StepEnd, Turn};
use proof_manifest_dsl::trace::Call;
use proof_manifest_dsl::value::Value;
use proof_manifest_kernel::{Int, Polynomial, Rule, Var};
use proof_manifest_model::{Column, Key, Origin, PROBE, StatePart, Translation, TurnKind};
use proof_manifest_testkit::wander::{IDS, id};

use super::path::{Path, Views, first_day};
use super::scene::Scene;

/// Enough for a few loops, one inside another, over the short lists of a random run.
const MOST_RULES: usize = 200;

/// Why the model was not seen to do what the interpreter did. The later is the less certain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Miss {
    NotAllowed,
    SolverUnsure,
    PathTooLong,
}

/// The first success, or else the least certain miss.
fn any(attempts: impl Iterator<Item = Result<(), Miss>>) -> Result<(), Miss> {
    let mut worst = Miss::NotAllowed;
    for attempt in attempts {
        let Err(miss) = attempt else { return Ok(()) };
        worst = worst.max(miss);
    }
    Err(worst)
}

fn possible(path: Path) -> Result<(), Miss> {
    path.has_solution().ok_or(Miss::SolverUnsure)?.then_some(()).ok_or(Miss::NotAllowed)
}

fn assume_all_of(scene: &Scene, path: &mut Path, rule: &Rule) {
    scene.assume(path, rule, &rule.clauses);
    path.assume(rule.refusals.iter().map(|(_, clause)| clause));
}

fn take(scene: &Scene, path: &mut Path, rule: &Rule) {
    assume_all_of(scene, path, rule);
    let after =
        rule.changes.iter().map(|(variable, by)| (*variable, path.value(&(by + &(*variable).into()))));
    let after: Vec<_> = after.collect();
    path.values.extend(after);
}

pub struct Follower<'c> {
    contract: &'c Contract,
    translation: &'c Translation,
    before: Views,
    now: Views,
    /// The model's turn for the interpreter's latest, its day, and its call.
    turn: Option<usize>,
    day: Option<i64>,
    call: Option<Call>,
    /// The day on which the model last took a turn.
    model_day: Option<i64>,
    days: Vec<Value>,
    pub turns_followed: usize,
    pub objections: Vec<String>,
}

impl<'c> Follower<'c> {
    pub fn new(contract: &'c Contract, translation: &'c Translation, start: &State) -> Self {
        let (before, now, turn, day, call, model_day, turns_followed, objections) = Default::default();
        let mut follower = Self {
            contract,
            translation,
            before,
            now,
            turn,
            day,
            call,
            model_day,
            days: Vec::new(),
            turns_followed,
            objections,
        };
        follower.now = follower.encode(start);
        for view in follower.now.clone() {
            let model = &translation.model;
            let changed = (0..view.len()).filter(|each| view[*each] != model.start[*each]);
            let changed = changed.map(|each| (Var(each), view[each].clone())).collect();
            if view != model.start && !model.other_starts.contains(&changed) {
                follower.objections.push(format!("the model does not start in {view:?}"));
            }
            follower.check_state(&view);
        }
        follower
    }

    /// A rolling bucket's days are followed as they come.
    fn followed(&self, kind: KindId, fixed: usize) -> Value {
        self.days
            .get(fixed)
            .filter(|_| Some(kind) == self.kind_of_days())
            .cloned()
            .unwrap_or_else(|| id(fixed))
    }

    fn kind_of_days(&self) -> Option<KindId> {
        self.contract.id_kinds.iter().position(|kind| kind.is_of_days()).map(KindId)
    }

    fn encode(&mut self, state: &State) -> Views {
        for day in self.kind_of_days().into_iter().flat_map(|kind| state.touched_ids(kind)) {
            if !self.days.contains(&day) {
                self.days.push(day);
            }
        }
        let kinds = || (0..self.contract.id_kinds.len()).map(KindId);
        let followed = |fixed| Vec::from_iter(kinds().map(|kind| vec![self.followed(kind, fixed)]));
        let view = |fixed| {
            self.translation
                .encode_following(&followed(fixed), &|kind| state.touched_ids(kind), self.contract, state)
                .unwrap()
                .0
        };
        (0..=IDS).map(view).collect()
    }

    fn choices_of_the_fixed_id(&self) -> std::ops::RangeInclusive<usize> {
        0..=if self.contract.id_kinds.is_empty() { 0 } else { IDS }
    }

    fn check_state(&mut self, view: &[Int]) {
        let (model, value) = (&self.translation.model, |of: Var| &view[of.0]);
        if !model.givens.iter().all(|given| given.iter().any(|literal| literal.holds(value))) {
            self.objections.push(format!("a given is false in {view:?}"));
        }
        if model.months.iter().any(|(day, month)| view[day.0] != first_day(&month.evaluate(value))) {
            self.objections.push(format!("a month begins on the wrong day in {view:?}"));
        }
    }

    /// The turn's day, if the model keeps it.
    fn dated(&self) -> Option<(&Polynomial, i64)> {
        let turn = self.turn?;
        let date = self.translation.turns[turn].date.as_ref()?;
        let is_now = |each: Var| {
            matches!(self.translation.variable(turn, each).origin, Origin::Stored(StatePart::Now))
        };
        (!date.variables().any(is_now)).then_some((date, self.day?))
    }

    /// Whether the turn can get to the start of a rule where `wanted` accepts the path.
    fn reach(
        &self,
        fixed: usize,
        wanted: &impl Fn(&Scene, usize, Path) -> Result<(), Miss>,
    ) -> Result<(), Miss> {
        let (model, turn) = (&self.translation.model, self.turn.ok_or(Miss::NotAllowed)?);
        let mut scene = Scene::new(self.translation, turn, &self.before, fixed);
        self.call.iter().for_each(|call| scene.add_call(self.contract, call));
        let mut first = scene.first_path();
        if let Some((date, day)) = self.dated() {
            let chosen = date.variables().filter(|variable| !model.is_state(*variable));
            first.values.extend(chosen.map(|variable| (variable, Polynomial::number(day))));
            first.equate(date, &Polynomial::number(day), &[]);
        }
        let (mut paths, mut worst) = (VecDeque::from([(None, first, 0)]), Miss::NotAllowed);
        while let Some((location, path, length)) = paths.pop_front() {
            let rules = model.rules.iter().enumerate();
            for (number, rule) in rules.filter(|(number, rule)| {
                rule.from == location && self.translation.turn_of_rule[*number] == turn
            }) {
                let mut path = path.clone();
                scene.fill_received_ids(&mut path, rule);
                let Err(miss) = wanted(&scene, number, path.clone()) else { return Ok(()) };
                worst = worst.max(miss);
                let Some(head) = rule.to else { continue };
                take(&scene, &mut path, rule);
                scene.arrive(&mut path, head);
                match possible(path.clone()) {
                    Err(Miss::NotAllowed) => {}
                    _ if length == MOST_RULES => worst = Miss::PathTooLong,
                    _ => paths.push_back((rule.to, path, length + 1)),
                }
            }
        }
        Err(worst)
    }

    fn begin(&mut self, turn: Turn, day: Option<i64>) {
        self.turn = self.translation.turns.iter().position(|each| match (&each.kind, turn) {
            (TurnKind::Event { event, case, .. }, Turn::Event(call)) => {
                *event == call.event
                    && case.is_none_or(|case| case.variant == crate::calls::variant_in(case, call))
            }
            (TurnKind::Timer(own), Turn::Timed(timer, _)) => *own == timer,
            (kind, turn) => matches!((kind, turn), (TurnKind::Day, Turn::Day)),
        });
        self.call = if let Turn::Event(call) = turn { Some(call.clone()) } else { None };
        (self.day, self.before) = (day, self.now.clone());
    }

    /// The model keeps its own clock, since the interpreter's also moves between turns.
    fn set_clock(&self, view: &mut [Int], fixed: usize, turn: Turn) {
        let timer = if let Turn::Timed(timer, _) = turn { Some(timer) } else { None };
        for (position, variable) in self.translation.state.iter().enumerate() {
            let before = &self.before[0][position];
            view[position] = match &variable.origin {
                Origin::Stored(StatePart::Now) => self.dated().map_or(before.clone(), |(_, day)| day.into()),
                Origin::Stored(StatePart::Turns(own)) => before + u8::from(timer == Some(*own)),
                Origin::Stored(StatePart::TurnsToday) => {
                    timer.map_or(self.contract.timers.len(), |own| own.0 + 1).into()
                }
                Origin::Stored(StatePart::Cell(Column::Waiting(own), key)) => {
                    self.is_waiting(view, fixed, (*own, *key), turn).into()
                }
                Origin::Defined(definition) => definition.evaluate(&|read| &view[read.0]),
                _ => continue,
            };
        }
    }

    /// By the interpreter's order: the timers as declared, and the ids of one by their text.
    fn is_waiting(&self, view: &[Int], fixed: usize, (own, key): (TimerId, Key), turn: Turn) -> bool {
        let (Turn::Timed(timer, served), Key::Id(kind, _)) = (turn, key) else { return false };
        let dates = StatePart::Cell(Column::Value(self.contract[own].due.variable().unwrap()), key);
        let due = self
            .translation
            .state
            .iter()
            .position(|each| matches!(each.origin, Origin::Stored(part) if part == dates))
            .unwrap();
        let is_to_come = own > timer || own == timer && Some(&self.followed(kind, fixed)) > served;
        is_to_come
            && view[due] == self.day.unwrap().into()
            && self.day > self.contract.term.map(|term| term.first)
    }

    /// Whether all is as before, apart from how many timers have been passed over today.
    fn is_where_it_was(&self, after: &Views) -> bool {
        after.iter().zip(&self.before).all(|(after, before)| {
            let mut each = self.translation.state.iter().zip(after.iter().zip(before));
            each.all(|(of, (after, before))| {
                after == before || matches!(of.origin, Origin::Stored(StatePart::TurnsToday))
            })
        })
    }

    /// The two kinds of passing day for which the model takes no rule. Their hits are still looked for.
    fn needs_no_rule(&self, after: &Views) -> bool {
        let has_nothing_to_judge =
            self.contract.promises.iter().all(|each| each.reads_old || !each.reads_now);
        let follows_a_faulted_schedule = self.model_day == self.day;
        (has_nothing_to_judge || follows_a_faulted_schedule) && self.is_where_it_was(after)
    }

    /// There are views of only so many days of a rolling bucket.
    fn is_out_of_views(&self) -> bool {
        self.days.len() > IDS
    }

    fn follow(&mut self, turn: Turn, mut after: Views) {
        if self.is_out_of_views() {
            return;
        }
        after.iter_mut().enumerate().for_each(|(fixed, view)| self.set_clock(view, fixed, turn));
        if matches!(turn, Turn::Day) && self.needs_no_rule(&after) {
            return;
        }
        for fixed in self.choices_of_the_fixed_id() {
            let view = &after[fixed];
            self.check_state(view);
            let ends_there = |scene: &Scene, number: usize, mut path: Path| {
                let rule = &self.translation.model.rules[number];
                if rule.to.is_some() {
                    return Err(Miss::NotAllowed);
                }
                take(scene, &mut path, rule);
                for (held, value) in (0..).map(Var).zip(view) {
                    path.equate(&held.into(), &Polynomial::number(value.clone()), &[]);
                }
                possible(path)
            };
            if let Err(miss) = self.reach(fixed, &ends_there) {
                let before = &self.before[fixed];
                self.objections
                    .push(format!("{miss:?}: no rule for {turn:?} leads from {before:?} to {view:?}"));
            }
        }
        (self.now, self.model_day) = (after, self.day);
        self.turns_followed += 1;
    }
}

impl Observer for Follower<'_> {
    fn step(&mut self, end: &StepEnd) {
        self.begin(end.turn, end.state.now());
        let after = self.encode(end.state);
        self.follow(end.turn, after);
    }

    fn fault(&mut self, fault: &Fault) {
        self.begin(fault.turn, fault.date);
        if let Turn::Timed(..) = fault.turn {
            self.follow(fault.turn, self.before.clone());
        }
    }

    fn hit(&mut self, goal: Goal) {
        if self.is_out_of_views() {
            return;
        }
        let model = &self.translation.model;
        let hits = &model.targets[self.translation.goals.iter().position(|each| *each == goal).unwrap()].hits;
        let is_hit = |scene: &Scene, number: usize, path: Path| {
            any(hits.iter().filter(|hit| hit.rule == number).map(|hit| {
                let (mut path, rule) = (path.clone(), &model.rules[number]);
                match hit.prefix {
                    Some(prefix) => scene.assume(&mut path, rule, &rule.clauses[..prefix]),
                    None => assume_all_of(scene, &mut path, rule),
                }
                path.assume(&hit.condition);
                possible(path)
            }))
        };
        let with_fixed_id = |fixed| {
            let scene = Scene::new(self.translation, self.translation.turn_of_rule[PROBE], &self.now, fixed);
            is_hit(&scene, PROBE, scene.first_path()).or_else(|_| self.reach(fixed, &is_hit))
        };
        if let Err(miss) = any(self.choices_of_the_fixed_id().map(with_fixed_id)) {
            self.objections.push(format!("{miss:?}: the model has no hit for {goal:?}, in {:?}", self.now));
        }
    }
}
