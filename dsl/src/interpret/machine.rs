//! Runs lines: lets time pass, takes steps, and keeps or undoes each.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::admit::Door;
use super::books::{Books, Totals};
use super::evaluate::{Evaluated, Evaluation, Stop};
use super::index::{Index, is_enforced};
use super::judge::{News, Stale};
use super::observer::{Fault, Observer, StepEnd, Turn};
use super::outcome::{Halt, MOST_STEP_WORK, MOST_TIMED_STEPS, Misstep, Outcome, Refusal};
use super::state::State;
use crate::calendar::Day;
use crate::contract::trace::{Call, Line, MOST_REPEATS};
use crate::contract::{Contract, Due, EventId, Expr, LocalId, PromiseId, RegisterId, Span, TimerId};
use crate::goal::Goal;
use crate::value::{Number, Value};

/// A trial of more steps than this runs on a copy, since its journal would outgrow the state.
const MOST_JOURNALLED_STEPS: u64 = 1_000;

/// A contract in a state, ready for the next line. Conservation is judged against the state that it was made in.
#[derive(Clone, Debug)]
pub struct Machine<'c> {
    contract: &'c Contract,
    index: Arc<Index<'c>>,
    books: Books,
    /// The day of each fixed timer's next turn.
    next_due: Vec<Option<Day>>,
    /// Promises with `old` to judge after the next step: what the last step changed is now old.
    stale_after_step: Vec<Stale>,
    /// The date has moved since the promises that read `now` were judged.
    is_new_day: bool,
    enforces: bool,
    minds_patterns: bool,
    /// Rows do not say how their ids are spelt, and so in which order they fall due.
    has_rows: bool,
    /// The state is between two ids whose order is not known, so it shows no `possible` claim.
    is_unordered: bool,
    keeps_journal: bool,
    work: u64,
    budget: u64,
    halted_at_start: Option<Halt>,
    /// How many anonymous rows it starts with, for each kind of id. Empty if none has a pattern.
    rows: Vec<usize>,
}

impl<'c> Machine<'c> {
    pub fn new(contract: &'c Contract, state: State) -> Self {
        Self::resumed(contract, state, &Totals::default())
    }

    /// From a state that leaves out ids, with the [`Self::totals`] of the whole one. It must have each id that a line
    /// names, that falls due or that a variable holds. Promises about each id are judged for those alone.
    pub fn resumed(contract: &'c Contract, state: State, totals: &Totals) -> Self {
        let counts = (0..contract.registers.len()).map(RegisterId).zip(&totals.counts);
        let left_out = counts.map(|(register, count)| count.saturating_sub(state.count(register))).collect();
        let index = Arc::new(Index::new(contract));
        let promises = (0..contract.promises.len()).map(PromiseId);
        let has_deadlines = contract.timers.iter().any(|timer| matches!(timer.due, Due::ForEachId(_)));
        let mut machine = Self {
            contract,
            minds_patterns: true,
            rows: if contract.id_kinds.iter().any(|kind| kind.pattern.is_some()) {
                state.rows(contract)
            } else {
                Vec::new()
            },
            has_rows: has_deadlines && state.has_rows(),
            is_unordered: false,
            next_due: contract
                .timers
                .iter()
                .zip(&state.fired)
                .map(|(timer, turn)| timer.due_day(*turn))
                .collect(),
            books: Books::new(state, contract.units.len() + index.sums.len()),
            stale_after_step: promises.filter(|id| contract[*id].reads_old).map(|id| (id, None)).collect(),
            is_new_day: false,
            enforces: index.enforces_anything,
            index,
            keeps_journal: false,
            work: 0,
            budget: u64::MAX,
            halted_at_start: None,
        };
        machine.books.left_out = left_out;
        if let Err(Stop::Halt(halt)) = machine.with_run(false, |run| run.judge_everything(&totals.sums)) {
            machine.halted_at_start = Some(halt);
        }
        machine.books.journal.clear();
        machine
    }

    pub fn state(&self) -> &State {
        &self.books.state
    }

