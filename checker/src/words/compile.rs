//! Compiles a contract's steps and promises. Calls and loops are written out.

use foldhash::HashMap;
use proof_manifest_dsl::contract::{
    Body, ByKey, Comparison, Due, EventId, Expr, ExprKind, JoinId, PlaceId, PlaceKind, PromiseId,
    PromiseKind, RegisterId, TimedWork, TimerId, UnitId,
};
use proof_manifest_dsl::goal::{Goal, Step};
use proof_manifest_dsl::interpret::is_enforced;
use proof_manifest_dsl::value::Number;

use super::builder::{Builder, Label, Word};
use super::compiler::{Bound, Compiler, Faults};
use super::program::{Op, Program, Register};
use super::rule::{JoinRule, Rule, Rules, TimerRule};
use super::slots::{Column, Slots, in_steps, step_of};
use crate::choices::{Choices, EventChoices, Parameter, Scalar};
use crate::space::Space;
use crate::system::Wanted;

pub fn compile(space: &Space, choices: &Choices, wanted: &Wanted) -> Option<Rules> {
    let (contract, mut builder) = (space.contract, Builder::default());
    let slots = Slots::new(space, &mut builder)?;
    let units = (0..contract.units.len()).map(|unit| wanted.position(Goal::Conservation(UnitId(unit))));
    let mut compiler = Compiler {
        contract,
        wanted,
        minted: units.map(|goal| goal.map(|_| builder.temporary())).collect(),
        sender: builder.temporary(),
        builder,
        slots,
        locals: Vec::new(),
        faults: Faults::Of(Step::Event(EventId(0))),
        copies: HashMap::default(),
        is_in_old: false,
    };
    let mut events = choices
        .events
        .iter()
        .enumerate()
        .map(|(event, choices)| compiler.event(EventId(event), choices))
        .collect::<Option<Vec<_>>>()?;
    choices
        .numbered(&vec![0; contract.id_kinds.len()])
        .for_each(|(event, moves)| events[event.0].moves = moves);
    let mut joins = Vec::new();
    for (id, join) in (0..).map(JoinId).zip(&contract.joins) {
        let first = compiler.slots.memories[id.0] as usize;
        join.events
            .iter()
            .enumerate()
            .for_each(|(position, event)| events[event.0].joins.push((id.0, first + position)));
        let body = compiler.step(Step::Join(id), &join.body, Vec::new())?;
        joins.push(JoinRule { memory: first..first + join.events.len(), needed: join.needed, body });
    }
    let timers =
        (0..contract.timers.len()).map(|timer| compiler.timer(TimerId(timer))).collect::<Option<_>>()?;
    let is_wanted = |goal| wanted.position(goal).is_some();
    let is_refusing = |goal| space.enforcement && is_enforced(contract, goal);
    let is_of_steps = |goal| matches!(goal, Goal::Holds(promise) if contract[promise].reads_old);
    let before_step = compiler.before_step(|goal| is_wanted(goal) || is_refusing(goal));
    Some(Rules {
        events,
        joins,
        timers,
        before_step,
        refuse: compiler.judge(is_refusing, true)?,
        judge_step: compiler.judge(
            |goal| is_wanted(goal) && (is_of_steps(goal) || matches!(goal, Goal::Conservation(_))),
            false,
        )?,
        judge_state: compiler.judge(
            |goal| is_wanted(goal) && !is_of_steps(goal) && !matches!(goal, Goal::Conservation(_)),
            false,
        )?,
        accounts: compiler.slots.of_accounts(contract),
        now: compiler.slots.now,
        slots: compiler.builder.slots,
        registers: compiler.builder.registers,
    })
}

