//! A run told step by step in the contract's own names, for a terminal or a report.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{
    Contract, ExprKind, Measure, Owner, PlaceId, SiteId, SiteKind, Span, StatementKind, TimedWork, Type,
};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{
    ArgumentFault, Fault, Machine, Outcome, Reading, Refusal, State, StepEnd, Turn, Write,
};
use proof_manifest_dsl::obligation::promises;
use proof_manifest_dsl::trace::{Call, Line};
use proof_manifest_dsl::value::Value;
use proof_manifest_dsl::walk::Stored;
use proof_manifest_dsl::{show, tokens_of};

use crate::text::listed;

/// One step, the like repetitions of one line, a refusal or a fault.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Happening {
    /// The log's line, or 0 for the first state.
    pub line: u64,
    pub date: Option<Day>,
    /// `invoice(no: A-1, worked: 7.5 hour)`, `schedule rent` or `refill hours`.
    pub what: String,
    pub sender: Option<String>,
    /// How often it took effect.
    pub times: u64,
    pub changes: Vec<Delta>,
    /// `A-1 in invoices`, for each new member of a register.
    pub appended: Vec<String>,
    /// The promises that it broke, or its fault.
    pub broken: Vec<Breach>,
    pub refusal: Option<String>,
}

/// An entry before and after.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Delta {
    pub place: PlaceId,
    pub key: Option<Value>,
    pub before: Value,
    pub after: Value,
}

impl Delta {
    /// The entry's name, and its two values as a contract writes them.
    pub fn shown(&self, contract: &Contract) -> [String; 3] {
        let value = |value| show::value(contract, value, &contract[self.place].ty);
        [show::entry(contract, self.place, self.key.as_ref()), value(&self.before), value(&self.after)]
    }
}

#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Breach {
    pub goal: Goal,
    /// The statement to blame, if a statement is to blame.
    pub statement: Option<Span>,
    /// The call that led to it, if it stands in a function or action.
    pub call: Option<Span>,
    /// What went wrong, with the values that show it.
    pub detail: String,
}

/// Turns what the interpreter does into [`Happening`]s.
pub(crate) struct Narrator<'c, 'l> {
    contract: &'c Contract,
    listener: &'l mut dyn FnMut(Happening),
    line: u64,
    /// The repetitions of this line that have not been told yet.
    pending: Option<Happening>,
    /// What this line has broken so far.
    told: BTreeSet<Goal>,
    /// The id and statement of each promise.
    promises: BTreeMap<Goal, (String, String)>,
}

impl<'c, 'l> Narrator<'c, 'l> {
    pub fn new(contract: &'c Contract, listener: &'l mut dyn FnMut(Happening)) -> Self {
        let promises = promises(contract)
            .into_iter()
            .filter_map(|each| Some((each.goal?, (each.id.clone(), crate::summary::statement(&each)))));
        Self {
            contract,
            listener,
            line: 0,
            pending: None,
            told: BTreeSet::new(),
            promises: promises.collect(),
        }
    }

    pub fn first_state(&mut self, machine: &Machine) {
        let broken = machine.standing().filter(|goal| !goal.is_reachability());
        let broken: Vec<Breach> = broken.map(|goal| self.breach(goal, None, machine.state(), &[])).collect();
        if !broken.is_empty() {
            let (what, date) = ("the first state".into(), machine.state().now());
            (self.listener)(Happening { what, date, broken, times: 1, ..Happening::default() });
        }
    }

    pub fn begin(&mut self, line: u64) {
        self.line = line;
        self.told.clear();
    }

