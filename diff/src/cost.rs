//! How large a declaration's numbers and its work may get, by its text alone.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::ops::BitTest;
use proof_manifest_dsl::contract::{
    Collection, Contract, Expr, ExprKind, Field, LocalId, Owner, PlaceKind, Statement, StatementKind, Type,
};
use proof_manifest_dsl::interpret::MOST_BITS;
use proof_manifest_dsl::value::{Number, Value};

/// Taken for a number with no range, which the parties' own events have made.
const USUAL_BITS: usize = 128;
/// What the interpreter counts for a write itself.
const WRITE_WORK: u64 = 16;

pub struct Cost {
    pub owner: Owner,
    /// How many results may be past the limit on numbers.
    pub excess: usize,
    pub operations: u64,
    pub writes: u64,
}

/// The body of a fold over ids is taken to be evaluated so many times.
pub fn costs(contract: &Contract, owners: impl Iterator<Item = Owner>, ids: u64) -> Vec<Cost> {
    let steady = steady_variables(contract);
    let cost = |owner| {
        let mut estimate = Estimate { contract, steady: &steady, ids, excess: 0, operations: 0, writes: 0 };
        estimate.body(owner, Size::default());
        let Estimate { excess, operations, writes, .. } = estimate;
        Cost { owner, excess, operations, writes }
    };
    owners.map(cost).collect()
}

/// The variables that no step can multiply: each is only ever set to a sum that reads no other place, and itself once at most.
fn steady_variables(contract: &Contract) -> BTreeSet<&str> {
    let mut settings = Vec::new();
    for owner in contract.owners() {
        let parameters = if let Owner::Event(id) = owner { contract[id].parameters.len() } else { 0 };
        contract.visit_statements(owner, &mut |statement| {
            let StatementKind::Set { variable, value, .. } = &statement.kind else { return };
            let (mut reads, mut is_sum) = (Vec::new(), true);
            value.visit(&mut |part| match &part.kind {
                ExprKind::Read(entry) => reads.push(&*contract[entry.place].heading.name),
                ExprKind::Local(local) => is_sum &= local.0 < parameters,
                ExprKind::Multiply(..)
                | ExprKind::Divide { .. }
                | ExprKind::Call { .. }
                | ExprKind::Expansion(_)
                | ExprKind::Aggregate(_) => is_sum = false,
                _ => {}
            });
            let name = &*contract[variable.place].heading.name;
            settings.push((name, is_sum && (reads.is_empty() || reads == [name])));
        });
    }
    let mut steady = BTreeSet::from_iter(contract.places.iter().map(|place| &*place.heading.name));
    settings.iter().filter(|(_, is_steady)| !is_steady).for_each(|(name, _)| _ = steady.remove(name));
    steady
}

/// The most bits of a fraction.
#[derive(Clone, Copy, Default)]
struct Size {
    numerator: usize,
    denominator: usize,
}

impl Size {
    fn of(number: &Number) -> Self {
        Self { numerator: number.numerator().bit_len(), denominator: (number.denominator() - 1u8).bit_len() }
    }

    fn of_type(ty: &Type, unranged: usize) -> Self {
        let Type::Number(numeric) = ty else { return Self::default() };
        let end = |end: &Option<Number>| end.as_ref().map_or(unranged, |end| Self::of(end).numerator);
        let denominator = Self::of(&numeric.step).denominator;
        Self { numerator: end(&numeric.low).max(end(&numeric.high)) + denominator, denominator }
    }

    fn or(self, other: Self) -> Self {
        Self {
            numerator: self.numerator.max(other.numerator),
            denominator: self.denominator.max(other.denominator),
        }
    }

    fn times(self, other: Self) -> Self {
        Self {
            numerator: self.numerator + other.numerator,
            denominator: self.denominator + other.denominator,
        }
    }

    fn plus(self, other: Self) -> Self {
        let numerator = (self.numerator + other.denominator).max(other.numerator + self.denominator) + 1;
        Self { numerator, ..self.times(other) }
    }

    fn inverse(self) -> Self {
        Self { numerator: self.denominator + 1, denominator: self.numerator }
    }
}

struct Estimate<'a> {
    contract: &'a Contract,
    /// Any other variable with no range may be made as large as the drafter likes.
    steady: &'a BTreeSet<&'a str>,
    ids: u64,
    excess: usize,
    operations: u64,
    /// At most, since a `move` makes two.
    writes: u64,
}

/// What is known of a body's locals.
struct Frame<'a> {
    /// Only these have the `max` of a list.
    parameters: &'a [Field],
    bound: BTreeMap<LocalId, Size>,
    largest_argument: Size,
}