impl Compiler<'_> {
    pub fn hit(&mut self, goal: Goal) {
        self.wanted.position(goal).into_iter().for_each(|goal| self.builder.emit(Op::Hit(goal as u32)));
    }

    fn event(&mut self, id: EventId, choices: &EventChoices) -> Option<Rule> {
        let event = &self.contract[id];
        let count = 1 + choices.parameters.iter().map(Parameter::digits).sum::<usize>();
        let first_digit = self.builder.allocate(std::iter::repeat_n(0, count));
        let sender = self.listed(choices.senders.iter().map(|sender| *sender as i64).collect(), first_digit);
        self.builder.emit(Op::Copy(self.sender, sender));
        let mut digits = first_digit + 1..;
        let arguments = choices.parameters.iter().map(|parameter| match parameter {
            Parameter::Scalar(scalar) => self.scalar(scalar, digits.next()?).map(Bound::Word),
            Parameter::Record(fields) => self.record(fields, &mut digits).map(Bound::Record),
            Parameter::List { fields, max } => {
                let length = digits.next()?;
                Some(Bound::List {
                    length,
                    elements: (0..*max).map(|_| self.record(fields, &mut digits)).collect::<Option<_>>()?,
                })
            }
        });
        let arguments = arguments.collect::<Option<_>>()?;
        let (guards, guarded) = self.guards(&event.body.statements);
        self.faults = Faults::Of(Step::Event(id));
        self.hit(Goal::Taken(Step::Event(id)));
        self.body(&event.body, guarded, arguments)?;
        let body = self.builder.finish();
        Some(Rule {
            guards,
            first_digit: first_digit as usize,
            shift: self.shift(&body),
            body,
            moves: 0..0,
            joins: Vec::new(),
        })
    }

    fn listed(&mut self, values: Vec<i64>, digit: Register) -> Register {
        if let [only] = values[..] {
            return self.builder.constant(only);
        }
        let base = self.builder.allocate(values);
        self.load(base, digit)
    }

    fn scalar(&mut self, scalar: &Scalar, digit: Register) -> Option<Word> {
        Some(match scalar {
            Scalar::Bool | Scalar::Variants(_) => Word::whole(digit),
            Scalar::Id(_) => return None,
            Scalar::Range { low, step, .. } => {
                let low = self.builder.constant(in_steps(low, step)?);
                Word { register: self.builder.compute(Op::Add, low, digit), scale: step.clone() }
            }
            Scalar::Listed(values) => {
                let words =
                    values.iter().map(|value| self.builder.number(value)).collect::<Option<Vec<_>>>()?;
                let scale = super::builder::common_scale(words.iter());
                let steps = values.iter().map(|value| in_steps(value, &scale)).collect::<Option<_>>()?;
                Word { register: self.listed(steps, digit), scale }
            }
        })
    }

    fn record(
        &mut self,
        fields: &[Scalar],
        digits: &mut impl Iterator<Item = Register>,
    ) -> Option<Vec<Word>> {
        self.builder.has_room().then_some(())?;
        fields.iter().zip(digits).map(|(field, digit)| self.scalar(field, digit)).collect()
    }

    fn step(&mut self, step: Step, body: &Body, arguments: Vec<Bound>) -> Option<Program> {
        self.faults = Faults::Of(step);
        self.hit(Goal::Taken(step));
        self.body(body, 0, arguments)?;
        Some(self.builder.finish())
    }

    fn timer(&mut self, id: TimerId) -> Option<TimerRule> {
        let deadline = match self.contract[id].due {
            Due::OnVariable(variable) => Some(self.slots.first(Column::Value(variable))? as usize),
            _ => None,
        };
        let body = match &self.contract[id].work {
            TimedWork::Schedule(body) => self.step(Step::Schedule(id), body, Vec::new())?,
            TimedWork::Refill(bucket) => self.refill(*bucket)?,
            TimedWork::Restore { .. } => return None,
        };
        Some(TimerRule { deadline, body })
    }

    fn refill(&mut self, bucket: PlaceId) -> Option<Program> {
        let PlaceKind::Bucket { capacity: ByKey::Same(capacity), refill: ByKey::Same(refill), .. } =
            &self.contract[bucket].kind
        else {
            return None;
        };
        let (step, column) = (step_of(&self.contract[bucket].ty), Column::Value(bucket));
        let (capacity, refill) = (
            self.builder.constant(in_steps(capacity, &step)?),
            self.builder.constant(in_steps(refill, &step)?),
        );
        let (first, index) = (self.slots.first(column)?, self.builder.constant(0));
        for base in first..first + column.keys(self.contract) {
            let topped_up = self.builder.compute(Op::Add, base, refill);
            let level = self.builder.compute(Op::Min, topped_up, capacity);
            self.builder.emit(Op::Store(super::program::Indexed { base, index }, level));
        }
        Some(self.builder.finish())
    }

    /// Copies what `old` will read in these expressions.
    pub fn copy_for_old<'e>(
        &mut self,
        expressions: impl Iterator<Item = &'e Expr>,
    ) -> HashMap<Column, Register> {
        let mut columns = Vec::new();
        for expression in expressions {
            expression.visit(&mut |part| {
                if let ExprKind::Old(inner) = &part.kind {
                    self.contract.visit_through_calls(inner, &mut |read| {
                        columns.extend(super::expression::column_of(read))
                    });
                }
            });
        }
        let mut copies = HashMap::default();
        for column in columns {
            if let Some(first) = self.slots.first(column).filter(|_| !copies.contains_key(&column)) {
                let keys = column.keys(self.contract);
                let copy = self.builder.allocate((0..keys).map(|_| 0));
                (0..keys).for_each(|key| self.builder.emit(Op::Copy(copy + key, first + key)));
                copies.insert(column, copy);
            }
        }
        copies
    }

    fn before_step(&mut self, is_judged: impl Fn(Goal) -> bool) -> Program {
        let promises = (0..)
            .map(PromiseId)
            .zip(&self.contract.promises)
            .filter(|(id, promise)| promise.reads_old && is_judged(Goal::Holds(*id)));
        self.copies = self.copy_for_old(promises.map(|(_, promise)| &promise.condition));
        let zero = self.builder.constant(0);
        self.minted.iter().flatten().for_each(|minted| self.builder.emit(Op::Copy(*minted, zero)));
        self.builder.finish()
    }

    /// A program that finds which of the chosen promises are hit, or that refuses at the first.
    fn judge(&mut self, is_chosen: impl Fn(Goal) -> bool, refuses: bool) -> Option<Program> {
        let contract = self.contract;
        let units = (0..contract.units.len()).map(|unit| Goal::Conservation(UnitId(unit)));
        let bounds = (0..contract.places.len())
            .map(PlaceId)
            .flat_map(|place| [Goal::Floor(place), Goal::Capacity(place)]);
        let registers =
            (0..contract.registers.len()).map(|register| Goal::RegisterCapacity(RegisterId(register)));
        let promises = (0..).map(PromiseId).zip(&contract.promises).map(|(id, promise)| match promise.kind {
            PromiseKind::Possible => Goal::Possible(id),
            _ => Goal::Holds(id),
        });
        for goal in units.chain(bounds).chain(registers).chain(promises).filter(|goal| is_chosen(*goal)) {
            let (hit, missed) = (self.builder.label(), self.builder.label());
            self.judge_goal(goal, hit, missed)?;
            self.builder.place(hit);
            if refuses {
                self.builder.emit(Op::Refuse)
            } else {
                self.hit(goal)
            }
            self.builder.place(missed);
        }
        Some(self.builder.finish())
    }

    /// Jumps to `missed`, or else to `hit` or on to the next operation.
    fn judge_goal(&mut self, goal: Goal, hit: Label, missed: Label) -> Option<()> {
        let contract = self.contract;
        let (place, broken, limit) = match goal {
            Goal::Conservation(unit) => {
                self.builder.jump_if_constant(self.minted[unit.0]?, Comparison::Equal, 0, missed);
                return Some(());
            }
            Goal::RegisterCapacity(register) => {
                let capacity =
                    contract[register].capacity.as_ref().and_then(|capacity| capacity.try_into().ok());
                let count = self.count(register)?;
                self.builder.jump_if_constant(
                    count,
                    Comparison::AtMost,
                    capacity.unwrap_or(i64::MAX),
                    missed,
                );
                return Some(());
            }
            Goal::Holds(promise) | Goal::Possible(promise) => {
                let is_claim = matches!(goal, Goal::Possible(_));
                self.faults = Faults::To(if is_claim { missed } else { hit });
                self.locals = vec![None; contract[promise].locals.len()];
                return self.jump_when(&contract[promise].condition, !is_claim, missed);
            }
            Goal::Floor(place) => {
                let has_floor =
                    matches!(contract[place].kind, PlaceKind::Pool { .. } | PlaceKind::Bucket { .. });
                (place, Comparison::Less, has_floor.then_some(ByKey::Same(Number::ZERO)))
            }
            Goal::Capacity(place) => match &contract[place].kind {
                PlaceKind::Pool { capacity, .. } => (place, Comparison::Greater, capacity.clone()),
                _ => (place, Comparison::Greater, None),
            },
            _ => return None,
        };
        if let Some(limit) = limit {
            let (step, first) = (step_of(&contract[place].ty), self.slots.first(Column::Value(place))?);
            for (key, slot) in (first..first + Column::Value(place).keys(contract)).enumerate() {
                self.builder.jump_if_constant(slot, broken, in_steps(limit.of_variant(key), &step)?, hit);
            }
        }
        self.builder.jump(missed);
        Some(())
    }
}
