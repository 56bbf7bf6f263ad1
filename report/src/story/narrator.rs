//! Turns what the interpreter does into happenings.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest::Listener;
use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{Contract, Domain, PlaceId, TimedWork, Type};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{Fault, Machine, Outcome, StepEnd, Turn, Write};
use proof_manifest_dsl::show;
use proof_manifest_dsl::trace::Line;

use super::causes::Causes;
use super::happening::{Breach, Delta, Happening};

pub struct Narrator<'c, 'l> {
    versions: Vec<&'c proof_manifest::Contract>,
    version: usize,
    contract: &'c Contract,
    audience: &'l mut dyn FnMut(Happening),
    file: usize,
    line: u64,
    /// The repetitions of this line that have not been told yet.
    pending: Option<Happening>,
    /// What this line has broken so far.
    told: BTreeSet<Goal>,
    causes: Causes<'c>,
}

impl<'c, 'l> Narrator<'c, 'l> {
    /// It tells of the last version, unless it is told of another.
    pub fn new(last: &'c proof_manifest::Contract, audience: &'l mut dyn FnMut(Happening)) -> Self {
        let (versions, contract) = (last.versions(), last.checked());
        Self {
            version: versions.len() - 1,
            versions,
            file: 0,
            contract,
            audience,
            line: 0,
            pending: None,
            told: BTreeSet::new(),
            causes: Causes::new(contract),
        }
    }

    fn flush(&mut self) {
        if let Some(mut happening) = self.pending.take() {
            happening.changes.retain(|delta| delta.before != delta.after);
            (self.audience)(happening);
        }
    }

    /// The bucket's own level says all that these do.
    fn is_kept_by_a_window(&self, place: PlaceId) -> bool {
        matches!(self.contract[place].key, Some(Domain::Id(kind)) if self.contract[kind].is_of_days())
    }

    fn heading(&self, turn: Turn, date: Option<Day>) -> Happening {
        let contract = self.contract;
        let (what, sender) = match turn {
            Turn::Event(call) => {
                let event = &contract[call.event];
                let arguments = event.parameters.iter().zip(&call.arguments);
                let arguments: Vec<String> = arguments
                    .map(|(field, value)| {
                        format!("{}: {}", field.name, show::value(contract, value, &field.ty))
                    })
                    .collect();
                let arguments =
                    if arguments.is_empty() { String::new() } else { format!("({})", arguments.join(", ")) };
                (
                    format!("{}{arguments}", event.heading.name),
                    Some(contract.parties[call.sender].heading.name.clone()),
                )
            }
            Turn::Timed(timer, id) => {
                let (name, id) =
                    (&contract[timer].heading.name, id.map(|id| show::value(contract, id, &Type::Bool)));
                let whose = id.as_ref().map(|id| format!(" for {id}")).unwrap_or_default();
                let what = match contract[timer].work {
                    TimedWork::Schedule(_) if contract.duty_of(timer).is_some() => {
                        format!("deadline of {name}{whose}")
                    }
                    TimedWork::Schedule(_) => format!("schedule {name}{whose}"),
                    TimedWork::Refill(_) => format!("refill {name}"),
                    TimedWork::Restore { .. } => {
                        format!("{name} gets back what was spent on {}", id.unwrap_or_default())
                    }
                };
                (what, None)
            }
            Turn::Day => ("time passes".into(), None),
        };
        Happening {
            version: self.version,
            file: self.file,
            line: self.line,
            date,
            what,
            sender,
            ..Happening::default()
        }
    }
}

impl Listener for Narrator<'_, '_> {
    fn version(&mut self, position: usize) {
        let version = self.versions[position];
        (self.version, self.contract, self.causes) =
            (position, version.checked(), Causes::new(version.checked()));
        if let Some(sequence) = version.sequence().filter(|_| position > 0) {
            let (what, date) = (format!("amendment {sequence} comes into force"), version.start().now());
            (self.audience)(Happening { version: position, what, date, times: 1, ..Happening::default() });
        }
    }