    pub fn step(&mut self, end: &StepEnd) {
        let writes: Vec<Write> = end.writes().collect();
        let mut broken = Vec::new();
        for (goal, key) in end.newly_hit {
            if !goal.is_reachability() && self.told.insert(*goal) {
                broken.push(self.breach(*goal, key.as_ref(), end.state, &writes));
            }
        }
        if matches!(end.turn, Turn::Day) && broken.is_empty() {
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

    pub fn fault(&mut self, fault: &Fault) {
        self.flush();
        let site = &self.contract[fault.site];
        let cause = match site.kind {
            SiteKind::NegativeAmount => "moves a negative amount",
            SiteKind::Split => "splits outside 0 to the whole",
            SiteKind::VariableRange => "leaves the variable's range",
            SiteKind::ArgumentRange => "is outside the parameter's range",
            SiteKind::ResultRange => "is outside the result's range",
            SiteKind::Division => "divides by zero",
            SiteKind::Assert | SiteKind::Ensures => "is false",
        };
        let range = range_at(self.contract, fault.site).unwrap_or_default();
        let readings = self.with_readings(&fault.readings);
        let detail = format!("`{}` {cause}{range}{readings}", self.tokens(site.span));
        let breach = Breach {
            goal: Goal::NoFault(fault.step, fault.site),
            statement: Some(site.span),
            call: fault.call,
            detail,
        };
        let happening = Happening { broken: vec![breach], ..self.heading(fault.turn, fault.date) };
        (self.listener)(happening);
    }

    pub fn end(&mut self, line: &Line, outcome: &Outcome) {
        self.flush();
        let refusal = if let Outcome::Refused(refusal) = outcome {
            Some(self.reason(refusal, line.call.as_ref()))
        } else {
            None
        };
        if refusal.is_some() || line.call.is_none() {
            let happening = Happening {
                refusal,
                ..self.heading(line.call.as_ref().map_or(Turn::Day, Turn::Event), line.date)
            };
            (self.listener)(happening);
        }
    }

    fn flush(&mut self) {
        if let Some(mut happening) = self.pending.take() {
            happening.changes.retain(|delta| delta.before != delta.after);
            (self.listener)(happening);
        }
    }

    fn tokens(&self, span: Span) -> String {
        tokens_of(&self.contract.source, span)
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
            Turn::Timed(timer) => {
                let kind =
                    if matches!(contract[timer].work, TimedWork::Refill(_)) { "refill" } else { "schedule" };
                (format!("{kind} {}", contract[timer].heading.name), None)
            }
            Turn::Day => ("time passes".into(), None),
        };
        Happening { line: self.line, date, what, sender, ..Happening::default() }
    }

    /// Blames the last statement that wrote something which the promise reads.
    fn breach(&self, goal: Goal, key: Option<&Value>, state: &State, writes: &[Write]) -> Breach {
        let contract = self.contract;
        let holds = |place: &PlaceId, unit| matches!(&contract[*place].ty, Type::Number(numeric) if numeric.measure == Measure::Unit(unit));
        let reads: BTreeSet<Stored> = match goal {
            Goal::Floor(place) | Goal::Capacity(place) => [Stored::Place(place)].into(),
            Goal::RegisterCapacity(register) => [Stored::Register(register)].into(),
            Goal::Holds(promise) => contract.reads_of(&contract[promise].condition),
            Goal::Conservation(unit) => (0..contract.places.len())
                .map(PlaceId)
                .filter(|place| contract[*place].holds_value() && holds(place, unit))
                .map(Stored::Place)
                .collect(),
            _ => BTreeSet::new(),
        };
        let statement = writes.iter().rev().find_map(|write| match *write {
            Write::Entry { place, statement, .. } => {
                reads.contains(&Stored::Place(place)).then_some(statement)
            }
            Write::Member { register, statement, .. } => {
                reads.contains(&Stored::Register(register)).then_some(statement)
            }
        });
        let detail = match goal {
            Goal::Conservation(unit) => self.imbalance(&reads, state, writes, Measure::Unit(unit)),
            _ => {
                let claim = self.promises.get(&goal).map_or("", |(_, statement)| statement);
                let values = reads.iter().flat_map(|stored| self.values_of(*stored, key, state)).take(8);
                let values: Vec<String> = values.collect();
                let values =
                    if values.is_empty() { String::new() } else { format!(", with {}", listed(values)) };
                format!("`{claim}` is false{values}")
            }
        };
        Breach { goal, statement, call: None, detail }
    }

    fn values_of(&self, stored: Stored, key: Option<&Value>, state: &State) -> Vec<String> {
        let contract = self.contract;
        match stored {
            Stored::Register(register) => vec![format!(
                "count({}) = {}",
                contract[register].heading.name,
                show::count(state.count(register))
            )],
            Stored::Place(place) => {
                let mut keys = state.keys(place);
                if key.is_some() && keys.contains(&key.cloned()) {
                    keys = vec![key.cloned()];
                }
                let shown = |key: Option<Value>| {
                    let value = show::value(contract, state.get(place, key.as_ref()), &contract[place].ty);
                    format!("{} = {value}", show::entry(contract, place, key.as_ref()))
                };
                keys.into_iter().take(8).map(shown).collect()
            }
        }
    }

    fn imbalance(&self, held: &BTreeSet<Stored>, state: &State, writes: &[Write], unit: Measure) -> String {
        let (mut seen, mut gain) = (BTreeSet::new(), proof_manifest_dsl::value::Number::ZERO);
        for write in writes {
            if let Write::Entry { place, key, before: Value::Number(before), .. } = *write
                && let Value::Number(after) = state.get(place, key)
                && held.contains(&Stored::Place(place))
                && seen.insert((place, key))
            {
                gain += after - before;
            }
        }
        let (size, fate) = if gain < 0.into() { (-gain, "vanishes") } else { (gain, "comes from nowhere") };
        format!(
            "the debits and credits do not balance: {} {fate}",
            show::quantity(self.contract, &size, unit)
        )
    }

    fn reason(&self, refusal: &Refusal, call: Option<&Call>) -> String {
        let contract = self.contract;
        match refusal {
            Refusal::OutsideTerm => "the date is outside the term".into(),
            Refusal::OutOfOrder { now } => {
                format!(
                    "the date is before {}, which the log has already reached; the oldest line goes first",
                    show::date(*now)
                )
            }
            Refusal::Sender => {
                let senders = call.iter().flat_map(|call| &contract[call.event].senders);
                format!(
                    "only {} may send it",
                    listed(senders.map(|sender| &contract.parties[*sender].heading.name))
                )
            }
            Refusal::Argument { field, value, fault } => {
                let cause = match fault {
                    ArgumentFault::OutOfRange => "is outside its range",
                    ArgumentFault::FinerThanStep => "is finer than its unit's step",
                    ArgumentFault::ListTooLong => {
                        "is longer than its `max`, or the list cap that the proofs hold for"
                    }
                };
                format!("the argument {} = {} {cause}", field.name, show::value(contract, value, &field.ty))
            }
            Refusal::Require { statement, readings } => {
                let StatementKind::Require { condition, message } = &statement.kind else {
                    return self.tokens(statement.span);
                };
                let message = message.as_ref().map(|message| format!("{message}: ")).unwrap_or_default();
                format!("{message}`{}` is false{}", self.tokens(condition.span), self.with_readings(readings))
            }
            Refusal::Enforced(goal) => {
                let (id, statement) = self.promises.get(goal).cloned().unwrap_or_default();
                format!("it would break the enforced promise {id}, `{statement}`")
            }
            Refusal::Malformed => "the line does not fit the event".into(),
        }
    }

    /// `, with worked = 90 hour and hours = 80 hour`.
    fn with_readings(&self, readings: &[Reading]) -> String {
        let mut seen = BTreeSet::new();
        let shown = readings.iter().filter_map(|Reading { expression, value }| {
            let name = self.tokens(expression.span);
            let is_written_out = matches!(expression.kind, ExprKind::Literal(_))
                && !self.contract.constants.iter().any(|constant| constant.heading.name == name);
            (!is_written_out && seen.insert(name.clone()))
                .then(|| format!("{name} = {}", show::reading(self.contract, expression, value)))
        });
        let shown: Vec<String> = shown.take(8).collect();
        if shown.is_empty() { String::new() } else { format!(", with {}", listed(shown)) }
    }
}

/// The declared range that a site checks, in brackets after a space.
fn range_at(contract: &Contract, site: SiteId) -> Option<String> {
    let (owner, mut ty, mut calls) = (contract[site].owner, None, Vec::new());
    if let Owner::Function(function) = owner {
        ty = (contract[function].result_site == Some(site)).then_some(&contract[function].result_type);
    }
    contract.visit_statements(owner, &mut |statement| match &statement.kind {
        StatementKind::Set { variable, site: own, .. } if *own == Some(site) => {
            ty = Some(&contract[variable.place].ty)
        }
        StatementKind::Do { action, arguments } => calls.push((&contract[*action].parameters, arguments)),
        _ => {}
    });
    contract.visit_expressions(owner, &mut |expression| {
        if let ExprKind::Call { function, arguments } = &expression.kind {
            calls.push((&contract[*function].parameters, arguments));
        }
    });
    let mut passed = calls.into_iter().flat_map(|(parameters, arguments)| parameters.iter().zip(arguments));
    let parameter = passed.find(|(_, argument)| argument.site == Some(site)).map(|(field, _)| &field.ty);
    let Type::Number(numeric) = ty.or(parameter)? else { return None };
    let [low, high] = [&numeric.low, &numeric.high].map(|end| {
        end.as_ref().map(|end| show::quantity(contract, end, numeric.measure)).unwrap_or_default()
    });
    Some(format!(" [{}]", format!("{low} .. {high}").trim()))
}
