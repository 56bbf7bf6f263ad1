//! The rules: one for each event with its joins, for each timer, and for a passing day.

use proof_manifest_dsl::contract::{
    EnumId, Event, EventId, Field, JoinId, PlaceId, PlaceKind, RecordId, TimedWork, TimerId, Type,
};
use proof_manifest_dsl::goal::{Goal, Step};
use proof_manifest_dsl::interpret::State;
use proof_manifest_dsl::value::Value;
use proof_manifest_kernel::{Int, Polynomial};

use crate::model::builder::{Builder, List, Run, Values};
use crate::model::formula::Formula;
use crate::model::lowered::{Lowered, Turn, TurnKind, Unsupported};
use crate::model::symbol::Symbol;
use crate::model::variable::{Column, Dependence, Stored};

impl<'c> Builder<'c> {
    pub(crate) fn build(mut self, start: &State) -> Result<Lowered, Unsupported> {
        let contract = self.contract;
        self.lay_out_stored();
        self.lay_out_time();
        self.lay_out_promises();
        self.close_state();
        self.unsupported.clone().map_or(Ok(()), Err)?;
        let cause = "the first state holds a value that is finer than its step".into();
        let starts = self
            .lowered
            .encode(contract, start)
            .ok_or(Unsupported { span: contract.heading.name_span, cause })?;
        (self.lowered.model.start, self.lowered.model.other_starts) = starts;
        self.lowered.list_entries();
        self.probe_for_conservation();

        self.emit(None, &Values::new(), Vec::new());
        self.end_turn(TurnKind::Probe);
        let mut joins_of = vec![Vec::new(); contract.events.len()];
        for (join, declared) in contract.joins.iter().enumerate() {
            declared
                .events
                .iter()
                .enumerate()
                .for_each(|(position, event)| joins_of[event.0].push((JoinId(join), position)));
        }
        joins_of.iter().enumerate().for_each(|(event, joins)| self.event(EventId(event), joins));
        (0..contract.timers.len()).for_each(|timer| self.timer(TimerId(timer)));
        if self.promises.is_judged_daily {
            self.pass_time(1);
            let after = self.state_after();
            self.emit(None, &after, Vec::new());
            self.end_turn(TurnKind::Day);
        }
        self.spend(0);
        self.unsupported.map_or(Ok(()), Err)?;
        crate::model::lots::tighten(&mut self.lowered.model);
        Ok(self.lowered)
    }

    fn end_turn(&mut self, kind: TurnKind) {
        let variables = self.terms.forget_from(self.layout.size);
        self.lowered.turns.push(Turn { kind, variables });
        self.run = Run::default();
    }

    /// The new value of each state variable that the step has written, derived terms included.
    fn state_after(&mut self) -> Values {
        let mut after = self.run.values.clone();
        after
            .retain(|variable, value| variable.0 < self.layout.size && *value != Polynomial::from(*variable));
        self.derive(&mut after);
        after
    }

    fn event(&mut self, id: EventId, joins: &[(JoinId, usize)]) {
        let event = &self.contract[id];
        self.at = event.heading.name_span;
        self.pass_time(0);
        let began = self.run.values.clone();
        self.run.sender = self.sender_of(event);
        let symbols: Vec<_> = event.parameters.iter().map(|parameter| self.parameter(parameter)).collect();
        if !self.run.lists.is_empty() {
            self.in_frame(symbols.clone(), &event.body, |builder| {
                builder.anticipate_sums(&event.body, event.parameters.len())
            });
        }
        self.run.step = Some(Step::Event(id));
        self.reach(Goal::Taken(Step::Event(id)));
        self.body(&event.body, symbols);
        joins.iter().for_each(|(join, position)| self.join(*join, *position));

        let after = self.state_after();
        let mut refusals = self.refusals(&after);
        refusals.extend(self.judge_step(began));
        self.settle_reached(0);
        self.emit(None, &after, refusals);
        self.end_turn(TurnKind::Event(id));
    }

    fn sender_of(&mut self, event: &Event) -> Polynomial {
        if event.senders.len() == 1 || !self.layout.reads_sender {
            return Polynomial::number(event.senders.first().copied().unwrap_or(0));
        }
        let sender =
            Polynomial::from(self.input("sender".into(), &Type::Enum(EnumId::PARTY), Dependence::NONE));
        self.terms.assume(&self.terms.is_among(&sender, &event.senders));
        sender
    }

