//! What statements, events, joins and timed steps do.

use super::books::Change;
use super::evaluate::{Evaluated, Evaluation, Stop, check_range, number_in};
use super::index::IdSum;
use super::outcome::Reading;
use super::state::Cell;
use crate::contract::trace::Call;
use crate::contract::{
    Block, Body, Check, Entry, Expr, ExprKind, Measure, PlaceId, PlaceKind, RegisterId, SiteId, Span,
    Statement, StatementKind, TimedWork, Timer, TimerId, Type,
};
use crate::goal::{Goal, Step};
use crate::value::{Number, Value};
use crate::walk::Stored;

/// An entry whose key has been evaluated.
type Target = (PlaceId, Option<Value>);

#[derive(Clone, Copy, PartialEq)]
enum Leg {
    Debit,
    Credit,
}

impl<'c> Evaluation<'_, 'c> {
    /// The event's body, then that of each join which it completes.
    pub fn event(&mut self, call: &Call) -> Evaluated<'c, ()> {
        self.sender = call.sender;
        self.step_body(Step::Event(call.event), &self.contract[call.event].body, &call.arguments)?;
        for &(join, position) in &self.index.joins_of[call.event.0] {
            if !self.books.state.remembers(join, position) {
                self.books.make(Change::Memory { join, position });
            }
            let memory = &self.books.state.memories[join.0];
            let remembered: Vec<usize> = (0..memory.len()).filter(|position| memory[*position]).collect();
            if remembered.len() >= self.contract[join].needed {
                remembered
                    .into_iter()
                    .for_each(|position| self.books.make(Change::Memory { join, position }));
                self.step_body(Step::Join(join), &self.contract[join].body, &[])?;
            }
        }
        Ok(())
    }

    pub fn timed_step(&mut self, timer: TimerId, id: Option<&Value>) -> Evaluated<'c, ()> {
        self.is_timed = true;
        let Timer { heading, due, work } = &self.contract[timer];
        let (TimedWork::Refill(bucket) | TimedWork::Restore { bucket, .. }) = *work else {
            let TimedWork::Schedule(body) = work else { return Ok(()) };
            return self.step_body(Step::Schedule(timer), body, id.cloned().as_slice());
        };
        let PlaceKind::Bucket { capacity, refill, .. } = &self.contract[bucket].kind else { return Ok(()) };
        for (position, key) in self.books.state.keys(bucket).into_iter().enumerate() {
            self.spend(4)?;
            let level = number_in(self.books.state.get(bucket, key.as_ref()).clone())?;
            let level = match work {
                TimedWork::Restore { spent, .. } => {
                    level + number_in(self.reset(spent[position], id, heading.span)?)?
                }
                _ => (level + refill.of_variant(position)).min(capacity.of_variant(position).clone()),
            };
            self.set((bucket, key), Value::Number(level), heading.span)?;
        }
        due.variable().into_iter().try_for_each(|dates| self.reset(dates, id, heading.span).map(drop))
    }

    /// Gives an id's entry its first value again, and returns what it held.
    fn reset(&mut self, place: PlaceId, id: Option<&Value>, statement: Span) -> Evaluated<'c, Value> {
        let held = self.books.state.get(place, id).clone();
        self.set((place, id.cloned()), self.contract[place].first.at(id).clone(), statement)?;
        Ok(held)
    }

    fn step_body(&mut self, step: Step, body: &'c Body, arguments: &[Value]) -> Evaluated<'c, ()> {
        self.step = Some(step);
        self.reached.push(Goal::Taken(step));
        self.body(body, arguments.iter().cloned())
    }

    pub fn body(&mut self, body: &'c Body, arguments: impl IntoIterator<Item = Value>) -> Evaluated<'c, ()> {
        self.in_frame(arguments, body.locals.len(), |run| {
            run.statements(&body.statements)?;
            run.ensures(body)
        })
    }

    pub fn ensures(&mut self, body: &'c Body) -> Evaluated<'c, ()> {
        body.ensures
            .iter()
            .try_for_each(|check| self.check(check).inspect_err(|_| self.explain([&check.condition])))
    }

    pub fn check(&mut self, check: &'c Check) -> Evaluated<'c, ()> {
        if self.truth(&check.condition)? { Ok(()) } else { Err(Stop::Fault(check.site)) }
    }

    pub fn statements(&mut self, statements: &'c [Statement]) -> Evaluated<'c, ()> {
        statements.iter().try_for_each(|statement| {
            self.statement(statement).inspect_err(|_| self.explain(statement.expressions()))
        })
    }

    fn block(&mut self, block: &'c Block) -> Evaluated<'c, ()> {
        self.reached.extend(block.branch.map(Goal::BranchTaken));
        self.statements(&block.statements)
    }

    fn statement(&mut self, statement: &'c Statement) -> Evaluated<'c, ()> {
        self.spend(1)?;
        let span = statement.span;
        match &statement.kind {
            StatementKind::Require { condition, .. } => {
                if !self.truth(condition)? {
                    return Err(Stop::Refused(statement));
                }
            }
            StatementKind::Assert(check) => self.check(check)?,
            StatementKind::Let { local, value } => *self.local(*local) = self.value(value)?,
            StatementKind::Set { variable, value, site } => {
                let (target, value) = (self.target(variable)?, self.value(value)?);
                check_range(&value, &self.contract[variable.place].ty, *site)?;
                self.set(target, value, span)?;
            }
            StatementKind::Append { value, register } => {
                let value = self.value(value)?;
                self.append(*register, value, span)?;
            }
            StatementKind::Clear(register) => {
                if let Some(value) = self.books.state.held(*register).cloned() {
                    self.toggle(*register, value, span)?;
                }
            }
            StatementKind::Move { amount, from, to, site } => {
                let (amount, from, to) = (self.number(amount)?, self.target(from)?, self.target(to)?);
                not_negative(&amount, *site)?;
                self.post(Leg::Debit, from, &amount, span)?;
                self.post(Leg::Credit, to, &amount, span)?;
            }
            StatementKind::Debit { amount, from: entry, site }
            | StatementKind::Spend { amount, bucket: entry, site } => {
                self.single_leg(Leg::Debit, amount, entry, *site, span)?;
            }
            StatementKind::Credit { amount, to, site } => {
                self.single_leg(Leg::Credit, amount, to, *site, span)?;
            }
            StatementKind::Take { local, amount, from, site } => {
                *self.local(*local) =
                    Value::Number(self.single_leg(Leg::Debit, amount, from, *site, span)?);
            }
            StatementKind::Split { whole, at, part, rest, site } => {
                let at = self.number(at)?;
                let left = number_in(self.local(*whole).clone())? - &at;
                not_negative(&at, *site)?;
                not_negative(&left, *site)?;
                *self.local(*part) = Value::Number(at);
                *self.local(*rest) = Value::Number(left);
            }
            StatementKind::Give { funds, to } => {
                let (amount, to) = (number_in(self.local(*funds).clone())?, self.target(to)?);
                self.post(Leg::Credit, to, &amount, span)?;
            }
            StatementKind::If { condition, then, otherwise } => {
                let chosen = if self.truth(condition)? { then } else { otherwise };
                self.block(chosen)?;
            }
            StatementKind::Match { subject, arms } => {
                let chosen = self.arm(subject, arms)?;
                self.block(chosen)?;
            }
            StatementKind::For { binder, over, body, .. } => {
                self.for_each(*binder, *over, |run| run.statements(body))?
            }
            StatementKind::Do { action, arguments } => {
                let declared = &self.contract[*action];
                let arguments = self.arguments(arguments, &declared.parameters)?;
                self.reached.push(Goal::ActionTaken(*action));
                self.body(&declared.body, arguments).inspect_err(|_| self.faulty_call = Some(span))?;
            }
        }
        Ok(())
    }

    fn target(&mut self, entry: &'c Entry) -> Evaluated<'c, Target> {
        Ok((entry.place, self.key(entry)?))
    }

    fn single_leg(
        &mut self,
        leg: Leg,
        amount: &'c Expr,
        entry: &'c Entry,
        site: SiteId,
        statement: Span,
    ) -> Evaluated<'c, Number> {
        let (amount, target) = (self.number(amount)?, self.target(entry)?);
        not_negative(&amount, site)?;
        self.post(leg, target, &amount, statement)?;
        Ok(amount)
    }

    fn post(&mut self, leg: Leg, target: Target, amount: &Number, statement: Span) -> Evaluated<'c, ()> {
        let place = &self.contract[target.0];
        let Cell { value, mut inflow, mut outflow } =
            self.books.state.cell(target.0, target.1.as_ref()).clone();
        let gain = if leg == Leg::Credit { amount.clone() } else { -amount };
        // A bucket is an allowance, not value.
        if let (PlaceKind::Pool { .. } | PlaceKind::Account, Type::Number(numeric)) = (&place.kind, &place.ty)
            && let Measure::Unit(unit) = numeric.measure
        {
            *(if leg == Leg::Credit { &mut inflow } else { &mut outflow }) += amount;
            self.books.add_to_total(unit.0, &gain);
        }
        let value = Value::Number(self.within_limit(number_in(value)? + gain)?);
        self.write(target, Cell { value, inflow, outflow }, statement)
    }

    fn set(&mut self, target: Target, value: Value, statement: Span) -> Evaluated<'c, ()> {
        self.write(target, Cell { value, inflow: Number::ZERO, outflow: Number::ZERO }, statement)
    }

    fn write(&mut self, (place, key): Target, cell: Cell, statement: Span) -> Evaluated<'c, ()> {
        let id = key.clone();
        self.change(Stored::Place(place), id, Change::Cell { place, key, other: Some(cell), statement })
    }

    fn append(&mut self, register: RegisterId, value: Value, statement: Span) -> Evaluated<'c, ()> {
        if self.books.state.contains(register, &value) {
            Ok(())
        } else {
            self.toggle(register, value, statement)
        }
    }

    fn toggle(&mut self, register: RegisterId, value: Value, statement: Span) -> Evaluated<'c, ()> {
        self.change(
            Stored::Register(register),
            Some(value.clone()),
            Change::Member { register, value, statement },
        )
    }

    /// Makes a change, and keeps the sums over ids in step with it.
    fn change(&mut self, stored: Stored, id: Option<Value>, change: Change) -> Evaluated<'c, ()> {
        // The journal's memory is bounded through the work.
        self.spend(16)?;
        let index = self.index;
        let sums = || index.readers(stored).sums.iter().map(|sum| &index.sums[*sum]).zip(id.iter().cycle());
        let before: Vec<Number> = sums().map(|(sum, id)| self.term(sum, id)).collect::<Result<_, _>>()?;
        self.books.make(change);
        for ((sum, id), before) in sums().zip(before) {
            let gain = self.term(sum, id)? - before;
            self.books.add_to_total(sum.total, &gain);
        }
        Ok(())
    }

    /// What one id adds to a sum.
    pub fn term(&mut self, sum: &IdSum<'c>, id: &Value) -> Evaluated<'c, Number> {
        self.in_frame([], sum.locals, |run| {
            *run.local(sum.aggregate.binder) = id.clone();
            run.element(sum.aggregate)?.map_or(Ok(Number::ZERO), number_in)
        })
    }

    /// Notes the values that the innermost failing statement read. It has changed nothing yet.
    fn explain(&mut self, expressions: impl IntoIterator<Item = &'c Expr>) {
        if self.readings.as_ref().is_some_and(Vec::is_empty) {
            let (faulty_call, mut readings) = (self.faulty_call, Vec::new());
            self.readings = None;
            expressions.into_iter().for_each(|expression| self.read_out(expression, &mut readings));
            (self.faulty_call, self.readings) = (faulty_call, Some(readings));
        }
    }

    fn read_out(&mut self, expression: &'c Expr, readings: &mut Vec<Reading<'c>>) {
        use ExprKind::*;
        let is_named = matches!(
            expression.kind,
            Literal(_) | Local(_) | Field(..) | Read(_) | Inflow(_) | Outflow(_) | Now | Sender | Old(_)
        ) || matches!(
            expression.kind,
            CountRegister(_) | CountList(_) | Aggregate(_) | Call { .. } | Held { .. }
        );
        if let Expansion(expansion) = &expression.kind {
            let value = self.value(expression).ok().filter(|value| !matches!(value, Value::Bool(_)));
            if let Some(value) = value {
                return readings.push(Reading { expression, value });
            }
            // What it binds beside its arguments has no text of its own.
            let arguments = expansion.bindings.iter().filter(|(_, bound)| bound.span != expression.span);
            arguments.for_each(|(_, argument)| self.read_out(argument, readings));
        } else if !is_named {
            expression.parts().into_iter().for_each(|part| self.read_out(part, readings));
        } else if let Ok(value) = self.value(expression) {
            readings.push(Reading { expression, value });
        } else if let Call { arguments, .. } = &expression.kind {
            arguments.iter().for_each(|argument| self.read_out(&argument.value, readings));
        }
    }
}

fn not_negative<'c>(amount: &Number, site: SiteId) -> Evaluated<'c, ()> {
    if *amount < Number::ZERO { Err(Stop::Fault(site)) } else { Ok(()) }
}
