//! Code that may pass the interpreter's limits on numbers, work and timed steps. No log runs beyond that point, so such
//! code can stop a payment though it writes nothing and means nothing.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::ops::BitTest;
use proof_manifest_dsl::calendar::Day;
use proof_manifest_dsl::contract::{
    Collection, Contract, Domain, Due, Expr, ExprKind, Local, LocalId, Owner, PlaceKind, Statement,
    StatementKind, Timer, TimerId, Type,
};
use proof_manifest_dsl::interpret::{MOST_BITS, MOST_STEP_WORK, MOST_TIMED_STEPS};
use proof_manifest_dsl::value::{Number, Value};
use proof_manifest_dsl::{show, tokens_of};

use crate::change::{ChangeKind, Changes};
use crate::ids::owner_id;
use crate::influence::is_step;

/// Taken for a number with no range, which the parties' own events have made.
const USUAL_BITS: usize = 128;
/// Likewise for how many ids of a kind there are.
const USUAL_IDS: u64 = 5_000;

const DAYS_IN_A_YEAR: Day = 366;
/// The longest that a log is taken to go without a line.
const LONGEST_SILENCE: Day = 30 * DAYS_IN_A_YEAR;

pub fn compare(old: &Contract, new: &Contract, changes: &mut Changes) {
    compare_steps(old, new, changes);
    compare_turns(old, new, changes);
}

/// All timed steps between two lines count toward one limit, those that do nothing too.
fn compare_turns(old: &Contract, new: &Contract, changes: &mut Changes) {
    let term = new.term.and_then(|term| Some(term.last? - term.first));
    let days = term.map_or(LONGEST_SILENCE, |days| days.min(LONGEST_SILENCE));
    let judged_days = if new.promises.iter().any(|promise| promise.reads_now) { days } else { 0 };
    let all: u64 = new.timers.iter().map(|timer| turns(timer, days)).sum();
    if judged_days.unsigned_abs() + all <= MOST_TIMED_STEPS {
        return;
    }
    let ids = |contract: &Contract| {
        BTreeSet::from_iter(
            (0..contract.timers.len()).map(|n| owner_id(contract, Owner::Schedule(TimerId(n)))),
        )
    };
    for id in ids(new).difference(&ids(old)) {
        changes
            .make_a_regression(id, "its turns count toward the limit on timed steps, where every run stops");
    }
}

/// The most that it takes in so many days.
fn turns(timer: &Timer, days: Day) -> u64 {
    match timer.due {
        // Any party can make more ids, and no line can come between the turns of one day.
        Due::ForEachId(_) => MOST_TIMED_STEPS + 1,
        Due::OnVariable(_) => days.unsigned_abs(),
        _ => timer.due_day(0).map_or(0, |first| timer.turns_until(first + days)),
    }
}

fn compare_steps(old: &Contract, new: &Contract, changes: &mut Changes) {
    let estimates = |contract: &Contract, ids| {
        let steady = steady_variables(contract);
        let owners = contract.owners().filter(|owner| is_step(owner) || matches!(owner, Owner::Promise(_)));
        BTreeMap::from_iter(owners.map(|owner| {
            let mut estimate = Estimate { contract, steady: &steady, ids, excess: 0, operations: 0 };
            estimate.body(owner, Size::default());
            (owner_id(contract, owner), (owner, estimate.excess, estimate.operations))
        }))
    };
    // A sum over ids is worked out again at each write, and the busiest step bounds how many there are.
    let (for_one_id, now_for_one_id) = (estimates(old, 1), estimates(new, 1));
    let ids = for_one_id.values().fold(USUAL_IDS, |most, (.., operations)| most.max(*operations));
    let (before, after) = (estimates(old, ids), estimates(new, ids));
    let all_work = after.values().fold(0, |sum, (.., operations)| operations.saturating_add(sum));
    let yearly = |contract: &Contract, (owner, _, operations): &(Owner, usize, u64)| {
        let Owner::Schedule(timer) = *owner else { return 0 };
        operations.saturating_mul(turns(&contract[timer], DAYS_IN_A_YEAR).min(DAYS_IN_A_YEAR.unsigned_abs()))
    };
    let timed_work = after.values().fold(0, |sum, each| yearly(new, each).saturating_add(sum));
    for (id, estimate @ (owner, excess, operations)) in &after {
        if timed_work > MOST_STEP_WORK
            && yearly(new, estimate) > before.get(id).map_or(0, |was| yearly(old, was))
        {
            changes.make_a_regression(id, "its turns may make each run of a log slow");
        }
        let (old_excess, old_operations) = before.get(id).map_or((0, 0), |old| (old.1, old.2));
        let each_id = |contract, estimates: &BTreeMap<String, (Owner, usize, u64)>| {
            estimates
                .get(id)
                .filter(|(owner, ..)| visits_every_id(contract, *owner))
                .map_or(0, |(.., operations)| *operations)
        };
        let (was, is) = (each_id(old, &for_one_id), each_id(new, &now_for_one_id));
        let danger = match () {
            _ if *excess > old_excess => "compute a number".into(),
            _ if is > was => format!(
                "be judged again for every id, and with some {} of them take a step",
                show::count(MOST_STEP_WORK / is)
            ),
            _ if *operations > old_operations && all_work > MOST_STEP_WORK => {
                "take the work of a step".into()
            }
            _ => continue,
        };
        let heading = new.heading_of(*owner);
        let sentence = format!("{} may {danger} past the limit, where every run stops", heading.name);
        changes.note(
            id,
            ChangeKind::Regression,
            sentence,
            [None, Some(tokens_of(&new.source, heading.span))],
        );
    }
}

