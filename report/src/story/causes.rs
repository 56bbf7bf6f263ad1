//! Why a step broke a promise, faulted or was refused, with the values that show it.

use std::collections::{BTreeMap, BTreeSet};

use proof_manifest_dsl::contract::{
    Comparison, Contract, ExprKind, Function, Measure, Owner, PlaceId, SiteId, SiteKind, Span, StatementKind,
    Type,
};
use proof_manifest_dsl::goal::Goal;
use proof_manifest_dsl::interpret::{ArgumentFault, Fault, Machine, Reading, Refusal, State, Write};
use proof_manifest_dsl::obligation::promises;
use proof_manifest_dsl::text::listed;
use proof_manifest_dsl::trace::Call;
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_dsl::walk::Stored;
use proof_manifest_dsl::{show, tokens_of};

use super::happening::Breach;
use super::reading::reading;

pub struct Causes<'c> {
    contract: &'c Contract,
    /// The id and statement of each promise.
    promises: BTreeMap<Goal, (String, String)>,
}

impl<'c> Causes<'c> {
    pub fn new(contract: &'c Contract) -> Self {
        let promises = promises(contract)
            .into_iter()
            .filter_map(|each| Some((each.goal?, (each.id.clone(), each.in_words()))));
        Self { contract, promises: promises.collect() }
    }

    fn tokens(&self, span: Span) -> String {
        tokens_of(&self.contract.source, span)
    }

    pub fn fault(&self, fault: &Fault) -> Breach {
        let site = &self.contract[fault.site];
        let cause = match site.kind {
            SiteKind::NegativeAmount => "moves a negative amount",
            SiteKind::Split => "splits outside 0 to the whole",
            SiteKind::VariableRange => "leaves the variable's range",
            SiteKind::ArgumentRange => "is outside the parameter's range",
            SiteKind::ResultRange => "is outside the result's range",
            SiteKind::Division => "divides by zero",
            SiteKind::Calendar => "asks a calendar about a day that it does not cover",
            SiteKind::Domain => "has no value for these arguments",
            SiteKind::NoId => "holds no id",
            SiteKind::Assert | SiteKind::Ensures => "is false",
        };
        let range = range_at(self.contract, fault.site).unwrap_or_default();
        let readings = self.with_readings(&fault.readings);
        let detail = format!("`{}` {cause}{range}{readings}", self.tokens(site.span));
        Breach {
            goal: Goal::NoFault(fault.step, fault.site),
            statement: Some(site.span),
            call: fault.call,
            detail,
            limit: None,
        }
    }

    /// Blames the last statement that wrote something which the promise reads.
    pub fn breach(&self, goal: Goal, key: Option<&Value>, state: &State, writes: &[Write]) -> Breach {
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
                let is_dated = matches!(goal, Goal::Holds(promise) if contract[promise].reads_now);
                let today = state.now().filter(|_| is_dated).map(|day| format!("now = {}", show::date(day)));
                let values: Vec<String> =
                    self.joint_accounts(goal, state).into_iter().chain(values).chain(today).collect();
                let values =
                    if values.is_empty() { String::new() } else { format!(", with {}", listed(values)) };
                self.blocked_way_out(goal, key, state).unwrap_or_else(|| format!("`{claim}` is false"))
                    + &values
            }
        };
        Breach { goal, statement, call: None, detail, limit: self.limit(goal, state) }
    }

    fn limit(&self, goal: Goal, state: &State) -> Option<(Number, PlaceId)> {
        let Goal::Holds(promise) = goal else { return None };
        let promise = &self.contract[promise];
        let ExprKind::Compare(Comparison::AtMost | Comparison::Less, held, most) = &promise.condition.kind
        else {
            return None;
        };
        let mut looks_back = false;
        self.contract
            .visit_through_calls(most, &mut |part| looks_back |= matches!(part.kind, ExprKind::Old(_)));
        let ExprKind::Read(entry) = &held.kind else { return None };
        if looks_back || entry.key.is_some() {
            return None;
        }
        match Machine::new(self.contract, state.clone()).value_of(most, promise.locals.len()) {
            Ok(Some(Value::Number(most))) => Some((most, entry.place)),
            _ => None,
        }
    }

    /// The balance of each that the promise reads.
    fn joint_accounts(&self, goal: Goal, state: &State) -> BTreeSet<String> {
        let (contract, mut balances) = (self.contract, BTreeSet::new());
        let Goal::Holds(promise) = goal else { return balances };
        contract.visit_through_calls(&contract[promise].condition, &mut |part| {
            if let ExprKind::Call { function, .. } = part.kind
                && let Function { heading, result_type, .. } = &contract[function]
                && contract.origins.piece_at(heading.span).is_some_and(|piece| piece.traits.is_joint_account)
                && let Ok(Some(balance)) = Machine::new(contract, state.clone()).value_of(part, 0)
            {
                balances.insert(format!(
                    "{} = {}",
                    heading.name,
                    show::value(contract, &balance, result_type)
                ));
            }
        });
        balances
    }

    fn blocked_way_out(&self, goal: Goal, key: Option<&Value>, state: &State) -> Option<String> {
        let (contract, Goal::Holds(promise)) = (self.contract, goal) else { return None };
        let way_out = contract.way_out_of(promise)?;
        let (pool, receiver) = (self.tokens(way_out.pool), self.tokens(way_out.receiver));
        if way_out.promise != promise {
            return Some(format!(
                "the wait is spoilt: its condition is false, its day is later, or `{pool}` and `{receiver}` hold less"
            ));
        }
        let others = "a sender or an argument is not allowed, a wait cannot begin or end, or an enforced promise is broken";
        Some(match Machine::new(contract, state.clone()).obstacle(promise, key) {
            Some((event, Some(span))) => {
                format!("`{}` would stop at `{}`", contract[event].heading.name, self.tokens(span))
            }
            Some((event, None)) => {
                format!(
                    "after `{}`, not all of `{pool}` is with `{receiver}`, or else {others}",
                    contract[event].heading.name
                )
            }
            None => {
                format!("the way out cannot begin: {others}, or no step is taken and `{pool}` is not empty")
            }
        })
    }

    fn values_of(&self, stored: Stored, key: Option<&Value>, state: &State) -> Vec<String> {
        let contract = self.contract;
        match stored {
            Stored::Register(register) if contract[register].holds_one => {
                let held =
                    state.held(register).map_or("none".into(), |id| show::value(contract, id, &Type::Bool));
                vec![format!("{} = {held}", contract[register].heading.name)]
            }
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

    pub fn reason(&self, refusal: &Refusal, call: Option<&Call>) -> String {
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
                    ArgumentFault::Pattern => "does not match the pattern of its kind of id",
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
                .then(|| format!("{name} = {}", reading(self.contract, expression, value)))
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
