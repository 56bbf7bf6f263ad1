//! How far each ceiling, pool, bucket and register is from its limit.

use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{
    Collection, Comparison, Contract, Domain, Expr, ExprKind, Heading, LocalId, Measure, PlaceId, PlaceKind,
    Promise, PromiseKind, RegisterId,
};
use proof_manifest_dsl::interpret::Machine;
use proof_manifest_dsl::show;
use proof_manifest_dsl::value::{Number, Value};

use crate::figure::{Quantity, measure_of, measure_of_type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum LimitKind {
    Ceiling,
    /// What a pool still holds.
    Pool,
    /// What a pool can still take in.
    Capacity,
    Bucket,
    Register,
}

/// What is left under one limit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Room {
    pub kind: LimitKind,
    /// With its key, if it has one for each.
    pub name: String,
    pub prose: Option<String>,
    /// Below zero if the limit is passed.
    pub left: Quantity,
    /// A pool that is being emptied has none.
    pub limit: Option<Quantity>,
    /// What was taken since the day that the pace is measured from, if anything was. A bucket has no pace.
    pub taken: Option<Quantity>,
    pub outlook: Outlook,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outlook {
    Passed,
    Spent,
    /// At the present pace.
    RunsOut(Day),
    OutlastsTheTerm,
    /// It is not shrinking, or no pace is known.
    Steady,
}

/// A limit's room at the start and at the end of a stretch of time.
pub(crate) struct Gauge<'c> {
    pub kind: LimitKind,
    pub name: String,
    pub heading: &'c Heading,
    pub measure: Measure,
    pub left: Number,
    pub limit: Option<Number>,
    pub taken: Number,
}

fn number(value: &Value) -> Option<Number> {
    if let Value::Number(number) = value { Some(number.clone()) } else { None }
}

