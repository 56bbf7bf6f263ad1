//! Where a contract stands at the end of one day.

use std::collections::BTreeMap;

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{Contract, Domain, Period, PlaceId, PlaceKind, RegisterId, Type};
use proof_manifest_dsl::interpret::{Machine, State};
use proof_manifest_dsl::obligation::promises;
use proof_manifest_dsl::show;
use proof_manifest_dsl::text::{counted, listed};
use proof_manifest_dsl::trace::Line;
use proof_manifest_dsl::value::Number;
use proof_manifest_ledger::error::RunError;
use proof_manifest_ledger::replay::{Fate, Replay, Replayer};
use proof_manifest_ledger::start::Stage;

use crate::Lines;
use crate::deadlines::{self, Deadline, DutyWatch, Missed};
use crate::figure::Quantity;
use crate::room::{LimitKind, Room, gauges};

/// The present pace is that of this stretch. It holds two payments of a contract that pays by the quarter.
const PACE_OVER: Period = Period::Months(6);

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Status {
    pub on: Day,
    /// The position of the version in force, among those that were given.
    pub version: usize,
    /// Of the lines up to that day.
    pub replay: Replay,
    /// The lines after it, which do not count.
    pub later_lines: u64,
    /// The day of the last line that counts.
    pub last_line_on: Option<Day>,
    pub holdings: Vec<Holding>,
    pub rooms: Vec<Room>,
    /// The pace is measured from the end of this day.
    pub pace_since: Option<Day>,
    /// The id and statement of each promise that is false now.
    pub broken: Vec<(String, String)>,
    pub overdue: Vec<Deadline>,
    pub coming: Vec<Deadline>,
}

impl Status {
    pub fn has_finding(&self) -> bool {
        !self.replay.is_as_expected() || !self.overdue.is_empty()
    }
}

/// One entry of the state.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Holding {
    /// `account`, `pool`, `bucket`, `variable` or `register`.
    pub kind: &'static str,
    pub name: String,
    pub value: Quantity,
}

/// A status in the making.
pub struct Survey {
    status: Status,
    /// Once a line is after the day, so are all that follow.
    is_past: bool,
    missed: Missed,
    /// By the earlier versions, within the stretch of the pace.
    taken: BTreeMap<(LimitKind, String), Number>,
}

impl Survey {
    pub fn new(on: Day) -> Self {
        Self {
            status: Status { on, ..Status::default() },
            is_past: false,
            missed: Missed::new(),
            taken: BTreeMap::new(),
        }
    }

    pub fn finish(self) -> Status {
        self.status
    }

