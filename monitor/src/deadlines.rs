//! What is overdue, and what falls due next.

use std::collections::BTreeMap;

use proof_manifest_dsl::calendar::{Day, date_of};
use proof_manifest_dsl::contract::{Contract, Due, Duty, Period, PlaceId, TimedWork, Timer, TimerId, Type};
use proof_manifest_dsl::interpret::{Fault, Machine, Outcome, State, StepEnd, Turn};
use proof_manifest_dsl::show;
use proof_manifest_dsl::trace::Line;
use proof_manifest_dsl::value::Value;
use proof_manifest_ledger::replay::Listener;

/// After its next turn, a schedule's turns are listed for so long.
const HORIZON: Period = Period::Months(12);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Deadline {
    /// For a duty, the last day on which it can be done.
    pub date: Day,
    pub kind: DeadlineKind,
    pub name: String,
    /// If it is due for each.
    pub id: Option<String>,
    pub prose: Option<String>,
    /// Whether the same schedule is due on an earlier day too.
    pub is_later_turn: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum DeadlineKind {
    Duty { party: String, event: String },
    Schedule,
    Refill,
}

fn deadline(contract: &Contract, timer: TimerId, day: Day, id: Option<&Value>) -> Deadline {
    let (id, is_later_turn) = (id.map(|id| show::value(contract, id, &Type::Bool)), false);
    let (heading, date, kind, id) = match (contract.duty_of(timer), &contract[timer]) {
        (Some(Duty { heading, party, event, .. }), _) => {
            let (party, event) =
                (contract.parties[*party].heading.name.clone(), contract[*event].heading.name.clone());
            (heading, day - 1, DeadlineKind::Duty { party, event }, id)
        }
        (_, Timer { heading, work: TimedWork::Schedule(_), .. }) => {
            (heading, day, DeadlineKind::Schedule, id)
        }
        (_, Timer { heading, .. }) => (heading, day, DeadlineKind::Refill, None),
    };
    Deadline { date, kind, name: heading.name.clone(), id, prose: heading.prose.clone(), is_later_turn }
}

/// Each duty that is open, and the turns of each schedule that are still to come in the term.
pub(crate) fn open(contract: &Contract, state: &State) -> Vec<Deadline> {
    let (mut all, Some((term, now))) = (Vec::new(), contract.term.zip(state.now())) else {
        return Vec::new();
    };
    let is_in_term = |day: &Day| term.last.is_none_or(|last| *day <= last) && date_of(*day).is_some();
    for (id, timer) in (0..).map(TimerId).zip(&contract.timers) {
        let Some(dates) = timer.due.variable() else {
            let days =
                (state.fired(id)..).map_while(|turn| timer.due_day(turn).filter(is_in_term)).enumerate();
            let horizon = HORIZON.after(now, 1).unwrap_or(now);
            let days = days.take_while(|(position, day)| *position == 0 || *day <= horizon);
            all.extend(days.map(|(position, day)| Deadline {
                is_later_turn: position > 0,
                ..deadline(contract, id, day, None)
            }));
            continue;
        };
        let first = all.len();
        for key in state.keys(dates) {
            let is_due = |day: &Day| match contract.duty_of(id) {
                Some(_) => {
                    *state.get(PlaceId(dates.0 - 1), key.as_ref()) == Value::Bool(true)
                        && date_of(*day).is_some()
                }
                None => *day > now && is_in_term(day),
            };
            all.extend(
                state
                    .get(dates, key.as_ref())
                    .as_day()
                    .filter(is_due)
                    .map(|day| deadline(contract, id, day, key.as_ref())),
            );
        }
        if matches!((&timer.work, &timer.due), (TimedWork::Restore { .. }, Due::ForEachId(_))) {
            all[first..].sort();
            all.iter_mut().skip(first + 1).for_each(|later| later.is_later_turn = true);
        }
    }
    all.sort();
    all
}

/// The duties whose day has passed, by name and id, until their party sends their event after all.
pub(crate) type Missed = BTreeMap<(String, Option<String>), Vec<Deadline>>;

pub(crate) struct DutyWatch<'c, 'm> {
    pub contract: &'c Contract,
    pub missed: &'m mut Missed,
}

impl DutyWatch<'_, '_> {
    fn lapse(&mut self, timer: TimerId, id: Option<&Value>, today: Option<Day>) {
        if let Some(day) = today.filter(|_| self.contract.duty_of(timer).is_some()) {
            let missed = deadline(self.contract, timer, day, id);
            self.missed.entry((missed.name.clone(), missed.id.clone())).or_default().push(missed);
        }
    }
}

impl Listener for DutyWatch<'_, '_> {
    fn step(&mut self, end: &StepEnd) {
        let contract = self.contract;
        match end.turn {
            // The turn of a duty that was done in time writes nothing.
            Turn::Timed(timer, id) if end.writes().next().is_some() => self.lapse(timer, id, end.state.now()),
            Turn::Event(call) if !self.missed.is_empty() => {
                for duty in contract
                    .duties
                    .iter()
                    .filter(|duty| (duty.event, duty.party) == (call.event, call.sender))
                {
                    let TimedWork::Schedule(body) = &contract[duty.timer].work else { continue };
                    let binder = duty.for_each.and(body.locals.first());
                    let mut arguments = contract[call.event].parameters.iter().zip(&call.arguments);
                    let id =
                        arguments.find(|(field, _)| binder.is_some_and(|binder| binder.name == field.name));
                    self.missed.remove(&(
                        duty.heading.name.clone(),
                        id.map(|(field, id)| show::value(contract, id, &field.ty)),
                    ));
                }
            }
            _ => {}
        }
    }

    fn first_state(&mut self, _: &Machine) {}
    fn begin(&mut self, _: u64) {}
    fn fault(&mut self, _: &Fault) {}
    fn end(&mut self, _: &Line, _: &Outcome) {}
}