    fn file(&mut self, position: usize) {
        self.file = position;
    }

    fn first_state(&mut self, machine: &Machine) {
        let broken = machine.standing().filter(|goal| !goal.is_reachability());
        let broken: Vec<Breach> =
            broken.map(|goal| self.causes.breach(goal, None, machine.state(), &[])).collect();
        if !broken.is_empty() {
            let (what, date) = ("the first state".into(), machine.state().now());
            (self.audience)(Happening {
                version: self.version,
                what,
                date,
                broken,
                times: 1,
                ..Happening::default()
            });
        }
    }

    fn begin(&mut self, line: u64) {
        self.line = line;
        self.told.clear();
    }

    fn step(&mut self, end: &StepEnd) {
        let writes: Vec<Write> = end.writes().collect();
        let mut broken = Vec::new();
        for (goal, key) in end.newly_hit {
            if !goal.is_reachability() && self.told.insert(*goal) {
                broken.push(self.causes.breach(*goal, key.as_ref(), end.state, &writes));
            }
        }
        let is_a_duty_done = matches!(end.turn, Turn::Timed(timer, _) if writes.is_empty() && self.contract.duty_of(timer).is_some());
        if (matches!(end.turn, Turn::Day) || is_a_duty_done) && broken.is_empty() {
            return;
        }
        // A step that breaks something stands alone, so that its own before and after show.
        let stands_alone = !broken.is_empty() || !matches!(end.turn, Turn::Event(_));
        if stands_alone {
            self.flush();
        }
        let mut happening = self.pending.take().unwrap_or_else(|| self.heading(end.turn, end.state.now()));
        (happening.times, happening.broken) = (happening.times + 1, broken);
        let entries = happening.changes.iter().map(|delta| (delta.place, delta.key.clone()));
        let mut positions: BTreeMap<_, usize> = entries.zip(0..).collect();
        for write in writes {
            match write {
                Write::Entry { place, .. } if self.is_kept_by_a_window(place) => {}
                Write::Entry { place, key, before, .. } => {
                    let after = end.state.get(place, key).clone();
                    let position = *positions.entry((place, key.cloned())).or_insert(happening.changes.len());
                    match happening.changes.get_mut(position) {
                        Some(delta) => delta.after = after,
                        None => happening.changes.push(Delta {
                            place,
                            key: key.cloned(),
                            before: before.clone(),
                            after,
                        }),
                    }
                }
                Write::Member { register, .. } if self.contract[register].holds_one => {
                    let name = format!("{} = ", self.contract[register].heading.name);
                    let held = end
                        .state
                        .held(register)
                        .map_or("none".into(), |id| show::value(self.contract, id, &Type::Bool));
                    happening.appended.retain(|line| !line.starts_with(&name));
                    happening.appended.push(name + &held);
                }
                Write::Member { register, value, .. } => {
                    let register = &self.contract[register];
                    let member = show::value(self.contract, value, &register.members.ty());
                    happening.appended.push(format!("{member} in {}", register.heading.name));
                }
            }
        }
        self.pending = Some(happening);
        if stands_alone {
            self.flush();
        }
    }

    fn fault(&mut self, fault: &Fault) {
        self.flush();
        let breach = self.causes.fault(fault);
        let happening = Happening { broken: vec![breach], ..self.heading(fault.turn, fault.date) };
        (self.audience)(happening);
    }

    fn end(&mut self, line: &Line, outcome: &Outcome) {
        self.flush();
        let refusal = if let Outcome::Refused(refusal) = outcome {
            Some(self.causes.reason(refusal, line.call.as_ref()))
        } else {
            None
        };
        if refusal.is_some() || line.call.is_none() {
            let happening = Happening {
                refusal,
                ..self.heading(line.call.as_ref().map_or(Turn::Day, Turn::Event), line.date)
            };
            (self.audience)(happening);
        }
    }
}