/// A ceiling with `old` is about one step, and has no room. Nor have the pools of single ids, which may be millions.
pub(crate) fn gauges<'c>(contract: &'c Contract, mut machines: [Machine<'c>; 2]) -> Vec<Gauge<'c>> {
    let ceilings =
        contract.promises.iter().filter(|promise| promise.kind == PromiseKind::Ceiling && !promise.reads_old);
    let mut gauges =
        Vec::from_iter(ceilings.flat_map(|promise| of_ceiling(contract, promise, &mut machines)));
    let [before, after] = machines.each_ref().map(Machine::state);
    for (id, place) in (0..)
        .map(PlaceId)
        .zip(&contract.places)
        .filter(|(_, place)| !matches!(place.key, Some(Domain::Id(_))))
    {
        for key in after.keys(id) {
            let key = key.as_ref();
            let (Some(was), Some(is), Some(measure)) =
                (number(before.get(id, key)), number(after.get(id, key)), measure_of_type(&place.ty))
            else {
                continue;
            };
            let (kind, left, limit, taken) = match &place.kind {
                PlaceKind::Bucket { capacity, .. } => {
                    (LimitKind::Bucket, is, Some(capacity.at(key).clone()), Number::ZERO)
                }
                PlaceKind::Pool { capacity: Some(capacity), .. }
                    if number(place.first.at(key)) == Some(Number::ZERO) =>
                {
                    (LimitKind::Capacity, capacity.at(key) - &is, Some(capacity.at(key).clone()), is - was)
                }
                PlaceKind::Pool { .. } => (LimitKind::Pool, is.clone(), None, was - is),
                _ => continue,
            };
            gauges.push(Gauge {
                kind,
                name: show::entry(contract, id, key),
                heading: &place.heading,
                measure,
                left,
                limit,
                taken,
            });
        }
    }
    for (id, register) in
        (0..).map(RegisterId).zip(&contract.registers).filter(|(_, register)| !register.holds_one)
    {
        let (Some(capacity), heading) = (register.capacity.clone().map(Number::from), &register.heading)
        else {
            continue;
        };
        let [was, is] = [before, after].map(|state| Number::from(state.count(id)));
        let (kind, name, left) = (LimitKind::Register, heading.name.clone(), &capacity - &is);
        gauges.push(Gauge {
            kind,
            name,
            heading,
            measure: Measure::Int,
            left,
            limit: Some(capacity),
            taken: is - was,
        });
    }
    gauges
}

/// The name that a ceiling on each key binds, and one such key.
type Binding = (LocalId, Value, Domain);

fn of_ceiling<'c>(
    contract: &'c Contract,
    promise: &'c Promise,
    [before, after]: &mut [Machine<'c>; 2],
) -> Vec<Gauge<'c>> {
    let (name, locals) = (&promise.heading.name, promise.locals.len());
    let (comparison, filter, keys): (&Expr, _, Vec<Option<Binding>>) = match &promise.condition.kind {
        ExprKind::Aggregate(all) => {
            let (keys, domain) = match all.over {
                Collection::Enum(id) => {
                    (Vec::from_iter((0..contract[id].variants.len()).map(Value::Variant)), Domain::Enum(id))
                }
                Collection::Ids(kind) => (after.state().touched_ids(kind), Domain::Id(kind)),
                Collection::List(_) => return Vec::new(),
            };
            (
                &all.body,
                all.filter.as_ref(),
                keys.into_iter().map(|key| Some((all.binder, key, domain))).collect(),
            )
        }
        _ => (&promise.condition, None, vec![None]),
    };
    let ExprKind::Compare(Comparison::AtMost, held, limit) = &comparison.kind else { return Vec::new() };
    let measure = measure_of(contract, limit).or_else(|| measure_of(contract, held)).unwrap_or(Measure::Int);
    let each = keys.iter().filter_map(|key| {
        let bound = key.as_ref().map(|(binder, key, _)| (*binder, key));
        let value = |machine: &mut Machine<'c>, expression| {
            machine.value_with(expression, locals, bound).ok().flatten()
        };
        if filter.is_some_and(|filter| value(after, filter) != Some(Value::Bool(true))) {
            return None;
        }
        let sides = |machine: &mut Machine<'c>| {
            Some((number(&value(machine, held)?)?, number(&value(machine, limit)?)?))
        };
        let (held, limit) = sides(after)?;
        let left = &limit - held;
        let taken = sides(before).map_or(Number::ZERO, |(held, limit)| limit - held - &left);
        let name = key.as_ref().map_or(name.clone(), |(_, key, domain)| {
            format!("{name}[{}]", show::value(contract, key, &domain.ty()))
        });
        Some(Gauge {
            kind: LimitKind::Ceiling,
            name,
            heading: &promise.heading,
            measure,
            left,
            limit: Some(limit),
            taken,
        })
    });
    each.collect()
}

impl Gauge<'_> {
    /// `taken` was taken from the first of these days to the second, which is today.
    pub fn room(self, contract: &Contract, days: Option<[Day; 2]>) -> Room {
        let days = days.filter(|[since, today]| since < today && self.taken > Number::ZERO);
        let runs_out = days.map(|[since, today]| {
            Day::try_from((&self.left * Number::from(today - since) / &self.taken).ceil() + today)
                .unwrap_or(Day::MAX)
        });
        let last = contract.term.and_then(|term| term.last);
        let outlook = match runs_out {
            _ if self.left < Number::ZERO => Outlook::Passed,
            _ if self.left.is_zero() => Outlook::Spent,
            Some(day) if last.is_some_and(|last| last < day) => Outlook::OutlastsTheTerm,
            Some(day) if proof_manifest_dsl::calendar::date_of(day).is_some() => Outlook::RunsOut(day),
            _ => Outlook::Steady,
        };
        let amount = |number| {
            Quantity::of_number(
                contract,
                number,
                if self.measure == Measure::Date { Measure::Days } else { self.measure },
            )
        };
        Room {
            kind: self.kind,
            prose: self.heading.prose.clone(),
            left: amount(&self.left),
            limit: self.limit.as_ref().map(|limit| Quantity::of_number(contract, limit, self.measure)),
            taken: days.map(|_| amount(&self.taken)),
            outlook,
            name: self.name.clone(),
        }
    }
}