/// Whether it is a promise about each id that also reads what is no id's own. Any party can make more ids.
fn visits_every_id(contract: &Contract, owner: Owner) -> bool {
    let Owner::Promise(promise) = owner else { return false };
    let ExprKind::Aggregate(whole) = &contract[promise].condition.kind else { return false };
    let Collection::Ids(kind) = whole.over else { return false };
    let (own, mut is_shared) = (Some(Domain::Id(kind)), false);
    for part in [&whole.body].into_iter().chain(&whole.filter) {
        contract.visit_through_calls(part, &mut |part| {
            is_shared |= match &part.kind {
                ExprKind::Read(entry) | ExprKind::Inflow(entry) | ExprKind::Outflow(entry) => {
                    contract[entry.place].key != own
                }
                ExprKind::Member { register, .. } => Some(contract[*register].members) != own,
                ExprKind::Aggregate(inner) => matches!(inner.over, Collection::Ids(_)),
                kind => matches!(kind, ExprKind::Now | ExprKind::CountRegister(_)),
            }
        });
    }
    is_shared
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
    /// How often the body of a fold over ids is evaluated.
    ids: u64,
    /// How many results may be past the limit.
    excess: usize,
    operations: u64,
}

/// What is known of a body's locals.
struct Frame<'a> {
    locals: &'a [Local],
    bound: BTreeMap<LocalId, Size>,
    largest_argument: Size,
}

impl Estimate<'_> {
    /// Gives the size of a function's result.
    fn body(&mut self, owner: Owner, largest_argument: Size) -> Size {
        let (contract, body) = (self.contract, self.contract.body_of(owner));
        let locals = match owner {
            Owner::Promise(id) => &contract[id].locals[..],
            _ => body.map_or(&[][..], |body| &body.locals),
        };
        let mut frame = Frame { locals, bound: BTreeMap::new(), largest_argument };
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
        let start = self.operations;
        let sizes = statement.expressions().into_iter().map(|each| self.size(each, frame));
        let largest = sizes.fold(Size::default(), Size::or);
        statement.blocks().into_iter().flatten().for_each(|inner| self.statement(inner, frame));
        self.operations = self.operations.saturating_add(1);
        match statement.kind {
            StatementKind::Let { local, .. } => _ = frame.bound.insert(local, largest),
            StatementKind::Do { action, .. } => _ = self.body(Owner::Action(action), largest),
            StatementKind::For { over, .. } => self.repeat(start, over, frame),
            _ => {}
        }
    }

    /// Counts the work since `start` once for each element.
    fn repeat(&mut self, start: u64, over: Collection, frame: &Frame) {
        let times = match over {
            Collection::Enum(id) => self.contract[id].variants.len() as u64,
            Collection::List(list) => match frame.locals[list.0].ty {
                Some(Type::List { max, .. }) => max as u64,
                _ => 1,
            },
            Collection::Ids(_) => self.ids,
        };
        self.operations = start.saturating_add((self.operations - start).saturating_mul(times));
    }

    fn size(&mut self, expression: &Expr, frame: &mut Frame) -> Size {
        let start = self.operations;
        self.operations = start.saturating_add(1);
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