    pub fn totals(&self) -> Totals {
        Totals {
            sums: self.books.totals[self.contract.units.len()..].to_vec(),
            counts: (0..self.contract.registers.len())
                .map(|each| self.books.count(RegisterId(each)))
                .collect(),
        }
    }

    /// The same machine, but `enforced` refuses nothing.
    pub fn without_enforcement(self) -> Self {
        Self { enforces: false, ..self }
    }

    /// The same machine, but any text is an id of any kind.
    pub fn without_patterns(self) -> Self {
        Self { minds_patterns: false, ..self }
    }

    /// The same machine, but it halts once it has done about this much more work.
    pub fn with_budget(self, work: u64) -> Self {
        Self { budget: self.work.saturating_add(work), ..self }
    }

    /// As [`Self::with_budget`], in place.
    pub fn allow(&mut self, work: u64) {
        self.budget = self.work.saturating_add(work);
    }

    /// The work done so far: about one unit for each expression evaluated.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// The promises that are broken, and the `possible` claims that are true, as last judged.
    pub fn standing(&self) -> impl Iterator<Item = Goal> {
        self.books.standing()
    }

    /// The value of an expression that needs so many locals, as things stand. `None` if it faults.
    pub fn value_of(&mut self, expression: &'c Expr, locals: usize) -> Result<Option<Value>, Halt> {
        self.value_with(expression, locals, None)
    }

    /// The same, with one local bound.
    pub fn value_with(
        &mut self,
        expression: &'c Expr,
        locals: usize,
        bound: Option<(LocalId, &Value)>,
    ) -> Result<Option<Value>, Halt> {
        let evaluate = |run: &mut Evaluation<'_, 'c>| {
            bound.into_iter().for_each(|(local, value)| *run.local(local) = value.clone());
            run.value(expression)
        };
        match self.with_run(false, |run| run.in_frame([], locals, evaluate)) {
            Err(Stop::Halt(halt)) => Err(halt),
            _ if self.work > self.budget => Err(Halt::Budget),
            value => Ok(value.ok()),
        }
    }

    /// Of a way out that is false as things stand: the event after which it goes wrong, and what stops that event.
    pub fn obstacle(&mut self, promise: PromiseId, id: Option<&Value>) -> Option<(EventId, Option<Span>)> {
        let before = self.books.journal.len();
        let found = self.with_run(false, |run| {
            run.judge_promises(&mut vec![(promise, id.cloned())], before, &mut News::new())
                .ok()
                .and(run.failed_trial)
        });
        self.books.roll_back(before);
        found
    }

