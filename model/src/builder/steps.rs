//! The rules: one for each event with its joins, for each timer, and for a passing day.

use proof_manifest_dsl::contract::{
    EnumId, Event, EventId, Field, JoinId, Owner, PlaceId, PlaceKind, TimedWork, TimerId, Trial, Type,
};
use proof_manifest_dsl::goal::{Goal, Step};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::value::Value;
use proof_manifest_kernel::{Int, Polynomial};

use super::cases::cases_of;
use super::cells::Cell;
use super::state::{Builder, List, SymbolicStep, Values};
use super::symbol::{Holder, Symbol};
use crate::formula::Formula;
use crate::translation::{Case, TranslatedTurn, Translation, TurnKind, Unsupported};
use crate::variable::{Column, Dependence, StatePart};

impl<'c> Builder<'c> {
    pub fn build(mut self, start: &State) -> Result<Translation, Unsupported> {
        let contract = self.contract;
        self.layout.joins_of = vec![Vec::new(); contract.events.len()];
        for (join, declared) in (0..).map(JoinId).zip(&contract.joins) {
            (0..)
                .zip(&declared.events)
                .for_each(|(position, event)| self.layout.joins_of[event.0].push((join, position)));
        }
        self.lay_out_stored();
        self.lay_out_time();
        self.lay_out_promises();
        self.close_state();
        self.spend(0);
        self.unsupported.clone().map_or(Ok(()), Err)?;
        let cause =
            "the first state holds a value that is finer than its step, or is too large to work out".into();
        let starts = self
            .translation
            .encode(contract, start)
            .ok_or(Unsupported { span: contract.heading.name_span, cause })?;
        (self.translation.model.start, self.translation.model.other_starts) = starts;
        self.translation.list_entries();
        self.probe_for_conservation();

        self.emit(None, &Values::new(), Vec::new());
        self.end_turn(TurnKind::Probe, None);
        (0..contract.timers.len()).for_each(|timer| self.timer(TimerId(timer)));
        self.find_promises_that_may_stand_broken();
        for event in (0..contract.events.len()).map(EventId) {
            cases_of(contract, event).into_iter().for_each(|case| self.event(event, case));
        }
        if self.promises.is_judged_daily {
            let date = self.pass_time(1);
            let after = self.state_after();
            self.emit(None, &after, Vec::new());
            self.end_turn(TurnKind::Day, date);
        }
        self.spend(0);
        self.unsupported.map_or(Ok(()), Err)?;
        Ok(self.translation)
    }

    fn end_turn(&mut self, kind: TurnKind, date: Option<Polynomial>) {
        let variables = self.terms.forget_from(self.layout.size);
        self.translation.turns.push(TranslatedTurn { kind, variables, date, timing: self.step.timing });
        self.step = SymbolicStep::default();
    }

    /// The new value of each state variable that the step has written, derived terms included.
    fn state_after(&mut self) -> Values {
        self.note_who_waits();
        let mut after = self.step.values.clone();
        after
            .retain(|variable, value| variable.0 < self.layout.size && *value != Polynomial::from(*variable));
        self.derive(&mut after);
        after
    }

    fn event(&mut self, id: EventId, case: Option<Case>) {
        let event = &self.contract[id];
        self.at = event.heading.name_span;
        if !self.spend(1) {
            return;
        }
        let date = self.pass_time(0);
        self.step.timing = self.terms.facts.len();
        let began = self.step.values.clone();
        self.step.sender = match case {
            Some(Case { parameter: None, variant }) => Polynomial::number(variant),
            _ => self.sender_of(event),
        };
        let mut arguments =
            Vec::from_iter(event.parameters.iter().map(|parameter| self.parameter(parameter)));
        if let Some(Case { parameter: Some(position), variant }) = case
            && let Symbol::Variant(value) = &mut arguments[position]
        {
            let input = std::mem::replace(value, Polynomial::number(variant));
            self.terms.assume(&self.terms.equal(&input, value));
        }
        let joins = self.layout.joins_of[id.0].clone().into_iter().map(|(join, _)| Owner::Join(join));
        self.receive_implicit_ids(joins.chain([Owner::Event(id)]));
        if !self.step.lists.is_empty() {
            self.in_frame(arguments.clone(), &event.body, |builder| {
                builder.anticipate_sums(&event.body, event.parameters.len())
            });
        }
        self.run_event(id, arguments);

        let after = self.state_after();
        let mut refusals = self.refusals(&after);
        refusals.extend(self.judge_step(began));
        self.settle_reached(0);
        self.emit(None, &after, refusals);
        self.end_turn(TurnKind::Event { event: id, sender: self.step.sender.clone(), case }, date);
    }

    fn run_event(&mut self, id: EventId, arguments: Vec<Symbol>) {
        self.step.running = Some(Step::Event(id));
        self.reach(Goal::Taken(Step::Event(id)));
        self.body(&self.contract[id].body, arguments);
        self.layout.joins_of[id.0].clone().into_iter().for_each(|(join, position)| self.join(join, position));
    }

    /// It stands only in a promise about states, so it has no path to mind and leaves nothing behind.
    pub(super) fn trial(&mut self, trial: &'c Trial) -> Formula {
        let sender = self.variant(&trial.sender);
        let arguments = trial.arguments.iter().map(|argument| {
            let value = self.evaluate(argument);
            self.shareable(value)
        });
        let arguments = arguments.collect();
        self.terms.work.handle(self.step.values.values());
        let (values, locals) = (self.step.values.clone(), self.step.locals.clone());
        let inner = SymbolicStep { sender, old: values.clone(), values, locals, ..SymbolicStep::default() };
        let outer = std::mem::replace(&mut self.step, inner);
        let (then, is_accepted) = self.apart_from_faults(|builder| {
            builder.run_event(trial.event, arguments);
            builder.truth(&trial.then)
        });
        self.step = outer;
        Formula::all([is_accepted, then])
    }

