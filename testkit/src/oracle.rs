//! The plainest search there is: every sender, every argument and every day, on the interpreter.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use proof_manifest_dsl::contract::{
    ActionId, BranchId, Contract, EventId, Field, Measure, Numeric, Owner, PlaceId, PlaceKind, PromiseId,
    PromiseKind, RegisterId, SiteId, Type,
};
use proof_manifest_dsl::goal::{Goal, Step};
use proof_manifest_dsl::interpret::{Machine, Outcome, State};
use proof_manifest_dsl::trace::{Call, Line, Trace};
use proof_manifest_dsl::value::{Number, Value};

/// Under a term with no end, the oracle stops time after so many days.
const ENDLESS_DAYS: i64 = 9;

#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The search stops after it has tried so many lines.
    pub lines: usize,
    /// How many ids of each kind it uses.
    pub ids: usize,
    pub enforcement: bool,
}

impl Default for Effort {
    fn default() -> Self {
        Self { lines: 5_000, ids: 3, enforcement: true }
    }
}

#[derive(Debug)]
pub struct Truth {
    /// Each goal that some run hits, with a run of the fewest events. A verdict that denies one is false.
    pub hits: BTreeMap<Goal, Trace>,
    /// No other goal is ever hit: the states ran out, and the contract has no ids and no endless term.
    pub is_whole: bool,
    /// Without the gross totals that nothing reads.
    pub states: usize,
}

/// Everything that an obligation can ask, and for sites in functions and actions, some pairs that none does.
pub fn every_goal(contract: &Contract) -> Vec<Goal> {
    let held = contract.places.iter().filter_map(|place| match (&place.kind, &place.ty) {
        (
            PlaceKind::Pool { .. } | PlaceKind::Account,
            Type::Number(Numeric { measure: Measure::Unit(unit), .. }),
        ) => Some(Goal::Conservation(*unit)),
        _ => None,
    });
    let mut goals = Vec::from_iter(held.collect::<BTreeSet<_>>());
    for (id, place) in (0..).map(PlaceId).zip(&contract.places) {
        match place.kind {
            PlaceKind::Pool { capacity: Some(_), .. } => goals.extend([Goal::Floor(id), Goal::Capacity(id)]),
            PlaceKind::Pool { .. } | PlaceKind::Bucket { .. } => goals.push(Goal::Floor(id)),
            PlaceKind::Account | PlaceKind::Variable => {}
        }
    }
    let registers = (0..).map(RegisterId).zip(&contract.registers);
    goals.extend(
        registers.filter(|(_, each)| each.capacity.is_some()).map(|(id, _)| Goal::RegisterCapacity(id)),
    );
    goals.extend((0..).map(PromiseId).zip(&contract.promises).map(|(id, promise)| match promise.kind {
        PromiseKind::Possible => Goal::Possible(id),
        _ => Goal::Holds(id),
    }));
    for owner in contract.owners() {
        let step = match owner {
            Owner::Event(event) => Step::Event(event),
            Owner::Join(join) => Step::Join(join),
            Owner::Schedule(timer) => Step::Schedule(timer),
            _ => continue,
        };
        let can_run = |site: Owner| site == owner || matches!(site, Owner::Function(_) | Owner::Action(_));
        let sites = (0..contract.sites.len()).map(SiteId).filter(|site| can_run(contract[*site].owner));
        goals.extend(sites.map(|site| Goal::NoFault(step, site)).chain([Goal::Taken(step)]));
    }
    goals.extend((0..contract.actions.len()).map(|action| Goal::ActionTaken(ActionId(action))));
    goals.extend((0..contract.branches.len()).map(|branch| Goal::BranchTaken(BranchId(branch))));
    goals
}

/// Searches from `start`, breadth first by the number of events.
pub fn exhaust(contract: &Contract, start: &State, effort: Effort) -> Truth {
    let machine = Machine::new(contract, start.clone());
    let machine = if effort.enforcement { machine } else { machine.without_enforcement() };
    let hits = machine.standing().map(|goal| (goal, Trace::new())).collect();
    let mut search = Enumeration { contract, hits, seen: HashSet::new(), lines_left: effort.lines };
    search.is_new(start);
    let is_finite = contract.id_kinds.is_empty() && contract.term.is_none_or(|term| term.last.is_some());
    let is_whole =
        search.levels((machine, Trace::new()), &every_call(contract, effort.ids)).is_some() && is_finite;
    Truth { hits: search.hits, is_whole, states: search.seen.len() }
}

type Prefix<'c> = (Machine<'c>, Trace);