impl Estimate<'_> {
    /// Gives the size of a function's result.
    fn body(&mut self, owner: Owner, largest_argument: Size) -> Size {
        let (contract, body) = (self.contract, self.contract.body_of(owner));
        let parameters = if let Owner::Event(id) = owner { &contract[id].parameters[..] } else { &[] };
        let mut frame = Frame { parameters, bound: BTreeMap::new(), largest_argument };
        body.iter().flat_map(|body| &body.statements).for_each(|each| self.statement(each, &mut frame));
        let result = match owner {
            Owner::Function(id) => self.size(&contract[id].returns, &mut frame),
            Owner::Promise(id) => self.size(&contract[id].condition, &mut frame),
            _ => Size::default(),
        };
        frame.largest_argument = largest_argument.or(result);
        for check in body.iter().flat_map(|body| &body.ensures) {
            self.size(&check.condition, &mut frame);
        }
        result
    }

    fn statement(&mut self, statement: &Statement, frame: &mut Frame) {
        let start = (self.operations, self.writes);
        let sizes = statement.expressions().into_iter().map(|each| self.size(each, frame));
        let largest = sizes.fold(Size::default(), Size::or);
        statement.blocks().into_iter().flatten().for_each(|inner| self.statement(inner, frame));
        let writes = match statement.kind {
            StatementKind::Let { .. } | StatementKind::Do { .. } | StatementKind::For { .. } => 0,
            StatementKind::Require { .. } | StatementKind::Assert(_) => 0,
            StatementKind::If { .. } | StatementKind::Match { .. } => 0,
            _ => 2,
        };
        self.operations = self.operations.saturating_add(1 + writes * WRITE_WORK);
        self.writes = self.writes.saturating_add(writes);
        match statement.kind {
            StatementKind::Let { local, .. } => _ = frame.bound.insert(local, largest),
            StatementKind::Do { action, .. } => _ = self.body(Owner::Action(action), largest),
            StatementKind::For { over, .. } => self.repeat(start, over, frame),
            _ => {}
        }
    }

    /// Counts the work since `start` once for each element.
    fn repeat(&mut self, start: (u64, u64), over: Collection, frame: &Frame) {
        let times = match over {
            Collection::Enum(id) => self.contract[id].variants.len() as u64,
            Collection::List(list) => match frame.parameters.get(list.0) {
                Some(Field { ty: Type::List { max, .. }, .. }) => *max as u64,
                _ => 1,
            },
            Collection::Ids(_) => self.ids,
        };
        let repeated = |start: u64, now: u64| start.saturating_add((now - start).saturating_mul(times));
        (self.operations, self.writes) = (repeated(start.0, self.operations), repeated(start.1, self.writes));
    }

    fn size(&mut self, expression: &Expr, frame: &mut Frame) -> Size {
        let start = (self.operations, self.writes);
        // A key, or the turn of a fold, costs as much again.
        self.operations = start.0.saturating_add(2);
        let mut bound = match &expression.kind {
            ExprKind::Expansion(expansion) => &expansion.bindings[..],
            _ => &[],
        }
        .iter();
        let parts = Vec::from_iter(expression.parts().into_iter().map(|part| {
            let size = self.size(part, frame);
            frame.bound.extend(bound.next().map(|(local, _)| (*local, size)));
            size
        }));
        let largest = parts.iter().copied().fold(Size::default(), Size::or);
        let usual = Size { numerator: USUAL_BITS, denominator: 0 };
        let size = match &expression.kind {
            ExprKind::Literal(Value::Number(number)) => Size::of(number),
            ExprKind::Local(local) => {
                frame.bound.get(local).copied().unwrap_or(usual.or(frame.largest_argument))
            }
            ExprKind::Read(entry) => match &self.contract[entry.place] {
                place
                    if matches!(place.kind, PlaceKind::Variable)
                        && !self.steady.contains(&*place.heading.name) =>
                {
                    Size::of_type(&place.ty, MOST_BITS)
                }
                place => Size::of_type(&place.ty, USUAL_BITS),
            },
            ExprKind::Call { function, .. } => self.body(Owner::Function(*function), largest),
            ExprKind::Compare(..) => Size::default(),
            ExprKind::Expansion(_) => parts[parts.len() - 1],
            ExprKind::Trial(trial) => {
                self.contract.run_by(trial.event).for_each(|owner| _ = self.body(owner, largest));
                Size::default()
            }
            ExprKind::Add(_) => parts.into_iter().reduce(Size::plus).unwrap_or_default(),
            ExprKind::Multiply(..) => parts[0].times(parts[1]),
            ExprKind::Divide { .. } => parts[0].times(parts[1].inverse()),
            ExprKind::Round { step, .. } => {
                Size { denominator: 0, ..largest }.times(Size::of(step)).plus(Size::of(step))
            }
            ExprKind::Aggregate(aggregate) => {
                self.repeat(start, aggregate.over, frame);
                match aggregate.over {
                    Collection::Enum(id) => {
                        self.contract[id].variants.iter().fold(usual, |sum, _| sum.plus(largest))
                    }
                    _ => largest.times(usual),
                }
            }
            _ => largest.or(usual),
        };
        self.operations = self.operations.saturating_add((size.numerator + size.denominator) as u64 / 64);
        self.excess += usize::from(size.numerator.max(size.denominator) > MOST_BITS);
        Size { numerator: size.numerator.min(MOST_BITS), denominator: size.denominator.min(MOST_BITS) }
    }
}