    /// Tells the observer what the first state hits. Call it before the first line.
    pub fn judge_first_state(&self, observer: &mut impl Observer) -> Outcome<'c> {
        self.standing().for_each(|goal| observer.hit(goal));
        self.halted_at_start.map_or(Outcome::Accepted, Outcome::Halted)
    }

    /// The state after the contract's opening step. Promises about states are for the proofs from there to judge.
    pub fn opened(mut self) -> Result<State, Misstep> {
        let contract = self.contract;
        let body = contract.opening_step.as_ref().map(|step| &contract[step.action].body);
        // To say only what carries over is no step.
        let Some(body) = body.filter(|body| !body.statements.is_empty() || !body.ensures.is_empty()) else {
            return Ok(self.books.state);
        };
        if let Some(halt) = self.halted_at_start {
            return Err(Misstep::Halted(halt));
        }
        let (mut stale, news) = (std::mem::take(&mut self.stale_after_step), &mut News::new());
        let taken = self.with_run(false, |run| {
            run.body(body, [])?;
            stale.extend(run.judge_changes(0, news)?);
            run.judge_promises(&mut stale, 0, news)
        });
        taken.map_err(|stop| match stop {
            Stop::Fault(site) => Misstep::Fault(site),
            Stop::Halt(halt) => Misstep::Halted(halt),
            Stop::Refused(_) => Misstep::Halted(Halt::IllTyped),
        })?;
        let broken = self.standing().find(|goal| match goal {
            Goal::Conservation(_) => true,
            Goal::Holds(promise) => contract[*promise].reads_old,
            _ => false,
        });
        broken.map_or(Ok(self.books.state), |goal| Err(Misstep::Breaks(goal)))
    }

    /// Runs the steps due up to the line's date, and then its event as often as it says.
    pub fn run(&mut self, line: &Line, observer: &mut impl Observer) -> Outcome<'c> {
        if let Some(halt) = self.halted_at_start {
            return Outcome::Halted(halt);
        }
        if line.call.as_ref().is_some_and(|call| call.repeat > MOST_REPEATS) {
            return Outcome::Halted(Halt::Repeats);
        }
        if let Some((term, now)) = self.contract.term.zip(self.state().now()) {
            let passed = match line.date {
                None => return Outcome::Refused(Refusal::Malformed),
                Some(date) if date < term.first || term.last.is_some_and(|last| last < date) => {
                    return Outcome::Refused(Refusal::OutsideTerm);
                }
                Some(date) if date < now => return Outcome::Refused(Refusal::OutOfOrder { now }),
                Some(date) => self.pass_time(now, date, observer),
            };
            if let Err(halt) = passed {
                return Outcome::Halted(halt);
            }
        }
        line.call.as_ref().map_or(Outcome::Accepted, |call| self.send(call, observer))
    }

    fn send(&mut self, call: &Call, observer: &mut impl Observer) -> Outcome<'c> {
        if let Err(refusal) =
            (Door { contract: self.contract, rows: &self.rows, minds_patterns: self.minds_patterns })
                .admit(call)
        {
            return Outcome::Refused(refusal);
        }
        for _ in 0..call.repeat {
            match self.take(Turn::Event(call), observer) {
                Outcome::Accepted => {}
                stopped => return stopped,
            }
        }
        Outcome::Accepted
    }

    /// The goals that a whole trace hits from here, this state included; `None` if a line is refused. The machine
    /// is left as it was.
    pub fn trial(&mut self, trace: &[Line]) -> Result<Option<BTreeSet<Goal>>, Halt> {
        self.undoing(trace, |machine| machine.hits_of(trace))
    }

    /// Lets `run` run the trace and then undoes it, at a cost that does not depend on the size of the state.
    pub fn undoing<T>(&mut self, trace: &[Line], run: impl FnOnce(&mut Self) -> T) -> T {
        let days = trace.last().and_then(|line| line.date?.checked_sub(self.state().now()?)).unwrap_or(0);
        let repeats = trace.iter().flat_map(|line| &line.call).map(|call| call.repeat);
        if repeats.fold(days.unsigned_abs(), u64::saturating_add) > MOST_JOURNALLED_STEPS {
            let mut copy = self.clone();
            let result = run(&mut copy);
            self.work = copy.work;
            return result;
        }
        let clock = (self.books.state.now, self.books.state.fired.clone(), self.next_due.clone());
        let stale = (self.stale_after_step.clone(), self.is_new_day);
        self.keeps_journal = true;
        let result = run(self);
        self.keeps_journal = false;
        self.books.roll_back(0);
        (self.books.state.now, self.books.state.fired, self.next_due) = clock;
        (self.stale_after_step, self.is_new_day) = stale;
        result
    }

    fn hits_of(&mut self, trace: &[Line]) -> Result<Option<BTreeSet<Goal>>, Halt> {
        let mut hits = BTreeSet::new();
        if let Outcome::Halted(halt) = self.judge_first_state(&mut hits) {
            return Err(halt);
        }
        for line in trace {
            match self.run(line, &mut hits) {
                Outcome::Accepted | Outcome::Faulted => {}
                Outcome::Refused(_) => return Ok(None),
                Outcome::Halted(halt) => return Err(halt),
            }
        }
        Ok(Some(hits))
    }

    /// Visits each day up to `date` on which a step is due or a promise has to be judged.
    fn pass_time(&mut self, mut now: Day, date: Day, observer: &mut impl Observer) -> Result<(), Halt> {
        let mut turns = 0;
        if (date - now).saturating_mul(1 + self.contract.timers.len() as i64) > MOST_TIMED_STEPS.cast_signed()
        {
            // What is sure to pass the limit is refused before any of it is done.
            let regular = self.contract.timers.iter().filter(|timer| matches!(timer.due, Due::Every { .. }));
            let days = if self.index.reading_now.is_empty() { 0 } else { date.abs_diff(now) };
            if days + regular.map(|timer| timer.turns_until(date) - timer.turns_until(now)).sum::<u64>()
                > MOST_TIMED_STEPS
            {
                return Err(Halt::TimedSteps);
            }
        }
        while let Some(day) = self.next_busy_day(now).filter(|day| *day <= date) {
            let is_later_day = day > now;
            (now, self.books.state.now) = (day, Some(day));
            self.is_new_day |= is_later_day;
            self.work += self.contract.timers.len() as u64;
            let mut take = |machine: &mut Self, turn: Turn| {
                turns += 1;
                if turns > MOST_TIMED_STEPS {
                    return Err(Halt::TimedSteps);
                }
                if let Outcome::Halted(halt) = machine.take(turn, observer) { Err(halt) } else { Ok(()) }
            };
            for timer in (0..self.contract.timers.len()).map(TimerId) {
                if self.comes_due(timer, day, is_later_day) {
                    take(self, Turn::Timed(timer, None))?;
                }
                let ids = if is_later_day { self.ids_due(timer, day)? } else { Vec::new() };
                for id in &ids {
                    self.is_unordered = self.has_rows && Some(id) != ids.last();
                    take(self, Turn::Timed(timer, Some(id)))?;
                }
            }
            if self.is_new_day && !self.index.reading_now.is_empty() {
                take(self, Turn::Day)?;
            }
        }
        self.books.state.now = Some(date);
        Ok(())
    }

    fn ids_due(&self, timer: TimerId, today: Day) -> Result<Vec<Value>, Halt> {
        let Due::ForEachId(dates) = self.contract[timer].due else { return Ok(Vec::new()) };
        let due = self.state().deadlines_from(dates, today).take_while(|(day, _)| *day == today);
        let ids = Vec::from_iter(due.map(|(_, id)| Value::Id(id.clone())));
        if ids.len() > 1 && self.has_rows && self.index.minds_order[timer.0] {
            Err(Halt::UnknownOrder)
        } else {
            Ok(ids)
        }
    }

    fn next_busy_day(&self, now: Day) -> Option<Day> {
        let deadlines = self.contract.timers.iter().filter_map(|timer| match timer.due {
            Due::OnVariable(variable) => self.state().get(variable, None).as_day().filter(|day| *day > now),
            Due::ForEachId(dates) => self.state().deadlines_from(dates, now + 1).next().map(|(day, _)| day),
            _ => None,
        });
        let tomorrow = (!self.index.reading_now.is_empty()).then_some(now + 1);
        self.next_due.iter().flatten().copied().chain(deadlines).chain(tomorrow).min()
    }

    /// Whether the timer takes a turn today, which is then counted.
    fn comes_due(&mut self, timer: TimerId, today: Day, is_later_day: bool) -> bool {
        if let Due::OnVariable(variable) = self.contract[timer].due {
            return is_later_day && *self.state().get(variable, None) == Value::Number(Number::from(today));
        }
        let is_due = self.next_due[timer.0] == Some(today);
        if is_due {
            self.books.state.fired[timer.0] += 1;
            self.next_due[timer.0] = self.contract[timer].due_day(self.books.state.fired[timer.0]);
        }
        is_due
    }

    fn with_run<T>(&mut self, explains: bool, inside: impl FnOnce(&mut Evaluation<'_, 'c>) -> T) -> T {
        let mut run = Evaluation {
            contract: self.contract,
            index: &self.index,
            began: self.books.journal.len(),
            books: &mut self.books,
            locals: Vec::new(),
            frame: 0,
            sender: 0,
            work_left: MOST_STEP_WORK,
            step: None,
            is_timed: false,
            reached: Vec::new(),
            faulty_call: None,
            failed_trial: None,
            readings: explains.then(Vec::new),
        };
        let result = inside(&mut run);
        self.work += 1 + MOST_STEP_WORK - run.work_left;
        result
    }

    /// One step, or the judgement of a day: it either takes effect wholly or changes nothing.
    fn take(&mut self, turn: Turn, observer: &mut impl Observer) -> Outcome<'c> {
        if self.work > self.budget {
            return Outcome::Halted(Halt::Budget);
        }
        let (contract, began) = (self.contract, self.books.journal.len());
        let is_step = !matches!(turn, Turn::Day);
        let mut stale = if is_step { self.stale_after_step.clone() } else { Vec::new() };
        let reading_now = self.index.reading_now.iter().filter(|_| self.is_new_day).map(|id| (*id, None));
        let (with_old, without_old): (Vec<_>, Vec<_>) =
            reading_now.partition(|(id, _)| contract[*id].reads_old);
        stale.extend(without_old.into_iter().chain(with_old.iter().filter(|_| is_step).cloned()));

        let mut news = News::new();
        let (result, reached, step, call, readings) = self.with_run(observer.wants_readings(), |run| {
            let result = attempt(run, turn, stale, &mut news);
            (result, std::mem::take(&mut run.reached), run.step, run.faulty_call, run.readings.take())
        });
        let readings = readings.unwrap_or_default();
        let outcome = match (result, step) {
            (Ok(now_old), _) => match self.refusing_promise(turn) {
                Some(goal) => Outcome::Refused(Refusal::Enforced(goal)),
                None => {
                    self.is_new_day = false;
                    if is_step {
                        self.stale_after_step = now_old;
                    } else {
                        self.stale_after_step.retain(|stale| !with_old.contains(stale));
                        self.stale_after_step.extend(with_old);
                    }
                    self.keep(turn, began, reached, news, observer);
                    return Outcome::Accepted;
                }
            },
            (Err(Stop::Refused(statement)), _) => Outcome::Refused(Refusal::Require { statement, readings }),
            (Err(Stop::Fault(site)), Some(step)) => {
                observer.fault(&Fault { turn, date: self.state().now(), step, site, call, readings });
                observer.hit(Goal::NoFault(step, site));
                Outcome::Faulted
            }
            (Err(Stop::Fault(_)), None) => Outcome::Halted(Halt::IllTyped),
            (Err(Stop::Halt(halt)), _) => Outcome::Halted(halt),
        };
        self.books.roll_back(began);
        outcome
    }

    fn refusing_promise(&self, turn: Turn) -> Option<Goal> {
        let can_refuse = self.enforces && matches!(turn, Turn::Event(_));
        can_refuse.then(|| self.standing().find(|goal| is_enforced(self.contract, *goal))).flatten()
    }

    fn keep(
        &mut self,
        turn: Turn,
        began: usize,
        reached: Vec<Goal>,
        mut news: News,
        observer: &mut impl Observer,
    ) {
        news.retain(|(goal, _)| self.books.stands(*goal) && !(self.is_unordered && goal.is_reachability()));
        let journal = &self.books.journal[began..];
        observer.step(&StepEnd { turn, state: &self.books.state, newly_hit: &news, journal });
        reached.into_iter().chain(news.into_iter().map(|(goal, _)| goal)).for_each(|goal| observer.hit(goal));
        if !self.keeps_journal {
            self.books.journal.clear();
        }
    }
}

/// Runs and judges a turn, and returns the promises with `old` that read what it changed.
fn attempt<'c>(
    run: &mut Evaluation<'_, 'c>,
    turn: Turn,
    mut stale: Vec<Stale>,
    news: &mut News,
) -> Evaluated<'c, Vec<Stale>> {
    let began = run.began;
    match turn {
        Turn::Event(call) => run.event(call)?,
        Turn::Timed(timer, id) => run.timed_step(timer, id)?,
        Turn::Day => {}
    }
    let changed = run.judge_changes(began, news)?;
    let now_old = changed.iter().filter(|(promise, _)| run.contract[*promise].reads_old).cloned().collect();
    stale.extend(changed);
    run.judge_promises(&mut stale, began, news)?;
    Ok(now_old)
}