    pub fn run<E: From<RunError>>(&mut self, stage: &Stage, lines: Lines<E>) -> Result<(), E> {
        let (contract, status) = (stage.outset.contract, &mut self.status);
        if self.is_past {
            status.later_lines += lines.map(|line| line.map(|_| 1)).sum::<Result<u64, E>>()?;
            return Ok(());
        }
        let (on, window) = (status.on, PACE_OVER.after(status.on, -1).unwrap_or(status.on));
        let start = stage.outset.state.now().map(|day| day - i64::from(!stage.is_dated));
        status.pace_since = status.pace_since.or(start.map(|start| start.max(window)));
        let mut watch = DutyWatch { contract, missed: &mut self.missed };
        let mut replayer =
            Replayer::new(stage.outset, Some(&mut watch))?.after(std::mem::take(&mut status.replay));
        let as_the_window_opens = |machine: &Machine<'_>| -> State {
            let mut machine = machine.clone();
            machine.run(
                &Line {
                    date: Some(
                        contract.term.and_then(|term| term.last).map_or(window, |last| last.min(window)),
                    ),
                    call: None,
                },
                &mut (),
            );
            machine.state().clone()
        };
        let mut before = None;
        for line in lines {
            let line = line?;
            let is_later = line.day.is_some_and(|day| on < day);
            // A line after the term moves no time, so earlier days can follow it.
            self.is_past |= is_later
                && contract.term.is_some_and(|term| term.last.is_none_or(|last| line.day <= Some(last)));
            if is_later || self.is_past {
                status.later_lines += 1;
                continue;
            }
            if before.is_none() && line.day > Some(window) {
                before = Some(as_the_window_opens(replayer.machine()));
            }
            if replayer.take(line.entry)? != Fate::Refused {
                status.last_line_on = status.last_line_on.max(line.day);
                status.pace_since = status.pace_since.or(line.day.map(|day| (day - 1).max(window)));
            }
        }
        self.is_past |=
            stage.ends_on.is_some_and(|day| on < day) || (stage.ends_on.is_none() && status.later_lines > 0);
        let end = stage.ends_on.map_or(on, |day| day.min(on));
        let before = before.or_else(|| (window < end).then(|| as_the_window_opens(replayer.machine())));
        replayer.pass_time(end)?;
        let after = replayer.machine().clone();
        (status.version, status.replay) = (stage.position, replayer.finish()?);
        self.describe(
            contract,
            [before.map_or_else(|| after.clone(), |state| Machine::new(contract, state)), after],
        );
        Ok(())
    }

    fn describe<'c>(&mut self, contract: &'c Contract, machines: [Machine<'c>; 2]) {
        let (status, state) = (&mut self.status, machines[1].state());
        status.holdings = holdings(contract, state);
        let standing = Vec::from_iter(machines[1].standing().filter(|goal| !goal.is_reachability()));
        let broken = promises(contract)
            .into_iter()
            .filter(|each| each.goal.is_some_and(|goal| standing.contains(&goal)));
        status.broken = broken.map(|each| (each.id.clone(), each.in_words())).collect();
        let (late, coming): (Vec<_>, _) =
            deadlines::open(contract, state).into_iter().partition(|each| each.date < status.on);
        status.overdue = self.missed.values().flatten().cloned().chain(late).collect();
        status.overdue.sort();
        status.coming = coming;
        let days = status.pace_since.map(|since| [since, status.on]);
        let rooms = gauges(contract, machines).into_iter().map(|mut gauge| {
            let taken = self.taken.entry((gauge.kind, gauge.name.clone())).or_default();
            *taken += &gauge.taken;
            gauge.taken = taken.clone();
            gauge.room(contract, days)
        });
        status.rooms = rooms.collect();
    }
}

/// Without what a duty or a rolling bucket keeps for itself.
pub(crate) fn holdings(contract: &Contract, state: &State) -> Vec<Holding> {
    let of_duties = Vec::from_iter(
        contract
            .duties
            .iter()
            .filter_map(|duty| contract[duty.timer].due.variable())
            .flat_map(|lapses| [lapses.0 - 1, lapses.0]),
    );
    let mut all = Vec::new();
    for (id, place) in (0..).map(PlaceId).zip(&contract.places) {
        let kind = match (&place.kind, place.key) {
            (_, Some(Domain::Id(kind))) if contract[kind].is_of_days() => continue,
            _ if of_duties.contains(&id.0) => continue,
            (PlaceKind::Account, _) => "account",
            (PlaceKind::Pool { .. }, _) => "pool",
            (PlaceKind::Bucket { .. }, _) => "bucket",
            (PlaceKind::Variable, _) => "variable",
        };
        all.extend(state.keys(id).iter().map(Option::as_ref).map(|key| Holding {
            kind,
            name: show::entry(contract, id, key),
            value: Quantity::of(contract, state.get(id, key), &place.ty),
        }));
    }
    for (id, register) in (0..).map(RegisterId).zip(&contract.registers) {
        let (kind, text) = match register.members {
            _ if register.holds_one => (
                "variable",
                state.held(id).map_or("none".into(), |id| show::value(contract, id, &Type::Bool)),
            ),
            Domain::Id(_) => ("register", counted(state.count(id), "id")),
            _ if state.count(id) == 0 => ("register", "nothing".into()),
            of => (
                "register",
                listed(state.members(id).iter().map(|member| show::value(contract, member, &of.ty()))),
            ),
        };
        all.push(Holding { kind, name: register.heading.name.clone(), value: Quantity::of_text(text) });
    }
    all
}