    fn parameter(&mut self, Field { name, ty, .. }: &Field) -> Symbol {
        match ty {
            Type::Record(record) => {
                let fields = &self.contract[*record].fields;
                let inputs = self.field_inputs(name, fields, Dependence::NONE);
                self.record_of_inputs(&inputs, fields, false)
            }
            Type::List { record, max, .. } => self.list_parameter(name, *record, *max),
            _ => {
                let input = self.input(name.clone(), ty, Dependence::NONE);
                self.symbol_of_input(input, ty, false)
            }
        }
    }

    fn list_parameter(&mut self, name: &str, record: RecordId, max: usize) -> Symbol {
        let ty = Type::List { record, max, has_max: true };
        let length = self.input(format!("count({name})"), &ty, Dependence::NONE);
        let sample = self.new_sample(name, record);
        self.run.lists.push(List { name: name.into(), record, length, sample });
        Symbol::List(self.run.lists.len() - 1)
    }

    fn join(&mut self, id: JoinId, position: usize) {
        let join = &self.contract[id];
        let memory = (0..join.events.len()).map(|event| self.layout.find(Stored::Remembers(id, event)));
        let Some(mut others) = memory.collect::<Option<Vec<_>>>() else { return self.ill_typed(()) };
        let own = others.remove(position);
        let seen = Polynomial::new(others.iter().map(|flag| (*flag, Int::ONE)).collect(), Int::ONE);
        let fires = self.terms.at_most(&Polynomial::number(join.needed), &seen);
        let fired = self.terms.indicator(&fires);
        self.run.values.insert(own, (-&fired).plus(1));
        for flag in others {
            // A join of all its events fires only where each of the others is remembered.
            let forgotten = if join.needed == join.events.len() {
                fired.clone()
            } else {
                self.terms.only_if(&fires, &flag.into())
            };
            self.add_to(flag, &-&forgotten);
        }
        self.run.step = Some(Step::Join(id));
        self.under(fires, |builder| {
            builder.reach(Goal::Taken(Step::Join(id)));
            builder.body(&join.body, Vec::new());
        });
    }

    fn timer(&mut self, id: TimerId) {
        self.at = self.contract[id].heading.name_span;
        self.take_turn(id);
        let (began, skipped) = (self.run.values.clone(), self.state_after());
        self.look_up_next_turn(id, &skipped);
        let about_time = self.terms.facts.len();
        match &self.contract[id].work {
            TimedWork::Refill(bucket) => self.refill(*bucket),
            TimedWork::Restore { .. } => self.ill_typed(()),
            TimedWork::Schedule(body) => {
                self.run.step = Some(Step::Schedule(id));
                self.reach(Goal::Taken(Step::Schedule(id)));
                self.body(body, Vec::new());
            }
        }
        let after = self.state_after();
        // The run time cannot refuse a timed step.
        self.judge_step(began);
        self.settle_reached(0);
        self.emit(None, &after, Vec::new());

        let faults = Formula::any(std::mem::take(&mut self.run.faults));
        if faults != Formula::FALSE {
            self.terms.retract_from(about_time);
            self.terms.assume(&faults);
            self.emit(None, &skipped, Vec::new());
        }
        self.end_turn(TurnKind::Timer(id));
    }

    fn refill(&mut self, bucket: PlaceId) {
        let PlaceKind::Bucket { capacity, refill, .. } = &self.contract[bucket].kind else {
            return self.ill_typed(());
        };
        let [capacity, refill] = [capacity, refill]
            .map(|amount| self.constant_in_steps(&Value::Number(amount.at(None).clone()), bucket));
        for key in self.keys_of(self.contract[bucket].key) {
            let Some(level) = self.layout.find(Stored::Cell(Column::Value(bucket), key)) else {
                return self.ill_typed(());
            };
            let topped_up = self
                .terms
                .min(&Polynomial::from(level).plus(refill.clone()), &Polynomial::number(capacity.clone()));
            self.run.values.insert(level, topped_up);
        }
    }
}