struct Enumeration<'c> {
    contract: &'c Contract,
    hits: BTreeMap<Goal, Trace>,
    seen: HashSet<State>,
    lines_left: usize,
}

impl<'c> Enumeration<'c> {
    /// `None` if the search was cut short.
    fn levels(&mut self, first: Prefix<'c>, calls: &[Call]) -> Option<()> {
        let days = self.contract.term.zip(first.0.state().now());
        let last_day = days.map(|(term, today)| term.last.unwrap_or(today + ENDLESS_DAYS));
        // A step may be due on the first day, and then nothing happens before it.
        let opening = Line { date: first.0.state().now(), call: None };
        let mut level = vec![self.extend(&first, opening)?.unwrap_or(first)];
        while !level.is_empty() {
            let mut next = 0;
            while let Some(run) = level.get(next) {
                if let Some(today) = run.0.state().now().filter(|today| Some(*today) < last_day) {
                    let tomorrow = self.extend(run, Line { date: Some(today + 1), call: None })?;
                    level.extend(tomorrow);
                }
                next += 1;
            }
            for run in std::mem::take(&mut level) {
                for call in calls {
                    level.extend(
                        self.extend(&run, Line { date: run.0.state().now(), call: Some(call.clone()) })?,
                    );
                }
            }
        }
        Some(())
    }

    /// The run with one more line, if that leads to a new state.
    fn extend(&mut self, (machine, trace): &Prefix<'c>, line: Line) -> Option<Option<Prefix<'c>>> {
        self.lines_left = self.lines_left.checked_sub(1)?;
        let (mut machine, mut hits) = (machine.clone(), BTreeSet::new());
        let may_be_new = match machine.run(&line, &mut hits) {
            Outcome::Halted(_) => return None,
            Outcome::Refused(_) => false,
            _ => true,
        };
        let longer = || trace.iter().chain([&line]).cloned().collect();
        for goal in hits {
            self.hits.entry(goal).or_insert_with(longer);
        }
        Some((may_be_new && self.is_new(machine.state())).then(|| (machine, longer())))
    }

    fn is_new(&mut self, state: &State) -> bool {
        let mut state = state.clone();
        state.forget_unread_totals(self.contract);
        self.seen.insert(state)
    }
}

fn every_call(contract: &Contract, ids: usize) -> Vec<Call> {
    let mut calls = Vec::new();
    for (event, declared) in (0..).map(EventId).zip(&contract.events) {
        for arguments in every_tuple(contract, &declared.parameters, ids) {
            let call = |&sender| Call { event, sender, arguments: arguments.clone(), repeat: 1 };
            calls.extend(declared.senders.iter().map(call));
        }
    }
    calls
}

fn every_tuple(contract: &Contract, fields: &[Field], ids: usize) -> Vec<Vec<Value>> {
    fields
        .iter()
        .fold(vec![Vec::new()], |tuples, field| lengthened(&tuples, &every_value(contract, &field.ty, ids)))
}

fn lengthened(tuples: &[Vec<Value>], values: &[Value]) -> Vec<Vec<Value>> {
    let each = |tuple: &Vec<Value>| {
        values.iter().map(|value| [&tuple[..], std::slice::from_ref(value)].concat()).collect::<Vec<_>>()
    };
    tuples.iter().flat_map(each).collect()
}

fn every_value(contract: &Contract, ty: &Type, ids: usize) -> Vec<Value> {
    match ty {
        Type::Bool => vec![Value::Bool(false), Value::Bool(true)],
        Type::Enum(id) => (0..contract[*id].variants.len()).map(Value::Variant).collect(),
        Type::Id(_) => (0..ids).map(crate::wander::id).collect(),
        Type::Number(numeric) => {
            let low = numeric.low.clone().unwrap_or_default();
            let high = numeric.high.clone().unwrap_or_else(|| &low + Number::from(ENDLESS_DAYS));
            let numbers = std::iter::successors(Some(low), |number| Some(number + &numeric.step));
            numbers.take_while(|number| *number <= high).map(Value::Number).collect()
        }
        Type::Record(record) => {
            let tuples = every_tuple(contract, &contract[*record].fields, ids);
            tuples.into_iter().map(|fields| Value::Record(fields.into())).collect()
        }
        Type::List { record, max, .. } => {
            let records = every_value(contract, &Type::Record(*record), ids);
            let lengths =
                std::iter::successors(Some(vec![Vec::new()]), |lists| Some(lengthened(lists, &records)));
            lengths.take(max + 1).flatten().map(|list| Value::List(list.into())).collect()
        }
    }
}