    fn sender_of(&mut self, event: &Event) -> Polynomial {
        if event.senders.len() == 1 || !self.layout.reads_sender {
            return Polynomial::number(event.senders.first().copied().unwrap_or(0));
        }
        let sender =
            Polynomial::from(self.input("sender".into(), &Type::Enum(EnumId::PARTY), Dependence::NONE));
        self.terms.assume(&self.terms.is_among(&sender, &event.senders, self.contract.parties.len()));
        sender
    }

    fn parameter(&mut self, Field { name, ty, .. }: &Field) -> Symbol {
        match *ty {
            Type::Record(record) => {
                let fields = &self.contract[record].fields;
                let inputs = self.field_inputs(name, fields, Dependence::NONE);
                self.record_of_inputs(&inputs, fields, false)
            }
            Type::List { record, .. } => {
                let length = self.input(format!("count({name})"), ty, Dependence::NONE);
                let sample = self.new_sample(name, record);
                self.step.lists.push(List { name: name.into(), record, length, sample });
                Symbol::List(self.step.lists.len() - 1)
            }
            _ => {
                let input = self.input(name.clone(), ty, Dependence::NONE);
                self.symbol_of_input(input, ty, false)
            }
        }
    }

    fn join(&mut self, id: JoinId, position: usize) {
        let join = &self.contract[id];
        let memory = (0..join.events.len()).map(|event| self.layout.find(StatePart::Remembers(id, event)));
        let Some(mut others) = memory.collect::<Option<Vec<_>>>() else { return self.ill_typed(()) };
        let own = others.remove(position);
        let seen = Polynomial::new(others.iter().map(|flag| (*flag, Int::ONE)).collect(), Int::ONE);
        let seen = seen.substitute(|flag| self.step.values.get(&flag));
        let fires = self.terms.at_most(&Polynomial::number(join.needed), &seen);
        let fired = self.terms.indicator(&fires);
        self.step.values.insert(own, (-&fired).plus(1));
        for flag in others {
            // A join of all its events fires only where each of the others is remembered.
            let forgotten = if join.needed == join.events.len() {
                fired.clone()
            } else {
                self.terms.only_if(&fires, &self.current(flag))
            };
            self.add_to(flag, &-&forgotten);
        }
        self.step.running = Some(Step::Join(id));
        self.under(fires, |builder| {
            builder.reach(Goal::Taken(Step::Join(id)));
            builder.body(&join.body, Vec::new());
        });
    }

    fn timer(&mut self, id: TimerId) {
        self.at = self.contract[id].heading.name_span;
        if !self.spend(1) {
            return;
        }
        let date = self.take_turn(id);
        let (began, skipped) = (self.step.values.clone(), self.state_after());
        let due_for =
            self.step.received_ids.first().map(|_| Symbol::Id(vec![(Formula::TRUE, Holder::Received(0))]));
        self.receive_implicit_ids([Owner::Schedule(id)].into_iter());
        (self.step.timing, self.step.is_timed) = (self.terms.facts.len(), true);
        match &self.contract[id].work {
            TimedWork::Refill(bucket) => self.refill(*bucket),
            TimedWork::Restore { bucket, spent } => self.restore(id, *bucket, spent, due_for),
            TimedWork::Schedule(body) => {
                self.step.running = Some(Step::Schedule(id));
                self.reach(Goal::Taken(Step::Schedule(id)));
                self.body(body, due_for.into_iter().collect());
            }
        }
        let after = self.state_after();
        // The run time cannot refuse a timed step.
        self.judge_step(began);
        self.settle_reached(0);
        self.emit(None, &after, Vec::new());

        let faults = Formula::any(std::mem::take(&mut self.step.faults));
        if faults != Formula::FALSE {
            self.terms.retract_from(self.step.timing);
            self.terms.assume(&faults);
            self.emit(None, &skipped, Vec::new());
        }
        self.end_turn(TurnKind::Timer(id), Some(date));
    }

    fn restore(&mut self, timer: TimerId, bucket: PlaceId, spent: &[PlaceId], day: Option<Symbol>) {
        let Some(returns) = self.contract[timer].due.variable() else { return self.ill_typed(()) };
        let day = self.cells(self.contract[returns].key, day);
        for (key, place) in self.keys_of(self.contract[bucket].key).into_iter().zip(spent) {
            let amount = self.read(Column::Value(*place), &day);
            self.post(bucket, &vec![(Formula::TRUE, Cell::Plain(key))], &amount, true);
        }
        for place in spent.iter().copied().chain([returns]) {
            let first = self.constant_in_steps(self.contract[place].first.at(None), place);
            self.set(Column::Value(place), &day, &Polynomial::number(first));
        }
    }

    fn refill(&mut self, bucket: PlaceId) {
        let PlaceKind::Bucket { capacity, refill, .. } = &self.contract[bucket].kind else {
            return self.ill_typed(());
        };
        for (position, key) in self.keys_of(self.contract[bucket].key).into_iter().enumerate() {
            let [capacity, refill] = [capacity, refill].map(|amount| {
                self.constant_in_steps(&Value::Number(amount.of_variant(position).clone()), bucket)
            });
            let Some(level) = self.layout.find(StatePart::Cell(Column::Value(bucket), key)) else {
                return self.ill_typed(());
            };
            let topped_up = self
                .terms
                .min(&Polynomial::from(level).plus(refill.clone()), &Polynomial::number(capacity.clone()));
            self.step.values.insert(level, topped_up);
        }
    }
}
